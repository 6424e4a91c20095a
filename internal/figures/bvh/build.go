package bvh

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/pages"
)

// Build returns a tree over boxes. A box that is inverted or not finite is left
// out, and no query reports it.
func Build(boxes []geom.Box) *Tree {
	var bounds geom.Box
	found := false
	for i := range boxes {
		switch box := &boxes[i]; {
		case !usable(box):
		case found:
			bounds = bounds.Union(*box)
		default:
			bounds, found = *box, true
		}
	}
	return BuildFunc(len(boxes), bounds, func(item int) geom.Box { return boxes[item] })
}

// BuildFunc is [Build] for a caller that would rather not store the boxes: it
// asks for each once. The bounds must be finite and enclose all the boxes.
//
// Items are split in two by the surface area heuristic until groups fit in a
// node, and the binary tree is then collapsed into the cheapest wide one.
func BuildFunc(count int, bounds geom.Box, boxOf func(item int) geom.Box) *Tree {
	t := &Tree{bounds: bounds}
	t.fitGrid()
	b := builder{entries: make([]entry, 0, count)}
	for item := range count {
		if box := boxOf(item); usable(&box) {
			b.entries = append(b.entries, entry{cells: t.enclose(&box), item: int32(item)})
		}
	}
	return b.finish(t)
}

// BuildTriangles returns a tree over the boxes of triangles, whose corners must
// be finite.
func BuildTriangles(vertices []geom.Vec3, triangles [][3]int32) *Tree {
	if len(triangles) == 0 {
		return &Tree{}
	}
	t, points := overVertices(vertices, triangles)
	b := builder{entries: pages.Make[entry](len(triangles), len(triangles))}
	for i := range triangles {
		b.entries[i].item = int32(i)
		b.entries[i].enclose3(points, &triangles[i])
	}
	return b.finish(t)
}

// A spot is where a vertex is on the grid, as the low plus the high of each side of its box. That
// is one or two cells wide, so the sum says both, in half the memory.
type spot [3]int32

// enclose3 makes c the box round a triangle.
func (c *cells) enclose3(points []spot, corners *[3]int32) {
	p, q, r := &points[corners[0]], &points[corners[1]], &points[corners[2]]
	c.low[0], c.high[0] = (min(p[0], q[0], r[0])-1)>>1, max(p[0], q[0], r[0])>>1+1
	c.low[1], c.high[1] = (min(p[1], q[1], r[1])-1)>>1, max(p[1], q[1], r[1])>>1+1
	c.low[2], c.high[2] = (min(p[2], q[2], r[2])-1)>>1, max(p[2], q[2], r[2])>>1+1
}

// overVertices returns a tree with no nodes whose grid fits the triangles, and where on it their vertices are.
func overVertices(vertices []geom.Vec3, triangles [][3]int32) (*Tree, []spot) {
	used := make([]bool, len(vertices))
	for _, corners := range triangles {
		used[corners[0]], used[corners[1]], used[corners[2]] = true, true, true
	}
	t := &Tree{bounds: geom.EmptyBox()}
	for i, v := range vertices {
		if used[i] && !t.bounds.Contains(v) {
			t.bounds = t.bounds.Include(v)
		}
	}
	t.fitGrid()
	points := make([]spot, len(vertices))
	for i, v := range vertices {
		if used[i] {
			p := t.toGrid(v)
			points[i][0], points[i][1], points[i][2] = down(p.X)-down(-p.X), down(p.Y)-down(-p.Y), down(p.Z)-down(-p.Z)
		}
	}
	return t, points
}

// finish gives t the nodes over the builder's entries.
func (b *builder) finish(t *Tree) *Tree {
	if len(b.entries) == 0 {
		return &Tree{}
	}
	b.branches = pages.Make[branch](0, len(b.entries)*3/8+1)
	if t.nodes = b.build(); b.pending > stackSize {
		b.balanced = true
		t.nodes = b.build()
	}
	// A ray through the root meets a node with a chance in proportion to its area.
	root := &b.branches[0]
	t.shallow = !b.balanced && root.cost[0] <= ShallowNodes*b.weight(root)
	return t
}

