package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/robot"
)

// robotFlags are the flags of every command that reads a robot's model.
type robotFlags struct {
	srdf        *string
	packagePath *[]string
}

func addRobotFlags(cmd *cobra.Command) robotFlags {
	return robotFlags{
		srdf:        cmd.Flags().String("srdf", "", "read a robot's groups, states and links that never collide from `FILE`"),
		packagePath: cmd.Flags().StringArray("package-path", nil, "look in `DIR` for a robot's package:// meshes, before $ROS_PACKAGE_PATH"),
	}
}

func (f robotFlags) packages() []string { return slices.Concat(*f.packagePath, rosPackagePath()) }

func (f robotFlags) read(path string) (*robot.Model, error) {
	return robot.ReadModel(path, &robot.ModelOptions{ReadOptions: robot.ReadOptions{PackagePath: f.packages()}, SRDF: *f.srdf})
}

// isURDF reports whether a file is named as a robot is. One named for xacro gets advice from the reader.
func isURDF(path string) bool { return extensionOf(path) == ".urdf" || extensionOf(path) == ".xacro" }
