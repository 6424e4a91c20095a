package fracture_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rounds(n int) int {
	if testing.Short() {
		return n / 5
	}
	return n
}

func wantNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*math.Abs(want)+1e-13) {
		t.Errorf("%s is %.15g, want %.15g", what, got, want)
	}
}

func square(half float64) []geom.Vec2 {
	return []geom.Vec2{{X: -half, Y: -half}, {X: half, Y: -half}, {X: half, Y: half}, {X: -half, Y: half}}
}

// frame is 4 x 1 x 4, with a hole of 2 x 2.
func frame() *mesh.Mesh { return must(mesh.Extrude(square(2), [][]geom.Vec2{square(1)}, 0.5)) }

func slab(half, halfHeight float64) *mesh.Mesh {
	return must(mesh.Extrude(square(half), nil, halfHeight))
}

// shatter checks that the pieces are closed and connected, and fill the volume.
func shatter(t *testing.T, m *mesh.Mesh, volume float64, o fracture.Options) []*mesh.Mesh {
	t.Helper()
	pieces := must(fracture.Mesh(t.Context(), m, &o))
	var sum float64
	for i, piece := range pieces {
		if sum += piece.Volume(); !piece.Closed() || piece.Volume() <= 0 || len(piece.Components()) != 1 {
			t.Errorf("piece %d of seed %d is open, empty or in several parts", i, o.Seed)
		}
	}
	wantNear(t, "the sum of the pieces", sum, volume)
	return pieces
}

func TestPiecesOfAFrameLeaveItsHoleOpen(t *testing.T) {
	hole := slab(1, 1)
	for seed := range uint64(rounds(50)) {
		pieces := shatter(t, frame(), 12, fracture.Options{Pieces: 20, Seed: seed + 1})
		if len(pieces) < 20 {
			t.Errorf("seed %d gives %d pieces", seed+1, len(pieces))
		}
		for _, piece := range pieces {
			wantNear(t, "the volume in the hole", must(csg.Intersect(t.Context(), piece, hole, nil)).Volume(), 0)
		}
	}
	whole := shatter(t, frame(), 12, fracture.Options{Pieces: 1})
	if len(whole) != 1 {
		t.Fatalf("one cell gives %d pieces", len(whole))
	}
	wantNear(t, "the area of one piece", whole[0].Area(), 48)
}

func TestPlaceAndSizeDoNotMatter(t *testing.T) {
	tilt := geom.QuatFromRotationVector(vec(1, 2, 3).Unit().Scale(0.7))
	for _, scale := range []float64{1e-6, 1, 1e6} {
		for _, pattern := range []fracture.Pattern{fracture.Voronoi, fracture.Radial} {
			m := frame()
			for i, v := range m.Vertices {
				m.Vertices[i] = tilt.Rotate(v).Add(vec(1e4, 0, 0)).Scale(scale)
			}
			if pieces := shatter(t, m, m.Volume(), fracture.Options{Pieces: 12, Pattern: pattern}); len(pieces) < 12 {
				t.Errorf("%d pieces at scale %g", len(pieces), scale)
			}
		}
	}
}

func TestPiecesAreSmallerNearTheImpact(t *testing.T) {
	for _, pattern := range []fracture.Pattern{fracture.Voronoi, fracture.Radial} {
		impact := vec(1, 0.02, 0.5)
		pieces := shatter(t, slab(2, 0.02), 0.64, fracture.Options{Pieces: 60, Pattern: pattern, Impact: &impact})
		distance := func(m *mesh.Mesh) float64 { return m.MassProperties(1).Center.Dist(impact) }
		slices.SortFunc(pieces, func(a, b *mesh.Mesh) int { return int(math.Copysign(1, distance(a)-distance(b))) })
		if near, far := mesh.Join(pieces[:15]...).Volume(), mesh.Join(pieces[45:]...).Volume(); far < 4*near {
			t.Errorf("pattern %d: the nearest quarter has a volume of %g, and the farthest %g", pattern, near, far)
		}
		for _, piece := range pieces {
			if pattern == fracture.Radial && math.Abs(piece.MassProperties(1).Center.Y) > 1e-9 {
				t.Error("a shard is not cut straight through")
			}
		}
	}
}

