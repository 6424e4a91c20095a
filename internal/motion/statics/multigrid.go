package statics

import (
	"slices"

	"github.com/scree3d/scree/internal/motion/table"
)

// multigrid solves a large network by conjugate gradients. Each coarser level takes clusters of nodes as rigid, which is
// only to sum their springs. That is too stiff, by a factor that two steps of conjugate gradients at each level make up
// for: Notay's K-cycle.
type multigrid struct {
	levels []*level
	depth  int
	bottom direct
	slips  []slip
	coarsener
	focus *focus

	residual, guess, direction, image []Screw
}

// level is a network whose edges are in order of their lower node.
type level struct {
	edges []edge
	// grips says how firmly each edge makes one body of its nodes.
	grips []float64
	// The edges from node i to higher ones are from starts[i] to starts[i+1].
	starts []int32
	// gives is the inverse of the sum of each node's springs.
	gives []spring
	// cluster is each node's in the next level.
	cluster []int32

	loads, moves, pending            []Screw
	first, second, image, otherImage []Screw
}

func (l *level) nodes() int { return len(l.starts) - 1 }

// bottomLoops is the most loops in the level that is solved outright.
const bottomLoops = 80

func (m *multigrid) level(depth int) *level {
	for len(m.levels) <= depth {
		m.levels = append(m.levels, new(level))
	}
	return m.levels[depth]
}

func (m *multigrid) prepare(nodes int, edges []edge, grips []float64, slips []slip) {
	top := m.level(0)
	table.Resize(&m.lower, len(edges))
	for i := range edges {
		m.lower[i] = edges[i].a
	}
	places := m.sort(top, nodes)
	table.Resize(&top.edges, len(edges))
	table.Resize(&top.grips, len(edges))
	for i, at := range places {
		top.edges[at], top.grips[at] = edges[i], grips[i]
	}
	m.slips = append(m.slips[:0], slips...)
	for i := range m.slips {
		m.slips[i].edge = places[m.slips[i].edge]
	}
	for m.depth = 0; m.depth == 0 || !solvable(m.levels[m.depth].nodes(), len(m.levels[m.depth].edges), bottomLoops); m.depth++ {
		fine, coarse := m.level(m.depth), m.level(m.depth+1)
		fine.findGives()
		m.coarsen(fine, coarse)
	}
	bottom := m.levels[m.depth]
	m.bottom.factor(bottom.nodes(), bottom.edges, nil)
}

// solvable reports whether a network has few enough loops, which cause fill, to be solved outright.
func solvable(nodes, edges, loops int) bool { return edges-nodes <= loops && nodes <= 3*loops }

func (l *level) findGives() {
	table.Zero(&l.gives, l.nodes())
	for i := range l.edges {
		e := &l.edges[i]
		if l.gives[e.b].add(&e.spring); e.a != 0 {
			l.gives[e.a].add(&e.spring)
		}
	}
	for i := 1; i < len(l.gives); i++ {
		l.gives[i].invert()
	}
}

// multiply sets loads to what holds the nodes at moves.
func (l *level) multiply(loads *[]Screw, moves []Screw, slips []slip) {
	table.Zero(loads, len(moves))
	out := *loads
	for i := range l.edges {
		e := &l.edges[i]
		var load, move Screw
		move.setDifference(&moves[e.b], &moves[e.a])
		e.push(&load, &move)
		out[e.b].Add(&load)
		out[e.a].setDifference(&out[e.a], &load)
	}
	for i := range slips {
		e := &l.edges[slips[i].edge]
		var move Screw
		move.setDifference(&moves[e.b], &moves[e.a])
		load := ForceAt(slips[i].lost(e, &move), e.at)
		out[e.a].Add(&load)
		out[e.b].setDifference(&out[e.b], &load)
	}
	out[0] = Screw{}
}

