package shape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

// opaque hides what a shape is, and leaves only its support function.
func opaque(s *shape.Shape) *shape.Shape { return shape.Must(shape.Custom(s, "")) }

func TestConvexMeshesAreClosedConvexAndWithinTolerance(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	shapes := []*shape.Shape{shape.Must(shape.Ellipsoid(ft.Vec(3, 0.02, 0.5))), shape.Must(shape.Cone(0.05, 2)), shape.Must(shape.Cylinder(1, 1e-3))}
	for _, s := range ft.Convex[3:] {
		shapes = append(shapes, shapeOf(s))
	}
	for _, s := range shapes {
		for _, tolerance := range []float64{10, 0.03, 0.002} {
			m := ft.Must(s.Tessellate(tolerance))
			if !m.Closed() || !m.Convex(1e-9) || m.Volume() <= 0 || len(m.Welded(0).Vertices) != len(m.Vertices) || len(m.Triangles) != 2*len(m.Vertices)-4 {
				t.Errorf("a %s within %v: not one closed convex surface with no repeats", s, tolerance)
			}
			index := ft.Must(mesh.NewIndex(m))
			for range ft.Trials(800) {
				dir := ft.RandomVec(r)
				// Between the points of two near directions lie the straight sides.
				point := s.Support(dir).Lerp(s.Support(dir.AddScaled(ft.RandomVec(r), 0.2)), float64(r.IntN(2))*r.Float64())
				if d := index.SignedDistance(point); d > tolerance {
					t.Fatalf("a %s within %v: a point of it is %v from the mesh", s, tolerance, d)
				}
				if beyond := m.Vertices[r.IntN(len(m.Vertices))].Sub(s.Support(dir)).Dot(dir); beyond > 1e-9 {
					t.Fatalf("a %s within %v: a vertex is outside it", s, tolerance)
				}
			}
		}
	}
}

func TestFlatThingsComeOutAsWhatTheyAre(t *testing.T) {
	turn := geom.Pose{Position: ft.Vec(5, 0, 1), Rotation: geom.QuatFromAxisAngle(ft.Vec(1, 2, 3), 0.7)}
	square := shape.Must(shape.Hull([]geom.Vec3{ft.Vec(0, 0, 0), ft.Vec(1, 0, 0), ft.Vec(1, 0, 1), ft.Vec(0, 0, 1), ft.Vec(0.5, 0, 0.5)}))
	for _, c := range []struct {
		shape               *shape.Shape
		vertices, triangles int
	}{
		{box(1, 2, 3), 8, 12},
		{box(1, 1e-6, 100), 8, 12},
		{square, 4, 2},
		{shape.Must(shape.Segment(ft.Vec(1, 2, 3), ft.Vec(4, 4, 4))), 2, 0},
		{shape.Point(), 1, 0},
	} {
		for i, s := range []*shape.Shape{c.shape, opaque(c.shape), opaque(shape.Must(c.shape.Moved(turn)))} {
			if m := ft.Must(s.Tessellate(1e-3)); len(m.Vertices) != c.vertices || len(m.Triangles) != c.triangles {
				t.Errorf("a %s, form %d: %d vertices and %d triangles, want %d and %d", c.shape, i, len(m.Vertices), len(m.Triangles), c.vertices, c.triangles)
			}
		}
	}
	disc := ft.Must(shape.Must(shape.Custom(egg{ft.Vec(1, 0, 1)}, "")).Tessellate(1e-3))
	if math.Abs(disc.Area()-math.Pi) > 2*math.Pi*1e-3 || len(disc.Vertices) > 200 {
		t.Errorf("a disc has area %v and %d vertices", disc.Area(), len(disc.Vertices))
	}
}

func TestARoundedBoxKeepsItsFacesWhole(t *testing.T) {
	half := ft.Vec(1, 2, 3)
	rounded := shape.Must(shape.Sum(box(1, 2, 3), sphere(0.25)))
	for _, s := range []*shape.Shape{rounded, opaque(rounded)} {
		m := ft.Must(s.Tessellate(0.002))
		for face := range 6 {
			axis, sign := face/2, float64(face%2*2-1)
			var flat []int32
			for i, triangle := range m.Triangles {
				if !slices.ContainsFunc(triangle[:], func(v int32) bool { return sign*m.Vertices[v].At(axis) < half.At(axis)+0.25-1e-12 }) {
					flat = append(flat, int32(i))
				}
			}
			if area := m.Subset(flat).Area(); len(flat) != 2 || math.Abs(area-24/half.At(axis)) > 1e-9 {
				t.Errorf("a %s: face %d is %d triangles of area %v", s, face, len(flat), area)
			}
		}
		if ball := ft.Must(sphere(0.25).Tessellate(0.002)); len(m.Triangles) > 2*len(ball.Triangles) {
			t.Errorf("a %s has %d triangles, and its ball alone %d", s, len(m.Triangles), len(ball.Triangles))
		}
	}
}

func TestACylinderHasVerticesOnlyOnItsRims(t *testing.T) {
	m := ft.Must(shape.Must(shape.Cylinder(1, 5)).Tessellate(1e-3))
	// A polygon of 71 sides is within the tolerance.
	if len(m.Vertices) > 2*71*5/2 || slices.ContainsFunc(m.Vertices, func(v geom.Vec3) bool { return math.Abs(v.Y) != 5 }) {
		t.Errorf("%d vertices, or one off the rims", len(m.Vertices))
	}
}
