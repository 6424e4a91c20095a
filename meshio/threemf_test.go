package meshio_test

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/meshio"
)

// zipped makes an archive of names and contents, by turns.
func zipped(t testing.TB, files ...string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		must(io.WriteString(must(archive.CreateHeader(&zip.FileHeader{Name: file[0]})), file[1]))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

const (
	modelStart = `<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"
 xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="p"`
	// tetrahedron has a volume of 1.
	tetrahedron = `<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/><vertex x="0" y="0" z="3"/></vertices>
<triangles><triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/><triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/></triangles></mesh>`
	tetrahedronPart = modelStart + ` unit="inch"><resources><object id="1" name="peg">` + tetrahedron + `</object></resources><build/></model>`
)

// assembly builds two of an object that has a tetrahedron of its own, one in inches from another part, and a support.
func assembly(unit string) string {
	return modelStart + ` unit="` + unit + `"><resources><object id="1">` + tetrahedron + `</object><object id="2" type="support">` + tetrahedron + `</object>
<object id="3" name="pair"><components><component objectid="1" transform="0 2 0 1 0 0 0 0 1 -10 0 0"/><component objectid="1" p:path="/3D/Other.model"/><component objectid="2"/></components></object>
</resources><build><item objectid="3"/><item objectid="3" transform="1 0 0 0 1 0 0 0 1 0 0 100"/></build></model>`
}

var paintedTetrahedron = modelStart + `><resources><basematerials id="5"><base name="red" displaycolor="#FF0000"/></basematerials>
<m:colorgroup id="6"><m:color color="#000000"/><m:color color="#00FF0000"/></m:colorgroup><m:texture2d id="7" path="/a.png"/>
<m:texture2dgroup id="8" texid="7"><m:tex2coord u="0.25" v="0.5"/></m:texture2dgroup><object id="1" pid="5" pindex="0">` +
	strings.NewReplacer(`v3="1"`, `v3="1" pid="6" p1="0" p2="1"`, `v3="2"`, `v3="2" pid="8" p1="0"`).Replace(tetrahedron) + `</object></resources><build><item objectid="1"/></build></model>`

func Test3MFUnitsAndComponents(t *testing.T) {
	const inch = 0.0254
	for unit, size := range map[string]float64{"millimeter": 1e-3, "inch": inch, "meter": 1} {
		path := writeFile(t, t.TempDir(), "pairs.3mf", zipped(t, "3D/3dmodel.model", assembly(unit), "3D/other.model", tetrahedronPart))
		for _, path := range []string{path, rewritten(t, path, "again.3mf", nil)} {
			m := must(meshio.ReadFile(path))
			if expectSolid(t, m, 16, 4*size*size*size+2*inch*inch*inch); !near(m.Bounds().Min.X, -10*size) || !near(m.Bounds().Max.Z, 100*size+3*max(size, inch)) {
				t.Errorf("in %ss the bounds are %v", unit, m.Bounds())
			}
			if tree := must(must(meshio.Open(path)).Tree()); tree.Unit != size || len(tree.Find("pair")) != 2 || len(tree.Find("peg")) != 2 {
				t.Errorf("%s has the unit %v and the nodes %v", path, tree.Unit, tree.Nodes)
			}
		}
	}
}

func Test3MFProperties(t *testing.T) {
	m := mustRead(t, "a.3mf", zipped(t, "3D/3dmodel.model", paintedTetrahedron, "a.png", pngImage))
	if !slices.Equal(m.TriangleMaterials, []int32{-1, 0, 1, 0}) || m.Materials[0].Color != [4]float32{1, 0, 0, 1} || string(m.Materials[1].ColorMap.Data) != pngImage ||
		m.Colors[1] != [4]float32{0, 1, 0, 0} || m.Colors[2] != [4]float32{3: 1} || m.TexCoords[8] != (geom.Vec2{X: 0.25, Y: 0.5}) {
		t.Errorf("got %+v", m)
	}
	want := texturedBox(t).Transformed(tilt)
	want.Materials[1].Name = `<"a" & b>`
	got := mustRead(t, "box.3mf", encoded(t, meshio.ThreeMF, want))
	if !slices.Equal(got.Vertices, want.Vertices) || !slices.Equal(got.TexCoords[:18], want.TexCoords[:18]) ||
		!bytes.Equal(got.Materials[0].ColorMap.Data, want.Materials[0].ColorMap.Data) || got.Materials[1].Name != want.Materials[1].Name {
		t.Errorf("written and read, it is %+v", got)
	}
}

func Test3MFFaultsAreNamed(t *testing.T) {
	for _, fault := range [][3]string{
		{`v3="1"`, `v3="4"`, `line 3: the v3 of <triangle> is "4"`},
		{`x="1"`, `x="NaN"`, `line 2: the x of <vertex> is "NaN"`},
		{`unit="inch"`, `unit="furlong"`, "the unit"},
		{`requiredextensions="p"`, `xmlns:b="urn:beams" requiredextensions="p b"`, `"urn:beams"`},
		{`<component objectid="2"/>`, `<component objectid="3"/>`, "among its own components"},
		{`<item objectid="3"/>`, `<item objectid="9"/>`, `line 6: there is no object "9"`},
		{"Other.model", "gone.model", "gone.model: the package has no such part"},
		{"</model>", "", "not well-formed"},
	} {
		_, err := readAs("a.3mf", zipped(t, "3D/3dmodel.model", strings.Replace(assembly("inch"), fault[0], fault[1], 1), "3D/other.model", tetrahedronPart))
		expectError(t, err, "a.3mf: ", fault[2])
	}
}
