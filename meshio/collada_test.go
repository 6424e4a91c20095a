package meshio_test

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/meshio"
)

// colladaFaces are the sample box in each way of listing faces.
var colladaFaces = map[string]string{
	"polylist":  `<polylist>@<vcount>4 4 4 4 4 4</vcount><p>0 2 3 1 4 5 7 6 0 1 5 4 2 6 7 3 0 4 6 2 1 3 7 5</p></polylist>`,
	"polygons":  `<polygons>@<p>0 2 3 1</p><p>4 5 7 6</p><p>0 1 5 4</p><p>2 6 7 3</p><p>0 4 6 2</p><ph><p>1 3 7 5</p></ph></polygons>`,
	"tristrips": `<tristrips>@<p>6 7 2 3 1 7 5 6 4 2 0 1 4 5</p></tristrips>`,
	"trifans":   `<trifans>@<p>0 2 3 1 5 4 6 2</p><p>7 6 4 5 1 3 2 6</p></trifans><lines>@<p>0 7</p></lines><triangles count="0">@<p/></triangles>`,
	"triangles": `<triangles>@<input semantic="TANGENT" offset="1"/><p>0 9 2 9 3 9 0 9 3 9 1 9</p></triangles>
		<polylist>@<vcount>4 4 4 4 4 2</vcount><p>4 5 7 6 0 1 5 4 2 6 7 3 0 4 6 2 1 3 7 5 0 7</p></polylist>`,
}

const (
	boxNode        = `<node name="box"><instance_geometry url="#box"/></node>`
	instancedNodes = `<node name="left"><translate>10 0 0</translate><rotate>0 0 1 90</rotate><scale>-1 1 2</scale><instance_node url="#crate"/></node>
		<node name="right"><matrix>1 1 0 20 0 1 0 0 0 0 1 0 0 0 0 1</matrix><instance_node url="#crate"/></node>`
)

// colladaBox has a parameter with no name between x and y, which is to be skipped.
func colladaBox(asset, faces, nodes string) string {
	return `<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>` + asset + `</asset>
<library_geometries><geometry id="box"><mesh>
<source id="places"><float_array id="numbers">9 0 9 0 0 2 9 0 0 0 9 3 0 2 9 3 0 0 9 0 4 2 9 0 4 0 9 3 4 2 9 3 4 9 9 9 9</float_array><technique_common>
<accessor source="#numbers" offset="1" stride="4"><param name="X"/><param/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
<vertices id="corners"><input semantic="POSITION" source="#places"/></vertices>
` + strings.ReplaceAll(faces, "@", `<input semantic="VERTEX" source="#corners" offset="0"/>`) + `
</mesh></geometry></library_geometries>
<library_nodes><node id="crate"><instance_geometry url="#box"/></node></library_nodes>
<library_visual_scenes><visual_scene id="unused"/><visual_scene id="main">` + nodes + `</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#main"/></scene></COLLADA>`
}

var dressedCOLLADA = strings.Replace(colladaBox("",
	strings.Replace(colladaFaces["polylist"], "<polylist>", `<polylist material="outside"><input semantic="TEXCOORD" source="#places" offset="0"/>`, 1),
	`<node><instance_geometry url="#box"><bind_material><technique_common><instance_material symbol="outside" target="#wood"/></technique_common></bind_material></instance_geometry></node>`),
	"<library_nodes>", `<library_images><image id="grain"><init_from>file:///C:/art/old%20wood.png</init_from></image></library_images>
<library_materials><material id="wood" name="oak"><instance_effect url="#wood"/></material></library_materials>
<library_effects><effect id="wood"><profile_COMMON><newparam sid="a"><surface><init_from>grain</init_from></surface></newparam>
<newparam sid="b"><sampler2D><source>a</source><wrap_s>CLAMP</wrap_s></sampler2D></newparam><technique><phong><diffuse><texture texture="b"/></diffuse>
<emission><color>0.5 0 0 1</color></emission><transparent opaque="RGB_ZERO"><color>1 1 1 1</color></transparent><transparency><float>0.25</float></transparency>
</phong></technique></profile_COMMON></effect></library_effects><library_nodes>`, 1)

const pngImage = "\x89PNG\r\n\x1a\nnever decoded"

func TestCOLLADAInEverySpelling(t *testing.T) {
	files := map[string]string{}
	for name, faces := range colladaFaces {
		files[name] = colladaBox("", faces, boxNode)
	}
	plain := files["polylist"]
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(plain, "utf-8", "UTF-16", 1))
	files["UTF-16"], files["CRLF and a mark"] = wide, "\ufeff"+strings.ReplaceAll(plain, "\n", "\r\n")
	files["decimal commas"], files["no scene"] = strings.ReplaceAll(plain, " 9 3 ", " 9 3,0 "), colladaBox("", colladaFaces["polylist"], "")
	files["zipped"] = zipped(t, "models/box.dae", plain)
	expectSampleBoxes(t, "box.dae", files)

	latin := strings.NewReplacer("utf-8", "ISO-8859-1", `name="box"`, "name=\"Geh\xe4use\"").Replace(plain)
	if _, err := meshio.ReadNode(writeFile(t, t.TempDir(), "box.dae", latin), "Gehäuse"); err != nil {
		t.Error(err)
	}
}

