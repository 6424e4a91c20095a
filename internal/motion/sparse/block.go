package sparse

import "math"

// Vec6 is a body's linear part and then its angular part.
type Vec6 [6]float64

// Dot returns the inner product.
func (a *Vec6) Dot(b *Vec6) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2]) + (float64(a[3]*b[3]) + float64(a[4]*b[4]) + float64(a[5]*b[5]))
}

// AddScaled adds a multiple of b.
func (a *Vec6) AddScaled(b *Vec6, s float64) {
	a[0], a[1], a[2] = a[0]+float64(b[0]*s), a[1]+float64(b[1]*s), a[2]+float64(b[2]*s)
	a[3], a[4], a[5] = a[3]+float64(b[3]*s), a[4]+float64(b[4]*s), a[5]+float64(b[5]*s)
}

// Block is six rows.
type Block [6]Vec6

// addOuter adds weight times a times the transpose of b.
func (m *Block) addOuter(a, b *Vec6, weight float64) {
	b0, b1, b2, b3, b4, b5 := b[0], b[1], b[2], b[3], b[4], b[5]
	for i := range m {
		if s := float64(a[i] * weight); s != 0 {
			r := &m[i]
			r[0], r[1], r[2] = r[0]+float64(b0*s), r[1]+float64(b1*s), r[2]+float64(b2*s)
			r[3], r[4], r[5] = r[3]+float64(b3*s), r[4]+float64(b4*s), r[5]+float64(b5*s)
		}
	}
}

// addSquare is addOuter of a with itself, for the lower triangle alone.
func (m *Block) addSquare(a *Vec6, weight float64) {
	a0, a1, a2, a3, a4, a5 := a[0], a[1], a[2], a[3], a[4], a[5]
	s0, s1, s2, s3, s4, s5 := a0*weight, a1*weight, a2*weight, a3*weight, a4*weight, a5*weight
	m[0][0] += float64(s0 * a0)
	m[1][0], m[1][1] = m[1][0]+float64(s1*a0), m[1][1]+float64(s1*a1)
	r := &m[2]
	r[0], r[1], r[2] = r[0]+float64(s2*a0), r[1]+float64(s2*a1), r[2]+float64(s2*a2)
	r = &m[3]
	r[0], r[1], r[2], r[3] = r[0]+float64(s3*a0), r[1]+float64(s3*a1), r[2]+float64(s3*a2), r[3]+float64(s3*a3)
	r = &m[4]
	r[0], r[1], r[2] = r[0]+float64(s4*a0), r[1]+float64(s4*a1), r[2]+float64(s4*a2)
	r[3], r[4] = r[3]+float64(s4*a3), r[4]+float64(s4*a4)
	r = &m[5]
	r[0], r[1], r[2] = r[0]+float64(s5*a0), r[1]+float64(s5*a1), r[2]+float64(s5*a2)
	r[3], r[4], r[5] = r[3]+float64(s5*a3), r[4]+float64(s5*a4), r[5]+float64(s5*a5)
}

// subtractProduct takes away a times the transpose of b, or only the lower triangle of that.
func (m *Block) subtractProduct(a, b *Block, lower bool) {
	for j := range b {
		b0, b1, b2, b3, b4, b5 := b[j][0], b[j][1], b[j][2], b[j][3], b[j][4], b[j][5]
		first := 0
		if lower {
			first = j
		}
		for i := first; i < len(a); i++ {
			r := &a[i]
			m[i][j] -= float64(r[0]*b0) + float64(r[1]*b1) + float64(r[2]*b2) + (float64(r[3]*b3) + float64(r[4]*b4) + float64(r[5]*b5))
		}
	}
}

// factor replaces a lower triangle with its Cholesky factor, whose diagonal is kept inverted.
// A pivot is never let under its floor, where it would be only rounding.
func (m *Block) factor(floor *Vec6) {
	for j := range m {
		row := &m[j]
		pivot := row[j]
		for k := range j {
			pivot -= float64(row[k] * row[k])
		}
		if !(pivot > floor[j]) {
			pivot = floor[j]
		}
		inverse := 1 / math.Sqrt(pivot)
		row[j] = inverse
		for i := j + 1; i < len(m); i++ {
			below := &m[i]
			sum := below[j]
			for k := range j {
				sum -= float64(below[k] * row[k])
			}
			below[j] = sum * inverse
		}
	}
}

// forward divides x by a factor.
func (m *Block) forward(x *Vec6) {
	x0 := x[0] * m[0][0]
	x1 := (x[1] - float64(m[1][0]*x0)) * m[1][1]
	x2 := (x[2] - float64(m[2][0]*x0) - float64(m[2][1]*x1)) * m[2][2]
	x3 := (x[3] - float64(m[3][0]*x0) - float64(m[3][1]*x1) - float64(m[3][2]*x2)) * m[3][3]
	x4 := (x[4] - float64(m[4][0]*x0) - float64(m[4][1]*x1) - float64(m[4][2]*x2) - float64(m[4][3]*x3)) * m[4][4]
	x5 := (x[5] - float64(m[5][0]*x0) - float64(m[5][1]*x1) - float64(m[5][2]*x2) - float64(m[5][3]*x3) - float64(m[5][4]*x4)) * m[5][5]
	x[0], x[1], x[2], x[3], x[4], x[5] = x0, x1, x2, x3, x4, x5
}

// backward divides x by the transpose of a factor.
func (m *Block) backward(x *Vec6) {
	x5 := x[5] * m[5][5]
	x4 := (x[4] - float64(m[5][4]*x5)) * m[4][4]
	x3 := (x[3] - float64(m[5][3]*x5) - float64(m[4][3]*x4)) * m[3][3]
	x2 := (x[2] - float64(m[5][2]*x5) - float64(m[4][2]*x4) - float64(m[3][2]*x3)) * m[2][2]
	x1 := (x[1] - float64(m[5][1]*x5) - float64(m[4][1]*x4) - float64(m[3][1]*x3) - float64(m[2][1]*x2)) * m[1][1]
	x0 := (x[0] - float64(m[5][0]*x5) - float64(m[4][0]*x4) - float64(m[3][0]*x3) - float64(m[2][0]*x2) - float64(m[1][0]*x1)) * m[0][0]
	x[0], x[1], x[2], x[3], x[4], x[5] = x0, x1, x2, x3, x4, x5
}
