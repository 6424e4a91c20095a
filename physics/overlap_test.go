package physics_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

func TestOverlapIsUndoneAtThePushSpeed(t *testing.T) {
	for _, speed := range []float64{0, 0.2, 1} {
		s := newStage(t, &physics.WorldOptions{Gravity: &geom.Vec3{}, PushSpeed: speed})
		s.floor()
		b := s.add(cube(2), options{Position: vec(0, 0.2, 0)})
		s.run(0.1)
		want := 0.1 * cmp.Or(speed, 3)
		near(t, "the rise", s.at(b).Y-0.2, want, 0.02*want)
		s.run(5, func() { below(t, "the speed", b.Velocity().Len(), 1e-6) })
		near(t, "the last height", s.at(b).Y, 1, 0.01)
	}
}

func TestABadPushSpeedIsRefused(t *testing.T) {
	for _, speed := range []float64{-1, math.NaN(), math.Inf(1)} {
		refusal(t, physics.NewWorld(&physics.WorldOptions{PushSpeed: speed}).Step(dt), "the push speed is")
	}
}

func TestAPressReportsWhatItCrushes(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	crate := s.add(cube(1), options{Position: vec(0, 0.5, 0)})
	press := s.add(box(2, 0.5, 2), options{Motion: physics.Kinematic, Position: vec(0, 1.75, 0), Velocity: vec(0, -0.5, 0)})
	crushes := func(want int) func() {
		return func() {
			if got := len(s.Events().Crushed); got != want {
				t.Fatalf("step %d has %d crushes, want %d", s.Steps(), got, want)
			}
		}
	}
	s.run(0.45, crushes(0))
	s.run(0.15)
	s.run(0.4, crushes(1))
	crush := s.Events().Crushed[0]
	if crush.A != press || crush.B != crate {
		t.Error("the crush names other bodies")
	}
	nearVec(t, "the normal", crush.Normal, vec(0, -1, 0), 1e-3)
	near(t, "the depth", crush.Depth, 0.25, 0.02)
	nearVec(t, "the crate's place", s.at(crate), vec(0, 0.5, 0), 0.01)
	s.ok(press.SetVelocity(vec(0, 1, 0)))
	s.run(0.5)
	s.run(0.5, crushes(0))
	nearVec(t, "the freed crate's place", s.at(crate), vec(0, 0.5, 0), 0.01)
}

func TestPushingWhatCanGiveWayIsNoCrush(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	crate := s.add(cube(1), options{Position: vec(0, 0.5, 0)})
	s.add(cube(1), options{Motion: physics.Kinematic, Position: vec(-1.1, 0.5, 0), Velocity: vec(2, 0, 0)})
	crushes := 0
	s.run(1, func() { crushes += len(s.Events().Crushed) })
	near(t, "the number of crushes", float64(crushes), 0, 0)
	near(t, "the crate's way", s.at(crate).X, 1.9, 0.01)
}

func TestABodyMadeStaticInASensorStaysInIt(t *testing.T) {
	s := weightless(t)
	s.fix(cube(4), options{Sensor: true})
	b := s.add(cube(1), options{})
	entered, left := 0, 0
	expect := func(when string, wantLeft int) {
		s.run(1, func() { entered, left = entered+len(s.Events().Entered), left+len(s.Events().Left) })
		if entered != 1 || left != wantLeft {
			t.Fatalf("%s it has entered %d times and left %d", when, entered, left)
		}
	}
	expect("at first", 0)
	for _, motion := range []physics.Motion{physics.Static, physics.Dynamic, physics.Static} {
		o := b.Options()
		o.Motion = motion
		s.ok(b.Update(&o))
		expect("made "+motion.String(), 0)
	}
	s.ok(b.SetPose(geom.Pose{Position: vec(9, 0, 0)}))
	expect("moved away", 1)
}

func TestAPressLeavesAWholePileOnTheFloor(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	var crates []physics.Body
	for i := range 50 {
		crates = append(crates, s.add(cube(0.5), options{Position: vec(float64(i%5)*0.505, 0.25+float64(i/25)*0.5, float64(i/5%5)*0.505)}))
	}
	s.add(box(1.3, 0.25, 1.3), options{Motion: physics.Kinematic, Position: vec(1, 1.4, 1), Velocity: vec(0, -1, 0), Rotation: aboutZ(0.02)})
	s.run(1, func() {
		for _, crate := range crates {
			below(t, "a crate's depth in the floor", 0.25-s.at(crate).Y, 0.01)
			below(t, "its speed", crate.Velocity().Len(), 4)
		}
	})
}
