package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/foreign"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

// Options adjust how a scene is read. Nil or zero means the default.
type Options struct {
	_ [0]func()
	// FS holds the scene and the files that it names. The default is the operating system's files.
	FS fs.FS
	// Threads is the most that are used, to build shapes and by the scene's worlds. The default is every core.
	Threads int
	// PackagePath lists folders in which to look for the "package://" meshes of robots, after those that the scene names.
	PackagePath []string
	// Progress, if set, is told the share of the shapes that have been built.
	Progress func(done float64)
}

// A Scene is a description whose shapes have been built. It is safe to use from many goroutines.
type Scene struct {
	description     *Description
	source          source
	options         Options
	shapes          map[string]*shape.Shape
	softModels      []*soft.Model
	skinModels      []*rig.Model
	robots          []loadedRobot
	linkPlaces      map[string]linkPlace
	levels          []*level.Level
	levelPlaces     map[string]levelPlace // the first body with each name
	levelBodies     atomic.Pointer[map[physics.BodyID]*level.Body]
	bodyPlaces      map[string]int // in the description's list, by name
	jointPlaces     map[string][]int
	characterPlaces map[string]int
	tag             func() uint64 // ties snapshots to the scene
}

// ReadFile reads a scene file, and the files that it names, which are relative to it.
// A glTF file or a baked level is read as a scene with just that level.
func ReadFile(ctx context.Context, name string, options *Options) (*Scene, error) {
	s := newScene(options)
	s.source.file = name
	data, err := s.readSource()
	if err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err // Its text would repeat the name.
		}
		return nil, s.source.blame(err)
	}
	return s.parse(ctx, data)
}

// Parse reads a scene from the bytes of its file. The files that it
// names are relative to the top of Options.FS, or to the working folder.
func Parse(ctx context.Context, data []byte, options *Options) (*Scene, error) {
	return newScene(options).parse(ctx, data)
}

// New makes a scene from a copy of a description, as Parse would from its text.
func New(ctx context.Context, description *Description, options *Options) (*Scene, error) {
	if description == nil {
		return nil, errors.New("the scene's description is nil")
	}
	text, err := encode(description)
	if err != nil {
		return nil, source{}.blame(err)
	}
	s := newScene(options)
	if s.description, err = (source{text: text}).decode(); err != nil {
		if failure, ok := errors.AsType[*Error](err); ok {
			failure.Line, failure.Column = 0, 0 // The caller never saw that text.
		}
		return nil, err
	}
	return s.load(ctx)
}

func newScene(options *Options) *Scene {
	s := &Scene{shapes: map[string]*shape.Shape{}}
	s.tag = sync.OnceValue(s.digest)
	if options != nil {
		s.options = *options
	}
	return s
}

var errTooLarge = fmt.Errorf("the file is over the limit of %d MiB for a scene", maxFileSize>>20)

func (s *Scene) readSource() ([]byte, error) {
	open := func(name string) (fs.File, error) { return inputs.Open(name) }
	if s.options.FS != nil {
		open = s.options.FS.Open
	}
	file, err := open(s.source.file)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxFileSize {
		if head, _ := io.ReadAll(io.LimitReader(file, 64)); levelio.IsLevel(head) {
			return head, nil // A level has limits of its own, and is read by its name.
		}
		return nil, errTooLarge
	}
	return io.ReadAll(io.LimitReader(file, maxFileSize+1))
}

func (s *Scene) parse(ctx context.Context, data []byte) (*Scene, error) {
	if levelio.IsLevel(data) {
		return s.parseLevel(ctx, data)
	}
	if len(data) > maxFileSize {
		return nil, s.source.blame(errTooLarge)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, s.source.blame(foreign.Explain(err, s.source.file, data))
	}
	if err := foreign.ByContent(text); err != nil {
		return nil, s.source.blame(err)
	}
	s.source.text = text
	if s.description, err = s.source.decode(); err != nil {
		return nil, err
	}
	return s.load(ctx)
}

func (s *Scene) load(ctx context.Context) (*Scene, error) {
	err := s.loadLevels(ctx)
	if err == nil {
		err = s.checkReferences()
	}
	if err == nil {
		err = s.loadSkins()
	}
	if err == nil {
		err = s.buildShapes(ctx)
	}
	if err == nil {
		err = s.buildSoftModels(ctx)
	}
	if err != nil {
		return nil, s.source.blame(err)
	}
	return s, nil
}

// locate returns the path of a file that the scene names. A backslash is taken
// as a separator everywhere, so that a scene written on Windows travels.
func (s *Scene) locate(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	switch {
	case s.options.FS != nil:
		return path.Join(path.Dir(s.source.file), name)
	case filepath.IsAbs(name):
		return name
	}
	// Join would cancel ".." against the folder, which is wrong where that is a link.
	folder, _ := filepath.Split(s.source.file)
	return folder + filepath.FromSlash(name)
}

// Files returns the paths of the files that the scene names, sorted. It does not list those that they name in turn.
func (s *Scene) Files() []string {
	var paths []string
	walkEntries(reflect.ValueOf(*s.description), func(entry reflect.Value) {
		if file := entry.FieldByName("File"); file.IsValid() && file.String() != "" {
			paths = append(paths, s.locate(file.String()))
		}
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Description returns what the scene's file says. It must not be changed.
func (s *Scene) Description() *Description { return s.description }

// Timestep returns the length of one step, in seconds.
func (s *Scene) Timestep() float64 { return cmp.Or(s.description.Timestep, 1.0/60) }

// Shape returns the shape with a name, or an error that suggests the nearest name.
func (s *Scene) Shape(name string) (*shape.Shape, error) {
	found, err := s.shapeNamed(name)
	return found, s.source.blame(err)
}

func (s *Scene) shapeNamed(name string) (*shape.Shape, error) {
	if found, ok := s.shapes[name]; ok {
		return found, nil
	}
	return nil, unknown("shape", name, slices.Sorted(maps.Keys(s.description.Shapes)))
}
