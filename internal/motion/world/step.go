package world

import (
	"cmp"
	"errors"
	"sync/atomic"
	"time"

	"github.com/scree3d/scree/internal/motion/batch"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/direct"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/table"
)

// Profile is what the last step cost.
type Profile struct {
	Broad, Narrow, Solve, Integrate, Parts, Total time.Duration
	AwakeBodies, Pairs, Manifolds, Substeps       int
}

// worker is one thread's memory.
type worker struct {
	contacts contact.Worker
	stepper  direct.Stepper
	pairs    pairFinder

	reboxed, failed []int32
	overshot        []overshoot
	reassigned      bool
	_               [64]byte // so that two workers share no cache line
}

// stages holds the parallel stages as values, which are costly to make at every call.
type stages struct {
	predict, findPairs, findDuePairs, placeDuePairs, updatePairs, applyChanges func(worker, block int)
	stepIslands, moveBatched, moveOthers, conclude                             func(worker, block int)
}

// scratch is memory for the serial parts of a step.
type scratch struct {
	// slots is the list that the stage in hand works through.
	slots    []int32
	perBlock int
	keys     []uint64
	sorter   table.KeySorter
	// changed is the pairs whose manifolds the narrow phase has replaced.
	changed  []int32
	contacts []*contact.Worker
	// firstAttempt is that of the direct solver in this step.
	firstAttempt uint64
	// large is the islands that are handed out first, and largeTaken how many have been.
	large      []int32
	largeTaken atomic.Int32
	knocked    []int32
	overshot   []overshoot
}

// Step advances the world by dt seconds. If it refuses dt, nothing has changed.
func (w *World) Step(dt float64) error {
	if w.stepping {
		return errors.New("a step is already running")
	}
	if err := limits.CheckNumber("the timestep", dt, limits.MinStep, limits.MaxStep); err != nil {
		return err
	}
	if err := w.host.CheckStep(dt); err != nil {
		return err
	}
	resized, lastPace := dt != w.dt, w.pace
	w.stepping, w.dt, w.pace = true, dt, batch.NextPace(w.pace, dt)
	w.beginTeam()
	defer w.endStep()

	clock := stopwatch{start: time.Now()}
	w.Profile, w.Events = Profile{}, w.Events[:0]
	err := w.host.BeforeStep(dt, &w.hooks)
	w.installHooks()
	clock.lap(&w.Profile.Parts)
	w.broadPhase(resized)
	clock.lap(&w.Profile.Broad)
	w.narrowPhase()
	clock.lap(&w.Profile.Narrow)
	w.solve(lastPace)
	clock.lap(&w.Profile.Solve)
	err = cmp.Or(err, w.integrate())
	clock.lap(&w.Profile.Integrate)
	err = cmp.Or(err, w.host.AfterStep(dt))
	clock.lap(&w.Profile.Parts)
	w.Profile.Total = clock.elapsed
	w.governor.Note(clock.elapsed, w.Team.Stalled())
	return err
}

// beginTeam leaves other cores alone when a step is over before they could help.
func (w *World) beginTeam() {
	const fewBodies = 100
	if len(w.Islands.Awake) < fewBodies && !w.host.Busy() && w.Steps > 0 {
		w.Team.Begin(1)
	} else {
		w.Team.Begin(w.governor.Threads(w.Threads))
	}
	for len(w.workers) < w.Team.Size() {
		fresh := &worker{}
		fresh.stepper.Step, fresh.stepper.Collider = &w.direct, &fresh.contacts.Collider
		w.workers, w.scratch.contacts = append(w.workers, fresh), append(w.scratch.contacts, &fresh.contacts)
	}
}

func (w *World) endStep() {
	w.Team.End()
	w.stepping = false
}

type stopwatch struct {
	start   time.Time
	elapsed time.Duration
}

func (s *stopwatch) lap(phase *time.Duration) {
	now := time.Since(s.start)
	*phase, s.elapsed = *phase+now-s.elapsed, now
}
