package world

import "slices"

// HitSpeed is the speed of closing, in m/s, above which a collision is a Hit.
const HitSpeed = 1

// ReportHit adds a collision that a part has resolved by itself to the events of
// the step. Call it from BeforeStep.
func (w *World) ReportHit(hit Event) {
	hit.Kind = Hit
	w.report(hit)
}

// AppendLoadedContacts appends the points at which a body bore a force as the last
// step ended, in an order that is the same on every machine.
func (w *World) AppendLoadedContacts(dst []Contact, slot int32) []Contact {
	patches := w.scratch.slots[:0]
	for e := range w.pairEnds(slot) {
		patches = slices.AppendSeq(patches, w.patchesOf(e.slot()))
	}
	slices.Sort(patches)
	for _, at := range patches {
		p, link := &w.patches[at], &w.patchLinks[at]
		a, b := &w.bodies[link.a], &w.bodies[link.b]
		for i, force := range &p.Forces {
			if force > 0 {
				dst = append(dst, Contact{a.Ref, b.Ref, b.Center.Add(vec64(p.Arms[i].To)), vec64(p.Normal), float64(p.Gaps[i] + 0), float64(force)})
			}
		}
	}
	w.scratch.slots = patches
	return dst
}

// HitSoftener is a Part that stops bodies of its own, and can take some of that back.
type HitSoftener interface {
	// SoftenHit keeps only a share of what a hit on target did, in this step, to the body by.
	SoftenHit(by, target uint64, share float64)
}

// SoftenHit tells the parts that a target broke under a share of a hit's impulse.
func (w *World) SoftenHit(by, target uint64, share float64) {
	for _, p := range w.parts {
		if softener, ok := p.Part.(HitSoftener); ok {
			softener.SoftenHit(by, target, share)
		}
	}
}
