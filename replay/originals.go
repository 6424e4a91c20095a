package replay

import (
	"maps"
	"reflect"
	"slices"

	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/scene"
	"github.com/scree3d/scree/shape"
)

// originals are the shapes of a scene that have materials.
type originals struct {
	shapes  map[*shape.Shape]bool
	library shape.Library
	// materials are by what a snapshot keeps of them. One is nil if that does not tell it from another.
	materials map[materialStub]*mesh.Material
}

type materialStub struct {
	name  string
	color [4]float32
}

func originalsOf(s *scene.Scene) *originals {
	o := &originals{shapes: map[*shape.Shape]bool{}, materials: map[materialStub]*mesh.Material{}}
	if s == nil {
		return o
	}
	for _, name := range slices.Sorted(maps.Keys(s.Description().Shapes)) {
		built, _ := s.Shape(name) // The name is the scene's own.
		m, err := built.Appearance()
		if err != nil || m.Materials == nil {
			continue
		}
		o.shapes[built] = true
		o.library.Add(built)
		for i, material := range m.Materials {
			stub := materialStub{material.Name, material.Color}
			if other, known := o.materials[stub]; !known {
				o.materials[stub] = &m.Materials[i]
			} else if other != nil && !reflect.DeepEqual(*other, material) {
				o.materials[stub] = nil
			}
		}
	}
	return o
}

// restored returns the appearance of the scene's shape that another is a copy of, or else m, which is that other's.
func (o *originals) restored(s *shape.Shape, m *mesh.Mesh) *mesh.Mesh {
	if len(o.shapes) == 0 || o.shapes[s] {
		return m
	}
	if original := o.library.Find(s.Digest()); original != nil && isStub(m.Materials...) {
		m, _ = original.Appearance() // It has been made once.
		return m
	}
	return o.withMaterials(m)
}

func isStub(materials ...mesh.Material) bool {
	return !slices.ContainsFunc(materials, func(m mesh.Material) bool {
		return !reflect.DeepEqual(m, mesh.Material{Name: m.Name, Color: m.Color})
	})
}

// withMaterials returns a shallow copy of a mesh that was made from one of the scene's, with its materials whole.
func (o *originals) withMaterials(m *mesh.Mesh) *mesh.Mesh {
	dressed := *m
	dressed.Materials = slices.Clone(m.Materials)
	for i, material := range m.Materials {
		if whole := o.materials[materialStub{material.Name, material.Color}]; whole != nil && isStub(material) {
			dressed.Materials[i] = *whole
		}
	}
	return &dressed
}
