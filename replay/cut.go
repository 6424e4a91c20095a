package replay

import (
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/mesh"
)

// A paintedPatch is all that decides some of the primitives of a body that was cut.
type paintedPatch struct {
	patch *mesh.Mesh
	paint look.Paint
}

// cutMeshFor takes the surface that the body had before. What a cut left alone shares its data with the mesh of that.
func (w *wardrobe) cutMeshFor(c costume, name string, surface *destruct.Surface) (*int, error) {
	surface.Originals = &w.originals().library
	if _, _, err := surface.Update(c.shape); err != nil {
		return nil, err
	}
	whole, b := gltf.Mesh{Name: name}, w.builder
	for _, patch := range surface.Patches() {
		key := paintedPatch{patch, c.paint}
		if w.patches[key] == nil {
			index := *b.AddMesh(name, c.paint.Applied(w.originals().withMaterials(patch)), &gltf.MeshOptions{DoubleSided: !patch.Closed() || patch.Volume() <= 0})
			w.patches[key], b.Meshes = b.Meshes[index].Primitives, b.Meshes[:index]
		}
		whole.Primitives = append(whole.Primitives, w.patches[key]...)
	}
	if whole.Primitives == nil { // It is a piece of the collider alone.
		return nil, nil
	}
	b.Meshes = append(b.Meshes, whole)
	return new(len(b.Meshes) - 1), nil
}
