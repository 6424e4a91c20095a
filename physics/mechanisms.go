package physics

import (
	"cmp"
	"errors"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Freedom is what a [SixAxis] joint allows along or about one axis. The zero value is free.
type Freedom struct {
	_ [0]func()
	// Locked is the same as limits of [0, 0].
	Locked bool
	Limits *Range
	// Motor takes a Speed and a Target.
	Motor    *Motor
	Friction float64
}

func (f *Freedom) filled() (joint.Freedom, error) {
	if f.Locked && f.Limits != nil {
		return joint.Freedom{}, errors.New("an axis cannot both be locked and have limits")
	}
	r := optional.Or(f.Limits, Range{})
	return joint.Freedom{Limited: f.Locked || f.Limits != nil, Low: r.Low, High: r.High, Motor: f.Motor.filled(), Friction: f.Friction}, nil
}

func freedomOf(f *joint.Freedom) Freedom {
	out := Freedom{Friction: f.Friction}
	if f.Limited {
		out.Limits = &Range{f.Low, f.High}
	}
	if m := &f.Motor; m.On {
		out.Motor = &Motor{Stiffness: m.Stiffness, Damping: m.Damping, Speed: m.Speed, Target: m.Target, Rotation: m.Rotation, AngularVelocity: m.Spin}
		if m.MaxForce > 0 {
			out.Motor.MaxForce = new(m.MaxForce)
		}
	}
	return out
}

// mechanism returns the settings that only a SixAxis or a Pulley has, or nil.
func (o *JointOptions) mechanism(kind JointKind) (*joint.Mechanism, error) {
	var m joint.Mechanism
	for i := range m.Axes {
		from := &o.Moves[i%3]
		if i >= 3 {
			from = &o.Turns[i%3]
		}
		var err error
		if m.Axes[i], err = from.filled(); err != nil {
			return nil, &limits.PartFault{Name: joint.AxisNames[i], Number: -1, Err: err}
		}
	}
	switch {
	case kind != SixAxis && m != joint.Mechanism{}, !o.isFramed(kind) && (o.Frame != geom.Quat{} || o.FrameB != nil):
		return nil, errors.New("only a six-axis joint has frames, moves and turns")
	case kind != Pulley && (o.Wheels != [2]geom.Vec3{} || o.Ratio != 0):
		return nil, errors.New("only a pulley has wheels and a ratio")
	case kind == Pulley:
		m.Wheels, m.Ratio = o.Wheels, cmp.Or(o.Ratio, 1)
	case kind != SixAxis:
		return nil, nil
	}
	return &m, nil
}

// sixAxis returns the number of one of a SixAxis joint's axes.
func sixAxis(j *joint.Joint, axis Axes) (int, error) {
	if j.Kind != joint.SixAxis {
		return 0, errors.New("only a six-axis joint has six axes")
	}
	if bits.OnesCount8(uint8(axis)) != 1 || axis > TurnZ {
		return 0, errors.New("the axis must be one of MoveX to TurnZ")
	}
	return bits.TrailingZeros8(uint8(axis)), nil
}

// AxisPosition returns a [SixAxis] joint's offset along one axis of its first frame, or its angle about one.
// The axis with the widest range of turning, or the first of those, has an angle that does not wrap. The
// other two angles are the parts of the shortest swing of that axis. It panics for another kind of joint.
func (j Joint) AxisPosition(axis Axes) float64 {
	own := j.read()
	number, err := sixAxis(own, axis)
	if err != nil {
		panic("physics: " + err.Error())
	}
	return j.world.core.Joints.Coordinate(own, own.CoordinateOf(number))
}

// SetFreedom replaces what a [SixAxis] joint allows on one axis.
func (j Joint) SetFreedom(axis Axes, freedom Freedom) error {
	own := j.find()
	if own == nil {
		return ErrStale
	}
	number, errAxis := sixAxis(own, axis)
	filled, err := freedom.filled()
	if err = cmp.Or(errAxis, err); err != nil || own.Mechanism.Axes[number] == filled {
		return named("joint", own.Name, err)
	}
	return j.change(func(s *joint.Settings) {
		s.Mechanism = new(*s.Mechanism)
		s.Mechanism.Axes[number] = filled
	})
}

// CouplingOptions are the settings of a [Coupling].
type CouplingOptions struct {
	_    [0]func()
	Name string
	// ID and Local are as in [JointOptions].
	ID    JointID
	Local bool
	// Offset is the follower's position when the leader's is zero. If nil, it is whatever holds at the moment of coupling.
	Offset *float64
	// BreakForce and BreakTorque, if not zero, remove the coupling when it puts more on the follower.
	BreakForce, BreakTorque float64
	// Collide lets the bodies that the two joints move touch each other.
	Collide  bool
	UserData uint64
}

// Couple keeps the position of one hinge or slider at a ratio times that of another, plus an offset: gears, a rack and
// pinion, or a robot's mimic joint. Force passes both ways. Removing either joint removes the coupling.
func (w *World) Couple(leader, follower Joint, ratio float64, options *CouplingOptions) (Joint, error) {
	o := optional.Or(options, CouplingOptions{})
	id, errID := idRequest(o.ID, o.Local)
	if err := cmp.Or(errID, w.checkJoint(leader), w.checkJoint(follower), checkOffset(o.Offset)); err != nil {
		return Joint{}, named("coupling", o.Name, err)
	}
	unturned := geom.Pose{Rotation: geom.Quat{W: 1}}
	made, err := w.core.Join(id, joint.Settings{
		Kind: joint.Coupling, BreakForce: o.BreakForce, BreakTorque: o.BreakTorque, Collide: o.Collide, UserData: o.UserData,
		Mechanism: &joint.Mechanism{Joints: [2]uint64{leader.ref.ID, follower.ref.ID}, Ratio: ratio},
	}, o.Name, [2]int32{}, [2]geom.Pose{unturned, unturned})
	if err != nil {
		return Joint{}, named("coupling", o.Name, err)
	}
	made.Rest = optional.Or(o.Offset, made.Rest)
	return Joint{w, made.Ref}, nil
}

func checkOffset(offset *float64) error {
	return limits.CheckNumber("offset", optional.Or(offset, 0), -limits.MaxDistance, limits.MaxDistance)
}

// Coupled returns the joints that a [Coupling] ties, and zero Joints for another kind.
func (j Joint) Coupled() (leader, follower Joint) {
	if own, all := j.read(), j.world.core.Joints.All; own.Kind == joint.Coupling {
		return Joint{j.world, all[own.Tied(0)].Ref}, Joint{j.world, all[own.Tied(1)].Ref}
	}
	return Joint{}, Joint{}
}
