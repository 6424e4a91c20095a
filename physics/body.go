package physics

import (
	"cmp"
	"errors"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/shape"
)

// ErrStale is the error for a handle whose body or joint was removed, or was added
// after the snapshot that the world has gone back to.
var ErrStale = errors.New("the handle is stale: what it named was removed, or rolled back")

// Body is a handle to a rigid body. Handles to one body are equal, so they can be
// map keys. The zero Body is no body.
type Body struct {
	world *World
	ref   table.Ref
}

// ID returns the body's id, even if it is gone.
func (b Body) ID() BodyID { return BodyID(b.ref.ID) }

// World returns the world that the body is or was in.
func (b Body) World() *World { return b.world }

func (b Body) find() *body.Body {
	if b.world != nil {
		if own, ok := b.world.core.Bodies.ByID(b.ref.ID); ok && own.Ref == b.ref {
			return own
		}
	}
	return nil
}

// Valid reports whether the body exists.
func (b Body) Valid() bool { return b.find() != nil }

func (b Body) read() *body.Body {
	own := b.find()
	if own == nil {
		panic("physics: " + ErrStale.Error())
	}
	return own
}

// change runs an edit on a body that exists, and names the body in its error.
func (b Body) change(edit func(core *world.World, slot int32) error) error {
	own := b.find()
	if own == nil {
		return ErrStale
	}
	b.world.core.Bodies.Slots.Touch(own.Slot())
	return named("body", own.Name, edit(b.world.core, own.Slot()))
}

// Name returns the name that the body was given.
func (b Body) Name() string { return b.read().Name }

// Shape returns the body's shape.
func (b Body) Shape() *shape.Shape { return (*shape.Shape)(form.Seal(b.read().Form)) }

// Motion returns what moves the body.
func (b Body) Motion() Motion { return Motion(b.read().Motion) }

// UserData returns the number that the body was given.
func (b Body) UserData() uint64 { return b.read().UserData }

// Awake reports whether the next step moves the body.
func (b Body) Awake() bool { return b.world.core.Awake(b.read().Slot()) }

// Pose returns where the shape's origin is.
func (b Body) Pose() geom.Pose { return b.read().Pose() }

// CenterOfMass returns where the centre of mass is.
func (b Body) CenterOfMass() geom.Vec3 { return b.read().Center }

// Bounds returns the box round the body.
func (b Body) Bounds() geom.Box {
	own := b.read()
	return own.Form.Bounds(&own.Frame)
}

// Mass returns the mass, which is zero unless the body is dynamic.
func (b Body) Mass() float64 { return b.read().Mass.Mass }

// MassProperties returns the mass and how it is spread, in the shape's frame.
func (b Body) MassProperties() geom.MassProperties { return b.read().Mass }

// Velocity returns the velocity of the centre of mass.
func (b Body) Velocity() geom.Vec3 { return b.read().Velocity }

// AngularVelocity returns the axis of turning, at the length of its rate.
func (b Body) AngularVelocity() geom.Vec3 { return b.read().Spin }

// AngularMomentum returns the angular momentum about the centre of mass.
func (b Body) AngularMomentum() geom.Vec3 { return b.read().Momentum }

// VelocityAt returns the velocity of the body's matter at a point.
func (b Body) VelocityAt(point geom.Vec3) geom.Vec3 { return b.read().VelocityAt(point) }

// KineticEnergy returns the energy of moving and turning together.
func (b Body) KineticEnergy() float64 {
	own := b.read()
	return float64((float64(own.Mass.Mass*own.Velocity.LenSq()) + own.Spin.Dot(own.Momentum)) / 2)
}

// SetPose teleports the body, and wakes what it held up. Its velocities stay.
func (b Body) SetPose(pose geom.Pose) error {
	return b.change(func(core *world.World, slot int32) error { return core.SetPose(slot, pose) })
}

// SetVelocity sets the velocity of the centre of mass. A character goes on at it, as after a push.
func (b Body) SetVelocity(velocity geom.Vec3) error {
	return b.change(func(core *world.World, slot int32) error {
		err := core.SetVelocities(slot, velocity, core.Body(slot).Spin)
		if err == nil {
			b.announceVelocity()
		}
		return err
	})
}

