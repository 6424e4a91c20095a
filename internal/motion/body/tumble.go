package body

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
)

// SpinAt returns the spin that goes with an angular momentum at a rotation.
func (b *Body) SpinAt(rotation geom.Quat, momentum geom.Vec3) geom.Vec3 {
	return rotation.Rotate(mulVec(&b.inverseInertia, rotation.Inverse().Rotate(momentum)))
}

// Tumble turns a body of constant angular momentum by fourth-order Runge-Kutta, and
// returns a bound on the angle.
func (b *Body) Tumble(momentum geom.Vec3, dt float64) (geom.Quat, float64) {
	const (
		mostTurn  = 0.125 // in one part of the step
		mostParts = 256
	)
	q := b.Rotation
	turn := b.SpinAt(q, momentum).Scale(dt)
	angle := turn.Len()
	if b.rod != nil {
		return b.rod.tumble(q, momentum, dt), angle * 1.25
	}
	if b.Isotropic || !(angle < mostTurn*mostParts*8) {
		return geom.QuatFromRotationVector(turn).Mul(q), angle
	}
	parts := min(int(angle/mostTurn)+1, mostParts)
	h := dt / float64(parts)
	// rate is twice the derivative of the rotation.
	rate := func(q geom.Quat) geom.Quat {
		spin := mulVec(&b.inverseInertia, q.Inverse().Rotate(momentum))
		vector := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
		v := vector.Cross(spin).AddScaled(spin, q.W)
		return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: -vector.Dot(spin)}
	}
	for range parts {
		k1 := rate(q)
		k2 := rate(Normalized(addScaled(q, k1, h/4)))
		k3 := rate(Normalized(addScaled(q, k2, h/4)))
		k4 := rate(Normalized(addScaled(q, k3, h/2)))
		q = Normalized(addScaled(addScaled(addScaled(addScaled(q, k1, h/12), k2, h/6), k3, h/6), k4, h/12))
	}
	return q, angle * 1.25 // the rate changes on the way
}

func addScaled(q, r geom.Quat, s float64) geom.Quat {
	return geom.Quat{X: q.X + float64(r.X*s), Y: q.Y + float64(r.Y*s), Z: q.Z + float64(r.Z*s), W: q.W + float64(r.W*s)}
}

// A rod is the principal axes of a slender body. Runge-Kutta's trial steps would tip a little of
// its momentum along its length, where that is a violent spin.
type rod struct {
	along, across geom.Vec3
	// Each rate is an inverse moment. The first two are less that of the middle axis.
	alongRate, acrossRate, middleRate float64
}

// rodOf returns nil unless a body is over about thirty times as long as it is thick.
func rodOf(inertia, inverse geom.Mat3) *rod {
	const slender = 1000
	if inertia.Trace()*inverse.Trace() < slender {
		return nil
	}
	moments, axes := inertia.SymmetricEigen()
	return &rod{axes.Column(0), axes.Column(2), 1/moments.X - 1/moments.Y, 1/moments.Z - 1/moments.Y, 1 / moments.Y}
}

// tumble splits the motion into steady turns about the momentum and about two axes. That is exact for a round rod.
func (r *rod) tumble(q geom.Quat, momentum geom.Vec3, dt float64) geom.Quat {
	const mostTurn, mostParts = 0.05, 64
	about := func(axis geom.Vec3, rate float64) geom.Vec3 {
		return axis.Scale(rate * q.Inverse().Rotate(momentum).Dot(axis))
	}
	whole := momentum.Scale(r.middleRate * dt)
	parts := math.Ceil(fmath.Clamp((about(r.along, r.alongRate*dt).Len()+whole.Len())/mostTurn, 1, mostParts))
	for range int(parts) {
		q = q.Mul(geom.QuatFromRotationVector(about(r.across, r.acrossRate*dt/parts/2)))
		q = q.Mul(geom.QuatFromRotationVector(about(r.along, r.alongRate*dt/parts)))
		q = q.Mul(geom.QuatFromRotationVector(about(r.across, r.acrossRate*dt/parts/2)))
	}
	return geom.QuatFromRotationVector(whole).Mul(q)
}

// Normalized is Quat.Unit for a rotation that is known to be near length one.
func Normalized(q geom.Quat) geom.Quat {
	scale := 1 / math.Sqrt(float64(q.X*q.X)+float64(q.Y*q.Y)+float64(q.Z*q.Z)+float64(q.W*q.W))
	return geom.Quat{X: float64(q.X * scale), Y: float64(q.Y * scale), Z: float64(q.Z * scale), W: float64(q.W * scale)}
}
