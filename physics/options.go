package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/world"
)

// Motion says what moves a body.
type Motion uint8

const (
	// Dynamic bodies are moved by forces and contacts.
	Dynamic Motion = iota
	// Static bodies stay where they are put.
	Static
	// Kinematic bodies keep the velocity they are given, and push dynamic ones aside.
	Kinematic
)

// String returns the motion's name, as in a scene file.
func (m Motion) String() string {
	if m > Kinematic {
		return fmt.Sprintf("Motion(%d)", uint8(m))
	}
	return [...]string{"dynamic", "static", "kinematic"}[m]
}

// Axes is a set of ways to move, along or about the world's axes.
type Axes uint8

// The six ways to move.
const (
	MoveX Axes = 1 << iota
	MoveY
	MoveZ
	TurnX
	TurnY
	TurnZ
)

// BodyOptions are the settings of a body.
type BodyOptions struct {
	_ [0]func()
	// Name appears in errors and replays. It need not be unique.
	Name string
	// ID, if not zero, is the id that the body gets, as when a server has assigned it. It is at most [MaxID].
	ID BodyID
	// Local is for a body that other machines lack, such as a predicted grenade. Its automatic id comes from a range of
	// its own, so that the next bodies get the ids that they would have had without it.
	Local  bool
	Motion Motion

	// Position and Rotation place the shape's origin. The rotation is normalised.
	Position geom.Vec3
	Rotation geom.Quat
	// Velocity is that of the centre of mass.
	Velocity, AngularVelocity geom.Vec3

	// Density is 1000 kg/m³ if zero.
	Density float64
	// Mass, if not zero, stands in for Density.
	Mass float64
	// CenterOfMass and Inertia, in the shape's frame, override the shape's own. The
	// inertia is about the centre of mass.
	CenterOfMass *geom.Vec3
	Inertia      *geom.Mat3

	// Friction is 0.6 if nil. A pair has the geometric mean of the two.
	Friction *float64
	// Restitution is the share of its speed with which a body bounces, from 0 to 1.
	// A pair has the larger. Impacts slower than 0.5 m/s do not bounce.
	Restitution float64
	// FrictionCombine and RestitutionCombine choose other rules for a pair.
	FrictionCombine, RestitutionCombine Combine
	// RollingResistance is the torque against rolling, as a share of the normal force
	// times the rolling radius: the lesser height of the two centres of mass over the
	// contact. A pair has the larger.
	RollingResistance float64
	// SurfaceVelocity makes a conveyor: friction acts as if the surface moved so.
	// It is in the shape's frame.
	SurfaceVelocity geom.Vec3

	// LinearDamping and AngularDamping are rates of decay, in 1/s.
	LinearDamping, AngularDamping float64
	// GravityScale is 1 if nil.
	GravityScale *float64
	// Locked are the ways in which the body cannot move.
	Locked Axes

	// Layers has a bit for each layer that the body is in, and is 1 if zero. Mask has
	// one for each that it collides with, and is all if nil. Both bodies must agree.
	Layers uint32
	Mask   *uint32
	// Debris has a heap of such bodies solved quickly rather than exactly. Fragments have it.
	Debris bool
	// LevelOnly makes a body collide with static bodies alone, as cheap debris does.
	LevelOnly bool
	// OneWay, if not zero, makes a platform that is solid only from within 60 degrees of that direction, in
	// the shape's frame. Bodies and characters pass through from any other, and queries and soft bodies meet it from all.
	OneWay geom.Vec3
	// A Sensor touches nothing, and reports the bodies that enter and leave it.
	Sensor bool

	// NoSleep keeps the body awake, and so its island.
	NoSleep bool
	// Asleep starts a dynamic body at rest, until something wakes it.
	Asleep bool
	// NoContinuous turns off the sweeps that keep a fast body from passing through others.
	NoContinuous bool

	UserData uint64
}

