package hull_test

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/meshio"
)

var tilt = geom.QuatFromAxisAngle(vec(1, 2, 3), 0.7)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func mapped(points []geom.Vec3, f func(geom.Vec3) geom.Vec3) []geom.Vec3 {
	result := make([]geom.Vec3, len(points))
	for i, p := range points {
		result[i] = f(p)
	}
	return result
}

func toFloat32(p geom.Vec3) geom.Vec3 {
	return vec(float64(float32(p.X)), float64(float32(p.Y)), float64(float32(p.Z)))
}

// lattice returns {0..4}^3 with each point twice, shuffled.
func lattice(seed uint64) []geom.Vec3 {
	var points []geom.Vec3
	for i := range 250 {
		points = append(points, vec(float64(i%5), float64(i/5%5), float64(i/25%5)))
	}
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	return points
}

func prism(sides int) []geom.Vec3 {
	points := []geom.Vec3{{Y: 1}, {Y: -1}}
	for i := range sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		points = append(points, vec(cos, 1, sin), vec(cos, -1, sin))
	}
	return points
}

func cuboid(x, y, z float64) []geom.Vec3 {
	corners := geom.Box{Max: vec(x, y, z)}.Corners()
	return corners[:]
}

func inBall(count int, seed uint64) []geom.Vec3 {
	random := rand.New(rand.NewPCG(seed, 2))
	coordinate := func() float64 { return float64(random.Int32()-1<<30) / (1 << 30) }
	var points []geom.Vec3
	for len(points) < count {
		if p := vec(coordinate(), coordinate(), coordinate()); p.Len() < 1 {
			points = append(points, p)
		}
	}
	return points
}

func onSphere(count int, seed uint64) []geom.Vec3 { return mapped(inBall(count, seed), geom.Vec3.Unit) }

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*math.Abs(want) }

// mustHull returns the hull, having checked that it is sound.
func mustHull(t *testing.T, points []geom.Vec3, o *hull.Options) *hull.Hull {
	t.Helper()
	h, err := hull.New(points, o)
	if err != nil {
		t.Fatal(err)
	}
	flatness := 0.0
	if o != nil {
		flatness = o.Flatness
	}
	checkSound(t, h, flatness)
	if o == nil || o.Enclose || o.MaxPlanes > 0 || o.MaxVertices == 0 && o.Tolerance == 0 {
		for _, p := range points {
			if !h.Contains(p, slack(h)) {
				t.Fatalf("point %v is outside", p)
			}
		}
	}
	return h
}

func slack(h *hull.Hull) float64 {
	return 1e-9*h.Bounds().Size().Len() + 1e-14*h.Bounds().Center().Len()
}

// checkSound checks that a hull is closed and convex, and that its faces are flat and convex.
func checkSound(t *testing.T, h *hull.Hull, flatness float64) {
	t.Helper()
	depth := slack(h) + flatness*h.Bounds().Size().Len()
	edges := map[[2]int32]int{}
	for i, face := range h.Faces {
		n := len(face.Vertices)
		for k, v := range face.Vertices {
			a, b, c := h.Vertices[v], h.Vertices[face.Vertices[(k+1)%n]], h.Vertices[face.Vertices[(k+2)%n]]
			edges[[2]int32{v, face.Vertices[(k+1)%n]}]++
			if d := face.Plane.SignedDistance(a); d < -1.01*depth {
				t.Fatalf("face %d has a corner %g off its plane, in a hull of size %v", i, d, h.Bounds().Size())
			}
			if turn := b.Sub(a).Cross(c.Sub(a).Unit()).Dot(face.Plane.Normal); turn < -4*depth {
				t.Fatalf("face %d has a corner dented by %g", i, -turn)
			}
		}
	}
	for edge, count := range edges {
		if count != 1 || edges[[2]int32{edge[1], edge[0]}] != 1 {
			t.Fatalf("edge %v is not run once each way", edge)
		}
	}
	if euler := len(h.Vertices) - len(edges)/2 + len(h.Faces); euler != 2 {
		t.Fatalf("Euler characteristic is %d", euler)
	}
	margin := slack(h)
	for _, v := range h.Vertices {
		if !h.Contains(v, margin) {
			t.Fatalf("vertex %v is above a face", v)
		}
	}
}

func checkCounts(t *testing.T, h *hull.Hull, vertices, faces int, volume, tolerance float64) {
	t.Helper()
	if len(h.Vertices) != vertices || len(h.Faces) != faces || !near(h.Volume(), volume, tolerance) {
		t.Errorf("got %d vertices, %d faces and volume %v; want %d, %d and %v",
			len(h.Vertices), len(h.Faces), h.Volume(), vertices, faces, volume)
	}
}

