package surface

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
)

// lattice returns triangles with corners on a small grid, full of ties, repeats and slivers.
func lattice(rng *rand.Rand, count int) (vertices []geom.Vec3, triangles [][3]int32) {
	for i := range 125 {
		vertices = append(vertices, geom.Vec3{X: float64(i%5 - 2), Y: float64(i/5%5 - 2), Z: float64(i/25 - 2)})
	}
	for range count {
		first := rng.Int32N(94)
		near := func() int32 { return first + rng.Int32N(2) + 5*rng.Int32N(2) + 25*rng.Int32N(2) }
		triangles = append(triangles, [3]int32{near(), near(), near()})
	}
	return vertices, triangles
}

func TestFloodFindsTheSameHitAsTheOrderedWalk(t *testing.T) {
	if !canFlood {
		t.Skip("this build has no flood")
	}
	rng := rand.New(rand.NewPCG(4, 4))
	var outcomes [3]int
	for round := range 40 {
		vertices, triangles := lattice(rng, 1+round*round/4)
		if round%4 == 3 {
			vertices, triangles = torus(int32(round))
		}
		scale, shift := []float64{1, 0x1p-12, 1e4}[round%3], geom.Vec3{X: []float64{0, 0, 0, 1e6, 64}[round%5]}
		for i := range vertices {
			vertices[i] = vertices[i].Scale(scale).Add(shift)
		}
		s := New(vertices, triangles).PrepareRays()
		if s.table.words == nil {
			t.Fatalf("round %d has no table", round)
		}
		point := func() geom.Vec3 {
			if rng.IntN(3) == 0 {
				return randomVec(rng, scale*math.Pow(4, 1+4*rng.Float64())).Add(shift)
			}
			return vertices[rng.IntN(len(vertices))].Lerp(vertices[rng.IntN(len(vertices))], float64(rng.IntN(5)-1)/2)
		}
		for range 1000 {
			origin := point()
			direction := point().Sub(origin).Scale([]float64{1, 1, 1, -1, 1e-5, 1e5, 1e-300, math.NaN()}[rng.IntN(8)])
			limit := []float64{math.Inf(1), math.Inf(1), 1, 0.5, 0, math.Copysign(0, -1), 1e300}[rng.IntN(7)]
			var got Hit
			outcome := flood(&got, &s.table, origin, direction, limit)
			outcomes[outcome]++
			want, found := s.raycastInOrder(origin, direction, limit)
			if outcome != floodGaveUp && (found != (outcome == floodHit) || found && got != want) {
				t.Fatalf("round %d, from %v along %v to %v: outcome %d, %+v; want %+v, %v", round, origin, direction, limit, outcome, got, want, found)
			}
		}
	}
	if min(outcomes[0], outcomes[1], outcomes[2]) < 4000 {
		t.Errorf("the misses, hits and refusals are %v", outcomes)
	}
}
