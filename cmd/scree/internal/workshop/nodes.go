package workshop

import (
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// A Node is something in a file that can be read by itself: a node of a tree, an OBJ object or group, or an STL solid.
type Node struct {
	// Name picks it in a [Reading]. It is "#" and the node's number if the file gives it no name of its own.
	Name string
	// Label is what the file calls it, which may be nothing, or what it calls others too.
	Label string
	Depth int
}

// Nodes lists the nodes that have a mesh at or below them, depth first. A file that is one thing has none.
func (m Model) Nodes() (nodes []Node) {
	m.lock.Lock()
	defer m.lock.Unlock()
	tree, err := m.file.Tree()
	if err != nil || len(tree.Roots) == 0 {
		return nil // What is wrong may lie outside the scene, which can still be read whole.
	}
	order, parents := tree.Descendants(tree.Roots...), tree.Parents()
	meshes, uses, total := make([]int, len(tree.Nodes)), map[string]int{}, 0
	for _, i := range slices.Backward(order) {
		if tree.Nodes[i].Mesh != nil {
			meshes[i]++
			total++
		}
		if parents[i] >= 0 {
			meshes[parents[i]] += meshes[i]
		}
	}
	for i := range tree.Nodes {
		uses[tree.Nodes[i].Label()]++
	}
	depths := make([]int, len(tree.Nodes))
	for _, i := range order {
		// One that only holds all the others is the whole again.
		if meshes[i] == 0 || meshes[i] == total && (total == 1 || tree.Nodes[i].Mesh == nil) {
			continue
		}
		// Nor does one with no name add anything to the only mesh below it.
		if meshes[i] == 1 && tree.Nodes[i].Mesh == nil && tree.Nodes[i].Name == "" {
			for _, child := range tree.Nodes[i].Children {
				depths[child] = depths[i]
			}
			continue
		}
		node := Node{Name: tree.Nodes[i].Label(), Label: tree.Nodes[i].Label(), Depth: depths[i]}
		if node.Label == "" || uses[node.Label] > 1 {
			node.Name = "#" + strconv.Itoa(i)
		}
		for _, child := range tree.Nodes[i].Children {
			depths[child] = node.Depth + 1
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// numberedNode returns the node that a reading picks by number, if looking it up by name has failed. The lock must be held.
func (m Model) numberedNode(failure error) (tree *model.Tree, node int, ok bool) {
	digits, isMarked := strings.CutPrefix(m.Node, "#")
	node, err := strconv.Atoi(digits)
	if failure == nil || !isMarked || err != nil {
		return nil, 0, false
	}
	if tree, err = m.file.Tree(); err != nil || node < 0 || node >= len(tree.Nodes) {
		return nil, 0, false
	}
	return tree, node, slices.ContainsFunc(tree.Descendants(node), func(i int) bool { return tree.Nodes[i].Mesh != nil })
}

// Parts returns the separate meshes that make up what is read, or nil if it is one.
func (m Model) Parts() (parts []*mesh.Mesh) {
	if m.HasTree() {
		if instances, err := m.instances(); err == nil && len(instances) > 1 {
			parts, _ = model.Expand(instances) // Points reports what is wrong.
		}
	} else if m.Node == "" {
		m.lock.Lock()
		named, _ := m.file.Parts()
		m.lock.Unlock()
		for _, part := range named {
			parts = append(parts, part.Mesh)
		}
	}
	if len(parts) < 2 {
		return nil
	}
	for i, part := range parts {
		parts[i] = part.Transformed(m.frame())
	}
	return parts
}

// countSolids returns the number of parts if each is a clean solid by itself, and otherwise zero.
func countSolids(parts []*mesh.Mesh) int {
	if slices.ContainsFunc(parts, func(part *mesh.Mesh) bool { return len(part.Triangles) == 0 || len(part.Diagnose().Problems) > 0 }) {
		return 0
	}
	return len(parts)
}
