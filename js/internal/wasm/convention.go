package wasm

import (
	"regexp"
	"strings"
)

// As Go compiles it, a function takes the place at which to resume, finds the stack pointer in a global,
// and returns 1 if the WebAssembly stack is unwinding to switch goroutines. Afterwards it takes the
// stack pointer too, and returns that, or zero when unwinding. The global is then right only while
// unwinding, and in the few functions that have no frame.
var (
	goCall  = signature{string(rune(i32)), string(rune(i32))}
	newCall = signature{goCall.parameters + string(rune(i32)), goCall.results}
)

const (
	pcLocal = 0
	spLocal = 1
	// baseLocal is added to each function, to hold its own address.
	baseLocal = 2
	spGlobal  = 0
)

var (
	getSP, setSP, teeSP = with(opLocalGet, spLocal), with(opLocalSet, spLocal), with(opLocalTee, spLocal)
	zero, one           = with(opI32Const, 0), with(opI32Const, 1)

	reloadSP  = []instruction{with(opGlobalGet, spGlobal), setSP}
	changeSP  = []instruction{teeSP, with(opGlobalSet, spGlobal)}
	publishSP = []instruction{getSP, with(opGlobalSet, spGlobal)}
	// pushReturn begins a call, once the convention has been changed.
	pushReturn = []instruction{getSP, with(opI32Const, 8), bare(opI32Sub), setSP, getSP, some(opI64Const), with(opI64Store, 0)}
	// unwindIfZero ends a call after which the function can be resumed.
	unwindIfZero = []instruction{teeSP, bare(opI32Eqz), bare(opIf), zero, bare(opReturn), bare(opEnd)}
)

var (
	neverReturns = regexp.MustCompile(`^runtime\.(gopanic|throw|fatal|sigpanic|panic(Index|Slice|Bounds|divide|shift|dottype|nildottype|wrap|unsafe|makeslice|rangestate|overflow|mem)\w*|goPanic\w+)$`)
	growsStack   = regexp.MustCompile(`^runtime\.morestack(_noctxt)?$`)
)

// A leaf calls nothing that could look at the stack or unwind it, so its callers need no return address and cannot be resumed.
type leaves map[*function]bool

func (m *module) findLeaves() leaves {
	found := leaves{}
	for _, f := range m.functions {
		found[f] = f.assembled != nil
	}
	for changed := true; changed; {
		changed = false
		for _, f := range m.functions {
			if !found[f] && f.from == "" && m.isLeaf(f, found) {
				found[f], changed = true, true
			}
		}
	}
	return found
}

func (m *module) isLeaf(f *function, found leaves) bool {
	for i, in := range f.code {
		switch {
		case in.op == opCallIndirect, in.op == opCall && !found[m.functions[in.n]]:
			return false
		case f.framed && starts(f.code[i:], one, bare(opReturn)):
			return false
		case !f.framed && (in.op == opGlobalGet || in.op == opGlobalSet) && in.n == spGlobal:
			return false
		}
	}
	// Some of the runtime reads its own return address.
	return !strings.HasPrefix(f.name, "runtime.") || strings.HasPrefix(f.name, "runtime.mem") || !f.framed
}

// popped ends code with the stack pointer, taking in the additions to it that come just before.
func popped(code []instruction) []instruction {
	var total int64
	for ends(code, getSP, some(opI32Const), bare(opI32Add), setSP) {
		total, code = total+code[len(code)-3].n, code[:len(code)-4]
	}
	return append(code, getSP, with(opI32Const, total), bare(opI32Add))
}

func (m *module) changeConvention(f *function, leaves leaves) {
	if !f.framed {
		m.adaptCalls(f)
		return
	}
	f.signature, f.locals = newCall, append([]byte{i64}, f.locals[1:]...)
	for i, in := range f.code {
		if in.op >= opLocalGet && in.op <= opLocalTee && in.n >= baseLocal {
			f.code[i].n++
		}
	}
	code := f.code[len(reloadSP):]
	if ends(code, bare(opEnd), one) {
		// The block that a call branches out of to unwind.
		code = code[1 : len(code)-2]
	}
	scratch := -1
	var out []instruction
	for len(code) > 0 {
		used := 1
		switch in := code[0]; {
		case starts(code, changeSP...):
			out, used = append(out, setSP), len(changeSP)
		case starts(code, zero, bare(opReturn)):
			out, used = append(popped(out), bare(opReturn)), 2
		case starts(code, one, bare(opReturn)):
			out, used = append(append(out, publishSP...), zero, bare(opReturn)), 2
		case in.op == opCall && !m.functions[in.n].framed:
			if leaves[m.functions[in.n]] {
				out = append(out, in)
			} else {
				out = append(append(append(out, publishSP...), in), reloadSP...)
			}
			used += len(reloadSP)
		case in.op == opCall:
			out, used = m.endCall(f, append(out, getSP, in), code[3:], leaves), 3+lengthOfCheck(code[3:])
		case starts(code, with(opLocalSet, pcLocal), zero, with(opLocalGet, pcLocal), some(opCallIndirect)):
			if scratch < 0 {
				scratch = f.local(i32)
			}
			out = append(out, with(opLocalSet, scratch), zero, getSP, with(opLocalGet, scratch), with(opCallIndirect, m.signatureIndex(newCall)))
			out, used = m.endCall(f, out, code[6:], leaves), 6+lengthOfCheck(code[6:])
		case in.op == opCallIndirect || in.op == opReturn:
			fail("%s calls or returns in an unknown way", f.name)
		default:
			out = append(out, in)
		}
		code = code[used:]
	}
	f.code = out
}

