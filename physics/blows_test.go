package physics_test

import (
	"fmt"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

func TestHeavyDroppedOnLightDoesNotBounce(t *testing.T) {
	for _, ratio := range []float64{1, 5, 30, 200, 1000} {
		for _, height := range []float64{0.05, 2} {
			nearAndFar(t, fmt.Sprintf("%g to 1 from %g m", ratio, height), func(t *testing.T, s *stage) {
				s.floor()
				s.add(cube(1), options{Position: vec(0, 0.5, 0), Mass: 1, Restitution: height / 200})
				heavy, rise := s.add(cube(1), options{Position: vec(0, 1.5+height, 0), Mass: ratio}), 0.0
				s.run(2, func() { rise = max(rise, heavy.Velocity().Y) })
				below(t, "the fastest rise", rise, 0.15)
				below(t, "how far it is from resting", s.at(heavy).Dist(vec(0, 1.5, 0)), 0.05)
			})
		}
	}
}

func TestABlowThroughALightBodyLeavesAllMovingTogether(t *testing.T) {
	s := newStage(t, &physics.WorldOptions{Gravity: &geom.Vec3{}})
	hammer := s.add(cube(1), options{Position: vec(-0.5, 0, 0), Velocity: vec(5, 0, 0), Mass: 50})
	light := s.add(cube(1), options{Position: vec(1, 0, 0), Mass: 1})
	anvil := s.add(cube(1), options{Position: vec(2, 0, 0), Mass: 50})
	before := hammer.Velocity().X
	s.run(0.5, func() {
		for _, hit := range s.Events().Hits {
			if hit.A == hammer || hit.B == hammer {
				near(t, "the hit's impulse", hit.Impulse, 50*(before-hammer.Velocity().X), 0.1)
			}
		}
		before = hammer.Velocity().X
	})
	near(t, "momentum", 50*hammer.Velocity().X+light.Velocity().X+50*anvil.Velocity().X, 250, 0.01)
	near(t, "the hammer's speed", hammer.Velocity().X, 250.0/101, 0.1)
	near(t, "the anvil's speed", anvil.Velocity().X, 250.0/101, 0.1)
}

func TestAKinematicBodyStillDrivesAStack(t *testing.T) {
	s := newStage(t, nil)
	s.add(cube(1), options{Motion: physics.Kinematic, Velocity: vec(0, 3, 0)})
	s.add(cube(1), options{Position: vec(0, 1, 0), Mass: 1})
	top := s.add(cube(1), options{Position: vec(0, 2, 0), Mass: 1})
	s.run(1)
	nearVec(t, "the top cube's velocity", top.Velocity(), vec(0, 3, 0), 0.01)
}
