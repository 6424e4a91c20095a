package arrange

import (
	"math"
	"reflect"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// Interior is the material of cut faces.
var Interior = mesh.Material{Name: "interior", Color: [4]float32{0.55, 0.5, 0.45, 1}}

// Style says how the second operand's faces are dressed.
type Style uint8

const (
	// AsGiven treats both operands alike.
	AsGiven Style = iota
	// Cut gives the Interior material to those of its faces that have none.
	Cut
	// CutAndMapped also gives the result texture coordinates, even if no operand has any.
	CutAndMapped
)

// looks gives any point of an input triangle its attributes. What only one operand
// has, the other is given: flat normals, projected coordinates, white.
type looks struct {
	*arrangement
	normals, texCoords, colors bool
	// channels are those of either operand, with no values.
	channels []mesh.Channel

	materials []mesh.Material
	// renumbered maps one more than an operand's material to the result's, or to none.
	renumbered [2][]int32
}

// look is the attributes at a point. Each varies linearly over a triangle's plane.
type look struct {
	normal   geom.Vec3
	texCoord geom.Vec2
	color    [4]float32
}

func newLooks(r *arrangement, style Style) *looks {
	l := &looks{arrangement: r, texCoords: style == CutAndMapped}
	for side, o := range r.operands {
		m := o.source
		l.normals, l.texCoords, l.colors = l.normals || m.Normals != nil, l.texCoords || m.TexCoords != nil, l.colors || m.Colors != nil
		for _, c := range m.Channels {
			if c.Values = nil; !slices.ContainsFunc(l.channels, c.Like) {
				l.channels = append(l.channels, c)
			}
		}
		l.renumbered[side] = []int32{none}
		for _, material := range m.Materials {
			l.renumbered[side] = append(l.renumbered[side], l.place(material, func(other mesh.Material) bool { return reflect.DeepEqual(material, other) }))
		}
	}
	if style != AsGiven {
		l.renumbered[1][0] = l.place(Interior, func(other mesh.Material) bool { return other.Name == Interior.Name })
	}
	return l
}

// place returns the number of the first material that matches, adding this one if none does.
func (l *looks) place(material mesh.Material, matches func(mesh.Material) bool) int32 {
	at := slices.IndexFunc(l.materials, matches)
	if at < 0 {
		at, l.materials = len(l.materials), append(l.materials, material)
	}
	return int32(at)
}

func (l *looks) varying() bool { return l.normals || l.texCoords || l.colors }

func (l *looks) materialOf(source int32) int32 {
	side, t := l.locate(source)
	if numbers := l.operands[side].source.TriangleMaterials; numbers != nil {
		return l.renumbered[side][numbers[t]+1]
	}
	return l.renumbered[side][0]
}

// looksAt returns the looks of a face's source at three points.
func (l *looks) looksAt(f *face, points *[3]geom.Vec3) (result [3]look) {
	side, t := l.locate(f.source)
	m, corners := l.operands[side].source, l.operands[side].corners(t)
	facing := 1.0
	if f.flipped {
		facing = -1
	}
	var flat, right, up geom.Vec3
	if m.Normals == nil && l.normals || m.TexCoords == nil && l.texCoords {
		flat = normalOf(&corners).Unit().Scale(facing)
		right, up = Projection(flat)
	}
	for i, p := range points {
		result[i] = look{normal: flat, texCoord: geom.Vec2{X: right.Dot(p), Y: up.Dot(p)}}
		if m.Colors == nil {
			result[i].color = [4]float32{1, 1, 1, 1}
		}
		for k, share := range Barycentric(&corners, p) {
			corner := 3*int(t) + k
			if m.Normals != nil {
				if k == 0 {
					result[i].normal = geom.Vec3{}
				}
				result[i].normal = result[i].normal.AddScaled(m.Normals[corner], facing*share)
			}
			if m.TexCoords != nil {
				if k == 0 {
					result[i].texCoord = geom.Vec2{}
				}
				result[i].texCoord = result[i].texCoord.AddScaled(m.TexCoords[corner], share)
			}
			if m.Colors != nil {
				for c, value := range m.Colors[corner] {
					result[i].color[c] += float32(value * float32(share))
				}
			}
		}
	}
	return result
}

// appendChannel appends the values that a face's source has in a channel at three points, or zeros if it lacks that channel.
func (l *looks) appendChannel(values []float32, channel *mesh.Channel, f *face, points *[3]geom.Vec3) []float32 {
	side, t := l.locate(f.source)
	m, corners := l.operands[side].source, l.operands[side].corners(t)
	i := slices.IndexFunc(m.Channels, channel.Like)
	if i < 0 {
		return append(values, make([]float32, 3*channel.Width)...)
	}
	for _, p := range points {
		shares := Barycentric(&corners, p)
		for c := range channel.Width {
			sum := 0.0
			for k, share := range shares {
				sum += float64(share * float64(m.Channels[i].At(3*int(t) + k)[c]))
			}
			values = append(values, float32(max(-math.MaxFloat32, min(sum, math.MaxFloat32))))
		}
	}
	return values
}

// Projection returns the axes of a texture laid flat on a face, upright on walls.
func Projection(normal geom.Vec3) (right, up geom.Vec3) {
	hint := geom.Vec3{Y: 1}
	if math.Abs(normal.Y) > 0.9437 { // no round angle, which rounding could fall either side of
		hint = geom.Vec3{Z: -normal.Y}
	}
	right = hint.Cross(normal).Unit()
	return right, normal.Cross(right)
}

// Barycentric returns the weights of a triangle's corners in p, exactly so at a corner.
func Barycentric(corners *[3]geom.Vec3, p geom.Vec3) (weights [3]float64) {
	if k := slices.Index(corners[:], p); k >= 0 {
		weights[k] = 1
		return weights
	}
	normal := normalOf(corners)
	_, lengthSq := longestEdge(corners)
	if normal.Len() <= 0x1p-40*lengthSq { // too thin to tell across, so go by its length
		k, _ := longestEdge(corners)
		weights[following[k]] = p.Sub(corners[k]).Dot(corners[following[k]].Sub(corners[k])) / lengthSq
		weights[k] = 1 - weights[following[k]]
		return weights
	}
	offset := p.Sub(corners[0])
	weights[1] = offset.Cross(corners[2].Sub(corners[0])).Dot(normal) / normal.LenSq()
	weights[2] = corners[1].Sub(corners[0]).Cross(offset).Dot(normal) / normal.LenSq()
	weights[0] = 1 - weights[1] - weights[2]
	return weights
}

// continues reports whether g looks as it would if it were part of f, which is in its plane.
func (l *looks) continues(f, g *face) bool {
	const unseen = 1e-6
	if l.materialOf(f.source) != l.materialOf(g.source) {
		return false
	}
	if !l.varying() && l.channels == nil {
		return true
	}
	points := l.at(g.corners)
	for i := range l.channels {
		ours, theirs := l.appendChannel(nil, &l.channels[i], f, &points), l.appendChannel(nil, &l.channels[i], g, &points)
		if !slices.EqualFunc(ours, theirs, func(a, b float32) bool { return math.Abs(float64(a-b)) <= unseen*(1+math.Abs(float64(a))) }) {
			return false
		}
	}
	theirs := l.looksAt(g, &points)
	for i, a := range l.looksAt(f, &points) {
		b := theirs[i]
		if l.normals && a.normal.Dist(b.normal) > unseen || l.texCoords && a.texCoord.Dist(b.texCoord) > unseen*(1+a.texCoord.Len()) {
			return false
		}
		for c := range a.color {
			if math.Abs(float64(a.color[c]-b.color[c])) > 10*unseen {
				return false
			}
		}
	}
	return true
}

// dress gives m, which is made of the faces, its attributes.
func (l *looks) dress(m *mesh.Mesh, faces []face) {
	if len(l.materials) > 0 {
		l.assignMaterials(m, faces)
	}
	for _, c := range l.channels {
		for i := range faces {
			points := l.at(faces[i].corners)
			c.Values = l.appendChannel(c.Values, &c, &faces[i], &points)
		}
		m.Channels = append(m.Channels, c)
	}
	if !l.varying() {
		return
	}
	if l.normals {
		m.Normals = make([]geom.Vec3, 3*len(faces))
	}
	if l.texCoords {
		m.TexCoords = make([]geom.Vec2, 3*len(faces))
	}
	if l.colors {
		m.Colors = make([][4]float32, 3*len(faces))
	}
	for i := range faces {
		points := l.at(faces[i].corners)
		for k, look := range l.looksAt(&faces[i], &points) {
			if l.normals {
				if math.Abs(look.normal.LenSq()-1) > 1e-6 {
					look.normal = look.normal.Unit()
				}
				m.Normals[3*i+k] = look.normal
			}
			if l.texCoords {
				m.TexCoords[3*i+k] = look.texCoord
			}
			if l.colors {
				for c, value := range look.color {
					m.Colors[3*i+k][c] = min(1, max(0, value))
				}
			}
		}
	}
}

// assignMaterials lists only the materials that some face has.
func (l *looks) assignMaterials(m *mesh.Mesh, faces []face) {
	numbers := make([]int32, len(faces))
	places := make([]int32, len(l.materials)) // one more than each one's
	for i := range faces {
		material := l.materialOf(faces[i].source)
		if material == none {
			numbers[i] = none
			continue
		}
		if places[material] == 0 {
			m.Materials = append(m.Materials, l.materials[material])
			places[material] = int32(len(m.Materials))
		}
		numbers[i] = places[material] - 1
	}
	if m.Materials != nil {
		m.TriangleMaterials = numbers
	}
}
