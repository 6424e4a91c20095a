package main

import (
	"math"

	"github.com/scree3d/scree/internal/base/kernel/gen"
)

// round leaves no bits for a fraction, and then takes back what it added.
func round(x gen.Value) gen.Value {
	whole := gen.Const64(0x1.8p52)
	return x.Add(whole).Sub(whole)
}

// taylor sums the alternating series of x to a power over its factorial, from the first power to the last in steps of two.
// It leaves out the first term's own power and sign.
func taylor(square gen.Value, first, last int) gen.Value {
	factorial := 1.0
	for n := 2; n <= first; n++ {
		factorial *= float64(n)
	}
	if first == last {
		return gen.Const64(1 / factorial)
	}
	return gen.Const64(1 / factorial).Sub(square.Mul(taylor(square, first+2, last)))
}

// sinCos has the method of fmath.SinCos, but picks the quadrant by arithmetic.
func sinCos(x gen.Value) (sin, cos gen.Value) {
	const high, middle = 0x1.921FB4p0, 0x1.4442Dp-24 // Their products with the number of quarter turns are exact.
	quarters := round(x.Mul(gen.Const64(2 / math.Pi)))
	for _, piece := range [3]float64{high, middle, math.Pi/2 - high - middle} {
		x = x.Sub(quarters.Mul(gen.Const64(piece)))
	}
	square := x.Mul(x)
	sin, cos = x.Sub(x.Mul(square).Mul(taylor(square, 3, 15))), taylor(square, 0, 16)

	quadrant := quarters.Sub(round(quarters.Mul(gen.Const(0.25))).Mul(gen.Const(4))) // from -2 to 2
	even, odd := gen.Const(1).Sub(quadrant.Abs()), quadrant.Mul(gen.Const(2).Sub(quadrant.Abs()))
	return sin.Mul(even).Add(cos.Mul(odd)), cos.Mul(even).Sub(sin.Mul(odd))
}
