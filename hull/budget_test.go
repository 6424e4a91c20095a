package hull_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/figures/surface"
)

// farthestFrom returns the greatest distance from the hull of a point outside it, by brute force.
func farthestFrom(h *hull.Hull, points []geom.Vec3) float64 {
	m, farthest := h.Mesh(), 0.0
	for _, p := range points {
		if h.Contains(p, 0) {
			continue
		}
		nearest := math.Inf(1)
		for _, t := range m.Triangles {
			q, _, _ := surface.NearestOnTriangle(p, m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]])
			nearest = min(nearest, q.Dist(p))
		}
		farthest = max(farthest, nearest)
	}
	return farthest
}

func TestVertexBudgetTakesThePointThatAddsMostVolume(t *testing.T) {
	points := mapped(onSphere(80, 4), vec(1, 2, 0.5).Mul)
	smaller := mustHull(t, points, &hull.Options{MaxVertices: 4})
	for limit := 5; limit <= 20; limit++ {
		most := 0.0
		for _, p := range points {
			grown, _ := hull.New(append(slices.Clone(smaller.Vertices), p), nil)
			most = max(most, grown.Volume())
		}
		h := mustHull(t, points, &hull.Options{MaxVertices: limit})
		if len(h.Vertices) != limit || !near(h.Volume(), most, 1e-12) || !near(h.Error, farthestFrom(h, points), 1e-9) {
			t.Errorf("limit %d: %d vertices, volume %v of %v, error %v of %v",
				limit, len(h.Vertices), h.Volume(), most, h.Error, farthestFrom(h, points))
		}
		smaller = h
	}
}

func TestToleranceStopsAsSoonAsItIsMet(t *testing.T) {
	points := onSphere(500, 5)
	full := mustHull(t, points, nil)
	const tolerance = 0.05
	inner := mustHull(t, points, &hull.Options{Tolerance: tolerance})
	fewer := mustHull(t, points, &hull.Options{MaxVertices: len(inner.Vertices) - 1})
	if farthestFrom(inner, points) > tolerance || fewer.Error <= tolerance {
		t.Errorf("error %v, and %v with one vertex fewer", inner.Error, fewer.Error)
	}
	for _, o := range []hull.Options{{Tolerance: tolerance, Enclose: true}, {Tolerance: tolerance, MaxPlanes: 2000}} {
		h := mustHull(t, points, &o)
		if h.Error > tolerance || !near(h.Error, farthestFrom(full, h.Vertices), 1e-9) || len(h.Vertices) > 300 {
			t.Errorf("%+v: error %v with %d vertices", o, h.Error, len(h.Vertices))
		}
	}
}

// The least solids of 4, 6 and 12 faces around a sphere are the regular ones.
func TestEnclosingHullsComeNearTheLeastVolume(t *testing.T) {
	points := onSphere(2000, 6)
	for _, c := range []struct {
		options hull.Options
		least   float64
	}{
		{hull.Options{MaxPlanes: 4}, 13.8564},
		{hull.Options{MaxPlanes: 6}, 8},
		{hull.Options{MaxPlanes: 12}, 5.5503},
		{hull.Options{MaxVertices: 4, Enclose: true}, 13.8564},
		{hull.Options{MaxVertices: 12, Enclose: true}, 5.0541}, // the icosahedron
	} {
		h := mustHull(t, points, &c.options)
		count := len(h.Vertices)
		if c.options.MaxPlanes > 0 {
			count = len(h.Faces)
		}
		if count > c.options.MaxPlanes+c.options.MaxVertices || h.Volume() > 1.15*c.least {
			t.Errorf("%+v: count %d and volume %v, where the least is %v", c.options, count, h.Volume(), c.least)
		}
	}
}

func TestRoundedBoxIsEnclosedByItsBox(t *testing.T) {
	var points []geom.Vec3
	for _, corner := range cuboid(2, 3, 4) {
		for _, bump := range prism(8) {
			points = append(points, tilt.Rotate(corner.AddScaled(bump, 0.05)))
		}
	}
	for _, o := range []hull.Options{{MaxPlanes: 6}, {MaxVertices: 8, Enclose: true}} {
		checkCounts(t, mustHull(t, points, &o), 8, 6, 2.1*3.1*4.1, 1e-9)
	}
}

