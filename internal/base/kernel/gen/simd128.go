package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/scree3d/scree/internal/base/kernel"
)

// simd128 prints a kernel in WebAssembly's text format, whose compiler allocates the registers.
// A vector has four lanes, so each stretch is a loop over two halves. A value that outlives
// its stretch has two variables, which change places after each half.
type simd128 struct {
	stretches
	kernel    *Kernel
	text      strings.Builder
	variables []string
	looping   bool
	swapped   []*node      // the shared values of the open loop
	offset    []*parameter // the parameters whose pointers to the current half it needs
	loopStart int
	loaded    []*node   // the fields and scalars that have been read since the last branch
	chosen    rowChoice // the rows that the lane variables point to
}

var simd128Names = map[op]string{
	opAdd: "f32x4.add", opSub: "f32x4.sub", opMul: "f32x4.mul", opDiv: "f32x4.div", opSqrt: "f32x4.sqrt",
	opMin: "f32x4.pmin", opMax: "f32x4.pmax", opNeg: "f32x4.neg", opAbs: "f32x4.abs", opNot: "v128.not",
	opLess: "f32x4.lt", opLessEq: "f32x4.le", opGreater: "f32x4.gt", opGreaterEq: "f32x4.ge", opEqual: "f32x4.eq",
	opAnd: "v128.and", opOr: "v128.or", opAndNot: "v128.andnot", opKeep: "v128.and", opSelect: "v128.bitselect",
	opZipLow: shuffle(0, 4, 1, 5), opZipHigh: shuffle(2, 6, 3, 7), opPairLow: shuffle(0, 1, 4, 5), opPairHigh: shuffle(2, 3, 6, 7),
}

// simd128Order gives the order of an instruction's arguments, where it is not the node's.
var simd128Order = map[op][]int{
	opMin: {1, 0}, opMax: {1, 0}, opAndNot: {1, 0}, opSelect: {1, 0, 2}, opNeg: {0}, opAbs: {0}, opNot: {0},
}

func shuffle(floats ...int) string {
	text := "i8x16.shuffle"
	for _, float := range floats {
		for i := range floatBytes {
			text += sprintf(" %d", float*floatBytes+i)
		}
	}
	return text
}

func watFile(functions string) []byte {
	return []byte(";;" + strings.TrimPrefix(header, "//") + "(module\n(import \"go\" \"memory\" (memory 0))\n\n" + functions + ")\n")
}

func (k *Kernel) dumps() bool {
	return slices.ContainsFunc(k.nodes, func(n *node) bool { return n.op == opStoreRows && n.rows.first != nil })
}

// wasmCaller returns the Go that calls the kernel as an import. That takes the pointers, and then the turns and the dump if it needs them.
func (k *Kernel) wasmCaller() string {
	var declared, passed []string
	for _, p := range k.params {
		pointer := p.name
		if p.slice() {
			pointer = "unsafe.SliceData(" + p.name + ")"
		}
		declared, passed = append(declared, p.name+" unsafe.Pointer"), append(passed, "unsafe.Pointer("+pointer+")")
	}
	if driver := k.driver(); driver != nil {
		declared, passed = append(declared, "_ int32"), append(passed, "int32("+driver.turns()+")")
	}
	if k.dumps() || k.listBytes > 0 {
		declared, passed = append(declared, "_ unsafe.Pointer"), append(passed, "unsafe.Pointer(&kernel.Dump)")
	}
	call, result := k.name+"Vector("+strings.Join(passed, ", ")+")", ""
	if k.returns {
		call, result = "return "+call, " uint32"
	}
	return sprintf("func %s%s {\n%s%s\n}\n\n//go:wasmimport kernels %s.%[1]s\n//go:noescape\nfunc %[1]sVector(%[6]s)%s\n\n",
		k.name, k.signature(), k.lengthCheck(), call, k.pkg.name, strings.Join(declared, ", "), result)
}

