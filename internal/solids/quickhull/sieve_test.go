package quickhull

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
)

func TestSieveDropsOnlyInnerPoints(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	turn := geom.QuatFromAxisAngle(geom.Vec3{X: 1, Y: 2, Z: 3}, 0.7)
	var b Builder
	for trial := range 24 {
		points := make([]geom.Vec3, leastSieved+random.IntN(2000))
		for i := range points {
			p := geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
			lattice := geom.Vec3{X: float64(random.IntN(20)), Y: float64(random.IntN(20)), Z: float64(random.IntN(20))}
			points[i] = [...]geom.Vec3{p, p.Unit().Scale(random.Float64()), lattice, turn.Rotate(lattice),
				turn.Rotate(p.With(1, 0.02*p.Y)), p.Scale(1e-3).Add(geom.Vec3{X: 1e6})}[trial%6]
		}
		outer := b.sift(points)
		if outer == nil {
			t.Fatalf("trial %d: nothing is dropped", trial)
		}
		b.build(points)
		for _, triangle := range b.AppendTriangles(nil) {
			for _, v := range triangle.Vertices {
				if _, kept := slices.BinarySearch(outer, v); !kept {
					t.Fatalf("trial %d: the corner %v is dropped", trial, points[v])
				}
			}
		}
	}
}
