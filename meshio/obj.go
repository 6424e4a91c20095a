package meshio

import (
	"bytes"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
)

// objStatements are those that an OBJ file is likely to start with.
var objStatements = map[string]bool{
	"v": true, "vt": true, "vn": true, "vp": true, "f": true, "l": true, "p": true,
	"o": true, "g": true, "s": true, "mtllib": true, "usemtl": true,
}

const absent = -1

type objReader struct {
	scanner
	vertices  []geom.Vec3
	colors    [][4]float32
	texCoords []geom.Vec2
	normals   []geom.Vec3

	faces faceList
	// These follow faces.corners as far as the last corner that has one.
	cornerTexCoords, cornerNormals []int32
	// A face may come before its vertices, so the greatest index of each kind is checked at the end.
	greatestVertex, greatestTexCoord, greatestNormal objIndex

	states    []objState
	libraries []string
	others    []string
}

type objIndex struct {
	value int64
	at    int
}

// An objState holds from its first face until the next.
type objState struct {
	firstFace                int
	object, groups, material string
}

func parseOBJ(text []byte, folder *companion.Folder) (content, error) {
	r := objReader{scanner: scanner{data: text, continues: true}, states: []objState{{}}}
	r.reserve()
	for r.nextStatement() {
		r.readStatement(r.word())
	}
	r.checkIndex(r.greatestVertex, len(r.vertices), "vertex")
	// Some exporters number attributes that they were told to leave out.
	if len(r.texCoords) > 0 {
		r.checkIndex(r.greatestTexCoord, len(r.texCoords), "texture coordinate")
	}
	if len(r.normals) > 0 {
		r.checkIndex(r.greatestNormal, len(r.normals), "normal")
	}
	if r.err != nil {
		return nil, r.err
	}
	m, cut, err := r.faces.triangulate(r.vertices)
	if err != nil {
		return nil, err
	}
	r.addAttributes(m, cut)
	runs := r.applyStates(m, cut)
	readLibraries(r.libraries, m.Materials, folder)
	return &flatModel{mesh: m, runs: runs, others: r.others}, nil
}

// reserve makes room for the commonest file, in which a third of the lines are vertices and the rest triangles.
func (r *objReader) reserve() {
	const shortLine = 16
	lines := min(bytes.Count(r.data, []byte{'\n'}), len(r.data)/shortLine)
	vertices, faces := lines/3+lines/64, lines-lines/3+lines/64
	r.vertices = make([]geom.Vec3, 0, vertices)
	r.faces = faceList{corners: make([]int32, 0, 3*faces), ends: make([]int32, 0, faces)}
}

func (r *objReader) readStatement(keyword []byte) {
	switch string(keyword) {
	case "v":
		r.readVertex()
	case "f", "fo":
		r.readFace()
	case "vt":
		uv := geom.Vec2{X: r.number("a texture coordinate")}
		if r.more() {
			uv.Y = r.number("a texture coordinate")
		}
		push(&r.texCoords, finiteOrZero(uv))
		r.skipWords()
	case "vn":
		n := geom.Vec3{X: r.number("a normal"), Y: r.number("a normal"), Z: r.number("a normal")}
		push(&r.normals, finiteOrZero(n))
		r.skipWords()
	case "o":
		state := r.newState()
		state.object, state.groups = r.name(), ""
	case "g":
		r.newState().groups = r.name()
	case "usemtl":
		r.newState().material = r.name()
	case "mtllib":
		r.libraries = append(r.libraries, r.name())
	case "l":
		r.others = []string{"lines"}
		r.skipWords()
	case "surf":
		r.fail("free-form surfaces are not supported: export the model as polygons")
	default:
		r.readUnusual(keyword)
	}
}

// readUnusual skips a statement of no interest, but not damage that would shift the numbering of vertices.
func (r *objReader) readUnusual(keyword []byte) {
	lower := bytes.ToLower(keyword)
	switch {
	case len(bytes.Trim(lower, "abcdefghijklmnopqrstuvwxyz_")) > 0 && string(lower) != "curv2":
		r.fail("%s is not an OBJ statement", quote(keyword))
	case !bytes.Equal(lower, keyword):
		r.readStatement(lower)
	default:
		r.skipWords()
	}
}

func (r *objReader) skipWords() {
	for r.more() {
		r.word()
	}
}

// newState returns the state of the faces to come.
func (r *objReader) newState() *objState {
	if last := r.states[len(r.states)-1]; last.firstFace < len(r.faces.ends) {
		last.firstFace = len(r.faces.ends)
		r.states = append(r.states, last)
	}
	return &r.states[len(r.states)-1]
}

// readVertex reads a position, and then a weight, which only curves use, or a colour.
func (r *objReader) readVertex() {
	push(&r.vertices, r.position())
	var extra [4]float64
	count := 0
	for ; count < len(extra) && r.more(); count++ {
		extra[count] = r.number("a weight or a colour")
	}
	if count >= 3 {
		r.colors = append(padded(r.colors, len(r.vertices)-1, white), srgb.Guess(extra[:count]))
		r.endLine("a vertex and its colour")
	}
}

