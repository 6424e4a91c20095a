package levelio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/foreign"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
)

// Options adjust how a level is read. Nil or zero means the default.
type Options struct {
	_ [0]func()
	// FS holds the file and those that it names. The default is the operating system's files.
	FS fs.FS
	// Looks also reads what a glTF file shows, into [level.Body.Looks] and [level.Level.Scenery]. It changes no shape.
	Looks bool
	// Threads is the most that are used to cut a dynamic mesh into convex parts. The default is every core.
	Threads int
}

// Load reads a level's file and adds it to a world, where the file has it.
func Load(ctx context.Context, w *physics.World, name string) (*level.Added, error) {
	l, err := ReadFile(ctx, name, nil)
	if err != nil {
		return nil, err
	}
	added, err := l.AddTo(w, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return added, nil
}

// ReadFile reads a .gltf or .glb file, or a baked level. Which it is follows from its content.
func ReadFile(ctx context.Context, name string, options *Options) (*level.Level, error) {
	o := optional.Or(options, Options{})
	read, folder := textfile.ReadRaw, companion.OnDisk(name)
	if o.FS != nil {
		read, folder = func(name string) ([]byte, error) { return companion.ReadFS(o.FS, name) }, companion.InFS(o.FS, name)
	}
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	l, err := parse(ctx, data, folder, o)
	if err != nil && !level.IsBaked(data) {
		err = foreign.Explain(err, name, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l, nil
}

// Parse is [ReadFile] for the bytes of a file, which must hold its own buffers.
func Parse(ctx context.Context, data []byte, options *Options) (*level.Level, error) {
	return parse(ctx, data, nil, optional.Or(options, Options{}))
}

func parse(ctx context.Context, data []byte, folder *companion.Folder, o Options) (*level.Level, error) {
	if level.IsBaked(data) {
		return level.Unmarshal(data)
	}
	if !gltf.IsGLB(data) && !isJSONObject(data) {
		return nil, errors.New("this is neither glTF nor a baked level")
	}
	file, err := gltf.Parse(data, folder)
	if err != nil {
		return nil, err
	}
	return convert(ctx, file, o)
}

func isJSONObject(data []byte) bool {
	text, err := textfile.Decode(data)
	return err == nil && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
}

// IsLevel reports whether the bytes of a file are glTF or a baked level.
func IsLevel(data []byte) bool {
	if level.IsBaked(data) || gltf.IsGLB(data) {
		return true
	}
	text, err := textfile.Decode(data)
	var head struct{ Asset *struct{ Version any } }
	return err == nil && bytes.Contains(text, []byte(`"asset"`)) && json.Unmarshal(text, &head) == nil && head.Asset != nil
}

// HasPhysics reports whether the bytes of a file are a baked level, or glTF with a node that has physics or the name of
// a collider. It reads no mesh.
func HasPhysics(data []byte) bool {
	if level.IsBaked(data) {
		return true
	}
	file, err := gltf.Parse(data, nil)
	return err == nil && slices.ContainsFunc(file.Nodes, func(n gltf.Node) bool {
		return n.Extensions.Any() || n.Mesh != nil && hintOf(n.Name).makesCollider()
	})
}
