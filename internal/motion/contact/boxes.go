package contact

import (
	"slices"
	"unsafe"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/boxpair"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// boxQueue is a worker's pairs whose bodies are made of boxes. They wait to be done together.
type boxQueue struct {
	boxpair.Queue
	pairs    []queuedPair
	meetings []boxpair.Meeting
	// placed has the bodies that the queue knows, and placeOf one more than their places in it, by slot.
	placed  []placedBody
	placeOf []int32
}

// queuedPair spares a second look at the bodies of a pair that turns out to be apart.
type queuedPair struct {
	slot   int32
	margin float32
	travel float64
	rests  bool
}

// placedBody is all that a pair reads of a body, close together.
type placedBody struct {
	center, move geom.Vec3
	turn         kernel.Vec3
	// These are for a pair in which it is the smaller body, which an immovable one never is.
	size, radius, margin, reach float32
	extent, motion              float32
	slot                        int32
	place                       boxpair.Place
	awake                       bool
	// takes says that the kernels can do its pairs.
	takes  bool
	travel float64
}

// forget ends a phase in which no body moves.
func (q *boxQueue) forget() {
	for i := range q.placed {
		q.placeOf[q.placed[i].slot] = 0
	}
	q.placed = q.placed[:0]
	clear(q.meetings[:cap(q.meetings)])
	q.Forget()
}

// lacks reports whether a body is yet to be placed.
func (q *boxQueue) lacks(bodies *body.Store, slot int32) bool {
	return int(slot) < len(q.placeOf) && q.placeOf[slot] == 0 && bodies.Nodes[slot].Boxes
}

func (w *Worker) place(bodies *body.Store, slot int32, dt float64) {
	q, b := &w.boxes, &bodies.All[slot]
	turn := b.Spin.Scale(dt)
	q.placed = append(q.placed, placedBody{slot: slot, awake: bodies.Awake.Has(slot)})
	q.placeOf[slot] = int32(len(q.placed))
	p := &q.placed[len(q.placed)-1]
	if p.takes = boxpair.Takes(b.Form) && !b.NoContinuous && !w.Edits(b, b) && turn.LenSq() < tuning.BatchTurn*tuning.BatchTurn; p.takes {
		p.center, p.move, p.turn, p.travel, p.place = b.Center, b.Move, body.Single(turn), b.Travel, q.Place(b.Form, &b.Frame, b.Mass.Center)
		p.motion = float32(b.Move.Len() + b.Swing)
		p.size, p.radius, p.extent, p.margin = float32(b.Size), float32(b.Size), float32(b.OuterRadius), float32(tuning.ContactMargin(b.Size))
		if b.IsDynamic() {
			p.radius = p.extent
		}
		p.reach = reachOf(p.size, p.radius)
	}
}

func reachOf(size, radius float32) float32 {
	return float32(tuning.BatchAllowance(float64(size), float64(radius)))
}

// queue reports whether a pair is one for the kernels, which serve the batch solver, and if so leaves it for them unless its manifolds still hold.
func (s *Store) queue(worker *Worker, slot int32, dt float64) bool {
	// mostExtent, in margins, keeps what float32 rounds well under what a contact gives.
	const mostExtent = 1 << 15
	head, nodes, q := &s.Heads[slot], s.Bodies.Nodes, &worker.boxes
	if one, other := &nodes[head.A], &nodes[head.B]; !one.Boxes || !other.Boxes || !one.Batched && !other.Batched {
		return false
	}
	if table.Extend(&q.placeOf, max(head.A, head.B)); q.placeOf[head.A] == 0 {
		worker.place(s.Bodies, head.A, dt)
	}
	if q.placeOf[head.B] == 0 {
		worker.place(s.Bodies, head.B, dt)
	}
	a, b := &q.placed[q.placeOf[head.A]-1], &q.placed[q.placeOf[head.B]-1]
	margin := lesser(a.margin, b.margin)
	if !a.takes || !b.takes || !a.awake && !b.awake || a.extent+b.extent > mostExtent*margin {
		return false
	}
	if motion := float64(a.motion + b.motion); a.restsOn(b) && s.engaged.Has(slot) && s.renew(slot, &s.Bodies.All[head.A], &s.Bodies.All[head.B], motion) {
		return true
	}
	e := q.Add(a.place, b.place)
	e.Offset, e.Move, e.TurnA, e.TurnB = body.Single(b.center.Sub(a.center)), body.Single(b.move.Sub(a.move)), a.turn, b.turn
	e.Margin, e.TowardsB = margin, float32(towardsB(nodes[head.A].Dynamic))
	if e.Reach = a.reach; a.size != b.size || a.radius != b.radius {
		e.Reach = reachOf(lesser(a.size, b.size), lesser(a.radius, b.radius))
	}
	q.pairs = append(q.pairs, queuedPair{slot, margin, a.travel + b.travel, a.restsOn(b)})
	return true
}

// restsOn reports whether a pair is so slow that its manifolds may last. One that only shivers must keep them:
// levers that followed every tremor would let a tall wall of soft contacts buckle.
func (p *placedBody) restsOn(other *placedBody) bool {
	return p.motion+other.motion < tuning.BatchReuseDistance
}

func lesser(a, b float32) float32 {
	if b < a {
		return b
	}
	return a
}

// updateQueued gives the queued pairs their manifolds. Only those at rest keep a look.
func (s *Store) updateQueued(worker *Worker) {
	q := &worker.boxes
	wanted := worker.wanted[:0]
	for i := range q.pairs {
		if slot := q.pairs[i].slot; s.engaged.Has(slot) {
			wanted = append(wanted, s.Pairs[slot].First)
		}
	}
	kernel.PrefetchRows(s.Manifolds, wanted, unsafe.Sizeof(solver.Manifold{}))
	kernel.PrefetchRows(s.Links, wanted, 1)
	worker.wanted = wanted
	q.Run()
	for i := range q.pairs {
		queued := &q.pairs[i]
		slot, margin, first := queued.slot, float64(queued.margin), len(worker.found)
		head, room := &s.Heads[slot], max(q.Clearance(i)-float64(margin/4), float64(margin/8))
		if q.meetings = q.meetings[:0]; q.MayMeet(i) {
			if q.meetings = q.AppendMeetings(q.meetings, i); len(q.meetings) > 0 {
				room = worker.describeMeetings(&s.Bodies.All[head.A], &s.Bodies.All[head.B])
			}
		}
		head.Due = queued.travel + room
		if len(q.meetings) > 0 || s.engaged.Has(slot) {
			if p := &s.Pairs[slot]; len(q.meetings) > 0 && room > 0 && queued.rests {
				p.take(&s.Bodies.All[head.A], &s.Bodies.All[head.B], margin)
			} else if p.seen {
				p.Look = Look{}
			}
			s.adopt(worker, slot, first)
		}
	}
	q.pairs = q.pairs[:0]
	q.Clear()
}

// describeMeetings appends their manifolds, and returns how far the bodies may move before those are stale.
func (w *Worker) describeMeetings(a, b *body.Body) (room float64) {
	q, first := &w.boxes, len(w.found)
	if len(q.meetings) > 1 {
		w.dropSeams(a, b)
	}
	room = batchReuse(a, b)
	for _, m := range q.meetings {
		f := w.grow()
		f.Normal, f.Offset, f.Gaps = m.Normal, m.Offset, m.Gaps
		f.Arms[0].To, f.Arms[1].To, f.Arms[2].To, f.Arms[3].To = m.Points[0].Arm, m.Points[1].Arm, m.Points[2].Arm, m.Points[3].Arm
		var one, other *form.Material
		if m.A != nil {
			f.PartA, one = m.A.ID, m.A.Material
		}
		if m.B != nil {
			f.PartB, other = m.B.ID, m.B.Material
		}
		if f.describeSurfaces(a, b, one, other); m.Closed != 0 {
			room = 0
		}
	}
	w.Yielder.apply(a, b, w.found[first:])
	return room
}

// dropSeams removes the meetings whose every point another child hides, as the narrow phase does.
func (w *Worker) dropSeams(a, b *body.Body) {
	q, share := &w.boxes, towardsB(a.IsDynamic())
	near := narrow.SeamTolerance(min(a.Form.Size, b.Form.Size))
	for i := 0; i < len(q.meetings); i++ {
		if m := &q.meetings[i]; m.A != nil && w.isHidden(m, a, true, -share, near) || m.B != nil && w.isHidden(m, b, false, 1-share, near) {
			q.meetings = slices.Delete(q.meetings, i, i+1)
			i--
		}
	}
}

// isHidden looks among the children of one body that meet the same box of the other. Across is the share of a gap that leads from a point to that body.
func (w *Worker) isHidden(m *boxpair.Meeting, owner *body.Body, isA bool, across, near float64) bool {
	normal := body.Double(m.Normal)
	outward, offset := normal.Neg(), geom.Vec3{}
	if isA {
		outward, offset = normal, body.Double(m.Offset)
	}
	for k := 0; k < len(m.Gaps) && m.Gaps[k] < boxpair.NoGap; k++ {
		hides := func(other boxpair.Meeting) bool {
			sibling := other.B
			if isA {
				sibling = other.A
			}
			if (other.A == m.A) == isA || (other.B == m.B) != isA {
				return false
			}
			at := body.Double(m.Points[k].Arm).Add(offset).AddScaled(normal, float64(m.Gaps[k]-m.Closed)*across)
			return w.narrow.ChildHides(sibling, owner.Frame.Unrotate(at).Add(owner.Mass.Center), owner.Frame.Unrotate(outward), near)
		}
		if !slices.ContainsFunc(w.boxes.meetings, hides) {
			return false
		}
	}
	return true
}
