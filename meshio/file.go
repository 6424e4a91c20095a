package meshio

import (
	"fmt"
	"io"
	"io/fs"

	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// A File is a model that has been parsed, to be taken as one mesh, as parts or as a tree. What its
// methods return may share memory. It loads buffers as they are needed, so one goroutine at a time may use it.
type File struct {
	content
	name string
	// onDisk says that the name is a path.
	onDisk bool
}

// content is what differs between a file that is one mesh and one that has a tree. A name that is empty picks everything.
type content interface {
	flatten(name string) (*mesh.Mesh, error)
	instances(name string) ([]model.Instance, error)
	parts() ([]Part, error)
	tree() (*model.Tree, error)
	omitted() []string
}

// Open parses the file at path. It holds nothing open, so there is nothing to close.
func Open(path string) (*File, error) {
	data, err := textfile.ReadRaw(path)
	if err != nil {
		return nil, err
	}
	return (&File{name: path, onDisk: true}).parse(data, companion.OnDisk(path))
}

// OpenFS is [Open] for a file in fsys. The files that it refers to are read only from its own folder and below.
func OpenFS(fsys fs.FS, name string) (*File, error) {
	data, err := companion.ReadFS(fsys, name)
	if err != nil {
		return nil, err
	}
	return (&File{name: name}).parse(data, companion.InFS(fsys, name))
}

// Decode is [Open] for a stream, which has no folder to look in.
func Decode(r io.Reader) (*File, error) {
	data, err := textfile.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return new(File).parse(data, nil)
}

func (f *File) parse(data []byte, folder *companion.Folder) (_ *File, err error) {
	if f.content, err = parse(data, f.name, folder); err != nil {
		return nil, f.blame(err)
	}
	return f, nil
}

func (f *File) blame(err error) error {
	if err == nil || f.name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

// Mesh returns the file's scene as one mesh, as [ReadFile] does, or given a name what [ReadNode] does.
func (f *File) Mesh(name string) (*mesh.Mesh, error) {
	m, err := f.flatten(name)
	return m, f.blame(err)
}

// Instances returns what [File.Mesh] would be made of, without copying any mesh for the places where it stands.
func (f *File) Instances(name string) ([]model.Instance, error) {
	instances, err := f.instances(name)
	if err != nil {
		return nil, f.blame(err)
	}
	return instances, nil
}

// Parts returns the file's parts, as [ReadParts] does.
func (f *File) Parts() ([]Part, error) {
	parts, err := f.parts()
	return parts, f.blame(err)
}

// Tree returns the file's nodes, meshes, skins and clips. A format that has no tree gives a node for each part.
func (f *File) Tree() (*model.Tree, error) {
	t, err := f.tree()
	if err != nil {
		return nil, f.blame(err)
	}
	return t, nil
}

// HasTree reports whether the file places its meshes by nodes, as glTF, COLLADA and 3MF do.
func (f *File) HasTree() bool {
	_, ok := f.content.(*treeModel)
	return ok
}

// IsGLTF reports whether the file is glTF, as text or in binary.
func (f *File) IsGLTF() bool {
	t, ok := f.content.(*treeModel)
	return ok && t.gltf != nil
}

// KeepAxes makes the other methods ignore the up axis that a COLLADA file declares, as robot software does.
func (f *File) KeepAxes() {
	if t, ok := f.content.(*treeModel); ok && t.whole != nil {
		t.whole.Up = model.YUp
	}
}

// Omitted names what the file holds that is lost when it is taken as one mesh, such as "nodes" and "animations".
func (f *File) Omitted() []string { return f.omitted() }
