package gen

import (
	"reflect"
	"strings"
	"unsafe"
)

// A Kernel is a function being described. Its parameters are those declared by
// [Batches], [One], [Scalars], [Table], [Consecutive], [Picked] and [Found], in the order of the calls.
type Kernel struct {
	pkg       *Package
	name, doc string
	params    []*parameter
	picks     []*parameter // the batches taken from shelves in each turn
	returns   bool
	pairs     *pairing

	found     *parameter   // the list whose length it returns
	lists     []*parameter // its own
	listBytes int

	nodes  []*node
	block  *block
	known  map[expression]*node
	fields map[**node]*field // the batch fields, by their place in the generator's structs
}

type parameterKind uint8

const (
	batchSlice parameterKind = iota
	batchPointer
	scalarPointer
	rowTable
	rowSequence
	batchShelf
	foundList
	ownList
	listTurn
)

type parameter struct {
	name    string
	kind    parameterKind
	element layout
	offset  int // in the assembly's arguments, or for a kernel's own list in the frame
	room    int // the numbers that a list holds, or that a turn takes from one
	// streamed asks for the next element to be fetched into the cache during the work on this one.
	streamed bool

	// A pick is no argument, but the batch of shelf, or the element of array, that number names.
	shelf  *parameter
	array  *field
	number *field
}

func (p *parameter) slice() bool {
	return p.kind != batchPointer && p.kind != scalarPointer && p.kind != foundList
}

// stride returns the bytes by which the parameter moves on in each turn of the loop.
func (p *parameter) stride() int {
	switch p.kind {
	case batchSlice:
		return p.element.size
	case rowSequence:
		return p.element.size * lanes
	}
	return 0
}

// argument returns the assembler's name for the parameter's pointer.
func (p *parameter) argument() string {
	if p.slice() {
		return sprintf("%s_base+%d(FP)", p.name, p.offset)
	}
	return sprintf("%s+%d(FP)", p.name, p.offset)
}

func (k *Kernel) declare(name string, kind parameterKind, t reflect.Type) *parameter {
	wide := kind == batchSlice || kind == batchPointer || kind == batchShelf
	p := &parameter{name: name, kind: kind, element: k.pkg.layOut(t, wide), offset: k.parameterBytes()}
	k.params = append(k.params, p)
	return p
}

func (k *Kernel) parameterBytes() int {
	size := 0
	for _, p := range k.params {
		if size += pointerBytes; p.slice() {
			size += 2 * pointerBytes
		}
	}
	return size
}

// driver returns the parameter whose length sets the loop's, or nil if there is no loop.
func (k *Kernel) driver() *parameter {
	for _, p := range k.params {
		if p.stride() > 0 {
			return p
		}
	}
	return nil
}

// Batches declares a parameter of type []T and returns the current element.
// The kernel runs once for each element of its first such slice, and steps
// through the others beside it. They may be longer, and must not overlap it.
func Batches[T any](k *Kernel, name string) *T { return bind[T](k, name, batchSlice) }

// Streamed is [Batches] for large elements of which a kernel uses scattered parts, too many to
// stay in the cache. On amd64, the first use of a cache line fetches that of the next element.
// Only kernels may read them, as [Kernel.PairIf] changes their layout.
func Streamed[T any](k *Kernel, name string) *T {
	element := Batches[T](k, name)
	k.params[len(k.params)-1].streamed = true
	return element
}

// One declares a parameter of type *T: a single batch. In a loop it is the same
// in every turn, so it can hold a running sum.
func One[T any](k *Kernel, name string) *T { return bind[T](k, name, batchPointer) }

// Scalars declares a parameter of type *T whose Values are single floats, each
// the same in all lanes. They cannot be stored to.
func Scalars[T any](k *Kernel, name string) *T { return bind[T](k, name, scalarPointer) }

func bind[T any](k *Kernel, name string, kind parameterKind) *T {
	return bindFields[T](k, k.declare(name, kind, reflect.TypeFor[T]()))
}

func bindFields[T any](k *Kernel, p *parameter) *T {
	element := new(T)
	for _, m := range p.element.members {
		f, v := &field{p, m.path, m.offset}, m.value(unsafe.Pointer(element))
		switch {
		case m.kind != valueType:
			(*Int)(unsafe.Pointer(v)).field = f // the others have the same form
		case p.kind == scalarPointer:
			v.n = k.add(&node{op: opScalar, field: f})
		default:
			v.n = k.add(&node{op: opField, field: f})
			k.fields[&v.n] = f
		}
	}
	return element
}

