package bvh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/allocs"
)

func randomVec(rng *rand.Rand, size float64) geom.Vec3 {
	return geom.Vec3{X: rng.Float64() - 0.5, Y: rng.Float64() - 0.5, Z: rng.Float64() - 0.5}.Scale(2 * size)
}

func boxAround(center, half geom.Vec3) geom.Box {
	return geom.Box{Min: center.Sub(half), Max: center.Add(half)}
}

type layout struct {
	name   string
	center geom.Vec3
	size   float64
	boxes  []geom.Box
}

func layouts() []layout {
	rng := rand.New(rand.NewPCG(1, 2))
	all := []layout{
		{"one", geom.Vec3{}, 1, make([]geom.Box, 1)},
		{"nine", geom.Vec3{}, 1, make([]geom.Box, 9)},
		{"many", geom.Vec3{}, 10, make([]geom.Box, 2000)},
		{"far", geom.Vec3{X: 1e7, Y: -1e7}, 1, make([]geom.Box, 300)},
		{"tiny", geom.Vec3{}, 1e-50, make([]geom.Box, 300)},
		{"huge", geom.Vec3{}, 1e50, make([]geom.Box, 300)},
	}
	for _, l := range all {
		for i := range l.boxes {
			l.boxes[i] = boxAround(l.center.Add(randomVec(rng, l.size)), randomVec(rng, l.size/8).Abs())
		}
	}
	same := slices.Repeat([]geom.Box{boxAround(geom.Vec3{}, geom.Vec3{X: 1, Z: 1})}, 200)
	var graded []geom.Box
	for size := 1.0; size > 1e-7; size *= 0.97 {
		graded = append(graded, boxAround(randomVec(rng, size), randomVec(rng, size).Abs()))
	}
	return append(all, layout{"same", geom.Vec3{}, 1, same}, layout{"graded", geom.Vec3{}, 1, graded})
}

func boxGap(a, b geom.Box) float64 {
	gap := a.Min.Sub(b.Max).Max(b.Min.Sub(a.Max)).Max(geom.Vec3{})
	return math.Sqrt(gap.Dot(gap))
}

// entersBox returns when a ray first meets a box, or infinity.
func entersBox(origin, direction geom.Vec3, b geom.Box) float64 {
	enter, leave := 0.0, math.Inf(1)
	for _, s := range [3][4]float64{
		{origin.X, direction.X, b.Min.X, b.Max.X}, {origin.Y, direction.Y, b.Min.Y, b.Max.Y}, {origin.Z, direction.Z, b.Min.Z, b.Max.Z},
	} {
		if s[1] != 0 {
			t0, t1 := (s[2]-s[0])/s[1], (s[3]-s[0])/s[1]
			enter, leave = max(enter, min(t0, t1)), min(leave, max(t0, t1))
		} else if s[0] < s[2] || s[0] > s[3] {
			return math.Inf(1)
		}
	}
	if enter > leave {
		return math.Inf(1)
	}
	return enter
}

func TestOverlapsAreCompleteAndTight(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, l := range layouts() {
		tree := Build(l.boxes)
		everything := boxAround(geom.Vec3{}, geom.Vec3{X: math.Inf(1), Y: math.Inf(1), Z: math.Inf(1)})
		if got := len(tree.AppendOverlaps(nil, everything)); got != len(l.boxes) {
			t.Fatalf("%s: holds %d items of %d", l.name, got, len(l.boxes))
		}
		for round := range 60 {
			query := boxAround(l.center.Add(randomVec(rng, l.size)), randomVec(rng, l.size/4).Abs())
			if corner := l.boxes[round%len(l.boxes)].Max; round%2 == 0 {
				query = geom.Box{Min: corner, Max: corner}
			}
			found := tree.AppendOverlaps(nil, query)
			for i, box := range l.boxes {
				gap, reported := boxGap(box, query), slices.Contains(found, int32(i))
				if gap == 0 && !reported || gap > 1e-5*l.size && reported {
					t.Fatalf("%s: item %d is %g away, reported %v", l.name, i, gap, reported)
				}
			}
		}
	}
}

func TestSweepsMeetEveryBoxOnTheirWay(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, l := range layouts() {
		tree := Build(l.boxes)
		for round := range 200 {
			target := l.boxes[round%len(l.boxes)].Min
			origin := l.center.Add(randomVec(rng, l.size*[]float64{1, 3, 1e6}[round%3]))
			if round%4 == 0 {
				origin.Y = target.Y
			}
			if round%50 == 0 {
				origin = target
			}
			var half geom.Vec3
			if round%5 == 0 {
				half = randomVec(rng, l.size/4).Abs()
			}
			direction, seen := target.Sub(origin), make([]bool, len(l.boxes))
			enters := func(i int32) float64 {
				return entersBox(origin, direction, geom.Box{Min: l.boxes[i].Min.Sub(half), Max: l.boxes[i].Max.Add(half)})
			}
			tree.Sweep(origin, half, direction, 1, func(i int32) float64 { seen[i] = true; return 1 })
			want, got := math.Inf(1), math.Inf(1)
			for i := range int32(len(l.boxes)) {
				if want = min(want, enters(i)); enters(i) <= 1 && !seen[i] {
					t.Fatalf("%s, round %d: missed item %d", l.name, round, i)
				}
			}
			tree.Sweep(origin, half, direction, got, func(i int32) float64 { got = min(got, enters(i)); return got })
			if got != want {
				t.Fatalf("%s, round %d: first hit at %g, want %g", l.name, round, got, want)
			}
		}
	}
}

func TestNearestFindsTheClosestBox(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for _, l := range layouts() {
		tree := Build(l.boxes)
		for range 50 {
			query := boxAround(l.center.Add(randomVec(rng, 2*l.size)), randomVec(rng, l.size/20).Abs())
			want, got := math.Inf(1), math.Inf(1)
			for _, box := range l.boxes {
				want = min(want, boxGap(box, query))
			}
			tree.Nearest(query, got, func(i int32) float64 { got = min(got, boxGap(l.boxes[i], query)); return got })
			if got != want {
				t.Fatalf("%s: nearest at %g, want %g", l.name, got, want)
			}
		}
	}
}

func TestUnusableBoxesAreLeftOut(t *testing.T) {
	unit := geom.Vec3{X: 1, Y: 1, Z: 1}
	boxes := []geom.Box{{Min: unit}, {Max: geom.Vec3{X: math.NaN()}}, {Max: unit}, {Max: geom.Vec3{Y: math.Inf(1)}}}
	if got := Build(boxes).AppendOverlaps(nil, geom.Box{Max: unit}); !slices.Equal(got, []int32{2}) {
		t.Errorf("got items %v, want only 2", got)
	}
	if got := Build(boxes[:2]).AppendOverlaps(nil, geom.Box{Max: unit}); len(got) != 0 {
		t.Errorf("an empty tree reported %v", got)
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	tree, found := Build(layouts()[2].boxes), make([]int32, 0, 2000)
	box := geom.Box{Max: geom.Vec3{X: 1, Y: 1, Z: 1}}
	visits := 0
	if n := allocs.Warm(func() {
		tree.AppendOverlaps(found, box)
		tree.Ray(geom.Vec3{}, box.Max, 9, func(int32) float64 { visits++; return 9 })
		tree.Nearest(box, 1, func(int32) float64 { visits++; return 1 })
	}); n != 0 || visits == 0 {
		t.Errorf("%v allocations in %d visits", n, visits)
	}
}
