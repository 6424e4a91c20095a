package model

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
)

// An output is a file that can be downloaded.
type output struct {
	format string
	// ending follows the model's name in that of the file.
	ending string
	// command, if not nil, is the one that writes the same, with those of its flags that are not about reading or weighing.
	command stage.Flags
	write   writer
}

type writer func(ctx context.Context, path string, density float64) (dropped []string, err error)

var (
	meshExtensions = []string{"obj", "glb", "gltf", "stl", "ply", "off", "3mf"}
	treeExtensions = []string{"glb", "gltf", "3mf"}
)

// outputsAs returns an output for each of some extensions.
func outputsAs(extensions []string, suffix string, command stage.Flags, write writer) (outputs []output) {
	for _, extension := range extensions {
		format := strings.NewReplacer("GLTF", "glTF", "XML", "MJCF", "JSON", "Scene").Replace(strings.ToUpper(extension))
		outputs = append(outputs, output{format, suffix + "." + extension, command, write})
	}
	return outputs
}

// engineOutputs returns a GLB for each game engine.
func engineOutputs(suffix string, command stage.Flags, writerFor func(engine string) writer) (outputs []output) {
	for _, engine := range workshop.Engines {
		outputs = append(outputs, output{"GLB for " + engine.Value, suffix + "-" + engine.Name + ".glb", command.Word("engine", engine.Name, ""), writerFor(engine.Name)})
	}
	return outputs
}

// outputs are those of what is shown: the result, or with none the model itself.
func (s *Stage) outputs() (outputs stage.Outputs) {
	m, density := s.subject.model, s.form.density()
	kinds := outputsAs(meshExtensions, "", nil, func(_ context.Context, path string, _ float64) ([]string, error) { return m.Write(path) })
	if s.result != nil {
		kinds = s.result.outputs
	}
	for _, out := range kinds {
		export := stage.Export{Name: stage.FileName(m.Name()) + out.ending, Write: func(ctx context.Context, path string) ([]string, error) {
			return out.write(ctx, path, density)
		}}
		outputs = append(outputs, export.Fixed(out.format, s.commandFor(out)))
	}
	return outputs
}

func (s *Stage) commandFor(out output) stage.Flags {
	if out.command == nil || s.generated {
		return nil
	}
	m := s.subject.model
	line := slices.Concat(stage.Flags{out.command[0], m.Path}, readingFlags(m.Reading), out.command[1:])
	if workshop.CarriesMass(out.ending, out.command[len(out.command)-1]) { // An engine is named last.
		line = append(line, s.form.densityFlags()...)
	}
	return line
}

// Export implements [stage.Exporter].
func (s *Stage) Export(format string) (stage.Export, error) {
	if s.busy() {
		return stage.Export{}, errors.New("the result is still being worked out")
	}
	return s.outputs().Export(format)
}
