package form

import "github.com/scree3d/scree/geom"

// Frame is a pose with its rotation as a matrix, which is cheaper to apply.
// Its zero value is not the identity.
type Frame struct {
	Rotation geom.Mat3
	Position geom.Vec3
}

// IdentityFrame returns the frame that changes nothing.
func IdentityFrame() Frame { return Frame{Rotation: geom.IdentityMat3()} }

// FrameOf returns a pose, whose rotation has length one or zero, as a frame.
func FrameOf(pose geom.Pose) Frame { return Frame{pose.Rotation.Mat3(), pose.Position} }

// The Set methods serve hot paths: Go copies a returned frame in wider pieces than it wrote, which stalls.
// Their arguments must not be the frame itself.

// SetRotation gives the frame the rotation q.Mat3().
func (f *Frame) SetRotation(q geom.Quat) {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, xz, yz := float64(q.X*y2), float64(q.X*z2), float64(q.Y*z2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	m := &f.Rotation
	m.X = geom.Vec3{X: 1 - (yy + zz), Y: xy - wz, Z: xz + wy}
	m.Y = geom.Vec3{X: xy + wz, Y: 1 - (xx + zz), Z: yz - wx}
	m.Z = geom.Vec3{X: xz - wy, Y: yz + wx, Z: 1 - (xx + yy)}
}

// Rotate takes a direction from the frame's own axes to the outer ones.
func (f *Frame) Rotate(v geom.Vec3) geom.Vec3 {
	m := &f.Rotation
	return geom.Vec3{
		X: float64(m.X.X*v.X) + float64(m.X.Y*v.Y) + float64(m.X.Z*v.Z),
		Y: float64(m.Y.X*v.X) + float64(m.Y.Y*v.Y) + float64(m.Y.Z*v.Z),
		Z: float64(m.Z.X*v.X) + float64(m.Z.Y*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// Unrotate takes a direction from the outer axes to the frame's own.
func (f *Frame) Unrotate(v geom.Vec3) geom.Vec3 {
	m := &f.Rotation
	return geom.Vec3{
		X: float64(m.X.X*v.X) + float64(m.Y.X*v.Y) + float64(m.Z.X*v.Z),
		Y: float64(m.X.Y*v.X) + float64(m.Y.Y*v.Y) + float64(m.Z.Y*v.Z),
		Z: float64(m.X.Z*v.X) + float64(m.Y.Z*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// Apply takes a point from the frame to the outer one.
func (f *Frame) Apply(p geom.Vec3) geom.Vec3 { return f.Rotate(p).Add(f.Position) }

// ApplyInverse takes a point from the outer frame to this one.
func (f *Frame) ApplyInverse(p geom.Vec3) geom.Vec3 { return f.Unrotate(p.Sub(f.Position)) }

// Mul returns the frame that applies g and then f.
func (f *Frame) Mul(g *Frame) Frame {
	m := &f.Rotation
	return Frame{geom.Mat3{X: g.Unrotate(m.X), Y: g.Unrotate(m.Y), Z: g.Unrotate(m.Z)}, f.Apply(g.Position)}
}

// Inverse returns the frame that undoes f.
func (f *Frame) Inverse() Frame { return Frame{f.Rotation.Transpose(), f.Unrotate(f.Position).Neg()} }

// RelativeTo returns f as seen from base.
func (f *Frame) RelativeTo(base *Frame) (relative Frame) {
	relative.SetRelative(f, base)
	return relative
}

// SetRelative makes the frame g.RelativeTo(base).
func (f *Frame) SetRelative(g, base *Frame) {
	m := &base.Rotation
	f.Rotation.X = g.Unrotate(geom.Vec3{X: m.X.X, Y: m.Y.X, Z: m.Z.X})
	f.Rotation.Y = g.Unrotate(geom.Vec3{X: m.X.Y, Y: m.Y.Y, Z: m.Z.Y})
	f.Rotation.Z = g.Unrotate(geom.Vec3{X: m.X.Z, Y: m.Y.Z, Z: m.Z.Z})
	f.Position = base.Unrotate(g.Position.Sub(base.Position))
}

// SetProduct makes the frame outer.Mul(inner).
func (f *Frame) SetProduct(outer, inner *Frame) {
	m := &outer.Rotation
	f.Rotation.X, f.Rotation.Y, f.Rotation.Z = inner.Unrotate(m.X), inner.Unrotate(m.Y), inner.Unrotate(m.Z)
	f.Position = outer.Rotate(inner.Position).Add(outer.Position)
}

// SetInverse makes the frame g.Inverse().
func (f *Frame) SetInverse(g *Frame) {
	m := &g.Rotation
	f.Rotation.X = geom.Vec3{X: m.X.X, Y: m.Y.X, Z: m.Z.X}
	f.Rotation.Y = geom.Vec3{X: m.X.Y, Y: m.Y.Y, Z: m.Z.Y}
	f.Rotation.Z = geom.Vec3{X: m.X.Z, Y: m.Y.Z, Z: m.Z.Z}
	f.Position = g.Unrotate(g.Position).Neg()
}
