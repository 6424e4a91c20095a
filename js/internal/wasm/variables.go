package wasm

import "slices"

// variables is a set of a function's first 128. Any beyond those count as always in it.
type variables [2]uint64

func (v variables) has(n int64) bool { return n >= 128 || v[n/64]>>(n%64)&1 != 0 }

func (v *variables) put(n int64, in bool) {
	if n < 128 {
		if v[n/64] &^= 1 << (n % 64); in {
			v[n/64] |= 1 << (n % 64)
		}
	}
}

func (v variables) or(w variables) variables { return variables{v[0] | w[0], v[1] | w[1]} }

// liveAfter returns, for each instruction, the variables that may be read after it before they are next set.
func liveAfter(code []instruction) []variables {
	opener, open := make([]int, len(code)), []int{}
	for at, in := range code {
		if in.op.opens() {
			open = append(open, at)
		} else if in.op == opEnd {
			opener[at], open = open[len(open)-1], open[:len(open)-1]
		}
	}
	after := make([]variables, len(code))
	for changed := true; changed; {
		changed = false
		var live variables
		var labels []variables // what is live at the target of each
		target := func(depth int) variables { return labels[len(labels)-1-depth] }
		for at, in := range slices.Backward(code) {
			changed = changed || in.op == opLoop && after[at] != live
			after[at] = live
			switch in.op {
			case opEnd:
				if labels = append(labels, live); code[opener[at]].op == opLoop {
					labels[len(labels)-1] = after[opener[at]]
				}
			case opIf:
				live, labels = live.or(target(0)), labels[:len(labels)-1]
			case opBlock, opLoop:
				labels = labels[:len(labels)-1]
			case opBr:
				live = target(int(in.n))
			case opBrIf:
				live = live.or(target(int(in.n)))
			case opBrTable:
				live = variables{}
				for _, depth := range in.depths {
					live = live.or(target(depth))
				}
			case opReturn, opUnreachable:
				live = variables{}
			case opLocalGet, opLocalSet, opLocalTee:
				live.put(in.n, in.op == opLocalGet)
			}
		}
	}
	return after
}

// dropDeadVariables leaves on the stack each value that passes through a variable only to be read at once.
func dropDeadVariables(code []instruction) (out []instruction) {
	live := liveAfter(code)
	for at, in := range code {
		switch dead := in.op >= opLocalGet && in.op <= opLocalTee && in.n != spLocal && !live[at].has(in.n); {
		case dead && in.op == opLocalTee:
		case dead && in.op == opLocalGet && ends(out, with(opLocalSet, in.n)):
			out = out[:len(out)-1]
		case dead && in.op == opLocalSet && (ends(out, some(opLocalGet)) || ends(out, some(opI32Const)) || ends(out, some(opI64Const))):
			out = out[:len(out)-1]
		default:
			out = append(out, in)
		}
	}
	return out
}
