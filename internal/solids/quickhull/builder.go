package quickhull

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/exact"
)

// none ends a list, and marks a face that is not in use.
const none = -1

// A Triangle is one face of a hull.
type Triangle struct {
	Vertices  [3]int32 // indices of the input points, counter-clockwise from outside
	Neighbors [3]int32 // Neighbors[i] is the triangle across the edge that leaves Vertices[i]
}

// A Builder makes hulls, one at a time. Its zero value is ready to use.
type Builder struct {
	points []geom.Vec3
	bounds geom.Box
	center geom.Vec3
	// doubt bounds the rounding error of any face's height for any point.
	doubt float64
	// simplex holds the indices of the points that the hull started from.
	simplex   [4]int32
	slack     float64
	thickness float64 // of the simplex

	nodes []node
	faces []face
	free  []int32 // faces that can be used again
	epoch int32   // faces with this mark are visible from the point being added

	visible []int32    // the faces that the last point replaced
	cone    []coneFace // the faces that replaced them
	queue   []int32

	chunks    []chunk
	freeChunk int32
	batch     []loose

	blocks []pointBlock // the points of a rough hull
}

// A node is a point that is on the hull or may yet be.
type node struct {
	position geom.Vec3 // relative to the builder's center
	point    int32
	coneFace int32 // in a vertex, the face of the newest cone whose base edge starts here
}

// A plane measures height in units of six times the volume of the tetrahedron on its triangle.
type plane struct {
	normal geom.Vec3
	offset float64
}

func (p *plane) height(q geom.Vec3) float64 { return p.normal.Dot(q) - p.offset }

// A face fills one cache line.
type face struct {
	plane
	nodes     [3]int32
	neighbors [3]int32
	outside   int32 // the first chunk of the nodes above it, which ends with the highest
	mark      int32
}

// A coneFace is a new face, with a copy of its plane so that sorting points reads adjacent memory.
type coneFace struct {
	plane
	face     int32
	replaced int32 // the visible face that had its base edge
	outside  int32 // its list of nodes so far, without the highest
	highest  int32
	top      int64 // the rank of the highest, or none
}

// above reports whether a node is strictly outside a face's plane.
func (b *Builder) above(f *face, index int32) bool {
	height := f.height(b.nodes[index].position)
	return height > b.doubt || height >= -b.doubt && b.exactlyAbove(f, index)
}

func (b *Builder) exactlyAbove(f *face, index int32) bool {
	at := func(n int32) geom.Vec3 { return b.points[b.nodes[n].point] }
	return Side(at(f.nodes[0]), at(f.nodes[1]), at(f.nodes[2]), at(index)) > 0
}

// Side returns 1, 0 or -1 as p is above, in or below the plane of the triangle abc, exactly.
func Side(a, b, c, p geom.Vec3) int {
	if p == a || p == b || p == c {
		return 0 // meshes repeat points, and proving a zero is the predicate's slowest case
	}
	return exact.Orient3D(a.X, a.Y, a.Z, b.X, b.Y, b.Z, c.X, c.Y, c.Z, p.X, p.Y, p.Z)
}

// raiseCone joins apex to the rim of the faces that it is above, of which seen is one. Those faces
// stay readable until releaseVisible.
func (b *Builder) raiseCone(apex, seen int32) {
	b.epoch++
	b.faces[seen].mark = b.epoch
	b.visible = append(b.visible[:0], seen)
	b.cone = b.cone[:0]
	for i := 0; i < len(b.visible); i++ {
		old := b.visible[i]
		nodes, neighbors := b.faces[old].nodes, b.faces[old].neighbors
		for edge, across := range neighbors {
			other := &b.faces[across]
			if other.mark == b.epoch {
				continue
			}
			if b.above(other, apex) {
				other.mark = b.epoch
				b.visible = append(b.visible, across)
				continue
			}
			from, to := nodes[edge], nodes[following[edge]]
			created := b.addFace(from, to, apex, old)
			b.faces[created].neighbors[0] = across
			other = &b.faces[across]
			other.neighbors[other.corner(to)] = created
			b.nodes[from].coneFace = created
		}
	}
	for i := range b.cone {
		created := b.cone[i].face
		f := &b.faces[created]
		next := b.nodes[f.nodes[1]].coneFace
		f.neighbors[1], b.faces[next].neighbors[2] = next, created
	}
}

// following gives the corner after each corner of a triangle.
var following = [3]int{1, 2, 0}

// corner returns which of the face's corners a node is.
func (f *face) corner(n int32) int {
	corner := 0
	if f.nodes[1] == n {
		corner = 1
	}
	if f.nodes[2] == n {
		corner = 2
	}
	return corner
}

// addFace makes a face with no neighbors yet, and adds it to the cone.
func (b *Builder) addFace(n0, n1, n2, replaced int32) int32 {
	var index int32
	if last := len(b.free) - 1; last >= 0 {
		index, b.free = b.free[last], b.free[:last]
	} else {
		index = int32(len(b.faces))
		if len(b.faces) == cap(b.faces) {
			b.faces = append(reserve[face](nil, 3*len(b.faces)), b.faces...)
		}
		b.faces = b.faces[:index+1]
	}
	origin := b.nodes[n0].position
	normal := b.nodes[n1].position.Sub(origin).Cross(b.nodes[n2].position.Sub(origin))
	offset := normal.Dot(origin)
	f := &b.faces[index]
	f.normal, f.offset = normal, offset
	f.nodes[0], f.nodes[1], f.nodes[2] = n0, n1, n2
	f.outside, f.mark = none, 0

	b.cone = append(b.cone, coneFace{})
	c := &b.cone[len(b.cone)-1]
	c.normal, c.offset, c.face, c.replaced = normal, offset, index, replaced
	c.outside, c.highest, c.top = none, none, none
	return index
}

func (b *Builder) releaseVisible() {
	for _, old := range b.visible {
		b.faces[old].outside, b.faces[old].mark = none, none
	}
	b.free = append(b.free, b.visible...)
}

// AppendTriangles appends the faces of the hull last built to dst. Their neighbors count from the
// first one appended.
func (b *Builder) AppendTriangles(dst []Triangle) []Triangle {
	number := slices.Grow(b.queue[:0], len(b.faces))[:len(b.faces)]
	b.queue = number
	count := int32(0)
	for i := range b.faces {
		number[i] = count
		if b.faces[i].mark != none {
			count++
		}
	}
	dst = slices.Grow(dst, int(count))
	for i := range b.faces {
		if f := &b.faces[i]; f.mark != none {
			dst = append(dst, Triangle{
				Vertices:  [3]int32{b.nodes[f.nodes[0]].point, b.nodes[f.nodes[1]].point, b.nodes[f.nodes[2]].point},
				Neighbors: [3]int32{number[f.neighbors[0]], number[f.neighbors[1]], number[f.neighbors[2]]},
			})
		}
	}
	return dst
}
