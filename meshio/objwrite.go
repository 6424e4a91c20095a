package meshio

import (
	"fmt"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
)

// writeOBJ writes the parts, and returns the files of their materials if there is a place for those.
func writeOBJ(out *output, parts []Part, place *sidecarPlace) []sidecar {
	all := joinParts(parts)
	materialNames := make([]string, len(all.Materials))
	taken := map[string]bool{"": true, noMaterial: true}
	for i, material := range all.Materials {
		name := oneLine(material.Name)
		for n := i; taken[name]; n++ {
			name = fmt.Sprintf("material%d", n)
		}
		materialNames[i], taken[name] = name, true
	}
	var sidecars []sidecar
	out.line(writtenByScree)
	if place != nil && len(all.Materials) > 0 {
		sidecars = place.library(all.Materials, materialNames)
		out.line("mtllib " + sidecars[0].name)
	}

	w := objWriter{output: out, materialNames: materialNames, material: absent, texCoords: map[geom.Vec2]int{}, normals: map[geom.Vec3]int{}}
	for i, part := range parts {
		if part.Name != "" || len(parts) > 1 {
			out.line("o " + oneLine(partName(parts, i)))
		}
		var materials []int32
		if all.TriangleMaterials != nil {
			materials = all.TriangleMaterials[w.triangles:]
		}
		w.writeMesh(part.Mesh, materials)
	}
	return sidecars
}

// An objWriter numbers things through the whole file.
type objWriter struct {
	*output
	vertices, triangles int
	texCoords           map[geom.Vec2]int
	normals             map[geom.Vec3]int
	materialNames       []string
	material            int32
}

func (w *objWriter) writeMesh(m *mesh.Mesh, materials []int32) {
	colors, _ := vertexColors(m)
	for v, p := range m.Vertices {
		w.numbers("v ", p.X, p.Y, p.Z)
		if colors != nil {
			for _, x := range colors[v][:3] {
				w.buffer = strconv.AppendFloat(append(w.buffer, ' '), srgb.FromLinear(x), 'f', 6, 64)
			}
		}
		w.line("")
	}
	for _, uv := range m.TexCoords {
		if w.texCoords[uv] == 0 {
			w.texCoords[uv] = len(w.texCoords) + 1
			w.numbers("vt ", uv.X, uv.Y)
			w.line("")
		}
	}
	for _, n := range m.Normals {
		if w.normals[n] == 0 {
			w.normals[n] = len(w.normals) + 1
			w.numbers("vn ", n.X, n.Y, n.Z)
			w.line("")
		}
	}
	for t, triangle := range m.Triangles {
		if materials != nil && materials[t] != w.material {
			w.useMaterial(materials[t])
		}
		w.text("f")
		for k, v := range triangle {
			w.integer(" ", w.vertices+int(v)+1)
			beforeNormal := "//"
			if m.TexCoords != nil {
				w.integer("/", w.texCoords[m.TexCoords[3*t+k]])
				beforeNormal = "/"
			}
			if m.Normals != nil {
				w.integer(beforeNormal, w.normals[m.Normals[3*t+k]])
			}
		}
		w.line("")
	}
	w.vertices += len(m.Vertices)
	w.triangles += len(m.Triangles)
}

func (w *objWriter) useMaterial(material int32) {
	name := noMaterial
	if material != absent {
		name = w.materialNames[material]
	}
	w.material = material
	w.line("usemtl " + name)
}

// vertexColors returns a colour for each vertex, or nil if m has none, and whether all the corners at each vertex agree.
func vertexColors(m *mesh.Mesh) (colors [][4]float32, agree bool) {
	if m.Colors == nil {
		return nil, false
	}
	colors = padded(nil, len(m.Vertices), white)
	for corner, color := range m.Colors {
		colors[m.Triangles[corner/3][corner%3]] = color
	}
	for corner, color := range m.Colors {
		if colors[m.Triangles[corner/3][corner%3]] != color {
			return colors, false
		}
	}
	return colors, true
}
