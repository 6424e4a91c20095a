package gltf

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/model"
)

// AddTree adds the nodes and meshes of a tree that has no skins, copies or clips.
// If it is not in metres with Y up, it goes under a node that makes it so.
func (b *Builder) AddTree(t *model.Tree) {
	meshes, places := map[*model.Mesh]*int{}, make([]int, len(t.Nodes))
	placesOf := func(nodes []int) (added []int) {
		for _, i := range nodes {
			added = append(added, places[i])
		}
		return added
	}
	for _, i := range slices.Backward(t.Descendants(t.Roots...)) {
		n := &t.Nodes[i]
		node := Node{Name: n.Name, Children: placesOf(n.Children), Extras: n.Extras}
		if n.Mesh != nil {
			node.Mesh = remember(&meshes, n.Mesh, func() *int { return b.AddMesh(n.Mesh.Name, n.Mesh.Surface, nil) })
		}
		places[i] = b.addPlaced(node, n.Local())
	}
	if frame := t.Frame(); frame != geom.IdentityAffine() {
		b.addPlaced(Node{Name: "model", Children: placesOf(t.Roots)}, frame)
	}
}

// addPlaced adds a node with a transform. A glTF node cannot shear, so for that it gets a second one within it.
func (b *Builder) addPlaced(node Node, local geom.Affine) int {
	transform, first := factored(local)
	if first != (geom.Quat{}) {
		inner := Node{Mesh: node.Mesh, Children: node.Children}
		inner.SetPose(geom.Pose{Rotation: first})
		node.Mesh, node.Children = nil, []int{b.AddNode(inner)}
	}
	node.setTransform(transform)
	return b.AddNode(node)
}
