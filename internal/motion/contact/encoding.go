package contact

import (
	"slices"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
)

// All of a store is cache: a version with another solver finds the contacts again.
type (
	cachedPair struct {
		Head
		Pair
		exists, active bool
	}
	cachedManifold struct {
		solver.Manifold
		Link
	}
)

// EncodeCache writes the state.
func (s *State) EncodeCache(w *wire.Writer) {
	table.Write(w, len(s.Pairs), func(slot int32) cachedPair {
		return cachedPair{s.Heads[slot], s.Pairs[slot], s.Slots.Used.Has(slot), s.Active.Has(slot)}
	})
	table.Write(w, len(s.Manifolds), func(slot int32) cachedManifold {
		if !s.ManifoldSlots.Used.Has(slot) {
			return cachedManifold{}
		}
		return cachedManifold{s.Manifolds[slot], s.Links[slot]}
	})
}

// DecodeCache fills an empty store, and reports whether the cache fits the bodies.
func (s *Store) DecodeCache(r *wire.Reader) bool {
	return s.decodePairs(wire.ReadTable[cachedPair](r)) && s.decodeManifolds(wire.ReadTable[cachedManifold](r))
}

func (s *Store) decodePairs(rows []cachedPair) bool {
	bodies := s.Bodies
	for i := range rows {
		slot, row := int32(i+1), &rows[i]
		if !row.exists {
			continue
		}
		if row.A == row.B || !bodies.Exists(row.A) || !bodies.Exists(row.B) || bodies.All[row.B].Sensor || !bodies.All[row.A].Sensor && !bodies.Nodes[row.B].Dynamic {
			return false
		}
		s.Slots.Claim(slot)
		s.link(slot, row.A, row.B)
		s.Pairs[slot], s.Heads[slot] = row.Pair, row.Head
		s.Active.Put(slot, row.active && !s.Sensors.Has(slot))
	}
	return true
}

func (s *Store) decodeManifolds(rows []cachedManifold) bool {
	for i, row := range slices.Backward(rows) {
		slot, pair := int32(i+1), row.Pair
		if pair == 0 {
			continue
		}
		if !s.Slots.Used.Has(pair) || s.Sensors.Has(pair) {
			return false
		}
		if head := s.Heads[pair]; !s.colors.Fits(head.A, head.B, row.Color) || !s.Bodies.StepTogether(head.A, head.B) {
			return false
		}
		row.next, s.Pairs[pair].First = s.Pairs[pair].First, slot
		s.ManifoldSlots.Claim(slot)
		s.linkManifold(slot, row.Link)
		s.Manifolds[slot] = row.Manifold
	}
	return true
}
