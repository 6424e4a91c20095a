package gen

import (
	"slices"

	"github.com/scree3d/scree/internal/base/kernel"
)

// In assembly, a list's register points to its end, and a turn's to its first number.
// A kernel's own lists are at the start of the frame.

// A listMachine prints what a kernel does with lists.
type listMachine interface {
	openLists()
	// beginTurn jumps to the label if the loop is over.
	beginTurn(loop *block, again, over string)
	passTurn(loop *block)
	// appendLanes has a register to spare.
	appendLanes(n *node, spare, mask operand)
	pick(p *parameter)
	prefetch(shelf *parameter, number *field)
	returnCount()
	// point gives a parameter a register, and unpoint frees those that keep says are no longer needed.
	point(p *parameter)
	unpoint(keep func(p *parameter) bool)
}

// laneLists stands for kernel.LaneLists, which takes a register as a parameter does.
var laneLists = &parameter{name: runtimeSymbol("LaneLists")}

const lineBytes = 64

func (s *assembler) point(p *parameter) {
	if len(s.free) == 0 {
		panic("gen: " + s.kernel.name + " has too many parameters that need a register")
	}
	s.pointers[p], s.free, s.passing = s.free[0], s.free[1:], append(s.passing, p)
}

func (s *assembler) unpoint(keep func(p *parameter) bool) {
	s.passing = slices.DeleteFunc(s.passing, func(p *parameter) bool {
		if !keep(p) {
			s.free = append(s.free, s.pointers[p])
		}
		return !keep(p)
	})
}

// needsPointer reports whether any code from here on uses a turn or a pick.
func (a *allocator) needsPointer(p *parameter) bool {
	in := func(f *field) bool { return f != nil && f.param == p }
	return slices.ContainsFunc(a.code[a.now:], func(n *node) bool {
		return in(n.field) || n.op == opPick && in(n.param.array) || n.op == opNext && n.target.turn == p ||
			slices.ContainsFunc(n.args, func(arg *node) bool { return in(arg.field) })
	})
}

func (a *allocator) listNode(n *node) {
	a.unpoint(a.needsPointer)
	switch n.op {
	case opEach:
		clear(a.placement.registers)
		a.point(n.target.turn)
		a.beginTurn(n.target, sprintf("turn%d", a.now), sprintf("over%d", a.now))
	case opPass:
		a.passTurn(n.target)
	case opNext:
		begin := slices.Index(a.code, n.target.begin)
		clear(a.placement.registers)
		a.jump(sprintf("turn%d", begin))
		a.label(sprintf("over%d", begin))
	case opPick:
		a.point(n.param)
		a.pick(n.param)
	case opPrefetch:
		a.prefetch(n.param, n.field)
	case opAppend:
		mask := a.fetch(n)[0]
		a.appendLanes(n, register(a.freeRegister(n.args)), mask)
		a.release()
	}
}

func (m *avx2) openLists() {
	m.print("LEAQ %s(SB), %s", laneLists.name, m.pointers[laneLists])
	for _, list := range m.kernel.lists {
		m.print("LEAQ %d(%s), %s", list.offset, avx2Frame, m.pointers[list])
	}
}

func (m *avx2) beginTurn(loop *block, again, over string) {
	list, turn := loop.begin.param, m.pointers[loop.turn]
	m.print("LEAQ %d(%s), %s", list.offset, avx2Frame, turn)
	m.label(again)
	m.print("CMPQ %s, %s", turn, m.pointers[list])
	m.print("JCC %s", over)
	for _, b := range m.kernel.bounds(loop) {
		start, offset := avx2Frame, b.list.offset
		if b.list.kind == foundList {
			start, offset = b.list.argument(), 0
		}
		m.print("LEAQ %d(%s), %s", -offset-b.most*floatBytes, m.pointers[b.list], avx2Scratch)
		m.print("CMPQ %s, %s", avx2Scratch, start)
		m.print("JHI overflow")
	}
	for i := 1; i < loop.turn.room; i += 2 {
		m.print("MOVQ $0, %d(%s)", (i-1)*floatBytes, m.pointers[list])
	}
}

func (m *avx2) passTurn(loop *block) {
	turn, end := m.pointers[loop.turn], m.pointers[loop.begin.param]
	m.print("ADDQ $%d, %s", loop.turn.room*floatBytes, turn)
	m.print("CMPQ %s, %s", turn, end)
	m.print("CMOVQHI %s, %s", end, turn)
}

func (m *avx2) appendLanes(n *node, spare, mask operand) {
	end := m.pointers[n.param]
	m.print("VPBROADCASTD %s, %s", m.address(n.field), m.name(spare))
	m.print("VMOVMSKPS %s, %s", m.name(mask), avx2Scratch)
	m.print("SHLL $2, %s", avx2Scratch)
	m.print("VPADDD (%s)(%s*8), %[3]s, %[3]s", m.pointers[laneLists], avx2Scratch, m.name(spare))
	m.print("VMOVDQU %s, (%s)", m.name(spare), end)
	m.print("POPCNTL %[1]s, %[1]s", avx2Scratch)
	m.print("LEAQ (%s)(%s*4), %[1]s", end, avx2Scratch)
}