func usable(b *geom.Box) bool {
	const limit = math.MaxFloat64
	return -limit <= b.Min.X && b.Min.X <= b.Max.X && b.Max.X <= limit &&
		-limit <= b.Min.Y && b.Min.Y <= b.Max.Y && b.Max.Y <= limit &&
		-limit <= b.Min.Z && b.Min.Z <= b.Max.Z && b.Max.Z <= limit
}

// cells is a box on the grid. Integers make its unions free of branches.
type cells struct{ low, high [3]int32 }

var noCells = cells{
	low:  [3]int32{gridRadius, gridRadius, gridRadius},
	high: [3]int32{-gridRadius, -gridRadius, -gridRadius},
}

// down rounds a coordinate from toGrid down to the grid.
func down(x float64) int32 {
	// The shift makes truncation round down, and the slack covers toGrid's rounding.
	const slack = 0x1p-16
	return int32(x+(gridRadius-slack)) - gridRadius
}

// enclose rounds a box outwards to the grid.
func (t *Tree) enclose(box *geom.Box) cells {
	low, high := t.toGrid(box.Min), t.toGrid(box.Max)
	return cells{
		low:  [3]int32{down(low.X), down(low.Y), down(low.Z)},
		high: [3]int32{-down(-high.X), -down(-high.Y), -down(-high.Z)},
	}
}

func (c *cells) grow(o *cells) {
	c.low[0], c.low[1], c.low[2] = min(c.low[0], o.low[0]), min(c.low[1], o.low[1]), min(c.low[2], o.low[2])
	c.high[0], c.high[1], c.high[2] = max(c.high[0], o.high[0]), max(c.high[1], o.high[1]), max(c.high[2], o.high[2])
}

// area is half the surface area.
func (c *cells) area() int64 {
	x, y, z := int64(c.high[0]-c.low[0]), int64(c.high[1]-c.low[1]), int64(c.high[2]-c.low[2])
	return x*(y+z) + y*z
}

// middle is twice the centre along an axis.
func (c *cells) middle(axis int) int32 { return c.low[axis] + c.high[axis] }

type entry struct {
	cells
	item int32
	_    int32 // so that an entry moves as two aligned halves
}

// branch is a node of the binary tree. Its left child follows it directly.
type branch struct {
	cells
	first, count int32 // its entries; at most Width makes it a leaf
	right        int32
	// cost[i] is the least total area of the wide nodes that hold this subtree
	// when it may take up to i+1 slots of its parent.
	cost [Width - 1]float32
}

type builder struct {
	entries  []entry
	branches []branch
	nodes    []node
	// balanced gives up on areas for the least depth: the last resort for boxes
	// whose sizes are so graded that the tree would overflow a traversal's stack.
	balanced bool
	pending  int // the deepest stack that a traversal can need
}

func (b *builder) build() []node {
	b.branches, b.pending = b.branches[:0], 0
	b.divide(0, int32(len(b.entries)), 0)
	b.nodes = pages.Make[node](0, len(b.branches)*5/8+1)
	b.emit(0, 0)
	return b.nodes
}

// divide appends the binary subtree over a run of entries.
func (b *builder) divide(first, count int32, depth int) {
	const maxHeuristicDepth = 64
	at := len(b.branches)
	b.branches = append(b.branches, branch{first: first, count: count})
	run := b.entries[first : first+count]
	if count <= Width {
		leaf := &b.branches[at]
		leaf.cells = run[0].cells
		for i := 1; i < len(run); i++ {
			leaf.grow(&run[i].cells)
		}
		weight := b.weight(leaf)
		for slots := int32(1); slots < count; slots++ {
			leaf.cost[slots-1] = weight
		}
		return
	}

	var leftCount int32
	if !b.balanced && depth < maxHeuristicDepth {
		leftCount = int32(splitByArea(run))
	}
	if leftCount == 0 {
		leftCount = int32(splitInHalf(run))
	}
	b.divide(first, leftCount, depth+1)
	rightAt := len(b.branches)
	b.divide(first+leftCount, count-leftCount, depth+1)

	self, left, right := &b.branches[at], &b.branches[at+1], &b.branches[rightAt]
	self.right = int32(rightAt)
	self.cells = left.cells
	self.grow(&right.cells)
	_, below := shareSlots(left, right, Width)
	self.cost[0] = below + b.weight(self)
	for slots := 2; slots < Width; slots++ {
		_, shared := shareSlots(left, right, slots)
		self.cost[slots-1] = min(shared, self.cost[slots-2])
	}
}

