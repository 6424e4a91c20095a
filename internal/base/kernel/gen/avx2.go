package gen

import "cmp"

// avx2 prints amd64 assembly. A value is one Y register.
type avx2 struct {
	assembler
	fetched map[field]bool // the cache lines of streamed parameters that have been asked for
}

const (
	avx2Frame   = "R14"
	avx2Scratch = "R15" // never live across a read of a constant, which clobbers it in a shared library
)

var avx2Lanes = [lanes]string{"SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}

var avx2Names = map[op]string{
	opAdd: "VADDPS", opSub: "VSUBPS", opMul: "VMULPS", opDiv: "VDIVPS", opMin: "VMINPS", opMax: "VMAXPS",
	opNeg: "VXORPS", opAbs: "VANDPS", opNot: "VXORPS",
	opLess: "VCMPPS $0x11,", opLessEq: "VCMPPS $0x12,", opGreater: "VCMPPS $0x1e,", opGreaterEq: "VCMPPS $0x1d,", opEqual: "VCMPPS $0,",
	opAnd: "VANDPS", opOr: "VORPS", opAndNot: "VANDNPS", opKeep: "VANDPS",
	opZipLow: "VUNPCKLPS", opZipHigh: "VUNPCKHPS", opPairLow: "VUNPCKLPD", opPairHigh: "VUNPCKHPD",
}

func printAVX2(k *Kernel, constants *constantPool) string {
	free := []string{"AX", "BX", "CX", "DX"}
	if !k.gathers() {
		free = append(free, avx2Lanes[:]...)
	}
	m := &avx2{newAssembler(k, constants, free), map[field]bool{}}
	if k.pairs != nil {
		m.alignment = pairBytes
	}
	if k.pkg.double {
		return doubleAVX2.Replace(m.function(m))
	}
	return m.function(m)
}

func (m *avx2) registers() int { return 16 }

func (m *avx2) folds(n *node, i int, from operand) bool {
	if from.kind == inLeaf && from.leaf.op == opScalar {
		return false
	}
	return i == 1 || n.op == opSqrt
}

// address returns the operand for a field.
func (m *avx2) address(f *field) string {
	return m.streamedAddress(f.param, f.offset, f.param.stride())
}

// streamedAddress loads a parameter's pointer if it has no register, and if it is streamed fetches the line that is some bytes ahead.
func (m *avx2) streamedAddress(p *parameter, offset, ahead int) string {
	base, ok := m.pointers[p]
	if !ok {
		base = avx2Scratch
		m.print("MOVQ %s, %s", p.argument(), base)
	}
	if line := (field{param: p, offset: offset &^ (lineBytes - 1)}); p.streamed && !m.fetched[line] {
		m.fetched[line] = true
		m.print("PREFETCHT0 %d(%s)", line.offset+ahead, base)
	}
	return sprintf("%d(%s)", offset, base)
}

func (m *avx2) name(o operand) string {
	switch {
	case o.kind == inRegister:
		return sprintf("Y%d", o.index)
	case o.kind == inSlot:
		return sprintf("%d(%s)", m.slotOffset(o.index), avx2Frame)
	case o.leaf.op == opConst:
		return sprintf("%s+%d(SB)", m.constants.symbol, m.constants.offset(o.leaf.word()))
	}
	return m.address(o.leaf.field)
}

func (m *avx2) move(to, from operand) {
	switch {
	case from.kind == inLeaf && from.leaf.op == opScalar:
		m.print("VBROADCASTSS %s, %s", m.name(from), m.name(to))
	case from.kind == inLeaf && from.leaf.op == opConst && from.leaf.word() == 0:
		m.print("VXORPS %[1]s, %[1]s, %[1]s", m.name(to))
	default:
		m.print("VMOVUPS %s, %s", m.name(from), m.name(to))
	}
}

func (m *avx2) compute(n *node, result operand, args []operand) {
	switch n.op {
	case opSqrt:
		m.print("VSQRTPS %s, %s", m.name(args[0]), m.name(result))
	case opSelect:
		m.print("VBLENDVPS %s, %s, %s, %s", m.name(args[2]), m.name(args[1]), m.name(args[0]), m.name(result))
	case opLoadRows:
		m.print("VMOVUPS %s, X%d", m.row(n.rows, n.lane), result.index)
		m.print("VINSERTF128 $1, %s, Y%[2]d, Y%[2]d", m.row(n.rows, n.lane+quad), result.index)
	case opStoreRows:
		m.print("VMOVUPS X%d, %s", args[0].index, m.row(n.rows, n.lane))
		m.print("VEXTRACTF128 $1, Y%d, %s", args[0].index, m.row(n.rows, n.lane+quad))
	case opBits:
		to := m.resultArgument()
		if n.field != nil {
			to = m.address(n.field)
		}
		m.print("VMOVMSKPS %s, %s", m.name(args[0]), avx2Scratch)
		m.print("MOVL %s, %s", avx2Scratch, to)
	default:
		m.print("%s %s, %s, %s", avx2Names[n.op], m.name(args[1]), m.name(args[0]), m.name(result))
	}
}

// row returns the operand for one lane's quad, pointing the lane registers at the rows first if need be.
func (m *avx2) row(access *rowAccess, lane int) string {
	table := access.table
	if access.index == nil {
		return sprintf("%d(%s)", lane*table.element.size+access.offset, m.pointers[table])
	}
	if access.index.isOffset() {
		return m.rowAtOffset(access, lane)
	}
	if m.chosen != access.rowChoice {
		m.chosen = access.rowChoice
		if access.first != nil {
			m.pointAt(table, m.address(access.first), avx2Scratch)
		}
		for i, r := range avx2Lanes {
			m.pointAt(table, sprintf("%d(%s)", access.index.offset+i*floatBytes, m.pointers[access.index.param]), r)
			if access.first != nil {
				m.print("CMPQ %s, %s", r, avx2Scratch)
				m.print("CMOVQLT %s, %s", avx2Frame, r)
			}
		}
	}
	return sprintf("%d(%s)", access.offset, avx2Lanes[lane])
}

// rowAtOffset is row for lane registers that hold offsets. The lanes of a quad come one after another, from the first.
func (m *avx2) rowAtOffset(access *rowAccess, lane int) string {
	if choice := (rowChoice{index: access.index}); m.chosen != choice {
		m.chosen = choice
		for i, r := range avx2Lanes {
			m.print("MOVL %d(%s), %s", access.index.offset+i*floatBytes, m.pointers[access.index.param], r)
		}
	}
	if lane == 0 {
		m.print("MOVQ %s, %s", access.table.argument(), avx2Scratch)
	}
	return sprintf("%d(%s)(%s*%d)", access.offset, avx2Scratch, avx2Lanes[lane], access.stride())
}

func (m *avx2) pointAt(table *parameter, index, r string) {
	m.print("MOVLQSX %s, %s", index, r)
	if shift, ok := exactLog2(table.element.size); ok {
		m.print("SHLQ $%d, %s", shift, r)
	} else {
		m.print("IMUL3Q $%d, %[2]s, %[2]s", table.element.size, r)
	}
	m.print("ADDQ %s, %s", table.argument(), r)
}

func (m *avx2) pick(p *parameter) {
	if p.array != nil {
		m.chooseElement(p)
	} else {
		m.pointAt(p.shelf, m.address(p.number), m.pointers[p])
	}
}

func exactLog2(n int) (int, bool) {
	shift := 0
	for 1<<shift < n {
		shift++
	}
	return shift, 1<<shift == n
}

func (m *avx2) skip(n *node, args []operand, label string) {
	if n.field != nil {
		m.print("CMPL %s, $%d", m.address(n.field), n.target.above)
		m.print("JLE %s", label)
		return
	}
	m.print("VTESTPS %[1]s, %[1]s", m.name(args[0]))
	m.print("JEQ %s", label)
}

func (m *avx2) enter(framed bool) {
	if framed {
		m.print("LEAQ %d(SP), %s", m.alignment-8, avx2Frame)
		m.print("ANDQ $-%d, %s", m.alignment, avx2Frame)
	}
	for _, p := range m.kernel.params {
		if r, ok := m.pointers[p]; ok {
			m.print("MOVQ %s, %s", p.argument(), r)
		}
	}
}

func (m *avx2) beginLoop(driver *parameter) {
	m.print("MOVQ %s_len+%d(FP), %s", driver.name, driver.offset+8, avx2Scratch)
	if driver.kind == rowSequence {
		m.print("SHRQ $3, %s", avx2Scratch)
	}
	m.print("TESTQ %[1]s, %[1]s", avx2Scratch)
	m.print("JEQ done")
	m.print("MOVQ %s, %s", avx2Scratch, m.name(slot(counterSlot)))
}

func (m *avx2) endLoop() {
	for _, p := range m.kernel.params {
		if p.stride() > 0 {
			m.print("ADDQ $%d, %s", p.stride(), cmp.Or(m.pointers[p], p.argument()))
		}
	}
	m.print("DECQ %s", m.name(slot(counterSlot)))
	m.print("JNE loop")
}

func (m *avx2) leave() {
	m.print("VZEROUPPER")
	m.print("RET")
}
