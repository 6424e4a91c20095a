package collide_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/shape"
)

var (
	origin geom.Pose
	tilt   = geom.Pose{Rotation: geom.QuatFromAxisAngle(ft.Vec(1, 2, 3), 0.7)}
	never  = math.Inf(1)
)

func shapeOf(s ft.Specimen) *shape.Shape { return (*shape.Shape)(form.Seal(s.Form)) }

func box(x, y, z float64) *shape.Shape { return shape.Must(shape.Box(ft.Vec(x, y, z))) }

func sphere(radius float64) *shape.Shape { return shape.Must(shape.Sphere(radius)) }

func meshOf(s *shape.Shape) *shape.Shape {
	return shape.Must(shape.Mesh(ft.Must(s.Tessellate(0)), nil))
}

func turned(position geom.Vec3, axis geom.Vec3, degrees float64) geom.Pose {
	return geom.Pose{Position: position, Rotation: geom.QuatFromAxisAngle(axis, degrees*math.Pi/180)}
}

// distance also checks what holds of every answer.
func distance(t *testing.T, a *shape.Shape, poseA geom.Pose, b *shape.Shape, poseB geom.Pose) collide.Separation {
	t.Helper()
	s := ft.Must(collide.Distance(a, poseA, b, poseB))
	if !(math.Abs(s.Normal.Len()-1) < 1e-12 && s.PointA.AddScaled(s.Normal, s.Distance).Dist(s.PointB) < 1e-9) {
		t.Errorf("a %s and a %s: the normal is not of length one, or the witnesses are not along it: %+v", a, b, s)
	}
	return s
}

func checkNumber(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

func checkVector(t *testing.T, what string, got, want geom.Vec3, tolerance float64) {
	t.Helper()
	if !(got.Dist(want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
