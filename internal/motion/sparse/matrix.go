// Package sparse solves symmetric positive definite systems of 6x6 blocks, one row of blocks
// for each body, by Cholesky's method.
//
// Bodies with the fewest neighbours are eliminated first. So a tree takes linear time,
// however many bodies meet at one, and only loops cause fill.
package sparse

import (
	"math/bits"
	"slices"

	"github.com/scree3d/scree/internal/motion/table"
)

// Edge is two different bodies whose block is not zero.
type Edge struct{ A, B int32 }

// Matrix keeps its memory, and its order of elimination, from one system to the next.
type Matrix struct {
	edges []Edge
	// order lists the bodies as they are eliminated, and places is its inverse.
	order, places []int32
	// The blocks under the diagonal in column k are from starts[k] to starts[k+1], and rows gives their places in rising order.
	starts, rows    []int32
	diagonal, lower []Block
	floors          []Vec6

	neighbours []uint64
	degrees    []int32
}

// Reset makes the matrix zero, with room for the blocks of some edges, which may repeat.
func (m *Matrix) Reset(bodies int, edges []Edge) {
	if bodies != len(m.order) || !slices.Equal(edges, m.edges) {
		table.Copy(&m.edges, edges)
		m.analyse(bodies)
	}
	table.Zero(&m.diagonal, bodies)
	table.Zero(&m.lower, len(m.rows))
}

func (m *Matrix) analyse(bodies int) {
	words := (bodies + 63) / 64
	table.Zero(&m.neighbours, bodies*words)
	table.Zero(&m.degrees, bodies)
	table.Resize(&m.places, bodies)
	setOf := func(body int32) table.Set { return m.neighbours[int(body)*words:][:words] }
	for _, e := range m.edges {
		if a, b := setOf(e.A), setOf(e.B); !a.Has(e.B) {
			a[e.B>>6] |= 1 << (e.B & 63)
			b[e.A>>6] |= 1 << (e.A & 63)
			m.degrees[e.A]++
			m.degrees[e.B]++
		}
	}
	const gone = 1 << 30
	m.order, m.starts, m.rows = m.order[:0], append(m.starts[:0], 0), m.rows[:0]
	for len(m.order) < bodies {
		// Eliminating a body with two neighbours adds no more than it takes away, so chains go in one pass.
		least := max(slices.Min(m.degrees), 2)
		for body := range int32(bodies) {
			if m.degrees[body] > least {
				continue
			}
			own, first := setOf(body), len(m.rows)
			m.rows = own.AppendTo(m.rows)
			for _, other := range m.rows[first:] {
				set, degree := setOf(other), 0
				for i := range set {
					set[i] |= own[i]
					degree += bits.OnesCount64(set[i])
				}
				set.Remove(body)
				set.Remove(other)
				m.degrees[other] = int32(degree - 2)
			}
			m.places[body], m.degrees[body] = int32(len(m.order)), gone
			m.order, m.starts = append(m.order, body), append(m.starts, int32(len(m.rows)))
		}
	}
	for i, body := range m.rows {
		m.rows[i] = m.places[body]
	}
	for k := range m.order {
		slices.Sort(m.rows[m.starts[k]:m.starts[k+1]])
	}
}

// Diagonal returns a body's own block, of which only the lower triangle counts.
func (m *Matrix) Diagonal(body int32) *Block { return &m.diagonal[m.places[body]] }

// AddSquare adds weight times the outer product of a with itself to a body's own block.
func (m *Matrix) AddSquare(body int32, a *Vec6, weight float64) {
	m.Diagonal(body).addSquare(a, weight)
}

// AddOuter adds weight times the outer product of a and b to the block of an edge, and its transpose to the mirror block.
func (m *Matrix) AddOuter(bodyA, bodyB int32, a, b *Vec6, weight float64) {
	row, column := m.places[bodyA], m.places[bodyB]
	if row < column {
		row, column, a, b = column, row, b, a
	}
	at := m.starts[column]
	for m.rows[at] != row {
		at++
	}
	m.lower[at].addOuter(a, b, weight)
}

// Factor readies the matrix for Solve.
func (m *Matrix) Factor() {
	const rounding = 1e-15
	table.Resize(&m.floors, len(m.order))
	for k := range m.diagonal {
		for i := range m.floors[k] {
			m.floors[k][i] = rounding * m.diagonal[k][i][i]
		}
	}
	for k := range m.diagonal {
		pivot, first, end := &m.diagonal[k], m.starts[k], m.starts[k+1]
		pivot.factor(&m.floors[k])
		for i := first; i < end; i++ {
			for row := range m.lower[i] {
				pivot.forward(&m.lower[i][row])
			}
		}
		for j := first; j < end; j++ {
			column := m.rows[j]
			m.diagonal[column].subtractProduct(&m.lower[j], &m.lower[j], true)
			at := m.starts[column]
			for i := j + 1; i < end; i++ {
				for m.rows[at] != m.rows[i] {
					at++
				}
				m.lower[at].subtractProduct(&m.lower[i], &m.lower[j], false)
			}
		}
	}
}

// Solve replaces x, which is by body, with the solution for that right-hand side.
func (m *Matrix) Solve(x []Vec6) {
	for k, body := range m.order {
		own := &x[body]
		m.diagonal[k].forward(own)
		for i := m.starts[k]; i < m.starts[k+1]; i++ {
			other, block := &x[m.order[m.rows[i]]], &m.lower[i]
			for row := range block {
				other[row] -= block[row].Dot(own)
			}
		}
	}
	for k, body := range slices.Backward(m.order) {
		own := &x[body]
		for i := m.starts[k]; i < m.starts[k+1]; i++ {
			other, block := &x[m.order[m.rows[i]]], &m.lower[i]
			for row := range block {
				own.AddScaled(&block[row], -other[row])
			}
		}
		m.diagonal[k].backward(own)
	}
}
