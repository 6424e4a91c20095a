package direct

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// bounces reports whether a point that closes at a speed would bounce.
func (t *touch) bounces(speed float64) bool { return t.Restitution > 0 && speed > tuning.BounceSpeed }

// strikes reports whether a point is bouncing now. It may be a hair's breadth early, which bounds the number of substeps.
func (s *Stepper) strikes(t *touch, k int, speed float64) bool {
	return t.bounces(speed) && float64(t.Gaps[k]) <= max(t.pair.slop, min(speed*s.shortestForContacts(), t.pair.allowance/8))
}

// untilBounce returns h, or the time until the first bounce if that is sooner.
func (s *Stepper) untilBounce(h float64) float64 {
	if float64(s.substeps)*s.shortestForContacts() > 2*s.Length || s.sweeps {
		return h
	}
	var t touch
	for i := range s.pairs {
		p := &s.pairs[i]
		for j := range p.found {
			if p.found[j].Restitution == 0 {
				continue
			}
			s.touchOf(&t, p, &p.found[j])
			falling := -s.falling(p).Dot(t.normal)
			for k := range t.Count() {
				gap, speed := float64(t.Gaps[k]), t.speed(k)
				if impact := math.Sqrt(float64(speed*speed) + float64(2*falling*gap)); gap > p.slop && t.bounces(impact) && speed+impact > 0 && !s.strikes(&t, k, speed) {
					h = min(h, 2*gap/(speed+impact))
				}
			}
		}
	}
	return h
}

// resolveImpacts gives the impulses that act at an instant, and reports whether there were any: those
// of bounces, and those that joints answer a blow with.
//
// A bounce is Poisson's: each point gives the impulse that stops the impact, and then a share of that again.
// A bouncy point that only touches is left out, and is struck in a later wave. So an impact passes along a row.
func (s *Stepper) resolveImpacts() (struck bool) {
	if s.substeps == 0 && s.linksAreStrained() {
		s.impact(false)
		struck = true
	}
	for wave := 0; wave < tuning.ImpactWaves+2*s.dynamic && s.anyStrikes(); wave++ {
		s.impact(true)
		struck = true
	}
	return struck
}

func (s *Stepper) anyStrikes() bool {
	s.smoothSeams()
	var t touch
	for i := range s.pairs {
		p := &s.pairs[i]
		for j := 0; j < len(p.found) && !p.crushed; j++ {
			if f := &p.found[j]; f.Restitution > 0 && p.impulse < float64(f.MaxImpulse())*float64(f.Count())*(1-1e-6) {
				s.touchOf(&t, p, f)
				for k := range t.Count() {
					if s.strikes(&t, k, t.speed(k)) {
						return true
					}
				}
			}
		}
	}
	return false
}

func (s *Stepper) impact(bouncing bool) {
	s.begin()
	var t touch
	for i := range s.pairs {
		p := &s.pairs[i]
		for j := range p.found {
			s.touchOf(&t, p, &p.found[j])
			for k := range t.Count() {
				speed := t.speed(k)
				if bouncing && s.strikes(&t, k, speed) || t.closed(k) && (t.Restitution == 0 || !t.bounces(speed) && (t.loaded(k, s.Length) || speed > tuning.LoadedSpeed)) {
					s.addPoint(&t, k, 0, speed, 0, geom.Vec3{}, true)
				}
			}
		}
	}
	s.addInstantLinks(false)
	s.solveUnlessCrushing(s.shortest())
	lost := s.keepImpact(1)
	if !bouncing {
		return
	}

	most := 0.0
	for i := range s.problem.Rows {
		s.problem.Rows[i].Center = 0
	}
	for i := range s.points {
		p := &s.points[i]
		r, restitution := &s.problem.Rows[p.row], float64(p.found.Restitution)
		r.High = max(r.High-r.Impulse, 0)
		r.Low, most = min(restitution*max(r.Impulse, 0), r.High), max(most, restitution)
	}
	for i := range s.problem.Rows {
		s.problem.Rows[i].Impulse = 0
	}
	for i := range s.dynamic {
		b := &s.problem.Bodies[i]
		b.Free = b.Velocity
	}
	s.aimArmatures()
	s.solve()
	// Where points are unequally bouncy, or jammed against each other, the rule could give back more than was lost.
	s.keepImpact(min(1, most*math.Sqrt(lost/(s.energyOfChange()+1e-300))))
}

