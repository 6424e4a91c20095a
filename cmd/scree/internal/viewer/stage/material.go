package stage

import (
	"math"

	"github.com/scree3d/scree/mesh"
)

// A finish is all of a material but its colour, which the vertices carry.
type finish struct {
	Metallic float32    `json:"metallic"`
	Gloss    float32    `json:"gloss"`
	Emissive [3]float32 `json:"emissive"`
	Cutoff   float32    `json:"cutoff"`
	Blend    bool       `json:"blend"`
	// maps are those of colour, normals, metal and roughness, occlusion, and emission.
	maps [5]*mesh.Texture
}

// satin is the finish of a surface with no material.
var satin = finish{Gloss: 0.4}

// A patch is a run of a geometry's triangles that have one finish.
type patch struct {
	finish
	// Corners is three for each triangle.
	Corners int `json:"corners"`
}

func finishOf(m *mesh.Mesh, material int32) finish {
	if material < 0 {
		return satin
	}
	own := &m.Materials[material]
	f := finish{Metallic: own.Metallic, Gloss: own.Gloss, Emissive: own.Emissive, Cutoff: own.Cutoff, Blend: own.Blend}
	if m.TexCoords != nil {
		f.maps = [...]*mesh.Texture{own.ColorMap, own.NormalMap, own.MetallicRoughnessMap, own.OcclusionMap, own.EmissiveMap}
	}
	return f
}

// sortByFinish makes the geometry's triangles, which are in the mesh's order, into as few patches as can be.
func (g *Geometry) sortByFinish(m *mesh.Mesh) {
	if m.TriangleMaterials == nil {
		g.patches = []patch{{satin, len(g.triangles)}}
		return
	}
	var runs [][]uint32
	byFinish, byMaterial := map[finish]int{}, map[int32]int{}
	for t, material := range m.TriangleMaterials {
		run, known := byMaterial[material]
		if !known {
			f := finishOf(m, material)
			if run, known = byFinish[f]; !known {
				run, runs, g.patches = len(runs), append(runs, nil), append(g.patches, patch{finish: f})
			}
			byFinish[f], byMaterial[material] = run, run
		}
		runs[run] = append(runs[run], g.triangles[3*t:3*t+3]...)
	}
	g.triangles = g.triangles[:0]
	for i, run := range runs {
		g.triangles, g.patches[i].Corners = append(g.triangles, run...), len(run)
	}
}

const white = math.MaxUint32

// A dye gives the corners of a mesh their colours and texture coordinates.
type dye struct {
	mesh *mesh.Mesh
	// Neighbours mostly have one colour, and converting it is slow.
	linear [4]float32
	packed uint32
}

func newDye(m *mesh.Mesh) *dye { return &dye{m, [4]float32{1, 1, 1, 1}, white} }

// at returns a vertex that has only those.
func (d *dye) at(corner int32) (v vertex) {
	m, linear := d.mesh, [4]float32{1, 1, 1, 1}
	if m.TriangleMaterials != nil && m.TriangleMaterials[corner/3] >= 0 {
		linear = m.Materials[m.TriangleMaterials[corner/3]].Color
	}
	if m.Colors != nil {
		for k, factor := range m.Colors[corner] {
			linear[k] *= factor
		}
	}
	if linear != d.linear {
		alpha := uint32(math.Round(255 * float64(max(0, min(linear[3], 1)))))
		d.linear, d.packed = linear, FromLinear(float64(linear[0]), float64(linear[1]), float64(linear[2])).packed()&0xFFFFFF|alpha<<24
	}
	if v.color = d.packed; m.TexCoords != nil && m.TriangleMaterials != nil {
		v.texCoord = [2]float32{float32(m.TexCoords[corner].X), float32(m.TexCoords[corner].Y)}
	}
	return v
}

// Colored reports whether the mesh had colours or materials of its own. [Own] shows them.
func (g *Geometry) Colored() bool {
	for _, p := range g.patches {
		if p.finish != satin {
			return true
		}
	}
	for _, v := range g.vertices {
		if v.color != white {
			return true
		}
	}
	return false
}
