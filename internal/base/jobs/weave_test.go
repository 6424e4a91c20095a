package jobs

import (
	"runtime"
	"testing"
)

// Each stage's edge reads what both neighbours' edges wrote in the stage before, with no other
// ordering, so the race detector checks the promise too.
func TestAStageStartsAfterEveryEdgeBeforeIt(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const stages = 40
	var weave Weave
	for _, threads := range []int{1, 2, 4} {
		for strands := 1; strands <= 5; strands++ {
			var team Team
			team.Begin(threads)
			edges, parts := make([][stages + 1]int, strands), make([]int, strands)
			weave.Run(&team, strands, stages, func(strand, stage int, edge bool) {
				if parts[strand]/2 != stage || parts[strand]%2 == 0 != edge {
					t.Errorf("part %d of a strand is stage %d, edge %v", parts[strand], stage, edge)
				}
				if parts[strand]++; edge {
					edges[strand][stage+1] = 1 + min(edges[(strand+1)%strands][stage], edges[(strand+strands-1)%strands][stage])
				}
			})
			team.End()
			for strand := range strands {
				if edges[strand][stages] != stages || parts[strand] != 2*stages {
					t.Errorf("%d threads, strand %d of %d: %d edges in order, %d parts", threads, strand, strands, edges[strand][stages], parts[strand])
				}
			}
		}
	}
}
