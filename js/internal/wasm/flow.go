package wasm

import "slices"

// A node is straight code, but for blocks of its own that nothing branches out of. With no next it
// returns. With two it leaves a condition, and takes the first if that is true. With a table it leaves an index.
type node struct {
	code  []instruction
	next  []*node
	table []*node
	// places are the values of the function's parameter that resume it here.
	places []int

	order     int // in reverse postorder, from 1
	previous  []*node
	dominator *node
	// loop is the head of the innermost loop that the node is in, and which it does not head itself.
	loop  *node
	heads bool
}

// A graph is the flow of one function.
type graph struct {
	root  *node
	nodes []*node // in reverse postorder
}

var jump = []instruction{some(opI32Const), with(opLocalSet, pcLocal), some(opBr)}

// flowOf reads the loop and the jump table that Go compiles a function to. It fails on one that has none, or whose loops have several entries.
func flowOf(f *function, p *places) (*graph, bool) {
	code := f.code
	if starts(code, bare(opLoop), bare(opBlock)) {
		code = code[1 : len(code)-2]
	} else if len(code) > 0 {
		code = code[:len(code)-1]
	}
	count := slices.IndexFunc(code, func(in instruction) bool { return in.op != opBlock })
	if count <= 0 || !starts(code[count:], with(opLocalGet, pcLocal), bare(opBrTable), bare(opEnd)) {
		return nil, false
	}
	segmentOf := code[count+1].depths
	segments := make([]*node, count+1)
	for i := range segments {
		segments[i] = &node{}
	}
	segments[count].code = []instruction{bare(opUnreachable)}
	target := func(place int64) *node { return segments[segmentOf[min(int(place), len(segmentOf)-1)]] }

	segment, depth, n := 0, 0, segments[0]
	// finish ends the current node. What follows a return or a jump is kept in a node that nothing reaches.
	finish := func(next ...*node) { n.next, n = next, &node{} }
	for code = code[count+3:]; len(code) > 0; {
		used := 1
		switch in := code[0]; {
		case depth == 0 && in.op == opEnd:
			segment++
			finish(segments[segment])
			n = segments[segment]
		case depth == 0 && starts(code, jump...):
			finish(target(in.n))
			used = len(jump)
		case depth == 0 && in.op == opIf && starts(code[1:], jump...) && code[4].op == opEnd:
			rest := &node{}
			finish(target(code[1].n), rest)
			n, used = rest, len(jump)+2
		case (in.op == opBr || in.op == opBrIf) && int(in.n) >= depth, in.op == opBrTable:
			return nil, false
		default:
			n.code = append(n.code, in)
			if in.op.opens() {
				depth++
			} else if in.op == opEnd {
				depth--
			}
			if depth == 0 && (in.op == opReturn || in.op == opUnreachable) {
				finish()
			}
		}
		code = code[used:]
	}
	finish(segments[count])

	entry := &node{next: segments[:1]}
	g := &graph{root: &node{next: []*node{entry}}}
	for place, segment := range segmentOf {
		if renumbered, ok := p.resumed[place]; ok && segment > 0 {
			segments[segment].places = append(segments[segment].places, renumbered)
		} else if segment == 0 && p.kept {
			entry.places = append(entry.places, place)
		}
	}
	// Where nothing but recovery from a panic leads, that is another entry.
	g.analyse()
	if at := target(int64(p.recovery)); p.recovery > 0 && at.order == 0 {
		g.root.next = append(g.root.next, at)
	}
	if !g.analyse() {
		return nil, false
	}
	g.addResumption(f, entry)
	return g, g.analyse()
}

// past returns the first node from n on that does anything.
func past(n *node) *node {
	for hops := 0; len(n.code) == 0 && n.places == nil && len(n.next) == 1 && hops < 64; hops++ {
		n = n.next[0]
	}
	return n
}

