package contact

import (
	"slices"

	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// A Worker is one thread's share of the narrow phase: what it finds waits in it for Apply.
type Worker struct {
	Collider
	boxes    boxQueue
	due      []duePair
	cursors  []int32 // by bucket of due
	others   []int32
	wanted   []int32 // rows to fetch
	found    []Found
	changes  []change
	passed   []int32 // pairs that have parted with nothing to undo
	dormant  []int32 // pairs whose bodies both sleep
	relinked bool
}

// scratch is memory for the serial parts.
type scratch struct {
	due []int32
	// changeOf gives the place in changes of each pair in changed.
	changes  []change
	changed  table.Set
	changeOf []int32
	pairs    []int32
	parted   []int32
	footings []Footing
}

// Update brings some pairs' manifolds up to date for a step of length dt. Threads may update different pairs at once.
func (s *Store) Update(worker *Worker, slots []int32, dt float64) {
	boxes := s.Bodies.Boxes
	s.fetchDue(worker, slots)
	worker.others = worker.others[:0]
	for _, slot := range slots {
		switch head := &s.Heads[slot]; {
		case boxes[head.A].Overlaps(&boxes[head.B]):
			if !s.queue(worker, slot, dt) {
				worker.others = append(worker.others, slot)
			}
		case s.engaged.Has(slot):
			worker.changes = append(worker.changes, change{pair: slot, kind: parted})
		default:
			worker.passed, s.Pairs[slot] = append(worker.passed, slot), Pair{}
		}
	}
	s.updateQueued(worker)
	for i, slot := range worker.others {
		s.fetchAhead(worker.others[i:])
		s.update(worker, slot, dt)
	}
}

func (s *Store) update(worker *Worker, slot int32, dt float64) {
	head, bodies := &s.Heads[slot], s.Bodies
	a, b, p := &bodies.All[head.A], &bodies.All[head.B], &s.Pairs[slot]
	motion := b.Move.Dist(a.Move) + a.Swing + b.Swing
	if room := BallGap(a, b) - float64(tuning.ContactMargin(SizeOf(a, b))/4); room > motion && !s.engaged.Has(slot) && head.Due >= 0 {
		head.Due = a.Travel + b.Travel + room
		return
	}
	if s.renew(slot, a, b, motion) {
		return
	}

	first := len(worker.found)
	worker.reserve()
	if worker.found = worker.appendForStep(worker.found, a, b, &p.Look, motion, dt); worker.Edits(a, b) {
		p.Margin = 0 // an edit holds for one step
	}
	head.Due = a.Travel + b.Travel + p.room(a, b, len(worker.found) > first)
	s.adopt(worker, slot, first)
}

// renew puts off a pair's next look if its bodies are still near where they were at the last, and reports whether they are.
func (s *Store) renew(slot int32, a, b *body.Body, motion float64) bool {
	p := &s.Pairs[slot]
	if !(p.Margin > 0) {
		return false
	}
	room := p.room(a, b, p.First != 0) - p.Drift(a, b)
	if room > motion {
		s.Heads[slot].Due = a.Travel + b.Travel + room
	}
	return room > motion
}

// reserve makes room for a manifold, as append would grow a long list by little, and often.
func (w *Worker) reserve() {
	if len(w.found) == cap(w.found) {
		w.found = slices.Grow(w.found, len(w.found)+1)
	}
}

// grow adds a blank manifold.
func (w *Worker) grow() *Found {
	w.reserve()
	w.found = w.found[:len(w.found)+1]
	f := &w.found[len(w.found)-1]
	*f = Found{}
	return f
}

// adopt makes the worker's manifolds from first on those of a pair, with the forces of its old ones.
func (s *Store) adopt(worker *Worker, slot int32, first int) {
	head, p, bodies, found := &s.Heads[slot], &s.Pairs[slot], s.Bodies, worker.found[first:]
	if !bodies.Awake.Has(head.A) && !bodies.Awake.Has(head.B) {
		worker.dormant = append(worker.dormant, slot)
	}
	for at := range s.ManifoldsOf(slot) {
		WarmStart(found, &s.Manifolds[at])
	}
	bothAwake := bodies.Awake.Has(head.B) && (bodies.Awake.Has(head.A) || !bodies.Nodes[head.A].Dynamic)
	if s.keep(worker, slot, first) && (len(found) > 0 && (!bothAwake || s.mayHaveSeams(head)) || len(found) == 0 && p.Touching) {
		worker.changes = append(worker.changes, change{pair: slot, kind: refreshed})
	}
}

// Put gives a pair the manifolds that another solver has left it with, once its bodies have moved.
func (s *Store) Put(worker *Worker, slot int32, look *Look, found []Found) {
	head, p, first := &s.Heads[slot], &s.Pairs[slot], len(worker.found)
	a, b := &s.Bodies.All[head.A], &s.Bodies.All[head.B]
	if p.Look = *look; worker.Edits(a, b) {
		p.Margin = 0
	}
	if head.Due = a.Travel + b.Travel + p.room(a, b, len(found) > 0) - p.Drift(a, b); p.Margin == 0 {
		head.Due = -1
	}
	worker.found = append(worker.found, found...)
	s.keep(worker, slot, first)
}

// keep makes the worker's manifolds from first on those of a pair, and reports whether that could be done in place.
func (s *Store) keep(worker *Worker, slot int32, first int) (inPlace bool) {
	found, count := worker.found[first:], 0
	for range s.ManifoldsOf(slot) {
		count++
	}
	if count != len(found) {
		worker.changes = append(worker.changes, change{pair: slot, kind: replaced, first: int32(first), end: int32(len(worker.found))})
		return false
	}
	for at := range s.ManifoldsOf(slot) {
		link, from := &s.Links[at], &found[0]
		if link.Needs != from.Needs || link.PartA != from.PartA || link.PartB != from.PartB {
			worker.relinked = worker.relinked || link.Needs != from.Needs
			link.PartA, link.PartB, link.Needs = from.PartA, from.PartB, from.Needs
		}
		s.Manifolds[at], found = from.Manifold, found[1:]
	}
	worker.found = worker.found[:first]
	return true
}

// room returns how far the bodies may move from the look before its manifolds are stale, or a point
// that was not found could come to touch.
func (l *Look) room(a, b *body.Body, hasManifolds bool) float64 {
	room := float64(l.Margin) - float64(tuning.ContactMargin(SizeOf(a, b))/4)
	if !hasManifolds {
		return room
	}
	return fmath.Clamp(room, -1, batchReuse(a, b))
}

// batchReuse returns how far two bodies may move before their manifolds are stale.
func batchReuse(a, b *body.Body) float64 {
	reuse := fmath.Clamp(SizeOf(a, b)*tuning.BatchReuse, 0, tuning.BatchReuseDistance)
	if a.Rocks || b.Rocks { // its point of contact runs along its surface, and one that lags feeds the rocking
		reuse /= 16
	}
	return reuse
}
