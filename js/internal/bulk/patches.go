package bulk

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

// Patch is a piece of a body's surface, in the body's frame. It never changes, so it can be the key to what draws it.
type Patch struct{ mesh *mesh.Mesh }

func patchesOf(meshes []*mesh.Mesh) []Patch {
	patches := make([]Patch, len(meshes))
	for i, m := range meshes {
		patches[i] = Patch{m}
	}
	return patches
}

// Update makes the surface that of a shape, and returns the patches that it gained and those that it lost.
// It costs next to nothing if the shape is the same. With nil it loses them all.
func Update(s *destruct.Surface, of *shape.Shape) (added, removed []Patch, err error) {
	gained, lost, err := s.Update(of)
	return patchesOf(gained), patchesOf(lost), err
}

// Patches returns all of the surface.
func Patches(s *destruct.Surface) []Patch { return patchesOf(s.Patches()) }

// Mesh returns a copy of the patch, with its materials and their images.
func (p Patch) Mesh() *mesh.Mesh { return p.mesh }

// Buffers are vertex buffers with no index: three corners for each triangle.
type Buffers struct {
	Positions, Normals [][3]float32
	// UVs and Colors are empty if the model has none.
	UVs    [][2]float32
	Colors [][4]float32
	Groups []Group
}

// Group is a run of corners that have one material.
type Group struct {
	Start, Count int
	// Material is its name: "interior" for the faces of a cut, and empty for none.
	Material string
	// Color is linear red, green, blue and alpha.
	Color [4]float32
}

func narrowed(v geom.Vec3) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

// Buffers returns the patch as a renderer takes it.
func (p Patch) Buffers() Buffers {
	m := p.mesh
	materialOf := func(triangle int) int32 {
		if m.TriangleMaterials == nil {
			return -1
		}
		return m.TriangleMaterials[triangle]
	}
	order := make([]int, len(m.Triangles))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(materialOf(a), materialOf(b)), a-b) })

	var b Buffers
	for i, triangle := range order {
		if material := materialOf(triangle); i == 0 || material != materialOf(order[i-1]) {
			group := Group{Start: 3 * i, Color: [4]float32{1, 1, 1, 1}}
			if material >= 0 {
				group.Material, group.Color = m.Materials[material].Name, m.Materials[material].Color
			}
			b.Groups = append(b.Groups, group)
		}
		b.Groups[len(b.Groups)-1].Count += 3
		vertices := m.Triangles[triangle]
		normal := geom.Triangle{A: m.Vertices[vertices[0]], B: m.Vertices[vertices[1]], C: m.Vertices[vertices[2]]}.Normal()
		for k, vertex := range vertices {
			corner := 3*triangle + k
			if len(m.Normals) > 0 {
				normal = m.Normals[corner]
			}
			b.Positions, b.Normals = append(b.Positions, narrowed(m.Vertices[vertex])), append(b.Normals, narrowed(normal))
			if len(m.TexCoords) > 0 {
				b.UVs = append(b.UVs, [2]float32{float32(m.TexCoords[corner].X), float32(m.TexCoords[corner].Y)})
			}
			if len(m.Colors) > 0 {
				b.Colors = append(b.Colors, m.Colors[corner])
			}
		}
	}
	return b
}
