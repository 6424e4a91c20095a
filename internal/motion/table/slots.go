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
	full    int
	changed changes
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
	s.Touch(slot)
	s.Count++
}

// Release frees a slot that is in use.
func (s *Slots) Release(slot int32) {
	s.Used.Remove(slot)
	s.Touch(slot)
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
