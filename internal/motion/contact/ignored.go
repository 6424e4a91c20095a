package contact

import (
	"errors"
	"slices"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/table"
)

// Ignored is the pairs of bodies that were told to pass through each other.
type Ignored struct {
	edges table.Edges
	slots table.Slots
}

func (s *Ignored) find(a, b int32) int32 {
	for slot := range s.edges.Between(a, b) {
		return slot
	}
	return 0
}

// Has reports whether two bodies ignore each other.
func (s *Ignored) Has(a, b int32) bool { return s.slots.Count > 0 && s.find(a, b) != 0 }

// Put sets whether they do, and reports whether that is a change.
func (s *Ignored) Put(a, b int32, ignore bool) bool {
	switch slot := s.find(a, b); {
	case a == b || slot != 0 == ignore:
		return false
	case ignore:
		s.edges.Link(s.slots.Take(), a, b)
	default:
		s.remove(slot)
	}
	return true
}

func (s *Ignored) remove(slot int32) {
	s.edges.Unlink(slot)
	s.slots.Release(slot)
}

// RemoveBody drops all of a body's pairs.
func (s *Ignored) RemoveBody(slot int32) {
	for e := range s.edges.Of(slot) {
		s.remove(e.Slot())
	}
}

// By returns the bodies that one ignores, in rising order.
func (s *Ignored) By(slot int32) (others []int32) {
	for e := range s.edges.Of(slot) {
		others = append(others, s.edges.Other(e))
	}
	slices.Sort(others)
	return others
}

// CopyFrom makes s equal to other, in its own memory.
func (s *Ignored) CopyFrom(other *Ignored) {
	s.edges.CopyFrom(&other.edges)
	s.slots.CopyFrom(&other.slots)
}

// Encode writes the pairs as sorted keys.
func (s *Ignored) Encode(w *wire.Writer) {
	var keys []uint64
	for slot := range s.slots.All() {
		keys = append(keys, table.Key(s.edges.Bodies(slot)))
	}
	slices.Sort(keys)
	wire.WriteTable(w, keys)
}

// Decode fills an empty set.
func (s *Ignored) Decode(r *wire.Reader, bodies *body.Store) error {
	for _, key := range wire.ReadTable[uint64](r) {
		a, b := table.Bodies(key)
		if a < 0 || b < 0 || int(max(a, b)) >= len(bodies.All) {
			return errors.New("an ignored pair names a body that is missing")
		}
		s.Put(a, b, true)
	}
	return r.Err()
}