func printSIMD128(k *Kernel) string {
	s := &simd128{stretches: findStretches(k, false), kernel: k}
	head := sprintf("(func (export \"%s.%s\")", k.pkg.name, k.name)
	for _, p := range k.params {
		head += " (param $" + p.name + " i32)"
	}
	driver := k.driver()
	if driver != nil {
		head += " (param $.turns i32)"
		s.print("local.get $.turns if loop")
		for _, p := range k.picks {
			s.pick(p)
		}
	}
	if k.dumps() || k.listBytes > 0 {
		head += " (param $.dump i32)"
	}
	if k.found != nil {
		s.openLists()
	}
	for _, n := range s.code {
		s.node(n)
	}
	s.closeHalves()
	if driver != nil {
		for _, p := range k.params {
			if p.stride() > 0 {
				s.print("local.get $%s i32.const %d i32.add local.set $%[1]s", p.name, p.stride())
			}
		}
		s.print("local.get $.turns i32.const 1 i32.sub local.tee $.turns br_if 0 end end")
	}
	if k.returns {
		head += " (result i32)"
	}
	if k.found != nil {
		s.print("%s i32.const 2 i32.shr_u", s.usedBytes(k.found))
	} else if k.returns {
		s.print("local.get $.result")
	}
	for chunk := range slices.Chunk(s.variables, 8) {
		head += "\n" + strings.Join(chunk, " ")
	}
	return head + "\n" + s.text.String() + ")\n\n"
}

func (s *simd128) print(format string, args ...any) { fmt.Fprintf(&s.text, "\t"+format+"\n", args...) }

// variable declares a variable if it is new, and returns its name.
func (s *simd128) variable(name, kind string) string {
	if declaration := "(local $" + name + " " + kind + ")"; !slices.Contains(s.variables, declaration) {
		s.variables = append(s.variables, declaration)
	}
	return "$" + name
}

func (s *simd128) name(n *node) string {
	if s.shared[n] && !slices.Contains(s.swapped, n) {
		s.swapped = append(s.swapped, n)
	}
	return s.variable(sprintf("%d", s.number[n]), "v128")
}

// half returns the instruction that gets a parameter's pointer, moved on to the current half.
func (s *simd128) half(p *parameter) string {
	if !slices.Contains(s.offset, p) {
		s.offset = append(s.offset, p)
	}
	return "local.get " + s.variable(p.name+".half", "i32")
}

func (s *simd128) openHalves() {
	if !s.looping {
		s.print("i32.const 0 local.set %s loop", s.variable(".lane", "i32"))
		s.loaded = nil
		s.looping, s.swapped, s.offset, s.chosen, s.loopStart = true, nil, nil, rowChoice{}, s.text.Len()
	}
}

func (s *simd128) closeHalves() {
	if !s.looping {
		return
	}
	s.looping = false
	text := s.text.String()
	s.text.Reset()
	s.text.WriteString(text[:s.loopStart])
	for _, p := range s.offset {
		laneBytes := floatBytes
		if p.kind == rowSequence {
			laneBytes = p.element.size
		}
		s.print("local.get $%s local.get $.lane i32.const %d i32.mul i32.add local.set $%[1]s.half", p.name, laneBytes)
	}
	s.text.WriteString(text[s.loopStart:])
	for _, n := range s.swapped {
		s.print("local.get $%[1]d local.get %[2]s local.set $%[1]d local.set %[2]s", s.number[n], s.variable(sprintf("%d.other", s.number[n]), "v128"))
	}
	s.print("local.get $.lane i32.const %d i32.xor local.tee $.lane br_if 0 end", quad)
}

func (s *simd128) integer(f *field) string {
	return sprintf("local.get $%s i32.load offset=%d", f.param.name, f.offset)
}

func (s *simd128) element(table *parameter, index string, stride int) string {
	return sprintf("local.get $%s %s i32.const %d i32.mul i32.add", table.name, index, stride)
}

func (s *simd128) pick(p *parameter) {
	s.print("%s local.set %s", s.element(p.shelf, s.integer(p.number), p.element.size), s.variable(p.name, "i32"))
}

// value returns the instructions that put n on the stack.
func (s *simd128) value(n *node) string {
	switch n.op {
	case opConst:
		return "v128.const i32x4" + strings.Repeat(sprintf(" %#x", n.bits), quad)
	case opField, opScalar:
		if slices.Contains(s.loaded, n) {
			break
		}
		if s.loaded = append(s.loaded, n); n.op == opField {
			return sprintf("%s v128.load offset=%d local.tee %s", s.half(n.field.param), n.field.offset, s.name(n))
		}
		return sprintf("local.get $%s v128.load32_splat offset=%d local.tee %s", n.field.param.name, n.field.offset, s.name(n))
	}
	return "local.get " + s.name(n)
}

