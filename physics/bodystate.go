package physics

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/world"
)

// BodyState is all of a body that a step changes. Its settings are in [BodyOptions].
type BodyState struct {
	_    [0]func()
	Pose geom.Pose
	// Velocity is that of the centre of mass.
	Velocity, AngularVelocity geom.Vec3
	// Force and Torque have been applied, and will act through the next step.
	Force, Torque geom.Vec3
	// Asleep is false unless the body is dynamic.
	Asleep bool
}

// State returns where the body is and how it moves.
func (b Body) State() BodyState {
	own := b.read()
	return BodyState{
		Pose: own.Pose(), Velocity: own.Velocity, AngularVelocity: own.Spin,
		Force: own.Force, Torque: own.Torque, Asleep: own.IsDynamic() && !b.Awake(),
	}
}

// SetState gives the body a state, as from the same body in another world. The state that it has already changes
// nothing. A body sleeps only with all that it touches, so Asleep takes effect once each of those is still.
//
// Contacts remember their forces, and those are no part of a state. So a body that touches nothing goes on as the
// other did to rounding, and one in a pile only closely. A [Snapshot] is exact.
func (b Body) SetState(s BodyState) error {
	return b.change(func(core *world.World, slot int32) error {
		state := world.BodyState{
			Placement: world.Placement{Pose: s.Pose, Velocity: s.Velocity, Spin: s.AngularVelocity},
			Force:     s.Force, Torque: s.Torque, Asleep: s.Asleep,
		}
		if err := core.CheckState(slot, &state); err != nil {
			return err
		}
		before := core.Body(slot).Velocity
		if core.SetState(slot, &state); s.Velocity != before {
			b.announceVelocity()
		}
		return nil
	})
}

// A steerer is an extension that sets the velocities of kinematic bodies, and so must hear when someone else does.
type steerer interface{ VelocitySet(Body) }

func (b Body) announceVelocity() {
	if b.Motion() != Kinematic {
		return
	}
	for _, e := range b.world.extensions {
		if s, ok := e.Extension.(steerer); ok {
			s.VelocitySet(b)
		}
	}
}
