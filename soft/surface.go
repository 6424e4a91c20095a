package soft

import (
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
)

// AppendVertices appends the vertices to draw: those of the surface that a
// lattice carries, and for any other body its points.
func (b *Body) AppendVertices(dst []geom.Vec3) []geom.Vec3 {
	if b.skin == nil {
		return b.AppendPositions(dst)
	}
	for i := range b.skin.vertices {
		dst = append(dst, b.skin.vertices[i].position(b.inner.Positions))
	}
	return dst
}

// AppendTriangles appends the triangles to draw, less those that have torn. A
// lattice has those of its mesh, in their order, so the mesh's texture coordinates still fit.
func (b *Body) AppendTriangles(dst [][3]int32) [][3]int32 {
	if b.skin != nil {
		return append(dst, b.skin.triangles...)
	}
	for i, t := range b.inner.Triangles {
		if !b.inner.TriangleTorn(i) {
			dst = append(dst, t)
		}
	}
	return dst
}

// AppendNormals appends a unit normal for each vertex of [Body.AppendVertices]: the
// mean of its triangles', by their angles at it. A vertex with no triangle gets zero.
func (b *Body) AppendNormals(dst []geom.Vec3) []geom.Vec3 {
	vertices, triangles := b.inner.Positions, b.inner.Triangles
	if b.skin != nil || b.inner.Torn() != nil {
		m := drawings.Get().(*mesh.Mesh)
		defer drawings.Put(m)
		m.Vertices, m.Triangles = b.AppendVertices(m.Vertices[:0]), b.AppendTriangles(m.Triangles[:0])
		vertices, triangles = m.Vertices, m.Triangles
	}
	return surface.AppendNormals(dst, vertices, triangles)
}

var drawings = sync.Pool{New: func() any { return new(mesh.Mesh) }}

// AppendSegments appends the pairs of points whose springs are drawn as lines:
// those that collide by themselves, as a rope's do, and have not torn.
func (b *Body) AppendSegments(dst [][2]int32) [][2]int32 { return b.inner.AppendSegments(dst) }

// Mesh returns the body as it is now, for export: its vertices and triangles, and
// a thin rod about each segment.
func (b *Body) Mesh() *mesh.Mesh {
	m := &mesh.Mesh{Vertices: b.AppendVertices(nil), Triangles: b.AppendTriangles(nil)}
	for _, ends := range b.AppendSegments(nil) {
		addRod(m, b.inner.Positions[ends[0]], b.inner.Positions[ends[1]], b.inner.Thickness)
	}
	return m
}

// addRod adds a closed prism of four sides.
func addRod(m *mesh.Mesh, from, to geom.Vec3, radius float64) {
	axis := to.Sub(from).Unit()
	if axis == (geom.Vec3{}) {
		axis.Y = 1
	}
	// A frame that turns smoothly with the axis, so that a replay can blend between keys.
	turn := geom.QuatBetween(geom.Vec3{X: 0.48, Y: 0.6, Z: 0.64}, axis)
	side := turn.Rotate(geom.Vec3{X: 0.8, Z: -0.6}).Scale(radius)
	up, first := axis.Cross(side), int32(len(m.Vertices))
	for _, offset := range [4]geom.Vec3{side, up, side.Neg(), up.Neg()} {
		m.Vertices = append(m.Vertices, from.Add(offset), to.Add(offset))
	}
	for k := range int32(4) {
		this, next := first+2*k, first+2*((k+1)%4)
		m.Triangles = append(m.Triangles, [3]int32{this, next, next + 1}, [3]int32{this, next + 1, this + 1})
	}
	m.Triangles = append(m.Triangles,
		[3]int32{first, first + 4, first + 2}, [3]int32{first, first + 6, first + 4},
		[3]int32{first + 1, first + 3, first + 5}, [3]int32{first + 1, first + 5, first + 7})
}

// A RayHit is where a ray meets a soft body.
type RayHit struct {
	_    [0]func()
	Body *Body
	// T is how far along the ray, in lengths of its direction.
	T     float64
	Point geom.Vec3
	// Normal faces the ray.
	Normal geom.Vec3
	// Triangle is the number of the model's triangle, or -1 for a segment.
	Triangle int
	// Nearest is the corner nearest to the hit: the point to grab.
	Nearest int
}

// Raycast returns where a ray first meets the body, up to limit. It meets what
// collides: triangles from both sides, and segments as rods of the body's thickness.
func (b *Body) Raycast(ray geom.Ray, limit float64) (RayHit, bool) {
	if !ray.Origin.IsFinite() || !ray.Direction.IsFinite() || ray.Direction == (geom.Vec3{}) {
		return RayHit{}, false
	}
	hit, ok := b.inner.Ray(ray, limit)
	if !ok {
		return RayHit{}, false
	}
	return RayHit{Body: b, T: hit.T, Point: ray.At(hit.T), Normal: hit.Normal, Triangle: int(hit.Triangle), Nearest: int(hit.Vertex)}, true
}

// Raycast returns where a ray first meets any soft body of a world. The world's own
// ray casts see only rigid bodies: pass the T of its hit as limit to find the nearer of the two.
func Raycast(w *physics.World, ray geom.Ray, limit float64) (nearest RayHit, found bool) {
	for _, b := range bodiesOf(w) {
		if hit, ok := b.Raycast(ray, limit); ok && (!found || hit.T < limit) {
			nearest, limit, found = hit, hit.T, true
		}
	}
	return nearest, found
}