// row returns the address and offset of one lane's quad, pointing the lane variables at the rows first if need be.
func (s *simd128) row(access *rowAccess, lane int) (address string, offset int) {
	if access.index == nil {
		return s.half(access.table), lane*access.table.element.size + access.offset
	}
	if access.first != nil && access.offset >= kernel.DumpBytes {
		panic("gen: " + s.kernel.name + " scatters some lanes of too large a row")
	}
	if s.chosen != access.rowChoice {
		s.chosen = access.rowChoice
		for i := range quad {
			index := sprintf("%s i32.load offset=%d", s.half(access.index.param), access.index.offset+i*floatBytes)
			pointer := s.element(access.table, index, access.stride())
			if access.first != nil {
				pointer = sprintf("%s local.get $.dump %s %s i32.ge_s select", pointer, index, s.integer(access.first))
			}
			s.print("%s local.set %s", pointer, s.variable(sprintf(".row%d", i), "i32"))
		}
	}
	return sprintf("local.get $.row%d", lane), access.offset
}

func (s *simd128) node(n *node) {
	if n.leaf() || n.op == opMerge {
		return
	}
	if n.onLists() {
		s.listNode(n)
		return
	}
	if n.op != opIf && n.op != opEnd {
		s.openHalves()
	}
	switch n.op {
	case opIf:
		s.openBlock(n)
		s.loaded = nil
	case opEnd:
		s.closeBlock(n.target)
	case opBits:
		if bits := s.collect(n.args[0]); n.field == nil {
			s.print("%s local.set %s", bits, s.variable(".result", "i32"))
		} else {
			s.print("local.get $%s %s i32.store offset=%d", n.field.param.name, bits, n.field.offset)
		}
	case opStore:
		s.print("%s %s v128.store offset=%d", s.half(n.field.param), s.value(n.args[0]), n.field.offset)
	case opLoadRows:
		address, offset := s.row(n.rows, n.lane)
		s.print("%s v128.load offset=%d local.set %s", address, offset, s.name(n))
	case opStoreRows:
		address, offset := s.row(n.rows, n.lane)
		s.print("%s %s v128.store offset=%d", address, s.value(n.args[0]), offset)
	case opCopy:
		s.print("%s local.set %s", s.value(n.args[0]), s.name(n))
	default:
		order, ok := simd128Order[n.op]
		if !ok {
			order = []int{0, 1}[:len(n.args)]
		}
		var operands string
		for _, i := range order {
			operands += s.value(n.args[i]) + " "
		}
		s.print("%s%s local.set %s", operands, simd128Names[n.op], s.name(n))
	}
}

// collect ends the stretch, if there are several, and returns the instruction that gets the mask's bits. They are whole after the second half.
func (s *simd128) collect(mask *node) string {
	s.openHalves()
	// The second half shifts the first down into place, and what was there before out.
	bits := s.variable(sprintf("%d.bits", s.number[mask]), "i32")
	s.print("local.get %s i32.const 4 i32.shr_u %s i32x4.bitmask i32.const 4 i32.shl i32.or local.set %[1]s", bits, s.value(mask))
	if !s.unbroken {
		s.closeHalves()
	}
	return "local.get " + bits
}

// merge sets the variables of a block's merges to one of their arguments.
func (s *simd128) merge(b *block, argument int) {
	for _, merge := range s.liveMerges(b) {
		s.openHalves()
		s.print("%s local.set %s", s.value(merge.args[argument]), s.name(merge))
	}
}

func (s *simd128) openBlock(n *node) {
	s.merge(n.target, 0)
	switch {
	case n.field == nil && s.unbroken:
		s.openHalves()
		s.print("%s i32x4.bitmask if", s.value(n.args[0]))
		return
	case n.field == nil:
		s.print("%s if", s.collect(n.args[0]))
		return
	case s.split[n.target]:
		s.closeHalves()
	default:
		s.openHalves()
	}
	s.print("%s i32.const %d i32.gt_s if", s.integer(n.field), n.target.above)
}

func (s *simd128) closeBlock(b *block) {
	s.merge(b, 1)
	if s.split[b] {
		s.closeHalves()
	}
	s.chosen, s.loaded = rowChoice{}, nil
	s.print("end")
}
