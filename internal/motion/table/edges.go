package table

import "iter"

// End is twice the slot of an edge, plus 0 for its side A or 1 for B.
type End int32

// Slot returns the edge.
func (e End) Slot() int32 { return int32(e >> 1) }

// Side returns 0 or 1.
func (e End) Side() int { return int(e & 1) }

// Edges lists, round each body, the things that tie it to another: pairs, joints or the like.
// Linking and unlinking take constant time, however many meet at one body.
type Edges struct {
	heads   []head
	entries [][2]entry
}

type head struct {
	first  End
	degree int32
}

type entry struct {
	previous, next End
	other          int32
}

// Link makes a slot other than 0 an edge between two bodies.
func (g *Edges) Link(slot, a, b int32) {
	Extend(&g.entries, slot)
	Extend(&g.heads, max(a, b))
	bodies := [2]int32{a, b}
	for side, body := range bodies {
		e, h := End(slot<<1)+End(side), &g.heads[body]
		g.entries[slot][side] = entry{next: h.first, other: bodies[1-side]}
		g.entries[h.first.Slot()][h.first.Side()].previous = e
		h.first = e
		h.degree++
	}
}

// Unlink undoes Link.
func (g *Edges) Unlink(slot int32) {
	for side := range 2 {
		own, h := g.entries[slot][side], &g.heads[g.entries[slot][1-side].other]
		g.entries[own.next.Slot()][own.next.Side()].previous = own.previous
		if own.previous == 0 {
			h.first = own.next
		} else {
			g.entries[own.previous.Slot()][own.previous.Side()].next = own.next
		}
		h.degree--
	}
}

// Reserve makes room for a number of edges.
func (g *Edges) Reserve(edges int) { Reserve(&g.entries, edges) }

func (g *Edges) headOf(body int32) head {
	if int(body) < len(g.heads) {
		return g.heads[body]
	}
	return head{}
}

// Degree returns the number of a body's edges.
func (g *Edges) Degree(body int32) int { return int(g.headOf(body).degree) }

// First returns a body's side of one of its edges, or 0 if it has none.
func (g *Edges) First(body int32) End { return g.headOf(body).first }

// Other returns the body at the far end.
func (g *Edges) Other(e End) int32 { return g.entries[e.Slot()][e.Side()].other }

// Bodies returns what an edge links.
func (g *Edges) Bodies(slot int32) (a, b int32) {
	return g.entries[slot][1].other, g.entries[slot][0].other
}

// Of yields a body's side of each of its edges, in no fixed order. The edge just yielded may be unlinked.
func (g *Edges) Of(body int32) iter.Seq[End] {
	return func(yield func(End) bool) {
		for e := g.First(body); e != 0; {
			next := g.entries[e.Slot()][e.Side()].next
			if !yield(e) {
				return
			}
			e = next
		}
	}
}

// Fetch brings some bodies' lists into the cache. It steps through several at a time, so that their reads from memory overlap.
func (g *Edges) Fetch(bodies []int32) {
	const together, most = 16, 32
	for len(bodies) > 0 && len(g.entries) > 0 {
		var ends [together]End
		count := min(len(bodies), together)
		for i, body := range bodies[:count] {
			ends[i] = g.First(body)
		}
		bodies = bodies[count:]
		for round, all := 0, End(1); round < most && all != 0; round++ {
			all = 0
			for i, e := range &ends {
				ends[i] = g.entries[e.Slot()][e.Side()].next
				all |= e
			}
		}
	}
}

// Between yields the edges between two bodies, from the list of the one that has fewer.
func (g *Edges) Between(a, b int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		from, to := a, b
		if g.Degree(b) < g.Degree(a) {
			from, to = b, a
		}
		for e := g.First(from); e != 0; {
			own := g.entries[e.Slot()][e.Side()]
			if own.other == to && !yield(e.Slot()) {
				return
			}
			e = own.next
		}
	}
}
