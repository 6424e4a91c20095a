package collada

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/facet"
	"github.com/scree3d/scree/mesh"
)

// faces cuts the faces of one primitive into triangles.
type faces struct {
	*reader
	positions *input
	// indices has stride of them for each corner of each face, and corners has the places of the triangles' among those.
	indices []int32
	stride  int
	corners []int32
	cutter  facet.Cutter
	outline []geom.Vec3
}

func (f *faces) read(primitive *element) {
	if primitive.Name == "polylist" && primitive.Child("vcount") != nil {
		f.readPolylist(primitive)
		return
	}
	for _, e := range primitive.Children {
		if e.Name == "ph" {
			f.readWithHoles(e)
		}
		if e.Name != "p" {
			continue
		}
		from, to := f.readCorners(e)
		switch primitive.Name {
		case "polygons":
			f.cut(from, to)
		case "trifans":
			for i := from + 2; i < to; i++ {
				f.corners = append(f.corners, from, i-1, i)
			}
		case "tristrips":
			for i := from + 2; i < to; i++ {
				odd := (i - from) % 2
				f.corners = append(f.corners, i-2+odd, i-1-odd, i)
			}
		default:
			if (to-from)%3 != 0 {
				f.fail(e, "%d corners do not make whole triangles", to-from)
			}
			for i := from; i < to; i++ {
				f.corners = append(f.corners, i)
			}
		}
	}
}

func (f *faces) readPolylist(primitive *element) {
	for _, e := range primitive.All("p") {
		f.readCorners(e)
	}
	from, total := int32(0), int32(len(f.indices)/f.stride)
	for _, count := range f.appendIntegers(nil, primitive.Child("vcount")) {
		if count < 0 || count > total-from {
			f.fail(primitive, "<vcount> needs more than the %d corners that <p> has", total)
			return
		}
		f.cut(from, from+count)
		from += count
	}
	if from < total {
		f.fail(primitive, "<vcount> adds up to %d corners, and <p> has %d", from, total)
	}
}

func (f *faces) readWithHoles(e *element) {
	if e.Child("p") == nil {
		f.fail(e, "<ph> has no <p>")
		return
	}
	from, to := f.readCorners(e.Child("p"))
	var holes [][]geom.Vec3
	for _, hole := range e.All("h") {
		start, end := f.readCorners(hole)
		holes = append(holes, f.appendPositions(nil, start, end))
	}
	f.cut(from, to, holes...)
}

func (f *faces) appendIntegers(list []int32, e *element) []int32 {
	for word := range bytes.FieldsSeq(e.Content) {
		n, err := strconv.ParseInt(string(word), 10, 32)
		if err != nil {
			f.fail(e, "<%s> has %.40q, which is not a whole number", e.Name, word)
			break
		}
		list = append(list, int32(n))
	}
	return list
}

// readCorners adds the corners that an element lists, and returns their places. After an error there are none.
func (f *faces) readCorners(e *element) (from, to int32) {
	start := len(f.indices)
	if f.indices = f.appendIntegers(f.indices, e); len(f.indices)%f.stride != 0 {
		f.fail(e, "<%s> has %d indices, and each corner takes %d", e.Name, len(f.indices)-start, f.stride)
	}
	for i := start + f.positions.offset; i < len(f.indices) && f.err == nil; i += f.stride {
		if v := f.indices[i]; v < 0 || int(v) >= f.positions.count {
			f.fail(e, "a face uses position %d, but there are %d, counted from 0", v, f.positions.count)
		} else if p := f.position(v); !(p.Abs().MaxComponent() <= math.MaxFloat32) || !p.IsFinite() {
			f.fail(e, "position %d is (%v, %v, %v), which is not finite or is beyond the limit of %.2g", v, p.X, p.Y, p.Z, math.MaxFloat32)
		}
	}
	if f.err != nil {
		f.indices = f.indices[:start]
	}
	return int32(start / f.stride), int32(len(f.indices) / f.stride)
}

func (f *faces) index(corner int32, in *input) int32 {
	return f.indices[int(corner)*f.stride+in.offset]
}

func (f *faces) position(v int32) geom.Vec3 {
	p := f.positions.at(v)
	return vec3(p[:])
}

func (f *faces) appendPositions(points []geom.Vec3, from, to int32) []geom.Vec3 {
	for corner := from; corner < to; corner++ {
		points = append(points, f.position(f.index(corner, f.positions)))
	}
	return points
}

// cut adds the triangles of a face. The corners of any holes must follow its own.
func (f *faces) cut(from, to int32, holes ...[]geom.Vec3) {
	f.outline = f.appendPositions(f.outline[:0], from, to)
	for _, t := range f.cutter.Cut(f.outline, holes...) {
		f.corners = append(f.corners, from+t[0], from+t[1], from+t[2])
	}
}

// shape returns the triangles with the positions that they use, in the file's order.
func (f *faces) shape() *mesh.Mesh {
	used := make([]int32, len(f.corners))
	for i, corner := range f.corners {
		used[i] = f.index(corner, f.positions)
	}
	slices.Sort(used)
	used = slices.Compact(used)
	m := &mesh.Mesh{Vertices: make([]geom.Vec3, len(used)), Triangles: make([][3]int32, len(f.corners)/3)}
	for i, v := range used {
		m.Vertices[i] = f.position(v)
	}
	for i, corner := range f.corners {
		place, _ := slices.BinarySearch(used, f.index(corner, f.positions))
		m.Triangles[i/3][i%3] = int32(place)
	}
	return m
}

// values returns an input at each corner of the triangles. What an exporter failed to compute, or marked by -1 as absent, is zero.
func (f *faces) values(primitive *element, in *input) [][4]float64 {
	values := make([][4]float64, len(f.corners))
	for i, corner := range f.corners {
		index := f.index(corner, in)
		if int(index) >= in.count {
			f.fail(primitive, "a face uses %s %d, but there are %d, counted from 0", in.semantic, index, in.count)
		} else if index >= 0 {
			if v := in.at(index); math.Abs(v[0])+math.Abs(v[1])+math.Abs(v[2]) < 1e38 {
				values[i] = v
			}
		}
	}
	return values
}
