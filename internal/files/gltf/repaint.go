package gltf

import (
	"maps"
	"slices"

	"github.com/scree3d/scree/mesh"
)

// AddRepainted adds a mesh that shares the vertices of another, but whose first
// few primitives have another material and no colours. It returns its index.
func (b *Builder) AddRepainted(original, primitives int, material mesh.Material) int {
	out := b.Meshes[original]
	out.Primitives = slices.Clone(out.Primitives)
	for i := range out.Primitives[:primitives] {
		p := &out.Primitives[i]
		p.Material, p.Attributes = new(b.addMaterial(material, false)), maps.Clone(p.Attributes)
		delete(p.Attributes, "COLOR_0")
	}
	b.Meshes = append(b.Meshes, out)
	return len(b.Meshes) - 1
}