// energyOfChange returns twice the kinetic energy of what the last solve did to the velocities.
func (s *Stepper) energyOfChange() (energy float64) {
	for i := range s.problem.Bodies {
		energy += s.problem.Bodies[i].Change()
	}
	return energy + s.armatureEnergy()
}

// keepImpact gives the bodies a share of the last solve's impulses, and returns energyOfChange.
func (s *Stepper) keepImpact(share float64) float64 {
	energy := s.energyOfChange()
	if share < 1 {
		for i := range s.problem.Bodies {
			b := &s.problem.Bodies[i]
			whole := b.Velocity
			whole.AddScaled(&b.Free, -1)
			b.Velocity.AddScaled(&whole, share-1)
		}
		for i := range s.problem.Rows {
			s.problem.Rows[i].Impulse *= share
		}
	}
	var t touch
	for i := range s.points {
		p := &s.points[i]
		s.touchOf(&t, p.pair, p.found)
		s.noteImpulse(&t, p)
	}
	s.readEndLinks()
	s.keepVelocities()
	return energy
}

// overlap returns the greatest depth that is to be undone.
func (s *Stepper) overlap() (depth float64) {
	for i := range s.pairs {
		p := &s.pairs[i]
		for j := range p.found {
			if f := &p.found[j]; float64(f.Nearest()) < -p.slop && f.MaxImpulse() >= solver.Unlimited {
				depth = max(depth, -float64(f.Nearest()))
			}
		}
	}
	return depth
}

// separate moves the bodies out of any overlap, at no more than the world's speed for that.
func (s *Stepper) separate(h float64) {
	s.releaseCrushed()
	depth := s.overlap()
	if depth == 0 {
		return
	}
	for i := range s.pairs {
		s.reach(&s.pairs[i], min(depth, s.PushSpeed*h))
	}
	s.smoothSeams()
	// Here a velocity stands for a move in the substep.
	s.begin()
	for i := range s.members {
		if s.members[i].mean = (newton.Vec6{}); i < s.dynamic {
			s.problem.Bodies[i].Free, s.problem.Bodies[i].Velocity = newton.Vec6{}, newton.Vec6{}
		}
	}
	s.addSeparations(h)
	s.addInstantLinks(true)
	s.solve()

	share := 1.0
	for i := range s.dynamic {
		m, v := &s.members[i], &s.problem.Bodies[i].Velocity
		turn := m.OutlineSpin(newton.Angular(v))
		if m.jointed {
			turn = newton.Angular(v)
		}
		share = min(share, s.PushSpeed/newton.Linear(v).Len(), tuning.SeparatingTurn/(turn.Len()*h))
	}
	for i := range s.points {
		p := &s.points[i]
		p.found.Gaps[p.k] += float32(share * h * s.problem.Rate(&s.problem.Rows[p.row]))
	}
	for i := range s.members {
		m := &s.members[i]
		if m.mean = newton.Join(m.Velocity, m.Spin); i < s.dynamic && share > 0 {
			v := &s.problem.Bodies[i].Velocity
			turn := newton.Angular(v).Scale(share * h)
			rotation := geom.QuatFromRotationVector(turn)
			if m.Locked&body.LockedTurns == 0 { // left as it is, a rod's spin about its length would become a violent one across it
				m.Spin = rotation.Rotate(m.Spin)
			}
			s.shift(m, newton.Linear(v).Scale(share*h), rotation.Mul(m.Rotation), m.OutlineSpin(turn).Len())
		}
	}
	s.measure(now, false)
}

// addSeparations adds a row for each point, which opens an overlap and keeps a gap from becoming one. They are springs,
// as they may not all be able to hold; a kinematic body's are weak, so that it presses nothing through the level.
func (s *Stepper) addSeparations(h float64) {
	var t touch
	for i := range s.pairs {
		p := &s.pairs[i]
		for j := range p.found {
			if s.touchOf(&t, p, &p.found[j]); t.MaxImpulse() < solver.Unlimited {
				continue
			}
			stiffness := s.stiffness(1)
			if p.crushed {
				stiffness = t.b.Mass.Mass
			}
			for k := range t.Count() {
				s.points = append(s.points, point{pair: p, found: t.Found, k: k, row: len(s.problem.Rows)})
				gap := float64(t.Gaps[k])
				if gap < 0 {
					gap = min(gap+float64(p.slop/4), 0)
				}
				r := s.addAlong(&t, t.arm(k), t.normal, stiffness)
				r.Target, r.Low, r.Rigid = min(-gap/h, s.PushSpeed), 0, false
			}
		}
	}
}
