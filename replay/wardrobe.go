package replay

import (
	"maps"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/scene"
	"github.com/scree3d/scree/shape"
)

// A wardrobe stores each shape's vertices once, however many bodies and colours it has.
type wardrobe struct {
	builder  *gltf.Builder
	drawings map[*shape.Shape]drawing
	meshes   map[costume]*int
	// originals returns the scene's shapes that have materials, by the first vertex of each.
	originals func() map[geom.Vec3][]*shape.Shape
}

// A drawing is a shape's mesh in the file, with only its own colours.
type drawing struct {
	index *int // nil if it is empty
	// bare is 1 if its first primitive has no colour of its own, and otherwise 0.
	bare        int
	doubleSided bool
}

func dressedShapesOf(s *scene.Scene) map[geom.Vec3][]*shape.Shape {
	shapes := map[geom.Vec3][]*shape.Shape{}
	if s == nil {
		return shapes
	}
	for _, name := range slices.Sorted(maps.Keys(s.Description().Shapes)) {
		built, _ := s.Shape(name) // The name is the scene's own.
		if m, err := built.Appearance(); err == nil && m.Materials != nil && len(m.Vertices) > 0 {
			shapes[m.Vertices[0]] = append(shapes[m.Vertices[0]], built)
		}
	}
	return shapes
}

// original returns the scene's shape that another is a copy of, or else that other.
// A stored snapshot keeps only the names and colours of materials.
func (w wardrobe) original(s *shape.Shape) *shape.Shape {
	m, err := s.Appearance()
	if err != nil || m.Materials == nil || len(m.Vertices) == 0 {
		return s
	}
	candidates := w.originals()[m.Vertices[0]]
	if slices.Contains(candidates, s) {
		return s
	}
	isAlike := func(a, b mesh.Material) bool { return a.Name == b.Name && a.Color == b.Color }
	for _, candidate := range candidates {
		other, _ := candidate.Appearance() // It has been made once.
		if slices.Equal(m.Vertices, other.Vertices) && slices.Equal(m.Triangles, other.Triangles) && slices.EqualFunc(m.Materials, other.Materials, isAlike) {
			return candidate
		}
	}
	return s
}

func (w wardrobe) meshFor(c costume, name string) (*int, error) {
	if index, ok := w.meshes[c]; ok {
		return index, nil
	}
	d, ok := w.drawings[c.shape]
	if !ok {
		m, err := look.Mesh(w.original(c.shape))
		if err != nil {
			return nil, err
		}
		d.doubleSided = !m.Closed() || m.Volume() <= 0
		d.index = w.builder.AddMesh(name, m, &gltf.MeshOptions{Color: c.paint.Color, DoubleSided: d.doubleSided})
		if m.Colors == nil && (m.TriangleMaterials == nil || slices.Contains(m.TriangleMaterials, -1)) {
			d.bare = 1
		}
		w.drawings[c.shape] = d
	}
	index, painted := d.index, d.bare
	if index != nil && c.paint.Covers {
		painted = len(w.builder.Meshes[*index].Primitives)
	}
	if index != nil && painted > 0 && (ok || c.paint.Covers) {
		paint := mesh.Material{Color: c.paint.Color, Gloss: 0.25, Blend: c.paint.Color[3] < 1, DoubleSided: d.doubleSided}
		index = new(w.builder.AddRepainted(*index, painted, paint))
	}
	w.meshes[c] = index
	return index, nil
}
