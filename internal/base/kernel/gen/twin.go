package gen

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A twin prints a kernel as Go, a lane at a time. Values that outlive their stretch are arrays.
type twin struct {
	stretches
	kernel  *Kernel
	text    strings.Builder
	looping bool
	rows    []map[rowChoice]string // the row pointers in scope, for each open brace of the lane loop
	names   int
}

var twinOperators = map[op]string{
	opAdd: "%s + %s", opSub: "%s - %s", opMul: "float32(%s * %s)", opDiv: "float32(%s / %s)",
	opSqrt: "float32(math.Sqrt(float64(%s)))", opNeg: "-%s", opNot: "!%s", opCopy: "%s",
	opAbs:  "math.Float32frombits(math.Float32bits(%s) &^ (1 << 31))",
	opLess: "%s < %s", opLessEq: "%s <= %s", opGreater: "%s > %s", opGreaterEq: "%s >= %s", opEqual: "%s == %s",
	opAnd: "%s && %s", opOr: "%s || %s", opAndNot: "!%s && %s",
}

func printTwin(k *Kernel) string {
	t := &twin{stretches: findStretches(k, true), kernel: k}
	t.print("func %sGo%s {\n%s", k.name, k.signature(), strings.TrimSuffix(k.lengthCheck(), "\n"))
	if k.found != nil {
		t.openLists()
	} else if k.returns {
		t.print("var result uint32")
	}
	for _, n := range t.code {
		if t.shared[n] {
			t.print("var v%d [kernel.Lanes]%s", t.number[n], n.goType())
		}
	}
	driver := k.driver()
	if driver != nil {
		t.print("for turn := range %s {", driver.turns())
		t.currentElements()
	}
	for _, n := range t.code {
		t.node(n)
	}
	t.closeLanes()
	if driver != nil {
		t.print("}")
	}
	if k.found != nil {
		t.print("return uint32(len(%s))", k.found.items())
	} else if k.returns {
		t.print("return result")
	}
	t.print("}\n")
	text := strings.Replace(t.text.String(), "{\n\n", "{\n", 1)
	if k.pkg.double {
		return doubleTwin.Replace(text)
	}
	return text
}

func (n *node) goType() string {
	if n.mask {
		return "bool"
	}
	return "float32"
}

func (t *twin) print(format string, args ...any) { fmt.Fprintf(&t.text, format+"\n", args...) }

// currentElements names this turn's part of each slice that the code uses.
func (t *twin) currentElements() {
	for _, p := range slices.Concat(t.kernel.params, t.kernel.picks) {
		uses := func(f *field) bool { return f != nil && f.param == p }
		used := slices.ContainsFunc(t.code, func(n *node) bool {
			return uses(n.field) || n.field != nil && uses(n.field.param.number) || n.rows != nil && (n.rows.table == p || uses(n.rows.index) || uses(n.rows.first))
		})
		switch {
		case used && p.shelf != nil:
			t.print("%s := &%s[%s]", p.name, p.shelf.name, p.number.goName())
		case used && p.kind == batchSlice:
			t.print("%[1]s := &%[1]s[turn]", p.name)
		case used && p.kind == rowSequence:
			t.print("%[1]s := (*[kernel.Lanes]%[2]s)(%[1]s[turn*kernel.Lanes:])", p.name, p.element.name)
		}
	}
}

func (t *twin) openLanes() {
	if !t.looping {
		t.print("for lane := range kernel.Lanes {")
		t.looping, t.rows = true, []map[rowChoice]string{{}}
	}
}

func (t *twin) closeLanes() {
	if t.looping {
		t.print("}")
		t.looping = false
	}
}

func (f *field) goName() string { return f.param.name + f.path }

// value returns the expression that reads n in the current lane.
func (t *twin) value(n *node) string {
	switch {
	case n.op == opConst && t.kernel.pkg.double:
		if x := n.float64(); math.IsInf(x, 0) || math.IsNaN(x) || n.bits64 == signBit<<32 {
			return sprintf("math.Float64frombits(%#x)", n.bits64)
		}
		return "float64(" + strconv.FormatFloat(n.float64(), 'g', -1, 64) + ")"
	case n.op == opConst:
		if x := float64(n.float()); math.IsInf(x, 0) || math.IsNaN(x) || n.bits == signBit {
			return sprintf("math.Float32frombits(%#x)", n.bits)
		}
		return "float32(" + strconv.FormatFloat(float64(n.float()), 'g', -1, 32) + ")"
	case n.op == opField:
		return n.field.goName() + "[lane]"
	case n.op == opScalar:
		return n.field.goName()
	case t.shared[n]:
		return sprintf("v%d[lane]", t.number[n])
	}
	return sprintf("v%d", t.number[n])
}

