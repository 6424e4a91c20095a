package jobs

import (
	"runtime"
	"testing"
)

const wovenStages = 40

// chain has each edge read what every strand's edges wrote in all stages before, with no other
// ordering, so the race detector checks the promise too.
type chain struct {
	t     *testing.T
	edges [][wovenStages]bool
	rests []int
}

func (c *chain) Edgeless(strand, stage int) bool { return stage > 0 && stage*(strand+2)%7 < 3 }

func (c *chain) DoPart(strand, stage int, edge bool) {
	if c.rests[strand] != stage || !edge && !c.edges[strand][stage] && !c.Edgeless(strand, stage) {
		c.t.Errorf("strand %d is at stage %d, edge %v, after %d others", strand, stage, edge, c.rests[strand])
	}
	if !edge {
		c.rests[strand]++
		return
	}
	for other := range c.edges {
		for before := range stage {
			if c.edges[other][before] == c.Edgeless(other, before) {
				c.t.Errorf("strand %d began stage %d with the edge of strand %d, stage %d, done: %v", strand, stage, other, before, c.edges[other][before])
			}
		}
	}
	c.edges[strand][stage] = true
}

func TestAnEdgeStartsAfterEveryEdgeBeforeIt(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var weave Weave
	for _, threads := range []int{1, 2, 4} {
		for strands := 1; strands <= 5; strands++ {
			var team Team
			team.Begin(threads)
			work := &chain{t, make([][wovenStages]bool, strands), make([]int, strands)}
			weave.Run(&team, strands, wovenStages, work)
			team.End()
			for strand, rests := range work.rests {
				if rests != wovenStages {
					t.Errorf("%d threads, strand %d of %d: %d stages", threads, strand, strands, rests)
				}
			}
		}
	}
}
