package viewer

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"strings"

	"github.com/scree3d/scree/meshio"
)

func testWeighing(b browser) {
	// 24 cubic inches are 393.289536 cm³. Package cli checks the page's figures against those of inspect.
	b.show("part.obj", boxOBJ)
	b.set("Unit", "in")
	b.set("Material", "aluminium")
	b.set("Up axis", "z")
	b.expect("Mass", "1.06188 kg")
	b.expect("Size", "0.0508, 0.1016, 0.0762 m")
	if share := b.share(colorful); share < 0.05 {
		b.t.Errorf("it fills only %.3f of the picture", share)
	}
	b.set("Material", "other")
	b.set("Density", 100)
	b.expect("Mass", "0.039329 kg")
}

const ellOBJ = "v 0 0 0\nv 3 0 0\nv 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 0 1\nv 3 0 1\nv 3 1 1\nv 1 1 1\nv 1 3 1\nv 0 3 1\n" +
	"f 6 5 4 3 2 1\nf 7 8 9 10 11 12\nf 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12\n"

func (b browser) unzip(data []byte) fs.FS {
	b.t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(b.t, err)
	return archive
}

func testCollider(b browser) {
	b.show("ell.obj", ellOBJ)
	b.set("Show", "Parts")
	b.expect("Parts", "2")
	for format, name := range map[string]string{"URDF": "ell-parts.urdf", "MJCF": "ell-parts.xml"} {
		files := b.unzip(b.download(format, name+".zip"))
		text, err := fs.ReadFile(files, name)
		check(b.t, err)
		parts, _ := fs.Glob(files, name+".parts/*_part?.obj")
		if len(parts) != 2 || !strings.Contains(string(text), parts[0]) || !strings.Contains(string(text), `"5000"`) {
			b.t.Errorf("%s comes with %v:\n%s", name, parts, text)
		}
	}
	for format, name := range map[string]string{"OBJ": "ell-parts.obj", "GLB": "ell-parts.glb"} {
		b.drop(name, string(b.download(format, name)))
		b.await(droppedID + name)
		b.expect("Parts", "2")
		b.waitFor(figure("Faults") + `.startsWith("none") && labels.childElementCount === 0`)
		b.set("Nodes and parts", "part1")
		b.expect("Faults", "none")
		b.waitFor(number("Volume") + " < 4")
		b.show("ell.obj", ellOBJ)
	}
}

// texturedWall returns the names and contents of the files of a wall 2 m square, which is red above and blue below.
func texturedWall(b browser) []string {
	picture := image.NewRGBA(image.Rect(0, 0, 8, 8))
	for i := range 64 {
		picture.Set(i%8, i/8, []color.RGBA{{R: 255, A: 255}, {B: 255, A: 255}}[i/32])
	}
	var file bytes.Buffer
	check(b.t, png.Encode(&file, picture))
	obj := "mtllib wall.mtl\nusemtl paint\n"
	for _, z := range []float64{-0.05, 0.05} {
		for _, corner := range [][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
			obj += fmt.Sprintf("v %d %d %v\nvt %d %d\n", 2*corner[0], 2*corner[1], z, corner[0], corner[1])
		}
	}
	for face := range strings.Lines(strings.TrimPrefix(boxOBJ, strings.Split(boxOBJ, "f")[0])) {
		obj += "f"
		for _, corner := range strings.Fields(face)[1:] {
			obj += " " + corner + "/" + corner
		}
		obj += "\n"
	}
	return []string{"wall.obj", obj, "wall.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd paint.png\n", "paint.png", file.String()}
}

func (b browser) seesPaint() {
	b.t.Helper()
	if !b.sees(reddish, b.at(0.4, 1.6, 0.05)) || !b.sees(bluish, b.at(1.6, 0.4, 0.05)) {
		b.t.Error("the wall is not red above and blue below")
	}
}

func testTextures(b browser) {
	files := texturedWall(b)
	b.show(files[:4]...)
	b.says("notice", "without paint.png")
	b.drop(files[4:]...)
	b.isQuiet()
	b.settle()
	b.seesPaint()

	data := b.download("OBJ", "wall.obj.zip")
	m, err := meshio.ReadFS(b.unzip(data), "wall.obj")
	if check(b.t, err); len(m.Materials) != 1 || m.Materials[0].ColorMap == nil || string(m.Materials[0].ColorMap.Data) != files[5] {
		b.t.Errorf("the download has the materials %+v", m.Materials)
	}
	b.download("STL", "wall.stl")
	b.says("notice", "written without")
}

