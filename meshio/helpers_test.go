package meshio_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

var tilt = geom.Pose{Rotation: geom.QuatFromAxisAngle(xyz(1, 2, 3), 0.7)}.Affine()

var allFormats = []meshio.Format{meshio.OBJ, meshio.STL, meshio.TextSTL, meshio.PLY, meshio.TextPLY, meshio.OFF, meshio.GLB, meshio.GLTF, meshio.ThreeMF}

// boxQuads are the faces of a box whose corners are numbered as by geom.Box.Corners.
var boxQuads = [][4]int32{{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}

func boxMesh(low, high geom.Vec3) *mesh.Mesh {
	corners := geom.Box{Min: low, Max: high}.Corners()
	m := &mesh.Mesh{Vertices: corners[:]}
	for _, q := range boxQuads {
		m.Triangles = append(m.Triangles, [3]int32{q[0], q[1], q[2]}, [3]int32{q[0], q[2], q[3]})
	}
	return m
}

// sampleBox is 2 by 3 by 4, with a corner at the origin.
func sampleBox() *mesh.Mesh { return boxMesh(geom.Vec3{}, xyz(2, 3, 4)) }

func encoded(t testing.TB, format meshio.Format, m *mesh.Mesh) string {
	t.Helper()
	var buffer bytes.Buffer
	if err := meshio.Write(&buffer, format, m); err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

func readAs(name, content string) (*mesh.Mesh, error) {
	return meshio.ReadFS(fstest.MapFS{name: {Data: []byte(content)}}, name)
}

func mustRead(t *testing.T, name, content string) *mesh.Mesh {
	t.Helper()
	m, err := readAs(name, content)
	if err != nil {
		t.Fatal(err)
	}
	if err := m.Validate(); err != nil {
		t.Fatal(err)
	}
	return m
}

func writeFile(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-9*math.Abs(want) }

func expectSolid(t *testing.T, m *mesh.Mesh, vertices int, volume float64) {
	t.Helper()
	if len(m.Vertices) != vertices || !m.Closed() || !near(m.Volume(), volume) {
		t.Errorf("%d vertices, closed %v, volume %v; want %d, true, %v", len(m.Vertices), m.Closed(), m.Volume(), vertices, volume)
	}
}

// expectSampleBoxes checks that every one of the files is the sample box.
func expectSampleBoxes(t *testing.T, name string, files map[string]string) {
	t.Helper()
	for form, content := range files {
		t.Run(form, func(t *testing.T) { expectSolid(t, mustRead(t, name, content), 8, 24) })
	}
}

func expectError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("the error is %v, and should say %q", err, word)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rewritten returns the path of a copy of a file under a name, in a folder of its own.
func rewritten(t *testing.T, path, name string, o *meshio.RewriteOptions) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), name)
	must(must(meshio.Open(path)).Rewrite(out, o))
	return out
}
