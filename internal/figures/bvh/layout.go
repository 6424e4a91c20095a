package bvh

import (
	"errors"

	"github.com/scree3d/scree/geom"
)

// Layout is all that building a tree decides. The boxes follow from it and the items.
type Layout struct {
	// Used has the number of slots that each node fills, and Slots their contents, node after node.
	Used    []uint8
	Slots   []Ref
	Shallow bool
}

// Layout returns what [RestoreTriangles] needs.
func (t *Tree) Layout() Layout {
	l := Layout{Used: make([]uint8, len(t.nodes)), Shallow: t.shallow}
	for node := range t.nodes {
		children := t.Children(Ref(node))
		l.Used[node], l.Slots = uint8(len(children)), append(l.Slots, children...)
	}
	return l
}

var errLayout = errors.New("a tree does not hold each triangle once")

// check reports whether the layout is one tree, with each item in it once, that no traversal's stack overflows on.
func (l *Layout) check(items int) bool {
	if len(l.Used) == 0 || len(l.Slots) != items+len(l.Used)-1 {
		return false
	}
	// pending is 0 for a node that nothing refers to yet, and otherwise 1 more than the stack under it.
	seen, pending, slots := make([]bool, items), make([]uint8, len(l.Used)), l.Slots
	pending[0] = 1
	for node, used := range l.Used {
		if used == 0 || used > Width || int(used) > len(slots) || pending[node] == 0 || pending[node]-1+used > stackSize {
			return false
		}
		for _, child := range slots[:used] {
			switch item, isItem := child.Item(); {
			case isItem && int(item) < items && !seen[item]:
				seen[item] = true
			case int(child) > node && int(child) < len(pending) && pending[child] == 0:
				pending[child] = pending[node] + used - 1
			default:
				return false
			}
		}
		slots = slots[used:]
	}
	return len(slots) == 0
}

// RestoreTriangles returns the tree that [BuildTriangles] did, in one pass. It measures the boxes
// again, so any layout that it accepts answers queries rightly.
func RestoreTriangles(vertices []geom.Vec3, triangles [][3]int32, l Layout) (*Tree, error) {
	if len(triangles) == 0 || !l.check(len(triangles)) {
		return nil, errLayout
	}
	t, points := overVertices(vertices, triangles)
	t.nodes, t.shallow = make([]node, len(l.Used)), l.Shallow
	boxes, end := make([]cells, len(l.Used)), len(l.Slots)
	for at := len(l.Used) - 1; at >= 0; at-- {
		n, used, whole := &t.nodes[at], int(l.Used[at]), noCells
		for slot, child := range l.Slots[end-used : end] {
			var box cells
			if item, isItem := child.Item(); isItem {
				box.enclose3(points, &triangles[item])
			} else {
				box = boxes[child]
			}
			n.set(slot, &box, child)
			whole.grow(&box)
		}
		for slot := used; slot < Width; slot++ {
			for plane := range n.planes {
				n.planes[plane][slot] = emptyNode.planes[plane][0]
			}
		}
		boxes[at], end = whole, end-used
	}
	return t, nil
}
