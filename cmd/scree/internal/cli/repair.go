package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/survey"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

func init() { register(repairCommand) }

// A repairRun is one call of the repair command.
type repairRun struct {
	*app
	input              meshFlags
	output             *meshOutput
	density, tolerance *float64
	options            workshop.RepairOptions
}

func repairCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repair MESH -o OUT",
		Short: "Mend a mesh into the closed surface of a solid",
		Long: `Repair joins cracks, drops collapsed and repeated triangles and sheets that enclose
nothing, winds every face outwards, fills holes, and unites pieces that overlap or
cross. It keeps normals, texture coordinates, colours and materials. It reports on
the result as inspect does, and lists what it changed.

From glTF, COLLADA or 3MF to glTF or 3MF, each mesh is mended where it stands and
the tree is kept, and from glTF to glTF so is all else. OUT may be MESH itself.`,
		Example: `  scree repair scan.ply -o solid.ply
  scree repair terrain.obj --keep-open --tolerance 0.001 -o tidy.glb
  scree repair robot.glb --flatten -o solid.3mf`,
		Args: operands("MESH"),
	}
	r := &repairRun{
		app: a, input: addMeshFlags(cmd), output: addMeshOutput(a, cmd), density: addDensityFlag(cmd),
		tolerance: positiveFlag(cmd, "tolerance", 0, "join cracks up to `T` metres wide (default: 1e-5 of the bounding diagonal)"),
	}
	cmd.Flags().BoolVar(&r.options.KeepOpen, "keep-open", false, "leave holes and sheets, for a mesh that is not meant to be a solid")
	cmd.Flags().BoolVar(&r.options.KeepOverlaps, "keep-overlaps", false, "leave pieces that overlap or cross as they are")
	cmd.Flags().BoolVar(&r.options.Flatten, "flatten", false, "make one solid of all the nodes, as they stand at rest")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if r.output.path == "" {
			return usagef("-o is missing: %s", cmd.UseLine())
		}
		return r.run(cmd.Context(), args[0])
	}
	return cmd
}

func (r *repairRun) run(ctx context.Context, path string) error {
	if err := r.output.check(); err != nil {
		return err
	}
	model, err := r.input.open(path)
	if err != nil {
		return err
	}
	r.options.Tolerance, r.options.Threads = *r.tolerance, r.threads
	mend, advice := r.mendWhole, ""
	if format, _ := meshio.FormatOf(r.output.path); model.KeepsTree(format, r.options) {
		mend, advice = r.mendEach, "; its meshes were mended one by one, and --flatten makes one solid of them"
	}
	found, changes, err := mend(ctx, model)
	if err != nil {
		return err
	}
	result, err := describe(found)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	result.addProblems("changes", changes, func(words problemWords) string { return words.remedy })
	if !found.Exact && !r.options.KeepOpen && !r.options.KeepOverlaps {
		r.warnf("%s is still not a clean solid: see its problems%s", r.output.path, advice)
	}
	return r.print(result)
}

// mendWhole makes one solid of a file, and writes it.
func (r *repairRun) mendWhole(ctx context.Context, model workshop.Model) (found survey.Result, changes []mesh.Problem, err error) {
	if err := r.output.allowInPlace(model); err != nil {
		return found, nil, err
	}
	if err := r.output.check(); err != nil {
		return found, nil, err
	}
	repair, err := model.Repair(ctx, r.options)
	if err != nil {
		return found, nil, err
	}
	format, _ := meshio.FormatOf(r.output.path)
	r.output.carry(repair.Mesh)
	return survey.Mesh(repair.Mesh, repair.Diagnosis, *r.density), repair.Changes, r.output.writeParts(repair.Parts(format))
}

// mendEach mends each mesh of a tree where it stands, writes the file, and surveys what was written.
func (r *repairRun) mendEach(ctx context.Context, model workshop.Model) (found survey.Result, changes []mesh.Problem, err error) {
	if isSamePath(r.output.path, model.Path) {
		inputs.Release(model.Path) // A rewrite refuses to lose anything by it.
	}
	repair, err := model.RepairEach(ctx, r.output.path, r.options)
	if err != nil {
		return found, nil, err
	}
	r.warnDropped(r.output.path, repair.Dropped)
	found, err = repair.Written.Survey(*r.density, false)
	return found, repair.Changes, err
}
