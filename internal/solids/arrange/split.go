package arrange

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// splitter triangulates one triangle with its contacts as edges. It differs from a
// polygon triangulator in that its points are exact constructions, and its segments
// may cross. Every decision that the topology rests on is exact; the rounded
// positions only choose among valid triangulations, favouring Delaunay's.
type splitter struct {
	*points
	view  view
	nodes []node
	links []link  // half-edges; e^1 is the twin of e
	local []int32 // for each point, one more than its node
	// segments are the ends of the contacts, for crossings to be made from.
	segments [][2]int32

	pending, renewed []int32
	recent           int32 // an inner half-edge near the last point added
	random           uint32
}

type node struct {
	at    geom.Vec2
	id    int32
	out   int32 // a half-edge that starts here
	edges edgeSet
}

type link struct {
	from, next int32
	segment    int32 // one more than the segment that runs along it, or zero
	face       int32 // outside, unnumbered, or the number it was given
}

const (
	outside    = -2
	unnumbered = -1
)

func (s *splitter) begin(corners [3]int32, v view) {
	for i := range s.nodes {
		s.local[s.nodes[i].id] = 0
	}
	s.view, s.recent, s.random = v, 0, 1
	s.nodes, s.links, s.segments = s.nodes[:0], s.links[:0], s.segments[:0]
	for k := range int32(3) {
		s.nodes[s.newNode(corners[k], cornerEdges[k])].out = 2 * k
		s.links = append(s.links,
			link{from: k, next: (2*k + 2) % 6, face: unnumbered},
			link{from: (k + 1) % 3, next: (2*k + 5) % 6, face: outside})
	}
}

func (s *splitter) newNode(id int32, edges edgeSet) int32 {
	if missing := len(s.positions) - len(s.local); missing > 0 {
		s.local = append(s.local, make([]int32, missing)...)
	}
	s.nodes = append(s.nodes, node{at: s.view.project(&s.positions[id]), id: id, edges: edges})
	s.local[id] = int32(len(s.nodes))
	return int32(len(s.nodes) - 1)
}

// newEdge returns a half-edge from a to b, to be put in faces by the caller.
func (s *splitter) newEdge(a, b int32) int32 {
	s.links = append(s.links, link{from: a, face: unnumbered}, link{from: b, face: unnumbered})
	return int32(len(s.links) - 2)
}

func (s *splitter) to(e int32) int32   { return s.links[e^1].from }
func (s *splitter) next(e int32) int32 { return s.links[e].next }

// apex returns the node across the face from e.
func (s *splitter) apex(e int32) int32 { return s.to(s.next(e)) }

func (s *splitter) close(a, b, c int32) {
	s.links[a].next, s.links[b].next, s.links[c].next = b, c, a
}

func (s *splitter) turn(a, b, c int32) int {
	p, q, r := &s.nodes[a], &s.nodes[b], &s.nodes[c]
	if p.edges&q.edges&r.edges != 0 || a == c || b == c {
		return 0
	}
	if turn := s.roughTurn(p.at, q.at, r.at); turn != 0 {
		return turn
	}
	if s.onOneCut([3]int32{p.id, q.id, r.id}, [3]int32{s.nodes[0].id, s.nodes[1].id, s.nodes[2].id}) {
		return 0
	}
	return s.exactTurn(p.id, q.id, r.id, s.view)
}

// insert adds a point of the triangle, unless it is there.
func (s *splitter) insert(id int32, edges edgeSet) {
	if int(id) < len(s.local) && s.local[id] != 0 {
		return
	}
	n := s.newNode(id, edges)
	if e, onEdge := s.locate(n); onEdge {
		s.splitEdge(e, n)
	} else {
		s.splitFace(e, n)
	}
}

// locate walks to the face that holds a node, and returns the half-edge that it is
// on if there is one. Trying the exits in a shuffled order keeps it from circling.
func (s *splitter) locate(n int32) (e int32, onEdge bool) {
	e = s.recent
walk:
	for {
		s.random = s.random*1664525 + 1013904223
		for range s.random >> 16 % 3 {
			e = s.next(e)
		}
		on := int32(none)
		for range 3 {
			switch s.turn(s.links[e].from, s.to(e), n) {
			case -1:
				e ^= 1
				continue walk
			case 0:
				on = e
			}
			e = s.next(e)
		}
		if on != none {
			return on, true
		}
		return e, false
	}
}

func (s *splitter) splitFace(ab, n int32) {
	bc := s.next(ab)
	ca := s.next(bc)
	na, nb, nc := s.newEdge(n, s.links[ab].from), s.newEdge(n, s.links[bc].from), s.newEdge(n, s.links[ca].from)
	s.close(na, ab, nb^1)
	s.close(nb, bc, nc^1)
	s.close(nc, ca, na^1)
	s.nodes[n].out, s.recent = na, na
	s.improve(append(s.pending[:0], ab, bc, ca))
}

// splitEdge puts n on an inner half-edge from a to b, which then ends at n.
func (s *splitter) splitEdge(an, n int32) {
	na, b := an^1, s.to(an)
	bc, ad := s.next(an), s.next(na)
	ca := s.next(bc)
	onRim := s.links[na].face == outside
	intoB := bc
	for onRim && s.next(intoB^1) != na {
		intoB = s.next(intoB ^ 1)
	}
	nb, nc := s.newEdge(n, b), s.newEdge(n, s.links[ca].from)
	s.links[nb].segment, s.links[nb^1].segment = s.links[an].segment, s.links[an].segment
	s.links[na].from = n
	s.nodes[b].out, s.nodes[n].out, s.recent = bc, nb, nb
	s.close(an, nc, ca)
	s.close(nb, bc, nc^1)
	if onRim {
		s.links[nb^1].face, s.links[nb^1].next, s.links[intoB^1].next = outside, na, nb^1
		s.improve(append(s.pending[:0], bc, ca))
		return
	}
	db := s.next(ad)
	nd := s.newEdge(n, s.links[db].from)
	s.close(na, ad, nd^1)
	s.close(nd, db, nb^1)
	s.improve(append(s.pending[:0], bc, ca, ad, db))
}

