package decompose_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// beyond returns how far a point is outside a primitive, or something negative.
func beyond(p *decompose.Primitive, point geom.Vec3) float64 {
	q := p.Pose.ApplyInverse(point).Abs()
	switch p.Kind {
	case decompose.Box:
		return q.Sub(p.HalfExtents).MaxComponent()
	case decompose.Cylinder:
		return max(q.Y-p.HalfHeight, math.Hypot(q.X, q.Z)-p.Radius)
	}
	return q.With(1, max(0, q.Y-p.HalfHeight)).Len() - p.Radius
}

func roundEnded(radius, halfHeight float64) *mesh.Mesh {
	var profile []geom.Vec2
	for i := range 18 {
		sin, cos := math.Sincos(math.Pi / 16 * float64(i-i/9-8))
		profile = append(profile, geom.Vec2{X: radius * cos, Y: radius*sin + halfHeight*float64(i/9*2-1)})
	}
	return turned(profile...)
}

func TestFitRecoversAPrimitiveFromItsMesh(t *testing.T) {
	rod := func(radius, half float64) *mesh.Mesh {
		return turned(geom.Vec2{Y: -half}, geom.Vec2{X: radius, Y: -half}, geom.Vec2{X: radius, Y: half}, geom.Vec2{Y: half})
	}
	for _, c := range []struct {
		mesh *mesh.Mesh
		want decompose.Primitive
	}{
		{cuboid(vec(-1, -2, -3), vec(1, 2, 3)), decompose.Primitive{Kind: decompose.Box, HalfExtents: vec(1, 2, 3)}},
		{roundEnded(2, 0), decompose.Primitive{Kind: decompose.Sphere, Radius: 2}},
		{roundEnded(0.5, 1), decompose.Primitive{Kind: decompose.Capsule, Radius: 0.5, HalfHeight: 1}},
		{rod(0.5, 2), decompose.Primitive{Kind: decompose.Cylinder, Radius: 0.5, HalfHeight: 2}},
		{rod(2, 0.1), decompose.Primitive{Kind: decompose.Cylinder, Radius: 2, HalfHeight: 0.1}},
	} {
		place := tilt
		place.Offset = vec(5, 6, 7)
		got, err := decompose.Fit(t.Context(), c.mesh.Transformed(place), c.want.Kind)
		if err != nil {
			t.Fatal(err)
		}
		off := got.HalfExtents.Dist(c.want.HalfExtents) + math.Abs(got.Radius-c.want.Radius) + math.Abs(got.HalfHeight-c.want.HalfHeight)
		if off+got.Pose.Position.Dist(place.Offset) > 1e-6 || got.Error > 0.025*c.want.Radius+1e-9 {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}

func TestFitHoldsEveryVertex(t *testing.T) {
	sheet := &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 1}, {Z: 2}}, Triangles: [][3]int32{{0, 1, 2}}}
	for _, m := range []*mesh.Mesh{ell(t).Transformed(tilt), torus(), sheet} {
		for _, kind := range []decompose.Kind{decompose.Box, decompose.Sphere, decompose.Capsule, decompose.Cylinder} {
			p, err := decompose.Fit(t.Context(), m, kind)
			if err != nil {
				t.Fatal(err)
			}
			h, _ := p.Hull()
			if ratio := h.Volume() / p.Volume(); ratio < 1-1e-9 || ratio > 1.02 {
				t.Errorf("%s: its hull has %v of its volume", kind, ratio)
			}
			for _, v := range m.Vertices {
				if beyond(p, v) > 1e-9 || !h.Contains(v, 1e-9) {
					t.Fatalf("%s: %v is outside", kind, v)
				}
			}
		}
	}
	if _, err := decompose.Fit(t.Context(), torus(), "cone"); err == nil {
		t.Error("a cone was fitted")
	}
}

func TestMassCountsOverlapsOnce(t *testing.T) {
	crossed := mesh.Join(cuboid(vec(0, 0, 0), vec(2, 2, 2)), cuboid(vec(1, 1, 1), vec(3, 3, 3)))
	holed := crossed.Clone()
	holed.Triangles = holed.Triangles[1:]
	sheet := &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 3}, {Z: 4}}, Triangles: [][3]int32{{0, 1, 2}}}
	for name, c := range map[string]struct {
		mesh   *mesh.Mesh
		volume float64
		center geom.Vec3
		exact  bool
	}{
		"overlapping": {crossed, 15, vec(1.5, 1.5, 1.5), true},
		"inside out":  {crossed.Flipped(), 15, vec(1.5, 1.5, 1.5), true},
		"open":        {holed, 15, vec(1.5, 1.5, 1.5), false},
		"two-sided":   {mesh.Join(ell(t), ell(t).Flipped()), 5, vec(1.1, 0, 1.1), false},
		"cavity":      {mesh.Join(cuboid(vec(0, 0, 0), vec(3, 3, 3)), cuboid(vec(1, 1, 1), vec(2, 2, 2)).Flipped()), 26, vec(1.5, 1.5, 1.5), true},
		"sheet":       {sheet, 6 * 0.005, vec(1, 0, 4.0/3), false},
	} {
		got, exact, err := decompose.MassProperties(t.Context(), c.mesh, 1000)
		if err != nil || math.Abs(got.Mass/c.volume-1000) > 1e-6 || got.Center.Dist(c.center) > 1e-9 || exact != c.exact {
			t.Errorf("%s: mass %v at %v, exact %v, error %v", name, got.Mass, got.Center, exact, err)
		}
	}
}

func TestMassIsRefusedForBadInputOrWhenCancelled(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := decompose.MassProperties(cancelled, ell(t), 1); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if _, _, err := decompose.MassProperties(t.Context(), ell(t), math.NaN()); err == nil {
		t.Error("a density of NaN was taken")
	}
	if _, _, err := decompose.MassProperties(t.Context(), &mesh.Mesh{Triangles: [][3]int32{{0, 1, 2}}}, 1); err == nil {
		t.Error("a triangle with no vertices was taken")
	}
}

func TestSheetHasTheInertiaOfAThinBox(t *testing.T) {
	quad := &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 3}, {X: 3, Z: 4}, {Z: 4}}, Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}}
	want := geom.DiagonalMat3(vec(16+25e-6, 25, 9+25e-6).Scale(60.0 / 12))
	for _, m := range []*mesh.Mesh{quad, mesh.Join(quad, quad.Flipped())} {
		got, _, err := decompose.MassProperties(t.Context(), m, 1000)
		if off := got.Inertia.Sub(want); err != nil || off.X.Len()+off.Y.Len()+off.Z.Len() > 1e-9 {
			t.Errorf("inertia is %v, want %v", got.Inertia, want)
		}
	}
}
