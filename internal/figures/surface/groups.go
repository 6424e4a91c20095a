package surface

import (
	"math"

	"github.com/scree3d/scree/internal/figures/bvh"
)

// A group is a node of a binary tree that refines the wide one, so that a flood's table can cut it in other places.
type group struct {
	low, high [3]int32 // in the tree's cells
	leaves    int32
	// A leaf is the triangles of one wide node, whose number is left. Any other group is two others.
	left, right int32
	// areas is the sum for the leaves. Over the group's own area, it is how many a ray through the group meets.
	areas float32
}

func (g *group) grow(o *group) {
	g.low[0], g.low[1], g.low[2] = min(g.low[0], o.low[0]), min(g.low[1], o.low[1]), min(g.low[2], o.low[2])
	g.high[0], g.high[1], g.high[2] = max(g.high[0], o.high[0]), max(g.high[1], o.high[1]), max(g.high[2], o.high[2])
}

func (g *group) area() int64 {
	x, y, z := int64(g.high[0]-g.low[0]), int64(g.high[1]-g.low[1]), int64(g.high[2]-g.low[2])
	return x*(y+z) + y*z
}

// groups are listed after their parts, so the whole is last.
type groups []group

// add adds a node and all below it, and returns its group.
func (gs *groups) add(tree *bvh.Tree, node bvh.Ref) int32 {
	var slots [bvh.Width]int32
	parts, p, leafAt := slots[:0], tree.Planes(node), -1
	const far = math.MaxInt32
	var lowX, lowY, lowZ, highX, highY, highZ int32 = far, far, far, -far, -far, -far
	for slot, child := range tree.Children(node) {
		if child > 0 {
			parts = append(parts, gs.add(tree, child))
			continue
		}
		if leafAt < 0 {
			leafAt, parts = len(parts), append(parts, 0)
		}
		lowX, lowY, lowZ = min(lowX, int32(p[0][slot])), min(lowY, int32(p[1][slot])), min(lowZ, int32(p[2][slot]))
		highX, highY, highZ = max(highX, int32(p[3][slot])), max(highY, int32(p[4][slot])), max(highZ, int32(p[5][slot]))
	}
	if leafAt >= 0 {
		parts[leafAt], *gs = int32(len(*gs)), append(*gs, group{})
		g := &(*gs)[parts[leafAt]]
		g.low[0], g.low[1], g.low[2], g.high[0], g.high[1], g.high[2] = lowX, lowY, lowZ, highX, highY, highZ
		g.leaves, g.left, g.areas = 1, int32(node), float32(g.area())
	}
	return gs.join(parts)
}

// join adds the groups that make one of a run. A node's slots are in the order of the splits that made them, so only where to split is open.
func (gs *groups) join(run []int32) int32 {
	if len(run) == 1 {
		return run[0]
	}
	// What fits one node is never parted, so any split will do.
	split, leaves := 1, int32(0)
	for _, part := range run {
		leaves += (*gs)[part].leaves
	}
	if leaves > bvh.Width {
		split = gs.bestSplit(run, leaves)
	}
	left, right := gs.join(run[:split]), gs.join(run[split:])
	*gs = append(*gs, (*gs)[left])
	whole := &(*gs)[len(*gs)-1]
	whole.grow(&(*gs)[right])
	whole.leaves, whole.left, whole.right, whole.areas = leaves, left, right, whole.areas+(*gs)[right].areas
	return int32(len(*gs) - 1)
}

// bestSplit follows the surface area heuristic.
func (gs *groups) bestSplit(run []int32, leaves int32) int {
	var above [bvh.Width]float32
	for i, side := len(run)-1, (*gs)[run[len(run)-1]]; i > 0; i-- {
		side.grow(&(*gs)[run[i]])
		above[i] = float32(side.area())
	}
	side, below, best := (*gs)[run[0]], int32(0), uint32(math.MaxUint32) // the bits of a cost, with the split in the lowest few
	for i, part := range run[:len(run)-1] {
		side.grow(&(*gs)[part])
		below += (*gs)[part].leaves
		cost := float32(float32(side.area())*float32(below)) + float32(above[i+1]*float32(leaves-below))
		best = min(best, math.Float32bits(cost)&^(bvh.Width-1)|uint32(i+1))
	}
	return int(best % bvh.Width)
}

// appendDistricts cuts a group into the largest in which a ray meets few leaves.
func (gs groups) appendDistricts(districts []int32, at int32) []int32 {
	const mostMet = 7
	if g := &gs[at]; g.leaves > bvh.Width && g.areas > mostMet*float32(g.area()) {
		return gs.appendDistricts(gs.appendDistricts(districts, g.left), g.right)
	}
	return append(districts, at)
}

func (gs groups) appendLeaves(leaves []int32, at int32) []int32 {
	for ; gs[at].leaves > 1; at = gs[at].right {
		leaves = gs.appendLeaves(leaves, gs[at].left)
	}
	return append(leaves, at)
}

// cut appends the parts of a group that are to fill some slots, with the leaves last.
func (gs groups) cut(parts []int32, at int32, slots int) []int32 {
	if gs[at].leaves <= int32(slots) {
		return gs.appendLeaves(parts, at)
	}
	parts = append(parts, at)
	for len(parts) < slots {
		// The largest is split, but one that fits a node only if that saves the node.
		best := int64(-1)
		for i, part := range parts {
			switch g := &gs[part]; {
			case g.leaves > bvh.Width:
				best = max(best, 1<<62|g.area()<<8|int64(i))
			case g.leaves > 1 && int(g.leaves) <= slots-len(parts)+1:
				best = max(best, g.area()<<8|int64(i))
			}
		}
		if best < 0 {
			break
		}
		g := &gs[parts[best&0xff]]
		parts[best&0xff] = g.left
		parts = append(parts, g.right)
	}
	nodes := 0
	for i, part := range parts {
		if gs[part].leaves > 1 {
			parts[i], parts[nodes] = parts[nodes], part
			nodes++
		}
	}
	return parts
}
