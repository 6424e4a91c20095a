package weld

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
)

func TestSetAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	coordinate := func() float64 { return math.Copysign(float64(random.IntN(12)), random.Float64()-0.5) }
	set, want := NewSet(0), map[geom.Vec3]int32{}
	for range 30000 {
		p := geom.Vec3{X: coordinate(), Y: coordinate(), Z: coordinate()}
		if _, ok := want[p]; !ok {
			if set.Find(p) != -1 {
				t.Fatalf("found %v before it was added", p)
			}
			want[p] = int32(len(want))
		}
		if got := set.Add(p); got != want[p] {
			t.Fatalf("%v is number %d, want %d", p, got, want[p])
		}
	}
}

func TestNearAgreesWithASearchOfAllPairs(t *testing.T) {
	const tolerance = 0.07
	random := rand.New(rand.NewPCG(3, 4))
	var points, want []geom.Vec3
	for range 2000 {
		p := geom.Vec3{X: 1e6 + random.Float64(), Y: random.Float64(), Z: -random.Float64()}
		points = append(points, p)
		if !slices.ContainsFunc(want, func(q geom.Vec3) bool { return p.Dist(q) <= tolerance }) {
			want = append(want, p)
		}
	}
	if got := Near(points, nil, tolerance); !slices.Equal(got, want) {
		t.Errorf("kept %d points, want %d", len(got), len(want))
	}
}
