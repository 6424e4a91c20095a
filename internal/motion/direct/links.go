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

// link is a joint while it is being stepped.
type link struct {
	*joint.Joint
	bodies [2]int32
	// tied is the places among the links of a coupling's joints.
	tied  [2]int
	rules []joint.Rule
	// measurements holds the joint now and next, in turn, and then midway.
	measurements [3]joint.Measurement
	present      int
	coordinates  [joint.MostCoordinates]coordinate
	// load adds up impulses in Force and Torque, until the step is over.
	load joint.Load
}

// coordinate is what a substep's first solve leaves for its second.
type coordinate struct {
	// holding and driving are half the impulses of the substep, and wanted is driving before its bound.
	holding, driving, wanted float64
	// startRate and meanRate are those of the coordinate.
	startRate, meanRate float64
}

// stage is when within a substep a joint is measured.
type stage int

const (
	now stage = iota
	next
	midway
)

func (l *link) at(when stage) *joint.Measurement {
	if when == midway {
		return &l.measurements[midway]
	}
	return &l.measurements[l.present^int(when)]
}

// linkRow says what a row of the problem is to a joint.
type linkRow struct {
	link       *link
	coordinate int
	row        int
	role       role
}

type role uint8

const (
	holds     role = iota // a lock, or a lower limit
	holdsBack             // an upper limit, whose impulse is negative
	drives
	weighs // an armature
)

// measure measures every joint where the bodies are, or are about to be.
func (s *Stepper) measure(when stage, ahead bool) {
	for i := range s.links {
		if l := &s.links[i]; l.Kind != joint.Coupling {
			a, b := &s.members[l.bodies[0]], &s.members[l.bodies[1]]
			if ahead {
				l.Measure(l.at(when), &a.ahead, &b.ahead, l.at(now).Angle)
			} else {
				l.Measure(l.at(when), &a.Body, &b.Body, l.at(now).Angle)
			}
		}
	}
}

// valueOf returns a coordinate.
func (s *Stepper) valueOf(l *link, i int, when stage) float64 {
	if l.Kind == joint.Coupling {
		return s.valueOf(&s.links[l.tied[1]], 0, when) - float64(l.Mechanism.Ratio*s.valueOf(&s.links[l.tied[0]], 0, when))
	}
	return l.at(when).Coordinates[i].Value
}

// rateOf returns a coordinate's rate at the members' mean velocities.
func (s *Stepper) rateOf(l *link, i int, when stage) float64 {
	if l.Kind == joint.Coupling {
		return s.rateOf(&s.links[l.tied[1]], 0, when) - float64(l.Mechanism.Ratio*s.rateOf(&s.links[l.tied[0]], 0, when))
	}
	jacobians := &l.at(when).Coordinates[i].Jacobians
	return jacobians[0].Dot(&s.members[l.bodies[0]].mean) + jacobians[1].Dot(&s.members[l.bodies[1]].mean)
}

// lengthOf returns the length that turns a coordinate's rate into a speed.
func (s *Stepper) lengthOf(l *link, i int) float64 {
	if l.Kind == joint.Coupling {
		return s.lengthOf(&s.links[l.tied[1]], 0)
	}
	if l.rules[i].Angular {
		return s.extent
	}
	return 1
}

// addRow adds a row for a coordinate, with a target of zero. A stiffness of zero asks for a rigid one.
func (s *Stepper) addRow(l *link, i int, when stage, role role, stiffness float64) *newton.Row {
	given, armature := 0.0, l.rules[i].Armature
	if l.Kind == joint.Coupling {
		for side, scale := range [2]float64{-l.Mechanism.Ratio, 1} {
			tied := &s.links[l.tied[side]]
			armature += tied.Armature
			for end, place := range tied.bodies {
				var jacobian newton.Vec6
				jacobian.AddScaled(&tied.at(when).Coordinates[0].Jacobians[end], scale)
				given += s.addTerm(place, &jacobian)
			}
		}
	} else {
		jacobians := &l.at(when).Coordinates[i].Jacobians
		given = s.addTerm(l.bodies[0], &jacobians[0]) + s.addTerm(l.bodies[1], &jacobians[1])
	}
	length := s.lengthOf(l, i)
	if stiffness == 0 {
		stiffness = float64(s.stiffness(length)) + float64(tuning.Rigidity*armature)
	}
	s.linkRows = append(s.linkRows, linkRow{l, i, len(s.problem.Rows), role})
	r := s.problem.Add(stiffness, length)
	r.Target = -given
	return r
}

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