func TestFromPlanesRebuildsAHull(t *testing.T) {
	octahedron := []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}
	for _, points := range [][]geom.Vec3{
		cuboid(1, 2, 3), cuboid(1, 1, 1e-7), mapped(cuboid(1, 2, 3), vec(1e7, -1e7, 1e7).Add),
		octahedron, mapped(octahedron, tilt.Rotate), mapped(prism(48), tilt.Rotate), append(prism(3), vec(0, 50, 0)),
	} {
		want := mustHull(t, points, nil)
		var planes []geom.Plane
		for _, face := range want.Faces {
			p := face.Plane
			planes = append(planes, geom.Plane{Normal: p.Normal, Offset: p.Offset + 1}, p, geom.Plane{Normal: p.Normal.Scale(2), Offset: 2 * p.Offset})
		}
		got, err := hull.FromPlanes(planes)
		if err != nil {
			t.Fatal(err)
		}
		checkSound(t, got, 0)
		checkCounts(t, got, len(want.Vertices), len(want.Faces), want.Volume(), 1e-8)
	}
}

func TestFromPlanesRefusesWhatIsNoSolid(t *testing.T) {
	var cube []geom.Plane
	for _, face := range mustHull(t, cuboid(1, 1, 1), nil).Faces {
		cube = append(cube, face.Plane)
	}
	with := func(p geom.Plane) []geom.Plane { return append(slices.Clone(cube), p) }
	for name, c := range map[string]struct {
		planes []geom.Plane
		want   error
	}{
		"none":     {nil, hull.ErrUnbounded},
		"no lid":   {cube[1:], hull.ErrUnbounded},
		"flat":     {with(cube[0].Flipped()), hull.ErrEmpty},
		"cut away": {with(geom.Plane{Normal: vec(1, 1, 1), Offset: -1}), hull.ErrEmpty},
	} {
		if _, err := hull.FromPlanes(c.planes); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	if _, err := hull.FromPlanes(with(geom.Plane{})); err == nil {
		t.Error("a zero normal was accepted")
	}
}

func TestOrientedBoxIsTight(t *testing.T) {
	for name, c := range map[string]struct {
		points []geom.Vec3
		size   geom.Vec3
	}{
		"box":         {cuboid(1, 3, 2), vec(3, 2, 1)},
		"cube":        {lattice(1), vec(4, 4, 4)},
		"tetrahedron": {[]geom.Vec3{{}, vec(1, 1, 0), vec(1, 0, 1), vec(0, 1, 1)}, vec(1, 1, 1)}, // no face lies on its box
		"prism":       {mapped(prism(400), vec(1, 3, 1).Mul), vec(6, 2*math.Cos(math.Pi/400), 2*math.Cos(math.Pi/400))},
		"rectangle":   {cuboid(2, 0, 5), vec(5, 2, 0)},
		"segment":     {cuboid(0, 0, 5), vec(5, 0, 0)},
		"point":       {cuboid(0, 0, 0), vec(0, 0, 0)},
	} {
		points := mapped(c.points, geom.Pose{Position: vec(10, -20, 30), Rotation: tilt}.Apply)
		box, err := hull.OrientedBox(points)
		if err != nil || box.HalfExtents.Scale(2).Dist(c.size) > 1e-9 {
			t.Errorf("%s: size %v, want %v (%v)", name, box.HalfExtents.Scale(2), c.size, err)
		}
		for _, p := range points {
			if box.Rotation.Inverse().Rotate(p.Sub(box.Center)).Abs().Sub(box.HalfExtents).MaxComponent() > 1e-12 {
				t.Fatalf("%s: %v is outside", name, p)
			}
		}
	}
	if _, err := hull.OrientedBox(nil); err == nil {
		t.Error("no points gave a box")
	}
}

func TestOrientedBoxBeatsASearchOverRotations(t *testing.T) {
	for seed := range uint64(8) {
		points := mapped(inBall(6+4*int(seed), seed), vec(1, 1.3, 0.7).Mul)
		box, _ := hull.OrientedBox(points)
		volume := 8 * box.HalfExtents.X * box.HalfExtents.Y * box.HalfExtents.Z
		for _, turn := range inBall(5000, 99) {
			size := geom.BoxOf(mapped(points, geom.QuatFromRotationVector(turn.Scale(1.1)).Rotate)...).Size()
			if other := size.X * size.Y * size.Z; other < 0.995*volume {
				t.Fatalf("seed %d: volume %v, but some rotation gives %v", seed, volume, other)
			}
		}
	}
}
