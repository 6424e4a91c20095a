package gltf

import (
	"maps"
	"slices"
	"strings"

	"github.com/scree3d/scree/mesh"
)

// AddRepainted adds a mesh that shares the vertices of another, but whose first
// few primitives have another material and no colours. It returns its index.
func (b *Builder) AddRepainted(original, primitives int, material mesh.Material) int {
	out := b.Meshes[original]
	out.Primitives = slices.Clone(out.Primitives)
	for i := range out.Primitives[:primitives] {
		p := &out.Primitives[i]
		p.Attributes = maps.Clone(p.Attributes)
		maps.DeleteFunc(p.Attributes, func(name string, _ int) bool { return strings.HasPrefix(name, "COLOR_") })
		b.dress(p, material)
	}
	b.Meshes = append(b.Meshes, out)
	return len(b.Meshes) - 1
}
