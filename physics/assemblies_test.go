package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

type weldedCross struct{ size, ratio, tilt float64 }

func dropCross(t *testing.T, c weldedCross, hz float64) {
	s, turn, centre := newStage(t, nil), geom.QuatFromAxisAngle(vec(1, 0, 2), c.tilt), vec(0, 1.5+c.size, 0)
	s.floor()
	half := c.size / 25
	plate := box(0.4*c.size, half, 0.4*c.size)
	hub := s.add(plate, options{Position: centre, Rotation: turn, Mass: 2})
	for _, way := range []geom.Vec3{xAxis, zAxis, xAxis.Neg(), zAxis.Neg()} {
		out := turn.Rotate(way).Scale(c.size)
		arm := s.add(plate, options{Position: centre.Add(out), Rotation: turn, Mass: 2 * c.ratio})
		s.join(physics.Fixed, hub, arm, jointOptions{Anchor: centre.AddScaled(out, 0.5)})
	}
	gap := 0.0
	s.runPassive(hz, 4, 0.005*s.energy(), func() { gap = max(gap, s.widestJoint()) })
	below(t, "the widest joint", gap, 0.005*c.size)
	near(t, "the hub's height", s.at(hub).Y, half, 0.001)
	s.wantAsleep()
}

func TestAWeldedCrossLandsAsOneBody(t *testing.T) {
	atEachRate(t, []weldedCross{{0.15, 3, 0.5}, {0.7, 60, 0}, {2.5, 1000, 0.25}}, dropCross)
}

type plankBridge struct {
	planks       int
	length, load float64
}

func loadBridge(t *testing.T, c plankBridge, hz float64) {
	s, last, drop := newStage(t, nil), ground, 0.7
	for i := range c.planks + 1 {
		next, x := ground, c.length*(float64(i)-float64(c.planks)/2)
		if i < c.planks {
			next = s.add(box(0.45*c.length, 0.03, c.length), options{Position: vec(x+c.length/2, 0, 0), Mass: 3})
		}
		a, b := last, next
		if i == c.planks {
			a, b = b, a
		}
		for _, z := range []float64{-0.8, 0.8} {
			s.join(physics.Ball, a, b, jointOptions{Anchor: vec(x, 0, z*c.length)})
		}
		last = next
	}
	rest := 0.03 + 0.35*c.length
	crate := s.add(cube(0.7*c.length), options{Position: vec(0, rest+drop, 0), Mass: c.load})
	gap := 0.0
	s.runPassive(hz, 2.5, 0.01*c.load*gravity*drop, func() { gap = max(gap, s.widestJoint()) })
	below(t, "the widest joint", gap, 0.01*c.length)
	// A taut span dips by the root of its slack: 0.1% more length lets it down by 2%.
	near(t, "the crate's height", s.at(crate).Y, rest, 0.02*c.length*float64(c.planks))
}

func TestATautBridgeCatchesACrate(t *testing.T) {
	atEachRate(t, []plankBridge{{3, 0.4, 40}, {5, 1.3, 900}, {11, 0.5, 150}}, loadBridge)
}

type cantilever struct {
	blocks      int
	length, tip float64
}

func TestACantileverOfWeldsStaysStraight(t *testing.T) {
	atEachRate(t, []cantilever{{6, 0.04, 1000}, {14, 0.6, 50}, {25, 3, 1}}, func(t *testing.T, c cantilever, hz float64) {
		s, last, moment := newStage(t, nil), ground, 0.0
		var root physics.Joint
		for i := range c.blocks {
			mass, z := 1.0, c.length*(float64(i)+0.5)
			if i == c.blocks-1 {
				mass = c.tip
			}
			block := s.add(box(c.length/12, c.length/12, c.length/2), options{Position: vec(0, 0, z), Mass: mass})
			if weld := s.join(physics.Fixed, last, block, jointOptions{Anchor: vec(0, 0, z-c.length/2)}); i == 0 {
				root = weld
			}
			last, moment = block, moment+mass*gravity*z
		}
		dip := 0.0
		s.runAt(hz, 2, func() { dip = max(dip, math.Abs(s.at(last).Y)) })
		below(t, "the tip's dip", dip, 0.0005*c.length*float64(c.blocks))
		nearVec(t, "the torque at the root", root.Torque(), vec(-moment, 0, 0), 0.01*moment)
	})
}

