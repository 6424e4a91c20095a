package physics_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/physics"
)

type floater struct {
	form          string
	size, density float64
}

func settleAfloat(t *testing.T, c floater, hz float64) {
	s, share := newStage(t, &physics.WorldOptions{Water: &physics.Water{}}), c.density/1000
	half := c.size / 30
	form, draught := box(c.size, half, 0.7*c.size), 2*half*share
	if c.form == "ball" {
		// A cap of depth d r holds d²(3-d)/4 of a ball.
		d := 0.0
		for range 50 {
			d = math.Sqrt(4 * share / (3 - d))
		}
		form, half, draught = ball(c.size), c.size, d*c.size
	}
	b := s.add(form, options{Position: vec(0, half+0.15, 0), Rotation: aboutZ(0.1), Density: c.density})
	s.runAt(hz, 19)
	fastest := 0.0
	s.runAt(hz, 1, func() { fastest = max(fastest, b.Velocity().Len()) })
	below(t, "its speed", fastest, 0.005)
	near(t, "its draught", half-s.at(b).Y, draught, 0.05*draught+0.0002)
}

func TestLightFloatersSettle(t *testing.T) {
	atEachRate(t, []floater{{"slab", 0.08, 60}, {"slab", 0.9, 12}, {"ball", 0.02, 80}, {"ball", 0.3, 5}}, settleAfloat)
}

func TestWithNoDragABuoyBobsForEver(t *testing.T) {
	atEachRate(t, []float64{0.1, 1.5}, func(t *testing.T, side, hz float64) {
		s := newStage(t, &physics.WorldOptions{Water: &physics.Water{Drag: new(0.0), AngularDrag: new(0.0)}})
		// Half as dense as water and side/2 thick, it is a spring with ω² = 4 g / side.
		swing, omega := side/10, math.Sqrt(4*gravity/side)
		buoy := s.add(box(side, side/4, side), options{Position: vec(0, swing, 0), Velocity: vec(0.7, 0, 0), Density: 500})
		s.runAt(hz, 6)
		near(t, "its swing", math.Hypot(s.at(buoy).Y, buoy.Velocity().Y/omega), swing, 0.05*swing)
		near(t, "its drift", buoy.Velocity().X, 0.7, 0.001)
	})
}
