// Package joint holds a world's joints, and states each for the two solvers.
//
// To the direct solver a joint is a list of coordinates, such as an offset or an angle, each with
// a rule that locks, limits or drives it. The kinds of joint differ only in that list.
package joint

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/table"
)

// The kinds of joint. Their values are stored in snapshots.
const (
	Ball = iota
	Hinge
	Slider
	Fixed
	SwingTwist
	Distance
	Grab
	SixAxis
	Pulley
	Coupling
)

// Motor drives a joint. It is stored in snapshots.
type Motor struct {
	On        bool      `wire:"On"`
	MaxForce  float64   `wire:"MaxForce"` // zero for no limit
	Speed     float64   `wire:"Speed"`
	Target    float64   `wire:"Target"`
	Stiffness float64   `wire:"Stiffness"`
	Damping   float64   `wire:"Damping"`
	Rotation  geom.Quat `wire:"Rotation"`
	Spin      geom.Vec3 `wire:"Spin"`
}

// Freedom is what is said of one way to move. It is stored in snapshots.
type Freedom struct {
	Limited  bool    `wire:"Limited"`
	Low      float64 `wire:"Low"`
	High     float64 `wire:"High"`
	Motor    Motor   `wire:"Motor"`
	Friction float64 `wire:"Friction"`
}

// Settings is what a user says about a joint. It is stored in snapshots.
type Settings struct {
	Kind uint8 `wire:"Kind"`
	Freedom
	Swing float64 `wire:"Swing"`
	// Stiffness, Damping and MaxForce are those of a Distance or a Grab.
	Stiffness   float64 `wire:"Stiffness"`
	Damping     float64 `wire:"Damping"`
	MaxForce    float64 `wire:"MaxForce"`
	Armature    float64 `wire:"Armature"`
	BreakForce  float64 `wire:"BreakForce"`
	BreakTorque float64 `wire:"BreakTorque"`
	Collide     bool    `wire:"Collide"`
	UserData    uint64  `wire:"UserData"`
	// BearingDamping and BearingFriction resist a Hinge or a Slider, with or without a motor.
	BearingDamping  float64 `wire:"BearingDamping"`
	BearingFriction float64 `wire:"BearingFriction"`
	// Mechanism is nil unless the kind is SixAxis, Pulley or Coupling. Snapshots share it, so a change makes a new one.
	Mechanism *Mechanism `wire:"-"`
}

// Mechanism is the settings that few joints have. It is stored in snapshots.
type Mechanism struct {
	// Axes of a SixAxis are along X, Y and Z of the first frame, and then about them.
	Axes [6]Freedom `wire:"Axes"`
	// Wheels are the points of the world over which a Pulley's rope runs.
	Wheels [2]geom.Vec3 `wire:"Wheels"`
	// Joints are the ids of those that a Coupling ties.
	Joints [2]uint64 `wire:"Joints"`
	Ratio  float64   `wire:"Ratio"`
}

// Durable is the part of a joint that every later version reads from a snapshot.
type Durable struct {
	table.Ref
	Settings
	Bodies [2]int32 `wire:"Bodies"`
	// Anchors and Frames are in each body's own frame. X of a frame is the axis.
	Anchors [2]geom.Vec3 `wire:"Anchors"`
	Frames  [2]geom.Quat `wire:"Frames"`
	// Basis is the first frame in the world, at the moment of joining.
	Basis geom.Quat `wire:"Basis"`
	// Rest is the first length of a Distance or a Pulley, or the offset of a Coupling.
	Rest float64 `wire:"Rest"`
	// Angle is where the last step left the twist, with its whole turns.
	Angle float64 `wire:"Angle"`
}

// Load is what a joint bore in the last step.
type Load struct {
	// Force and Torque acted on the second body, the torque about its anchor.
	Force, Torque geom.Vec3
	// Holding and Driving are the forces along each coordinate, from which the direct solver starts.
	Holding, Driving [MostCoordinates]float32
}

// Joint holds two bodies together.
type Joint struct {
	Durable
	Load
	Name  string
	color uint8
	slot  int32
	// tied is the slots of the joints of a Coupling.
	tied [2]int32
}

// HasAxis reports whether a kind of joint has one coordinate that can be limited, driven and read.
func HasAxis(kind uint8) bool {
	return kind == Hinge || kind == Slider || kind == SwingTwist || kind == Distance || kind == Pulley
}

func (s *Settings) sprung() bool { return s.Stiffness > 0 || s.Damping > 0 }

func (s *Settings) hasBearing() bool { return s.BearingDamping != 0 || s.BearingFriction != 0 }

func (f *Freedom) driven() bool { return f.Motor.On || f.Friction > 0 }

func checkForce(name string, value float64) error {
	return limits.CheckNumber(name, value, 0, limits.MaxForce)
}

