package physics

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/world"
)

// JointKind says how a joint lets its bodies move.
type JointKind uint8

const (
	// Ball keeps the anchor together, and lets the bodies turn any way.
	Ball JointKind = iota
	// Hinge lets them turn only about the axis.
	Hinge
	// Slider lets them move only along the axis.
	Slider
	// Fixed welds them.
	Fixed
	// SwingTwist is a Ball whose axis stays in a cone, with limits on the twist about it.
	SwingTwist
	// Distance holds two anchors apart: a rod, with limits a rope, with stiffness a spring.
	Distance
	// Grab is the kind that [World.Grab] makes.
	Grab
)

// String returns the kind's name, as in a scene file.
func (k JointKind) String() string {
	if k > Grab {
		return fmt.Sprintf("JointKind(%d)", uint8(k))
	}
	return [...]string{"ball", "hinge", "slider", "fixed", "swingTwist", "distance", "grab"}[k]
}

// Range is the values from Low to High, either of which may be infinite.
type Range struct{ Low, High float64 }

// Motor drives a joint. Forces are torques where the joint turns.
//
// With neither Stiffness nor Damping it holds its speed as well as MaxForce allows.
// Otherwise it is a spring to its target and a damper to its speed.
type Motor struct {
	_ [0]func()
	// MaxForce is a torque for a joint that turns. Nil is no limit, and zero is the same as no motor.
	MaxForce           *float64
	Stiffness, Damping float64
	// Speed and Target are for a Hinge, a Slider or a Distance; see [Joint.Position].
	Speed, Target float64
	// Rotation and AngularVelocity are for a Ball or a SwingTwist; see [Joint.Rotation].
	Rotation        geom.Quat
	AngularVelocity geom.Vec3
}

func (m *Motor) filled() world.Motor {
	if m == nil || optional.Or(m.MaxForce, 1) == 0 {
		return world.Motor{}
	}
	return world.Motor{
		On: true, MaxForce: optional.Or(m.MaxForce, 0), Stiffness: m.Stiffness, Damping: m.Damping,
		Speed: m.Speed, Target: m.Target, Rotation: m.Rotation, Spin: m.AngularVelocity,
	}
}

// JointOptions are the settings of a joint. Points and the axis are in the world,
// at the moment of joining, when every angle and offset is zero.
type JointOptions struct {
	_    [0]func()
	Name string
	// Anchor is where the bodies are joined. A Distance runs from it, on the first
	// body, to AnchorB on the second.
	Anchor, AnchorB geom.Vec3
	// Axis is that of a Hinge, a Slider or a SwingTwist, at any length.
	Axis geom.Vec3
	// Limits bound [Joint.Position].
	Limits *Range
	// Swing is the half angle of a SwingTwist's cone, up to pi.
	Swing float64
	Motor *Motor
	// Friction is the force or torque that resists motion while there is no motor.
	Friction float64
	// Stiffness, in N/m, and Damping, in N s/m, make a Distance a spring that is at
	// rest at its first length.
	Stiffness, Damping float64
	// BreakForce and BreakTorque, if not zero, remove the joint when it bears more.
	BreakForce, BreakTorque float64
	// Collide lets the two bodies touch each other.
	Collide  bool
	UserData uint64
}

// JointID names a joint as a [BodyID] does a body.
type JointID uint64

// Joint is a handle to a joint. The zero Joint is no joint.
type Joint struct {
	world *World
	ref   world.Ref
}

// Join joins two bodies, of which one must be dynamic. The zero Body for a stands
// for the world itself.
func (w *World) Join(kind JointKind, a, b Body, options *JointOptions) (Joint, error) {
	o := optional.Or(options, JointOptions{})
	if kind == Grab {
		return Joint{}, named("joint", o.Name, errors.New("a grab is made by World.Grab"))
	}
	limits, anchors := optional.Or(o.Limits, Range{}), [2]geom.Vec3{o.Anchor, o.Anchor}
	if kind == Distance {
		anchors[1] = o.AnchorB
	}
	return w.join(a, b, o.Name, anchors, o.Axis, world.JointSettings{
		Kind: uint8(kind), Limited: o.Limits != nil, Low: limits.Low, High: limits.High, Swing: o.Swing,
		Motor: o.Motor.filled(), Friction: o.Friction, Stiffness: o.Stiffness, Damping: o.Damping,
		BreakForce: o.BreakForce, BreakTorque: o.BreakTorque, Collide: o.Collide, UserData: o.UserData,
	})
}