func (o *BodyOptions) traits(f *form.Form) (*body.Traits, error) {
	if o.Motion == Static && (o.Velocity != geom.Vec3{} || o.AngularVelocity != geom.Vec3{}) {
		return nil, errors.New("a static body cannot have a velocity: make it kinematic")
	}
	return body.NewTraits(f, body.Settings{
		Motion: uint8(o.Motion), Locked: uint8(o.Locked),
		Sensor: o.Sensor, LevelOnly: o.LevelOnly, Debris: o.Debris, NoSleep: o.NoSleep, NoContinuous: o.NoContinuous,
		Layers: cmp.Or(o.Layers, 1), Mask: optional.Or(o.Mask, math.MaxUint32),
		Friction: optional.Or(o.Friction, 0.6), Restitution: o.Restitution, Rolling: o.RollingResistance,
		FrictionCombine: body.Combine(o.FrictionCombine), RestitutionCombine: body.Combine(o.RestitutionCombine), OneWay: o.OneWay,
		SurfaceVelocity: o.SurfaceVelocity, LinearDamping: o.LinearDamping, AngularDamping: o.AngularDamping,
		GravityScale: optional.Or(o.GravityScale, 1), Density: cmp.Or(o.Density, 1000), GivenMass: o.Mass,
		HasCenter: o.CenterOfMass != nil, GivenCenter: optional.Or(o.CenterOfMass, geom.Vec3{}),
		HasInertia: o.Inertia != nil, GivenInertia: optional.Or(o.Inertia, geom.Mat3{}),
	})
}

func (o *BodyOptions) placement() world.Placement {
	return world.Placement{Pose: geom.Pose{Position: o.Position, Rotation: o.Rotation}, Velocity: o.Velocity, Spin: o.AngularVelocity}
}

// Options returns the body as it is now, but for its ID. Adding its shape with them makes a twin.
func (b Body) Options() BodyOptions {
	own := b.read()
	o := BodyOptions{
		Name: own.Name, Local: b.ID().Local(), Motion: Motion(own.Motion),
		Position: own.Frame.Position, Rotation: own.Rotation, Velocity: own.Velocity, AngularVelocity: own.Spin,
		Density: own.Density, Mass: own.GivenMass,
		Friction: new(own.Friction), Restitution: own.Restitution, RollingResistance: own.Rolling,
		FrictionCombine: Combine(own.FrictionCombine), RestitutionCombine: Combine(own.RestitutionCombine), OneWay: own.OneWay,
		SurfaceVelocity: own.SurfaceVelocity, LinearDamping: own.LinearDamping, AngularDamping: own.AngularDamping,
		GravityScale: new(own.GravityScale), Locked: Axes(own.Locked),
		Layers: own.Layers, Mask: new(own.Mask), Sensor: own.Sensor, LevelOnly: own.LevelOnly, Debris: own.Debris,
		NoSleep: own.NoSleep, Asleep: own.IsDynamic() && !b.Awake(), NoContinuous: own.NoContinuous,
		UserData: own.UserData,
	}
	if own.HasCenter {
		o.CenterOfMass = new(own.GivenCenter)
	}
	if own.HasInertia {
		o.Inertia = new(own.GivenInertia)
	}
	return o
}

// Update changes any of a body's settings but ID, Local and Asleep. Start from [Body.Options]:
//
//	o := body.Options()
//	o.Motion = physics.Kinematic
//	err := body.Update(&o)
//
// A body that is made static stops.
func (b Body) Update(options *BodyOptions) error {
	return b.change(func(core *world.World, slot int32) error {
		o, own := optional.Or(options, BodyOptions{}), core.Body(slot)
		if o.Motion == Static && !own.IsStatic() {
			o.Velocity, o.AngularVelocity = geom.Vec3{}, geom.Vec3{}
		}
		traits, err := o.traits(own.Form)
		at := o.placement()
		if err = cmp.Or(err, at.Check()); err == nil {
			err = core.SetTraits(slot, traits)
		}
		if err != nil {
			return err
		}
		own.Name, own.UserData = o.Name, o.UserData
		if at.Velocity != own.Velocity || at.Spin != own.Spin {
			err = core.SetVelocities(slot, at.Velocity, at.Spin)
		}
		return cmp.Or(err, core.SetPose(slot, at.Pose))
	})
}
