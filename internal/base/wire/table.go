package wire

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unsafe"
)

// column is one number inside a row.
type column struct {
	name   string
	offset uintptr
	// code is 'b' for a bool, 'i' for a whole number and 'f' for a float.
	code byte
	size int
}

func appendColumns(columns []column, t reflect.Type, name string, offset uintptr) []column {
	leaf := column{name: name, offset: offset, size: int(t.Size())}
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			label, tagged := field.Tag.Lookup("wire")
			if !tagged {
				label = field.Name
			}
			switch {
			case label == "-" || label == "_":
			case field.Anonymous && !tagged:
				columns = appendColumns(columns, field.Type, name, offset+field.Offset)
			default:
				columns = appendColumns(columns, field.Type, name+"."+label, offset+field.Offset)
			}
		}
		return columns
	case reflect.Array:
		for i := range t.Len() {
			columns = appendColumns(columns, t.Elem(), name+"."+strconv.Itoa(i), offset+uintptr(i)*t.Elem().Size())
		}
		return columns
	case reflect.Bool:
		leaf.code = 'b'
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		leaf.code = 'i'
	case reflect.Float32, reflect.Float64:
		leaf.code = 'f'
	default:
		panic("wire: " + name + " is a " + t.String() + ", which has no fixed size")
	}
	return append(columns, leaf)
}

func (c *column) load(row unsafe.Pointer) uint64 {
	switch at := unsafe.Add(row, c.offset); c.size {
	case 1:
		return uint64(*(*uint8)(at))
	case 2:
		return uint64(*(*uint16)(at))
	case 4:
		return uint64(*(*uint32)(at))
	default:
		return *(*uint64)(at)
	}
}

func (c *column) store(row unsafe.Pointer, bits uint64) {
	switch at := unsafe.Add(row, c.offset); c.size {
	case 1:
		*(*uint8)(at) = uint8(bits)
	case 2:
		*(*uint16)(at) = uint16(bits)
	case 4:
		*(*uint32)(at) = uint32(bits)
	default:
		*(*uint64)(at) = bits
	}
}

func (c *column) allows(bits uint64) bool {
	switch {
	case c.code == 'b':
		return bits <= 1
	case c.code == 'f' && c.size == 4:
		return !math.IsNaN(float64(math.Float32frombits(uint32(bits))))
	case c.code == 'f':
		return !math.IsNaN(math.Float64frombits(bits))
	}
	return true
}

// WriteTable writes rows of a type made of fixed-size numbers, bools, arrays and
// structs, after the names of its columns. A field's name is its `wire` tag if it
// has one, and "-" leaves it out. The names are part of the stored format: keep a
// renamed field's old name in its tag.
func WriteTable[T any](w *Writer, rows []T) {
	w.Uint(uint64(len(rows)))
	if len(rows) == 0 {
		return
	}
	columns := appendColumns(nil, reflect.TypeFor[T](), "", 0)
	w.Uint(uint64(len(columns)))
	for _, c := range columns {
		w.Text(c.name)
		w.Data = append(w.Data, c.code, byte(c.size))
	}
	for i := range rows {
		for k := range columns {
			end := len(w.Data) + columns[k].size
			w.Data = binary.LittleEndian.AppendUint64(w.Data, columns[k].load(unsafe.Pointer(&rows[i])))[:end]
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
	columns, rowSize := readColumns(r, appendColumns(nil, reflect.TypeFor[T](), "", 0))
	// A table written before T grew is narrower than T, but never by this much.
	const mostGrowth = 16
	if rowSize == 0 || count > len(r.Data)/rowSize || int(reflect.TypeFor[T]().Size()) > mostGrowth*rowSize {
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
