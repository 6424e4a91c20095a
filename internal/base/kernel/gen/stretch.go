package gen

import "slices"

// stretches divide a kernel for a target that takes some of the lanes at a time through as much
// of it as it can, so that values stay in registers. A stretch ends where all lanes must be
// known: at a branch on a mask, and at a mask's bits.
type stretches struct {
	code    []*node
	number  map[*node]int
	stretch map[*node]int
	shared  map[*node]bool  // the values that outlive their stretch
	split   map[*block]bool // the blocks that hold the end of a stretch, or begin with one
	// unbroken says that there is one stretch, since a kernel that can be paired does not mind which lanes branch together.
	unbroken bool
}

func findStretches(k *Kernel, twin bool) stretches {
	s := stretches{code: k.live(twin), number: map[*node]int{}, stretch: map[*node]int{}, shared: map[*node]bool{}, split: map[*block]bool{}}
	s.unbroken = k.pairs != nil && !twin
	for i, n := range s.code {
		s.number[n] = i + 1
		var b *block
		if n.op == opBits || n.onLists() {
			b = n.block
		} else if n.op == opIf && n.field == nil && !s.unbroken {
			b = n.target
		}
		for ; b != nil; b = b.parent {
			s.split[b] = true
		}
	}
	current := 0
	for _, n := range s.code {
		s.stretch[n] = current
		if n.op == opBits && !s.unbroken || n.onLists() || (n.op == opIf || n.op == opEnd) && s.split[n.target] {
			current++
		}
	}
	use := func(value, at *node) {
		if !value.leaf() && s.stretch[value] != s.stretch[at] {
			s.shared[value] = true
		}
	}
	for _, n := range s.code {
		if n.op == opMerge {
			use(n.args[0], n.target.begin)
			use(n.args[1], n.target.end)
			use(n, n.target.begin)
			continue
		}
		for _, arg := range n.inputs(twin) {
			use(arg, n)
		}
	}
	return s
}

func (s *stretches) liveMerges(b *block) []*node {
	return slices.DeleteFunc(slices.Clone(b.merges), func(n *node) bool { return s.number[n] == 0 })
}
