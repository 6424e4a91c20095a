package wire

import (
	"math"
	"math/bits"
	"reflect"
	"strconv"
	"sync"
	"unsafe"
)

// column is one number inside a row.
type column struct {
	name   string
	offset uintptr
	// code is 'b' for a bool, 'i' for a whole number and 'f' for a float.
	code   byte
	size   int
	signed bool
	// key stands for the name, the code and the size.
	key uint64
	// minusZero is the bits of that number, or zero for a column that has none.
	minusZero uint64
}

// A layout is the columns of a type, and the same again by size, for tight loops.
type layout struct {
	columns       []column
	eights, fours []word
	narrow        []column
}

type word struct{ offset, key, minusZero uint64 }

// layouts maps a nil *T to the layout of T.
var layouts sync.Map

func layoutOf[T any]() *layout {
	known, ok := layouts.Load((*T)(nil))
	if !ok {
		known, _ = layouts.LoadOrStore((*T)(nil), newLayout(reflect.TypeFor[T]()))
	}
	return known.(*layout)
}

func newLayout(t reflect.Type) *layout {
	l := &layout{columns: appendColumns(nil, t, "", 0)}
	for _, c := range l.columns {
		switch w := (word{uint64(c.offset), c.key, c.minusZero}); c.size {
		case 8:
			l.eights = append(l.eights, w)
		case 4:
			l.fours = append(l.fours, w)
		default:
			l.narrow = append(l.narrow, c)
		}
	}
	return l
}

func columnsOf[T any]() []column { return layoutOf[T]().columns }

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
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		leaf.code, leaf.signed = 'i', true
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		leaf.code = 'i'
	case reflect.Float32, reflect.Float64:
		leaf.code, leaf.minusZero = 'f', 1<<(8*leaf.size-1)
	default:
		panic("wire: " + name + " is a " + t.String() + ", which has no fixed size")
	}
	var h Hash
	h.Text(name)
	h.Uint(uint64(leaf.code)<<8 | uint64(leaf.size))
	leaf.key = h.Sum() | 1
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

func (c *column) store(row unsafe.Pointer, value uint64) {
	switch at := unsafe.Add(row, c.offset); c.size {
	case 1:
		*(*uint8)(at) = uint8(value)
	case 2:
		*(*uint16)(at) = uint16(value)
	case 4:
		*(*uint32)(at) = uint32(value)
	default:
		*(*uint64)(at) = value
	}
}

func (c *column) allows(value uint64) bool {
	switch {
	case c.code == 'b':
		return value <= 1
	case c.code == 'f' && c.size == 4:
		return !math.IsNaN(float64(math.Float32frombits(uint32(value))))
	case c.code == 'f':
		return !math.IsNaN(math.Float64frombits(value))
	}
	return true
}

// plain makes the two zeros one. A kernel's may have either sign, by the processor.
func (c *column) plain(value uint64) uint64 {
	if value == c.minusZero {
		return 0
	}
	return value
}

func (c *column) format(value uint64) string {
	switch {
	case c.code == 'b':
		return strconv.FormatBool(value != 0)
	case c.code == 'f' && c.size == 4:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(value))), 'g', -1, 32)
	case c.code == 'f':
		return strconv.FormatFloat(math.Float64frombits(value), 'g', -1, 64)
	case c.signed:
		spare := 64 - 8*c.size
		return strconv.FormatInt(int64(value)<<spare>>spare, 10)
	}
	return strconv.FormatUint(value, 10)
}

// Columns is the numbers in a row of type T, as WriteTable has them.
type Columns[T any] struct{ layout *layout }

// ColumnsOf returns the columns of a type.
func ColumnsOf[T any]() Columns[T] { return Columns[T]{layoutOf[T]()} }

// Digest hashes a row. A column counts by its name, and not at all while it is zero of either sign,
// so a digest outlasts the adding of columns to T.
func (of Columns[T]) Digest(row *T) uint64 { return of.layout.digest(unsafe.Pointer(row)) }

func (l *layout) digest(row unsafe.Pointer) (sum uint64) {
	for _, w := range l.eights {
		sum += w.digest(*(*uint64)(unsafe.Add(row, w.offset)))
	}
	for _, w := range l.fours {
		sum += w.digest(uint64(*(*uint32)(unsafe.Add(row, w.offset))))
	}
	for i := range l.narrow {
		sum += word{key: l.narrow[i].key}.digest(l.narrow[i].load(row))
	}
	return sum
}

func (w word) digest(value uint64) uint64 {
	if value == w.minusZero {
		value = 0
	}
	high, low := bits.Mul64(value, w.key)
	return high ^ low
}

// Equal reports whether two rows have the same bits.
func (of Columns[T]) Equal(a, b *T) bool {
	for i := range of.layout.columns {
		if c := &of.layout.columns[i]; c.load(unsafe.Pointer(a)) != c.load(unsafe.Pointer(b)) {
			return false
		}
	}
	return true
}

// A Mismatch is a field in which two rows differ, with its two values.
type Mismatch struct{ Field, A, B string }

// Existence is the Mismatch of a thing that only the first, or only the second, has.
func Existence(inFirst bool) Mismatch {
	return Mismatch{"Exists", strconv.FormatBool(inFirst), strconv.FormatBool(!inFirst)}
}

// Compare returns the first column in which two rows have other values.
func (of Columns[T]) Compare(a, b *T) (Mismatch, bool) {
	for i := range of.layout.columns {
		c := &of.layout.columns[i]
		if m, differ := c.compare(c.load(unsafe.Pointer(a)), c.load(unsafe.Pointer(b))); differ {
			return m, true
		}
	}
	return Mismatch{}, false
}

func (c *column) compare(a, b uint64) (Mismatch, bool) {
	if c.plain(a) == c.plain(b) {
		return Mismatch{}, false
	}
	return Mismatch{c.name[min(1, len(c.name)):], c.format(a), c.format(b)}, true
}
