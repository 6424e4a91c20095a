package jobs

import (
	"sync/atomic"
	"time"
)

// Weave runs strands of work side by side, each through the same numbered stages.
//
// A strand does a stage in two parts: first its edge, which touches what other strands touch,
// and then the rest. It may start once every strand has done the edge of the stage before. So
// that news travels while the rest is being done, and a strand's memory stays on one core.
// Both matter where cores share no cache, and a cache line takes 150 ns to cross. For the same reason,
// a strand that has no edge in a stage neither waits for the others there nor holds them up.
//
// The zero value is ready, and allocates nothing once warm.
type Weave struct {
	strands []strand
	team    *Team
	stages  int32
	work    Work
	drive   func(worker, block int)
}

// Work is what a Weave runs.
type Work interface {
	DoPart(strand, stage int, edge bool)
	// Edgeless reports whether a strand may follow the stage before with the rest of this one at once. Its edge is then left out.
	Edgeless(strand, stage int) bool
}

type strand struct {
	_ cacheLine
	// edges counts the stages whose edge is done.
	edges atomic.Int32
	_     cacheLine
	// turn is twice the next stage, plus one while that is running.
	turn atomic.Int32
	busy time.Duration
	_    cacheLine
}

// Run returns when every strand has done every stage. Strands may outnumber the team.
func (w *Weave) Run(team *Team, strands, stages int, work Work) {
	if w.drive == nil {
		w.drive = w.driveStrand
	}
	if strands > cap(w.strands) {
		w.strands = make([]strand, strands)
	}
	w.strands, w.team, w.stages, w.work = w.strands[:strands], team, int32(stages), work
	for i := range w.strands {
		w.strands[i].edges.Store(0)
		w.strands[i].turn.Store(0)
	}
	team.Do(strands, w.drive)
}

// Busy returns how long a strand worked in the last run, or zero if it had no thread to itself.
func (w *Weave) Busy(strand int) time.Duration { return w.strands[strand].busy }

// patience is how many polls a strand waits before it does the work of one whose thread may be gone.
const patience = spinsPerYield

func (w *Weave) driveStrand(worker, number int) {
	own, start, ran, helping := &w.strands[number], time.Now(), int32(0), false
	var idle time.Duration
	for own.turn.Load() < 2*w.stages {
		if stages := w.step(number); stages > 0 {
			ran += stages
			continue
		}
		since, waited := time.Since(start), 0
		for ; own.turn.Load() < 2*w.stages && !w.ready(own.turn.Load()); waited++ {
			if helping || waited > patience && waited%8 == 0 {
				helping = w.help(number)
			}
			backOff(waited)
		}
		wait := time.Since(start) - since
		if idle += wait; worker == 0 && waited > longWait {
			w.team.stalled += wait
		}
	}
	if own.busy = 0; ran == w.stages {
		own.busy = time.Since(start) - idle
	}
}

func (w *Weave) ready(turn int32) bool {
	for i := range w.strands {
		if w.strands[i].edges.Load() < turn/2 {
			return false
		}
	}
	return turn%2 == 0
}

// step runs a strand's next stage, if it can start, with the edgeless ones after it, and returns how many. A strand
// is held only while it runs, so a thread that loses its core while it waits holds up no one.
func (w *Weave) step(number int) (stages int32) {
	s := &w.strands[number]
	turn := s.turn.Load()
	if turn == 2*w.stages || !w.ready(turn) || !s.turn.CompareAndSwap(turn, turn+1) {
		return 0
	}
	first, end := turn/2, turn/2+1
	for end < w.stages && w.work.Edgeless(number, int(end)) {
		end++
	}
	w.work.DoPart(number, int(first), true)
	s.edges.Store(end)
	for stage := first; stage < end; stage++ {
		w.work.DoPart(number, int(stage), false)
	}
	s.turn.Store(2 * end)
	return end - first
}

// help runs a stage of each strand that is behind, and reports whether there was one.
func (w *Weave) help(number int) (helped bool) {
	for other := range w.strands {
		if w.strands[other].edges.Load() < w.strands[number].turn.Load()/2 && w.step(other) > 0 {
			helped = true
		}
	}
	return helped
}
