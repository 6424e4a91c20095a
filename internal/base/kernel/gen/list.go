package gen

import (
	"reflect"
	"slices"
	"strings"

	"github.com/scree3d/scree/internal/base/kernel"
)

// A List is a run of numbers that starts empty, and to which a kernel appends.
type List struct {
	kernel *Kernel
	param  *parameter
}

// A Choice field declares a uint8 among scalars, for [Choose].
type Choice struct{ field *field }

// Found declares a parameter of type *[room]int32, which the kernel fills as a list. The kernel returns how many
// it holds, or kernel.Overflow if any list ran out of room. The rest may be anything. Its only loops are those of [List.Each].
func Found(k *Kernel, name string, room int) *List {
	if k.returns {
		panic("gen: " + k.name + " has two results")
	}
	k.found = &parameter{name: name, kind: foundList, element: layout{name: sprintf("[%d]int32", room)}, room: room, offset: k.parameterBytes()}
	k.params, k.returns = append(k.params, k.found), true
	return &List{k, k.found}
}

// NewList returns a list of the kernel's own, for a kernel that has called [Found].
func (k *Kernel) NewList(name string, room int) *List {
	p := &parameter{name: name, kind: ownList, room: room, offset: k.listBytes}
	k.lists, k.listBytes = append(k.lists, p), k.listBytes+roundUp((room+lanes)*floatBytes, vectorBytes)
	return &List{k, p}
}

// Append adds first+i for each lane i in which m is true, in rising order.
func (l *List) Append(m Mask, first Int) {
	l.kernel.add(&node{op: opAppend, param: l.param, field: first.field, args: []*node{l.kernel.adopt(m.n)}})
}

// Each runs body for the numbers of a kernel's own list, those that body appends included. They are for
// [Shelf.At] and [Shelf.Prefetch], before any such append. No value may outlast the start of the loop, and body may not store.
//
// A turn takes abreast numbers, so that their work overlaps and the loop's end is easier to predict.
// Zeros stand in for those that the list lacks, so batch 0 of a shelf should be one that yields nothing.
func (l *List) Each(abreast int, body func(numbers []Int)) {
	k := l.kernel
	if l.param.kind != ownList || k.block.loop() != nil || abreast > lanes {
		panic("gen: " + k.name + " loops over a parameter, within a loop, or over too many numbers at once")
	}
	turn, numbers := &parameter{name: l.param.name + "Turn", kind: listTurn, room: abreast}, make([]Int, abreast)
	for i := range numbers {
		numbers[i].field = &field{turn, sprintf("[%d]", i), i * floatBytes}
	}
	b := &block{parent: k.block, begin: k.add(&node{op: opEach, param: l.param}), turn: turn}
	b.begin.target, k.block = b, b
	clear(k.known)
	first := len(k.nodes)
	body(numbers)

	// The turn's numbers are passed over before an append can overwrite the zeros among them.
	at := slices.IndexFunc(k.nodes[first:], func(n *node) bool { return n.op == opAppend && n.param == l.param })
	if at < 0 {
		at = len(k.nodes) - first
	} else if k.nodes[first+at].block != b {
		panic("gen: " + k.name + " first appends to " + l.param.name + " within a branch")
	}
	if slices.ContainsFunc(k.nodes[first+at:], func(n *node) bool { return n.field != nil && n.field.param == turn }) {
		panic("gen: " + k.name + " uses a number of " + l.param.name + " after appending to it")
	}
	k.nodes = slices.Insert(k.nodes, first+at, &node{op: opPass, kernel: k, block: b, target: b})
	k.block = b.parent
	b.end = k.add(&node{op: opNext, target: b})
	clear(k.known)
}

// Choose returns an element of an array in a batch, within [List.Each]. The assembly does not check the choice; the twin does.
func Choose[T any](k *Kernel, array []T, choice Choice) *T {
	first := k.fields[valuesIn(&array[0])[0]]
	element := k.pkg.layOut(reflect.TypeFor[T](), true)
	whole := &field{first.param, strings.TrimSuffix(first.path, "[0]"+element.members[0].path), first.offset - element.members[0].offset}
	return bindFields[T](k, k.pickNow(&parameter{element: element, array: whole, number: choice.field}))
}

// pickNow points at a batch from here to its last use, so that a loop may have more of them than there are registers.
func (k *Kernel) pickNow(p *parameter) *parameter {
	p.name, p.kind = sprintf("picked%d", len(k.nodes)), batchPointer
	k.add(&node{op: opPick, param: p, field: p.number})
	return p
}

// loop returns the loop over a list that b is or lies in, if there is one.
func (b *block) loop() *block {
	for b != nil && b.turn == nil {
		b = b.parent
	}
	return b
}

// A bound is the most that a list may hold at the start of a turn.
type bound struct {
	list *parameter
	most int
}

// bounds leave room for what a loop's turn, or with nil the code outside all loops, appends to each list.
func (k *Kernel) bounds(loop *block) (bounds []bound) {
	for _, list := range slices.Concat(k.lists, []*parameter{k.found}) {
		b := bound{list, list.room}
		for _, n := range k.nodes {
			if n.op == opAppend && n.param == list && n.block.loop() == loop {
				b.most -= lanes
			}
		}
		if b.most < 0 {
			panic("gen: " + k.name + " appends more to " + list.name + " than it has room for")
		} else if b.most < list.room {
			bounds = append(bounds, b)
		}
	}
	return bounds
}

func (k *Kernel) checkLists() {
	if k.found == nil {
		if len(k.lists) > 0 {
			panic("gen: " + k.name + " has a list, but none that it returns")
		}
		return
	}
	if k.dumps() || k.listBytes > kernel.DumpBytes {
		panic("gen: the lists of " + k.name + " do not fit where WebAssembly keeps them")
	}
	k.bounds(nil)
	code, looped := k.live(false), -1
	for i, n := range code {
		if n.op == opEach {
			looped = i
		}
		outlasts := func(arg *node) bool { return !arg.leaf() && slices.Index(code, arg) < looped }
		switch inLoop := n.block.loop() != nil; {
		case slices.ContainsFunc(n.args, outlasts):
			panic("gen: " + k.name + " keeps a value past the start of a loop")
		case inLoop && (n.op == opStore || n.op == opStoreRows || n.op == opBits):
			panic("gen: " + k.name + " stores in a loop over a list")
		case !inLoop && n.op == opAppend && looped >= 0:
			panic("gen: " + k.name + " appends after a loop, when there may be no room")
		}
	}
}
