package robot

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/foreign"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// A finder turns the names in a URDF into paths.
type finder struct {
	folder   string // the URDF's
	packages []string
	// gltfZUp says that glTF meshes are not to be turned.
	gltfZUp bool
	mujoco  *compiler
	// fsys, if not nil, stands in for the operating system's files.
	fsys fs.FS
}

// read returns the geometry alone of what [finder.readWhole] does.
func (f finder) read(name string) (*mesh.Mesh, error) {
	m, err := f.readWhole(name)
	if err != nil {
		return nil, err
	}
	return &mesh.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}, nil
}

// readWhole returns the mesh that a name stands for, as RViz and Drake show it: they
// ignore the up axis that COLLADA declares, and turn glTF from Y up to Z.
func (f finder) readWhole(name string) (*mesh.Mesh, error) {
	path, err := f.find(name)
	if err != nil {
		return nil, err
	}
	file, err := f.openMesh(path)
	if err != nil {
		return nil, err
	}
	file.KeepAxes()
	m, err := file.Mesh("")
	if err != nil {
		return nil, err
	}
	if len(m.Triangles) == 0 {
		return nil, fmt.Errorf("%s has no faces", path)
	}
	if file.IsGLTF() && !f.gltfZUp {
		m = m.Transformed(standUp)
	}
	return m, nil
}

func (f finder) openMesh(path string) (*meshio.File, error) {
	if f.fsys != nil {
		return meshio.OpenFS(f.fsys, filepath.ToSlash(path))
	}
	return meshio.Open(path)
}

// readText returns an XML file's text in UTF-8.
func (f finder) readText(path string) (text []byte, err error) {
	if info, err := f.stat(path); err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s: the file has over %d MB, which is the limit", path, maxFileSize>>20)
	}
	var raw []byte
	if f.fsys != nil {
		raw, err = companion.ReadFS(f.fsys, filepath.ToSlash(path))
	} else {
		raw, err = textfile.ReadRaw(path)
	}
	if err != nil {
		return nil, err
	}
	if text, err = textfile.Decode(raw); err != nil {
		return nil, fmt.Errorf("%s: %w", path, foreign.Explain(err, path, raw))
	}
	return text, nil
}

func (f finder) find(name string) (string, error) {
	scheme, rest, isURI := strings.Cut(withSlashes(name), "://")
	var candidates []string
	switch {
	case name == "":
		return "", errors.New("<mesh> has no filename")
	case strings.Contains(name, "${") || strings.Contains(name, "$("):
		return "", fmt.Errorf("the filename is %q: %s", name, xacroAdvice)
	case !isURI:
		candidates = []string{f.local(scheme)}
	case scheme == "file":
		candidates = []string{f.local(rest)}
		if plain, err := url.PathUnescape(rest); err == nil {
			candidates = append(candidates, f.local(plain))
		}
	case scheme == "package" || scheme == "model":
		candidates = f.inPackage(rest)
	default:
		return "", fmt.Errorf("%s is not a local file, and nothing is downloaded", name)
	}
	if path, ok := f.mujoco.find(name); ok {
		return path, nil
	}
	if i := slices.IndexFunc(candidates, f.isFile); i >= 0 {
		return candidates[i], nil
	}
	if isURI && scheme != "file" {
		return "", fmt.Errorf("%s is in no folder above the robot's, nor on the package path", name)
	}
	return "", fmt.Errorf("there is no file %s", candidates[0])
}

func (f finder) stat(path string) (fs.FileInfo, error) {
	if f.fsys != nil {
		return fs.Stat(f.fsys, filepath.ToSlash(path))
	}
	inputs.Protect(path)
	return os.Stat(path)
}

// fromTop returns a folder's path in a form from which every folder above it can be named.
func (f finder) fromTop(folder string) string {
	if f.fsys == nil {
		folder, _ = filepath.Abs(folder)
	}
	return folder
}

func (f finder) isFile(path string) bool {
	info, err := f.stat(path)
	return err == nil && info.Mode().IsRegular()
}

func withSlashes(name string) string { return strings.ReplaceAll(strings.TrimSpace(name), `\`, "/") }

func (f finder) local(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.folder, name)
}

// inPackage lists where "package/path" may be. A package is a folder of that name, or one whose manifest gives
// it that name. It is sought in the package folders, and then in and beside each folder above the URDF.
func (f finder) inPackage(name string) (candidates []string) {
	pkg, inside, _ := strings.Cut(name, "/")
	add := func(folder string) {
		if manifest := f.manifestName(folder); manifest == pkg || manifest == "" && filepath.Base(folder) == pkg {
			candidates = append(candidates, filepath.Join(folder, inside))
		}
		candidates = append(candidates, filepath.Join(folder, name))
	}
	for _, folder := range f.packages {
		add(f.fromTop(folder))
	}
	for folder, below := f.fromTop(f.folder), ""; folder != below; folder, below = filepath.Dir(folder), folder {
		add(folder)
	}
	return candidates
}

// manifestName returns the name that a folder's package.xml gives it, or "".
func (f finder) manifestName(folder string) string {
	path := filepath.Join(folder, "package.xml")
	if !f.isFile(path) {
		return ""
	}
	data, _ := f.readText(path) // One that cannot be read names nothing.
	d, err := parseDocument(path, data)
	if err != nil {
		return ""
	}
	return d.Root.Child("name").Word()
}

// rebased returns what a name becomes when its file moves between folders, and whether it changes.
func rebased(name, from, to string) (string, bool) {
	name = withSlashes(name)
	if name == "" || from == to || filepath.IsAbs(name) || strings.ContainsAny(name, ":$") {
		return name, false
	}
	path := filepath.Join(from, name)
	if relative, err := filepath.Rel(to, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path), true
}

// resolved returns a folder's real place, from which ".." leads where the system takes it.
func resolved(folder string) string {
	folder, _ = filepath.Abs(folder)
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		return target
	}
	return folder
}
