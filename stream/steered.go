package stream

import (
	"math"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/vehicle"
)

// What a body stands for.
const (
	plainKind = iota
	characterKind
	vehicleKind
)

// extrasCoder appends the state of a character or a vehicle to a list of whole numbers, or takes it from the front.
type extrasCoder struct {
	list    []int64
	reading bool
	steps
}

func (c *extrasCoder) whole(v int64) int64 {
	switch {
	case !c.reading:
		c.list = append(c.list, v)
	case len(c.list) > 0:
		v, c.list = c.list[0], c.list[1:]
	}
	return v
}

func (c *extrasCoder) number(x *float64, step, low, high float64) {
	*x = min(max(float64(c.whole(round(*x/step)))*step, low), high)
}

func (c *extrasCoder) vector(v *geom.Vec3, step float64) {
	for _, x := range [...]*float64{&v.X, &v.Y, &v.Z} {
		c.number(x, step, -limits.MaxSpeed, limits.MaxSpeed)
	}
}

func (c *extrasCoder) flags(flags ...*bool) {
	var set int64
	for i, flag := range flags {
		if *flag {
			set |= 1 << i
		}
	}
	set = c.whole(set)
	for i, flag := range flags {
		*flag = set>>i&1 != 0
	}
}

func (c *extrasCoder) character(s *character.State) {
	const fastestWalk = 999.999 // within the limit of package character, even after rounding
	c.flags(&s.Crouch, &s.Crouching, &s.Knocked, &s.Fresh)
	for _, v := range [...]*geom.Vec3{&s.Walk, &s.Stride, &s.Carry, &s.Skid, &s.Drift, &s.Blocked} {
		c.vector(v, c.speed)
	}
	s.Walk, s.Ground = body.Shortened(s.Walk, fastestWalk), physics.BodyID(c.whole(int64(s.Ground)))
	c.vector(&s.GroundOffset, c.length)
	c.vector(&s.GroundNormal, c.share)
	c.number(&s.Borne, 1, 0, limits.MaxForce)
}

// vehicle leaves out the tyres' forces unless the client predicts it: they only start the next step's search.
func (c *extrasCoder) vehicle(s *vehicle.State, forces bool) {
	const angleStep, mostSpin = 16, 1e12 // in shares: a 64th of a radian for a wheel that is only drawn
	c.flags(&forces)
	c.number(&s.Controls.Throttle, c.share, -1, 1)
	c.number(&s.Controls.Steer, c.share, -1, 1)
	c.number(&s.Controls.Brake, c.share, 0, 1)
	c.number(&s.Controls.Handbrake, c.share, 0, 1)
	for i := range s.Wheels {
		w := &s.Wheels[i]
		c.number(&w.Spin, 4*angleStep*c.share, -mostSpin, mostSpin)
		c.number(&w.Angle, angleStep*c.share, -math.Pi, math.Pi)
		c.number(&w.Skid, c.speed, 0, limits.MaxSpeed)
		for _, force := range [...]*float64{&w.Load, &w.Traction, &w.Side} {
			if forces {
				c.number(force, 1.0/16, -limits.MaxForce, limits.MaxForce)
			}
		}
	}
}

// appendSteered adds to a body's common extras those of its character or vehicle, if it has one.
func appendSteered(extras []int64, b physics.Body, step steps, own bool) []int64 {
	c := extrasCoder{list: extras, steps: step}
	if walker, ok := character.Of(b); ok {
		extras[extraKind] = characterKind
		c.character(new(walker.State()))
	} else if car, ok := vehicle.Of(b); ok {
		extras[extraKind] = vehicleKind
		c.vehicle(new(car.State()), own)
	}
	return c.list
}

// restoreSteered sets a body's state, and that of its character or vehicle.
func restoreSteered(b physics.Body, extras []int64, step steps, own physics.BodyState) error {
	c := extrasCoder{list: extras[commonExtras:], reading: true, steps: step}
	switch extras[extraKind] {
	case characterKind:
		if walker, ok := character.Of(b); ok {
			s := character.State{Body: own}
			c.character(&s)
			return walker.SetState(s)
		}
	case vehicleKind:
		if car, ok := vehicle.Of(b); ok {
			s := vehicle.State{Body: own, Wheels: make([]vehicle.WheelState, car.WheelCount())}
			c.vehicle(&s, false)
			return car.SetState(s)
		}
	}
	return b.SetState(own)
}
