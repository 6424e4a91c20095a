package remnant

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/weld"
	"github.com/scree3d/scree/internal/solids/arrange"
	"github.com/scree3d/scree/mesh"
)

// A blend is a point of a skin, as weights of the corners of a triangle.
type blend struct {
	*skin
	first   int // corner
	weights [3]float64
}

func (s *skin) blendAt(t int32, p geom.Vec3) blend {
	corners := s.corners(t)
	return blend{s, 3 * int(t), arrange.Barycentric(&corners, p)}
}

func (b *blend) normal() (sum geom.Vec3) {
	for k, weight := range b.weights {
		sum = sum.AddScaled(b.Normals[b.first+k], weight)
	}
	return sum
}

func (b *blend) texCoord() (sum geom.Vec2) {
	for k, weight := range b.weights {
		sum = sum.AddScaled(b.TexCoords[b.first+k], weight)
	}
	return sum
}

// number blends a value that each corner has.
func (b *blend) number(of func(corner int) float32) float32 {
	sum := 0.0
	for k, weight := range b.weights {
		sum += float64(weight * float64(of(b.first+k)))
	}
	return float32(max(-math.MaxFloat32, min(sum, math.MaxFloat32)))
}

func (b *blend) color() (color [4]float32) {
	for i := range color {
		color[i] = b.number(func(corner int) float32 { return b.Colors[corner][i] })
	}
	return color
}

func (b *blend) channel(channel, i int) float32 {
	return b.number(func(corner int) float32 { return b.Channels[channel].At(corner)[i] })
}

// continues reports whether a triangle looks as it would if it were part of the leader, which is in its plane.
func (s *skin) continues(leader, t int32) bool {
	const unseen = 1e-5
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= unseen*(1+math.Abs(float64(a))) }
	for k, p := range s.corners(t) {
		b, corner := s.blendAt(leader, p), 3*int(t)+k
		if b.normal().Dist(s.Normals[corner]) > 10*unseen || s.TexCoords != nil && b.texCoord().Dist(s.TexCoords[corner]) > unseen {
			return false
		}
		if s.Colors != nil {
			if color := b.color(); !slices.EqualFunc(color[:], s.Colors[corner][:], near) {
				return false
			}
		}
		for c := range s.Channels {
			for i, value := range s.Channels[c].At(corner) {
				if !near(value, b.channel(c, i)) {
					return false
				}
			}
		}
	}
	return s.material(leader) == s.material(t)
}

// dress returns the triangles as a mesh with the attributes of their faces.
func (s *stitching) dress(faces []face, origin geom.Vec3) *mesh.Mesh {
	var meshes []*mesh.Mesh
	meshOf := map[*skin]*mesh.Mesh{}
	start := 0
	for i, end := range s.ends {
		f := &faces[i]
		m := meshOf[f.skin]
		if m == nil {
			m = &mesh.Mesh{Materials: f.skin.materials, Channels: slices.Clone(f.skin.Channels)}
			for c := range m.Channels {
				m.Channels[c].Values = nil
			}
			meshOf[f.skin], meshes = m, append(meshes, m)
		}
		for _, t := range s.triangles[start:end] {
			m.Triangles = append(m.Triangles, t)
			f.dressTriangle(m, [3]geom.Vec3{s.vertices[t[0]], s.vertices[t[1]], s.vertices[t[2]]})
		}
		start = end
	}
	// They have no vertices of their own, so joining them leaves their numbers alone.
	m := mesh.Join(meshes...)
	if len(m.Triangles) == 0 {
		return &mesh.Mesh{}
	}
	for i, p := range s.vertices {
		s.vertices[i] = p.Sub(origin)
	}
	m.Vertices = weld.Exact(s.vertices, m.Triangles)
	dropUnusedMaterials(m)
	return m
}

// dressTriangle appends the attributes of one triangle. Texture coordinates that the skin does not give are projected.
func (f *face) dressTriangle(m *mesh.Mesh, corners [3]geom.Vec3) {
	s, material := f.skin, f.skin.interior
	if f.leader != isCap {
		material = s.material(f.leader)
	}
	m.TriangleMaterials = append(m.TriangleMaterials, material)
	right, up := arrange.Projection(f.normal)
	for _, p := range corners {
		normal, texCoord, color := f.normal, geom.Vec2{X: right.Dot(p), Y: up.Dot(p)}, [4]float32{1, 1, 1, 1}
		var b blend
		if f.leader != isCap {
			if b = s.blendAt(f.leader, p); s.TexCoords != nil {
				texCoord = b.texCoord()
			}
			if normal = b.normal(); math.Abs(normal.LenSq()-1) > 1e-6 {
				normal = normal.Unit()
			}
			if s.Colors != nil {
				for i, value := range b.color() {
					color[i] = max(0, min(value, 1))
				}
			}
		}
		if m.Normals, m.TexCoords = append(m.Normals, normal), append(m.TexCoords, texCoord); s.Colors != nil {
			m.Colors = append(m.Colors, color)
		}
		for c := range m.Channels {
			channel := &m.Channels[c]
			for i := range channel.Width {
				var value float32
				if f.leader != isCap {
					value = b.channel(c, i)
				}
				channel.Values = append(channel.Values, value)
			}
		}
	}
}

func dropUnusedMaterials(m *mesh.Mesh) {
	all, places := m.Materials, make([]int32, len(m.Materials)) // one more than each one's
	m.Materials = nil
	for t, material := range m.TriangleMaterials {
		if material < 0 {
			continue
		}
		if places[material] == 0 {
			m.Materials = append(m.Materials, all[material])
			places[material] = int32(len(m.Materials))
		}
		m.TriangleMaterials[t] = places[material] - 1
	}
}
