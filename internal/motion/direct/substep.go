package direct

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// integrate takes the loaded island through the step, and keeps the results.
func (s *Stepper) integrate() {
	s.Collider.SetDetailed(true)
	defer s.Collider.SetDetailed(false)
	table.Resize(&s.problem.Bodies, s.dynamic)
	for i := range s.dynamic {
		s.weigh(&s.members[i])
	}
	s.measure(now, false)
	longest := s.longestSubstep()
	// trusted is how long a substep the joints' iteration has lately converged on.
	trusted := longest
	for s.time < s.Length && s.finite() && !s.yielded {
		s.guessMeans(0)
		h := s.fit(s.evenly(min(longest, trusted, s.bodiesAllow())))
		if s.resolveImpacts() {
			h = s.fit(s.evenly(min(longest, trusted, s.bodiesAllow())))
		}
		s.noteStartRates()
		s.cover(h)
		s.foresee(h)
		h, trusted = s.settleSubstep(s.untilBounce(h), trusted)
		s.move(h)
		s.findVelocities(h, min(longest, trusted, s.left()))
		s.separate(h)
	}
	if s.yielded {
		s.yield()
	} else {
		s.keepResults()
	}
}

func (s *Stepper) finite() bool {
	for i := range s.dynamic {
		if m := &s.members[i]; !m.Velocity.Add(m.Spin).Add(m.Center).IsFinite() {
			return false
		}
	}
	return true
}

// settleSubstep finds the mean velocities for a substep of length h, or for a shorter one if they
// show that it was too long. It returns the length, and a new one to trust.
func (s *Stepper) settleSubstep(h, trusted float64) (float64, float64) {
	const (
		mostTries = 12
		// leeway keeps a substep that is only a little too long.
		leeway = 1.5
		growth = 1.25
	)
	for try := 1; ; try++ {
		converged := s.findMeans(h)
		if try == mostTries || s.fliesAsForeseen() {
			break
		}
		if !converged && h > s.shortest() {
			trusted = max(h/2, s.shortest())
			h = min(s.evenly(trusted), h)
			continue
		}
		looks := s.looks
		if allowed := s.fit(min(h, leeway*s.bodiesAllow())); allowed*leeway < h || allowed < h && s.bodiesAllow()*leeway < h {
			if shorter := s.evenly(min(allowed, s.bodiesAllow())); shorter < h {
				h = shorter
				continue
			}
		}
		if s.cover(h); s.looks == looks {
			break
		}
	}
	return h, trusted * growth
}

// fliesAsForeseen reports whether nothing but the acceleration that fit allowed for has changed the mean velocities.
func (s *Stepper) fliesAsForeseen() bool {
	m := &s.members[0]
	return s.dynamic == 1 && len(s.problem.Rows) == 0 && !m.supported && !m.floats && m.influence.Torque == geom.Vec3{}
}

// shortest returns the length under which a substep is not cut for the sake of joints.
func (s *Stepper) shortest() float64 {
	if s.sweeps {
		return s.Length / float64(4*s.Substeps)
	}
	return s.Length / float64(max(min(tuning.MostSubsteps, tuning.JointWork/s.dynamic), 4*s.Substeps))
}

// shortestForContacts is shortest for the sake of contacts, whose points reach further in a longer substep and so still hold.
func (s *Stepper) shortestForContacts() float64 {
	return s.Length / float64(max(min(tuning.MostSubsteps, tuning.ContactWork/(s.dynamic*s.dynamic)), s.Substeps/2, 1))
}

// evenly returns the longest substep up to a limit that divides the rest of the step.
func (s *Stepper) evenly(limit float64) float64 {
	left := s.Length - s.time
	if !(limit < left) {
		return left
	}
	return left / math.Ceil(left/max(limit, s.shortest())-1e-9)
}

