package elastic

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/figures/surface"
)

// sweeps holds the boxes that a body's parts pass through if they move as guessed.
type sweeps struct {
	guess    []geom.Vec3
	vertices []geom.Box
	faces    []geom.Box
	clusters []geom.Box
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// meets reports whether two bodies, or one with itself, are kept apart.
func (b *Body) meets(other *Body) bool {
	if b == other {
		return b.SelfCollision
	}
	return (b.SelfCollision || b.SoftCollision || other.SelfCollision || other.SoftCollision) && b.Layers&other.Mask != 0 && other.Layers&b.Mask != 0
}

// sweep fits the boxes. Taking away a motion that all share keeps them small in free fall.
func (b *Body) sweep(common geom.Vec3, margin float64) {
	s := &b.sweeps
	s.vertices, s.faces, s.clusters = resized(s.vertices, len(b.Rest)), resized(s.faces, len(b.faces)), resized(s.clusters, len(b.clusters))
	for i, p := range b.Positions {
		end := p.Add(s.guess[i].Sub(common))
		s.vertices[i] = geom.Box{Min: p.Min(end), Max: p.Max(end)}.Grown(margin)
	}
	for i := len(b.clusters) - 1; i >= 0; i-- {
		c := &b.clusters[i]
		if !c.leaf() {
			s.clusters[i] = s.clusters[i+1].Union(s.clusters[c.second])
			continue
		}
		s.clusters[i] = geom.EmptyBox()
		for _, f := range c.faces {
			corners := &b.faces[f].corners
			if s.faces[f] = geom.EmptyBox(); !b.damage.face(int(f)) {
				s.faces[f] = s.vertices[corners[0]].Union(s.vertices[corners[1]]).Union(s.vertices[corners[2]])
				s.clusters[i] = s.clusters[i].Union(s.faces[f])
			}
		}
	}
}

func overlap(a, b *geom.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

// A mutualFinder finds the contacts of soft bodies with themselves and each other.
type mutualFinder struct {
	pairs []leafPair
	found [][]contact // for each block of pairs
	// With missedOnly it finds only the pairs that the guessed motion takes well into each other.
	missedOnly bool
	findBlock  func(worker, block int)
}

type leafPair struct {
	a, b         *Body
	leafA, leafB int32
}

const pairsPerBlock = 32

func (m *mutualFinder) appendContacts(dst []contact, team *jobs.Team, bodies []*Body, missedOnly bool) []contact {
	var common geom.Vec3
	var count, thickest float64
	for _, b := range bodies {
		for _, move := range b.sweeps.guess {
			common = common.Add(move)
		}
		count, thickest = count+float64(len(b.Rest)), max(thickest, b.Thickness)
	}
	for _, b := range bodies {
		b.sweep(common.Scale(1/count), thickest*(1+mutualSlack)/2)
	}
	m.pairs, m.missedOnly = m.pairs[:0], missedOnly
	for i, a := range bodies {
		for _, b := range bodies[i:] {
			if a.meets(b) {
				m.descend(a, b, 0, 0)
			}
		}
	}

	blocks := (len(m.pairs) + pairsPerBlock - 1) / pairsPerBlock
	for len(m.found) < blocks {
		m.found = append(m.found, nil)
	}
	if m.findBlock == nil {
		m.findBlock = func(_, block int) {
			m.found[block] = m.found[block][:0]
			for _, pair := range m.pairs[block*pairsPerBlock : min((block+1)*pairsPerBlock, len(m.pairs))] {
				m.found[block] = m.appendPair(m.found[block], pair)
			}
		}
	}
	team.Do(blocks, m.findBlock)
	for _, found := range m.found[:blocks] {
		dst = append(dst, found...)
	}
	return dst
}

func (m *mutualFinder) descend(a, b *Body, i, j int32) {
	if !overlap(&a.sweeps.clusters[i], &b.sweeps.clusters[j]) {
		return
	}
	first, second := &a.clusters[i], &b.clusters[j]
	switch {
	case first.leaf() && second.leaf():
		m.pairs = append(m.pairs, leafPair{a, b, i, j})
	case a == b && i == j:
		m.descend(a, a, i+1, i+1)
		m.descend(a, a, i+1, first.second)
		m.descend(a, a, first.second, first.second)
	case second.leaf() || !first.leaf() && first.second-i >= second.second-j:
		m.descend(a, b, i+1, j)
		m.descend(a, b, first.second, j)
	default:
		m.descend(a, b, i, j+1)
		m.descend(a, b, i, second.second)
	}
}

func (m *mutualFinder) appendPair(dst []contact, pair leafPair) []contact {
	a, b := pair.a, pair.b
	for at, i := range a.clusters[pair.leafA].faces {
		box := &a.sweeps.faces[i]
		if !overlap(box, &b.sweeps.clusters[pair.leafB]) {
			continue
		}
		others := b.clusters[pair.leafB].faces
		if a == b && pair.leafA == pair.leafB {
			others = others[at+1:]
		}
		for _, j := range others {
			if overlap(box, &b.sweeps.faces[j]) {
				dst = m.appendCorners(dst, a, b, i, j)
				dst = m.appendCorners(dst, b, a, j, i)
				dst = m.appendEdges(dst, a, b, i, j)
			}
		}
	}
	return dst
}

// appendCorners tests the vertices that face i of a owns against face j of b.
func (m *mutualFinder) appendCorners(dst []contact, a, b *Body, i, j int32) []contact {
	ours, theirs := &a.faces[i], &b.faces[j]
	if ours.owned&7 == 0 || theirs.isSegment() {
		return dst
	}
	for k, v := range ours.corners {
		if ours.ownsCorner(k) && (a != b || !slices.Contains(theirs.corners[:], v)) && overlap(&a.sweeps.vertices[v], &b.sweeps.faces[j]) {
			dst = m.appendFeatures(dst, &features{a, b, [3]int32{v, v, v}, theirs.corners})
		}
	}
	return dst
}

func (m *mutualFinder) appendEdges(dst []contact, a, b *Body, i, j int32) []contact {
	ours, theirs := &a.faces[i], &b.faces[j]
	for k := range 3 {
		if !ours.ownsEdge(k) {
			continue
		}
		first := ours.edge(k)
		for l := range 3 {
			if !theirs.ownsEdge(l) {
				continue
			}
			second := theirs.edge(l)
			if a == b && (first[0] == second[0] || first[0] == second[1] || first[1] == second[0] || first[1] == second[1]) {
				continue
			}
			if edgesOverlap(&a.sweeps.vertices[first[0]], &a.sweeps.vertices[first[1]], &b.sweeps.vertices[second[0]], &b.sweeps.vertices[second[1]]) {
				dst = m.appendFeatures(dst, &features{a, b, first, second})
			}
		}
	}
	return dst
}

// edgesOverlap reports whether the box about a and b overlaps that about c and d.
func edgesOverlap(a, b, c, d *geom.Box) bool {
	below := func(a, b, c, d float64) bool { return a < c && a < d && b < c && b < d }
	return !below(a.Max.X, b.Max.X, c.Min.X, d.Min.X) && !below(c.Max.X, d.Max.X, a.Min.X, b.Min.X) &&
		!below(a.Max.Z, b.Max.Z, c.Min.Z, d.Min.Z) && !below(c.Max.Z, d.Max.Z, a.Min.Z, b.Min.Z) &&
		!below(a.Max.Y, b.Max.Y, c.Min.Y, d.Min.Y) && !below(c.Max.Y, d.Max.Y, a.Min.Y, b.Min.Y)
}

// features are a vertex and a triangle, or two edges. Corners are repeated to make up three.
type features struct {
	a, b         *Body
	ours, theirs [3]int32
}

// nearest returns the vector between the features' nearest points, towards ours,
// and the weights of the second corner of ours and the last two of theirs.
func (f *features) nearest(ours, theirs *[3]geom.Vec3) (apart geom.Vec3, t, u, v float64) {
	if f.ours[0] == f.ours[1] {
		point, u, v := surface.NearestOnTriangle(ours[0], theirs[0], theirs[1], theirs[2])
		return ours[0].Sub(point), 0, u, v
	}
	first, second := geom.Segment{A: ours[0], B: ours[1]}, geom.Segment{A: theirs[0], B: theirs[1]}
	p, q := first.ClosestPoints(second)
	share := func(s geom.Segment, point geom.Vec3) float64 {
		if square := s.A.DistSq(s.B); square > 0 {
			return point.Sub(s.A).Dot(s.B.Sub(s.A)) / square
		}
		return 0
	}
	return p.Sub(q), share(first, p), share(second, q), 0
}

func pick(values []geom.Vec3, at [3]int32) [3]geom.Vec3 {
	return [3]geom.Vec3{values[at[0]], values[at[1]], values[at[2]]}
}

// staysApart is a quick test that two features keep a distance all along their moves, by the line
// between their middles. It settles nearly all neighbours in a smooth sheet, whose boxes overlap.
func staysApart(ours, theirs, ourMoves, theirMoves *[3]geom.Vec3, distance float64) bool {
	line := theirs[0].Sub(ours[0]).Add(theirs[1].Sub(ours[1]))
	if theirs[2] != theirs[1] {
		line = line.Add(theirs[2].Sub(ours[0]))
	}
	least := distance * line.Len()
	for k := range 2 { // Ours is a point or an edge.
		for l := range theirs {
			start := theirs[l].Sub(ours[k]).Dot(line)
			if start <= least || start+theirMoves[l].Sub(ourMoves[k]).Dot(line) <= least {
				return false
			}
		}
	}
	return true
}

// mutualSlack is how near, in thicknesses, the guessed motion must bring two features for them to get a contact.
const mutualSlack = 0.5

func (m *mutualFinder) appendFeatures(dst []contact, f *features) []contact {
	a, b := f.a, f.b
	thickness := max(a.Thickness, b.Thickness)
	ours, theirs := pick(a.Positions, f.ours), pick(b.Positions, f.theirs)
	ourMoves, theirMoves := pick(a.sweeps.guess, f.ours), pick(b.sweeps.guess, f.theirs)

	if staysApart(&ours, &theirs, &ourMoves, &theirMoves, thickness*(1+mutualSlack)) {
		return dst
	}

	var normal geom.Vec3
	var t, u, v, distance, least float64
	approach(thickness, func(when float64) (gap, closing float64) {
		p, q := ours, theirs
		for k := 0; k < 3 && when > 0; k++ {
			p[k], q[k] = p[k].AddScaled(ourMoves[k], when), q[k].AddScaled(theirMoves[k], when)
		}
		apart, newT, newU, newV := f.nearest(&p, &q)
		length := apart.Len()
		if when == 0 {
			distance = length
		}
		if length == 0 || when > 0 && apart.Dot(normal) < 0 {
			return 0, 0
		}
		normal, t, u, v = apart.Scale(1/length), newT, newU, newV
		closing = max(theirMoves[0].Dot(normal), theirMoves[1].Dot(normal), theirMoves[2].Dot(normal)) -
			min(ourMoves[0].Dot(normal), ourMoves[1].Dot(normal))
		least = length - float64(max(closing, 0)*(1-when))
		return length - thickness, closing
	})
	if normal == (geom.Vec3{}) || least > thickness*(1+mutualSlack) {
		return dst
	}
	if a == b {
		// Parts that are close at rest need only keep half of that distance.
		ours, theirs = pick(a.Rest, f.ours), pick(a.Rest, f.theirs)
		apart, _, _, _ := f.nearest(&ours, &theirs)
		if thickness = min(thickness, apart.Len()/2); least > thickness*(1+mutualSlack) {
			return dst
		}
	}

	c := contact{a: blendSite(a, f.ours, t, 0), b: blendSite(b, f.theirs, u, v), normal: normal, friction: sqrt(a.Friction * b.Friction)}
	fromPlane := c.a.blend(a.Positions).Sub(c.b.blend(b.Positions)).Dot(normal)
	if passesBy(fromPlane, distance, thickness) || !c.a.movable() && !c.b.movable() {
		return dst
	}
	c.gap = shellGap(fromPlane, distance, thickness)
	opened := c.a.blend(a.sweeps.guess).Sub(c.b.blend(b.sweeps.guess)).Dot(normal)
	if m.missedOnly && max(c.gap, 0)+opened > -thickness/4 {
		return dst
	}
	return append(dst, c)
}
