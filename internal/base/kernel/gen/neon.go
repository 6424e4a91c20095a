package gen

// neon prints arm64 assembly. Value i is the pair of registers V(2i) and
// V(2i+1), four lanes to each. Go's assembler lacks most vector arithmetic on
// floats, so those instructions are written as words.
type neon struct{ assembler }

const (
	neonFrame     = "R19"
	neonConstants = "R20"
	neonCounter   = "R21"
	neonScratch   = "R22"
	neonBase      = "R23"
	neonStride    = "R24"
	neonFirst     = "R25"
	neonSpare     = 30 // V30 and V31 hold no value
)

var neonLanes = [lanes]string{"R0", "R1", "R2", "R3", "R4", "R5", "R6", "R7"}

// A neonInstruction is an opcode whose three register fields are zero.
type neonInstruction struct {
	name    string
	opcode  uint32
	swapped bool // it takes the node's arguments in the other order
}

var (
	neonGreater = neonInstruction{name: "fcmgt", opcode: 0x6ea0e400}
	neonAnd     = neonInstruction{name: "and", opcode: 0x4e201c00}
	neonOr      = neonInstruction{name: "orr", opcode: 0x4ea01c00}
	neonXor     = neonInstruction{name: "eor", opcode: 0x6e201c00}
	neonSqrt    = neonInstruction{name: "fsqrt", opcode: 0x6ea1f800}
	neonSelect  = neonInstruction{name: "bsl", opcode: 0x6e601c00}
	neonIfTrue  = neonInstruction{name: "bit", opcode: 0x6ea01c00}
	neonIfFalse = neonInstruction{name: "bif", opcode: 0x6ee01c00}
)

var neonInstructions = map[op]neonInstruction{
	opAdd: {"fadd", 0x4e20d400, false}, opSub: {"fsub", 0x4ea0d400, false},
	opMul: {"fmul", 0x6e20dc00, false}, opDiv: {"fdiv", 0x6e20fc00, false},
	opGreater: neonGreater, opLess: {"fcmgt", 0x6ea0e400, true},
	opGreaterEq: {"fcmge", 0x6e20e400, false}, opLessEq: {"fcmge", 0x6e20e400, true},
	opEqual: {"fcmeq", 0x4e20e400, false},
	opNeg:   neonXor, opNot: neonXor, opAbs: neonAnd, opAnd: neonAnd, opKeep: neonAnd, opOr: neonOr,
	opAndNot: {"bic", 0x4e601c00, true},
	opZipLow: {"zip1.4s", 0x4e803800, false}, opZipHigh: {"zip2.4s", 0x4e807800, false},
	opPairLow: {"zip1.2d", 0x4ec03800, false}, opPairHigh: {"zip2.2d", 0x4ec07800, false},
}

func printNEON(k *Kernel, constants *constantPool) string {
	free := []string{"R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15", "R16", "R17", "R26"}
	if !k.gathers() {
		free = append(free, neonLanes[:]...)
	}
	m := &neon{newAssembler(k, constants, free)}
	return m.function(m)
}

func (m *neon) registers() int { return neonSpare / 2 }

func (m *neon) folds(*node, int, operand) bool { return false }

func (m *neon) word(i neonInstruction, to, first, second int) {
	if m.kernel.pkg.double {
		i = i.doubled()
	}
	if i.swapped {
		first, second = second, first
	}
	m.print("WORD $0x%08x // %s v%d, v%d, v%d", i.opcode|uint32(second<<16|first<<5|to), i.name, to, first, second)
}

// address returns where a field is, loading its parameter's pointer if it has no register.
func (m *neon) address(f *field) (offset int, base string) {
	base, ok := m.pointers[f.param]
	if !ok {
		base = neonScratch
		m.print("MOVD %s, %s", f.param.argument(), base)
	}
	return f.offset, base
}

func (m *neon) memory(o operand) (offset int, base string) {
	switch {
	case o.kind == inSlot:
		return m.slotOffset(o.index), neonFrame
	case o.leaf.op == opConst:
		return m.constants.offset(o.leaf.word()), neonConstants
	}
	return m.address(o.leaf.field)
}

