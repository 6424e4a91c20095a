package collide

import (
	"cmp"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/shape"
)

func open(s *shape.Shape) *form.Form { return form.Open((*form.Sealed)(s)) }

// pair is two forms, with B placed in A's frame.
type pair struct {
	a, b         *form.Form
	frameA, bInA form.Frame
}

func (p *pair) set(a *shape.Shape, poseA *geom.Pose, b *shape.Shape, poseB *geom.Pose) error {
	if a == nil || b == nil || !isPlain(poseA) || !isPlain(poseB) {
		if err := cmp.Or(tidy("shape A", a, poseA), tidy("shape B", b, poseB)); err != nil {
			return err
		}
	}
	p.a, p.b = open(a), open(b)
	q, r := &poseA.Rotation, &poseB.Rotation
	setRotation(&p.frameA.Rotation, q.X, q.Y, q.Z, q.W)
	// In this order the terms cancel exactly when the two rotations are equal.
	setRotation(&p.bInA.Rotation,
		(float64(q.W*r.X)-float64(q.X*r.W))+(float64(q.Z*r.Y)-float64(q.Y*r.Z)),
		(float64(q.W*r.Y)-float64(q.Y*r.W))+(float64(q.X*r.Z)-float64(q.Z*r.X)),
		(float64(q.W*r.Z)-float64(q.Z*r.W))+(float64(q.Y*r.X)-float64(q.X*r.Y)),
		(float64(q.W*r.W)+float64(q.X*r.X))+(float64(q.Y*r.Y)+float64(q.Z*r.Z)))
	p.frameA.Position, p.bInA.Position = poseA.Position, p.frameA.Unrotate(poseB.Position.Sub(poseA.Position))
	return nil
}

// setRotation takes a quaternion of any moderate length, and needs no root.
func setRotation(m *geom.Mat3, x, y, z, w float64) {
	scale := 2 / ((float64(x*x) + float64(y*y)) + (float64(z*z) + float64(w*w)))
	xx, yy, zz, xy, xz, yz := float64(x*x), float64(y*y), float64(z*z), float64(x*y), float64(x*z), float64(y*z)
	wx, wy, wz := float64(w*x), float64(w*y), float64(w*z)
	m.X = geom.Vec3{X: 1 - float64(scale*(yy+zz)), Y: float64(scale * (xy - wz)), Z: float64(scale * (xz + wy))}
	m.Y = geom.Vec3{X: float64(scale * (xy + wz)), Y: 1 - float64(scale*(xx+zz)), Z: float64(scale * (yz - wx))}
	m.Z = geom.Vec3{X: float64(scale * (xz - wy)), Y: float64(scale * (yz + wx)), Z: 1 - float64(scale*(xx+yy))}
}

// isPlain is the quick test that a pose needs no tidying.
func isPlain(pose *geom.Pose) bool {
	q, p := &pose.Rotation, &pose.Position
	square := (float64(q.X*q.X) + float64(q.Y*q.Y)) + (float64(q.Z*q.Z) + float64(q.W*q.W))
	return square > 0.5 && square < 2 && float64(p.X*p.X)+float64(p.Y*p.Y)+float64(p.Z*p.Z) < form.MaxCoordinate*form.MaxCoordinate
}

// tidy checks a placed shape, and brings its rotation to length one.
func tidy(name string, s *shape.Shape, pose *geom.Pose) error {
	if s == nil {
		return fmt.Errorf("%s is nil", name)
	}
	if q := pose.Rotation; !q.IsFinite() {
		return fmt.Errorf("the rotation of %s is (%v, %v, %v, %v): it must be finite", name, q.X, q.Y, q.Z, q.W)
	}
	pose.Rotation = pose.Rotation.Unit()
	return checkVector("position", name, pose.Position)
}

func checkVector(quantity, owner string, v geom.Vec3) error {
	if form.InRange(v) {
		return nil
	}
	return fmt.Errorf("the %s of %s is (%v, %v, %v): it must be finite and within %g", quantity, owner, v.X, v.Y, v.Z, form.MaxCoordinate)
}

func checkLimit(name string, limit float64) error {
	if math.IsNaN(limit) {
		return fmt.Errorf("the %s is not a number", name)
	}
	return nil
}
