package demos

import (
	"context"
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/model"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

// convexParts is the page that any dropped model gets. It calls decompose.Mesh with the sliders as its options:
//
//	result, err := decompose.Mesh(ctx, m, &decompose.Options{MaxParts: 16})
//	fmt.Println(len(result.Parts), result.Error)
func convexParts(ctx context.Context) (stage.Stage, error) {
	cylinder := func(radius, y float64) *mesh.Mesh {
		return moved(must(must(shape.Cylinder(radius, 0.05)).Tessellate(1e-4)), vec(0, y, 0), geom.Quat{})
	}
	grip := moved(torus(0.03, 0.007, 32, 12), vec(0.045, 0.052, 0), turn(xAxis, math.Pi/2))
	mug := must(csg.Subtract(context.Background(), must(csg.Union(context.Background(), cylinder(0.042, 0.05), grip, nil)), cylinder(0.036, 0.058), nil))
	return model.OfMesh(ctx, "mug", mug, model.ShowParts)
}
