package robot

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// Name returns the name that the robot has in its world.
func (r *Instance) Name() string { return r.name }

// Model returns what the robot was made from.
func (r *Instance) Model() *Model { return r.model }

// Bodies returns the robot's bodies, the root's first. The caller must not change the slice.
func (r *Instance) Bodies() []physics.Body { return r.bodies }

// Valid reports whether all the robot's bodies and joints still exist.
func (r *Instance) Valid() bool {
	return !slices.ContainsFunc(r.bodies, func(b physics.Body) bool { return !b.Valid() }) &&
		!slices.ContainsFunc(r.joints, func(j physics.Joint) bool { return j != physics.Joint{} && !j.Valid() })
}

// Base returns the pose that takes the model's frame to the world's. It includes [Upright].
func (r *Instance) Base() geom.Pose {
	if r.model.links[0].Joint >= 0 {
		return r.base
	}
	return r.bodies[0].Pose()
}

// AppendPositions appends the robot's configuration.
func (r *Instance) AppendPositions(dst []float64) []float64 {
	return r.appendEach(dst, InstanceJoint.Position)
}

// AppendVelocities appends [InstanceJoint.Velocity] for each coordinate.
func (r *Instance) AppendVelocities(dst []float64) []float64 {
	return r.appendEach(dst, InstanceJoint.Velocity)
}

// AppendForces appends [InstanceJoint.Force] for each coordinate.
func (r *Instance) AppendForces(dst []float64) []float64 {
	return r.appendEach(dst, InstanceJoint.Force)
}

func (r *Instance) appendEach(dst []float64, read func(InstanceJoint) float64) []float64 {
	for c := range r.axes {
		dst = append(dst, read(InstanceJoint{r, c}))
	}
	return dst
}

// Reset teleports the robot, with its base at rest at a pose such as [Instance.Base] gives. The velocities
// may be nil. Its servos keep their commands. A model with a floating root keeps its base, and moves by that joint.
func (r *Instance) Reset(base geom.Pose, positions, velocities []float64) error {
	err := cmp.Or(limits.CheckPose(base), r.model.checkState("positions", positions))
	if err == nil && velocities != nil {
		err = r.model.checkState("velocities", velocities)
	}
	if err == nil && !r.Valid() {
		err = physics.ErrStale
	}
	if base.Rotation = base.Rotation.Unit(); r.model.links[0].Joint >= 0 {
		base = r.base
	}
	if err == nil {
		err = r.reset(base, positions, velocities)
	}
	return r.blame(err)
}

func (r *Instance) reset(base geom.Pose, q, v []float64) error {
	m, next := r.model, 0
	for link, w := range m.welds {
		if w.part < next {
			continue
		}
		body, pose := r.bodies[next], base.Mul(m.tree.Pose(link, q))
		err := body.SetPose(pose)
		if next++; err == nil && body.Motion() == physics.Dynamic {
			var velocity, spin geom.Vec3
			if v != nil {
				twist := m.tree.LinkTwist(link, q, v)
				spin = base.Rotation.Rotate(twist.Angular)
				velocity = base.Rotation.Rotate(twist.Linear).Add(spin.Cross(body.CenterOfMass().Sub(pose.Position)))
			}
			err = cmp.Or(body.SetVelocity(velocity), body.SetAngularVelocity(spin))
		}
		if err != nil {
			return err
		}
	}
	// Poses do not say how many whole turns a joint has made.
	for i, j := range m.joints {
		if own, exists := world.Of(r.world).Joints.ByID(uint64(r.joints[i].ID())); exists && j.Type != Prismatic {
			last := j.Coordinate + len(j.freedoms()) - 1
			own.Angle = float64(j.Multiplier*q[last]) + j.Offset
		}
	}
	return nil
}

// An InstanceLink is one of an instance's links.
type InstanceLink struct {
	robot *Instance
	place int
}

// Link returns the link with a name.
func (r *Instance) Link(name string) (InstanceLink, error) {
	place, err := r.model.Link(name)
	return InstanceLink{r, place}, r.blame(err)
}

// Body returns the body that the link is, or is welded to.
func (l InstanceLink) Body() physics.Body { return l.robot.bodies[l.robot.model.welds[l.place].part] }

// Pose returns where the link is in the world.
func (l InstanceLink) Pose() geom.Pose { return l.Body().Pose().Mul(l.robot.model.welds[l.place].pose) }

// ContactForce returns what other bodies did to the link's body by touching it in the last step, with
// friction. Unlike the world's queries, it must not be called from several goroutines at once.
func (l InstanceLink) ContactForce() geom.Vec3 {
	core, id := world.Of(l.robot.world), uint64(l.Body().ID())
	own, exists := core.Bodies.ByID(id)
	if !exists {
		panic("robot: " + physics.ErrStale.Error())
	}
	force := core.Contacts.FrictionOn(own.Slot())
	l.robot.loads = core.Contacts.AppendLoaded(l.robot.loads[:0], own.Slot())
	for _, point := range l.robot.loads {
		if point.A.ID == id {
			point.Force = -point.Force
		}
		force = force.AddScaled(point.Normal, point.Force)
	}
	return force
}
