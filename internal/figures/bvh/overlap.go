package bvh

import (
	"math/bits"

	"github.com/scree3d/scree/geom"
)

// AppendOverlaps appends the items whose boxes touch or overlap box.
func (t *Tree) AppendOverlaps(dst []int32, box geom.Box) []int32 {
	if len(t.nodes) == 0 {
		return dst
	}
	if t.scaled {
		box = t.unscaleBox(box)
	}
	// Stored planes are exact in float32 and rounding is monotonic, so rounding
	// the query cannot carry it past one.
	low, high := t.toGrid(box.Min), t.toGrid(box.Max)
	query := [6]float32{onGrid(low.X), onGrid(low.Y), onGrid(low.Z), onGrid(high.X), onGrid(high.Y), onGrid(high.Z)}
	var stack [stackSize]Ref
	for depth := 1; depth > 0; {
		depth--
		n := &t.nodes[stack[depth]]
		for mask := overlapMask(n, &query); mask != 0; mask &= mask - 1 {
			if child := n.children[bits.TrailingZeros32(mask)%Width]; child < 0 {
				dst = append(dst, int32(^child))
			} else {
				stack[depth] = child
				depth++
			}
		}
	}
	return dst
}

// onGrid rounds a coordinate and keeps it finite, so that it misses unused slots.
func onGrid(x float64) float32 {
	const limit = 2 * gridRadius
	if x > limit {
		return limit
	}
	if x < -limit {
		return -limit
	}
	return float32(x)
}

// overlapMaskGo has a bit for each slot that overlaps the box from query[:3] to query[3:].
func overlapMaskGo(n *node, query *[6]float32) uint32 {
	var mask uint32
	p := &n.planes
	for slot := range Width {
		if p[0][slot] <= query[3] && p[3][slot] >= query[0] &&
			p[2][slot] <= query[5] && p[5][slot] >= query[2] &&
			p[1][slot] <= query[4] && p[4][slot] >= query[1] {
			mask |= 1 << slot
		}
	}
	return mask
}
