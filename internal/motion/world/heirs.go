package world

import "slices"

// What follows lets the fragments of a broken body take its place.

// AppendIsland appends a dynamic body, and then the others that contacts and joints
// connect it to, in no fixed order. It passes over those in seen, and adds to it.
func (w *World) AppendIsland(dst []int32, slot int32, seen map[int32]bool) []int32 {
	visit := func(slot int32) {
		if w.links[slot].dynamic && !seen[slot] {
			seen[slot], dst = true, append(dst, slot)
		}
	}
	next := len(dst)
	for visit(slot); next < len(dst); next++ {
		for other := range w.partners(dst[next]) {
			visit(other)
		}
	}
	return dst
}

// JointsOf returns the slots of a body's joints, in rising order.
func (w *World) JointsOf(body int32) (slots []int32) {
	for e := range w.jointEnds(body) {
		slots = append(slots, e.slot())
	}
	slices.Sort(slots)
	return slots
}

// IgnoredBy returns the slots of the bodies that one was told to pass through.
func (w *World) IgnoredBy(body int32) (slots []int32) {
	for _, key := range w.ignored {
		if a, b := int32(key>>32), int32(key); a == body || b == body {
			slots = append(slots, a+b-body)
		}
	}
	return slots
}

// HandOverJoint moves one end of a joint, where it is, to a dynamic body that is
// turned as the old one is.
func (w *World) HandOverJoint(slot, from, to int32) {
	j := w.joints[slot]
	w.RemoveJoint(slot)
	w.jointSlots.claim(slot)
	side := slices.Index(j.Bodies[:], from)
	j.Bodies[side] = to
	j.Anchors[side] = w.bodies[to].Frame.ApplyInverse(w.bodies[from].Frame.Apply(j.Anchors[side]))
	j.color = w.freeJointColor(j.Bodies)
	w.linkJoint(j)
	w.connectJoint(slot)
	w.refilterJoined(j.Bodies)
}

// LastTimestep returns the length of the step that is running, or else of the last, or zero.
func (w *World) LastTimestep() float64 { return w.dt }
