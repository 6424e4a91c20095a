package meshio

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
)

// buildGLTF makes a node of each part. Among several, those with no look of their own get a colour each.
func buildGLTF(parts []Part) (*gltf.Builder, error) {
	var builder gltf.Builder
	holder := -1 // the last part that is not attached
	for i, part := range parts {
		var options gltf.MeshOptions
		if len(parts) > 1 {
			options.Color = gltf.PartColor(i)
		}
		local, pivot := part.Mesh, pivotOf(part)
		if pivot != (geom.Vec3{}) {
			local = local.Transformed(geom.Pose{Position: pivot.Neg()}.Affine())
		}
		if err := checkFits32(local); err != nil {
			return nil, fmt.Errorf("%s, seen from its pivot: %w", partName(parts, i), err)
		}
		node := gltf.Node{Name: partName(parts, i)}
		node.Mesh = builder.AddMesh(node.Name, local, &options)
		if part.Attached && holder >= 0 {
			pivot = pivot.Sub(pivotOf(parts[holder]))
			builder.Nodes[holder].Children = append(builder.Nodes[holder].Children, i)
		} else {
			holder = i
		}
		node.SetPose(geom.Pose{Position: pivot})
		builder.AddNode(node)
	}
	return &builder, nil
}

// pivotOf gives a part with no pivot one at its middle if it is far from the origin for its size, and would
// lose digits there. A node's position is written in full, while its vertices are rounded to 32 bits.
func pivotOf(part Part) geom.Vec3 {
	const far = 1000
	bounds := part.Mesh.Bounds()
	rounds := func(p geom.Vec3) bool { return roundedTo32(p) != p }
	if part.Pivot == (geom.Vec3{}) && bounds.Center().Len() > far*bounds.Size().Len() && slices.ContainsFunc(part.Mesh.Vertices, rounds) {
		return bounds.Center()
	}
	return part.Pivot
}
