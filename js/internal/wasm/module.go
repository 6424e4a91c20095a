package wasm

import (
	"bytes"
	"slices"
)

const (
	customSection   = 0
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	exportSection   = 7
	elementSection  = 9
	codeSection     = 10
	dataSection     = 11

	magic = "\x00asm\x01\x00\x00\x00"
)

// A signature holds a type for each parameter and result.
type signature struct{ parameters, results string }

// A function keeps its place in module.functions, by which calls name it, until the module is encoded.
type function struct {
	name string
	signature
	// from is the module that the function is imported from, if it is.
	from string
	// locals holds the type of each, after the parameters. code lacks the last end.
	locals []byte
	code   []instruction
	// assembled stands for the locals and code of a kernel.
	assembled []byte
	// address is its place in the table.
	address int64
	// framed is true of a function that has a frame on Go's stack, as all but a few of the runtime's do.
	framed bool
}

// local adds a variable.
func (f *function) local(kind byte) int {
	f.locals = append(f.locals, kind)
	return len(f.parameters) + len(f.locals) - 1
}

type export struct {
	name  string
	kind  byte
	index int
}

type module struct {
	signatures []signature
	functions  []*function
	exports    []export
	// table lists the functions whose addresses start at tableStart.
	tableStart int64
	table      []int
	// memory is the initial contents.
	memory   []byte
	producer []byte
	// verbatim holds the sections that pass through: the sizes of the table and memory, and the globals.
	verbatim writer
	helpers  map[string]int
}

func decode(data []byte) *module {
	r, m := reader(data), &module{helpers: map[string]int{}}
	if string(r.take(len(magic))) != magic {
		fail("it is not WebAssembly")
	}
	imported := 0
	for len(r) > 0 {
		id := r.byte()
		section := reader(r.sized())
		switch id {
		case customSection:
			m.decodeCustom(section)
		case typeSection:
			for range section.count() {
				section.byte()
				m.signatures = append(m.signatures, signature{string(section.sized()), string(section.sized())})
			}
		case importSection:
			imported = section.count()
			for range imported {
				f := &function{from: string(section.sized()), name: string(section.sized())}
				section.byte()
				f.signature = m.signatures[section.count()]
				m.functions = append(m.functions, f)
			}
		case functionSection:
			for range section.count() {
				m.functions = append(m.functions, &function{signature: m.signatures[section.count()]})
			}
		case exportSection:
			for range section.count() {
				m.exports = append(m.exports, export{string(section.sized()), section.byte(), section.count()})
			}
		case elementSection:
			section.count()
			m.tableStart = section.placement()
			for range section.count() {
				m.table = append(m.table, section.count())
				m.functions[m.table[len(m.table)-1]].address = m.tableStart + int64(len(m.table)-1)
			}
		case codeSection:
			for i := range section.count() {
				m.functions[imported+i].decode(section.sized())
			}
		case dataSection:
			for range section.count() {
				start, contents := int(section.placement()), section.sized()
				m.memory = append(m.memory, make([]byte, max(start+len(contents)-len(m.memory), 0))...)
				copy(m.memory[start:], contents)
			}
		default:
			m.verbatim.section(id, writer(section))
		}
	}
	return m
}

// placement reads where a segment of the table or of memory goes.
func (r *reader) placement() int64 {
	r.count()
	start := r.instruction().n
	r.instruction()
	return start
}

func (w *writer) placement(start int64) {
	w.count(0)
	w.instruction(with(opI32Const, start))
	w.instruction(bare(opEnd))
}

func (m *module) decodeCustom(r reader) {
	switch string(r.sized()) {
	case "producers":
		m.producer = r
	case "name":
		r.byte()
		names := reader(r.sized())
		for range names.count() {
			f := m.functions[names.count()]
			f.name = string(names.sized())
		}
	}
}

func (f *function) decode(r reader) {
	for range r.count() {
		count := r.count()
		f.locals = append(f.locals, bytes.Repeat(r.take(1), count)...)
	}
	for len(r) > 1 {
		f.code = append(f.code, r.instruction())
	}
}

