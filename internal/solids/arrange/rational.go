package arrange

import (
	"math/big"

	"github.com/scree3d/scree/geom"
)

// rational is a point held exactly, as homogeneous coordinates with a positive weight.
type rational struct {
	h       [4]big.Float
	rounded geom.Vec3
	isFloat bool
}

const weight = 3

// exactBits is a precision that no sum or product here reaches, so none is rounded.
// A big.Float takes only the room that its digits need.
const exactBits = 1 << 24

// arithmetic holds the temporaries of exact sums. A result lasts until the next call.
type arithmetic struct {
	left, right, minor, term, partial, sum big.Float
}

func newRational() *rational {
	r := new(rational)
	for k := range r.h {
		r.h[k].SetPrec(exactBits)
	}
	return r
}

func (p *points) rational(id int32) *rational {
	if r, ok := p.rationals[id]; ok {
		return r
	}
	r := newRational()
	if id < p.inputs {
		r.rounded, r.isFloat = p.positions[id], true
		for k := range weight {
			r.h[k].SetFloat64(r.rounded.At(k))
		}
		r.h[weight].SetInt64(1)
	} else {
		p.follow(r, &p.recipes[id-p.inputs])
	}
	p.rationals[id] = r
	return r
}

func (p *points) follow(r *rational, recipe *recipe) {
	var from [5]*rational
	for i := range [...]int{piercing: 5, crossing: 4, sample: 3}[recipe.kind] {
		from[i] = p.rational(recipe.from[i])
	}
	var first, second big.Float
	switch recipe.kind {
	case piercing:
		plane := p.planeThrough(from[2], from[3], from[4])
		first.Neg(p.height(plane, from[0]))
		second.Set(p.height(plane, from[1]))
		p.blend(r, from[0], &second, from[1], &first)
	case crossing:
		first.Neg(p.area(from[2], from[3], from[0], recipe.view))
		second.Set(p.area(from[2], from[3], from[1], recipe.view))
		p.blend(r, from[0], &second, from[1], &first)
	case sample:
		// Any positive blend is inside, but the filters need this one to be at its position.
		two := newRational()
		first.SetPrec(exactBits).SetFloat64(sampleWeights[0]).Mul(&first, &from[1].h[weight])
		second.SetPrec(exactBits).SetFloat64(sampleWeights[1]).Mul(&second, &from[0].h[weight])
		p.blend(two, from[0], &first, from[1], &second)
		second.Mul(&from[0].h[weight], &from[1].h[weight]).Mul(&second, big.NewFloat(sampleWeights[2]))
		p.blend(r, two, &from[2].h[weight], from[2], &second)
		return
	}
	r.round()
}

func (r *rational) round() {
	if r.h[weight].Sign() < 0 {
		for k := range r.h {
			r.h[k].Neg(&r.h[k])
		}
	}
	r.isFloat = true
	var quotient big.Float
	quotient.SetPrec(53)
	for k := range weight {
		quotient.Quo(&r.h[k], &r.h[weight])
		x, accuracy := quotient.Float64()
		if x == 0 {
			x = 0 // not the negative one
		}
		r.rounded = r.rounded.With(k, x)
		r.isFloat = r.isFloat && quotient.Acc() == big.Exact && accuracy == big.Exact
	}
}

func (m *arithmetic) reset() {
	for _, x := range []*big.Float{&m.left, &m.right, &m.minor, &m.term, &m.partial, &m.sum} {
		x.SetPrec(exactBits)
	}
}

// blend sets r to s·a + t·b.
func (m *arithmetic) blend(r, a *rational, s *big.Float, b *rational, t *big.Float) {
	for k := range r.h {
		r.h[k].Add(m.left.Mul(&a.h[k], s), m.right.Mul(&b.h[k], t))
	}
}

func (m *arithmetic) minorOf(a, b *rational, i, j int) *big.Float {
	return m.minor.Sub(m.left.Mul(&a.h[i], &b.h[j]), m.right.Mul(&a.h[j], &b.h[i]))
}

func (m *arithmetic) determinant(a, b, c *rational, i, j, k int) *big.Float {
	m.sum.Mul(m.minorOf(b, c, j, k), &a.h[i])
	m.partial.Add(&m.sum, m.term.Mul(m.minorOf(b, c, k, i), &a.h[j]))
	return m.sum.Add(&m.partial, m.term.Mul(m.minorOf(b, c, i, j), &a.h[k]))
}

// area is a positive multiple of the signed area of a triangle in a view, linear in each corner.
func (m *arithmetic) area(a, b, c *rational, v view) *big.Float {
	x, y := v.axes()
	return m.determinant(a, b, c, x, y, weight)
}

// planeThrough returns coefficients whose product with a point is positive in front of the triangle.
func (m *arithmetic) planeThrough(a, b, c *rational) *rational {
	plane := newRational()
	for k := range weight {
		plane.h[k].Set(m.area(a, b, c, view(2*k)))
	}
	plane.h[weight].Neg(m.determinant(a, b, c, 0, 1, 2))
	return plane
}

func (m *arithmetic) height(plane, p *rational) *big.Float {
	m.partial.Add(m.left.Mul(&plane.h[0], &p.h[0]), m.right.Mul(&plane.h[1], &p.h[1]))
	m.term.Add(m.left.Mul(&plane.h[2], &p.h[2]), m.right.Mul(&plane.h[weight], &p.h[weight]))
	return m.sum.Add(&m.partial, &m.term)
}

func (m *arithmetic) sameRational(a, b *rational) bool {
	if a.isFloat || b.isFloat {
		return a.isFloat == b.isFloat && a.rounded == b.rounded
	}
	for k := range weight {
		if m.minorOf(a, b, k, weight).Sign() != 0 {
			return false
		}
	}
	return true
}
