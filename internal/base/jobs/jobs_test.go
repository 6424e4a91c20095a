package jobs

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEveryBlockRunsOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	var callers sync.WaitGroup
	for _, threads := range []int{1, 2, 3, 0} {
		callers.Go(func() {
			var team Team
			team.Begin(threads)
			defer team.End()
			for blocks := range 60 {
				runs := make([]int, blocks)
				inUse := make([]atomic.Bool, team.Size())
				team.Do(blocks, func(worker, block int) {
					if inUse[worker].Swap(true) {
						t.Errorf("worker %d runs two blocks at once", worker)
					}
					runs[block]++
					inUse[worker].Store(false)
				})
				for block, count := range runs {
					if count != 1 {
						t.Errorf("block %d of %d ran %d times", block, blocks, count)
					}
				}
			}
		})
	}
	callers.Wait()
}

func TestJobsNest(t *testing.T) {
	var sum atomic.Int64
	For(0, 10, func(_, outer int) {
		For(0, 10, func(_, inner int) { sum.Add(int64(10*outer + inner)) })
	})
	if sum.Load() != 4950 {
		t.Errorf("sum %d, want 4950", sum.Load())
	}
}

func TestBusyCoresAreNotLent(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var first, second Team
	first.Begin(2)
	second.Begin(2)
	if first.Size() != 2 || second.Size() != 1 {
		t.Errorf("teams of %d and %d on two cores", first.Size(), second.Size())
	}
	first.End()
	second.End()
}

func BenchmarkEmptyStage(b *testing.B) {
	var team Team
	team.Begin(0)
	defer team.End()
	for b.Loop() {
		team.Do(4, func(int, int) {})
	}
}
