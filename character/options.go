package character

import (
	"cmp"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// Options are the settings of a character.
type Options struct {
	_ [0]func()
	// Name is given to its body.
	Name string
	// Position is where its feet start. Rotation turns +Y to its up direction.
	Position geom.Vec3
	Rotation geom.Quat

	// Radius is 0.3 m if zero. Height, which includes both caps, is six radii if zero.
	Radius, Height float64
	// CrouchHeight is two thirds of Height if zero, but never under two radii.
	CrouchHeight float64
	// StepHeight is the highest step, above its feet, that it walks onto. It is Radius if nil.
	StepHeight *float64
	// SlopeLimit is the steepest ground that it stands on: 45 degrees if zero,
	// and at most 1.5 radians.
	SlopeLimit float64

	// Acceleration and AirAcceleration, in m/s², limit how fast it takes up the
	// velocity given to [Character.Walk]. Zero is at once.
	Acceleration, AirAcceleration float64
	// GravityScale is 1 if nil.
	GravityScale *float64
	// Mass is what it weighs on a dynamic body, and collides with. It is 70 kg if nil.
	// With zero it does neither, and dynamic bodies stop against it.
	Mass *float64
	// PushForce is the most with which it pushes dynamic bodies. It is 500 N if nil.
	PushForce *float64

	// ID, Local, Layers, Mask and UserData are as for any body.
	ID       physics.BodyID
	Local    bool
	Layers   uint32
	Mask     *uint32
	UserData uint64
}

const (
	// maxSpeed bounds what a character is told to do, and maxFallSpeed what gravity makes of it.
	maxSpeed     = 1e3
	maxFallSpeed = 1e4
)

// settings is Options with the defaults filled in. It is stored in snapshots.
type settings struct {
	Radius, Height, CrouchHeight  float64
	StepHeight, SlopeLimit        float64
	Acceleration, AirAcceleration float64
	GravityScale, Mass, PushForce float64
}

func (o *Options) settings() settings {
	radius := cmp.Or(o.Radius, 0.3)
	height := cmp.Or(o.Height, float64(6*radius))
	return settings{
		Radius: radius, Height: height, CrouchHeight: cmp.Or(o.CrouchHeight, max(height/1.5, 2*radius)),
		StepHeight: *cmp.Or(o.StepHeight, &radius), SlopeLimit: cmp.Or(o.SlopeLimit, math.Pi/4),
		Acceleration: o.Acceleration, AirAcceleration: o.AirAcceleration,
		GravityScale: *cmp.Or(o.GravityScale, new(1.0)), Mass: *cmp.Or(o.Mass, new(70.0)), PushForce: *cmp.Or(o.PushForce, new(500.0)),
	}
}

func (s *settings) check() error {
	return cmp.Or(
		limits.CheckNumber("radius", s.Radius, 1e-3, 1e3),
		limits.CheckNumber("height", s.Height, 2*s.Radius, 1e3*s.Radius),
		limits.CheckNumber("crouch height", s.CrouchHeight, 2*s.Radius, s.Height),
		limits.CheckNumber("step height", s.StepHeight, 0, s.Height),
		limits.CheckNumber("slope limit, in radians,", s.SlopeLimit, 0, 1.5),
		limits.CheckNumber("acceleration", s.Acceleration, 0, 1e9),
		limits.CheckNumber("air acceleration", s.AirAcceleration, 0, 1e9),
		limits.CheckNumber("gravity scale", s.GravityScale, -1e3, 1e3),
		limits.CheckNumber("mass", s.Mass, 0, 1e9),
		limits.CheckNumber("push force", s.PushForce, 0, 1e12),
	)
}

// Lengths that follow from the radius.

// skin is how much thinner the body is than the capsule that moves. What the
// character touches is thus never pinned by its body, which nothing can budge.
func (s *settings) skin() float64 { return float64(s.Radius / 32) }

// touch is the gap within which a surface can bear the character.
func (s *settings) touch() float64 { return float64(s.Radius / 1024) }

// graze is the overlap that is let pass, so that sliding along a surface is free.
func (s *settings) graze() float64 { return float64(s.Radius * 1e-5) }
