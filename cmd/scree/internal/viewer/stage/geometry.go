package stage

import (
	"cmp"
	"math"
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
	// version counts the times that the vertices have moved.
	version int
}

type vertex struct {
	position, normal [3]float32
	color            uint32
}

const white = math.MaxUint32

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
	m, err := look.Mesh(s)
	if err != nil {
		return nil, err
	}
	return ofMesh(m), nil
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
	return ofMesh(coarse), nil
}

func ofMesh(m *mesh.Mesh) *Geometry {
	// So few are the faces of a rock, and not the samples of a curve.
	const fewTriangles = 64
	if len(m.Triangles) <= fewTriangles {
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
	faces := newFaces(m)
	for v, position := range m.Vertices {
		first := len(g.vertices)
		for _, corner := range faces.cornersAt(v) {
			normal := faces.normals[corner/3]
			if cornerNormals != nil {
				normal = cornerNormals[corner]
			}
			next := vertex{rounded(position.Sub(g.center)), rounded(normal), cornerColor(m, corner)}
			g.triangles[corner] = g.share(next, max(first, len(g.vertices)-maxCompared))
		}
	}
	for corner := range int32(len(g.triangles)) {
		if faces.showsEdge(corner) {
			g.edges = append(g.edges, g.triangles[corner], g.triangles[nextCorner(corner)])
		}
	}
	return g
}

// share returns the number of a vertex like v from first on, and adds v if there is none.
func (g *Geometry) share(v vertex, first int) uint32 {
	widen := func(n [3]float32) geom.Vec3 { return geom.Vec3{X: float64(n[0]), Y: float64(n[1]), Z: float64(n[2])} }
	for i, other := range g.vertices[first:] {
		if other.color == v.color && widen(other.normal).Dot(widen(v.normal)) > sameNormalCosine {
			return uint32(first + i)
		}
	}
	g.vertices = append(g.vertices, v)
	return uint32(len(g.vertices) - 1)
}

func cornerColor(m *mesh.Mesh, corner int32) uint32 {
	var linear [4]float32
	switch {
	case m.Colors != nil:
		linear = m.Colors[corner]
	case m.TriangleMaterials != nil && m.TriangleMaterials[corner/3] >= 0:
		linear = m.Materials[m.TriangleMaterials[corner/3]].Color
	default:
		return white
	}
	return FromLinear(float64(linear[0]), float64(linear[1]), float64(linear[2])).packed()
}

// Colored reports whether the mesh had colours of its own. [Own] shows them.
func (g *Geometry) Colored() bool {
	for _, v := range g.vertices {
		if v.color != white {
			return true
		}
	}
	return false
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

// A Sheet is a smooth geometry whose vertices move, such as cloth.
type Sheet struct {
	Geometry
	faces   [][3]int32
	normals []geom.Vec3
	colors  []uint32
}

// NewSheet returns a sheet of triangles. Place it before drawing it.
func NewSheet(triangles [][3]int32) *Sheet {
	s := &Sheet{faces: slices.Clone(triangles)}
	for _, t := range triangles {
		for k, v := range t {
			s.triangles = append(s.triangles, uint32(v))
			s.edges = append(s.edges, uint32(v), uint32(t[(k+1)%3]))
		}
	}
	return s
}

// TakeColors gives each vertex the colour of one of its corners in a mesh with the same triangles.
func (s *Sheet) TakeColors(m *mesh.Mesh) {
	s.colors = slices.Repeat([]uint32{white}, len(m.Vertices))
	for corner, v := range s.triangles {
		s.colors[v] = cornerColor(m, int32(corner))
	}
}

// Has reports whether the sheet is of these triangles.
func (s *Sheet) Has(triangles [][3]int32) bool { return slices.Equal(s.faces, triangles) }

// Place moves the vertices, of which there must always be the same number.
func (s *Sheet) Place(points []geom.Vec3) {
	s.normals = append(s.normals[:0], make([]geom.Vec3, len(points))...)
	for _, t := range s.faces {
		area := areaVector(points, t)
		for _, v := range t {
			s.normals[v] = s.normals[v].Add(area)
		}
	}
	s.center, s.vertices = geom.BoxOf(points...).Center(), s.vertices[:0]
	for i, point := range points {
		s.vertices = append(s.vertices, vertex{rounded(point.Sub(s.center)), rounded(s.normals[i].Unit()), white})
	}
	for i, color := range s.colors {
		s.vertices[i].color = color
	}
	s.version++
}
