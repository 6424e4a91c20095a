package world

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/batch"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/direct"
	"github.com/scree3d/scree/internal/motion/island"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// solve finds where every awake dynamic body goes, and moves none.
//
// Islands are made from where the bodies were expected to go. One that was knocked elsewhere may
// have met something new, and is then stepped again with that.
func (w *World) solve(lastPace float64) {
	d, pushSpeed := &w.direct, cmp.Or(w.PushSpeed, tuning.PushSpeed)
	d.Length, d.PushSpeed, d.Substeps, d.Driven = w.dt, pushSpeed, int(w.Substeps), w.hooks.Driven
	w.scratch.firstAttempt = d.Attempt + 1
	for attempt := 1; ; attempt++ {
		d.Attempt++
		w.listIslandsToStep()
		w.Team.Do(1+max((len(w.scratch.slots)+islandsPerBlock-1)/islandsPerBlock, len(w.scratch.large)), w.stages.stepIslands)
		if attempt == tuning.MostAttempts || !w.findSurprises() {
			break
		}
		w.regroup()
	}
	w.batch.Run(batch.Step{
		Surroundings: &w.surroundings, Driven: d.Driven, Length: w.dt, Pace: w.pace, LastPace: lastPace,
		PushSpeed: pushSpeed, Substeps: w.Substeps, Number: w.Steps,
	})
	w.Profile.AwakeBodies, w.Profile.Pairs = len(w.Islands.Awake), w.Contacts.Slots.Count
	for i := range w.Islands.All {
		w.Profile.Manifolds += int(w.Islands.All[i].Manifolds)
	}
}

// hasOutcome reports whether the direct solver has stepped a body in this step, and that still stands.
func (w *World) hasOutcome(slot int32) bool {
	return int(slot) < len(w.direct.Outcomes) && w.direct.Outcomes[slot].Attempt >= w.scratch.firstAttempt
}

func (w *World) dropOutcome(slot int32) {
	if w.hasOutcome(slot) {
		w.direct.Outcomes[slot].Attempt = 0
	}
}

func (w *World) listIslandsToStep() {
	w.scratch.slots, w.scratch.large = w.scratch.slots[:0], w.scratch.large[:0]
	for i := range w.Islands.All {
		group := &w.Islands.All[i]
		switch members := w.Islands.Members(group); {
		case group.Solver == island.Batch && w.direct.Attempt > w.scratch.firstAttempt:
			for _, slot := range members {
				w.dropOutcome(slot)
			}
		case group.Solver != island.Batch && slices.ContainsFunc(members, func(slot int32) bool { return !w.hasOutcome(slot) }):
			table.Extend(&w.direct.Outcomes, members[len(members)-1])
			if w.scratch.slots = append(w.scratch.slots, int32(i)); isLarge(group) {
				w.scratch.large = append(w.scratch.large, int32(i))
			}
		}
	}
	slices.SortFunc(w.scratch.large, func(a, b int32) int { return cmp.Compare(w.Islands.All[b].Constraints, w.Islands.All[a].Constraints) })
	w.scratch.largeTaken.Store(0)
}

// isLarge reports whether an island would keep the other threads waiting, were it left until last.
func isLarge(group *island.Island) bool { return group.Constraints > 4 }

const islandsPerBlock = 4

// stepIslands lays out the batch solver's rows as its first block. Every other begins with the large islands that are left.
func (w *World) stepIslands(number, block int) {
	sc := &w.scratch
	if block--; block < 0 {
		w.batch.ArrangeRows()
		return
	}
	for int(sc.largeTaken.Load()) < len(sc.large) {
		if at := int(sc.largeTaken.Add(1)) - 1; at < len(sc.large) {
			w.stepIsland(number, &w.Islands.All[sc.large[at]])
		}
	}
	for at := block * islandsPerBlock; at < min((block+1)*islandsPerBlock, len(sc.slots)); at++ {
		w.fetchIslands(sc.slots[at:])
		if group := &w.Islands.All[sc.slots[at]]; !isLarge(group) {
			w.stepIsland(number, group)
		}
	}
}

func (w *World) stepIsland(worker int, group *island.Island) {
	method := direct.Exactly
	if group.Solver == island.Swept {
		method = direct.BySweeps
	} else if group.MayYield() && w.direct.Attempt+1 < w.scratch.firstAttempt+tuning.MostAttempts {
		method = direct.UnlessChurning
	}
	w.workers[worker].stepper.Run(w.Islands.Members(group), method)
}

