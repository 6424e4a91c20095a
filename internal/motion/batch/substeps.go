package batch

import (
	"iter"
	"math"

	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/island"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// Review gives each batched island the substeps that its loads in the last Run need.
func (s *Solver) Review() {
	if len(s.bodies) == 0 {
		return
	}
	table.Zero(&s.loads, len(s.Rows))
	for i := range s.groups {
		s.group = &s.groups[i]
		s.Team.Do(s.group.Strands(), s.stages.readLoads)
		s.noteLoads(s.group.EdgeLoads())
	}
	s.Team.Do(table.Blocks(s.Rows), s.stages.weighBodies)
	for i := range s.Islands.All {
		if group := &s.Islands.All[i]; group.Solver == island.Batch {
			load := float32(0)
			for _, slot := range s.Islands.Members(group) {
				load = max(load, s.loads[s.RowOf[slot]])
			}
			if doublings := s.doublingsFor(group, float64(load)); doublings != group.Doublings() {
				s.Islands.SetDoublings(group, doublings)
			}
		}
	}
}

// anticipate gives a hanging mechanism the substeps for its weight before it has sagged. Stiffened only then, it would be thrown up.
func (s *Solver) anticipate() {
	for i := range s.Islands.All {
		if group := &s.Islands.All[i]; group.Solver == island.Batch && group.Hanging() > 0 {
			s.Islands.SetDoublings(group, max(s.doublingsFor(group, 0), group.Doublings()))
		}
	}
}

// readLoads touches only the strand's own rows.
func (s *Solver) readLoads(_, strand int) { s.noteLoads(s.group.InnerLoads(strand)) }

func (s *Solver) noteLoads(loads iter.Seq[solver.Load]) {
	for load := range loads {
		for _, row := range [2]int32{load.A, load.B} {
			if row >= s.kernels.FirstDynamic && load.Acceleration > s.loads[row] {
				s.loads[row] = load.Acceleration
			}
		}
	}
}

// weighBodies replaces the loads on a block of rows with those that have lasted from one review
// to the next, as an impact does not. They count for more on a small body, which may sink by less.
func (s *Solver) weighBodies(_, block int) {
	const ordinarySize, smallestSize = 0.1, 0.005
	for i, slot := range table.Block(s.Rows, block) {
		if !s.Bodies.Nodes[slot].Dynamic {
			continue
		}
		b, load := &s.Bodies.All[slot], &s.loads[block*table.PerBlock+i]
		*load *= float32(s.step.Length / s.step.Pace) // a short step makes a large force of a small impulse
		if b.LastingLoad, b.Load = max(min(*load, b.Load), b.LastingLoad*tuning.LoadKept), *load; b.LastingLoad < 1 {
			b.LastingLoad = 0 // or it would fade into subnormal numbers
		}
		*load = b.LastingLoad * float32(ordinarySize/fmath.Clamp(b.Size, smallestSize, ordinarySize))
	}
}

// doublingsFor follows from this: a constraint yields by its load over the square of the
// substep rate, so each doubling bears four times the load. A large island must bear more
// before it gets them, since it pays for them at every constraint.
func (s *Solver) doublingsFor(group *island.Island, load float64) uint8 {
	const smallIsland, largestHanging = 32, 256 // constraints
	rate, present, size, hysteresis := float64(s.step.Substeps)/s.step.Pace, group.Doublings(), float64(group.Constraints), 0.85
	// What hangs gets them for its own weight, whatever else it bears: stiffened while stretched, it would gain energy.
	if hanging := group.Hanging(); hanging > 0 {
		if len(s.Islands.Members(group)) <= tuning.HardBudget {
			return tuning.MostDoublings
		}
		// Its sag adds up along it, and no friction damps its bouncing.
		load, size, hysteresis = 2*hanging*s.step.Surroundings.Gravity.Len(), min(size, largestHanging), 0.45
	}
	bearable := tuning.BatchYield * rate * rate
	if size > smallIsland && !group.Hard {
		bearable *= math.Sqrt(size / smallIsland)
	}
	doublings := uint8(0)
	for ; doublings < tuning.MostDoublings; doublings++ {
		needed := bearable
		if doublings < present { // going back and forth would pump the island's swaying
			needed *= hysteresis
		}
		if load < needed {
			break
		}
		bearable *= 4
	}
	if doublings < present {
		return present - 1
	}
	return doublings
}
