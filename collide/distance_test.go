package collide_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/shape"
)

func TestAlignedAndTouchingBoxesHaveADepthAndANormal(t *testing.T) {
	plain := box(1, 2, 3)
	for _, s := range []*shape.Shape{plain, shape.Must(shape.Hull(ft.Must(plain.Tessellate(0)).Vertices))} {
		for _, frame := range []geom.Pose{origin, tilt} {
			for _, c := range []struct {
				at, axis geom.Vec3
				want     float64
			}{
				{ft.Vec(0, 3.75, 0), ft.Vec(0, 1, 0), -0.25},
				{ft.Vec(0, 4, 0), ft.Vec(0, 1, 0), 0},
				{ft.Vec(2, 4, 6), geom.Vec3{}, 0},
				{ft.Vec(0, 0, 0), ft.Vec(1, 0, 0), -2},
			} {
				poseB := frame.Mul(geom.Pose{Position: c.at})
				got := distance(t, s, frame, s, poseB)
				checkNumber(t, "the distance of a "+s.String(), got.Distance, c.want, 1e-9)
				normal := frame.Rotation.Inverse().Rotate(got.Normal)
				if c.at == (geom.Vec3{}) {
					normal = normal.Abs()
				}
				if c.axis != (geom.Vec3{}) {
					checkVector(t, "the normal", normal, c.axis, 1e-9)
				}
				contacts := ft.Must(collide.AppendContacts(nil, s, frame, s, poseB, 0))
				if !ft.Must(collide.Overlap(s, frame, s, poseB)) || len(contacts) == 0 {
					t.Errorf("a %s at %v does not overlap, or has %d contacts", s, c.at, len(contacts))
				}
				for _, contact := range contacts {
					checkNumber(t, "a contact's distance", contact.Distance, c.want, 1e-9)
				}
			}
		}
	}
}

func TestPairsWithNoBestDirectionGetOne(t *testing.T) {
	checkNumber(t, "the distance of concentric spheres", distance(t, sphere(0.3), origin, sphere(0.7), origin).Distance, -1, 1e-12)
	capsule := shape.Must(shape.Capsule(0.25, 1))
	checkNumber(t, "the distance of parallel capsules", distance(t, capsule, origin, capsule, ft.At(2, 0.5, 0)).Distance, 1.5, 1e-12)
	crossed := distance(t, capsule, origin, capsule, turned(geom.Vec3{}, ft.Vec(0, 0, 1), 90))
	checkNumber(t, "the distance of crossed capsules", crossed.Distance, -0.5, 1e-12)
	checkVector(t, "their normal", crossed.Normal.Abs(), ft.Vec(0, 0, 1), 1e-9)

	stub := shape.Must(shape.Segment(ft.Vec(1, 0, 0), ft.Vec(1, 0, 0)))
	for _, s := range ft.All {
		if got, want := distance(t, shapeOf(s), tilt, stub, ft.At(0, 1, 0)), distance(t, shapeOf(s), tilt, shape.Point(), ft.At(1, 1, 0)); math.Abs(got.Distance-want.Distance) > 1e-6 {
			t.Errorf("a segment of no length is %v from a %s, and a point %v", got.Distance, s.Name, want.Distance)
		}
		if got := distance(t, shapeOf(s), tilt, shapeOf(s), tilt); got.Distance > 1e-12 {
			t.Errorf("a %s is %v from itself", s.Name, got.Distance)
		}
	}
	rod := shape.Must(shape.Segment(ft.Vec(-0.5, 0.1, 0), ft.Vec(0.4, 0.3, 0.2)))
	for _, end := range []geom.Vec3{ft.Vec(-0.5, 0.1, 0), ft.Vec(0.4, 0.3, 0.2)} {
		got := distance(t, shape.Point(), geom.Pose{Position: tilt.Apply(end)}, rod, tilt)
		checkNumber(t, "the gap along the normal at a segment's end", tilt.Apply(rod.Support(tilt.Rotation.Inverse().Rotate(got.Normal.Neg()))).Sub(got.PointA).Dot(got.Normal), 0, 1e-12)
	}
}

