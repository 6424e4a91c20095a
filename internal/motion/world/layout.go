package world

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/solver"
)

// layout is where the awake bodies and their constraints lie in the solver.
type layout struct {
	// rows gives the body in each row, and 0 for padding.
	rows []int32
	// awake and joints list the slots in the step, in rising order.
	awake, joints         []int32
	moved                 []Ref // of awake
	groups                [levels]solver.Group
	staleRows, staleLinks bool
}

// arrange brings the layout up to date, and fills the solver's rows.
func (w *World) arrange() {
	const resortPeriod = 64
	l := &w.layout
	if l.staleRows || w.Steps%resortPeriod == 0 {
		w.arrangeRows()
		l.staleRows, l.staleLinks = false, true
	}
	for level := range l.groups {
		l.groups[level].Substeps = int(w.Substeps) << level
	}
	if l.staleLinks {
		w.Team.Do(w.activePatches.blocks(), w.stages.listLinks)
	}
	w.Team.Do(1+blocksOf(l.rows), w.stages.loadRows)
}

// loadRows lays out the links as its first block, so that other threads load bodies meanwhile.
func (w *World) loadRows(_, block int) {
	if block > 0 {
		w.loadBodies(block - 1)
	} else if w.layout.staleLinks {
		w.arrangeLinks()
	}
}

// arrangeRows puts kinematic bodies first, then those of each level in slabs
// across the longest axis, so that neighbours share a cache and a thread.
func (w *World) arrangeRows() {
	const slabs = 128
	l := &w.layout
	l.awake = w.awake.appendTo(l.awake[:0])
	l.moved = l.moved[:0]
	for _, slot := range l.awake {
		l.moved = append(l.moved, w.bodies[slot].Ref)
	}
	axis, bounds := w.slabAxis()
	low, scale := bounds.Min.At(axis), (slabs-1)/(bounds.Size().At(axis)+1e-9)

	var cursors [1 + levels*slabs]int32
	for _, slot := range l.awake {
		link := &w.links[slot]
		link.row = 0 // its bucket, for now
		if link.dynamic {
			link.row = 1 + int32(link.level)*slabs + int32(clamp((w.bodies[slot].Center.At(axis)-low)*scale, 0, slabs-1))
		}
		cursors[link.row]++
	}
	padded := func(row int32) int32 { return (row + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes }
	next := padded(1 + cursors[0])
	cursors[0], w.solver.FirstDynamic = 1, next
	for level := range l.groups {
		l.groups[level].FirstRow = int(next)
		for bucket := 1 + level*slabs; bucket <= (level+1)*slabs; bucket++ {
			cursors[bucket], next = next, next+cursors[bucket]
		}
		next = padded(next)
		l.groups[level].EndRow = int(next)
	}

	l.rows = slices.Grow(l.rows[:0], int(next))[:next]
	clear(l.rows)
	for _, slot := range l.awake {
		link := &w.links[slot]
		cursor := &cursors[link.row]
		link.row, l.rows[*cursor] = *cursor, slot
		*cursor++
	}
	w.solver.Resize(int(next))
}

// slabAxis returns the axis along which the awake bodies spread most, and their bounds. If another is
// nearly as good, and follows the order of the slots better, it is taken: two threads then share fewer cache lines.
func (w *World) slabAxis() (axis int, bounds geom.Box) {
	const nearly = 0.8
	bounds = geom.EmptyBox()
	var first, last, sum, squares, jumps geom.Vec3
	for i, slot := range w.layout.awake {
		center := w.bodies[slot].Center
		if i == 0 {
			first = center
		}
		at := center.Sub(first)
		bounds, sum, squares = bounds.Include(center), sum.Add(at), squares.Add(at.Mul(at))
		jumps, last = jumps.Add(at.Sub(last).Abs()), at
	}
	spread := squares.Sub(sum.Mul(sum).Scale(1 / float64(max(1, len(w.layout.awake)))))
	axis = spread.MaxAxis()
	least := nearly * spread.At(axis)
	for other := range 3 {
		if spread.At(other) > least && jumps.At(other) < nearly*jumps.At(axis) {
			axis = other
		}
	}
	return axis, bounds
}

// listLinks leaves the links of a block of patches with a worker.
func (w *World) listLinks(number, block int) {
	lists, links, patchLinks := &w.workers[number].links, w.links, w.patchLinks
	for slot := range w.activePatches.block(block) {
		p := &patchLinks[slot]
		b := &links[p.b]
		lists[b.level] = append(lists[b.level], solver.Link{})
		link := &lists[b.level][len(lists[b.level])-1]
		link.Item, link.A, link.B, link.Color, link.Needs = slot, links[p.a].row, b.row, p.color, p.needs
	}
}

func (w *World) arrangeLinks() {
	l, links := &w.layout, w.links
	for level := range l.groups {
		g := &l.groups[level]
		g.Contacts.Links, g.Joints.Links = g.Contacts.Links[:0], g.Joints.Links[:0]
		for _, worker := range w.workers {
			g.Contacts.Links, worker.links[level] = append(g.Contacts.Links, worker.links[level]...), worker.links[level][:0]
		}
	}
	l.joints = w.activeJoints.appendTo(l.joints[:0])
	for _, slot := range l.joints {
		j := &w.joints[slot]
		schedule := &l.groups[w.levelOf(j)].Joints
		schedule.Links = append(schedule.Links, solver.Link{Item: slot, A: links[j.Bodies[0]].row, B: links[j.Bodies[1]].row, Color: j.color, Needs: j.needs()})
	}
	for level := range l.groups {
		l.groups[level].Arrange(w.Team.Size())
	}
	l.staleLinks = false
}
