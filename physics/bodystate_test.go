package physics_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func stepTimes(t *testing.T, w *physics.World, steps int) {
	t.Helper()
	for range steps {
		if err := w.Step(1.0 / 60); err != nil {
			t.Fatal(err)
		}
	}
}

func TestABodyGivenAnothersStateFliesAsThatDoes(t *testing.T) {
	brick := shape.Must(shape.Box(geom.Vec3{X: 0.1, Y: 0.2, Z: 0.4}))
	a, _ := physics.NewWorld(nil).Add(brick, &physics.BodyOptions{Velocity: geom.Vec3{X: 3}, AngularVelocity: geom.Vec3{X: 1, Y: 5}})
	b, _ := physics.NewWorld(nil).Add(brick, &physics.BodyOptions{Asleep: true})
	stepTimes(t, a.World(), 10)
	if err := a.ApplyForceAt(geom.Vec3{Z: 900}, geom.Vec3{X: 1}); err != nil {
		t.Fatal(err)
	}
	if err := b.SetState(a.State()); err != nil {
		t.Fatal(err)
	}
	stepTimes(t, a.World(), 30)
	stepTimes(t, b.World(), 30)
	if off := a.Pose().RelativeTo(b.Pose()); off.Position.Len() > 1e-9 || off.Rotation.Angle() > 1e-7 {
		t.Errorf("they end %v apart", off)
	}
}

func TestStatesPutAStackToSleepAndLeaveItSo(t *testing.T) {
	w := physics.NewWorld(nil)
	testworlds.Floor(w)
	var stack []physics.Body
	for i := range 5 {
		b, _ := w.Add(shape.Must(shape.Box(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})), &physics.BodyOptions{Position: geom.Vec3{Y: 0.5 + float64(i)}})
		stack = append(stack, b)
	}
	stepTimes(t, w, 2)
	for _, shift := range []float64{0, 0.0005} {
		for _, b := range stack {
			s := physics.BodyState{Pose: b.Pose(), Asleep: true}
			s.Pose.Position.X += shift
			if err := b.SetState(s); err != nil {
				t.Fatal(err)
			}
		}
		stepTimes(t, w, 1)
		if !stack[0].State().Asleep || len(w.Events().Woke) > 0 || math.Abs(stack[4].Pose().Position.X-shift) > 1e-6 {
			t.Errorf("shifted by %v, %d woke, and the top is %+v", shift, len(w.Events().Woke), stack[4].State())
		}
	}
	if err := stack[0].SetState(physics.BodyState{Pose: geom.Pose{Position: geom.Vec3{X: 9, Y: 0.5}}, Asleep: true}); err != nil {
		t.Fatal(err)
	}
	if stepTimes(t, w, 120); math.Abs(stack[1].Pose().Position.Y-0.5) > 0.01 {
		t.Errorf("with its support gone the second box is at %v", stack[1].Pose().Position)
	}
}

func TestABadOrAnEqualStateChangesNothing(t *testing.T) {
	w := physics.NewWorld(nil)
	b, _ := w.Add(shape.Must(shape.Sphere(1)), &physics.BodyOptions{AngularVelocity: geom.Vec3{X: 1}})
	stepTimes(t, w, 3)
	before := w.Hash()
	if b.SetState(physics.BodyState{Pose: geom.Pose{Position: geom.Vec3{X: 1}}, Torque: geom.Vec3{X: math.NaN()}}) == nil {
		t.Error("a torque that is not a number was taken")
	}
	if err := b.SetState(b.State()); err != nil || w.Hash() != before {
		t.Errorf("the world changed (%v)", err)
	}
}
