package direct

import (
	"github.com/scree3d/scree/internal/motion/newton"
)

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
