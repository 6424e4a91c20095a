package query

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
)

const (
	// maxAdvances caps the distances that a ray or a straight sweep measures. Each
	// at least halves what is left, and most need three or four.
	maxAdvances = 100
	// maxTurningAdvances is the cap where something turns, and maxProbes that on
	// the looks along one direction.
	maxTurningAdvances, maxProbes = 2000, 64
	// slightTurn, in radians, is a turn in which paths count as straight. A graze
	// under slightTurn²/8 of a form's reach may therefore be missed.
	slightTurn = 1.0 / 128
)

// advancer moves a pair of convex forms forward in time, never past a given gap.
type advancer struct {
	a, b           *mover
	frameA, frameB form.Frame
	time           float64
	now            gjk.Result // at time, in A's frame
}

// sweepConvex advances to the target gap, notes the touch, and advances again to
// a little deeper. Only if it gets there is the touch an impact: so a form slides
// freely, even onto a neighbouring piece that is level with the one it is on.
func sweepConvex(a, b *mover, options SweepOptions, limit float64, out *Impact) bool {
	s := advancer{a: a, b: b}
	travel := b.displacement.Dist(a.displacement)
	var start form.Frame
	start.SetRelative(&b.start, &a.start)
	noise := float64(2*gjk.Tolerance(a.form, b.form, &start)) + float64(1e-12*(travel+min(a.form.Size, b.form.Size)))
	target, tolerance := options.Target, max(options.Tolerance, noise)
	// Each probe closes in on a level, and may stop this near to it.
	near := max(noise, float64(tolerance/16))
	advances := maxAdvances
	if a.turns() || b.turns() {
		advances = maxTurningAdvances
	}

	var touch Impact
	var touching bool
	var deep, deepEnough float64
	for advance := range advances {
		before, beforeOnB := s.now.Normal, s.normalOnB()
		if advance > 0 {
			s.measure(math.Inf(1))
		} else { // most pieces miss, and any direction that parts them may show it
			s.measure(target + tolerance)
		}
		// Forms with no thickness have no depth. They only change sides.
		crossed := before.Dot(s.now.Normal) < -0.5 && beforeOnB.Dot(s.normalOnB()) < -0.5
		switch gap := s.now.Distance; {
		case crossed && touching:
			*out = touch
			return true
		case gap > target+tolerance:
			touching = false
		case !touching:
			if s.time > limit {
				return false
			}
			touch, touching, deep = s.impact(), true, min(target-tolerance, gap-noise)-noise
			deepEnough = deep + max(noise, min(near, float64((gap-deep)/4)))
			if advance > 0 && (s.closing(&touch) <= 0 || math.Abs(gap+a.form.Radius+b.form.Radius) <= noise) {
				// Cores that touch have many normals. The one that led here is among them.
				led := s.ledHere(before, beforeOnB)
				touch.Normal, crossed = led, crossed || gap <= noise && led.Dot(touch.Normal) < -0.9
			}
			if crossed {
				*out = touch
				return true
			}
			if target <= tolerance && gap <= 2*noise {
				switch s.piercing(&touch, advance == 0, noise) {
				case pierces:
					*out = touch
					return true
				case leaves:
					return false
				}
			}
		case gap <= deepEnough:
			s.settle(&touch)
			*out = touch
			return touch.Time <= limit
		}

		level, within, end := target, tolerance, limit
		if touching {
			level, within, end = deep, deepEnough-deep, 1
		}
		if s.time = s.safeUntil(level, within); s.time > end {
			return false
		}
	}
	// What cannot be told from an impact counts as one.
	s.measure(math.Inf(1))
	*out = s.impact()
	return out.Time <= limit
}

type passage uint8

const (
	grazes passage = iota
	pierces
	leaves
)

// piercing says whether a form with no thickness is going through the plane of a mesh's triangle, and then
// gives the touch that plane's normal. On an edge, it would only graze each of the triangles there.
// One that starts in the plane is taken to be in front of it.
func (s *advancer) piercing(touch *Impact, starts bool, noise float64) passage {
	triangle, frame, other, otherFrame, way := s.a, &s.frameA, s.b, &s.frameB, 1.0
	if other.ofSurface {
		triangle, frame, other, otherFrame, way = s.b, &s.frameB, s.a, &s.frameA, -1
	}
	if !triangle.ofSurface || other.ofSurface || other.form.Mass.Volume > 0 {
		return grazes
	}
	c := &triangle.form.Corners
	front := frame.Rotate(c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Unit())
	velocity := s.a.velocityAt(touch.PointA, touch.Time).Sub(s.b.velocityAt(touch.PointB, touch.Time))
	const along = 1e-9
	closing := velocity.Dot(front)
	if math.Abs(closing) <= along*velocity.Len() {
		return grazes
	}
	if behind := otherFrame.Apply(other.form.Middle).Sub(frame.Apply(c[0])).Dot(front) < -2*noise; starts && (closing*way > 0) == behind {
		if other.turns() || triangle.turns() { // it may come back
			return grazes
		}
		return leaves
	}
	touch.Normal = front.Scale(math.Copysign(1, closing))
	return pierces
}

func (s *advancer) measure(cutoff float64) {
	s.a.place(&s.frameA, s.time)
	s.b.place(&s.frameB, s.time)
	var bInA form.Frame
	bInA.SetRelative(&s.frameB, &s.frameA)
	gjk.Distance(s.a.form, s.b.form, &bInA, cutoff, s.now.Normal, &s.now)
}

