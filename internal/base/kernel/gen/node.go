package gen

import (
	"math"
	"slices"
)

type op uint8

const (
	// Leaves live in memory and are read where they are used.
	opConst op = iota
	opField
	opScalar

	opAdd
	opSub
	opMul
	opDiv
	opSqrt
	opMin
	opMax
	opNeg // the second argument of these three is the bit pattern that does the work
	opAbs
	opNot
	opLess
	opLessEq
	opGreater
	opGreaterEq
	opEqual
	opAnd
	opOr
	opAndNot // the first argument is the one negated
	opKeep   // mask, value
	opSelect // if false, if true, mask
	opCopy

	// The steps of a transpose, which act on each half of four lanes.
	opZipLow
	opZipHigh
	opPairLow
	opPairHigh
	opLoadRows  // four floats of the rows of lanes i and i+4
	opStoreRows // the reverse
	opStoreWord // the twin's scatter, a float at a time

	opStore
	opBits
	opIf
	opEnd
	opMerge // value if the block was skipped, value if it ran

	// Each of the steps on lists ends a stretch.
	opAppend // its field is the first lane's number
	opEach
	opPass // moves past the numbers of this turn
	opNext
	opPick
	opPrefetch
)

// mirrored gives the operation that takes the same arguments in the other order.
var mirrored = map[op]op{
	opAdd: opAdd, opMul: opMul, opAnd: opAnd, opOr: opOr, opEqual: opEqual, opKeep: opKeep,
	opLess: opGreater, opGreater: opLess, opLessEq: opGreaterEq, opGreaterEq: opLessEq,
}

// A node is one operation, and the value that it yields.
type node struct {
	op     op
	args   []*node
	kernel *Kernel // nil for a constant that no kernel has used yet
	block  *block  // the innermost one around it; for opIf and opEnd, the one around theirs
	mask   bool

	bits   uint32     // opConst
	bits64 uint64     // the same in float64
	field  *field     // what it reads or writes; for opIf, the count that it tests
	rows   *rowAccess // set on every node that reads or writes a row
	param  *parameter // the list, the pick or the shelf of a step on lists
	lane   int        // opLoadRows, opStoreRows
	target *block     // opIf, opEnd, opMerge; opEach, opPass, opNext
}

// A block is a run of nodes that a branch may skip, or that a loop over a list repeats.
type block struct {
	parent     *block
	begin, end *node
	above      int32 // the block runs if begin.field is greater
	merges     []*node
	turn       *parameter // set for a loop
}

// within reports whether b is outer or lies inside it. Nil is the whole kernel.
func (b *block) within(outer *block) bool {
	for ; b != nil; b = b.parent {
		if b == outer {
			return true
		}
	}
	return outer == nil
}

func (n *node) leaf() bool { return n.op <= opScalar }

func (n *node) onLists() bool { return n.op >= opAppend }

func (n *node) float() float32 { return math.Float32frombits(n.bits) }

// expression identifies a pure node, so that it is computed once.
type expression struct {
	op   op
	args [3]*node
	bits uint64
}

// apply returns the node for a pure operation.
func apply(o op, args ...*node) *node {
	var k *Kernel
	for _, arg := range args {
		if arg == nil {
			panic("gen: use of a value that was never set")
		}
		if arg.kernel != nil {
			k = arg.kernel
		}
	}
	if k == nil {
		return foldConstants(o, args)
	}
	key := expression{op: o}
	for i, arg := range args {
		args[i] = k.adopt(arg)
	}
	copy(key.args[:], args)
	if n := k.known[key]; n != nil && k.block.within(n.block) {
		return n
	}
	n := k.add(&node{op: o, args: args, mask: o >= opNot && o <= opAndNot})
	k.known[key] = n
	return n
}

func foldConstants(o op, args []*node) *node {
	a, b := args[0], args[len(args)-1]
	return &node{op: opConst, bits: math.Float32bits(fold(o, a.float(), b.float())), bits64: math.Float64bits(fold(o, a.float64(), b.float64()))}
}

