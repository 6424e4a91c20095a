package batch

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
)

// arrange brings the layout up to date, and fills the kernels' rows.
func (s *Solver) arrange() {
	const resortPeriod = 64
	s.Islands.Regrouped = s.Islands.Regrouped || s.step.Number%resortPeriod == 0 && len(s.bodies) > 0
	if s.ArrangeRows(); len(s.bodies) == 0 {
		s.joints = s.joints[:0]
		return
	}
	for i := range s.groups {
		s.groups[i].Substeps = int(s.step.Substeps) << i
	}
	if s.Relinked {
		table.Extend(&s.links, int32(s.Team.Size()))
		s.Team.Do(s.Contacts.ActiveManifolds.Blocks(), s.stages.listLinks)
	}
	s.Team.Do(1+table.Blocks(s.Rows), s.stages.loadRows)
}

// loadRows lays out the links as its first block, so that other threads load bodies meanwhile.
func (s *Solver) loadRows(_, block int) {
	if block > 0 {
		s.loadBodies(block - 1)
	} else if s.Relinked {
		s.arrangeLinks()
	}
}

// ArrangeRows puts kinematic bodies first, then those of each group in slabs across the longest axis, so that
// neighbours share a cache and a thread. It may run beside the direct solver, which spares Run the work.
func (s *Solver) ArrangeRows() {
	const slabs = 128
	if !s.Islands.Regrouped {
		return
	}
	s.Islands.Regrouped, s.Relinked = false, true
	nodes := s.Bodies.Nodes
	for _, slot := range s.Rows {
		s.RowOf[slot] = 0
	}
	s.bodies, s.Rows = s.bodies[:0], s.Rows[:0]
	for _, slot := range s.Islands.Awake {
		if nodes[slot].Batched {
			s.bodies = append(s.bodies, slot)
		}
	}
	if len(s.bodies) == 0 {
		return
	}
	axis, bounds := s.slabAxis()
	low, scale := bounds.Min.At(axis), (slabs-1)/(bounds.Size().At(axis)+1e-9)

	var cursors [groups * slabs]int32
	for _, slot := range s.bodies {
		bucket := int32(nodes[slot].Doublings)*slabs + int32(fmath.Clamp((s.placeOf(slot).At(axis)-low)*scale, 0, slabs-1))
		s.RowOf[slot] = bucket
		cursors[bucket]++
	}
	padded := func(row int32) int32 { return (row + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes }
	next := padded(int32(1 + len(s.Islands.Kinematic)))
	s.kernels.FirstDynamic = next
	for i := range s.groups {
		s.groups[i].FirstRow = int(next)
		for bucket := i * slabs; bucket < (i+1)*slabs; bucket++ {
			cursors[bucket], next = next, next+cursors[bucket]
		}
		next = padded(next)
		s.groups[i].EndRow = int(next)
	}

	table.Zero(&s.Rows, int(next))
	for i, slot := range s.Islands.Kinematic {
		s.Rows[1+i], s.RowOf[slot] = slot, int32(1+i)
	}
	for _, slot := range s.bodies {
		cursor := &cursors[s.RowOf[slot]]
		s.RowOf[slot], s.Rows[*cursor] = *cursor, slot
		*cursor++
	}
	s.kernels.Resize(int(next))
}

// placeOf returns about where a body is. Its box is far less memory to read than the body.
func (s *Solver) placeOf(slot int32) geom.Vec3 { return s.Bodies.Boxes[slot].Exact().Center() }

// slabAxis returns the axis along which the bodies spread most, and their bounds. If another is
// nearly as good, and follows the order of the slots better, it is taken: two threads then share fewer cache lines.
func (s *Solver) slabAxis() (axis int, bounds geom.Box) {
	const nearly = 0.8
	bounds = geom.EmptyBox()
	var last, sum, squares, jumps geom.Vec3
	first := s.placeOf(s.bodies[0])
	for _, slot := range s.bodies {
		center := s.placeOf(slot)
		at := center.Sub(first)
		bounds, sum, squares = bounds.Include(center), sum.Add(at), squares.Add(at.Mul(at))
		jumps, last = jumps.Add(at.Sub(last).Abs()), at
	}
	spread := squares.Sub(sum.Mul(sum).Scale(1 / float64(len(s.bodies))))
	axis = spread.MaxAxis()
	least := nearly * spread.At(axis)
	for other := range 3 {
		if spread.At(other) > least && jumps.At(other) < nearly*jumps.At(axis) {
			axis = other
		}
	}
	return axis, bounds
}

// listLinks leaves the links of a block of manifolds with a worker.
func (s *Solver) listLinks(worker, block int) {
	lists, nodes, links := s.links[worker], s.Bodies.Nodes, s.Contacts.Links
	for slot := range s.Contacts.ActiveManifolds.Block(block) {
		from := &links[slot]
		if node := &nodes[from.B]; node.Batched {
			list := &lists[node.Doublings]
			*list = append(*list, solver.Link{})
			link := &(*list)[len(*list)-1]
			link.Item, link.A, link.B, link.Color, link.Needs = slot, s.RowOf[from.A], s.RowOf[from.B], from.Color, from.Needs
		}
	}
	s.links[worker] = lists
}

func (s *Solver) arrangeLinks() {
	for i := range s.groups {
		g := &s.groups[i]
		g.Contacts.Links, g.Joints.Links = g.Contacts.Links[:0], g.Joints.Links[:0]
		for worker := range s.links {
			list := &s.links[worker][i]
			g.Contacts.Links, *list = append(g.Contacts.Links, *list...), (*list)[:0]
		}
	}
	s.joints = s.joints[:0]
	for slot := range s.Joints.Active.All() {
		if node := &s.Bodies.Nodes[s.dynamicOf(slot)]; node.Batched {
			j, schedule := &s.Joints.All[slot], &s.groups[node.Doublings].Joints
			schedule.Links = append(schedule.Links, solver.Link{Item: slot, A: s.RowOf[j.Bodies[0]], B: s.RowOf[j.Bodies[1]], Color: j.Color(), Needs: j.Needs()})
			s.joints = append(s.joints, slot)
		}
	}
	for i := range s.groups {
		s.groups[i].Arrange(s.Team.Size())
	}
	s.Relinked = false
}