// stiffen gives each jointed body its gyroscopic torque, and the geometric stiffness of its joints:
// one that pulls on an arm resists the body's turning. That term is zero once the iteration
// has converged, but without it a light link under a heavy load would overshoot further each time.
func (s *Stepper) stiffen(h float64) {
	for i := range s.dynamic {
		s.members[i].stiffness = geom.Mat3{}
	}
	for i := range s.links {
		l := &s.links[i]
		if l.Kind == joint.Coupling {
			continue
		}
		for side, place := range l.bodies {
			if int(place) >= s.dynamic {
				continue
			}
			var wrench newton.Vec6
			for k := range l.rules {
				wrench.AddScaled(&l.at(midway).Coordinates[k].Jacobians[side], l.coordinates[k].holding+l.coordinates[k].driving)
			}
			m, arm, force := &s.members[place], l.at(now).Arms[side], newton.Linear(&wrench)
			pull := float64(max(force.Dot(arm), 0) * h / 2)
			across := arm.Unit()
			m.stiffness = m.stiffness.Add(geom.IdentityMat3().Scale(pull)).Sub(across.Outer(across).Scale(pull))
		}
	}
	for i := range s.dynamic {
		m, b := &s.members[i], &s.problem.Bodies[i]
		if !m.jointed || m.Locked&body.LockedTurns != 0 {
			continue
		}
		spin, inertia := newton.Angular(&m.mean), &m.plain.Inertia
		free := newton.Angular(&m.kicked).AddScaled(m.plain.InverseInertia.MulVec(inertia.MulVec(spin).Cross(spin)), h/2)
		b.Inertia, b.InverseInertia = m.plain.Inertia, m.plain.InverseInertia
		b.Free[3], b.Free[4], b.Free[5] = free.X, free.Y, free.Z
		if m.stiffness.Trace() > 1e-3*inertia.Trace() {
			b.Restrain(m.stiffness, spin)
		}
	}
}

// calmShivering is for the second solve. A link under so much tension that it shivers faster than a substep
// can follow would have its spin reversed at each one, for ever. It keeps to its mean spin instead.
func (s *Stepper) calmShivering() {
	for i := range s.dynamic {
		m := &s.members[i]
		if !m.jointed || m.Locked&body.LockedTurns != 0 {
			continue
		}
		if excess := 1 - m.plain.Inertia.Trace()/m.stiffness.Trace(); excess > 0 {
			turn := m.turn.Mat3()
			s.problem.Bodies[i].Restrain(turn.Mul(m.stiffness).Mul(turn.Transpose()).Scale(excess), newton.Angular(&m.mean))
		}
	}
}

