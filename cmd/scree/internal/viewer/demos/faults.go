package demos

import (
	"context"
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/model"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// faults is the page that any dropped model gets. What it shows comes from:
//
//	mass := m.MassProperties(1000)
//	problems := m.Diagnose().Problems
//	repaired, mended := m.Repaired(nil)
func faults(ctx context.Context) (stage.Stage, error) {
	whole := knot()
	bounds := whole.Bounds()
	index := must(mesh.NewIndex(whole))
	facing := func(x, y float64) geom.Vec3 {
		nearest, _ := index.Nearest(bounds.Center().Add(vec(x, y, 1)), math.Inf(1))
		return nearest.Point
	}
	hole, flipped := facing(1, 0.3), facing(-0.9, -0.6)

	damaged := &mesh.Mesh{Vertices: whole.Vertices}
	for _, t := range whole.Triangles {
		switch corner := whole.Vertices[t[0]]; {
		case corner.Dist(hole) < 0.14:
		case corner.Dist(flipped) < 0.14:
			damaged.Triangles = append(damaged.Triangles, [3]int32{t[0], t[2], t[1]})
		default:
			damaged.Triangles = append(damaged.Triangles, t)
		}
	}
	return model.OfMesh(ctx, "damaged knot", damaged.Welded(0), model.ShowAlone)
}
