// Package puppets makes skinned models from nothing, for tests, examples and
// the sandbox. The same call gives the same bits on every machine.
package puppets

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/isosurface"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/rig"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A lump is flesh round a segment, whose radius changes evenly along it.
type lump struct {
	bone       int
	from, to   geom.Vec3
	start, end float64
}

func (l *lump) distance(p geom.Vec3) float64 {
	along, offset := l.to.Sub(l.from), p.Sub(l.from)
	t := min(max(offset.Dot(along)/along.LenSq(), 0), 1)
	return math.Sqrt(offset.AddScaled(along, -t).LenSq()) - l.start - float64(t*(l.end-l.start))
}

// A sculpture is a skeleton with lumps on it.
type sculpture struct {
	bones []rig.Bone
	lumps []lump
	// colors has the place in the palette of each bone's skin.
	colors []int32
}

func (s *sculpture) bone(name string, parent int, origin geom.Vec3, color int32) int {
	s.bones = append(s.bones, rig.Bone{Name: name, Parent: parent, Rest: geom.Pose{Position: origin}.Affine()})
	s.colors = append(s.colors, color)
	return len(s.bones) - 1
}

// limb adds a bone with one lump that starts at its origin.
func (s *sculpture) limb(name string, parent int, from, to geom.Vec3, start, end float64, color int32) int {
	bone := s.bone(name, parent, from, color)
	s.lumps = append(s.lumps, lump{bone, from, to, start, end})
	return bone
}

// cast wraps the lumps in one surface, sampled at a spacing, and weights it to the nearest bones.
func (s *sculpture) cast(cell float64, palette []mesh.Material) *rig.Model {
	bounds, boxes := geom.EmptyBox(), make([]geom.Box, len(s.lumps))
	for i, l := range s.lumps {
		boxes[i] = geom.BoxOf(l.from, l.to).Grown(max(l.start, l.end) + float64(2*cell))
		bounds = bounds.Union(boxes[i])
	}
	field := func(p geom.Vec3) float64 {
		nearest := 2 * cell
		for i := range s.lumps {
			if boxes[i].Contains(p) {
				nearest = min(nearest, s.lumps[i].distance(p))
			}
		}
		return nearest
	}
	skin := must(isosurface.FromFunc(context.Background(), field, isosurface.GridOver(bounds, cell), nil))
	m := &rig.Model{Mesh: &mesh.Mesh{Vertices: skin.Vertices, Triangles: skin.Triangles, Materials: palette}, Bones: s.bones}
	for _, p := range skin.Vertices {
		m.Influences = append(m.Influences, s.influence(p, cell))
	}
	normals := surface.AppendNormals(nil, skin.Vertices, skin.Triangles)
	for _, t := range skin.Triangles {
		m.Mesh.Normals = append(m.Mesh.Normals, normals[t[0]], normals[t[1]], normals[t[2]])
		middle := geom.Triangle{A: skin.Vertices[t[0]], B: skin.Vertices[t[1]], C: skin.Vertices[t[2]]}.Centroid()
		m.Mesh.TriangleMaterials = append(m.Mesh.TriangleMaterials, s.colors[s.influence(middle, cell).Bones[0]])
	}
	return m
}

// influence shares a point between its nearest bone and the nearest that is joined to that one.
func (s *sculpture) influence(p geom.Vec3, blend float64) rig.Influence {
	distances := slices.Repeat([]float64{math.Inf(1)}, len(s.bones))
	for i := range s.lumps {
		distances[s.lumps[i].bone] = min(distances[s.lumps[i].bone], s.lumps[i].distance(p))
	}
	first := slices.Index(distances, slices.Min(distances))
	second, gap := first, blend
	for bone, distance := range distances {
		if (s.bones[bone].Parent == first || s.bones[first].Parent == bone) && distance-distances[first] < gap {
			second, gap = bone, distance-distances[first]
		}
	}
	if second == first {
		return rig.Influence{Bones: [4]int32{int32(first)}, Weights: [4]float32{1}}
	}
	share := float32((1 - gap/blend) * (1 - gap/blend) / 2)
	return rig.Influence{Bones: [4]int32{int32(first), int32(second)}, Weights: [4]float32{1 - share, share}}
}

// Build returns a model as a glTF document, with its bones in their tree.
func Build(m *rig.Model) *gltf.Builder {
	var b gltf.Builder
	joints, inverses := make([]int, len(m.Bones)), make([]geom.Affine, len(m.Bones))
	for i, bone := range m.Bones {
		local := bone.Rest
		inverses[i], _ = bone.Rest.Inverse()
		if bone.Parent >= 0 {
			local = inverses[bone.Parent].Mul(local)
			b.Nodes[bone.Parent].Children = append(b.Nodes[bone.Parent].Children, i)
		}
		node := gltf.Node{Name: bone.Name}
		for _, column := range []geom.Vec3{local.Linear.Column(0), local.Linear.Column(1), local.Linear.Column(2), local.Offset} {
			node.Matrix = append(node.Matrix, column.X, column.Y, column.Z, 0)
		}
		node.Matrix[15] = 1
		joints[i] = b.AddNode(node)
	}
	options := &gltf.MeshOptions{}
	for _, in := range m.Influences {
		options.Influences = append(options.Influences, gltf.Influence{Joints: in.Bones, Weights: in.Weights})
	}
	b.AddNode(gltf.Node{Name: "skin", Mesh: b.AddMesh("skin", m.Mesh, options), Skin: new(b.AddSkin("skeleton", joints, inverses))})
	return &b
}

// Write writes a model as a binary glTF file.
func Write(w io.Writer, m *rig.Model) error { return Build(m).WriteGLB(w) }
