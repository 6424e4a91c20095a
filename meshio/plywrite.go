package meshio

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
)

const plyColorProperties = "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"

// writePLY never splits a vertex, so that other programs see a closed mesh as closed.
// That leaves out the normals, and puts colours on the faces unless each vertex has just one.
func writePLY(out *output, m *mesh.Mesh, asText bool) {
	w := plyWriter{output: out, asText: asText}
	colors, onVertices := vertexColors(m)
	onFaces := !onVertices && (m.Colors != nil || m.TriangleMaterials != nil)
	format, kind, position := "binary_little_endian", "float", w.floats
	if asText {
		format = "ascii"
	}
	if slices.ContainsFunc(m.Vertices, func(p geom.Vec3) bool { return roundedTo32(p) != p }) {
		kind, position = "double", w.doubles
	}
	w.text(fmt.Sprintf("ply\nformat %s 1.0\ncomment Written by scree\nelement vertex %d\n", format, len(m.Vertices)))
	w.text(fmt.Sprintf("property %[1]s x\nproperty %[1]s y\nproperty %[1]s z\n", kind))
	if onVertices {
		w.text(plyColorProperties)
	}
	w.text(fmt.Sprintf("element face %d\nproperty list uchar int vertex_indices\n", len(m.Triangles)))
	if m.TexCoords != nil {
		w.text("property list uchar float texcoord\n")
	}
	if onFaces {
		w.text(plyColorProperties)
	}
	w.line("end_header")

	for v, p := range m.Vertices {
		position(p.X, p.Y, p.Z)
		if onVertices {
			w.color(colors[v])
		}
		w.endEntry()
	}
	for t, triangle := range m.Triangles {
		w.whole(3, 1)
		for _, v := range triangle {
			w.whole(v, 4)
		}
		if m.TexCoords != nil {
			w.whole(6, 1)
			for _, uv := range m.TexCoords[3*t:][:3] {
				w.floats(uv.X, uv.Y)
			}
		}
		if onFaces {
			w.color(faceColor(m, t))
		}
		w.endEntry()
	}
}

// A plyWriter follows each value in text with a space, and turns the last of an entry into a line end.
type plyWriter struct {
	*output
	asText bool
}

func (w plyWriter) whole(n int32, size int) {
	if w.asText {
		w.buffer = append(strconv.AppendInt(w.buffer, int64(n), 10), ' ')
	} else {
		w.buffer = binary.LittleEndian.AppendUint32(w.buffer, uint32(n))[:len(w.buffer)+size]
	}
}

func (w plyWriter) floats(values ...float64) {
	if w.asText {
		w.doubles(values...)
	} else {
		w.float32s(values...)
	}
}

func (w plyWriter) doubles(values ...float64) {
	for _, x := range values {
		if w.asText {
			w.buffer = append(appendNumber(w.buffer, x), ' ')
		} else {
			w.buffer = binary.LittleEndian.AppendUint64(w.buffer, math.Float64bits(x))
		}
	}
}

func (w plyWriter) color(c [4]float32) {
	for _, x := range srgb.Bytes(c) {
		w.whole(int32(x), 1)
	}
}

func (w plyWriter) endEntry() {
	if w.asText {
		w.buffer[len(w.buffer)-1] = '\n'
	}
	w.flushIfFull()
}

// faceColor returns the colour of a triangle's first corner, or else of its material.
func faceColor(m *mesh.Mesh, t int) [4]float32 {
	switch {
	case m.Colors != nil:
		return m.Colors[3*t]
	case m.TriangleMaterials[t] != absent:
		return m.Materials[m.TriangleMaterials[t]].Color
	}
	return unknownColor
}
