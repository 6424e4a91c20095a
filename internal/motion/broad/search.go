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
func (t *Tree) Search(p *Probe, visit func(item int32)) {
	for i := range t.waiting {
		if p.reach(t.waiting[i].box) <= p.Limit {
			visit(t.waiting[i].item)
		}
	}
	if len(t.nodes) > 0 {
		t.searchBelow(&t.nodes[0], p, visit)
	}
}

func (t *Tree) searchBelow(n *node, p *Probe, visit func(item int32)) {
	var reaches [kernel.Lanes]float64
	var children [kernel.Lanes]int32
	count := 0
	for lane, child := range &n.children {
		if child == 0 {
			continue
		}
		reach := p.reach(n.slots.at(lane))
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

// reach returns how far the probe has to go to touch box, and NaN if it never does.
func (p *Probe) reach(box Box) float64 {
	exact := box.Exact()
	near, far := exact.Min.Sub(p.Box.Max), exact.Max.Sub(p.Box.Min)
	if p.Direction == (geom.Vec3{}) {
		return near.Max(far.Neg()).Max(geom.Vec3{}).Len()
	}
	enter, leave := 0.0, math.Inf(1)
	for _, slab := range [3][3]float64{{near.X, far.X, p.Direction.X}, {near.Y, far.Y, p.Direction.Y}, {near.Z, far.Z, p.Direction.Z}} {
		low, high, rate := slab[0], slab[1], slab[2]
		if rate < 0 {
			low, high, rate = -high, -low, -rate
		}
		if high < 0 || rate == 0 && low > 0 {
			return math.NaN()
		}
		if rate > 0 {
			enter, leave = max(enter, low/rate), min(leave, high/rate)
		}
	}
	if enter > leave {
		return math.NaN()
	}
	return enter
}
