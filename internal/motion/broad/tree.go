// Package broad finds, among many boxes that come, go and move, those that
// overlap a box or lie along a path.
//
// The tree is eight wide. A move only widens the boxes above an item, and the
// whole tree is built again once there have been a few moves for each item, which
// costs less than keeping it tidy. Its shape therefore depends on its history, and
// so does the order of results: callers sort them or break ties by item.
package broad

//go:generate go run ./kernels

import (
	"math/bits"

	"github.com/scree3d/scree/internal/base/kernel"
)

type node struct {
	slots boxes
	// children are nodes if positive and the complements of items if negative.
	// Zero is an unused slot, as node 0 is the root.
	children [kernel.Lanes]int32
	parent   slot
	_        [7]int32
}

// slot is eight times a node's number, plus a lane.
type slot int32

func (s slot) split() (node, lane int) { return int(s / kernel.Lanes), int(s % kernel.Lanes) }

type entry struct {
	box  Box
	item int32
}

// place says where an item is: in a slot, waiting, or nowhere.
type place struct {
	at    int32
	state uint8
}

const (
	absent = iota
	waiting
	placed
)

// Tree holds boxes by item, a small number that is not negative. The zero value is
// empty. Queries may run at once on many goroutines, between changes.
type Tree struct {
	nodes  []node
	places []place
	// waiting items are searched one by one until Tidy, so that adding many costs one build.
	waiting []entry
	count   int
	wear    int
	builder builder
}

// Clear empties the tree, and keeps its memory.
func (t *Tree) Clear() {
	t.nodes, t.places, t.waiting, t.count, t.wear = t.nodes[:0], t.places[:0], t.waiting[:0], 0, 0
}

// Append adds an item that the tree does not have. It is searched by itself until Tidy.
func (t *Tree) Append(item int32, box Box) {
	for int(item) >= len(t.places) {
		t.places = append(t.places, place{})
	}
	t.places[item] = place{int32(len(t.waiting)), waiting}
	t.waiting = append(t.waiting, entry{box, item})
	t.count++
}

// Set adds an item, or gives it a new box.
func (t *Tree) Set(item int32, box *Box) {
	var p place
	if int(item) < len(t.places) {
		p = t.places[item]
	}
	switch p.state {
	case placed:
		node, lane := slot(p.at).split()
		t.nodes[node].slots.set(lane, box)
		t.widenAbove(node, box)
		t.wear++
	case waiting:
		t.waiting[p.at].box = *box
	default:
		if t.Append(item, *box); len(t.waiting) > 32+t.count/8 {
			t.rebuild()
		}
	}
}

// Remove takes out an item, if the tree has it.
func (t *Tree) Remove(item int32) {
	if int(item) >= len(t.places) || t.places[item].state == absent {
		return
	}
	if p := t.places[item]; p.state == placed {
		node, lane := slot(p.at).split()
		t.nodes[node].slots.set(lane, &nothing)
		t.nodes[node].children[lane] = 0
		t.wear++
	} else {
		last := len(t.waiting) - 1
		t.waiting[p.at] = t.waiting[last]
		t.places[t.waiting[last].item].at = p.at
		t.waiting = t.waiting[:last]
	}
	t.places[item] = place{}
	t.count--
}

// Tidy makes later queries fast. It never changes what they find.
func (t *Tree) Tidy() {
	const movesPerBuild = 2
	if t.wear > 16+movesPerBuild*t.count || len(t.waiting) > t.count/16 {
		t.rebuild()
		return
	}
	for i := range t.waiting {
		t.insert(&t.waiting[i])
	}
	t.waiting = t.waiting[:0]
}

func (t *Tree) widenAbove(node int, box *Box) {
	for node != 0 {
		parent, lane := t.nodes[node].parent.split()
		slots := &t.nodes[parent].slots
		old := slots.at(lane)
		grown := old
		if grown.grow(box); grown == old {
			return
		}
		slots.set(lane, &grown)
		node = parent
	}
}

// insert goes down by the least growth, and takes a free slot beside the nearest item.
func (t *Tree) insert(e *entry) {
	for at := 0; ; t.wear++ {
		best, free := t.nodes[at].choose(&e.box)
		child := t.nodes[at].children[best]
		switch {
		case child > 0:
			at = int(child)
		case free >= 0:
			t.put(at, free, e)
			t.widenAbove(at, &e.box)
			return
		default:
			below := t.newNode(at, best)
			t.put(below, 0, &entry{t.nodes[at].slots.at(best), ^child})
			at = below
		}
	}
}

// choose returns the used lane that box would widen least, and a free one or -1.
func (n *node) choose(box *Box) (best, free int) {
	free = -1
	least := float32(huge)
	for lane, child := range &n.children {
		if child == 0 {
			free = lane
			continue
		}
		grown := n.slots.at(lane)
		before := grown.girth()
		if grown.grow(box); grown.girth()-before < least {
			best, least = lane, grown.girth()-before
		}
	}
	return best, free
}

func (t *Tree) put(node, lane int, e *entry) {
	t.nodes[node].slots.set(lane, &e.box)
	t.nodes[node].children[lane] = ^e.item
	t.places[e.item] = place{int32(node*kernel.Lanes + lane), placed}
}

var emptyNode = func() (n node) {
	for lane := range kernel.Lanes {
		n.slots.set(lane, &nothing)
	}
	return n
}()

func (t *Tree) newNode(parent, lane int) int {
	number := len(t.nodes)
	t.nodes = kernel.Grow(t.nodes, number+1)
	t.nodes[number] = emptyNode
	t.nodes[number].parent = slot(parent*kernel.Lanes + lane)
	t.nodes[parent].children[lane] = int32(number)
	return number
}

// AppendOverlaps appends the items whose boxes touch box.
func (t *Tree) AppendOverlaps(dst []int32, box *Box) []int32 {
	for i := range t.waiting {
		if t.waiting[i].box.Overlaps(box) {
			dst = append(dst, t.waiting[i].item)
		}
	}
	if len(t.nodes) == 0 {
		return dst
	}
	return t.appendBelow(dst, &t.nodes[0], box)
}

func (t *Tree) appendBelow(dst []int32, n *node, box *Box) []int32 {
	for mask := overlapping(&n.slots, box); mask != 0; mask &= mask - 1 {
		if child := n.children[bits.TrailingZeros32(mask)%kernel.Lanes]; child < 0 {
			dst = append(dst, ^child)
		} else if child > 0 {
			dst = t.appendBelow(dst, &t.nodes[child], box)
		}
	}
	return dst
}
