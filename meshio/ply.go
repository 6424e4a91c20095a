package meshio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/srgb"
)

type plyReader struct {
	scanner
	binary, bigEndian bool
	element           *plyElement
	entry             int64
	values            [plyRoleCount]float64 // of the current entry
	vertexCount       int64
	// hasGaps says that some vertices are NaN, which is how a depth camera writes a pixel with no reading.
	hasGaps bool

	vertices, normals          []geom.Vec3
	texCoords, cornerTexCoords []geom.Vec2
	colors, faceColors         [][4]float32
	faces                      faceList
	strips                     []int32
}

func parsePLY(data []byte) (content, error) {
	r := plyReader{scanner: scanner{data: data}}
	elements := r.readHeader()
	if r.err != nil {
		return nil, r.err
	}
	if err := r.checkElements(elements); err != nil {
		return nil, err
	}
	for i := range elements {
		r.readElement(&elements[i])
	}
	if !r.binary && r.nextStatement() && r.data[r.at] > ' ' && !is(r.word(), "comment") {
		r.fail("there is more than the header declares")
	}
	if r.err != nil {
		return nil, r.err
	}
	if err := r.dropGaps(); err != nil {
		return nil, err
	}
	m, cut, err := r.faces.triangulate(r.vertices)
	if err != nil {
		return nil, err
	}
	m.Normals, m.TexCoords, m.Colors = spreadToCorners(m, r.normals), spreadToCorners(m, r.texCoords), spreadToCorners(m, r.colors)
	if r.cornerTexCoords != nil {
		texCoords := padded(r.cornerTexCoords, len(r.faces.corners), geom.Vec2{})
		m.TexCoords = eachCorner(m, func(corner int) geom.Vec2 { return texCoords[cut.corner(corner)] })
	}
	if r.colors == nil && r.faceColors != nil {
		colors := padded(r.faceColors, len(r.faces.ends), white)
		m.Colors = eachCorner(m, func(corner int) [4]float32 { return colors[cut.face(corner/3)] })
	}
	return &flatModel{mesh: m}, nil
}

// dropGaps refuses a face that uses a gap. Where there are triangles, welding drops the gaps with all else that is unused.
func (r *plyReader) dropGaps() error {
	if !r.hasGaps {
		return nil
	}
	for _, v := range r.faces.corners {
		if !r.vertices[v].IsFinite() {
			return fmt.Errorf("vertex %d, which a face uses: %w", v, outOfRange(r.vertices[v]))
		}
	}
	if count, _ := r.faces.count(); count == 0 {
		r.vertices, r.faces = slices.DeleteFunc(r.vertices, func(p geom.Vec3) bool { return !p.IsFinite() }), faceList{}
	}
	return nil
}

// checkElements refuses a header that lacks what a mesh needs, or claims more than the file has room for.
func (r *plyReader) checkElements(elements []plyElement) error {
	room, vertexElements := int64(len(r.data)-r.at)+1, 0 // The last line of text may have no end.
	for _, e := range elements {
		if size := e.leastSize(r.binary); size > 0 {
			if e.count > room/size {
				return fmt.Errorf("the file is cut short: it declares %d of element %q, and ends at byte %d", e.count, e.name, len(r.data))
			}
			room -= e.count * size
		}
		switch {
		case e.name == "vertex" && !e.has(plyX, plyZ):
			return errors.New(`element "vertex" lacks one of the properties x, y and z`)
		case e.name == "vertex":
			r.vertexCount = e.count
			vertexElements++
		case (e.name == "face" || e.name == "tristrips") && e.count > 0 && !e.has(plyCorners, plyCorners):
			return fmt.Errorf(`element %q has no list called "vertex_indices"`, e.name)
		}
	}
	if vertexElements != 1 {
		return fmt.Errorf(`the header has %d elements called "vertex", and needs one`, vertexElements)
	}
	return nil
}

// failEntry records an error in the current entry, at its line in text and at its byte otherwise.
func (r *plyReader) failEntry(format string, args ...any) {
	cause := fmt.Sprintf("%s %d: %s", r.element.name, r.entry, fmt.Sprintf(format, args...))
	if r.binary && r.err == nil {
		r.err = fmt.Errorf("byte %d: %s", r.at, cause)
	}
	r.fail("%s", cause)
}

func (r *plyReader) readElement(e *plyElement) {
	if len(e.properties) == 0 || r.err != nil {
		return
	}
	r.element = e
	finish := func() {}
	switch e.name {
	case "vertex":
		r.vertices = make([]geom.Vec3, 0, e.count)
		finish = r.addVertex
	case "face":
		likely := int(min(e.count, int64(len(r.data)-r.at)/4))
		r.faces.ends, r.faces.corners = slices.Grow(r.faces.ends, likely), slices.Grow(r.faces.corners, 3*likely)
		finish = r.addFace
	case "tristrips":
		finish = r.addStrips
	}
	what := fmt.Sprintf("of element %q", e.name)
	for r.entry = 0; r.entry < e.count && (r.binary || r.nextEntry(r.entry, e.count, what)); r.entry++ {
		for i := range e.properties {
			if p := &e.properties[i]; p.length == plyNone {
				r.values[p.role] = r.value(p.kind, p)
			} else {
				r.readList(p)
			}
		}
		switch {
		case r.binary:
		case e.name == "vertex":
			r.endLine("the properties that the header declares")
		default:
			r.skipLine() // Some writers end a face with values that they do not declare.
		}
		if r.err != nil {
			return
		}
		finish()
	}
}

