package meshio

import (
	"bytes"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
)

type offReader struct {
	scanner
	hasTexCoords, hasNormals bool

	vertices, normals  []geom.Vec3
	texCoords          []geom.Vec2
	colors, faceColors [][4]float32
	faces              faceList
	extra              []float64
}

func parseOFF(text []byte) (content, error) {
	r := offReader{scanner: scanner{data: text}}
	vertices, faces, edges := r.readHeader()
	// The shortest vertex is "0 0 0\n", and the shortest face "1 0\n".
	if room := int64(len(text) - r.at); vertices > room || faces > room || 6*vertices+4*faces > room {
		r.fail("the file is cut short: it declares %d vertices and %d faces, and has only %d bytes", vertices, faces, len(text))
	}
	if r.err != nil {
		return nil, r.err
	}
	r.vertices = make([]geom.Vec3, 0, vertices)
	for i := int64(0); i < vertices && r.nextEntry(i, vertices, "vertices"); i++ {
		r.readVertex()
	}
	for i := int64(0); i < faces && r.nextEntry(i, faces, "faces"); i++ {
		r.readFace()
	}
	// The edges that the header counts are seldom listed.
	if r.nextStatement() && (len(r.readExtra()) != 2 || edges == 0) {
		r.fail("there is more than the %d vertices and %d faces that the header declares", vertices, faces)
	}
	if r.err != nil {
		return nil, r.err
	}
	m, cut, err := r.faces.triangulate(r.vertices)
	if err != nil {
		return nil, err
	}
	m.Normals, m.TexCoords = spreadToCorners(m, r.normals), spreadToCorners(m, r.texCoords)
	if r.colors != nil {
		m.Colors = spreadToCorners(m, padded(r.colors, len(r.vertices), white))
	} else if r.faceColors != nil {
		colors := padded(r.faceColors, len(r.faces.ends), white)
		m.Colors = eachCorner(m, func(corner int) [4]float32 { return colors[cut.face(corner/3)] })
	}
	return &flatModel{mesh: m}, nil
}

// readHeader reads the keyword, which may be absent or run into the first count, and the counts.
func (r *offReader) readHeader() (vertices, faces, edges int64) {
	r.nextStatement()
	start := r.at
	keyword := bytes.Clone(r.word())
	for i, letter := range keyword { // bytes.ToUpper would change the length of what is not ASCII
		if 'a' <= letter && letter <= 'z' {
			keyword[i] -= 'a' - 'A'
		}
	}
	prefix, _, found := bytes.Cut(keyword, []byte("OFF"))
	r.at = start
	if found {
		if bytes.Contains(prefix, []byte("4")) || bytes.HasPrefix(r.data[start+len(prefix)-min(len(prefix), 1):], []byte("nOFF")) {
			r.fail("only OFF in three dimensions is supported")
			return 0, 0, 0
		}
		r.at += len(prefix) + len("OFF")
		r.hasTexCoords, r.hasNormals = bytes.HasPrefix(prefix, []byte("ST")), bytes.Contains(prefix, []byte("N"))
	}
	r.nextStatement()
	vertices, faces = r.count("the number of vertices"), r.count("the number of faces")
	if r.more() {
		edges = r.count("the number of edges")
	}
	r.endLine("the counts")
	return vertices, faces, edges
}

// nextEntry moves to entry i of a list whose length was declared.
func (s *scanner) nextEntry(i, count int64, what string) bool {
	if !s.nextStatement() {
		s.fail("the file is cut short: it declares %d %s, and holds %d", count, what, i)
	}
	return s.err == nil
}

// readExtra returns the numbers that are left on the line.
func (r *offReader) readExtra() []float64 {
	r.extra = r.extra[:0]
	for r.more() {
		r.extra = append(r.extra, r.number("a number"))
	}
	return r.extra
}

func (r *offReader) readVertex() {
	r.vertices = append(r.vertices, r.position())
	if r.hasNormals {
		r.normals = append(r.normals, finiteOrZero(geom.Vec3{X: r.number("a normal"), Y: r.number("a normal"), Z: r.number("a normal")}))
	}
	extra := r.readExtra()
	if r.hasTexCoords {
		var uv geom.Vec2
		if n := len(extra); n >= 2 {
			uv, extra = geom.Vec2{X: extra[n-2], Y: extra[n-1]}, extra[:n-2]
		}
		r.texCoords = append(r.texCoords, finiteOrZero(uv))
	}
	if len(extra) == 3 || len(extra) == 4 {
		r.colors = append(padded(r.colors, len(r.vertices)-1, white), srgb.Guess(extra))
	}
}

func (r *offReader) readFace() {
	for n := r.count("the number of a face's corners"); n > 0 && r.err == nil; n-- {
		v := r.count("a vertex number")
		if v >= int64(len(r.vertices)) {
			r.fail("a face uses vertex %d, but there are %d, counted from 0", v, len(r.vertices))
		}
		push(&r.faces.corners, int32(v))
	}
	if extra := r.readExtra(); len(extra) == 3 || len(extra) == 4 {
		r.faceColors = append(padded(r.faceColors, len(r.faces.ends), white), srgb.Guess(extra))
	}
	r.faces.endFace()
}

func writeOFF(out *output, m *mesh.Mesh) {
	out.integer("OFF\n", len(m.Vertices))
	out.integer(" ", len(m.Triangles))
	out.line(" 0")
	for _, p := range m.Vertices {
		out.numbers("", p.X, p.Y, p.Z)
		out.line("")
	}
	for _, t := range m.Triangles {
		out.text("3")
		for _, v := range t {
			out.integer(" ", int(v))
		}
		out.line("")
	}
}
