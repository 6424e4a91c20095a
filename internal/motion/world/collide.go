package world

import (
	"slices"

	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/table"
)

// broadPhase makes a pair of every two bodies that may collide and whose boxes have come to overlap.
func (w *World) broadPhase(newTimestep bool) {
	bodies := &w.Bodies
	if newTimestep {
		table.Copy(&bodies.Stirred, bodies.Awake)
	}
	w.scratch.slots = bodies.Stirred.AppendTo(w.scratch.slots[:0])
	clear(bodies.Stirred)
	w.Team.Do(table.Blocks(w.scratch.slots), w.stages.predict)
	w.applyBoxes()

	w.scratch.slots = bodies.Reboxed.AppendTo(w.scratch.slots[:0])
	w.Team.Do(table.Blocks(w.scratch.slots), w.stages.findPairs)
	clear(bodies.Reboxed)
	w.addPairs()
}

func (w *World) predictStirred(number, block int) {
	for _, slot := range table.Block(w.scratch.slots, block) {
		w.predict(w.workers[number], slot)
	}
}

func (w *World) predict(worker *worker, slot int32) {
	if w.Bodies.Predict(slot, w.Gravity, w.dt) {
		worker.reboxed = append(worker.reboxed, slot)
	}
}

func (w *World) applyBoxes() {
	for _, worker := range w.workers {
		for _, slot := range worker.reboxed {
			w.Bodies.Rebox(slot)
		}
		worker.reboxed = worker.reboxed[:0]
	}
	w.Bodies.Tidy()
}

// pairFinder is one thread's memory for finding new pairs.
type pairFinder struct {
	// known[slot] == stamp marks the bodies that already have a pair with the one in hand.
	known []uint64
	stamp uint64
	near  []int32
	keys  []uint64
}

func (w *World) findPairs(number, block int) {
	w.Contacts.Edges.Fetch(table.Block(w.scratch.slots, block))
	for _, slot := range table.Block(w.scratch.slots, block) {
		w.findPairsOf(&w.workers[number].pairs, slot, w.Bodies.Reboxed)
	}
}

// findPairsOf lists a body's new pairs. One with a lower slot that is in reboxed will list its own.
func (w *World) findPairsOf(f *pairFinder, slot int32, reboxed table.Set) {
	table.Extend(&f.known, int32(len(w.Bodies.All)))
	f.near = w.Bodies.AppendOverlaps(f.near[:0], &w.Bodies.Boxes[slot], !w.Bodies.All[slot].IsStatic())
	f.stamp++
	f.known[slot] = f.stamp
	for e := range w.Contacts.Edges.Of(slot) {
		f.known[w.Contacts.Edges.Other(e)] = f.stamp
	}
	for _, other := range f.near {
		if f.known[other] != f.stamp && (other > slot || !reboxed.Has(other)) && w.MayCollide(slot, other) {
			f.keys = append(f.keys, table.Key(slot, other))
		}
	}
}

// addPairs makes the pairs that the workers have listed, and returns their keys in order.
func (w *World) addPairs() []uint64 {
	keys := w.scratch.keys[:0]
	for _, worker := range w.workers {
		keys, worker.pairs.keys = append(keys, worker.pairs.keys...), worker.pairs.keys[:0]
	}
	keys = w.scratch.sorter.Sort(keys)
	w.Contacts.Reserve(len(keys))
	for _, key := range keys {
		w.Contacts.Add(table.Bodies(key))
	}
	w.scratch.keys = keys
	return keys
}

// MayCollide reports whether two bodies' kinds, layers, joints and wishes let them meet.
func (w *World) MayCollide(a, b int32) bool {
	one, other := w.Bodies.All[a].Traits, w.Bodies.All[b].Traits
	switch {
	case one.Layers&other.Mask == 0 || other.Layers&one.Mask == 0:
		return false
	case one.Sensor || other.Sensor:
		if one.Sensor == other.Sensor {
			return false
		}
		if one.IsStatic() && other.IsStatic() && !w.senses(a, b) {
			return false
		}
	case !one.IsDynamic() && !other.IsDynamic():
		return false
	case one.LevelOnly && !other.IsStatic() || other.LevelOnly && !one.IsStatic():
		return false
	}
	return !w.Joints.Separates(a, b) && !w.Ignored.Has(a, b)
}

