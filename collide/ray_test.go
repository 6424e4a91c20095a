package collide_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/shape"
)

func TestRaysDoNotSlipThroughEdgesOrTripOnZeros(t *testing.T) {
	solid := shape.Must(box(1, 1, 1).Moved(ft.At(1, 1, 1)))
	triangles := ft.Must(solid.Tessellate(0))
	for _, cube := range []*shape.Shape{meshOf(solid), solid} {
		for _, c := range []struct {
			from, along geom.Vec3
			want        float64
		}{
			{ft.Vec(1, 1, 5), ft.Vec(0, 0, -2), 1.5},
			{ft.Vec(3, 3, 3), ft.Vec(-1, -1, -1), 1},
			{ft.Vec(0, 1, 5), ft.Vec(0, 0, -1), 3},
			{ft.Vec(1, 1, 1), ft.Vec(1, 0, 0), 1},
		} {
			hit, _, _ := collide.Raycast(cube, origin, geom.Ray{Origin: c.from, Direction: c.along}, never)
			checkNumber(t, "T on a "+cube.String(), hit.T, c.want, 1e-12)
		}
		center := tilt.Apply(ft.Vec(1, 1, 1))
		for _, triangle := range triangles.Triangles {
			for k := range 3 {
				corner, next := triangles.Vertices[triangle[k]], triangles.Vertices[triangle[(k+1)%3]]
				for _, target := range []geom.Vec3{corner, corner.Lerp(next, 0.5)} {
					hit, _, _ := collide.Raycast(cube, tilt, geom.Ray{Origin: center, Direction: tilt.Apply(target).Sub(center)}, never)
					checkNumber(t, "T from the centre of a "+cube.String(), hit.T, 1, 1e-12)
				}
			}
		}
	}
}

func TestClippingGivesClosedForms(t *testing.T) {
	rounded := shape.Must(shape.Sum(box(1, 1, 1), sphere(0.5)))
	for _, c := range []struct {
		shape  *shape.Shape
		height float64
		x      float64
		normal geom.Vec3
	}{
		{sphere(5), 3, 4, ft.Vec(4, 3, 0)},
		{box(2, 1, 1), 0.5, 2, ft.Vec(1, 0, 0)},
		{shape.Must(shape.Capsule(0.5, 1)), 1.3, 0.4, ft.Vec(4, 3, 0)},
		{shape.Must(shape.Cylinder(0.5, 1)), 0.9, 0.5, ft.Vec(1, 0, 0)},
		{shape.Must(shape.Cone(1, 2)), 1, 0.25, ft.Vec(4, 1, 0)},
		{shape.Must(shape.Ellipsoid(ft.Vec(10, 5, 1))), 3, 8, ft.Vec(2, 3, 0)},
		{rounded, 1.3, 1.4, ft.Vec(4, 3, 0)},
		{shape.Must(rounded.Scaled(ft.Vec(2, 1, 1))), 1.3, 2.8, ft.Vec(2, 3, 0)},
	} {
		ray := geom.Ray{Origin: tilt.Apply(ft.Vec(20, c.height, 0)), Direction: tilt.Rotation.Rotate(ft.Vec(-2, 0, 0))}
		span, _, _ := collide.Clip(c.shape, tilt, ray, never)
		checkNumber(t, "the entry to a "+c.shape.String(), span.Enter, (20-c.x)/2, 1e-9)
		checkNumber(t, "the exit", span.Exit, (20+c.x)/2, 1e-9)
		checkVector(t, "the normal on entry", span.EnterNormal, tilt.Rotation.Rotate(c.normal.Unit()), 1e-8)
		checkVector(t, "the normal on exit", span.ExitNormal, tilt.Rotation.Rotate(c.normal.Mul(ft.Vec(-1, 1, 1)).Unit()), 1e-8)
		if _, found, _ := collide.Raycast(c.shape, tilt, ray, span.Enter-1e-6); found {
			t.Errorf("a segment that ends short of a %s hits it", c.shape)
		}
	}
}

func TestHitsNameTheirPartTriangleAndSide(t *testing.T) {
	terrain := shape.Must(shape.HeightField(geom.Vec2{X: 2, Y: 2}, 3, 3, make([]float64, 9), nil))
	stack := shape.Must(shape.Compound([]shape.Child{{Shape: terrain, Pose: turned(geom.Vec3{}, ft.Vec(0, 0, 1), 180)}, {Shape: sphere(2), Pose: ft.At(-0.25, 5, 0.75)}}))
	down := geom.Ray{Origin: ft.Vec(-0.25, 10, 0.75), Direction: ft.Vec(0, -1, 0)}
	hits := ft.Must(collide.AppendRayHits(nil, stack, origin, down, never))
	if len(hits) != 3 {
		t.Fatalf("%d hits, want 3", len(hits))
	}
	for i, want := range []collide.RayHit{{T: 3, Part: 1, Triangle: -1}, {T: 7, Part: 1, Triangle: -1, Back: true}, {T: 10, Part: 0, Triangle: 6, Back: true}} {
		if got := hits[i]; math.Abs(got.T-want.T) > 1e-12 || got.Part != want.Part || got.Triangle != want.Triangle || got.Back != want.Back || got.Normal.Y < 1-1e-12 {
			t.Errorf("hit %d is %+v, want %+v", i, got, want)
		}
	}
	weights := hits[2].Barycentric
	checkVector(t, "the weights", ft.Vec(weights.A, weights.B, weights.C), ft.Vec(0.25, 0.5, 0.25), 1e-12)
	if ft.Must(collide.AnyHit(stack, origin, down, 2.9)) || !ft.Must(collide.AnyHit(stack, origin, down, 3.1)) {
		t.Error("AnyHit does not keep to its limit")
	}
}
