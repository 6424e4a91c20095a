package shape

import (
	"context"
	"slices"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/polygon"
)

// Solid returns a shape for a concave mesh that can move: convex parts that
// cover it, with the mesh's own mass properties and appearance. The mesh may be
// open or untidy. To learn how close the parts come, call [decompose.Mesh] yourself.
func Solid(ctx context.Context, m *mesh.Mesh, options *decompose.Options) (*Shape, error) {
	result, err := decompose.Mesh(ctx, m, options)
	if err != nil {
		return nil, err
	}
	parts := make([][]geom.Vec3, len(result.Parts))
	for i, part := range result.Parts {
		parts[i] = part.Vertices
	}
	solid, err := standIn(m, parts)
	if err != nil {
		return nil, err
	}
	mass, _, err := decompose.MassProperties(ctx, m, 1)
	if err != nil {
		return nil, err
	}
	return solid.WithMassProperties(mass)
}

// Extrusion returns exactly the prism of [mesh.Extrude], made of convex parts so that it can move.
func Extrusion(outline []geom.Vec2, holes [][]geom.Vec2, halfHeight float64) (*Shape, error) {
	prism, err := mesh.Extrude(outline, holes, halfHeight)
	if err != nil {
		return nil, err
	}
	pieces, err := polygon.ConvexPieces(outline, holes...)
	if err != nil {
		return nil, err
	}
	points := slices.Concat(outline, slices.Concat(holes...))
	parts := make([][]geom.Vec3, len(pieces))
	for i, piece := range pieces {
		for _, corner := range piece {
			p := points[corner]
			parts[i] = append(parts[i], geom.Vec3{X: p.X, Y: -halfHeight, Z: p.Y}, geom.Vec3{X: p.X, Y: halfHeight, Z: p.Y})
		}
	}
	return standIn(prism, parts)
}

// standIn returns the union of the hulls of parts, to be drawn as m. One part stays a convex shape.
func standIn(m *mesh.Mesh, parts [][]geom.Vec3) (union *Shape, err error) {
	children := make([]Child, len(parts))
	for i, points := range parts {
		if union, err = Hull(points); err != nil {
			return nil, err
		}
		children[i].Shape = union
	}
	if len(children) != 1 {
		if union, err = Compound(children); err != nil {
			return nil, err
		}
	}
	return union.WithAppearance(m)
}
