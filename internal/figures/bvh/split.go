package bvh

import "math"

const (
	maxBins = 16
	// smallRun is the longest run that is split along its longest axis alone,
	// with all of its entries counted. Longer ones try three axes on a sample.
	smallRun = 48
)

// splitByArea moves the entries on the low side of the best plane to the front
// of the run and returns how many they are, or 0 if no plane parts them.
func splitByArea(run []entry) int {
	stride := 1
	if len(run) > smallRun {
		samples := min(max(len(run)/12, smallRun/2), 2048)
		stride = len(run) / samples
	}
	spread := middleRange(run, stride)
	longest := spread.longestAxis()
	bestCost, bestAxis, bestPlane := math.Inf(1), -1, int32(0)
	for axis := range 3 {
		extent := spread.high[axis] - spread.low[axis]
		if extent == 0 || stride == 1 && axis != longest {
			continue
		}
		if cost, plane := bestPlaneAlong(run, stride, axis, spread.low[axis], extent); cost < bestCost {
			bestCost, bestAxis, bestPlane = cost, axis, plane
		}
	}
	if bestAxis < 0 {
		return 0
	}
	return partition(run, bestAxis, bestPlane)
}

// middleRange returns the range of the middles of every stride-th entry.
func middleRange(run []entry, stride int) cells {
	x, y, z := run[0].middle(0), run[0].middle(1), run[0].middle(2)
	lowX, lowY, lowZ, highX, highY, highZ := x, y, z, x, y, z
	for i := stride; i < len(run); i += stride {
		e := &run[i]
		x, y, z = e.middle(0), e.middle(1), e.middle(2)
		lowX, lowY, lowZ = min(lowX, x), min(lowY, y), min(lowZ, z)
		highX, highY, highZ = max(highX, x), max(highY, y), max(highZ, z)
	}
	return cells{low: [3]int32{lowX, lowY, lowZ}, high: [3]int32{highX, highY, highZ}}
}

func (c *cells) longestAxis() int {
	best := 0
	for axis := 1; axis < 3; axis++ {
		if c.high[axis]-c.low[axis] > c.high[best]-c.low[best] {
			best = axis
		}
	}
	return best
}

// bestPlaneAlong bins every stride-th entry and returns the cheapest boundary
// between bins. Both sides of it hold at least one entry.
func bestPlaneAlong(run []entry, stride, axis int, low, extent int32) (cost float64, plane int32) {
	bins := maxBins
	if len(run) <= 4*smallRun {
		bins = maxBins / 2
	}
	var boxes [maxBins]cells
	var counts [maxBins]int
	for i := range bins {
		boxes[i] = noCells
	}
	scale := (uint64(bins)<<32 - 1) / uint64(extent)
	for i := 0; i < len(run); i += stride {
		e := &run[i].cells
		bin := uint64(e.middle(axis)-low) * scale >> 32 % maxBins
		boxes[bin].grow(e)
		counts[bin]++
	}

	// A small run pays by the node, which favours groups that fill one.
	price := func(box *cells, count int) float64 {
		if stride == 1 {
			count += (count + Width - 1) &^ (Width - 1) * 3
		}
		return float64(float64(box.area()+1) * float64(count))
	}
	var above [maxBins]float64
	box, count := noCells, 0
	for i := bins - 1; i > 0; i-- {
		box.grow(&boxes[i])
		count += counts[i]
		above[i] = price(&box, count)
	}
	best := uint64(math.MaxUint64) // the bits of a cost, with the bin in the lowest few
	box, count = noCells, 0
	for i := 1; i < bins; i++ {
		box.grow(&boxes[i-1])
		count += counts[i-1]
		best = min(best, math.Float64bits(price(&box, count)+above[i])&^(maxBins-1)|uint64(i))
	}
	offset := (best%maxBins<<32 + scale - 1) / scale // the least that falls in that bin
	return math.Float64frombits(best), low + int32(min(offset, uint64(extent)))
}

// partition moves the entries whose middle is below plane to the front. It
// swaps every entry, which costs less than a branch that cannot be predicted.
func partition(run []entry, axis int, plane int32) int {
	front := 0
	for i := range run {
		below := uint32(run[i].middle(axis)-plane) >> 31
		run[i], run[front] = run[front], run[i]
		front += int(below)
	}
	return front
}
