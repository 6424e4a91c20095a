package decompose_test

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

var tilt = geom.Pose{Rotation: geom.QuatFromAxisAngle(vec(1, 2, 3), 0.7)}.Affine()

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func cuboid(low, high geom.Vec3) *mesh.Mesh {
	corners := geom.Box{Min: low, Max: high}.Corners()
	h, _ := hull.New(corners[:], nil)
	return h.Mesh()
}

func extruded(t testing.TB, height float64, outline []geom.Vec2, holes ...[]geom.Vec2) *mesh.Mesh {
	t.Helper()
	m, err := mesh.Extrude(outline, holes, height/2)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func ell(t testing.TB) *mesh.Mesh {
	return extruded(t, 1, []geom.Vec2{{}, {X: 3}, {X: 3, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 3}, {Y: 3}})
}

func square(half float64) []geom.Vec2 {
	return []geom.Vec2{{X: -half, Y: -half}, {X: half, Y: -half}, {X: half, Y: half}, {X: -half, Y: half}}
}

// turned returns the surface that a profile of (radius, height) points sweeps about Y.
func turned(profile ...geom.Vec2) *mesh.Mesh {
	const sides = 32
	m := &mesh.Mesh{}
	for ring, p := range profile {
		for i := range int32(sides) {
			sin, cos := fmath.SinCos(2 * math.Pi * float64(i) / sides)
			m.Vertices = append(m.Vertices, vec(p.X*cos, p.Y, -p.X*sin))
			if a, b := int32(ring*sides)+i, int32(ring*sides)+(i+1)%sides; ring > 0 {
				m.Triangles = append(m.Triangles, [3]int32{a - sides, b - sides, b}, [3]int32{a - sides, b, a})
			}
		}
	}
	return m
}

func torus() *mesh.Mesh {
	var profile []geom.Vec2
	for i := range 17 {
		sin, cos := fmath.SinCos(2 * math.Pi * float64(i%16) / 16)
		profile = append(profile, geom.Vec2{X: 1 + float64(0.3*cos), Y: 0.3 * sin})
	}
	return turned(profile...)
}

func cup() *mesh.Mesh {
	return turned(geom.Vec2{}, geom.Vec2{X: 1}, geom.Vec2{X: 1, Y: 2}, geom.Vec2{X: 0.95, Y: 2}, geom.Vec2{X: 0.95, Y: 0.05}, geom.Vec2{Y: 0.05})
}

func rounded(m *mesh.Mesh) *mesh.Mesh {
	m = m.Clone()
	for i, v := range m.Vertices {
		m.Vertices[i] = vec(float64(float32(v.X)), float64(float32(v.Y)), float64(float32(v.Z)))
	}
	return m
}

func covered(parts []*hull.Hull, p geom.Vec3, margin float64) bool {
	return slices.ContainsFunc(parts, func(h *hull.Hull) bool { return h.Contains(p, margin) })
}

func totalVolume(r *decompose.Result) (volume float64) {
	for _, h := range r.Parts {
		volume += h.Volume()
	}
	return volume
}

// eachSample visits about count random points of a surface, with the normal there.
func eachSample(m *mesh.Mesh, count float64, visit func(p, normal geom.Vec3)) {
	random := rand.New(rand.NewPCG(1, 2))
	due, area := 0.0, m.Area()
	for _, t := range m.Triangles {
		a, b, c := m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]
		normal := b.Sub(a).Cross(c.Sub(a))
		for due += count * normal.Len() / 2 / area; due >= 1; due-- {
			visit(a.Lerp(b.Lerp(c, random.Float64()), math.Sqrt(random.Float64())), normal.Unit())
		}
	}
}