func TestWitnessesAreInTheWorldAndInOrder(t *testing.T) {
	got := distance(t, box(1, 2, 3), turned(geom.Vec3{}, ft.Vec(0, 0, 1), 90), sphere(0.5), ft.At(5, 5, 0))
	checkNumber(t, "the distance", got.Distance, 4.5, 1e-12)
	checkVector(t, "the normal", got.Normal, ft.Vec(0.6, 0.8, 0), 1e-12)
	checkVector(t, "the point on A", got.PointA, ft.Vec(2, 1, 0), 1e-12)
	checkVector(t, "the point on B", got.PointB, ft.Vec(4.7, 4.6, 0), 1e-12)
}

func TestSwappingOrMovingBothChangesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, a := range ft.All {
		for _, b := range ft.All {
			for range ft.Trials(16) {
				poseA, poseB, move := ft.RandomPose(r, 0.5), ft.RandomPose(r, 0.5), ft.RandomPose(r, 100)
				want := distance(t, shapeOf(a), poseA, shapeOf(b), poseB)
				swapped := distance(t, shapeOf(b), poseB, shapeOf(a), poseA)
				moved := distance(t, shapeOf(a), move.Mul(poseA), shapeOf(b), move.Mul(poseB))
				name := "for a " + a.Name + " and a " + b.Name + ", the "
				checkNumber(t, name+"swapped distance", swapped.Distance, want.Distance, 1e-6)
				checkNumber(t, name+"moved distance", moved.Distance, want.Distance, 1e-6)
				if want.Distance > 0.05 { // where the answer is unique, and a curved one sharp
					checkVector(t, name+"swapped normal", swapped.Normal.Neg(), want.Normal, 3e-3)
					checkVector(t, name+"swapped point", swapped.PointB, want.PointA, 3e-3)
					checkVector(t, name+"moved point", move.ApplyInverse(moved.PointB), want.PointB, 3e-3)
				}
			}
		}
	}
}

func TestMovingByTheDepthSeparates(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, a := range ft.Convex {
		for _, b := range ft.Convex {
			for range ft.Trials(24) {
				poseA, poseB := ft.RandomPose(r, 0.2), ft.RandomPose(r, 0.2)
				before := distance(t, shapeOf(a), poseA, shapeOf(b), poseB)
				poseB.Position = poseB.Position.AddScaled(before.Normal, 0.01+max(-before.Distance, 0))
				after := distance(t, shapeOf(a), poseA, shapeOf(b), poseB)
				checkNumber(t, "the gap between a "+a.Name+" and a "+b.Name, after.Distance, 0.01+max(before.Distance, 0), 1e-6)
			}
		}
	}
}

func TestCurvedShapesConverge(t *testing.T) {
	tall := shape.Must(shape.Cylinder(0.5, 2))
	got := distance(t, tall, origin, tall, ft.At(0.12, 0, 0.16))
	checkNumber(t, "the distance of cylinders side by side", got.Distance, -0.8, 1e-6)
	checkVector(t, "their normal", got.Normal, ft.Vec(0.6, 0, 0.8), 1e-3)
	for _, degrees := range []float64{30, 210} {
		got := distance(t, box(10, 1, 10), ft.At(0, -1, 0), shape.Must(shape.Cylinder(0.5, 1)), turned(ft.Vec(0, 2, 0), ft.Vec(0, 0, 1), degrees))
		checkNumber(t, "the height of a leaning cylinder", got.Distance, 2-math.Sqrt(0.75)-0.25, 1e-7)
	}
	checkNumber(t, "the distance of an ellipsoid's centre", distance(t, shape.Must(shape.Ellipsoid(ft.Vec(1, 2, 3))), origin, shape.Point(), origin).Distance, -1, 1e-9)
}

