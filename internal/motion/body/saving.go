package body

import (
	"github.com/scree3d/scree/internal/motion/broad"
	"github.com/scree3d/scree/internal/motion/table"
)

// Saved is all that a store has of one body.
type Saved struct {
	Box                     broad.Box
	Awake, stirred, reboxed bool
	Body
	node  Node
	reach float64
}

// Pages is a world's bodies at one moment.
type Pages = table.Pages[Saved]

// Read copies a body that exists.
func (s *Store) Read(slot int32, row *Saved) {
	row.Body, row.node, row.Box, row.reach = s.All[slot], s.Nodes[slot], s.Boxes[slot], s.Reaches[slot]
	row.Awake, row.stirred, row.reboxed = s.Awake.Has(slot), s.Stirred.Has(slot), s.Reboxed.Has(slot)
}

// changing reports whether a step may write a body.
func (s *Store) changing(slot int32) bool {
	return s.Awake.Has(slot) || s.Stirred.Has(slot) || s.Reboxed.Has(slot)
}

// Save makes into the bodies as they are now.
func (s *Store) Save(into *Pages) { s.mirror.Save(into, &s.Slots, s.Read, s.changing) }

// Digest hashes the bodies.
func (s *Store) Digest() table.Digest { return s.mirror.Digest(&s.Slots, s.Read, Hash) }

// AppendRecast begins a restore. It appends the bodies that it will remove, wake, put to sleep or make of another kind.
// Their pairs and joints must be unlinked before Restore.
func (s *Store) AppendRecast(dst []int32, from *Pages) []int32 {
	s.mirror.Compare(from, &s.Slots)
	for slot := range s.Slots.Touched() {
		if !s.Exists(slot) {
			continue
		}
		b, row := &s.All[slot], from.At(slot)
		if row == nil || row.Awake != s.Awake.Has(slot) || row.Traits != b.Traits && (row.Motion != b.Motion || row.Sensor != b.Sensor) {
			dst = append(dst, slot)
		}
	}
	return dst
}

// Restore follows AppendRecast, and makes the bodies those of the pages.
func (s *Store) Restore(from *Pages, labels *table.Labels) {
	for slot := range s.Slots.Touched() {
		if !s.Exists(slot) {
			continue
		}
		b, row := &s.All[slot], from.At(slot)
		if labels.Note(b.Ref); row == nil || row.ID != b.ID || row.Traits != b.Traits && row.IsStatic() != b.IsStatic() {
			s.Awake.Remove(slot)
			s.Remove(slot)
		}
	}
	for slot := range s.Slots.Touched() {
		if row := from.At(slot); row != nil {
			s.write(slot, row)
			labels.Apply(&s.All[slot].Ref)
		}
	}
	s.mirror.Adopt(from, &s.Slots, func(slot int32) bool {
		return s.changing(slot) || labels != nil && s.All[slot].Generation != from.At(slot).Generation
	})
	clear(s.lastTraits)
	s.Tidy()
}

func (s *Store) write(slot int32, row *Saved) {
	fresh := !s.Exists(slot)
	if fresh {
		s.grow(slot)
		s.Slots.Claim(slot)
		s.IDs.Put(row.ID, slot)
	}
	s.All[slot], s.Nodes[slot], s.Reaches[slot] = row.Body, row.node, row.reach
	if fresh || s.Boxes[slot] != row.Box {
		s.Boxes[slot] = row.Box
		s.Rebox(slot)
	}
	s.Awake.Put(slot, row.Awake)
	s.Stirred.Put(slot, row.stirred)
	s.Reboxed.Put(slot, row.reboxed)
}

// Node returns what the solvers knew of the body.
func (b *Saved) Node() Node { return b.node }

// Movable reports whether a body, which is nil for the world itself, is dynamic.
func (b *Saved) Movable() bool { return b != nil && b.IsDynamic() }

// StepTogether reports whether two bodies may have a constraint between them: no dynamic body sleeps while tied to one that is awake.
func StepTogether(a, b *Saved) bool { return !a.Movable() || !b.Movable() || a.Awake == b.Awake }