func TestCoplanarAndRepeatedPointsAddNoFaces(t *testing.T) {
	for seed := range uint64(20) {
		checkCounts(t, mustHull(t, lattice(seed), nil), 8, 6, 64, 1e-12)
		checkCounts(t, mustHull(t, mapped(lattice(seed), tilt.Rotate), nil), 8, 6, 64, 1e-12)
		checkCounts(t, mustHull(t, mapped(lattice(seed), vec(1e7, 1e7, 1e7).Add), nil), 8, 6, 64, 1e-12)
	}
	checkCounts(t, mustHull(t, prism(48), nil), 96, 50, 6.265257, 1e-7)
	checkCounts(t, mustHull(t, mapped(prism(48), tilt.Rotate), nil), 96, 50, 6.265257, 1e-7)
}

func TestNearlyCoplanarPointsLeaveNoDent(t *testing.T) {
	for _, scale := range []float64{1e-40, 1e-6, 1, 1e6, 1e40} {
		for seed := range uint64(5) {
			points := mapped(lattice(seed), func(p geom.Vec3) geom.Vec3 { return toFloat32(tilt.Rotate(p)).Scale(scale) })
			volume := 64 * scale * scale * scale
			if got := mustHull(t, points, nil).Volume(); !near(got, volume, 1e-6) {
				t.Errorf("scale %g: volume %v, want %v", scale, got, volume)
			}
			checkCounts(t, mustHull(t, points, &hull.Options{Flatness: 1e-4}), 8, 6, volume, 1e-6)
		}
	}
	rounded := mapped(mapped(prism(48), tilt.Rotate), toFloat32)
	checkCounts(t, mustHull(t, rounded, &hull.Options{Flatness: 1e-4}), 96, 50, 6.265257, 1e-6)
}

func TestThinSlabIsNotFlat(t *testing.T) {
	for _, flatness := range []float64{0, 1e-4} {
		o := &hull.Options{Flatness: flatness}
		checkCounts(t, mustHull(t, cuboid(1, 1, 1e-7), o), 8, 6, 1e-7, 1e-9)
		checkCounts(t, mustHull(t, mapped(cuboid(1, 1, 1e-7), tilt.Rotate), o), 8, 6, 1e-7, 1e-7)
	}
}

