package gen

import (
	"math"
	"slices"
	"strings"
)

// NewDoublePackage is [NewPackage] for kernels whose Values are four float64: the same 32 bytes, and so the same
// registers. Their data must be in batches, and they cannot take a mask's bits. WebAssembly runs their twins.
func NewDoublePackage(name string) *Package {
	p := NewPackage(name)
	p.double = true
	return p
}

// Const64 is [Const] with the digits that a package in float64 has room for.
func Const64(x float64) Value {
	return Value{&node{op: opConst, bits: math.Float32bits(float32(x)), bits64: math.Float64bits(x)}}
}

func (n *node) float64() float64 { return math.Float64frombits(n.bits64) }

// word returns eight bytes of a kernel's constant.
func (n *node) word() uint64 {
	if n.kernel.pkg.double {
		return n.bits64
	}
	return uint64(n.bits)<<32 | uint64(n.bits)
}

func (k *Kernel) checkDouble() {
	if slices.ContainsFunc(k.nodes, func(n *node) bool { return n.op == opBits || n.onLists() || n.op == opScalar || n.rows != nil }) {
		panic("gen: " + k.name + " is in float64, so it can have no scalars, rows, lists or bits")
	}
}

// doubleTwin turns the text of a twin into that of one in float64. Constants are printed for it already.
var doubleTwin = strings.NewReplacer(
	"float32(math.Sqrt(float64(", "float64(math.Sqrt((", "float32", "float64", "Float32", "Float64", "kernel.Lanes", "kernel.DoubleLanes", "1 << 31", "1 << 63",
)

// doubleAVX2 does the same for assembly. The operations on bits would serve as they are.
var doubleAVX2 = strings.NewReplacer("PS ", "PD ")

// doubled returns the instruction for lanes of float64. Those on floats differ by their bit for size.
func (i neonInstruction) doubled() neonInstruction {
	if i.name[0] == 'f' {
		i.name, i.opcode = i.name+".2d", i.opcode|1<<22
	}
	return i
}
