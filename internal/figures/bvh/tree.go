package bvh

import (
	"math"
	"unsafe"

	"github.com/scree3d/scree/geom"
)

//go:generate go run ./kernels

// Width is the number of slots in a node.
const Width = 8

// ShallowNodes is the most nodes that a ray through a shallow tree meets on average.
const ShallowNodes = 32

const (
	// gridRadius bounds the coordinates of every stored box, in cells.
	gridRadius = 1 << 23
	// stackSize bounds the slots that a traversal has pending. Build sees to it.
	stackSize = 96
)

// node holds eight boxes side by side, so that one vector tests a plane of all.
// Used slots come first; the others hold an inverted infinite box.
type node struct {
	planes   [6][Width]float32 // low x, y, z, then high x, y, z, in cells
	children [Width]Ref
}

func (n *node) boxes() *slotBoxes { return (*slotBoxes)(unsafe.Pointer(&n.planes)) }

// Ref is the content of a slot: a node's number if positive, or the complement
// of an item if negative. Zero marks an unused slot, as node 0 is the root.
type Ref int32

// Item returns the item that r refers to, and false if r is a node.
func (r Ref) Item() (int32, bool) { return int32(^r), r < 0 }

// Tree is an immutable hierarchy of boxes. The zero Tree is empty.
type Tree struct {
	nodes   []node
	shallow bool
	bounds  geom.Box
	origin  geom.Vec3
	cell    float64 // a power of two
	perCell float64 // 1/cell
	// scale takes the space of the grid to that of the queries. It is one unless scaled is set.
	scale  geom.Vec3
	scaled bool
}

// Bounds returns the exact union of the boxes, or a zero box if there are none.
func (t *Tree) Bounds() geom.Box { return t.bounds }

// Nodes returns the number of nodes. A node's children have higher numbers than
// it has, so a loop from the last to the first works from the leaves up.
func (t *Tree) Nodes() int { return len(t.nodes) }

// Children returns the used slots of a node, which the caller must not change.
func (t *Tree) Children(node Ref) []Ref {
	n := &t.nodes[node]
	return n.children[:n.used()]
}

// Planes returns the boxes of a node's slots on the [Tree.Grid], which the caller must not
// change: their low X, Y and Z, then their high ones. An unused slot's is inverted and infinite.
func (t *Tree) Planes(node Ref) *[6][Width]float32 { return &t.nodes[node].planes }

// Grid returns the origin of the grid, and the inverse of the size of a cell.
func (t *Tree) Grid() (origin geom.Vec3, perCell float64) { return t.origin, t.perCell }

// Shallow reports whether rays meet so few boxes that it hardly pays to stop at
// the first hit. That is so for most single objects, and not for a forest.
func (t *Tree) Shallow() bool { return t.shallow }

func (n *node) used() int {
	count := Width
	for n.children[count-1] == 0 {
		count--
	}
	return count
}

// toGrid measures a point in cells from the tree's origin.
func (t *Tree) toGrid(p geom.Vec3) geom.Vec3 { return p.Sub(t.origin).Scale(t.perCell) }

// fitGrid centres the grid on the bounds and picks the smallest cell that holds them.
func (t *Tree) fitGrid() {
	t.origin = t.bounds.Min.Scale(0.5).Add(t.bounds.Max.Scale(0.5))
	above, below := t.bounds.Max.Sub(t.origin), t.origin.Sub(t.bounds.Min)
	radius := max(above.X, above.Y, above.Z, below.X, below.Y, below.Z)
	// A cell is never finer than the rounding of the coordinates themselves.
	radius = max(radius, 0x1p-26*largest(t.origin), 0x1p-400)
	_, exponent := math.Frexp(radius * (1 + 0x1p-16))
	t.cell = math.Ldexp(1.0/gridRadius, exponent)
	t.perCell, t.scale = 1/t.cell, unscaled
}

// largest returns the greatest magnitude among the components of v, or NaN if
// there is one. It compares bits, which takes no branch.
func largest(v geom.Vec3) float64 {
	return math.Float64frombits(max(math.Float64bits(v.X)<<1, math.Float64bits(v.Y)<<1, math.Float64bits(v.Z)<<1) >> 1)
}
