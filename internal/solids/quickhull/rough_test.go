package quickhull

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
)

func TestRoughHullIsClosedAndLeavesOutOnlySlack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var b Builder
	for trial := range 300 {
		points := make([]geom.Vec3, 4+random.IntN(300))
		for i := range points {
			p := geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
			points[i] = [...]geom.Vec3{p, p.Unit(), {X: float64(i % 3), Y: float64(i / 3 % 4), Z: float64(random.IntN(3))},
				p.With(1, 1e-3*p.Y), p.With(2, 1e-9*p.Z), p.With(0, 1)}[trial%6].Add(geom.Vec3{X: 100})
		}
		slack, want := 0.05*float64(trial/6%3), b.Build(points)
		if got := b.BuildRough(points, slack); got != want {
			t.Fatalf("trial %d: dimension %d, want %d", trial, got, want)
		} else if got < 3 {
			continue
		}
		triangles, used, step := b.AppendTriangles(nil), map[int32]bool{}, b.Bounds().Size().Len()/latticeWidth
		for _, triangle := range triangles {
			v := triangle.Vertices
			used[v[0]], used[v[1]], used[v[2]] = true, true, true
			a, ab, ac := points[v[0]], points[v[1]].Sub(points[v[0]]), points[v[2]].Sub(points[v[0]])
			// Rounding tips a narrow face, and the more so as seen from afar.
			normal := ab.Cross(ac)
			tipping := 2 * step * (ab.Len() + ac.Len()) / normal.Len()
			for _, p := range points {
				if height := p.Sub(a).Dot(normal.Unit()); height > slack+3*step+tipping*p.Dist(a) {
					t.Fatalf("trial %d: a point is %v above a face", trial, height)
				}
			}
		}
		if len(triangles) != 2*len(used)-4 {
			t.Fatalf("trial %d: %d triangles on %d vertices", trial, len(triangles), len(used))
		}
	}
}