// Store writes value to a field of a batch: a Value, or any struct or array of
// them. From then on the field reads as the new value, while copies of it that
// were taken earlier keep the old one.
func Store[T any](to *T, value T) {
	values := valuesIn(&value)
	for i, place := range valuesIn(to) {
		if *place == nil || (*place).op != opField || (*place).kernel.fields[place] == nil {
			panic("gen: Store needs the address of a batch's field, which only Store may assign")
		}
		if *values[i] == *place {
			continue
		}
		k := (*place).kernel
		f := k.fields[place]
		k.add(&node{op: opStore, field: f, args: []*node{k.adopt(*values[i])}})
		*place = k.add(&node{op: opField, field: f})
	}
}

// StoreBits writes m to a batch's Int, with lane i as bit i.
func (k *Kernel) StoreBits(to Int, m Mask) {
	if to.field.param.kind == scalarPointer {
		panic("gen: " + k.name + " stores to a scalar")
	}
	k.add(&node{op: opBits, field: to.field, args: []*node{k.adopt(m.n)}})
}

// Return makes m the kernel's result, a uint32 with lane i as bit i. The kernel
// must have no loop.
func (k *Kernel) Return(m Mask) {
	if k.block != nil || k.returns {
		panic("gen: " + k.name + " must return once, outside any block")
	}
	k.returns = true
	k.add(&node{op: opBits, args: []*node{k.adopt(m.n)}})
}

// If runs body, for all eight lanes, if m is true in any of them. Variables are
// pointers to the Values and Masks (or structs, arrays or slices of them) that
// body assigns and later code reads.
//
// A lane's result should not depend on its neighbours, so body normally masks
// what it does with m.
func (k *Kernel) If(m Mask, body func(), variables ...any) {
	k.branch(&node{op: opIf, args: []*node{k.adopt(m.n)}}, 0, body, variables)
}

// IfAbove runs body if count > limit. Variables are as for [Kernel.If].
func (k *Kernel) IfAbove(count Int, limit int, body func(), variables ...any) {
	k.branch(&node{op: opIf, field: count.field}, int32(limit), body, variables)
}

func (k *Kernel) branch(begin *node, above int32, body func(), variables []any) {
	var places []**node
	var before []*node
	for _, variable := range variables {
		for _, place := range valuesIn(variable) {
			if k.fields[place] == nil {
				places, before = append(places, place), append(before, *place)
			}
		}
	}
	b := &block{parent: k.block, begin: k.add(begin), above: above}
	begin.target, k.block = b, b
	body()

	// Each variable leaves the block as a value of its own, so that it has its own register or slot.
	after := make([]*node, len(places))
	for i, place := range places {
		if *place != before[i] {
			after[i] = k.add(&node{op: opCopy, args: []*node{k.adopt(*place)}, mask: (*place).mask})
		}
	}
	k.block = b.parent
	b.end = k.add(&node{op: opEnd, target: b})
	for i, place := range places {
		if after[i] != nil {
			*place = k.add(&node{op: opMerge, args: []*node{k.adopt(before[i]), after[i]}, target: b, mask: after[i].mask})
			b.merges = append(b.merges, *place)
		}
	}
}

// signature returns the parameters and result as Go declares them.
func (k *Kernel) signature() string {
	var list []string
	for _, p := range k.params {
		if p.slice() {
			list = append(list, p.name+" []"+p.element.name)
		} else {
			list = append(list, p.name+" *"+p.element.name)
		}
	}
	if k.returns {
		return "(" + strings.Join(list, ", ") + ") uint32"
	}
	return "(" + strings.Join(list, ", ") + ")"
}

// call returns a statement that passes the parameters on to one form of the kernel.
func (k *Kernel) call(form string) string {
	var list []string
	for _, p := range k.params {
		list = append(list, p.name)
	}
	text := k.name + form + "(" + strings.Join(list, ", ") + ")"
	if k.returns {
		return "return " + text
	}
	return text
}

// turns returns the Go expression for how many turns of the loop p has data for.
func (p *parameter) turns() string {
	if p.kind == rowSequence {
		return "len(" + p.name + ")/kernel.Lanes"
	}
	return "len(" + p.name + ")"
}

// lengthCheck returns the statement that refuses slices too short for the loop.
func (k *Kernel) lengthCheck() string {
	var faults []string
	driver := k.driver()
	for _, p := range k.params {
		switch {
		case p == driver && p.kind == rowSequence:
			faults = append(faults, "len("+p.name+")%kernel.Lanes != 0")
		case p != driver && p.stride() > 0:
			faults = append(faults, p.turns()+" < "+driver.turns())
		}
	}
	if faults == nil {
		return ""
	}
	return sprintf("if %s {\npanic(%q)\n}\n", strings.Join(faults, " || "), k.name+": slices of the wrong length")
}
