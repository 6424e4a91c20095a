// Package look decides how bodies are drawn, so that a replay and the viewer agree.
package look

import (
	"slices"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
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
	drawn := Telling(m)
	if m.Normals == nil && len(m.Triangles) > 0 {
		drawn.Normals = Normals(m)
	}
	return drawn, nil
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
func Normals(m *mesh.Mesh) []geom.Vec3 {
	const (
		creaseCosine = 0.85 // about 32 degrees
		// A vertex with more triangles is the middle of a fan, and comparing them all would be slow.
		mostAround = 64
	)
	// Weighing a triangle by its angle at the vertex makes it not matter how a face was split.
	type wedge struct {
		triangle int32
		angle    float64
	}
	faces, around := make([]geom.Vec3, len(m.Triangles)), make([][]wedge, len(m.Vertices))
	for t, corners := range m.Triangles {
		for k, v := range corners {
			a, b := m.Vertices[corners[(k+1)%3]].Sub(m.Vertices[v]), m.Vertices[corners[(k+2)%3]].Sub(m.Vertices[v])
			if around[v] = append(around[v], wedge{int32(t), a.Angle(b)}); k == 0 {
				faces[t] = a.Cross(b).Unit()
			}
		}
	}
	normals := make([]geom.Vec3, 0, 3*len(m.Triangles))
	for t, corners := range m.Triangles {
		for _, v := range corners {
			if len(around[v]) > mostAround {
				normals = append(normals, faces[t])
				continue
			}
			var sum geom.Vec3
			for _, w := range around[v] {
				if faces[t].Dot(faces[w.triangle]) > creaseCosine {
					sum = sum.AddScaled(faces[w.triangle], w.angle)
				}
			}
			normals = append(normals, sum.Unit())
		}
	}
	return normals
}

// Paint is the colour of a body.
type Paint struct {
	// Color is linear red, green, blue and alpha.
	Color [4]float32
	// Covers says that it hides the model's own colours. Otherwise it is for triangles that have none.
	Covers bool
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