func (w *World) join(a, b Body, name string, anchors [2]geom.Vec3, axis geom.Vec3, settings world.JointSettings) (Joint, error) {
	var bodies [2]int32
	var err error
	if bodies[1], err = w.slotOf(b); err == nil && a != (Body{}) {
		bodies[0], err = w.slotOf(a)
	}
	var joint *world.Joint
	if err == nil {
		joint, err = w.core.Join(settings, name, bodies, anchors, axis)
	}
	if err != nil {
		return Joint{}, named(JointKind(settings.Kind).String()+" joint", name, err)
	}
	return Joint{w, joint.Ref}, nil
}

// GrabOptions say how firmly a grab holds.
type GrabOptions struct {
	_ [0]func()
	// Frequency is that of its critically damped spring, and 5 Hz if zero.
	Frequency float64
	// MaxForce is 500 N for each kilogram of the body if zero.
	MaxForce float64
}

// Grab holds a point of a dynamic body softly, for dragging with a pointer. Move it
// with [Joint.SetTarget], and let go with [World.RemoveJoint].
func (w *World) Grab(b Body, point geom.Vec3, options *GrabOptions) (Joint, error) {
	if _, err := w.slotOf(b); err != nil {
		return Joint{}, err
	}
	o, mass := optional.Or(options, GrabOptions{}), b.Mass()
	if err := world.CheckNumber("a grab's frequency", o.Frequency, 0, 1e3); err != nil {
		return Joint{}, err
	}
	rate := 2 * math.Pi * cmp.Or(o.Frequency, 5)
	return w.join(Body{}, b, "", [2]geom.Vec3{point, point}, geom.Vec3{}, world.JointSettings{
		Kind: world.Grab, Stiffness: mass * rate * rate, Damping: 2 * mass * rate, MaxForce: cmp.Or(o.MaxForce, 500*mass),
	})
}

// RemoveJoint deletes a joint, and wakes its bodies.
func (w *World) RemoveJoint(j Joint) error {
	switch {
	case !j.Valid():
		return ErrStale
	case j.world != w:
		return errForeign
	}
	w.core.RemoveJoint(j.ref.Slot())
	return nil
}

// Joint returns the joint that has an id.
func (w *World) Joint(id JointID) (Joint, bool) {
	joint, ok := w.core.JointByID(uint64(id))
	if !ok {
		return Joint{}, false
	}
	return Joint{w, joint.Ref}, true
}

// FindJoint is [World.FindBody] for a joint.
func (w *World) FindJoint(name string) (Joint, bool) {
	for joint := range w.Joints() {
		if joint.Name() == name {
			return joint, true
		}
	}
	return Joint{}, false
}

// Joints yields every joint, in the manner of [World.Bodies].
func (w *World) Joints() iter.Seq[Joint] {
	return func(yield func(Joint) bool) {
		for slot := range w.core.JointSlots() {
			if !yield(Joint{w, w.core.Joint(slot).Ref}) {
				return
			}
		}
	}
}

// ID returns the joint's id, even if it is gone.
func (j Joint) ID() JointID { return JointID(j.ref.ID) }

func (j Joint) find() *world.Joint {
	if j.world != nil {
		if joint, ok := j.world.core.JointByID(j.ref.ID); ok && joint.Ref == j.ref {
			return joint
		}
	}
	return nil
}

// Valid reports whether the joint exists: it has not broken, and neither it nor a
// body of it was removed.
func (j Joint) Valid() bool { return j.find() != nil }

func (j Joint) read() *world.Joint {
	joint := j.find()
	if joint == nil {
		panic("physics: " + ErrStale.Error())
	}
	return joint
}

// Kind returns how the joint lets its bodies move.
func (j Joint) Kind() JointKind { return JointKind(j.read().Kind) }

