package world

import "math"

// An island's level is how often its substeps are doubled.
const (
	levels = 4
	// largeIsland is the number of constraints from which substeps are no longer cheap.
	largeIsland = 256
	// strainKept lets an island drop a level about half a second after its load has gone.
	strainKept = 0.85
	// stiffening is how much of its new stiffness an island takes on at each step.
	stiffening = 1.2
)

// burden is what an island's level follows from.
type burden struct {
	load        float32
	constraints int32
}

// setLevel leaves a body's constraints as stiff as they were, to catch up over the
// next steps. Stiffened at once while stretched, they would throw it.
func (w *World) setLevel(slot int32, level uint8) {
	link := &w.links[slot]
	if b := &w.bodies[slot]; b.load > 0 {
		b.stiffen(float32(int(1)<<(2*link.level)) / float32(int(1)<<(2*level)))
	}
	link.level, w.layout.staleRows = level, true
}

// stiffen multiplies the share of their stiffness that a body's constraints have.
func (b *Body) stiffen(factor float32) {
	if b.ease = 1 - float32((1-b.ease)*factor); b.ease < 0 {
		b.ease = 0
	}
}

// weighed makes a load count for more on a small body, which may sink by less.
func (b *Body) weighed(load float32) float32 {
	const ordinarySize, smallestSize = 0.1, 0.005
	return load * float32(ordinarySize/clamp(b.size, smallestSize, ordinarySize))
}

// levelFor picks an island's level. A constraint yields by its load over the square
// of the substep rate, so each doubling bears four times the load. A large island
// must bear more before it gets them, since it pays for them at every constraint.
func (w *World) levelFor(facts burden, present uint8) uint8 {
	const (
		yield       = 1.6e-3 // load times the square of a substep, in metres
		smallIsland = 32
	)
	rate := float64(w.Substeps) / max(w.dt, w.pace)
	bearable := yield * rate * rate
	if facts.constraints > smallIsland {
		bearable *= math.Sqrt(float64(facts.constraints) / smallIsland)
	}
	level := uint8(0)
	for ; level < levels-1; level++ {
		needed := bearable
		// An island near the line must not go back and forth, which would pump its swaying.
		if level < present && facts.constraints < largeIsland {
			needed *= 0.4
		} else if level < present {
			needed *= 0.85
		}
		if float64(facts.load) < needed {
			break
		}
		bearable *= 4
	}
	if level < present {
		return present - 1
	}
	return level
}

// brace raises the level where a heavy body has come to bear on a light one that is
// held by something else. Waiting for the load to show would let the light one be
// crushed first, and then spring back.
func (w *World) brace(a, b int32) {
	const (
		leastRatio = 8
		weight     = 10 // of a kilogram
	)
	if w.bodies[a].InverseMass > w.bodies[b].InverseMass {
		a, b = b, a
	}
	ratio := w.bodies[a].Mass.Mass * w.bodies[b].InverseMass
	if ratio < leastRatio || w.links[b].constraints < 2 {
		return
	}
	w.expect(b, a, ratio*weight)
}

// bracePair raises the level ahead of what a pair's new patches may bring.
func (w *World) bracePair(pair int32) {
	const leastSpeed = 2
	head := &w.pairHeads[pair]
	a, b := &w.bodies[head.a], &w.bodies[head.b]
	if w.links[head.a].dynamic {
		// What has just landed on a pile must not take itself for a small island.
		a.island.constraints = max(a.island.constraints, b.island.constraints)
		b.island.constraints = a.island.constraints
		w.brace(head.a, head.b)
	} else if w.links[head.b].firstJoint != 0 && b.island.constraints < largeIsland {
		// A limb that lands stops at once, and the blow takes some substeps to reach the rest.
		if speed := vec64(w.patches[w.pairs[pair].firstPatch].Normal).Dot(a.move.Sub(b.move)) / w.dt; speed > leastSpeed {
			w.expect(head.b, head.a, 2*speed/w.dt)
		}
	}
}

// expect gives a body's island the level for a load that another body is about to put on it.
func (w *World) expect(slot, from int32, load float64) {
	b, other := &w.bodies[slot], &w.bodies[from]
	b.strain = max(b.strain, float32(load))
	b.island = burden{max(b.island.load, b.weighed(b.strain)), max(b.island.constraints, other.island.constraints)}
	if level := w.levelFor(b.island, 0); level > w.links[slot].level {
		w.spread(slot, level, false)
		b.ease, other.ease = 0, 0
	}
}
