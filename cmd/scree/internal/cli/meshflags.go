package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/mesh"
)

// meshFlags are the flags of every command that reads a mesh.
type meshFlags struct {
	scale          *float64
	node, unit, up *string
}

// meshFlagNames are for a command that refuses them with some other kind of file.
var meshFlagNames = []string{"scale", "node", "unit", "up"}

func addMeshFlags(cmd *cobra.Command) meshFlags {
	return meshFlags{
		scale: positiveFlag(cmd, "scale", 1, "multiply the mesh's coordinates by `S`"),
		node:  cmd.Flags().String("node", "", "read only the node, OBJ object or group, or STL solid called `NAME`"),
		unit:  choiceFlag(cmd, "unit", "", workshop.Units.Names(), "the unit of the file's coordinates (default: what it declares, or m)"),
		up:    choiceFlag(cmd, "up", "", workshop.Axes.Names(), "the file's up axis, which stands the model upright"),
	}
}

func (f meshFlags) reading() workshop.Reading {
	return workshop.Reading{Node: *f.node, Unit: *f.unit, Up: *f.up, Scale: *f.scale}
}

func (f meshFlags) open(path string) (workshop.Model, error) { return workshop.Open(path, f.reading()) }

// read returns the mesh at path, and refuses one with no triangles.
func (f meshFlags) read(path string) (*mesh.Mesh, error) {
	m, err := f.open(path)
	if err != nil {
		return nil, err
	}
	return m.Surface()
}

// readPoints returns the mesh at path, which may have only vertices.
func (f meshFlags) readPoints(path string) (*mesh.Mesh, error) {
	m, err := f.open(path)
	if err != nil {
		return nil, err
	}
	return m.Points()
}

// addDensityFlag adds --density, and --material, which sets the same number.
func addDensityFlag(cmd *cobra.Command) *float64 {
	density := positiveFlag(cmd, "density", workshop.DefaultDensity, "weigh the solid at `D` kilograms a cubic metre")
	names := workshop.Materials.Names()
	cmd.Flags().Var(materialValue{choiceValue{new(string), names}, density}, "material", "weigh it at the density of `NAME`: "+strings.Join(names, ", "))
	_ = cmd.RegisterFlagCompletionFunc("material", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	cmd.MarkFlagsMutuallyExclusive("density", "material")
	return density
}

type materialValue struct {
	choiceValue
	density *float64
}

func (v materialValue) Set(text string) error {
	if strings.EqualFold(text, "aluminum") {
		text = "aluminium"
	}
	err := v.choiceValue.Set(text)
	if err == nil {
		*v.density, _ = workshop.Materials.Value(*v.choice)
	}
	return err
}
