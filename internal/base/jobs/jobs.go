// Package jobs spreads numbered blocks of work over one pool of workers that
// the whole process shares.
//
// Which worker runs a block is a matter of timing, so a block's result must
// depend on its number alone. The worker's number only picks scratch memory.
//
// The caller always works too, and borrows only as many workers as there are
// idle cores. So jobs may nest, and many at once do not spin against each other.
package jobs

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Threads returns the most workers, the caller included, that a job asking for
// requested can get. Zero or less asks for every core.
func Threads(requested int) int {
	cores := runtime.GOMAXPROCS(0)
	if requested <= 0 || requested > cores {
		return cores
	}
	return requested
}

// For calls do for each block from 0 to blocks-1, and returns when all are
// done. Worker numbers are below Threads(threads).
func For(threads, blocks int, do func(worker, block int)) {
	var team Team
	team.Begin(min(Threads(threads), max(blocks, 1)))
	defer team.End()
	team.Do(blocks, do)
}

// Team keeps its workers through many short stages, and allocates nothing once
// warm. The zero value works alone. One goroutine at a time may use it.
type Team struct {
	helpers []*worker
	begun   bool
	stalled time.Duration
	do      func(worker, block int)
	own     share
	// unfinished counts the blocks of the current stage.
	unfinished atomic.Int32
	_          cacheLine
}

// Begin borrows up to threads-1 idle workers until End.
func (t *Team) Begin(threads int) {
	t.helpers = borrow(t.helpers[:0], threads)
	t.begun, t.stalled = true, 0
}

// End hands the workers back.
func (t *Team) End() {
	if t.begun {
		giveBack(t.helpers)
		t.helpers, t.begun, t.do = t.helpers[:0], false, nil
	}
}

// Size returns the number of workers, the caller included.
func (t *Team) Size() int { return len(t.helpers) + 1 }

// Stalled returns how long the caller has spent in long waits for helpers since Begin.
func (t *Team) Stalled() time.Duration { return t.stalled }

// Do calls do for each block and returns when all are done. Each worker starts
// on a run of neighbouring blocks, the same run every time, so that data stays
// in its cache from stage to stage. A closure or method value escapes: make it
// once and keep it.
func (t *Team) Do(blocks int, do func(worker, block int)) {
	size := min(t.Size(), blocks)
	if size <= 1 {
		for block := range blocks {
			do(0, block)
		}
		return
	}
	t.do = do
	t.unfinished.Store(int32(blocks))
	start := func(worker int) int { return int(int64(blocks) * int64(worker) / int64(size)) }
	t.own.set(0, start(1), false)
	for number := 1; number < size; number++ {
		t.helpers[number-1].assign(t, number, start(number), start(number+1))
	}
	t.unfinished.Add(-t.drain(0))
	var since time.Time
	for waited := 0; t.unfinished.Load() != 0; waited++ {
		if waited == longWait {
			since = time.Now()
		}
		backOff(waited)
	}
	if !since.IsZero() {
		t.stalled += time.Since(since)
	}
}

func (t *Team) shareOf(worker int) *share {
	if worker == 0 {
		return &t.own
	}
	return &t.helpers[worker-1].share
}

// drain runs what is left of a worker's own share, then takes from the far end
// of the others'. It returns how many blocks it ran.
func (t *Team) drain(worker int) (ran int32) {
	size := t.Size()
	for offset := range size {
		from := t.shareOf((worker + offset) % size)
		for block, ok := from.take(offset != 0); ok; block, ok = from.take(offset != 0) {
			t.do(worker, block)
			ran++
		}
	}
	return ran
}

// cacheLine is two lines long, as processors fetch them in pairs.
type cacheLine [128]byte

// share is a run of unclaimed blocks: its end in the high half of a word, its start in the low.
// Every other worker goes through its share backwards, so that a pair work towards each other,
// and the quicker one takes blocks that lie beside its own.
type share struct {
	_    cacheLine
	span atomic.Uint64
	_    cacheLine
}

const backwards = 1 << 63

func (s *share) set(start, end int, backward bool) {
	span := uint64(end)<<32 | uint64(start)
	if backward {
		span |= backwards
	}
	s.span.Store(span)
}

func (s *share) empty() bool {
	span := s.span.Load()
	return uint32(span) >= uint32(span&^backwards>>32)
}

func (s *share) take(stolen bool) (block int, ok bool) {
	for {
		span := s.span.Load()
		start, end, last := uint32(span), uint32(span&^backwards>>32), stolen != (span&backwards != 0)
		switch {
		case start >= end:
			return 0, false
		case last && s.span.CompareAndSwap(span, span-1<<32):
			return int(end - 1), true
		case !last && s.span.CompareAndSwap(span, span+1):
			return int(start), true
		}
	}
}
