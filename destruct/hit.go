package destruct

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/tuning"
	"github.com/scree3d/scree/internal/solids/convex"
)

// blow is a hit that is hard enough to break one of its bodies.
type blow struct {
	target, by    uint64
	hit           *event.Event
	point, inward geom.Vec3
	// threshold is the impulse that breaking takes, and radius that of the hole.
	threshold, radius float64
	// clears says that what hit goes on through.
	clears bool
	// path is the radius within which that carries shards along.
	path float64
}

// answerHits breaks what the step's hits were too much for, hardest first.
func (p *part) answerHits() (err error) {
	blows := p.blows()
	for i := range blows {
		blow := &blows[i]
		r := p.find(blow.target)
		if r == nil || !p.mayBreak(r) {
			continue // An earlier cut took all that was left of it, or of the budget.
		}
		r, fault := p.current(r)
		if fault == nil {
			p.softenHit(blow)
			cut := p.hitCut(r, ByHit, blow.point, blow.radius)
			if target := p.world.Body(p.slotOf(r)); target.IsDynamic() {
				cut.push = p.carryOn(target, blow, &cut)
			} else if cut.radial || blow.clears {
				cut.path = blow.path
			}
			_, fault = p.apply(r, cut, blow)
			p.meetings[[2]uint64{blow.hit.A.ID, blow.hit.B.ID}] = &spent
		}
		err = cmp.Or(err, fault)
	}
	return err
}

// blows returns the hits of the step that reach a threshold, and notes the damage of the others.
func (p *part) blows() (blows []blow) {
	for i := range p.world.Events {
		hit := &p.world.Events[i]
		if hit.Kind != event.Hit {
			continue
		}
		a, b := p.world.Bodies.SlotOf(hit.A.ID), p.world.Bodies.SlotOf(hit.B.ID)
		if a == 0 || b == 0 {
			continue
		}
		for side, slots := range [2][2]int32{{a, b}, {b, a}} {
			if !p.yielder.Bodies.Has(slots[0]) {
				continue
			}
			s := strike{p.at(slots[0]), p.world.Body(slots[0]), p.world.Body(slots[1]), hit.Point, hit.Normal.Scale(float64(2*side - 1)), false}
			asked := hit.Impulse + s.owed()
			if p.world.Bodies.Nodes[slots[1]].Batched {
				s.retrace(p.world.LastTimestep())
			}
			// A cap is kept in float32.
			if threshold := s.threshold(); asked >= threshold*(1-1e-5) {
				blows = append(blows, blow{s.ID, s.by.ID, hit, s.point, s.inward, threshold, s.radius(), s.clears(), 1.25 * s.by.Form.OuterRadius})
			} else {
				p.dent(&s, hit.Impulse)
			}
		}
	}
	slices.SortStableFunc(blows, func(a, b blow) int { return cmp.Compare(b.hit.Impulse, a.hit.Impulse) })
	return blows
}

// owed returns the impulse that it would still take to stop a strike, which a cap has withheld.
func (s *strike) owed() float64 {
	if !s.by.IsDynamic() {
		return 0
	}
	arm, own := body.Shortened(s.point.Sub(s.by.Center), s.by.OuterRadius), s.point.Sub(s.target.Center)
	closing := s.by.Velocity.Add(s.by.Spin.Cross(arm)).Sub(s.target.VelocityAt(s.point)).Dot(s.inward)
	if ease := mobility(s.by, arm, s.inward) + mobility(s.target, own, s.inward); closing > 0 && ease > 0 {
		return closing / ease
	}
	return 0
}

// retrace moves a point that has gone on with what hit, as the batch solver reports it, back to where that went in.
func (s *strike) retrace(dt float64) {
	back, farthest := s.target.Velocity.Sub(s.by.Velocity).Scale(dt), 0.0
	if back.Dot(s.inward) >= 0 {
		return
	}
	query.EachHit(s.target.Form, s.target.Frame.ApplyInverse(s.point), s.target.Frame.Unrotate(back), 1, func(hit query.Hit) { farthest = max(farthest, hit.T) })
	s.point = s.point.AddScaled(back, farthest)
}

