package articulated

import (
	"math"

	"github.com/scree3d/scree/internal/motion/sparse"
	"github.com/scree3d/scree/internal/motion/table"
)

// A Metric is a forest's mass matrix, with something added to its diagonal, as RᵀR. R has the
// same zeros as the matrix, since the leaves are eliminated first.
//
// R times the rates is their plain form, in which every coordinate has a unit mass and none moves another.
type Metric struct {
	forest *Forest
	// factor is R, with its diagonal inverted.
	factor []float64
}

// Set reports whether the matrix is sound, which rounding can spoil where a link has next to no mass.
func (m *Metric) Set(f *Forest, added []float64) bool {
	const leastShare = 1e-13
	m.forest = f
	table.Copy(&m.factor, f.masses)
	for k := len(f.coordinates) - 1; k >= 0; k-- {
		c := &f.coordinates[k]
		row := m.factor[c.first : c.end-1]
		pivot := m.factor[c.end-1] + added[k]
		if !(pivot > leastShare*f.masses[c.end-1]) {
			return false
		}
		scale := 1 / math.Sqrt(pivot)
		m.factor[c.end-1] = scale
		for depth, above := range f.chains[c.first : c.end-1] {
			share := float64(row[depth] * scale)
			row[depth] = share
			other := m.factor[f.coordinates[above].first:][:depth+1]
			for j, x := range row[:depth+1] {
				other[j] -= float64(share * x)
			}
		}
	}
	return true
}

// Mass returns that of a coordinate while those that carry it are held, and the rest are free.
func (m *Metric) Mass(coordinate int32) float64 {
	scale := m.factor[m.forest.coordinates[coordinate].end-1]
	return 1 / (scale * scale)
}

// PlainForces replaces forces or impulses with their plain form. It is quick where most are zero.
func (m *Metric) PlainForces(x []float64) {
	f := m.forest
	for k := len(f.coordinates) - 1; k >= 0; k-- {
		if x[k] == 0 {
			continue
		}
		c := &f.coordinates[k]
		own, row := float64(x[k]*m.factor[c.end-1]), m.factor[c.first:c.end-1]
		x[k] = own
		for depth, above := range f.chains[c.first:][:len(row)] {
			x[above] -= float64(row[depth] * own)
		}
	}
}

// AppendPlainJacobian appends, for each coordinate of a link's Chain, the plain force that it gets from a unit of each
// part of a force at the link's centre and a torque.
func (m *Metric) AppendPlainJacobian(dst []sparse.Vec6, link int32) []sparse.Vec6 {
	f, first := m.forest, len(dst)
	chain := f.Chain(link)
	for _, k := range chain {
		c := &f.coordinates[k]
		velocity := c.velocity.Add(c.spin.Cross(f.Links[link].centre))
		dst = append(dst, sparse.Vec6{velocity.X, velocity.Y, velocity.Z, c.spin.X, c.spin.Y, c.spin.Z})
	}
	rows := dst[first:]
	for depth := len(chain) - 1; depth >= 0; depth-- {
		own, row := &rows[depth], m.factor[f.coordinates[chain[depth]].first:][:depth+1]
		for k := range own {
			own[k] = float64(own[k] * row[depth])
		}
		for above, share := range row[:depth] {
			rows[above].AddScaled(own, -share)
		}
	}
	return dst
}

// PlainRates replaces rates with their plain form.
func (m *Metric) PlainRates(x []float64) {
	for k := len(m.forest.coordinates) - 1; k >= 0; k-- {
		carried, scale := m.carried(x, k)
		x[k] = x[k]/scale + carried
	}
}

// Rates undoes PlainRates.
func (m *Metric) Rates(x []float64) {
	for k := range m.forest.coordinates {
		carried, scale := m.carried(x, k)
		x[k] = (x[k] - carried) * scale
	}
}

// carried returns a row of R, left of its diagonal, times x, and the inverse of that diagonal.
func (m *Metric) carried(x []float64, k int) (sum, scale float64) {
	c := &m.forest.coordinates[k]
	row := m.factor[c.first : c.end-1]
	for depth, above := range m.forest.chains[c.first:][:len(row)] {
		sum += float64(row[depth] * x[above])
	}
	return sum, m.factor[c.end-1]
}
