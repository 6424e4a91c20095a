package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/mesh"
)

func init() { register(repairCommand) }

func repairCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repair MESH -o OUT",
		Short: "Mend a mesh into the closed surface of a solid",
		Long: `Repair joins cracks, drops collapsed and repeated triangles and sheets that enclose
nothing, winds every face outwards, fills holes, and unites pieces that overlap or
cross. It keeps normals, texture coordinates, colours and materials. It reports on
the result as inspect does, and lists what it changed.`,
		Example: "  scree repair scan.ply -o solid.ply\n  scree repair terrain.obj --keep-open --tolerance 0.001 -o tidy.glb",
		Args:    operands("MESH"),
	}
	input, output, density := addMeshFlags(cmd), addMeshOutput(a, cmd), addDensityFlag(cmd)
	tolerance := positiveFlag(cmd, "tolerance", 0, "join cracks up to `T` metres wide (default: 1e-5 of the bounding diagonal)")
	keepOpen := cmd.Flags().Bool("keep-open", false, "leave holes and sheets, for a mesh that is not meant to be a solid")
	keepOverlaps := cmd.Flags().Bool("keep-overlaps", false, "leave pieces that overlap or cross as they are")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if output.path == "" {
			return usagef("-o is missing: %s", cmd.UseLine())
		}
		if isSamePath(output.path, args[0]) {
			inputs.Release(output.path)
		}
		if err := output.check(); err != nil {
			return err
		}
		m, err := input.read(args[0])
		if err != nil {
			return err
		}
		m, changes := m.Repaired(&mesh.RepairOptions{Tolerance: *tolerance, KeepOpen: *keepOpen})
		if len(m.Triangles) == 0 {
			return fmt.Errorf("%s: no triangle is left once the collapsed ones are dropped", args[0])
		}
		diagnosis := m.Diagnose()
		if overlaps := problemsOf(diagnosis, mesh.SelfIntersection, mesh.Overlap); len(overlaps) > 0 && !*keepOverlaps && !*keepOpen {
			united, err := csg.SelfUnion(cmd.Context(), m, &csg.Options{Threads: a.threads})
			// Only a flat mesh is still open, and it has no inside to unite.
			if _, isOpen := errors.AsType[*csg.OpenError](err); err != nil && !isOpen {
				return fmt.Errorf("%s: %w", args[0], err)
			} else if err == nil && len(united.Triangles) > 0 {
				m, diagnosis, changes = united, united.Diagnose(), append(changes, overlaps...)
			}
		}
		r, err := describeMesh(m, diagnosis, *density)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		r.addProblems("changes", changes, func(words problemWords) string { return words.remedy })
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if err := output.write(m); err != nil {
			return err
		}
		if !diagnosis.Exact && !*keepOpen && !*keepOverlaps {
			a.warnf("%s is still not a clean solid: see its problems", output.path)
		}
		return a.print(r)
	}
	return cmd
}
