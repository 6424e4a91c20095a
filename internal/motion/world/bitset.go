package world

import (
	"iter"
	"math/bits"

	"github.com/scree3d/scree/internal/base/pages"
)

// bitset is a set of indices, visited in rising order.
type bitset []uint64

func (s bitset) has(i int32) bool { return int(i>>6) < len(s) && s[i>>6]>>(i&63)&1 != 0 }

func (s *bitset) add(i int32) {
	for int(i>>6) >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[i>>6] |= 1 << (i & 63)
}

func (s bitset) remove(i int32) {
	if int(i>>6) < len(s) {
		s[i>>6] &^= 1 << (i & 63)
	}
}

func (s *bitset) put(i int32, member bool) {
	if member {
		s.add(i)
	} else {
		s.remove(i)
	}
}

func (s bitset) all() iter.Seq[int32] { return s.between(0, len(s)) }

const wordsPerBlock = 16

// blocks returns the number of runs into which a stage cuts the set.
func (s bitset) blocks() int { return (len(s) + wordsPerBlock - 1) / wordsPerBlock }

func (s bitset) block(number int) iter.Seq[int32] {
	return s.between(number*wordsPerBlock, min((number+1)*wordsPerBlock, len(s)))
}

// between yields the members in a range of words.
func (s bitset) between(first, end int) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for at := first; at < end; at++ {
			for word := s[at]; word != 0; word &= word - 1 {
				if !yield(int32(at<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

func (s bitset) appendTo(dst []int32) []int32 {
	for i := range s.all() {
		dst = append(dst, i)
	}
	return dst
}

// slots hands out the indices of a table, lowest first. Slot 0 is never given.
type slots struct {
	used bitset
	// full counts the leading words that are known to have no free slot.
	full  int
	count int
}

func (s *slots) take() int32 {
	var word uint64
	for ; ; s.full++ {
		word = 0
		if s.full < len(s.used) {
			word = s.used[s.full]
		}
		if s.full == 0 {
			word |= 1
		}
		if ^word != 0 {
			break
		}
	}
	slot := int32(s.full<<6 + bits.TrailingZeros64(^word))
	s.claim(slot)
	return slot
}

func (s *slots) claim(slot int32) {
	s.used.add(slot)
	s.count++
}

func (s *slots) release(slot int32) {
	s.used.remove(slot)
	s.full = min(s.full, int(slot>>6))
	s.count--
}

func (s *slots) copyFrom(other *slots) {
	copyInto(&s.used, other.used)
	s.full, s.count = other.full, other.count
}

func copyInto[S ~[]T, T any](dst *S, src S) { *dst = append((*dst)[:0], src...) }

// reserve gives a table room for a number of rows, so that a burst of them moves it only once.
func reserve[T any](table *[]T, rows int) {
	if rows > cap(*table) {
		*table = append(pages.Make[T](0, max(rows+rows/8, cap(*table)+cap(*table)/2)+4), *table...)
	}
}

// extend lengthens a table with zero rows until it has the slot.
func extend[T any](table *[]T, slot int32) {
	reserve(table, int(slot)+1)
	for len(*table) <= int(slot) {
		var zero T
		*table = append(*table, zero)
	}
}
