package meshio

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/facet"
	"github.com/scree3d/scree/mesh"
)

// A faceList is a file's polygons, before they are cut into triangles.
type faceList struct {
	corners []int32 // vertex numbers
	ends    []int32 // where each face's corners end
}

// endFace makes a face of the corners added since the last one. One with fewer than three gives no triangles.
func (f *faceList) endFace() { push(&f.ends, int32(len(f.corners))) }

// A cutting says where each triangle came from. The zero value means that every face was one triangle.
type cutting struct {
	corners []int32 // for each triangle's corners, their places in the face list
	faces   []int32
}

func (c cutting) corner(i int) int {
	if c.corners == nil {
		return i
	}
	return int(c.corners[i])
}

func (c cutting) face(triangle int) int {
	if c.faces == nil {
		return triangle
	}
	return int(c.faces[triangle])
}

// count returns the most triangles that the faces give, and whether each is one already.
func (f *faceList) count() (count int, allTriangles bool) {
	allTriangles = true
	start := int32(0)
	for _, end := range f.ends {
		count += max(int(end-start)-2, 0)
		allTriangles = allTriangles && end-start == 3
		start = end
	}
	return count, allTriangles
}

// triangulate returns the mesh of the faces, whose vertex numbers must be in range.
func (f *faceList) triangulate(vertices []geom.Vec3) (*mesh.Mesh, cutting, error) {
	count, allTriangles := f.count()
	if count > maxTriangles {
		return nil, cutting{}, errTooManyTriangles
	}
	var cut cutting
	if !allTriangles {
		cut = f.cut(vertices, count)
		count = len(cut.faces)
	}
	m := &mesh.Mesh{Vertices: vertices}
	if count > 0 {
		m.Triangles = make([][3]int32, count)
	}
	for t := range m.Triangles {
		m.Triangles[t] = [3]int32{f.corners[cut.corner(3*t)], f.corners[cut.corner(3*t+1)], f.corners[cut.corner(3*t+2)]}
	}
	return m, cut, nil
}

func (f *faceList) cut(vertices []geom.Vec3, capacity int) cutting {
	cut := cutting{corners: make([]int32, 0, 3*capacity), faces: make([]int32, 0, capacity)}
	var cutter facet.Cutter
	var outline []geom.Vec3
	start := int32(0)
	for face, end := range f.ends {
		outline = outline[:0]
		for _, v := range f.corners[start:end] {
			outline = append(outline, vertices[v])
		}
		for _, t := range cutter.Cut(outline) {
			cut.corners = append(cut.corners, start+t[0], start+t[1], start+t[2])
			cut.faces = append(cut.faces, int32(face))
		}
		start = end
	}
	return cut
}

// spreadToCorners turns a value for each vertex into one for each corner. With no values or no triangles it gives nil.
func spreadToCorners[T any](m *mesh.Mesh, values []T) []T {
	if len(values) == 0 || len(m.Triangles) == 0 {
		return nil
	}
	corners := make([]T, 0, 3*len(m.Triangles))
	for _, t := range m.Triangles {
		corners = append(corners, values[t[0]], values[t[1]], values[t[2]])
	}
	return corners
}

// eachCorner returns a value for each corner of m, or nil if there are none.
func eachCorner[T any](m *mesh.Mesh, value func(corner int) T) []T {
	if len(m.Triangles) == 0 {
		return nil
	}
	corners := make([]T, 3*len(m.Triangles))
	for i := range corners {
		corners[i] = value(i)
	}
	return corners
}

// finiteOrZero clears an attribute that an exporter failed to compute, which is no reason to refuse the shape.
func finiteOrZero[T interface{ IsFinite() bool }](value T) (result T) {
	if value.IsFinite() {
		return value
	}
	return result
}

// padded extends a list that only some items of a file have to the given length.
func padded[T any](list []T, length int, filler T) []T {
	for len(list) < length {
		push(&list, filler)
	}
	return list
}

var white = [4]float32{1, 1, 1, 1}