func TestAttributesReachTheGLB(t *testing.T) {
	m := frame()
	m.Materials, m.TriangleMaterials = []mesh.Material{{Name: "paint", Color: [4]float32{1, 0, 0, 1}}}, make([]int32, len(m.Triangles))
	// Both are functions of position that interpolation must reproduce.
	mapping := func(p geom.Vec3) geom.Vec2 { return geom.Vec2{X: p.X + p.Y, Y: p.Z - p.Y} }
	for _, triangle := range m.Triangles {
		a, b, c := m.Vertices[triangle[0]], m.Vertices[triangle[1]], m.Vertices[triangle[2]]
		for _, p := range []geom.Vec3{a, b, c} {
			m.TexCoords, m.Normals = append(m.TexCoords, mapping(p)), append(m.Normals, b.Sub(a).Cross(c.Sub(a)).Unit())
		}
	}
	var parts []meshio.Part
	for _, piece := range shatter(t, m, 12, fracture.Options{Pieces: 9}) {
		parts = append(parts, meshio.Part{Mesh: piece, Pivot: piece.MassProperties(1).Center})
	}
	path := filepath.Join(t.TempDir(), "broken.glb")
	if err := meshio.WriteParts(path, parts); err != nil {
		t.Fatal(err)
	}
	read, areas := must(meshio.ReadFile(path)), map[string]float64{}
	for i, triangle := range read.Triangles {
		name, uv := read.Materials[read.TriangleMaterials[i]].Name, read.TexCoords[3*i:]
		a, b, c := read.Vertices[triangle[0]], read.Vertices[triangle[1]], read.Vertices[triangle[2]]
		normal := b.Sub(a).Cross(c.Sub(a))
		areas[name] += normal.Len()
		if normal.Len() > 1e-3 && read.Normals[3*i].Dist(normal.Unit()) > 1e-3 {
			t.Fatalf("a %s face has the normal %v, want %v", name, read.Normals[3*i], normal.Unit())
		}
		if name == "paint" && uv[1].Dist(mapping(b)) > 1e-5 || name == csg.InteriorMaterial && math.Abs(uv[0].Dist(uv[1])-a.Dist(b)) > 1e-5 {
			t.Fatalf("a %s face from %v to %v is mapped from %v to %v", name, a, b, uv[0], uv[1])
		}
	}
	if len(areas) != 2 || math.Abs(areas["paint"]-96) > 1e-4 || areas[csg.InteriorMaterial] == 0 {
		t.Errorf("twice the area of each material is %v", areas)
	}
}

func TestRealModelsShatter(t *testing.T) {
	for _, name := range []string{"spot.obj", "cow.obj", "featuretype.STL"} {
		m := must(meshio.ReadFile(testfiles.Path(t, "meshes/"+name)))
		shatter(t, m, must(csg.SelfUnion(t.Context(), m, nil)).Volume(), fracture.Options{Pieces: 15})
	}
}

