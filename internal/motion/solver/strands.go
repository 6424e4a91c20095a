package solver

import (
	"math"
	"slices"

	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/base/kernel"
)

// strands cuts a group's rows into a run for each thread. Neighbouring rows are neighbours
// in space, so few bodies feel the constraints of two runs. Where the cuts fall changes no result.
type strands struct {
	// cuts holds the first row of each strand, and then the end of the last. All are multiples of eight.
	cuts []int
	// shares is the part of the rows that each should have, and busy the seconds that it has worked with it.
	shares, busy []float64
	runs         int
	moved        bool

	// owners gives the strand of each eight rows.
	owners []uint8
	// shared marks the rows that a constraint of a later strand touches. Those of a strand start at its firstShared.
	shared      []bool
	firstShared []int
}

const (
	mostStrands = 64
	// leastLinks is how many constraints are worth a thread.
	leastLinks = 200
)

func (s *strands) count() int { return len(s.shares) }

// cut gives each thread its share of a group, and finds the rows where they meet.
func (s *strands) cut(g *Group, threads int) {
	count := max(1, min(threads, mostStrands, (len(g.Contacts.Links)+2*len(g.Joints.Links))/leastLinks))
	if count != s.count() {
		s.shares, s.busy, s.runs = s.shares[:0], s.busy[:0], 0
		for range count {
			s.shares, s.busy = append(s.shares, 1/float64(count)), append(s.busy, 0)
		}
	}
	s.cuts, s.moved = append(s.cuts[:0], g.FirstRow), false
	s.owners = slices.Grow(s.owners[:0], g.EndRow/kernel.Lanes)[:g.EndRow/kernel.Lanes]
	sum := 0.0
	for number, share := range s.shares {
		sum += share
		end := min(g.EndRow, g.FirstRow+kernel.Lanes*int(math.Round(sum*float64((g.EndRow-g.FirstRow)/kernel.Lanes))))
		for i := s.cuts[number] / kernel.Lanes; i < end/kernel.Lanes; i++ {
			s.owners[i] = uint8(number)
		}
		s.cuts = append(s.cuts, end)
	}

	s.shared, s.firstShared = slices.Grow(s.shared[:0], g.EndRow)[:g.EndRow], append(s.firstShared[:0], s.cuts[1:]...)
	clear(s.shared)
	if count > 1 {
		s.markShared(g.Contacts.Links)
		s.markShared(g.Joints.Links)
	}
}

// markShared goes by the rule that a constraint belongs to the strand of its higher row.
func (s *strands) markShared(links []Link) {
	for i := range links {
		low, high := int(min(links[i].A, links[i].B)), max(links[i].A, links[i].B)
		if uint(low-s.cuts[0]) < uint(s.cuts[s.owners[high/kernel.Lanes]]-s.cuts[0]) {
			owner := s.owners[low/kernel.Lanes]
			s.shared[low], s.firstShared[owner] = true, min(s.firstShared[owner], low)
		}
	}
}

// balance moves the cuts so that the strands finish together, even on cores of different
// speeds. Memory has to follow a cut, so a small difference is left alone.
func (s *strands) balance(weave *jobs.Weave) {
	const runsPerLook, tolerance, mostChange = 8, 1.06, 1.25
	for number := range s.busy {
		if weave.Busy(number) <= 0 {
			return
		}
	}
	total := 0.0
	for number := range s.busy {
		s.busy[number] += weave.Busy(number).Seconds()
		total += s.busy[number]
	}
	if s.runs++; s.runs < runsPerLook {
		return
	}
	if slices.Max(s.busy) > tolerance*slices.Min(s.busy) {
		count, sum := float64(s.count()), 0.0
		for number, busy := range s.busy {
			change := min(max(total/count/busy, 1/mostChange), mostChange)
			s.shares[number] = max(float64(s.shares[number]*change), 0.1/count)
			sum += s.shares[number]
		}
		for number := range s.shares {
			s.shares[number] /= sum
		}
		s.moved = true
	}
	clear(s.busy)
	s.runs = 0
}
