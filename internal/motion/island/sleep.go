package island

import (
	"iter"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// partners yields the body at the far end of each of a body's joints, and of its pairs that have manifolds.
func (s *Store) partners(slot int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for e := range s.Contacts.Edges.Of(slot) {
			if s.Contacts.Pairs[e.Slot()].First != 0 && !yield(s.Contacts.Edges.Other(e)) {
				return
			}
		}
		for e := range s.Joints.Edges.Of(slot) {
			if !yield(s.Joints.Edges.Other(e)) {
				return
			}
		}
	}
}

// Walk calls enter for a dynamic body and then, in no fixed order, for the dynamic partners of each one
// for which it returned true. It must return false for a body that it has already entered.
func (s *Store) Walk(from int32, enter func(slot int32) bool) {
	if !s.Bodies.Nodes[from].Dynamic || !enter(from) {
		return
	}
	for s.stack = append(s.stack[:0], from); len(s.stack) > 0; {
		slot := s.stack[len(s.stack)-1]
		s.stack = s.stack[:len(s.stack)-1]
		for other := range s.partners(slot) {
			if s.Bodies.Nodes[other].Dynamic && enter(other) {
				s.stack = append(s.stack, other)
			}
		}
	}
}

// SetAwake moves one body, with its pairs, manifolds and joints, into or out of the step.
func (s *Store) SetAwake(slot int32, awake bool) {
	if s.Bodies.Awake.Has(slot) != awake {
		s.Bodies.Awake.Put(slot, awake)
		s.Bodies.Slots.Touch(slot)
		s.Contacts.Activate(slot)
		s.Joints.Activate(slot)
		s.Outdate()
	}
}

// Wake wakes a dynamic body's island, if it sleeps.
func (s *Store) Wake(from int32) {
	s.Walk(from, func(slot int32) bool {
		if s.Bodies.Awake.Has(slot) {
			return false
		}
		b := &s.Bodies.All[slot]
		s.SetAwake(slot, true)
		b.Rouse()
		s.Log.Add(event.Event{Kind: event.Woke, A: b.Ref})
		return true
	})
}

// Rouse wakes a body's island, and restarts its wait for sleep. A kinematic body
// wakes only if it moves, and then rouses what it touches.
func (s *Store) Rouse(slot int32) {
	switch b := &s.Bodies.All[slot]; {
	case b.IsDynamic():
		s.Wake(slot)
		b.Rouse()
	case !b.Moves():
		return
	case !s.Bodies.Awake.Has(slot):
		s.SetAwake(slot, true)
		s.RousePartners(slot)
	}
	s.Bodies.Stirred.Add(slot)
}

// RousePartners rouses what a body touches or is joined to.
func (s *Store) RousePartners(slot int32) {
	for other := range s.partners(slot) {
		if s.Bodies.Nodes[other].Dynamic {
			s.Rouse(other)
		}
	}
}

// Connect wakes both bodies of a pair with new manifolds if one is awake, or if something was put into a sleeper.
func (s *Store) Connect(pair int32) {
	head, awake := s.Contacts.Heads[pair], s.Bodies.Awake
	if awake.Has(head.A) || awake.Has(head.B) || s.Contacts.Buried(pair) {
		s.Wake(head.A)
		s.Wake(head.B)
	}
}

// isDriven reports whether a motor, a conveyor or a kinematic body may move a body, however slowly.
func (s *Store) isDriven(slot int32) bool {
	for other := range s.partners(slot) {
		if !s.Bodies.Nodes[other].Dynamic && s.Bodies.Awake.Has(other) {
			return true
		}
	}
	for e := range s.Joints.Edges.Of(slot) {
		if s.Joints.All[e.Slot()].Runs() {
			return true
		}
	}
	return s.Contacts.Conveyed(slot)
}

// SleepIdle puts to sleep the islands whose bodies have all been idle for long enough.
func (s *Store) SleepIdle() {
	restless := func(slot int32) bool { return s.Bodies.All[slot].Idle() < tuning.SleepTime*(1-1e-4) }
	for i := range s.All {
		if members := s.Members(&s.All[i]); !slices.ContainsFunc(members, restless) && !slices.ContainsFunc(members, s.isDriven) {
			s.sleep(members)
		}
	}
}

// Settle puts a body's island to sleep at once, if all of it is nearly still. It is
// for a body that an extension holds up by forces, which would not doze off by itself.
func (s *Store) Settle(from int32) { s.sleepIfSlower(from, tuning.SleepSpeed) }

// Halt is Settle however fast the island moves. It drops the forces that were applied for the next step.
func (s *Store) Halt(from int32) {
	if s.sleepIfSlower(from, math.Inf(1)) {
		for _, slot := range s.settling {
			s.Bodies.All[slot].Force, s.Bodies.All[slot].Torque = geom.Vec3{}, geom.Vec3{}
		}
	}
}

func (s *Store) sleepIfSlower(from int32, speed float64) bool {
	if !s.Bodies.Awake.Has(from) {
		return false
	}
	still := true
	s.settling = s.settling[:0]
	s.Walk(from, func(slot int32) bool {
		if !still || s.seen.Has(slot) {
			return false
		}
		b := &s.Bodies.All[slot]
		s.seen.Add(slot)
		s.settling = append(s.settling, slot)
		still = !b.NoSleep && b.Velocity.Len()+float64(b.Spin.Len()*b.OuterRadius) < speed && !s.isDriven(slot)
		return still
	})
	for _, slot := range s.settling {
		s.seen.Remove(slot)
	}
	if still {
		s.sleep(s.settling)
	}
	return still
}

func (s *Store) sleep(slots []int32) {
	for _, slot := range slots {
		b := &s.Bodies.All[slot]
		b.SetVelocities(geom.Vec3{}, geom.Vec3{})
		b.Move, b.Swing, s.Bodies.Reaches[slot] = geom.Vec3{}, 0, b.Travel
		s.SetAwake(slot, false)
		s.Log.Add(event.Event{Kind: event.Slept, A: b.Ref})
	}
}
