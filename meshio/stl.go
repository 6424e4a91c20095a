package meshio

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/weld"
	"github.com/scree3d/scree/mesh"
)

// A binary STL is 80 bytes of comment, a count, and for each triangle a normal, three corners and two spare bytes.
const (
	stlCountAt    = 80
	stlHeaderSize = 84
	stlRecordSize = 50
)

func stlCount(data []byte) int64 { return int64(binary.LittleEndian.Uint32(data[stlCountAt:])) }

func isWholeBinarySTL(data []byte) bool {
	return len(data) >= stlHeaderSize && int64(len(data)) == stlHeaderSize+stlRecordSize*stlCount(data)
}

// hasBinarySTLCount reports whether the place of the count holds a byte that text does not.
func hasBinarySTLCount(data []byte) bool {
	return len(data) >= stlHeaderSize && data[stlHeaderSize-1] < '\t'
}

func parseBinarySTL(data []byte) (content, error) {
	if len(data) < stlHeaderSize {
		return nil, fmt.Errorf("the file is cut short: it is binary, and ends at byte %d, inside the header of an STL", len(data))
	}
	declared, records := stlCount(data), data[stlHeaderSize:]
	whole := int64(len(records) / stlRecordSize)
	if declared > whole {
		return nil, fmt.Errorf("the file is cut short at byte %d, or is no binary STL: it declares %d triangles, and holds %d whole ones", len(data), declared, whole)
	}
	// Padding or a closing remark is harmless, but triangles beyond the count would be lost.
	rest := records[declared*stlRecordSize:]
	if len(rest) >= stlRecordSize && bytes.IndexByte(bytes.TrimRight(rest, "\x00"), 0) >= 0 {
		return nil, fmt.Errorf("byte %d: as a binary STL it declares %d triangles, but holds %d", stlCountAt, declared, whole)
	}
	triangles := make([][3]int32, declared)
	vertices := weld.NewSet(len(triangles)/2 + len(triangles)/16)
	for t := range triangles {
		record := records[t*stlRecordSize:][:stlRecordSize]
		for k := range 3 {
			p := float32Vector(record[12+12*k:])
			if !inRange(p) {
				return nil, fmt.Errorf("byte %d, triangle %d: %w", stlHeaderSize+t*stlRecordSize+12+12*k, t, outOfRange(p))
			}
			triangles[t][k] = vertices.Add(p)
		}
	}
	return &flatModel{mesh: &mesh.Mesh{Vertices: vertices.Points, Triangles: triangles}, welded: true}, nil
}

func float32Vector(data []byte) geom.Vec3 {
	_ = data[11]
	return geom.Vec3{
		X: float64(math.Float32frombits(binary.LittleEndian.Uint32(data))),
		Y: float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4:]))),
		Z: float64(math.Float32frombits(binary.LittleEndian.Uint32(data[8:]))),
	}
}

type textSTLReader struct {
	scanner
	vertices *weld.Set
	faces    faceList
	solids   []run // counted in faces
}

func parseTextSTL(text []byte) (content, error) {
	const bytesPerVertex = 400
	r := textSTLReader{scanner: scanner{data: text}, vertices: weld.NewSet(len(text) / bytesPerVertex)}
	inSolid := false
	for r.nextStatement() {
		switch word := r.word(); {
		case is(word, "facet"):
			r.readFacet()
		case hasPrefixFold(word, "solid"):
			r.solids, inSolid = append(r.solids, run{first: len(r.faces.ends), object: r.name()}), true
		case hasPrefixFold(word, "end"):
			r.skipLine()
			inSolid = false
		case is(word, "color"):
			r.skipLine()
		default:
			r.fail(`%s stands where "facet" or "endsolid" should`, quote(word))
		}
	}
	if inSolid {
		r.fail(`the file is cut short: it ends with no "endsolid", after %d facets`, len(r.faces.ends))
	}
	if r.err != nil {
		return nil, r.err
	}
	m, cut, err := r.faces.triangulate(r.vertices.Points)
	if err != nil {
		return nil, err
	}
	t := 0
	for i, solid := range r.solids {
		for t < len(m.Triangles) && cut.face(t) < solid.first {
			t++
		}
		r.solids[i].first = t
	}
	return &flatModel{mesh: m, runs: append([]run{{}}, r.solids...)}, nil
}

// readFacet skips the normal, as writers get it wrong more often than they do the order of the corners.
func (r *textSTLReader) readFacet() {
	first := len(r.faces.corners)
	for r.nextStatement() {
		switch word := r.word(); {
		case is(word, "vertex"):
			push(&r.faces.corners, r.vertices.Add(r.position()))
		case is(word, "normal"):
			for k := 0; k < 3 && r.more(); k++ {
				r.word()
			}
		case is(word, "endfacet"):
			if corners := len(r.faces.corners) - first; corners < 3 {
				r.fail("a facet has %d vertices, and needs 3", corners)
			}
			r.faces.endFace()
			return
		case !is(word, "outer") && !is(word, "loop") && !is(word, "endloop") && r.at < len(r.data):
			r.fail(`%s stands where "vertex", "endloop" or "endfacet" should`, quote(word))
		}
	}
	r.fail("the file is cut short: it ends inside facet %d", len(r.faces.ends)+1)
}

func writeBinarySTL(out *output, m *mesh.Mesh) {
	// A header that started with "solid" would pass for text in many readers.
	out.text(fmt.Sprintf("%-*s", stlCountAt, "Binary STL written by scree"))
	out.uint32(uint32(len(m.Triangles)))
	for _, t := range m.Triangles {
		for _, v := range [4]geom.Vec3{faceNormal(m, t), m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]} {
			out.float32s(v.X, v.Y, v.Z)
		}
		out.text("\x00\x00")
	}
}

func writeTextSTL(out *output, parts []Part) {
	for i, part := range parts {
		name := oneLine(partName(parts, i))
		out.line("solid " + name)
		for _, t := range part.Mesh.Triangles {
			n := faceNormal(part.Mesh, t)
			out.numbers("facet normal ", n.X, n.Y, n.Z)
			out.text("\n outer loop")
			for _, v := range t {
				p := part.Mesh.Vertices[v]
				out.numbers("\n  vertex ", p.X, p.Y, p.Z)
			}
			out.line("\n endloop\nendfacet")
		}
		out.line("endsolid " + name)
	}
	if len(parts) == 0 {
		out.line("solid\nendsolid")
	}
}