func TestNoVolumeIsRefusedWithItsDimension(t *testing.T) {
	var line, plane []geom.Vec3
	for i := range 50 {
		line = append(line, tilt.Rotate(vec(float64(i), 1, 2)))
	}
	for i := range 40000 {
		plane = append(plane, vec(float64(i%200), float64(i/200), float64(7-i%200-i/200)))
	}
	for name, c := range map[string]struct {
		points             []geom.Vec3
		dimension, outline int
	}{
		"none":         {nil, -1, 0},
		"one":          {line[:1], 0, 1},
		"repeated":     {slices.Repeat(line[:1], 9), 0, 1},
		"two":          {line[:2], 1, 2},
		"three":        {cuboid(1, 1, 1)[:3], 2, 3},
		"line":         {line, 1, 2},
		"plane":        {plane, 2, 4},
		"tilted plane": {mapped(cuboid(3, 2, 0), tilt.Rotate), 2, 4},
	} {
		_, err := hull.New(c.points, nil)
		var flat *hull.FlatError
		if !errors.As(err, &flat) || flat.Dimension != c.dimension || len(flat.Outline) != c.outline {
			t.Errorf("%s: got %v, want dimension %d with %d corners", name, err, c.dimension, c.outline)
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	cube := cuboid(1, 1, 1)
	for want, c := range map[string]struct {
		points  []geom.Vec3
		options hull.Options
	}{
		"point 8 is (NaN":     {points: append(cube[:8:8], vec(math.NaN(), 0, 0))},
		"below 1e+50":         {points: cuboid(1, 1e200, 1)},
		"at least 4 vertices": {cube, hull.Options{MaxVertices: 3}},
		"at least 4 planes":   {cube, hull.Options{MaxPlanes: -1}},
		"not both":            {cube, hull.Options{MaxVertices: 8, MaxPlanes: 8}},
		"tolerance is -1":     {cube, hull.Options{Tolerance: -1}},
		"flatness is NaN":     {cube, hull.Options{Flatness: math.NaN()}},
	} {
		if _, err := hull.New(c.points, &c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// Coarse grids are full of ties, and tilting and rounding turns each tie into a near miss.
func TestAwkwardCloudsGiveSoundHullsUnderEveryOption(t *testing.T) {
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 3))
		grid := []float64{2, 3, 5, 1e6}[seed%4]
		stretch := vec(1, []float64{1, 1, 0.1, 1e-3}[random.IntN(4)], []float64{1, 30}[random.IntN(2)])
		points := mapped(inBall(20+random.IntN(200), seed), func(p geom.Vec3) geom.Vec3 {
			return vec(math.Round(p.X*grid), math.Round(p.Y*grid), math.Round(p.Z*grid)).Mul(stretch)
		})
		if seed%3 > 0 {
			points = mapped(points, tilt.Rotate)
		}
		if seed%3 > 1 {
			points = mapped(points, toFloat32)
		}
		volume := mustHull(t, points, nil).Volume()
		for _, flatness := range []float64{1e-7, 1e-4, 1e-2} {
			if got := mustHull(t, points, &hull.Options{Flatness: flatness}).Volume(); !near(got, volume, 0.05) {
				t.Errorf("seed %d: flatness %g changed the volume from %v to %v", seed, flatness, volume, got)
			}
		}
		limit := 4 + random.IntN(20)
		inner := mustHull(t, points, &hull.Options{MaxVertices: limit})
		if len(inner.Vertices) > limit {
			t.Errorf("seed %d: %d vertices on a budget of %d", seed, len(inner.Vertices), limit)
		}
		if seed%5 == 0 {
			byVertices := mustHull(t, points, &hull.Options{MaxVertices: limit, Enclose: true})
			byPlanes := mustHull(t, points, &hull.Options{MaxPlanes: limit})
			if len(byVertices.Vertices) > limit || len(byPlanes.Faces) > limit {
				t.Errorf("seed %d: %d vertices and %d planes on a budget of %d", seed, len(byVertices.Vertices), len(byPlanes.Faces), limit)
			}
		}
	}
}

func TestMassPropertiesOfABox(t *testing.T) {
	m := mustHull(t, mapped(cuboid(1, 2, 3), vec(1e6, 1e6, 1e6).Add), nil).MassProperties(1000)
	if !near(m.Mass, 6000, 1e-12) || m.Inertia.Diagonal().Dist(vec(6500, 5000, 2500)) > 1e-8 {
		t.Errorf("mass %v and inertia %v", m.Mass, m.Inertia)
	}
}

func TestHullsHaveTheSameBitsEverywhere(t *testing.T) {
	sum := fnv.New64a()
	points := append(mapped(mapped(lattice(1), tilt.Rotate), toFloat32), mapped(onSphere(300, 1), vec(3, 2, 3).Mul)...)
	for _, o := range []hull.Options{{}, {Flatness: 1e-3}, {MaxVertices: 20}, {MaxVertices: 40, Enclose: true}, {MaxPlanes: 10}} {
		h, err := hull.New(points, &o)
		if err != nil {
			t.Fatal(err)
		}
		m := h.Mesh()
		if err := errors.Join(binary.Write(sum, binary.LittleEndian, m.Vertices), binary.Write(sum, binary.LittleEndian, m.Triangles)); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := sum.Sum64(), uint64(0x600c8249b1fadb54); got != want {
		t.Errorf("hash is %#x, want %#x", got, want)
	}
}

func BenchmarkNew(b *testing.B) {
	for _, c := range []struct {
		name    string
		points  []geom.Vec3
		options hull.Options
	}{
		{name: "ball100000", points: inBall(100_000, 1)},
		{name: "sphere10000", points: onSphere(10_000, 1)},
		{name: "sphere32", points: onSphere(32, 1)},
		{"vertices64", onSphere(10_000, 1), hull.Options{MaxVertices: 64}},
		{"enclose64", onSphere(10_000, 1), hull.Options{MaxVertices: 64, Enclose: true}},
		{"planes64", onSphere(10_000, 1), hull.Options{MaxPlanes: 64}},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := hull.New(c.points, &c.options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkModel needs SCREE_DATA.
func BenchmarkModel(b *testing.B) {
	for _, name := range []string{"spot.obj", "igea.ply"} {
		b.Run(name, func(b *testing.B) {
			m, err := meshio.ReadFile(testfiles.Path(b, "meshes/"+name))
			for err == nil && b.Loop() {
				_, err = hull.New(m.Vertices, nil)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
