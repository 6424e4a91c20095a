package world

import (
	"cmp"
	"iter"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/solver"
)

// EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	Began EventKind = iota
	Ended
	Hit
	Entered
	Left
	Slept
	Woke
	Broke
)

// Event is something that happened to one body or two.
type Event struct {
	Kind EventKind
	A, B Ref

	// Of a hit.
	PartA, PartB   int32
	Point, Normal  geom.Vec3
	Impulse, Speed float64

	// Of a broken joint.
	Joint, UserData uint64
	Force, Torque   geom.Vec3
}

func (w *World) report(event Event) { w.pending = append(w.pending, event) }

// publishEvents sorts by body, since floods and removals find them in no fixed
// order. Events of the same bodies keep the order in which they happened.
func (w *World) publishEvents() {
	order := w.scratch.keys[:0]
	for i := range w.pending {
		order = append(order, uint64(w.pending[i].A.Slot())<<32|uint64(i))
	}
	slices.Sort(order)
	for first := 0; first < len(order); {
		end := first + 1
		for end < len(order) && order[end]>>32 == order[first]>>32 {
			end++
		}
		if end-first > 1 {
			slices.SortFunc(order[first:end], func(a, b uint64) int {
				return cmp.Or(cmp.Compare(w.pending[uint32(a)].B.ID, w.pending[uint32(b)].B.ID), cmp.Compare(a, b))
			})
		}
		first = end
	}
	w.Events = slices.Grow(w.Events[:0], len(order))
	for _, key := range order {
		w.Events = append(w.Events, w.pending[uint32(key)])
	}
	w.pending, w.scratch.keys = w.pending[:0], order
	w.OnEvents()
}

func (w *World) setTouching(pair int32, touching bool) {
	if w.pairs[pair].touching == touching {
		return
	}
	w.pairs[pair].touching = touching
	kind := Began
	if w.sensorPairs.has(pair) {
		kind = Entered
	}
	if !touching {
		kind++
	}
	head := &w.pairHeads[pair]
	w.report(Event{Kind: kind, A: w.bodies[head.a].Ref, B: w.bodies[head.b].Ref})
}

// reportContacts reports the pairs that began or ceased to touch, and the hits.
func (w *World) reportContacts() {
	outcomes := w.solver.Outcomes
	hits := outcomes[:0]
	for _, outcome := range outcomes {
		if outcome.Changed {
			w.updateTouching(w.patchLinks[outcome.Item].pair)
		}
		if outcome.Hit {
			hits = append(hits, outcome)
		}
	}
	for _, change := range w.scratch.changes { // a patch that touched may have left no heir
		if change.kind != pairParted {
			w.updateTouching(change.pair)
		}
	}

	pairOf := func(o solver.Outcome) int32 { return w.patchLinks[o.Item].pair }
	slices.SortFunc(hits, func(a, b solver.Outcome) int {
		return cmp.Or(cmp.Compare(pairOf(a), pairOf(b)), cmp.Compare(a.Item, b.Item))
	})
	for len(hits) > 0 {
		hardest, impulse, pair := hits[0], 0.0, pairOf(hits[0])
		for ; len(hits) > 0 && pairOf(hits[0]) == pair; hits = hits[1:] {
			if impulse += float64(hits[0].Impulse); hits[0].Impulse > hardest.Impulse {
				hardest = hits[0]
			}
		}
		w.reportHit(hardest, impulse)
	}
}

func (w *World) updateTouching(pair int32) {
	touching := false
	for at := range w.patchesOf(pair) {
		touching = touching || w.patches[at].Touching != 0
	}
	w.setTouching(pair, touching)
}

func (w *World) reportHit(hardest solver.Outcome, impulse float64) {
	p, link := &w.patches[hardest.Item], &w.patchLinks[hardest.Item]
	nearest := min(p.Gaps[0], p.Gaps[1], p.Gaps[2], p.Gaps[3])
	var arms geom.Vec3
	count := 0.0
	for i, gap := range &p.Gaps {
		if gap <= nearest+float32(4*p.Arms[0].Slack) { // a face that lands flat ends the step a little tilted
			arms, count = arms.Add(vec64(p.Arms[i].To)), count+1
		}
	}
	a, b := &w.bodies[link.a], &w.bodies[link.b]
	w.report(Event{
		Kind: Hit, A: a.Ref, B: b.Ref, PartA: link.partA, PartB: link.partB,
		Point: b.Center.AddScaled(arms, 1/max(count, 1)), Normal: vec64(p.Normal), Impulse: impulse, Speed: float64(hardest.Speed),
	})
}

// FrictionOn returns the force of friction that a body's contacts put on it as the last step ended.
func (w *World) FrictionOn(slot int32) (force geom.Vec3) {
	patches := w.scratch.slots[:0]
	for e := range w.pairEnds(slot) {
		patches = slices.AppendSeq(patches, w.patchesOf(e.slot()))
	}
	slices.Sort(patches) // the pairs come in no fixed order
	for _, at := range patches {
		if grip := vec64(w.patches[at].Grip); w.patchLinks[at].b == slot {
			force = force.Add(grip)
		} else {
			force = force.Sub(grip)
		}
	}
	w.scratch.slots = patches
	return force
}

// Contact is one point of a patch.
type Contact struct {
	A, B          Ref
	Point, Normal geom.Vec3
	Gap, Force    float64
}

// Contacts yields the points that touch or bear a force.
func (w *World) Contacts() iter.Seq[Contact] {
	return func(yield func(Contact) bool) {
		for slot := range w.patchSlots.used.all() {
			p, link := &w.patches[slot], &w.patchLinks[slot]
			a, b := &w.bodies[link.a], &w.bodies[link.b]
			for i, gap := range &p.Gaps {
				point := Contact{a.Ref, b.Ref, b.Center.Add(vec64(p.Arms[i].To)), vec64(p.Normal), float64(gap + 0), float64(p.Forces[i] + 0)}
				if (gap <= p.Arms[0].Slack || p.Forces[i] > 0) && !yield(point) {
					return
				}
			}
		}
	}
}
