package gltf

import (
	"encoding/binary"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/mesh"
)

// MeshOptions are what a mesh may have in a file beyond what a mesh.Mesh holds.
type MeshOptions struct {
	// Color is for triangles with no material, in a mesh with no colours. Zero means light grey.
	Color [4]float32
	// DoubleSided shows every triangle from behind as well.
	DoubleSided bool
	// Influences has an entry for each vertex of a skinned mesh. Its joints are places in the skin's list, all different.
	Influences []Influence
	// Targets are morph targets: each has an offset for every vertex.
	Targets [][]geom.Vec3
	// NormalTargets is nil, or gives each target an offset for every vertex's normals.
	NormalTargets [][]geom.Vec3
}

// AddMesh adds a valid mesh, with a primitive for each material, and returns what a node's Mesh should be:
// its index, or nil if it is empty. A mesh with no normals is shaded flat, and one with no triangles is points.
func (b *Builder) AddMesh(name string, m *mesh.Mesh, options *MeshOptions) *int {
	if len(m.Vertices) == 0 {
		return nil
	}
	o := optional.Or(options, MeshOptions{})
	plain := mesh.Material{Color: o.Color, Gloss: 0.25}
	if m.Colors != nil {
		plain.Color = [4]float32{1, 1, 1, 1}
	} else if o.Color == ([4]float32{}) {
		plain.Color = [4]float32{0.6, 0.6, 0.6, 1}
	}
	out := Mesh{Name: name}
	if len(m.Triangles) == 0 {
		points := make([]corner, len(m.Vertices))
		for v := range points {
			points[v].vertex = int32(v)
		}
		p := b.addVertices(&mesh.Mesh{Vertices: m.Vertices}, points, texLayout{}, &o)
		p.Mode = new(modePoints)
		out.Primitives = append(out.Primitives, p)
	}
	for slot, triangles := range byMaterial(m) {
		if len(triangles) == 0 {
			continue
		}
		material := plain
		if slot > 0 {
			material = m.Materials[slot-1]
		}
		material.DoubleSided = material.DoubleSided || o.DoubleSided
		layout := layoutOf(material)
		corners, indices := distinctCorners(m, triangles, layout)
		p := b.addVertices(m, corners, layout, &o)
		p.Indices = new(b.addIntegers("SCALAR", indices, targetIndices))
		b.dress(&p, material)
		out.Primitives = append(out.Primitives, p)
	}
	b.Meshes = append(b.Meshes, out)
	return new(len(b.Meshes) - 1)
}

// byMaterial lists the triangles with no material, and then those of each material.
func byMaterial(m *mesh.Mesh) [][]int32 {
	groups := make([][]int32, 1+len(m.Materials))
	for t := range int32(len(m.Triangles)) {
		slot := int32(0)
		if m.TriangleMaterials != nil {
			slot = 1 + m.TriangleMaterials[t]
		}
		groups[slot] = append(groups[slot], t)
	}
	return groups
}

// A corner is a vertex as glTF has it: a position and every attribute.
type corner struct {
	vertex   int32
	normal   [3]float32
	texCoord [2]float32
	color    [4]float32
	// channels is the bytes of all its values in the mesh's channels, which are those of the corner at place.
	channels string
	place    int
}

func distinctCorners(m *mesh.Mesh, triangles []int32, layout texLayout) (corners []corner, indices []int32) {
	known := make(map[corner]int32, len(triangles))
	var packed []byte
	for _, t := range triangles {
		for k, v := range m.Triangles[t] {
			c, i := corner{vertex: v}, 3*int(t)+k
			if m.Normals != nil {
				n := usableNormal(m, i)
				c.normal = [3]float32{float32(n.X), float32(n.Y), float32(n.Z)}
			}
			if m.TexCoords != nil {
				c.texCoord = layout.stored(m.TexCoords[i])
			}
			if m.Colors != nil {
				c.color = saturateColor(m.Colors[i])
			}
			packed = packed[:0]
			for j := range m.Channels {
				for _, x := range m.Channels[j].At(i) {
					packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(x))
				}
			}
			c.channels = string(packed)
			index, ok := known[c]
			if !ok {
				index = int32(len(corners))
				known[c] = index
				c.place = i
				corners = append(corners, c)
			}
			indices = append(indices, index)
		}
	}
	return corners, indices
}