// pairReaches reports whether one instruction can move both halves at this offset.
func pairReaches(offset int) bool { return offset%quadBytes == 0 && offset < 1024 }

func (m *neon) move(to, from operand) {
	switch {
	case to.kind != inRegister:
		low := 2 * from.index
		if offset, base := m.memory(to); pairReaches(offset) {
			m.print("FSTPQ (F%d, F%d), %d(%s)", low, low+1, offset, base)
		} else {
			m.print("FMOVQ F%d, %d(%s)", low, offset, base)
			m.print("FMOVQ F%d, %d(%s)", low+1, offset+quadBytes, base)
		}
	case from.kind == inRegister:
		for half := range 2 {
			m.word(neonOr, 2*to.index+half, 2*from.index+half, 2*from.index+half)
		}
	default:
		m.load(2*to.index, from)
	}
}

func (m *neon) load(low int, from operand) {
	offset, base := m.memory(from)
	switch {
	case from.kind == inLeaf && from.leaf.op == opScalar:
		m.print("FMOVS %d(%s), F%d", offset, base, low)
		m.print("VDUP V%d.S[0], V%d.S4", low, low+1)
		m.print("VDUP V%d.S[0], V%d.S4", low, low)
	case pairReaches(offset):
		m.print("FLDPQ %d(%s), (F%d, F%d)", offset, base, low, low+1)
	default:
		m.print("FMOVQ %d(%s), F%d", offset, base, low)
		m.print("FMOVQ %d(%s), F%d", offset+quadBytes, base, low+1)
	}
}

func (m *neon) compute(n *node, result operand, args []operand) {
	if n.op == opBits {
		m.bits(n, 2*args[0].index)
		return
	}
	for half := range 2 {
		to := 2*result.index + half
		arg := func(i int) int { return 2*args[i].index + half }
		switch n.op {
		case opSqrt:
			m.word(neonSqrt, to, arg(0), 0)
		case opSelect:
			m.choose(to, arg(2), arg(1), arg(0))
		case opMin:
			m.word(neonGreater, neonSpare+half, arg(1), arg(0))
			m.choose(to, neonSpare+half, arg(0), arg(1))
		case opMax:
			m.word(neonGreater, neonSpare+half, arg(0), arg(1))
			m.choose(to, neonSpare+half, arg(0), arg(1))
		case opLoadRows:
			m.print("FMOVQ %s, F%d", m.row(n.rows, n.lane+half*quad), to)
		case opStoreRows:
			m.print("FMOVQ F%d, %s", arg(0), m.row(n.rows, n.lane+half*quad))
		default:
			m.word(neonInstructions[n.op], to, arg(0), arg(1))
		}
	}
}

// choose prints a selection. Each of the three instructions overwrites one of its inputs.
func (m *neon) choose(to, mask, ifTrue, ifFalse int) {
	switch to {
	case ifFalse:
		m.word(neonIfTrue, to, ifTrue, mask)
	case ifTrue:
		m.word(neonIfFalse, to, ifFalse, mask)
	case mask:
		m.word(neonSelect, to, ifTrue, ifFalse)
	default:
		m.word(neonOr, to, mask, mask)
		m.word(neonSelect, to, ifTrue, ifFalse)
	}
}

// narrow leaves the mask in the scratch register, a byte to a lane.
func (m *neon) narrow(low int) {
	m.print("VUZP1 V%d.H8, V%d.H8, V%d.H8", low+1, low, neonSpare)
	m.print("VUZP1 V%[1]d.B16, V%[1]d.B16, V%[1]d.B16", neonSpare)
	m.print("FMOVD F%d, %s", neonSpare, neonScratch)
}

// gatherBits leaves a mask's bits in one of neonScratch and neonBase. If neonScratch is the other, it keeps a bit in each byte.
func (m *neon) gatherBits(low int, to, other string) {
	// The product moves the lowest bit of byte i to bit 56+i.
	m.narrow(low)
	m.print("AND $0x0101010101010101, %s", neonScratch)
	m.print("MOVD $0x0102040810204080, %s", neonBase)
	m.print("MUL %s, %s", other, to)
	m.print("LSR $56, %s", to)
}