// lengthOfCheck returns how many instructions test the result of a call.
func lengthOfCheck(code []instruction) int {
	if code[0].op == opIf {
		return 3
	}
	return 1
}

// endCall follows the call that ends out with the new form of the check that starts code.
func (m *module) endCall(f *function, out, check []instruction, leaves leaves) []instruction {
	call := out[len(out)-1]
	if start := len(out) - len(pushReturn) - 3; call.op == opCall && start >= 0 && starts(out[start:], pushReturn...) && check[0].op != opReturn {
		address := out[start+5]
		switch callee := m.functions[call.n]; {
		case extremes[callee.name].op != 0:
			return append(out[:start], extremes[callee.name].code()...)
		case leaves[callee]:
			return append(out[:start], zero, getSP, with(opI32Const, 8), bare(opI32Sub), call, bare(opDrop))
		case neverReturns.MatchString(callee.name) || growsStack.MatchString(callee.name) && check[0].op == opBrIf:
			// The stack is sure to unwind, so the function is left. Such calls are many and seldom made.
			return append(out[:start], getSP, address, with(opCall, m.lastCall(call)), bare(opReturn))
		}
	}
	switch {
	case check[0].op == opReturn:
		return append(out, check[0])
	case check[0].op == opBrIf:
		return append(out, unwindIfZero...)
	case starts(check, bare(opIf), bare(opUnreachable), bare(opEnd)):
		return append(out, teeSP, bare(opI32Eqz), check[0], check[1], check[2])
	case check[0].op == opDrop:
		return append(out, setSP)
	}
	fail("%s uses the result of a call in an unknown way", f.name)
	return nil
}

const lastPrefix = "last."

// lastCall returns a helper that takes the stack pointer and a return address, and makes a call that will not return.
func (m *module) lastCall(call instruction) int {
	return m.helper(lastPrefix+m.functions[call.n].name, signature{string([]byte{i32, i64}), goCall.results}, func(*function) []instruction {
		return []instruction{
			with(opLocalGet, 0), with(opI32Const, 8), bare(opI32Sub), with(opLocalTee, 0), with(opLocalGet, 1), with(opI64Store, 0),
			zero, with(opLocalGet, 0), call, bare(opIf), bare(opUnreachable), bare(opEnd), zero,
		}
	})
}

// An extreme is Go's min or max of two floats, which is a call there and one instruction here.
type extreme struct {
	op, splat, extract, load, store opcode
	size                            int
}

var extremes = map[string]extreme{
	"runtime.fmin32": {opF32Min, opF32Splat, opF32Extract, opF32Load, opF32Store, 4}, "runtime.fmax32": {opF32Max, opF32Splat, opF32Extract, opF32Load, opF32Store, 4},
	"runtime.fmin64": {opF64Min, opF64Splat, opF64Extract, opF64Load, opF64Store, 8}, "runtime.fmax64": {opF64Max, opF64Splat, opF64Extract, opF64Load, opF64Store, 8},
}

func (e extreme) code() []instruction {
	// V8 branches for one number, and not for a vector.
	return []instruction{getSP, getSP, with(e.load, 0), bare(e.splat), getSP, with(e.load, e.size), bare(e.splat), bare(e.op), bare(e.extract), with(e.store, 2*e.size)}
}

// adaptCalls lets a function that has no frame, and so keeps to the global, call those that have.
func (m *module) adaptCalls(f *function) {
	result := func() int {
		return m.helper("unwinding", goCall, func(*function) []instruction {
			sp := with(opLocalGet, 0)
			return []instruction{sp, bare(opIf), sp, with(opGlobalSet, spGlobal), bare(opEnd), sp, bare(opI32Eqz)}
		})
	}
	var out []instruction
	for _, in := range f.code {
		switch {
		case in.op == opCall && m.functions[in.n].framed:
			out = append(out, with(opGlobalGet, spGlobal), in, with(opCall, result()))
		case in.op == opCallIndirect:
			resume := m.helper("resume", newCall, func(*function) []instruction {
				return []instruction{with(opLocalGet, 0), with(opGlobalGet, spGlobal), with(opLocalGet, 1), with(opCallIndirect, m.signatureIndex(newCall))}
			})
			out = append(out, with(opCall, resume), with(opCall, result()))
		default:
			out = append(out, in)
		}
	}
	f.code = out
}