// carryOn returns the push, in its own frame, that the shards of a body keep when it shatters against something immovable. No cap
// can give them that, as the body would end its step inside. It adds less energy than the stop took away.
func (p *part) carryOn(target *body.Body, blow *blow, cut *Cut) geom.Vec3 {
	by, ok := p.world.Bodies.ByID(blow.by)
	if !ok || by.IsDynamic() || by.Moves() || cut.radius > 0 || blow.hit.Impulse <= blow.threshold {
		return geom.Vec3{}
	}
	onward := blow.inward.Neg()
	speed, spare := target.Velocity.Dot(onward), float64((blow.hit.Impulse-blow.threshold)*target.InverseMass)
	taken := float64(spare * blow.hit.Speed * (1 - max(target.Restitution, by.Restitution)))
	if speed < -tuning.BounceSpeed/10 { // it has bounced
		return geom.Vec3{}
	}
	regained := min(math.Sqrt(float64(speed*speed)+taken), speed+spare, blow.hit.Speed)
	return target.Frame.Unrotate(onward).Scale(max(regained-speed, 0))
}

// paneThinness is the ratio of thickness to width under which a body counts as a pane.
const paneThinness = 0.15

// hitCut returns the cut for a hit at a point of the world.
func (p *part) hitCut(r *record, cause Cause, point geom.Vec3, radius float64) Cut {
	local := r.form.Box.ClosestPoint(p.world.Body(p.slotOf(r)).Frame.ApplyInverse(point))
	cut := r.nextCut(cause, local.Add(r.Origin))
	if cut.cells = r.cells(); radius < r.form.ReachFrom(local) {
		cut.radius = radius
	}
	if cut.radial = r.family.Pattern == int64(fracture.Radial); !r.family.HasPattern {
		middle, thinness := r.middleAt(cut.point, cut.radius)
		cut.radial = thinness < paneThinness && (cut.radius == 0 || 2*math.Abs(middle.SignedDistance(cut.point)) < cut.radius)
	}
	return cut
}

// middleAt returns the plane that a body lies along, in the family's frame, and its thickness as a share of its width. For
// a hole in something like a house, they are those of the wall that is nearest.
func (r *record) middleAt(point geom.Vec3, radius float64) (middle geom.Plane, thinness float64) {
	middle, thinness = convex.MiddlePlane(massAt(r.form, r.Origin))
	if thinness < paneThinness || radius == 0 || !slices.ContainsFunc(r.parts, func(p *piece) bool { return p.source != r.parts[0].source }) {
		return middle, thinness
	}
	if own, ownThinness := convex.MiddlePlane(r.wallAt(point)); ownThinness < paneThinness {
		return own, ownThinness
	}
	return middle, thinness
}

// wallAt returns, at density 1, what is left of the part of the first shape that is nearest to a point.
func (r *record) wallAt(point geom.Vec3) (wall geom.MassProperties) {
	source, least := int32(0), math.Inf(1)
	for i, p := range r.parts {
		if p.solid.Bounds().ClosestPoint(point).Dist(point) < least {
			if h := height(r.parts[i:i+1], point); h < least {
				source, least = p.source, h
			}
		}
	}
	for _, p := range r.parts {
		if p.source == source {
			wall = wall.Add(p.solid.MassProperties())
		}
	}
	return wall
}

// A hitSoftener is an extension that stops bodies of its own, which the solver does not see, and can take some of that back.
type hitSoftener interface {
	// SoftenHit keeps only a share of what a hit on target did, in this step, to the body by.
	SoftenHit(by, target uint64, share float64)
}

func (p *part) softenHit(blow *blow) {
	for extension := range p.face.Extensions() {
		if softener, ok := extension.(hitSoftener); ok {
			softener.SoftenHit(blow.by, blow.target, min(blow.threshold/blow.hit.Impulse, 1))
		}
	}
}