// longestSubstep is what the world's setting and the island's springs allow.
func (s *Stepper) longestSubstep() float64 {
	count, forced := float64(s.Substeps), s.sweeps
	for i := range s.dynamic {
		forced = forced || s.members[i].driven
	}
	s.begin()
	s.linkRows = s.linkRows[:0]
	for i := range s.links {
		if rate, sprung := s.springRate(&s.links[i]); sprung {
			count, forced = max(count, min(float64(rate*s.Length)/tuning.SpringPhase, float64(4*s.Substeps))), true
		}
	}
	if !forced { // rigid rows gain nothing from substeps, so the default of four is one
		count /= 4
	}
	return s.Length / math.Ceil(count)
}

// jointedTurn returns the most that a jointed body should turn in a substep. A small mechanism that
// touches nothing may run for minutes with no loss to hide an error in, and can afford less.
func (s *Stepper) jointedTurn() float64 {
	if s.dynamic >= tuning.SmallMechanism || slices.ContainsFunc(s.pairs, func(p pair) bool { return len(p.found) > 0 }) {
		return tuning.JointedTurn
	}
	return tuning.JointedTurn * float64(s.dynamic) / tuning.SmallMechanism
}

// bodiesAllow returns the longest substep for the bodies' turning and bobbing.
func (s *Stepper) bodiesAllow() float64 {
	rate, turn := 0.0, s.jointedTurn()
	for i := range s.members {
		switch m := &s.members[i]; {
		case i >= s.dynamic && len(s.links) > 0:
			rate = max(rate, m.OutlineSpin(m.Spin).Len()/turn)
		case m.jointed:
			rate = max(rate, newton.Angular(&m.mean).Len()/turn)
		}
	}
	for i := 0; i < s.dynamic && s.Surroundings.Water.Density > 0; i++ {
		rate = max(rate, s.bobbingRate(&s.members[i])/tuning.SpringPhase)
	}
	return 1 / rate
}

func (s *Stepper) bobbingRate(m *member) float64 {
	left := s.Length - s.time
	rate := s.Surroundings.BobbingRate(&m.Body, (m.Velocity.Len()+float64(m.influence.Acceleration.Len()*left))*left)
	m.floats = rate > 0
	return rate
}

// kick returns a body's velocities after its surroundings have acted for a time.
func (s *Stepper) kick(m *member, velocity, spin geom.Vec3, time float64) newton.Vec6 {
	in := m.influence
	if m.floats {
		in.SlowBobbing(2 * time * s.bobbingRate(m))
	}
	kept, coasting := body.Decay(in.LinearDrag, time)
	velocity = velocity.Scale(kept).AddScaled(in.Acceleration, coasting)
	if kept, coasting = body.Decay(in.AngularDrag, time); in.Torque != (geom.Vec3{}) {
		return newton.Join(velocity, spin.Scale(kept).AddScaled(m.plain.InverseInertia.MulVec(in.Torque), coasting))
	}
	return newton.Join(velocity, spin.Scale(kept))
}

// guessMeans guesses the mean velocities through a substep.
func (s *Stepper) guessMeans(h float64) {
	for i := range s.dynamic {
		m := &s.members[i]
		if m.jointed {
			m.mean = newton.Join(m.Velocity, m.Spin.AddScaled(m.spinRate, h/2))
		} else {
			m.mean = newton.Join(m.Velocity, m.Spin)
		}
	}
}

// findMeans is the first solve. The joints' directions depend on its answer, so it is repeated until
// they hold still; it reports whether they did.
func (s *Stepper) findMeans(h float64) (converged bool) {
	s.guessMeans(h)
	for i := range s.dynamic {
		m := &s.members[i]
		m.kicked = s.kick(m, m.Velocity, m.Spin, h/2)
	}
	if s.beginMeans(); len(s.links) == 0 {
		s.findLooseMeans(h)
		return true
	}
	s.addContacts(h, opening)

	const mostIterations, exactness, floor = 8, 2e-4, 2e-3
	contactRows, last := len(s.problem.Rows), math.Inf(1)
	for i := range s.links {
		s.links[i].guess(h)
	}
	for iteration := 1; ; iteration++ {
		s.lookAhead(h)
		s.problem.Truncate(contactRows)
		s.problem.HoldFriction = iteration > 1 && !s.sweeps
		s.addMeanLinks(h)
		s.solveUnlessCrushing(h)
		s.readMeanLinks()
		change, turn := s.keepMeans(h)
		if converged = change <= float64(exactness*turn)+float64(floor*h) || s.sweeps && iteration > 1; converged {
			break
		}
		if iteration == mostIterations || h > s.shortest() && (iteration > 2 && change > 0.7*last || turn > 4*tuning.JointedTurn) {
			break
		}
		last = change
	}
	return converged
}

