package stored

import (
	"sync"
	"unsafe"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/table"
)

// A Sheet is a stored table, of rows T, that holds a part of each row R of a snapshot. A free slot has a zero T.
type Sheet[R, T any] struct {
	// Of returns the part.
	Of func(*R) T
	// Differs, if not nil, says whether two rows differ in something that is stored beside the sheet.
	Differs func(a, b *R) bool

	once    sync.Once
	columns wire.Columns[T]
}

// A Hint is a wire.Hint for the row in a slot.
type Hint[T any] func(slot int32, row, guess *T)

func (h Hint[T]) at(slots []int32) wire.Hint[T] {
	if h == nil {
		return nil
	}
	return func(index int, row, guess *T) { h(slots[index], row, guess) }
}

func (s *Sheet[R, T]) layout() wire.Columns[T] {
	s.once.Do(func() { s.columns = wire.ColumnsOf[T]() })
	return s.columns
}

func (s *Sheet[R, T]) part(row *R) (part T) {
	if row == nil {
		return part
	}
	return s.Of(row)
}

// Digest hashes the part of a row.
func (s *Sheet[R, T]) Digest(row *R) uint64 {
	part := s.Of(row)
	return s.layout().Digest(&part)
}

// DigestPart is Digest for a part in hand.
func (s *Sheet[R, T]) DigestPart(part *T) uint64 { return s.layout().Digest(part) }

// Compare returns the first field in which the parts of two rows differ.
func (s *Sheet[R, T]) Compare(a, b *R) (wire.Mismatch, bool) {
	x, y := s.part(a), s.part(b)
	return s.layout().Compare(&x, &y)
}

// Write writes every slot of a table, or in a delta those that differ from the base, and returns them.
func (s *Sheet[R, T]) Write(e *Encoder, now, base *table.Pages[R], hint Hint[T]) (slots []int32) {
	var rows, priors []T
	if !e.Delta {
		slots, rows = make([]int32, now.End()-1), make([]T, now.End()-1)
		for i := range rows {
			slots[i], rows[i] = int32(i+1), s.part(now.At(int32(i+1)))
		}
		wire.WriteTable(&e.Writer, rows)
		return slots
	}
	for slot := range now.Unshared(base) {
		a, b := now.At(slot), base.At(slot)
		row, prior := s.part(a), s.part(b)
		if !s.layout().Equal(&row, &prior) || s.Differs != nil && a != nil && b != nil && s.Differs(a, b) {
			slots, rows, priors = append(slots, slot), append(rows, row), append(priors, prior)
		}
	}
	e.slots(slots)
	wire.Pack(&e.Writer, rows, priors, hint.at(slots))
	return slots
}

// Read returns what Write wrote, or after a failure nothing.
func (s *Sheet[R, T]) Read(d *Decoder, base *table.Pages[R], hint Hint[T]) (slots []int32, rows []T) {
	if !d.Delta {
		rows = wire.ReadTable[T](&d.Reader)
		slots, d.Lengths = make([]int32, len(rows)), append(d.Lengths, len(rows))
		for i := range slots {
			slots[i] = int32(i + 1)
		}
		return slots, rows
	}
	slots = d.slots(base.End(), uint64(unsafe.Sizeof(*new(R))))
	rows = make([]T, len(slots))
	for i, slot := range slots {
		rows[i] = s.part(base.At(slot))
	}
	if wire.Unpack(&d.Reader, rows, hint.at(slots)); d.Err() != nil {
		return nil, nil
	}
	return slots, rows
}

// slots writes a rising list as runs: how many to pass over, and how many to take.
func (e *Encoder) slots(slots []int32) {
	for next := int32(1); len(slots) > 0; {
		run := 1
		for run < len(slots) && slots[run] == slots[0]+int32(run) {
			run++
		}
		e.Uint(uint64(run))
		e.Uint(uint64(slots[0] - next))
		next, slots = slots[run-1]+1, slots[run:]
	}
	e.Uint(0)
}

// slots reads such a list. Each row takes memory, as does each free slot by which the table grows past its end.
func (d *Decoder) slots(end int32, rowSize uint64) (slots []int32) {
	const most = 1 << 29
	next := uint64(1)
	for run := d.Uint(); run > 0; run = d.Uint() {
		gap := d.Uint()
		if run > most || gap > most || next+gap+run > most {
			d.Fail("it has a row past the limit of %d", most)
			return nil
		}
		first := next + gap
		if !d.Afford((run + first - min(first, max(next, uint64(end)))) * rowSize) {
			return nil
		}
		for next = first; next < first+run; next++ {
			slots = append(slots, int32(next))
		}
	}
	return slots
}

// WriteList writes rows that have no slots.
func WriteList[T any](e *Encoder, rows []T) {
	if !e.Delta {
		wire.WriteTable(&e.Writer, rows)
		return
	}
	e.Uint(uint64(len(rows)))
	wire.Pack(&e.Writer, rows, make([]T, len(rows)), nil)
}

// ReadList reads what WriteList wrote.
func ReadList[T any](d *Decoder) []T {
	if !d.Delta {
		return wire.ReadTable[T](&d.Reader)
	}
	count := min(d.Uint(), 1<<31)
	if !d.Afford(count * uint64(unsafe.Sizeof(*new(T)))) {
		return nil
	}
	rows := make([]T, count)
	wire.Unpack(&d.Reader, rows, nil)
	return rows
}

// WriteOne writes a row, in a delta against its prior.
func WriteOne[T any](e *Encoder, row, prior T) {
	if e.Delta {
		wire.Pack(&e.Writer, []T{row}, []T{prior}, nil)
	} else {
		wire.WriteTable(&e.Writer, []T{row})
	}
}

// ReadOne reads what WriteOne wrote.
func ReadOne[T any](d *Decoder, prior T) T {
	rows := []T{prior}
	if d.Delta {
		wire.Unpack(&d.Reader, rows, nil)
	} else if rows = wire.ReadTable[T](&d.Reader); len(rows) != 1 {
		d.Fail("it has no settings")
		return prior
	}
	return rows[0]
}

// Changed writes, in a delta, whether something differs from the base. It reports whether that must be written.
func (e *Encoder) Changed(changed bool) bool {
	switch {
	case !e.Delta:
		return true
	case changed:
		e.Uint(1)
	default:
		e.Uint(0)
	}
	return changed
}

// Changed reads what Encoder.Changed wrote.
func (d *Decoder) Changed() bool { return !d.Delta || d.Uint() != 0 }
