package world

import (
	"errors"
	"fmt"

	"github.com/scree3d/scree/internal/base/wire"
)

// Snapshot is a world at one moment. It shares the shapes.
type Snapshot struct {
	state state
	parts []savedPart
	// origin is the world that gave out the generations in it, if any did.
	origin *identity
}

// identity stands for a world without keeping it alive.
type identity struct{ _ byte }

type savedPart struct {
	kind  *PartKind
	state PartState
}

func (s *state) copyFrom(from *state) {
	s.Config, s.Steps, s.dt, s.pace = from.Config, from.Steps, from.dt, from.pace
	copyInto(&s.bodies, from.bodies)
	copyInto(&s.links, from.links)
	copyInto(&s.boxes, from.boxes)
	copyInto(&s.reaches, from.reaches)
	s.bodySlots.copyFrom(&from.bodySlots)
	copyInto(&s.awake, from.awake)
	copyInto(&s.stirred, from.stirred)
	copyInto(&s.reboxed, from.reboxed)
	s.trees[movingTree].CopyFrom(&from.trees[movingTree])
	s.trees[staticTree].CopyFrom(&from.trees[staticTree])
	copyInto(&s.ignored, from.ignored)

	copyInto(&s.pairs, from.pairs)
	copyInto(&s.pairHeads, from.pairHeads)
	copyInto(&s.pairRings, from.pairRings)
	s.pairSlots.copyFrom(&from.pairSlots)
	copyInto(&s.activePairs, from.activePairs)
	copyInto(&s.sensorPairs, from.sensorPairs)

	copyInto(&s.patches, from.patches)
	copyInto(&s.patchLinks, from.patchLinks)
	s.patchSlots.copyFrom(&from.patchSlots)
	copyInto(&s.activePatches, from.activePatches)

	copyInto(&s.joints, from.joints)
	copyInto(&s.jointRows, from.jointRows)
	s.jointSlots.copyFrom(&from.jointSlots)
	copyInto(&s.activeJoints, from.activeJoints)
	copyInto(&s.pending, from.pending)
}

// Save copies the world into s, reusing its memory.
func (w *World) Save(s *Snapshot) {
	s.state.copyFrom(&w.state)
	s.origin, s.parts = w.identity, s.parts[:0]
	for _, p := range w.parts {
		if saved := p.Save(); saved != nil {
			s.parts = append(s.parts, savedPart{p.kind, saved})
		}
	}
}

// Steps returns the number of steps that the world had taken.
func (s *Snapshot) Steps() uint64 { return s.state.Steps }

// Restore makes the world what it was in s.
func (w *World) Restore(s *Snapshot) error {
	switch {
	case w.stepping:
		return errors.New("a step is running")
	case len(s.state.bodies) == 0:
		return errors.New("the snapshot is empty")
	case s.state.Tag != w.Tag:
		return fmt.Errorf("the snapshot is of another world: its tag is %#x, not %#x", s.state.Tag, w.Tag)
	}
	if s.origin == w.identity {
		w.copyFrom(&s.state)
	} else {
		w.adopt(&s.state)
	}
	clear(w.lastTraits)
	w.layout.staleRows, w.layout.awake, w.Events = true, w.awake.appendTo(w.layout.awake[:0]), w.Events[:0]

	for _, saved := range s.parts {
		w.Part(saved.kind)
	}
	for _, p := range w.parts {
		var state PartState
		for _, saved := range s.parts {
			if saved.kind == p.kind {
				state = saved.state
			}
		}
		p.Restore(state)
	}
	return nil
}

// adopt copies state from elsewhere. Handles stay good where their ids still exist.
func (w *World) adopt(from *state) {
	bodies, joints := map[uint64]uint64{0: 0}, map[uint64]uint64{}
	for slot := range w.bodySlots.used.all() {
		bodies[w.bodies[slot].ID] = w.bodies[slot].Generation
	}
	for slot := range w.jointSlots.used.all() {
		joints[w.joints[slot].ID] = w.joints[slot].Generation
	}
	relabel := func(ref *Ref, known map[uint64]uint64) {
		generation, ok := known[ref.ID]
		if !ok {
			w.generations++
			generation, known[ref.ID] = w.generations, w.generations
		}
		ref.Generation = generation
	}
	w.copyFrom(from)
	for slot := range w.bodySlots.used.all() {
		relabel(&w.bodies[slot].Ref, bodies)
	}
	for slot := range w.jointSlots.used.all() {
		relabel(&w.joints[slot].Ref, joints)
	}
	for i := range w.pending {
		relabel(&w.pending[i].A, bodies)
		relabel(&w.pending[i].B, bodies)
	}
}

// Hash digests the ids, poses and velocities of the bodies, the joints and the parts.
func (w *World) Hash() uint64 {
	var h wire.Hash
	h.Uint(w.Steps)
	for slot := range w.bodySlots.used.all() {
		b := &w.bodies[slot]
		h.Uint(b.ID)
		h.Vec3(b.Center)
		h.Quat(b.Rotation)
		h.Vec3(b.Velocity)
		h.Vec3(b.Spin)
		if w.awake.has(slot) {
			h.Uint(1)
		}
	}
	for slot := range w.jointSlots.used.all() {
		h.Uint(w.joints[slot].ID)
		h.Float(w.joints[slot].Angle)
	}
	for _, p := range w.parts {
		p.Hash(&h)
	}
	return h.Sum()
}
