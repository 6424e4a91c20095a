package elastic

import (
	"math/bits"

	"github.com/scree3d/scree/internal/base/kernel"
)

// A coloring sorts elements into batches of eight, and the batches into colors.
// No two elements of a color share a vertex, so lanes and threads never collide.
type coloring struct {
	slots []int32 // of each element: eight times its batch, plus its lane
	ends  []int   // of each color's batches
}

func (c *coloring) batches() int {
	if len(c.ends) == 0 {
		return 0
	}
	return c.ends[len(c.ends)-1]
}

func (c *coloring) place(element int) (batch, lane int) {
	return int(c.slots[element]) / kernel.Lanes, int(c.slots[element]) % kernel.Lanes
}

// color gives each element the first color that its vertices lack. Colors are
// solved from last to first, so that the first elements have the last word. A batch holds lanes elements.
func color(vertices, elements, lanes int, cornersOf func(element int) ([4]int32, int)) coloring {
	const tracked = 64
	taken := make([]uint64, vertices)
	beyond := make([]int, vertices) // how many colors past the tracked ones a vertex has ruled out
	colors := make([]int32, elements)
	var counts []int
	for i := range colors {
		corners, count := cornersOf(i)
		var used uint64
		extra := 0
		for _, v := range corners[:count] {
			used, extra = used|taken[v], max(extra, beyond[v])
		}
		chosen := bits.TrailingZeros64(^used)
		if chosen == tracked {
			chosen += extra
		}
		for _, v := range corners[:count] {
			if chosen < tracked {
				taken[v] |= 1 << chosen
			} else {
				beyond[v] = extra + 1
			}
		}
		if chosen == len(counts) {
			counts = append(counts, 0)
		}
		colors[i] = int32(chosen)
		counts[chosen]++
	}

	c := coloring{slots: colors}
	next := make([]int32, len(counts))
	for chosen := len(counts) - 1; chosen >= 0; chosen-- {
		next[chosen] = int32(c.batches() * lanes)
		c.ends = append(c.ends, c.batches()+(counts[chosen]+lanes-1)/lanes)
	}
	for i, chosen := range colors {
		c.slots[i] = next[chosen]
		next[chosen]++
	}
	return c
}
