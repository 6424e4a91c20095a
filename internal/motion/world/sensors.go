package world

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/query"
)

// sense reports the bodies that are in a sensor at the end of the step and were not,
// and the reverse. One that crossed it within the step enters now and leaves in the next.
func (w *World) sense() {
	for slot := range w.sensorPairs.all() {
		head := &w.pairHeads[slot]
		if !w.awake.has(head.a) && !w.awake.has(head.b) && head.due >= 0 {
			continue
		}
		head.due = 0
		sensor, visitor := &w.bodies[head.a], &w.bodies[head.b]
		relative, near := visitor.Frame.RelativeTo(&sensor.Frame), w.boxes[head.a].Overlaps(&w.boxes[head.b])
		inside := near && query.Overlap(sensor.Form, visitor.Form, &relative)
		if !inside && !w.pairs[slot].touching && w.crossed(head.a, head.b) {
			inside, head.due = true, -1
		}
		if w.setTouching(slot, inside); !inside && !near {
			w.removePair(slot)
		}
	}
}

// crossed reports whether a fast body and a sensor met on their way.
func (w *World) crossed(sensor, visitor int32) bool {
	var motions [2]query.Motion
	a, b := &w.bodies[sensor], &w.bodies[visitor]
	for i, body := range [2]*Body{a, b} {
		motions[i].Pose = geom.Pose{Position: body.Frame.Position.Sub(b.Center), Rotation: body.Rotation}
		if w.awake.has(body.Slot()) {
			motions[i].Displacement = body.lastMove.Neg()
		}
	}
	if a.NoContinuous || b.NoContinuous || motions[0].Displacement.Dist(motions[1].Displacement) <= b.Form.InnerRadius {
		return false
	}
	var impact query.Impact
	return query.Sweep(a.Form, b.Form, &motions[0], &motions[1], nil, &impact)
}
