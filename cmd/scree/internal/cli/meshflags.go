package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/geom"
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
		node:  cmd.Flags().String("node", "", "read only the glTF node, OBJ object or group, or STL solid called `NAME`"),
	}
}

// read returns the mesh at path, and refuses one with no triangles.
func (f meshFlags) read(path string) (*mesh.Mesh, error) {
	m, err := f.readPoints(path)
	if err == nil && len(m.Triangles) == 0 {
		return nil, fmt.Errorf("%s: the file has %d points but no faces", path, len(m.Vertices))
	}
	return m, err
}

// readPoints returns the mesh at path, which may have only vertices.
func (f meshFlags) readPoints(path string) (m *mesh.Mesh, err error) {
	if *f.node != "" {
		m, err = meshio.ReadNode(path, *f.node)
	} else {
		m, err = meshio.ReadFile(path)
	}
	if err != nil || *f.scale == 1 {
		return m, err
	}
	for i, p := range m.Vertices {
		m.Vertices[i] = p.Scale(*f.scale)
	}
	const limit = 1e39
	if bounds := m.Bounds(); !(bounds.Min.Abs().Max(bounds.Max.Abs()).MaxComponent() < limit) {
		return nil, fmt.Errorf("%s: --scale %v takes its coordinates past the limit of %v", path, *f.scale, limit)
	}
	return m, nil
}

// meshOutput is the -o flag of a command that can write a mesh. With no path, its methods do nothing.
type meshOutput struct {
	app  *app
	path string
}

func addMeshOutput(a *app, cmd *cobra.Command) *meshOutput {
	out := &meshOutput{app: a}
	cmd.Flags().StringVarP(&out.path, "output", "o", "", "write the result to `FILE`: .obj, .stl, .ply, .off, .glb or .gltf")
	return out
}

// check refuses an unknown extension or a path that cannot be written, before any work is done.
// It must not be one of the kept files, which the result is no stand-in for.
func (o *meshOutput) check(kept ...string) error {
	if o.path == "" {
		return nil
	}
	if _, err := meshio.FormatOf(o.path); err != nil {
		return usageError{err}
	}
	return checkOutput(o.path, kept...)
}

func (o *meshOutput) write(m *mesh.Mesh) error { return o.writeParts([]meshio.Part{{Mesh: m}}) }

func (o *meshOutput) writeParts(parts []meshio.Part) error {
	if o.path == "" {
		return nil
	}
	if err := meshio.WriteParts(o.path, parts); err != nil {
		return err
	}
	if format, _ := meshio.FormatOf(o.path); format == meshio.STL {
		if lost := mergedBy32Bits(parts); lost > 0 {
			o.app.warnf("%s: STL holds 32-bit numbers, in which %d vertices merge with others; OBJ, PLY and OFF keep every digit", o.path, lost)
		}
	}
	return nil
}

func mergedBy32Bits(parts []meshio.Part) (lost int) {
	for _, part := range parts {
		points := (&mesh.Mesh{Vertices: part.Mesh.Vertices}).Welded(0)
		for i, p := range points.Vertices {
			points.Vertices[i] = geom.Vec3{X: float64(float32(p.X)), Y: float64(float32(p.Y)), Z: float64(float32(p.Z))}
		}
		lost += len(points.Vertices) - len(points.Welded(0).Vertices)
	}
	return lost
}
