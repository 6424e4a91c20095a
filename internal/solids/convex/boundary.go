package convex

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/mesh"
)

// Boundary is the surface of a solid as polygons. Its storage is reused by [Boundary.Set].
type Boundary struct {
	Vertices []geom.Vec3
	Faces    []Face

	loops, vertexOf, first []int32
	sides                  []uint64
}

// Face is one side of a solid.
type Face struct {
	Plane Plane
	// Vertices run counter-clockwise seen from outside.
	Vertices []int32
}

// weldShare is the length, as a share of a solid's distance from the origin, under
// which an edge is lost in the rounding of its ends.
const weldShare = 0x1p-42

// Sliver reports whether s is so thin that its boundary may be lost in rounding.
func (s *Solid) Sliver() bool {
	volume, thinnest := s.Volume(), float64(weldShare*reachOf(s.bounds))
	if volume > 4*thinnest*s.bounds.Size().LenSq() {
		return false
	}
	var b Boundary
	b.Set(s)
	return len(b.Faces) < 4 || !(volume > thinnest*b.Mesh().Area())
}

// Set makes b the boundary of s, which is closed. Edges too short to tell from rounding are drawn
// together, and a face that this leaves without area is left out, so a solid that
// thin may have fewer than four faces.
func (b *Boundary) Set(s *Solid) {
	b.weld(s)
	b.first = resize(b.first, len(s.planes))
	for i := range s.corners {
		for _, plane := range s.corners[i].planes {
			b.first[plane] = int32(i)
		}
	}
	b.loops = resize(b.loops, 3*len(s.corners))[:0]
	b.Faces = b.Faces[:0]
	for plane, first := range b.first {
		start := len(b.loops)
		for at := first; ; {
			c := &s.corners[at]
			next := c.next[following[c.slot(int32(plane))]]
			if b.vertexOf[at] != b.vertexOf[next] {
				b.loops = append(b.loops, b.vertexOf[at])
			}
			if at = next; at == first {
				break
			}
		}
		if end := len(b.loops); end-start >= 3 {
			b.Faces = append(b.Faces, Face{Plane: s.planes[plane], Vertices: b.loops[start:end:end]})
		}
	}
	if len(b.Vertices) < len(s.corners) {
		if b.dropNeedles(weldShare * reachOf(s.bounds)); !b.closed() {
			b.wrap(s)
		}
	}
}

// closed reports whether just two triangles of [Boundary.Mesh] meet at each of its edges.
// Drawing a ring of vanishing edges together can pinch a surface, or fold two faces onto each other.
func (b *Boundary) closed() bool {
	b.sides = b.sides[:0]
	for _, face := range b.Faces {
		for i := 2; i < len(face.Vertices); i++ {
			from := face.Vertices[i]
			for _, to := range [3]int32{face.Vertices[0], face.Vertices[i-1], from} {
				key := uint64(min(from, to))<<32 | uint64(max(from, to))<<1
				if from > to {
					key++
				}
				b.sides, from = append(b.sides, key), to
			}
		}
	}
	slices.Sort(b.sides)
	for i := 1; i < len(b.sides); i += 2 {
		if b.sides[i-1]&1 != 0 || b.sides[i] != b.sides[i-1]+1 {
			return false
		}
	}
	return len(b.sides) == 6*(len(b.Vertices)-2)
}

// wrap makes b the hull of its vertices, and gives each face the plane of s that it lies nearest to.
func (b *Boundary) wrap(s *Solid) {
	b.Faces = b.Faces[:0]
	h, err := hull.New(b.Vertices, nil)
	if err != nil { // They are flat.
		return
	}
	b.Vertices = h.Vertices
	for _, face := range h.Faces {
		nearest, least := 0, math.Inf(1)
		for i := range s.planes {
			plane, depth := s.planes[i].Normalized(), 0.0
			for _, v := range face.Vertices {
				depth = max(depth, -plane.SignedDistance(h.Vertices[v]))
			}
			if depth < least {
				nearest, least = i, depth
			}
		}
		b.Faces = append(b.Faces, Face{Plane: s.planes[nearest], Vertices: face.Vertices})
	}
}

// dropNeedles removes the faces that lie along an edge, and the vertices in the
// middle of one. Planes that were meant to meet in the edge leave them.
func (b *Boundary) dropNeedles(tolerance float64) {
	isNeedle := func(face Face) bool {
		var area geom.Vec3
		var length float64
		first := b.Vertices[face.Vertices[0]]
		for i := 2; i < len(face.Vertices); i++ {
			u, v := b.Vertices[face.Vertices[i-1]].Sub(first), b.Vertices[face.Vertices[i]].Sub(first)
			area, length = area.Add(u.Cross(v)), max(length, norm1(u), norm1(v))
		}
		return norm1(area) <= tolerance*length
	}
	faces := slices.DeleteFunc(slices.Clone(b.Faces), isNeedle)
	numbers := make([]int32, len(b.Vertices))
	for _, face := range faces {
		for _, v := range face.Vertices {
			numbers[v]++
		}
	}
	if len(faces) == len(b.Faces) && slices.Min(numbers) >= 3 {
		return
	}
	var vertices []geom.Vec3
	for v, uses := range numbers {
		if numbers[v] = -1; uses >= 3 {
			numbers[v], vertices = int32(len(vertices)), append(vertices, b.Vertices[v])
		}
	}
	sides := 0
	for i := range faces {
		var loop []int32
		for _, v := range faces[i].Vertices {
			if numbers[v] >= 0 {
				loop = append(loop, numbers[v])
			}
		}
		if faces[i].Vertices, sides = loop, sides+len(loop); len(loop) < 3 {
			return
		}
	}
	// A needle that a true corner lies on has left a crack, which Euler's formula shows.
	if 2*(len(vertices)+len(faces)-2) == sides {
		b.Vertices, b.Faces = vertices, faces
	}
}

// weld gives corners that are joined by vanishing edges one vertex.
func (b *Boundary) weld(s *Solid) {
	tolerance := weldShare * reachOf(s.bounds)
	b.Vertices = b.Vertices[:0]
	b.vertexOf = resize(b.vertexOf, len(s.corners))
	for i := range b.vertexOf {
		b.vertexOf[i] = -1
	}
	for i := range s.corners {
		if b.vertexOf[i] >= 0 {
			continue
		}
		vertex := int32(len(b.Vertices))
		b.Vertices = append(b.Vertices, s.corners[i].position)
		b.vertexOf[i] = vertex
		var buffer [8]int32
		for pending := append(buffer[:0], int32(i)); len(pending) > 0; {
			c := &s.corners[pending[len(pending)-1]]
			pending = pending[:len(pending)-1]
			for _, next := range c.next {
				if b.vertexOf[next] < 0 && norm1(s.corners[next].position.Sub(c.position)) <= tolerance {
					b.vertexOf[next] = vertex
					pending = append(pending, next)
				}
			}
		}
	}
}

// Mesh returns the boundary as triangles: each face in turn, as a fan.
func (b *Boundary) Mesh() *mesh.Mesh {
	m := &mesh.Mesh{Vertices: slices.Clone(b.Vertices), Triangles: make([][3]int32, 0, 2*len(b.Vertices))}
	for _, face := range b.Faces {
		for i := 2; i < len(face.Vertices); i++ {
			m.Triangles = append(m.Triangles, [3]int32{face.Vertices[0], face.Vertices[i-1], face.Vertices[i]})
		}
	}
	return m
}