func (m *module) signatureIndex(s signature) int {
	if !slices.Contains(m.signatures, s) {
		m.signatures = append(m.signatures, s)
	}
	return slices.Index(m.signatures, s)
}

// helper returns the place of a function of the rewriter's own, which is made when it is first needed.
func (m *module) helper(name string, s signature, build func(f *function) []instruction) int {
	if _, ok := m.helpers[name]; !ok {
		f := &function{name: name, signature: s}
		m.helpers[name], m.functions = len(m.functions), append(m.functions, f)
		f.code = build(f)
	}
	return m.helpers[name]
}

func (w *writer) section(id byte, contents writer) {
	w.bytes(id)
	w.sized(contents)
}

// A list is the entries of a section.
type list struct {
	writer
	length int
}

func (l *list) next() *writer {
	l.length++
	return &l.writer
}

func (l *list) contents() (w writer) {
	w.count(l.length)
	return append(w, l.writer...)
}

func (m *module) encode(names bool) []byte {
	// Imports come first, and kernels no longer are.
	var order []*function
	index := make([]int, len(m.functions))
	for _, imported := range []bool{true, false} {
		for i, f := range m.functions {
			if (f.from != "") == imported {
				index[i], order = len(order), append(order, f)
			}
		}
	}
	var types, imports, functions, exports, elements, table, bodies, labels list
	for i, f := range order {
		if f.from != "" {
			imports.next().sized([]byte(f.from))
			imports.sized([]byte(f.name))
			imports.bytes(0)
			imports.count(m.signatureIndex(f.signature))
			continue
		}
		functions.next().count(m.signatureIndex(f.signature))
		bodies.next().sized(f.encode(index))
		labels.next().count(i)
		labels.sized([]byte(f.name))
	}
	for _, s := range m.signatures {
		types.next().bytes(0x60)
		types.sized([]byte(s.parameters))
		types.sized([]byte(s.results))
	}
	for _, e := range m.exports {
		if e.kind == 0 {
			e.index = index[e.index]
		}
		exports.next().sized([]byte(e.name))
		exports.bytes(e.kind)
		exports.count(e.index)
	}
	for _, i := range m.table {
		table.next().count(index[i])
	}
	elements.next().placement(m.tableStart)
	elements.bytes(table.contents()...)

	w := writer(magic)
	w.section(typeSection, types.contents())
	w.section(importSection, imports.contents())
	w.section(functionSection, functions.contents())
	w.bytes(m.verbatim...)
	w.section(exportSection, exports.contents())
	w.section(elementSection, elements.contents())
	w.section(codeSection, bodies.contents())
	w.section(dataSection, m.segments())
	if names {
		var section writer
		section.sized([]byte("name"))
		section.section(1, labels.contents())
		w.section(customSection, section)
	}
	return w
}

func (w *writer) locals(kinds []byte) {
	var runs list
	for len(kinds) > 0 {
		rest := bytes.TrimLeft(kinds, string(kinds[:1]))
		runs.next().count(len(kinds) - len(rest))
		runs.bytes(kinds[0])
		kinds = rest
	}
	w.bytes(runs.contents()...)
}

func (f *function) encode(index []int) []byte {
	if f.assembled != nil {
		return f.assembled
	}
	var w writer
	w.locals(f.locals)
	for _, in := range f.code {
		if in.op == opCall {
			in.n = int64(index[in.n])
		}
		w.instruction(in)
	}
	w.instruction(bare(opEnd))
	return w
}

// segments cuts memory only at long runs of zeros, since short ones compress better than a segment's header does.
func (m *module) segments() writer {
	var segments list
	gap := make([]byte, 512)
	for rest := bytes.TrimLeft(m.memory, "\x00"); len(rest) > 0; {
		segment, _, _ := bytes.Cut(rest, gap)
		segments.next().placement(int64(len(m.memory) - len(rest)))
		segments.sized(segment)
		rest = bytes.TrimLeft(rest[len(segment):], "\x00")
	}
	return segments.contents()
}
