package direct

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// guess starts a substep from the last forces.
func (l *link) guess(h float64) {
	for i := range l.rules {
		c := &l.coordinates[i]
		c.holding, c.driving = float64(l.load.Holding[i])*h/2, float64(l.load.Driving[i])*h/2
	}
}

// addMeanLinks adds the joints' rows to a substep's first solve, and their part to the bodies' masses.
func (s *Stepper) addMeanLinks(h float64) {
	s.linkRows = s.linkRows[:0]
	for i := range s.links {
		s.average(&s.links[i])
	}
	s.stiffen(h)
	for i := range s.links {
		l := &s.links[i]
		reel := joint.ClosingSpeed(&s.members[l.bodies[0]].Body, &s.members[l.bodies[1]].Body, h) * h
		for k := range l.rules {
			s.addMeanHold(l, k, h, reel)
		}
		for k := range l.rules {
			if rule := &l.rules[k]; rule.Armature > 0 {
				s.addRow(l, k, midway, weighs, rule.Armature).Target += l.coordinates[k].startRate
			}
		}
		s.addMeanDrives(l, h)
		s.steadyRope(l, h)
	}
}

// average finds the Jacobians that are midway between now and next. A body's spin is carried
// round with it, so the angular part is averaged in its own axes.
func (s *Stepper) average(l *link) {
	if l.Kind == joint.Coupling {
		return
	}
	first, last, mean := l.at(now), l.at(next), l.at(midway)
	for side, place := range l.bodies {
		m := &s.members[place]
		back := geom.IdentityMat3()
		if int(place) < s.dynamic && m.Locked&body.LockedTurns == 0 {
			back = m.turn.Inverse().Mat3()
		}
		mean.Arms[side] = first.Arms[side].Lerp(last.Arms[side], 0.5)
		for k := range l.rules {
			from, to, out := &first.Coordinates[k].Jacobians[side], &last.Coordinates[k].Jacobians[side], &mean.Coordinates[k].Jacobians[side]
			angular := newton.Angular(to)
			out[0], out[1], out[2] = (from[0]+to[0])/2, (from[1]+to[1])/2, (from[2]+to[2])/2
			out[3], out[4], out[5] = (from[3]+back.X.Dot(angular))/2, (from[4]+back.Y.Dot(angular))/2, (from[5]+back.Z.Dot(angular))/2
		}
	}
}

// addMeanHold adds the rows that keep a coordinate within its bounds at the end of the substep.
// An error closes in about a step, by no more than reel in a substep.
func (s *Stepper) addMeanHold(l *link, k int, h, reel float64) {
	rule := &l.rules[k]
	if rule.Low < -math.MaxFloat64 && rule.High > math.MaxFloat64 {
		return
	}
	if rule.Angular {
		reel = tuning.SeparatingTurn
	}
	start, end, rate, held := s.valueOf(l, k, now), s.valueOf(l, k, next), s.rateOf(l, k, midway), l.coordinates[k].holding
	mended := func(bound float64) float64 { return start + fmath.Clamp((bound-start)*h/s.Length, -reel, reel) }
	if rule.Locked() {
		r := s.addRow(l, k, midway, holds, 0)
		r.Stiffness *= h / s.Length
		r.Target, r.Impulse = r.Target+rate+(mended(rule.Low)-end)/h, held
		return
	}
	if rule.Low > -math.MaxFloat64 {
		r := s.addLimit(l, k, midway, holds, h)
		r.Target, r.Impulse = r.Target+rate+(min(rule.Low, mended(rule.Low))-end)/h, max(held, 0)
	}
	if rule.High < math.MaxFloat64 {
		r := s.addLimit(l, k, midway, holdsBack, h)
		r.Target, r.Impulse = r.Target+rate+(max(rule.High, mended(rule.High))-end)/h, min(held, 0)
	}
}

