package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/scree3d/scree/internal/testkit/listing"
)

func TestTheListedCommandsAndFlagsAreKept(t *testing.T) {
	var entries []string
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		entries = append(entries, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			entry := cmd.CommandPath() + " --" + flag.Name
			if flag.Shorthand != "" {
				entry += " -" + flag.Shorthand
			}
			if flag.NoOptDefVal == "" {
				entry += " VALUE"
			}
			if !flag.Hidden {
				entries = append(entries, strings.TrimSpace(entry))
			}
		})
		for _, sub := range cmd.Commands() {
			walk(sub)
		}
	}
	root := (&app{stdout: io.Discard, stderr: io.Discard}).rootCommand()
	root.InitDefaultVersionFlag()
	walk(root)
	listing.Check(t, "../../../../api/commands.txt", entries)
}
