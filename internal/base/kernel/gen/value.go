package gen

import "math"

// A Value is a float32 in each of eight lanes. As a field it declares a
// [8]float32 in a batch, and a float32 in a row or among scalars.
type Value struct{ n *node }

// A Mask is true or false in each lane. It cannot be a field.
type Mask struct{ n *node }

// An Index field declares a [8]int32 in a batch: a row number for each lane.
type Index struct{ field *field }

// An Offset field declares a kernel.Offsets in a batch. It is an Index that saves amd64 two instructions
// in each lane. Its rows must have 16, 32, 64 or 128 bytes, and it cannot serve [Rows.ScatterFrom].
type Offset struct{ field *field }

// Index returns the row numbers.
func (o Offset) Index() Index { return Index(o) }

// An Int field declares one int32, in a batch or among scalars.
type Int struct{ field *field }

const signBit = 1 << 31

// Const returns x in every lane.
func Const(x float32) Value { return Const64(float64(x)) }

// pattern is a constant of raw bits. In float64, its lowest bit fills the rest.
func pattern(bits uint32) *node {
	return &node{op: opConst, bits: bits, bits64: uint64(bits)<<32 | uint64(-(bits & 1))}
}

// Add returns a + b.
func (a Value) Add(b Value) Value { return Value{apply(opAdd, a.n, b.n)} }

// Sub returns a - b.
func (a Value) Sub(b Value) Value { return Value{apply(opSub, a.n, b.n)} }

// Mul returns a * b.
func (a Value) Mul(b Value) Value { return Value{apply(opMul, a.n, b.n)} }

// Div returns a / b, correctly rounded.
func (a Value) Div(b Value) Value { return Value{apply(opDiv, a.n, b.n)} }

// Sqrt returns the square root of a, correctly rounded.
func (a Value) Sqrt() Value { return Value{apply(opSqrt, a.n)} }

// Neg returns -a.
func (a Value) Neg() Value { return Value{apply(opNeg, a.n, pattern(signBit))} }

// Abs returns a without its sign.
func (a Value) Abs() Value { return Value{apply(opAbs, a.n, pattern(signBit-1))} }

// Min returns a if a < b, and otherwise b: so b if either is NaN.
func (a Value) Min(b Value) Value { return Value{apply(opMin, a.n, b.n)} }

// Max returns a if a > b, and otherwise b: so b if either is NaN.
func (a Value) Max(b Value) Value { return Value{apply(opMax, a.n, b.n)} }

// Clamp returns a limited to [low, high], and low if a is NaN.
func (a Value) Clamp(low, high Value) Value { return a.Max(low).Min(high) }

// Flush returns zero where |a| < tiny, and a elsewhere. It keeps values that
// decay from becoming subnormal, which is slow on some processors.
func (a Value) Flush(tiny float32) Value { return a.Unless(a.Abs().Less(Const(tiny))) }

// Where returns a where m is true, and zero elsewhere.
func (a Value) Where(m Mask) Value { return Value{apply(opKeep, m.n, a.n)} }

// Unless returns zero where m is true, and a elsewhere.
func (a Value) Unless(m Mask) Value {
	n := apply(opAndNot, m.n, a.n)
	n.mask = false
	return Value{n}
}

// Less returns a < b. Like every comparison, it is false for NaN.
func (a Value) Less(b Value) Mask { return Mask{apply(opLess, a.n, b.n)} }

// LessEq returns a <= b.
func (a Value) LessEq(b Value) Mask { return Mask{apply(opLessEq, a.n, b.n)} }

// Greater returns a > b.
func (a Value) Greater(b Value) Mask { return Mask{apply(opGreater, a.n, b.n)} }

// GreaterEq returns a >= b.
func (a Value) GreaterEq(b Value) Mask { return Mask{apply(opGreaterEq, a.n, b.n)} }

// Equal returns a == b.
func (a Value) Equal(b Value) Mask { return Mask{apply(opEqual, a.n, b.n)} }

// And returns m && o.
func (m Mask) And(o Mask) Mask { return Mask{apply(opAnd, m.n, o.n)} }

// Or returns m || o.
func (m Mask) Or(o Mask) Mask { return Mask{apply(opOr, m.n, o.n)} }

// AndNot returns m && !o.
func (m Mask) AndNot(o Mask) Mask { return Mask{apply(opAndNot, o.n, m.n)} }

// Not returns !m.
func (m Mask) Not() Mask { return Mask{apply(opNot, m.n, pattern(math.MaxUint32))} }

// Select returns a where m is true and b elsewhere. T is a Value, or any
// struct or array of them.
func Select[T any](m Mask, a, b T) T {
	others := valuesIn(&b)
	for i, n := range valuesIn(&a) {
		if *n != *others[i] {
			*n = apply(opSelect, *others[i], *n, m.n)
		}
	}
	return a
}
