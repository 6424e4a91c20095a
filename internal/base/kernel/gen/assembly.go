package gen

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

var sprintf = fmt.Sprintf

// runtimeSymbol returns the assembler's name for a variable of package kernel.
func runtimeSymbol(name string) string {
	return strings.NewReplacer("/", "∕", ".", "·").Replace(path.Dir(valueType.PkgPath()) + "." + name)
}

// A constantPool holds the constants of one assembly file, each as a whole vector.
type constantPool struct {
	symbol string
	values []uint64
}

func (c *constantPool) offset(bits uint64) int {
	if !slices.Contains(c.values, bits) {
		c.values = append(c.values, bits)
	}
	return slices.Index(c.values, bits) * vectorBytes
}

func (c *constantPool) String() string {
	if len(c.values) == 0 {
		return ""
	}
	var text strings.Builder
	for i, bits := range c.values {
		for at := 0; at < vectorBytes; at += 8 {
			fmt.Fprintf(&text, "DATA %s+%d(SB)/8, $0x%016x\n", c.symbol, i*vectorBytes+at, bits)
		}
	}
	fmt.Fprintf(&text, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", c.symbol, len(c.values)*vectorBytes)
	return text.String()
}

// assembler is what the architectures' printers have in common.
//
// The frame is a run of vectors aligned to their size: first the space to which
// skipped lanes scatter or the kernel's own lists, then the allocator's slots.
type assembler struct {
	kernel     *Kernel
	constants  *constantPool
	text, tail *strings.Builder
	pointers   map[*parameter]string // the register of each parameter that keeps one
	free       []string              // the registers that are left
	passing    []*parameter          // the turns and picks that have one of those for now
	dumpBytes  int
	alignment  int       // of the frame
	chosen     rowChoice // the rows that the lane registers point to
}

// gathers reports whether the kernel needs a register for each lane's row.
func (k *Kernel) gathers() bool {
	return slices.ContainsFunc(k.params, func(p *parameter) bool { return p.kind == rowTable })
}

func newAssembler(k *Kernel, constants *constantPool, free []string) assembler {
	s := assembler{kernel: k, constants: constants, text: new(strings.Builder), tail: new(strings.Builder), pointers: map[*parameter]string{}, alignment: vectorBytes}
	pointed := slices.Concat(k.params, k.picks, k.lists)
	if k.found != nil {
		pointed = append(pointed, laneLists)
	}
	for _, p := range pointed {
		if p.kind == rowTable || p.kind == batchShelf || p.kind == scalarPointer && k.driver() != nil {
			continue
		}
		if len(s.pointers) == len(free) && p.streamed && !p.element.hasInts() {
			continue // its pointer stays among the arguments
		}
		if len(s.pointers) == len(free) {
			panic(sprintf("gen: %s has over %d parameters that need a register", k.name, len(free)))
		}
		s.pointers[p] = free[len(s.pointers)]
	}
	s.free, s.dumpBytes = free[len(s.pointers):], k.listBytes
	for _, n := range k.nodes {
		if n.op == opStoreRows && n.rows.first != nil {
			s.dumpBytes = max(s.dumpBytes, roundUp(n.rows.offset+quadBytes, vectorBytes))
		}
	}
	return s
}

func (s *assembler) print(format string, args ...any) { fmt.Fprintf(s.text, "\t"+format+"\n", args...) }

func (s *assembler) jump(label string) { s.print("JMP %s", label) }

func (s *assembler) label(name string) {
	s.chosen = rowChoice{}
	fmt.Fprintf(s.text, "%s:\n", name)
}

func (s *assembler) aside(write func()) {
	s.text, s.tail = s.tail, s.text
	write()
	s.text, s.tail = s.tail, s.text
}

func (s *assembler) slotOffset(index int) int { return s.dumpBytes + index*vectorBytes }

func (s *assembler) resultArgument() string { return sprintf("ret+%d(FP)", s.kernel.parameterBytes()) }

// An architecture is a machine that can also print a function's frame and loop.
type architecture interface {
	machine
	enter(framed bool)
	beginLoop(driver *parameter)
	endLoop()
	leave()
}

// function returns the text of the kernel's assembly.
func (s *assembler) function(m architecture) string {
	k, a := s.kernel, newAllocator(m, s.kernel)
	driver := k.driver()
	paired, isPaired := m.(*avx2)
	isPaired = isPaired && k.pairs != nil
	if driver != nil {
		m.beginLoop(driver)
		a.hoist()
		if m.label("loop"); isPaired {
			paired.leaveForPair()
		}
		for _, p := range k.picks {
			m.pick(p)
		}
	}
	if k.found != nil {
		m.openLists()
	}
	a.run()
	if k.found != nil {
		m.returnCount()
	}
	if driver != nil {
		m.endLoop()
		m.label("done")
	}
	m.leave()
	frame, flags := s.slotOffset(a.frame), "NOSPLIT"
	if isPaired {
		frame = paired.printPair(frame)
	}
	body := s.text.String() + s.tail.String()
	if frame > 0 {
		frame, flags = frame+s.alignment, "0"
	}
	arguments := k.parameterBytes()
	if k.returns {
		arguments += 4
	}
	s.text.Reset()
	fmt.Fprintf(s.text, "// func %sVector%s\nTEXT ·%sVector(SB), %s, $%d-%d\n", k.name, k.signature(), k.name, flags, frame, arguments)
	m.enter(frame > 0)
	return s.text.String() + body + "\n"
}
