package arrange

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
)

// tidier mends the result near its seams after rounding. It holds every face that has
// a corner on or beside a seam, so it knows all the faces round such a vertex.
// Faces are never changed: they are removed, and others added.
type tidier struct {
	*arrangement
	looks     *looks
	tolerance float64

	kept    []face
	removed []bool
	first   []int32 // for each point, one more than a corner 3f+k that is there
	sibling []int32 // for each corner, the same for the next at its point

	fan  []spoke
	near []int32
}

func (t *tidier) run(faces []face) []face {
	t.tolerance = weldShare * t.reach
	t.first = make([]int32, len(t.positions))
	t.kept, t.removed = make([]face, 0, len(faces)*5/4), make([]bool, 0, len(faces)*5/4)
	t.sibling = make([]int32, 0, 3*cap(t.kept))
	vertices := t.verticesOf(faces)
	merged := t.weld(vertices)
	var changed []face
	for _, f := range faces {
		before := f.corners
		if len(merged) > 0 {
			for k, v := range before {
				if into, ok := merged[v]; ok {
					f.corners[k] = into
				}
			}
		}
		if f.corners == before {
			t.add(f)
		} else {
			changed = append(changed, f)
		}
	}
	for _, f := range changed {
		t.addUnlessVoid(f)
	}
	t.removeCaps()
	t.simplify(slices.DeleteFunc(vertices, func(v int32) bool { return t.roles[v] != onSeam }))

	faces = faces[:0]
	for i, f := range t.kept {
		if !t.removed[i] {
			faces = append(faces, f)
		}
	}
	return faces
}

// verticesOf returns the vertices on and beside seams that the faces use, in rising order.
func (t *tidier) verticesOf(faces []face) (vertices []int32) {
	used := make([]bool, len(t.positions))
	for i := range faces {
		for _, v := range faces[i].corners {
			used[v] = true
		}
	}
	for v, role := range t.roles {
		if role != far && used[v] {
			vertices = append(vertices, int32(v))
		}
	}
	return vertices
}

// weld maps each vertex that is within the tolerance of others to the lowest of
// them, which is an input vertex if any is.
func (t *tidier) weld(vertices []int32) map[int32]int32 {
	// Sorting along a skew direction keeps apart the points of any likely plane or line.
	// A step of the key is more than the tolerance.
	skew := geom.Vec3{X: 0.3141592653589793, Y: 0.2718281828459045, Z: 0.4142135623730950}.Scale((1 << 29) / t.reach)
	keys := make([]uint64, len(vertices))
	for i, v := range vertices {
		keys[i] = uint64(int64(skew.Dot(t.positions[v])+(1<<30)))<<32 | uint64(i)
	}
	slices.Sort(keys)
	groups := disjoint.New(len(vertices))
	for i, key := range keys {
		for _, other := range keys[i+1:] {
			if other>>32 > key>>32+1 {
				break
			}
			if a, b := int32(uint32(key)), int32(uint32(other)); t.positions[vertices[a]].Dist(t.positions[vertices[b]]) <= t.tolerance {
				groups.Unite(a, b)
			}
		}
	}
	merged := map[int32]int32{}
	for i, v := range vertices {
		if root := groups.Root(int32(i)); int(root) != i {
			merged[v], t.roles[vertices[root]] = vertices[root], onSeam
		}
	}
	return merged
}

func (t *tidier) add(f face) {
	for _, v := range f.corners {
		t.sibling = append(t.sibling, t.first[v])
		t.first[v] = int32(len(t.sibling))
	}
	t.kept, t.removed = append(t.kept, f), append(t.removed, false)
}

// addUnlessVoid drops a face that repeats a vertex, and cancels one against its opposite.
func (t *tidier) addUnlessVoid(f face) {
	a, b, c := f.corners[0], f.corners[1], f.corners[2]
	if a == b || b == c || c == a {
		return
	}
	for a < b || a < c { // the newest vertex has the fewest faces
		a, b, c = b, c, a
	}
	for _, s := range t.spokes(a) {
		if s.from == c && s.to == b {
			t.removed[s.face] = true
			return
		}
	}
	t.add(f)
}

