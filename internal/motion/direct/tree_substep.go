package direct

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

func (s *Stepper) coordinateOf(l *link) int32 { return s.tree.Links[l.branch].First }

// spring returns the impulse of a soft drive through half a substep, were the mean rate zero, and how much each unit of that rate takes off.
func (s *Stepper) spring(l *link, rule *joint.Rule, h float64) (impulse, weight float64) {
	pull := float64(rule.Damping*rule.Speed) + float64(rule.Stiffness*(rule.Target-s.tree.Links[l.branch].Position))
	return float64(pull * h / 2), float64((float64(rule.Stiffness*h/2) + rule.Damping) * h / 2)
}

// weighTree finds the masses and forces midway through a substep, and the mean rates that they give if no row acts.
// Springs and dampers are part of the masses, except for a motor that is at its limit.
func (s *Stepper) weighTree(h float64) bool {
	t := &s.tree
	t.Place(t.means, h/2)
	t.Move(t.means)
	t.Weigh(t.forces)
	table.Zero(&t.bases, len(t.Links))
	t.blocks = t.blocks[:0]
	for i, force := range t.forces {
		t.free[i], t.added[i] = force*h/2, 0
	}
	for i := range s.links {
		l := &s.links[i]
		if l.branch == unplaced {
			continue
		}
		at := s.coordinateOf(l)
		t.added[at] = l.Armature
		for _, k := range l.springs {
			if k == 0 && l.saturation != 0 {
				t.free[at] += float64(l.saturation * l.Motor.MaxForce * h / 2)
				continue
			}
			impulse, weight := s.spring(l, &l.rules[k], h)
			t.free[at], t.added[at] = t.free[at]+impulse-float64(weight*t.rates[at]), t.added[at]+weight
		}
	}
	if !t.opening.Set(&t.Forest, t.added) {
		return false
	}
	t.opening.PlainForces(t.free)
	return true
}

// springsAllow returns the longest substep for the springs that can swing, with what they carry held or free.
func (s *Stepper) springsAllow() float64 {
	squared := 0.0
	for i := range s.links {
		l := &s.links[i]
		if rule := &l.rules[0]; l.branch != unplaced && rule.Stiffness > 0 {
			at := s.coordinateOf(l)
			held, free := s.tree.Mass(at)+rule.Armature, s.tree.opening.Mass(at)-s.tree.added[at]+rule.Armature
			if critical := rule.Damping * rule.Damping / (4 * rule.Stiffness); critical < held {
				squared = max(squared, rule.Stiffness/max(free, critical))
			}
		}
	}
	return max(tuning.SpringPhase/math.Sqrt(squared), s.Length/float64(4*s.Substeps))
}

// findTreeMeans is the first solve. It is repeated until the motors agree on their limits, and the guess at the means was near.
func (s *Stepper) findTreeMeans(h float64) bool {
	const mostIterations, exactness, floor = 6, 0.01, 0.005
	t := &s.tree
	for iteration := 1; ; iteration++ {
		s.beginTree(t.rates)
		s.addContacts(h, opening)
		if !s.addTreeLinks(h, opening) {
			return false
		}
		s.solveTree(t.scratch)
		change, fastest := 0.0, 0.0
		for i, mean := range t.scratch[:t.Size()] {
			change, fastest, t.means[i] = change+math.Abs(mean-t.means[i]), fastest+math.Abs(mean), mean
		}
		looks := s.looks
		if !(change*h*s.extent < tuning.ContactMargin(0)/8) { // the manifolds may not have reached so far
			if s.takeTreeMeans(); !(s.fit(h)*1.5 >= h && fastest*h < float64(t.Size())*tuning.JointedTurn) {
				return false
			}
			s.cover(h)
			s.guessMeans(0)
		}
		if s.motorsAgree(h) && s.looks == looks && change <= float64(exactness*fastest)+float64(floor*float64(t.Size())) {
			return true
		}
		if iteration == mostIterations || !s.weighTree(h) {
			return false
		}
	}
}

// motorsAgree notes what the springs gave, and reports whether the right ones were taken to be at their limits.
func (s *Stepper) motorsAgree(h float64) bool {
	agree := true
	for i := range s.links {
		l := &s.links[i]
		for _, k := range l.springs {
			rule, c := &l.rules[k], &l.coordinates[k]
			impulse, weight := s.spring(l, rule, h)
			if c.driving = impulse - float64(weight*s.tree.means[s.coordinateOf(l)]); k > 0 || rule.MaxForce == 0 {
				continue
			}
			most, before := rule.MaxForce*h/2, l.saturation
			switch {
			case before == 0 && math.Abs(c.driving) > most:
				l.saturation = math.Copysign(1, c.driving)
			case before*c.driving < most:
				l.saturation = 0
			default:
				c.driving = before * most
			}
			agree = agree && l.saturation == before
		}
	}
	return agree
}

// takeTreeMeans gives the members the velocities of the mean rates.
func (s *Stepper) takeTreeMeans() {
	t := &s.tree
	t.Move(t.means)
	for i, at := range t.linkOf {
		l, mean := &t.Links[at], &s.members[i].mean
		mean[0], mean[1], mean[2], mean[3], mean[4], mean[5] = l.Velocity.X, l.Velocity.Y, l.Velocity.Z, l.Spin.X, l.Spin.Y, l.Spin.Z
	}
}

