package meshio_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/scree3d/scree/meshio"
)

const (
	plyVertices = "property float x\nproperty float y\nproperty float z\n"
	plyTriangle = "ply\nformat ascii 1.0\nelement vertex 3\n" + plyVertices +
		"element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n"
)

func TestErrorsNameTheFileThePlaceAndTheCause(t *testing.T) {
	for _, c := range []struct{ name, content, place, cause string }{
		{"a.obj", "", "", "empty"},
		{"a.obj", "# nothing\n", "", "no vertices"},
		{"a.obj", "v 0 0 0\nv 1 nan 0\n", "line 2", "not finite"},
		{"a.obj", "v 1e300 0 0\n", "line 1", "beyond the limit"},
		{"a.obj", "v 0,5 1 1\n", "line 1", "decimals with a point"},
		{"a.obj", "v 0 0 0\r\nv 1 0\r\n", "line 2", "z coordinate"},
		{"a.obj", objTriangle + "f 0 1 2\n", "line 4", "counted from 1"},
		{"a.obj", objTriangle + "f 1 2 9\nf 1 2 3\n", "line 4", "vertex 9"},
		{"a.obj", objTriangle + "f -1 -2 -4\n", "line 4", "past the start"},
		{"a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n", "line 6", "vertex 3"},
		{"a.ply", plyTriangle + "3 0 1 3\n", "line 13", "vertex 3"},
		{"a.ply", strings.Replace(plyTriangle, "float x", "real x", 1), "line 4", `"real"`},
		{"a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 x\n", "line 4", "z coordinate"},
		{"a.csv", "x;y;z\n1,5;2.5;3\n", "line 2", "decimal comma"},
		{"a.csv", "x,y,z\n1,2,3\n#DIV/0!,2,3\n", "line 3", "#DIV/0!"},
		{"a.stl", "version https://git-lfs.github.com/spec/v1\n", "", "Git LFS"},
		{"a.obj", "<!DOCTYPE html>", "", "HTML"},
		{"a.obj", "Kaydara FBX Binary  \x00\x1a\x00", "this is an FBX", "assimp export"},
		{"a", "MM\x10\x00\x00\x00\x02\x00\x0a\x00\x00\x00", "this is a 3DS", "assimp export"},
		{"a.txt", "\ufeffISO-10303-21;", "this is a STEP", "FreeCAD"},
		{"a.usd", "PXR-USDC\x00\x01", "this is a USD", "Blender"},
		{"a.zip", zipped(t, "scene.usdc", "PXR-USDC"), "this is a USD", "Blender"},
		{"a.xml", "<?xml version='1.0'?>\n<!-- <robot> -->\n<mujoco model='a'/>", "this is a MuJoCo", "<asset>"},
		{"a.xml", "<!-- a --><robot><!-- b --><mujoco/></robot>", "this is a URDF", "`collider`"},
		{"a.bin", "DRACO\x02\x02\x01\x00", "this is a Draco", "draco_decoder"},
		{"a.sldprt", "\x01\x00\x02", "this is a CAD", "STL"},
		{"a.xlsx", zipped(t, "xl/workbook.xml", ""), "this is a spreadsheet", "CSV"},
	} {
		_, err := readAs(c.name, c.content)
		expectError(t, err, c.name+": "+c.place, c.cause)
	}
	_, err := meshio.ReadFile(filepath.Join(t.TempDir(), "absent.obj"))
	if expectError(t, err, "absent.obj"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not fs.ErrNotExist", err)
	}
	_, err = meshio.ReadFile(t.TempDir())
	expectError(t, err, "folder")
}

// OBJ declares no count, so one that ends after a whole line cannot be told from a smaller model.
func TestTruncatedFilesAreNeverHalfLoaded(t *testing.T) {
	for _, format := range allFormats[1:] {
		whole := encoded(t, format, sampleBox())
		for length := range len(whole) {
			if m, err := readAs("box."+strings.TrimPrefix(string(format), "text "), whole[:length]); err == nil && (!m.Closed() || m.Volume() != 24) {
				t.Errorf("%d of the %d bytes of %s give %d triangles", length, len(whole), format, len(m.Triangles))
			}
		}
	}
}

func TestHugeCountsAreRefusedBeforeAnyAllocation(t *testing.T) {
	cube := gltfCubes()["8-bit"].String()
	files := map[string]string{
		"a.stl":  strings.Repeat(" ", 80) + "\x00\x00\x00\x05" + strings.Repeat("\x00", 50),
		"a.off":  "OFF\n90000000 90000000 0\n0 0 0\n",
		"a.ply":  "ply\nformat binary_little_endian 1.0\nelement vertex 90000000\n" + plyVertices + "end_header\n",
		"b.ply":  plyTriangle + "90000000 0 1 2\n",
		"a.obj":  objTriangle + "f 1 2 90000000\n",
		"a.glb":  "glTF\x02\x00\x00\x00\xff\xff\xff\x7f",
		"a.gltf": strings.Replace(cube, `"bufferView":0,`+floatPositions, floatPositions+"0000000", 1),
		"b.gltf": `{"extras":` + strings.Repeat("[", 20000),
	}
	for name, content := range files {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readAs(name, content)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
			t.Errorf("%s took %d bytes, and its error is %v", name, used, err)
		}
	}
}
