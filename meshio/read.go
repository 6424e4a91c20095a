package meshio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/figures/weld"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/mesh"
)

const (
	maxTriangles = 100_000_000
	// maxCoordinate keeps fifth powers, which inertia needs, far from overflow.
	maxCoordinate = math.MaxFloat32
)

var (
	errNoGeometry       = errors.New("the file holds no vertices")
	errTooManyTriangles = fmt.Errorf("the file has over %d triangles, which is the limit", maxTriangles)
)

// A Part is one named mesh among several in a file: an object in OBJ, a solid in text STL, or a node in glTF.
type Part struct {
	_    [0]func()
	Name string
	// Mesh is in the space of the whole file, wherever the pivot is.
	Mesh *mesh.Mesh
	// Pivot is where the origin of the part's glTF node stands, which is what an engine turns it about.
	// Other formats have none.
	Pivot geom.Vec3
}

// ReadFile returns everything in the file at path as one mesh.
func ReadFile(path string) (*mesh.Mesh, error) { return readPath(path, model.whole) }

// ReadNode returns one named thing from the file at path, where it stands in the whole: a glTF node with all
// below it, an OBJ object or group, or a text STL solid. If several have the name, it returns them all as one.
func ReadNode(path, name string) (*mesh.Mesh, error) {
	return readPath(path, func(m model) (*mesh.Mesh, error) { return m.named(name) })
}

// ReadParts returns the parts of the file at path, each welded by itself. A file that names none has one.
func ReadParts(path string) ([]Part, error) { return readPath(path, model.parts) }

// Read is [ReadFile] for a stream. It has no folder to look in, so a glTF model must hold its
// own buffers, and an OBJ's materials have only their names.
func Read(r io.Reader) (*mesh.Mesh, error) {
	data, err := textfile.ReadAll(r)
	if err != nil {
		return nil, err
	}
	m, err := parse(data, "", nil)
	if err != nil {
		return nil, err
	}
	return m.whole()
}

// ReadFS is [ReadFile] for a file in fsys, such as one embedded in the program.
func ReadFS(fsys fs.FS, name string) (*mesh.Mesh, error) {
	data, err := readInFS(fsys, name)
	if err != nil {
		return nil, err
	}
	return extract(data, name, func(other string) ([]byte, error) {
		return readInFS(fsys, path.Join(path.Dir(name), other))
	}, model.whole)
}

func readPath[T any](path string, take func(model) (T, error)) (none T, err error) {
	data, err := textfile.ReadRaw(path)
	if err != nil {
		return none, err
	}
	return extract(data, path, gltf.InFolder(filepath.Dir(path)), take)
}

func extract[T any](data []byte, name string, open gltf.Opener, take func(model) (T, error)) (result T, err error) {
	m, err := parse(data, strings.ToLower(filepath.Ext(name)), open)
	if err == nil {
		result, err = take(m)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return result, err
}

func readInFS(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := textfile.ReadAll(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// A model is a parsed file. One of its methods may be called, once.
type model interface {
	whole() (*mesh.Mesh, error)
	named(name string) (*mesh.Mesh, error)
	parts() ([]Part, error)
}

// A flatModel is one mesh, in which runs of triangles may have names.
type flatModel struct {
	mesh   *mesh.Mesh
	runs   []run
	welded bool
}

// A run lasts from its first triangle until the next run.
type run struct {
	first  int
	object string
	groups string // with spaces between them
}

func (f *flatModel) whole() (*mesh.Mesh, error) {
	if len(f.mesh.Vertices) == 0 {
		return nil, errNoGeometry
	}
	if f.welded {
		return f.mesh, nil
	}
	return weldInPlace(f.mesh), nil
}

func weldInPlace(m *mesh.Mesh) *mesh.Mesh {
	m.Vertices = weld.Exact(m.Vertices, m.Triangles)
	return m
}

// appendRun appends the numbers of the triangles in run i.
func (f *flatModel) appendRun(triangles []int32, i int) []int32 {
	end := len(f.mesh.Triangles)
	if i+1 < len(f.runs) {
		end = f.runs[i+1].first
	}
	for t := f.runs[i].first; t < end; t++ {
		triangles = append(triangles, int32(t))
	}
	return triangles
}

func (f *flatModel) named(name string) (*mesh.Mesh, error) {
	var triangles []int32
	var names []string
	for i, r := range f.runs {
		if r.object == name || r.groups == name || slices.Contains(strings.Fields(r.groups), name) {
			triangles = f.appendRun(triangles, i)
		} else {
			names = append(names, r.object, r.groups)
		}
	}
	if len(triangles) == 0 {
		return nil, noSuchName(name, names)
	}
	return weldInPlace(f.mesh.Subset(triangles)), nil
}

// parts goes by objects, or by groups in a file that has no objects.
func (f *flatModel) parts() ([]Part, error) {
	if len(f.runs) == 0 || len(f.mesh.Triangles) == 0 {
		m, err := f.whole()
		if err != nil {
			return nil, err
		}
		return []Part{{Mesh: m}}, nil
	}
	hasObjects := slices.ContainsFunc(f.runs, func(r run) bool { return r.object != "" })
	var names []string
	triangles := map[string][]int32{}
	for i, r := range f.runs {
		name := r.groups
		if hasObjects {
			name = r.object
		}
		before := len(triangles[name])
		if triangles[name] = f.appendRun(triangles[name], i); before == 0 && len(triangles[name]) > 0 {
			names = append(names, name)
		}
	}
	parts := make([]Part, len(names))
	for i, name := range names {
		parts[i] = Part{Name: name, Mesh: weldInPlace(f.mesh.Subset(triangles[name]))}
	}
	return parts, nil
}

func noSuchName(name string, names []string) error {
	const shown = 20
	var quoted []string
	for _, other := range names {
		if q := strconv.Quote(other); other != "" && !slices.Contains(quoted, q) {
			if len(quoted) == shown {
				quoted = append(quoted, "...")
				break
			}
			quoted = append(quoted, q)
		}
	}
	if len(quoted) == 0 {
		return fmt.Errorf("no geometry is named %q: the file has no names", name)
	}
	return fmt.Errorf("no geometry is named %q: the names are %s", name, strings.Join(quoted, ", "))
}

func inRange(p geom.Vec3) bool {
	return math.Abs(p.X) <= maxCoordinate && math.Abs(p.Y) <= maxCoordinate && math.Abs(p.Z) <= maxCoordinate
}

// push appends to a list in place. Unless it must grow, only the length is stored, which needs no write barrier.
func push[T any](list *[]T, value T) {
	if len(*list) == cap(*list) {
		*list = withRoom(*list, 1)
	}
	*list = append(*list, value)
}

// withRoom doubles a full slice. Left to itself, append grows a large one by only a quarter, and copies it far more often.
func withRoom[T any](list []T, n int) []T {
	if cap(list)-len(list) < n {
		return slices.Grow(list, max(len(list), n))
	}
	return list
}
