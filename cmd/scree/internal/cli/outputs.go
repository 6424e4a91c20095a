package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// checkOutput refuses a path that cannot be written, or that is one of the operands or of the files read so far.
// Writing would refuse the same, but only after the work. No path is no fault.
func checkOutput(path string, operands ...string) error {
	inputs.Protect(operands...)
	if path == "" {
		return nil
	}
	return atomicfile.Check(path)
}

func isSamePath(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// meshOutput is the -o flag of a command that can write a mesh. With no path, its methods do nothing.
type meshOutput struct {
	app     *app
	path    string
	dropped []string
}

func addMeshOutput(a *app, cmd *cobra.Command) *meshOutput {
	out := &meshOutput{app: a}
	cmd.Flags().StringVarP(&out.path, "output", "o", "", "write the result to `FILE`: .obj, .stl, .ply, .off, .glb, .gltf or .3mf")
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

// allowInPlace lets the output replace an operand that is taken as one mesh, unless part of a tree would be lost with it.
// Otherwise it leaves a note of what the output will lack.
func (o *meshOutput) allowInPlace(model workshop.Model) error {
	operand, node := model.Path, model.Node
	switch omitted := model.Omitted(); {
	case !isSamePath(o.path, operand):
	case node != "":
		return usagef("%s would be written over with --node %s alone: give the output a name of its own", operand, node)
	case model.HasTree() && len(omitted) > 0:
		return usagef("%s would be written over, and lose its %s: give the output a name of its own", operand, strings.Join(omitted, ", "))
	default:
		inputs.Release(o.path)
	}
	if node == "" {
		o.dropped = append(o.dropped, model.Omitted()...)
	}
	return nil
}

// carry notes that the output is to look like some meshes, so that writing it names what its format cannot hold.
func (o *meshOutput) carry(meshes ...*mesh.Mesh) {
	format, _ := meshio.FormatOf(o.path)
	o.dropped = append(o.dropped, meshio.Dropped(format, meshes...)...)
}

func (a *app) warnDropped(path string, names []string) {
	if slices.Sort(names); len(names) > 0 {
		a.warnf("%s is written without: %s", path, strings.Join(slices.Compact(names), ", "))
	}
}

func (o *meshOutput) write(m *mesh.Mesh) error { return o.writeParts([]meshio.Part{{Mesh: m}}) }

func (o *meshOutput) writeParts(parts []meshio.Part) error {
	if o.path == "" {
		return nil
	}
	if err := meshio.WriteParts(o.path, parts); err != nil {
		return err
	}
	o.app.warnDropped(o.path, o.dropped)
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
