// Package blueprint turns nodes that may be used many times, as in COLLADA and 3MF, into a tree in which each stands once.
package blueprint

import (
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/model"
)

const (
	maxNodes = 1_000_000
	// MaxDepth is the deepest that a reader may follow references.
	MaxDepth = 1000
)

// A Node may be the child of many. It must be whole before it is added to one.
type Node struct {
	Name   string
	Matrix *geom.Affine
	Mesh   *model.Mesh

	children []*Node
	// below counts the nodes under it with every use, up to just past the limit.
	below int
}

// Add gives the node a child.
func (n *Node) Add(child *Node) {
	n.children, n.below = append(n.children, child), min(n.below+1+child.below, maxNodes+1)
}

// Build gives an empty tree the node's children as its roots. It refuses at once what would be too large.
func (n *Node) Build(t *model.Tree) error {
	if n.below > maxNodes {
		return fmt.Errorf("the scene has over %d nodes with every use counted, which is the limit", maxNodes)
	}
	t.Nodes = make([]model.Node, 0, n.below)
	t.Roots = n.addChildren(t)
	return nil
}

func (n *Node) addChildren(t *model.Tree) (places []int) {
	for _, child := range n.children {
		place := len(t.Nodes)
		t.Nodes = append(t.Nodes, model.Node{Name: child.Name, Rest: model.Identity(), Mesh: child.Mesh})
		if child.Matrix != nil {
			t.Nodes[place].Matrix = new(*child.Matrix)
		}
		t.Nodes[place].Children = child.addChildren(t) // The list has room, so it does not move.
		places = append(places, place)
	}
	return places
}
