package gen

import (
	"reflect"
	"unsafe"

	"github.com/scree3d/scree/internal/base/kernel"
)

// A row is moved in quads: four floats that start on a multiple of 16 bytes.
const (
	quad      = 4
	quadBytes = quad * floatBytes
)

// rowChoice says which row each lane uses.
type rowChoice struct {
	table *parameter
	index *field // nil for consecutive rows
	first *field // lanes with a lower index write nothing; may be nil
}

// stride returns the bytes that each unit of the index stands for.
func (c rowChoice) stride() int {
	size := c.table.element.size
	if !c.index.isOffset() {
		return size
	}
	if _, ok := exactLog2(size); !ok || size > 8*kernel.OffsetScale || c.first != nil {
		panic("gen: an Offset cannot be used so for " + c.table.name)
	}
	return size / kernel.OffsetScale
}

// A rowAccess is a quad of the chosen rows or, where word is set, one float of it.
type rowAccess struct {
	rowChoice
	offset int
	word   *field
}

// rowFile is what tables and sequences have in common.
type rowFile[T any] struct {
	kernel *Kernel
	param  *parameter
	quads  [][quad]*member
}

// Rows is a slice of plain structs, from which each lane picks one.
type Rows[T any] struct{ file rowFile[T] }

// A Sequence is a slice of plain structs, taken eight at a time.
type Sequence[T any] struct{ file rowFile[T] }

// Table declares a parameter of type []T whose Values are single floats. Its
// size must be a multiple of 16 bytes: pad it with blank Values.
func Table[T any](k *Kernel, name string) *Rows[T] {
	return &Rows[T]{newRowFile[T](k, name, rowTable)}
}

// Consecutive declares a parameter like that of [Table], which the kernel steps
// through as it does through [Batches], eight rows to a turn. Its length must be
// a multiple of eight.
func Consecutive[T any](k *Kernel, name string) *Sequence[T] {
	return &Sequence[T]{newRowFile[T](k, name, rowSequence)}
}

func newRowFile[T any](k *Kernel, name string, kind parameterKind) rowFile[T] {
	p := k.declare(name, kind, reflect.TypeFor[T]())
	if p.element.size%quadBytes != 0 {
		panic(sprintf("gen: a row of %s has %d bytes, not a multiple of %d", name, p.element.size, quadBytes))
	}
	quads := make([][quad]*member, p.element.size/quadBytes)
	for i, m := range p.element.members {
		if m.kind == valueType {
			quads[m.offset/quadBytes][m.offset/floatBytes%quad] = &p.element.members[i]
		}
	}
	return rowFile[T]{kernel: k, param: p, quads: quads}
}

// Gather reads row index[i] into lane i. Only the quads that are used cost
// anything. The assembly does not check the indices; the twin does.
func (r *Rows[T]) Gather(index Index) T {
	return r.file.read(rowChoice{table: r.file.param, index: index.field})
}

// Scatter writes lane i to row index[i]. It leaves out each quad whose Values
// are all unset, or all just as Gather returned them for this index.
//
// A row that one lane writes must not be used by another lane of that batch.
func (r *Rows[T]) Scatter(index Index, row T) {
	r.file.write(rowChoice{table: r.file.param, index: index.field}, row)
}

// ScatterFrom is Scatter for the lanes whose index is at least first. The rows
// below it are never written, so any lanes and threads may share them.
func (r *Rows[T]) ScatterFrom(first Int, index Index, row T) {
	r.file.write(rowChoice{table: r.file.param, index: index.field, first: first.field}, row)
}

// Load reads the current eight rows.
func (s *Sequence[T]) Load() T { return s.file.read(rowChoice{table: s.file.param}) }

// Store writes the current eight rows, leaving out quads as [Rows.Scatter] does.
func (s *Sequence[T]) Store(row T) { s.file.write(rowChoice{table: s.file.param}, row) }

func (f *rowFile[T]) word(choice rowChoice, m *member) *rowAccess {
	return &rowAccess{choice, m.offset, &field{f.param, m.path, m.offset}}
}

func (f *rowFile[T]) read(choice rowChoice) T {
	var row T
	for q, members := range f.quads {
		var loaded [quad]*node
		for lane := range loaded {
			access := &rowAccess{rowChoice: choice, offset: q * quadBytes}
			loaded[lane] = f.kernel.add(&node{op: opLoadRows, rows: access, lane: lane})
		}
		for i, n := range f.kernel.transpose(loaded) {
			if m := members[i]; m != nil {
				n.rows = f.word(choice, m)
				m.value(unsafe.Pointer(&row)).n = n
			}
		}
	}
	return row
}

func (f *rowFile[T]) write(choice rowChoice, row T) {
	k := f.kernel
	for q, members := range f.quads {
		if !f.changed(choice, members, &row) {
			continue
		}
		var words [quad]*node
		for i, m := range members {
			if m == nil {
				panic("gen: " + k.name + " writes a quad of " + f.param.name + " that holds other data than Values")
			}
			access, n := f.word(choice, m), m.value(unsafe.Pointer(&row)).n
			if access.word.blank() {
				words[i] = k.adopt(pattern(0))
				continue
			}
			words[i] = k.adopt(n)
			k.add(&node{op: opStoreWord, rows: access, args: []*node{words[i]}})
		}
		for lane, n := range k.transpose(words) {
			access := &rowAccess{rowChoice: choice, offset: q * quadBytes}
			k.add(&node{op: opStoreRows, rows: access, lane: lane, args: []*node{n}})
		}
	}
}

// changed reports whether a quad of row holds anything but what was read from it.
func (f *rowFile[T]) changed(choice rowChoice, members [quad]*member, row *T) bool {
	for _, m := range members {
		if m == nil {
			continue
		}
		n := m.value(unsafe.Pointer(row)).n
		if n == nil {
			continue
		}
		if from := n.rows; from == nil || from.table != choice.table || from.index != choice.index || from.offset != m.offset {
			return true
		}
	}
	return false
}

// transpose turns four vectors about, as a 4x4 matrix in each half of the lanes.
func (k *Kernel) transpose(in [quad]*node) [quad]*node {
	step := func(o op, a, b *node) *node { return k.add(&node{op: o, args: []*node{a, b}}) }
	low01, high01 := step(opZipLow, in[0], in[1]), step(opZipHigh, in[0], in[1])
	low23, high23 := step(opZipLow, in[2], in[3]), step(opZipHigh, in[2], in[3])
	return [quad]*node{
		step(opPairLow, low01, low23), step(opPairHigh, low01, low23),
		step(opPairLow, high01, high23), step(opPairHigh, high01, high23),
	}
}
