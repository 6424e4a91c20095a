// Package allocs counts allocations for tests.
package allocs

import (
	"math"
	"testing"
)

// tries outlasts the race detector too, which makes a pool drop a quarter of what it is given.
const tries = 20

// Warm returns how often f allocates once it has run before.
//
// The count is the whole process's, and the runtime allocates at moments of its own, for its timers and
// its caches of types. Those do not repeat and f's do, so the least of some tries is returned.
func Warm(f func()) int {
	least := math.MaxInt
	for try := 0; try < tries && least > 0; try++ {
		least = min(least, int(testing.AllocsPerRun(1, f)))
	}
	return least
}
