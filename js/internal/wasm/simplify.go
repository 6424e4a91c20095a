package wasm

import (
	"fmt"
	"slices"
)

// These stand for the stack pointer plus a constant, while a function is being simplified.
const (
	opFrame32 opcode = 0xff00 + iota
	opFrame64
)

// A simplifier copies code, improving the end of what it has written as it goes.
type simplifier struct {
	*module
	f   *function
	out []instruction
	// stack holds, for each value, the place in out of the instruction that made it.
	stack       []int
	temporaries []int
	// frameAddress holds, for each load or store through the stack pointer, the place of the instruction that gets that.
	frameAddress map[int]int
}

func (m *module) simplify(f *function) {
	s := &simplifier{module: m, f: f, frameAddress: map[int]int{}}
	for _, in := range dropDeadVariables(f.code) {
		s.add(in)
	}
	if hot(f) {
		s.forwardSlots()
	}
	f.code = nil
	for _, in := range s.out {
		switch in.op {
		case opNop:
		case opFrame32, opFrame64:
			f.emit(getSP)
			if in.n != 0 {
				f.code = append(f.code, with(opI32Const, in.n), bare(opI32Add))
			}
			if in.op == opFrame64 {
				f.code = append(f.code, bare(opExtend))
			}
		default:
			f.emit(in)
		}
	}
	f.code = dropDeadVariables(f.code)
}

func (f *function) emit(in instruction) {
	if in.op == opLocalGet && ends(f.code, with(opLocalSet, in.n)) {
		f.code[len(f.code)-1].op = opLocalTee
	} else {
		f.code = append(f.code, in)
	}
}

// arity returns how many values an instruction takes and leaves.
func (m *module) arity(in instruction) (takes, leaves int) {
	between := func(low, high opcode) bool { return in.op >= low && in.op <= high }
	switch op := in.op; {
	case op == opCall:
		return len(m.functions[in.n].parameters), len(m.functions[in.n].results)
	case op == opCallIndirect:
		return len(m.signatures[in.n].parameters) + 1, len(m.signatures[in.n].results)
	case op == opIf, op == opBrIf, op == opBrTable, op == opReturn, op == opDrop, op == opLocalSet, op == opGlobalSet:
		return 1, 0
	case op <= opBr:
		return 0, 0
	case op == opLocalGet, op == opGlobalGet, op == opMemorySize, between(opI32Const, opF64Const), op == opVectorConst, op >= opFrame32:
		return 0, 1
	case op.stores():
		return 2, 0
	case op == opSelect:
		return 3, 1
	case op == opMemoryCopy, op == opMemoryFill:
		return 3, 0
	case between(opI32Eq, opI32GeU), between(opI64Eq, opF64Ge), between(opI32Add, 0x78), between(opI64Add, 0x8a), between(0x92, 0x98), between(0xa0, 0xa6), between(opF32Min, opF64Max):
		return 2, 1
	}
	return 1, 1
}

// undo takes back the last instruction, which only left a value.
func (s *simplifier) undo() instruction {
	in := s.out[len(s.out)-1]
	s.out, s.stack = s.out[:len(s.out)-1], s.stack[:len(s.stack)-1]
	return in
}

// opposite returns the comparison of integers that is true when op is not.
func opposite(op opcode) (opcode, bool) {
	// eq, ne, and then signed and unsigned lt, gt, le and ge.
	opposites := [...]opcode{1, 0, 8, 9, 6, 7, 4, 5, 2, 3}
	for _, first := range []opcode{opI32Eq, opI64Eq} {
		if op >= first && int(op-first) < len(opposites) {
			return first + opposites[op-first], true
		}
	}
	return 0, false
}

func (s *simplifier) add(in instruction) {
	if in.op == opLocalGet && in.n == spLocal {
		in = with(opFrame32, 0)
	}
	if len(s.out) > 0 && s.fold(in, &s.out[len(s.out)-1]) {
		return
	}
	takes, leaves := s.arity(in)
	operands := s.stack[len(s.stack)-takes:]
	if in.op.loads() || in.op.stores() {
		if in.n += s.takeOffset(operands[0]); starts(s.out[operands[0]:], with(opFrame32, 0)) {
			s.frameAddress[len(s.out)] = operands[0]
		}
	}
	s.stack = s.stack[:len(s.stack)-takes]
	if leaves > 0 {
		s.stack = append(s.stack, len(s.out))
	}
	s.out = append(s.out, in)
}

// firstAddress is below all of Go's memory, so an address less this much does not wrap round.
const firstAddress = 4096

