package scene

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// A Joint describes a joint. Its points and axes are in world coordinates, as the scene starts.
type Joint struct {
	_    [0]func()
	Type string `need:"*" oneof:"ball fixed hinge slider swingTwist distance sixAxis pulley coupling"`
	Name string
	// A and B name the bodies. With no A, B is joined to the world.
	A       string    `not:"coupling"`
	B       string    `need:"*" not:"coupling"`
	Anchor  geom.Vec3 `need:"*" not:"coupling"`
	AnchorB geom.Vec3 `need:"distance pulley"`
	// Axis is allowed on a ball, fixed or distance joint, though they have no use for it.
	Axis     geom.Vec3   `need:"hinge slider swingTwist" may:"ball fixed distance"`
	Limits   *[2]float64 `may:"hinge slider distance pulley"`
	Swing    float64     `need:"swingTwist"`
	Twist    *[2]float64 `may:"swingTwist"`
	Motor    *Motor      `may:"ball hinge slider swingTwist distance pulley"`
	Armature float64     `may:"hinge slider"`

	BearingDamping, BearingFriction float64 `may:"hinge slider"`

	// Frame gives a sixAxis joint's axes. Each is free unless its field says otherwise.
	Frame               geom.Quat `may:"sixAxis"`
	FrameB              *Frame    `may:"sixAxis"`
	MoveX, MoveY, MoveZ *Freedom  `may:"sixAxis"`
	TurnX, TurnY, TurnZ *Freedom  `may:"sixAxis"`

	Wheels [2]geom.Vec3 `need:"pulley" called:"a wheel"`
	// Joints names a coupling's leader and follower.
	Joints [2]string `need:"coupling"`
	Ratio  float64   `need:"coupling" may:"pulley" is:"nonzero"`
	Offset float64   `may:"coupling"`

	Friction    float64 `not:"sixAxis coupling"`
	Stiffness   float64 `may:"distance"`
	Damping     float64 `may:"distance"`
	BreakForce  float64 `is:"positive" called:"breaking force"`
	BreakTorque float64 `is:"positive" called:"breaking torque"`
	Collide     bool
	UserData    uint64
	ID          physics.JointID
	Local       bool
}

// A Frame is where the second body holds its end of a sixAxis joint. What it leaves out is as for the first.
type Frame struct {
	_        [0]func()
	Position *geom.Vec3
	Rotation geom.Quat
}

// A Freedom is what a sixAxis joint allows on one axis. Its fields mean what they do in physics.Freedom.
type Freedom struct {
	_        [0]func()
	Locked   bool
	Limits   *[2]float64
	Motor    *Motor
	Friction float64
}

// A Motor drives a joint to a speed or, with a Stiffness, to a pose. Its fields mean what they do in physics.Motor.
type Motor struct {
	_     [0]func()
	Speed float64
	// MaxForce is a torque for a joint that turns. Nil is no limit, and 0 switches the motor off.
	MaxForce        *float64 `called:"greatest force"`
	Target          float64
	Stiffness       float64
	Damping         float64
	Rotation        geom.Quat
	AngularVelocity geom.Vec3
}

func (d *Joint) kind() physics.JointKind {
	kind := physics.Ball
	for kind < physics.Coupling && kind.String() != d.Type {
		kind++
	}
	return kind
}

// checkJoints checks the names that the joints refer to.
func (s *Scene) checkJoints() error {
	joints := s.description.Joints
	s.jointPlaces = map[string][]int{}
	for i := range joints {
		if name := joints[i].Name; name != "" {
			s.jointPlaces[name] = append(s.jointPlaces[name], i)
		}
	}
	for i := range joints {
		if err := s.checkJoint(&joints[i]); err != nil {
			return at(err, "joints", i)
		}
	}
	return nil
}

func (s *Scene) checkJoint(d *Joint) error {
	if d.kind() == physics.Coupling {
		return cmp.Or(at(s.checkCoupled(d.Joints[0]), "joints", 0), at(s.checkCoupled(d.Joints[1]), "joints", 1))
	}
	if err := s.checkBodyName(d.A); err != nil && d.A != "" {
		return at(err, "a")
	}
	return at(s.checkBodyName(d.B), "b")
}

