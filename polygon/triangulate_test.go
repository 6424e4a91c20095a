package polygon

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/testkit/allocs"
)

func ring(xy ...float64) []geom.Vec2 {
	points := make([]geom.Vec2, len(xy)/2)
	for i := range points {
		points[i] = geom.Vec2{X: xy[2*i], Y: xy[2*i+1]}
	}
	return points
}

func square(low, high float64) []geom.Vec2 { return ring(low, low, high, low, high, high, low, high) }

func reversed[P any](points []P) []P {
	points = slices.Clone(points)
	slices.Reverse(points)
	return points
}

func mapped[P any](points []geom.Vec2, f func(geom.Vec2) P) []P {
	result := make([]P, len(points))
	for i, p := range points {
		result[i] = f(p)
	}
	return result
}

var (
	letterU = ring(0, 0, 5, 0, 5, 4, 4, 4, 4, 1, 1, 1, 1, 4, 0, 4)
	letterL = ring(0, 0, 3, 0, 3, 1, 1, 1, 1, 3, 0, 3)
	stepped = ring(0, 0, 1, 0, 2, 0, 3, 0, 3, 1, 3, 2, 3, 3, 2, 3, 1, 3, 0, 3, 0, 2, 0, 1)
	bowTie  = ring(0, 0, 4, 2, 4, 0, 0, 2)
	tilt    = geom.QuatFromAxisAngle(geom.Vec3{X: 1, Y: 2, Z: 3}, 0.7)

	touchingHoles = [][]geom.Vec2{ring(0, 6, 3, 5, 3, 7), ring(6, 6, 10, 7, 9, 9), ring(6, 6, 9, 3, 10, 5)}
)

func tilted(points []geom.Vec2) []geom.Vec3 {
	return mapped(points, func(p geom.Vec2) geom.Vec3 { return tilt.Rotate(geom.Vec3{X: p.X, Y: p.Y}) })
}

// star returns n points at even angles round center, at radii from radius down to radius*(1-depth).
func star(random *rand.Rand, n int, center geom.Vec2, radius, depth float64) []geom.Vec2 {
	points := make([]geom.Vec2, n)
	for i := range points {
		sin, cos := fmath.SinCos(2 * math.Pi * float64(i) / float64(n))
		points[i] = center.AddScaled(geom.Vec2{X: cos, Y: sin}, radius*(1-float64(depth*random.Float64())))
	}
	return points
}

// perforated returns a round outline of n points, rough to the given depth, with a hole of 12 for each hundred.
func perforated(n int, depth float64) (outline []geom.Vec2, holes [][]geom.Vec2) {
	random := rand.New(rand.NewPCG(1, 2))
	side := int(math.Ceil(math.Sqrt(float64(n / 100))))
	cell := 1 / float64(side)
	for i := range n / 100 {
		center := geom.Vec2{X: -0.5, Y: -0.5}.AddScaled(geom.Vec2{X: float64(i%side) + 0.5, Y: float64(i/side) + 0.5}, cell)
		holes = append(holes, star(random, 12, center, 0.4*cell, 0.5))
	}
	return star(random, n, geom.Vec2{}, 1, depth), holes
}

// slantedComb returns an outline of long, thin teeth whose edges are far from Delaunay.
func slantedComb(n int) (outline []geom.Vec2) {
	for i := range n / 4 {
		x := float64(i)
		outline = append(outline, ring(x, 0, x+1000, 1e5, x+1000.5, 1e5, x+0.5, 0)...)
	}
	return append(outline, ring(float64(n), -1, 0, -1)...)
}

// slitStrip returns an outline with two long edges between two dense rows of points.
func slitStrip(n int) []geom.Vec2 {
	var bottom, top []geom.Vec2
	for i := range n / 2 {
		bottom, top = append(bottom, geom.Vec2{X: float64(i)}), append(top, geom.Vec2{X: float64(n/2 - i), Y: 3})
	}
	return slices.Concat(bottom, ring(float64(n/2), 1, 1, 1, 1, 2, float64(n/2), 2), top)
}

