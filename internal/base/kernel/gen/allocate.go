package gen

import (
	"maps"
	"math"
	"slices"
)

type operandKind uint8

const (
	nowhere operandKind = iota
	inRegister
	inSlot // a vector of the stack frame
	inLeaf // a constant, a field or a scalar
)

// An operand is a place that holds a vector.
type operand struct {
	kind  operandKind
	index int
	leaf  *node
}

func register(i int) operand { return operand{kind: inRegister, index: i} }
func slot(i int) operand     { return operand{kind: inSlot, index: i} }

// A machine prints the instructions of one architecture.
type machine interface {
	listMachine
	registers() int
	// folds reports whether argument i of n can be read straight from the operand.
	folds(n *node, i int, from operand) bool
	// move copies between a register and any operand.
	move(to, from operand)
	// compute prints n. The result's register may be one of the arguments'.
	compute(n *node, result operand, args []operand)
	// skip jumps to label unless the block that n begins is to run.
	skip(n *node, args []operand, label string)
	jump(label string)
	label(name string)
	// aside runs write with the output sent past the end of the function.
	aside(write func())
}

// placement says where the live values are at one point.
type placement struct {
	registers []*node
	slots     map[*node]int
}

// An allocator walks a kernel once, giving out registers. When none is free it
// takes the one whose value is next needed furthest ahead.
type allocator struct {
	machine
	placement
	code     []*node
	uses     map[*node][]int // the positions still ahead at which each value is read
	now      int
	branches []placement // the state at each branch whose block is open
	hoisted  map[*node]int
	frame    int // the number of slots ever used
	labels   int
}

// The first slots are for a value in transit and for the loop's counter.
const (
	transitSlot = iota
	counterSlot
	firstFreeSlot
)

const never = math.MaxInt32

func newAllocator(m machine, k *Kernel) *allocator {
	a := &allocator{machine: m, code: k.live(false), uses: map[*node][]int{}, hoisted: map[*node]int{}}
	a.placement = placement{make([]*node, m.registers()), map[*node]int{}}
	position := map[*node]int{}
	for i, n := range a.code {
		position[n] = i
		if n.op == opMerge {
			a.uses[n.args[0]] = append(a.uses[n.args[0]], position[n.target.begin])
			a.uses[n.args[1]] = append(a.uses[n.args[1]], position[n.target.end])
			continue
		}
		for _, arg := range n.args {
			a.uses[arg] = append(a.uses[arg], i)
		}
		// A loop spreads its scalars over the lanes once, and then reads them like any field.
		if n.op == opScalar && k.driver() != nil {
			a.hoisted[n] = firstFreeSlot + len(a.hoisted)
		}
	}
	for _, positions := range a.uses {
		slices.Sort(positions)
	}
	if k.driver() != nil {
		a.frame = firstFreeSlot + len(a.hoisted)
	}
	return a
}

// hoist prints what runs once, ahead of the loop.
func (a *allocator) hoist() {
	for _, n := range a.code {
		if s, ok := a.hoisted[n]; ok {
			a.move(register(0), operand{kind: inLeaf, leaf: n})
			a.move(slot(s), register(0))
		}
	}
}

// run prints the kernel's body.
func (a *allocator) run() {
	var labels []int
	for i, n := range a.code {
		a.now = i
		switch {
		case n.leaf() || n.op == opMerge:
		case n.op == opIf:
			a.labels++
			labels = append(labels, a.labels)
			a.openBlock(n, a.labels)
		case n.op == opEnd:
			a.closeBlock(n.target, labels[len(labels)-1])
			labels = labels[:len(labels)-1]
		case n.op == opCopy:
			a.duplicate(n)
		case n.onLists():
			a.listNode(n)
		default:
			a.instruction(n)
		}
	}
}

// nextUse returns the first position after the current one at which n is read.
func (a *allocator) nextUse(n *node) int {
	uses := a.uses[n]
	if i, _ := slices.BinarySearch(uses, a.now+1); i < len(uses) {
		return uses[i]
	}
	return never
}

// inMemory returns where n can be read from if it has no register.
func (a *allocator) inMemory(p placement, n *node) operand {
	if s, ok := p.slots[n]; ok {
		return slot(s)
	}
	if s, ok := a.hoisted[n]; ok {
		return slot(s)
	}
	if n.leaf() {
		return operand{kind: inLeaf, leaf: n}
	}
	return operand{}
}

