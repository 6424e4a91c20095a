package world

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// AppendApproaching appends, in rising order, the slots of the bodies that are in
// box or may enter it in the step that is about to run. Unlike AppendNear it does
// not depend on how the bodies' enlarged boxes happen to lie.
func (w *World) AppendApproaching(dst []int32, box geom.Box) []int32 {
	first := len(dst)
	// The box of a body that was changed since the last step does not hold its motion yet.
	dst = w.stirred.appendTo(w.AppendNear(dst, box))
	near := slices.DeleteFunc(dst[first:], func(slot int32) bool { return !w.pathBox(slot).Overlaps(box) })
	slices.Sort(near)
	return dst[:first+len(slices.Compact(near))]
}

// pathBox holds a body through the next step, unless something strikes it.
func (w *World) pathBox(slot int32) geom.Box {
	b := &w.bodies[slot]
	box := b.Form.Bounds(&b.Frame)
	if !w.awake.has(slot) {
		return box
	}
	box = swept(box, b.Velocity.Scale(w.dt)).Grown(float64(clamp(b.Spin.Len()*w.dt, 0, 2) * b.turnRadius))
	if b.Motion == Dynamic {
		box = swept(box, w.Gravity.Scale(b.GravityScale).AddScaled(b.Force, b.InverseMass).Scale(w.dt*w.dt))
	}
	return box
}

// Settle puts a body's island to sleep at once, if all of it is nearly still. It is
// for a body that a part holds up by forces, which would not doze off by itself.
func (w *World) Settle(slot int32) {
	if !w.links[slot].dynamic || !w.awake.has(slot) || w.NoSleep {
		return
	}
	island, seen := w.scratch.slots[:0], &w.scratch.seen
	island = append(island, slot)
	seen.add(slot)
	defer func() {
		for _, member := range island {
			seen.remove(member)
		}
		w.scratch.slots = island
	}()
	for i := 0; i < len(island); i++ {
		b := &w.bodies[island[i]]
		if b.NoSleep || b.Velocity.Len()+float64(b.Spin.Len()*b.outerRadius) >= sleepSpeed || w.driven(island[i]) || w.conveyed(island[i]) {
			return
		}
		for other := range w.partners(island[i]) {
			if !w.links[other].dynamic && w.awake.has(other) {
				return
			}
			if w.links[other].dynamic && !seen.has(other) {
				seen.add(other)
				island = append(island, other)
			}
		}
	}
	for _, member := range island {
		w.sleep(member)
	}
}