// weight is the price of giving a branch a node of its own.
func (b *builder) weight(br *branch) float32 {
	if b.balanced {
		return float32(br.count)
	}
	return float32(float64(br.area()))
}

// shareSlots returns how many of the slots the left branch should have, and the cost.
func shareSlots(left, right *branch, slots int) (int, float32) {
	// The bits of costs order as the costs do, and integers compare without branching.
	best := uint64(math.MaxUint64)
	for k := 1; k < slots; k++ {
		best = min(best, uint64(math.Float32bits(left.cost[k-1]+right.cost[slots-k-1]))<<8|uint64(k))
	}
	return int(best & 0xff), math.Float32frombits(uint32(best >> 8))
}

// emit appends the wide node for a branch, and then all that lie below it.
func (b *builder) emit(at int32, pending int) Ref {
	self := len(b.nodes)
	b.nodes = append(b.nodes, emptyNode)
	used := b.spread(&b.nodes[self], 0, at, Width)
	b.pending = max(b.pending, pending+used)
	for slot := range used {
		if child := b.nodes[self].children[slot]; child > 0 {
			ref := b.emit(int32(child), pending+used-1)
			b.nodes[self].children[slot] = ref
		}
	}
	return Ref(self)
}

// spread puts the children of a branch in at most the given number of slots of
// n, from slot used on, and returns the new count. Until emit replaces them,
// the references to nodes are numbers of branches.
func (b *builder) spread(n *node, used int, at int32, slots int) int {
	br := &b.branches[at]
	if br.count <= Width {
		for i := br.first; i < br.first+br.count; i++ {
			n.set(used, &b.entries[i].cells, ^Ref(b.entries[i].item))
			used++
		}
		return used
	}
	leftSlots, _ := shareSlots(&b.branches[at+1], &b.branches[br.right], slots)
	used = b.place(n, used, at+1, leftSlots)
	return b.place(n, used, br.right, slots-leftSlots)
}

// place puts a branch in n: whole, or spread over several slots if that is cheaper.
func (b *builder) place(n *node, used int, at int32, slots int) int {
	br := &b.branches[at]
	if int(br.count) <= slots {
		return b.spread(n, used, at, slots)
	}
	for slots > 1 && br.cost[slots-1] == br.cost[slots-2] {
		slots--
	}
	if slots > 1 {
		return b.spread(n, used, at, slots)
	}
	n.set(used, &br.cells, Ref(at))
	return used + 1
}

var emptyNode = func() (n node) {
	for axis := range 3 {
		for slot := range Width {
			n.planes[axis][slot], n.planes[axis+3][slot] = float32(math.Inf(1)), float32(math.Inf(-1))
		}
	}
	return n
}()

func (n *node) set(slot int, c *cells, child Ref) {
	n.children[slot] = child
	n.planes[0][slot], n.planes[1][slot], n.planes[2][slot] = float32(c.low[0]), float32(c.low[1]), float32(c.low[2])
	n.planes[3][slot], n.planes[4][slot], n.planes[5][slot] = float32(c.high[0]), float32(c.high[1]), float32(c.high[2])
}

// splitInHalf sorts a run along its longest axis and returns its middle.
func splitInHalf(run []entry) int {
	spread := middleRange(run, 1)
	axis := spread.longestAxis()
	slices.SortFunc(run, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.middle(axis), b.middle(axis)), cmp.Compare(a.item, b.item))
	})
	return len(run) / 2
}
