package robot

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// An InstanceJoint is one of an instance's coordinates. Its forces are torques if it turns.
type InstanceJoint struct {
	robot      *Instance
	coordinate int
}

// Joint returns the coordinate with a name.
func (r *Instance) Joint(name string) (InstanceJoint, error) {
	coordinate, err := r.model.Coordinate(name)
	return InstanceJoint{r, coordinate}, r.blame(err)
}

func (j InstanceJoint) info() *JointInfo {
	m := j.robot.model
	return &m.joints[m.coordinates[j.coordinate].Joint]
}

// Physics returns the world's joint, which has the whole force and torque between the two links. A floating joint has none.
func (j InstanceJoint) Physics() physics.Joint {
	return j.robot.joints[j.robot.model.coordinates[j.coordinate].Joint]
}

// planarAxes are those of the world's joint that a planar joint's coordinates have.
var planarAxes = [3]physics.Axes{physics.MoveX, physics.MoveY, physics.TurnZ}

// frame returns where the joint's child would be if it were at zero.
func (j InstanceJoint) frame() geom.Pose {
	info := j.info()
	if info.Parent < 0 {
		return j.robot.base
	}
	return InstanceLink{j.robot, info.Parent}.Pose().Mul(info.Origin)
}

// Position returns the joint's angle or offset. An angle does not wrap, unless the joint is a floating one.
func (j InstanceJoint) Position() float64 {
	switch info := j.info(); info.Type {
	case Planar:
		return j.Physics().AxisPosition(planarAxes[j.coordinate-info.Coordinate])
	case Floating:
		pose := InstanceLink{j.robot, info.Child}.Pose().RelativeTo(j.frame())
		at, angles := pose.Position, rollPitchYaw(pose.Rotation)
		return [6]float64{at.X, at.Y, at.Z, angles.Z, angles.Y, angles.X}[j.coordinate-info.Coordinate]
	}
	return j.Physics().Position()
}

// Velocity returns the rate at which the position is changing.
func (j InstanceJoint) Velocity() float64 {
	info, axis, frame := j.info(), &j.robot.axes[j.coordinate], j.frame()
	child := InstanceLink{j.robot, info.Child}
	origin := child.Pose().Position
	velocity, spin := child.Body().VelocityAt(origin), child.Body().AngularVelocity()
	if info.Parent >= 0 {
		parent := InstanceLink{j.robot, info.Parent}.Body()
		velocity, spin = velocity.Sub(parent.VelocityAt(origin)), spin.Sub(parent.AngularVelocity())
	}
	switch {
	case axis.slides:
		return velocity.Dot(frame.Rotation.Rotate(axis.axis))
	case info.Type != Floating:
		return spin.Dot(frame.Rotation.Rotate(axis.axis))
	}
	angles := rollPitchYaw(child.Pose().RelativeTo(frame).Rotation)
	spin = frame.Rotation.Mul(fromRollPitchYaw(geom.Vec3{Z: angles.Z})).Inverse().Rotate(spin)
	sin, cos := fmath.SinCos(angles.Y)
	roll := spin.X / cos
	return geom.Vec3{X: roll, Y: spin.Y, Z: spin.Z + float64(roll*sin)}.Dot(axis.axis)
}

// Force returns what the joint did to its child along its axis, on average through the last step. It is
// the drive's force together with that of the limits, the damping, the friction and any joints that mimic it.
func (j InstanceJoint) Force() float64 {
	if j.info().Type == Floating {
		return 0
	}
	axis, load := &j.robot.axes[j.coordinate], j.Physics().Torque()
	if axis.slides {
		load = j.Physics().Force()
	}
	return load.Dot(j.frame().Rotation.Rotate(axis.axis))
}

// A Command makes a joint's drive give
//
//	Stiffness*(Position - position) + Damping*(Velocity - velocity) + Force
//
// within the joint's effort limit. It holds through every substep, until the next command.
type Command struct {
	_                         [0]func()
	Position, Velocity, Force float64
	Stiffness, Damping        float64
}

// Drive gives the joint a command. The zero one lets it go limp.
func (j InstanceJoint) Drive(c Command) error { return j.blame(j.drive(c)) }

// SetTarget has the joint's servo follow a position that is changing at a velocity.
func (j InstanceJoint) SetTarget(position, velocity float64) error {
	return j.blame(j.follow(position, velocity))
}

// SetVelocity has the joint keep a velocity, within its velocity limit, as well as its effort limit allows. Zero is a brake.
func (j InstanceJoint) SetVelocity(velocity float64) error { return j.blame(j.run(velocity)) }

// SetForce has the joint give a constant force, within its effort limit.
func (j InstanceJoint) SetForce(force float64) error { return j.blame(j.push(force)) }

