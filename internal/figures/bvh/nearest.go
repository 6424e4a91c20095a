package bvh

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Nearest calls visit for each item whose box is within reach of box, roughly
// nearest first; for a point, give a box of no size. Visit returns the reach
// from then on, as a distance, or a negative one to stop.
func (t *Tree) Nearest(box geom.Box, reach float64, visit func(item int32) float64) {
	if len(t.nodes) == 0 || !(reach >= 0) || !box.Min.IsFinite() || !box.Max.IsFinite() {
		return
	}
	if t.scaled {
		box = t.unscaleBox(box)
	}
	low, high, weight := t.toGrid(box.Min), t.toGrid(box.Max), t.scale.Mul(t.scale).Scale(0.25)
	type pending struct {
		squared float64
		ref     Ref
	}
	var stack [stackSize]pending
	limit := t.squaredCells(reach)
	for depth := 1; depth > 0; {
		depth--
		top := stack[depth]
		if top.squared > limit {
			continue
		}
		if top.ref < 0 {
			if reach = visit(int32(^top.ref)); !(reach >= 0) {
				return
			}
			limit = t.squaredCells(reach)
			continue
		}
		n, base := &t.nodes[top.ref], depth
		for slot, child := range &n.children {
			if child == 0 {
				break
			}
			x := twiceGap(float64(n.planes[0][slot])-high.X, low.X-float64(n.planes[3][slot]))
			y := twiceGap(float64(n.planes[1][slot])-high.Y, low.Y-float64(n.planes[4][slot]))
			z := twiceGap(float64(n.planes[2][slot])-high.Z, low.Z-float64(n.planes[5][slot]))
			squared := float64(x*x*weight.X) + float64(y*y*weight.Y) + float64(z*z*weight.Z)
			if !(squared <= limit) {
				continue
			}
			at := depth
			for ; at > base && stack[at-1].squared < squared; at-- {
				stack[at] = stack[at-1]
			}
			stack[at] = pending{squared, child}
			depth++
		}
	}
}

// squaredCells converts a reach, with room for rounding.
func (t *Tree) squaredCells(reach float64) float64 {
	r := float64(reach*t.perCell*(1+0x1p-40)) + 1
	return r * r
}

// twiceGap returns twice the gap between two intervals, given by how much the
// first starts after the second and the second after the first.
func twiceGap(after, before float64) float64 {
	return (after + math.Abs(after)) + (before + math.Abs(before))
}
