package surface

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
)

var tilt = geom.QuatFromAxisAngle(geom.Vec3{X: 1, Y: 2, Z: 3}, 0.7)

func randomVec(rng *rand.Rand, size float64) geom.Vec3 {
	return geom.Vec3{X: rng.Float64() - 0.5, Y: rng.Float64() - 0.5, Z: rng.Float64() - 0.5}.Scale(2 * size)
}

// torus returns a tilted ring of radii 2 and 0.7, and 4*n*n triangles.
func torus(n int32) (vertices []geom.Vec3, triangles [][3]int32) {
	at := func(i, k int32) int32 { return i%(2*n)*n + k%n }
	for i := range 2 * n {
		for k := range n {
			round, tube := math.Pi*float64(i)/float64(n), 2*math.Pi*float64(k)/float64(n)
			r := 2 + 0.7*math.Cos(tube)
			vertices = append(vertices, tilt.Rotate(geom.Vec3{X: r * math.Cos(round), Y: r * math.Sin(round), Z: 0.7 * math.Sin(tube)}))
			triangles = append(triangles, [3]int32{at(i, k), at(i+1, k), at(i+1, k+1)}, [3]int32{at(i, k), at(i+1, k+1), at(i, k+1)})
		}
	}
	return vertices, triangles
}

func TestNoRayEscapesThroughAnEdgeOrVertex(t *testing.T) {
	s := New(torus(20)).PrepareRays()
	inside := tilt.Rotate(geom.Vec3{X: 2})
	for i := range s.Triangles {
		a, b, c := s.Corners(int32(i))
		for _, target := range []geom.Vec3{a, a.Lerp(b, 0.5), a.Lerp(c, 0.3)} {
			hit, ok := s.Raycast(inside, target.Sub(inside), math.Inf(1))
			if !ok || target.Dist(inside) < 1.2 && (!hit.Back || math.Abs(hit.T-1) > 1e-12) {
				t.Fatalf("towards %v: got %+v, %v", target, hit, ok)
			}
		}
	}
}

func TestQueriesMatchTryingEveryTriangle(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	vertices, triangles := torus(14)
	s := New(vertices, triangles[60:]) // with a slice cut out
	for range 500 {
		p := randomVec(rng, 3)
		direction := randomVec(rng, 2).Sub(p)
		ray := NewRay(p, direction)
		first, distance, angle, hits := math.Inf(1), math.Inf(1), 0.0, 0
		for i := range s.Triangles {
			a, b, c := s.Corners(int32(i))
			if hit, ok := ray.Intersect(a, b, c, math.Inf(1)); ok {
				first, hits = min(first, hit.T), hits+1
			}
			q, _, _ := NearestOnTriangle(p, a, b, c)
			distance = min(distance, q.Dist(p))
			angle += solidAngle(a.Sub(p), b.Sub(p), c.Sub(p))
		}
		if hit, ok := s.Raycast(p, direction, math.Inf(1)); ok != (hits > 0) || ok && hit.T != first {
			t.Fatalf("from %v: hit at %g, want %g", p, hit.T, first)
		}
		var got []float64
		s.EachHit(p, direction, math.Inf(1), func(hit Hit) { got = append(got, hit.T) })
		if len(got) != hits || hits > 0 && slices.Min(got) != first {
			t.Fatalf("from %v: hits %v, want %d from %g", p, got, hits, first)
		}
		winding := angle / (4 * math.Pi)
		if got := s.WindingNumber(p); math.Abs(got-winding) > 0.03 {
			t.Fatalf("at %v: winding number %g, want %g", p, got, winding)
		}
		if winding > 0.5 {
			distance = -distance
		}
		if got := s.SignedDistance(p); got != distance {
			t.Fatalf("at %v: distance %g, want %g", p, got, distance)
		}
	}
}

func TestNearestOnTriangleCannotBeImproved(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for round := range 5000 {
		p, a, b, c := randomVec(rng, 1), randomVec(rng, 1), randomVec(rng, 1), randomVec(rng, 1)
		switch round % 5 {
		case 0:
			c = a.Lerp(b, 3*rng.Float64()-1)
		case 1:
			b = a
		}
		q, u, v := NearestOnTriangle(p, a, b, c)
		if u < 0 || v < 0 || u+v > 1+1e-15 || q.Dist(a.AddScaled(b.Sub(a), u).AddScaled(c.Sub(a), v)) > 1e-14 {
			t.Fatalf("round %d: weights %g and %g do not give the point", round, u, v)
		}
		for _, corner := range []geom.Vec3{a, b, c} {
			if corner.Sub(q).Dot(p.Sub(q)) > 1e-12 {
				t.Fatalf("round %d: moving towards a corner gets nearer", round)
			}
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	vertices, triangles := torus(256)
	for b.Loop() {
		New(vertices, triangles).PrepareRays()
	}
}

func BenchmarkQueries(b *testing.B) {
	rng := rand.New(rand.NewPCG(3, 3))
	s := New(torus(256)).PrepareRays()
	for _, query := range []struct {
		name string
		run  func(p geom.Vec3)
	}{
		{"ray", func(p geom.Vec3) { s.Raycast(p.Scale(4), randomVec(rng, 2).AddScaled(p, -4), math.Inf(1)) }},
		{"nearest", func(p geom.Vec3) { s.Nearest(p, math.Inf(1)) }},
		{"winding", func(p geom.Vec3) { s.WindingNumber(p) }},
	} {
		b.Run(query.name, func(b *testing.B) {
			for b.Loop() {
				query.run(randomVec(rng, 2.5))
			}
		})
	}
}
