package physics_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

// hoist hangs two weights 10 m under the wheels of a pulley.
func (s *stage) hoist(massA, massB float64, o jointOptions) (a, b physics.Body, rope physics.Joint) {
	a, b = s.add(ball(0.1), options{Mass: massA}), s.add(ball(0.1), options{Mass: massB, Position: vec(2, 0, 0)})
	o.AnchorB, o.Wheels = vec(2, 0, 0), [2]geom.Vec3{s.origin.Add(vec(0, 10, 0)), s.origin.Add(vec(2, 10, 0))}
	return a, b, s.join(physics.Pulley, a, b, o)
}

// axle returns a wheel that is hinged to the world about Z.
func (s *stage) axle(x, inertia float64, o jointOptions) (physics.Body, physics.Joint) {
	b := s.add(ball(0.1), options{Position: vec(x, 0, 0), Mass: 1, Inertia: new(geom.IdentityMat3().Scale(inertia))})
	o.Anchor, o.Axis = vec(x, 0, 0), vec(0, 0, 1)
	return b, s.join(physics.Hinge, ground, b, o)
}

func (s *stage) couple(leader, follower physics.Joint, ratio float64, o *physics.CouplingOptions) physics.Joint {
	s.t.Helper()
	j, err := s.Couple(leader, follower, ratio, o)
	s.ok(err)
	return j
}

// twist applies a torque about Z for some seconds.
func (s *stage) twist(b physics.Body, torque, seconds float64) {
	for range int(math.Round(seconds / dt)) {
		s.ok(b.ApplyTorque(vec(0, 0, torque)))
		s.run(dt)
	}
}

// period returns the mean time between the rises of a value through zero.
func (s *stage) period(seconds float64, value func() float64) float64 {
	var rises []float64
	last := value()
	s.run(seconds, func() {
		now := value()
		if last < 0 && now >= 0 {
			rises = append(rises, dt*(float64(s.Steps())-now/(now-last)))
		}
		last = now
	})
	if len(rises) < 2 {
		s.t.Fatalf("it rose through zero %d times", len(rises))
	}
	return (rises[len(rises)-1] - rises[0]) / float64(len(rises)-1)
}

func TestAnAtwoodMachine(t *testing.T) {
	for _, c := range []struct{ massA, massB, ratio float64 }{{3, 1, 1}, {1000, 1, 1}, {1, 1, 2}, {1, 2, 2}, {1, 1, 0.25}} {
		nearAndFar(t, "a second", func(t *testing.T, s *stage) {
			a, b, rope := s.hoist(c.massA, c.massB, jointOptions{Ratio: c.ratio})
			s.run(1)
			rise := gravity * (c.ratio*c.massA - c.massB) / (c.ratio*c.ratio*c.massA + c.massB)
			near(t, "B's speed", b.Velocity().Y, rise, 0.005)
			near(t, "A's height", s.at(a).Y, -c.ratio*rise/2, 0.005)
			near(t, "the length", rope.Position(), 10+10*c.ratio, 1e-4)
			near(t, "the pull on B", rope.Force().Y, c.massB*(gravity+rise), 0.02)
		})
	}
}

func TestAPulleyGoesSlackAndCatchesWithoutABounce(t *testing.T) {
	s := newStage(t, nil)
	a, b, rope := s.hoist(1, 1, jointOptions{})
	s.ok(a.SetVelocity(vec(0, gravity, 0)))
	s.run(0.5)
	near(t, "B's free fall", b.Velocity().Y, -gravity/2, 1e-3)
	near(t, "the slack", 20-rope.Position(), gravity/4, 1e-3)
	nearVec(t, "the pull", rope.Force(), geom.Vec3{}, 1e-6)
	s.run(0.7)
	near(t, "the taut length", rope.Position(), 20, 1e-3)
	near(t, "A's speed", a.Velocity().Y, gravity/2, 0.01)
}

