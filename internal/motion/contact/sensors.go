package contact

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
)

// Sense reports the bodies that are in a sensor at the end of the step and were not,
// and the reverse. One that crossed it within the step enters now and leaves in the next.
func (s *Store) Sense() {
	bodies := s.Bodies
	for slot := range s.Sensors.All() {
		head := &s.Heads[slot]
		if !bodies.Awake.Has(head.A) && !bodies.Awake.Has(head.B) && head.Due >= 0 {
			continue
		}
		head.Due = 0
		s.Slots.Touch(slot)
		sensor, visitor := &bodies.All[head.A], &bodies.All[head.B]
		relative, near := visitor.Frame.RelativeTo(&sensor.Frame), bodies.Boxes[head.A].Overlaps(&bodies.Boxes[head.B])
		inside := near && query.Overlap(sensor.Form, visitor.Form, &relative)
		if !inside && !s.Pairs[slot].Touching && s.crossed(sensor, visitor) {
			inside, head.Due = true, -1
		}
		if s.SetTouching(slot, inside); !inside && !near {
			s.Remove(slot)
		}
	}
}

// crossed reports whether a fast body and a sensor met on their way.
func (s *Store) crossed(sensor, visitor *body.Body) bool {
	var paths [2]query.Motion
	for i, b := range [2]*body.Body{sensor, visitor} {
		if paths[i] = Path(b, visitor.Center, geom.Vec3{}, geom.Vec3{}); s.Bodies.Awake.Has(b.Slot()) {
			paths[i].Displacement = body.Double(b.LastMove).Neg()
		}
	}
	if sensor.NoContinuous || visitor.NoContinuous || paths[0].Displacement.Dist(paths[1].Displacement) <= visitor.Form.InnerRadius {
		return false
	}
	var impact query.Impact
	return query.Sweep(sensor.Form, visitor.Form, &paths[0], &paths[1], nil, &impact)
}
