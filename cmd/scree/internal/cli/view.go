package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/viewer"
)

func init() { register(viewCommand) }

// usualPort is tried first, so that a tab left open finds the next run.
const usualPort = 7333

func viewCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view [FILE]",
		Short: "See and touch a model, a level, a robot, a scene or the demos in a browser",
		Long: `View serves the sandbox page to this machine alone, and prints its address.

With no file it shows the gallery of demos. A FILE that ends in .json is run as a
scene, a .urdf is a robot to pose, a glTF file is a level or a model, and any
other is a model. It is read again when it changes. Ctrl-C stops it.`,
		Example: "  scree view\n  scree view part.stl --unit mm --up z --material steel\n  scree view panda.urdf\n  scree view scene.json --port 8000",
		Args:    operands("[FILE]"),
	}
	input, density, robots := addMeshFlags(cmd), addDensityFlag(cmd), addRobotFlags(cmd)
	port := countFlag(cmd, "port", 0, 0, fmt.Sprintf("listen on port `P`, or with 0 on any (default: %d, or any if that is busy)", usualPort))
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if *port > math.MaxUint16 {
			return usagef("--port must be at most %d, not %d", math.MaxUint16, *port)
		}
		var file *viewer.Source
		if len(args) > 0 {
			if file, err = viewer.Open(cmd.Context(), args[0], viewer.Options{Reading: input.reading(), Density: *density, SRDF: *robots.srdf, PackagePath: robots.packages()}); err != nil {
				return err
			}
		}
		chosen := cmd.Flags().Changed("port")
		if !chosen {
			*port = usualPort
		}
		listener, err := viewer.Listen(*port)
		if err != nil && !chosen {
			listener, err = viewer.Listen(0)
		}
		if err != nil {
			return err
		}
		address := "http://" + listener.Addr().String() + "/"
		if a.json {
			fmt.Fprintf(a.stdout, "{\"address\":%q}\n", address)
		} else {
			fmt.Fprintln(a.stdout, address)
			fmt.Fprintln(a.stderr, "Open that address in a browser. Ctrl-C stops.")
		}
		return viewer.Serve(cmd.Context(), listener, file)
	}
	return cmd
}