func TestFractureGivesTheSameBits(t *testing.T) {
	pieces := shatter(t, frame(), 12, fracture.Options{Pieces: 8, Seed: 5, Threads: 1, Pattern: fracture.Radial})
	if !reflect.DeepEqual(pieces, shatter(t, frame(), 12, fracture.Options{Pieces: 8, Seed: 5, Threads: 3, Pattern: fracture.Radial})) {
		t.Error("threads change the pieces")
	}
	for _, cell := range must(fracture.Shatter([]*fracture.Solid{cuboid(0, 0, 0, 1, 2, 3)}, &fracture.Options{Impact: new(vec(1, 1, 1))})) {
		pieces = append(pieces, cell[0].Mesh())
	}
	var h wire.Hash
	for _, piece := range pieces {
		for _, triangle := range piece.Triangles {
			h.Vec3(piece.Vertices[triangle[0]])
		}
	}
	if got, want := h.Sum(), uint64(0x97ec6caf12692f83); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	open := frame()
	open.Triangles = open.Triangles[1:]
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	try := func(ctx context.Context, m *mesh.Mesh, o fracture.Options) error {
		_, err := fracture.Mesh(ctx, m, &o)
		return err
	}
	_, flat := fracture.FromBox(geom.Box{Max: vec(1, 1, 0)})
	_, none := fracture.FromHull(nil)
	for want, err := range map[string]error{
		"scree repair":     try(t.Context(), open, fracture.Options{}),
		"no volume":        try(t.Context(), &mesh.Mesh{}, fracture.Options{}),
		"is nil":           try(t.Context(), nil, fracture.Options{}),
		"not -1":           try(t.Context(), frame(), fracture.Options{Pieces: -1}),
		"no pattern 7":     try(t.Context(), frame(), fracture.Options{Pattern: 7}),
		"not finite":       try(t.Context(), frame(), fracture.Options{Impact: new(vec(math.NaN(), 0, 0))}),
		"no finite volume": flat,
		"hull has no":      none,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
	if err := try(cancelled, frame(), fracture.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled job gives %v", err)
	}
}

func cuboid(x0, y0, z0, x1, y1, z1 float64) *fracture.Solid {
	return must(fracture.FromBox(geom.Box{Min: vec(x0, y0, z0), Max: vec(x1, y1, z1)}))
}

func volumeOf(t *testing.T, solids []*fracture.Solid) (sum float64) {
	t.Helper()
	for _, s := range solids {
		if sum += s.Volume(); s.Volume() > 1e-9 && !s.Mesh().Closed() {
			t.Error("a solid is open")
		}
	}
	return sum
}

func randomHull(r *rand.Rand, onGrid bool) *hull.Hull {
	for {
		points := make([]geom.Vec3, 9)
		for i := range points {
			if points[i] = vec(r.Float64(), r.Float64(), r.Float64()).Scale(3); onGrid {
				points[i] = vec(float64(r.IntN(4)), float64(r.IntN(4)), float64(r.IntN(4)))
			}
		}
		if h, err := hull.New(points, nil); err == nil {
			return h
		}
	}
}

func TestConvexCutsAgreeWithBooleans(t *testing.T) {
	for seed := range rounds(120) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(uint64(seed), 1))
			first, second := randomHull(r, seed%2 == 0), randomHull(r, seed%2 == 0)
			a, b := []*fracture.Solid{must(fracture.FromHull(first))}, []*fracture.Solid{must(fracture.FromHull(second))}
			whole, shared := first.Mesh().Volume(), must(csg.Intersect(t.Context(), first.Mesh(), second.Mesh(), nil)).Volume()
			wantNear(t, "the intersection", volumeOf(t, fracture.Intersect(a, b)), shared)
			rest := fracture.Subtract(a, b)
			wantNear(t, "the difference", volumeOf(t, rest), whole-shared)
			wantNear(t, "what the difference has of the hole", volumeOf(t, fracture.Intersect(rest, b)), 0)
			cells := must(fracture.Shatter(rest, &fracture.Options{Pieces: 7, Seed: uint64(seed), Pattern: fracture.Pattern(seed / 2 % 2)}))
			wantNear(t, "the sum of the cells", volumeOf(t, slices.Concat(cells...)), whole-shared)

			mass, want := a[0].MassProperties(3), first.Mesh().MassProperties(3)
			wantNear(t, "the mass", mass.Mass, want.Mass)
			if mass.Center.Dist(want.Center) > 1e-12 || mass.Inertia.Sub(want.Inertia).MulVec(vec(1, 2, 3)).Len() > 1e-10 {
				t.Errorf("the mass properties are %v, want %v", mass, want)
			}
		})
	}
}

func TestNoErrorBuildsUpOverManyCrops(t *testing.T) {
	r, s, lost := rand.New(rand.NewPCG(2, 2)), cuboid(-1, -1, -1, 1, 1, 0.1), 0.0
	for range rounds(1500) {
		plane := geom.Plane{Normal: vec(float64(r.Float64())-0.5, float64(r.Float64())-0.5, float64(r.Float64())-0.5).Unit(), Offset: 0.9}
		if chip, ok := s.Crop(plane.Flipped()); ok {
			lost += chip.Volume()
		}
		s, _ = s.Crop(plane)
	}
	if sum := s.Volume() + lost; math.Abs(sum-4.4) > 1e-12 || math.Abs(s.Bounds().Max.Z-0.1) > 1e-12 {
		t.Errorf("the parts sum to %.15g, and the top face is at %.15g", sum, s.Bounds().Max.Z)
	}
}
