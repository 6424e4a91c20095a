package direct

import (
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// solveUnlessCrushing solves the problem. A kinematic body is irresistible, so one that presses the
// island against something immovable asks the impossible, and any slant would fire a body away. That
// shows as a sudden impulse far beyond what would move the whole island. The pair is then
// crushed: it overlaps, and pushes only gently until it comes free.
func (s *Stepper) solveUnlessCrushing(h float64) {
	if !s.isHemmedIn() || !s.capPushes(h) {
		s.solve()
		return
	}
	for again := true; again; {
		s.solve()
		again = false
		for i := range s.points {
			p := &s.points[i]
			if r := &s.problem.Rows[p.row]; s.pushes(p.pair) && !p.pair.crushed && r.Impulse >= r.High*(1-1e-3) && r.High == s.mostPush(p, h) {
				p.pair.crushed, again = true, true
			}
		}
		if again {
			s.capPushes(h)
			for i := range s.problem.Rows {
				s.problem.Rows[i].Impulse = s.problem.Rows[i].Applied
			}
		}
	}
}

// isHemmedIn reports whether more than one immovable thing acts on the island. It could always go along with just one.
func (s *Stepper) isHemmedIn() bool {
	if len(s.members) == s.dynamic {
		return false
	}
	first := int32(-1)
	other := func(place int32) bool {
		if int(place) >= s.dynamic && first < 0 {
			first = place
		}
		return int(place) >= s.dynamic && place != first || s.members[place].Locked != 0
	}
	for i := range s.points {
		if p := s.points[i].pair; other(p.a) || other(p.b) {
			return true
		}
	}
	for i := range s.links {
		if l := &s.links[i]; other(l.bodies[0]) || other(l.bodies[1]) {
			return true
		}
	}
	return false
}

// mayBeCrushed reports whether a kinematic body presses the island, or could, against something immovable.
func (s *Stepper) mayBeCrushed() bool {
	pushed := false
	for i := range s.pairs {
		p := &s.pairs[i]
		if pushed = pushed || len(p.found) > 0 && s.pushes(p); p.crushed {
			return true
		}
	}
	return pushed && s.isHemmedIn()
}

// pushes reports whether a pair's A is kinematic and moves.
func (s *Stepper) pushes(p *pair) bool {
	a := &s.members[p.a]
	return a.IsKinematic() && a.Moves()
}

// capPushes bounds the impulses of moving kinematic bodies, and reports whether there are any.
func (s *Stepper) capPushes(h float64) (capped bool) {
	s.fastestClosing = 0
	for i := range s.points {
		s.fastestClosing = max(s.fastestClosing, s.points[i].speed)
	}
	for i := range s.points {
		if p := &s.points[i]; s.pushes(p.pair) {
			r := &s.problem.Rows[p.row]
			r.High, capped = min(r.High, s.mostPush(p, h)), true
		}
	}
	return capped
}

func (s *Stepper) mostPush(p *point, h float64) float64 {
	a, b := &s.members[p.pair.a], &s.members[p.pair.b]
	weight := float64(max(b.influence.Acceleration.Len(), tuning.CrushAcceleration) * h / 2)
	if p.pair.crushed {
		return b.Mass.Mass * weight / float64(p.found.Count())
	}
	at := b.Center.Add(body.Double(p.found.Arms[p.k].To))
	own := newton.Linear(&a.mean).Add(a.Spin.Cross(at.Sub(a.Center))).Dot(body.Double(p.found.Normal))
	borne := 0.0
	for _, force := range &p.found.Forces {
		borne += float64(force)
	}
	return float64(tuning.CrushRatio*s.mass*(max(own, s.fastestClosing)+weight)) + float64(borne*h)
}

// releaseCrushed ends the crushing of pairs that have come free.
func (s *Stepper) releaseCrushed() {
	for i := range s.pairs {
		p, deep := &s.pairs[i], false
		for j := 0; j < len(p.found) && p.crushed; j++ {
			deep = deep || float64(p.found[j].Nearest()) < -p.slop
		}
		p.crushed = deep
	}
}
