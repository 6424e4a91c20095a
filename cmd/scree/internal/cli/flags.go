package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/geom"
)

// operands checks a command's operands against their names, so that an error can say which is missing.
// A name in square brackets is optional, and one with "..." may be repeated: operands("SCENE", "[MESH...]").
func operands(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
			return usagef("%s is missing: %s", strings.TrimSuffix(names[len(args)], "..."), cmd.UseLine())
		}
		repeats := len(names) > 0 && strings.Contains(names[len(names)-1], "...")
		if len(args) > len(names) && !repeats {
			return usagef("unexpected %q: %s", args[len(names)], cmd.UseLine())
		}
		return nil
	}
}

// positiveFlag adds a flag for a finite number above zero. A default of 0 means that it was not given.
func positiveFlag(cmd *cobra.Command, name string, value float64, usage string) *float64 {
	cmd.Flags().Var(positiveValue{&value}, name, usage)
	return &value
}

// countFlag adds a flag for a whole number of at least least. A default of 0 is left out of the help.
func countFlag(cmd *cobra.Command, name string, value, least int, usage string) *int {
	cmd.Flags().Var(countValue{&value, least}, name, usage)
	return &value
}

func seedFlag(cmd *cobra.Command, value uint64, usage string) *uint64 {
	cmd.Flags().Var(seedValue{&value}, "seed", usage)
	return &value
}

// choiceFlag adds a flag for one of a few words, which the shell can complete.
func choiceFlag(cmd *cobra.Command, name, value string, choices []string, usage string) *string {
	cmd.Flags().Var(choiceValue{&value, choices}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	return &value
}

// vectorFlag adds a flag written X,Y,Z. Ask cmd.Flags().Changed(name) whether it was given.
func vectorFlag(cmd *cobra.Command, name, usage string) *geom.Vec3 {
	value := &vectorValue{}
	cmd.Flags().Var(value, name, usage)
	return &value.vector
}

type positiveValue struct{ number *float64 }

func (v positiveValue) Type() string   { return "number" }
func (v positiveValue) String() string { return strconv.FormatFloat(*v.number, 'g', -1, 64) }

func (v positiveValue) Set(text string) error {
	number, ok := parseFinite(text)
	if !ok || number <= 0 {
		return errors.New("it must be a number above 0, such as 0.5")
	}
	*v.number = number
	return nil
}

type countValue struct {
	count *int
	least int
}

func (v countValue) Type() string   { return "N" }
func (v countValue) String() string { return strconv.Itoa(*v.count) }

func (v countValue) Set(text string) error {
	count, err := strconv.Atoi(text)
	if err != nil || count < v.least {
		return fmt.Errorf("it must be a whole number, %d or more", v.least)
	}
	*v.count = count
	return nil
}

type seedValue struct{ seed *uint64 }

func (v seedValue) Type() string   { return "S" }
func (v seedValue) String() string { return strconv.FormatUint(*v.seed, 10) }

func (v seedValue) Set(text string) (err error) {
	if *v.seed, err = strconv.ParseUint(text, 10, 64); err != nil {
		return errors.New("it must be a whole number, 0 or more and below 2^64")
	}
	return nil
}

type choiceValue struct {
	choice  *string
	choices []string
}

func (v choiceValue) Type() string   { return strings.Join(v.choices, "|") }
func (v choiceValue) String() string { return *v.choice }

func (v choiceValue) Set(text string) error {
	i := slices.IndexFunc(v.choices, func(choice string) bool { return strings.EqualFold(choice, text) })
	if i < 0 {
		return fmt.Errorf("it must be one of %s", strings.Join(v.choices, ", "))
	}
	*v.choice = v.choices[i]
	return nil
}

type vectorValue struct {
	vector geom.Vec3
	text   string
}

func (v *vectorValue) Type() string   { return "X,Y,Z" }
func (v *vectorValue) String() string { return v.text }

func (v *vectorValue) Set(text string) error {
	if fields := strings.Split(text, ","); len(fields) == 3 {
		x, okX := parseFinite(fields[0])
		y, okY := parseFinite(fields[1])
		z, okZ := parseFinite(fields[2])
		if okX && okY && okZ {
			v.vector, v.text = geom.Vec3{X: x, Y: y, Z: z}, text
			return nil
		}
	}
	return errors.New("it must be three numbers with commas between them, such as 0,1.5,-2")
}

func parseFinite(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}