// findLooseMeans is the first solve where there are no joints. It first tries without the points that seem to stay open.
func (s *Stepper) findLooseMeans(h float64) {
	s.sparing = true
	s.addContacts(h, opening)
	s.sparing = false
	s.solveUnlessCrushing(h)
	if s.keepMeans(h); s.sparedStayOpen(h) {
		return
	}
	s.guessMeans(h)
	s.beginMeans()
	s.addContacts(h, opening)
	s.solveUnlessCrushing(h)
	s.keepMeans(h)
}

func (s *Stepper) beginMeans() {
	s.begin()
	for i := range s.dynamic {
		s.problem.Bodies[i].Free = s.members[i].kicked
	}
}

// keepMeans takes the problem's answer. It returns the most that this changed a jointed body's
// turn in the substep, and the greatest such turn.
func (s *Stepper) keepMeans(h float64) (change, turn float64) {
	for i := range s.dynamic {
		m, answer := &s.members[i], &s.problem.Bodies[i].Velocity
		if m.jointed {
			spin := newton.Angular(answer)
			change, turn = max(change, spin.DistSq(newton.Angular(&m.mean))), max(turn, spin.LenSq())
		}
		m.mean = *answer
	}
	return math.Sqrt(change) * h, math.Sqrt(turn) * h
}

// lookAhead puts each jointed body where its mean velocity takes it, and measures the joints there.
func (s *Stepper) lookAhead(h float64) {
	for i := range s.members {
		switch m := &s.members[i]; {
		case i >= s.dynamic:
			s.glide(&m.ahead, m, s.time+h)
		case m.jointed:
			m.turn = m.turnIn(h)
			m.ahead.CenterAt(m.Center.AddScaled(newton.Linear(&m.mean), h), body.Normalized(m.turn.Mul(m.Rotation)))
		}
	}
	s.measure(next, true)
}

// turnIn returns how a jointed body turns in a substep. It is Cayley's rotation, under which
// an arm's end moves by just the mean of its velocities at the start and the end.
func (m *member) turnIn(h float64) geom.Quat {
	half := newton.Angular(&m.mean).Scale(h / 2)
	return body.Normalized(geom.Quat{X: half.X, Y: half.Y, Z: half.Z, W: 1})
}

// glide puts an immovable member where it is at a time within the step.
func (s *Stepper) glide(out *body.Body, m *member, time float64) {
	from := &s.Bodies.All[m.Slot()]
	if !from.Moves() {
		out.Center, out.Rotation, out.Frame = from.Center, from.Rotation, from.Frame
		return
	}
	out.CenterAt(from.Center.AddScaled(from.Velocity, time), body.Normalized(geom.QuatFromRotationVector(from.Spin.Scale(time)).Mul(from.Rotation)))
}