// senses reports whether one of two bodies is in the other, a sensor. Static ones never enter, but may stay.
func (w *World) senses(a, b int32) bool {
	for pair := range w.Contacts.Edges.Between(a, b) {
		return w.Contacts.Pairs[pair].Touching
	}
	return false
}

// narrowPhase brings up to date the manifolds of the pairs that have moved, wakes the islands that they reach,
// and groups the bodies.
func (w *World) narrowPhase() {
	table.Extend(&w.batch.RowOf, int32(len(w.Bodies.All)))
	w.Team.Do(w.Contacts.Active.Blocks(), w.stages.findDuePairs)
	w.scratch.changed = w.scratch.changed[:0]
	due := w.Contacts.CountDue(w.scratch.contacts)
	w.Team.Do(len(w.workers), w.stages.placeDuePairs)
	w.updateManifolds(due)
	w.regroup()
}

// pairsPerBlock is enough to fill the kernels' batches, or fewer if the last block would keep other threads waiting.
func (w *World) pairsPerBlock(pairs int) int {
	const least, most, blocksPerThread = 16, 64, 64
	if w.Team.Size() == 1 {
		return most
	}
	return min(max(pairs/(blocksPerThread*w.Team.Size()), least), most)
}

func (w *World) updateManifolds(due []int32) {
	own := w.scratch.slots
	w.scratch.slots = due
	w.scratch.perBlock = w.pairsPerBlock(len(due))
	w.Team.Do((len(due)+w.scratch.perBlock-1)/w.scratch.perBlock, w.stages.updatePairs)
	w.scratch.slots = own
	for _, pair := range w.applyContacts() {
		if w.Contacts.Pairs[pair].First == 0 {
			w.Contacts.SetTouching(pair, false)
			continue
		}
		w.Contacts.SmoothSeams(pair)
		w.Islands.Connect(pair)
		w.scratch.changed = append(w.scratch.changed, pair)
	}
}

func (w *World) findDuePairs(number, block int) {
	w.Contacts.FindDue(&w.workers[number].contacts, block, w.batch.RowOf)
}

func (w *World) placeDuePairs(_, finder int) { w.Contacts.PlaceDue(w.scratch.contacts[finder]) }

// applyContacts makes the changes that the workers have left, and returns the pairs that they have changed.
func (w *World) applyContacts() []int32 {
	w.Team.Do(contact.ApplyJobs, w.stages.applyChanges)
	return w.Contacts.FinishApplying(w.scratch.contacts)
}

func (w *World) applyChanges(_, job int) { w.Contacts.Apply(w.scratch.contacts, job) }

func (w *World) updatePairs(number, block int) {
	due, size := w.scratch.slots, w.scratch.perBlock
	w.Contacts.Update(&w.workers[number].contacts, due[block*size:min((block+1)*size, len(due))], w.dt)
}

// regroup refreshes the islands. A body that passes to the batch solver needs the manifolds that the direct one would have found for itself.
func (w *World) regroup() {
	w.refreshIslands()
	due := w.scratch.slots[:0]
	for _, slot := range w.Islands.NewlyBatched {
		for e := range w.Contacts.Edges.Of(slot) {
			if pair := e.Slot(); !w.Bodies.Nodes[w.Contacts.Edges.Other(e)].Dynamic && !w.Contacts.Sensors.Has(pair) && w.Contacts.IsDue(pair) {
				due = append(due, pair)
			}
		}
	}
	if w.Islands.NewlyBatched, w.scratch.slots = w.Islands.NewlyBatched[:0], due; len(due) > 0 {
		slices.Sort(due)
		w.updateManifolds(slices.Compact(due))
		w.refreshIslands()
	}
}

func (w *World) refreshIslands() {
	relinked := w.Contacts.Relinked || w.Joints.Relinked
	w.Islands.Refresh(relinked || w.Contacts.Retouched)
	w.batch.Relinked = w.batch.Relinked || relinked
	w.Contacts.Relinked, w.Contacts.Retouched, w.Joints.Relinked = false, false, false
}
