package robot

import (
	"context"
	"errors"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

const arm = `<?xml version="1.0" encoding="utf-8"?>
<!------ An arm & its <base> ------>
<robot name="arm" xmlns:sim="urn:sim">
	<material name="skin"><texture filename='skin.png' /></material>
	<link name="world"/>
	<link   name = 'base' >
		<inertial><mass value="2.50"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
		<visual><geometry><cylinder radius="0.5" length="2"/></geometry></visual>
	</link>
	<link name="a&amp;b">
		<visual>
			<origin xyz="0 0 1" rpy="1.5707963267948966 0 0"/>
			<geometry><mesh scale="0.1 0.1 0.1" filename="../meshes/ell.obj"/></geometry>
		</visual>
		<collision><geometry><mesh filename="gone.obj"/></geometry></collision>
		<sim:friction value="1"><![CDATA[ <!-- ]]></sim:friction>
	</link>
	<joint name="j" type="continuous"><parent link="base"/><child link="a&amp;b"/></joint>
</robot>
`

// workspace writes text as arm/urdf/robot.urdf, beside arm/meshes/ell.obj, and returns its path.
func workspace(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "arm", "urdf", "robot.urdf")
	meshes := filepath.Join(path, "..", "..", "meshes")
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.Mkdir(meshes, 0o777),
		os.WriteFile(path, []byte(text), 0o666), meshio.WriteFile(filepath.Join(meshes, "ell.obj"), ell(1)))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// rewrite returns the path of the output, which is named relative to the input's folder.
func rewrite(t *testing.T, text, output string, o *Options) (string, []Link) {
	t.Helper()
	path := workspace(t, text)
	r := must(ReadURDF(path, nil))
	links := must(r.MakeColliders(t.Context(), o))
	output = filepath.Join(filepath.Dir(path), output)
	if err := r.WriteFile(output, nil); err != nil {
		t.Fatal(err)
	}
	return output, links
}

func oneLink(content string) string {
	return "<robot name='r'>\n<link name='l'>\n" + content + "\n</link></robot>"
}

func showing(figure string) string { return "<visual><geometry>" + figure + "</geometry></visual>" }

var made = regexp.MustCompile(`(?s)\s*<collision.*?</collision>|\s*<inertial>\s.*?</inertial>`)

func TestEverythingElseIsKeptToTheByte(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.Replace(arm, "utf-8", "UTF-16", 1))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	latin := strings.NewReplacer("utf-8", "ISO-8859-1", `"skin"`, "\"gr\xfcn\"").Replace(arm)
	crlf := strings.ReplaceAll(arm, "\n", "\r\n")
	for input, want := range map[string]string{arm: arm, crlf: crlf, latin: latin, "\ufeff" + arm: arm, string(wide): strings.Replace(arm, "utf-8", "UTF-8", 1)} {
		output, _ := rewrite(t, input, "out.urdf", nil)
		got := string(must(os.ReadFile(output)))
		if made.ReplaceAllString(got, "") != made.ReplaceAllString(want, "") {
			t.Errorf("got\n%s", got)
		}
		if !strings.Contains(got, "\n\t\t<collision name=\"a_b_part1\">") || input == crlf && strings.Count(got, "\n") != strings.Count(got, "\r\n") {
			t.Errorf("the layout of new elements does not match the file's:\n%s", got)
		}
	}
}

func TestLinksGetPartsAndInertialsInTheirOwnFrames(t *testing.T) {
	output, reports := rewrite(t, strings.Replace(arm, "<!------ An arm & its <base> ------>", "", 1), "../out.urdf", nil)
	root := readXML(t, output)
	base, hand := root.find("link")[1], root.find("link")[2]
	if reports[0].Parts != 0 || reports[1].Parts != 1 || reports[1].Mass != 0 || reports[2].Parts != 2 || reports[2].Name != "a&b" {
		t.Fatalf("reports are %+v", reports)
	}
	checkNumbers(t, "copy", 0, append(base.find("cylinder")[1].numbers("radius", "length"), base.find("origin")[0].numbers("rpy")...), 0.5, 2, 0, 0, 0)
	var parts []*mesh.Mesh
	for _, collision := range hand.find("collision") {
		parts = append(parts, must(meshio.ReadFile(filepath.Join(output, "..", collision.find("mesh")[0].get("filename")))))
	}
	got := mesh.Join(parts...).MassProperties(1000)
	checkNumbers(t, "parts", 1e-6, []float64{got.Mass, got.Center.X, got.Center.Y, got.Center.Z}, 5, 0.11, -0.11, 1)
	inertial := hand.find("inertial")[0]
	checkNumbers(t, "inertial", 1e-11, append(inertial.find("mass")[0].numbers("value"), inertial.find("origin")[0].numbers("xyz")...), 5, 0.11, -0.11, 1)
	checkNumbers(t, "inertia", 1e-11, inertial.find("inertia")[0].tensor(), 2.42/60, 2.42/60, 4.34/60, -0.018, 0, 0)
	if m, texture := hand.find("mesh")[0].get("filename"), root.find("texture")[0].get("filename"); m != "meshes/ell.obj" || texture != "urdf/skin.png" {
		t.Errorf("from the new folder, the files are %s and %s", m, texture)
	}
}