func fold[T float32 | float64](o op, a, b T) T {
	switch o {
	case opAdd:
		return a + b
	case opSub:
		return a - b
	case opMul:
		return a * b
	case opDiv:
		return a / b
	case opNeg:
		return -a
	case opSqrt:
		return T(math.Sqrt(float64(a)))
	}
	panic("gen: this operation needs an argument that is not a constant")
}

// adopt checks that n may be used here, and pools it if it is a constant.
func (k *Kernel) adopt(n *node) *node {
	switch {
	case n == nil:
		panic("gen: " + k.name + " uses a value that was never set")
	case n.kernel == nil:
		own := &node{op: opConst, bits: n.bits, bits64: n.bits64, kernel: k}
		key := expression{op: opConst, bits: own.word()}
		if k.known[key] == nil {
			k.known[key] = k.add(own)
			k.known[key].block = nil
		}
		return k.known[key]
	case n.kernel != k:
		panic("gen: " + k.name + " uses a value of " + n.kernel.name)
	case !n.leaf() && !k.block.within(n.block):
		panic("gen: " + k.name + " uses a value outside the block that made it; list it among the block's variables")
	}
	return n
}

func (k *Kernel) add(n *node) *node {
	n.kernel, n.block = k, k.block
	k.nodes = append(k.nodes, n)
	return n
}

// keepOverwritten makes it safe to read a field wherever its value is used: if
// a store comes first, the value is copied before it and later uses read the copy.
func (k *Kernel) keepOverwritten() {
	for _, load := range slices.Clone(k.nodes) {
		if load.op != opField {
			continue
		}
		at := slices.Index(k.nodes, load)
		ahead := slices.IndexFunc(k.nodes[at:], func(n *node) bool { return n.op == opStore && n.field == load.field })
		if ahead < 0 {
			continue
		}
		before := k.nodes[at+ahead]
		usedPast := func(from *node) bool {
			return slices.ContainsFunc(k.nodes[slices.Index(k.nodes, from):], func(n *node) bool {
				return slices.Contains(n.args, load) && !n.block.within(from.block)
			})
		}
		// The copy is made as deep as its uses allow, so that a block that is skipped reads nothing.
		for !load.block.within(before.block) && usedPast(before) {
			before = before.block.begin
		}
		at = slices.Index(k.nodes, before)
		saved := &node{op: opCopy, args: []*node{load}, kernel: k, block: before.block}
		for _, n := range k.nodes[at:] {
			for i, arg := range n.args {
				if arg != load {
					continue
				}
				// A merge reads its first argument at the branch, ahead of the block's stores.
				if n.op == opMerge && i == 0 && slices.Index(k.nodes, n.target.begin) < at {
					continue
				}
				if !n.block.within(saved.block) {
					panic("gen: " + k.name + " keeps a field's value past the block that overwrote it")
				}
				n.args[i] = saved
			}
		}
		k.nodes = slices.Insert(k.nodes, at, saved)
	}
}

// inputs returns the arguments that n needs. The twin reads rows without a transpose.
func (n *node) inputs(twin bool) []*node {
	switch {
	case twin && n.rows != nil && n.op != opStoreWord:
		return nil
	case twin && (n.op == opNeg || n.op == opAbs || n.op == opNot):
		return n.args[:1]
	}
	return n.args
}

// live returns the nodes that have an effect on the twin or on the assembly, in order.
func (k *Kernel) live(twin bool) []*node {
	needed := map[*node]bool{}
	var need func(n *node)
	need = func(n *node) {
		if needed[n] {
			return
		}
		needed[n] = true
		for _, arg := range n.inputs(twin) {
			need(arg)
		}
		if n.block != nil && !n.leaf() {
			need(n.block.begin)
			need(n.block.end)
		}
	}
	for _, n := range k.nodes {
		if n.op == opStore || n.op == opBits || n.onLists() || n.op == opStoreWord && twin || n.op == opStoreRows && !twin {
			need(n)
		}
	}
	return slices.DeleteFunc(slices.Clone(k.nodes), func(n *node) bool { return !needed[n] })
}
