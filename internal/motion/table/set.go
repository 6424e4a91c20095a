// Package table holds the containers that a world's stores are made of. All are flat
// arrays linked by index, and a snapshot holds their rows in shared [Pages].
package table

import (
	"iter"
	"math/bits"
)

// Set is a set of indices, visited in rising order.
type Set []uint64

// Has reports whether i is a member.
func (s Set) Has(i int32) bool { return uint(i>>6) < uint(len(s)) && s[i>>6]>>(i&63)&1 != 0 }

func (s Set) word(number int) uint64 {
	if number < len(s) {
		return s[number]
	}
	return 0
}

// Add makes i a member.
func (s *Set) Add(i int32) {
	for int(i>>6) >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[i>>6] |= 1 << (i & 63)
}

// Remove takes i out.
func (s Set) Remove(i int32) {
	if int(i>>6) < len(s) {
		s[i>>6] &^= 1 << (i & 63)
	}
}

// Put adds or removes i.
func (s *Set) Put(i int32, member bool) {
	if member {
		s.Add(i)
	} else {
		s.Remove(i)
	}
}

// All yields the members.
func (s Set) All() iter.Seq[int32] { return s.between(0, len(s)) }

const wordsPerBlock = 16

// Blocks returns the number of runs into which a parallel stage cuts the set.
func (s Set) Blocks() int { return (len(s) + wordsPerBlock - 1) / wordsPerBlock }

// Block yields the members of one such run.
func (s Set) Block(number int) iter.Seq[int32] {
	return s.between(number*wordsPerBlock, min((number+1)*wordsPerBlock, len(s)))
}

// between yields the members in a range of words.
func (s Set) between(first, end int) iter.Seq[int32] {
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

// AppendTo appends the members.
func (s Set) AppendTo(dst []int32) []int32 {
	for i := range s.All() {
		dst = append(dst, i)
	}
	return dst
}