// usableNormal returns a corner's normal at length one, as glTF demands even of a triangle with no area.
func usableNormal(m *mesh.Mesh, corner int) geom.Vec3 {
	if n := m.Normals[corner].Unit(); n != (geom.Vec3{}) {
		return n
	}
	t := m.Triangles[corner/3]
	if n := m.Vertices[t[1]].Sub(m.Vertices[t[0]]).Cross(m.Vertices[t[2]].Sub(m.Vertices[t[0]])).Unit(); n != (geom.Vec3{}) {
		return n
	}
	return geom.Vec3{Y: 1}
}

func saturateColor(c [4]float32) [4]float32 {
	return [4]float32{saturate(c[0]), saturate(c[1]), saturate(c[2]), saturate(c[3])}
}

func (b *Builder) addVertices(m *mesh.Mesh, corners []corner, layout texLayout, o *MeshOptions) Primitive {
	var numbers []float32
	attribute := func(kind string, appendTo func(c *corner) []float32) int {
		numbers = numbers[:0]
		for i := range corners {
			numbers = appendTo(&corners[i])
		}
		return b.addFloats(kind, numbers, targetVertices)
	}
	positions := func(of []geom.Vec3) map[string]int {
		index := attribute("VEC3", func(c *corner) []float32 { return appendVector(numbers, of[c.vertex]) })
		return map[string]int{"POSITION": b.bound(index, numbers)}
	}
	p := Primitive{Attributes: positions(m.Vertices)}
	if m.Normals != nil {
		p.Attributes["NORMAL"] = attribute("VEC3", func(c *corner) []float32 { return append(numbers, c.normal[:]...) })
	}
	if m.TexCoords != nil {
		p.Attributes[texCoordName(layout.set)] = attribute("VEC2", func(c *corner) []float32 { return append(numbers, c.texCoord[:]...) })
	}
	if m.Colors != nil {
		p.Attributes["COLOR_0"] = attribute("VEC4", func(c *corner) []float32 { return append(numbers, c.color[:]...) })
	}
	b.addChannels(&p, m.Channels, corners)
	if o.Influences != nil {
		var joints []int32
		p.Attributes["WEIGHTS_0"] = attribute("VEC4", func(c *corner) []float32 {
			in := o.Influences[c.vertex]
			in.normalize()
			for k, weight := range in.Weights {
				if weight == 0 {
					in.Joints[k] = 0
				}
			}
			joints = append(joints, in.Joints[:]...)
			return append(numbers, in.Weights[:]...)
		})
		p.Attributes["JOINTS_0"] = b.addIntegers("VEC4", joints, targetVertices)
	}
	for i, offsets := range o.Targets {
		p.Targets = append(p.Targets, positions(offsets))
		if o.NormalTargets != nil && m.Normals != nil {
			p.Targets[i]["NORMAL"] = attribute("VEC3", func(c *corner) []float32 { return appendVector(numbers, o.NormalTargets[i][c.vertex]) })
		}
	}
	return p
}

// An Influence ties a vertex to up to four joints. The weights sum to one; a joint of no weight means nothing.
type Influence struct {
	Joints  [4]int32
	Weights [4]float32
}

func (in *Influence) normalize() {
	sum := in.Weights[0] + in.Weights[1] + in.Weights[2] + in.Weights[3]
	if !(sum > 0) {
		in.Weights, sum = [4]float32{1}, 1
	}
	for k := range in.Weights {
		in.Weights[k] /= sum
	}
}

// PartColor returns a colour for part number i. Hues advance by the golden angle, so near numbers are far apart.
func PartColor(i int) [4]float32 {
	const goldenAngle, third = 2.399963229728653, 2.0943951023931953
	color := [4]float32{3: 1}
	for k := range 3 {
		level := 0.6 + float64(0.3*fmath.Cos(float64(float64(i)*goldenAngle)-float64(float64(k)*third)-0.5))
		color[k] = float32(level * level)
	}
	return color
}
