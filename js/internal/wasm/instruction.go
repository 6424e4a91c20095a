package wasm

import "encoding/binary"

// An opcode has its prefix, if any, in the high byte.
type opcode uint16

const (
	opUnreachable   opcode = 0x00
	opNop           opcode = 0x01
	opBlock         opcode = 0x02
	opLoop          opcode = 0x03
	opIf            opcode = 0x04
	opEnd           opcode = 0x0b
	opBr            opcode = 0x0c
	opBrIf          opcode = 0x0d
	opBrTable       opcode = 0x0e
	opReturn        opcode = 0x0f
	opCall          opcode = 0x10
	opCallIndirect  opcode = 0x11
	opDrop          opcode = 0x1a
	opSelect        opcode = 0x1b
	opLocalGet      opcode = 0x20
	opLocalSet      opcode = 0x21
	opLocalTee      opcode = 0x22
	opGlobalGet     opcode = 0x23
	opGlobalSet     opcode = 0x24
	opI32Load       opcode = 0x28
	opI64Load       opcode = 0x29
	opF32Load       opcode = 0x2a
	opF64Load       opcode = 0x2b
	opI32Store      opcode = 0x36
	opI64Store      opcode = 0x37
	opF32Store      opcode = 0x38
	opF64Store      opcode = 0x39
	opI64Store32    opcode = 0x3e
	opMemorySize    opcode = 0x3f
	opMemoryGrow    opcode = 0x40
	opI32Const      opcode = 0x41
	opI64Const      opcode = 0x42
	opF32Const      opcode = 0x43
	opF64Const      opcode = 0x44
	opI32Eqz        opcode = 0x45
	opI32Eq         opcode = 0x46
	opI32LtU        opcode = 0x49
	opI32GeU        opcode = 0x4f
	opI64Eqz        opcode = 0x50
	opI64Eq         opcode = 0x51
	opI64GeU        opcode = 0x5a
	opF64Ge         opcode = 0x66
	opI32Add        opcode = 0x6a
	opI32Sub        opcode = 0x6b
	opI64Add        opcode = 0x7c
	opWrap          opcode = 0xa7
	opExtend        opcode = 0xad // i64.extend_i32_u
	opMemoryCopy    opcode = 0xfc0a
	opMemoryFill    opcode = 0xfc0b
	opVectorLoad    opcode = 0xfd00
	opVectorStore   opcode = 0xfd0b
	opVectorSplat   opcode = 0xfd09
	opVectorConst   opcode = 0xfd0c // as an instruction, always zero
	opVectorShuffle opcode = 0xfd0d
	opF32Splat      opcode = 0xfd13
	opF64Splat      opcode = 0xfd14
	opF32Extract    opcode = 0xfd1f // as an instruction, always of the first lane
	opF64Extract    opcode = 0xfd21
	opF32Min        opcode = 0xfde8 // of vectors
	opF32Max        opcode = 0xfde9
	opF64Min        opcode = 0xfdf4
	opF64Max        opcode = 0xfdf5
)

// The types of values.
const (
	i32  = 0x7f
	i64  = 0x7e
	f32  = 0x7d
	f64  = 0x7c
	v128 = 0x7b
	void = 0x40
)

// An instruction has at most one number: a constant's bits, an index, a depth, an offset,
// or for a block with a result its type less void. Alignment is only a hint, and is not kept.
type instruction struct {
	op opcode
	n  int64
	// depths are those of a br_table, with the default last.
	depths []int
}

func with[N int | int64](op opcode, n N) instruction { return instruction{op: op, n: int64(n)} }

func bare(op opcode) instruction { return instruction{op: op} }

func (op opcode) opens() bool { return op >= opBlock && op <= opIf }
func (op opcode) loads() bool {
	return op >= opI32Load && op < opI32Store || op == opVectorLoad || op == opVectorSplat
}
func (op opcode) stores() bool { return op >= opI32Store && op <= opI64Store32 || op == opVectorStore }

func (op opcode) indexes() bool {
	return op == opBr || op == opBrIf || op == opCall || op >= opLocalGet && op <= opGlobalSet
}

func (r *reader) instruction() instruction {
	in := bare(opcode(r.byte()))
	if in.op == 0xfc {
		in.op = 0xfc00 | opcode(r.count())
	}
	switch op := in.op; {
	case op.opens():
		in.n = int64(r.byte() - void)
	case op.indexes():
		in.n = int64(r.count())
	case op == opBrTable:
		for range r.count() + 1 {
			in.depths = append(in.depths, r.count())
		}
	case op == opCallIndirect:
		in.n = int64(r.count())
		r.byte()
	case op.loads() || op.stores():
		r.count()
		in.n = int64(r.count())
	case op == opI32Const || op == opI64Const:
		in.n = r.signed()
	case op == opF32Const:
		in.n = int64(binary.LittleEndian.Uint32(r.take(4)))
	case op == opF64Const:
		in.n = int64(binary.LittleEndian.Uint64(r.take(8)))
	case op == opMemorySize || op == opMemoryGrow || op == opMemoryFill:
		r.byte()
	case op == opMemoryCopy:
		r.take(2)
	case op > 0xc4 && op < 0xfc00 || op > 0xfc07:
		fail("the instruction %#x is not known", op)
	}
	return in
}

func (w *writer) opcode(op opcode) {
	if op > 0xff {
		w.bytes(byte(op >> 8))
		w.count(int(op & 0xff))
	} else {
		w.bytes(byte(op))
	}
}

func (w *writer) instruction(in instruction) {
	w.opcode(in.op)
	switch op := in.op; {
	case op.opens():
		w.bytes(void + byte(in.n))
	case op.indexes():
		w.count(int(in.n))
	case op == opBrTable:
		w.count(len(in.depths) - 1)
		for _, depth := range in.depths {
			w.count(depth)
		}
	case op == opCallIndirect:
		w.count(int(in.n))
		w.bytes(0)
	case op.loads() || op.stores():
		w.bytes(0)
		w.count(int(in.n))
	case op == opI32Const || op == opI64Const:
		w.signed(in.n)
	case op == opF32Const:
		*w = binary.LittleEndian.AppendUint32(*w, uint32(in.n))
	case op == opF64Const:
		*w = binary.LittleEndian.AppendUint64(*w, uint64(in.n))
	case op == opMemorySize || op == opMemoryGrow || op == opMemoryFill || op == opF32Extract || op == opF64Extract:
		w.bytes(0)
	case op == opMemoryCopy:
		w.bytes(0, 0)
	case op == opVectorConst:
		w.bytes(make([]byte, 16)...)
	}
}

// anything in a pattern matches every number.
const anything = -1 << 63

// starts reports whether code begins with a pattern.
func starts(code []instruction, pattern ...instruction) bool {
	if len(code) < len(pattern) {
		return false
	}
	for i, want := range pattern {
		if code[i].op != want.op || want.n != anything && code[i].n != want.n {
			return false
		}
	}
	return true
}

// ends reports whether code ends with a pattern.
func ends(code []instruction, pattern ...instruction) bool {
	return len(code) >= len(pattern) && starts(code[len(code)-len(pattern):], pattern...)
}

func some(op opcode) instruction { return instruction{op: op, n: anything} }
