package gjk

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// Result is how two forms stand to each other, in the first one's frame.
type Result struct {
	// Distance is minus the depth where the forms overlap.
	Distance float64
	// Normal has length one and points from A to B.
	Normal geom.Vec3
	// PointA and PointB are on the two surfaces, Distance times Normal apart.
	PointA, PointB geom.Vec3
}

// Tolerances on the distance. The first two are relative to the smaller form.
const (
	flatTolerance     = 1e-10
	curvedTolerance   = 1e-7
	roundingTolerance = 2e-14 // relative to the largest coordinate
)

// maxSteps caps GJK, which takes under ten steps on polytopes and a few dozen
// on curved forms.
const maxSteps = 160

// Distance finds the signed distance between convex forms and reports true, or
// reports false as soon as the distance is known to be over cutoff. Then only
// out.Normal and out.Distance are set: a direction, and the gap along it, which
// is over cutoff. The guess is the normal from an earlier call, or zero.
func Distance(a, b *form.Form, bInA *form.Frame, cutoff float64, guess geom.Vec3, out *Result) bool {
	radii := a.Radius + b.Radius
	complete := closedForm(a, b, bInA, cutoff+radii, &guess, out)
	if !complete {
		p := pair{a: a, b: b, frame: bInA, tolerance: Tolerance(a, b, bInA)}
		complete = p.solve(cutoff+radii, guess, out)
	}
	out.Distance -= radii
	out.PointA = out.PointA.AddScaled(out.Normal, a.Radius)
	out.PointB = out.PointA.AddScaled(out.Normal, out.Distance)
	return complete && out.Distance <= cutoff
}

// Overlap reports whether convex forms touch or overlap, without finding how deeply.
func Overlap(a, b *form.Form, bInA *form.Frame) bool {
	p := pair{a: a, b: b, frame: bInA, tolerance: Tolerance(a, b, bInA)}
	reach := a.Radius + b.Radius + p.tolerance
	var guess geom.Vec3
	var out Result
	if closedForm(a, b, bInA, reach, &guess, &out) {
		return out.Distance <= reach
	}
	var s simplex
	switch p.approach(&s, guess, reach, reach, &out) {
	case beyond:
		return false
	case apart:
		return out.Distance <= reach
	}
	return true
}

// Tolerance returns how far a distance between two forms may be from the truth.
func Tolerance(a, b *form.Form, bInA *form.Frame) float64 {
	small := min(a.Size, b.Size)
	tolerance := float64(flatTolerance * small)
	if a.Curved {
		tolerance = float64(curvedTolerance * max(small, 1e-3*a.Size))
	}
	if b.Curved {
		tolerance = max(tolerance, curvedTolerance*max(small, 1e-3*b.Size))
	}
	far := bInA.Position.Abs().Add(a.Middle.Abs()).Add(b.Middle.Abs())
	return tolerance + float64(roundingTolerance*(a.Size+b.Size+far.X+far.Y+far.Z))
}

// pair is the difference of two cores, A - B.
type pair struct {
	a, b      *form.Form
	frame     *form.Frame
	tolerance float64
}

// vertex is a point of the difference, and the point of A that it came from.
type vertex struct{ w, a geom.Vec3 }

func (p *pair) support(dir geom.Vec3, out *vertex) {
	out.a = p.a.CoreSupport(dir)
	out.w = out.a.Sub(p.frame.Rotate(p.b.CoreSupport(p.frame.Unrotate(dir.Neg()))).Add(p.frame.Position))
}

// start returns the first direction to try.
func (p *pair) start(guess geom.Vec3) geom.Vec3 {
	if square := guess.LenSq(); square > 1e-200 && square < 1e200 {
		return guess
	}
	if between := p.frame.Apply(p.b.Middle).Sub(p.a.Middle); between.LenSq() > 1e-200 {
		return between
	}
	return geom.Vec3{Y: 1}
}

// solve sets out's Distance, Normal and PointA for the cores, and reports false
// if it stopped at the cutoff.
func (p *pair) solve(cutoff float64, guess geom.Vec3, out *Result) bool {
	var s simplex
	switch p.approach(&s, guess, cutoff, p.tolerance, out) {
	case beyond:
		return false
	case meeting:
		p.penetration(&s, out)
	}
	return true
}

type outcome uint8

const (
	apart   outcome = iota // out is set
	beyond                 // out has a direction whose gap is over the cutoff
	meeting                // the simplex holds the origin, or is within reach of it
)

// momentum is how much of the last direction stays in each of the first few. The
// point of a young simplex is mostly off to one side, so that aiming from it alone
// leads to the far flanks of forms with many vertices (Montaut and others, 2022).
var momentum = [...]float64{0.8, 0.3}

// approach is GJK: it moves a simplex of the difference towards the origin.
func (p *pair) approach(s *simplex, guess geom.Vec3, cutoff, reach float64, out *Result) outcome {
	cutoff = max(cutoff, 0) // a negative gap is a lower bound too, but a poor direction
	dir := p.start(guess)
	p.support(dir, &s.vertices[0])
	s.count, s.weights[0] = 1, 1
	nearest := s.vertices[0].w
	if partsBeyond(dir, nearest, cutoff, out) {
		return beyond
	}
	if guess == (geom.Vec3{}) && p.a.Kind >= form.Hull && p.b.Kind >= form.Hull {
		for _, kept := range momentum {
			dir = dir.Scale(kept).Sub(nearest)
			next, square := &s.vertices[s.count&3], nearest.LenSq()
			if p.support(dir, next); partsBeyond(dir, next.w, cutoff, out) {
				return beyond
			}
			if square <= reach*reach || !(nearest.Dot(next.w) < 0.999*square) {
				break
			}
			nearest, _ = s.add(false)
		}
	}

	square, stalls, leastSlack := nearest.LenSq(), 0, math.Inf(1)
	for step := 0; ; step++ {
		if square <= reach*reach {
			return meeting
		}
		next := &s.vertices[s.count&3]
		p.support(nearest.Neg(), next)
		length := math.Sqrt(square)
		gap := nearest.Dot(next.w) // times length, as is slack
		slack := square - gap
		if slack <= p.tolerance*length {
			out.Distance, out.Normal, out.PointA = length, nearest.Scale(-1/length), s.pointOnA()
			return apart
		}
		if gap > cutoff*length {
			out.Distance, out.Normal = gap/length, nearest.Scale(-1/length)
			return beyond
		}
		if stalls > 0 { // rounding hides any progress, so keep the step that is best certified
			if gap > 0 && slack/length < leastSlack {
				leastSlack = slack / length
				out.Distance, out.Normal, out.PointA = length, nearest.Scale(-1/length), s.pointOnA()
			}
			if stalls > 8 || step > maxSteps {
				if math.IsInf(leastSlack, 1) {
					return meeting
				}
				return apart
			}
		}

		var inside bool
		if nearest, inside = s.add(gap <= 0); inside {
			return meeting
		}
		previous := square
		if square = nearest.LenSq(); !(square < previous) || step >= maxSteps-8 {
			stalls++
		}
	}
}

// partsBeyond reports whether the gap along dir, whose farthest point is top, is
// over the cutoff. If so it sets out's Distance and Normal.
func partsBeyond(dir, top geom.Vec3, cutoff float64, out *Result) bool {
	gap, length := -top.Dot(dir), dir.Len()
	if !(gap > cutoff*length && length > 1e-100) {
		return false
	}
	out.Distance, out.Normal = gap/length, dir.Scale(1/length)
	return true
}
