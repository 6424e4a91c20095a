package live

import (
	"math"
	"slices"
	"sort"

	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/soft"
)

const (
	snapshotSeconds = 0.05
	// The number of snapshots is what fits in about snapshotBudget bytes, within these limits.
	minSnapshots, maxSnapshots = 8, 400
	snapshotBudget             = 256 << 20
	// These are generous guesses at what a snapshot holds, contacts included.
	bytesPerBody, bytesPerSoftPoint = 3 << 10, 256
)

// A timeline keeps snapshots in order of time, from the very start. When it is
// full it thins out the past, so that the recent can be scrubbed finely in bounded memory.
type timeline struct {
	snapshots []*physics.Snapshot
}

func (t *timeline) last() uint64 { return t.snapshots[len(t.snapshots)-1].Steps() }

func (t *timeline) end(w *physics.World) uint64 { return max(t.last(), w.Steps()) }

// record saves the world if it is time to.
func (t *timeline) record(w *physics.World, timestep float64) {
	interval := uint64(max(1, math.Round(snapshotSeconds/timestep)))
	if len(t.snapshots) == 0 || w.Steps() >= t.last()+interval {
		t.save(w)
	}
}

// keepPresent saves the world if it is past the last snapshot, so that scrubbing can come back to it.
func (t *timeline) keepPresent(w *physics.World) {
	if w.Steps() > t.last() {
		t.save(w)
	}
}

// rewrite takes in a change to the world that no step made. The future that did not have it is forgotten.
func (t *timeline) rewrite(w *physics.World) {
	if t.dropFuture(w); t.last() == w.Steps() {
		t.snapshots = t.snapshots[:len(t.snapshots)-1]
	}
	t.save(w)
}

func (t *timeline) save(w *physics.World) {
	var spare *physics.Snapshot
	for most := capacity(w); len(t.snapshots) >= most; {
		i := t.leastMissed(w.Steps())
		spare = t.snapshots[i]
		t.snapshots = slices.Delete(t.snapshots, i, i+1)
	}
	t.snapshots = append(t.snapshots, w.Save(spare))
}

func capacity(w *physics.World) int {
	size := 1 + w.BodyCount()*bytesPerBody
	for body := range soft.All(w) {
		size += body.PointCount() * bytesPerSoftPoint
	}
	return max(minSnapshots, min(snapshotBudget/size, maxSnapshots))
}

// leastMissed returns the inner snapshot whose loss would leave the smallest gap for its age.
func (t *timeline) leastMissed(now uint64) int {
	best, least := 1, math.Inf(1)
	for i := 1; i < len(t.snapshots)-1; i++ {
		gap, age := t.snapshots[i+1].Steps()-t.snapshots[i-1].Steps(), now-t.snapshots[i].Steps()
		if loss := float64(gap) / float64(age); loss < least {
			best, least = i, loss
		}
	}
	return best
}

// countUpTo is at least one, since the first snapshot is of the start.
func (t *timeline) countUpTo(step uint64) int {
	return max(1, sort.Search(len(t.snapshots), func(i int) bool { return t.snapshots[i].Steps() > step }))
}

func (t *timeline) upTo(step uint64) *physics.Snapshot { return t.snapshots[t.countUpTo(step)-1] }

func (t *timeline) dropFuture(w *physics.World) {
	t.snapshots = slices.Delete(t.snapshots, t.countUpTo(w.Steps()), len(t.snapshots))
}