func (m *neon) bits(n *node, low int) {
	m.gatherBits(low, neonScratch, neonBase)
	if n.field == nil {
		m.print("MOVW %s, %s", neonScratch, m.resultArgument())
	} else {
		m.print("MOVW %s, %d(%s)", neonScratch, n.field.offset, m.pointers[n.field.param])
	}
}

// row returns the operand for one lane's quad, pointing the lane registers at the rows first if need be.
func (m *neon) row(access *rowAccess, lane int) string {
	table := access.table
	if access.index == nil {
		return sprintf("%d(%s)", lane*table.element.size+access.offset, m.pointers[table])
	}
	if m.chosen != access.rowChoice {
		m.chosen = access.rowChoice
		m.print("MOVD %s, %s", table.argument(), neonBase)
		m.print("MOVD $%d, %s", access.stride(), neonStride)
		if access.first != nil {
			offset, base := m.address(access.first)
			m.print("MOVW %d(%s), %s", offset, base, neonFirst)
		}
		for i, r := range neonLanes {
			m.print("MOVW %d(%s), %s", access.index.offset+i*floatBytes, m.pointers[access.index.param], r)
			if access.first != nil {
				m.print("CMP %s, %s", neonFirst, r)
			}
			m.print("MADD %s, %s, %[3]s, %[3]s", neonStride, neonBase, r)
			if access.first != nil {
				m.print("CSEL LT, %s, %[2]s, %[2]s", neonFrame, r)
			}
		}
	}
	return sprintf("%d(%s)", access.offset, neonLanes[lane])
}

func (m *neon) pick(p *parameter) {
	if p.array != nil {
		m.chooseElement(p)
	} else {
		m.pointAt(p.shelf, p.number, m.pointers[p])
	}
}

func (m *neon) pointAt(shelf *parameter, number *field, r string) {
	offset, base := m.address(number)
	m.print("MOVD %s, %s", shelf.argument(), neonBase)
	m.print("MOVD $%d, %s", shelf.element.size, neonStride)
	m.print("MOVW %d(%s), %s", offset, base, r)
	m.print("MADD %s, %s, %[3]s, %[3]s", neonStride, neonBase, r)
}

func (m *neon) skip(n *node, args []operand, label string) {
	if n.field == nil {
		m.narrow(2 * args[0].index)
		m.print("CBZ %s, %s", neonScratch, label)
		return
	}
	offset, base := m.address(n.field)
	m.print("MOVW %d(%s), %s", offset, base, neonScratch)
	m.print("CMP $%d, %s", n.target.above, neonScratch)
	m.print("BLE %s", label)
}

func (m *neon) enter(framed bool) {
	if framed {
		// The locals start 8 bytes above the stack pointer, after the link register.
		m.print("ADD $%d, RSP, %s", vectorBytes, neonFrame)
		m.print("AND $-%d, %s", vectorBytes, neonFrame)
	}
	if len(m.constants.values) > 0 {
		m.print("MOVD $%s(SB), %s", m.constants.symbol, neonConstants)
	}
	for _, p := range m.kernel.params {
		if r, ok := m.pointers[p]; ok {
			m.print("MOVD %s, %s", p.argument(), r)
		}
	}
}

func (m *neon) beginLoop(driver *parameter) {
	m.print("MOVD %s_len+%d(FP), %s", driver.name, driver.offset+8, neonCounter)
	if driver.kind == rowSequence {
		m.print("LSR $3, %s", neonCounter)
	}
	m.print("CBZ %s, done", neonCounter)
}

func (m *neon) endLoop() {
	for _, p := range m.kernel.params {
		if p.stride() > 0 {
			m.print("ADD $%d, %s", p.stride(), m.pointers[p])
		}
	}
	m.print("SUB $1, %s", neonCounter)
	m.print("CBNZ %s, loop", neonCounter)
}

func (m *neon) leave() { m.print("RET") }
