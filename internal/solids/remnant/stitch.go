package remnant

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/weld"
	"github.com/scree3d/scree/polygon"
)

// An edge runs from one vertex to another, with its face on the left.
type edge = [2]int32

// stitching joins the polygons of faces into triangles that meet corner to corner.
type stitching struct {
	vertices []geom.Vec3
	// triangles are in order of face, and ends says where those of each end.
	triangles [][3]int32
	ends      []int

	// frayed says that some edges had no match at first, or that a face could not be filled as one.
	frayed bool

	// slack is how far from an edge a vertex on it may be, now that welding has moved both.
	slack        float64
	triangulator polygon.Triangulator
	keys         []uint64
	// marks is by vertex, and all zero between uses.
	marks []int32
}

// stitch also puts a vertex wherever an open edge leaves one of the boxes, as the patch in that box has.
func stitch(faces []face, seams []geom.Box, tolerance float64) *stitching {
	s := &stitching{slack: 2 * tolerance}
	numbers := s.weld(faces, tolerance)
	s.marks = make([]int32, len(s.vertices))
	rims, all := make([][]edge, len(faces)), make([]edge, 0, len(numbers))
	rest := numbers
	for i := range faces {
		start := len(all)
		for _, o := range faces[i].outlines {
			for k := range o {
				if e := (edge{rest[k], rest[(k+1)%len(o)]}); e[0] != e[1] {
					all = append(all, e)
				}
			}
			rest = rest[len(o):]
		}
		if len(faces[i].outlines) > 1 || faces[i].outlines[0].thinnerThan(s.slack) {
			rim := s.unmatched(all[start:])
			all = append(all[:start], s.straightened(s.unmatched(split(rim, s.stops(rim))))...)
		}
		rims[i] = all[start:len(all):len(all)]
	}
	open := s.unmatched(all)
	stops := s.stops(open)
	s.frayed = len(open) > 0
	s.addSeamStops(stops, open, seams)
	for i := range faces {
		rim := rims[i]
		if len(stops) > 0 {
			if rim = split(rim, stops); len(rim) > len(rims[i]) {
				rim = s.unmatched(rim)
			}
		}
		filled := s.fill(rim, faces[i].normal)
		s.frayed = s.frayed || !filled
		for _, o := range faces[i].outlines {
			if !filled {
				s.fan(numbers[:len(o)])
			}
			numbers = numbers[len(o):]
		}
		s.ends = append(s.ends, len(s.triangles))
	}
	return s
}

// closedWithin reports whether the triangles have no open edge, except in the sides of a box.
func (s *stitching) closedWithin(box geom.Box) bool {
	if !s.frayed {
		return true
	}
	edges := make([]edge, 0, 3*len(s.triangles))
	for _, t := range s.triangles {
		edges = append(edges, edge{t[0], t[1]}, edge{t[1], t[2]}, edge{t[2], t[0]})
	}
	inner := box.Grown(-s.slack)
	return !slices.ContainsFunc(s.unmatched(edges), func(e edge) bool { return inner.Contains(s.vertices[e[0]].Lerp(s.vertices[e[1]], 0.5)) })
}

