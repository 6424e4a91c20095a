package character

import (
	"cmp"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// State is all of a character that its inputs and the steps change. Its settings are in [Options].
type State struct {
	_    [0]func()
	Body physics.BodyState

	// Walk and Crouch are what it was last told. Crouching is whether it is down.
	Walk              geom.Vec3
	Crouch, Crouching bool

	// Its velocity is the sum of these four. Stride is as much of Walk as it has taken up, Carry what the ground gives
	// it, Skid how fast a push has left it sliding over the ground, and Drift its free flight.
	Stride, Carry, Skid, Drift geom.Vec3
	// Knocked says that its flight comes from a push, and so will end in a skid.
	Knocked bool
	// Blocked is the part of Stride that walls stopped in the last step, which is no new hit in the next.
	Blocked geom.Vec3
	// Fresh says that it has yet to take a step, and will start at the speed of what it was put on.
	Fresh bool

	// Ground is what it stands on, or zero. GroundOffset leads from its feet to where they touch.
	Ground                     physics.BodyID
	GroundOffset, GroundNormal geom.Vec3
	// Borne is how much more of its weight, in newtons, a light ground has shown that it can bear.
	Borne float64
}

// State returns where the character is, how it moves, and what it has been told.
func (c Character) State() State {
	r := c.read()
	return State{
		Body: c.body.State(), Walk: r.Walk, Crouch: r.WantsCrouch, Crouching: r.Crouching,
		Stride: r.Stride, Carry: r.Carry, Skid: r.Skid, Drift: r.Drift, Knocked: r.Knocked, Blocked: r.Blocked, Fresh: r.Fresh,
		Ground: physics.BodyID(r.Ground), GroundOffset: r.GroundOffset, GroundNormal: r.GroundNormal, Borne: r.Borne,
	}
}

// SetState gives the character a state, as from the same character in another world. Among the same
// surroundings it then goes on as that one does.
func (c Character) SetState(s State) error {
	r := c.find()
	if r == nil {
		return physics.ErrStale
	}
	next := state{
		Body: r.Body, settings: r.settings, Walk: s.Walk, WantsCrouch: s.Crouch, Crouching: s.Crouching,
		Stride: s.Stride, Carry: s.Carry, Skid: s.Skid, Drift: s.Drift, Knocked: s.Knocked, Blocked: s.Blocked, Fresh: s.Fresh,
		Ground: uint64(s.Ground), GroundOffset: s.GroundOffset, GroundNormal: s.GroundNormal, Borne: s.Borne,
	}
	if err := next.checkMotion(); err != nil {
		return named(c.body.Name(), err)
	}
	if err := c.body.SetState(s.Body); err != nil {
		return err
	}
	stood := r.stance()
	if r.state = next; r.stance() == stood {
		return nil
	}
	core := world.Of(c.body.World())
	own, _ := core.Bodies.ByID(r.Body)
	// The other stance has another centre of mass, whose velocity is the one that is wanted.
	return named(own.Name, cmp.Or(r.takeStance(core, own), core.SetVelocities(own.Slot(), s.Body.Velocity, s.Body.AngularVelocity)))
}

func (s *state) checkMotion() error {
	return cmp.Or(
		checkSpeed(s.Walk), limits.CheckNumber("the weight borne", s.Borne, 0, math.MaxFloat64),
		limits.CheckPoint("its stride", s.Stride), limits.CheckPoint("its carry", s.Carry), limits.CheckPoint("its skid", s.Skid),
		limits.CheckPoint("its drift", s.Drift), limits.CheckPoint("its blocked stride", s.Blocked),
		limits.CheckPoint("the offset of its ground", s.GroundOffset), limits.CheckPoint("the normal of its ground", s.GroundNormal),
	)
}

// VelocitySet makes a character go on at the velocity that its body was given. As much of that as it is told to walk
// is its stride, and the rest is a skid or a flight, as after a push.
func (c *crowd) VelocitySet(b physics.Body) {
	r := c.find(uint64(b.ID()))
	if r == nil {
		return
	}
	const leastLift = 1e-3 // in m/s: rounding does not take it off the ground
	up := b.Pose().Rotation.Rotate(geom.Vec3{Y: 1})
	own, walk := toward(geom.Vec3{}, b.Velocity(), maxFallSpeed).Sub(r.Carry), r.Walk.AddScaled(up, -r.Walk.Dot(up))
	r.Stride = walk.Unit().Scale(min(max(own.Dot(walk.Unit()), 0), walk.Len()))
	r.Skid, r.Drift, r.Knocked, r.Fresh = geom.Vec3{}, geom.Vec3{}, false, false
	if r.Ground != 0 && own.Dot(r.GroundNormal) <= leastLift { // it only follows a slope
		own = own.AddScaled(up, -own.Dot(up))
	}
	r.knock(own.Sub(r.Stride), up, leastLift)
}

// Options returns the character as it is now, but for its ID. Adding one with them makes a twin, at rest.
func (c Character) Options() Options {
	s, body := c.read().settings, c.body.Options()
	return Options{
		Name: body.Name, Position: body.Position, Rotation: body.Rotation,
		Radius: s.Radius, Height: s.Height, CrouchHeight: s.CrouchHeight, StepHeight: &s.StepHeight, SlopeLimit: s.SlopeLimit,
		Acceleration: s.Acceleration, AirAcceleration: s.AirAcceleration, GravityScale: &s.GravityScale, Mass: &s.Mass, PushForce: &s.PushForce,
		Local: body.Local, Layers: body.Layers, Mask: body.Mask, UserData: body.UserData,
	}
}
