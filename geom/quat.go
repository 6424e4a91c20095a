package geom

import (
	"math"

	"github.com/scree3d/scree/internal/base/fmath"
)

// Quat is a rotation, as a quaternion of length one with W the real part.
// The zero value acts as the identity.
type Quat struct{ X, Y, Z, W float64 }

// QuatFromAxisAngle returns the right-handed turn by angle about axis, which
// may have any length. A zero axis gives the identity.
func QuatFromAxisAngle(axis Vec3, angle float64) Quat {
	if axis == (Vec3{}) {
		return Quat{W: 1}
	}
	sin, cos := fmath.SinCos(angle / 2)
	v := axis.Unit().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// QuatFromRotationVector returns the turn about v by the length of v.
func QuatFromRotationVector(v Vec3) Quat { return QuatFromAxisAngle(v, v.Len()) }

// QuatBetween returns the shortest turn that takes the direction from to the
// direction to. If either is zero it is the identity.
func QuatBetween(from, to Vec3) Quat {
	if from == (Vec3{}) || to == (Vec3{}) {
		return Quat{W: 1}
	}
	from, to = from.Unit(), to.Unit()
	// Crossing with the sum keeps the axis accurate close to a half turn.
	sum := from.Add(to)
	axis := from.Cross(sum)
	if sum.LenSq() < 1e-28 {
		axis, _ = from.Basis()
		return Quat{axis.X, axis.Y, axis.Z, 0}
	}
	return Quat{axis.X, axis.Y, axis.Z, sum.LenSq() / 2}.Unit()
}

// QuatFromMat3 returns the rotation of an orthonormal matrix of determinant one.
func QuatFromMat3(m Mat3) Quat {
	// Each case is the quaternion times its largest component, so none cancels.
	switch trace := m.Trace(); {
	case trace > 0:
		return Quat{m.Z.Y - m.Y.Z, m.X.Z - m.Z.X, m.Y.X - m.X.Y, 1 + trace}.Unit()
	case m.X.X >= m.Y.Y && m.X.X >= m.Z.Z:
		return Quat{1 + m.X.X - m.Y.Y - m.Z.Z, m.X.Y + m.Y.X, m.X.Z + m.Z.X, m.Z.Y - m.Y.Z}.Unit()
	case m.Y.Y >= m.Z.Z:
		return Quat{m.X.Y + m.Y.X, 1 + m.Y.Y - m.X.X - m.Z.Z, m.Y.Z + m.Z.Y, m.X.Z - m.Z.X}.Unit()
	}
	return Quat{m.X.Z + m.Z.X, m.Y.Z + m.Z.Y, 1 + m.Z.Z - m.X.X - m.Y.Y, m.Y.X - m.X.Y}.Unit()
}

func (q Quat) vector() Vec3 { return Vec3{q.X, q.Y, q.Z} }

func (q Quat) orIdentity() Quat {
	if q == (Quat{}) {
		q.W = 1
	}
	return q
}

func (q Quat) dot(r Quat) float64 { return q.vector().Dot(r.vector()) + float64(q.W*r.W) }

// Unit returns q at length one. The zero value gives the identity.
func (q Quat) Unit() Quat {
	square := q.dot(q)
	if !(square > leastSafeSquare && square < mostSafeSquare) {
		largest := max(q.vector().Abs().MaxComponent(), math.Abs(q.W))
		if largest == 0 {
			return Quat{W: 1}
		}
		q = Quat{q.X / largest, q.Y / largest, q.Z / largest, q.W / largest}
		square = q.dot(q)
	}
	length := math.Sqrt(square)
	return Quat{q.X / length, q.Y / length, q.Z / length, q.W / length}
}

// Mul returns the rotation that applies r and then q.
func (q Quat) Mul(r Quat) Quat {
	q, r = q.orIdentity(), r.orIdentity()
	a, b := q.vector(), r.vector()
	v := a.Cross(b).AddScaled(b, q.W).AddScaled(a, r.W)
	return Quat{v.X, v.Y, v.Z, float64(q.W*r.W) - a.Dot(b)}
}

// Inverse returns the opposite rotation.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := q.vector()
	t := axis.Cross(v)
	t = t.Add(t)
	return v.AddScaled(t, q.W).Add(axis.Cross(t))
}

// Mat3 returns the rotation as a matrix.
func (q Quat) Mat3() Mat3 {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, xz, yz := float64(q.X*y2), float64(q.X*z2), float64(q.Y*z2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	return Mat3{
		Vec3{1 - (yy + zz), xy - wz, xz + wy},
		Vec3{xy + wz, 1 - (xx + zz), yz - wx},
		Vec3{xz - wy, yz + wx, 1 - (xx + yy)},
	}
}

// Angle returns how far q turns, from 0 to pi.
func (q Quat) Angle() float64 { return float64(2 * fmath.Atan2(q.vector().Len(), math.Abs(q.W))) }

// RotationVector returns the axis of q at the length of its angle, at most pi.
func (q Quat) RotationVector() Vec3 {
	return q.vector().Unit().Scale(math.Copysign(q.Angle(), q.W))
}

// Slerp returns the rotation a share t of the way from q to r, along the
// shorter arc and at a steady rate.
func (q Quat) Slerp(r Quat, t float64) Quat {
	return QuatFromRotationVector(r.Mul(q.Inverse()).RotationVector().Scale(t)).Mul(q)
}

// IsFinite reports whether no component is infinite or NaN.
func (q Quat) IsFinite() bool { return q.vector().IsFinite() && math.Abs(q.W) <= math.MaxFloat64 }