// Check says what is wrong with the settings.
func (s *Settings) Check() error {
	turns, hasAxis := s.Kind == Ball || s.Kind == SwingTwist, HasAxis(s.Kind)
	switch m := &s.Motor; {
	case s.Kind > Coupling || s.Kind >= SixAxis != (s.Mechanism != nil):
		return fmt.Errorf("%d is not a kind of joint", s.Kind)
	case s.Limited && !hasAxis:
		return errors.New("this kind of joint has no limits")
	case s.Limited && s.Low <= s.High && (s.Kind == Distance || s.Kind == Pulley) && s.High < 0:
		return s.refuseLimits("cannot be reached")
	case s.Swing != 0 && s.Kind != SwingTwist:
		return errors.New("only a swing-twist joint has a swing")
	case s.driven() && !hasAxis && !turns:
		return errors.New("this kind of joint has no motor or friction")
	case s.sprung() && s.Kind != Distance && s.Kind != Grab:
		return errors.New("only a distance joint has a stiffness or damping of its own: give another a motor")
	case s.sprung() && s.driven():
		return errors.New("a spring cannot also have a motor or friction")
	case turns && (m.Speed != 0 || m.Target != 0):
		return errors.New("the motor of a ball or swing-twist joint takes a rotation and an angular velocity, not a speed or target")
	case s.Armature != 0 && s.Kind != Hinge && s.Kind != Slider:
		return errors.New("only a hinge or a slider has an armature")
	case s.hasBearing() && s.Kind != Hinge && s.Kind != Slider:
		return errors.New("only a hinge or a slider has a bearing")
	}
	return cmp.Or(
		s.check(), s.Mechanism.check(s.Kind), limits.CheckNumber("swing", s.Swing, 0, math.Pi+1e-6),
		checkForce("stiffness", s.Stiffness), checkForce("damping", s.Damping), checkForce("the greatest force", s.MaxForce),
		checkForce("the breaking force", s.BreakForce), checkForce("the breaking torque", s.BreakTorque),
		limits.CheckNumber("armature", s.Armature, 0, limits.MaxMass),
		checkForce("bearing damping", s.BearingDamping), checkForce("bearing friction", s.BearingFriction),
	)
}

func (f *Freedom) refuseLimits(cause string) error {
	return &limits.Fault{Name: "limits", Cause: fmt.Sprintf("[%v, %v] %s", f.Low, f.High, cause)}
}

func (f *Freedom) check() error {
	switch m := &f.Motor; {
	case f.Limited && !(f.Low <= f.High):
		return f.refuseLimits("do not run from low to high")
	case f.Limited && (f.Low > limits.MaxDistance || f.High < -limits.MaxDistance):
		return f.refuseLimits("cannot be reached")
	case !m.Rotation.IsFinite():
		return fmt.Errorf("the motor's rotation %v is not finite", m.Rotation)
	}
	return cmp.Or(
		checkForce("friction", f.Friction), checkForce("the motor's greatest force", f.Motor.MaxForce),
		checkForce("the motor's stiffness", f.Motor.Stiffness), checkForce("the motor's damping", f.Motor.Damping),
		limits.CheckNumber("the motor's speed", f.Motor.Speed, -limits.MaxSpeed, limits.MaxSpeed),
		limits.CheckNumber("the motor's target", f.Motor.Target, -limits.MaxDistance, limits.MaxDistance),
		limits.CheckVector("the motor's angular velocity", f.Motor.Spin, limits.MaxSpin),
	)
}

// AxisNames are those of a SixAxis, as in a scene file.
var AxisNames = [6]string{"moveX", "moveY", "moveZ", "turnX", "turnY", "turnZ"}

func (m *Mechanism) check(kind uint8) error {
	const mostRatio = 1e6
	switch kind {
	case SixAxis:
		for i := range m.Axes {
			axis := &m.Axes[i]
			err := axis.check()
			if axis.Motor.Rotation != (geom.Quat{}) || axis.Motor.Spin != (geom.Vec3{}) {
				err = errors.New("its motor takes a speed and a target, not a rotation or angular velocity")
			}
			if err != nil {
				return &limits.PartFault{Name: AxisNames[i], Number: -1, Err: err}
			}
		}
	case Pulley:
		return cmp.Or(limits.CheckPoint("a wheel", m.Wheels[0]), limits.CheckPoint("a wheel", m.Wheels[1]), limits.CheckNumber("ratio", m.Ratio, 1/mostRatio, mostRatio))
	case Coupling:
		return limits.CheckNumber("ratio", m.Ratio, -mostRatio, mostRatio)
	}
	return nil
}

// Tied returns the slot of one of the joints of a Coupling.
func (j *Joint) Tied(side int) int32 { return j.tied[side] }

// Slot returns the joint's place in its store.
func (j *Joint) Slot() int32 { return j.slot }

// Runs reports whether a motor of the joint has a speed, however slow.
func (j *Joint) Runs() bool {
	if j.Kind == SixAxis {
		for i := range j.Mechanism.Axes {
			if m := &j.Mechanism.Axes[i].Motor; m.On && m.Speed != 0 {
				return true
			}
		}
	}
	return j.Motor.On && (j.Motor.Speed != 0 || j.Motor.Spin != geom.Vec3{})
}

// Forbidding returns the settings with their locks and limits alone, for a copy in another world where
// joints have other ids. It returns false for a Coupling of one that has no copy.
func (s *Settings) Forbidding(ids map[uint64]uint64) (Settings, bool) {
	limit := func(f *Freedom) Freedom { return Freedom{Limited: f.Limited, Low: f.Low, High: f.High} }
	out := Settings{Kind: s.Kind, Freedom: limit(&s.Freedom), Swing: s.Swing, Collide: s.Collide}
	if s.Mechanism == nil {
		return out, true
	}
	m := new(*s.Mechanism)
	for i := range m.Axes {
		m.Axes[i] = limit(&m.Axes[i])
	}
	out.Mechanism, m.Joints = m, [2]uint64{ids[m.Joints[0]], ids[m.Joints[1]]}
	return out, s.Kind != Coupling || m.Joints[0] != 0 && m.Joints[1] != 0
}
