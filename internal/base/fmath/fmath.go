// Package fmath computes elementary functions to the same bits on every
// processor, from sums, products, quotients and square roots alone. Results are
// within a few units in the last place unless a function says otherwise.
package fmath

import "math"

// horner evaluates a polynomial whose highest coefficient comes first.
func horner(x float64, coefficients []float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}

// Taylor series, cut where the next term is below rounding on the reduced range.
var (
	sinSeries = [...]float64{1. / 355687428096000, -1. / 1307674368000, 1. / 6227020800, -1. / 39916800,
		1. / 362880, -1. / 5040, 1. / 120, -1. / 6}
	cosSeries = [...]float64{1. / 20922789888000, -1. / 87178291200, 1. / 479001600, -1. / 3628800,
		1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1}
	expSeries = []float64{1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880,
		1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}
	// oddSeries is the tail of artanh(x)/x in x², and of arctan(x)/x in -x².
	oddSeries = []float64{1. / 23, 1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3}
)

// A quarter turn in pieces short enough that their products with a whole number
// below 2^29 are exact.
const (
	quarter1 = 0x1.921FB4p0
	quarter2 = 0x1.4442Dp-24
	quarter3 = 0x1.846988p-48
	quarter4 = math.Pi/2 - quarter1 - quarter2 - quarter3
)

// SinCos returns the sine and cosine of x. Beyond 2^29 they are those of an
// angle within rounding of x.
func SinCos(x float64) (sin, cos float64) {
	if !(math.Abs(x) < 1<<29) {
		if x = math.Mod(x, 2*math.Pi); math.IsNaN(x) {
			return x, x
		}
	}
	quarters := math.Floor(float64(x*(2/math.Pi)) + 0.5)
	x = x - float64(quarters*quarter1) - float64(quarters*quarter2) - float64(quarters*quarter3) - float64(quarters*quarter4)
	square := x * x
	sin, cos = sinSeries[0], float64(cosSeries[0]*square)+cosSeries[1]
	for i := 1; i < len(sinSeries); i++ { // side by side, so that neither waits for the other
		sin, cos = float64(sin*square)+sinSeries[i], float64(cos*square)+cosSeries[i+1]
	}
	sin = x + float64(x*square*sin)
	switch int32(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	sin, _ := SinCos(x)
	return sin
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	_, cos := SinCos(x)
	return cos
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	sin, cos := SinCos(x)
	return sin / cos
}

var atanOfQuarters = [5]float64{0, 0.24497866312686415417, 0.46364760900080611621, 0.64350110879328438680, math.Pi / 4}

// atanUnit returns the arctangent of x in [0, 1], by a series about the nearest quarter.
func atanUnit(x float64) float64 {
	nearest := int(float64(4*x) + 0.5)
	pivot := float64(float64(nearest) / 4)
	x = (x - pivot) / (1 + float64(x*pivot))
	square := -x * x
	return atanOfQuarters[nearest] + (x + float64(x*square*horner(square, oddSeries[2:])))
}

// Atan2 returns the angle of the point (x, y), from -pi to pi.
func Atan2(y, x float64) float64 {
	across, along := math.Abs(y), math.Abs(x)
	var angle float64
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case across == 0:
	case across == along:
		angle = math.Pi / 4
	case across < along:
		angle = atanUnit(across / along)
	default:
		angle = math.Pi/2 - atanUnit(along/across)
	}
	if math.Signbit(x) {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// Asin returns the arcsine of x, which is first clamped to [-1, 1].
func Asin(x float64) float64 { return Atan2(x, otherLeg(x)) }

// Acos returns the arccosine of x, which is first clamped to [-1, 1].
func Acos(x float64) float64 { return Atan2(otherLeg(x), x) }

func otherLeg(x float64) float64 { return math.Sqrt(max(0, (1-x)*(1+x))) }

const (
	ln2High = 0x1.62E42FEp-1
	ln2Low  = math.Ln2 - ln2High
)

// Exp returns e to the power x.
func Exp(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	x = max(-800, min(x, 800))
	doublings := math.Floor(float64(x*math.Log2E) + 0.5)
	x = x - float64(doublings*ln2High) - float64(doublings*ln2Low)
	return math.Ldexp(horner(x, expSeries), int(doublings))
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case !(x > 0):
		return math.NaN()
	case math.IsInf(x, 1):
		return x
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	s := (fraction - 1) / (fraction + 1)
	square := s * s
	half := s + float64(s*square*horner(square, oddSeries))
	return float64(float64(exponent)*ln2High) + (half + half + float64(float64(exponent)*ln2Low))
}

// Pow returns x to the power y, for x not negative. Its error grows with the
// logarithm of the result.
func Pow(x, y float64) float64 {
	if y == 0 || x == 1 {
		return 1
	}
	return Exp(float64(y * Log(x)))
}

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	if x == 0 || math.IsInf(x, 0) {
		return x
	}
	root := math.Copysign(Pow(math.Abs(x), 1./3), x)
	return root - float64((root-x/(root*root))/3)
}

// Hypot returns the length of (x, y) without needless overflow.
func Hypot(x, y float64) float64 {
	long, short := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	if long == 0 || math.IsInf(long, 1) {
		return long
	}
	ratio := short / long
	return float64(long * math.Sqrt(1+float64(ratio*ratio)))
}
