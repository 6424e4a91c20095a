package table

import (
	"iter"
	"math/bits"
)

// Slots hands out the indices of a table, lowest first. Slot 0 is never given.
type Slots struct {
	Used  Set
	Count int
	// full counts the leading words that are known to have no free slot.
	full int
}

// Take claims the lowest free slot.
func (s *Slots) Take() int32 {
	var word uint64
	for ; ; s.full++ {
		word = 0
		if s.full < len(s.Used) {
			word = s.Used[s.full]
		}
		if s.full == 0 {
			word |= 1
		}
		if ^word != 0 {
			break
		}
	}
	slot := int32(s.full<<6 + bits.TrailingZeros64(^word))
	s.Claim(slot)
	return slot
}

// Claim takes a slot that is free.
func (s *Slots) Claim(slot int32) {
	s.Used.Add(slot)
	s.Count++
}

// Release frees a slot that is in use.
func (s *Slots) Release(slot int32) {
	s.Used.Remove(slot)
	s.full = min(s.full, int(slot>>6))
	s.Count--
}

// All yields the slots in use. Unlike Used.All, it lets them be taken and released meanwhile.
func (s *Slots) All() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for slot := int32(1); int(slot>>6) < len(s.Used); slot++ {
			if s.Used.Has(slot) && !yield(slot) {
				return
			}
		}
	}
}

// CopyFrom makes s equal to other, in its own memory.
func (s *Slots) CopyFrom(other *Slots) {
	Copy(&s.Used, other.Used)
	s.full, s.Count = other.full, other.Count
}

// Ref names one body or joint for as long as it exists.
type Ref struct {
	// ID is the slot in its low half, and how often the slot was used before in its high half.
	ID uint64 `wire:"ID"`
	// Generation tells apart those that got one ID before and after a restore.
	Generation uint64 `wire:"-"`
}

// Slot returns the place in the table.
func (r Ref) Slot() int32 { return int32(r.ID & (1<<31 - 1)) }

// Next returns the name of the next occupant of a slot, of which r named the last.
func (r Ref) Next(slot int32, generation uint64) Ref {
	if r.ID == 0 {
		return Ref{uint64(slot), generation}
	}
	return Ref{r.ID + 1<<32, generation}
}
