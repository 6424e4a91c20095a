package soft_test

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

// A fall from 3 m gives under 8 m/s, and the whip of a rope's end somewhat more.
func TestSticksAndSpecksAreNotThrown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	signed := func() float64 { return 2*random.Float64() - 1 }
	for _, half := range []geom.Vec3{v(0.02, 0.01, 0.005), v(0.08, 0.004, 0.004), v(0.3, 0.005, 0.005), v(0.5, 0.015, 0.015)} {
		for trial := range 9 {
			w := physics.NewWorld(&physics.WorldOptions{Threads: 1})
			addFloor(w)
			material := &soft.Material{Mass: []float64{0.05, 0.5, 2}[trial/3], Stretch: 1000, SpringDamping: 0.1}
			place := physics.BodyOptions{Position: v(1+half.X, 3+half.Y*signed(), half.Z*signed())}
			ties := trial % 3
			if ties == 0 {
				place.Position, place.Rotation = v(0, 2.8, 0), geom.Quat{X: signed(), Y: signed(), Z: signed(), W: signed()}.Unit()
				must(soft.Add(w, must(soft.Cloth(geom.Vec2{X: 1.5, Y: 1.5}, 8, 8, material)), &soft.Options{Position: v(0, 2, 0), Pins: corners(8)}))
			}
			stick := must(w.Add(must(shape.Box(half)), &place))
			if ties > 0 {
				rope := must(soft.Add(w, must(soft.Rope(v(0, 3, 0), v(1, 3, 0), 8, material)), &soft.Options{Pins: []int32{0}}))
				for tie := range ties {
					check(t, rope.Attach(7-tie, stick))
				}
			}
			for step := range 120 {
				if check(t, w.Step(frame)); stick.Velocity().Len() > 15 {
					t.Fatalf("half extents %v, %d ties, %g kg: %v at step %d", half, ties, material.Mass, stick.Velocity(), step)
				}
			}
		}
	}
}

func TestARopeOnItsAxisDoesNotSpinARod(t *testing.T) {
	for _, radius := range []float64{0.02, 0.005} {
		w := newWorld()
		rod := must(w.Add(must(shape.Cylinder(radius, 0.15)), &physics.BodyOptions{Mass: 3, Velocity: v(1, 0, 0.3), AngularVelocity: v(1, 1, 1)}))
		hang(t, w, v(0, 0.16, 0), rod)
		run(t, w, 10, frame)
		near(t, "the speed of its skin about its length", radius*rod.AngularVelocity().Dot(rod.Pose().Rotation.Rotate(v(0, 1, 0))), radius, 0.1)
	}
}

func TestAShelfOnAHingeAndARopeDoesNotFlap(t *testing.T) {
	w := newWorld()
	shelf := must(w.Add(must(shape.Box(v(0.5, 0.02, 0.2))), &physics.BodyOptions{Position: v(0.5, 0, 0), Mass: 2}))
	hinge := must(w.Join(physics.Hinge, physics.Body{}, shelf, &physics.JointOptions{Axis: v(0, 0, 1)}))
	hang(t, w, v(1, 0.03, 0), shelf)
	for range 600 {
		run(t, w, frame, frame)
		near(t, "its angle", hinge.Position(), -0.02, 0.07)
	}
}

// hang ties a body to a rope from a metre above.
func hang(t *testing.T, w *physics.World, end geom.Vec3, body physics.Body) {
	t.Helper()
	model := must(soft.Rope(end.Add(v(0, 1, 0)), end, 10, &soft.Material{Mass: 0.1, Stretch: 5000, SpringDamping: 1}))
	check(t, must(soft.Add(w, model, &soft.Options{Pins: []int32{0}, Damping: 1})).Attach(9, body))
}

func TestAVeryShortStepThrowsNothingOffACloth(t *testing.T) {
	w := newWorld()
	must(soft.Add(w, must(soft.Cloth(geom.Vec2{X: 2, Y: 2}, 8, 8, &soft.Material{Mass: 2, Stretch: 2000})), &soft.Options{Pins: corners(8)}))
	brick := must(w.Add(must(shape.Box(v(0.1, 0.06, 0.04))), &physics.BodyOptions{Position: v(0, 0.5, 0), Rotation: geom.QuatFromRotationVector(v(1, 2, 3))}))
	for range 30 {
		run(t, w, 5*frame, frame)
		check(t, w.Step(1e-5))
		near(t, "its speed", brick.Velocity().Len(), 0, 6)
	}
}

// The blow sets each spinning, so that one corner after another comes round to the cloth within a step.
func TestSmallTumblingBodiesStayOnACoarseCloth(t *testing.T) {
	const height = 1
	for i, s := range []*shape.Shape{must(shape.Box(v(0.1, 0.06, 0.04))), must(shape.Box(v(0.04, 0.03, 0.02))), must(shape.Capsule(0.02, 0.1))} {
		for try := range 8 {
			w := newWorld()
			must(soft.Add(w, must(soft.Cloth(geom.Vec2{X: 2, Y: 2}, 8, 8, &soft.Material{Mass: 2, Stretch: 2000})), &soft.Options{Pins: corners(8)}))
			body := must(w.Add(s, &physics.BodyOptions{Mass: 1, Position: v(float64(try)/100, height, 0), Rotation: geom.QuatFromRotationVector(v(float64(try)/3, 2, 3))}))
			for step := range 90 {
				check(t, w.Step(frame))
				if at := body.Pose().Position; at.Y < -1.3 || at.Y+body.Velocity().LenSq()/(2*g) > 1.05*height {
					t.Fatalf("shape %d, try %d, step %d: it is at %v, going at %v", i, try, step, at, body.Velocity())
				}
			}
		}
	}
}