func TestOnlyWhatAnInertialLacksIsFilledIn(t *testing.T) {
	box := showing(`<box size="0.2 0.4 0.6"/>`)
	for content, want := range map[string][]float64{
		box:                 {48, 2.08, 1.6, 0.8},
		box + box:           {48, 2.08, 1.6, 0.8},
		box + "<inertial/>": {48, 2.08, 1.6, 0.8},
		strings.ReplaceAll(box, "visual", "collision"):                                                  {48, 2.08, 1.6, 0.8},
		box + `<inertial><mass value="6"/></inertial>`:                                                  {6, 0.26, 0.2, 0.1},
		box + `<inertial><origin rpy="0 0 1.5707963267948966"/></inertial>`:                             {48, 1.6, 2.08, 0.8},
		box + `<inertial><mass value="1"/><inertia ixx="7" iyy="8" izz="9"/></inertial>`:                {1, 7, 8, 9},
		showing(`<sphere radius="1"/>`):                                                                 {4000 * math.Pi / 3, 1600 * math.Pi / 3, 1600 * math.Pi / 3, 1600 * math.Pi / 3},
		showing(`<cylinder radius="1" length="6"/>`) + showing(`<sphere radius="0"/>`):                  {6000 * math.Pi, 19500 * math.Pi, 19500 * math.Pi, 3000 * math.Pi},
		showing(`<mesh filename="../meshes/ell.obj" scale="-1 1 1"/>`) + showing(`<box size="0 0 0"/>`): {5000, 12100.0 / 3, 21700.0 / 3, 12100.0 / 3},
	} {
		output, _ := rewrite(t, oneLink(content), "out.urdf", nil)
		root := readXML(t, output)
		if len(root.find("inertial")) != 1 || len(root.find("mass")) != 1 || len(root.find("inertia")) != 1 {
			t.Fatalf("%s: something is repeated or missing", content)
		}
		checkNumbers(t, content, 1e-10, append(root.find("mass")[0].numbers("value"), root.find("inertia")[0].tensor()[:3]...), want...)
	}
}

func TestOptionsApplyToEveryLink(t *testing.T) {
	if _, links := rewrite(t, arm, "out.urdf", &Options{Mass: 10, KeepCollisions: true}); math.Abs(links[2].Mass-7.5) > 1e-12 || links[2].Parts != 0 {
		t.Errorf("with a total mass and collisions kept: %+v", links[2])
	}
	if _, links := rewrite(t, arm, "out.urdf", &Options{Fit: decompose.Box, Density: 2}); math.Abs(links[2].Mass-0.01) > 1e-12 || links[2].Parts != 1 {
		t.Errorf("with boxes and a density: %+v", links[2])
	}
	mixed := oneLink(showing(`<mesh filename="../meshes/ell.obj"/>`) + showing(`<box size="1 1 4"/>`))
	for limit := 1; limit <= 3; limit++ {
		if _, links := rewrite(t, mixed, "out.urdf", &Options{Decompose: decompose.Options{MaxParts: limit}}); links[0].Parts != limit || links[0].Reached != (limit == 3) {
			t.Errorf("with at most %d parts: %+v", limit, links[0])
		}
	}
	r := must(ReadURDF(workspace(t, arm), nil))
	if _, err := r.MakeColliders(t.Context(), &Options{Mass: 2}); err == nil || !strings.Contains(err.Error(), "state 2.5 kg") {
		t.Errorf("too small a mass gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := r.MakeColliders(ctx, &Options{Decompose: decompose.Options{Progress: func(float64) { cancel() }}}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gives %v", err)
	}
	if r.text(newOutput(r.document.path, nil)) != arm {
		t.Error("failures changed the robot")
	}
}

func TestUnreadableVisualsFallBackOnCollisions(t *testing.T) {
	visual := showing(`<mesh filename="hand.FBX"/>`)
	for content, parts := range map[string]int{
		visual: 0,
		visual + `<collision><geometry><mesh filename="../meshes/ell.obj"/></geometry></collision>`: 2,
		visual + `<collision><geometry><sphere radius="1"/></geometry></collision>`:                 0,
	} {
		if _, links := rewrite(t, oneLink(content), "out.urdf", nil); links[0].Parts != parts || !strings.Contains(links[0].Unread.Error(), "hand.FBX") {
			t.Errorf("%s: %+v", content, links[0])
		}
	}
}