func (r *plyReader) value(t plyType, p *plyProperty) float64 {
	if !r.binary {
		return r.number(p.what)
	}
	size := t.size()
	var word uint64
	switch rest := r.data[r.at:]; {
	case len(rest) >= 8:
		word = binary.LittleEndian.Uint64(rest)
	case len(rest) >= size:
		var last [8]byte
		copy(last[:], rest)
		word = binary.LittleEndian.Uint64(last[:])
	default:
		r.failEntry("the file is cut short: it declares %d", r.element.count)
		return 0
	}
	r.at += size
	if r.bigEndian {
		word = bits.ReverseBytes64(word) >> (64 - 8*size)
	}
	switch t {
	case plyInt8:
		return float64(int8(word))
	case plyUint8:
		return float64(uint8(word))
	case plyInt16:
		return float64(int16(word))
	case plyUint16:
		return float64(uint16(word))
	case plyInt32:
		return float64(int32(word))
	case plyUint32:
		return float64(uint32(word))
	case plyFloat32:
		return float64(math.Float32frombits(uint32(word)))
	case plyFloat64:
		return math.Float64frombits(word)
	}
	return float64(int64(word))
}

func isWhole(x, low, end float64) bool { return x >= low && x < end && x == float64(int32(x)) }

func (r *plyReader) readList(p *plyProperty) {
	length := r.value(p.length, p)
	if !isWhole(length, 0, float64(len(r.data)-r.at)+1) {
		r.failEntry("the file is cut short or damaged: a list has the length %v, and %d bytes are left", length, len(r.data)-r.at)
		return
	}
	switch n := int(length); {
	case p.role == plyCorners && r.element.name == "face":
		r.faces.corners = r.appendIndices(r.faces.corners, n, p, 0)
	case p.role == plyCorners && r.element.name == "tristrips":
		r.strips = r.appendIndices(r.strips[:0], n, p, -1)
	case p.role == plyCornerTexCoords && r.element.name == "face" && n%2 == 0:
		start := 0
		if faces := len(r.faces.ends); faces > 0 {
			start = int(r.faces.ends[faces-1])
		}
		r.cornerTexCoords = padded(r.cornerTexCoords, start, geom.Vec2{})[:start]
		for ; n > 0 && r.err == nil; n -= 2 {
			r.cornerTexCoords = append(r.cornerTexCoords, finiteOrZero(geom.Vec2{X: r.value(p.kind, p), Y: r.value(p.kind, p)}))
		}
	default:
		for ; n > 0 && r.err == nil; n-- {
			r.value(p.kind, p)
		}
	}
}

func (r *plyReader) appendIndices(list []int32, n int, p *plyProperty, least float64) []int32 {
	for ; n > 0 && r.err == nil; n-- {
		v := r.value(p.kind, p)
		if !isWhole(v, least, float64(r.vertexCount)) {
			r.failEntry("it uses vertex %v, but there are %d, counted from 0", v, r.vertexCount)
			break
		}
		push(&list, int32(v))
	}
	return list
}

func (r *plyReader) vector(first plyRole) geom.Vec3 {
	return geom.Vec3{X: r.values[first], Y: r.values[first+1], Z: r.values[first+2]}
}

func (r *plyReader) color() [4]float32 {
	full := r.element.types[plyRed].fullColor()
	channels := [4]float64(r.values[plyRed:])
	if !r.element.has(plyAlpha, plyAlpha) {
		channels[3] = full
	}
	return srgb.Decode(channels, full)
}

func (r *plyReader) addVertex() {
	p := r.vector(plyX)
	if math.IsNaN(p.X) || math.IsNaN(p.Y) || math.IsNaN(p.Z) {
		r.hasGaps = true
	} else if !inRange(p) {
		r.failEntry("%v", outOfRange(p))
	}
	r.vertices = append(r.vertices, p)
	if r.element.has(plyNormalX, plyNormalZ) {
		push(&r.normals, finiteOrZero(r.vector(plyNormalX)))
	}
	if r.element.has(plyU, plyV) {
		push(&r.texCoords, finiteOrZero(geom.Vec2{X: r.values[plyU], Y: r.values[plyV]}))
	}
	if r.element.has(plyRed, plyBlue) {
		push(&r.colors, r.color())
	}
}

func (r *plyReader) addFace() {
	if r.element.has(plyRed, plyBlue) {
		r.faceColors = append(withRoom(padded(r.faceColors, len(r.faces.ends), white), 1), r.color())
	}
	r.faces.endFace()
}

// addStrips makes faces of one list of strips, each ended by -1. Triangles that only stitch strips together are left out.
func (r *plyReader) addStrips() {
	r.faces.corners, r.faces.ends = withRoom(r.faces.corners, 3*len(r.strips)), withRoom(r.faces.ends, len(r.strips))
	start := 0
	for i, c := range r.strips {
		if c < 0 {
			start = i + 1
		} else if i-start >= 2 {
			a, b := r.strips[i-2], r.strips[i-1]
			if (i-start)%2 == 1 {
				a, b = b, a
			}
			if a != b && b != c && c != a {
				r.faces.corners = append(r.faces.corners, a, b, c)
				r.faces.endFace()
			}
		}
	}
}
