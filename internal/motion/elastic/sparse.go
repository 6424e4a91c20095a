package elastic

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// sparse solves a symmetric, positive definite system of 3 by 3 blocks by Cholesky's method. It takes the
// nodes with fewest neighbours first, so a chain or a tree fills in nothing and costs linear time.
type sparse struct {
	diagonal []geom.Mat3
	blocks   []geom.Mat3 // each has the row of its lower node

	pairs   [][2]int32 // the pattern that the rest was worked out for
	blockOf []int32    // for each pair
	order   []int32
	ends    []int32     // of each node's run of columns, by its place in order
	columns []edge      // the nodes that were left beside a node when it was taken
	factors []geom.Mat3 // for each of those
	fills   []int32     // the block between each two of those

	neighbors [][]edge
	degrees   []int32 // -1 once a node is taken
	ready     []int32
}

type edge struct{ node, block int32 }

// connect returns the block between two nodes, making it if need be.
func (s *sparse) connect(a, b int32) int32 {
	if len(s.neighbors[a]) > len(s.neighbors[b]) {
		a, b = b, a
	}
	for _, e := range s.neighbors[a] {
		if e.node == b {
			return e.block
		}
	}
	block := int32(len(s.blocks))
	s.blocks = append(s.blocks, geom.Mat3{})
	s.neighbors[a], s.neighbors[b] = append(s.neighbors[a], edge{b, block}), append(s.neighbors[b], edge{a, block})
	s.degrees[a]++
	s.degrees[b]++
	return block
}

// plan readies the system for blocks between the given pairs of nodes. It gives up,
// and returns false, if a solve would take more than a budget of products of blocks.
func (s *sparse) plan(nodes int, pairs [][2]int32, budget int) bool {
	if len(s.order) == nodes && len(s.diagonal) == nodes && slices.Equal(pairs, s.pairs) {
		return true
	}
	s.pairs, s.diagonal, s.degrees = append(s.pairs[:0], pairs...), resized(s.diagonal, nodes), resized(s.degrees, nodes)
	s.blocks, s.blockOf, s.order, s.ends, s.columns, s.fills = s.blocks[:0], s.blockOf[:0], s.order[:0], s.ends[:0], s.columns[:0], s.fills[:0]
	for len(s.neighbors) < nodes {
		s.neighbors = append(s.neighbors, nil)
	}
	for node := range nodes {
		s.neighbors[node], s.degrees[node] = s.neighbors[node][:0], 0
	}
	for _, pair := range pairs {
		s.blockOf = append(s.blockOf, s.connect(pair[0], pair[1]))
	}
	for most := int32(1); len(s.order) < nodes; most++ {
		s.ready = s.ready[:0]
		for node, degree := range s.degrees {
			if degree >= 0 && degree <= most {
				s.ready = append(s.ready, int32(node))
			}
		}
		for i := 0; i < len(s.ready); i++ { //nolint:intrange // taking a node adds to the list
			if node := s.ready[i]; s.degrees[node] >= 0 && s.degrees[node] <= most {
				if s.take(node, most); len(s.columns)+len(s.fills) > budget {
					return false
				}
			}
		}
	}
	s.factors = resized(s.factors, len(s.columns))
	return true
}

// take eliminates a node, and lists as ready the neighbours that this leaves with few enough of their own.
func (s *sparse) take(node, most int32) {
	first := len(s.columns)
	s.degrees[node] = -1
	for _, e := range s.neighbors[node] {
		if s.degrees[e.node] >= 0 {
			s.degrees[e.node]--
			for _, earlier := range s.columns[first:] {
				s.fills = append(s.fills, s.connect(earlier.node, e.node))
			}
			s.columns = append(s.columns, e)
		}
	}
	for _, e := range s.columns[first:] {
		if s.degrees[e.node] <= most {
			s.ready = append(s.ready, e.node)
		}
	}
	s.order, s.ends = append(s.order, node), append(s.ends, int32(len(s.columns)))
}

// add adds to the block in the row of a pair's first node and the column of its second.
func (s *sparse) add(pair int, block geom.Mat3) {
	if s.pairs[pair][0] > s.pairs[pair][1] {
		block = block.Transpose()
	}
	to := &s.blocks[s.blockOf[pair]]
	to.X, to.Y, to.Z = to.X.Add(block.X), to.Y.Add(block.Y), to.Z.Add(block.Z)
}