func TestCOLLADAComesInMetresWithYUp(t *testing.T) {
	for asset, want := range map[string]geom.Box{
		`<unit meter="0.5"/>`:                        {Max: xyz(1, 1.5, 2)},
		`<unit meter="0.5"/><up_axis>Z_UP</up_axis>`: {Min: xyz(0, 0, -1.5), Max: xyz(1, 2, 0)},
		`<up_axis>X_UP</up_axis>`:                    {Min: xyz(-3, 0, 0), Max: xyz(0, 2, 4)},
	} {
		if m := mustRead(t, "box.dae", colladaBox(asset, colladaFaces["polylist"], boxNode)); m.Bounds() != want || m.Volume() <= 0 {
			t.Errorf("with %s the bounds are %v", asset, m.Bounds())
		}
	}
}

func TestCOLLADANodesShareTheirGeometry(t *testing.T) {
	path := writeFile(t, t.TempDir(), "boxes.dae", colladaBox("", colladaFaces["polylist"], instancedNodes))
	// Rewriting must keep the mirror, and the shear, which a glTF node cannot have.
	for _, path := range []string{path, rewritten(t, path, "boxes.glb", nil), rewritten(t, path, "boxes.3mf", nil)} {
		for name, want := range map[string]geom.Box{"left": {Min: xyz(7, -2, 0), Max: xyz(10, 0, 8)}, "right": {Min: xyz(20, 0, 0), Max: xyz(25, 3, 4)}} {
			if m := must(meshio.ReadNode(path, name)); m.Bounds().Min.Dist(want.Min)+m.Bounds().Max.Dist(want.Max) > 1e-12 {
				t.Errorf("%s: %s is in %v", path, name, m.Bounds())
			}
		}
		expectSolid(t, must(meshio.ReadFile(path)), 16, 72)
		if all := must(must(meshio.Open(path)).Instances("")); len(all) != 2 || all[0].Surface != all[1].Surface {
			t.Errorf("%s: the instances are %v", path, all)
		}
	}
}

func TestCOLLADAPolygonWithAHole(t *testing.T) {
	text := strings.Replace(colladaBox("", `<polygons>@<ph><p>0 1 3 2</p><h>4 5 6</h></ph></polygons>`, boxNode), "0 9 0 4 2 9 0 4 0 9 3 4", "0.5 9 1 0 1.5 9 1 0 1 9 2 0", 1)
	if m := mustRead(t, "plate.dae", text); len(m.Triangles) != 7 || m.Area() != 5.5 {
		t.Errorf("%d triangles of area %v", len(m.Triangles), m.Area())
	}
}

func TestCOLLADAMaterials(t *testing.T) {
	m := must(meshio.ReadFS(fstest.MapFS{"a.dae": {Data: []byte(dressedCOLLADA)}, "old wood.png": {Data: []byte(pngImage)}}, "a.dae"))
	got := m.Materials[0]
	if got.Name != "oak" || got.Color != [4]float32{1, 1, 1, 0.75} || !got.Blend || got.Emissive[0] != 0.5 ||
		string(got.ColorMap.Data) != pngImage || !got.ColorMap.ClampU || m.TexCoords[1] != (geom.Vec2{Y: 3}) {
		t.Errorf("the material is %+v", got)
	}
}

func TestCOLLADAFaultsAreNamed(t *testing.T) {
	doubling := `<node id="n0"/>`
	for i := range 40 {
		doubling += fmt.Sprintf(`<node id="n%d"><instance_node url="#n%d"/><instance_node url="#n%[2]d"/></node>`, i+1, i)
	}
	for _, fault := range [][3]string{
		{"<p>0 2", "<p>0 9", "line 7: a face uses position 9"},
		{"<p>0 2", "<p>2", "line 7: <vcount> needs more"},
		{"9 0 9 0 0 2", "9 nan 9 0 0 2", "not finite"},
		{"9 0 9 0 0 2", "9 x 9 0 0 2", `line 4: <float_array> has "x"`},
		{`source="#corners"`, `source="#other"`, "no <vertices> has that id"},
		{"<asset>", `<asset><unit meter="0"/>`, "line 2: the unit"},
		{boxNode, `<node><instance_geometry url="other.dae#box"/></node>`, "another document"},
		{boxNode, `<node id="a"><instance_node url="#a"/></node>`, "an instance of itself"},
		{boxNode, `<node><translate>1 2</translate></node>`, "line 10: <translate> needs 3"},
		{boxNode, doubling, "1000000 nodes"},
		{"</COLLADA>", "", "ends before"},
	} {
		_, err := readAs("box.dae", strings.Replace(colladaBox("", colladaFaces["polylist"], boxNode), fault[0], fault[1], 1))
		expectError(t, err, "box.dae", fault[2])
	}
}

func TestCOLLADAAgreesWithAssimp(t *testing.T) {
	robots, converted, count := testfiles.Path(t, "robots"), filepath.Join(t.TempDir(), "out.obj"), 0
	if _, err := exec.LookPath("assimp"); err != nil || testing.Short() {
		t.Skip("it takes Assimp, and some seconds")
	}
	err := filepath.WalkDir(robots, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) != ".dae" {
			return err
		}
		if err := exec.Command("assimp", "export", path, converted, "-tri", "-ptv").Run(); err != nil {
			return err
		}
		got, want := must(meshio.ReadFile(path)), must(meshio.ReadFile(converted))
		if a, b := got.Bounds(), want.Bounds(); len(got.Triangles) != len(want.Triangles) || a.Min.Dist(b.Min)+a.Max.Dist(b.Max) > 1e-5*b.Size().Len() {
			t.Errorf("%s: %d triangles in %v, and Assimp has %d in %v", path, len(got.Triangles), a, len(want.Triangles), b)
		}
		count++
		return nil
	})
	if err != nil || count == 0 {
		t.Errorf("after %d files: %v", count, err)
	}
}
