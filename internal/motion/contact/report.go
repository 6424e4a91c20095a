package contact

import (
	"cmp"
	"iter"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
)

// SetTouching reports a pair that begins or ceases to touch.
func (s *Store) SetTouching(pair int32, touching bool) {
	if s.Pairs[pair].Touching == touching {
		return
	}
	s.Pairs[pair].Touching, s.Retouched = touching, s.Retouched || s.Bodies.Nodes[s.Heads[pair].A].Dynamic
	s.engage(pair)
	kind := event.Began
	if s.Sensors.Has(pair) {
		kind = event.Entered
	}
	if !touching {
		kind++
	}
	s.Report(pair, event.Event{Kind: kind})
}

// Report logs an event of a pair's bodies.
func (s *Store) Report(pair int32, e event.Event) {
	head := &s.Heads[pair]
	e.A, e.B = s.Bodies.All[head.A].Ref, s.Bodies.All[head.B].Ref
	s.Log.Add(e)
}

// UpdateTouching sets whether a pair touches from its manifolds.
func (s *Store) UpdateTouching(pair int32) {
	touching := false
	for at := range s.ManifoldsOf(pair) {
		touching = touching || s.Manifolds[at].Touching != 0
	}
	s.SetTouching(pair, touching)
}

// Middle returns the arm from B's centre of mass to the middle of the points that touch.
func Middle(m *solver.Manifold) geom.Vec3 {
	var arms geom.Vec3
	nearest, count := m.Nearest(), 0.0
	for i, gap := range &m.Gaps {
		if gap <= nearest+float32(4*m.Slack()) { // a face that lands flat ends the step a little tilted
			arms, count = arms.Add(body.Double(m.Arms[i].To)), count+1
		}
	}
	return arms.Scale(1 / max(count, 1))
}

// ReportCrush logs that a pair with these manifolds is being crushed.
func (s *Store) ReportCrush(pair int32, found []Found) {
	deepest := slices.MinFunc(found, func(a, b Found) int { return cmp.Compare(a.Nearest(), b.Nearest()) })
	s.Report(pair, event.Event{
		Kind: event.Crushed, Point: s.Bodies.All[s.Heads[pair].B].Center.Add(Middle(&deepest.Manifold)),
		Normal: body.Double(deepest.Normal), Depth: -float64(deepest.Nearest()),
	})
}

// SortedManifolds returns the slots of a body's manifolds in rising order, since its pairs come in none. The list lasts until the next call.
func (s *Store) SortedManifolds(of int32) []int32 {
	manifolds := s.scratch.due[:0]
	for e := range s.Edges.Of(of) {
		manifolds = slices.AppendSeq(manifolds, s.ManifoldsOf(e.Slot()))
	}
	slices.Sort(manifolds)
	s.scratch.due = manifolds
	return manifolds
}

// FrictionOn returns the force of friction that a body's contacts put on it in the last step.
func (s *Store) FrictionOn(of int32) (force geom.Vec3) {
	for _, at := range s.SortedManifolds(of) {
		if grip := body.Double(s.Manifolds[at].Grip); s.Links[at].B == of {
			force = force.Add(grip)
		} else {
			force = force.Sub(grip)
		}
	}
	return force
}

// Conveyed reports whether a body touches a conveyor.
func (s *Store) Conveyed(of int32) bool {
	for e := range s.Edges.Of(of) {
		for at := range s.ManifoldsOf(e.Slot()) {
			if m := &s.Manifolds[at]; m.Touching != 0 && m.Surface != (solver.Manifold{}).Surface {
				return true
			}
		}
	}
	return false
}

// Buried reports whether a pair overlaps by more than bodies at rest do.
func (s *Store) Buried(pair int32) bool {
	for at := range s.ManifoldsOf(pair) {
		if m := &s.Manifolds[at]; m.Nearest() < -2*m.Slack() {
			return true
		}
	}
	return false
}

// Point is one point of a manifold.
type Point struct {
	A, B             table.Ref
	Position, Normal geom.Vec3
	Gap, Force       float64
}

func (s *Store) point(slot int32, i int) Point {
	m, link := &s.Manifolds[slot], &s.Links[slot]
	a, b := &s.Bodies.All[link.A], &s.Bodies.All[link.B]
	return Point{a.Ref, b.Ref, b.Center.Add(body.Double(m.Arms[i].To)), body.Double(m.Normal), float64(m.Gaps[i] + 0), float64(m.Forces[i] + 0)}
}

// Points yields the points that touch or bear a force.
func (s *Store) Points() iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for slot := range s.ManifoldSlots.Used.All() {
			m := &s.Manifolds[slot]
			for i, gap := range &m.Gaps {
				if (gap <= m.Slack() || m.Forces[i] > 0) && !yield(s.point(slot, i)) {
					return
				}
			}
		}
	}
}

// AppendLoaded appends the points at which a body bore a force, with its mean through the last step.
func (s *Store) AppendLoaded(dst []Point, of int32) []Point {
	for _, slot := range s.SortedManifolds(of) {
		link, share := &s.Links[slot], 1.0
		if !s.Bodies.Nodes[link.B].Batched { // its manifolds have the forces of the last substep
			sum := float32(0)
			for at := range s.ManifoldsOf(link.Pair) {
				forces := &s.Manifolds[at].Forces
				sum += forces[0] + forces[1] + forces[2] + forces[3]
			}
			pair := &s.Pairs[link.Pair]
			if share = float64(pair.Load / sum); sum == 0 && pair.Load > 0 && slot == pair.First {
				dst = append(dst, s.point(slot, 0))
				dst[len(dst)-1].Force = float64(pair.Load)
			}
		}
		for i, force := range &s.Manifolds[slot].Forces {
			if force > 0 {
				dst = append(dst, s.point(slot, i))
				dst[len(dst)-1].Force *= share
			}
		}
	}
	return dst
}
