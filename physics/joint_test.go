package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
)

var (
	ground              physics.Body
	xAxis, yAxis, zAxis = vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)
)

func limits(low, high float64) *physics.Range { return &physics.Range{Low: low, High: high} }

func TestAChainHoldsAHeavyWeight(t *testing.T) {
	nearAndFar(t, "100 to 1", func(t *testing.T, s *stage) {
		last := ground
		for i := range 11 {
			form, mass := capsule(0.02, 0.07), 1.0
			if i == 10 {
				form, mass = ball(0.09), 100
			}
			link := s.add(form, options{Position: vec(0.2*float64(i)+0.1, 0, 0), Rotation: aboutZ(math.Pi / 2), Mass: mass})
			s.join(physics.Ball, last, link, jointOptions{Anchor: vec(0.2*float64(i), 0, 0)})
			last = link
		}
		gap, energy := 0.0, math.Inf(-1)
		s.run(10, func() { gap, energy = max(gap, s.widestJoint()), max(energy, s.energy()) })
		below(t, "widest joint", gap, 0.02)
		below(t, "energy gained", energy, 1e-3)
	})
}

func TestAPendulumKeepsItsPeriodAndEnergy(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.Ball, physics.Hinge, physics.Distance} {
		s := newStage(t, &physics.WorldOptions{NoSleep: true})
		const angle = 0.2
		start := vec(math.Sin(angle), -math.Cos(angle), 0)
		bob := s.add(ball(0.02), options{Position: start, Mass: 1})
		s.join(kind, ground, bob, jointOptions{Axis: zAxis, AnchorB: start})
		energy, period := s.energy(), 2*math.Pi/math.Sqrt(gravity)*(1+angle*angle/16)
		s.run(5.25 * period)
		elapsed := float64(s.Steps()) * dt
		near(t, fmt.Sprint(kind, ": x"), s.at(bob).X, start.X*math.Cos(2*math.Pi*elapsed/period), 0.005)
		near(t, fmt.Sprint(kind, ": energy"), s.energy(), energy, 0.03*gravity*(1+start.Y))
	}
}

func TestHingeAnglesDoNotWrap(t *testing.T) {
	s := weightless(t)
	wheel := s.add(cube(1), options{AngularVelocity: vec(0, 0, 5)})
	hinge := s.join(physics.Hinge, ground, wheel, jointOptions{Axis: zAxis, Limits: limits(-0.5, 4)})
	s.run(2)
	near(t, "angle", hinge.Position(), 4, 0.02)

	s.ok(hinge.SetLimits(nil))
	s.ok(wheel.SetAngularVelocity(vec(0, 0, -50)))
	from := hinge.Position()
	s.run(10)
	near(t, "angle after eighty turns", hinge.Position(), from-500, 0.05)
}

func TestEqualLimitsLockAHinge(t *testing.T) {
	s := newStage(t, nil)
	door := s.add(box(0.5, 0.1, 0.1), options{Position: vec(0.5, 0, 0), AngularVelocity: vec(0, 0, 5)})
	hinge := s.join(physics.Hinge, ground, door, jointOptions{Axis: zAxis, Limits: limits(0, 0)})
	s.run(2)
	near(t, "angle", hinge.Position(), 0, 0.01)
	nearVec(t, "torque", hinge.Torque(), vec(0, 0, door.Mass()*gravity/2), 1)
}

func TestSwingAndTwistStopAtTheirLimits(t *testing.T) {
	for _, swing := range []float64{0.5, 3} {
		s := weightless(t)
		arm := s.add(cube(0.4), options{AngularVelocity: vec(0, 0, 5)})
		s.join(physics.SwingTwist, ground, arm, jointOptions{Axis: xAxis, Swing: swing, Limits: limits(-0.3, 0.3)})
		s.run(3)
		near(t, "swing", arm.Pose().Rotation.Rotate(xAxis).Angle(xAxis), swing, 0.02)
	}
	s := weightless(t)
	arm := s.add(cube(0.4), options{AngularVelocity: vec(-5, 0, 0)})
	joint := s.join(physics.SwingTwist, ground, arm, jointOptions{Axis: xAxis, Swing: 1, Limits: limits(-0.3, 0.6)})
	s.run(1)
	near(t, "twist", joint.Position(), -0.3, 0.02)
}

