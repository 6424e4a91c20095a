package surface

import (
	"math"
	"slices"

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
	parts, p, leaf := slots[:0], tree.Planes(node), int32(-1)
	for slot, child := range tree.Children(node) {
		if child > 0 {
			parts = append(parts, gs.add(tree, child))
			continue
		}
		var triangle group
		triangle.low[0], triangle.low[1], triangle.low[2] = int32(p[0][slot]), int32(p[1][slot]), int32(p[2][slot])
		triangle.high[0], triangle.high[1], triangle.high[2] = int32(p[3][slot]), int32(p[4][slot]), int32(p[5][slot])
		if leaf >= 0 {
			(*gs)[leaf].grow(&triangle)
			continue
		}
		triangle.leaves, triangle.left, leaf = 1, int32(node), int32(len(*gs))
		parts, *gs = append(parts, leaf), append(*gs, triangle)
	}
	if leaf >= 0 {
		(*gs)[leaf].areas = float32((*gs)[leaf].area())
	}
	return gs.join(parts)
}

// join adds the groups that make one of a run. A node's slots are in the order of the splits that made them, so only where to split is open.
func (gs *groups) join(run []int32) int32 {
	if len(run) == 1 {
		return run[0]
	}
	var above [bvh.Width]float32
	for i, side, leaves := len(run)-1, (*gs)[run[len(run)-1]], int32(0); i > 0; i-- {
		side.grow(&(*gs)[run[i]])
		leaves += (*gs)[run[i]].leaves
		above[i] = float32(side.area()) * float32(leaves)
	}
	whole, best := (*gs)[run[0]], uint32(math.MaxUint32) // the bits of a cost, with the split in the lowest few
	for i := 1; i < len(run); i++ {
		best = min(best, math.Float32bits(float32(float32(whole.area())*float32(whole.leaves))+above[i])&^(bvh.Width-1)|uint32(i))
		next := &(*gs)[run[i]]
		whole.grow(next)
		whole.leaves, whole.areas = whole.leaves+next.leaves, whole.areas+next.areas
	}
	whole.left, whole.right = gs.join(run[:best%bvh.Width]), gs.join(run[best%bvh.Width:])
	*gs = append(*gs, whole)
	return int32(len(*gs) - 1)
}

// appendDistricts cuts a group into the largest in which a ray meets few leaves.
func (gs groups) appendDistricts(districts []int32, at int32) []int32 {
	const mostMet = 10
	if g := &gs[at]; g.leaves > bvh.Width && g.areas > mostMet*float32(g.area()) {
		return gs.appendDistricts(gs.appendDistricts(districts, g.left), g.right)
	}
	return append(districts, at)
}

// cut appends the parts of a group that are to fill some slots, with the leaves last.
func (gs groups) cut(parts []int32, at int32, slots int) []int32 {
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
		parts = slices.Insert(parts, int(best&0xff)+1, g.right)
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