func TestAMotorWindsAPulleyIn(t *testing.T) {
	s := newStage(t, nil)
	a, _, rope := s.hoist(1, 1, jointOptions{Motor: &physics.Motor{Speed: -2}, Limits: limits(17, 20)})
	s.run(1)
	near(t, "the speed", a.Velocity().Y, 1, 1e-3)
	s.run(1)
	near(t, "the length", rope.Position(), 17, 1e-3)
}

func TestGearsReflectInertia(t *testing.T) {
	for _, ratio := range []float64{-3, 0.1, 50} {
		s := weightless(t)
		driver, leader := s.axle(0, 2, jointOptions{})
		driven, follower := s.axle(1, 0.5, jointOptions{})
		s.couple(leader, follower, ratio, nil)
		s.twist(driver, 20, 2)
		want := 2 * 20 / (2 + ratio*ratio*0.5)
		near(t, "the leader's speed", driver.AngularVelocity().Z, want, 1e-3*want)
		near(t, "the follower's speed", driven.AngularVelocity().Z/ratio, want, 1e-3*want)
		near(t, "the follower's angle", follower.Position(), ratio*leader.Position(), 1e-3)
	}
}

func TestAFallingRackTurnsItsPinion(t *testing.T) {
	const radius, mass, inertia = 0.2, 5, 0.3
	s := newStage(t, nil)
	pinion, hinge := s.axle(0, inertia, jointOptions{})
	rack := s.add(cube(0.1), options{Position: vec(1, 0, 0), Mass: mass})
	s.couple(hinge, s.join(physics.Slider, ground, rack, jointOptions{Anchor: vec(1, 0, 0), Axis: vec(0, 1, 0)}), radius, nil)
	s.run(1)
	fall := gravity * mass / (mass + inertia/(radius*radius))
	near(t, "the rack's height", s.at(rack).Y, -fall/2, 0.005)
	near(t, "the pinion's speed", pinion.AngularVelocity().Z, -fall/radius, 0.02)
}

func TestAMimicJointOnItsLeadersLinkKeepsItsOffset(t *testing.T) {
	s := newStage(t, nil)
	first, second := s.add(box(0.4, 0.05, 0.05), options{Position: vec(0.5, 0, 0)}), s.add(box(0.4, 0.05, 0.05), options{Position: vec(1.5, 0, 0)})
	leader := s.join(physics.Hinge, ground, first, jointOptions{Axis: vec(0, 0, 1), Motor: &physics.Motor{Speed: 0.5}})
	follower := s.join(physics.Hinge, first, second, jointOptions{Anchor: vec(1, 0, 0), Axis: vec(0, 0, 1)})
	mimic := s.couple(leader, follower, 1.5, &physics.CouplingOptions{Offset: new(0.2)})
	s.run(2)
	near(t, "the leader", leader.Position(), 1, 0.1)
	near(t, "the follower", follower.Position(), 1.5*leader.Position()+0.2, 1e-3)
	near(t, "the coupling's position", mimic.Position(), 0.2, 1e-3)
	if a, b := mimic.Coupled(); a != leader || b != follower {
		t.Error("the coupling names other joints")
	}
}

func TestACouplingKeepsTheOffsetThatItFinds(t *testing.T) {
	s := weightless(t)
	_, leader := s.axle(0, 1, jointOptions{Motor: &physics.Motor{Speed: 4}})
	_, follower := s.axle(1, 1, jointOptions{})
	s.run(2)
	s.couple(leader, follower, 2, nil)
	s.run(1)
	near(t, "the follower", follower.Position(), 8, 0.01)
}

func TestACouplingGoesWithEitherJoint(t *testing.T) {
	for name, remove := range map[string]func(*stage, physics.Body, physics.Joint) error{
		"joint": func(s *stage, _ physics.Body, j physics.Joint) error { return s.RemoveJoint(j) },
		"body":  func(s *stage, b physics.Body, _ physics.Joint) error { return s.Remove(b) },
	} {
		for side := range 2 {
			s := weightless(t)
			var wheels [2]physics.Body
			var hinges [2]physics.Joint
			for i := range wheels {
				wheels[i], hinges[i] = s.axle(float64(i), 1, jointOptions{})
			}
			gears := s.couple(hinges[0], hinges[1], 1, nil)
			s.run(0.1)
			if s.ok(remove(s, wheels[side], hinges[side])); gears.Valid() {
				t.Errorf("the coupling outlasts %s %d", name, side)
			}
			s.twist(wheels[1-side], 1, 1)
			near(t, "the speed of the wheel that is left", wheels[1-side].AngularVelocity().Z, 1, 1e-4)
		}
	}
}

