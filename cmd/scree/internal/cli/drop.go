package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/pile"
	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func init() { register(dropCommand) }

const mostDropped = 100_000

func dropCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drop [MESH...]",
		Short: "Drop meshes on a floor, and record the pile as an animated glTF",
		Long: `Drop sizes each mesh to 1 m, cuts it into convex parts so that hollows and holes
stay open, and lets copies of it fall on a floor at y = 0. Each has the mass and
inertia of its mesh, at the density of water. With no mesh, a built-in one is used.

The replay shows the meshes themselves, in their own colours if they have any.`,
		Example: `  scree drop -o drop.glb
  scree drop mug.obj bracket.stl --count 200 -o drop.glb
  scree drop props.glb --node barrel --max-parts 1 --count 2000 --json`,
		Args: operands("[MESH...]"),
	}
	input, run := addMeshFlags(cmd), addRunFlags(a, cmd, 420)
	count := countFlag(cmd, "count", 60, 1, "drop `N` bodies in all, taking the meshes in turn")
	seed := seedFlag(cmd, 1, "start from the arrangement numbered `S`")
	maxParts := countFlag(cmd, "max-parts", 32, 1, "cut a mesh into at most `N` convex parts; fewer are faster")
	tolerance := positiveFlag(cmd, "tolerance", 0.02, "stop cutting once the parts are within `T` metres of the mesh, at its size of 1 m")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		switch {
		case *count > mostDropped:
			return usagef("--count %d is over the limit of %d", *count, mostDropped)
		case *input.node != "" && len(paths) == 0:
			return usagef("--node needs a file to pick from")
		case !cmd.Flags().Changed("count"):
			*count = max(*count, len(paths))
		case *count < len(paths):
			a.warnf("with --count %d, %s and any meshes after it are not dropped", *count, paths[*count])
		}
		if err := run.checkOutputs(paths...); err != nil {
			return err
		}
		models, err := readModels(cmd.Context(), input, paths)
		if err != nil {
			return err
		}
		if err := run.checkOutputs(); err != nil {
			return err
		}
		for _, model := range models {
			run.dropped = append(run.dropped, meshio.Dropped(meshio.GLB, model.Mesh)...)
		}
		options := decompose.Options{MaxParts: *maxParts, Tolerance: tolerance, Threads: a.threads}
		shapes, err := a.makeSolids(cmd.Context(), models[:min(len(models), *count)], options)
		if err != nil {
			return err
		}
		world := physics.NewWorld(&physics.WorldOptions{Threads: a.threads})
		if err := pile.Add(world, shapes, *count, *seed); err != nil {
			return err
		}
		return run.simulate(cmd.Context(), "drop", world, 1.0/60, nil)
	}
	return cmd
}

type namedMesh struct {
	name string
	*mesh.Mesh
}

// readModels reads every file before any slow work, so that a bad one fails at once.
func readModels(ctx context.Context, input meshFlags, paths []string) ([]namedMesh, error) {
	if len(paths) == 0 {
		m, err := pile.Tetrapod(ctx)
		return []namedMesh{{"the built-in model", m}}, err
	}
	models := make([]namedMesh, len(paths))
	for i, path := range paths {
		m, err := input.read(path)
		if err != nil {
			return nil, err
		}
		models[i] = namedMesh{path, m}
	}
	return models, nil
}

func (a *app) makeSolids(ctx context.Context, models []namedMesh, options decompose.Options) ([]*shape.Shape, error) {
	bar := a.progress("making colliders")
	defer bar.finish()
	shapes := make([]*shape.Shape, len(models))
	for i, model := range models {
		options.Progress = func(share float64) { bar.set((float64(i) + share) / float64(len(models))) }
		var err error
		if shapes[i], err = pile.Solid(ctx, model.Mesh, &options); err != nil {
			return nil, fmt.Errorf("%s: %w", model.name, err)
		}
	}
	return shapes, nil
}