func TestErrorDoesNotGrowWithTheLargerShape(t *testing.T) {
	floor, under := box(5000, 1, 5000), collide.Motion{Pose: ft.At(0, -1, 0)}
	coin := shape.Must(shape.Cylinder(0.02, 0.01))
	checkNumber(t, "the distance", distance(t, floor, under.Pose, coin, ft.At(1234, 0.013, -777)).Distance, 0.003, 1e-8)
	cast := func(height float64, move geom.Vec3) (collide.Impact, bool) {
		impact, hit, err := collide.Sweep(floor, under, coin, collide.Motion{Pose: ft.At(1234, height, -777), Displacement: move}, nil)
		return ft.Must(impact, err), hit
	}
	impact, _ := cast(0.013, ft.Vec(0, -1, 0))
	checkNumber(t, "the length of the cast", impact.T, 0.003, 1e-8)
	if impact, hit := cast(0.01, ft.Vec(1, -1, 0)); !hit || impact.T != 0 || math.Abs(impact.Distance) > 1e-8 || impact.Normal.Y < 1-1e-9 {
		t.Errorf("a cast that starts touching and goes in gives %+v (%v)", impact, hit)
	}
	for _, move := range []geom.Vec3{ft.Vec(100, 0, 30), ft.Vec(0, 1, 0), {}} {
		if impact, hit := cast(0.01, move); hit {
			t.Errorf("a cast that starts touching and moves by %v gives %+v", move, impact)
		}
	}
}

func TestACacheGivesTheColdAnswers(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var cache collide.Cache // shared on purpose: it must notice other shapes
	for _, a := range ft.All {
		for _, b := range ft.All {
			motion := collide.MotionBetween(ft.RandomPose(r, 1), ft.RandomPose(r, 1))
			for step := range ft.Trials(16) {
				pose, limit := motion.At(float64(step)/16), []float64{never, 0.3}[step%2]
				want := distance(t, shapeOf(a), tilt, shapeOf(b), pose)
				got, within, _ := cache.DistanceWithin(shapeOf(a), tilt, shapeOf(b), pose, limit)
				if within != (want.Distance <= limit) || within && math.Abs(got.Distance-want.Distance) > 1e-6 {
					t.Errorf("a %s and a %s within %v: %v (%v), want %v", a.Name, b.Name, limit, got.Distance, within, want.Distance)
				}
			}
		}
	}
}

func TestSeparatingPlanes(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	reach := func(s ft.Specimen, pose geom.Pose, plane geom.Plane) float64 {
		return plane.SignedDistance(pose.Apply(shapeOf(s).Support(pose.Rotation.Inverse().Rotate(plane.Normal))))
	}
	for _, a := range ft.All {
		for _, b := range ft.All {
			poseA, poseB := ft.RandomPose(r, 0.7), ft.RandomPose(r, 0.7)
			plane, found, _ := collide.SeparatingPlane(shapeOf(a), poseA, shapeOf(b), poseB)
			gap := distance(t, shapeOf(a), poseA, shapeOf(b), poseB).Distance
			if convex := a.Convex() && b.Convex(); found && gap < -1e-6 || !found && convex && gap > 0 {
				t.Errorf("a %s and a %s are %v apart, and a plane is found: %v", a.Name, b.Name, gap, found)
			}
			if behind, before := reach(a, poseA, plane), reach(b, poseB, plane.Flipped()); found && (behind > 1e-6 || math.Abs(behind-before) > 1e-6) {
				t.Errorf("a %s and a %s reach %v and %v past their plane", a.Name, b.Name, behind, before)
			}
		}
	}
	pair := shape.Must(shape.Compound([]shape.Child{{Shape: sphere(1), Pose: ft.At(-3, 0, 0)}, {Shape: sphere(1), Pose: ft.At(3, 0, 0)}}))
	if _, found, _ := collide.SeparatingPlane(pair, origin, sphere(1), origin); found {
		t.Error("a plane parts a ball from one on each side of it")
	}
	if plane, found, _ := collide.SeparatingPlane(box(1, 1, 1), origin, box(1, 1, 1), ft.At(2, 0.5, 0)); !found || plane != (geom.Plane{Normal: ft.Vec(1, 0, 0), Offset: 1}) {
		t.Errorf("boxes that touch have the plane %v (%v)", plane, found)
	}
}