// checkCover checks that triangles are all wound one way, use no edge twice, and have the given area.
// It returns the far corner of each directed edge.
func checkCover(t *testing.T, points []geom.Vec2, triangles [][3]int32, winding int, area float64) map[[2]int32]int32 {
	t.Helper()
	apex := map[[2]int32]int32{}
	var sum float64
	for _, v := range triangles {
		if got := geom.Orient2D(points[v[0]], points[v[1]], points[v[2]]); got != winding {
			t.Fatalf("triangle %v is wound %d, want %d, in %v", v, got, winding, points)
		}
		sum += geom.Triangle2{A: points[v[0]], B: points[v[1]], C: points[v[2]]}.Area()
		for k := range 3 {
			edge := [2]int32{v[k], v[(k+1)%3]}
			if _, seen := apex[edge]; seen {
				t.Fatalf("edge %v is used twice", edge)
			}
			apex[edge] = v[(k+2)%3]
		}
	}
	if math.Abs(sum-area) > 1e-9*area {
		t.Fatalf("area = %v, want %v", sum, area)
	}
	return apex
}

// checkDelaunay checks that the two angles facing each diagonal sum to no more than a half turn.
func checkDelaunay(t *testing.T, points []geom.Vec2, apex map[[2]int32]int32) {
	t.Helper()
	for edge, c := range apex {
		if d, ok := apex[[2]int32{edge[1], edge[0]}]; ok {
			_, _, atC := geom.Triangle2{A: points[edge[0]], B: points[edge[1]], C: points[c]}.Angles()
			_, _, atD := geom.Triangle2{A: points[edge[0]], B: points[edge[1]], C: points[d]}.Angles()
			if atC+atD > math.Pi+1e-7 {
				t.Fatalf("diagonal %v faces angles that sum to %v", edge, atC+atD)
			}
		}
	}
}

func mustCover(t *testing.T, area float64, outline []geom.Vec2, holes ...[]geom.Vec2) ([][3]int32, map[[2]int32]int32) {
	t.Helper()
	triangles, err := Triangulate(outline, holes...)
	if err != nil {
		t.Fatalf("%v, for %v and %v", err, outline, holes)
	}
	points, _ := concatenate(nil, nil, outline, holes)
	return triangles, checkCover(t, points, triangles, Winding(outline), area)
}

func wantCount(t *testing.T, triangles [][3]int32, want int) {
	t.Helper()
	if len(triangles) != want {
		t.Fatalf("%d triangles, want %d", len(triangles), want)
	}
}

func TestConcaveOutlineFromEveryStartAndSide(t *testing.T) {
	for start := range letterU {
		shifted := slices.Concat(letterU[start:], letterU[:start])
		for _, outline := range [][]geom.Vec2{shifted, reversed(shifted)} {
			for _, offset := range []float64{0, 1e7} {
				triangles, _ := mustCover(t, 11, mapped(outline, geom.Vec2{X: offset, Y: offset}.Add))
				wantCount(t, triangles, 6)
			}
			triangles, err := Triangulate3(tilted(outline))
			if err != nil {
				t.Fatal(err)
			}
			wantCount(t, triangles, 6)
			checkCover(t, outline, triangles, Winding(outline), 11)
		}
	}
}

func TestTouchingHolesInAnyOrderAndWinding(t *testing.T) {
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		for flips := range 16 {
			rings := [][]geom.Vec2{square(0, 12), touchingHoles[order[0]], touchingHoles[order[1]], touchingHoles[order[2]]}
			for i := range rings {
				if flips>>i&1 != 0 {
					rings[i] = reversed(rings[i])
				}
			}
			mustCover(t, 132, rings[0], rings[1:]...)
		}
	}
}