// cycle sets moves to a guess at the answer to loads: by Gauss-Seidel forwards, the next level, and Gauss-Seidel backwards.
func (m *multigrid) cycle(depth int, out *[]Screw, loads []Screw) {
	l, next := m.levels[depth], m.levels[depth+1]
	table.Resize(out, len(loads))
	table.Copy(&l.pending, loads)
	table.Zero(&next.loads, next.nodes())
	moves, pending := *out, l.pending
	moves[0] = Screw{}
	for i := 1; i < len(moves); i++ {
		l.gives[i].give(&moves[i], &pending[i])
		for k := l.starts[i]; k < l.starts[i+1]; k++ {
			l.edges[k].push(&pending[l.edges[k].b], &moves[i])
		}
	}
	// What is left over at a node is the pull of those that came after it.
	inner := l.edges[l.starts[1]:]
	for i := range inner {
		e := &inner[i]
		e.push(&next.loads[l.cluster[e.a]], &moves[e.b])
	}
	m.correct(depth + 1)
	for i := range moves {
		moves[i].Add(&next.moves[l.cluster[i]])
	}
	copy(pending, loads)
	for i := range inner {
		e := &inner[i]
		e.push(&pending[e.b], &moves[e.a])
	}
	for i := len(moves) - 1; i > 0; i-- {
		for k := l.starts[i]; k < l.starts[i+1]; k++ {
			l.edges[k].push(&pending[i], &moves[l.edges[k].b])
		}
		l.gives[i].give(&moves[i], &pending[i])
	}
}

// correct sets a coarse level's moves from its loads, which it uses up.
func (m *multigrid) correct(depth int) {
	l := m.levels[depth]
	if table.Zero(&l.moves, l.nodes()); depth == m.depth {
		m.bottom.solve(l.moves, l.loads)
		return
	}
	m.cycle(depth, &l.first, l.loads)
	l.multiply(&l.image, l.first, nil)
	curvature := dot(l.first, l.image)
	if !(curvature > 0) {
		return
	}
	step := dot(l.first, l.loads) / curvature
	addScaled(l.loads, l.image, -step)
	m.cycle(depth, &l.second, l.loads)
	l.multiply(&l.otherImage, l.second, nil)
	shared := dot(l.second, l.image)
	if rest := dot(l.second, l.otherImage) - shared*shared/curvature; rest > 0 {
		other := dot(l.second, l.loads) / rest
		step -= other * shared / curvature
		addScaled(l.moves, l.second, other)
	}
	addScaled(l.moves, l.first, step)
}

func addScaled(to, from []Screw, scale float64) {
	for i := range to {
		to[i].addScaled(&from[i], scale)
	}
}

const (
	// closeEnough is the energy that may still be missing, as a share of the mean energy of one node. The more steps
	// it has taken, the less of that each finds.
	closeEnough = 0.3
	// A plate gains little more from its first step than from its tenth. So until the gains have fallen to a share
	// quickFall of the greatest, each counts as though slowSteps had been taken.
	quickFall, slowSteps = 0.15, 10
)

// solve improves moves by at most some steps, and reports how many it took and whether that was enough.
func (m *multigrid) solve(moves, loads []Screw, most int) (steps int, done bool) {
	if !slices.ContainsFunc(loads[1:], func(load Screw) bool { return load != Screw{} }) {
		clear(moves)
		return 0, true
	}
	if m.focus == nil {
		m.focus = new(focus)
	}
	m.findResidual(moves, loads)
	if m.focus.improve(m, moves, dot(moves, loads)/float64(len(moves))) {
		m.findResidual(moves, loads)
	}
	var greatest float64
	return m.iterate(moves, most, func(gain float64, steps int) bool {
		if greatest = max(greatest, gain); gain > quickFall*greatest {
			steps = max(steps, slowSteps)
		}
		return gain*float64(len(moves)*steps) <= closeEnough*dot(moves, loads)
	})
}

func (m *multigrid) findResidual(moves, loads []Screw) {
	m.levels[0].multiply(&m.residual, moves, m.slips)
	for i := 1; i < len(loads); i++ {
		m.residual[i].setDifference(&loads[i], &m.residual[i])
	}
}

// iterate adds the answer to the residual to moves, by at most some steps, until the energy that one gains is small enough.
func (m *multigrid) iterate(moves []Screw, most int, enough func(gain float64, steps int) bool) (steps int, done bool) {
	top := m.levels[0]
	var curvature float64
	for steps < most {
		m.cycle(0, &m.guess, m.residual)
		if steps > 0 {
			addScaled(m.guess, m.direction, -dot(m.guess, m.image)/curvature)
		}
		m.direction, m.guess = m.guess, m.direction
		top.multiply(&m.image, m.direction, m.slips)
		if steps, curvature = steps+1, dot(m.direction, m.image); !(curvature > 0) {
			return steps, true
		}
		slope := dot(m.direction, m.residual)
		addScaled(moves, m.direction, slope/curvature)
		addScaled(m.residual, m.image, -slope/curvature)
		if enough(slope*slope/curvature, steps) {
			return steps, true
		}
	}
	return steps, false
}
