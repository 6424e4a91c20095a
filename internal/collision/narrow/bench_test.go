package narrow

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/testkit/allocs"
)

// trembling is a pair whose frame alternates between two, as in a settling pile.
type trembling struct {
	a, b   *form.Form
	frames [2]form.Frame
	cache  Cache
}

func tremblingPairs(rng *rand.Rand, next func() (a, b *form.Form, frame *form.Frame)) []trembling {
	pairs := make([]trembling, 512)
	for i := range pairs {
		a, b, frame := next()
		nudge := frameAt(randomVec(rng, -0.001, 0.001), geom.QuatFromRotationVector(randomVec(rng, -0.004, 0.004)))
		pairs[i] = trembling{a: a, b: b, frames: [2]form.Frame{*frame, frame.Mul(nudge)}}
	}
	return pairs
}

func stock(rng *rand.Rand, k kind) func() *form.Form {
	forms := make([]*form.Form, 32)
	for i := range forms {
		forms[i] = k.make(rng)
	}
	return func() *form.Form { return forms[rng.IntN(len(forms))] }
}

func runPairs(b *testing.B, pairs []trembling) {
	var w Workspace
	var patches []Patch
	for i := 0; b.Loop(); i++ {
		p := &pairs[i%len(pairs)]
		patches = w.AppendPatches(patches[:0], p.a, p.b, &p.frames[i/len(pairs)%2], 0.02, &p.cache)
	}
}

func BenchmarkConvex(b *testing.B) {
	rng := rand.New(rand.NewPCG(7, 7))
	for i, kindA := range kinds[:4] {
		for _, kindB := range kinds[:i+1] {
			for state, gap := range map[string]float64{"touching": -0.002, "apart": 0.08} {
				b.Run(kindA.name+"-"+kindB.name+"/"+state, func(b *testing.B) {
					pickA, pickB := stock(rng, kindA), stock(rng, kindB)
					runPairs(b, tremblingPairs(rng, func() (*form.Form, *form.Form, *form.Frame) {
						a, b := pickA(), pickB()
						return a, b, placed(rng, a, b, gap)
					}))
				})
			}
		}
	}
}

func BenchmarkStackedBoxes(b *testing.B) {
	rng, cube := rand.New(rand.NewPCG(8, 8)), form.NewBox(vec(0.5, 0.5, 0.5), 0)
	pairs := make([]trembling, 64)
	for i := range pairs {
		frame := frameAt(vec(float64(i&1)*1.1-0.55, 0.9999, float64(i&2)*0.55-0.55), geom.QuatFromRotationVector(randomVec(rng, -1e-5, 1e-5)))
		pairs[i] = trembling{a: cube, b: cube, frames: [2]form.Frame{*frame, *frame}}
	}
	runPairs(b, pairs)
}

func BenchmarkOnTerrain(b *testing.B) {
	rng, ground := rand.New(rand.NewPCG(9, 9)), terrain(100, 0.33, bumpy)
	for _, kind := range kinds[:4] {
		b.Run(kind.name, func(b *testing.B) {
			pick := stock(rng, kind)
			runPairs(b, tremblingPairs(rng, func() (*form.Form, *form.Form, *form.Frame) {
				body := pick()
				return ground, body, lowered(rng, ground, body, -0.002)
			}))
		})
	}
}

func TestWarmWorkspaceDoesNotAllocate(t *testing.T) {
	rng, ground := rand.New(rand.NewPCG(10, 10)), terrain(30, 0.33, bumpy)
	var pairs []trembling
	for _, kind := range kinds {
		body, other := kind.make(rng), rock(rng)
		twins := compoundOf(t, form.Child{Form: body}, form.Child{Form: body, Pose: geom.Pose{Position: vec(0.01, 0, 0)}})
		onGround, beside := *lowered(rng, ground, body, 0), *placed(rng, other, body, -0.01)
		pairs = append(pairs,
			trembling{a: ground, b: twins, frames: [2]form.Frame{onGround}},
			trembling{a: other, b: twins, frames: [2]form.Frame{beside}},
			trembling{a: other, b: body, frames: [2]form.Frame{beside}})
	}
	var w Workspace
	var patches []Patch
	if n := allocs.Warm(func() {
		patches = patches[:0]
		for i := range pairs {
			frame := pairs[i].frames[0]
			patches = w.AppendPatches(patches, pairs[i].a, pairs[i].b, &frame, 0.02, nil)
		}
	}); n != 0 || len(patches) < len(pairs) {
		t.Errorf("%v allocations for %d patches", n, len(patches))
	}
}
