package contact

import (
	"unsafe"

	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/table"
)

type duePair struct{ slot, bucket int32 }

const rowsPerBucket = 8

// IsDue reports whether a pair may have moved too far for its manifolds.
func (s *Store) IsDue(slot int32) bool {
	head := &s.Heads[slot]
	return s.Bodies.Reaches[head.A]+s.Bodies.Reaches[head.B] > head.Due
}

// FindDue leaves with a worker the due pairs of one block of Active. It passes over those that
// the direct solver will look at for itself. Rows gives the bodies an order in space.
func (s *Store) FindDue(worker *Worker, block int, rows []int32) {
	bodies := s.Bodies
	for slot := range s.Active.Block(block) {
		if !s.IsDue(slot) {
			continue
		}
		head := &s.Heads[slot]
		if !bodies.Nodes[head.B].Batched && !bodies.Nodes[head.A].Dynamic && bodies.Awake.Has(head.B) && bodies.Boxes[head.A].Overlaps(&bodies.Boxes[head.B]) {
			continue
		}
		bucket := max(rows[head.A], rows[head.B]) / rowsPerBucket
		table.Extend(&worker.cursors, bucket)
		worker.cursors[bucket]++
		worker.due = append(worker.due, duePair{slot, bucket})
	}
}

// CountDue returns a list as long as the workers' due pairs, which each then fills in with PlaceDue. It is
// in the order of the rows, so that a body is read from memory once for all its pairs, and by one thread.
func (s *Store) CountDue(workers []*Worker) []int32 {
	buckets, next := 0, int32(0)
	for _, worker := range workers {
		buckets = max(buckets, len(worker.cursors))
	}
	for bucket := range buckets {
		for _, worker := range workers {
			if bucket < len(worker.cursors) {
				worker.cursors[bucket], next = next, next+worker.cursors[bucket]
			}
		}
	}
	table.Resize(&s.scratch.due, int(next))
	return s.scratch.due
}

// PlaceDue fills in one worker's share of the list. Threads may do different workers at once.
func (s *Store) PlaceDue(worker *Worker) {
	for _, pair := range worker.due {
		s.scratch.due[worker.cursors[pair.bucket]] = pair.slot
		worker.cursors[pair.bucket]++
	}
	worker.due, worker.cursors = worker.due[:0], worker.cursors[:0]
}

// fetchDue asks for the first of what some pairs will read.
func (s *Store) fetchDue(worker *Worker, slots []int32) {
	kernel.PrefetchRows(s.Heads, slots, 1)
	wanted := worker.wanted[:0]
	for _, slot := range slots {
		if s.engaged.Has(slot) {
			wanted = append(wanted, slot)
		}
	}
	kernel.PrefetchRows(s.Pairs, wanted, unsafe.Offsetof(Pair{}.Look)+1)
	wanted = wanted[:0]
	for _, slot := range slots {
		head := &s.Heads[slot]
		if worker.boxes.lacks(s.Bodies, head.A) {
			wanted = append(wanted, head.A)
		}
		if worker.boxes.lacks(s.Bodies, head.B) {
			wanted = append(wanted, head.B)
		}
	}
	kernel.PrefetchRows(s.Bodies.All, wanted, unsafe.Offsetof(body.Body{}.Momentum))
	worker.wanted = wanted
}

// fetchAhead asks for what a later pair of a list will read.
func (s *Store) fetchAhead(slots []int32) {
	const far, near = 6, 3
	if len(slots) > far {
		kernel.Prefetch(&s.Pairs[slots[far]])
	} else if len(slots) <= near {
		return
	}
	head, bodies := &s.Heads[slots[near]], s.Bodies
	kernel.PrefetchStart(&bodies.All[head.A], unsafe.Offsetof(body.Body{}.Velocity))
	kernel.PrefetchStart(&bodies.All[head.B], unsafe.Offsetof(body.Body{}.Velocity))
	if first := s.Pairs[slots[near]].First; first != 0 {
		kernel.Prefetch(&s.Manifolds[first])
		kernel.Prefetch(&s.Links[first])
	}
}

// FetchPairs asks for a body's pairs with immovable ones.
func (s *Store) FetchPairs(of int32) {
	for e := range s.Edges.Of(of) {
		if !s.Bodies.Nodes[s.Edges.Other(e)].Dynamic {
			kernel.Prefetch(&s.Pairs[e.Slot()])
			kernel.Prefetch(&s.Heads[e.Slot()])
		}
	}
}

// FetchManifolds asks for the manifolds of all a body's pairs.
func (s *Store) FetchManifolds(of int32) {
	for e := range s.Edges.Of(of) {
		if s.engaged.Has(e.Slot()) {
			for at := range s.ManifoldsOf(e.Slot()) {
				kernel.Prefetch(&s.Manifolds[at])
			}
		}
	}
}

// Engaged reports whether a pair has manifolds, or touches.
func (s *Store) Engaged(pair int32) bool { return s.engaged.Has(pair) }
