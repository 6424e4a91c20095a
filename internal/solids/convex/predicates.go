package convex

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/exact"
)

// Cramer's rule in floating point errs by under 32·2^-53·k·|p| in each coordinate
// of a corner p, where k is the product of the three normals' 1-norms over their
// determinant. Past worstCondition the corner is computed exactly instead, so no
// corner errs by more than 2^-38·|p|. sideError leaves room for the rounding of
// the side test itself.
const (
	worstCondition = 0x1p10
	sideError      = 0x1p-36
)

func norm1(v geom.Vec3) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }

// meet returns the point common to three planes.
func meet(a, b, c *Plane) geom.Vec3 {
	bc := b.Normal.Cross(c.Normal)
	w := a.Normal.Dot(bc)
	if math.Abs(w)*worstCondition < norm1(a.Normal)*norm1(b.Normal)*norm1(c.Normal) {
		return meetExactly(a, b, c)
	}
	p := bc.Scale(a.Offset).AddScaled(c.Normal.Cross(a.Normal), b.Offset).AddScaled(a.Normal.Cross(b.Normal), c.Offset)
	return geom.Vec3{X: p.X / w, Y: p.Y / w, Z: p.Z / w}
}

// row is a plane's normal and offset.
type row = [4]float64

func (p *Plane) row() row { return row{p.Normal.X, p.Normal.Y, p.Normal.Z, p.Offset} }

// cramerColumns are the columns whose determinants are a corner's x, y, z and w.
var cramerColumns = [4][3]int{{3, 1, 2}, {0, 3, 2}, {0, 1, 3}, {0, 1, 2}}

// minor appends to sum the determinant of three columns of three rows.
func minor(sum exact.Expansion, a, b, c *row, columns [3]int) exact.Expansion {
	for n, i := range columns {
		j, k := columns[(n+1)%3], columns[(n+2)%3]
		var buffer [4]float64
		sum = sum.AddScaled(exact.Expansion(buffer[:0]).AddProduct(b[j], c[k]).AddProduct(-b[k], c[j]), a[i])
	}
	return sum
}

func meetExactly(a, b, c *Plane) geom.Vec3 {
	ra, rb, rc := a.row(), b.row(), c.row()
	var h [4]float64
	for i, columns := range cramerColumns {
		var buffer [24]float64
		h[i] = minor(buffer[:0], &ra, &rb, &rc, columns).Float()
	}
	return geom.Vec3{X: h[0] / h[3], Y: h[1] / h[3], Z: h[2] / h[3]}
}

// exactSide returns 1 if the corner of a, b and c is outside p, -1 if it is inside
// and 0 if it is on it. The normals of a, b and c have a positive determinant.
func exactSide(a, b, c, p *Plane) int8 {
	if p.samePlane(a) || p.samePlane(b) || p.samePlane(c) {
		return 0
	}
	if p.Unit != 0 && a.Unit == p.Unit && b.Unit == p.Unit && c.Unit == p.Unit {
		return integerSide(a, b, c, p)
	}
	return expansionSide(a, b, c, p)
}

func (p *Plane) samePlane(q *Plane) bool {
	return p.Offset == q.Offset && p.Normal == q.Normal || p.Offset == -q.Offset && p.Normal == q.Normal.Neg()
}

func expansionSide(a, b, c, p *Plane) int8 {
	ra, rb, rc, rp := a.row(), b.row(), c.row(), p.row()
	rp[3] = -rp[3]
	var total [64]float64
	sum := exact.Expansion(total[:0])
	for i, columns := range cramerColumns {
		var buffer [24]float64
		sum = sum.AddScaled(minor(buffer[:0], &ra, &rb, &rc, columns), rp[i])
	}
	return int8(sum.Sign())
}

func (p *Plane) integers() [4]int64 {
	return [4]int64{int64(p.Normal.X), int64(p.Normal.Y), int64(p.Normal.Z), int64(p.Offset / p.Unit)}
}

// integerSide relies on the bounds derived beside maxNormal.
func integerSide(a, b, c, p *Plane) int8 {
	ra, rb, rc, rp := a.integers(), b.integers(), c.integers(), p.integers()
	rp[3] = -rp[3]
	var high, low uint64
	for n, columns := range cramerColumns {
		i, j, k := columns[0], columns[1], columns[2]
		x := ra[i]*(rb[j]*rc[k]-rb[k]*rc[j]) + ra[j]*(rb[k]*rc[i]-rb[i]*rc[k]) + ra[k]*(rb[i]*rc[j]-rb[j]*rc[i])
		y := rp[n]
		productHigh, productLow := bits.Mul64(uint64(x), uint64(y))
		productHigh -= uint64(x>>63&y) + uint64(y>>63&x) // from unsigned to signed
		var carry uint64
		low, carry = bits.Add64(low, productLow, 0)
		high, _ = bits.Add64(high, productHigh, carry)
	}
	switch {
	case int64(high) < 0:
		return -1
	case high == 0 && low == 0:
		return 0
	}
	return 1
}
