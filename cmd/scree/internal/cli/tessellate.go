package cli

import "github.com/spf13/cobra"

func init() { register(tessellateCommand) }

func tessellateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tessellate SCENE SHAPE",
		Short: "Turn one of a scene's shapes into a mesh",
		Long: `Tessellate makes a mesh of a shape, such that no point of the true surface is
over the tolerance from it. Flat faces stay whole, and detail goes where it curves.

A flat shape gives a polygon, and a segment or a point gives vertices alone. A
compound gives each of its children. The volume is 0 unless the mesh is closed.`,
		Example: `  scree tessellate parts.json wheel --tolerance 0.001 -o wheel.obj
  scree tessellate blobs.json drop -o drop.glb`,
		Args: operands("SCENE", "SHAPE"),
	}
	output := addMeshOutput(a, cmd)
	tolerance := positiveFlag(cmd, "tolerance", 0, "stay within `T` metres of the surface (default: fine enough to draw)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := output.check(args[0]); err != nil {
			return err
		}
		s, err := a.readScene(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		m, err := s.Tessellate(cmd.Context(), args[1], *tolerance)
		if err != nil {
			return err
		}
		output.carry(m)
		if err := output.write(m); err != nil {
			return err
		}
		volume := 0.0
		if len(m.Triangles) > 0 && m.Closed() {
			volume = m.Volume()
		}
		var r report
		r.add("vertices", len(m.Vertices))
		r.add("triangles", len(m.Triangles))
		r.addUnit("volume", volume, "m³")
		return a.print(r)
	}
	return cmd
}
