package broad

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

// Probe is a box that a search moves along a direction, or grows if it has none.
type Probe struct {
	Box       geom.Box
	Direction geom.Vec3
	// Limit is the greatest multiple of Direction, or the greatest distance, that
	// still matters. The visitor lowers it as it finds things; below zero the search ends.
	Limit float64
}

// Search calls visit for each item whose box the probe reaches within its limit,
// roughly nearest first.
func (t *Tree) Search(probe *Probe, visit func(item int32)) {
	if t.count == 0 {
		return
	}
	p := probe.course()
	for i := range t.waiting {
		if box := &t.waiting[i].box; p.reach(box.Min, box.Max) <= p.Limit {
			visit(t.waiting[i].item)
		}
	}
	if len(t.nodes) > 0 {
		t.searchBelow(&t.nodes[0], &p, visit)
	}
}

func (t *Tree) searchBelow(n *node, p *course, visit func(item int32)) {
	var reaches [kernel.Lanes]float64
	var children [kernel.Lanes]int32
	count := 0
	for lane, child := range &n.children {
		if child == 0 {
			continue
		}
		reach := p.reach(n.slots.min.Lane(lane), n.slots.max.Lane(lane))
		if !(reach <= p.Limit) {
			continue
		}
		at := count
		for ; at > 0 && reaches[at-1] > reach; at-- {
			reaches[at], children[at] = reaches[at-1], children[at-1]
		}
		reaches[at], children[at] = reach, child
		count++
	}
	for i := 0; i < count && reaches[i] <= p.Limit; i++ {
		if child := children[i]; child < 0 {
			visit(^child)
		} else {
			t.searchBelow(&t.nodes[child], p, visit)
		}
	}
}

// A course is a probe made ready for many boxes.
type course struct {
	*Probe
	still bool
	// inverse is zero along an axis that the probe does not move on.
	inverse geom.Vec3
}

func (p *Probe) course() course {
	invert := func(rate float64) float64 {
		if rate == 0 {
			return 0
		}
		return math.Copysign(min(1/math.Abs(rate), math.MaxFloat64), rate)
	}
	return course{p, p.Direction == geom.Vec3{}, geom.Vec3{X: invert(p.Direction.X), Y: invert(p.Direction.Y), Z: invert(p.Direction.Z)}}
}

// slab returns when the probe enters and leaves the gaps low to high along one axis. Its branches go the same way for every box.
func slab(low, high, inverse float64) (enter, leave float64) {
	switch {
	case inverse > 0:
		return float64(low * inverse), float64(high * inverse)
	case inverse < 0:
		return float64(high * inverse), float64(low * inverse)
	case low > 0 || high < 0:
		return 0, -1
	}
	return 0, math.MaxFloat64
}

// reach returns how far the probe has to go to touch a box, or a few last places less, and NaN if it never does.
func (c *course) reach(low, high kernel.Vec3) float64 {
	near := geom.Vec3{X: float64(low.X), Y: float64(low.Y), Z: float64(low.Z)}.Sub(c.Box.Max)
	far := geom.Vec3{X: float64(high.X), Y: float64(high.Y), Z: float64(high.Z)}.Sub(c.Box.Min)
	if c.still {
		return near.Max(far.Neg()).Max(geom.Vec3{}).Len()
	}
	enterX, leaveX := slab(near.X, far.X, c.inverse.X)
	enterY, leaveY := slab(near.Y, far.Y, c.inverse.Y)
	enterZ, leaveZ := slab(near.Z, far.Z, c.inverse.Z)
	// The bits of numbers order as they do unless both are negative, and then either will serve. Integers compare without branching.
	bits := func(x float64) int64 { return int64(math.Float64bits(x)) }
	const rounding = 8
	enter := math.Float64frombits(uint64(max(bits(enterX), bits(enterY), bits(enterZ), rounding) - rounding))
	if enter > math.Float64frombits(uint64(min(bits(leaveX+0), bits(leaveY+0), bits(leaveZ+0)))) {
		return math.NaN()
	}
	return enter
}