// fetchIslands asks for the first body of a later island in a list, and nearer the time for what that leads to.
func (w *World) fetchIslands(list []int32) {
	first := func(ahead int) int32 { return w.Islands.Members(&w.Islands.All[list[ahead]])[0] }
	if len(list) > 2 {
		kernel.Prefetch(&w.Bodies.All[first(2)])
		kernel.Prefetch(&w.direct.Outcomes[first(2)])
		w.Contacts.FetchPairs(first(2))
		w.Contacts.FetchManifolds(first(1))
	}
}

// findSurprises drops the outcomes of the bodies that met something outside their islands. It reports whether any did, or any island yielded.
func (w *World) findSurprises() (found bool) {
	knocked := w.scratch.knocked[:0]
	for _, i := range w.scratch.slots {
		members := w.Islands.Members(&w.Islands.All[i])
		if !w.hasOutcome(members[0]) {
			w.Islands.MarkCostly(members)
			found = true
			continue
		}
		for _, slot := range members {
			b, out := &w.Bodies.All[slot], &w.direct.Outcomes[slot]
			if margin := tuning.ContactMargin(b.Size); !b.NoContinuous && (out.Move.Dist(b.Move) > margin || out.Travel > b.Move.Len()+b.Swing+margin) {
				knocked = append(knocked, slot)
			}
		}
	}
	w.scratch.knocked = knocked
	for _, slot := range knocked {
		if path := w.direct.Outcomes[slot].Path; !path.IsEmpty() && w.widen(slot, path) {
			w.dropOutcome(slot)
			found = true
		}
	}
	meeting := w.scratch.slots[:0]
	for _, slot := range knocked {
		for e := range w.Contacts.Edges.Of(slot) {
			other := w.Contacts.Edges.Other(e)
			if w.Bodies.Nodes[other].Dynamic && !w.Contacts.Sensors.Has(e.Slot()) && !w.Islands.Together(slot, other) && w.meets(e.Slot()) {
				meeting = append(meeting, e.Slot())
			}
		}
	}
	slices.Sort(meeting)
	for _, pair := range slices.Compact(meeting) {
		w.dropOutcome(w.Contacts.Heads[pair].B)
		w.dropOutcome(w.Contacts.Heads[pair].A)
		w.Islands.Tie(pair)
	}
	w.scratch.slots = meeting
	return found || len(meeting) > 0
}

// widen gives a body the pairs along a path, and reports whether any new one is with an immovable body.
func (w *World) widen(slot int32, path geom.Box) (immovable bool) {
	if !w.Bodies.Widen(slot, path) {
		return false
	}
	w.findPairsOf(&w.workers[0].pairs, slot, nil)
	return slices.ContainsFunc(w.addPairs(), func(key uint64) bool {
		a, b := table.Bodies(key)
		other := &w.Bodies.All[a+b-slot]
		return !other.IsDynamic() && !other.Sensor
	})
}

// meets reports whether the bodies of a pair with no manifolds run into each other, going straight to where they have been sent.
func (w *World) meets(pair int32) bool {
	head := &w.Contacts.Heads[pair]
	a, b := &w.Bodies.All[head.A], &w.Bodies.All[head.B]
	var paths [2]query.Motion
	reach := 0.0
	for i, each := range [2]*body.Body{a, b} {
		move, turn, travel := each.Move, each.Spin.Scale(w.dt), each.Move.Len()+each.Swing
		if slot := each.Slot(); w.hasOutcome(slot) {
			out := &w.direct.Outcomes[slot]
			move, turn, travel = out.Move, turnBetween(each.Rotation, out.Rotation), out.Travel
		}
		paths[i], reach = contact.Path(each, b.Center, move, turn), reach+each.Travel+travel
	}
	if reach <= head.Due || a.NoContinuous || b.NoContinuous || !paths[0].Displacement.Add(paths[1].Displacement).IsFinite() {
		return false
	}
	var impact query.Impact
	return query.Sweep(a.Form, b.Form, &paths[0], &paths[1], &query.SweepOptions{Tolerance: contact.SizeOf(a, b) / 16}, &impact)
}

func turnBetween(from, to geom.Quat) geom.Vec3 { return to.Mul(from.Inverse()).RotationVector() }