func (r *objReader) readFace() {
	r.readPlainCorners()
	for r.more() {
		start, corner := r.at, len(r.faces.corners)
		vertex := r.index(len(r.vertices), &r.greatestVertex)
		push(&r.faces.corners, vertex)
		if r.skipSlash() {
			if i := r.index(len(r.texCoords), &r.greatestTexCoord); i != absent {
				setCorner(&r.cornerTexCoords, corner, i)
			}
			if r.skipSlash() {
				if i := r.index(len(r.normals), &r.greatestNormal); i != absent {
					setCorner(&r.cornerNormals, corner, i)
				}
			}
		}
		if r.err == nil && (vertex == absent || !r.endsNumber(r.at)) {
			r.at = start
			r.failExpected("a corner of a face, such as 7 or 7/2/5, counted from 1")
		}
	}
	r.faces.endFace()
}

// readPlainCorners is the fast path of readFace. It takes corners for as long as each
// follows one space and counts forwards to things that have been read, and so needs no other check.
func (r *objReader) readPlainCorners() {
	data := r.data
	for r.at < len(data) && data[r.at] == ' ' {
		vertex, at := plainIndex(data, r.at+1)
		texCoord, normal := 0, 0
		if at < len(data) && data[at] == '/' {
			if texCoord, at = plainIndex(data, at+1); at < len(data) && data[at] == '/' {
				normal, at = plainIndex(data, at+1)
			}
		}
		if vertex == 0 || vertex > len(r.vertices) || texCoord > len(r.texCoords) || normal > len(r.normals) || at < len(data) && data[at] > ' ' {
			return
		}
		if texCoord > 0 {
			setCorner(&r.cornerTexCoords, len(r.faces.corners), int32(texCoord-1))
		}
		if normal > 0 {
			setCorner(&r.cornerNormals, len(r.faces.corners), int32(normal-1))
		}
		push(&r.faces.corners, int32(vertex-1))
		r.at = at
	}
}

// plainIndex reads up to nine digits, which cannot overflow. With none it gives 0.
func plainIndex(data []byte, at int) (n, end int) {
	for last := at + min(9, len(data)-at); at < last && data[at]-'0' < 10; at++ {
		n = 10*n + int(data[at]-'0')
	}
	return n, at
}

// setCorner gives a corner its index, and marks those before it that had none.
func setCorner(indices *[]int32, corner int, index int32) {
	for len(*indices) < corner {
		push(indices, absent)
	}
	push(indices, index)
}

func (r *objReader) skipSlash() bool {
	if r.at < len(r.data) && r.data[r.at] == '/' {
		r.at++
		return true
	}
	return false
}

// index reads an index into a list that has count items so far. No index, or 0, gives absent.
func (r *objReader) index(count int, greatest *objIndex) int32 {
	n, _ := r.digits()
	if n < 0 {
		if n < -int64(count) {
			r.fail("index %d counts back past the start: only %d come before this line", n, count)
		}
		return int32(n + int64(count))
	}
	if n > greatest.value {
		*greatest = objIndex{n, r.at}
	}
	return int32(n - 1)
}

func (r *objReader) checkIndex(greatest objIndex, count int, kind string) {
	if greatest.value > int64(count) {
		r.at = greatest.at
		r.fail("a face uses %s %d, but the file has %d", kind, greatest.value, count)
	}
}

func (r *objReader) addAttributes(m *mesh.Mesh, cut cutting) {
	if r.colors != nil {
		m.Colors = spreadToCorners(m, padded(r.colors, len(r.vertices), white))
	}
	if r.texCoords != nil && r.cornerTexCoords != nil {
		indices := padded(r.cornerTexCoords, len(r.faces.corners), absent)
		m.TexCoords = eachCorner(m, func(corner int) geom.Vec2 {
			if i := indices[cut.corner(corner)]; i != absent {
				return r.texCoords[i]
			}
			return geom.Vec2{}
		})
	}
	if r.normals != nil && r.cornerNormals != nil {
		indices := padded(r.cornerNormals, len(r.faces.corners), absent)
		m.Normals = eachCorner(m, func(corner int) geom.Vec3 {
			if i := indices[cut.corner(corner)]; i != absent {
				return r.normals[i]
			}
			return faceNormal(m, m.Triangles[corner/3])
		})
	}
}

func faceNormal(m *mesh.Mesh, t [3]int32) geom.Vec3 {
	a := m.Vertices[t[0]]
	return m.Vertices[t[1]].Sub(a).Cross(m.Vertices[t[2]].Sub(a)).Unit()
}

// applyStates gives m's triangles their materials, which have only names so far, and returns their runs.
func (r *objReader) applyStates(m *mesh.Mesh, cut cutting) []run {
	var runs []run
	places := map[string]int32{}
	t := 0
	for i, state := range r.states {
		first := t
		for t < len(m.Triangles) && (i+1 == len(r.states) || cut.face(t) < r.states[i+1].firstFace) {
			t++
		}
		if t == first {
			continue
		}
		runs = append(runs, run{first, state.object, state.groups})
		if state.material == "" || state.material == noMaterial {
			continue
		}
		place, ok := places[state.material]
		if !ok {
			place = int32(len(m.Materials))
			places[state.material] = place
			m.Materials = append(m.Materials, mesh.Material{Name: state.material, Color: unknownColor})
		}
		m.TriangleMaterials = padded(padded(m.TriangleMaterials, first, absent), t, place)
	}
	if m.Materials != nil {
		m.TriangleMaterials = padded(m.TriangleMaterials, t, absent)
	}
	return runs
}