func (a *allocator) find(p placement, n *node) operand {
	if r := slices.Index(p.registers, n); r >= 0 {
		return register(r)
	}
	return a.inMemory(p, n)
}

// release frees the places of the values that will not be read again.
func (a *allocator) release() {
	for r, n := range a.placement.registers {
		if n != nil && a.nextUse(n) == never {
			a.placement.registers[r] = nil
		}
	}
	maps.DeleteFunc(a.slots, func(n *node, _ int) bool { return a.nextUse(n) == never })
}

// reserved reports whether the path that skips an open block may still read slot s.
func (a *allocator) reserved(s int) bool {
	return slices.ContainsFunc(a.branches, func(p placement) bool { return p.holds(s) })
}

func (p placement) holds(s int) bool { return slices.Contains(slices.Collect(maps.Values(p.slots)), s) }

func (a *allocator) freeSlot() int {
	s := firstFreeSlot + len(a.hoisted)
	for a.holds(s) || a.reserved(s) {
		s++
	}
	a.frame = max(a.frame, s+1)
	return s
}

// freeRegister returns an empty register, spilling a value other than those in keep if it must.
func (a *allocator) freeRegister(keep []*node) int {
	registers := a.placement.registers
	if r := slices.Index(registers, nil); r >= 0 {
		return r
	}
	// A value that is also in memory costs no store, so it counts as further away.
	const cleanWeight = 4
	victim, furthest := -1, -1
	for r, n := range registers {
		if slices.Contains(keep, n) {
			continue
		}
		distance := a.nextUse(n) - a.now
		if a.inMemory(a.placement, n).kind != nowhere {
			distance *= cleanWeight
		}
		if distance > furthest {
			victim, furthest = r, distance
		}
	}
	if n := registers[victim]; a.inMemory(a.placement, n).kind == nowhere {
		a.slots[n] = a.freeSlot()
		a.move(slot(a.slots[n]), register(victim))
	}
	registers[victim] = nil
	return victim
}

// fetch returns operands for the arguments of n, loading those that it cannot read from memory.
func (a *allocator) fetch(n *node) []operand {
	for i, arg := range n.args {
		if from := a.find(a.placement, arg); from.kind != inRegister && !a.folds(n, i, from) {
			r := a.freeRegister(n.args)
			a.move(register(r), from)
			a.placement.registers[r] = arg
		}
	}
	operands := make([]operand, len(n.args))
	for i, arg := range n.args {
		operands[i] = a.find(a.placement, arg)
	}
	return operands
}

// oriented returns n with its arguments swapped if that saves a load, now or later.
func (a *allocator) oriented(n *node) *node {
	mirror, ok := mirrored[n.op]
	if !ok || a.find(a.placement, n.args[0]).kind == inRegister {
		return n
	}
	if a.find(a.placement, n.args[1]).kind != inRegister && a.nextUse(n.args[0]) <= a.nextUse(n.args[1]) {
		return n
	}
	return &node{op: mirror, args: []*node{n.args[1], n.args[0]}}
}

func (a *allocator) instruction(n *node) {
	printed := a.oriented(n)
	args := a.fetch(printed)
	// A spill for the result must not take the slot of an argument that is read from memory.
	slots := maps.Clone(a.slots)
	a.release()
	var result operand
	if len(a.uses[n]) > 0 {
		a.branches = append(a.branches, placement{slots: slots})
		result = register(a.freeRegister(nil))
		a.branches = a.branches[:len(a.branches)-1]
		a.placement.registers[result.index] = n
	}
	if n.op == opStore {
		a.move(operand{kind: inLeaf, leaf: n}, args[0])
	} else {
		a.compute(printed, result, args)
	}
}

// duplicate gives n the value of its argument, by renaming if that is the argument's last use.
func (a *allocator) duplicate(n *node) {
	source := n.args[0]
	from := a.find(a.placement, source)
	s, spilled := a.slots[source]
	spilled = spilled && !a.reserved(s)
	if a.nextUse(source) == never && (spilled || from.kind == inRegister) {
		if spilled {
			a.slots[n] = s
		}
		if from.kind == inRegister {
			a.placement.registers[from.index] = n
		}
	} else {
		r := a.freeRegister(n.args)
		a.move(register(r), from)
		a.placement.registers[r] = n
	}
	a.release()
}
