package direct

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// pair is two members that are near each other. B is dynamic.
type pair struct {
	slot, a, b int32
	contact.Look
	found []contact.Found

	// still is the margin of bodies at rest, and slop the gap that counts as none.
	still, slop float64
	// reuse is how far the bodies may move before their manifolds are stale.
	reuse float64
	// drift is how far they had moved at the stepper's count of poses.
	drift   float64
	driftAt int
	// allowance is how far the bodies may move past each other in a substep.
	allowance float64
	// swell is the share of their swing that can close a gap.
	swell  float64
	convex bool
	// swept is the relative velocity at which a sweep found the way clear from sweptFrom until sweptUntil.
	swept                 geom.Vec3
	sweptFrom, sweptUntil float64

	// foreseenFor is one more than the substep, if any, whose end the manifolds were found at.
	foreseenFor int

	// impulse adds up the normal impulses of the step.
	impulse          float64
	hit              event.Event
	touched, crushed bool
}

func (p *pair) size(a, b *member) {
	thickness, radius := b.Form.InnerRadius, b.OuterRadius
	if a.IsDynamic() {
		thickness, radius = min(thickness, a.Form.InnerRadius), min(radius, a.OuterRadius)
	}
	p.still, p.slop = tuning.ContactMargin(contact.SizeOf(&a.Body, &b.Body)), tuning.Slop(thickness)
	if p.reuse = tuning.Reuse(thickness); a.Rocks || b.Rocks { // its point of contact runs along its surface, and one that lags feeds the rocking
		p.reuse = p.slop / 64
	}
	if p.swell = 1; b.OuterRadius <= a.OuterRadius {
		p.swell = b.Swell
	}
	p.allowance, p.convex = tuning.Allowance(thickness, radius), a.Form.Convex() && b.Form.Convex()
}

// passing returns the velocity of the smaller body's centre as the larger one sees it, with B's sign, and
// how fast its outline moves about that centre.
func (s *Stepper) passing(p *pair, h float64) (velocity geom.Vec3, swing float64) {
	a, b := &s.members[p.a], &s.members[p.b]
	velocity = newton.Linear(&b.mean).Sub(newton.Linear(&a.mean)).AddScaled(s.falling(p), h/2)
	spinA, spinB := a.OutlineSpin(newton.Angular(&a.mean)), b.OutlineSpin(newton.Angular(&b.mean))
	if offset := b.Center.Sub(a.Center); a.OuterRadius < b.OuterRadius {
		return velocity.Sub(spinB.Cross(offset)), spinB.Dist(spinA) * a.TurnRadius
	} else if !a.IsStatic() {
		velocity = velocity.Sub(spinA.Cross(offset))
	}
	return velocity, spinB.Dist(spinA) * b.TurnRadius
}

// falling returns B's acceleration relative to A, as far as nothing seems to bear their weight.
func (s *Stepper) falling(p *pair) (acceleration geom.Vec3) {
	if b := &s.members[p.b]; !b.supported {
		acceleration = b.influence.Acceleration
	}
	if a := &s.members[p.a]; int(p.a) < s.dynamic && !a.supported {
		acceleration = acceleration.Sub(a.influence.Acceleration)
	}
	return acceleration
}

// approach bounds the speed at which any gap of a pair closes. Convex bodies are parted by a plane,
// along which they may slide as fast as they like.
func (p *pair) approach(velocity geom.Vec3, swing float64) float64 {
	if p.convex && len(p.found) > 0 {
		return max(-velocity.Dot(body.Double(p.found[0].Normal)), 0) + swing
	}
	return velocity.Len() + swing
}

// pace returns the speed that the allowance bounds. Gentle ground is a plane for as far as that, so sliding does not add to the rest.
func (s *Stepper) pace(p *pair, velocity geom.Vec3, swing float64) float64 {
	if !p.OnGround() {
		return p.approach(velocity, swing)
	}
	if swing = float64(swing * p.swell); len(p.found) > 0 {
		swing += max(-velocity.Dot(body.Double(p.found[0].Normal)), 0)
	}
	if b := &s.members[p.b]; b.supported && b.Form.Polytope == nil {
		return max(swing, velocity.Len())
	}
	return max(swing, velocity.Len()/tuning.Skimming)
}

// fit returns the longest substep up to h in which no pair that is near moves by more than its allowance.
func (s *Stepper) fit(h float64) float64 {
	limit := h
	for i := range s.pairs {
		p := &s.pairs[i]
		a, b := &s.members[p.a], &s.members[p.b]
		velocity, swing := s.passing(p, limit)
		s.reachAllowed(p, velocity, swing, limit)
		limit = max(min(limit, s.cornersAllow(p, a), s.cornersAllow(p, b)), min(limit, s.shortestForContacts()))
		const fewSubsteps = 3
		switch speed := s.pace(p, velocity, swing); {
		case speed*limit <= p.allowance || a.NoContinuous || b.NoContinuous:
		case len(p.found) > 0 || speed*limit < fewSubsteps*p.allowance:
			limit = max(p.allowance/speed, s.shortestForContacts())
		default:
			limit = s.sweep(p, velocity, limit)
		}
	}
	if limit < h {
		return min(s.evenly(limit), h)
	}
	return h
}

