package contact

import (
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
)

// Pages is a world's pairs and manifolds at one moment.
type Pages struct {
	pairs     table.Pages[savedPair]
	manifolds table.Pages[savedManifold]
}

type (
	savedPair struct {
		Head
		Pair
		exists, active bool
	}
	savedManifold struct {
		solver.Manifold
		Link
	}
)

// Share makes p the same as other pages.
func (p *Pages) Share(from *Pages) {
	p.pairs.Share(&from.pairs)
	p.manifolds.Share(&from.manifolds)
}

func (s *Store) readPair(slot int32, row *savedPair) {
	row.Head, row.Pair, row.exists, row.active = s.Heads[slot], s.Pairs[slot], true, s.Active.Has(slot)
}

func (s *Store) readManifold(slot int32, row *savedManifold) {
	row.Manifold, row.Link = s.Manifolds[slot], s.Links[slot]
}

// A step may write the active pairs and their manifolds.
func (s *Store) pairChanging(slot int32) bool     { return s.Active.Has(slot) }
func (s *Store) manifoldChanging(slot int32) bool { return s.Active.Has(s.Links[slot].Pair) }

// touch notes that a pair and its manifolds have changed, or are about to begin changing.
func (s *Store) touch(pair int32) {
	if s.Slots.Touch(pair); s.ManifoldSlots.Tracked() {
		for at := range s.ManifoldsOf(pair) {
			s.ManifoldSlots.Touch(at)
		}
	}
}

// Save makes into the contacts as they are now.
func (s *Store) Save(into *Pages) {
	s.pairMirror.Save(&into.pairs, &s.Slots, s.readPair, s.pairChanging)
	s.manifoldMirror.Save(&into.manifolds, &s.ManifoldSlots, s.readManifold, s.manifoldChanging)
}

// Digest hashes the contacts.
func (s *Store) Digest() table.Digest {
	sum := s.pairMirror.Digest(&s.Slots, s.readPair, hashPair)
	sum.Add(s.manifoldMirror.Digest(&s.ManifoldSlots, s.readManifold, hashManifold))
	return sum
}

// Detach ends a body's pairs with no events, for a restore that changes what they were linked by.
func (s *Store) Detach(of int32) {
	for e := range s.Edges.Of(of) {
		s.removeManifolds(e.Slot())
		s.unlink(e.Slot())
	}
}

// Restore makes the contacts those of the pages, once the bodies are.
func (s *Store) Restore(from *Pages) {
	s.manifoldMirror.Compare(&from.manifolds, &s.ManifoldSlots)
	for slot := range s.ManifoldSlots.Touched() {
		s.writeManifold(slot, from.manifolds.At(slot))
	}
	s.pairMirror.Compare(&from.pairs, &s.Slots)
	for slot := range s.Slots.Touched() {
		s.writePair(slot, from.pairs.At(slot))
	}
	s.pairMirror.Adopt(&from.pairs, &s.Slots, s.pairChanging)
	s.manifoldMirror.Adopt(&from.manifolds, &s.ManifoldSlots, s.manifoldChanging)
	s.Relinked = true
}

func (s *Store) writeManifold(slot int32, row *savedManifold) {
	if s.ManifoldSlots.Used.Has(slot) {
		if row != nil && row.Link == s.Links[slot] {
			s.Manifolds[slot] = row.Manifold
			return
		}
		s.unlinkManifold(slot)
	}
	if row != nil {
		s.ManifoldSlots.Claim(slot)
		s.linkManifold(slot, row.Link)
		s.Manifolds[slot] = row.Manifold
	}
}

func (s *Store) writePair(slot int32, row *savedPair) {
	if s.Slots.Used.Has(slot) && (row == nil || row.A != s.Heads[slot].A || row.B != s.Heads[slot].B) {
		s.unlink(slot)
	}
	if row == nil {
		return
	}
	if !s.Slots.Used.Has(slot) {
		s.Slots.Claim(slot)
		s.link(slot, row.A, row.B)
	}
	if s.Heads[slot], s.Pairs[slot] = row.Head, row.Pair; row.active != s.Active.Has(slot) {
		s.Active.Put(slot, row.active)
		s.touch(slot)
	}
	s.engage(slot)
}