// mustDecompose returns the result, having checked what is promised of every one.
func mustDecompose(t *testing.T, m *mesh.Mesh, o decompose.Options) *decompose.Result {
	t.Helper()
	r, err := decompose.Mesh(t.Context(), m, &o)
	if err != nil {
		t.Fatal(err)
	}
	size := m.Bounds().Size().Len()
	if o.MaxParts == 0 {
		o.MaxParts = 32
	}
	if o.MaxVertices == 0 {
		o.MaxVertices = 64
	}
	if len(r.Parts) > o.MaxParts {
		t.Errorf("%d parts, over the limit of %d", len(r.Parts), o.MaxParts)
	}
	eachSample(m, 1000, func(p, _ geom.Vec3) {
		if !covered(r.Parts, p, 1e-8*size) {
			t.Fatalf("the surface at %v is in no part", p)
		}
	})
	index, _ := mesh.NewIndex(m)
	if m.Welded(0).Closed() {
		random := rand.New(rand.NewPCG(3, 4))
		bounds := m.Bounds()
		for range 1000 {
			p := bounds.Min.Add(bounds.Size().Mul(vec(random.Float64(), random.Float64(), random.Float64())))
			if !covered(r.Parts, p, 1e-8*size) && index.Contains(p) {
				t.Fatalf("the inside at %v is in no part", p)
			}
		}
	}
	for i, h := range r.Parts {
		if len(h.Vertices) > o.MaxVertices || h.Volume() <= 1e-13*size*size*size || !h.Mesh().Closed() {
			t.Errorf("part %d has %d vertices and volume %v", i, len(h.Vertices), h.Volume())
		}
		eachSample(h.Mesh(), 2000/float64(len(r.Parts)), func(p, normal geom.Vec3) {
			nearest, _ := index.Nearest(p, math.Inf(1))
			if d := nearest.Point.Dist(p); d > 1.01*r.Error+1e-4*size && !covered(r.Parts, p.AddScaled(normal, 2e-4*size), 1e-4*size) {
				t.Fatalf("part %d is %v from the mesh at %v, but the error is given as %v", i, d, p, r.Error)
			}
		})
	}
	return r
}

func TestSimpleShapesComeBackExactly(t *testing.T) {
	far := geom.Pose{Position: vec(1e6, -1e6, 1e6)}.Affine()
	for name, c := range map[string]struct {
		mesh   *mesh.Mesh
		parts  int
		volume float64
	}{
		"box":               {cuboid(vec(0, 0, 0), vec(2, 3, 4)), 1, 24},
		"L":                 {ell(t), 2, 5},
		"tilted L":          {ell(t).Transformed(tilt), 2, 5},
		"rounded tilted L":  {rounded(ell(t).Transformed(tilt)), 2, 5},
		"far L":             {ell(t).Transformed(far), 2, 5},
		"tiny L":            {ell(t).Transformed(geom.Affine{Linear: geom.IdentityMat3().Scale(1e-6)}), 2, 5e-18},
		"inside-out L":      {ell(t).Flipped(), 2, 5},
		"two-sided L":       {mesh.Join(ell(t), ell(t).Flipped()), 2, 5},
		"overlapping boxes": {mesh.Join(cuboid(vec(0, 0, 0), vec(2, 2, 2)), cuboid(vec(1, 1, 1), vec(3, 3, 3))), 2, 16},
		"sealed cavity":     {mesh.Join(cuboid(vec(0, 0, 0), vec(3, 3, 3)), cuboid(vec(1, 1, 1), vec(2, 2, 2)).Flipped()), 1, 27},
	} {
		t.Run(name, func(t *testing.T) {
			for _, tolerance := range []*float64{nil, new(0.0)} {
				r := mustDecompose(t, c.mesh, decompose.Options{Tolerance: tolerance})
				if len(r.Parts) != c.parts || math.Abs(totalVolume(r)/c.volume-1) > 1e-5 || !r.Reached {
					t.Errorf("%d parts of volume %v with error %v, want %d of %v", len(r.Parts), totalVolume(r), r.Error, c.parts, c.volume)
				}
			}
		})
	}
}