// improve flips edges that face a new node. Each flip adds an edge to that node, so it ends.
func (s *splitter) improve(pending []int32) {
	for len(pending) > 0 {
		e := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if s.wantsFlip(e) {
			beyond := s.next(e ^ 1)
			pending = append(pending, beyond, s.next(beyond))
			s.flip(e)
		}
	}
	s.pending = pending
}

func (s *splitter) wantsFlip(e int32) bool {
	if s.links[e].segment != 0 || s.links[e^1].face == outside {
		return false
	}
	a, b := s.nodes[s.links[e].from].at, s.nodes[s.to(e)].at
	c, d := s.nodes[s.apex(e)].at, s.nodes[s.apex(e^1)].at
	// The angles at c and d add up to more than a half turn if the sine of the sum is negative.
	ca, cb, da, db := a.Sub(c), b.Sub(c), a.Sub(d), b.Sub(d)
	first, second := float64(ca.Cross(cb)*db.Dot(da)), float64(ca.Dot(cb)*db.Cross(da))
	return first+second < -1e-9*(math.Abs(first)+math.Abs(second)) && s.canFlip(e)
}

func (s *splitter) canFlip(e int32) bool {
	c, d := s.apex(e), s.apex(e^1)
	return s.turn(c, d, s.to(e)) > 0 && s.turn(d, c, s.links[e].from) > 0
}

// flip turns e into the other diagonal of its two faces.
func (s *splitter) flip(e int32) {
	bc, ad := s.next(e), s.next(e^1)
	ca, db := s.next(bc), s.next(ad)
	s.nodes[s.links[ad].from].out, s.nodes[s.links[bc].from].out = ad, bc
	s.links[e].from, s.links[e^1].from = s.links[db].from, s.links[ca].from
	s.close(e, ca, ad)
	s.close(e^1, db, bc)
}

// connect makes the segment between two inserted points a chain of edges.
func (s *splitter) connect(ends [2]int32) {
	s.segments = append(s.segments, ends)
	s.connectNodes(s.local[ends[0]]-1, s.local[ends[1]]-1, int32(len(s.segments)))
}

func (s *splitter) connectNodes(a, b, segment int32) {
	for a != b {
		e, along := s.leave(a, b)
		if along {
			s.links[e].segment, s.links[e^1].segment = segment, segment
			a = s.to(e)
			continue
		}
		a = s.cross(a, b, e, segment)
	}
}

// cross follows the way from a to b over e, as far as a node or another segment,
// makes edges of that much, and returns the node reached. Each half-edge that it
// crosses runs from its right to its left.
func (s *splitter) cross(a, b, e, segment int32) int32 {
	s.pending = s.pending[:0]
	for s.links[e].segment == 0 {
		s.pending = append(s.pending, e)
		far := s.apex(e ^ 1)
		side := s.turn(a, b, far)
		if side == 0 {
			s.clearWay(a, far, s.pending, segment)
			return far
		}
		if e = s.next(e ^ 1); side < 0 {
			e = s.next(e)
		}
	}
	p, q := s.segments[segment-1], s.segments[s.links[e].segment-1]
	n := s.newNode(s.construct(recipe{kind: crossing, view: s.view, from: [5]int32{p[0], p[1], q[0], q[1]}}), 0)
	s.splitEdge(e, n)
	s.connectNodes(a, n, segment)
	return n
}

// leave returns the edge from a that runs towards b, or else the first that the way crosses.
func (s *splitter) leave(a, b int32) (e int32, along bool) {
	start := s.nodes[a].out
	for e = start; ; {
		if s.to(e) == b {
			return e, true
		}
		if e = s.next(e ^ 1); e == start {
			break
		}
	}
	for ; ; e = s.next(e ^ 1) {
		if s.links[e].face == outside {
			continue
		}
		right := s.turn(a, b, s.to(e))
		if right > 0 {
			continue
		}
		switch left := s.turn(a, b, s.apex(e)); {
		case right == 0 && left > 0:
			return e, true
		case right < 0 && left == 0:
			return s.next(s.next(e)) ^ 1, true
		case right < 0 && left > 0:
			return s.next(e), false
		}
	}
}

// clearWay flips the crossed edges until one joins a and b, and fixes it.
// Some crossed edge can always be flipped (Sloan's method).
func (s *splitter) clearWay(a, b int32, crossed []int32, segment int32) {
	s.renewed = s.renewed[:0]
	for len(crossed) > 0 {
		still := crossed[:0]
		for _, e := range crossed {
			if !s.canFlip(e) {
				still = append(still, e)
				continue
			}
			s.flip(e)
			from, to := s.links[e].from, s.to(e)
			switch {
			case from == a && to == b || from == b && to == a:
				s.links[e].segment, s.links[e^1].segment = segment, segment
			case s.turn(a, b, from)*s.turn(a, b, to) < 0:
				still = append(still, e)
			default:
				s.renewed = append(s.renewed, e)
			}
		}
		crossed = still
	}
	const mostPasses = 8
	for pass, changed := 0, true; changed && pass < mostPasses; pass++ {
		changed = false
		for _, e := range s.renewed {
			if s.wantsFlip(e) {
				s.flip(e)
				changed = true
			}
		}
	}
}