func TestADroppedRagdollComesToRest(t *testing.T) {
	for i := range 8 {
		s := newStage(t, nil)
		s.floor()
		testworlds.Ragdoll(s.World, geom.Pose{Position: vec(0, 3, 0), Rotation: geom.QuatFromAxisAngle(vec(1, 2, 3), 0.7*float64(i))})
		axes := map[physics.Joint]geom.Vec3{}
		for j := range s.Joints() {
			axes[j] = j.Axis()
		}
		s.run(10)
		if awake := s.Profile().AwakeBodies; awake != 0 {
			t.Errorf("pose %d: %d bodies still move", i, awake)
		}
		below(t, "widest joint", s.widestJoint(), 0.01)
		for j := range s.Joints() {
			o := j.Options()
			near(t, "angle", j.Position(), (o.Limits.Low+o.Limits.High)/2, (o.Limits.High-o.Limits.Low)/2+0.05)
			below(t, "swing", j.Rotation().Rotate(axes[j]).Angle(axes[j]), o.Swing+0.05)
		}
	}
}

func TestASliderRunsAlongItsAxisToItsLimit(t *testing.T) {
	s := newStage(t, nil)
	axis := vec(1, -1, 0).Unit()
	carriage := s.add(cube(0.3), options{Position: vec(0, 0, 0.4), AngularVelocity: vec(0, 0, 0)})
	slider := s.join(physics.Slider, ground, carriage, jointOptions{Axis: axis, Limits: limits(-1, 2)})
	s.run(0.5)
	near(t, "offset", slider.Position(), gravity/math.Sqrt2/8, 0.01)
	s.run(2)
	nearVec(t, "position", s.at(carriage), axis.Scale(2).Add(vec(0, 0, 0.4)), 0.005)
	below(t, "turn", carriage.Pose().Rotation.Angle(), 0.01)
}

func TestAFixedJointReportsItsLoad(t *testing.T) {
	s := newStage(t, nil)
	beam := s.add(box(1, 0.1, 0.1), options{Position: vec(1, 0, 0), Mass: 10})
	joint := s.join(physics.Fixed, ground, beam, jointOptions{})
	s.run(2)
	nearVec(t, "position", s.at(beam), xAxis, 0.005)
	nearVec(t, "force", joint.Force(), vec(0, 10*gravity, 0), 0.1)
	nearVec(t, "torque", joint.Torque(), vec(0, 0, 10*gravity), 0.1)
}

func TestARopeOnlyPulls(t *testing.T) {
	s := newStage(t, nil)
	weight := s.add(ball(0.1), options{Position: vec(0, -1, 0)})
	rope := s.join(physics.Distance, ground, weight, jointOptions{AnchorB: vec(0, -1, 0), Limits: limits(0, 3)})
	s.run(0.5)
	near(t, "length while slack", rope.Position(), 1+gravity/8, 0.015)
	s.run(2)
	near(t, "length when taut", rope.Position(), 3, 0.002)
}

func TestASpringObeysHooke(t *testing.T) {
	spring := func(damping float64) (*stage, physics.Joint) {
		s := newStage(t, &physics.WorldOptions{NoSleep: true})
		weight := s.add(ball(0.1), options{Position: vec(0, -1, 0), Mass: 2})
		return s, s.join(physics.Distance, ground, weight, jointOptions{AnchorB: vec(0, -1, 0), Stiffness: 200, Damping: damping})
	}
	s, damped := spring(20)
	s.run(4)
	near(t, "extension", damped.Position()-1, 2*gravity/200, 1e-4)

	s, free := spring(0)
	s.run(2)
	near(t, "extension after 2 s", free.Position()-1, 2*gravity/200*(1-math.Cos(20)), 0.005)
}

func TestMotors(t *testing.T) {
	wheel := func(kind physics.JointKind, o jointOptions) (*stage, physics.Body, physics.Joint) {
		s := weightless(t)
		b := s.add(ball(1), options{Mass: 5}) // its moment is 2
		o.Axis = zAxis
		return s, b, s.join(kind, ground, b, o)
	}
	s, b, _ := wheel(physics.Hinge, jointOptions{Motor: &physics.Motor{Speed: 3, MaxForce: new(4.0)}})
	s.run(1)
	near(t, "spin under a limited torque", b.AngularVelocity().Z, 2, 1e-3)
	s.run(1)
	near(t, "spin at the motor's speed", b.AngularVelocity().Z, 3, 1e-4)

	for _, kind := range []physics.JointKind{physics.Hinge, physics.Slider} {
		s, _, j := wheel(kind, jointOptions{Motor: &physics.Motor{Target: 7, Stiffness: 200, Damping: 50}})
		s.run(4)
		near(t, fmt.Sprint(kind, " at its target"), j.Position(), 7, 0.01)
	}

	goal := geom.QuatFromAxisAngle(vec(1, 2, 3), 2)
	s, b, j := wheel(physics.Ball, jointOptions{Motor: &physics.Motor{Rotation: goal, Stiffness: 200, Damping: 40}})
	s.run(4)
	below(t, "the body's turn from the goal", b.Pose().Rotation.Mul(goal.Inverse()).Angle(), 0.01)
	below(t, "the joint's turn from the goal", j.Rotation().Mul(goal.Inverse()).Angle(), 0.01)

	for _, kind := range []physics.JointKind{physics.Hinge, physics.Ball} {
		s, b, _ = wheel(kind, jointOptions{Friction: 4})
		s.ok(b.SetAngularVelocity(vec(0, 0, 3)))
		s.run(1)
		near(t, fmt.Sprint("spin against a ", kind, "'s friction"), b.AngularVelocity().Z, 1, 1e-3)
	}
}

