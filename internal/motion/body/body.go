// Package body holds a world's rigid bodies: what each is, how it moves when nothing holds
// it, and the enlarged boxes by which its neighbours are found.
package body

import (
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/table"
)

// Body is a rigid body. Extensions read it, and change it through the world.
type Body struct {
	// Traits is nil in a free slot.
	*Traits
	// Center is the centre of mass, which is what moves; Frame places the form.
	Center   geom.Vec3
	Rotation geom.Quat
	Forecast
	Frame form.Frame
	// Velocity is that of Center.
	Velocity, Spin geom.Vec3
	// Momentum is the angular momentum. A free body keeps it, and its Spin follows.
	Momentum geom.Vec3
	// Force and Torque act through the next step.
	Force, Torque geom.Vec3
	History
	slot int32
	table.Ref
	UserData uint64
	Name     string
}

// Forecast is what the collision phases expect of a body.
type Forecast struct {
	// Move and Swing are how far the centre, and the outline about it, should go in the next step.
	Move  geom.Vec3
	Swing float64
	// Travel adds up how far any point of the outline can have gone.
	Travel float64
	// boxDue is the travel up to which the body surely stays in its box.
	boxDue float64
}

// History is what a body remembers of recent steps.
type History struct {
	// LastMove is how far Center went in the last step.
	LastMove kernel.Vec3
	// It has kept near one pose for idle seconds, and is off that by a move and a turn.
	restMove, restTurn kernel.Vec3
	idle               float32
	// SpinRate is its angular acceleration in the last substep of the direct solver, which starts its guess at the next.
	SpinRate kernel.Vec3
	// Load is the most that a constraint of the batch solver worked on it at the last review,
	// and LastingLoad a fading memory of the loads that lasted.
	Load, LastingLoad float32
	// Softening is the share of their stiffness that those constraints still do without.
	Softening float32
	held      bool
}

// Slot returns the body's place in its store.
func (b *Body) Slot() int32 { return b.slot }

// Held reports whether the body had a contact or a joint in the last step.
func (b *Body) Held() bool { return b.held }

// Idle returns for how long an awake body has kept to one place.
func (b *Body) Idle() float64 { return float64(b.idle) }

// Stiffen multiplies the share of their stiffness that the body's constraints have in the batch solver.
func (b *Body) Stiffen(factor float32) {
	if b.Softening = 1 - float32((1-b.Softening)*factor); b.Softening < 0 {
		b.Softening = 0
	}
}

// Rouse restarts the body's wait for sleep.
func (b *Body) Rouse() { b.restMove, b.restTurn, b.idle = kernel.Vec3{}, kernel.Vec3{}, 0 }

// Pose returns the pose of the form.
func (b *Body) Pose() geom.Pose { return geom.Pose{Position: b.Frame.Position, Rotation: b.Rotation} }

// Place puts the form at a pose, whose rotation has length one.
func (b *Body) Place(pose geom.Pose) {
	b.Rotation, b.Frame = pose.Rotation, form.FrameOf(pose)
	b.Center = b.Frame.Apply(b.Mass.Center)
}

// CenterAt is Place for the centre of mass.
func (b *Body) CenterAt(center geom.Vec3, rotation geom.Quat) {
	b.Center, b.Rotation = center, rotation
	b.Frame.SetRotation(rotation)
	b.Frame.Position = center.Sub(b.Frame.Rotate(b.Mass.Center))
}

// SetVelocities keeps what the kind of motion and the locked axes allow.
func (b *Body) SetVelocities(velocity, spin geom.Vec3) {
	if b.Motion == Static {
		velocity, spin = geom.Vec3{}, geom.Vec3{}
	} else if b.Locked != 0 {
		velocity, spin = velocity.Mul(FreeAxes(b.Locked)), spin.Mul(FreeAxes(b.Locked>>3))
	}
	b.Velocity, b.Spin = velocity, spin
	b.Momentum = b.Frame.Rotate(mulVec(&b.Mass.Inertia, b.Frame.Unrotate(spin)))
}

