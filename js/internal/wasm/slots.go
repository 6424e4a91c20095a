package wasm

import (
	"math"
	"math/big"
	"strings"
)

// Go reads its arguments from the frame at each use, and spills round every call, even one that has become
// an instruction. A WebAssembly compiler never forwards a value through memory, so this does: where every
// way to a read of the frame has read or written that slot already, the read takes a variable instead.

// A slot is a place in the frame, as one instruction reads it.
type slot struct {
	offset int64
	load   opcode
}

var (
	loadOfStore = map[opcode]opcode{opI64Store: opI64Load, opF32Store: opF32Load, opF64Store: opF64Load}
	// widths are those of the loads and then the stores, from i32.load on.
	widths = [...]int64{4, 8, 4, 8, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4, 4, 8, 4, 8, 1, 2, 1, 2, 4}
)

func width(op opcode) int64 {
	if op > opI64Store32 {
		return vectorBytes
	}
	return widths[op-opI32Load]
}

type forwarder struct {
	*simplifier
	slots  []slot
	number map[slot]int
	// private has a bit for each slot that no pointer can reach.
	private big.Int
	// returning holds, for each loop, what is known on every way back to its start.
	returning map[int]*big.Int
	// known marks the loads that can be done without.
	known map[int]bool
}

func (s *simplifier) forwardSlots() {
	w := &forwarder{simplifier: s, number: map[slot]int{}, returning: map[int]*big.Int{}}
	for at := range s.out {
		if _, ok := s.frameAddress[at]; ok && s.out[at].op.loads() && s.out[at].op != opVectorLoad {
			if key := (slot{s.out[at].n, s.out[at].op}); w.number[key] == 0 {
				w.slots = append(w.slots, key)
				w.number[key] = len(w.slots)
			}
		}
	}
	w.findPrivate()
	for w.follow() {
	}
	w.replace()
}

// findPrivate takes a pointer into the locals, or into the arguments, to reach all of them that lie above it.
func (w *forwarder) findPrivate() {
	frame := int64(0)
	for i := range w.out {
		if starts(w.out[i:], with(opFrame32, 0), some(opI32Const), bare(opI32Sub), setSP) {
			frame = w.out[i+1].n
			break
		}
	}
	lowest := map[bool]int64{false: math.MaxInt64, true: math.MaxInt64}
	for _, in := range w.out {
		if in.op == opFrame64 {
			lowest[in.n > frame] = min(lowest[in.n > frame], in.n)
		}
	}
	for i, key := range w.slots {
		if key.offset+width(key.load) <= lowest[key.offset > frame] {
			w.private.SetBit(&w.private, i+1, 1)
		}
	}
}

// meet returns what is known on both of two ways. Nil stands for no way.
func meet(a, b *big.Int) *big.Int {
	switch {
	case a == nil && b == nil:
		return nil
	case a == nil:
		return new(big.Int).Set(b)
	case b == nil:
		return new(big.Int).Set(a)
	}
	return new(big.Int).And(a, b)
}

// follow goes through the code once, and reports whether it learnt more about a loop.
func (w *forwarder) follow() (changed bool) {
	type label struct {
		at       int
		arriving *big.Int
	}
	var labels []label
	known := new(big.Int)
	w.known = map[int]bool{}
	branch := func(depth int) {
		target := &labels[len(labels)-1-depth]
		target.arriving = meet(target.arriving, known)
	}
	for at, in := range w.out {
		switch {
		case in.op == opIf:
			labels = append(labels, label{at, meet(nil, known)})
		case in.op.opens():
			if labels = append(labels, label{at: at}); in.op == opLoop && known != nil {
				known = meet(known, w.returning[at])
			}
		case in.op == opEnd:
			closed := labels[len(labels)-1]
			if labels = labels[:len(labels)-1]; w.out[closed.at].op != opLoop {
				known = meet(known, closed.arriving)
			} else if old := w.returning[closed.at]; closed.arriving != nil {
				w.returning[closed.at] = meet(old, closed.arriving)
				changed = changed || old == nil || old.Cmp(w.returning[closed.at]) != 0
			}
		case known == nil:
		case in.op == opBrIf:
			branch(int(in.n))
		case in.op == opBr:
			branch(int(in.n))
			known = nil
		case in.op == opBrTable:
			for _, depth := range in.depths {
				branch(depth)
			}
			known = nil
		case in.op == opReturn || in.op == opUnreachable:
			known = nil
		default:
			w.apply(at, known)
		}
	}
	return changed
}

// slotAt returns the number of the slot that an access of the frame reads or fills, or zero.
func (w *forwarder) slotAt(at int) int {
	in := w.out[at]
	if in.op.stores() {
		in.op = loadOfStore[in.op]
	}
	return w.number[slot{in.n, in.op}]
}

func (w *forwarder) apply(at int, known *big.Int) {
	in := w.out[at]
	_, inFrame := w.frameAddress[at]
	switch {
	case inFrame && in.op.loads():
		w.known[at] = w.slotAt(at) > 0 && known.Bit(w.slotAt(at)) == 1
		known.SetBit(known, w.slotAt(at), 1)
	case inFrame:
		for i, key := range w.slots {
			if key.offset < in.n+width(in.op) && in.n < key.offset+width(key.load) {
				known.SetBit(known, i+1, 0)
			}
		}
		known.SetBit(known, w.slotAt(at), 1)
	case in.op.stores():
		known.And(known, &w.private)
	case in.op == opCall || in.op == opCallIndirect || in.op == opMemoryCopy || in.op == opMemoryFill, (in.op == opLocalSet || in.op == opLocalTee) && in.n == spLocal:
		known.SetInt64(0)
	}
}

func (w *forwarder) replace() {
	variables := map[int]int{}
	for at, in := range w.out {
		if w.known[at] && variables[w.slotAt(at)] == 0 {
			kind := map[opcode]byte{opI32Load: i32, opF32Load: f32, opF64Load: f64}[in.op]
			if kind == 0 {
				kind = i64
			}
			variables[w.slotAt(at)] = w.f.local(kind)
		}
	}
	for at, address := range w.frameAddress {
		if w.known[at] {
			w.out[address] = bare(opNop)
		}
	}
	var out []instruction
	for at, in := range w.out {
		_, inFrame := w.frameAddress[at]
		switch variable := variables[w.slotAt(at)]; {
		case !inFrame || variable == 0:
			out = append(out, in)
		case w.known[at]:
			out = append(out, with(opLocalGet, variable))
		case in.op.loads():
			out = append(out, in, with(opLocalTee, variable))
		default:
			out = append(out, with(opLocalTee, variable), in)
		}
	}
	w.out = out
}

// hot reports whether a function is in a package that a step spends its time in. Forwarding makes code larger.
func hot(f *function) bool {
	return strings.Contains(f.name, "_internal_motion_") || strings.Contains(f.name, "_internal_collision_") || strings.Contains(f.name, "_geom.") || strings.Contains(f.name, "_internal_figures_")
}
