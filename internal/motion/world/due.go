package world

import (
	"slices"
	"unsafe"

	"github.com/scree3d/scree/internal/base/kernel"
)

// duePairs is the pairs that may have moved too far for their patches. They are put in the order
// of the solver's rows, so that a body is read from memory once for all its pairs, and by one thread.
type duePairs struct {
	slots   []int32
	cursors []int32
}

type duePair struct{ slot, bucket int32 }

const rowsPerBucket = 8

func (w *World) listDuePairs() {
	w.Team.Do(w.activePairs.blocks(), w.stages.findDuePairs)
	d, count := &w.due, 0
	for _, worker := range w.workers {
		count += len(worker.due)
	}
	if d.slots = slices.Grow(d.slots[:0], count)[:count]; count == 0 {
		return
	}
	buckets := len(w.layout.rows)/rowsPerBucket + 1
	d.cursors = slices.Grow(d.cursors[:0], buckets)[:buckets]
	clear(d.cursors)
	for _, worker := range w.workers {
		for _, pair := range worker.due {
			d.cursors[pair.bucket]++
		}
	}
	next := int32(0)
	for bucket, size := range d.cursors {
		d.cursors[bucket], next = next, next+size
	}
	for _, worker := range w.workers {
		for _, pair := range worker.due {
			d.slots[d.cursors[pair.bucket]] = pair.slot
			d.cursors[pair.bucket]++
		}
		worker.due = worker.due[:0]
	}
}

func (w *World) findDuePairs(number, block int) {
	worker, heads, reaches := w.workers[number], w.pairHeads, w.reaches
	rows := int32(len(w.layout.rows))
	for slot := range w.activePairs.block(block) {
		if head := &heads[slot]; reaches[head.a]+reaches[head.b] > head.due {
			// Rows are those of the last step, or after a restore those of another.
			row := min(max(w.links[head.a].row, w.links[head.b].row), rows)
			worker.due = append(worker.due, duePair{slot, row / rowsPerBucket})
		}
	}
}

// fetchAhead asks for what later pairs will read: first their own rows, and nearer the time what those lead to.
func (w *World) fetchAhead(slots []int32) {
	const far, near = 6, 3
	if len(slots) <= far {
		return
	}
	kernel.Prefetch(&w.pairs[slots[far]])
	kernel.Prefetch(&w.pairHeads[slots[far]])
	head := &w.pairHeads[slots[near]]
	kernel.PrefetchStart(&w.bodies[head.a], unsafe.Offsetof(Body{}.Velocity))
	kernel.PrefetchStart(&w.bodies[head.b], unsafe.Offsetof(Body{}.Velocity))
	kernel.Prefetch(&w.boxes[head.a])
	kernel.Prefetch(&w.boxes[head.b])
	if patch := w.pairs[slots[near]].firstPatch; patch != 0 {
		kernel.Prefetch(&w.patches[patch])
		kernel.Prefetch(&w.patchLinks[patch])
	}
}
