// Package look decides how bodies are drawn, so that a replay and the viewer agree.
package look

import (
	"slices"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/solids/arrange"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// Mesh returns a shape's appearance, with normals, and with only [Telling] materials.
func Mesh(s *shape.Shape) (*mesh.Mesh, error) {
	m, err := s.Appearance()
	if err != nil {
		return nil, err
	}
	return Shaded(m), nil
}

// Shaded returns a shallow copy of a mesh, with normals, and with only [Telling] materials.
func Shaded(m *mesh.Mesh) *mesh.Mesh {
	drawn := Telling(m)
	if m.Normals == nil && len(m.Triangles) > 0 {
		drawn.Normals = Normals(m)
	}
	return drawn
}

// Telling returns a shallow copy of a mesh. If its materials say nothing, as those of an
// OBJ whose library is missing, they are dropped so that the body's colour shows.
func Telling(m *mesh.Mesh) *mesh.Mesh {
	drawn := *m
	if !slices.ContainsFunc(m.Materials, isTelling) {
		drawn.Materials, drawn.TriangleMaterials = nil, nil
	}
	return &drawn
}

func isTelling(m mesh.Material) bool {
	return m.Color != [4]float32{0.8, 0.8, 0.8, 1} || m.ColorMap != nil || m.Gloss != 0 || m.Metallic != 0 || m.Emissive != [3]float32{} ||
		m.NormalMap != nil || m.EmissiveMap != nil || m.Original != nil && m.Original.Content != nil
}

// Normals returns a normal for each corner: smooth across gentle folds, and sharp across creases.
func Normals(m *mesh.Mesh) []geom.Vec3 { return surface.CornerNormals(m.Vertices, m.Triangles) }

// Paint is the colour of a body.
type Paint struct {
	// Color is linear red, green, blue and alpha.
	Color [4]float32
	// Covers says that it hides the model's own colours. Otherwise it is for triangles that have none.
	Covers bool
}

// WasCut reports whether a shape is that of a broken body or a fragment, whose surface is worked out when it is asked for.
func WasCut(s *shape.Shape) bool {
	f := form.Open((*form.Sealed)(s))
	return f.Drawer != nil && f.Display == nil
}

// Applied returns a shallow copy of a cut body's surface, in which the paint is the material of all that
// it covers or that has no colour of its own. It is darker on the faces that cuts made.
func (p Paint) Applied(m *mesh.Mesh) *mesh.Mesh {
	outer := mesh.Material{Color: p.Color, Gloss: 0.25, Blend: p.Color[3] < 1}
	inner := mesh.Material{Name: arrange.Interior.Name, Color: [4]float32{0.6 * p.Color[0], 0.6 * p.Color[1], 0.6 * p.Color[2], p.Color[3]}, Blend: outer.Blend}
	painted := *m
	if p.Covers {
		painted.Colors = nil
	}
	if painted.Colors != nil {
		return &painted
	}
	painted.Materials, painted.TriangleMaterials = append(slices.Clone(m.Materials), outer, inner), slices.Clone(m.TriangleMaterials)
	kept := false
	for t, i := range m.TriangleMaterials {
		switch {
		case i >= 0 && !p.Covers && isTelling(m.Materials[i]):
			kept = true
		case i >= 0 && m.Materials[i].Name == inner.Name:
			painted.TriangleMaterials[t] = int32(len(m.Materials) + 1)
		default:
			painted.TriangleMaterials[t] = int32(len(m.Materials))
		}
	}
	if !kept {
		painted.TexCoords = nil
	}
	return &painted
}

// A Palette gives bodies their paint. The zero value is ready.
type Palette struct {
	// Given, if not nil, returns the colour that a scene gives to a name.
	Given func(name string) ([3]float64, bool)

	families map[string][4]float32
	used     int
}

// Paint returns a body's paint. Ask once for each body. With no colour given, static bodies are
// grey, the others take colours in turn, and a piece such as "pane/3" takes that of "pane".
// Sensors are see-through.
func (p *Palette) Paint(body physics.Body) Paint {
	paint := Paint{Color: p.familyColor(body)}
	if p.Given != nil {
		if c, ok := p.Given(body.Name()); ok {
			paint = Paint{[4]float32{float32(c[0]), float32(c[1]), float32(c[2]), 1}, true}
		}
	}
	if body.Options().Sensor {
		paint.Color[3], paint.Covers = 0.25, true
	}
	return paint
}

func (p *Palette) familyColor(body physics.Body) [4]float32 {
	const hues = 13 // Few, since each needs a material.
	family, _, isPiece := strings.Cut(body.Name(), "/")
	color, known := p.families[family]
	switch {
	case known && isPiece:
		return color
	case body.Motion() == physics.Static:
		color = [4]float32{0.35, 0.36, 0.38, 1}
	default:
		color = gltf.PartColor(p.used % hues)
		p.used++
	}
	if p.families == nil {
		p.families = map[string][4]float32{}
	}
	p.families[family] = color
	return color
}
