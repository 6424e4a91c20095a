package stage

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/mesh"
)

// A Sheet is a smooth geometry whose points move, such as cloth or a skin.
type Sheet struct {
	Geometry
	faces   [][3]int32
	normals []geom.Vec3
	// points has the point that each vertex follows. Several follow one on a seam in the colours or the texture.
	points []int32
}

// NewSheet returns a sheet of triangles. It looks like a mesh, if that is not nil and has as many. Place it before drawing it.
func NewSheet(triangles [][3]int32, like *mesh.Mesh) *Sheet {
	if like == nil || len(like.Triangles) != len(triangles) {
		like = &mesh.Mesh{}
	}
	like = look.Telling(like)
	type key struct {
		point int32
		vertex
	}
	s, dye, numbers := &Sheet{faces: slices.Clone(triangles)}, newDye(like), map[key]uint32{}
	for corner := range int32(3 * len(triangles)) {
		k := key{triangles[corner/3][corner%3], dye.at(corner)}
		number, known := numbers[k]
		if !known {
			number = uint32(len(s.vertices))
			numbers[k], s.vertices, s.points = number, append(s.vertices, k.vertex), append(s.points, k.point)
		}
		s.triangles = append(s.triangles, number)
	}
	for corner, v := range s.triangles {
		s.edges = append(s.edges, v, s.triangles[nextCorner(int32(corner))])
	}
	s.sortByFinish(like)
	return s
}

// Has reports whether the sheet is of these triangles.
func (s *Sheet) Has(triangles [][3]int32) bool { return slices.Equal(s.faces, triangles) }

// Place moves the points.
func (s *Sheet) Place(points []geom.Vec3) {
	s.normals = append(s.normals[:0], make([]geom.Vec3, len(points))...)
	for _, t := range s.faces {
		area := areaVector(points, t)
		for _, v := range t {
			s.normals[v] = s.normals[v].Add(area)
		}
	}
	s.center = geom.BoxOf(points...).Center()
	for i, point := range s.points {
		s.vertices[i].position, s.vertices[i].normal = rounded(points[point].Sub(s.center)), rounded(s.normals[point].Unit())
	}
	s.version++
}
