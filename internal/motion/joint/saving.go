package joint

import (
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
)

// Saved is all that a store has of one joint.
type Saved struct {
	Joint
	forces solver.JointForces
}

// Pages is a world's joints at one moment.
type Pages = table.Pages[Saved]

// Read copies a joint that exists.
func (s *Store) Read(slot int32, row *Saved) {
	row.Joint, row.forces = s.All[slot], s.Rows[slot].Forces
}

// changing reports whether a step may write a joint.
func (s *Store) changing(slot int32) bool { return s.Active.Has(slot) }

// Save makes into the joints as they are now.
func (s *Store) Save(into *Pages) { s.mirror.Save(into, &s.Slots, s.Read, s.changing) }

// Digest hashes the joints.
func (s *Store) Digest() table.Digest { return s.mirror.Digest(&s.Slots, s.Read, Hash) }

// Detach ends a body's joints, for a restore that changes what they were linked by.
func (s *Store) Detach(of int32, labels *table.Labels) {
	for s.Edges.Degree(of) > 0 {
		s.drop(s.Edges.First(of).Slot(), labels)
	}
}

func (s *Store) drop(slot int32, labels *table.Labels) {
	labels.Note(s.All[slot].Ref)
	s.Remove(slot)
}

// Restore makes the joints those of the pages, once the bodies are.
func (s *Store) Restore(from *Pages, labels *table.Labels) {
	s.mirror.Compare(from, &s.Slots)
	touched := false
	for slot := range s.Slots.Touched() {
		if touched = true; s.Slots.Used.Has(slot) {
			s.drop(slot, labels)
		}
	}
	for slot := range s.Slots.Touched() {
		row := from.At(slot)
		if row == nil {
			continue
		}
		table.Extend(&s.All, slot)
		j := &s.All[slot]
		*j = row.Joint
		labels.Apply(&j.Ref)
		s.Slots.Claim(slot)
		s.IDs.Put(j.ID, slot)
		s.linkColored(j)
		s.Rows[slot].Forces = row.forces
	}
	if touched {
		s.tieAll()
	}
	s.mirror.Adopt(from, &s.Slots, func(slot int32) bool {
		return s.changing(slot) || labels != nil && s.All[slot].Generation != from.At(slot).Generation
	})
}

// tieAll makes every Coupling and its joints know each other.
func (s *Store) tieAll() {
	clear(s.couplings)
	for slot := range s.Unbatchable.All() {
		s.tie(&s.All[slot])
	}
}

// StandAs gives a joint the anchors, angle and load of one between like bodies.
func (j *Joint) StandAs(other *Joint) {
	j.Anchors, j.Frames, j.Basis, j.Rest, j.Angle, j.Load = other.Anchors, other.Frames, other.Basis, other.Rest, other.Angle, other.Load
}
