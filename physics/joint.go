package physics

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/table"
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
	// SixAxis leaves each of three moves and three turns free, or limits, locks or drives it.
	SixAxis
	// Pulley is a rope that runs from each body's anchor to a wheel that is fixed in the world.
	Pulley
	// Coupling is the kind that [World.Couple] makes.
	Coupling
)

// String returns the kind's name, as in a scene file.
func (k JointKind) String() string {
	if k > Coupling {
		return fmt.Sprintf("JointKind(%d)", uint8(k))
	}
	return [...]string{"ball", "hinge", "slider", "fixed", "swingTwist", "distance", "grab", "sixAxis", "pulley", "coupling"}[k]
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
	// Speed and Target are for a Hinge, a Slider, a Distance, a Pulley or a [Freedom]; see [Joint.Position].
	Speed, Target float64
	// Rotation and AngularVelocity are for a Ball or a SwingTwist; see [Joint.Rotation].
	Rotation        geom.Quat
	AngularVelocity geom.Vec3
}

func (m *Motor) filled() joint.Motor {
	if m == nil || optional.Or(m.MaxForce, 1) == 0 {
		return joint.Motor{}
	}
	return joint.Motor{
		On: true, MaxForce: optional.Or(m.MaxForce, 0), Stiffness: m.Stiffness, Damping: m.Damping,
		Speed: m.Speed, Target: m.Target, Rotation: m.Rotation, Spin: m.AngularVelocity,
	}
}

// JointOptions are the settings of a joint. Points and the axis are in the world,
// at the moment of joining, when every angle and offset is zero.
type JointOptions struct {
	_    [0]func()
	Name string
	// ID and Local are as in [BodyOptions]. With neither, a joint is local if one of its bodies is.
	ID    JointID
	Local bool
	// Anchor is where the bodies are joined. A Distance or a Pulley runs from it, on the first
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
	// Armature is the inertia of a Hinge's rotor, or the mass of a Slider's, as the joint feels it through its gears.
	Armature float64
	// BearingDamping and BearingFriction resist the motion of a Hinge or a Slider, whatever its motor does and beyond
	// that motor's MaxForce. The first is a force or torque for each unit of speed, and the second a constant one.
	BearingDamping, BearingFriction float64
	// Frame gives the axes of a SixAxis, and Moves and Turns what it allows along and about X, Y and Z.
	// FrameB, if not nil, is where the second body holds its own anchor and axes, which then start off zero.
	// A SwingTwist that has a FrameB takes both in place of Axis, which is then their X.
	Frame        geom.Quat
	FrameB       *geom.Pose
	Moves, Turns [3]Freedom
	// Wheels are where a Pulley's rope leaves for each anchor. Its length is the first stretch plus Ratio, 1 if
	// zero, times the second. Unless it has Limits or a Motor, it can go slack but not grow.
	Wheels [2]geom.Vec3
	Ratio  float64
	// BreakForce and BreakTorque, if not zero, remove the joint when it bears more.
	BreakForce, BreakTorque float64
	// Collide lets the two bodies touch each other.
	Collide  bool
	UserData uint64
}

// Joint is a handle to a joint. The zero Joint is no joint.
type Joint struct {
	world *World
	ref   table.Ref
}

// Join joins two bodies, of which one must be dynamic. The zero Body for a stands
// for the world itself.
func (w *World) Join(kind JointKind, a, b Body, options *JointOptions) (Joint, error) {
	o := optional.Or(options, JointOptions{})
	frames, errFrames := o.frames(kind)
	mechanism, err := o.mechanism(kind)
	switch kind {
	case Grab:
		err = errors.New("it is made by World.Grab")
	case Coupling:
		err = errors.New("it is made by World.Couple")
	}
	if err = cmp.Or(err, errFrames); err != nil {
		return Joint{}, named(kind.String()+" joint", o.Name, err)
	}
	freedom, _ := (&Freedom{Limits: o.Limits, Motor: o.Motor, Friction: o.Friction}).filled()
	return w.join(a, b, o.ID, o.Local, o.Name, frames, joint.Settings{
		Kind: uint8(kind), Freedom: freedom, Swing: o.Swing, Stiffness: o.Stiffness, Damping: o.Damping, Armature: o.Armature,
		BearingDamping: o.BearingDamping, BearingFriction: o.BearingFriction,
		BreakForce: o.BreakForce, BreakTorque: o.BreakTorque, Collide: o.Collide, UserData: o.UserData, Mechanism: mechanism,
	})
}

func (o *JointOptions) isFramed(kind JointKind) bool {
	return kind == SixAxis || kind == SwingTwist && o.FrameB != nil
}

