package rig

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/shape"
)

// The feet are compared with the nearest of the triangles that face the camera, in a fine mesh of the shape.
func TestFeetAreOnTheNearestSurfaceThatFacesTheCamera(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	within := func(size float64) geom.Vec3 {
		return geom.Vec3{X: float64(dice.Float64()) - 0.5, Y: float64(dice.Float64()) - 0.5, Z: float64(dice.Float64()) - 0.5}.Scale(2 * size)
	}
	count := 300
	if testing.Short() {
		count = 60
	}
	corners := make([]geom.Vec3, 40)
	for i := range corners {
		corners[i] = within(1).Unit().Mul(geom.Vec3{X: 0.5, Y: 1, Z: 0.7})
	}
	for _, s := range []*shape.Shape{
		shape.Must(shape.Hull(corners)), shape.Must(shape.Box(geom.Vec3{X: 0.2, Y: 1, Z: 0.6})),
		shape.Must(shape.Sphere(0.8)), shape.Must(shape.Capsule(0.4, 0.6)), shape.Must(shape.Cone(0.6, 0.8)),
	} {
		pose := geom.Pose{Position: within(0.1), Rotation: geom.QuatFromRotationVector(within(2))}
		surface, err := s.Tessellate(0.004)
		pieces, failure := appendPieces(nil, form.Open((*form.Sealed)(s)), form.IdentityFrame(), 0)
		if err != nil || failure != nil {
			t.Fatal(err, failure)
		}
		surface = surface.Transformed(pose.Affine())
		for _, camera := range []*geom.Vec3{nil, {X: 1, Y: 2, Z: 4}} {
			pieces[0].face(new(form.FrameOf(pose)), camera)
			agreed, worst := 0, 0.0
			for range count {
				point, want := within(1.2), math.Inf(1)
				for _, c := range surface.Triangles {
					triangle := geom.Triangle{A: surface.Vertices[c[0]], B: surface.Vertices[c[1]], C: surface.Vertices[c[2]]}
					if camera == nil || triangle.Normal().Dot(camera.Sub(triangle.A)) > 0 {
						want = min(want, triangle.ClosestPoint(point).Dist(point))
					}
				}
				got := foot{offset: math.Inf(1)}
				if !pieces[0].nearest(point, &got) || got.point.AddScaled(got.direction, got.offset).Dist(point) > 1e-9 {
					t.Fatalf("%v: the foot of %v is %+v", s, point, got)
				}
				// A mesh's outline is ragged by the width of a triangle.
				miss := math.Abs(math.Abs(got.offset) - want)
				if worst = max(worst, miss); miss < 0.01 || camera != nil && s.String() != "hull" && s.String() != "box" && miss < 0.08 {
					agreed++
				}
			}
			t.Logf("%v, camera %v: %d of %d agree, and the worst is off by %.3g", s, camera, agreed, count, worst)
			if agreed < count*95/100 || camera == nil && worst > 0.02 {
				t.Errorf("%v, camera %v: %d of %d agree, and the worst is off by %.3g", s, camera, agreed, count, worst)
			}
		}
	}
}