func TestMeshesAreFoundByEveryKindOfName(t *testing.T) {
	elsewhere := filepath.Join(workspace(t, ""), "..", "..", "..")
	if err := os.Rename(filepath.Join(elsewhere, "arm", "meshes"), filepath.Join(elsewhere, "arm", "my parts")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{
		`..\meshes\ell.obj`, "package://arm/meshes/ell.obj", "package://meshes/ell.obj",
		"model://arm/meshes/ell.obj", "package://arm/my parts/ell.obj", "file://" + filepath.ToSlash(elsewhere) + "/arm/my%20parts/ell.obj",
	} {
		for _, folder := range []string{elsewhere, filepath.Join(elsewhere, "arm")} {
			if _, err := ReadURDF(workspace(t, oneLink(showing(`<mesh filename="`+name+`"/>`))), &ReadOptions{PackagePath: []string{folder}}); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestBadRobotsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "the file holds no XML element",
		"<mujoco/>":                 "this is a MuJoCo model",
		"<model/>":                  "line 1: a URDF starts with <robot>",
		"<robot/>":                  "line 1: the robot has no <link>",
		"<robot/>\n<robot/>":        "line 2: <robot> comes after the end",
		"<robot>\n<link/></robot>":  "line 2: <link> has no name",
		"<robot>\r<link name='a'>":  "line 2: the file ends before this <link>",
		strings.Repeat("<a>", 1000): "line 1: elements are nested over 100 deep",

		oneLink("<visual>"):                                            "line 4: </link> comes while the <visual> of line 3",
		oneLink("<a b=c/>"):                                            "line 3: this is not well-formed XML",
		oneLink("<visual/>"):                                           "line 3: <visual> has no geometry",
		oneLink("<xacro:wheel/>"):                                      "line 3: <xacro:wheel>: this is a xacro file",
		oneLink(showing(`<sphere radius="${r}"/>`)):                    `line 3: the radius of <sphere> is "${r}": this is a xacro`,
		oneLink(showing(`<sphere/>`)):                                  "line 3: <sphere> has no radius",
		oneLink(showing(`<sphere radius="-1"/>`)):                      "line 3: the radius of <sphere> is negative",
		oneLink(showing(`<sphere radius="nan"/>`)):                     `line 3: the radius of <sphere> has "nan"`,
		oneLink(showing(`<sphere radius="0,5"/>`)):                     `line 3: the radius of <sphere> has "0,5"`,
		oneLink(showing(`<box size="1 2"/>`)):                          "line 3: the size of <box> has 2 numbers, and needs 3",
		oneLink(showing(`<mesh/>`)):                                    "line 3: <mesh> has no filename",
		oneLink(showing(`<mesh filename="no.stl"/>`)):                  "line 3: there is no file",
		oneLink(showing(`<mesh filename="package://no/no.stl"/>`)):     "line 3: package://no/no.stl is in no folder",
		oneLink(showing(`<mesh filename="https://a.invalid/a.stl"/>`)): "line 3: https://a.invalid/a.stl is not a local file",
	} {
		if _, err := parseURDF("robot.urdf", []byte(text), finder{folder: t.TempDir()}, finder.read); err == nil || !strings.Contains(err.Error(), "robot.urdf: "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// anyMesh reads text as a robot whose meshes are all the same L, whatever they are called.
func anyMesh(text string) (*Robot, error) {
	return parseURDF("robot.urdf", []byte(text), finder{folder: "."}, func(finder, string) (*mesh.Mesh, error) { return ell(1), nil })
}

func TestRobotsHaveTheSameBitsEverywhere(t *testing.T) {
	r := must(anyMesh(strings.Replace(arm, "1.5707963267948966 0 0", "0.1 0.2 0.3", 1)))
	must(r.MakeColliders(t.Context(), &Options{Fit: decompose.Capsule}))
	sum := fnv.New64a()
	sum.Write([]byte(r.text(newOutput("out.urdf", nil))))
	if got, want := sum.Sum64(), uint64(0x3711536f8142ffa1); got != want {
		t.Errorf("hash is %#x, want %#x", got, want)
	}
}

// Whatever is read can be rewritten, and then reads again with the same links.
func FuzzURDF(f *testing.F) {
	f.Add(arm)
	f.Add(oneLink(showing(`<capsule radius="1" length="2"/>`) + "<inertial/>"))
	f.Add(oneLink(showing(`<mesh filename="a.fbx"/>`) + `<collision><geometry><mesh filename="a" scale="2"/></geometry></collision><inertial><mass value="1"/></inertial>`))
	f.Fuzz(func(t *testing.T, text string) {
		r, err := anyMesh(text)
		if err != nil {
			return
		}
		if _, err := r.MakeColliders(t.Context(), &Options{Decompose: decompose.Options{MaxParts: 1}}); err != nil {
			return
		}
		written := r.text(newOutput(filepath.Join("elsewhere", "out.urdf"), nil))
		if again, err := parseDocument("out.urdf", []byte(written)); err != nil || len(again.Root.All("link")) != len(r.links) {
			t.Fatalf("%v in\n%s", err, written)
		}
	})
}