func TestHoleInAThinPlateStaysOpen(t *testing.T) {
	plate := extruded(t, 0.05, square(2), square(0.25))
	swap := geom.Affine{Linear: geom.Mat3{X: vec(0, 1, 0), Y: vec(0, 0, 1), Z: vec(1, 0, 0)}}
	for _, place := range []geom.Affine{geom.IdentityAffine(), swap, swap.Mul(swap), tilt} {
		o := decompose.Options{MaxParts: 8}
		if place == tilt {
			o.Tolerance = new(0.01) // the default would let a part reach 0.057 into the hole
		}
		r := mustDecompose(t, plate.Transformed(place), o)
		if math.Abs(totalVolume(r)/0.7875-1) > 0.02 || len(r.Parts) != 4 {
			t.Errorf("%d parts of volume %v, want 4 of 0.7875", len(r.Parts), totalVolume(r))
		}
		for _, h := range r.Parts {
			index, _ := mesh.NewIndex(h.Mesh())
			for _, y := range []float64{-0.025, 0, 0.025} {
				if d := index.SignedDistance(place.Apply(vec(0, y, 0))); d <= 0.2 {
					t.Errorf("a part comes within %v of the middle of the hole", d)
				}
			}
		}
	}
}

func TestBallFallsThroughTheHoleAndRestsOnThePlate(t *testing.T) {
	plate := shape.Must(shape.Solid(t.Context(), extruded(t, 0.05, square(2), square(0.25)), &decompose.Options{MaxParts: 8}))
	ball, world := shape.Must(shape.Sphere(0.2)), physics.NewWorld(nil)
	_, errPlate := world.Add(plate, &physics.BodyOptions{Motion: physics.Static})
	over, errOver := world.Add(ball, &physics.BodyOptions{Position: vec(0, 0.5, 0)})
	beside, errBeside := world.Add(ball, &physics.BodyOptions{Position: vec(1, 0.5, 1)})
	err := errors.Join(errPlate, errOver, errBeside)
	for step := 0; step < 60 && err == nil; step++ {
		err = world.Step(1.0 / 60)
	}
	if err != nil {
		t.Fatal(err)
	}
	if fallen, resting := over.Pose().Position, beside.Pose().Position; fallen.Y > -4 || math.Abs(resting.Y-0.225) > 0.005 {
		t.Errorf("the balls are at %v and %v", fallen, resting)
	}
}

func TestVesselsStayOpen(t *testing.T) {
	skin := turned(geom.Vec2{}, geom.Vec2{X: 1}, geom.Vec2{X: 1, Y: 2})
	lidless := cuboid(vec(-1, 0, -1), vec(1, 2, 1))
	lidless.Triangles = slices.DeleteFunc(lidless.Triangles, func(t [3]int32) bool {
		return lidless.Vertices[t[0]].Y+lidless.Vertices[t[1]].Y+lidless.Vertices[t[2]].Y == 6
	})
	for name, m := range map[string]*mesh.Mesh{"cup": cup(), "skin": skin, "box with no lid": lidless} {
		t.Run(name, func(t *testing.T) {
			r := mustDecompose(t, m.Transformed(tilt), decompose.Options{})
			for y := 0.3; y < 2.2; y += 0.1 {
				if covered(r.Parts, tilt.Apply(vec(0, y, 0)), 0) || !r.Reached {
					t.Fatalf("filled at height %v, with error %v", y, r.Error)
				}
			}
		})
	}
}

func TestSheetsGetThickness(t *testing.T) {
	quad := &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 1}, {X: 1, Z: 1}, {Z: 1}}, Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}}
	frame := extruded(t, 1, square(2), square(1))
	frame.Triangles = slices.DeleteFunc(frame.Triangles, func(t [3]int32) bool {
		return frame.Vertices[t[0]].Y < 0 || frame.Vertices[t[1]].Y < 0 || frame.Vertices[t[2]].Y < 0
	})
	for _, c := range []struct {
		mesh  *mesh.Mesh
		parts int
	}{{quad, 1}, {rounded(quad.Transformed(tilt)), 1}, {frame, 8}, {rounded(frame.Transformed(tilt)), 8}} {
		r := mustDecompose(t, c.mesh, decompose.Options{})
		if len(r.Parts) > c.parts || !r.Reached || totalVolume(r) < 1e-4 {
			t.Errorf("%d parts of volume %v with error %v", len(r.Parts), totalVolume(r), r.Error)
		}
	}
}

