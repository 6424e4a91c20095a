package form

import (
	"cmp"
	"errors"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Polytope is a convex polyhedron, or a convex polygon with a face on each side.
//
// It has two sets of faces over the same vertices. Those of Exact are as given,
// and queries use them. The embedded ones are for contacts: faces that are
// coplanar to about 1e-4 of the size are one, so that bodies do not rock on
// slivers. Their loops leave out vertices that lie within a face or an edge.
type Polytope struct {
	Vertices []geom.Vec3
	Topology
	Exact Topology

	neighbors lists
	// uphill is where a climb may step: to the neighbours, and to those of vertices that all but coincide.
	uphill lists
	spokes []Spoke
	table  directionTable

	instance instance
}

// Topology is a closed set of faces.
type Topology struct {
	Faces []Face
	// Loops holds each face's vertices, counter-clockwise seen from outside.
	Loops []int32
	// LoopEdges gives, for each entry of Loops, the edge that leaves it.
	LoopEdges []int32
	Edges     []Edge
}

// Face is a plane that no vertex is outside of, and a run of Loops.
type Face struct {
	Plane        geom.Plane
	First, Count int32
}

// Edge joins two vertices. Face Left runs it From to To, and Right runs it back.
type Edge struct{ From, To, Left, Right int32 }

// Loop returns the vertices of a face.
func (t *Topology) Loop(face int32) []int32 {
	f := &t.Faces[face]
	return t.Loops[f.First : f.First+f.Count]
}

// AddFace appends a face. The edges are found later, by [NewPolytope].
func (t *Topology) AddFace(plane geom.Plane, loop []int32) {
	t.Faces = append(t.Faces, Face{plane, int32(len(t.Loops)), int32(len(loop))})
	t.Loops = append(t.Loops, loop...)
}

// Neighbors returns the vertices that share an edge of Exact with a vertex.
func (p *Polytope) Neighbors(vertex int32) []int32 { return p.neighbors.at(vertex) }

// Flat reports whether the polytope is a polygon.
func (p *Polytope) Flat() bool { return len(p.Exact.Faces) == 2 }

var errNotClosed = errors.New("the faces do not close into a polyhedron")

// NewPolytope takes over the vertices and the faces that AddFace collected. It
// checks that they close and use every vertex, and trusts that they are convex.
func NewPolytope(vertices []geom.Vec3, faces Topology) (*Polytope, error) {
	return newPolytope(vertices, faces, len(vertices) > scanLimit)
}

// NewFragment is NewPolytope for shapes made by the thousand, as in a fracture:
// a small one is much quicker to make, and a little slower to query.
func NewFragment(vertices []geom.Vec3, faces Topology) (*Polytope, error) {
	return newPolytope(vertices, faces, len(vertices) > fragmentScanLimit)
}

func newPolytope(vertices []geom.Vec3, faces Topology, withTable bool) (*Polytope, error) {
	if !faces.findEdges(len(vertices)) {
		return nil, errNotClosed
	}
	p := &Polytope{Vertices: vertices, Exact: faces}
	p.neighbors = group(len(vertices), 2*len(faces.Edges), func(i int) (int32, int32) {
		edge := &faces.Edges[i/2]
		if i%2 == 0 {
			return edge.From, edge.To
		}
		return edge.To, edge.From
	})
	for vertex := range vertices {
		if len(p.Neighbors(int32(vertex))) == 0 {
			return nil, errNotClosed
		}
	}
	p.bridgeClusters()
	p.findSpokes(p.mergeFaces())
	if withTable && !p.Flat() { // rounding can tilt a polygon's short edges out of its plane, which misleads the table
		p.buildTable()
	}
	return p, nil
}

// findEdges fills in Edges and LoopEdges, and reports whether every edge is run
// once each way.
func (t *Topology) findEdges(vertexCount int) bool {
	type side struct{ from, to, face int32 }
	sides := make([]side, 0, len(t.Loops))
	for face := range int32(len(t.Faces)) {
		loop := t.Loop(face)
		for i, from := range loop {
			to := loop[(i+1)*bit(i+1 < len(loop))]
			if from < 0 || int(from) >= vertexCount || from == to {
				return false
			}
			sides = append(sides, side{from, to, face})
		}
		if len(loop) < 3 {
			return false
		}
	}
	if len(t.Faces) < 2 {
		return false
	}
	t.Edges, t.LoopEdges = make([]Edge, 0, len(sides)/2), make([]int32, len(sides))
	leaving := group(vertexCount, len(sides), func(i int) (int32, int32) { return sides[i].from, int32(i) })
	byEnd := func(a, b int32) int { return cmp.Compare(sides[a].to, sides[b].to) }
	for vertex := range int32(vertexCount) {
		if star := leaving.at(vertex); len(star) > shortList {
			slices.SortFunc(star, byEnd)
		}
	}
	for i := range t.LoopEdges {
		t.LoopEdges[i] = -1
	}
	for i, left := range sides {
		if left.from > left.to {
			continue
		}
		star := leaving.at(left.to)
		if len(star) > shortList {
			at, _ := slices.BinarySearchFunc(star, left.from, func(a, to int32) int { return cmp.Compare(sides[a].to, to) })
			star = star[at:]
		}
		for len(star) > 0 && sides[star[0]].to != left.from {
			star = star[1:]
		}
		if len(star) == 0 || t.LoopEdges[star[0]] >= 0 {
			return false
		}
		t.LoopEdges[i], t.LoopEdges[star[0]] = int32(len(t.Edges)), int32(len(t.Edges))
		t.Edges = append(t.Edges, Edge{left.from, left.to, left.face, sides[star[0]].face})
	}
	return 2*len(t.Edges) == len(sides)
}

// A list up to this long is searched from the start.
const shortList = 16

// lists is many short lists in one array.
type lists struct{ starts, items []int32 }

func (l *lists) at(key int32) []int32 { return l.items[l.starts[key]:l.starts[key+1]] }

// group sorts count items into lists by key, keeping their order.
func group(keys, count int, entry func(i int) (key, item int32)) lists {
	starts, items := make([]int32, keys+2), make([]int32, count)
	for i := range count {
		key, _ := entry(i)
		starts[key+2]++
	}
	for key := range keys {
		starts[key+2] += starts[key+1]
	}
	for i := range count {
		key, item := entry(i)
		items[starts[key+1]] = item
		starts[key+1]++
	}
	return lists{starts[:keys+1], items}
}

// unitBox lends its topology to every box. Vertex i has bit 0, 1 or 2 set where
// its x, y or z is positive; faces are -X, +X, -Y, +Y, -Z, +Z.
var unitBox = func() *Polytope {
	var faces Topology
	for face, loop := range [6][]int32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		faces.AddFace(geom.Plane{Normal: geom.Vec3{}.With(face/2, float64(face%2*2-1)), Offset: 1}, loop)
	}
	box, _ := NewPolytope(boxVertices(geom.Vec3{X: 1, Y: 1, Z: 1}), faces)
	return box
}()

func boxVertices(half geom.Vec3) []geom.Vec3 {
	vertices := make([]geom.Vec3, 8)
	for i := range vertices {
		vertices[i] = half.Mul(geom.Vec3{X: float64(i&1*2 - 1), Y: float64(i&2 - 1), Z: float64(i&4/2 - 1)})
	}
	return vertices
}

func boxPolytope(half geom.Vec3) *Polytope {
	box := *unitBox
	box.Vertices, box.Faces = boxVertices(half), slices.Clone(box.Faces)
	for face := range box.Faces {
		box.Faces[face].Plane.Offset = half.At(face / 2)
	}
	box.Exact = box.Topology
	return &box
}
