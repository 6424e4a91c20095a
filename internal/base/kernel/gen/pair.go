package gen

import "slices"

// pairing says which turns of a loop AVX-512 takes two at a time.
type pairing struct {
	flag *field // nil for all
}

// PairAll lets AVX-512 take the turns of the loop two at a time. No turn may read what another writes, and no lane's
// result may depend on which others it branches with: WebAssembly then branches on four lanes at a time, too.
func (k *Kernel) PairAll() { k.pairs = &pairing{} }

// PairIf is [Kernel.PairAll] for the batches whose flag is not zero, each with the one after it. The two must have
// the same counts for [Kernel.IfAbove], and only where [kernel.AVX512] is true may a flag be set.
//
// A pair's [Streamed] elements lie as one batch of sixteen lanes, so every kernel that uses them must pair alike.
func (k *Kernel) PairIf(flag Int) { k.pairs = &pairing{flag.field} }

func (k *Kernel) checkPairs() {
	flagged := k.pairs != nil && k.pairs.flag != nil
	for _, p := range k.params {
		if p.streamed && (!flagged || p.element.size%pairBytes != 0 || p.element.hasInts()) {
			panic(sprintf("gen: %s streams %s, which needs PairIf, Values alone and a multiple of %d bytes", k.name, p.name, pairBytes))
		}
	}
	if k.pairs == nil {
		return
	}
	unfit := func(n *node) bool {
		return n.onLists() || n.op == opBits && n.block != nil || n.field != nil && n.field.param.kind == batchPointer ||
			n.rows != nil && n.rows.index != nil && n.rows.index.isOffset() ||
			n.op == opIf && n.field != nil && n.field.param.kind != scalarPointer && !flagged
	}
	if k.pkg.double || k.driver() == nil || flagged && k.pairs.flag.param != k.driver() || slices.ContainsFunc(k.nodes, unfit) {
		panic("gen: " + k.name + " cannot be paired: that takes a loop in float32 with no lists, single batches, Offsets or bits in a block, and a flag in its first slice if it branches on counts")
	}
}
