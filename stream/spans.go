package stream

import "slices"

// A span is the bytes of the log from one offset up to another.
type span struct{ from, to uint64 }

// spans is a set of bytes, as spans that are in order and do not touch.
type spans []span

func (s *spans) add(next span) {
	if next.from == next.to {
		return
	}
	first, _ := slices.BinarySearchFunc(*s, next.from, func(a span, from uint64) int {
		if a.to < from {
			return -1
		}
		return 1
	})
	end := first
	for ; end < len(*s) && (*s)[end].from <= next.to; end++ {
		next = span{min(next.from, (*s)[end].from), max(next.to, (*s)[end].to)}
	}
	*s = slices.Replace(*s, first, end, next)
}

// whole returns the offset of the first byte that is missing.
func (s spans) whole() uint64 {
	if len(s) == 0 || s[0].from > 0 {
		return 0
	}
	return s[0].to
}
