// Package disjoint is a union-find. A set is named by its lowest element, so the
// names do not depend on the order in which sets were united.
package disjoint

import "slices"

// Sets gives each element its parent, which is never greater than itself.
type Sets []int32

// New returns count sets of one element each.
func New(count int) Sets { return Sets(nil).Reset(count) }

// Reset is [New], in the memory of s if there is room.
func (s Sets) Reset(count int) Sets {
	s = slices.Grow(s[:0], count)[:count]
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

// Root returns the lowest element of the set that holds i, and halves the path there.
func (s Sets) Root(i int32) int32 {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

// Unite makes one set of those that hold a and b.
func (s Sets) Unite(a, b int32) {
	a, b = s.Root(a), s.Root(b)
	s[max(a, b)] = min(a, b)
}
