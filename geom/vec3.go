package geom

import (
	"math"

	"github.com/scree3d/scree/internal/base/fmath"
)

// Vec3 is a point or a direction in space.
type Vec3 struct{ X, Y, Z float64 }

// Throughout this package a product is wrapped in float64(), which stops the
// compiler from fusing it into a later sum, also after inlining.

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Neg returns -v.
func (v Vec3) Neg() Vec3 { return Vec3{-v.X, -v.Y, -v.Z} }

// Scale returns v times s.
func (v Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(v.X * s), float64(v.Y * s), float64(v.Z * s)}
}

// AddScaled returns v + s*w.
func (v Vec3) AddScaled(w Vec3, s float64) Vec3 {
	return Vec3{v.X + float64(w.X*s), v.Y + float64(w.Y*s), v.Z + float64(w.Z*s)}
}

// Mul returns the product of v and w, component by component.
func (v Vec3) Mul(w Vec3) Vec3 {
	return Vec3{float64(v.X * w.X), float64(v.Y * w.Y), float64(v.Z * w.Z)}
}

// Dot returns the scalar product.
func (v Vec3) Dot(w Vec3) float64 {
	return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z)
}

// Cross returns the right-handed vector product.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// LenSq returns the square of the length.
func (v Vec3) LenSq() float64 { return v.Dot(v) }

// Len returns the length.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// DistSq returns the square of the distance from v to w.
func (v Vec3) DistSq(w Vec3) float64 { return v.Sub(w).LenSq() }

// Dist returns the distance from v to w.
func (v Vec3) Dist(w Vec3) float64 { return v.Sub(w).Len() }

// Squares between these bounds have neither underflowed nor overflowed.
const (
	leastSafeSquare = 0x1p-960
	mostSafeSquare  = 0x1p960
)

// Unit returns v at length one, however short or long it is. Zero stays zero.
func (v Vec3) Unit() Vec3 {
	square := v.Dot(v)
	if !(square > leastSafeSquare && square < mostSafeSquare) {
		largest := v.Abs().MaxComponent()
		if largest == 0 {
			return Vec3{}
		}
		v = Vec3{v.X / largest, v.Y / largest, v.Z / largest}
		square = v.Dot(v)
	}
	length := math.Sqrt(square)
	return Vec3{v.X / length, v.Y / length, v.Z / length}
}

// Lerp returns the point a share t of the way from v to w.
func (v Vec3) Lerp(w Vec3, t float64) Vec3 { return v.AddScaled(w.Sub(v), t) }

// Min returns the lesser of each pair of components.
func (v Vec3) Min(w Vec3) Vec3 {
	if w.X < v.X {
		v.X = w.X
	}
	if w.Y < v.Y {
		v.Y = w.Y
	}
	if w.Z < v.Z {
		v.Z = w.Z
	}
	return v
}

// Max returns the greater of each pair of components.
func (v Vec3) Max(w Vec3) Vec3 {
	if w.X > v.X {
		v.X = w.X
	}
	if w.Y > v.Y {
		v.Y = w.Y
	}
	if w.Z > v.Z {
		v.Z = w.Z
	}
	return v
}

// Abs returns v with every component made positive.
func (v Vec3) Abs() Vec3 { return Vec3{math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)} }

// MinComponent returns the least of X, Y and Z.
func (v Vec3) MinComponent() float64 { return min(v.X, v.Y, v.Z) }

// MaxComponent returns the greatest of X, Y and Z.
func (v Vec3) MaxComponent() float64 { return max(v.X, v.Y, v.Z) }

// MaxAxis returns the axis of the greatest component, the lowest on a tie.
func (v Vec3) MaxAxis() int {
	switch {
	case v.X >= v.Y && v.X >= v.Z:
		return 0
	case v.Y >= v.Z:
		return 1
	}
	return 2
}

// At returns X, Y or Z for axis 0, 1 or 2.
func (v Vec3) At(axis int) float64 {
	switch axis {
	case 0:
		return v.X
	case 1:
		return v.Y
	}
	return v.Z
}

// With returns v with the component along axis 0, 1 or 2 replaced.
func (v Vec3) With(axis int, value float64) Vec3 {
	switch axis {
	case 0:
		v.X = value
	case 1:
		v.Y = value
	default:
		v.Z = value
	}
	return v
}

// IsFinite reports whether no component is infinite or NaN.
func (v Vec3) IsFinite() bool { return (v.X-v.X)+(v.Y-v.Y)+(v.Z-v.Z) == 0 }

// Angle returns the angle between v and w, from 0 to pi, and 0 if either is zero.
// It stays accurate for nearly parallel vectors.
func (v Vec3) Angle(w Vec3) float64 {
	v, w = v.Unit(), w.Unit()
	return fmath.Atan2(v.Cross(w).Len(), v.Dot(w)+0)
}

// Basis returns unit vectors a and b at right angles to v and to each other,
// with a × b along v. The zero vector counts as +Z.
func (v Vec3) Basis() (a, b Vec3) {
	if v == (Vec3{}) {
		return Vec3{X: 1}, Vec3{Y: 1}
	}
	v = v.Unit()
	if math.Abs(v.Y) > math.Abs(v.Z) && math.Abs(v.Y) > math.Abs(v.X) {
		a = Vec3{0, -v.Z, v.Y}.Unit()
	} else {
		a = Vec3{v.Z, 0, -v.X}.Unit()
	}
	return a, v.Cross(a)
}

// Outer returns the outer product: the matrix that takes x to v times w·x.
func (v Vec3) Outer(w Vec3) Mat3 { return Mat3{w.Scale(v.X), w.Scale(v.Y), w.Scale(v.Z)} }
