package world

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/broad"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// integrate moves the bodies, and reports what happened.
func (w *World) integrate() error {
	if w.Islands.AwakeChanged {
		w.Moved, w.Islands.AwakeChanged = w.Moved[:0], false
		for _, slot := range w.Islands.Awake {
			w.Moved = append(w.Moved, w.Bodies.All[slot].Ref)
		}
	}
	w.Team.Do((len(w.batch.Rows)+movesPerBlock-1)/movesPerBlock, w.stages.moveBatched)
	w.rerunOvershoots()
	w.Team.Do(table.Blocks(w.Islands.Awake), w.stages.moveOthers)
	w.Team.Do(2, w.stages.conclude)
	w.Steps++
	review := w.Steps%tuning.ReviewPeriod == 0
	if review {
		w.batch.Review()
	}
	w.Profile.Substeps = w.batch.MostSubsteps
	for _, worker := range w.workers {
		if worker.stepper.Commit(&worker.contacts); worker.reassigned {
			w.Islands.Outdate()
		}
		worker.reassigned = false
		w.Profile.Substeps, worker.stepper.MostSubsteps = max(w.Profile.Substeps, worker.stepper.MostSubsteps), 0
	}
	w.applyContacts()
	w.Contacts.Sense()
	if review && !w.NoSleep {
		w.Islands.SleepIdle()
	}
	w.Islands.Untie()
	for _, slot := range w.Islands.Kinematic {
		if !w.Bodies.All[slot].Moves() {
			w.Islands.SetAwake(slot, false)
		}
	}
	err := w.recoverFailed()
	w.breakJoints()
	w.Events = w.Log.Drain(w.Events[:0])
	return err
}

// conclude is two jobs that share nothing, once the bodies have moved.
func (w *World) conclude(_, job int) {
	if job == 0 {
		w.applyBoxes()
		return
	}
	w.batch.Report()
	for _, pair := range w.scratch.changed { // a manifold that touched may have left no heir
		if head := &w.Contacts.Heads[pair]; w.Bodies.Nodes[head.B].Batched {
			w.Contacts.UpdateTouching(pair)
		}
	}
}

// An overshoot is a body that the batch solver has knocked deep into an immovable one.
type overshoot struct {
	slot int32
	body.Advance
}

// movesPerBlock is small, as a compound's bounds take microseconds.
const movesPerBlock = 16

func (w *World) moveBatched(number, block int) {
	worker := w.workers[number]
	var advance body.Advance
	for row := block * movesPerBlock; row < min((block+1)*movesPerBlock, len(w.batch.Rows)); row++ {
		slot := w.batch.Rows[row]
		if w.batch.FetchAfter(row); slot == 0 || row < w.batch.FirstDynamic() {
			continue
		}
		b := &w.Bodies.All[slot]
		if w.batch.FindAdvance(&advance, row); w.overshoots(worker, b, &advance) {
			worker.overshot = append(worker.overshot, overshoot{slot, advance})
			continue
		}
		w.finishMove(worker, slot, b.Take(&advance, w.dt))
	}
}

func (w *World) finishMove(worker *worker, slot int32, finite bool) {
	if !finite {
		worker.failed = append(worker.failed, slot)
	}
	if w.NoSleep {
		w.Bodies.All[slot].Rouse()
	}
	w.predict(worker, slot)
}