// solve replaces the right-hand side by the solution, and the system by its factors. It returns the dot product of the two sides.
func (s *sparse) solve(x []geom.Vec3) (work float64) {
	first, fills := int32(0), s.fills
	for place, node := range s.order {
		l := &s.diagonal[node]
		factorBlock(l)
		y := &x[node]
		y.X *= l.X.X
		y.Y = (float64(y.Y) - float64(l.Y.X*y.X)) * l.Y.Y
		y.Z = (float64(y.Z) - float64(l.Z.X*y.X) - float64(l.Z.Y*y.Y)) * l.Z.Z
		work += y.LenSq()
		columns, factors := s.columns[first:s.ends[place]], s.factors[first:]
		for i, e := range columns {
			g := &factors[i]
			if *g = s.blocks[e.block]; node > e.node {
				*g = g.Transpose()
			}
			g.X = g.X.Scale(l.X.X)
			g.Y = g.Y.AddScaled(g.X, -l.Y.X).Scale(l.Y.Y)
			g.Z = g.Z.AddScaled(g.X, -l.Z.X).AddScaled(g.Y, -l.Z.Y).Scale(l.Z.Z)
			x[e.node] = x[e.node].AddScaled(g.X, -y.X).AddScaled(g.Y, -y.Y).AddScaled(g.Z, -y.Z)
			subtractProduct(&s.diagonal[e.node], g, g)
			for k, earlier := range columns[:i] {
				if earlier.node < e.node {
					subtractProduct(&s.blocks[fills[k]], &factors[k], g)
				} else {
					subtractProduct(&s.blocks[fills[k]], g, &factors[k])
				}
			}
			fills = fills[i:]
		}
		first = s.ends[place]
	}
	for place, node := range slices.Backward(s.order) {
		if first = 0; place > 0 {
			first = s.ends[place-1]
		}
		y, l := x[node], &s.diagonal[node]
		for i := first; i < s.ends[place]; i++ {
			g, known := &s.factors[i], x[s.columns[i].node]
			y = y.Sub(geom.Vec3{X: g.X.Dot(known), Y: g.Y.Dot(known), Z: g.Z.Dot(known)})
		}
		y.Z *= l.Z.Z
		y.Y = (y.Y - float64(l.Z.Y*y.Z)) * l.Y.Y
		y.X = (y.X - float64(l.Y.X*y.Y) - float64(l.Z.X*y.Z)) * l.X.X
		x[node] = y
	}
	return work
}

// factorBlock leaves a block's Cholesky factor in its lower half, with the diagonal inverted.
// An inverse by cofactors would lose a light vertex's mass beside a stiff spring.
func factorBlock(m *geom.Mat3) {
	const rounding = 1e-15
	least := float64(rounding * m.Trace())
	m.X.X = 1 / sqrt(max(m.X.X, least))
	m.Y.X, m.Z.X = m.Y.X*m.X.X, m.Z.X*m.X.X
	m.Y.Y = 1 / sqrt(max(m.Y.Y-float64(m.Y.X*m.Y.X), least))
	m.Z.Y = (m.Z.Y - float64(m.Z.X*m.Y.X)) * m.Y.Y
	m.Z.Z = 1 / sqrt(max(m.Z.Z-float64(m.Z.X*m.Z.X)-float64(m.Z.Y*m.Z.Y), least))
}

// subtractProduct takes the transpose of a, times b, from m.
func subtractProduct(m, a, b *geom.Mat3) {
	m.X = m.X.AddScaled(b.X, -a.X.X).AddScaled(b.Y, -a.Y.X).AddScaled(b.Z, -a.Z.X)
	m.Y = m.Y.AddScaled(b.X, -a.X.Y).AddScaled(b.Y, -a.Y.Y).AddScaled(b.Z, -a.Z.Y)
	m.Z = m.Z.AddScaled(b.X, -a.X.Z).AddScaled(b.Y, -a.Y.Z).AddScaled(b.Z, -a.Z.Z)
}