// analyse orders the nodes and finds their dominators and loops. It reports whether each loop has one entry.
func (g *graph) analyse() bool {
	seen := map[*node]bool{}
	g.nodes = nil
	var visit func(n *node)
	visit = func(n *node) {
		seen[n], n.previous, n.dominator, n.loop, n.heads = true, nil, nil, nil, false
		for i := range n.next {
			if n.table == nil {
				n.next[i] = past(n.next[i])
			}
			if !seen[n.next[i]] {
				visit(n.next[i])
			}
		}
		g.nodes = append(g.nodes, n)
	}
	visit(g.root)
	slices.Reverse(g.nodes)
	for i, n := range g.nodes {
		n.order = i + 1
		for _, next := range n.next {
			next.previous = append(next.previous, n)
		}
	}
	// Where every loop has one entry, the forward edges alone decide the dominators.
	for _, n := range g.nodes {
		for _, from := range n.previous {
			if from.order < n.order {
				n.dominator = commonDominator(n.dominator, from)
			}
		}
	}
	for _, head := range slices.Backward(g.nodes) {
		for _, from := range head.previous {
			if from.order >= head.order {
				if commonDominator(head, from) != head {
					return false
				}
				head.heads = true
				claim(from, head)
			}
		}
	}
	return true
}

func commonDominator(a, b *node) *node {
	for a != nil && a != b {
		if a.order > b.order {
			a = a.dominator
		} else {
			b = b.dominator
		}
	}
	return b
}

// claim puts n in the loop of head, with all that leads to it from there. Inner loops have been found.
func claim(n, head *node) {
	for n != head && n.loop != nil {
		n = n.loop
	}
	if n == head {
		return
	}
	n.loop = head
	for _, from := range n.previous {
		claim(from, head)
	}
}

// addResumption leads each value of the parameter to its node. WebAssembly cannot jump into a loop,
// so each loop on the way gets a new head, which looks at a variable that is zero unless resuming.
func (g *graph) addResumption(f *function, entry *node) {
	// routes holds, for each loop and for the function (nil), where each place goes next.
	routes := map[*node]map[int]*node{nil: {}}
	newHeads := map[*node]*node{}
	resuming := -1
	for _, n := range g.nodes {
		loop := n.loop
		if n.heads {
			loop = n
		}
		if n.places == nil {
			continue
		}
		if loop != nil {
			if resuming < 0 {
				resuming = f.local(i32)
			}
			n.code = append([]instruction{zero, with(opLocalSet, resuming)}, n.code...)
		}
		for to := n; ; to, loop = newHeads[loop], loop.loop {
			if routes[loop] == nil {
				routes[loop], newHeads[loop] = map[int]*node{}, &node{}
			}
			for _, place := range n.places {
				routes[loop][place] = to
			}
			if loop == nil {
				break
			}
		}
	}
	for _, n := range g.nodes {
		for i, next := range n.next {
			if newHeads[next] != nil {
				n.next[i] = newHeads[next]
			}
		}
	}
	doors := map[*node]*node{}
	for head, n := range newHeads {
		n.code, n.next = []instruction{with(opLocalGet, resuming)}, []*node{dispatch(resuming, routes[head]), head}
		doors[n] = &node{code: []instruction{with(opLocalGet, pcLocal), with(opLocalSet, resuming)}, next: []*node{n}}
	}
	for place, to := range routes[nil] {
		if doors[to] != nil {
			routes[nil][place] = doors[to]
		}
	}
	g.root = entry
	if len(routes[nil]) > 0 {
		if resumption := dispatch(pcLocal, routes[nil]); resumption != entry {
			g.root = &node{code: []instruction{with(opLocalGet, pcLocal)}, next: []*node{resumption, entry}}
		}
	}
	for _, n := range g.nodes {
		n.places = nil
	}
}

// dispatch returns a node that goes where routes say for the value of a variable.
func dispatch(variable int, routes map[int]*node) *node {
	low, high := placeMask, 0
	for place := range routes {
		low, high = min(low, place), max(high, place)
	}
	n := &node{}
	for place := low; place <= high; place++ {
		to := routes[place]
		if to == nil {
			to = n.table[len(n.table)-1]
		} else if !slices.Contains(n.next, to) {
			n.next = append(n.next, to)
		}
		n.table = append(n.table, to)
	}
	if len(n.next) == 1 {
		return n.next[0]
	}
	// The last entry is the default, which stands for the whole of its run.
	for len(n.table) > 1 && n.table[len(n.table)-2] == n.table[len(n.table)-1] {
		n.table = n.table[:len(n.table)-1]
	}
	n.code = []instruction{with(opLocalGet, variable)}
	if low > 0 {
		n.code = append(n.code, with(opI32Const, low), bare(opI32Sub))
	}
	return n
}
