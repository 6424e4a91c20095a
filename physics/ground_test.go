package physics_test

import (
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

const planetRadius = 2500

var levelGrounds = []string{"box", "coarse mesh", "fine mesh", "height field", "planet"}

// levelGround adds ground whose top passes through the origin, and returns the height of a point over it.
func (s *stage) levelGround(kind string) (height func(geom.Vec3) float64) {
	flat := func(_, _ float64) float64 { return 0 }
	switch kind {
	case "box":
		s.floor()
	case "coarse mesh":
		s.fix(shape.Must(shape.Mesh(testworlds.Grid(140, 1, flat), nil)), options{})
	case "fine mesh":
		s.fix(fineMesh(), options{})
	case "height field":
		s.fix(shape.Must(shape.HeightField(geom.Vec2{X: 40, Y: 40}, 31, 31, make([]float64, 31*31), nil)), options{})
	case "planet":
		centre := vec(0, -planetRadius, 0)
		s.fix(ball(planetRadius), options{Position: centre})
		return func(p geom.Vec3) float64 { return p.Dist(centre) - planetRadius }
	}
	return func(p geom.Vec3) float64 { return p.Y }
}

var fineMesh = sync.OnceValue(func() *shape.Shape {
	return shape.Must(shape.Mesh(testworlds.Grid(24, 80, func(_, _ float64) float64 { return 0 }), nil))
})

// thinThings lie with their centres half their thickness over the ground. Round ones need resistance, or roll for ever.
var thinThings = map[string]struct {
	form          *shape.Shape
	half, rolling float64
}{
	"sheet":  {box(1.1, 0.004, 0.6), 0.004, 0},
	"pane":   {box(0.35, 0.0015, 0.7), 0.0015, 0},
	"card":   {box(0.05, 0.0002, 0.035), 0.0002, 0},
	"rod":    {disc(0.005, 0.9), 0.005, 0.05},
	"skewer": {capsule(0.002, 0.15), 0.002, 0.05},
	"lid":    {disc(0.14, 0.001), 0.001, 0.002},
}

func dropThinThing(t *testing.T, thing, on string, hz float64, seed uint64) {
	s, r, thin := newStage(t, nil), rand.New(rand.NewPCG(seed, uint64(hz))), thinThings[thing]
	height := s.levelGround(on)
	from := vec(4*r.Float64()-2, 1.5+3*r.Float64(), 4*r.Float64()-2)
	b := s.add(thin.form, options{Position: from, Rotation: randomTurn(r), RollingResistance: thin.rolling})
	lowest := from.Y
	s.runPassive(hz, 10, 0.005*s.energy(), func() { lowest = min(lowest, height(s.at(b))) })
	below(t, "how far its centre sank under the ground", -lowest, 0)
	near(t, "its height", height(s.at(b)), thin.half, min(thin.half/2, 0.001))
	s.wantAsleep()
}

func TestThinThingsStayOnEveryGroundAndSleep(t *testing.T) {
	for i, on := range levelGrounds {
		t.Run(on, func(t *testing.T) {
			atEachRate(t, []string{"sheet", "pane", "card", "rod", "skewer", "lid"}, func(t *testing.T, thing string, hz float64) {
				dropThinThing(t, thing, on, hz, uint64(100*i)+uint64(thing[0])+uint64(len(thing)))
			})
		})
	}
}

func topplePole(t *testing.T, on string, length, hz float64) {
	s, half := newStage(t, nil), length/250
	height := s.levelGround(on)
	lean := geom.QuatFromAxisAngle(vec(3, 0, length), 0.12)
	pole := s.add(box(half, length/2, half), options{Position: lean.Rotate(vec(0, length/2, 0)).Add(vec(0.4, half/4, -0.7)), Rotation: lean})
	s.runPassive(hz, 8, 0.005*s.energy())
	near(t, "its height", height(s.at(pole)), half, 0.001)
	below(t, "how far it lies from its foot", s.at(pole).Dist(vec(0.4, 0, -0.7)), length)
	s.wantAsleep()
}

func TestToppledPolesLieWhereTheyFall(t *testing.T) {
	for _, on := range levelGrounds {
		lengths := []float64{1.2, 7}
		if on == "planet" {
			lengths = lengths[:1]
		}
		t.Run(on, func(t *testing.T) {
			atEachRate(t, lengths, func(t *testing.T, length, hz float64) { topplePole(t, on, length, hz) })
		})
	}
}

func dropOnRoughGround(t *testing.T, seed uint64, hz float64) {
	s, r := newStage(t, nil), rand.New(rand.NewPCG(seed, 7))
	heights, depth := make([]float64, 25*25), 0.04+0.1*r.Float64()
	for i := range heights {
		heights[i] = -depth * r.Float64()
	}
	s.fix(shape.Must(shape.HeightField(geom.Vec2{X: 10, Y: 10}, 25, 25, heights, nil)), options{})
	plank := s.add(box(0.4+r.Float64(), 0.01+0.03*r.Float64(), 0.08+0.15*r.Float64()), options{Position: vec(0, 1.8, 0), Rotation: randomTurn(r), Density: 550})
	s.runPassive(hz, 8, 0.005*s.energy())
	near(t, "its height", s.at(plank).Y, 0, depth+0.1)
	s.wantAsleep()
}

func TestPlanksSleepOnRoughGround(t *testing.T) {
	atEachRate(t, []uint64{1, 2, 3, 4, 5, 6, 7, 8}, dropOnRoughGround)
}

func TestABoardLiesStillOnALargeSphere(t *testing.T) {
	atEachRate(t, []float64{40, 350, 6000}, func(t *testing.T, radius, hz float64) {
		s := newStage(t, &physics.WorldOptions{NoSleep: true})
		s.fix(ball(radius), options{Position: vec(0, -radius, 0)})
		board := s.add(box(0.45, 0.02, 1.4), options{Position: vec(0, 0.02, 0.004)})
		moved := 0.0
		s.runAt(hz, 5, func() { moved = max(moved, s.at(board).Dist(vec(0, 0.02, 0.004))) })
		below(t, "how far it moved", moved, 0.001)
	})
}
