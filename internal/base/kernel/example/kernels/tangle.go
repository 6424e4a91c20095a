package main

import (
	"math/rand/v2"

	"github.com/scree3d/scree/internal/base/kernel/gen"
)

type tangleBatch struct {
	index  [2]gen.Index
	values [40]gen.Value
	count  gen.Int
	bits   gen.Int
}

type tangleRow struct{ values [12]gen.Value }

type tangleSettings struct {
	first  gen.Int
	values [3]gen.Value
}

// A tangler states random operations on a pool of variables larger than any register file.
type tangler struct {
	*rand.Rand
	k        *gen.Kernel
	batch    *tangleBatch
	settings *tangleSettings
	pool     [24]gen.Value
	flag     gen.Mask
}

func tangle(seed uint64) func(*gen.Kernel) {
	return func(k *gen.Kernel) {
		t := &tangler{Rand: rand.New(rand.NewPCG(seed, 0)), k: k, batch: gen.Batches[tangleBatch](k, "batches")}
		table := gen.Table[tangleRow](k, "rows")
		t.settings = gen.Scalars[tangleSettings](k, "settings")

		row := table.Gather(t.batch.index[0])
		copy(t.pool[copy(t.pool[:], row.values[:]):], t.batch.values[:])
		t.flag = t.compare()
		t.statements(100, 0)
		table.ScatterFrom(t.settings.first, t.batch.index[0], tangleRow{[12]gen.Value(t.pool[:12])})
		table.Scatter(t.batch.index[1], tangleRow{[12]gen.Value(t.pool[12:])})
		k.StoreBits(t.batch.bits, t.flag)
	}
}

func (t *tangler) variable() gen.Value { return t.pool[t.IntN(len(t.pool))] }

func (t *tangler) operand() gen.Value {
	switch t.IntN(8) {
	case 0:
		return gen.Const(float32(1+t.IntN(4)) / 3)
	case 1:
		return t.settings.values[t.IntN(len(t.settings.values))]
	case 2, 3:
		return t.batch.values[t.IntN(len(t.batch.values))]
	}
	return t.variable()
}

func (t *tangler) compare() gen.Mask {
	tests := []func(a, b gen.Value) gen.Mask{gen.Value.Less, gen.Value.LessEq, gen.Value.Greater, gen.Value.GreaterEq, gen.Value.Equal}
	return tests[t.IntN(len(tests))](t.variable(), t.operand())
}

func (t *tangler) expression() gen.Value {
	a, b := t.variable(), t.operand()
	switch t.IntN(12) {
	case 0:
		return gen.Select(t.compare(), a, b.Neg().Add(a))
	case 1:
		return a.Abs().Sqrt()
	case 2:
		return a.Where(t.flag).Add(b.Unless(t.compare()))
	case 3:
		return a
	case 4:
		return t.batch.values[t.IntN(len(t.batch.values))]
	}
	if t.IntN(2) == 0 {
		a, b = b, a
	}
	operations := []func(a, b gen.Value) gen.Value{gen.Value.Add, gen.Value.Sub, gen.Value.Mul, gen.Value.Div, gen.Value.Min, gen.Value.Max}
	return operations[t.IntN(len(operations))](a, b)
}

func (t *tangler) statements(count, depth int) {
	const maxDepth = 3
	for range count {
		body := func() { t.statements(1+t.IntN(20), depth+1) }
		switch choice := t.IntN(40); {
		case choice == 0 && depth < maxDepth:
			t.k.If(t.compare().And(t.compare()), body, &t.pool, &t.flag)
		case choice == 1 && depth < maxDepth:
			t.k.IfAbove(t.batch.count, t.IntN(4), body, &t.pool, &t.flag)
		case choice == 2:
			t.flag = t.flag.Not().Or(t.compare()).AndNot(t.compare())
		case choice < 9:
			gen.Store(&t.batch.values[t.IntN(len(t.batch.values))], t.expression())
		default:
			t.pool[t.IntN(len(t.pool))] = t.expression()
		}
	}
}
