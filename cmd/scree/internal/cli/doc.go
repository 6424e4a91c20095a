// Package cli is the scree command: flags, reports and exit codes, and no geometry.
//
// A command is one file that registers itself:
//
//	func init() { register(areaCommand) }
//
//	func areaCommand(a *app) *cobra.Command {
//		cmd := &cobra.Command{
//			Use:     "area MESH",
//			Short:   "Measure a mesh's surface",
//			Example: "  scree area rock.obj",
//			Args:    operands("MESH"),
//		}
//		input := addMeshFlags(cmd)
//		cmd.RunE = func(cmd *cobra.Command, args []string) error {
//			m, err := input.read(args[0])
//			if err != nil {
//				return err
//			}
//			var r report
//			r.addUnit("area", m.Area(), "m²")
//			return a.print(r)
//		}
//		return cmd
//	}
//
// An error from RunE exits with 1, or with 2 if it came from usagef; a bad flag
// or operand exits with 2. Ctrl-C cancels cmd.Context() and exits with 130.
// Results go to standard output through print, warnings and progress to
// standard error. Files are opened through package inputs and written with
// package atomicfile, which together keep a command from replacing what it read.
//
// Tests are scripts in testdata/script, one or more for each command.
package cli
