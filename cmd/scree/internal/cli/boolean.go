package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

func init() { register(booleanCommand) }

var booleans = map[string]func(ctx context.Context, a, b *mesh.Mesh, o *csg.Options) (*mesh.Mesh, error){
	"union": csg.Union, "intersect": csg.Intersect, "subtract": csg.Subtract,
}

func booleanCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "boolean union|intersect|subtract A B",
		Short: "Join, intersect or subtract two solids",
		Long: `Join two closed meshes, keep what they share, or take B away from A.

They may have cavities and several shells, share faces, and cross themselves.
Normals, texture coordinates, colours and materials are kept.`,
		Example: "  scree boolean subtract wall.glb door.obj -o doorway.glb",
		Args:    operands("the operation", "A", "B"),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return []string{"union", "intersect", "subtract"}, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
	}
	input, out := addMeshFlags(cmd), addMeshOutput(a, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		combine, paths := booleans[args[0]], args[1:]
		if combine == nil {
			return usagef("the operation must be union, intersect or subtract, not %q", args[0])
		}
		if err := out.check(); err != nil {
			return err
		}
		var meshes [2]*mesh.Mesh
		for i, path := range paths {
			var err error
			if meshes[i], err = readOperand(input, out, path); err != nil {
				return err
			}
		}
		if err := out.check(); err != nil {
			return err
		}
		out.carry(meshes[:]...)
		runtime.GC() // or the reader's garbage would be collected on the boolean's time, and too late for it to use the memory
		start := time.Now()
		result, err := combine(cmd.Context(), meshes[0], meshes[1], &csg.Options{Threads: a.threads})
		seconds := time.Since(start).Seconds()
		if err != nil {
			return solidError(err, paths...)
		}
		for i, m := range meshes {
			if size := m.Bounds().Size().Len(); len(m.Triangles) > 0 && math.Abs(m.Volume()) <= 1e-14*size*size*size {
				a.warnf("%s: it encloses no volume, as when every face is there twice, back to back; see `scree repair`", paths[i])
			}
		}
		if len(result.Triangles) == 0 {
			a.warnf("the result is empty")
		}
		if err := out.write(result); err != nil {
			return err
		}
		var r report
		r.add("triangles", len(result.Triangles))
		r.addUnit("volume", result.Volume(), "m³")
		r.add("seconds", seconds)
		return a.print(r)
	}
	return cmd
}

func readOperand(input meshFlags, out *meshOutput, path string) (*mesh.Mesh, error) {
	if isEmptyResult(path) {
		return &mesh.Mesh{}, nil
	}
	model, err := input.open(path)
	if err == nil {
		err = out.allowInPlace(model)
	}
	if err != nil {
		return nil, err
	}
	return model.Surface()
}

// isEmptyResult reports whether a file is just what an empty result is written as. Any
// other file with nothing in it is more likely a mistake, and is refused.
func isEmptyResult(path string) bool {
	var empty bytes.Buffer
	format, err := meshio.FormatOf(path)
	if err != nil || meshio.Write(&empty, format, &mesh.Mesh{}) != nil {
		return false
	}
	if info, err := os.Stat(path); err != nil || info.Size() != int64(empty.Len()) {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && bytes.Equal(data, empty.Bytes())
}

// solidError names the file that an error from package csg is about.
func solidError(err error, paths ...string) error {
	if open, ok := errors.AsType[*csg.OpenError](err); ok {
		return fmt.Errorf("%s: %w", paths[open.Operand], err)
	}
	if len(paths) > 1 {
		return fmt.Errorf("%s and %s: %w", paths[0], paths[1], err)
	}
	return fmt.Errorf("%s: %w", paths[0], err)
}