func TestAJointBreaksOverItsThreshold(t *testing.T) {
	s := newStage(t, nil)
	weight := s.add(cube(0.2), options{Position: vec(0, -1, 0), Mass: 10})
	joint := s.join(physics.Ball, ground, weight, jointOptions{BreakForce: 200, UserData: 7})
	s.run(1)
	if !joint.Valid() {
		t.Fatal("it broke under 98 N")
	}
	s.ok(weight.ApplyForce(vec(0, -150, 0)))
	s.run(dt)
	broken := s.Events().Broken
	if joint.Valid() || len(broken) != 1 || broken[0].Joint != joint.ID() || broken[0].B != weight || broken[0].UserData != 7 {
		t.Fatalf("events %+v", broken)
	}
	near(t, "force", broken[0].Force.Y, 248.1, 5)
	s.run(0.5)
	near(t, "fall", s.at(weight).Y, -1-gravity/8, 0.02)
}

func TestAGrabDrags(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	b := s.add(cube(1), options{Position: vec(0, 0.5, 0)})
	s.run(1)
	grab, err := s.Grab(b, vec(0, 1, 0), nil)
	s.ok(err)
	s.ok(grab.SetTarget(vec(2, 3, 1)))
	s.run(4)
	nearVec(t, "the held point", b.Pose().Apply(vec(0, 0.5, 0)), vec(2, 3, 1), 0.02)
	s.ok(s.RemoveJoint(grab))
	s.run(3)
	near(t, "height once let go", s.at(b).Y, 0.5, 0.01)
}

func TestJoinedBodiesCollideOnlyIfAsked(t *testing.T) {
	for _, collide := range []bool{false, true} {
		s := weightless(t)
		a, b := s.add(cube(1), options{}), s.add(cube(1), options{Position: vec(0.5, 0, 0)})
		s.join(physics.Slider, a, b, jointOptions{Axis: xAxis, Collide: collide})
		s.run(1)
		if distance := s.at(a).Dist(s.at(b)); collide && distance < 0.99 || !collide && distance != 0.5 {
			t.Errorf("with Collide %v they are %v apart", collide, distance)
		}
	}
}

func TestLockedAxesHold(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	b := s.add(box(0.3, 0.5, 0.2), options{
		Position: vec(0, 2, 0), Rotation: geom.QuatFromAxisAngle(vec(1, 2, 3), 0.7), Velocity: vec(1, 0, 1), AngularVelocity: vec(1, 1, 1),
		Locked: physics.MoveZ | physics.TurnX | physics.TurnY,
	})
	start := b.Pose().Rotation
	s.run(4)
	turn := b.Pose().Rotation.Mul(start.Inverse()).RotationVector()
	near(t, "z", s.at(b).Z, 0, 0)
	near(t, "turn off the z axis", math.Hypot(turn.X, turn.Y), 0, 1e-9)
	near(t, "lowest point", b.Bounds().Min.Y, 0, 0.002)
	below(t, "speed", b.Velocity().Len(), 1e-3)
}

func TestATornRagdollPullsItselfTogether(t *testing.T) {
	for _, distance := range []float64{0.3, 3, 6} {
		s := weightless(t)
		testworlds.Ragdoll(s.World, geom.Pose{})
		s.run(0.1)
		forearm, _ := s.Body(5)
		s.ok(forearm.SetPose(geom.Pose{Position: vec(0, distance, distance), Rotation: aboutZ(2)}))
		fastest := 0.0
		s.run(10, func() { fastest = max(fastest, forearm.Velocity().Len()) })
		below(t, "speed", fastest, 40)
		below(t, "widest joint", s.widestJoint(), 0.01)
	}
}

func TestALongLeverStaysSteady(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.Ball, physics.Hinge, physics.Fixed, physics.SwingTwist} {
		s := newStage(t, nil)
		a, b := s.add(cube(0.3), options{Position: vec(10, 0, 0)}), s.add(cube(0.3), options{Position: vec(10, 0, 10), Velocity: vec(5, 0, 0)})
		s.join(kind, ground, a, jointOptions{Axis: zAxis})
		s.join(kind, a, b, jointOptions{Anchor: vec(10, 0, 0), Axis: vec(1, 2, 3)})
		start := s.energy()
		most := start
		s.run(10, func() { most = max(most, s.energy()) })
		below(t, fmt.Sprint("energy with a ", kind), most, 1.05*start)
	}
}