// frames returns each body's anchor and axes in the world.
func (o *JointOptions) frames(kind JointKind) (frames [2]geom.Pose, err error) {
	if err = limits.CheckPoint("axis", o.Axis); err == nil && o.Axis == (geom.Vec3{}) && (kind == Hinge || kind == Slider || kind == SwingTwist && o.FrameB == nil) {
		err = errors.New("its axis is zero")
	}
	first := geom.Pose{Position: o.Anchor, Rotation: geom.QuatBetween(geom.Vec3{X: 1}, o.Axis)}
	second := first
	switch {
	case kind == Distance || kind == Pulley:
		second.Position = o.AnchorB
	case o.isFramed(kind):
		first.Rotation = o.Frame
		second = optional.Or(o.FrameB, first)
		if !first.Rotation.IsFinite() || !second.Rotation.IsFinite() {
			err = errors.New("its frame is not finite")
		}
		first.Rotation, second.Rotation = first.Rotation.Unit(), second.Rotation.Unit()
	}
	return [2]geom.Pose{first, second}, err
}

func (w *World) join(a, b Body, id JointID, local bool, name string, frames [2]geom.Pose, settings joint.Settings) (Joint, error) {
	var bodies [2]int32
	var err error
	if bodies[1], err = w.slotOf(b); err == nil && a != (Body{}) {
		bodies[0], err = w.slotOf(a)
	}
	request, errID := idRequest(id, local)
	var own *joint.Joint
	if err = cmp.Or(err, errID); err == nil {
		own, err = w.core.Join(request, settings, name, bodies, frames)
	}
	if err != nil {
		return Joint{}, named(JointKind(settings.Kind).String()+" joint", name, err)
	}
	return Joint{w, own.Ref}, nil
}

// GrabOptions say how firmly a grab holds.
type GrabOptions struct {
	_ [0]func()
	// Frequency is that of its critically damped spring, and 5 Hz if zero.
	Frequency float64
	// MaxForce is 500 N for each kilogram of the body if zero.
	MaxForce float64
	// ID and Local are as in [JointOptions].
	ID    JointID
	Local bool
}

// Grab holds a point of a dynamic body softly, for dragging with a pointer. Move it
// with [Joint.SetTarget], and let go with [World.RemoveJoint].
func (w *World) Grab(b Body, point geom.Vec3, options *GrabOptions) (Joint, error) {
	if _, err := w.slotOf(b); err != nil {
		return Joint{}, err
	}
	o, mass := optional.Or(options, GrabOptions{}), b.Mass()
	if err := limits.CheckNumber("a grab's frequency", o.Frequency, 0, 1e3); err != nil {
		return Joint{}, err
	}
	rate := 2 * math.Pi * cmp.Or(o.Frequency, 5)
	frame := geom.Pose{Position: point, Rotation: geom.Quat{W: 1}}
	return w.join(Body{}, b, o.ID, o.Local, "", [2]geom.Pose{frame, frame}, joint.Settings{
		Kind: joint.Grab, Stiffness: mass * rate * rate, Damping: 2 * mass * rate, MaxForce: cmp.Or(o.MaxForce, 500*mass),
	})
}

// RemoveJoint deletes a joint with any couplings of it, and wakes its bodies.
func (w *World) RemoveJoint(j Joint) error {
	err := w.checkJoint(j)
	if err == nil {
		w.core.RemoveJoint(j.read().Slot())
	}
	return err
}

// checkJoint checks that a joint is one of this world's.
func (w *World) checkJoint(j Joint) error {
	switch {
	case !j.Valid():
		return ErrStale
	case j.world != w:
		return errForeign
	}
	return nil
}

// Joint returns the joint that has an id.
func (w *World) Joint(id JointID) (Joint, bool) {
	own, ok := w.core.Joints.ByID(uint64(id))
	if !ok {
		return Joint{}, false
	}
	return Joint{w, own.Ref}, true
}

// FindJoint is [World.FindBody] for a joint.
func (w *World) FindJoint(name string) (Joint, bool) {
	for own := range w.Joints() {
		if own.Name() == name {
			return own, true
		}
	}
	return Joint{}, false
}

// Joints yields every joint, in the manner of [World.Bodies].
func (w *World) Joints() iter.Seq[Joint] {
	return func(yield func(Joint) bool) {
		for slot := range w.core.Joints.Slots.All() {
			if !yield(Joint{w, w.core.Joints.All[slot].Ref}) {
				return
			}
		}
	}
}

// ID returns the joint's id, even if it is gone.
func (j Joint) ID() JointID { return JointID(j.ref.ID) }

func (j Joint) find() *joint.Joint {
	if j.world != nil {
		if own, ok := j.world.core.Joints.ByID(j.ref.ID); ok && own.Ref == j.ref {
			return own
		}
	}
	return nil
}

