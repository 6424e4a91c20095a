package viewer

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/model"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/scene"
)

// content is a file that has been read: a model or a scene. It never changes, so tabs share it.
type content struct {
	name  string
	mesh  *mesh.Mesh
	scene *scene.Scene
}

// open returns a stage whose background work ends with ctx.
func (c *content) open(ctx context.Context) (stage.Stage, error) {
	if c.scene != nil {
		return live.FromScene(c.scene)
	}
	return model.New(ctx, c.name, c.mesh, model.ShowAlone), nil
}

func isScene(name string) bool { return strings.EqualFold(filepath.Ext(name), ".json") }

// A Source is the file that was named on the command line.
type Source struct {
	path     string
	readMesh func(path string) (*mesh.Mesh, error)

	lock sync.Mutex
	// last is what was read when the stamp was lastStamp.
	last      *content
	lastStamp string
	// named are the files that a scene refers to.
	named []string
}

// Open reads a scene if the path ends in .json, and otherwise a model by readMesh.
func Open(ctx context.Context, path string, readMesh func(path string) (*mesh.Mesh, error)) (*Source, error) {
	s := &Source{path: path, readMesh: readMesh}
	c, err := s.read(ctx, nil)
	if err == nil && c.scene != nil {
		_, err = c.scene.NewWorld()
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// stamp changes whenever the file does, or one that it names.
func (s *Source) stamp() string {
	s.lock.Lock()
	paths := append([]string{s.path}, s.named...)
	s.lock.Unlock()
	return stampOf(paths...)
}

func stampOf(paths ...string) string {
	var stamp strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprint(&stamp, info.ModTime().UnixNano(), info.Size())
		}
		stamp.WriteByte(';')
	}
	return stamp.String()
}

func (s *Source) read(ctx context.Context, progress func(float64)) (c *content, err error) {
	stamp := s.stamp()
	s.lock.Lock()
	c, unchanged := s.last, s.lastStamp == stamp
	s.lock.Unlock()
	if unchanged {
		return c, nil
	}
	c = &content{name: filepath.Base(s.path)}
	own := stampOf(s.path)
	if isScene(s.path) {
		c.scene, err = scene.ReadFile(ctx, s.path, &scene.Options{Progress: progress})
	} else {
		c.mesh, err = s.readMesh(s.path)
	}
	if err != nil {
		return nil, err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if named := s.filesOf(c.scene); !slices.Equal(named, s.named) {
		s.named, stamp = named, own+stampOf(named...)
	}
	s.last, s.lastStamp = c, stamp
	return c, nil
}

func (s *Source) filesOf(read *scene.Scene) (paths []string) {
	if read == nil {
		return nil
	}
	add := func(name string) {
		if name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")); filepath.IsAbs(name) {
			paths = append(paths, name)
		} else if name != "" {
			paths = append(paths, filepath.Join(filepath.Dir(s.path), name))
		}
	}
	d := read.Description()
	for _, name := range slices.Sorted(maps.Keys(d.Shapes)) {
		add(d.Shapes[name].File)
	}
	for _, skin := range d.Skins {
		add(skin.File)
	}
	return paths
}

// readDropped reads the scene or else the first model among files, which is all that it may refer to.
func readDropped(ctx context.Context, files []stage.File, progress func(float64)) (c *content, err error) {
	folder := fstest.MapFS{}
	for _, file := range files {
		if !fs.ValidPath(file.Name) || strings.Contains(file.Name, "/") || file.Name == "." {
			return nil, fmt.Errorf("%q is not the name of a file", file.Name)
		}
		folder[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	if len(files) == 0 {
		return nil, errMalformed
	}
	if i := slices.IndexFunc(files, func(f stage.File) bool { return isScene(f.Name) }); i >= 0 {
		c = &content{name: files[i].Name}
		c.scene, err = scene.ReadFile(ctx, c.name, &scene.Options{FS: folder, Progress: progress})
		return c, err
	}
	first := slices.IndexFunc(files, func(f stage.File) bool {
		_, err := meshio.FormatOf(f.Name)
		return err == nil || slices.Contains([]string{".dae", ".zae"}, strings.ToLower(filepath.Ext(f.Name)))
	})
	c = &content{name: files[max(first, 0)].Name}
	c.mesh, err = meshio.ReadFS(folder, c.name)
	return c, err
}