func (t *twin) define(n *node, expression string) {
	if t.shared[n] {
		t.print("%s = %s", t.value(n), expression)
	} else {
		t.print("%s := %s", t.value(n), expression)
	}
}

func (t *twin) choose(n *node, condition, ifTrue, ifFalse string) {
	t.define(n, ifFalse)
	t.print("if %s {\n%s = %s\n}", condition, t.value(n), ifTrue)
}

// row returns a pointer to the current lane's row.
func (t *twin) row(choice rowChoice) string {
	for _, scope := range t.rows {
		if name, ok := scope[choice]; ok {
			return name
		}
	}
	t.names++
	name, index := sprintf("row%d", t.names), "lane"
	if choice.index != nil {
		if index = choice.index.goName() + "[lane]"; choice.index.isOffset() {
			index = "uint32(" + index + ")/kernel.OffsetScale"
		}
	}
	if choice.first == nil {
		t.print("%s := &%s[%s]", name, choice.table.name, index)
	} else {
		t.print("%s := new(%s)", name, choice.table.element.name)
		t.print("if %s >= %s {\n%s = &%s[%[1]s]\n}", index, choice.first.goName(), name, choice.table.name)
	}
	t.rows[len(t.rows)-1][choice] = name
	return name
}

func (t *twin) node(n *node) {
	switch {
	case n.leaf() || n.op == opMerge:
		return
	case n.op == opIf:
		t.openBlock(n)
		return
	case n.op == opEnd:
		t.closeBlock(n.target)
		return
	case n.onLists():
		t.listNode(n)
		return
	}
	if n.op == opBits {
		t.bits(n)
		return
	}
	t.openLanes()
	var args []any
	for _, arg := range n.inputs(true) {
		args = append(args, t.value(arg))
	}
	arg := func(i int) string { return t.value(n.args[i]) }
	const zero = "float32(0)"
	switch {
	case n.op == opStoreWord:
		t.print("%s%s = %s", t.row(n.rows.rowChoice), n.rows.word.path, arg(0))
	case n.rows != nil:
		t.define(n, t.row(n.rows.rowChoice)+n.rows.word.path)
	case n.op == opStore:
		t.print("%s[lane] = %s", n.field.goName(), arg(0))
	case n.op == opMin:
		t.choose(n, arg(0)+" < "+arg(1), arg(0), arg(1))
	case n.op == opMax:
		t.choose(n, arg(0)+" > "+arg(1), arg(0), arg(1))
	case n.op == opSelect:
		t.choose(n, arg(2), arg(1), arg(0))
	case n.op == opKeep:
		t.choose(n, arg(0), arg(1), zero)
	case n.op == opAndNot && !n.mask:
		t.choose(n, arg(0), zero, arg(1))
	case (n.op == opAnd || n.op == opOr) && n.args[0] == n.args[1]:
		t.define(n, arg(0))
	default:
		t.define(n, sprintf(twinOperators[n.op], args...))
	}
}

// collect ends the stretch, and returns a variable that holds the mask's bits.
func (t *twin) collect(mask *node) string {
	t.openLanes()
	t.names++
	name := sprintf("bits%d", t.names)
	t.print("if %s {\n%s |= 1 << lane\n}", t.value(mask), name)
	t.closeLanes()

	// The variable is declared ahead of the loop that has just ended.
	text := t.text.String()
	at := strings.LastIndex(text, "for lane :=")
	t.text.Reset()
	t.text.WriteString(text[:at] + "var " + name + " uint32\n" + text[at:])
	return name
}

func (t *twin) bits(n *node) {
	if name := t.collect(n.args[0]); n.field == nil {
		t.print("result = %s", name)
	} else {
		t.print("%s = int32(%s)", n.field.goName(), name)
	}
}

func (t *twin) openBlock(n *node) {
	b := n.target
	for _, merge := range t.liveMerges(b) {
		t.openLanes()
		t.define(merge, t.value(merge.args[0]))
	}
	switch {
	case n.field == nil:
		t.print("if %s != 0 {", t.collect(n.args[0]))
		return
	case t.split[b]:
		t.closeLanes()
	default:
		t.openLanes()
		t.rows = append(t.rows, map[rowChoice]string{})
	}
	t.print("if %s > %d {", n.field.goName(), b.above)
}

func (t *twin) closeBlock(b *block) {
	for _, merge := range t.liveMerges(b) {
		t.openLanes()
		t.print("%s = %s", t.value(merge), t.value(merge.args[1]))
	}
	if t.split[b] {
		t.closeLanes()
	} else {
		t.rows = t.rows[:len(t.rows)-1]
	}
	t.print("}")
}
