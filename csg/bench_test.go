package csg_test

import (
	"context"
	"testing"

	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/shape"
)

// withTurnedCopy reads a model, and makes a copy that overlaps it.
func withTurnedCopy(t testing.TB, name string) (a, b *mesh.Mesh) {
	m, err := meshio.ReadFile(testfiles.Path(t, "meshes/"+name))
	if err != nil {
		t.Fatal(err)
	}
	a = &mesh.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}
	return a, turnedCopy(a)
}

func turnedCopy(a *mesh.Mesh) *mesh.Mesh {
	bounds, turn := a.Bounds(), geom.QuatFromRotationVector(vec(0.3, 0.5, 0.2))
	move := bounds.Center().Sub(turn.Rotate(bounds.Center())).AddScaled(vec(0.08, 0.05, -0.03), bounds.Size().Len())
	return a.Transformed(geom.Pose{Position: move, Rotation: turn}.Affine())
}

// BenchmarkBoolean combines a model with a turned copy of itself. The first is generated, and the rest need SCREE_DATA.
func BenchmarkBoolean(b *testing.B) {
	for _, row := range []struct {
		name    string
		combine func(context.Context, *mesh.Mesh, *mesh.Mesh, *csg.Options) (*mesh.Mesh, error)
	}{{"ellipsoid", csg.Subtract}, {"spot.obj", csg.Subtract}, {"fandisk.off", csg.Union}, {"fertility.off", csg.Intersect}, {"igea.ply", csg.Subtract}} {
		b.Run(row.name, func(b *testing.B) {
			var first, second *mesh.Mesh
			if row.name == "ellipsoid" {
				first, _ = shape.Must(shape.Ellipsoid(vec(1, 0.7, 0.5))).Tessellate(0.001) // The tolerance is well within range.
				second = turnedCopy(first)
			} else {
				first, second = withTurnedCopy(b, row.name)
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := row.combine(b.Context(), first, second, &csg.Options{Threads: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