func TestLimitsAreCeilings(t *testing.T) {
	var cubes []*mesh.Mesh
	for i := range 9 {
		low := vec(float64(i%3*2), float64(i/3*2), 0)
		cubes = append(cubes, cuboid(low, low.Add(vec(1, 1, 1))))
	}
	for _, limit := range []int{1, 4, 9, 100} {
		r := mustDecompose(t, mesh.Join(cubes...), decompose.Options{MaxParts: limit})
		if r.Reached != (limit >= 9) || r.Reached && (len(r.Parts) != 9 || math.Abs(totalVolume(r)-9) > 1e-9) {
			t.Errorf("limit %d: %d parts of volume %v with error %v", limit, len(r.Parts), totalVolume(r), r.Error)
		}
	}
	for _, limit := range []int{4, 12} {
		mustDecompose(t, torus(), decompose.Options{MaxParts: 6, MaxVertices: limit})
	}
}

func TestTighterToleranceTakesMoreParts(t *testing.T) {
	parts := 0
	for _, tolerance := range []float64{0.3, 0.05, 0.008} {
		r := mustDecompose(t, torus(), decompose.Options{Tolerance: &tolerance, MaxParts: 200})
		if r.Error > tolerance || !r.Reached || len(r.Parts) <= parts {
			t.Errorf("tolerance %v: error %v with %d parts, after %d", tolerance, r.Error, len(r.Parts), parts)
		}
		parts = len(r.Parts)
	}
}

func TestTangledTrianglesAreCovered(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 5))
		m := &mesh.Mesh{}
		for range 30 {
			m.Vertices = append(m.Vertices, vec(float64(random.IntN(4)), float64(random.IntN(4)), float64(random.IntN(1+int(seed)))))
			m.Triangles = append(m.Triangles, [3]int32{random.Int32N(30), random.Int32N(30), random.Int32N(30)})
		}
		mustDecompose(t, m, decompose.Options{MaxParts: 8})
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	line := &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 1}, {X: 2}}, Triangles: [][3]int32{{0, 1, 2}}}
	for want, c := range map[string]struct {
		mesh    *mesh.Mesh
		options decompose.Options
	}{
		"no triangles":        {mesh: &mesh.Mesh{}},
		"no area":             {mesh: line},
		"too far":             {mesh: cuboid(vec(1e12, 0, 0), vec(1e12+1, 1, 1))},
		"at least 4 vertices": {ell(t), decompose.Options{MaxVertices: 3}},
		"parts is -1":         {ell(t), decompose.Options{MaxParts: -1}},
		"tolerance is NaN":    {ell(t), decompose.Options{Tolerance: new(math.NaN())}},
	} {
		if _, err := decompose.Mesh(t.Context(), c.mesh, &c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestProgressRisesAndCancellingStops(t *testing.T) {
	var seen []float64
	o := decompose.Options{MaxParts: 4, Progress: func(f float64) { seen = append(seen, f) }}
	mustDecompose(t, torus(), o)
	if !slices.IsSorted(seen) || len(seen) < 4 || seen[len(seen)-1] != 1 {
		t.Fatalf("progress was %v", seen)
	}
	for _, stop := range append([]float64{0}, seen[:len(seen)-1]...) {
		ctx, cancel := context.WithCancel(t.Context())
		o.Progress = func(f float64) {
			if f >= stop {
				cancel()
			}
		}
		o.Progress(0)
		if _, err := decompose.Mesh(ctx, torus(), &o); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled at %v: got %v", stop, err)
		}
		cancel()
	}
}

func TestPartsHaveTheSameBitsEverywhere(t *testing.T) {
	for _, threads := range []int{1, 2, 7} {
		r, err := decompose.Mesh(t.Context(), torus().Transformed(tilt), &decompose.Options{MaxParts: 6, MaxVertices: 40, Threads: threads})
		if err != nil {
			t.Fatal(err)
		}
		sum := fnv.New64a()
		for _, h := range r.Parts {
			for _, data := range []any{h.Vertices, h.Mesh().Triangles, r.Error} {
				if err := binary.Write(sum, binary.LittleEndian, data); err != nil {
					t.Fatal(err)
				}
			}
		}
		if got, want := sum.Sum64(), uint64(0x4546a12e0234f13d); got != want {
			t.Errorf("%d threads: hash is %#x, want %#x", threads, got, want)
		}
	}
}

func BenchmarkMesh(b *testing.B) {
	for name, m := range map[string]*mesh.Mesh{"torus": torus(), "cup": cup()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := decompose.Mesh(b.Context(), m, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
