package demos

import (
	"context"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/model"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
)

// hullBudgets is the page that any dropped model gets. It calls hull.New with the sliders as its options:
//
//	h, err := hull.New(m.Vertices, &hull.Options{MaxVertices: 32})
//	fmt.Println(len(h.Faces), h.Volume(), h.Error)
func hullBudgets(ctx context.Context) (stage.Stage, error) {
	return model.OfMesh(ctx, "knot", knot(), model.ShowHull)
}