// cornersAllow returns the longest substep for a slender body that spins about its length, while its corners may strike the other.
func (s *Stepper) cornersAllow(p *pair, m *member) float64 {
	for i := 0; i < len(p.found) && m.Girth > 0; i++ {
		if float64(p.found[i].Nearest()) < m.Girth/2 {
			return tuning.SweptTurn / newton.Angular(&m.mean).Len()
		}
	}
	return math.Inf(1)
}

// sweep returns for how long, up to h, a pair that is far apart for its size stays so.
func (s *Stepper) sweep(p *pair, velocity geom.Vec3, h float64) float64 {
	if !s.isSwept(p, velocity, 0) {
		a, b := &s.members[p.a], &s.members[p.b]
		// A tumbling body's axis wanders, so a steady turn stands for its path only so far.
		turn := max(a.OutlineSpin(newton.Angular(&a.mean)).Len(), b.OutlineSpin(newton.Angular(&b.mean)).Len())
		h = min(h, tuning.SweptTurn/turn)
		pathA, pathB := s.paths(p, h)
		var impact query.Impact
		if query.Sweep(a.Form, b.Form, &pathA, &pathB, &query.SweepOptions{Target: p.allowance / 2, Tolerance: p.allowance / 4}, &impact) {
			h *= impact.Time
		}
		p.swept, p.sweptFrom, p.sweptUntil = velocity, s.time, s.time+h
	}
	return max(min(h, p.sweptUntil-s.time), s.shortestForContacts())
}

// isSwept reports whether a sweep from the present moment vouches for a velocity, through a time.
func (s *Stepper) isSwept(p *pair, velocity geom.Vec3, h float64) bool {
	span := p.sweptUntil - s.time
	return p.sweptFrom == s.time && span > 0 && h <= span*(1+1e-6) && velocity.Dist(p.swept)*span < p.allowance/4
}

// cover makes sure that each pair has all the points that could come to touch within a substep.
func (s *Stepper) cover(h float64) {
	for i := range s.pairs {
		p := &s.pairs[i]
		velocity, swing := s.passing(p, h)
		if s.isSwept(p, velocity, h) || s.members[p.a].NoContinuous || s.members[p.b].NoContinuous {
			s.reachAllowed(p, velocity, swing, h)
		} else {
			s.reachAlong(p, velocity, swing, h)
		}
	}
}

// coverNext looks at the pairs that have moved, far enough for a next substep of up to h too.
func (s *Stepper) coverNext(h float64) {
	for i := range s.pairs {
		p := &s.pairs[i]
		velocity, swing := s.passing(p, h)
		s.reachAllowed(p, velocity, swing, h)
	}
}

// reachAllowed is reachAlong for no longer than the allowance lasts.
func (s *Stepper) reachAllowed(p *pair, velocity geom.Vec3, swing, h float64) {
	if pace := s.pace(p, velocity, swing); pace*h > p.allowance {
		h = p.allowance / pace
	}
	s.reachAlong(p, velocity, swing, h)
}

// reachAlong is reach for the points that could come to touch in a time.
func (s *Stepper) reachAlong(p *pair, velocity geom.Vec3, swing, h float64) {
	if p.OnGround() {
		a, b, move := &s.members[p.a], &s.members[p.b], velocity.Scale(h)
		swell := float64(swing * h * p.swell)
		if s.holds(p, p.Beyond(move)+swell) {
			return
		}
		margin := p.still + swell + float64(groundLeeway*(swell+move.Len()))
		var onGround bool
		if s.spare, onGround = s.Collider.AppendOnGround(s.spare[:0], &a.Body, &b.Body, &p.Look, move, margin); onGround {
			s.takeSpare(p)
			return
		}
	}
	s.reach(p, p.approach(velocity, swing)*h)
}

// lookLeeway is how many times further than they must the points of a look reach, so that a small change of velocity needs no other.
// On the ground, where the move is known, they go further by a share.
const lookLeeway, groundLeeway = 1.25, 0.08

// reach finds a pair's manifolds again, unless they are fresh and hold every point within a distance.
func (s *Stepper) reach(p *pair, distance float64) {
	if !s.holds(p, distance) {
		s.spare = s.Collider.Append(s.spare[:0], &s.members[p.a].Body, &s.members[p.b].Body, &p.Look, p.still+float64(lookLeeway*distance))
		s.takeSpare(p)
	}
}