func (s *Scene) checkCoupled(name string) error {
	switch places := s.jointPlaces[name]; {
	case len(places) == 0:
		return unknown("joint", name, slices.Sorted(maps.Keys(s.jointPlaces)))
	case len(places) > 1:
		return fmt.Errorf("joints[%d] and joints[%d] are both named %q", places[0], places[1], name)
	case s.description.Joints[places[0]].kind() == physics.Coupling:
		return fmt.Errorf("%q is itself a coupling", name)
	}
	return nil
}

// addJoints adds the couplings last, so that they may stand anywhere in the list.
func (b *worldBuilder) addJoints() error {
	joints := b.description.Joints
	made := make([]physics.Joint, len(joints))
	for _, couplings := range [2]bool{false, true} {
		for i := range joints {
			var err error
			switch d := &joints[i]; {
			case couplings != (d.kind() == physics.Coupling):
			case couplings:
				err = b.couple(d, made[b.jointPlaces[d.Joints[0]][0]], made[b.jointPlaces[d.Joints[1]][0]])
			default:
				made[i], err = b.join(d)
			}
			if err != nil {
				return at(err, "joints", i)
			}
		}
	}
	return nil
}

func (b *worldBuilder) couple(d *Joint, leader, follower physics.Joint) error {
	_, err := b.world.Couple(leader, follower, d.Ratio, &physics.CouplingOptions{
		Name: d.Name, Offset: &d.Offset, BreakForce: d.BreakForce, BreakTorque: d.BreakTorque, Collide: d.Collide, UserData: d.UserData, ID: d.ID, Local: d.Local,
	})
	return atOption[Joint](err)
}

func (b *worldBuilder) join(d *Joint) (physics.Joint, error) {
	kind := d.kind()
	// The library would pass over these in silence.
	if m := d.Motor; m != nil && kind != physics.Ball && kind != physics.SwingTwist && (m.Rotation != geom.Quat{} || m.AngularVelocity != geom.Vec3{}) {
		return physics.Joint{}, at(fmt.Errorf("the motor of a %s takes a speed and a target, not a rotation or angularVelocity", d.Type), "motor")
	}
	first, _ := b.bodyNamed(d.A) // With no name, the zero Body is the world.
	second, _ := b.bodyNamed(d.B)
	joint, err := b.world.Join(kind, first, second, d.options())
	if fault, ok := errors.AsType[*limits.Fault](err); ok && fault.Name == "limits" && d.Twist != nil {
		return joint, at(err, "twist")
	}
	return joint, atOption[Joint](err)
}

func (d *Joint) options() *physics.JointOptions {
	o := &physics.JointOptions{
		Name: d.Name, Anchor: d.Anchor, AnchorB: d.AnchorB, Axis: d.Axis, Swing: d.Swing,
		Limits: rangeOf(cmp.Or(d.Limits, d.Twist)), Motor: d.Motor.options(),
		Friction: d.Friction, Stiffness: d.Stiffness, Damping: d.Damping, Armature: d.Armature,
		BearingDamping: d.BearingDamping, BearingFriction: d.BearingFriction,
		Frame: d.Frame, Wheels: d.Wheels, Ratio: d.Ratio,
		Moves:      [3]physics.Freedom{d.MoveX.options(), d.MoveY.options(), d.MoveZ.options()},
		Turns:      [3]physics.Freedom{d.TurnX.options(), d.TurnY.options(), d.TurnZ.options()},
		BreakForce: d.BreakForce, BreakTorque: d.BreakTorque, Collide: d.Collide, UserData: d.UserData, ID: d.ID, Local: d.Local,
	}
	if f := d.FrameB; f != nil {
		o.FrameB = &geom.Pose{Position: optional.Or(f.Position, d.Anchor), Rotation: cmp.Or(f.Rotation, d.Frame)}
	}
	return o
}

func (d *Freedom) options() physics.Freedom {
	if d == nil {
		return physics.Freedom{}
	}
	return physics.Freedom{Locked: d.Locked, Limits: rangeOf(d.Limits), Motor: d.Motor.options(), Friction: d.Friction}
}

func (d *Motor) options() *physics.Motor {
	if d == nil {
		return nil
	}
	return &physics.Motor{
		MaxForce: d.MaxForce, Stiffness: d.Stiffness, Damping: d.Damping,
		Speed: d.Speed, Target: d.Target, Rotation: d.Rotation, AngularVelocity: d.AngularVelocity,
	}
}

func rangeOf(ends *[2]float64) *physics.Range {
	if ends == nil {
		return nil
	}
	return &physics.Range{Low: ends[0], High: ends[1]}
}
