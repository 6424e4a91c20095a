package surface_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/meshio"
)

// BenchmarkScans times real meshes, with rays from all round aimed into their bounds.
func BenchmarkScans(b *testing.B) {
	for _, name := range []string{"spot.obj", "igea.ply"} {
		m, err := meshio.ReadFile(testfiles.Path(b, "meshes/"+name))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name+"/build", func(b *testing.B) {
			for b.Loop() {
				surface.New(m.Vertices, m.Triangles).PrepareRays()
			}
		})
		b.Run(name+"/ray", func(b *testing.B) {
			s, bounds, rng := surface.New(m.Vertices, m.Triangles).PrepareRays(), m.Bounds(), rand.New(rand.NewPCG(1, 1))
			rays := make([][2]geom.Vec3, 1<<17)
			for i := range rays {
				away := geom.Vec3{X: rng.NormFloat64(), Y: rng.NormFloat64(), Z: rng.NormFloat64()}.Unit()
				origin := bounds.Center().AddScaled(away, bounds.Size().Len())
				target := bounds.Min.Add(bounds.Size().Mul(geom.Vec3{X: rng.Float64(), Y: rng.Float64(), Z: rng.Float64()}))
				rays[i] = [2]geom.Vec3{origin, target.Sub(origin)}
			}
			for i := 0; b.Loop(); i++ {
				ray := &rays[i%len(rays)]
				s.Raycast(ray[0], ray[1], math.Inf(1))
			}
		})
	}
}