// addLimit adds a row that can push one way. It is far stiffer than any spring that drives the coordinate.
func (s *Stepper) addLimit(l *link, k int, when stage, role role, h float64) *newton.Row {
	rule, stiffness := &l.rules[k], 0.0
	if spring := tuning.Rigidity * h * (float64(rule.Stiffness*h) + rule.Damping); spring > s.stiffness(s.lengthOf(l, k)) {
		stiffness = spring
	}
	r := s.addRow(l, k, when, role, stiffness)
	if r.Rigid = true; role == holds {
		r.Low = 0
	} else {
		r.High = 0
	}
	return r
}

// addMeanDrives adds a joint's motors, springs and friction. A spring acts from where it is midway.
func (s *Stepper) addMeanDrives(l *link, h float64) {
	for k := 0; k < len(l.rules); k += max(l.rules[k].Width, 1) {
		for i := k; i < k+l.rules[k].Width; i++ {
			rule, value := &l.rules[i], s.valueOf(l, i, now)
			var r *newton.Row
			if rule.Exact() { // it stops at a limit, which it could otherwise strain against without bound
				r = s.addRow(l, i, midway, drives, 0)
				r.Target, r.Rigid = r.Target+fmath.Clamp(rule.Speed, min((rule.Low-value)/h, 0), max((rule.High-value)/h, 0)), true
			} else {
				drag := float64(rule.Stiffness*h/2) + rule.Damping
				r = s.addRow(l, i, midway, drives, drag*h/2)
				r.Target += (float64(rule.Damping*rule.Speed) + float64(rule.Stiffness*(rule.Target-value))) / drag
			}
			r.Impulse = l.coordinates[i].driving
		}
		s.boundDrive(l, k, h/2)
	}
}

// boundDrive bounds the rows just added for a drive, if any, to what it can give in a time. Even one with no
// limit gets a bound, far beyond what would move the island, so that it gives way to what is rigid.
func (s *Stepper) boundDrive(l *link, k int, time float64) {
	rule := &l.rules[k]
	if rule.Width == 0 {
		return
	}
	bound := rule.MaxForce * time
	if rule.MaxForce == 0 {
		if bound = newton.Unbounded; rule.Exact() {
			length, speed := s.lengthOf(l, k), 0.0
			for i := k; i < k+rule.Width; i++ {
				speed += math.Abs(l.rules[i].Speed) + math.Abs(l.coordinates[i].startRate)
			}
			bound = (float64(s.mass*length*length) + rule.Armature) * (float64(tuning.MotorAcceleration*time/length) + float64(tuning.MotorRatio*speed))
		}
	}
	if rule.Width > 1 {
		s.problem.Bundle(rule.Width, min(bound, 1e150))
		return
	}
	r := &s.problem.Rows[len(s.problem.Rows)-1]
	r.Low, r.High = -bound, bound
}

func (s *Stepper) readMeanLinks() {
	for i := range s.links {
		l := &s.links[i]
		for k := range l.rules {
			l.coordinates[k].holding, l.coordinates[k].driving = 0, 0
		}
	}
	for _, lr := range s.linkRows {
		r, c := &s.problem.Rows[lr.row], &lr.link.coordinates[lr.coordinate]
		switch lr.role {
		case holds, holdsBack:
			c.holding += fmath.Clamp(r.Impulse, r.Low, r.High)
		case drives:
			c.driving, c.wanted = r.Impulse, r.Stiffness*(r.Target-s.problem.Rate(r))
		}
	}
}

// keepMeanLoads ends the first solve for a joint.
func (s *Stepper) keepMeanLoads(l *link, h float64) {
	for k := range l.rules {
		c := &l.coordinates[k]
		c.meanRate = s.rateOf(l, k, midway)
		l.load.Holding[k], l.load.Driving[k] = float32(2*c.holding/h), float32(2*c.driving/h)
		s.addLoad(l, k, midway, 2*(c.holding+c.driving))
	}
}
