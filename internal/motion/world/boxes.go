package world

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/broad"
)

const (
	movingTree = iota
	staticTree
)

func (s *state) treeOf(slot int32) *broad.Tree {
	if s.bodies[slot].Motion == Static {
		return &s.trees[staticTree]
	}
	return &s.trees[movingTree]
}

// contactMargin is how far apart two surfaces at rest may be and still have contact
// points, for a pair whose smaller body has the given size.
func contactMargin(size float64) float64 { return clamp(size/4, 0.002, 0.02) }

func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

// forecast predicts a body's next step. If its box does not hold that, it gives it
// a new one and returns true; the caller then calls rebox.
func (w *World) forecast(slot int32) bool {
	b, dt := &w.bodies[slot], w.dt
	velocity := b.Velocity
	if b.Motion == Dynamic && w.awake.has(slot) {
		acceleration := b.Force.Scale(b.InverseMass)
		if !b.held { // otherwise something probably bears its weight
			acceleration = acceleration.AddScaled(w.Gravity, b.GravityScale)
		}
		velocity = velocity.AddScaled(acceleration, dt/2)
	}
	b.move = velocity.Scale(dt)
	b.swing = float64(clamp(b.Spin.Len()*dt, 0, 2) * b.turnRadius)
	motion := b.move.Len() + b.swing
	w.reaches[slot] = b.travel + motion
	if w.reaches[slot] <= b.boxDue {
		return false
	}

	tight := b.Form.Bounds(&b.Frame)
	if b.Motion == Dynamic {
		tight = tight.Grown(contactMargin(b.size))
	}
	needed, box := swept(tight, b.move).Grown(b.swing), w.boxes[slot].Exact()
	spare := clamp(float64(b.outerRadius/8), 0.01, 0.1)
	if b.Motion == Static {
		spare = 0
	}
	// A box left over from fast motion would keep needless pairs alive.
	loose := box.Size().Sub(needed.Size()).MaxComponent() > float64(4*spare)+float64(4*motion)
	fresh := loose || !box.ContainsBox(needed)
	if fresh {
		const stepsAhead = 2.5
		w.boxes[slot] = broad.Enclosing(swept(tight, b.move.Scale(stepsAhead)).Grown(b.swing + spare))
		box = w.boxes[slot].Exact()
	}
	b.boxDue = b.travel + tight.Min.Sub(box.Min).Min(box.Max.Sub(tight.Max)).MinComponent()
	return fresh
}

func swept(box geom.Box, move geom.Vec3) geom.Box {
	return geom.Box{Min: box.Min.Add(move.Min(geom.Vec3{})), Max: box.Max.Add(move.Max(geom.Vec3{}))}
}

func (w *World) rebox(slot int32) {
	w.treeOf(slot).Set(slot, &w.boxes[slot])
	w.reboxed.add(slot)
}

func (w *World) boxAfresh(slot int32) {
	w.bodies[slot].boxDue, w.boxes[slot] = -1, broad.Enclosing(geom.EmptyBox())
	w.forecast(slot)
	w.rebox(slot)
}

const bodiesPerBlock = 64

// blockOf returns one of the runs into which a stage cuts a list of bodies.
func blockOf(list []int32, block int) []int32 {
	return list[block*bodiesPerBlock : min((block+1)*bodiesPerBlock, len(list))]
}

func blocksOf(list []int32) int { return (len(list) + bodiesPerBlock - 1) / bodiesPerBlock }

// broadPhase makes a pair of every two bodies that may collide and whose boxes have come to overlap.
func (w *World) broadPhase(newTimestep bool) {
	if newTimestep {
		copyInto(&w.stirred, w.awake)
	}
	w.scratch.slots = w.stirred.appendTo(w.scratch.slots[:0])
	clear(w.stirred)
	w.Team.Do(blocksOf(w.scratch.slots), w.stages.predict)
	w.applyBoxes()

	w.scratch.slots = w.reboxed.appendTo(w.scratch.slots[:0])
	w.Team.Do(blocksOf(w.scratch.slots), w.stages.findPairs)
	clear(w.reboxed)
	keys := w.scratch.keys[:0]
	for _, worker := range w.workers {
		keys, worker.keys = append(keys, worker.keys...), worker.keys[:0]
	}
	slices.Sort(keys)
	rows := 1 + w.pairSlots.count + len(keys)
	reserve(&w.pairs, rows)
	reserve(&w.pairHeads, rows)
	reserve(&w.pairRings, rows)
	for _, key := range keys {
		w.addPair(int32(key>>32), int32(key))
	}
	w.scratch.keys = keys
}

func (w *World) predictStirred(number, block int) {
	worker := w.workers[number]
	for _, slot := range blockOf(w.scratch.slots, block) {
		if w.forecast(slot) {
			worker.reboxed = append(worker.reboxed, slot)
		}
	}
}

func (w *World) applyBoxes() {
	for _, worker := range w.workers {
		for _, slot := range worker.reboxed {
			w.rebox(slot)
		}
		worker.reboxed = worker.reboxed[:0]
	}
	w.trees[movingTree].Tidy()
	w.trees[staticTree].Tidy()
}

func (w *World) findPairs(number, block int) {
	worker := w.workers[number]
	extend(&worker.known, int32(len(w.bodies)))
	for _, slot := range blockOf(w.scratch.slots, block) {
		near := w.trees[movingTree].AppendOverlaps(worker.near[:0], &w.boxes[slot])
		if w.bodies[slot].Motion != Static {
			near = w.trees[staticTree].AppendOverlaps(near, &w.boxes[slot])
		}
		worker.near = near
		worker.stamp++
		worker.known[slot] = worker.stamp
		for e := range w.pairEnds(slot) {
			worker.known[w.pairRings[e.slot()][e.side()].other] = worker.stamp
		}
		for _, other := range near {
			// When both have new boxes, the lower slot reports the pair.
			if worker.known[other] != worker.stamp && (other > slot || !w.reboxed.has(other)) && w.MayCollide(slot, other) {
				worker.keys = append(worker.keys, pairKey(slot, other))
			}
		}
	}
}

// MayCollide reports whether two bodies' kinds, layers, joints and wishes let them meet.
func (w *World) MayCollide(a, b int32) bool {
	one, other := w.bodies[a].Traits, w.bodies[b].Traits
	switch {
	case one.Layers&other.Mask == 0 || other.Layers&one.Mask == 0:
		return false
	case one.Sensor || other.Sensor:
		if one.Sensor == other.Sensor || one.Motion == Static && other.Motion == Static {
			return false
		}
	case one.Motion != Dynamic && other.Motion != Dynamic:
		return false
	}
	for e := range w.jointEnds(a) {
		if j := &w.joints[e.slot()]; j.Bodies[1-e.side()] == b && !j.Collide {
			return false
		}
	}
	return len(w.ignored) == 0 || !w.Ignores(a, b)
}

// refilter applies a change in what a body may collide with.
func (w *World) refilter(slot int32) {
	for e := range w.pairEnds(slot) {
		if other := w.pairRings[e.slot()][e.side()].other; !w.MayCollide(slot, other) {
			if w.pairs[e.slot()].firstPatch != 0 {
				w.wakeDynamic(slot)
				w.wakeDynamic(other)
			}
			w.removePair(e.slot())
		}
	}
	w.reboxed.add(slot)
}
