package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/hull"
)

func init() { register(hullCommand) }

func hullCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hull MESH",
		Short: "Make the convex hull of a mesh or of points",
		Long: `Hull makes the convex hull of a mesh, or of a file of points with no faces.

--max-vertices and --tolerance keep some of the points, so their hull lies inside
the full one unless --enclose is given. --max-planes always encloses every point.
The error is the greatest distance between the result and the full hull.`,
		Example: `  scree hull rock.obj -o hull.obj
  scree hull scan.ply --max-vertices 64 --tolerance 0.001 -o hull.glb
  scree hull rock.obj --max-planes 12 --json`,
		Args: operands("MESH"),
	}
	input, output := addMeshFlags(cmd), addMeshOutput(a, cmd)
	maxVertices := countFlag(cmd, "max-vertices", 0, 4, "use at most `N` vertices, each the one that adds most volume")
	maxPlanes := countFlag(cmd, "max-planes", 0, 4, "enclose the points with at most `N` planes")
	tolerance := lengthFlag(cmd, "tolerance", "stop adding vertices or planes once the error is `T` metres or less")
	enclose := cmd.Flags().Bool("enclose", false, "move the vertices outwards until the hull holds every point")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *maxVertices > 0 && *maxPlanes > 0 {
			return usagef("give --max-vertices or --max-planes, not both")
		}
		if err := output.check(args...); err != nil {
			return err
		}
		m, err := input.readPoints(args[0])
		if err != nil {
			return err
		}
		start := time.Now()
		h, err := hull.New(m.Vertices, &hull.Options{MaxVertices: *maxVertices, MaxPlanes: *maxPlanes, Tolerance: *tolerance, Enclose: *enclose})
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		seconds := time.Since(start).Seconds()
		if *tolerance > 0 && h.Error > *tolerance {
			a.warnf("%s: the limit came first, at an error of %s m and not %s m", args[0], readable(h.Error), readable(*tolerance))
		}
		if err := output.write(h.Mesh()); err != nil {
			return err
		}
		var r report
		r.add("vertices", len(h.Vertices))
		r.add("planes", len(h.Faces))
		r.addUnit("volume", h.Volume(), "m³")
		r.addUnit("error", h.Error, "m")
		r.add("seconds", seconds)
		return a.print(r)
	}
	return cmd
}

// lengthFlag adds a flag for a finite number that is zero or more, and is zero if not given.
func lengthFlag(cmd *cobra.Command, name, usage string) *float64 {
	value := lengthValue{positiveValue{new(float64)}}
	cmd.Flags().Var(value, name, usage)
	return value.number
}

type lengthValue struct{ positiveValue }

func (v lengthValue) Set(text string) error {
	number, ok := parseFinite(text)
	if !ok || number < 0 {
		return errors.New("it must be a length in metres, 0 or more, such as 0.002")
	}
	*v.number = number
	return nil
}
