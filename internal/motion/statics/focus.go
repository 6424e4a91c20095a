package statics

import (
	"cmp"

	"github.com/scree3d/scree/internal/motion/table"
)

// focus solves the part of a network round where a guess is far out, with the rest held still. Most of what a cut or a
// new load changes is near it, so that spares steps of the whole.
type focus struct {
	// numbers gives each node its own in the part, or the ground's.
	numbers []int32
	edges   []edge
	// places gives each edge its own in the part, plus one.
	places    []int32
	grips     []float64
	slips     []slip
	moves     []Screw
	multigrid multigrid
}

const (
	// farOut is the energy that a node would gain by moving alone, as a share of the mean, from which it is in focus.
	farOut = 0.02
	// The part stops growing at one in focusShare of the nodes, or after focusRings of neighbours.
	focusShare, focusRings = 12, 8
	// focusSteps bounds the steps of its solve.
	focusSteps = 8
)

// improve moves the nodes round the peaks of a network's residual, and reports whether it had a few such. The energy is the mean of one node.
func (f *focus) improve(whole *multigrid, moves []Screw, energy float64) bool {
	nodes := f.choose(whole.levels[0], whole.residual, energy)
	if nodes == 0 {
		return false
	}
	f.extract(whole, nodes)
	table.Zero(&f.moves, nodes)
	f.multigrid.iterate(f.moves, focusSteps, func(gain float64, _ int) bool { return gain <= farOut*energy })
	for node, number := range f.numbers {
		moves[node].Add(&f.moves[number])
	}
	return true
}

// choose sets the numbers, and returns how many nodes the part has with the ground, or zero if there is none.
func (f *focus) choose(l *level, residual []Screw, energy float64) int {
	// At first a number is the ring in which a node was reached.
	table.Zero(&f.numbers, l.nodes())
	count, most := 0, l.nodes()/focusShare
	for i := 1; i < len(residual); i++ {
		var move Screw
		if l.gives[i].give(&move, &residual[i]); move.dot(&residual[i]) > farOut*energy {
			f.numbers[i] = 1
			count++
		}
	}
	if count == 0 || count > most {
		return 0
	}
	inner := l.edges[l.starts[1]:]
	for ring := int32(1); ring <= focusRings && count < most; ring++ {
		for i := range inner {
			if a, b := &f.numbers[inner[i].a], &f.numbers[inner[i].b]; *a+*b == ring && min(*a, *b) == 0 {
				*a, *b = cmp.Or(*a, ring+1), cmp.Or(*b, ring+1)
				count++
			}
		}
	}
	next := int32(1)
	for i, ring := range f.numbers {
		if ring != 0 {
			f.numbers[i], next = next, next+1
		}
	}
	return int(next)
}

// extract makes the part's network, and gives it its share of the residual.
func (f *focus) extract(whole *multigrid, nodes int) {
	l := whole.levels[0]
	f.edges, f.grips, f.slips = f.edges[:0], f.grips[:0], f.slips[:0]
	table.Zero(&f.places, len(l.edges))
	for i := range l.edges {
		e := &l.edges[i]
		if a, b := f.numbers[e.a], f.numbers[e.b]; a != b {
			f.edges, f.grips = append(f.edges, edge{min(a, b), max(a, b), e.spring}), append(f.grips, l.grips[i])
			f.places[i] = int32(len(f.edges))
		}
	}
	for _, s := range whole.slips {
		if s.edge = f.places[s.edge] - 1; s.edge >= 0 {
			f.slips = append(f.slips, s)
		}
	}
	f.multigrid.prepare(nodes, f.edges, f.grips, f.slips)
	table.Zero(&f.multigrid.residual, nodes)
	for node, number := range f.numbers {
		if number != 0 {
			f.multigrid.residual[number] = whole.residual[node]
		}
	}
}
