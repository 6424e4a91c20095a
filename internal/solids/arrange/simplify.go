package arrange

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Every edge that crosses a cut leaves a vertex, though it be only the diagonal of a
// flat face. Left in, those would multiply with each boolean that follows.

// simplify removes the seam vertices that lie within a flat face or a straight edge.
func (t *tidier) simplify(seam []int32) {
	queued := make([]bool, len(t.positions))
	// New vertices go first, so that the input's outlast them.
	pending := slices.Clone(seam)
	for _, v := range pending {
		queued[v] = true
	}
	var ring []spoke
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending, queued[v] = pending[:len(pending)-1], false
		if !t.mayBeFlat(v) {
			continue
		}
		ring = append(ring[:0], t.spokes(v)...)
		if !sortRing(ring) || !t.dissolve(v, ring) {
			continue
		}
		for _, s := range ring {
			if t.roles[s.from] == onSeam && !queued[s.from] {
				pending, queued[s.from] = append(pending, s.from), true
			}
		}
	}
}

// mayBeFlat reports whether the faces at v lie in one or two planes.
func (t *tidier) mayBeFlat(v int32) bool {
	var sources [2]int32
	var normals [2]geom.Vec3
	count := 0
	spokes := t.spokes(v)
next:
	for _, s := range spokes {
		source := t.kept[s.face].source
		if slices.Contains(sources[:count], source) {
			continue
		}
		normal := t.sourceNormal(source)
		for _, other := range normals[:count] {
			if parallel(normal, other) {
				continue next
			}
		}
		if count == len(sources) {
			return false
		}
		sources[count], normals[count] = source, normal
		count++
	}
	return len(spokes) >= 3
}

// sourceNormal returns that of an input triangle, which is surer than those of its parts.
func (t *tidier) sourceNormal(source int32) geom.Vec3 {
	side, own := t.locate(source)
	v, c := t.operands[side].vertices, &t.operands[side].triangles[own]
	return v[c[1]].Sub(v[c[0]]).Cross(v[c[2]].Sub(v[c[0]]))
}

func parallel(m, n geom.Vec3) bool { return m.Cross(n).LenSq() <= 1e-16*m.LenSq()*n.LenSq() }

// sortRing puts spokes in order round their vertex, and reports whether they make one plain ring.
func sortRing(ring []spoke) bool {
	for i := range ring {
		found := none
		for j := range ring {
			if ring[j].from == ring[i].to {
				if found != none {
					return false
				}
				found = j
			}
		}
		if i == len(ring)-1 {
			return found == 0
		}
		if found <= i {
			return false
		}
		ring[i+1], ring[found] = ring[found], ring[i+1]
	}
	return false
}

// dissolve merges v into a neighbour, if that changes neither the shape nor the look.
func (t *tidier) dissolve(v int32, ring []spoke) bool {
	var buffer [3]int
	creases := buffer[:0]
	for i, s := range ring {
		f, g := &t.kept[ring[(i+len(ring)-1)%len(ring)].face], &t.kept[s.face]
		if f.source != g.source && (!parallel(t.sourceNormal(f.source), t.sourceNormal(g.source)) || !t.looks.continues(f, g)) {
			if creases = append(creases, i); len(creases) > 2 {
				return false
			}
		}
	}
	switch len(creases) {
	case 1:
		return false
	case 2:
		if !withinLine(t.positions[v], t.positions[ring[creases[0]].from], t.positions[ring[creases[1]].from], t.tolerance) {
			return false
		}
	}
	best, bestShape := none, 0.0
	for i := range ring {
		if len(creases) == 2 && i != creases[0] && i != creases[1] {
			continue
		}
		if shape := t.worstShape(v, ring, ring[i].from); shape > bestShape && t.keepsEdgesApart(ring, i) {
			best, bestShape = i, shape
		}
	}
	if best == none {
		return false
	}
	for _, s := range ring {
		t.removed[s.face] = true
	}
	for _, s := range ring {
		t.replace(s.face, v, ring[best].from)
	}
	return true
}

// worstShape returns the least ratio of height to length among the faces left by moving
// v to target, or zero if one would turn over, lose its area or leave its plane.
func (t *tidier) worstShape(v int32, ring []spoke, target int32) float64 {
	worst := math.Inf(1)
	for _, s := range ring {
		if s.from == target || s.to == target {
			continue
		}
		before, after := t.at([3]int32{v, s.from, s.to}), t.at([3]int32{target, s.from, s.to})
		was, now := normalOf(&before), normalOf(&after)
		larger := was
		if now.LenSq() > was.LenSq() {
			larger = now
		}
		_, lengthSq := longestEdge(&after)
		area := now.Len()
		if t.outward(&t.kept[s.face]).Dot(now) <= 0 || area <= 4*t.tolerance*math.Sqrt(lengthSq) || offPlane(larger, before[0].Sub(after[0]), t.tolerance) {
			return 0
		}
		worst = min(worst, area/lengthSq)
	}
	return worst
}

// outward returns a normal of the face's plane, which is sure even if the face is a sliver.
func (t *tidier) outward(f *face) geom.Vec3 {
	if f.flipped {
		return t.sourceNormal(f.source).Neg()
	}
	return t.sourceNormal(f.source)
}

func offPlane(normal, move geom.Vec3, tolerance float64) bool {
	return math.Abs(normal.Dot(move)) > tolerance*normal.Len()
}

// keepsEdgesApart reports whether the edges that the ring's vertex i would gain are all new.
func (t *tidier) keepsEdgesApart(ring []spoke, i int) bool {
	target := ring[i].from
	for step := 2; step < len(ring)-1; step++ {
		known, other := ring[(i+step)%len(ring)].from, target
		if t.roles[known] == far {
			known, other = other, known
		}
		if t.roles[known] == far || slices.ContainsFunc(t.spokes(known), func(s spoke) bool { return s.from == other }) {
			return false
		}
	}
	return true
}
