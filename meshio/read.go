package meshio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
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

// A Part is one named mesh among several in a file: an object in OBJ, a solid in text STL, or a node of a tree.
type Part struct {
	_    [0]func()
	Name string
	// Mesh is in the space of the whole file, wherever the pivot is.
	Mesh *mesh.Mesh
	// Pivot is where the origin of the part's node stands, which is what an engine turns it about. Only glTF is written with it.
	Pivot geom.Vec3
	// Attached makes the part's node a child of that of the last part which is not, so that it moves with that. It is for writing.
	Attached bool
}

// ReadFile returns everything in the file at path as one mesh.
func ReadFile(path string) (*mesh.Mesh, error) { return whole(Open(path)) }

// Read is [ReadFile] for a stream. It has no folder to look in, so a glTF model must hold its
// own buffers, and an OBJ's materials have only their names.
func Read(r io.Reader) (*mesh.Mesh, error) { return whole(Decode(r)) }

// ReadFS is [ReadFile] for a file in fsys, such as one embedded in the program.
func ReadFS(fsys fs.FS, name string) (*mesh.Mesh, error) { return whole(OpenFS(fsys, name)) }

func whole(f *File, err error) (*mesh.Mesh, error) {
	if err != nil {
		return nil, err
	}
	return f.Mesh("")
}

// ReadNode returns one named thing from the file at path, where it stands in the whole: a node with all
// below it, an OBJ object or group, or a text STL solid. If several have the name, it returns them all as one.
func ReadNode(path, name string) (*mesh.Mesh, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	return f.Mesh(name)
}

// ReadParts returns the parts of the file at path, each welded by itself. A file that names none has one.
func ReadParts(path string) ([]Part, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	return f.Parts()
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