// VelocityAt returns the velocity of the body's matter at a point.
func (b *Body) VelocityAt(point geom.Vec3) geom.Vec3 {
	return b.Velocity.Add(b.Spin.Cross(point.Sub(b.Center)))
}

// InverseMasses returns the inverse mass along each world axis.
func (b *Body) InverseMasses() geom.Vec3 { return FreeAxes(b.Locked).Scale(b.InverseMass) }

// InverseInertia returns the spin that an angular impulse gives, in world axes.
func (b *Body) InverseInertia() (inverse geom.Mat3) {
	b.FindInverseInertia(&inverse)
	return inverse
}

// FindInverseInertia is InverseInertia, in place.
func (b *Body) FindInverseInertia(out *geom.Mat3) {
	switch locked := b.Locked & LockedTurns; {
	case b.Motion != Dynamic || locked == LockedTurns:
		*out = geom.Mat3{}
	case locked == 0 && b.Isotropic:
		*out = b.inverseInertia
	case locked == 0:
		TurnTensor(out, &b.inverseInertia, &b.Frame.Rotation)
	default:
		var inertia geom.Mat3
		TurnTensor(&inertia, &b.Mass.Inertia, &b.Frame.Rotation)
		free := geom.DiagonalMat3(FreeAxes(b.Locked >> 3))
		inverse, _ := b.FreeInertia(inertia).Inverse()
		*out = free.Mul(inverse).Mul(free)
	}
}

// FindInertia gives the inertia in world axes.
func (b *Body) FindInertia(out *geom.Mat3) { TurnTensor(out, &b.Mass.Inertia, &b.Frame.Rotation) }

// FreeInertia returns the part of an inertia that is free to turn, with the locked part stood in for by its trace.
func (b *Body) FreeInertia(inertia geom.Mat3) geom.Mat3 {
	free := geom.DiagonalMat3(FreeAxes(b.Locked >> 3))
	return free.Mul(inertia).Mul(free).Add(geom.IdentityMat3().Sub(free).Scale(inertia.Trace()))
}

// Moves reports whether the body has any velocity.
func (b *Body) Moves() bool { return b.Velocity != geom.Vec3{} || b.Spin != geom.Vec3{} }

// OutlineSpin returns as much of a spin as turns the body's outline. A wheel's own spin does not, and a pole's does little.
func (b *Body) OutlineSpin(spin geom.Vec3) geom.Vec3 {
	switch {
	case b.TurnRadius == 0:
		return geom.Vec3{}
	case b.axis != geom.Vec3{}:
		axis := b.Frame.Rotate(b.axis)
		return spin.AddScaled(axis, spin.Dot(axis)*(b.Girth/b.TurnRadius-1))
	}
	return spin
}

// Label names a body in a message.
func (b *Body) Label() string {
	if b.Name != "" {
		return fmt.Sprintf("body %q", b.Name)
	}
	return fmt.Sprintf("body %d", b.ID)
}

// Shortened returns v, or if that is too long, as much of it as is allowed.
func Shortened(v geom.Vec3, most float64) geom.Vec3 {
	if v.LenSq() > most*most {
		return v.Unit().Scale(most)
	}
	return v
}

func mulVec(m *geom.Mat3, v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)}
}

// TurnTensor gives a symmetric tensor in the outer axes of a rotation.
func TurnTensor(out, tensor, rotation *geom.Mat3) {
	x, y, z := mulVec(tensor, rotation.X), mulVec(tensor, rotation.Y), mulVec(tensor, rotation.Z)
	xy, xz, yz := x.Dot(rotation.Y), x.Dot(rotation.Z), y.Dot(rotation.Z)
	out.X = geom.Vec3{X: x.Dot(rotation.X), Y: xy, Z: xz}
	out.Y = geom.Vec3{X: xy, Y: y.Dot(rotation.Y), Z: yz}
	out.Z = geom.Vec3{X: xz, Y: yz, Z: z.Dot(rotation.Z)}
}