func testCarving(b browser) {
	const scene = `{"shapes": {"wall": {"type": "hull", "file": "wall.obj"}}, "bodies": [{"name": "wall", "shape": "wall", "motion": "static"}]}`
	b.show(append([]string{"wall.json", scene}, texturedWall(b)...)...)
	b.seesPaint()
	hole := b.at(1, 1.5, 0)
	b.keys("3")
	if b.click(hole); b.sees(reddish, hole) {
		b.t.Error("there is no hole")
	}
	b.seesPaint()

	b.keys("...")
	b.settle()
	m, err := meshio.Read(bytes.NewReader(b.download("Replay (GLB)", "wall-replay.glb")))
	if check(b.t, err); m.Volume() > 0.399 || m.Volume() < 0.38 {
		b.t.Errorf("the replay's wall has a volume of %v", m.Volume())
	}
}

// hingeURDF has an arm 1 m long that starts level along X, 1 m above its root.
const hingeURDF = `<robot name="hinge">
	<link name="post"><visual><geometry><mesh filename="package://parts/meshes/post.obj" scale="0.05 0.05 0.25"/></geometry></visual></link>
	<link name="arm">
		<inertial><origin xyz="0.5 0 0"/><mass value="1"/><inertia ixx="0.01" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
		<collision><origin xyz="0.5 0 0"/><geometry><box size="1 0.2 0.2"/></geometry></collision>
	</link>
	<link name="tip"/>
	<joint name="lift" type="revolute">
		<parent link="post"/><child link="arm"/><origin xyz="0 0 1"/><axis xyz="0 -1 0"/><limit lower="-1" upper="2" effort="50" velocity="1"/>
	</joint>
	<joint name="weld" type="fixed"><parent link="arm"/><child link="tip"/><origin xyz="1 0 0"/></joint>
</robot>`

func testRobot(b browser) {
	b.show("hinge.urdf", hingeURDF)
	b.says("notice", "without post.obj")
	b.drop("post.obj", boxOBJ)
	b.isQuiet()
	b.expect("Hand at", "1, 0, 1 m")
	b.set("Plan a path from here", true)
	b.set("lift", 90)
	b.expect("Hand at", "0, 0, 2 m")
	b.waitFor(figure("Path") + `.startsWith("clear")`)
	b.set("Along the path", 50)
	b.expect("Hand at", "0.707, 0, 1.707 m")
	b.set("Plan a path from here", false)

	b.drag(b.at(0, 1.9, 0), b.at(0.9, 1.4, 0), "Math.abs("+control("lift")+".value - 30) < 10")
	lift := evaluate[string](b, control("lift")+".value")
	b.set("Open as", "Simulate")
	b.expect("lift", lift+" °")
	b.play(number("lift") + " < 0")
}

func testLevel(b browser) {
	b.show("yard.json", yard)
	b.show("level.glb", string(b.download("GLB with physics", "yard-physics.glb")))
	b.expect("Bodies", "3")
	b.play(figure("Points of contact") + ` === "4"`)
	b.set("Walk", true)
	b.expect("Bodies", "4")
	start := evaluate[float64](b, "page.camera.target[2]")
	b.keys(" ")
	b.hold("KeyS", fmt.Sprint("page.camera.target[2] > ", start+0.5))
	b.keys(" ")

	b.set("Open as", "Model")
	b.expect("Parts", "3")
	b.set("Open as", "Level")
	b.show("yard.level", string(b.download("Baked level", "level-baked.level")))
	b.expect("Bodies", "3")
}

func testLoads(b browser) {
	// A cantilever's greatest tension is 3ρgL²/h, here 0.59 MPa.
	b.show("beam.json", `{
		"shapes": {"beam": {"type": "box", "halfExtents": [1, 0.1, 0.1]}, "wall": {"type": "box", "halfExtents": [0.2, 0.5, 0.5]}},
		"bodies": [
			{"name": "wall", "shape": "wall", "motion": "static", "position": [-1.2, 0, 0]},
			{"name": "beam", "shape": "beam", "motion": "static", "breaks": {"strength": {"tension": 7e5}}}
		]}`)
	b.keys("..")
	b.set("Loads", true)
	b.waitFor(fmt.Sprintf("Math.abs(%s - 84) < 17", number("Most strength used")))
	if b.share(colorful) == 0 {
		b.t.Error("no load is drawn")
	}
}
