package meshio

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/mesh"
)

type gltfModel struct{ file *gltf.File }

func parseGLTF(data []byte, open gltf.Opener) (model, error) {
	file, err := gltf.Parse(data, open)
	return gltfModel{file}, err
}

// below returns a part for each node with a mesh at or below the roots.
func (g gltfModel) below(roots []int) ([]Part, error) {
	instances, err := g.file.Instances(roots)
	if err != nil {
		return nil, err
	}
	parts := make([]Part, len(instances))
	for i, instance := range instances {
		for _, p := range instance.Mesh.Vertices {
			if !inRange(p) {
				return nil, fmt.Errorf("nodes[%d]: %w", instance.Node, outOfRange(p))
			}
		}
		parts[i] = Part{Name: g.file.NodeName(instance.Node), Mesh: instance.Mesh, Pivot: g.file.World[instance.Node].Offset}
	}
	return parts, nil
}

func (g gltfModel) scene() ([]Part, error) {
	roots, err := g.file.Roots()
	if err != nil {
		return nil, err
	}
	parts, err := g.below(roots)
	if err == nil && len(parts) == 0 {
		err = errNoGeometry
	}
	return parts, err
}

func (g gltfModel) whole() (*mesh.Mesh, error) {
	parts, err := g.scene()
	if err != nil {
		return nil, err
	}
	return weldInPlace(joinParts(parts)), nil
}

func (g gltfModel) parts() ([]Part, error) {
	parts, err := g.scene()
	for _, part := range parts {
		weldInPlace(part.Mesh)
	}
	return parts, err
}

// named looks in every scene, not just the default one.
func (g gltfModel) named(name string) (*mesh.Mesh, error) {
	hasGeometry := make([]bool, len(g.file.Nodes))
	for i, node := range g.file.Nodes {
		for j := i; node.Mesh != nil && j >= 0 && !hasGeometry[j]; j = g.file.Parents[j] {
			hasGeometry[j] = true
		}
	}
	var roots []int
	var names []string
	for i := range g.file.Nodes {
		if other := g.file.NodeName(i); other == name {
			roots = append(roots, i)
		} else if hasGeometry[i] {
			names = append(names, other)
		}
	}
	parts, err := g.below(roots)
	if err != nil {
		return nil, err
	}
	if len(parts) == 0 {
		return nil, noSuchName(name, names)
	}
	return weldInPlace(joinParts(parts)), nil
}

// buildGLTF makes a node of each part. Among several, those with no look of their own get a colour each.
func buildGLTF(parts []Part) (*gltf.Builder, error) {
	var builder gltf.Builder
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