// move carries the bodies through a substep by their mean velocities, and gives them those that they would end it with
// if no row acted there.
func (s *Stepper) move(h float64) {
	s.readContacts(h, opening)
	s.carryGaps(h)
	s.findJointKicks(h)
	s.pass(h)
	for i := range s.members {
		m := &s.members[i]
		if i >= s.dynamic {
			s.glide(&m.Body, m, s.time)
			continue
		}
		velocity, spin := newton.Linear(&m.mean), newton.Angular(&m.mean)
		move, turn, rotation, swing := velocity.Scale(h), float64(spin.Len()*h), m.Rotation, m.OutlineSpin(spin).Len()
		switch {
		case m.jointed:
			// The joints' impulse comes again, and the spin is carried round with the body.
			m.spinRate, m.turn = spin.Sub(m.Spin).Scale(2/h), m.turnIn(h)
			velocity, spin = velocity.Add(newton.Linear(&m.kicked)), spin.Add(newton.Angular(&m.kicked))
			if rotation = m.turn.Mul(rotation); m.Locked&body.LockedTurns == 0 {
				spin = m.turn.Rotate(spin)
			}
		case turn == 0:
		case m.Locked&body.LockedTurns != 0:
			rotation = geom.QuatFromRotationVector(spin.Scale(h)).Mul(rotation)
		default:
			momentum := m.plain.Inertia.MulVec(spin)
			rotation, _ = m.Tumble(momentum, h)
			spin = m.SpinAt(rotation, momentum)
		}
		s.shift(m, move, rotation, float64(swing*h))
		m.mean = newton.Join(newton.Linear(&m.mean), m.meanSpinNow(spin))
		s.Surroundings.FindInfluence(&m.influence, m.withMeanVelocity(), m.driven, s.time)
		end := s.kick(m, velocity, spin, h/2)
		m.Velocity, m.Spin = newton.Linear(&end), newton.Angular(&end)
	}
	s.measure(next, false)
	for i := range s.links {
		s.links[i].present = 1 - s.links[i].present
	}
}

// pass moves the clock on by a substep.
func (s *Stepper) pass(h float64) {
	if s.substeps++; s.Length-s.time-h < 1e-9*s.Length {
		s.time = s.Length
	} else {
		s.time += h
	}
}

// left returns the rest of the step, or once that is over, the whole of the next.
func (s *Stepper) left() float64 {
	if s.time < s.Length {
		return s.Length - s.time
	}
	return s.Length
}

// meanSpinNow returns the mean spin as it is once the body has moved. A loose body's has changed with its turning.
func (m *member) meanSpinNow(flown geom.Vec3) geom.Vec3 {
	if m.jointed {
		return newton.Angular(&m.mean)
	}
	return flown
}

func (m *member) withMeanVelocity() *body.Body {
	m.Velocity, m.Spin = newton.Linear(&m.mean), newton.Angular(&m.mean)
	return &m.Body
}

// shift moves a dynamic member, whose outline turns by an angle on the way.
func (s *Stepper) shift(m *member, move geom.Vec3, rotation geom.Quat, swing float64) {
	s.carry(m, move, rotation, swing)
	s.weigh(m)
}

// carry is shift for a member whose masses are not in use.
func (s *Stepper) carry(m *member, move geom.Vec3, rotation geom.Quat, swing float64) {
	m.CenterAt(m.Center.Add(move), body.Normalized(rotation))
	s.poses++
	if m.travel += move.Len() + float64(swing*m.TurnRadius); m.Outruns(m.travel) {
		m.path = m.path.Union(m.pathBounds())
	}
}

// pathBounds holds a member. Only a compound's are worth making tight.
func (m *member) pathBounds() geom.Box {
	if m.Form.Convex() {
		return m.Form.QuickBounds(&m.Frame)
	}
	return m.Form.CloseBounds(&m.Frame)
}

// findJointKicks replaces each jointed body's kicked velocity with what its joints and its own
// spin added to that. It is what is left of the first solve without the contacts.
func (s *Stepper) findJointKicks(h float64) {
	if len(s.links) == 0 {
		return
	}
	for i := range s.dynamic {
		m := &s.members[i]
		kick := m.mean
		kick.AddScaled(&m.kicked, -1)
		m.kicked = kick
	}
	for i := range s.problem.Rows[:s.contactRows] {
		if r := &s.problem.Rows[i]; r.Impulse != 0 {
			for _, t := range s.problem.Terms(r) {
				m := &s.members[t.Body]
				response := m.plain.Response(&t.Jacobian)
				m.kicked.AddScaled(&response, -r.Impulse)
			}
		}
	}
	for i := range s.links {
		s.keepMeanLoads(&s.links[i], h)
	}
}

// findVelocities is the second solve. The next substep may be as long as ahead.
func (s *Stepper) findVelocities(h, ahead float64) {
	s.coverNext(ahead)
	s.begin()
	s.calmShivering()
	s.addContacts(h, closing)
	s.addEndLinks(h)
	s.solveUnlessCrushing(h)
	s.readContacts(h, closing)
	s.readEndLinks()
	s.keepVelocities()
}