// overshoots reports whether an advance sinks a body halfway into an immovable one. The manifolds
// vouch only for the motion that was expected. It reads nothing that another body's move changes.
func (w *World) overshoots(worker *worker, b *body.Body, advance *body.Advance) bool {
	swing := advance.Travel - advance.Move.Len()
	if swing < tuning.BatchTurn*b.TurnRadius {
		swing = max(swing-b.Swing, float64(advance.Spin.Dist(b.Spin)*w.dt*b.TurnRadius))
	}
	if b.NoContinuous || !(2*(advance.Move.Dist(b.Move)+swing) > b.Size) || !(advance.Travel < 1e9) {
		return false
	}
	box := broad.Enclosing(b.Form.Bounds(&b.Frame).Grown(min(advance.Travel, advance.Move.Len()+float64(2*b.TurnRadius))))
	path := contact.Path(b, b.Center, advance.Move, turnBetween(b.Rotation, advance.Rotation))
	worker.pairs.near = w.Bodies.AppendOverlaps(worker.pairs.near[:0], &box, true)
	return slices.ContainsFunc(worker.pairs.near, func(other int32) bool {
		if w.Bodies.Nodes[other].Dynamic {
			return false
		}
		wall := &w.Bodies.All[other]
		if wall.Sensor || wall.NoContinuous || !w.MayCollide(b.Slot(), other) {
			return false
		}
		own := contact.Path(wall, b.Center, wall.Velocity.Scale(w.dt), wall.Spin.Scale(w.dt))
		var impact query.Impact
		return query.Sweep(wall.Form, b.Form, &own, &path, &query.SweepOptions{Target: -b.Size / 2, Tolerance: b.Size / 8}, &impact)
	})
}

// rerunOvershoots has the direct solver take each of them again, so that it meets the wall and goes on from there.
func (w *World) rerunOvershoots() {
	all := w.scratch.overshot[:0]
	for _, worker := range w.workers {
		all, worker.overshot = append(all, worker.overshot...), worker.overshot[:0]
	}
	if w.scratch.overshot = all; len(all) == 0 {
		return
	}
	slices.SortFunc(all, func(a, b overshoot) int { return cmp.Compare(a.slot, b.slot) })
	w.applyBoxes()
	w.direct.Attempt++
	for i := range all {
		o, b := &all[i], &w.Bodies.All[all[i].slot]
		table.Extend(&w.direct.Outcomes, o.slot)
		w.widen(o.slot, b.Form.Bounds(&b.Frame).Grown(max(o.Travel, o.Velocity.Len()*w.dt)))
		w.workers[0].stepper.Rerun(o.slot, &o.Advance)
	}
}

// moveOthers moves the kinematic bodies, and those of the direct solver.
func (w *World) moveOthers(number, block int) {
	worker := w.workers[number]
	for _, slot := range table.Block(w.Islands.Awake, block) {
		switch node := &w.Bodies.Nodes[slot]; {
		case !node.Dynamic:
			var advance body.Advance
			b := &w.Bodies.All[slot]
			b.Glide(&advance, w.dt)
			w.finishMove(worker, slot, b.Take(&advance, w.dt))
		case !node.Batched || len(w.scratch.overshot) > 0 && w.hasOutcome(slot):
			w.finishMove(worker, slot, w.direct.Take(slot))
			worker.reassigned = !node.Batched && w.direct.NoteEffort(slot) || worker.reassigned
		}
	}
}

// recoverFailed clears the forces on bodies whose numbers overflowed, which have been stopped where they were.
func (w *World) recoverFailed() error {
	failed := w.scratch.slots[:0]
	for _, worker := range w.workers {
		failed, worker.failed = append(failed, worker.failed...), worker.failed[:0]
	}
	if w.scratch.slots = failed; len(failed) == 0 {
		return nil
	}
	slices.Sort(failed)
	for _, slot := range failed {
		for e := range w.Contacts.Edges.Of(slot) {
			w.Contacts.Clear(e.Slot())
		}
		for e := range w.Joints.Edges.Of(slot) {
			w.Joints.Recover(&w.Joints.All[e.Slot()])
		}
		w.Bodies.All[slot].SetVelocities(geom.Vec3{}, geom.Vec3{})
	}
	return fmt.Errorf("%s was stopped, as its forces overflowed (%d bodies in all)", w.Bodies.All[failed[0]].Label(), len(failed))
}

func (w *World) breakJoints() {
	for slot := range w.Joints.Breakable.All() {
		if j := &w.Joints.All[slot]; w.Joints.Active.Has(slot) && j.Overloaded() {
			w.Log.Add(event.Event{
				Kind: event.Broke, A: w.Bodies.All[j.Bodies[0]].Ref, B: w.Bodies.All[j.Bodies[1]].Ref,
				Joint: j.ID, UserData: j.UserData, Force: j.Force, Torque: j.Torque,
			})
			w.RemoveJoint(slot)
		}
	}
}
