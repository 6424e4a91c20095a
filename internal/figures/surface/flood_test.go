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
	if !canFlood() {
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
			outcome := s.flood(&got, &origin, &direction, limit)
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

func TestDistrictsFindTheSameHitAsTheOrderedWalk(t *testing.T) {
	if !canFlood() {
		t.Skip("this build has no flood")
	}
	rng := rand.New(rand.NewPCG(5, 5))
	for name, spread := range map[string]float64{"props far apart": 900, "a thicket": 2} {
		ground := 2 * spread
		vertices, triangles := []geom.Vec3{{X: -ground, Z: -ground}, {Z: ground}, {X: ground, Z: -ground}}, [][3]int32{{0, 1, 2}}
		for range 150 {
			prop, faces := torus(10)
			if spread < 10 {
				prop, faces = lattice(rng, 100)
			}
			at, first := randomVec(rng, spread), int32(len(vertices))
			for _, v := range prop {
				vertices = append(vertices, v.Scale(min(0.6, 90/spread)).Add(at))
			}
			for _, f := range faces {
				triangles = append(triangles, [3]int32{f[0] + first, f[1] + first, f[2] + first})
			}
		}
		s := New(vertices, triangles).PrepareRays()
		if spread < 10 && len(s.table.tops) < 2 {
			t.Fatalf("%s has %d districts", name, len(s.table.tops))
		}
		var outcomes [3]int
		for range 4000 {
			target := vertices[rng.IntN(len(vertices))].Lerp(vertices[rng.IntN(len(vertices))], float64(rng.IntN(2))*1e-6)
			direction, limit := randomVec(rng, 10), []float64{math.Inf(1), 1, 0.7}[rng.IntN(3)]
			origin := target.Sub(direction)
			var got Hit
			outcome := s.flood(&got, &origin, &direction, limit)
			outcomes[outcome]++
			if want, found := s.raycastInOrder(origin, direction, limit); outcome != floodGaveUp && (found != (outcome == floodHit) || found && got != want) {
				t.Fatalf("%s, from %v along %v to %v: outcome %d, %+v; want %+v, %v", name, origin, direction, limit, outcome, got, want, found)
			}
		}
		if min(outcomes[floodHit], outcomes[floodMissed]) < 400 {
			t.Errorf("%s: the misses, hits and refusals are %v", name, outcomes)
		}
	}
}

// Rounding leaves such a ray just off the plane, where the weights of every triangle are mostly noise.
func TestRayAlongATiltedFloorHitsOnlyWhereItIs(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	hits := 0
	for range 20 {
		u, v := randomVec(rng, 1), randomVec(rng, 1)
		on := func(x, y float64) geom.Vec3 { return u.Scale(x).AddScaled(v, y) }
		var vertices []geom.Vec3
		var triangles [][3]int32
		for i := range int32(36) {
			x, y := float64(i%6), float64(i/6)
			vertices, triangles = append(vertices, on(x, y), on(x+0.5, y), on(x, y+0.5)), append(triangles, [3]int32{3 * i, 3*i + 1, 3*i + 2})
		}
		s := New(vertices, triangles).PrepareRays()
		for range 500 {
			origin, direction := on(6*rng.Float64(), -1), on(rng.NormFloat64(), 1)
			ray := NewRay(origin, direction)
			for triangle := range int32(len(triangles)) {
				a, b, c := s.Corners(triangle)
				if hit, ok := ray.Intersect(a, b, c, math.Inf(1)); ok {
					hits++
					if at := a.AddScaled(b.Sub(a), hit.U).AddScaled(c.Sub(a), hit.V); at.Dist(origin.AddScaled(direction, hit.T)) > 1e-8 {
						t.Fatalf("from %v along %v, the hit %+v is not on the ray", origin, direction, hit)
					}
				}
			}
			got, _ := s.Raycast(origin, direction, math.Inf(1))
			if want, _ := s.raycastInOrder(origin, direction, math.Inf(1)); got != want {
				t.Fatalf("from %v along %v: %+v, want %+v", origin, direction, got, want)
			}
		}
	}
	if hits < 100 {
		t.Errorf("only %d hits", hits)
	}
}
