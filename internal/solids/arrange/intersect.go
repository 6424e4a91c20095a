package arrange

import "github.com/scree3d/scree/geom"

// edgeSet has bit k set for a point on the edge from a triangle's corner k to the next.
type edgeSet uint8

var cornerEdges = [3]edgeSet{0b101, 0b011, 0b110}

// contact is a segment, or with equal ends a point, that a triangle shares with another.
type contact struct {
	ends  [2]int32
	edges [2]edgeSet
	next  int32 // one more than the triangle's next contact, or zero
}

// meeting collects the corners of what two triangles have in common.
type meeting struct {
	*arrangement
	triangle [2]int32
	ids      [2][3]int32
	at       [2][3]geom.Vec3

	count int
	found [6]struct {
		id    int32
		edges [2]edgeSet
	}
}

// intersect records in both triangles exactly what they share.
func (r *arrangement) intersect(t, u int32) {
	m := meeting{arrangement: r, triangle: [2]int32{t, u}}
	for side, triangle := range m.triangle {
		m.ids[side] = r.cornersOf(triangle)
		for k, id := range m.ids[side] {
			m.at[side][k] = r.positions[id]
		}
	}
	first := m.heights(0)
	if first == [3]int{} {
		m.inOnePlane()
		return
	}
	if first[0] == first[1] && first[1] == first[2] {
		return
	}
	second := m.heights(1)
	m.throughPlane(0, &first)
	m.throughPlane(1, &second)
	if m.count > 0 {
		m.record(0, m.count-1)
	}
}

// heights returns where one side's corners are against the other's plane.
func (m *meeting) heights(side int) (signs [3]int) {
	other, ids := &m.at[1-side], &m.ids[1-side]
	for k, id := range m.ids[side] {
		if id != ids[0] && id != ids[1] && id != ids[2] {
			signs[k] = orient3(&other[0], &other[1], &other[2], &m.at[side][k])
		}
	}
	return signs
}

// add notes a point, with the edges that it is on of one side and of the other.
func (m *meeting) add(id int32, side int, own, other edgeSet) {
	for _, point := range m.found[:m.count] {
		if point.id == id {
			return
		}
	}
	point := &m.found[m.count]
	point.id, point.edges[side], point.edges[1-side] = id, own, other
	m.count++
}

func (m *meeting) record(i, j int) {
	a, b := &m.found[i], &m.found[j]
	for side, t := range m.triangle {
		if m.firstContact[t] == 0 {
			m.touched = append(m.touched, t)
		}
		m.contacts = append(m.contacts, contact{[2]int32{a.id, b.id}, [2]edgeSet{a.edges[side], b.edges[side]}, m.firstContact[t]})
		m.firstContact[t] = int32(len(m.contacts))
	}
}

// throughPlane finds where one side's outline meets the other triangle. Two
// triangles in different planes share one segment at most, so two points end the search.
func (m *meeting) throughPlane(side int, heights *[3]int) {
	own, other := &m.at[side], &m.at[1-side]
	for k := 0; k < 3 && m.count < 2; k++ {
		next := following[k]
		switch heights[k] {
		case 0:
			if edges, inside := classify(m.turns(side, k)); inside {
				m.add(m.ids[side][k], side, cornerEdges[k], edges)
			}
		case -heights[next]:
			var turns [3]int
			for i := range turns {
				if turns[i] = heights[next] * orient3(&own[k], &own[next], &other[i], &other[following[i]]); turns[i] < 0 {
					break
				}
			}
			if edges, inside := classify(turns); inside {
				m.add(m.piercing(side, k, edges), side, 1<<k, edges)
			}
		}
	}
}

// piercing returns the point where an edge of one side passes through the given edges of the other.
func (m *meeting) piercing(side, k int, edges edgeSet) int32 {
	other := &m.ids[1-side]
	for corner, both := range cornerEdges {
		if edges == both {
			return other[corner]
		}
	}
	for _, point := range m.found[:m.count] {
		if edges != 0 && point.edges[side] == 1<<k && point.edges[1-side] == edges {
			return point.id
		}
	}
	from, to := m.ids[side][k], m.ids[side][following[k]]
	wanted := recipe{kind: piercing, from: [5]int32{min(from, to), max(from, to), other[0], other[1], other[2]}}
	// The triangle across the edge has mostly just found it. If not, making it again gives the same number.
	const recent = 6
	for i, at := 0, m.firstContact[m.triangle[1-side]]; i < recent && at != 0; i, at = i+1, m.contacts[at-1].next {
		for _, id := range m.contacts[at-1].ends {
			if id >= m.inputs && m.recipes[id-m.inputs].from[0] == wanted.from[0] && m.recipes[id-m.inputs] == wanted {
				return id
			}
		}
	}
	return m.construct(wanted)
}

// turns returns where a corner in the other side's plane is against each of its edges: 1 is inside.
func (m *meeting) turns(side, k int) (turns [3]int) {
	v, other, ids := m.facingOf(m.triangle[1-side]).best(), &m.at[1-side], &m.ids[1-side]
	p := v.project(&m.at[side][k])
	for i := range turns {
		if id, next := m.ids[side][k], following[i]; id != ids[i] && id != ids[next] {
			turns[i] = orient2(v.project(&other[i]), v.project(&other[next]), p)
		}
	}
	return turns
}

func classify(turns [3]int) (edges edgeSet, inside bool) {
	for k, turn := range turns {
		if turn < 0 {
			return 0, false
		}
		if turn == 0 {
			edges |= 1 << k
		}
	}
	return edges, true
}

// inOnePlane records the outline of the polygon that coplanar triangles share.
func (m *meeting) inOnePlane() {
	var turns [2][3][3]int
	for side := range turns {
		for k := range 3 {
			turns[side][k] = m.turns(side, k)
			if edges, inside := classify(turns[side][k]); inside {
				m.add(m.ids[side][k], side, cornerEdges[k], edges)
			}
		}
	}
	for i := range 3 {
		for j := range 3 {
			nextI, nextJ := following[i], following[j]
			if turns[0][i][j]*turns[0][nextI][j] < 0 && turns[1][j][i]*turns[1][nextJ][i] < 0 {
				a, b, c, d := m.ids[0][i], m.ids[0][nextI], m.ids[1][j], m.ids[1][nextJ]
				from := [5]int32{min(a, b), max(a, b), min(c, d), max(c, d)}
				m.add(m.construct(recipe{kind: crossing, view: m.facingOf(m.triangle[0]).best(), from: from}), 0, 1<<i, 1<<j)
			}
		}
	}
	if m.count == 1 {
		m.record(0, 0)
	}
	for i, a := range m.found[:m.count] {
		for j, b := range m.found[:i] {
			if a.edges[0]&b.edges[0] != 0 || a.edges[1]&b.edges[1] != 0 {
				m.record(i, j)
			}
		}
	}
}