func (s *advancer) normalOnB() geom.Vec3 { return s.frameB.Unrotate(s.frameA.Rotate(s.now.Normal)) }

// ledHere returns whichever of two normals, one fixed to each form, parts them best now.
func (s *advancer) ledHere(onA, onB geom.Vec3) geom.Vec3 {
	onA, onB = s.frameA.Rotate(onA), s.frameB.Rotate(onB)
	if (s.a.turns() || s.b.turns()) && s.gapAlong(onB) > s.gapAlong(onA) {
		return onB
	}
	return onA
}

func (s *advancer) gapAlong(normal geom.Vec3) float64 {
	farthestA := s.frameA.Apply(s.a.form.CoreSupport(s.frameA.Unrotate(normal)))
	return s.frameB.Apply(s.b.form.CoreSupport(s.frameB.Unrotate(normal.Neg()))).Sub(farthestA).Dot(normal)
}

func (s *advancer) impact() Impact {
	return Impact{
		Time: s.time, Distance: s.now.Distance, Normal: s.frameA.Rotate(s.now.Normal),
		PointA: s.frameA.Apply(s.now.PointA), PointB: s.frameA.Apply(s.now.PointB),
	}
}

// closing returns how fast the two points of an impact approach each other.
func (s *advancer) closing(at *Impact) float64 {
	return s.a.velocityAt(at.PointA, at.Time).Sub(s.b.velocityAt(at.PointB, at.Time)).Dot(at.Normal)
}

// settle replaces a touch that was followed by sliding, and only then by going
// in, with the moment when the going in began.
func (s *advancer) settle(touch *Impact) {
	deepest := s.impact()
	sunk, speed := touch.Distance-deepest.Distance, s.closing(&deepest)
	if (s.time-touch.Time)*speed > 4*sunk {
		deepest.Time, deepest.Distance = s.time-sunk/speed, touch.Distance
		*touch = deepest
	}
}

// safeUntil returns a time before which the gap stays above level. The gap
// along any one direction is a lower bound on it.
func (s *advancer) safeUntil(level, within float64) float64 {
	normal, room := s.frameA.Rotate(s.now.Normal), s.now.Distance-level
	closing := s.a.displacement.Sub(s.b.displacement).Dot(normal)
	if !s.a.turns() && !s.b.turns() {
		if closing > 0 {
			return s.time + room/closing
		}
		return math.Inf(1)
	}
	closing += float64(s.a.rotation.Cross(normal).Len()*s.a.lever()) + float64(s.b.rotation.Cross(normal).Len()*s.b.lever())
	if closing*(1-s.time) < room {
		return math.Inf(1)
	}
	// A direction that turns with a face stays good for longest, and either form may have one.
	onA := newParting(s.a, s.b, s.now.Normal, level)
	safe := onA.holdsUntil(s.time, room, within)
	if safe <= 1 {
		onB := newParting(s.b, s.a, s.normalOnB().Neg(), level)
		safe = max(safe, onB.holdsUntil(s.time, room, within))
	}
	return max(safe, s.time+room/closing)
}

// parting is a plane that rides on one form, with the other beyond it.
type parting struct {
	owner, other *mover
	plane        geom.Plane // in the owner's frame, moved out so that other's core must not cross it
	// bend bounds the acceleration of any point of other's core, seen from the owner.
	bend float64
}

func newParting(owner, other *mover, normal geom.Vec3, level float64) parting {
	offset := owner.form.CoreSupport(normal).Dot(normal) + owner.form.Radius + other.form.Radius + level
	return parting{owner, other, geom.Plane{Normal: normal, Offset: offset}, owner.bendOf(other)}
}

func (p *parting) clearance(t float64) float64 {
	var room [2]form.Frame
	owner, other := p.owner.at(t, &room[0]), p.other.at(t, &room[1])
	nearest := other.Apply(p.other.form.CoreSupport(other.Unrotate(owner.Rotate(p.plane.Normal.Neg()))))
	return p.plane.SignedDistance(owner.ApplyInverse(nearest))
}

// holdsUntil returns a time up to which the plane is not crossed, or infinity,
// given the clearance at t. It stops well within a distance of the plane.
//
// The clearance is the least of many smooth functions, one for each point. So
// between two times it is above their chord, less a parabola that follows from bend.
func (p *parting) holdsUntil(t, clearance, within float64) float64 {
	brief := slightTurn / (p.owner.rotation.Len() + p.other.rotation.Len())
	span := 1 - t
	for probe := 0; probe < maxProbes && clearance > 0.25*within; probe++ {
		span = min(span, 1-t)
		ahead, sag := p.clearance(t+span), float64(0.5*p.bend*span*span)
		// The bound is clearance - fall*s + sag*s², for s from 0 to 1.
		fall := clearance - ahead + sag
		discriminant := float64(fall*fall) - float64(4*sag*clearance)
		if ahead > 0 && (span <= brief || fall <= 0 || discriminant < 0 || fall >= 2*sag) {
			if span >= 1-t {
				return math.Inf(1)
			}
			t, clearance, span = t+span, ahead, span+span
			continue
		}
		step := float64(span * min(2*clearance/(fall+math.Sqrt(max(discriminant, 0))), 1))
		t, clearance = t+step, p.clearance(t+step)
		span = max(float64(0.25*(span-step)), min(step, span-step))
	}
	return t
}