// SetTargets is [InstanceJoint.SetTarget] for every coordinate that can be driven. The velocities may be nil.
func (r *Instance) SetTargets(positions, velocities []float64) error {
	if velocities == nil {
		return r.blame(r.setEach("targets", positions, InstanceJoint.hold))
	}
	if err := r.model.checkState("velocities", velocities); err != nil {
		return r.blame(err)
	}
	return r.blame(r.setEach("targets", positions, func(j InstanceJoint, position float64) error { return j.follow(position, velocities[j.coordinate]) }))
}

// SetVelocities is [InstanceJoint.SetVelocity] for every coordinate that can be driven.
func (r *Instance) SetVelocities(velocities []float64) error {
	return r.blame(r.setEach("velocities", velocities, InstanceJoint.run))
}

// SetForces is [InstanceJoint.SetForce] for every coordinate that can be driven.
func (r *Instance) SetForces(forces []float64) error {
	return r.blame(r.setEach("forces", forces, InstanceJoint.push))
}

func (r *Instance) setEach(what string, values []float64, set func(InstanceJoint, float64) error) error {
	if err := r.model.checkState(what, values); err != nil {
		return err
	}
	for c, value := range values {
		if j := (InstanceJoint{r, c}); j.info().Type != Floating {
			if err := set(j, value); err != nil {
				return j.named(err)
			}
		}
	}
	return nil
}

func (j InstanceJoint) named(err error) error {
	return fmt.Errorf("joint %q: %w", j.robot.model.coordinates[j.coordinate].Name, err)
}

func (j InstanceJoint) blame(err error) error {
	if err == nil {
		return nil
	}
	return j.robot.blame(j.named(err))
}

func (j InstanceJoint) hold(position float64) error { return j.follow(position, 0) }

func (j InstanceJoint) follow(position, velocity float64) error {
	servo := &j.robot.axes[j.coordinate].Servo
	return j.drive(Command{Position: position, Velocity: velocity, Stiffness: servo.Stiffness, Damping: servo.Damping})
}

func (j InstanceJoint) push(force float64) error { return j.drive(Command{Force: force}) }

func (j InstanceJoint) run(velocity float64) error {
	most := j.robot.model.coordinates[j.coordinate].Velocity
	return j.setMotor(physics.Motor{Speed: fmath.Clamp(velocity, -most, most)}, true)
}

// drive states a command as a world's motor, which has no constant force: that becomes a shift of its spring or its damper.
func (j InstanceJoint) drive(c Command) error {
	if err := cmp.Or(
		limits.CheckNumber("the position", c.Position, -limits.MaxDistance, limits.MaxDistance), limits.CheckNumber("the velocity", c.Velocity, -limits.MaxSpin, limits.MaxSpin),
		limits.CheckNumber("the force", c.Force, -maxValue, maxValue),
		limits.CheckNumber("the stiffness", c.Stiffness, 0, limits.MaxForce), limits.CheckNumber("the damping", c.Damping, 0, limits.MaxForce),
	); err != nil {
		return err
	}
	motor := physics.Motor{Stiffness: c.Stiffness, Damping: c.Damping, Target: c.Position}
	if c.Damping > 0 {
		motor.Speed = c.Velocity
	}
	// farSpeed is so far off that the joint's own hardly changes what a damper pulls towards it with.
	const farSpeed, farShift = limits.MaxSpeed / 2, 1e3
	switch {
	case c.Force == 0:
	case math.Abs(c.Force) < farShift*c.Stiffness:
		motor.Target += c.Force / c.Stiffness
	default:
		motor.Damping = max(c.Damping, math.Abs(c.Force)/farSpeed)
		motor.Speed += c.Force / motor.Damping
	}
	return j.setMotor(motor, motor.Stiffness > 0 || motor.Damping > 0)
}

func (j InstanceJoint) setMotor(motor physics.Motor, on bool) error {
	info, effort := j.info(), j.info().Effort
	if !on {
		effort = 0
	}
	switch info.Type {
	case Floating:
		return errors.New("a floating joint cannot be driven")
	case Planar:
		return j.setPlanarMotor(motor, on)
	}
	if effort <= limits.MaxForce {
		motor.MaxForce = &effort
	}
	return j.Physics().SetMotor(&motor)
}

// setPlanarMotor adds the joint's own damping to the motor's, which is exact as it has no effort limit.
func (j InstanceJoint) setPlanarMotor(motor physics.Motor, on bool) error {
	info := j.info()
	if holdsSpeed := on && motor.Stiffness == 0 && motor.Damping == 0; !holdsSpeed && info.Damping > 0 {
		on, motor.Speed, motor.Damping = true, motor.Speed*motor.Damping/(motor.Damping+info.Damping), motor.Damping+info.Damping
	}
	freedom := physics.Freedom{Friction: info.Friction}
	if on {
		freedom.Motor = &motor
	}
	return j.Physics().SetFreedom(planarAxes[j.coordinate-info.Coordinate], freedom)
}
