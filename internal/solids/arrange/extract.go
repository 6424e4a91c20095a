package arrange

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

func (r *arrangement) extract(op Operation, style Style) *mesh.Mesh {
	verdicts := make([]int8, len(r.patches))
	for i := 1; i < len(verdicts); i++ {
		verdicts[i] = r.patches[i].verdict(op)
	}
	count := 0
	for _, patch := range r.patchOf {
		count += int(verdicts[patch] & 1)
	}
	faces := make([]face, 0, count)
	near := make([]face, 0, min(count, 2*len(r.faces)))
	for side, o := range r.operands {
		firstVertex, first := r.offsets(side)
		alias := r.alias[firstVertex:]
		for t, patch := range r.patchOf[first:][:len(o.triangles)] {
			if verdicts[patch] == 0 {
				continue
			}
			c := &o.triangles[t]
			f := face{corners: [3]int32{alias[c[0]], alias[c[1]], alias[c[2]]}, source: first + int32(t)}
			f.orient(verdicts[patch])
			if r.roles[f.corners[0]]|r.roles[f.corners[1]]|r.roles[f.corners[2]] == far {
				faces = append(faces, f)
			} else {
				near = append(near, f)
			}
		}
	}
	for i, patch := range r.patchOf[len(r.firstContact):] {
		if f := r.faces[i]; verdicts[patch] != 0 {
			f.orient(verdicts[patch])
			near = append(near, f)
		}
	}
	t := tidier{arrangement: r, looks: newLooks(r, style)}
	faces = append(faces, t.run(near)...)
	m := r.compact(faces)
	if len(faces) == 0 {
		return &mesh.Mesh{}
	}
	t.looks.dress(m, faces)
	return m
}

func (f *face) orient(verdict int8) {
	if f.flipped = verdict < 0; f.flipped {
		f.corners[1], f.corners[2] = f.corners[2], f.corners[1]
	}
}

// compact returns the faces as a mesh, with the points that they use in their order.
func (r *arrangement) compact(faces []face) *mesh.Mesh {
	numbers := make([]int32, len(r.positions))
	for i := range faces {
		c := &faces[i].corners
		numbers[c[0]], numbers[c[1]], numbers[c[2]] = 1, 1, 1
	}
	m := &mesh.Mesh{Vertices: make([]geom.Vec3, 0, len(faces)/2+8), Triangles: make([][3]int32, len(faces))}
	for v, used := range numbers {
		if used != 0 {
			numbers[v] = int32(len(m.Vertices))
			m.Vertices = append(m.Vertices, r.positions[v])
		}
	}
	for i := range faces {
		c := &faces[i].corners
		m.Triangles[i] = [3]int32{numbers[c[0]], numbers[c[1]], numbers[c[2]]}
	}
	return m
}
