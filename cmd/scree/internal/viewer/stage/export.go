package stage

import (
	"context"
	"fmt"
	"slices"
)

// Exporter is a stage with a result to download.
type Exporter interface {
	// Export takes the name of one of [View.Formats].
	Export(format string) (Export, error)
}

// An Export is a file that is yet to be written.
type Export struct {
	Name string
	// Write runs in the background. It may put other files beside the path, and names what the format cannot hold.
	Write func(ctx context.Context, path string) (dropped []string, err error)
}

// A Format is something that can be downloaded.
type Format struct {
	Name string `json:"name"`
	// Command, if not empty, is the command line that writes the same.
	Command string `json:"command,omitempty"`
}

// An Output is a format, and how to begin writing it.
type Output struct {
	Format
	Export func() (Export, error)
}

// Outputs are all that a stage can write.
type Outputs []Output

// Formats returns them for a [View].
func (outputs Outputs) Formats() (formats []Format) {
	for _, out := range outputs {
		formats = append(formats, out.Format)
	}
	return formats
}

// Export implements [Exporter].
func (outputs Outputs) Export(format string) (Export, error) {
	for _, out := range outputs {
		if out.Name == format {
			return out.Export()
		}
	}
	return Export{}, fmt.Errorf("there is no format %q", format)
}

// Fixed returns the output of an export that needs nothing more of its stage. The command may be nil, and lacks only its -o.
func (e Export) Fixed(format string, command Flags) Output {
	out := Output{Format{Name: format}, func() (Export, error) { return e, nil }}
	if command != nil {
		out.Command = slices.Concat(Flags{"scree"}, command, Flags{"-o", e.Name}).String()
	}
	return out
}
