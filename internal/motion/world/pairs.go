package world

import (
	"iter"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/internal/motion/solver"
)

// pairHead is all that a step reads of a pair that has hardly moved. B is dynamic,
// unless A is a sensor.
type pairHead struct {
	a, b int32
	// due is the sum of the bodies' reaches up to which the patches hold.
	due float64
}

// pair is two bodies whose boxes overlap.
type pair struct {
	// How the bodies stood when their patches were made.
	offset               geom.Vec3
	rotationA, rotationB kernel.Quat
	// margin is how far the search for points went then. Zero forces a new one.
	margin float32
	// firstPatch starts a list in rising order of slot.
	firstPatch int32 `wire:"-"`
	cache      narrow.Cache
	touching   bool
}

// ringEntry links one side of a pair into its body's list.
type ringEntry struct {
	previous, next end
	other          int32
}

// patchLink is what the world knows of a solver.Patch.
type patchLink struct {
	pair         int32
	next         int32 `wire:"-"`
	a, b         int32 `wire:"-"`
	partA, partB int32
	color        uint8
	needs        solver.Needs
}

// pairEnds yields a body's side of each of its pairs, in no fixed order. The
// pair just yielded may be removed.
func (s *state) pairEnds(body int32) iter.Seq[end] {
	return func(yield func(end) bool) {
		for e := s.links[body].firstPair; e != 0; {
			next := s.pairRings[e.slot()][e.side()].next
			if !yield(e) {
				return
			}
			e = next
		}
	}
}

func (w *World) addPair(a, b int32) {
	if one, other := &w.bodies[a], &w.bodies[b]; other.Sensor || !one.Sensor && other.Motion != Dynamic {
		a, b = b, a
	}
	slot := w.pairSlots.take()
	w.linkPair(slot, a, b)
	w.outdate(slot)
}

func (s *state) linkPair(slot, a, b int32) {
	extend(&s.pairs, slot)
	extend(&s.pairHeads, slot)
	extend(&s.pairRings, slot)
	s.pairHeads[slot] = pairHead{a: a, b: b}
	bodies := [2]int32{a, b}
	for side, body := range bodies {
		e, head := end(slot<<1)+end(side), &s.links[body].firstPair
		s.pairRings[slot][side] = ringEntry{next: *head, other: bodies[1-side]}
		s.pairRings[head.slot()][head.side()].previous = e
		*head = e
	}
	if s.bodies[a].Sensor {
		s.sensorPairs.add(slot)
	} else if s.bodies[a].Motion == Static {
		s.links[b].staticPairs++
	}
}

// outdate makes the next step look at a pair, even if its bodies sleep.
func (w *World) outdate(slot int32) {
	w.pairHeads[slot].due, w.pairs[slot].margin = -1, 0
	if !w.sensorPairs.has(slot) {
		w.activePairs.add(slot)
	}
}

// forget is outdate for a pair whose shapes may have changed.
func (w *World) forget(slot int32) {
	w.pairs[slot].cache = narrow.Cache{}
	w.outdate(slot)
}

func (w *World) removePair(slot int32) {
	head := w.pairHeads[slot]
	w.removePatches(slot)
	w.setTouching(slot, false)
	for side, body := range [2]int32{head.a, head.b} {
		entry := w.pairRings[slot][side]
		w.pairRings[entry.next.slot()][entry.next.side()].previous = entry.previous
		if entry.previous == 0 {
			w.links[body].firstPair = entry.next
		} else {
			w.pairRings[entry.previous.slot()][entry.previous.side()].next = entry.next
		}
	}
	if !w.sensorPairs.has(slot) && w.bodies[head.a].Motion == Static {
		w.links[head.b].staticPairs--
	}
	w.pairs[slot], w.pairHeads[slot] = pair{}, pairHead{}
	w.activePairs.remove(slot)
	w.sensorPairs.remove(slot)
	w.pairSlots.release(slot)
}

// freshPatch is a patch that has no slot yet.
type freshPatch struct {
	solver.Patch
	partA, partB int32
	needs        solver.Needs
}

// setPatches gives a pair another number of patches.
func (w *World) setPatches(slot int32, patches []freshPatch) {
	w.removePatches(slot)
	head, previous := w.pairHeads[slot], int32(0)
	for i := range patches {
		fresh, at := &patches[i], w.patchSlots.take()
		color := firstFree(w.links[head.a].patchColors|w.links[head.b].patchColors, !w.links[head.a].dynamic)
		w.linkPatch(at, patchLink{pair: slot, partA: fresh.partA, partB: fresh.partB, color: color, needs: fresh.needs})
		w.patches[at] = fresh.Patch
		if previous == 0 {
			w.pairs[slot].firstPatch = at
		} else {
			w.patchLinks[previous].next = at
		}
		previous = at
	}
}

// groundColors are the last colours, kept for patches on bodies that cannot give
// way. Solved last, they are the ones that hold best.
const groundColors = 2

// firstFree returns a colour that is not in used, or solver.Colors.
func firstFree(used uint32, ground bool) uint8 {
	const firstGround = solver.Colors - groundColors
	if free := ^used >> firstGround; ground && free != 0 {
		return firstGround + uint8(bits.TrailingZeros32(free))
	}
	return uint8(bits.TrailingZeros32(^used))
}

func (s *state) linkPatch(slot int32, link patchLink) {
	extend(&s.patches, slot)
	extend(&s.patchLinks, slot)
	link.a, link.b = s.pairHeads[link.pair].a, s.pairHeads[link.pair].b
	s.patchLinks[slot] = link
	s.activePatches.put(slot, s.awake.has(link.b))
	s.countPatch(&link, 1)
}

// countPatch claims or frees a patch's colour on both its bodies.
func (s *state) countPatch(link *patchLink, change int32) {
	for _, body := range [2]int32{link.a, link.b} {
		if l := &s.links[body]; l.dynamic {
			l.patchColors ^= 1 << link.color
			l.constraints += change
		}
	}
}

func (w *World) removePatches(slot int32) {
	for at := w.pairs[slot].firstPatch; at != 0; {
		link := w.patchLinks[at]
		w.countPatch(&link, -1)
		w.patchLinks[at] = patchLink{}
		w.activePatches.remove(at)
		w.patchSlots.release(at)
		w.layout.staleLinks = true
		at = link.next
	}
	w.pairs[slot].firstPatch = 0
}

// patchesOf yields the slots of a pair's patches.
func (s *state) patchesOf(pair int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for at := s.pairs[pair].firstPatch; at != 0 && yield(at); {
			at = s.patchLinks[at].next
		}
	}
}
