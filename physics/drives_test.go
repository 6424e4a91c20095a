package physics_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func TestSlowDrivesDoNotFallAsleep(t *testing.T) {
	s := newStage(t, &physics.WorldOptions{Water: &physics.Water{Surface: geom.Plane{Normal: vec(0, 1, 0), Offset: -10}, Flow: vec(0.02, 0, 0)}})
	drive := func(kind physics.JointKind, x float64, motor physics.Motor) physics.Joint {
		body := s.add(cube(0.2), options{Position: vec(x, 5, 0)})
		return s.join(kind, ground, body, jointOptions{Anchor: vec(x, 5, 0), Axis: zAxis, Motor: &motor})
	}
	hinge, slider := drive(physics.Hinge, 0, physics.Motor{Speed: 0.1}), drive(physics.Slider, 1, physics.Motor{Speed: 0.005})
	servo := drive(physics.Hinge, 2, physics.Motor{Target: 1, Stiffness: 100, Damping: 100})
	s.add(cube(2), options{Motion: physics.Static, SurfaceVelocity: vec(0.02, 0, 0)})
	parcel, raft := s.add(cube(0.5), options{Position: vec(0, 1.25, 0)}), s.add(cube(1), options{Position: vec(0, -10, 0), Density: 500})
	s.run(10)
	near(t, "the hinge", hinge.Position(), 1, 0.01)
	near(t, "the slider", slider.Position(), 0.05, 0.001)
	near(t, "the servo", servo.Position(), 1, 0.002)
	near(t, "the parcel", s.at(parcel).X, 0.2, 0.005)
	near(t, "the raft's speed", raft.Velocity().X, 0.02, 0.001)
	if _, arm := servo.Bodies(); arm.Awake() {
		t.Error("a servo at its target stays awake")
	}
}

func TestASlowCartCoastsOn(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	cart := s.add(shape.Must(shape.Box(vec(0.3, 0.03, 0.2))), options{Position: vec(0, 0.1, 0), Velocity: vec(0.1, 0, 0)})
	for i := range 4 {
		hub := vec(float64(i%2)*0.5-0.25, 0.1, float64(i/2)*0.6-0.3)
		wheel := s.add(ball(0.1), options{Position: hub, Velocity: vec(0.1, 0, 0), AngularVelocity: vec(0, 0, -1)})
		s.join(physics.Hinge, cart, wheel, jointOptions{Anchor: hub, Axis: zAxis})
	}
	s.run(10)
	near(t, "the distance", s.at(cart).X, 1, 0.02)
}

func TestAWinchStopsAtItsAnchor(t *testing.T) {
	s := newStage(t, nil)
	load := s.add(ball(0.1), options{Position: vec(0, -1, 0)})
	s.join(physics.Distance, ground, load, jointOptions{AnchorB: vec(0, -1, 0), Limits: &physics.Range{High: 2}, Motor: &physics.Motor{Speed: -0.5}})
	s.run(5)
	below(t, "the distance", s.at(load).Len(), 0.003)
	below(t, "the speed", load.Velocity().Len(), 0.01)
}

func TestAMotorWithNoForceDoesNothing(t *testing.T) {
	s := newStage(t, nil)
	wheel := s.add(cube(1), options{})
	s.join(physics.Hinge, ground, wheel, jointOptions{Axis: zAxis, Motor: &physics.Motor{Speed: 10, MaxForce: new(0.0)}})
	s.run(0.2)
	below(t, "the spin", wheel.AngularVelocity().Len(), 1e-6)
}

func TestNoChangeLeavesAWorldThatCannotBeStored(t *testing.T) {
	s := newStage(t, nil)
	top := s.add(cube(1), options{AngularVelocity: vec(0, 5000, 0)})
	if top.SetShape(shape.Must(cube(1).Moved(geom.Pose{Position: vec(1000, 0, 0)}))) == nil {
		t.Errorf("a new shape gave it the velocity %v", top.Velocity())
	}
	if _, err := s.Add(cube(1), &options{Motion: physics.Kinematic, Inertia: &geom.Mat3{X: vec(math.NaN(), 0, 0)}}); err == nil {
		t.Error("a kinematic body took an inertia that is NaN")
	}
	speck := s.add(ball(0.001), options{Position: vec(9, 0, 0), Mass: 1e-12})
	s.ok(speck.ApplyForce(vec(1e18, 0, 0)))
	s.ok(s.Step(1))
	stopped := top.Options()
	stopped.Motion = physics.Static
	s.ok(top.Update(&stopped))
	if twin := reloaded(t, s); twin.Hash() != s.Hash() || top.AngularVelocity() != (geom.Vec3{}) {
		t.Errorf("the copy differs, or the static body turns at %v", top.AngularVelocity())
	}
}

func TestOnlyDragSlowsARaft(t *testing.T) {
	s := newStage(t, &physics.WorldOptions{Water: &physics.Water{Drag: new(0.0), AngularDrag: new(0.0)}})
	raft := s.add(box(1, 0.1, 1), options{Position: vec(0, 0.075, 0), Mass: 100, Velocity: vec(5, 0, 0), AngularVelocity: vec(0, 1, 0)})
	s.run(2)
	nearVec(t, "its velocity", raft.Velocity(), vec(5, 0, 0), 1e-3)
	nearVec(t, "its spin", raft.AngularVelocity(), vec(0, 1, 0), 1e-3)
}

func TestALightRaftBearsItsCargo(t *testing.T) {
	s := newStage(t, &physics.WorldOptions{Water: &physics.Water{}})
	raft := s.add(box(1, 0.05, 1), options{Position: vec(0, -0.02, 0), Mass: 12})
	s.add(cube(0.5), options{Position: vec(0, 0.28, 0), Mass: 272})
	s.run(10)
	near(t, "its draught", 0.05-s.at(raft).Y, 284.0/4000, 0.005)
}
