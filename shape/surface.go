package shape

import (
	"errors"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/mesh"
)

// SurfaceOptions are the settings of a mesh or a height field. Nil means none.
type SurfaceOptions struct {
	_ [0]func()
	// TriangleMaterials is nil, or gives each triangle its place in Materials,
	// or -1 for the body's own.
	TriangleMaterials []int32
	Materials         []Material
}

func (o *SurfaceOptions) surface(triangles int) (*form.Surface, error) {
	s := &form.Surface{}
	if o != nil {
		s.TriangleMaterials = slices.Clone(o.TriangleMaterials)
		for i := range o.Materials {
			s.Materials = append(s.Materials, o.Materials[i].open())
		}
	}
	return s, s.ValidateMaterials(triangles)
}

// Mesh returns the triangles of m as they are, with their numbers, solid from
// both sides. The mesh may be open or untidy. If every edge is run equally often
// both ways it is closed, and what is wholly inside overlaps it.
func Mesh(m *mesh.Mesh, options *SurfaceOptions) (*Shape, error) {
	if err := checkMesh(m); err != nil {
		return nil, err
	}
	s, err := options.surface(len(m.Triangles))
	if err != nil {
		return nil, err
	}
	s.Index = surface.New(slices.Clone(m.Vertices), slices.Clone(m.Triangles))
	return seal(form.NewMesh(s)), nil
}

func checkMesh(m *mesh.Mesh) error {
	if m == nil || len(m.Triangles) == 0 {
		return errors.New("the mesh has no triangles")
	}
	if err := m.Validate(); err != nil {
		return err
	}
	return checkPoints("vertex", m.Vertices)
}

// HeightField returns a terrain of the given size in X and Z, centred on the
// origin. Column i of row k has the height heights[i + columns*k], and there may
// be up to 4097² of them.
//
// The cell that starts there is split from (i, k) to (i+1, k+1) into triangle
// 2*(i + (columns-1)*k), on the +Z side, and the next.
func HeightField(size geom.Vec2, columns, rows int, heights []float64, options *SurfaceOptions) (*Shape, error) {
	grid := &form.Grid{Width: size.X, Depth: size.Y, Columns: columns, Rows: rows, Heights: heights}
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	s, err := options.surface(2 * (columns - 1) * (rows - 1))
	if err != nil {
		return nil, err
	}
	s.Grid, grid.Heights = grid, slices.Clone(heights)
	return seal(form.NewHeightField(s)), nil
}
