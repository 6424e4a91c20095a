package meshio_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// fuzzFile varies one of a model's files. Whatever is read must be valid, and must survive being written and read again.
func fuzzFile(f *testing.F, model, varied string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		files := fstest.MapFS{"a.obj": {Data: []byte("mtllib a.mtl\nusemtl wood\n" + objBox)}, "a.png": {Data: []byte("\x89PNG\r\n\x1a\n")}}
		files[varied] = &fstest.MapFile{Data: data}
		m, err := meshio.ReadFS(files, model)
		if err != nil {
			expectError(t, err, model+": ")
			return
		}
		if varied == "a.mtl" {
			mustRead(t, "again.glb", encoded(t, meshio.GLB, m))
		}
		again := mustRead(t, "again.off", encoded(t, meshio.OFF, m))
		if len(again.Vertices) != len(m.Vertices) || len(again.Triangles) != len(m.Triangles) {
			t.Errorf("%d vertices and %d triangles became %d and %d", len(m.Vertices), len(m.Triangles), len(again.Vertices), len(again.Triangles))
		}
	})
}

func FuzzOBJ(f *testing.F) {
	fuzzFile(f, "a.obj", "a.obj", objBox, encoded(f, meshio.OBJ, texturedBox(f)),
		"o a\ng b\nv 0 0 0 1 0 0\nv 4 0 0\nv 1 1 0\nv 0 4 0\nvt 1\nf 2/1 -2// \\\n -1 1\n")
}

func FuzzMTL(f *testing.F) {
	fuzzFile(f, "a.obj", "a.mtl", "newmtl wood\nKd 1 0.5 0\nd 0.5\nNs 10\nPr 1\nPm 0\nKe 1\nmap_Kd -s 1 1 a.png\nNi 1.5\nTr 0.2\nmap_Bump -bm 2 -clamp on a.png\nnorm C:\\a.png\n")
}

func FuzzSTL(f *testing.F) {
	fuzzFile(f, "a.stl", "a.stl", encoded(f, meshio.STL, sampleBox()), encoded(f, meshio.TextSTL, sampleBox().Subset([]int32{0, 1})))
}

func FuzzPLY(f *testing.F) {
	fuzzFile(f, "a.ply", "a.ply", encoded(f, meshio.PLY, sampleBox()), encoded(f, meshio.PLY, texturedBox(f)), encoded(f, meshio.TextPLY, texturedBox(f)),
		strings.Replace(plyTriangle, "face", "tristrips", 1)+"7 0 1 2 -1 2 1 0\n")
}

func FuzzOFF(f *testing.F) {
	fuzzFile(f, "a.off", "a.off", encoded(f, meshio.OFF, sampleBox()),
		"STCNOFF3 1 0\n"+strings.Repeat("0 0 0 0 0 1 9 9 9 0 1\n", 3)+"4 0 1 2 1 1 0 0\n", "0"+strings.Repeat("\xb9", 30)+"off\n4 0 1")
}

func FuzzPoints(f *testing.F) {
	fuzzFile(f, "a.csv", "a.csv", "x,y,z\n1,2,3\n", "1 2 3 4\n5 6 7 8\n", "\"z\";y;x\n1;2;3e2\n")
}

func FuzzGLTF(f *testing.F) {
	cubes := gltfCubes()
	fuzzFile(f, "a.gltf", "a.gltf", cubes["sparse"].String(), cubes["stride"].String(), cubes["fans"].String(), elaborateCube().String(),
		encoded(f, meshio.GLTF, texturedBox(f)))
}

func FuzzGLB(f *testing.F) {
	fuzzFile(f, "a.glb", "a.glb", encoded(f, meshio.GLB, texturedBox(f)), encoded(f, meshio.GLB, &mesh.Mesh{Vertices: sampleBox().Vertices}))
}

func FuzzCOLLADA(f *testing.F) {
	for _, faces := range colladaFaces {
		f.Add([]byte(colladaBox("", faces, boxNode)))
	}
	fuzzFile(f, "a.dae", "a.dae", dressedCOLLADA, colladaBox(`<unit meter="0.5"/><up_axis>Z_UP</up_axis>`, colladaFaces["polylist"], instancedNodes))
}

// Fuzz3MF varies the model part, since random changes to a zip file only break its checksums.
func Fuzz3MF(f *testing.F) {
	f.Add(assembly("inch"))
	f.Add(paintedTetrahedron)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := readAs("a.3mf", zipped(t, "3D/3dmodel.model", text, "3D/other.model", tetrahedronPart, "a.png", pngImage))
		if err != nil {
			expectError(t, err, "a.3mf: ")
		} else if again, err := readAs("b.3mf", encoded(t, meshio.ThreeMF, m)); err == nil && len(again.Triangles) > len(m.Triangles) {
			t.Errorf("%d triangles became %d", len(m.Triangles), len(again.Triangles))
		}
	})
}

func FuzzArchive(f *testing.F) {
	fuzzFile(f, "a.3mf", "a.3mf", encoded(f, meshio.ThreeMF, texturedBox(f)), zipped(f, "box.dae", dressedCOLLADA))
}

// Whatever is read as a tree can be posed, and whatever is rewritten can be read again.
func FuzzRewrite(f *testing.F) {
	for _, seed := range []gltfText{elaborateCube(), animatedCube(), glassCube()} {
		f.Add(seed.String())
	}
	path := filepath.Join(f.TempDir(), "out.glb")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := meshio.Decode(strings.NewReader(text))
		if err != nil {
			return
		}
		if tree, err := file.Tree(); err == nil {
			for i := range tree.Clips {
				pose := tree.Rest()
				tree.Clips[i].Sample(pose, 0.3)
				_, _ = tree.Instances(pose)
			}
		}
		before, err := file.Mesh("")
		if err != nil {
			return
		}
		_ = meshio.Write(io.Discard, meshio.GLB, before)
		_, err = file.Rewrite(path, &meshio.RewriteOptions{Edit: func(m *mesh.Mesh, _ geom.Affine, _ bool) (*mesh.Mesh, error) { return m.Flipped(), nil }})
		if after, errAfter := meshio.ReadFile(path); err == nil && errAfter == nil && len(after.Triangles) != len(before.Triangles) {
			t.Errorf("%d triangles became %d", len(before.Triangles), len(after.Triangles))
		}
	})
}
