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

// Snapshot is a world at one moment. It shares the shapes, and with other snapshots the pages that have not changed.
type Snapshot struct {
	header   header
	cached   cachedWorld
	bodies   body.Pages
	contacts contact.Pages
	joints   joint.Pages
	ignored  contact.IgnoredPages
	pending  []event.Event
	// origin is the world that gave out the generations in it, if any did.
	origin *identity
}

type (
	header struct {
		Config
		Steps    uint64         `wire:"Steps"`
		Timestep float64        `wire:"Timestep"`
		BodyIDs  table.Counters `wire:"BodyIDs"`
		JointIDs table.Counters `wire:"JointIDs"`
	}
	cachedWorld struct{ pace float64 }
)

// identity stands for a world without keeping it alive.
type identity struct{ _ byte }

func (w *World) header() header {
	return header{w.Config, w.Steps, w.dt, w.Bodies.IDs.Counters, w.Joints.IDs.Counters}
}

func (w *World) setHeader(h *header) {
	w.Config, w.Steps, w.dt, w.Bodies.IDs.Counters, w.Joints.IDs.Counters = h.Config, h.Steps, h.Timestep, h.BodyIDs, h.JointIDs
}

// Save makes s the world as it is, at the cost of what has changed since the last Save or Restore.
func (w *World) Save(s *Snapshot) {
	w.SaveMotion(s)
	w.Contacts.Save(&s.contacts)
	table.Copy(&s.pending, w.Log.Pending)
}

// SaveMotion is Save without the contacts and events. Such a snapshot can be looked into, but not restored.
func (w *World) SaveMotion(s *Snapshot) {
	s.header, s.cached, s.origin = w.header(), cachedWorld{w.pace}, w.identity
	w.Bodies.Save(&s.bodies)
	w.Joints.Save(&s.joints)
	w.Ignored.Save(&s.ignored)
}

// Steps returns the number of steps that the world had taken.
func (s *Snapshot) Steps() uint64 { return s.header.Steps }

// Bodies returns the bodies, which must not be changed.
func (s *Snapshot) Bodies() *body.Pages { return &s.bodies }

// Restore makes the world what it was in s. With a snapshot from elsewhere, handles stay good where their ids still exist.
func (w *World) Restore(s *Snapshot) error {
	switch {
	case w.stepping:
		return errors.New("a step is running")
	case s.header.Tag != w.Tag:
		return fmt.Errorf("the snapshot is of another world: its tag is %#x, not %#x", s.header.Tag, w.Tag)
	}
	w.restore(s)
	return nil
}

func (w *World) restore(s *Snapshot) {
	var bodies, joints *table.Labels
	if s.origin != w.identity {
		bodies, joints = &table.Labels{Next: w.nextGeneration}, &table.Labels{Next: w.nextGeneration}
	}
	w.scratch.slots = w.Bodies.AppendRecast(w.scratch.slots[:0], &s.bodies)
	for _, slot := range w.scratch.slots {
		w.Contacts.Detach(slot)
		w.Joints.Detach(slot, joints)
	}
	w.Bodies.Restore(&s.bodies, bodies)
	w.Contacts.Restore(&s.contacts)
	w.Joints.Restore(&s.joints, joints)
	w.Ignored.Restore(&s.ignored)
	w.setHeader(&s.header)
	w.pace = s.cached.pace

	if table.Copy(&w.Log.Pending, s.pending); bodies != nil {
		for i := range w.Log.Pending {
			w.relabel(&w.Log.Pending[i].A, bodies)
			w.relabel(&w.Log.Pending[i].B, bodies)
		}
	}
	w.Islands.Outdate()
	w.Islands.Awake, w.Events, w.Moved = w.Bodies.AppendAwake(w.Islands.Awake[:0]), w.Events[:0], w.Moved[:0]
}

func (w *World) relabel(ref *table.Ref, labels *table.Labels) {
	if b, ok := w.Bodies.ByID(ref.ID); ok {
		*ref = b.Ref
	} else if ref.ID != 0 {
		labels.Apply(ref)
		labels.Note(*ref)
	}
}

// Hash digests all that a snapshot would hold. It changes nothing.
func (w *World) Hash() uint64 {
	return combine(w.header(), cachedWorld{w.pace}, w.Log.Pending, w.Bodies.Digest(), w.Joints.Digest(), w.Ignored.Digest(), w.Contacts.Digest()).Sum()
}

func (s *Snapshot) digest() table.Digest {
	return combine(s.header, s.cached, s.pending, s.bodies.Digest(body.Hash), s.joints.Digest(joint.Hash), s.ignored.Digest(contact.HashIgnored), s.contacts.Digest())
}

func combine(h header, cached cachedWorld, pending []event.Event, bodies, joints, ignored, contacts table.Digest) table.Digest {
	return table.Digest{
		Durable: wire.Mix(wire.ColumnsOf[header]().Digest(&h), bodies.Durable, joints.Durable, ignored.Durable),
		Cached:  wire.Mix(wire.ColumnsOf[cachedWorld]().Digest(&cached), bodies.Cached, joints.Cached, contacts.Cached, hashEvents(pending)),
	}
}

// hashEvents passes over their order, which is not fixed until they are drained.
func hashEvents(events []event.Event) (sum uint64) {
	columns := wire.ColumnsOf[event.Event]()
	for i := range events {
		sum += wire.Mix(columns.Digest(&events[i]))
	}
	return sum
}
