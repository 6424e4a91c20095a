package bvh

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
)

func TestVectorWalkHasSameBitsAsGo(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	for _, l := range layouts() {
		tree := Build(l.boxes)
		for range 50 {
			var vector walk
			if _, _, ok := vector.aim(tree, l.center.Add(randomVec(rng, l.size)), geom.Vec3{}, randomVec(rng, l.size)); !ok {
				continue
			}
			vector.limit = gridRadius
			for plain := vector; ; vector.limit, plain.limit = vector.limit*0.95, plain.limit*0.95 {
				got, want := advance(tree.nodes, &vector), advanceGo(tree.nodes, &plain)
				if got != want {
					t.Fatalf("%s: reached %d, want %d", l.name, got, want)
				}
				if got == 0 {
					break
				}
			}
			low := randomVec(rng, gridRadius)
			query := [6]float32{float32(low.X), float32(low.Y), float32(low.Z), gridRadius / 2, gridRadius / 2, gridRadius / 2}
			if got, want := overlapMask(&tree.nodes[0], &query), overlapMaskGo(&tree.nodes[0], &query); got != want {
				t.Fatalf("%s: mask %08b, want %08b", l.name, got, want)
			}
		}
	}
}