// holds reports whether a pair's manifolds will do for a distance.
func (s *Stepper) holds(p *pair, distance float64) bool {
	a, b, needed := &s.members[p.a].Body, &s.members[p.b].Body, distance+float64(p.still/4)
	switch {
	case p.foreseenFor == s.substeps+1, len(p.found) == 0 && a.IsDynamic() && contact.BallGap(a, b) >= needed:
		return true
	case p.Margin <= 0:
		return false
	case p.driftAt != s.poses:
		p.drift, p.driftAt = p.Drift(a, b), s.poses
	}
	return float64(p.Margin)-p.drift >= needed && (len(p.found) == 0 || p.drift <= p.reuse)
}

// takeSpare gives a pair the manifolds that have just been found for it.
func (s *Stepper) takeSpare(p *pair) {
	p.drift, p.driftAt = 0, s.poses
	old, first := p.found, len(p.found) == 0
	for i := range old {
		contact.WarmStart(s.spare, &old[i].Manifold)
	}
	if p.found = append(p.found[:0], s.spare...); !first || len(p.found) > 0 {
		s.looks++
		s.seamed = s.seamed || s.members[p.a].IsStatic()
	}
}

// foresee deals with the pairs that seem about to meet in passing. A point across a gap stands for a plane, which would
// stop a body that only grazes the other, as a parcel does the next roller. If the two are still apart where the substep
// takes them, the plane that parts them there is used.
func (s *Stepper) foresee(h float64) {
	for i := range s.pairs {
		p := &s.pairs[i]
		if len(p.found) == 0 || p.OnGround() || !s.seemsToGraze(p, h) {
			continue
		}
		a, b := &s.members[p.a], &s.members[p.b]
		pathA, pathB := s.paths(p, h)
		s.spare = s.Collider.AppendAhead(s.spare[:0], &a.Body, &b.Body, &pathA, &pathB, 1, float64(p.Margin), &p.Look)
		apart := len(s.spare) > 0
		var t touch
		for j := range s.spare {
			s.touchOf(&t, p, &s.spare[j])
			t.offset = body.Double(t.Offset)
			apart = apart && slices.ContainsFunc(p.found, func(f contact.Found) bool { return body.Double(f.Normal).Dot(t.normal) > 0 })
			for k := range t.Count() {
				apart = apart && float64(t.Gaps[k])-float64(t.speed(k)*h) > -p.slop
			}
		}
		if apart {
			p.found, p.Margin, p.foreseenFor = append(p.found[:0], s.spare...), 0, s.substeps+1
			s.seamed = s.seamed || a.IsStatic()
		}
	}
}

// seemsToGraze reports whether a pair that bears no load would close a gap within a substep, while it mostly slides.
func (s *Stepper) seemsToGraze(p *pair, h float64) (closes bool) {
	velocity, _ := s.passing(p, h)
	var t touch
	for j := range p.found {
		s.touchOf(&t, p, &p.found[j])
		for k := range t.Count() {
			if t.Forces[k] > 0 {
				return false
			}
			speed := t.speed(k)
			closes = closes || speed*h > max(float64(t.Gaps[k])-p.slop, p.slop/16) && 2*velocity.Cross(t.normal).Len() > speed
		}
	}
	return closes
}

// paths returns where a pair's mean velocities take it in a time.
func (s *Stepper) paths(p *pair, h float64) (pathA, pathB query.Motion) {
	a, b := &s.members[p.a], &s.members[p.b]
	moveB := newton.Linear(&b.mean).AddScaled(s.falling(p), h/2).Scale(h)
	return contact.Path(&a.Body, b.Center, newton.Linear(&a.mean).Scale(h), newton.Angular(&a.mean).Scale(h)),
		contact.Path(&b.Body, b.Center, moveB, newton.Angular(&b.mean).Scale(h))
}

// smoothSeams hides the seams under each body that stands on several static ones.
func (s *Stepper) smoothSeams() {
	for first := 0; first < len(s.pairs) && s.seamed; {
		end, grounds := first, 0
		s.footings = s.footings[:0]
		for ; end < len(s.pairs) && s.pairs[end].b == s.pairs[first].b; end++ {
			if p, ground := &s.pairs[end], &s.members[s.pairs[end].a].Body; ground.IsStatic() && len(p.found) > 0 {
				grounds++
				for i := range p.found {
					s.footings = append(s.footings, contact.Footing{Manifold: &p.found[i].Manifold, Ground: ground, Part: p.found[i].PartA})
				}
			}
		}
		for i := first; i < end && grounds > 1; i++ {
			contact.Smooth(&s.members[s.pairs[i].b].Body, s.footings, &s.members[s.pairs[i].a].Body)
		}
		first = end
	}
	s.seamed = false
}