// SetAngularVelocity sets the rate of turning.
func (b Body) SetAngularVelocity(spin geom.Vec3) error {
	return b.change(func(core *world.World, slot int32) error {
		return core.SetVelocities(slot, core.Body(slot).Velocity, spin)
	})
}

// MoveTo sets the velocities that bring the body to a pose in dt seconds. This is
// how to animate a kinematic body, so that it carries what rests on it.
func (b Body) MoveTo(pose geom.Pose, dt float64) error {
	return b.change(func(core *world.World, slot int32) error {
		if err := cmp.Or(limits.CheckPose(pose), limits.CheckNumber("the time", dt, limits.MinStep, 1e9)); err != nil {
			return err
		}
		own := core.Body(slot)
		if pose == own.Pose() {
			return core.SetVelocities(slot, geom.Vec3{}, geom.Vec3{})
		}
		pose.Rotation = pose.Rotation.Unit()
		move, turn := pose.Apply(own.Mass.Center).Sub(own.Center), pose.Rotation.Mul(own.Rotation.Inverse()).RotationVector()
		// What is left after arriving is rounding, and would keep the passengers awake.
		const arrived = 1e-12
		if move.Len() <= arrived*(1+own.Center.Len()) && turn.Len() <= arrived {
			move, turn = geom.Vec3{}, geom.Vec3{}
		}
		return core.SetVelocities(slot, move.Scale(1/dt), turn.Scale(1/dt))
	})
}

// SetShape gives the body another shape, and wakes what it held up. The pose and
// the velocity at each point stay. The mass follows the shape, unless it was given.
func (b Body) SetShape(s *shape.Shape) error {
	return b.change(func(core *world.World, slot int32) error {
		own := core.Body(slot)
		traits, err := body.NewTraits(formOf(s), own.Settings)
		if err != nil {
			return err
		}
		return core.SetTraits(slot, traits)
	})
}

// SetUserData replaces the number that the body carries.
func (b Body) SetUserData(data uint64) error {
	return b.change(func(core *world.World, slot int32) error {
		core.Body(slot).UserData = data
		return nil
	})
}

// Wake wakes a dynamic body, and all that it touches or is joined to.
func (b Body) Wake() error {
	return b.change(func(core *world.World, slot int32) error {
		core.Islands.Rouse(slot)
		return nil
	})
}

// ApplyForce pushes on the centre of mass through the next step. Forces and impulses
// wake a dynamic body, and do nothing to any other.
func (b Body) ApplyForce(force geom.Vec3) error {
	return b.change(func(core *world.World, slot int32) error { return core.ApplyForce(slot, force, geom.Vec3{}) })
}

// ApplyForceAt pushes on a point through the next step.
func (b Body) ApplyForceAt(force, point geom.Vec3) error {
	return b.change(func(core *world.World, slot int32) error {
		if err := limits.CheckPoint("point", point); err != nil {
			return err
		}
		return core.ApplyForce(slot, force, point.Sub(core.Body(slot).Center).Cross(force))
	})
}

// ApplyTorque turns the body through the next step.
func (b Body) ApplyTorque(torque geom.Vec3) error {
	return b.change(func(core *world.World, slot int32) error { return core.ApplyForce(slot, geom.Vec3{}, torque) })
}

// ApplyImpulse changes the momentum at once.
func (b Body) ApplyImpulse(impulse geom.Vec3) error {
	return b.change(func(core *world.World, slot int32) error { return core.ApplyImpulse(slot, impulse, geom.Vec3{}) })
}

// ApplyImpulseAt strikes a point at once.
func (b Body) ApplyImpulseAt(impulse, point geom.Vec3) error {
	return b.change(func(core *world.World, slot int32) error {
		if err := limits.CheckPoint("point", point); err != nil {
			return err
		}
		return core.ApplyImpulse(slot, impulse, point.Sub(core.Body(slot).Center).Cross(impulse))
	})
}

// ApplyAngularImpulse changes the angular momentum at once.
func (b Body) ApplyAngularImpulse(impulse geom.Vec3) error {
	return b.change(func(core *world.World, slot int32) error { return core.ApplyImpulse(slot, geom.Vec3{}, impulse) })
}
