package replay

import (
	"slices"
	"sync"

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
	patches  map[paintedPatch][]gltf.Primitive
	// originals returns what the scene knows of materials. A stored snapshot keeps only their names and colours.
	originals func() *originals
}

func newWardrobe(b *gltf.Builder, s *scene.Scene) *wardrobe {
	return &wardrobe{
		b, map[*shape.Shape]drawing{}, map[costume]*int{}, map[paintedPatch][]gltf.Primitive{},
		sync.OnceValue(func() *originals { return originalsOf(s) }),
	}
}

// A drawing is a shape's mesh in the file, with only its own colours.
type drawing struct {
	index *int // nil if it is empty
	// bare is 1 if its first primitive has no colour of its own, and otherwise 0.
	bare        int
	doubleSided bool
}

// dressed returns the mesh to draw for a shape.
func (w *wardrobe) dressed(s *shape.Shape) (*mesh.Mesh, error) {
	m, err := s.Appearance()
	if err != nil {
		return nil, err
	}
	if m.Materials != nil {
		m = w.originals().restored(s, m)
	}
	return look.Shaded(m), nil
}

func (w *wardrobe) meshFor(c costume, name string) (*int, error) {
	if index, ok := w.meshes[c]; ok {
		return index, nil
	}
	d, ok := w.drawings[c.shape]
	if !ok {
		m, err := w.dressed(c.shape)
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
