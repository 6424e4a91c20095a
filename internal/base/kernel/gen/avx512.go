package gen

import (
	"cmp"
	"strings"
)

// avx512 prints a second body for a loop in AVX2, which takes two turns at once. A value is one Z register.
type avx512 struct {
	*avx2
	// Its part of the frame has a pointer to each lane's row, and then its slots.
	rowPointers, slots int
	// hoisted is the end of the slots that hold scalars. It shares those with AVX2.
	hoisted int
}

const (
	pairBytes    = 2 * vectorBytes
	pointerBytes = 8

	avx512Mask  = "K1"
	avx512Spare = "Z30"
	avx512First = "Z31"
)

// leaveForPair starts a turn in AVX2.
func (m *avx2) leaveForPair() {
	if flag := m.kernel.pairs.flag; flag != nil {
		m.print("CMPL %s, $0", m.address(flag))
	} else {
		m.print("CMPB %s(SB), $0", runtimeSymbol("AVX512"))
	}
	m.print("JNE pair")
	m.label("single")
}

// printPair prints the body after those bytes of the frame that AVX2 has, and returns the bytes that both have.
func (m *avx2) printPair(frame int) int {
	pair := &avx512{avx2: m, rowPointers: roundUp(frame, pairBytes)}
	a := newAllocator(pair, m.kernel)
	pair.slots, pair.hoisted, a.labels = pair.rowPointers+2*lanes*pointerBytes, a.frame, len(a.code)
	clear(m.fetched)

	counter := m.name(slot(counterSlot))
	m.label("pair")
	m.print("CMPQ %s, $1", counter)
	m.print("JEQ single")
	a.run()
	for _, p := range m.kernel.params {
		if p.stride() > 0 {
			m.print("ADDQ $%d, %s", 2*p.stride(), cmp.Or(m.pointers[p], p.argument()))
		}
	}
	m.print("SUBQ $2, %s", counter)
	m.print("JNE loop")
	m.jump("done")
	return pair.slots + a.frame*pairBytes
}

func (m *avx512) registers() int { return 30 }

// isSpread reports whether an operand is one number in memory, for all lanes.
func (m *avx512) isSpread(o operand) bool {
	return o.kind == inSlot && o.index >= firstFreeSlot && o.index < m.hoisted || o.kind == inLeaf && o.leaf.op == opConst
}

// isSplit reports whether an operand has a half in each of two batches.
func isSplit(o operand) bool {
	return o.kind == inLeaf && o.leaf.field != nil && !o.leaf.field.param.streamed
}

func (m *avx512) folds(n *node, i int, from operand) bool {
	return !isSplit(from) && (i == 1 || n.op == opSqrt)
}

func (m *avx512) name(o operand) string {
	switch {
	case o.kind == inRegister:
		return sprintf("Z%d", o.index)
	case m.isSpread(o):
		return m.avx2.name(o)
	case o.kind == inSlot:
		return sprintf("%d(%s)", m.slots+o.index*pairBytes, avx2Frame)
	}
	f := o.leaf.field
	return m.streamedAddress(f.param, 2*f.offset, 2*f.param.stride())
}

// half returns the operand for a field of the first batch or the second.
func (m *avx512) half(f *field, batch int) string {
	return sprintf("%d(%s)", f.offset+batch*f.param.stride(), m.pointers[f.param])
}

func (m *avx512) move(to, from operand) {
	switch {
	case from.kind == inLeaf && from.leaf.op == opConst && from.leaf.word() == 0:
		m.print("VXORPS X%[1]d, X%[1]d, X%[1]d", to.index)
	case m.isSpread(from):
		m.print("VBROADCASTSS %s, %s", m.name(from), m.name(to))
	case isSplit(from):
		m.print("VMOVUPS %s, Y%d", m.half(from.leaf.field, 0), to.index)
		m.print("VINSERTF32X8 $1, %s, Z%[2]d, Z%[2]d", m.half(from.leaf.field, 1), to.index)
	case isSplit(to):
		m.print("VMOVUPS Y%d, %s", from.index, m.half(to.leaf.field, 0))
		m.print("VEXTRACTF32X8 $1, Z%d, %s", from.index, m.half(to.leaf.field, 1))
	default:
		m.print("VMOVUPS %s, %s", m.name(from), m.name(to))
	}
}

// operate prints an instruction whose first operand may be in memory. Name may end with an immediate.
func (m *avx512) operate(name string, source operand, others ...string) {
	instruction, immediate, _ := strings.Cut(name, " ")
	if m.isSpread(source) {
		instruction += ".BCST"
	}
	m.print("%s %s, %s", strings.TrimSpace(instruction+" "+immediate), m.name(source), strings.Join(others, ", "))
}

