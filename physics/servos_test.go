package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/scree3d/scree/physics"
)

func TestAServoSagsByTorqueOverStiffness(t *testing.T) {
	for _, c := range []struct{ mass, arm, stiffness float64 }{{0.6, 0.15, 300}, {4, 0.4, 1500}, {30, 0.7, 20000}} {
		for _, damping := range []float64{10, 40, 150, 450} {
			t.Run(fmt.Sprint(c, " damped by ", damping), func(t *testing.T) {
				s := newStage(t, &physics.WorldOptions{NoSleep: true})
				arm := s.add(box(c.arm, 0.03, 0.03), options{Position: vec(c.arm, 0, 0), Mass: c.mass})
				servo := s.join(physics.Hinge, ground, arm, jointOptions{Axis: zAxis, Motor: &physics.Motor{Stiffness: c.stiffness, Damping: damping}})
				// The least damped rings, and the most damped creeps, for some seconds.
				s.run(30)
				torque := c.mass * gravity * s.at(arm).X
				t.Logf("the sag is off by %.2g%%, and the torque by %.2g%%", -100*(servo.Position()*c.stiffness/torque+1), 100*(servo.Torque().Z/torque-1))
				near(t, "the sag", -servo.Position(), torque/c.stiffness, 0.01*torque/c.stiffness)
				nearVec(t, "the torque", servo.Torque(), vec(0, 0, torque), 0.01*torque)
			})
		}
	}
}

type drivenStop struct {
	kind                physics.JointKind
	mass, speed, travel float64
}

func TestALimitHoldsAgainstAStrongMotor(t *testing.T) {
	cases := []drivenStop{{physics.Slider, 0.004, 0.3, 0.015}, {physics.Slider, 900, -6, 2}, {physics.Hinge, 0.05, 25, 2.5}, {physics.Hinge, 300, -1.5, 0.4}}
	atEachRate(t, cases, func(t *testing.T, c drivenStop, hz float64) {
		for _, force := range []*float64{nil, new(5000 * c.mass)} {
			s := newStage(t, nil)
			b := s.add(cube(0.1*math.Cbrt(c.mass)), options{Position: vec(0.05, 0, 0), Mass: c.mass})
			joint := s.join(c.kind, ground, b, jointOptions{Axis: vec(1, 2, 2), Limits: limits(-c.travel, c.travel), Motor: &physics.Motor{Speed: c.speed, MaxForce: force}})
			furthest := 0.0
			s.runAt(hz, 3, func() { furthest = max(furthest, math.Abs(joint.Position())) })
			below(t, "how far it went", furthest, 1.002*c.travel)
			near(t, "where it ends", joint.Position(), math.Copysign(c.travel, c.speed), 0.002*c.travel)
		}
	})
}

type slammedDoor struct{ width, mass, spin float64 }

func TestADoorDoesNotBounceOffItsStop(t *testing.T) {
	atEachRate(t, []slammedDoor{{0.2, 0.4, 18}, {1.1, 45, -7}, {3, 1500, 1.2}}, func(t *testing.T, c slammedDoor, hz float64) {
		s, spin, centre := newStage(t, nil), vec(0, c.spin, 0), vec(0, 0, c.width/2)
		door := s.add(box(c.width/50, c.width, c.width/2), options{Position: centre, Mass: c.mass, AngularVelocity: spin, Velocity: spin.Cross(centre)})
		hinge := s.join(physics.Hinge, ground, door, jointOptions{Axis: yAxis, Limits: limits(-1.3, 1.3)})
		s.runAt(hz, 2)
		near(t, "its angle", hinge.Position(), math.Copysign(1.3, c.spin), 0.005)
		below(t, "its spin", door.AngularVelocity().Len(), 0.005)
	})
}