// moveTree carries the bodies through a substep, and reports whether the joints kept within their limits.
func (s *Stepper) moveTree(h float64) bool {
	t := &s.tree
	s.readContacts(h, opening)
	s.carryGaps(h)
	s.readTreeRows(opening)
	s.pass(h)
	t.Advance(t.means, h)
	s.takeTreeMeans()
	for i := range s.members {
		m := &s.members[i]
		if i >= s.dynamic {
			s.glide(&m.Body, m, s.time)
			continue
		}
		l := &t.Links[t.linkOf[i]]
		s.carry(m, l.Frame.Position.Sub(m.Center.Sub(t.origin)), l.Rotation, float64(l.Spin.Len()*h))
	}
	for i := range s.links {
		if l := &s.links[i]; l.branch != unplaced {
			if position := t.Links[l.branch].Position; !(position > l.rules[0].Low-tuning.TreeGap && position < l.rules[0].High+tuning.TreeGap) {
				return false
			}
		}
	}
	return true
}

// findTreeRates is the second solve. The rates change as much again, but for the dampers, as in addEndDrive, and the rows act afresh.
func (s *Stepper) findTreeRates(h float64) bool {
	t := &s.tree
	clear(t.added)
	clear(t.forces)
	for i := range s.links {
		l := &s.links[i]
		if l.branch == unplaced {
			continue
		}
		at, weight := s.coordinateOf(l), 0.0
		for _, k := range l.springs {
			if k > 0 || l.saturation == 0 {
				weight += float64(l.rules[k].Damping * h / 2)
			}
		}
		decay := weight / max(t.opening.Mass(at)-weight, 1e-9*weight, 1e-300)
		l.lateness = weight * decay / (3 + decay)
		t.added[at], t.forces[at] = l.lateness+l.Armature, l.lateness*(t.rates[at]-t.means[at])
	}
	if !t.closing.Set(&t.Forest, t.added) {
		return false
	}
	t.closing.PlainForces(t.forces)
	t.closing.Rates(t.forces)
	for i, rate := range t.rates {
		t.forces[i] += float64(2*t.means[i]) - rate
	}
	for i := range t.free { // what the first solve's rows gave
		b := &s.problem.Bodies[i/6]
		t.free[i] = (b.Free[i%6] - b.Velocity[i%6]) * t.scale
	}

	s.coverNext(h)
	s.beginTree(t.forces)
	t.lead = h / 2
	if s.addContacts(h, closing); !s.addTreeLinks(h, closing) {
		return false
	}
	s.solveTree(t.scratch)
	s.readContacts(h, closing)
	s.readTreeRows(closing)
	for i, rate := range t.scratch[:t.Size()] {
		t.forces[i], t.rates[i] = rate-t.rates[i], rate
	}
	t.Transmit(t.forces, h)
	s.keepTreeLoads(h)
	copy(t.means, t.rates)
	s.takeTreeMeans()
	for i := range s.dynamic {
		m := &s.members[i]
		m.Velocity, m.Spin, m.spinRate = newton.Linear(&m.mean), newton.Angular(&m.mean), geom.Vec3{}
	}
	return s.finite()
}

// keepTreeLoads ends a substep for the joints. Along its own coordinate each bears what its drives and limits gave.
func (s *Stepper) keepTreeLoads(h float64) {
	t := &s.tree
	for i := range s.links {
		l := &s.links[i]
		own, along := l, 0.0
		if l.Kind == joint.Coupling {
			own = &s.links[l.tied[1]]
		}
		branch := &t.Links[own.branch]
		if len(l.springs) > 0 && l.Kind != joint.Coupling {
			l.coordinates[l.springs[len(l.springs)-1]].driving -= float64(l.lateness * (t.rates[branch.First] - t.means[branch.First]) / 2)
		}
		for k := range l.rules {
			c := &l.coordinates[k]
			if k > 0 { // what a lock bore when the island last went by bodies
				c.holding = 0
			}
			if l.rules[k].Width == 0 { // what a motor gave before it was taken away
				c.driving = 0
			}
			l.load.Holding[k], l.load.Driving[k], along = float32(2*c.holding/h), float32(2*c.driving/h), along+float64(2*(c.holding+c.driving))
		}
		var impulse, twist geom.Vec3
		if l.Kind != joint.Coupling {
			impulse, twist = branch.Transmitted()
		}
		if own.Kind == joint.Slider {
			impulse = impulse.AddScaled(branch.Axis, along-impulse.Dot(branch.Axis))
		} else {
			twist, own.at(now).Angle = twist.AddScaled(branch.Axis, along-twist.Dot(branch.Axis)), branch.Position
		}
		if l.Kind == joint.Slider && branch.Sign < 0 { // it is wanted about the second body's anchor
			twist = twist.Add(branch.Axis.Cross(impulse).Scale(branch.Position))
		}
		l.load.Force, l.load.Torque = l.load.Force.AddScaled(impulse, branch.Sign), l.load.Torque.AddScaled(twist, branch.Sign)
	}
}
