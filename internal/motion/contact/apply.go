package contact

import (
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/table"
)

// change is work on a pair that a thread leaves for the serial part.
type change struct {
	pair int32
	kind changeKind
	// The new manifolds are a run of a worker's list.
	worker, first, end int32
}

type changeKind uint8

const (
	parted    changeKind = iota // the boxes no longer overlap
	replaced                    // it has another number of manifolds
	refreshed                   // its manifolds were overwritten in place
)

// ApplyJobs is the number of jobs of Apply.
const ApplyJobs = 2

// Apply makes some of the changes that the workers have left. Its jobs may run at once, and FinishApplying must follow them.
func (s *Store) Apply(workers []*Worker, job int) {
	if job == 0 {
		s.applyManifolds(workers)
		return
	}
	for _, worker := range workers {
		for _, slot := range worker.passed {
			s.release(slot)
		}
	}
}

func (s *Store) applyManifolds(workers []*Worker) {
	sc, rows := &s.scratch, 1+s.ManifoldSlots.Count
	sc.changes, sc.pairs, sc.parted = sc.changes[:0], sc.pairs[:0], sc.parted[:0]
	for number, worker := range workers {
		for _, c := range worker.changes {
			c.worker = int32(number)
			table.Extend(&sc.changeOf, c.pair)
			sc.changed.Add(c.pair)
			sc.changeOf[c.pair], sc.changes = int32(len(sc.changes)), append(sc.changes, c)
		}
		rows += len(worker.found)
	}
	if len(sc.changes) == 0 {
		return
	}
	table.Reserve(&s.Manifolds, rows)
	table.Reserve(&s.Links, rows)
	for _, c := range sc.changes {
		kernel.PrefetchStart(&s.Pairs[c.pair], 1)
	}
	for slot := range sc.changed.All() {
		switch c := sc.changes[sc.changeOf[slot]]; c.kind {
		case parted:
			s.removeManifolds(slot)
			sc.parted = append(sc.parted, slot)
			continue
		case replaced:
			s.setManifolds(slot, workers[c.worker].found[c.first:c.end])
		}
		sc.pairs = append(sc.pairs, slot)
	}
	clear(sc.changed)
}

// FinishApplying returns the pairs that have changed in rising order, less those that have parted. The list lasts until the next Apply.
func (s *Store) FinishApplying(workers []*Worker) []int32 {
	for _, slot := range s.scratch.parted {
		s.Remove(slot)
	}
	for _, worker := range workers {
		worker.boxes.forget()
		for _, slot := range worker.dormant {
			s.Active.Remove(slot)
		}
		s.Relinked, worker.relinked = s.Relinked || worker.relinked, false
		worker.changes, worker.passed, worker.dormant, worker.found = worker.changes[:0], worker.passed[:0], worker.dormant[:0], worker.found[:0]
	}
	return s.scratch.pairs
}
