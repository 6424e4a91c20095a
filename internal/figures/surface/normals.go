package surface

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// AppendNormals appends a unit normal for each vertex: the mean of its triangles', by their angles at it, or zero if it has none.
func AppendNormals(dst, vertices []geom.Vec3, triangles [][3]int32) []geom.Vec3 {
	dst = slices.Grow(dst, len(vertices))[:len(dst)+len(vertices)]
	normals := dst[len(dst)-len(vertices):]
	clear(normals)
	for _, t := range triangles {
		normal := geom.Triangle{A: vertices[t[0]], B: vertices[t[1]], C: vertices[t[2]]}.Normal()
		for k, v := range t {
			normals[v] = normals[v].AddScaled(normal, vertices[t[(k+1)%3]].Sub(vertices[v]).Angle(vertices[t[(k+2)%3]].Sub(vertices[v])))
		}
	}
	for i, n := range normals {
		normals[i] = n.Unit()
	}
	return dst
}
