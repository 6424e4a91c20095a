package rigid

import (
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/mesh"
)

// Looks adds the looks of levels to a document, with each mesh once.
type Looks struct {
	*gltf.Builder
	meshes map[*mesh.Mesh]*int
}

// Add gives each look a node, and returns those.
func (l *Looks) Add(name string, looks []level.Look) (nodes []int) {
	if l.meshes == nil {
		l.meshes = map[*mesh.Mesh]*int{}
	}
	for _, look := range looks {
		if l.meshes[look.Mesh] == nil {
			l.meshes[look.Mesh] = l.AddMesh(name, look.Mesh, nil)
		}
		nodes = append(nodes, l.AddPlaced(gltf.Node{Name: name, Mesh: l.meshes[look.Mesh]}, look.Transform))
	}
	return nodes
}
