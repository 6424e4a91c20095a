package world

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/internal/motion/solver"
)

// Profile is what the last step cost.
type Profile struct {
	Broad, Narrow, Solve, Integrate, Parts, Total time.Duration
	AwakeBodies, Pairs, Patches, Substeps         int
}

// worker is one thread's memory.
type worker struct {
	number  int32
	reboxed []int32
	failed  []int32
	strays  []stray

	// known[slot] == stamp marks the bodies that already have a pair with the one in hand.
	known []uint64
	stamp uint64
	near  []int32
	keys  []uint64

	due          []duePair
	dormant      []int32 // pairs whose bodies both sleep
	narrow       narrow.Workspace
	found        []narrow.Patch
	patches      []freshPatch
	changes      []pairChange
	needsChanged bool
	links        [levels][]solver.Link
	_            [64]byte // so that two workers share no cache line
}

// stages holds the parallel stages as values, which are costly to make at every call.
type stages struct {
	predict, findPairs, findDuePairs, updatePairs, listLinks, loadRows, loadJoints, moveBodies, joinStrand, weighBodies, noteIslands func(worker, block int)
}

// scratch is memory for the serial parts of a step.
type scratch struct {
	slots, flood   []int32
	keys           []uint64
	changes, found []pairChange
	seen           bitset
	// changeOf gives the place in found of each pair in changed.
	changed  bitset
	changeOf []int32
}

// Step advances the world by dt seconds. If it refuses dt, nothing has changed.
func (w *World) Step(dt float64) error {
	if w.stepping {
		return errors.New("a step is already running")
	}
	if err := CheckNumber("the timestep", dt, MinStep, MaxStep); err != nil {
		return err
	}
	if err := w.checkParts(dt); err != nil {
		return err
	}
	resized := dt != w.dt
	w.stepping, w.dt = true, dt
	w.Team.Begin(w.threadsWorthUsing())
	defer w.endStep()
	for len(w.workers) < w.Team.Size() {
		w.workers = append(w.workers, &worker{number: int32(len(w.workers))})
	}

	clock := stopwatch{start: time.Now()}
	w.Profile, w.Events = Profile{}, w.Events[:0]
	err := w.eachPart(Part.BeforeStep, dt)
	clock.lap(&w.Profile.Parts)
	w.broadPhase(resized)
	clock.lap(&w.Profile.Broad)
	w.narrowPhase()
	clock.lap(&w.Profile.Narrow)
	w.solve()
	clock.lap(&w.Profile.Solve)
	err = first(err, w.integrate())
	clock.lap(&w.Profile.Integrate)
	err = first(err, w.eachPart(Part.AfterStep, dt))
	clock.lap(&w.Profile.Parts)
	w.Profile.Total = clock.elapsed
	w.governor.Note(clock.elapsed, w.Team.Stalled())
	return err
}

func (w *World) endStep() {
	w.Team.End()
	w.stepping = false
}

// threadsWorthUsing leaves other cores alone when a step is over before they could help.
func (w *World) threadsWorthUsing() int {
	const fewBodies = 100
	if len(w.layout.awake) < fewBodies && len(w.parts) == 0 && w.Steps > 0 {
		return 1
	}
	return w.governor.Threads(w.Threads)
}

type stopwatch struct {
	start   time.Time
	elapsed time.Duration
}

func (s *stopwatch) lap(phase *time.Duration) {
	now := time.Since(s.start)
	*phase, s.elapsed = *phase+now-s.elapsed, now
}

func (w *World) solve() {
	w.keepPace()
	w.braceJoints()
	w.arrange()
	w.solver.Patches, w.solver.Joints, w.solver.Outcomes = w.patches, w.jointRows, w.solver.Outcomes[:0]
	w.Team.Do(blocksOf(w.layout.joints), w.stages.loadJoints)
	for level := range w.layout.groups {
		if group := &w.layout.groups[level]; group.EndRow > group.FirstRow {
			w.solver.Run(group, w.dt, w.stiffness(), &w.Team)
			w.Profile.Substeps = group.Substeps
			w.Profile.Patches += len(group.Contacts.Links)
		}
	}
	w.dampRebounds()
	w.blendForces()
	w.Profile.AwakeBodies, w.Profile.Pairs = len(w.layout.awake), w.pairSlots.count
}

func (w *World) integrate() error {
	w.Team.Do(blocksOf(w.layout.rows), w.stages.moveBodies)
	w.moveStrays()
	w.applyBoxes()
	w.Steps++
	w.reportContacts()
	w.sense()
	if w.Steps%reviewPeriod == 0 {
		w.review()
	}
	for _, slot := range w.layout.rows[:w.solver.FirstDynamic] {
		if slot != 0 && !w.bodies[slot].moves() {
			w.setAwake(slot, false)
		}
	}
	err := w.recoverFailed()
	w.breakJoints()
	w.publishEvents()
	return err
}

// Moved returns the bodies that the last step moved.
func (w *World) Moved() []Ref { return w.layout.moved }

// recoverFailed clears the forces on bodies whose numbers overflowed, which
// moveBodies has stopped where they were.
func (w *World) recoverFailed() error {
	failed := w.scratch.slots[:0]
	for _, worker := range w.workers {
		failed, worker.failed = append(failed, worker.failed...), worker.failed[:0]
	}
	if len(failed) == 0 {
		return nil
	}
	slices.Sort(failed)
	for _, slot := range failed {
		for e := range w.pairEnds(slot) {
			w.removePatches(e.slot())
			w.forget(e.slot())
		}
		for e := range w.jointEnds(slot) {
			w.jointRows[e.slot()] = solver.Joint{}
		}
		w.bodies[slot].setVelocities(geom.Vec3{}, geom.Vec3{})
	}
	return fmt.Errorf("%s was stopped, as its forces overflowed (%d bodies in all)", w.bodies[failed[0]].Label(), len(failed))
}

// Label names a body in a message.
func (b *Body) Label() string {
	if b.Name != "" {
		return fmt.Sprintf("body %q", b.Name)
	}
	return fmt.Sprintf("body %d", b.ID)
}
