package body

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// Surroundings is what acts on bodies besides their constraints.
type Surroundings struct {
	Gravity geom.Vec3
	Water   Water
	// Field, if not nil, gives the force and torque on a body that an extension drives, at a time within the step.
	Field func(b *Body, time float64) (force, torque geom.Vec3)
}

// Influence is what the surroundings do to one body at one moment.
type Influence struct {
	Acceleration, Torque geom.Vec3
	// The rates at which velocity and spin decay.
	LinearDrag, AngularDrag float64
	// Carried says that it is in a current.
	Carried bool
}

// FindInfluence takes a body as it stands at a time within the step. Driven says to ask the Field.
func (s *Surroundings) FindInfluence(in *Influence, b *Body, driven bool, time float64) {
	in.Acceleration, in.Torque = s.Gravity.Scale(b.GravityScale).AddScaled(b.Force, b.InverseMass), b.Torque
	in.LinearDrag, in.AngularDrag, in.Carried = b.LinearDamping, b.AngularDamping, false
	if s.Water.Density > 0 && !b.Sensor {
		s.float(b, in)
	}
	if driven {
		force, torque := s.Field(b, time)
		in.Acceleration, in.Torque = in.Acceleration.AddScaled(force, b.InverseMass), in.Torque.Add(torque)
	}
	if b.Locked != 0 {
		in.Acceleration = in.Acceleration.Mul(FreeAxes(b.Locked))
	}
}

// Decay returns the share of a velocity that a drag leaves after a time, and the integral of that share.
func Decay(drag, time float64) (kept, coasting float64) {
	if drag*time <= 1e-6 {
		return 1 - float64(drag*time), time
	}
	kept = fmath.Exp(float64(-drag * time))
	return kept, (1 - kept) / drag
}

// Advance is where a step takes a body.
type Advance struct {
	Move     geom.Vec3
	Rotation geom.Quat
	// Travel bounds how far any point of the outline went on the way.
	Travel         float64
	Velocity, Spin geom.Vec3
	// Momentum, if not zero, is the angular momentum to more digits than Spin gives.
	Momentum geom.Vec3
	// Held says that it had a constraint.
	Held bool
	// Rest is how near to one pose the body must keep to be idle, or zero if it is not at rest however slow it is.
	Rest float64
	// Rocking, if not nil, lets it sleep while it rocks a little.
	Rocking *tuning.Rocking
}

// Fly takes a dynamic body that nothing holds through a step, exactly for a steady acceleration and a linear drag.
func (s *Surroundings) Fly(out *Advance, b *Body, dt float64) {
	var in Influence
	s.FindInfluence(&in, b, false, 0)
	kept, coasting := Decay(in.LinearDrag, dt)
	gaining := float64(dt * dt / 2)
	if coasting != dt {
		gaining = (dt - coasting) / in.LinearDrag
	}
	*out = Advance{Rotation: b.Rotation}
	out.Move = b.Velocity.Scale(coasting).AddScaled(in.Acceleration, gaining)
	out.Velocity, out.Travel = b.Velocity.Scale(kept).AddScaled(in.Acceleration, coasting), out.Move.Len()

	halfKept, _ := Decay(in.AngularDrag, dt/2)
	halfKick := in.Torque.Scale(dt / 2)
	midway := b.Momentum.Add(halfKick).Scale(halfKept)
	if out.Momentum = midway.Scale(halfKept).Add(halfKick); midway != (geom.Vec3{}) {
		var turn float64
		out.Rotation, turn = b.Tumble(midway, dt)
		out.Spin, out.Travel = b.SpinAt(out.Rotation, out.Momentum), out.Travel+float64(turn*b.TurnRadius)
	}
	if s.Becalmed(&in, b, out) {
		out.Rest = tuning.RestRadius
	}
}

// Becalmed reports whether a body with no constraint may sleep. With nothing to slow it or
// bear it up, as wheels do, a drifting body drifts on, however slowly.
func (s *Surroundings) Becalmed(in *Influence, b *Body, end *Advance) bool {
	const balanced = 0.02
	return in.Acceleration.Len() <= balanced*s.Gravity.Len() && !in.Carried &&
		(b.Force != geom.Vec3{} || (in.LinearDrag > 0 || end.Velocity == geom.Vec3{}) && (in.AngularDrag > 0 || end.Spin == geom.Vec3{}))
}

// Glide takes a kinematic body through a step.
func (b *Body) Glide(out *Advance, dt float64) {
	*out = Advance{Move: b.Velocity.Scale(dt), Rotation: geom.QuatFromRotationVector(b.Spin.Scale(dt)).Mul(b.Rotation), Velocity: b.Velocity, Spin: b.Spin}
	out.Travel = out.Move.Len() + float64(b.Spin.Len()*dt*b.TurnRadius)
}

// Take ends a step of length dt. If the numbers overflowed, it stops the body where it is and returns false.
func (b *Body) Take(a *Advance, dt float64) (finite bool) {
	if finite = a.Move.Add(a.Velocity).Add(a.Spin).IsFinite() && a.Rotation.IsFinite() && a.Travel < 1e300; !finite {
		*a = Advance{Rotation: b.Rotation}
	}
	move, rotation, before := Shortened(a.Move, 2*limits.MaxSpeed*dt), Normalized(a.Rotation), b.Rotation
	b.CenterAt(b.Center.Add(move), rotation)
	if velocity := Shortened(a.Velocity, limits.MaxSpeed); a.Momentum == (geom.Vec3{}) || a.Spin.LenSq() > limits.MaxSpin*limits.MaxSpin {
		b.SetVelocities(velocity, Shortened(a.Spin, limits.MaxSpin))
	} else {
		b.Velocity, b.Spin, b.Momentum = velocity, a.Spin, a.Momentum
	}
	b.Force, b.Torque = geom.Vec3{}, geom.Vec3{}
	b.LastMove, b.held, b.Travel = Single(move), a.Held, b.Travel+a.Travel

	b.rest(a, move, rotation.Mul(before.Inverse()), dt)
	return finite
}

// rest counts the time for which a body has kept near one pose. A limit on speed alone would freeze one that is slowly turning back.
func (b *Body) rest(a *Advance, move geom.Vec3, step geom.Quat, dt float64) {
	limit, speed := fmath.Clamp(b.OuterRadius/2, 0, tuning.SleepSpeed), b.Velocity.Len()+float64(b.Spin.Len()*b.OuterRadius)
	if a.Rocking != nil {
		limit = a.Rocking.Speed
	}
	if a.Rest == 0 || b.NoSleep || speed >= limit {
		b.Rouse()
		return
	}
	offset, turn := Double(b.restMove).Add(move), Double(b.restTurn).AddScaled(geom.Vec3{X: step.X, Y: step.Y, Z: step.Z}, 2*step.W)
	near := offset.Len()+float64(turn.Len()*b.OuterRadius) < a.Rest*limit/tuning.SleepSpeed
	if a.Rocking != nil {
		if near = offset.Len() < max(tuning.RockingRadius, a.Rocking.Reach*b.OuterRadius); max(speed, move.Len()/dt) > a.Rest/tuning.SleepTime {
			dt *= tuning.SleepTime / a.Rocking.Time
		}
	}
	if near {
		b.restMove, b.restTurn, b.idle = Single(offset), Single(turn), b.idle+float32(dt)
	} else {
		b.Rouse()
	}
}
