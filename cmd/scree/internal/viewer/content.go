package viewer

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/model"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/posing"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/scene"
)

// Options are what the command line says of a file.
type Options struct {
	Reading workshop.Reading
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

// A mode is one way to show a file that has been read. Tabs may share it.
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
	read       func(ctx context.Context, at place, progress func(float64)) ([]mode, error)
}

// kinds has those that name other files before those that they name. The last also takes any other extension.
var kinds = []kind{
	{[]string{".json"}, readScene},
	{[]string{".urdf", ".xacro"}, readRobot},
	{strings.Fields(".glb .gltf .obj .stl .ply .off .3mf .dae .zae"), readModel},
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
	return showing{stage: s, mode: choice}, err
}

func (at place) stem() string {
	return stage.FileName(strings.TrimSuffix(filepath.Base(at.path), filepath.Ext(at.path)))
}

func readScene(ctx context.Context, at place, progress func(float64)) ([]mode, error) {
	s, err := scene.ReadFile(ctx, at.path, &scene.Options{FS: at.files, PackagePath: at.PackagePath, Progress: progress})
	return []mode{{"Scene", func(context.Context, stage.Settings) (stage.Stage, error) { return live.FromScene(at.stem(), s) }}}, err
}

func readRobot(_ context.Context, at place, _ func(float64)) ([]mode, error) {
	r, err := posing.Read(at.path, robot.ModelOptions{ReadOptions: robot.ReadOptions{PackagePath: at.PackagePath}, SRDF: at.SRDF, FS: at.files})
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