func TestGearsStripPastTheirStrength(t *testing.T) {
	for strength, holds := range map[float64]bool{4.5: false, 5.5: true} {
		s := weightless(t)
		driver, leader := s.axle(0, 1, jointOptions{})
		_, follower := s.axle(1, 1, jointOptions{})
		gears := s.couple(leader, follower, 1, &physics.CouplingOptions{BreakTorque: strength})
		if s.twist(driver, 10, 0.5); gears.Valid() != holds {
			t.Errorf("gears of strength %v hold 5 N m: %v", strength, gears.Valid())
		}
	}
}

func TestMechanismsGoOnExactlyFromBytes(t *testing.T) {
	s := newStage(t, nil)
	s.hoist(2, 1, jointOptions{Ratio: 1.5})
	spareWheel, _ := s.axle(4, 1, jointOptions{})
	_, leader := s.axle(5, 1, jointOptions{Armature: 2, Motor: &physics.Motor{Speed: 20, MaxForce: new(40.0)}})
	_, follower := s.axle(6, 1, jointOptions{})
	s.ok(s.Remove(spareWheel)) // so that the coupling has a lower slot than its joints
	gears := s.couple(leader, follower, -2, &physics.CouplingOptions{Name: "gears", Offset: new(0.01)})
	s.join(physics.SixAxis, ground, s.unitBall(options{Position: vec(0, 0, 3)}), lockedBut(3, physics.Freedom{Friction: 1}))
	s.run(0.5)
	data, err := s.Save(nil).MarshalBinary()
	s.ok(err)
	saved, err := physics.UnmarshalSnapshot(data, nil)
	s.ok(err)
	twin := newStage(t, nil)
	s.ok(twin.Restore(saved))
	s.run(1)
	if twin.run(1); twin.Hash() != s.Hash() {
		t.Error("the twin has drifted")
	}
	copied, _ := twin.Joint(gears.ID())
	tied, _ := copied.Coupled()
	if s.ok(twin.RemoveJoint(tied)); copied.Valid() {
		t.Error("the restored coupling outlasts its leader")
	}
}

func TestArmatureAddsToInertia(t *testing.T) {
	for _, armature := range []float64{0.5, 2000} {
		s := weightless(t)
		wheel, _ := s.axle(0, 2, jointOptions{Armature: armature})
		s.twist(wheel, 100, 1)
		near(t, "torque over acceleration", 100/wheel.AngularVelocity().Z, 2+armature, 1e-3*(2+armature))

		s = newStage(t, &physics.WorldOptions{NoSleep: true})
		weight := s.add(cube(1), options{Mass: 2})
		s.join(physics.Slider, ground, weight, jointOptions{Axis: vec(0, 1, 0), Armature: armature})
		s.run(1)
		near(t, "weight over acceleration", -2*gravity/weight.Velocity().Y, 2+armature, 1e-3*(2+armature))
	}
}

func TestArmatureSlowsAPendulum(t *testing.T) {
	const armature, swing = 3, 0.05
	s := newStage(t, &physics.WorldOptions{NoSleep: true})
	bob := s.unitBall(options{Position: aboutZ(swing).Rotate(vec(0, -1, 0))})
	s.join(physics.Hinge, ground, bob, jointOptions{Axis: vec(0, 0, 1), Armature: armature})
	want := 2 * math.Pi * math.Sqrt((1+1+armature)/gravity)
	near(t, "the period", s.period(14, func() float64 { return s.at(bob).X }), want, 1e-3*want)
}

