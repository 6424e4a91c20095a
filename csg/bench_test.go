package csg_test

import (
	"testing"

	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// withTurnedCopy reads a model, and makes a copy that overlaps it.
func withTurnedCopy(t testing.TB, name string) (a, b *mesh.Mesh) {
	m, err := meshio.ReadFile(testfiles.Path(t, "meshes/"+name))
	if err != nil {
		t.Fatal(err)
	}
	a = &mesh.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}
	bounds, turn := a.Bounds(), geom.QuatFromRotationVector(vec(0.3, 0.5, 0.2))
	move := bounds.Center().Sub(turn.Rotate(bounds.Center())).AddScaled(vec(0.08, 0.05, -0.03), bounds.Size().Len())
	return a, a.Transformed(geom.Pose{Position: move, Rotation: turn}.Affine())
}

func BenchmarkSubtract(b *testing.B) {
	for _, name := range []string{"spot.obj", "fandisk.off", "fertility.off", "igea.ply"} {
		b.Run(name, func(b *testing.B) {
			first, second := withTurnedCopy(b, name)
			for b.Loop() {
				if _, err := csg.Subtract(b.Context(), first, second, &csg.Options{Threads: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
