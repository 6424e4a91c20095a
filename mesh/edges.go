package mesh

import (
	"iter"

	"github.com/scree3d/scree/internal/base/disjoint"
)

// Closed reports whether every edge has exactly two triangles, which run it in opposite
// directions. Collapsed triangles are ignored, and a mesh with no others is not closed.
// It goes by vertex numbers: weld a mesh whose triangles only share positions.
func (m *Mesh) Closed() bool {
	edges := newEdgeTable(m)
	for uses := range edges.all() {
		if len(uses) != 2 || edges.balance(uses) != 0 {
			return false
		}
	}
	return len(edges.sides) > 0
}

// A side is one triangle's use of an edge: side 3*t+k runs from corner k of triangle t to the next corner.
type side int32

func (s side) triangle() int32 { return int32(s / 3) }

func (s side) next() side {
	if s%3 == 2 {
		return s - 2
	}
	return s + 1
}

// An edgeTable lists the sides of a mesh's triangles, collapsed ones aside, so that those of one edge stand together.
type edgeTable struct {
	triangles [][3]int32
	sides     []side
}

func newEdgeTable(m *Mesh) edgeTable {
	table := edgeTable{triangles: m.Triangles, sides: make([]side, 0, 3*len(m.Triangles))}
	for i, t := range m.Triangles {
		if !isCollapsed(t) {
			table.sides = append(table.sides, side(3*i), side(3*i+1), side(3*i+2))
		}
	}
	// Two stable counting sorts, by the higher vertex and then the lower, take linear time whatever the valence.
	sorted := make([]side, len(table.sides))
	starts := make([]int32, len(m.Vertices)+1)
	for _, end := range [2]int{1, 0} {
		clear(starts)
		for _, s := range table.sides {
			starts[table.key(s)[end]+1]++
		}
		for v := 1; v < len(starts); v++ {
			starts[v] += starts[v-1]
		}
		for _, s := range table.sides {
			v := table.key(s)[end]
			sorted[starts[v]] = s
			starts[v]++
		}
		table.sides, sorted = sorted, table.sides
	}
	return table
}

func (e edgeTable) from(s side) int32 { return e.triangles[s/3][s%3] }
func (e edgeTable) to(s side) int32   { return e.from(s.next()) }

// key returns the two vertices of s, the lower first.
func (e edgeTable) key(s side) [2]int32 {
	a, b := e.from(s), e.to(s)
	return [2]int32{min(a, b), max(a, b)}
}

// all yields the sides of each edge in turn.
func (e edgeTable) all() iter.Seq[[]side] {
	return func(yield func([]side) bool) {
		for start := 0; start < len(e.sides); {
			key, end := e.key(e.sides[start]), start+1
			for end < len(e.sides) && e.key(e.sides[end]) == key {
				end++
			}
			if !yield(e.sides[start:end]) {
				return
			}
			start = end
		}
	}
}

// balance returns how many more of an edge's sides run from its lower vertex to its higher than back.
func (e edgeTable) balance(uses []side) int {
	balance := 0
	for _, s := range uses {
		if e.from(s) < e.to(s) {
			balance++
		} else {
			balance--
		}
	}
	return balance
}

// rim returns the edges that are not run equally often both ways, each once for every run that is not
// matched, and directed as that run is. As many of them reach any vertex as leave it.
func (e edgeTable) rim() [][2]int32 {
	var rim [][2]int32
	for uses := range e.all() {
		key, balance := e.key(uses[0]), e.balance(uses)
		if balance < 0 {
			key, balance = [2]int32{key[1], key[0]}, -balance
		}
		for range balance {
			rim = append(rim, key)
		}
	}
	return rim
}

// connectedEdges sorts edges into the groups that are joined by their vertices.
func connectedEdges(edges [][2]int32, vertices int) [][]int32 {
	sets := disjoint.New(vertices)
	for _, edge := range edges {
		sets.Unite(edge[0], edge[1])
	}
	return groupBySet(sets, len(edges), func(i int32) int32 { return edges[i][0] })
}
