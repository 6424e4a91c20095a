package workshop

import (
	"context"
	"fmt"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// Patterns are the ways to break a model.
var Patterns = Table[fracture.Pattern]{{"voronoi", fracture.Voronoi}, {"radial", fracture.Radial}}

// PieceNodes names the pieces of a model, and gives them pivots. With an engine, each also gets a collider within some limits,
// whose Progress is told of them all. It returns their volume too.
func PieceNodes(ctx context.Context, pieces []*mesh.Mesh, engine string, limits decompose.Options) (nodes []meshio.Part, volume float64, err error) {
	progress := limits.Progress
	limits.Progress = nil
	for i, piece := range pieces {
		group := []meshio.Part{{Name: fmt.Sprintf("piece%d", i), Mesh: piece}}
		if engine != "" {
			if progress != nil {
				progress(float64(i) / float64(len(pieces)))
			}
			collider, err := decompose.Mesh(ctx, piece, &limits)
			if err != nil {
				return nil, 0, fmt.Errorf("the collider of piece %d: %w", i, err)
			}
			group = meshio.ColliderParts(meshio.Engine(engine), group[0].Name, piece, collider.Meshes())
		}
		mass := piece.MassProperties(1)
		for k := range group {
			group[k].Pivot = mass.Center
		}
		nodes, volume = append(nodes, group...), volume+mass.Volume
	}
	return nodes, volume, nil
}