func TestTouchingHolesInAnyPlane(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	outline, holes := square(0, 12), append(slices.Clone(touchingHoles), ring(2, 0, 5, 0, 3, 2), ring(1.5, 6.5, 2, 9, 1, 9))
	points, _ := concatenate(nil, nil, outline, holes)
	for range 300 {
		turn := geom.QuatFromRotationVector(geom.Vec3{X: 3 * random.Float64(), Y: 3 * random.Float64(), Z: random.Float64()})
		place := func(p geom.Vec2) geom.Vec3 { return turn.Rotate(geom.Vec3{X: p.X, Y: p.Y, Z: 5}) }
		var placed [][]geom.Vec3
		for _, hole := range holes {
			placed = append(placed, mapped(hole, place))
		}
		triangles, err := Triangulate3(mapped(outline, place), placed...)
		if err != nil {
			t.Fatal(err)
		}
		// Where rounding has opened a gap instead, it is filled with slivers.
		triangles = slices.DeleteFunc(triangles, func(v [3]int32) bool { return Winding(pick(points, v[:])) == 0 })
		checkCover(t, points, triangles, 1, 132-3-1.25)
	}
}

func TestCollinearPointsAreKept(t *testing.T) {
	triangles, apex := mustCover(t, 9, stepped)
	wantCount(t, triangles, 10)
	for i := range int32(12) {
		if _, ok := apex[[2]int32{i, (i + 1) % 12}]; !ok {
			t.Errorf("outline edge %d is not used", i)
		}
	}
	triangles, _ = mustCover(t, 8, stepped, square(1, 2))
	wantCount(t, triangles, 16)

	for _, repeated := range [][]geom.Vec2{slices.Insert(slices.Clone(stepped), 5, stepped[5]), append(slices.Clone(stepped), stepped[0])} {
		triangles, _ = mustCover(t, 9, repeated)
		wantCount(t, triangles, 10)
	}

	// Tilted, they are in line only to rounding, and must still make no sliver.
	triangles, err := Triangulate3(tilted(stepped), tilted(square(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	checkCover(t, slices.Concat(stepped, square(1, 2)), triangles, 1, 8)
}

func TestSeamsSpikesAndSharedEdges(t *testing.T) {
	seamed := ring(0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1)
	triangles, _ := mustCover(t, 8, seamed)
	wantCount(t, triangles, 8)
	mustCover(t, 4, ring(0, 0, 2, 0, 5, 0, 2, 0, 2, 2, 0, 2))
	mustCover(t, 7, square(0, 3), square(0, 1), ring(1, 0, 2, 0, 2, 1, 1, 1))
	mustCover(t, 9, square(0, 3), nil, ring(1, 1), ring(1, 2, 2, 2))
}

func TestBadPolygonsAreRefusedByName(t *testing.T) {
	for _, c := range []struct {
		name  string
		rings [][]geom.Vec2
		want  error
		place string
	}{
		{"bow tie", [][]geom.Vec2{bowTie}, ErrCrossing, "points 0 (0, 0) and 1 (4, 2) crosses the edge between points 2 (4, 0)"},
		{"figure of eight", [][]geom.Vec2{ring(0, 0, 2, 1, 4, 2, 4, 0, 2, 1, 0, 2)}, ErrOverlap, "edge"},
		{"hole outside", [][]geom.Vec2{square(0, 1), square(2, 3)}, ErrOverlap, "edge"},
		{"hole in a hole", [][]geom.Vec2{square(0, 9), square(1, 8), square(2, 3)}, ErrOverlap, "edge"},
		{"hole across the outline", [][]geom.Vec2{square(0, 2), square(1, 3)}, ErrCrossing, "edge"},
		{"twice round", [][]geom.Vec2{slices.Concat(square(0, 1), square(0, 1))}, ErrOverlap, "edge"},
		{"all hole", [][]geom.Vec2{square(0, 1), square(0, 1)}, ErrNoArea, ""},
		{"no points", [][]geom.Vec2{nil}, ErrNoArea, "0 points"},
		{"one position", [][]geom.Vec2{ring(0, 0, 0, 0, 0, 0)}, ErrNoArea, ""},
		{"in line", [][]geom.Vec2{ring(0, 0, 1, 1, 3, 3, 2, 2, 7, 7)}, ErrNoArea, ""},
		{"NaN", [][]geom.Vec2{ring(0, 0, 1, 0, math.NaN(), 1)}, ErrRange, "point 2"},
	} {
		_, err := Triangulate(c.rings[0], c.rings[1:]...)
		if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.place) {
			t.Errorf("%s: got %v, want %v at %q", c.name, err, c.want, c.place)
		}
	}
	if _, err := Triangulate3(tilted(bowTie)); !errors.Is(err, ErrCrossing) {
		t.Errorf("tilted bow tie: got %v", err)
	}
}

func TestRandomStarsAreDelaunay(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 600 {
		outline := star(random, 3+trial%70, geom.Vec2{X: 2}, 1, float64(trial%3)*0.45)
		if trial%2 == 0 {
			outline = reversed(outline)
		}
		triangles, apex := mustCover(t, Area(outline), outline)
		wantCount(t, triangles, len(outline)-2)
		checkDelaunay(t, outline, apex)

		triangles, err := Triangulate3(tilted(outline))
		if err != nil {
			t.Fatal(err)
		}
		checkDelaunay(t, outline, checkCover(t, outline, triangles, Winding(outline), Area(outline)))
	}
}

func TestManyHoles(t *testing.T) {
	for _, depth := range []float64{0, 0.25} {
		outline, holes := perforated(3000, depth)
		points, _ := concatenate(nil, nil, outline, holes)
		triangles, apex := mustCover(t, Area(outline, holes...), outline, holes...)
		wantCount(t, triangles, len(points)+2*len(holes)-2)
		checkDelaunay(t, points, apex)
	}
}

func TestLongEdgesPastManyPoints(t *testing.T) {
	for _, outline := range [][]geom.Vec2{slantedComb(2000), slitStrip(2000)} {
		triangles, apex := mustCover(t, Area(outline), outline)
		wantCount(t, triangles, len(outline)-2)
		checkDelaunay(t, outline, apex)
	}
}

func TestFacesThatAreNotFlat(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 300 {
		// A saddle over a regular polygon is simple along its normal, but often not along any axis.
		turn := geom.QuatFromRotationVector(geom.Vec3{X: 3 * random.Float64(), Y: 3 * random.Float64()})
		outline := star(random, 12, geom.Vec2{}, 1, 0)
		triangles, err := Triangulate3(mapped(outline, func(p geom.Vec2) geom.Vec3 { return turn.Rotate(geom.Vec3{X: p.X, Y: p.Y, Z: 9 * p.X * p.Y}) }))
		if err != nil {
			t.Fatal(err)
		}
		checkCover(t, outline, triangles, 1, 3)
	}
	step := []geom.Vec3{{}, {X: 4}, {X: 4, Y: 4}, {X: 4, Y: 4, Z: 1}, {X: 4, Y: 4}, {Y: 4}}
	if _, err := Triangulate3(step); !errors.Is(err, ErrOverlap) {
		t.Errorf("a point hidden behind another: got %v", err)
	}
}

func TestEveryScale(t *testing.T) {
	want, _ := mustCover(t, 8, stepped, square(1, 2))
	for _, scale := range []float64{0x1p-1000, 0x1p-300, 0x1p300, 0x1p490} {
		scaled := func(p geom.Vec2) geom.Vec2 { return p.Scale(scale) }
		got, err := Triangulate(mapped(stepped, scaled), mapped(square(1, 2), scaled))
		if err != nil {
			t.Fatal(err)
		}
		wantCount(t, got, len(want))
		checkCover(t, slices.Concat(stepped, square(1, 2)), got, 1, 8)
	}
}

// latticeWalk returns a few random points of a small lattice, which touch, repeat and line up in every way.
func latticeWalk(random *rand.Rand) []geom.Vec2 {
	outline := make([]geom.Vec2, 3+random.IntN(6))
	for i := range outline {
		outline[i] = geom.Vec2{X: float64(random.IntN(4)), Y: float64(random.IntN(4))}
	}
	return outline
}

func TestLatticeWalksAreCoveredOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	covered := 0
	for range 20000 {
		outline := latticeWalk(random)
		crosses := false
		for i, a := range outline {
			for j, c := range outline {
				b, d := outline[(i+1)%len(outline)], outline[(j+1)%len(outline)]
				crosses = crosses || geom.Orient2D(a, b, c)*geom.Orient2D(a, b, d) < 0 && geom.Orient2D(c, d, a)*geom.Orient2D(c, d, b) < 0
			}
		}
		triangles, err := Triangulate(outline)
		if errors.Is(err, ErrCrossing) && !crosses {
			t.Fatalf("%v: %v", outline, err)
		}
		if err == nil {
			checkCover(t, outline, triangles, Winding(outline), Area(outline))
			covered++
		}
	}
	if covered < 4000 {
		t.Errorf("only %d were covered", covered)
	}
}

func TestRegionOfRandomCells(t *testing.T) {
	const side = 9
	random := rand.New(rand.NewPCG(7, 8))
	var points []geom.Vec2
	for i := range (side + 1) * (side + 1) {
		points = append(points, geom.Vec2{X: float64(i % (side + 1)), Y: float64(i / (side + 1))})
	}
	for range 50 {
		var edges [][2]int32
		cells := 0
		for i := range int32(side * side) {
			if a := i + i/side; random.IntN(2) == 0 {
				edges = append(edges, [2]int32{a, a + 1}, [2]int32{a + 1, a + side + 2}, [2]int32{a + side + 2, a + side + 1}, [2]int32{a + side + 1, a})
				cells++
			}
		}
		random.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
		triangles, err := TriangulateRegion(points, edges)
		if err != nil {
			t.Fatal(err)
		}
		wantCount(t, triangles, 2*cells)
		checkCover(t, points, triangles, 1, float64(cells))
	}
}

func TestRegionKeepsInnerEdgesAndPoints(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 200 {
		points := append(square(-1, 21), ring(0, float64(random.IntN(20))+0.3, 20, float64(random.IntN(20))+0.41)...)
		for range 150 {
			points = append(points, geom.Vec2{X: 20 * random.Float64(), Y: 20 * random.Float64()})
		}
		triangles, err := TriangulateRegion(points, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {4, 5}, {5, 4}})
		if err != nil {
			t.Fatal(err)
		}
		wantCount(t, triangles, 2*len(points)-6)
		apex := checkCover(t, points, triangles, 1, 22*22)
		if _, ok := apex[[2]int32{4, 5}]; !ok {
			t.Fatal("the inner edge is missing")
		}
		delete(apex, [2]int32{4, 5})
		checkDelaunay(t, points, apex)
	}
	if _, err := TriangulateRegion(square(0, 1), [][2]int32{{0, 1}, {1, 2}}); err == nil || !strings.Contains(err.Error(), "point 2") {
		t.Errorf("open loop: got %v", err)
	}
	if _, err := TriangulateRegion(square(0, 1), [][2]int32{{0, 4}}); !errors.Is(err, ErrRange) {
		t.Errorf("missing point: got %v", err)
	}
}

func TestWarmTriangulatorAllocatesNothing(t *testing.T) {
	var triangulator Triangulator
	var triangles [][3]int32
	outline, hole, face := square(0, 3), square(1, 2), tilted(letterU)
	if n := allocs.Warm(func() {
		triangles, _ = triangulator.Append(triangles[:0], outline, hole)
		triangles, _ = triangulator.Append3(triangles, face)
	}); n != 0 || len(triangles) != 14 {
		t.Errorf("%v allocations and %d triangles, want 0 and 14", n, len(triangles))
	}
}

func TestTriangulateSameBits(t *testing.T) {
	outline, holes := perforated(1000, 0.2)
	flat, _ := Triangulate(outline, holes...)
	sloping, _ := Triangulate3(tilted(star(rand.New(rand.NewPCG(1, 1)), 200, geom.Vec2{}, 1, 0)))
	hash := fnv.New64a()
	fmt.Fprint(hash, flat, sloping)
	if got, want := hash.Sum64(), uint64(0x434aad34aaeb3a2f); got != want {
		t.Errorf("hash = %#x, want %#x", got, want)
	}
}