// Name returns the name that the joint was given.
func (j Joint) Name() string { return j.read().Name }

// UserData returns the number that the joint was given.
func (j Joint) UserData() uint64 { return j.read().UserData }

// Options returns the joint's settings, with its anchors and axis as they are now.
func (j Joint) Options() JointOptions {
	joint := j.read()
	o := JointOptions{
		Name: joint.Name, Axis: j.Axis(), Swing: joint.Swing, Friction: joint.Friction, Stiffness: joint.Stiffness, Damping: joint.Damping,
		BreakForce: joint.BreakForce, BreakTorque: joint.BreakTorque, Collide: joint.Collide, UserData: joint.UserData,
	}
	o.Anchor, o.AnchorB = j.Anchors()
	if joint.Limited {
		o.Limits = &Range{joint.Low, joint.High}
	}
	if m := &joint.Motor; m.On {
		o.Motor = &Motor{
			Stiffness: m.Stiffness, Damping: m.Damping,
			Speed: m.Speed, Target: m.Target, Rotation: m.Rotation, AngularVelocity: m.Spin,
		}
		if m.MaxForce > 0 {
			o.Motor.MaxForce = new(m.MaxForce)
		}
	}
	return o
}

// Bodies returns what is joined. The zero Body is the world itself.
func (j Joint) Bodies() (a, b Body) {
	bodies := j.read().Bodies
	return j.world.bodyAt(bodies[0]), j.world.bodyAt(bodies[1])
}

func (j Joint) frame(side int) geom.Pose {
	joint := j.read()
	return j.world.core.JointFrame(joint, side)
}

// Anchors returns where each body's anchor is now.
func (j Joint) Anchors() (a, b geom.Vec3) { return j.frame(0).Position, j.frame(1).Position }

// Axis returns the unit axis as the first body now holds it.
func (j Joint) Axis() geom.Vec3 { return j.frame(0).Rotation.Rotate(geom.Vec3{X: 1}) }

// Position returns the offset of a Slider, the length of a Distance, and otherwise
// the second body's turn relative to the first, right-handed about the axis.
// A Hinge's angle does not wrap.
func (j Joint) Position() float64 {
	joint := j.read()
	return j.world.core.JointPosition(joint)
}

// Rotation returns how the second body has turned since joining, as it would be in
// the world had the first not turned.
func (j Joint) Rotation() geom.Quat {
	basis := j.read().Basis
	return basis.Mul(j.frame(1).RelativeTo(j.frame(0)).Rotation).Mul(basis.Inverse())
}

// Force returns what the joint did to the second body at the end of the last step,
// with its limits and motor.
func (j Joint) Force() geom.Vec3 {
	joint := j.read()
	force, _ := j.world.core.JointForces(joint)
	return force
}

// Torque is as [Joint.Force], about the second body's anchor.
func (j Joint) Torque() geom.Vec3 {
	joint := j.read()
	_, torque := j.world.core.JointForces(joint)
	return torque
}

func (j Joint) change(edit func(*world.JointSettings)) error {
	joint := j.find()
	if joint == nil {
		return ErrStale
	}
	settings := joint.JointSettings
	edit(&settings)
	return named("joint", joint.Name, j.world.core.SetJoint(joint, settings))
}

// SetMotor replaces the motor, or with nil takes it away.
func (j Joint) SetMotor(motor *Motor) error {
	return j.change(func(s *world.JointSettings) { s.Motor = motor.filled() })
}

// SetLimits replaces the limits, or with nil takes them away.
func (j Joint) SetLimits(limits *Range) error {
	return j.change(func(s *world.JointSettings) {
		r := optional.Or(limits, Range{})
		s.Limited, s.Low, s.High = limits != nil, r.Low, r.High
	})
}

// SetTarget moves the point towards which a grab pulls.
func (j Joint) SetTarget(point geom.Vec3) error {
	switch joint := j.find(); {
	case joint == nil:
		return ErrStale
	case joint.Kind != world.Grab:
		return named("joint", joint.Name, errors.New("only a grab has a target point"))
	default:
		return j.world.core.MoveAnchor(joint, point)
	}
}
