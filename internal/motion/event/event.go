// Package event is the record of what happened to a world's bodies and joints.
package event

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/table"
)

// Kind says what happened.
type Kind uint8

// The kinds of event.
const (
	Began Kind = iota
	Ended
	Hit
	Entered
	Left
	Slept
	Woke
	Broke
	Crushed
)

// Event is something that happened to one body or two.
type Event struct {
	Kind Kind
	A, B table.Ref

	// Of a hit or a crush.
	PartA, PartB          int32
	Point, Normal         geom.Vec3
	Impulse, Speed, Depth float64

	// Of a broken joint.
	Joint, UserData uint64
	Force, Torque   geom.Vec3
}

// Log holds events until a step publishes them.
type Log struct {
	Pending []Event
	order   []uint64
}

// Add notes an event.
func (l *Log) Add(e Event) { l.Pending = append(l.Pending, e) }

// Drain appends the pending events by body, since walks and removals find them in no
// fixed order. Events of the same bodies keep the order in which they happened.
func (l *Log) Drain(dst []Event) []Event {
	order := l.order[:0]
	for i := range l.Pending {
		order = append(order, l.Pending[i].A.ID<<32|uint64(i))
	}
	slices.Sort(order)
	for first := 0; first < len(order); {
		end := first + 1
		for end < len(order) && order[end]>>32 == order[first]>>32 {
			end++
		}
		if end-first > 1 {
			slices.SortFunc(order[first:end], func(a, b uint64) int {
				x, y := &l.Pending[uint32(a)], &l.Pending[uint32(b)]
				return cmp.Or(cmp.Compare(x.A.ID, y.A.ID), cmp.Compare(x.B.ID, y.B.ID), cmp.Compare(a, b))
			})
		}
		first = end
	}
	dst = slices.Grow(dst, len(order))
	for _, key := range order {
		dst = append(dst, l.Pending[uint32(key)])
	}
	l.Pending, l.order = l.Pending[:0], order
	return dst
}
