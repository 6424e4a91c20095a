package destruct

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// yields reports whether a hit can knock a hole in the body.
func (r *record) yields() bool {
	return r.family.Impulse > 0 || r.family.Strength.Given && r.Born == 0 && !r.Fallen
}

// strike is one body coming at a breakable one.
type strike struct {
	*record
	target, by *body.Body
	// inward leads into the target.
	point, inward geom.Vec3
	// inside says that it is already on its way through.
	inside bool
}

// cells returns how many cells a hit cuts the body into.
func (r *record) cells() int {
	if r.Born == 0 {
		return int(r.family.Pieces)
	}
	return min(max(int(r.family.Pieces)/4, 2), int(r.family.MaxFragments))
}

// mayBreak reports whether a body is large enough to be broken by a hit, and its family small enough.
func (p *part) mayBreak(r *record) bool {
	f := r.family
	return r.Born == 0 || r.form.Box.Size().MaxComponent() >= 4*f.MinSize && p.fragmentCounts[f.Founder]+r.cells() <= int(f.MaxFragments)
}

// narrowestHole is wide enough for its cells to be more than chips.
func (r *record) narrowestHole() float64 {
	return 1.5 * r.family.MinSize * math.Sqrt(float64(r.cells()))
}

// radius returns that of the hole, or zero if all would shatter.
func (s *strike) radius() float64 {
	f, size := s.family, s.by.Form.OuterRadius
	switch {
	case f.Radius > 0 || s.target.IsDynamic():
		return f.Radius
	case f.Impulse > 0:
		return max(3*size, s.narrowestHole())
	}
	// A structure loses little more than is in the way, and its loads decide the rest.
	const wide = 0.5 // metres
	radius := max(1.25*size, min(3*size, wide), s.narrowestHole())
	if len(f.lattices) > 1 {
		return min(radius, f.Bounds.Size().MaxComponent()/4)
	}
	return radius
}

// thickness returns how far the target goes on behind the point. It is never less than its thinnest part, as it would be across an edge.
func (s *strike) thickness() float64 {
	if s.inside {
		return s.family.Thinnest
	}
	var crossings [32]query.Hit
	count, gap := 0, s.family.gap()
	origin := s.target.Frame.ApplyInverse(s.point.AddScaled(s.inward, -s.family.Thinnest))
	query.EachHit(s.target.Form, origin, s.target.Frame.Unrotate(s.inward), math.Inf(1), func(hit query.Hit) {
		if count < len(crossings) {
			crossings[count] = hit
		}
		count++
	})
	if count == 0 || count > len(crossings) {
		return s.target.Form.Box.Size().Len()
	}
	hits := crossings[:count]
	slices.SortFunc(hits, func(a, b query.Hit) int { return cmp.Compare(a.T, b.T) })
	start, depth := hits[0].T, 0
	if hits[0].Back {
		start, depth = 0, 1
	}
	for i, hit := range hits {
		if depth++; hit.Back {
			depth -= 2
		}
		if i+1 == len(hits) || depth <= 0 && hits[i+1].T > hit.T+gap {
			return max(hit.T-start, s.family.Thinnest)
		}
	}
	return 0
}

// punching returns the impulse that drives through a thickness of a material: a plate gives way under a point load of twice its
// strength times the square of its thickness, whatever its span.
func (s *strength) punching(thickness float64) float64 {
	return 2 * min(s.Tension, s.Compression) * thickness * thickness * impactTime
}

// fullThreshold returns what a hit must exceed if the target has no damage. It is infinite if none would do.
func (s *strike) fullThreshold() float64 {
	if s.family.Impulse > 0 {
		return s.family.Impulse
	}
	if !s.yields() || s.target.IsDynamic() {
		return math.Inf(1)
	}
	return cmp.Or(s.family.Strength.punching(s.thickness()), math.Inf(1)) // what has no cohesion stands by its weight, which its loads see to
}

func (s *strike) threshold() float64 {
	return float64(s.fullThreshold() * (1 - float64((1-s.family.endurance())*s.damage())))
}

// clears reports whether breaking would let what hit go on. Against anything else the target must be stopped whole, or it would end up inside.
func (s *strike) clears() bool {
	if !s.by.IsDynamic() {
		return false
	}
	radius := s.radius()
	if s.target.IsDynamic() {
		if s.by.OuterRadius > s.target.OuterRadius && s.by.Velocity.Add(s.target.Velocity).Dot(s.inward) <= 0 {
			return false // it has fallen on something larger
		}
		if radius == 0 {
			return true
		}
		if radius < s.by.OuterRadius {
			return false
		}
	}
	return s.inside || s.thickness() <= 0.85*radius
}

