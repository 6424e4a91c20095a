package wire

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// WriteTable writes rows of a type made of fixed-size numbers, bools, arrays and
// structs, after the names of its columns. A field's name is its `wire` tag if it
// has one, and "-" leaves it out. The names are part of the stored format: keep a
// renamed field's old name in its tag.
func WriteTable[T any](w *Writer, rows []T) {
	start, columns := len(w.Data), columnsOf[T]()
	if w.Uint(uint64(len(rows))); len(rows) == 0 {
		w.noteTable(start, columns, 0)
		return
	}
	w.Uint(uint64(len(columns)))
	for _, c := range columns {
		w.Text(c.name)
		w.Data = append(w.Data, c.code, byte(c.size))
	}
	w.noteTable(start, columns, len(rows))
	for i := range rows {
		for k := range columns {
			c := &columns[k]
			value, end := c.load(unsafe.Pointer(&rows[i])), len(w.Data)+c.size
			if w.Comparing {
				value = c.plain(value)
			}
			w.Data = binary.LittleEndian.AppendUint64(w.Data, value)[:end]
		}
	}
}

// ReadTable reads what WriteTable wrote, matching columns by name. A field that
// the data lacks is zero; a column that T lacks, or a NaN, is a failure.
func ReadTable[T any](r *Reader) []T {
	count := r.Count(1)
	if count == 0 {
		return nil
	}
	columns, rowSize := readColumns(r, columnsOf[T]())
	// A table written before T grew is narrower than T, but never by this much.
	const mostGrowth = 16
	if rowSize == 0 || count > len(r.Data)/rowSize || int(unsafe.Sizeof(*new(T))) > mostGrowth*rowSize {
		r.Fail("a table claims %d rows, more than it holds", count)
		return nil
	}
	rows := make([]T, count)
	for i := range rows {
		for k := range columns {
			c := &columns[k]
			var word [8]byte
			copy(word[:], r.take(c.size))
			bits := binary.LittleEndian.Uint64(word[:])
			if !c.allows(bits) {
				r.Fail("row %d has an impossible %s", i, c.name)
				return nil
			}
			c.store(unsafe.Pointer(&rows[i]), bits)
		}
	}
	return rows
}

func readColumns(r *Reader, known []column) (columns []column, rowSize int) {
	for range r.Count(3) {
		name, kind := r.Text(), r.take(2)
		at := slices.IndexFunc(known, func(c column) bool { return c.name == name })
		if kind == nil || at < 0 || known[at].code != kind[0] || known[at].size != int(kind[1]) {
			r.Fail("it has a field %q that this version does not know", name)
			return nil, 0
		}
		columns = append(columns, known[at])
		rowSize += known[at].size
	}
	return columns, rowSize
}
