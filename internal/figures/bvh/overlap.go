package bvh

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

// AppendOverlaps appends the items whose boxes touch or overlap box.
func (t *Tree) AppendOverlaps(dst []int32, box geom.Box) []int32 {
	var query queryBox
	t.setBox(&query.low, &query.high, box)
	return t.appendOverlaps(dst, &query, math.MaxInt)
}

// AppendNear is AppendOverlaps for the part of a box that is within a reach of a smaller one.
func (t *Tree) AppendNear(dst []int32, box, core geom.Box, reach float64) []int32 {
	var query queryBox
	t.setBox(&query.low, &query.high, box)
	t.setBox(&query.coreLow, &query.coreHigh, core)
	const rounding = 4 // cells
	scale := unscaled
	if t.scaled {
		scale = t.scale.Abs()
	}
	scale = scale.Scale(1 / (float64(reach*t.perCell*(1+1e-6)) + float64(rounding*scale.MaxComponent())))
	query.perReach[0], query.perReach[1], query.perReach[2] = float32(scale.X), float32(scale.Y), float32(scale.Z)
	return t.appendOverlaps(dst, &query, math.MaxInt)
}

// Overlaps reports whether the box of any item touches or overlaps box.
func (t *Tree) Overlaps(box geom.Box) bool {
	var query queryBox
	var room [Width]int32
	t.setBox(&query.low, &query.high, box)
	return len(t.appendOverlaps(room[:0], &query, 1)) > 0
}

// setBox puts a box on the grid. Stored planes are exact in float32 and rounding is monotonic, so rounding cannot carry it past one.
func (t *Tree) setBox(low, high *[3]float32, box geom.Box) {
	if t.scaled {
		box = t.unscaleBox(box)
	}
	from, to := t.toGrid(box.Min), t.toGrid(box.Max)
	low[0], low[1], low[2], high[0], high[1], high[2] = onGrid(from.X), onGrid(from.Y), onGrid(from.Z), onGrid(to.X), onGrid(to.Y), onGrid(to.Z)
}

// appendOverlaps stops once the list is long enough.
func (t *Tree) appendOverlaps(dst []int32, query *queryBox, enough int) []int32 {
	if len(t.nodes) == 0 {
		return dst
	}
	var stack [stackSize]Ref
	for depth := 1; depth > 0 && len(dst) < enough; {
		depth--
		n := &t.nodes[stack[depth]]
		for mask := overlapSlots(n.boxes(), query); mask != 0; mask &= mask - 1 {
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
