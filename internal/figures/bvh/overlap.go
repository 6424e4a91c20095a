package bvh

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

// AppendOverlaps appends the items whose boxes touch or overlap box.
func (t *Tree) AppendOverlaps(dst []int32, box geom.Box) []int32 {
	return t.appendOverlaps(dst, box, math.MaxInt)
}

// Overlaps reports whether there is any such item.
func (t *Tree) Overlaps(box geom.Box) bool {
	var room [Width]int32
	return len(t.appendOverlaps(room[:0], box, 1)) > 0
}

// appendOverlaps stops once the list is long enough.
func (t *Tree) appendOverlaps(dst []int32, box geom.Box, enough int) []int32 {
	if len(t.nodes) == 0 {
		return dst
	}
	if t.scaled {
		box = t.unscaleBox(box)
	}
	// Stored planes are exact in float32 and rounding is monotonic, so rounding
	// the query cannot carry it past one.
	low, high := t.toGrid(box.Min), t.toGrid(box.Max)
	query := queryBox{[3]float32{onGrid(low.X), onGrid(low.Y), onGrid(low.Z)}, [3]float32{onGrid(high.X), onGrid(high.Y), onGrid(high.Z)}}
	var stack [stackSize]Ref
	for depth := 1; depth > 0 && len(dst) < enough; {
		depth--
		n := &t.nodes[stack[depth]]
		for mask := overlapSlots(n.boxes(), &query); mask != 0; mask &= mask - 1 {
			if child := n.children[bits.TrailingZeros32(mask)%Width]; child < 0 {
				dst = append(dst, int32(^child))
			} else {
				kernel.Prefetch(&t.nodes[child])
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
