package wasm

import (
	"bytes"
	"fmt"
	"slices"
)

// Release is the release of Go whose output this package knows.
const Release = "go1.26"

// Options are those of [Link].
type Options struct {
	// Kernels are the contents of the generated .wat files of the program's packages.
	Kernels []string
	// Debug keeps the names that a profiler and a stack trace show.
	Debug bool
}

// Link takes a program built for wasip1 with the tag simd128, and returns it complete and rewritten.
func Link(program []byte, options Options) (linked []byte, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case malformed:
			err = fmt.Errorf("linking WebAssembly: %w", fault.error)
		default:
			panic(fault)
		}
	}()
	m := decode(program)
	if !bytes.Contains(m.producer, []byte(Release)) {
		fail("it was not built by %s", Release)
	}
	kernels := kernelsIn(options.Kernels)
	for _, f := range m.functions {
		if f.from == "kernels" {
			text, ok := kernels[f.name]
			if !ok {
				fail("there is no kernel %s; run go generate", f.name)
			}
			f.assemble(text)
		}
		f.framed = f.signature == goCall && starts(f.code, reloadSP...)
	}
	compiled := m.functions
	leaves := m.findLeaves()
	for _, f := range compiled {
		m.changeConvention(f, leaves)
	}
	t := m.findTables()
	for _, f := range compiled {
		m.improve(f, t, options.Debug)
	}
	if !options.Debug {
		t.strip()
		m.dropUnused()
	}
	return m.encode(options.Debug), nil
}

func (m *module) improve(f *function, t *tables, debug bool) {
	record := t.recordOf[f]
	if record == nil {
		return
	}
	frameField, pointersField := valueFields(record)
	frame, pointers := t.read(frameField), t.read(pointersField)
	// Only assembly by hand has blocks with results.
	if f.framed && !slices.ContainsFunc(f.code, func(in instruction) bool { return in.op.opens() && in.n != 0 }) {
		p := m.placesIn(f, record, frame, pointers, debug || record[flagField]&assemblyFlag != 0)
		if g, ok := flowOf(f, p); ok {
			f.code = g.structured()
			if !p.kept {
				frame, pointers = p.renumber(m, f, record)
			}
		}
		m.simplify(f)
	}
	if !debug {
		t.write(frameField, frame)
		t.write(pointersField, pointers)
	}
}
