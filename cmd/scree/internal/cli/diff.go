package cli

import (
	"github.com/spf13/cobra"

	"github.com/scree3d/scree/physics"
)

func init() { register(diffCommand) }

func diffCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Name the first body and field in which two saved states differ",
		Long: `Diff compares two snapshots, from simulate --save or from a game, and lists the
things that differ, each with its first field that does. Likely causes come
first: settings, then bodies, joints, characters and the like, then contacts.

The exit code is 0 whether or not they differ.`,
		Example: `  scree diff server.state client.state
  scree diff a.lean b.lean --scene level.json --limit 100 --json`,
		Args: operands("A", "B"),
	}
	scenePath := cmd.Flags().String("scene", "", "read lean states against the scene in `FILE`")
	limit := countFlag(cmd, "limit", 10, 1, "list at most `N` differences")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var start *physics.Snapshot
		if cmd.Flags().Changed("scene") {
			s, err := a.readScene(cmd.Context(), *scenePath)
			if err != nil {
				return err
			}
			world, err := s.NewWorld()
			if err != nil {
				return err
			}
			start = world.Save(nil)
		}
		first, err := readState(args[0], start, *scenePath)
		if err != nil {
			return err
		}
		second, err := readState(args[1], start, *scenePath)
		if err != nil {
			return err
		}
		return a.print(differencesReport(first, second, *limit))
	}
	return cmd
}

func differencesReport(a, b *physics.Snapshot, limit int) (r report) {
	var listed []physics.Difference
	count := 0
	for d := range physics.Differences(a, b) {
		if count++; count <= limit {
			listed = append(listed, d)
		}
	}
	r.add("same", count == 0)
	r.addJSON("count", count)
	rows := make([]report, len(listed))
	for i, d := range listed {
		rows[i] = report{fields: []field{
			{key: "kind", value: d.Kind}, {key: "body", value: uint64(d.Body)}, {key: "other", value: uint64(d.Other)}, {key: "joint", value: uint64(d.Joint)},
			{key: "name", value: d.Name}, {key: "field", value: d.Field}, {key: "a", value: d.A}, {key: "b", value: d.B},
		}}
		if i == 0 {
			r.addText("first", "%v", d)
		} else {
			r.addText("", "%v", d)
		}
	}
	if r.addJSON("differences", rows); count > limit {
		r.addText("", "and %d more: see --limit", count-limit)
	}
	return r
}
