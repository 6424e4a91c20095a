package stage

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

const (
	// Faces that differ by less than 0.1 degrees have no edge between them in a wireframe.
	coplanarCosine = 1 - 1.5e-6
	// A vertex's corners share a normal if theirs are this close.
	sameNormalCosine = 1 - 1e-6
	// maxCompared bounds the work at the middle of a fan, which would be quadratic.
	maxCompared = 256
)

// A Geometry is a mesh made ready for the page. It may be drawn many times in a picture.
type Geometry struct {
	// center is taken from the vertices before they are rounded to 32 bits.
	center    geom.Vec3
	vertices  []vertex
	triangles []uint32
	edges     []uint32
	patches   []patch
	// version counts the times that the vertices have moved.
	version int
}

type vertex struct {
	position, normal [3]float32
	texCoord         [2]float32
	color            uint32
}

func rounded(v geom.Vec3) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

// Smooth returns the geometry of a mesh with its own normals. Without any, it is
// shaded as curved wherever its faces meet at a slight angle.
func Smooth(m *mesh.Mesh) *Geometry {
	if m.Normals != nil {
		return newGeometry(m, m.Normals)
	}
	return newGeometry(m, look.Normals(m))
}

// Faceted returns the geometry of a mesh whose every face is shaded flat.
func Faceted(m *mesh.Mesh) *Geometry { return newGeometry(m, nil) }

// OfShape returns the geometry of a shape's appearance.
func OfShape(s *shape.Shape) (*Geometry, error) {
	m, err := s.Appearance()
	if err != nil {
		return nil, err
	}
	return OfMesh(m), nil
}

// OfShapeInCrowd is OfShape with fewer triangles for what is round, and has no appearance of its own.
func OfShapeInCrowd(s *shape.Shape) (*Geometry, error) {
	if !s.Convex() {
		return OfShape(s)
	}
	own, errOwn := s.Appearance()
	fine, errFine := s.Tessellate(0)
	// Facets then meet at about 20 degrees on a ball, which is still shaded as a curve.
	coarse, errCoarse := s.Tessellate(s.Bounds(geom.Pose{}).Size().MinComponent() / 80)
	if cmp.Or(errOwn, errFine, errCoarse) != nil || !slices.Equal(own.Vertices, fine.Vertices) || own.Materials != nil || own.Colors != nil ||
		len(coarse.Triangles) >= len(fine.Triangles) {
		return OfShape(s)
	}
	return OfMesh(coarse), nil
}

// OfMesh returns the geometry of a mesh as its author made it look.
func OfMesh(m *mesh.Mesh) *Geometry {
	// So few are the faces of a rock, and not the samples of a curve.
	const fewTriangles = 64
	if m = look.Telling(m); m.Normals == nil && len(m.Triangles) <= fewTriangles {
		return Faceted(m)
	}
	return Smooth(m)
}

func newGeometry(m *mesh.Mesh, cornerNormals []geom.Vec3) *Geometry {
	g := &Geometry{triangles: make([]uint32, 3*len(m.Triangles))}
	if len(m.Vertices) == 0 {
		return g
	}
	g.center = m.Bounds().Center()
	faces, dye := newFaces(m), newDye(m)
	for v, position := range m.Vertices {
		first := len(g.vertices)
		for _, corner := range faces.cornersAt(v) {
			normal := faces.normals[corner/3]
			if cornerNormals != nil && cornerNormals[corner] != (geom.Vec3{}) {
				normal = cornerNormals[corner]
			}
			next := dye.at(corner)
			next.position, next.normal = rounded(position.Sub(g.center)), rounded(normal)
			g.triangles[corner] = g.share(next, max(first, len(g.vertices)-maxCompared))
		}
	}
	for corner := range int32(len(g.triangles)) {
		if faces.showsEdge(corner) {
			g.edges = append(g.edges, g.triangles[corner], g.triangles[nextCorner(corner)])
		}
	}
	g.sortByFinish(m)
	return g
}

// share returns the number of a vertex like v from first on, and adds v if there is none.
func (g *Geometry) share(v vertex, first int) uint32 {
	widen := func(n [3]float32) geom.Vec3 { return geom.Vec3{X: float64(n[0]), Y: float64(n[1]), Z: float64(n[2])} }
	for i, other := range g.vertices[first:] {
		if other.color == v.color && other.texCoord == v.texCoord && widen(other.normal).Dot(widen(v.normal)) > sameNormalCosine {
			return uint32(first + i)
		}
	}
	g.vertices = append(g.vertices, v)
	return uint32(len(g.vertices) - 1)
}

// faces knows which corners meet at each vertex of a mesh.
type faces struct {
	mesh            *mesh.Mesh
	normals         []geom.Vec3
	starts, corners []int32
}

func newFaces(m *mesh.Mesh) *faces {
	f := &faces{mesh: m, starts: make([]int32, len(m.Vertices)+2), corners: make([]int32, 3*len(m.Triangles))}
	for _, t := range m.Triangles {
		f.normals = append(f.normals, areaVector(m.Vertices, t).Unit())
		for _, v := range t {
			f.starts[v+2]++
		}
	}
	for i := 1; i < len(f.starts); i++ {
		f.starts[i] += f.starts[i-1]
	}
	for corner := range int32(len(f.corners)) {
		place := &f.starts[f.vertexOf(corner)+1]
		f.corners[*place] = corner
		*place++
	}
	return f
}

func areaVector(points []geom.Vec3, t [3]int32) geom.Vec3 {
	return points[t[1]].Sub(points[t[0]]).Cross(points[t[2]].Sub(points[t[0]]))
}

func nextCorner(corner int32) int32 { return corner - corner%3 + (corner+1)%3 }

func (f *faces) vertexOf(corner int32) int { return int(f.mesh.Triangles[corner/3][corner%3]) }

func (f *faces) cornersAt(vertex int) []int32 { return f.corners[f.starts[vertex]:f.starts[vertex+1]] }

// showsEdge reports whether the edge that leaves a corner is a rim, or the first side of a fold.
func (f *faces) showsEdge(corner int32) bool {
	around := f.cornersAt(f.vertexOf(nextCorner(corner)))
	for _, other := range around[:min(len(around), maxCompared)] {
		if f.vertexOf(nextCorner(other)) == f.vertexOf(corner) {
			return corner < other && f.normals[corner/3].Dot(f.normals[other/3]) < coplanarCosine
		}
	}
	return true
}