// takeOffset removes a constant from the sum that makes an address, and returns it for the access itself to add.
func (s *simplifier) takeOffset(at int) int64 {
	if address := &s.out[at]; address.op == opFrame32 && address.n > 0 {
		offset := address.n
		address.n = 0
		return offset
	}
	if ends(s.out[:at+1], some(opI64Const), bare(opI64Add), bare(opWrap)) {
		if offset := s.out[at-2].n; offset >= 0 && offset <= firstAddress {
			s.out[at-2], s.out[at-1] = bare(opNop), bare(opNop)
			return offset
		}
	}
	return 0
}

// fold merges an instruction into those before it, if it can.
func (s *simplifier) fold(in instruction, last *instruction) bool {
	inverse, comparison := opposite(last.op)
	switch {
	case in.op == opLocalSet && last.op == opLocalGet && in.n == last.n:
		s.undo()
	case in.op == opExtend && last.op == opFrame32:
		last.op = opFrame64
	case in.op == opWrap && last.op == opFrame64:
		last.op = opFrame32
	case in.op == opWrap && last.op == opI64Const:
		*last = with(opI32Const, int64(int32(last.n)))
	case in.op == opWrap && last.op == opExtend:
		s.undo()
		s.stack = append(s.stack, len(s.out)-1)
	case in.op == opI64Eqz && last.op == opExtend:
		last.op = opI32Eqz
	case in.op == opI32Eqz && comparison:
		last.op = inverse
	case in.op == opI64Add && ends(s.out, some(opFrame64), some(opI64Const)), in.op == opI32Add && ends(s.out, some(opFrame32), some(opI32Const)):
		offset := s.undo().n
		s.out[len(s.out)-1].n += offset
	case (in.op == opIf || in.op == opBrIf) && ends(s.out, bare(opI32Eqz), bare(opI32Eqz)):
		s.out = s.out[:len(s.out)-2]
		return false
	case (in.op == opMemoryCopy || in.op == opMemoryFill) && last.op == opI32Const && last.n >= vectorBytes && last.n <= longestMove:
		if in.op == opMemoryFill && !ends(s.out, zero, some(opI32Const)) {
			return false
		}
		s.move(in.op, s.undo().n)
	default:
		return false
	}
	return true
}

// V8 calls out to C for each memory.copy and memory.fill, and Go uses those for every struct of over a few words.
const (
	vectorBytes = 16
	longestMove = 1024
	// longestInline is the most that is copied without a call.
	longestInline = 64
)

// chunks returns the offsets of the vectors that cover so many bytes. The last may overlap the one before.
func chunks(size int64) (offsets []int64) {
	for offset := int64(0); offset < size; offset += vectorBytes {
		offsets = append(offsets, min(offset, size-vectorBytes))
	}
	return offsets
}

// moves returns the code that copies to one address from another, or with one address clears it.
// The compiler copies only between places that are the same or apart.
func moves(size int64, addresses ...instruction) (code []instruction) {
	for _, offset := range chunks(size) {
		if len(addresses) == 2 {
			code = append(code, addresses[0], addresses[1], with(opVectorLoad, offset), with(opVectorStore, offset))
		} else {
			code = append(code, addresses[0], bare(opVectorConst), with(opVectorStore, offset))
		}
	}
	return code
}

func (s *simplifier) move(op opcode, size int64) {
	name, count := "copy", 2
	if op == opMemoryFill {
		name, count = "clear", 1
		s.undo()
	}
	if size > longestInline {
		parameters := []instruction{with(opLocalGet, 0), with(opLocalGet, 1)}[:count]
		s.add(with(opCall, s.helper(fmt.Sprint(name, size), signature{parameters: newCall.parameters[:count]}, func(*function) []instruction {
			return moves(size, parameters...)
		})))
		return
	}
	addresses := make([]instruction, count)
	for i := range slices.Backward(addresses) {
		if made := &s.out[s.stack[len(s.stack)-1]]; made.op == opFrame32 {
			addresses[i], *made = *made, bare(opNop)
			s.stack = s.stack[:len(s.stack)-1]
		} else {
			addresses[i] = with(opLocalGet, s.temporary(i))
			s.add(with(opLocalSet, addresses[i].n))
		}
	}
	for _, in := range moves(size, addresses...) {
		s.add(in)
	}
}

func (s *simplifier) temporary(i int) int {
	for len(s.temporaries) <= i {
		s.temporaries = append(s.temporaries, s.f.local(i32))
	}
	return s.temporaries[i]
}
