package world

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

// pairChange is work on a pair that a thread leaves for the serial part.
type pairChange struct {
	pair int32
	kind changeKind
	// The new patches are a run of a worker's list.
	worker, first, end int32
}

type changeKind uint8

const (
	pairParted    changeKind = iota // the boxes no longer overlap
	pairRepatched                   // it has another number of patches
	pairRefreshed                   // its patches were replaced in place
)

const pairsPerBlock = 32

// narrowPhase brings the patches of every pair that has moved up to date, and
// wakes the islands that they reach.
func (w *World) narrowPhase() {
	w.listDuePairs()
	w.Team.Do((len(w.due.slots)+pairsPerBlock-1)/pairsPerBlock, w.stages.updatePairs)
	changes, rows := w.gatherChanges(), 1+w.patchSlots.count
	for _, worker := range w.workers {
		rows += len(worker.patches)
	}
	reserve(&w.patches, rows)
	reserve(&w.patchLinks, rows)
	for _, change := range changes {
		switch change.kind {
		case pairParted:
			w.removePair(change.pair)
		case pairRepatched:
			w.setPatches(change.pair, w.workers[change.worker].patches[change.first:change.end])
			w.layout.staleLinks = true
			if change.first == change.end {
				w.setTouching(change.pair, false)
			}
		}
	}
	for _, change := range changes {
		if w.pairs[change.pair].firstPatch != 0 {
			w.smoothSeams(change.pair)
			w.connectPair(change.pair)
			w.bracePair(change.pair)
		}
	}
	for _, worker := range w.workers {
		worker.patches = worker.patches[:0]
	}
}

// gatherChanges returns the workers' changes in rising order of pair.
func (w *World) gatherChanges() []pairChange {
	s := &w.scratch
	s.found = s.found[:0]
	for _, worker := range w.workers {
		s.found, worker.changes = append(s.found, worker.changes...), worker.changes[:0]
		for _, slot := range worker.dormant {
			w.activePairs.remove(slot)
		}
		w.layout.staleLinks = w.layout.staleLinks || worker.needsChanged
		worker.dormant, worker.needsChanged = worker.dormant[:0], false
	}
	if s.changes = s.changes[:0]; len(s.found) == 0 {
		return nil
	}
	extend(&s.changeOf, int32(len(w.pairs)))
	for i, change := range s.found {
		s.changed.add(change.pair)
		s.changeOf[change.pair] = int32(i)
	}
	for slot := range s.changed.all() {
		s.changes = append(s.changes, s.found[s.changeOf[slot]])
	}
	clear(s.changed)
	return s.changes
}

func (w *World) updatePairs(number, block int) {
	worker, slots := w.workers[number], w.due.slots
	for i := block * pairsPerBlock; i < min((block+1)*pairsPerBlock, len(slots)); i++ {
		w.fetchAhead(slots[i:])
		w.updatePair(worker, slots[i])
	}
}

// encounter is a pair while it is being updated.
type encounter struct {
	a, b   *Body
	pair   *pair
	offset geom.Vec3
	// size is that of the smaller dynamic body, and margin the contactMargin for it.
	size, margin float64
	// motion bounds how far the surfaces should move past each other in the step.
	motion float64
}

// Patches are kept until the bodies have moved by this share of their size. Their
// gaps follow the motion to first order meanwhile.
const (
	reuseShare    = 0.02
	reuseDistance = 0.01
)

func (w *World) updatePair(worker *worker, slot int32) {
	head := &w.pairHeads[slot]
	change := pairChange{pair: slot, worker: worker.number}
	if !w.boxes[head.a].Overlaps(&w.boxes[head.b]) {
		worker.changes = append(worker.changes, change)
		return
	}
	a, b, p := &w.bodies[head.a], &w.bodies[head.b], &w.pairs[slot]
	var e encounter
	e.a, e.b, e.pair, e.offset, e.size = a, b, p, b.Center.Sub(a.Center), b.size
	if a.size < e.size {
		e.size = a.size
	}
	e.margin = contactMargin(e.size)
	e.motion = b.move.Dist(a.move) + a.swing + b.swing

	if p.margin > 0 {
		drift := e.offset.Dist(p.offset) + turnSince(p.rotationA, a) + turnSince(p.rotationB, b)
		if room := e.room(p.firstPatch != 0) - drift; room > e.motion {
			head.due = a.travel + b.travel + room
			return
		}
	}

	first := len(worker.patches)
	if first == cap(worker.patches) { // append would grow a long list by little, and often
		worker.patches = slices.Grow(worker.patches, first)
	}
	e.collide(worker, w.dt)
	fresh := worker.patches[first:]
	p.offset, p.rotationA, p.rotationB = e.offset, quat32(a.Rotation), quat32(b.Rotation)
	head.due = a.travel + b.travel + e.room(len(fresh) > 0)
	bothAwake := w.awake.has(head.b) && (w.awake.has(head.a) || a.Motion != Dynamic)
	if !w.awake.has(head.a) && !w.awake.has(head.b) {
		worker.dormant = append(worker.dormant, slot)
	}

	switch kept := w.inherit(slot, fresh); {
	case kept != len(fresh):
		change.kind, change.first, change.end = pairRepatched, int32(first), int32(len(worker.patches))
		worker.changes = append(worker.changes, change)
	case kept > 0:
		w.overwritePatches(worker, slot, fresh)
		worker.patches = worker.patches[:first]
		if change.kind = pairRefreshed; !bothAwake || w.mayHaveSeams(head) {
			worker.changes = append(worker.changes, change)
		}
	}
}

// room returns how far the bodies may move from where their patches were made
// before those are stale, or a point that was not found could come to touch.
func (e *encounter) room(hasPatches bool) float64 {
	room := float64(e.pair.margin) - float64(e.margin/4)
	if !hasPatches {
		return room
	}
	reuse := clamp(e.size*reuseShare, 0, reuseDistance)
	if e.a.rocks || e.b.rocks {
		reuse /= 16
	}
	return clamp(room, -1, reuse)
}

// turnSince bounds how far turning has moved a body's outline.
func turnSince(then kernel.Quat, b *Body) float64 {
	if b.turnRadius == 0 || b.Motion == Static {
		return 0
	}
	now := quat32(b.Rotation)
	x, y, z, w := float64(now.X-then.X), float64(now.Y-then.Y), float64(now.Z-then.Z), float64(now.W-then.W)
	return float64(2 * b.turnRadius * math.Sqrt(float64(x*x)+float64(y*y)+float64(z*z)+float64(w*w)))
}

func (w *World) overwritePatches(worker *worker, slot int32, fresh []freshPatch) {
	for at := range w.patchesOf(slot) {
		link, from := &w.patchLinks[at], &fresh[0]
		if link.needs != from.needs || link.partA != from.partA || link.partB != from.partB {
			worker.needsChanged = worker.needsChanged || link.needs != from.needs
			link.partA, link.partB, link.needs = from.partA, from.partB, from.needs
		}
		w.patches[at], fresh = from.Patch, fresh[1:]
	}
}

func vec32(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

// vec64 also makes every zero positive, as the solver's may have either sign.
func vec64(v kernel.Vec3) geom.Vec3 {
	return geom.Vec3{X: float64(v.X + 0), Y: float64(v.Y + 0), Z: float64(v.Z + 0)}
}

func quat32(q geom.Quat) kernel.Quat {
	return kernel.Quat{X: float32(q.X), Y: float32(q.Y), Z: float32(q.Z), W: float32(q.W)}
}