// Valid reports whether the joint exists: it has not broken, and neither it nor a
// body of it was removed.
func (j Joint) Valid() bool { return j.find() != nil }

func (j Joint) read() *joint.Joint {
	own := j.find()
	if own == nil {
		panic("physics: " + ErrStale.Error())
	}
	return own
}

// Kind returns how the joint lets its bodies move.
func (j Joint) Kind() JointKind { return JointKind(j.read().Kind) }

// Name returns the name that the joint was given.
func (j Joint) Name() string { return j.read().Name }

// UserData returns the number that the joint was given.
func (j Joint) UserData() uint64 { return j.read().UserData }

// Options returns the joint's settings, with its anchors and axis as they are now.
func (j Joint) Options() JointOptions {
	own := j.read()
	o := JointOptions{
		Name: own.Name, Axis: j.Axis(), Swing: own.Swing, Friction: own.Friction, Stiffness: own.Stiffness, Damping: own.Damping,
		BreakForce: own.BreakForce, BreakTorque: own.BreakTorque, Collide: own.Collide, UserData: own.UserData,
	}
	o.Anchor, o.AnchorB = j.Anchors()
	main := freedomOf(&own.Freedom)
	o.Limits, o.Motor, o.Armature = main.Limits, main.Motor, own.Armature
	o.BearingDamping, o.BearingFriction = own.BearingDamping, own.BearingFriction
	switch m := own.Mechanism; JointKind(own.Kind) {
	case SixAxis:
		o.Frame, o.FrameB = j.frame(0).Rotation, new(j.frame(1))
		for i := range o.Moves {
			o.Moves[i], o.Turns[i] = freedomOf(&m.Axes[i]), freedomOf(&m.Axes[3+i])
		}
	case Pulley, Coupling:
		o.Wheels, o.Ratio = m.Wheels, m.Ratio
	}
	return o
}

// Bodies returns what is joined. The zero Body is the world itself.
func (j Joint) Bodies() (a, b Body) {
	bodies := j.read().Bodies
	return j.world.bodyAt(bodies[0]), j.world.bodyAt(bodies[1])
}

func (j Joint) frame(side int) geom.Pose {
	own := j.read()
	return j.world.core.Joints.Frame(own, side)
}

// Anchors returns where each body's anchor is now.
func (j Joint) Anchors() (a, b geom.Vec3) { return j.frame(0).Position, j.frame(1).Position }

// Axis returns the unit axis as the first body now holds it.
func (j Joint) Axis() geom.Vec3 { return j.frame(0).Rotation.Rotate(geom.Vec3{X: 1}) }

// Position returns the offset of a Slider or a Coupling, the length of a Distance or a Pulley, and otherwise
// the second body's turn relative to the first, right-handed about the axis.
// A Hinge's angle does not wrap.
func (j Joint) Position() float64 {
	own := j.read()
	return j.world.core.Joints.Position(own)
}

// Rotation returns how the second body has turned since joining, as it would be in
// the world had the first not turned.
func (j Joint) Rotation() geom.Quat {
	basis := j.read().Basis
	return basis.Mul(j.frame(1).RelativeTo(j.frame(0)).Rotation).Mul(basis.Inverse())
}

// Force returns what the joint did to the second body, on average through the last step,
// with its limits and motor.
func (j Joint) Force() geom.Vec3 { return j.read().Force }

// Torque is as [Joint.Force], about the second body's anchor.
func (j Joint) Torque() geom.Vec3 { return j.read().Torque }

func (j Joint) change(edit func(*joint.Settings)) error {
	own := j.find()
	if own == nil {
		return ErrStale
	}
	settings := own.Settings
	edit(&settings)
	return named("joint", own.Name, j.world.core.SetJoint(own, settings))
}

// SetMotor replaces the motor, or with nil takes it away.
func (j Joint) SetMotor(motor *Motor) error {
	own := j.find()
	if own == nil {
		return ErrStale
	}
	settings := own.Settings // Through change, it would go to the heap at every tick of a controller.
	settings.Motor = motor.filled()
	return named("joint", own.Name, j.world.core.SetJoint(own, settings))
}

// SetLimits replaces the limits, or with nil takes them away.
func (j Joint) SetLimits(limits *Range) error {
	return j.change(func(s *joint.Settings) {
		r := optional.Or(limits, Range{})
		s.Limited, s.Low, s.High = limits != nil, r.Low, r.High
	})
}

// SetTarget moves the point towards which a grab pulls.
func (j Joint) SetTarget(point geom.Vec3) error {
	switch own := j.find(); {
	case own == nil:
		return ErrStale
	case own.Kind != joint.Grab:
		return named("joint", own.Name, errors.New("only a grab has a target point"))
	default:
		return j.world.core.MoveAnchor(own, point)
	}
}
