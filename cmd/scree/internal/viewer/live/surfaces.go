package live

import (
	"maps"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

// A cutArt is the surface of a body that has been cut. It is in patches, so a new cut sends the page only those near it.
type cutArt struct {
	surface   destruct.Surface
	patches   map[*mesh.Mesh]*stage.Geometry
	paint     look.Paint
	lastFrame int
	// slow says that the body is carved in the background.
	slow bool
}

// geometries returns the patches of a shape, with a paint on what has no colour of its own.
func (a *cutArt) geometries(of *shape.Shape, paint look.Paint) ([]*stage.Geometry, error) {
	_, _, err := a.surface.Update(of)
	if a.patches == nil || paint != a.paint {
		a.patches, a.paint = map[*mesh.Mesh]*stage.Geometry{}, paint
	}
	if len(a.patches) > len(a.surface.Patches()) {
		maps.DeleteFunc(a.patches, func(patch *mesh.Mesh, _ *stage.Geometry) bool { return !slices.Contains(a.surface.Patches(), patch) })
	}
	geometries := make([]*stage.Geometry, 0, len(a.surface.Patches()))
	for _, patch := range a.surface.Patches() {
		if a.patches[patch] == nil {
			a.patches[patch] = stage.Smooth(paint.Applied(patch))
		}
		geometries = append(geometries, a.patches[patch])
	}
	return geometries, err
}
