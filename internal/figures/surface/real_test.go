package surface_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
)

// BenchmarkTown times level rays from head height: at the town as one mesh, and as the bodies of a world.
func BenchmarkTown(b *testing.B) {
	name, w := testfiles.Path(b, "levels/town/town_model.gltf"), physics.NewWorld(nil)
	m, err := meshio.ReadFile(name)
	if _, loadErr := levelio.Load(b.Context(), w, name); err != nil || loadErr != nil {
		b.Fatal(err, loadErr)
	}
	rays, rng := make([]geom.Ray, 1<<16), rand.New(rand.NewPCG(1, 1))
	for i := range rays {
		rays[i].Origin = m.Vertices[rng.IntN(len(m.Vertices))].Add(geom.Vec3{Y: 1.7})
		rays[i].Direction = geom.Vec3{X: rng.NormFloat64(), Y: rng.NormFloat64() / 5, Z: rng.NormFloat64()}.Unit()
	}
	b.Run("mesh", func(b *testing.B) {
		s := surface.New(m.Vertices, m.Triangles).PrepareRays()
		for i := 0; b.Loop(); i++ {
			s.Raycast(rays[i%len(rays)].Origin, rays[i%len(rays)].Direction, math.Inf(1))
		}
	})
	b.Run("world", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			w.Raycast(rays[i%len(rays)], math.Inf(1), nil)
		}
	})
}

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
