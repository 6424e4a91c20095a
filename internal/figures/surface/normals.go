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

// CornerNormals returns a normal for each corner: smooth across gentle folds, and sharp across creases.
func CornerNormals(vertices []geom.Vec3, triangles [][3]int32) []geom.Vec3 {
	const (
		creaseCosine = 0.85 // about 32 degrees
		// A vertex with more triangles is the middle of a fan, and comparing them all would be slow.
		mostAround = 64
	)
	// Weighing a triangle by its angle at the vertex makes it not matter how a face was split.
	type wedge struct {
		triangle int32
		angle    float64
	}
	faces, around := make([]geom.Vec3, len(triangles)), make([][]wedge, len(vertices))
	for t, corners := range triangles {
		for k, v := range corners {
			a, b := vertices[corners[(k+1)%3]].Sub(vertices[v]), vertices[corners[(k+2)%3]].Sub(vertices[v])
			if around[v] = append(around[v], wedge{int32(t), a.Angle(b)}); k == 0 {
				faces[t] = a.Cross(b).Unit()
			}
		}
	}
	normals := make([]geom.Vec3, 0, 3*len(triangles))
	for t, corners := range triangles {
		for _, v := range corners {
			if len(around[v]) > mostAround {
				normals = append(normals, faces[t])
				continue
			}
			var sum geom.Vec3
			for _, w := range around[v] {
				if faces[t].Dot(faces[w.triangle]) > creaseCosine {
					sum = sum.AddScaled(faces[w.triangle], w.angle)
				}
			}
			normals = append(normals, sum.Unit())
		}
	}
	return normals
}
