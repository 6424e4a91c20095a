package bvh

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Pairs calls visit for each item of t and item of other whose boxes may be
// within reach of each other, roughly nearest first. A point p of other lies at
// rotation*p + position in t's frame. Visit returns the reach from then on: 0
// finds overlapping boxes, and a negative one stops.
func (t *Tree) Pairs(other *Tree, rotation *geom.Mat3, position geom.Vec3, reach float64, visit func(item, otherItem int32) float64) {
	t.SiftedPairs(other, rotation, position, reach, func(_, _ Ref) bool { return true }, visit)
}

// SiftedPairs is [Tree.Pairs] for a caller with a better test than boxes. It looks
// into two slots, be they nodes or items, only if keep allows.
func (t *Tree) SiftedPairs(other *Tree, rotation *geom.Mat3, position geom.Vec3, reach float64, keep func(ref, otherRef Ref) bool, visit func(item, otherItem int32) float64) {
	if len(t.nodes) == 0 || len(other.nodes) == 0 || !(reach >= 0) {
		return
	}
	s := pairSearch{trees: [2]*Tree{t, other}, reach: reach}
	origin, otherOrigin := t.origin.Mul(t.scale), other.origin.Mul(other.scale)
	offset := rotation.MulVec(otherOrigin).Add(position).Sub(origin)
	inverse := rotation.Transpose()
	s.into[0] = newPlacement(rotation, offset)
	s.into[1] = newPlacement(&inverse, inverse.MulVec(offset).Neg())
	s.slack = float64(t.cell*largest(t.scale)) + float64(other.cell*largest(other.scale)) + float64(0x1p-48*(largest(position)+largest(origin)+largest(otherOrigin)))
	s.descend(&[2]volume{t.rootVolume(), other.rootVolume()}, keep, visit)
}

// volume is a slot's box, measured from its tree's origin.
type volume struct {
	center, half geom.Vec3
	ref          Ref
}

func (t *Tree) rootVolume() volume {
	return volume{half: t.bounds.Max.Sub(t.origin.Mul(t.scale))}
}

func (t *Tree) slotVolume(n *node, slot int) volume {
	low := geom.Vec3{X: float64(n.planes[0][slot]), Y: float64(n.planes[1][slot]), Z: float64(n.planes[2][slot])}
	high := geom.Vec3{X: float64(n.planes[3][slot]), Y: float64(n.planes[4][slot]), Z: float64(n.planes[5][slot])}
	scale := t.scale.Scale(0.5 * t.cell)
	return volume{center: high.Add(low).Mul(scale), half: high.Sub(low).Mul(scale).Abs(), ref: n.children[slot]}
}

// placement carries volumes from one tree's frame to the other's.
type placement struct {
	axes, spans [3]geom.Vec3 // the images of the axes, and their magnitudes
	offset      geom.Vec3
}

func newPlacement(rotation *geom.Mat3, offset geom.Vec3) placement {
	p := placement{offset: offset}
	for i, axis := range [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		p.axes[i] = rotation.MulVec(axis)
		p.spans[i] = p.axes[i].Abs()
	}
	return p
}

// enclose returns the box round v in the other frame.
func (p *placement) enclose(v *volume) (center, half geom.Vec3) {
	center = p.axes[0].Scale(v.center.X).Add(p.axes[1].Scale(v.center.Y)).Add(p.axes[2].Scale(v.center.Z)).Add(p.offset)
	half = p.spans[0].Scale(v.half.X).Add(p.spans[1].Scale(v.half.Y)).Add(p.spans[2].Scale(v.half.Z))
	return center, half
}

// gapSquared returns the squared distance from v to a box in the same frame.
func (v *volume) gapSquared(center, half geom.Vec3) float64 {
	gap := center.Sub(v.center).Abs().Sub(half).Sub(v.half)
	gap = gap.Add(gap.Abs())
	return 0.25 * gap.Dot(gap)
}

type pairSearch struct {
	trees        [2]*Tree
	into         [2]placement // into[i] leads to the frame of trees[i]
	reach, slack float64
}

// descend opens the larger of two volumes and tries its slots against the other.
func (s *pairSearch) descend(pair *[2]volume, keep func(ref, otherRef Ref) bool, visit func(item, otherItem int32) float64) {
	side := 0
	switch a, b := &pair[0], &pair[1]; {
	case a.ref < 0 && b.ref < 0:
		s.reach = visit(int32(^a.ref), int32(^b.ref))
		return
	case a.ref < 0, b.ref >= 0 && b.half.Dot(b.half) > a.half.Dot(a.half):
		side = 1
	}
	tree, fixed := s.trees[side], &pair[1-side]
	n := &tree.nodes[pair[side].ref]
	fixedCenter, fixedHalf := s.into[side].enclose(fixed)
	limit := (s.reach + s.slack) * (s.reach + s.slack)

	var slots [Width]int
	var gaps [Width]float64
	count := 0
	for slot := range n.used() {
		v := tree.slotVolume(n, slot)
		gap := v.gapSquared(fixedCenter, fixedHalf)
		if !(gap <= limit) {
			continue
		}
		if seenFromOther := fixed.gapSquared(s.into[1-side].enclose(&v)); seenFromOther > gap {
			gap = seenFromOther
		}
		at := count
		for ; at > 0 && gaps[at-1] > gap; at-- {
			slots[at], gaps[at] = slots[at-1], gaps[at-1]
		}
		slots[at], gaps[at] = slot, gap
		count++
	}
	next := *pair
	for i := range count {
		if !(s.reach >= 0) || math.Sqrt(gaps[i]) > s.reach+s.slack {
			return
		}
		if next[side].ref = n.children[slots[i]]; keep(next[0].ref, next[1].ref) {
			next[side] = tree.slotVolume(n, slots[i])
			s.descend(&next, keep, visit)
		}
	}
}