// steadyRope is the geometric stiffness of a taut Distance, which resists moves across it.
func (s *Stepper) steadyRope(l *link, h float64) {
	c, length := &l.coordinates[0], l.at(now).Coordinates[0].Value
	if l.Kind != joint.Distance || len(l.rules) > 1 || !(length > 0) {
		return
	}
	a, b, arms := &s.members[l.bodies[0]], &s.members[l.bodies[1]], &l.at(now).Arms
	stiffness := -(c.holding + c.driving) * h / 2 / length
	if !(stiffness*(a.InverseMass+b.InverseMass) > 1e-2) {
		return
	}
	first, second := newton.Linear(&l.at(now).Coordinates[0].Jacobians[1]).Basis()
	for _, across := range [2]geom.Vec3{first, second} {
		onA, onB := newton.Join(across.Neg(), across.Cross(arms[0])), newton.Join(across, arms[1].Cross(across))
		given := s.addTerm(l.bodies[0], &onA) + s.addTerm(l.bodies[1], &onB)
		s.problem.Add(stiffness, 1).Target = onA.Dot(&a.mean) + onB.Dot(&b.mean) - given
	}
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

// addLoad counts an impulse along a coordinate towards what the joint did to its second body.
func (s *Stepper) addLoad(l *link, k int, when stage, impulse float64) {
	if impulse == 0 {
		return
	}
	from := l
	if l.Kind == joint.Coupling {
		from = &s.links[l.tied[1]]
	}
	if when != midway {
		l.load.Force, l.load.Torque = from.addWrench(l.load.Force, l.load.Torque, k, when, impulse)
		return
	}
	for _, when := range [2]stage{now, next} {
		l.load.Force, l.load.Torque = from.addWrench(l.load.Force, l.load.Torque, k, when, impulse/2)
	}
}

func (l *link) addWrench(force, torque geom.Vec3, k int, when stage, impulse float64) (geom.Vec3, geom.Vec3) {
	m := l.at(when)
	jacobian := &m.Coordinates[k].Jacobians[1]
	along := newton.Linear(jacobian)
	if along == (geom.Vec3{}) {
		return force, torque.AddScaled(newton.Angular(jacobian), impulse)
	}
	return force.AddScaled(along, impulse), torque
}

// atLimit reports which of its limits a coordinate is at, or has just been stopped by.
func (s *Stepper) atLimit(l *link, k int, holding float64) (low, high bool) {
	const slop = 1e-6
	rule, value := &l.rules[k], s.valueOf(l, k, now)
	return holding > 0 || value <= rule.Low+slop, holding < 0 || value >= rule.High-slop
}

// addEndLinks adds the joints' rows to a substep's second solve. It may take back what the first gave.
func (s *Stepper) addEndLinks(h float64) {
	s.linkRows = s.linkRows[:0]
	for i := range s.links {
		l := &s.links[i]
		for k := range l.rules {
			rule, c := &l.rules[k], &l.coordinates[k]
			s.addEndHold(l, k, 2*c.holding, c.holding, h)
			if rule.Armature > 0 {
				s.addRow(l, k, now, weighs, rule.Armature).Target += float64(2*c.meanRate) - c.startRate
			}
		}
		for k := 0; k < len(l.rules); k += max(l.rules[k].Width, 1) {
			if l.rules[k].Width > 0 && (l.rules[k].Exact() || l.rules[k].Damping > 0) {
				for i := k; i < k+l.rules[k].Width; i++ {
					s.addEndDrive(l, i, h)
				}
				s.boundDrive(l, k, h)
			}
		}
	}
}

// addEndHold adds the rows that keep a coordinate from leaving its bounds. Applied is the impulse that they have given so far.
func (s *Stepper) addEndHold(l *link, k int, applied, holding, h float64) {
	if l.rules[k].Locked() {
		s.addRow(l, k, now, holds, 0)
		return
	}
	low, high := s.atLimit(l, k, holding)
	if low {
		r := s.addLimit(l, k, now, holds, h)
		r.Applied, r.Impulse = max(applied, 0), max(applied, 0)
	}
	if high {
		r := s.addLimit(l, k, now, holdsBack, h)
		r.Applied, r.Impulse = min(applied, 0), min(applied, 0)
	}
}

func (s *Stepper) addEndDrive(l *link, k int, h float64) {
	rule, c := &l.rules[k], &l.coordinates[k]
	var r *newton.Row
	if rule.Exact() {
		r = s.addRow(l, k, now, drives, 0)
		if low, high := s.atLimit(l, k, c.holding); !(low && rule.Speed < 0 || high && rule.Speed > 0) {
			r.Target += rule.Speed
		}
		r.Rigid = true
	} else {
		// The midpoint rule would have a strong damper reverse the speed at each substep. This moves
		// as much of its work to the end as makes the speed decay as it should.
		r = s.addRow(l, k, now, drives, rule.Damping*h/2)
		decay := r.Stiffness / r.Mass
		r.Stiffness, r.Target, r.Center = r.Stiffness*decay/(3+decay), r.Target+c.meanRate, 2*c.wanted
	}
	r.Applied, r.Impulse = 2*c.driving, 2*c.driving
}

// addInstantLinks adds the joints' rows to a solve that takes no time, in which a finite force does nothing.
// For a move out of overlap, rotors' inertia does not matter either.
func (s *Stepper) addInstantLinks(moving bool) {
	s.linkRows = s.linkRows[:0]
	for i := range s.links {
		l := &s.links[i]
		for k := range l.rules {
			rule := &l.rules[k]
			s.addEndHold(l, k, 0, 0, 0)
			if rule.Armature > 0 && !moving {
				s.addRow(l, k, now, weighs, rule.Armature).Target += s.rateOf(l, k, now)
			}
		}
	}
}

// aimArmatures lets the rotors keep the speeds that the last solve left them with.
func (s *Stepper) aimArmatures() {
	for _, lr := range s.linkRows {
		if r := &s.problem.Rows[lr.row]; lr.role == weighs {
			r.Target = s.problem.Rate(r)
		}
	}
}

// armatureEnergy is the rotors' part of energyOfChange.
func (s *Stepper) armatureEnergy() (energy float64) {
	for _, lr := range s.linkRows {
		if r := &s.problem.Rows[lr.row]; lr.role == weighs {
			energy += r.Impulse * r.Impulse / r.Stiffness
		}
	}
	return energy
}

func (s *Stepper) readEndLinks() {
	for _, lr := range s.linkRows {
		if r := &s.problem.Rows[lr.row]; lr.role != weighs {
			s.addLoad(lr.link, lr.coordinate, now, r.Impulse-r.Applied)
		}
	}
}

// noteStartRates keeps the rates that the coordinates have as a substep starts.
func (s *Stepper) noteStartRates() {
	for i := range s.links {
		l := &s.links[i]
		for k := range l.rules {
			if rule := &l.rules[k]; rule.Armature > 0 || rule.Width > 0 {
				l.coordinates[k].startRate = s.rateOf(l, k, now)
			}
		}
	}
}

// linksAreStrained reports whether the velocities do not suit the joints, as after a blow from outside.
func (s *Stepper) linksAreStrained() bool {
	for i := range s.links {
		l := &s.links[i]
		for k := range l.rules {
			if l.rules[k].Locked() && math.Abs(s.rateOf(l, k, now))*s.lengthOf(l, k) > tuning.LoadedSpeed {
				return true
			}
		}
	}
	return false
}

// springRate returns the angular frequency of a joint's stiffest spring that is not overdamped, were it
// alone, and whether it has any spring or damper.
func (s *Stepper) springRate(l *link) (rate float64, sprung bool) {
	for k := range l.rules {
		rule := &l.rules[k]
		if rule.Width == 0 || rule.Exact() {
			continue
		}
		mass := s.addRow(l, k, now, drives, 0).Mass + rule.Armature
		if sprung = true; rule.Damping*rule.Damping < 4*rule.Stiffness*mass {
			rate = max(rate, math.Sqrt(rule.Stiffness/mass))
		}
	}
	return rate, sprung
}
