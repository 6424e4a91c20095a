package wasm

import "slices"

// A printer turns a graph into nested blocks and loops along its tree of dominators. A node with one way in follows
// its branch directly. One with several follows a block, which is opened in its dominator.
type printer struct {
	code []instruction
	// labels are the targets of the open blocks and loops; an if has nil.
	labels []*node
	// joins holds, for each node, those that it dominates and that need a block, last first.
	joins  map[*node][]*node
	joined map[*node]bool
}

func (g *graph) structured() []instruction {
	p := &printer{joins: map[*node][]*node{}, joined: map[*node]bool{}}
	for _, n := range slices.Backward(g.nodes) {
		ways := 0
		for _, from := range n.previous {
			if from.order < n.order {
				ways++
			}
			if from.order < n.order && from.table != nil {
				ways++
			}
		}
		if ways > 1 {
			p.joined[n], p.joins[n.dominator] = true, append(p.joins[n.dominator], n)
		}
	}
	p.tree(g.root)
	if !ends(p.code, bare(opReturn)) {
		p.code = append(p.code, bare(opUnreachable))
	}
	return p.code
}

func (p *printer) open(op opcode, label *node) {
	p.code, p.labels = append(p.code, bare(op)), append(p.labels, label)
}

func (p *printer) close() {
	p.code, p.labels = append(p.code, bare(opEnd)), p.labels[:len(p.labels)-1]
}

// depth finds the innermost label for a node: its loop from inside that, and else its block.
func (p *printer) depth(to *node) int {
	for i, label := range slices.Backward(p.labels) {
		if label == to {
			return len(p.labels) - 1 - i
		}
	}
	panic("wasm: a branch has no label")
}

func (p *printer) tree(n *node) {
	if n.heads {
		p.open(opLoop, n)
	}
	joins := p.joins[n]
	for _, join := range joins {
		p.open(opBlock, join)
	}
	p.code = append(p.code, n.code...)
	p.leave(n)
	for _, join := range slices.Backward(joins) {
		if ends(p.code, with(opBr, 0)) {
			p.code = p.code[:len(p.code)-1]
		}
		p.close()
		p.tree(join)
	}
	if n.heads {
		p.close()
	}
}

func (p *printer) labelled(from, to *node) bool { return p.joined[to] || to.order <= from.order }

func (p *printer) branch(from, to *node) {
	if p.labelled(from, to) {
		p.code = append(p.code, with(opBr, p.depth(to)))
	} else {
		p.tree(to)
	}
}

func (p *printer) leave(n *node) {
	switch {
	case n.table != nil:
		table := bare(opBrTable)
		for _, to := range n.table {
			table.depths = append(table.depths, p.depth(to))
		}
		p.code = append(p.code, table)
	case len(n.next) == 1:
		p.branch(n, n.next[0])
	case len(n.next) == 2:
		taken, other := n.next[0], n.next[1]
		// A branch to the end of the innermost block is best left last, where it costs nothing.
		if p.labelled(n, other) && (!p.labelled(n, taken) || taken.order > n.order && p.depth(taken) == 0) {
			p.code, taken, other = append(p.code, bare(opI32Eqz)), other, taken
		}
		if p.labelled(n, taken) {
			p.code = append(p.code, with(opBrIf, p.depth(taken)))
		} else {
			p.open(opIf, nil)
			p.tree(taken)
			p.close()
		}
		p.branch(n, other)
	}
}
