package world

import (
	"errors"
	"fmt"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/table"
)

// Snapshot is a world at one moment. It shares the shapes.
type Snapshot struct {
	config   Config
	clock    clock
	bodies   body.Store
	contacts contact.State
	joints   joint.State
	ignored  contact.Ignored
	pending  []event.Event
	// origin is the world that gave out the generations in it, if any did.
	origin *identity
}

// identity stands for a world without keeping it alive.
type identity struct{ _ byte }

// Save copies the world into s, reusing its memory.
func (w *World) Save(s *Snapshot) {
	s.config, s.clock = w.Config, w.clock
	s.bodies.CopyFrom(&w.Bodies)
	s.contacts.CopyFrom(&w.Contacts.State)
	s.joints.CopyFrom(&w.Joints.State)
	s.ignored.CopyFrom(&w.Ignored)
	table.Copy(&s.pending, w.Log.Pending)
	s.origin = w.identity
}

func (w *World) copyFrom(s *Snapshot) {
	w.Config, w.clock = s.config, s.clock
	w.Bodies.CopyFrom(&s.bodies)
	w.Contacts.CopyFrom(&s.contacts)
	w.Joints.CopyFrom(&s.joints)
	w.Ignored.CopyFrom(&s.ignored)
	table.Copy(&w.Log.Pending, s.pending)
	w.Islands.Outdate()
	w.Islands.Awake, w.Events, w.Moved = w.Bodies.Awake.AppendTo(w.Islands.Awake[:0]), w.Events[:0], w.Moved[:0]
}

// Steps returns the number of steps that the world had taken.
func (s *Snapshot) Steps() uint64 { return s.clock.Steps }

// Restore makes the world what it was in s.
func (w *World) Restore(s *Snapshot) error {
	switch {
	case w.stepping:
		return errors.New("a step is running")
	case len(s.bodies.All) == 0:
		return errors.New("the snapshot is empty")
	case s.config.Tag != w.Tag:
		return fmt.Errorf("the snapshot is of another world: its tag is %#x, not %#x", s.config.Tag, w.Tag)
	}
	if s.origin == w.identity {
		w.copyFrom(s)
	} else {
		w.adopt(s)
	}
	return nil
}

// adopt copies state from elsewhere. Handles stay good where their ids still exist.
func (w *World) adopt(from *Snapshot) {
	bodies, joints := map[uint64]uint64{0: 0}, map[uint64]uint64{}
	for slot := range w.Bodies.Slots.All() {
		bodies[w.Body(slot).ID] = w.Body(slot).Generation
	}
	for slot := range w.Joints.Slots.All() {
		joints[w.Joints.All[slot].ID] = w.Joints.All[slot].Generation
	}
	relabel := func(ref *table.Ref, known map[uint64]uint64) {
		if _, ok := known[ref.ID]; !ok {
			known[ref.ID] = w.nextGeneration()
		}
		ref.Generation = known[ref.ID]
	}
	w.copyFrom(from)
	for slot := range w.Bodies.Slots.All() {
		relabel(&w.Body(slot).Ref, bodies)
	}
	for slot := range w.Joints.Slots.All() {
		relabel(&w.Joints.All[slot].Ref, joints)
	}
	for i := range w.Log.Pending {
		relabel(&w.Log.Pending[i].A, bodies)
		relabel(&w.Log.Pending[i].B, bodies)
	}
}

// Hash adds the ids, poses and velocities of the bodies, and the joints.
func (w *World) Hash(h *wire.Hash) {
	h.Uint(w.Steps)
	for slot := range w.Bodies.Slots.Used.All() {
		b := w.Body(slot)
		h.Uint(b.ID)
		h.Vec3(b.Center)
		h.Quat(b.Rotation)
		h.Vec3(b.Velocity)
		h.Vec3(b.Spin)
		if w.Awake(slot) {
			h.Uint(1)
		}
	}
	for slot := range w.Joints.Slots.Used.All() {
		h.Uint(w.Joints.All[slot].ID)
		h.Float(w.Joints.All[slot].Angle)
	}
}