// capContact lets a pair give no more than it takes to break one of its bodies. It is called from any thread.
func (p *part) capContact(a, b *body.Body, manifolds []contact.Found) {
	for i := range manifolds {
		found := &manifolds[i]
		most, sure, swallows := p.capOf(a, b, found)
		if math.IsInf(most, 1) {
			continue
		}
		capped := manifolds[i : i+1]
		if swallows { // all else that it meets there is about to go too
			capped = manifolds
		}
		// The cap is for each point. They share it only if it is sure to be reached, since one of them may have to bear it all.
		each := most
		if sure {
			each /= float64(touchingPoints(capped, found))
		}
		for k := range capped {
			capped[k].SetMaxImpulse(min(capped[k].MaxImpulse(), float32(each)))
			capped[k].SetBudget(float32(most))
		}
		if swallows {
			return
		}
	}
}

// capOf returns the impulse at which a manifold breaks something that then gives way, or infinity. It also
// reports whether the bodies alone ask for that much, and whether the hole would be wider than what makes it.
func (p *part) capOf(a, b *body.Body, found *contact.Found) (most float64, sure, swallows bool) {
	arm, normal, gap := contact.Middle(&found.Manifold), body.Double(found.Normal), float64(found.Nearest())
	armA := arm.Add(body.Double(found.Offset))
	speed := a.Velocity.Add(a.Spin.Cross(armA)).Sub(b.Velocity.Add(b.Spin.Cross(arm))).Dot(normal)
	if most = math.Inf(1); speed <= tuning.HitSpeed {
		return most, false, false
	}
	onA, onB := a.Center.Add(armA).AddScaled(normal, -gap), b.Center.Add(arm)
	if a.IsDynamic() { // the point is then half way
		onA, onB = onA.AddScaled(normal, gap/2), onB.AddScaled(normal, gap/2)
	}
	bounce := float64(speed * (1 + float64(found.Restitution)))
	// The batch solver shares a cap among its substeps, which would soften a hit that cannot reach it. None asks for more than stops the heavier.
	asked := math.Inf(1)
	if p.world.Bodies.Nodes[b.Slot()].Batched {
		asked = bounce * max(a.Mass.Mass, b.Mass.Mass)
	}
	for _, s := range [2]strike{{p.at(a.Slot()), a, b, onA, normal.Neg(), false}, {p.at(b.Slot()), b, a, onB, normal, false}} {
		if s.record == nil || s.form != s.target.Form || !s.yields() || !p.mayBreak(s.record) {
			continue
		}
		// Only a cap lets one body so far into another, and from there any side may seem the way out.
		s.inside = gap < -s.by.Size/4
		if threshold := s.threshold(); threshold < min(most, asked) && s.clears() {
			most, swallows = threshold, cmp.Or(s.radius(), math.Inf(1)) >= s.by.OuterRadius
		}
	}
	return most, bounce > most*(mobility(a, armA, normal)+mobility(b, arm, normal)), swallows
}

// touchingPoints counts those that meet at about the same moment as the first of one manifold.
func touchingPoints(manifolds []contact.Found, first *contact.Found) (count int) {
	for i := range manifolds {
		m := &manifolds[i]
		for _, gap := range m.Gaps[:m.Count()] {
			if math.Abs(float64(gap-first.Nearest())) <= float64(m.Slack()) && body.Double(m.Normal).Dot(body.Double(first.Normal)) > 0.9 {
				count++
			}
		}
	}
	return count
}

// mobility returns the speed along a direction that a unit impulse that way gives the end of an arm.
func mobility(b *body.Body, arm, direction geom.Vec3) float64 {
	lever := arm.Cross(direction)
	return direction.Mul(b.InverseMasses()).Dot(direction) + b.InverseInertia().MulVec(lever).Dot(lever)
}

// dent is the damage that hits have done round a point of the family's frame. It is stored in snapshots.
type dent struct {
	At     geom.Vec3
	Damage float64
}

const mostDents = 32

// covers reports whether a dent is where the strike's hole would be.
func (s *strike) covers(d dent) bool {
	radius := s.radius()
	return radius == 0 || s.target.Frame.Apply(d.At.Sub(s.Origin)).Dist(s.point) <= radius
}

func (s *strike) damage() (sum float64) {
	for _, d := range s.dents {
		if s.covers(d) {
			sum += d.Damage
		}
	}
	return min(sum, 1)
}

// dent notes a hit that did not break its target, if it was more than that can endure.
func (p *part) dent(s *strike, impulse float64) {
	endurance := s.family.endurance()
	if endurance == 1 {
		return
	}
	damage := (impulse/s.fullThreshold() - endurance) / (1 - endurance)
	if !(damage > 0) {
		return
	}
	p.edit(s.record, func(r *record) {
		r.dents = append(slices.Clone(r.dents), dent{s.target.Frame.ApplyInverse(s.point).Add(r.Origin), min(damage, 1)})
		if len(r.dents) > mostDents { // the oldest passes to the nearest
			old, rest := r.dents[0], r.dents[1:]
			nearest := slices.Index(rest, slices.MinFunc(rest, func(a, b dent) int { return cmp.Compare(a.At.DistSq(old.At), b.At.DistSq(old.At)) }))
			rest[nearest].Damage, r.dents = min(rest[nearest].Damage+old.Damage, 1), rest
		}
	})
}