func (m *avx2) chooseElement(p *parameter) {
	r := m.pointers[p]
	m.print("MOVBQZX %s, %s", m.address(p.number), r)
	m.print("IMUL3Q $%d, %[2]s, %[2]s", p.element.size, r)
	m.print("LEAQ %s(%s*1), %[2]s", m.address(p.array), r)
}

func (m *avx2) prefetch(shelf *parameter, number *field) {
	m.pointAt(shelf, m.address(number), avx2Scratch)
	for at := 0; at < shelf.element.size; at += lineBytes {
		m.print("PREFETCHT0 %d(%s)", at, avx2Scratch)
	}
}

func (m *avx2) returnCount() {
	end := m.pointers[m.kernel.found]
	m.print("SUBQ %s, %s", m.kernel.found.argument(), end)
	m.print("SHRQ $2, %s", end)
	m.label("counted")
	m.print("MOVL %s, %s", end, m.resultArgument())
	m.aside(func() {
		m.label("overflow")
		m.print("MOVL $%d, %s", uint32(kernel.Overflow), end)
		m.jump("counted")
	})
}

func (m *neon) openLists() {
	m.print("MOVD $%s(SB), %s", laneLists.name, m.pointers[laneLists])
	for _, list := range m.kernel.lists {
		m.print("ADD $%d, %s, %s", list.offset, neonFrame, m.pointers[list])
	}
}

func (m *neon) beginTurn(loop *block, again, over string) {
	list, turn := loop.begin.param, m.pointers[loop.turn]
	m.print("ADD $%d, %s, %s", list.offset, neonFrame, turn)
	m.label(again)
	m.print("CMP %s, %s", m.pointers[list], turn)
	m.print("BHS %s", over)
	for _, b := range m.kernel.bounds(loop) {
		start, offset := neonFrame, b.list.offset
		if b.list.kind == foundList {
			start, offset = neonScratch, 0
			m.print("MOVD %s, %s", b.list.argument(), start)
		}
		m.print("ADD $%d, %s, %s", offset+b.most*floatBytes, start, neonScratch)
		m.print("CMP %s, %s", neonScratch, m.pointers[b.list])
		m.print("BHI overflow")
	}
	for i := 1; i < loop.turn.room; i += 2 {
		m.print("MOVD ZR, %d(%s)", (i-1)*floatBytes, m.pointers[list])
	}
}

func (m *neon) passTurn(loop *block) {
	turn, end := m.pointers[loop.turn], m.pointers[loop.begin.param]
	m.print("ADD $%d, %s", loop.turn.room*floatBytes, turn)
	m.print("CMP %s, %s", end, turn)
	m.print("CSEL HI, %s, %[2]s, %[2]s", end, turn)
}

func (m *neon) appendLanes(n *node, spare, mask operand) {
	end, first := m.pointers[n.param], 2*spare.index
	offset, base := m.address(n.field)
	m.print("MOVW %d(%s), %s", offset, base, neonScratch)
	m.print("VDUP %s, V%d.S4", neonScratch, first)
	m.gatherBits(2*mask.index, neonBase, neonScratch)
	m.print("ADD %s<<5, %s, %[1]s", neonBase, m.pointers[laneLists])
	m.print("FLDPQ (%s), (F%d, F%d)", neonBase, neonSpare, neonSpare+1)
	for half := range 2 {
		m.print("VADD V%d.S4, V%[2]d.S4, V%[2]d.S4", first, neonSpare+half)
	}
	m.print("FSTPQ (F%d, F%d), (%s)", neonSpare, neonSpare+1, end)
	// This product adds up the bytes in its highest.
	m.print("MOVD $0x0101010101010101, %s", neonBase)
	m.print("MUL %s, %s", neonBase, neonScratch)
	m.print("LSR $56, %s", neonScratch)
	m.print("ADD %s<<2, %s", neonScratch, end)
}

func (m *neon) chooseElement(p *parameter) {
	offset, base := m.address(p.number)
	m.print("MOVBU %d(%s), %s", offset, base, m.pointers[p])
	m.print("ADD $%d, %s, %s", p.array.offset, m.pointers[p.array.param], neonBase)
	m.print("MOVD $%d, %s", p.element.size, neonStride)
	m.print("MADD %s, %s, %[3]s, %[3]s", neonStride, neonBase, m.pointers[p])
}

func (m *neon) prefetch(shelf *parameter, number *field) {
	m.pointAt(shelf, number, neonScratch)
	for at := 0; at < shelf.element.size; at += lineBytes {
		m.print("PRFM %d(%s), PLDL1KEEP", at, neonScratch)
	}
}

func (m *neon) returnCount() {
	end := m.pointers[m.kernel.found]
	m.print("MOVD %s, %s", m.kernel.found.argument(), neonScratch)
	m.print("SUB %s, %s", neonScratch, end)
	m.print("LSR $2, %s", end)
	m.label("counted")
	m.print("MOVW %s, %s", end, m.resultArgument())
	m.aside(func() {
		m.label("overflow")
		m.print("MOVD $%d, %s", uint32(kernel.Overflow), end)
		m.jump("counted")
	})
}