func (m *avx512) compute(n *node, result operand, args []operand) {
	switch {
	case n.op == opSqrt:
		m.operate("VSQRTPS", args[0], m.name(result))
	case n.op == opSelect:
		m.choose(result, args[2], args[1], args[0])
	case n.op >= opLess && n.op <= opEqual:
		m.operate(avx2Names[n.op], args[1], m.name(args[0]), avx512Mask)
		m.print("VPMOVM2D %s, %s", avx512Mask, m.name(result))
	case n.op == opLoadRows:
		m.print("VMOVUPS %s, X%d", m.row(n.rows, n.lane), result.index)
		m.print("VINSERTF32X4 $1, %s, Y%[2]d, Y%[2]d", m.row(n.rows, n.lane+quad), result.index)
		for part := 2; part < 4; part++ {
			m.print("VINSERTF32X4 $%d, %s, Z%[3]d, Z%[3]d", part, m.row(n.rows, n.lane+part*quad), result.index)
		}
	case n.op == opStoreRows:
		m.print("VMOVUPS X%d, %s", args[0].index, m.row(n.rows, n.lane))
		for part := 1; part < 4; part++ {
			m.print("VEXTRACTF32X4 $%d, Z%d, %s", part, args[0].index, m.row(n.rows, n.lane+part*quad))
		}
	case n.op == opBits:
		m.print("VPMOVD2M %s, %s", m.name(args[0]), avx512Mask)
		for batch := range 2 {
			if batch > 0 {
				m.print("KSHIFTRW $%d, %[2]s, %[2]s", lanes, avx512Mask)
			}
			m.print("KMOVB %s, %s", avx512Mask, avx2Scratch)
			m.print("MOVL %s, %s", avx2Scratch, m.half(n.field, batch))
		}
	default:
		m.operate(avx2Names[n.op], args[1], m.name(args[0]), m.name(result))
	}
}

// choose blends by a table of three bits, of which the highest is what the result's register held.
func (m *avx512) choose(result, mask, yes, no operand) {
	switch result {
	case no:
		m.operate("VPTERNLOGD $0xb8,", yes, m.name(mask), m.name(result))
	case yes:
		m.operate("VPTERNLOGD $0xe2,", no, m.name(mask), m.name(result))
	default:
		if result != mask {
			m.move(result, mask)
		}
		m.operate("VPTERNLOGD $0xac,", yes, m.name(no), m.name(result))
	}
}

// row returns the operand for one lane's quad. The lane registers point to the rows of the first batch.
func (m *avx512) row(access *rowAccess, lane int) string {
	if access.index == nil {
		return m.avx2.row(access, lane)
	}
	if m.chosen != access.rowChoice {
		m.chosen = access.rowChoice
		m.pointAtRows(access.rowChoice)
	}
	if lane < lanes {
		return sprintf("%d(%s)", access.offset, avx2Lanes[lane])
	}
	m.print("MOVQ %d(%s), %s", m.rowPointers+lane*pointerBytes, avx2Frame, avx2Scratch)
	return sprintf("%d(%s)", access.offset, avx2Scratch)
}

func (m *avx512) pointAtRows(rows rowChoice) {
	if rows.first != nil {
		m.print("MOVLQSX %s, %s", m.address(rows.first), avx2Scratch)
		m.print("VPBROADCASTQ %s, %s", avx2Scratch, avx512First)
	}
	for batch := range 2 {
		m.print("VPMOVSXDQ %s, %s", m.half(rows.index, batch), avx512Spare)
		if rows.first != nil {
			m.print("VPCMPGTQ %s, %s, %s", avx512Spare, avx512First, avx512Mask)
		}
		m.print("VPMULDQ.BCST %s+%d(SB), %[3]s, %[3]s", m.constants.symbol, m.constants.offset(uint64(rows.table.element.size)), avx512Spare)
		m.print("VPADDQ.BCST %s, %[2]s, %[2]s", rows.table.argument(), avx512Spare)
		if rows.first != nil {
			m.print("VPBROADCASTQ %s, %s, %s", avx2Frame, avx512Mask, avx512Spare)
		}
		m.print("VMOVUPS %s, %d(%s)", avx512Spare, m.rowPointers+batch*pairBytes, avx2Frame)
	}
	for lane, r := range avx2Lanes {
		m.print("MOVQ %d(%s), %s", m.rowPointers+lane*pointerBytes, avx2Frame, r)
	}
}

func (m *avx512) skip(n *node, args []operand, label string) {
	if n.field != nil {
		m.avx2.skip(n, args, label)
		return
	}
	m.print("VPMOVD2M %s, %s", m.name(args[0]), avx512Mask)
	m.print("KORTESTW %[1]s, %[1]s", avx512Mask)
	m.print("JEQ %s", label)
}
