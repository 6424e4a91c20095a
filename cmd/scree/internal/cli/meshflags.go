package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// meshFlags are the flags of every command that reads a mesh.
type meshFlags struct {
	scale *float64
	node  *string
}

func addMeshFlags(cmd *cobra.Command) meshFlags {
	return meshFlags{
		scale: positiveFlag(cmd, "scale", 1, "multiply the mesh's coordinates by `S` (0.001 for a file in millimetres)"),
		node:  cmd.Flags().String("node", "", "read only the node, OBJ object or group, or STL solid called `NAME`"),
	}
}

// read returns the mesh at path, and refuses one with no triangles.
func (f meshFlags) read(path string) (*mesh.Mesh, error) {
	file, err := meshio.Open(path)
	if err != nil {
		return nil, err
	}
	return f.surfaceOf(file, path)
}

// readPoints returns the mesh at path, which may have only vertices.
func (f meshFlags) readPoints(path string) (*mesh.Mesh, error) {
	file, err := meshio.Open(path)
	if err != nil {
		return nil, err
	}
	return f.pointsOf(file, path)
}

func (f meshFlags) surfaceOf(file *meshio.File, path string) (*mesh.Mesh, error) {
	m, err := f.pointsOf(file, path)
	if err == nil && len(m.Triangles) == 0 {
		return nil, fmt.Errorf("%s: the file has %d points but no faces", path, len(m.Vertices))
	}
	return m, err
}

func (f meshFlags) pointsOf(file *meshio.File, path string) (*mesh.Mesh, error) {
	m, err := file.Mesh(*f.node)
	if err != nil {
		return nil, err
	}
	return m, f.rescale(m, path)
}

// rescale applies --scale in place.
func (f meshFlags) rescale(m *mesh.Mesh, path string) error {
	if *f.scale == 1 {
		return nil
	}
	for i, p := range m.Vertices {
		m.Vertices[i] = p.Scale(*f.scale)
	}
	const limit = 1e39
	if bounds := m.Bounds(); !(bounds.Min.Abs().Max(bounds.Max.Abs()).MaxComponent() < limit) {
		return fmt.Errorf("%s: --scale %v takes its coordinates past the limit of %v", path, *f.scale, limit)
	}
	return nil
}