type linkage struct {
	form   string
	length float64
}

func swingLinks(t *testing.T, c linkage, hz float64) {
	s, l, last := newStage(t, nil), c.length, ground
	// Both start far from rest, with one link a thousand times as heavy as the others.
	kind, heavy := physics.Ball, 5
	corners := []geom.Vec3{{}, vec(1, 0, 0), vec(2, 0, 0), vec(3, 0, 0), vec(4, 0, 0), vec(5, 0, 0), vec(6, 0, 0)}
	if c.form == "loop" {
		// Four hinges in a plane hold three things twice over.
		kind, heavy = physics.Hinge, 1
		corners = []geom.Vec3{{}, vec(0.8, -0.6, 0), vec(1.8, -0.6, 0), vec(1, 0, 0)}
	}
	for i, from := range corners[:len(corners)-1] {
		to, mass := corners[i+1], 1.0
		if i == heavy {
			mass = 1000
		}
		link := s.add(box(l/20, 0.45*l, l/20), options{Position: from.Lerp(to, 0.5).Scale(l), Rotation: geom.QuatBetween(yAxis, to.Sub(from).Unit()), Mass: mass, Mask: new(uint32(0))})
		s.join(kind, last, link, jointOptions{Anchor: from.Scale(l), Axis: zAxis})
		last = link
	}
	if c.form == "loop" {
		s.join(kind, ground, last, jointOptions{Anchor: vec(l, 0, 0), Axis: zAxis})
	}
	start, scale, gap, lost := s.energy(), 1000*gravity*l*5.5, 0.0, 0.0
	if c.form == "loop" {
		scale = 1000 * gravity * l * 0.4
	}
	s.runPassive(hz, max(1, 2*math.Sqrt(l)), 0.01*scale, func() { gap, lost = max(gap, s.widestJoint()), max(lost, start-s.energy()) })
	below(t, "the widest joint, in links", gap/l, 0.01)
	below(t, "the share of the energy lost", lost/scale, 0.05)
}

func TestLinksOfAnySizeBearAThousandTimesTheirMass(t *testing.T) {
	atEachRate(t, []linkage{{"chain", 0.02}, {"chain", 0.7}, {"chain", 30}, {"loop", 0.7}, {"loop", 30}}, swingLinks)
	for _, hz := range stepRates[1:] {
		t.Run(fmt.Sprintf("a small loop at %g Hz", hz), func(t *testing.T) { swingLinks(t, linkage{"loop", 0.02}, hz) })
	}
}

// It has too many loops for the direct solver.
func TestALargeNetThatCatchesAWeightGainsNoEnergy(t *testing.T) {
	const side, pitch = 14, 0.4
	for _, mass := range []float64{100, 1000} {
		s := newStage(t, nil)
		var knots []physics.Body
		for i := range side * side {
			row, column := i/side, i%side
			at := vec(float64(row), 0, float64(column)).Scale(pitch)
			knots = append(knots, s.add(box(0.14, 0.04, 0.14), options{Position: at, Mass: 1}))
			if column > 0 {
				s.join(physics.Ball, knots[i-1], knots[i], jointOptions{Anchor: at.Sub(vec(0, 0, pitch/2))})
			}
			if row > 0 {
				s.join(physics.Ball, knots[i-side], knots[i], jointOptions{Anchor: at.Sub(vec(pitch/2, 0, 0))})
			}
			if row%(side-1) == 0 && column%(side-1) == 0 {
				s.join(physics.Ball, ground, knots[i], jointOptions{Anchor: at})
			}
		}
		s.add(ball(0.6), options{Position: vec(2.5, 2.4, 2.8), Mass: mass})
		s.runPassive(60, 1.5, 0.005*s.energy())
	}
}
