package viewer

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/model"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/posing"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/scene"
)

// Options are what the command line says of a file.
type Options struct {
	workshop.Reading
	Density float64
	// SRDF and PackagePath are as for any command that reads a robot.
	SRDF        string
	PackagePath []string
}

// A place is where a file lies: on the disk, or among some that were dropped.
type place struct {
	// files is nil for the disk.
	files fs.FS
	path  string
	Options
}

// A mode is one way to show a file that has been read. Tabs may share it, but open it one at a time.
type mode struct {
	name string
	// open returns a stage whose work in the background ends with ctx.
	open func(ctx context.Context, settings stage.Settings) (stage.Stage, error)
}

// modeLabel is that of the control which chooses among a file's modes.
const modeLabel = "Open as"

// A kind is a sort of file. Reading one gives its modes, of which the first is the usual.
type kind struct {
	extensions []string
	read       reader
}

type reader func(ctx context.Context, at place, progress func(float64)) ([]mode, error)

// kinds has those that name other files before those that they name. The last also takes any other extension.
var kinds = []kind{
	{[]string{".json", ".level"}, readScene},
	{[]string{".urdf", ".xacro"}, readRobot},
	{[]string{".glb", ".gltf"}, readGLTF},
	{strings.Fields(".obj .stl .ply .off .3mf .dae .zae"), readModel},
}

// rankOf returns the place in kinds of a file's own, or -1.
func rankOf(name string) int {
	return slices.IndexFunc(kinds, func(k kind) bool { return slices.Contains(k.extensions, strings.ToLower(filepath.Ext(name))) })
}

func (at place) read(ctx context.Context, progress func(float64)) ([]mode, error) {
	if rank := rankOf(at.path); rank >= 0 {
		return kinds[rank].read(ctx, at, progress)
	}
	return readModel(ctx, at, progress)
}

// openMode shows a file in the mode that the settings choose.
func openMode(ctx context.Context, modes []mode, settings stage.Settings) (showing, error) {
	var names []string
	for _, m := range modes {
		names = append(names, m.name)
	}
	choice := stage.Choice(modeLabel, 0, names...)
	choice.Hidden = len(modes) == 1
	settings.Apply([]*stage.Control{choice})
	stage.Changed(choice)
	s, err := modes[choice.Int()].open(ctx, settings)
	// With no stage there would be no control to choose the other by.
	if _, chosen := settings[modeLabel]; err != nil && !chosen && len(modes) > 1 && ctx.Err() == nil {
		if other, otherErr := modes[1].open(ctx, settings); otherErr == nil {
			choice = stage.Choice(modeLabel, 1, names...)
			return showing{stage: other, mode: choice, notice: fmt.Sprintf("It does not open as %q: %v", names[0], err)}, nil
		}
	}
	return showing{stage: s, mode: choice}, err
}

func (at place) stem() string {
	return stage.FileName(strings.TrimSuffix(filepath.Base(at.path), filepath.Ext(at.path)))
}

func readScene(ctx context.Context, at place, progress func(float64)) ([]mode, error) {
	s, err := scene.ReadFile(ctx, at.path, &scene.Options{FS: at.files, PackagePath: at.PackagePath, Progress: progress})
	return []mode{{"Scene", func(context.Context, stage.Settings) (stage.Stage, error) {
		return live.FromScene(at.stem(), s, at.bakedOutputs(s)...)
	}}}, err
}

// bakedOutputs are what scree bake writes of a scene, or of the level that it was made from.
func (at place) bakedOutputs(s *scene.Scene) stage.Outputs {
	write := func(ctx context.Context, path string) (dropped []string, err error) {
		var l *level.Level
		if strings.EqualFold(filepath.Ext(at.path), ".json") {
			l, err = workshop.LevelOf(s)
		} else {
			l, err = levelio.ReadFile(ctx, at.path, &levelio.Options{FS: at.files, Looks: true})
		}
		if err != nil {
			return nil, err
		}
		dropped, err = levelio.WriteFile(path, l)
		return append(dropped, l.Warnings...), err
	}
	command := stage.Flags{"bake", at.path}
	return stage.Outputs{
		stage.Export{Name: at.stem() + "-baked.level", Write: write}.Fixed("Baked level", command),
		stage.Export{Name: at.stem() + "-physics.glb", Write: write}.Fixed("GLB with physics", command),
	}
}

// readGLTF reads a file as a level or as a model only when it is first opened as one, since it may make sense as just one of them.
func readGLTF(_ context.Context, at place, _ func(float64)) ([]mode, error) {
	var data []byte
	var err error
	if at.files == nil {
		data, err = textfile.ReadRaw(at.path)
	} else {
		data, err = fs.ReadFile(at.files, at.path)
	}
	modes := []mode{at.deferred("Model", readModel), at.deferred("Level", readScene)}
	// The flags that say how to read a model ask for one.
	if asModel := at.Unit+at.Up+at.Node != "" || cmp.Or(at.Scale, 1) != 1; err == nil && !asModel && levelio.HasPhysics(data) {
		slices.Reverse(modes)
	}
	return modes, err
}

func (at place) deferred(name string, read reader) mode {
	var modes []mode
	return mode{name, func(ctx context.Context, settings stage.Settings) (stage.Stage, error) {
		if modes == nil {
			found, err := read(ctx, at, nil)
			if err != nil {
				return nil, err
			}
			modes = found
		}
		return modes[0].open(ctx, settings)
	}}
}

func readRobot(_ context.Context, at place, _ func(float64)) ([]mode, error) {
	r, err := posing.Read(at.path, robot.ModelOptions{ReadOptions: robot.ReadOptions{PackagePath: at.PackagePath, FS: at.files}, SRDF: at.SRDF})
	return []mode{
		{"Pose", func(ctx context.Context, settings stage.Settings) (stage.Stage, error) {
			return posing.NewPose(ctx, r, settings), nil
		}},
		{"Simulate", func(_ context.Context, settings stage.Settings) (stage.Stage, error) {
			return posing.Simulate(r, settings)
		}},
	}, err
}

func readModel(_ context.Context, at place, _ func(float64)) ([]mode, error) {
	open := meshio.Open
	if at.files != nil {
		open = func(name string) (*meshio.File, error) { return meshio.OpenFS(at.files, name) }
	}
	file, err := open(at.path)
	if err != nil {
		return nil, err
	}
	m := workshop.Of(file, at.path, at.Reading)
	return []mode{{"Model", func(ctx context.Context, settings stage.Settings) (stage.Stage, error) {
		return model.Open(ctx, m, model.Options{Density: at.Density, Settings: settings})
	}}}, nil
}
