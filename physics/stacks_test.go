package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/physics"
)

type coinStack struct {
	count        int
	radius, half float64
}

func stackCoins(t *testing.T, c coinStack, hz float64) {
	s, r := newStage(t, nil), rand.New(rand.NewPCG(uint64(c.count), 1))
	s.floor()
	var top physics.Body
	for i := range c.count {
		// No hand stacks them true.
		off := vec(r.Float64()-0.5, 0, r.Float64()-0.5).Scale(c.radius / 10)
		top = s.add(disc(c.radius, c.half), options{Position: off.With(1, c.half*float64(2*i+1)), Density: 8000})
	}
	start, moved := s.at(top), 0.0
	s.runAt(hz, 2, func() { moved = max(moved, s.at(top).Dist(start)) })
	below(t, "how far the top coin moved", moved, c.half)
	s.wantAsleep()
}

func TestStacksOfCoinsStand(t *testing.T) {
	atEachRate(t, []coinStack{{12, 0.008, 0.0006}, {30, 0.016, 0.0012}, {55, 0.03, 0.002}}, stackCoins)
}

type heavyLanding struct {
	with        string
	side, ratio float64
}

func landOnLight(t *testing.T, c heavyLanding, hz float64) {
	s, side, drop := newStage(t, nil), c.side, 1.4
	s.floor()
	o := options{Position: vec(0, side/2, 0), Mass: 2}
	if c.with == "bounce" {
		o.Restitution = 0.2
	}
	light := s.add(cube(side), o)
	switch c.with {
	case "joint":
		other := s.add(cube(side), options{Position: vec(0, side/2, 1.3*side), Mass: 3})
		s.join(physics.Ball, light, other, jointOptions{Anchor: vec(0, side/2, 0.65*side)})
	case "neighbour":
		s.add(cube(side), options{Position: vec(side, side/2, 0), Mass: 1})
	}
	heavy := s.add(cube(0.8*side), options{Position: vec(0, 1.4*side+drop, 0), Mass: 2 * c.ratio})
	landed, lowest, highest := false, 0.0, 0.0
	s.runPassive(hz, 3, 0.005*s.energy(), func() {
		over := s.at(heavy).Y - 1.4*side
		landed = landed || len(s.Events().Hits) > 0
		if lowest = min(lowest, over); landed {
			highest = max(highest, over)
		}
	})
	below(t, "how far it sank", -lowest, 0.02*side)
	below(t, "its rebound", highest, o.Restitution*o.Restitution*drop+0.01)
	nearVec(t, "its place", s.at(heavy), vec(0, 1.4*side, 0), 0.02*side)
	s.wantAsleep()
}

func TestHeavyLandsOnLightWhateverElseIsThere(t *testing.T) {
	for _, with := range []string{"joint", "bounce", "neighbour"} {
		atEachRate(t, []heavyLanding{{with, 0.15, 40}, {with, 0.9, 800}}, landOnLight)
	}
}

type squeeze struct {
	on, thing string
	speed     float64
}

func squeezeUnderPress(t *testing.T, c squeeze, hz float64) {
	s := newStage(t, nil)
	height := s.levelGround(c.on)
	// The first is caught by one edge, which tips it and wedges it out.
	form, x := cube(0.4), 1.05
	switch c.thing {
	case "crate":
		x = 0.2
	case "ball":
		form, x = ball(0.2), 0.3
	}
	b := s.add(form, options{Position: vec(x, 0.2, 0.1), Mass: 6})
	s.add(box(1, 0.3, 1), options{Motion: physics.Kinematic, Position: vec(0, 0.75, 0), Velocity: vec(0, -c.speed, 0)})
	fastest, lowest := 0.0, 0.2
	s.runAt(hz, 0.42/c.speed, func() { fastest, lowest = max(fastest, b.Velocity().Len()), min(lowest, height(s.at(b))) })
	below(t, "its top speed", fastest, c.speed+3)
	near(t, "its least height", lowest, 0.2, 0.02)
}

func TestACrushedBodyIsNeitherFiredNorPressedThrough(t *testing.T) {
	for _, on := range []string{"box", "coarse mesh", "height field"} {
		for _, thing := range []string{"edge", "crate", "ball"} {
			atEachRate(t, []squeeze{{on, thing, 0.3}, {on, thing, 2.5}}, squeezeUnderPress)
		}
	}
}