func refusal(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestBadMechanismsAreRefused(t *testing.T) {
	s, nan := newStage(t, nil), math.NaN()
	b, hinge := s.axle(0, 1, jointOptions{})
	_, other := s.axle(1, 1, jointOptions{})
	axes := s.join(physics.SixAxis, ground, b, jointOptions{})
	_, foreign := newStage(t, nil).axle(0, 1, jointOptions{})
	before := s.Hash()
	for _, c := range []struct {
		kind physics.JointKind
		o    jointOptions
		want string
	}{
		{physics.SixAxis, lockedBut(1, physics.Freedom{Locked: true, Limits: limits(0, 1)}), "moveY: an axis cannot both"},
		{physics.SixAxis, lockedBut(4, physics.Freedom{Limits: limits(1, nan)}), "turnY: limits"},
		{physics.SixAxis, lockedBut(5, physics.Freedom{Friction: -1}), "turnZ: friction"},
		{physics.SixAxis, lockedBut(3, physics.Freedom{Motor: &physics.Motor{Rotation: askew}}), "turnX: its motor"},
		{physics.SixAxis, jointOptions{Frame: geom.Quat{W: nan}}, "frame"},
		{physics.SixAxis, jointOptions{FrameB: &geom.Pose{Position: vec(nan, 0, 0)}}, "not finite"},
		{physics.SixAxis, jointOptions{Limits: limits(0, 1)}, "no limits"},
		{physics.Ball, lockedBut(0, lockedAxis), "only a six-axis"},
		{physics.Ball, jointOptions{Ratio: 2}, "only a pulley"},
		{physics.Ball, jointOptions{Armature: 1}, "only a hinge or a slider"},
		{physics.Hinge, jointOptions{Axis: vec(1, 0, 0), Armature: -1}, "armature is -1"},
		{physics.Pulley, jointOptions{Ratio: -1}, "ratio is -1"},
		{physics.Pulley, jointOptions{Wheels: [2]geom.Vec3{{}, {X: nan}}}, "wheel"},
		{physics.Pulley, jointOptions{Limits: limits(-2, -1)}, "cannot be reached"},
		{physics.Coupling, jointOptions{}, "World.Couple"},
	} {
		_, err := s.Join(c.kind, ground, b, &c.o)
		refusal(t, err, c.want)
	}
	couple := func(leader, follower physics.Joint, ratio, offset float64) error {
		_, err := s.Couple(leader, follower, ratio, &physics.CouplingOptions{Name: "c", Offset: &offset})
		return err
	}
	refusal(t, couple(hinge, hinge, 1, 0), `coupling "c": it needs two different joints`)
	refusal(t, couple(hinge, axes, 1, 0), "each a hinge or a slider")
	refusal(t, couple(hinge, foreign, 1, 0), "another world")
	refusal(t, couple(hinge, other, nan, 0), "ratio is NaN")
	refusal(t, couple(hinge, other, 1, nan), "offset is NaN")
	refusal(t, hinge.SetFreedom(physics.MoveX, lockedAxis), "only a six-axis")
	refusal(t, axes.SetFreedom(physics.MoveX|physics.MoveY, lockedAxis), "one of MoveX to TurnZ")
	refusal(t, axes.SetFreedom(physics.MoveZ, physics.Freedom{Friction: nan}), "moveZ: friction")
	for _, err := range []error{couple(physics.Joint{}, hinge, 1, 0), physics.Joint{}.SetFreedom(physics.MoveX, lockedAxis)} {
		if !errors.Is(err, physics.ErrStale) {
			t.Errorf("no joint gives %v", err)
		}
	}
	if s.Hash() != before {
		t.Error("a refusal changed the world")
	}
}

func TestAPulleyWithAnAnchorAtItsWheelStaysFinite(t *testing.T) {
	s := newStage(t, nil)
	a, b := s.unitBall(options{}), s.unitBall(options{Position: vec(2, -1, 0)})
	rope := s.join(physics.Pulley, a, b, jointOptions{AnchorB: vec(2, -1, 0), Wheels: [2]geom.Vec3{{}, {X: 2}}})
	s.run(1)
	below(t, "the length", rope.Position(), 1.01)
	below(t, "the energy", s.energy(), -gravity+0.01)
}