// weld makes the vertices, and returns that of each corner of each outline in turn.
func (s *stitching) weld(faces []face, tolerance float64) []int32 {
	distinct := weld.NewSet(len(faces))
	var numbers []int32
	for i := range faces {
		for _, o := range faces[i].outlines {
			for _, p := range o {
				numbers = append(numbers, distinct.Add(p))
			}
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	clusters := weld.Clusters(distinct.Points, tolerance)
	for i, cluster := range clusters {
		if int(cluster) == len(s.vertices) {
			s.vertices = append(s.vertices, distinct.Points[i])
		}
	}
	for i, n := range numbers {
		numbers[i] = clusters[n]
	}
	return numbers
}

// unmatched returns the edges that none runs back along.
func (s *stitching) unmatched(edges []edge) (left []edge) {
	s.keys = s.keys[:0]
	for _, e := range edges {
		key := uint64(min(e[0], e[1]))<<32 | uint64(max(e[0], e[1]))<<1
		if e[0] > e[1] {
			key++
		}
		s.keys = append(s.keys, key)
	}
	slices.Sort(s.keys)
	for keys := s.keys; len(keys) > 0; {
		pair, surplus := keys[0]>>1, 0
		for ; len(keys) > 0 && keys[0]>>1 == pair; keys = keys[1:] {
			surplus += 1 - 2*int(keys[0]&1)
		}
		e := edge{int32(pair >> 31), int32(pair & (1<<31 - 1))}
		if surplus < 0 {
			e, surplus = edge{e[1], e[0]}, -surplus
		}
		for range surplus {
			left = append(left, e)
		}
	}
	return left
}

// offEdge returns how far a vertex is from the line between two others, and how far along it, from 0 to 1.
func (s *stitching) offEdge(v, from, to int32) (distance, share float64) {
	along, offset := s.vertices[to].Sub(s.vertices[from]), s.vertices[v].Sub(s.vertices[from])
	if from != to {
		share = max(0, min(offset.Dot(along)/along.LenSq(), 1))
	}
	return offset.Dist(along.Scale(share)), share
}

// stops returns, for each of some closed loops of edges, their vertices that lie along it, in order.
func (s *stitching) stops(edges []edge) map[edge][]int32 {
	bounds, sorted := geom.EmptyBox(), make([]int32, len(edges))
	for i, e := range edges {
		bounds, sorted[i] = bounds.Include(s.vertices[e[0]]), e[0]
	}
	axis := bounds.Size().MaxAxis()
	at := func(v int32) float64 { return s.vertices[v].At(axis) }
	slices.SortFunc(sorted, func(a, b int32) int { return cmp.Or(cmp.Compare(at(a), at(b)), cmp.Compare(a, b)) })
	sorted = slices.Compact(sorted)
	stops := map[edge][]int32{}
	for _, e := range edges {
		box := geom.BoxOf(s.vertices[e[0]], s.vertices[e[1]]).Grown(s.slack)
		first, _ := slices.BinarySearchFunc(sorted, box.Min.At(axis), func(v int32, x float64) int { return cmp.Compare(at(v), x) })
		var along []int32
		for _, v := range sorted[first:] {
			if at(v) > box.Max.At(axis) {
				break
			}
			if v != e[0] && v != e[1] && box.Contains(s.vertices[v]) {
				if distance, share := s.offEdge(v, e[0], e[1]); distance <= s.slack && share > 0 && share < 1 {
					along = append(along, v)
				}
			}
		}
		if along != nil {
			stops[e] = s.sortedAlong(e, along)
		}
	}
	return stops
}

func (s *stitching) sortedAlong(e edge, vertices []int32) []int32 {
	along := s.vertices[e[1]].Sub(s.vertices[e[0]])
	slices.SortFunc(vertices, func(a, b int32) int {
		return cmp.Or(cmp.Compare(s.vertices[a].Dot(along), s.vertices[b].Dot(along)), cmp.Compare(a, b))
	})
	return vertices
}

func (s *stitching) addSeamStops(stops map[edge][]int32, open []edge, seams []geom.Box) {
	for _, box := range seams {
		for _, e := range open {
			from, to := s.vertices[e[0]], s.vertices[e[1]]
			for i := range 6 {
				axis, level := i/2, [2]geom.Vec3{box.Min, box.Max}[i%2].At(i/2)
				before, after := from.At(axis)-level, to.At(axis)-level
				if min(before, after) >= -s.slack || max(before, after) <= s.slack {
					continue
				}
				p := from.Lerp(to, before/(before-after))
				if box.Grown(s.slack).Contains(p) && !slices.ContainsFunc(stops[e], func(v int32) bool { return s.vertices[v].Dist(p) <= s.slack }) {
					s.vertices, s.marks = append(s.vertices, p), append(s.marks, 0)
					stops[e] = s.sortedAlong(e, append(stops[e], int32(len(s.vertices)-1)))
				}
			}
		}
	}
}

// split returns edges divided at their stops.
func split(edges []edge, stops map[edge][]int32) []edge {
	if !slices.ContainsFunc(edges, func(e edge) bool { return stops[e] != nil }) {
		return edges
	}
	var divided []edge
	for _, e := range edges {
		for _, v := range stops[e] {
			divided, e[0] = append(divided, edge{e[0], v}), v
		}
		divided = append(divided, e)
	}
	return divided
}

// straightened returns closed loops of edges without the vertices at which they run straight on.
func (s *stitching) straightened(edges []edge) (straight []edge) {
	// A vertex is marked with one more than the edge that leaves it, unless it is a corner.
	const corner = -1
	for i, e := range edges {
		if s.marks[e[0]] == 0 {
			s.marks[e[0]] = int32(i + 1)
		} else {
			s.marks[e[0]] = corner
		}
	}
	for _, e := range edges {
		if next := s.marks[e[1]]; next != corner {
			if distance, _ := s.offEdge(e[1], e[0], edges[next-1][1]); distance > s.slack/2 {
				s.marks[e[1]] = corner
			}
		}
	}
	var run []int32
	done := make([]bool, len(edges))
	for i, e := range edges {
		if s.marks[e[0]] != corner {
			continue
		}
		run, done[i] = append(run[:0], e[:]...), true
		for next := s.marks[e[1]]; next != corner; next = s.marks[run[len(run)-1]] {
			run, done[next-1] = append(run, edges[next-1][1]), true
		}
		straight = s.appendChords(straight, run)
	}
	for i, e := range edges {
		if s.marks[e[0]] = 0; !done[i] {
			straight = append(straight, e)
		}
	}
	return straight
}

// appendChords appends few edges that stay close to a run of vertices, which may bend a little at each (Douglas and Peucker).
func (s *stitching) appendChords(edges []edge, run []int32) []edge {
	first, last := run[0], run[len(run)-1]
	farthest, greatest := 0, s.slack/2
	for i := 1; i < len(run)-1; i++ {
		if distance, _ := s.offEdge(run[i], first, last); distance > greatest {
			farthest, greatest = i, distance
		}
	}
	switch {
	case farthest > 0:
		return s.appendChords(s.appendChords(edges, run[:farthest+1]), run[farthest:])
	case first == last:
		return edges
	}
	return append(edges, edge{first, last})
}

// fill adds the triangles inside a rim. It fails if that crosses itself, as it may where features are as small as the tolerance.
func (s *stitching) fill(rim []edge, normal geom.Vec3) bool {
	switch {
	case len(rim) < 3:
		return true
	case len(rim) == 3:
		third := rim[1][1]
		if third == rim[0][0] {
			third = rim[1][0]
		}
		s.triangles = append(s.triangles, [3]int32{rim[0][0], rim[0][1], third})
		return true
	}
	x, y := normal.Basis()
	points, numbers, edges := make([]geom.Vec2, 0, len(rim)), make([]int32, 0, len(rim)), make([]edge, len(rim))
	for i, e := range rim {
		for k, v := range e {
			if s.marks[v] == 0 {
				p := s.vertices[v].Sub(s.vertices[rim[0][0]])
				points, numbers = append(points, geom.Vec2{X: p.Dot(x), Y: p.Dot(y)}), append(numbers, v)
				s.marks[v] = int32(len(points))
			}
			edges[i][k] = s.marks[v] - 1
		}
	}
	for _, v := range numbers {
		s.marks[v] = 0
	}
	first := len(s.triangles)
	var err error
	s.triangles, err = s.triangulator.AppendRegion(s.triangles, points, edges)
	for i, t := range s.triangles[first:] {
		s.triangles[first+i] = [3]int32{numbers[t[0]], numbers[t[1]], numbers[t[2]]}
	}
	return err == nil
}

func (s *stitching) fan(ring []int32) {
	for i := 2; i < len(ring); i++ {
		if a, b, c := ring[0], ring[i-1], ring[i]; a != b && b != c && c != a {
			s.triangles = append(s.triangles, [3]int32{a, b, c})
		}
	}
}
