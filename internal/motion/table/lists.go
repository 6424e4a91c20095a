package table

import "iter"

// Lists keeps a short list of values for each of a few slots, in the order of adding.
type Lists[T any] struct {
	// Slots is those that have any.
	Slots Set
	// first and last are by slot, and like an entry's next are one more than a place in entries.
	first, last []int32
	entries     []listEntry[T]
}

type listEntry[T any] struct {
	value      T
	slot, next int32
}

// Add appends a value to a slot's list.
func (l *Lists[T]) Add(slot int32, value T) {
	Extend(&l.first, slot)
	Extend(&l.last, slot)
	l.entries = append(l.entries, listEntry[T]{value: value, slot: slot})
	if at := int32(len(l.entries)); l.Slots.Has(slot) {
		l.entries[l.last[slot]-1].next, l.last[slot] = at, at
	} else {
		l.first[slot], l.last[slot] = at, at
		l.Slots.Add(slot)
	}
}

// Of yields a slot's values.
func (l *Lists[T]) Of(slot int32) iter.Seq[T] {
	return func(yield func(T) bool) {
		if !l.Slots.Has(slot) {
			return
		}
		for at := l.first[slot]; at != 0 && yield(l.entries[at-1].value); {
			at = l.entries[at-1].next
		}
	}
}

// Empty reports whether nothing was added since the last Clear.
func (l *Lists[T]) Empty() bool { return len(l.entries) == 0 }

// Clear empties every list.
func (l *Lists[T]) Clear() {
	for i := range l.entries {
		l.Slots.Remove(l.entries[i].slot)
	}
	clear(l.entries)
	l.entries = l.entries[:0]
}
