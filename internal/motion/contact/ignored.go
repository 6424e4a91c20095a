package contact

import (
	"errors"
	"slices"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/motion/table"
)

// Ignored is the pairs of bodies that were told to pass through each other.
type Ignored struct {
	edges  table.Edges
	slots  table.Slots
	mirror table.Mirror[uint64]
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

// IgnoredPages is the keys of those pairs at one moment. Their slots mean nothing.
type IgnoredPages = table.Pages[uint64]

func (s *Ignored) read(slot int32, key *uint64) { *key = table.Key(s.edges.Bodies(slot)) }

func never(int32) bool { return false }

// Save makes into the pairs as they are now.
func (s *Ignored) Save(into *IgnoredPages) { s.mirror.Save(into, &s.slots, s.read, never) }

// Restore makes the pairs those of the pages.
func (s *Ignored) Restore(from *IgnoredPages) {
	s.mirror.Compare(from, &s.slots)
	for slot := range s.slots.Touched() {
		if s.slots.Used.Has(slot) {
			s.remove(slot)
		}
		if key := from.At(slot); key != nil {
			a, b := table.Bodies(*key)
			s.slots.Claim(slot)
			s.edges.Link(slot, a, b)
		}
	}
	s.mirror.Adopt(from, &s.slots, never)
}

// Digest hashes the pairs.
func (s *Ignored) Digest() table.Digest { return s.mirror.Digest(&s.slots, s.read, HashIgnored) }

// HashIgnored digests one pair.
func HashIgnored(_ int32, key *uint64) table.Digest { return table.Digest{Durable: wire.Mix(*key)} }

// IgnoredKeys returns the pairs in rising order.
func IgnoredKeys(pages *IgnoredPages) (keys []uint64) {
	for _, key := range pages.All() {
		keys = append(keys, *key)
	}
	slices.Sort(keys)
	return keys
}

// eitherAlone returns, in order, the keys that just one of two sorted lists has.
func eitherAlone(a, b []uint64) (keys []uint64) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			keys, a = append(keys, a[0]), a[1:]
		case b[0] < a[0]:
			keys, b = append(keys, b[0]), b[1:]
		default:
			a, b = a[1:], b[1:]
		}
	}
	return slices.Concat(keys, a, b)
}

// EncodeIgnored writes the keys in which some pairs differ from a base.
func EncodeIgnored(e *stored.Encoder, now, base *IgnoredPages) {
	stored.WriteList(e, eitherAlone(IgnoredKeys(now), IgnoredKeys(base)))
}

// DecodeIgnored fills empty pages.
func DecodeIgnored(d *stored.Decoder, into, base *IgnoredPages, bodies *body.Pages) error {
	if changed := stored.ReadList[uint64](d); len(changed) == 0 {
		into.Share(base)
	} else {
		slices.Sort(changed)
		for i, key := range eitherAlone(slices.Compact(changed), IgnoredKeys(base)) {
			*into.Edit(int32(i + 1)) = key
		}
	}
	for _, key := range into.All() {
		if a, b := table.Bodies(*key); a >= b || bodies.At(a) == nil || bodies.At(b) == nil {
			return errors.New("an ignored pair names a body that is missing")
		}
	}
	return d.Err()
}
