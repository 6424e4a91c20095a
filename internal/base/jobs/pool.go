package jobs

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

var pool struct {
	sync.Mutex
	idle []*worker
	// busy counts callers between Begin and End, and the workers they hold.
	busy int
}

func borrow(into []*worker, threads int) []*worker {
	spare := 0
	if threads != 1 {
		spare = runtime.GOMAXPROCS(0)
		if threads <= 0 {
			threads = spare
		}
	}
	pool.Lock()
	defer pool.Unlock()
	for pool.busy++; len(into) < threads-1 && pool.busy < spare; pool.busy++ {
		if last := len(pool.idle) - 1; last >= 0 {
			into, pool.idle = append(into, pool.idle[last]), pool.idle[:last]
			continue
		}
		w := &worker{wake: make(chan struct{}, 1)}
		go w.run()
		into = append(into, w)
	}
	return into
}

func giveBack(workers []*worker) {
	pool.Lock()
	defer pool.Unlock()
	pool.busy -= len(workers) + 1
	for i := len(workers) - 1; i >= 0; i-- {
		workers[i].team = nil // or the pool would keep the team's owner alive
		pool.idle = append(pool.idle, workers[i])
	}
}

type worker struct {
	// team and number may be read only while holding a block, which keeps the stage open.
	team   *Team
	number int
	parked atomic.Bool
	wake   chan struct{}
	share  share
}

func (w *worker) assign(team *Team, number, start, end int) {
	if w.team != team || w.number != number {
		w.team, w.number = team, number
	}
	w.share.set(start, end, number%2 == 1)
	if w.parked.Load() && w.parked.CompareAndSwap(true, false) {
		w.wake <- struct{}{}
	}
}

func (w *worker) run() {
	for {
		block, ok := w.share.take(false)
		if !ok {
			w.wait()
			continue
		}
		team := w.team
		team.do(w.number, block)
		team.unfinished.Add(-1 - team.drain(w.number))
	}
}

const (
	// spinsPerYield polls take about ten microseconds.
	spinsPerYield = 1 << 9
	// longWait is the last poll before the first yield.
	longWait = spinsPerYield - 1
	// spinLimit outlasts the serial part of a step, since waking a parked thread
	// costs as much as several stages.
	spinLimit = 48 * spinsPerYield
)

// wait returns when the worker's share may hold blocks.
func (w *worker) wait() {
	for waited := range spinLimit {
		if !w.share.empty() {
			return
		}
		backOff(waited)
	}
	w.parked.Store(true)
	if w.share.empty() || !w.parked.CompareAndSwap(true, false) {
		<-w.wake
	}
}

// backOff lets other goroutines and threads run now and then, and sleeps once a wait is long.
func backOff(waited int) {
	switch {
	case waited > 8*spinLimit:
		time.Sleep(50 * time.Microsecond)
	case waited%spinsPerYield == longWait:
		runtime.Gosched()
		yieldCore()
	default:
		pause()
	}
}