// spoke is a face seen from one corner: its other two, counter-clockwise.
type spoke struct{ face, from, to int32 }

// spokes returns the faces at v, valid until the next call. It unlinks the removed ones.
func (t *tidier) spokes(v int32) []spoke {
	t.fan = t.fan[:0]
	for at := &t.first[v]; *at != 0; {
		corner := *at - 1
		f, k := corner/3, corner%3
		if t.removed[f] {
			*at = t.sibling[corner]
			continue
		}
		t.fan = append(t.fan, spoke{f, t.kept[f].corners[following[k]], t.kept[f].corners[following[k+1]]})
		at = &t.sibling[corner]
	}
	return t.fan
}

// replace swaps a face for one with another vertex at one corner.
func (t *tidier) replace(index, old, vertex int32) {
	f := t.kept[index]
	f.corners[slices.Index(f.corners[:], old)] = vertex
	t.removed[index] = true
	t.addUnlessVoid(f)
}

// capFace has a corner within the tolerance of its longest edge.
type capFace struct {
	face, from, to, apex int32
	lengthSq             float64
}

// longestEdge returns the corner at which a triangle's longest edge starts, and its length squared.
func longestEdge(p *[3]geom.Vec3) (start int, lengthSq float64) {
	for k := range p {
		if d := p[k].DistSq(p[following[k]]); d > lengthSq {
			start, lengthSq = k, d
		}
	}
	return start, lengthSq
}

func (t *tidier) capOf(index int) (capFace, bool) {
	c := t.kept[index].corners
	if max(t.roles[c[0]], t.roles[c[1]], t.roles[c[2]]) != onSeam {
		return capFace{}, false
	}
	p := t.at(c)
	k, lengthSq := longestEdge(&p)
	if normalOf(&p).LenSq() > t.tolerance*t.tolerance*lengthSq {
		return capFace{}, false
	}
	from, to := max(c[k], c[following[k]]), min(c[k], c[following[k]])
	if t.roles[from] == far {
		from, to = to, from
	}
	return capFace{int32(index), from, to, c[following[k+1]], lengthSq}, t.roles[from] != far
}

// removeCaps splits the long edge of each cap at its apex, in every face that has it.
// Taking the longest first means that, along one line, new edges are always shorter.
func (t *tidier) removeCaps() {
	// Needles a little wider than the tolerance can hand an edge back and forth.
	const mostSplits = 3
	var caps []capFace
	splits := map[[2]int32]int{}
	byLength := func(a, b capFace) int {
		return cmp.Or(cmp.Compare(a.lengthSq, b.lengthSq), cmp.Compare(a.face, b.face))
	}
	for i := range t.kept {
		if c, ok := t.capOf(i); ok {
			caps = append(caps, c)
		}
	}
	slices.SortFunc(caps, byLength)
	for len(caps) > 0 {
		c := caps[len(caps)-1]
		caps = caps[:len(caps)-1]
		edge := [2]int32{c.from, c.to}
		if t.removed[c.face] || splits[edge] == mostSplits {
			continue
		}
		splits[edge]++
		checked := len(t.kept)
		t.near = t.near[:0]
		for _, s := range t.spokes(c.from) {
			if s.from == c.to || s.to == c.to {
				t.near = append(t.near, s.face)
			}
		}
		for _, f := range t.near {
			t.replace(f, c.from, c.apex)
			t.replace(f, c.to, c.apex)
		}
		for i := checked; i < len(t.kept); i++ {
			if c, ok := t.capOf(i); ok {
				at, _ := slices.BinarySearchFunc(caps, c, byLength)
				caps = slices.Insert(caps, at, c)
			}
		}
	}
}

// withinLine reports whether p is within tolerance of the segment from a to b.
func withinLine(p, a, b geom.Vec3, tolerance float64) bool {
	u, v := a.Sub(p), b.Sub(p)
	return u.Dot(v) < 0 && u.Cross(v).Len() <= tolerance*math.Sqrt(a.DistSq(b))
}
