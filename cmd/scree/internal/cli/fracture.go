package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/meshio"
)

func init() { register(fractureCommand) }

// mostCells is the limit of package fracture, checked before any file is read.
const mostCells = 10000

func fractureCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fracture MESH --pieces N",
		Short: "Shatter a solid into closed pieces",
		Long: `Cut a closed mesh along N cells. A cell that holds several islands gives several pieces.

Normals, texture coordinates, colours and materials are kept, and cut faces get the
material "interior". In a GLB each piece is a node, pivoted at its centre of mass.`,
		Example: "  scree fracture vase.glb --pieces 30 --at 0,0.4,0.1 --engine godot -o broken.glb",
		Args:    operands("MESH"),
	}
	input, out := addMeshFlags(cmd), addMeshOutput(a, cmd)
	count := countFlag(cmd, "pieces", 0, 1, "cut along `N` cells")
	seed := seedFlag(cmd, 0, "pick pattern number `S`")
	impact := vectorFlag(cmd, "at", "where it was hit, after scaling: pieces are smaller there")
	pattern := choiceFlag(cmd, "pattern", "voronoi", workshop.Patterns.Names(), "chunks like stone, or shards like glass")
	engine := choiceFlag(cmd, "engine", "", workshop.Engines.Names(), "give each piece convex colliders, named for this engine")
	parts := countFlag(cmd, "max-parts", 1, 1, "with --engine, the most convex parts in a piece's collider")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format, _ := meshio.FormatOf(out.path)
		switch {
		case *count == 0:
			return usagef("--pieces is needed: the number of cells to cut along")
		case *count > mostCells:
			return usagef("--pieces is %d, and the limit is %d", *count, mostCells)
		case *engine != "" && format != meshio.GLB && format != meshio.GLTF:
			return usagef("--engine needs an output that ends in .glb or .gltf")
		case *engine == "" && cmd.Flags().Changed("max-parts"):
			return usagef("--max-parts is for colliders, which need --engine")
		}
		if err := out.check(args...); err != nil {
			return err
		}
		m, err := input.read(args[0])
		if err != nil {
			return err
		}
		out.carry(m)
		bar := a.progress("cutting")
		defer bar.finish()
		options := fracture.Options{Pieces: *count, Seed: *seed, Threads: a.threads, Progress: bar.set}
		options.Pattern, _ = workshop.Patterns.Value(*pattern)
		if cmd.Flags().Changed("at") {
			options.Impact = impact
		}
		start := time.Now()
		pieces, err := fracture.Mesh(cmd.Context(), m, &options)
		if bar.finish(); err != nil {
			return solidError(err, args[0])
		}
		if len(pieces) < *count {
			a.warnf("%s: only %d of the pattern's %d cells meet the solid; try another --seed, --at or --pattern", args[0], len(pieces), *count)
		}
		bar = a.progress("colliders")
		nodes, volume, err := workshop.PieceNodes(cmd.Context(), pieces, *engine, decompose.Options{MaxParts: *parts, Threads: a.threads, Progress: bar.set})
		seconds := time.Since(start).Seconds()
		if bar.finish(); err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if err := out.writeParts(nodes); err != nil {
			return err
		}
		var r report
		r.add("pieces", len(pieces))
		r.addUnit("volume", volume, "m³")
		r.add("seconds", seconds)
		return a.print(r)
	}
	return cmd
}
