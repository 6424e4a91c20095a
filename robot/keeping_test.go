package robot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/meshio"
)

const ellMesh = `<mesh filename="../meshes/ell.obj"/>`

func colliding(attributes, figure, more string) string {
	return "<collision" + attributes + "><geometry>" + figure + "</geometry>" + more + "</collision>"
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestVisualsStandAsViewersShowThem(t *testing.T) {
	const tetrahedron = `<COLLADA><asset><unit meter="2"/><up_axis>%s</up_axis></asset><library_geometries><geometry><mesh>
<source id="s"><float_array>0 0 0 2 0 0 0 4 0 0 0 6</float_array><technique_common><accessor stride="3"/></technique_common></source>
<triangles><input semantic="POSITION" source="#s"/><p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles></mesh></geometry></library_geometries></COLLADA>`
	for _, c := range []struct {
		origin, file string
		zUp          bool
		want         geom.Vec3
	}{
		{"", "y.dae", false, geom.Vec3{X: 1, Y: 2, Z: 3}}, {"", "z.dae", false, geom.Vec3{X: 1, Y: 2, Z: 3}},
		{"", "a.glb", false, geom.Vec3{X: 1, Y: -3, Z: 2}}, {"", "a.glb", true, geom.Vec3{X: 1, Y: 2, Z: 3}},
		{"", `a.glb" scale="1 1 5`, false, geom.Vec3{X: 1, Y: -3, Z: 10}}, {`<origin quat_xyzw="0 0 2 2"/>`, "z.dae", false, geom.Vec3{X: -2, Y: 1, Z: 3}},
	} {
		path := workspace(t, oneLink(`<visual>`+c.origin+`<geometry><mesh filename="`+c.file+`"/></geometry></visual>`))
		folder := filepath.Dir(path)
		write(t, filepath.Join(folder, "y.dae"), fmt.Sprintf(tetrahedron, "Y_UP"))
		write(t, filepath.Join(folder, "z.dae"), fmt.Sprintf(tetrahedron, "Z_UP"))
		must(must(meshio.Open(filepath.Join(folder, "y.dae"))).Rewrite(filepath.Join(folder, "a.glb"), nil))
		if got := must(ReadURDF(path, &ReadOptions{GLTFZUp: c.zUp})).links[0].source.meshes[0].MassProperties(1).Center; got.Dist(c.want) > 1e-12 {
			t.Errorf("%+v: the centre is %v", c, got)
		}
	}
}

func TestAPackageIsKnownOnlyByItsName(t *testing.T) {
	path := workspace(t, oneLink(showing(`<mesh filename="package://gripper/meshes/ell.obj"/>`)))
	if _, err := ReadURDF(path, nil); err == nil || !strings.Contains(err.Error(), "package://gripper") {
		t.Errorf("the arm's mesh is taken for the gripper's: %v", err)
	}
	write(t, filepath.Join(path, "..", "..", "package.xml"), "<package><name> gripper </name></package>")
	if _, err := ReadURDF(path, nil); err != nil {
		t.Error(err)
	}
}

func TestMuJoCoFindsEveryMeshOfTheOutput(t *testing.T) {
	for _, c := range [][2]string{{`meshdir="../meshes"`, "ell.obj"}, {`assetdir=".."`, "meshes/ell.obj"}, {`meshdir="../meshes" strippath="true"`, "../meshes/ell.obj"}, {`meshdir="../meshes"`, "package://other/ell.obj"}} {
		text := strings.Replace(oneLink(showing(`<mesh filename="`+c[1]+`"/>`)), "<link", "<mujoco><compiler "+c[0]+"/></mujoco><link", 1)
		for _, name := range []string{"out.urdf", "../../out.urdf"} {
			output, _ := rewrite(t, text, name, nil)
			root := readXML(t, output)
			compiler, meshes := root.find("compiler")[0], root.find("mesh")
			for _, m := range meshes {
				file := m.get("filename")
				if compiler.get("strippath") != "false" {
					file = path.Base(file)
				}
				if !(finder{}).isFile(filepath.Join(output, "..", compiler.get("meshdir")+compiler.get("assetdir"), file)) || len(meshes) != 3 {
					t.Errorf("%s leads nowhere in\n%s", file, must(os.ReadFile(output)))
				}
			}
		}
	}
}

func TestPartsInheritNamesAndChildren(t *testing.T) {
	// Each of the old collisions is a small copy of the L, at the end of one of its legs.
	const small = `<mesh filename="../meshes/ell.obj" scale="0.1 0.1 0.1"/>`
	text := oneLink(showing(ellMesh) + colliding(` name="toe" group="2"`, small, `<origin xyz="2.5 0.5 0.5"/><mu value="1.5"/>`) +
		colliding(` name="heel"`, small, `<!-- soft --><origin xyz="0.5 0.5 2.5"/>`))
	output, links := rewrite(t, text, "out.urdf", nil)
	for _, c := range readXML(t, output).find("collision") {
		reach := must(meshio.ReadFile(filepath.Join(output, "..", c.find("mesh")[0].get("filename")))).Bounds().Max
		if isToe := c.get("name") == "toe"; isToe != (reach.X > 2) || isToe != (len(c.find("mu")) == 1) || isToe != (c.get("group") == "2") || !isToe && c.get("name") != "heel" {
			t.Errorf("%s reaches %v", c.get("name"), reach)
		}
	}
	if links[0].Parts != 2 || links[0].Kept != 0 || !strings.Contains(string(must(os.ReadFile(output))), "<!-- soft -->") {
		t.Errorf("%+v in\n%s", links[0], must(os.ReadFile(output)))
	}
	if _, links := rewrite(t, text, "out.urdf", &Options{Fit: decompose.Box}); links[0].Parts != 1 || links[0].Kept != 1 {
		t.Errorf("with one part for two names: %+v", links[0])
	}
}

func TestPrimitivesThatTheAuthorPlacedStay(t *testing.T) {
	foot := colliding("", `<sphere radius="0.1"/>`, "")
	for _, c := range []struct {
		collisions  string
		replace     bool
		parts, kept int
	}{{foot, false, 0, 1}, {foot + colliding("", ellMesh, ""), false, 2, 1}, {foot, true, 2, 0}, {colliding(` name="l_part0"`, `<box size="1 1 1"/>`, ""), false, 2, 0}} {
		output, links := rewrite(t, oneLink(showing(ellMesh)+c.collisions), "out.urdf", &Options{ReplacePrimitives: c.replace})
		if root := readXML(t, output); links[0].Parts != c.parts || links[0].Kept != c.kept || len(root.find("sphere")) != c.kept || len(root.find("collision")) != c.parts+c.kept {
			t.Errorf("%+v: %+v", c, links[0])
		}
	}
}

func TestNoMassIsInventedForALinkWeldedToOneThatHasIt(t *testing.T) {
	text := `<robot><link name="world"/><link name="trunk"><inertial><mass value="3"/></inertial></link>`
	for _, joint := range [][3]string{{"trunk", "cover", "fixed"}, {"cover", "badge", "fixed"}, {"trunk", "leg", "revolute"}, {"leg", "foot", "fixed"}, {"world", "table", "fixed"}} {
		text += fmt.Sprintf(`<link name=%[2]q>%[4]s</link><joint type=%[3]q><parent link=%[1]q/><child link=%[2]q/></joint>`, joint[0], joint[1], joint[2], showing(`<box size="1 1 1"/>`))
	}
	_, links := rewrite(t, text+`<joint type="fixed"><parent link="world"/><child link="trunk"/></joint></robot>`, "out.urdf", nil)
	for i, want := range []float64{0, 0, 0, 0, 1000, 1000, 1000} {
		if links[i].Mass != want {
			t.Errorf("%s is given %v kg", links[i].Name, links[i].Mass)
		}
	}
}

func TestRealRobotsCollideEverywhereAndWeighWhatTheyState(t *testing.T) {
	robots, count := testfiles.Path(t, "robots"), 0
	err := filepath.WalkDir(robots, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) != ".urdf" {
			return err
		}
		r := must(ReadURDF(path, nil))
		for i, link := range must(r.MakeColliders(t.Context(), &Options{Decompose: decompose.Options{MaxParts: 1}})) {
			if link.Unread != nil || link.Mass != 0 || r.links[i].Child("visual") != nil && link.Parts+link.Kept == 0 {
				t.Errorf("%s: %+v", path, link)
			}
		}
		count++
		return nil
	})
	if err != nil || count == 0 {
		t.Errorf("after %d robots: %v", count, err)
	}
}
