package form

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
)

// mergeTolerance is how far, relative to a polytope's size, a contact face may
// be from flat. It is well above the noise of coordinates stored as float32.
const mergeTolerance = 1e-4

// mergeFaces builds the contact faces, and returns which one each exact face joined.
func (p *Polytope) mergeFaces() []int32 {
	m := merger{Polytope: p, tolerance: float64(mergeTolerance * geom.BoxOf(p.Vertices...).Size().MaxComponent())}
	count := len(p.Exact.Faces)
	m.joined = make([]int32, count)
	if m.anyNearlyFlatEdge() && m.merge() {
		return m.joined
	}
	p.Topology = p.Exact
	for face := range m.joined {
		m.joined[face] = int32(face)
	}
	return m.joined
}

type merger struct {
	*Polytope
	tolerance float64
	joined    []int32
}

// fits reports whether a face lies in the plane of another. A sliver's normal
// says little, so the angle is only kept from being steep.
func (m *merger) fits(face, seed int32) bool {
	plane := m.Exact.Faces[seed].Plane
	return m.Exact.Faces[face].Plane.Normal.Dot(plane.Normal) > 0.5 &&
		!slices.ContainsFunc(m.Exact.Loop(face), func(vertex int32) bool {
			return plane.SignedDistance(m.Vertices[vertex]) < -m.tolerance
		})
}

func (m *merger) anyNearlyFlatEdge() bool {
	return slices.ContainsFunc(m.Exact.Edges, func(e Edge) bool { return m.fits(e.Left, e.Right) || m.fits(e.Right, e.Left) })
}

// merge grows a region from each face, largest first, and reports whether the
// regions make a sound polyhedron.
func (m *merger) merge() bool {
	areas, order := make([]float64, len(m.joined)), make([]int32, len(m.joined))
	for face := range int32(len(order)) {
		order[face], m.joined[face], areas[face] = face, -1, areaVector(m.Vertices, m.Exact.Loop(face)).LenSq()
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(areas[b], areas[a]) })

	var merged Topology
	var region []int32
	for _, seed := range order {
		if m.joined[seed] >= 0 {
			continue
		}
		label := int32(len(merged.Faces))
		m.joined[seed], region = label, append(region[:0], seed)
		for i := 0; i < len(region); i++ {
			m.eachSide(region[i], func(_, _, across int32) {
				if m.joined[across] < 0 && m.fits(across, seed) {
					m.joined[across], region = label, append(region, across)
				}
			})
		}
		if loop := m.outline(region); loop != nil {
			merged.AddFace(m.planeOver(region, loop), loop)
			continue
		}
		for _, face := range region {
			m.joined[face] = int32(len(merged.Faces))
			merged.AddFace(m.Exact.Faces[face].Plane, m.Exact.Loop(face))
		}
	}
	m.Topology = withoutStraightCorners(merged, len(m.Vertices))
	return m.findEdges(len(m.Vertices))
}

func (m *merger) eachSide(face int32, visit func(from, to, across int32)) {
	f := m.Exact.Faces[face]
	for _, index := range m.Exact.LoopEdges[f.First : f.First+f.Count] {
		if edge := m.Exact.Edges[index]; edge.Left == face {
			visit(edge.From, edge.To, edge.Right)
		} else {
			visit(edge.To, edge.From, edge.Left)
		}
	}
}

// outline returns the border of a region of several faces, or nil unless it is
// one convex loop, which clipping needs.
func (m *merger) outline(region []int32) []int32 {
	if len(region) == 1 {
		return nil
	}
	next, sides, start := map[int32]int32{}, 0, int32(0)
	for _, face := range region {
		m.eachSide(face, func(from, to, across int32) {
			if m.joined[across] != m.joined[face] {
				next[from], sides, start = to, sides+1, from
			}
		})
	}
	loop := []int32{start}
	for at := next[start]; at != start && len(loop) <= sides; at = next[at] {
		loop = append(loop, at)
	}
	if len(loop) != sides || sides < 3 {
		return nil
	}
	normal := m.Exact.Faces[region[0]].Plane.Normal
	for i, vertex := range loop {
		before, after := m.Vertices[loop[(i+sides-1)%sides]], m.Vertices[loop[(i+1)%sides]]
		if m.Vertices[vertex].Sub(before).Cross(after.Sub(before).Unit()).Dot(normal) < -m.tolerance {
			return nil
		}
	}
	return loop
}

func (m *merger) planeOver(region, loop []int32) geom.Plane {
	normal := areaVector(m.Vertices, loop).Unit()
	if seed := m.Exact.Faces[region[0]].Plane.Normal; !(normal.Dot(seed) > 0.5) {
		normal = seed
	}
	return geom.Plane{Normal: normal, Offset: m.Vertices[m.Climb(loop[0], normal)].Dot(normal)}
}

// withoutStraightCorners drops the vertices that only two faces share: between
// two convex loops they lie along an edge. A lens of two faces keeps its rim.
func withoutStraightCorners(t Topology, vertexCount int) Topology {
	if len(t.Faces) < 4 {
		return t
	}
	uses := make([]int32, vertexCount)
	for _, vertex := range t.Loops {
		uses[vertex]++
	}
	var result Topology
	for face := range int32(len(t.Faces)) {
		result.AddFace(t.Faces[face].Plane, slices.DeleteFunc(t.Loop(face), func(vertex int32) bool { return uses[vertex] == 2 }))
	}
	return result
}

// areaVector returns a loop's normal times twice its area.
func areaVector(vertices []geom.Vec3, loop []int32) geom.Vec3 {
	var sum geom.Vec3
	first := vertices[loop[0]]
	for i := 2; i < len(loop); i++ {
		sum = sum.Add(vertices[loop[i-1]].Sub(first).Cross(vertices[loop[i]].Sub(first)))
	}
	return sum
}
