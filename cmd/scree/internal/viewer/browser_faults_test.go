package viewer

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// yard has a cube that falls a little way on to a floor, and a wall.
const yard = `{
	"shapes": {
		"floor": {"type": "box", "halfExtents": [30, 1, 30]},
		"cube": {"type": "box", "halfExtents": [0.5, 0.5, 0.5]},
		"wall": {"type": "box", "halfExtents": [1, 1, 0.05]}
	},
	"bodies": [
		{"name": "floor", "shape": "floor", "motion": "static", "position": [0, -1, 0]},
		{"name": "cube", "shape": "cube", "position": [0, 0.7, 0]},
		{"name": "wall", "shape": "wall", "motion": "static", "position": [2, 1, 0], "color": [1, 0, 0]}
	]
}`

func testSpace(b browser) {
	b.show("space.json", cubeScene("a"), "space2.json", cubeScene("a"))
	b.click(b.centerOf("#menu"))
	b.click(b.centerOf(`#entries a[href$="space2.json"]`))
	b.await(droppedID + "space2.json")
	b.play(seconds + " > 0")
	for _, clicked := range []string{"#timeline", `[data-tool="throw"]`, "#reset", "#step", "#fold", `[aria-label="Colliders"]`, "#fold"} {
		b.click(b.centerOf(clicked))
		state := `[timeline.max > 0 || ` + strconv.FormatBool(clicked == "#reset") + `, fold.ariaExpanded, ` + control("Colliders") + `.checked].join()`
		before := evaluate[string](b, state)
		b.isPaused()
		b.play(fmt.Sprintf("%s > %v", seconds, evaluate[float64](b, seconds)))
		if after := evaluate[string](b, state); after != before {
			b.t.Errorf("after a click on %s, Space took the page from %s to %s", clicked, before, after)
		}
	}
	b.set("Colliders", false)
	b.run(`speed.focus()`)
	b.play(fmt.Sprintf("%s > %v", seconds, evaluate[float64](b, seconds)))

	// A button that was reached by keys is still pressed by Space.
	b.run(`document.querySelector('[data-tool="carve"]').focus()`)
	b.keys(kb.Tab)
	b.waitFor(`document.activeElement === reset`)
	b.keys(" ")
	b.waitFor(seconds + " === 0")
	b.isPaused()
	b.click(b.centerOf("#reset"))
}

func testSlip(b browser) {
	b.show("slip.json", yard)
	b.keys(strings.Repeat(".", 12))
	b.scrub(0.05)
	at := b.at(0, 0.7, 0)
	b.mouse(input.DispatchMouseEventTypeMousePressed, at)
	b.expect("Mass", "1000 kg")
	at[0] += 2
	b.mouse(input.DispatchMouseEventTypeMouseMoved, at)
	b.mouse(input.DispatchMouseEventTypeMouseReleased, at)
	b.isPaused()
	if clock := evaluate[string](b, `time.textContent + " of " + Number(timeline.max).toFixed(2)`); clock != "0.05 s of 0.20" {
		b.t.Errorf("the clock says %s", clock)
	}
	b.click(b.at(2, 1, 0))
	b.expect("Motion", "static")
	b.waitFor(figure("Mass") + " === undefined")
}

func testScrubbing(b browser) {
	b.show("scrub.json", yard)
	b.play(figure("Awake") + ` === "0"`)
	b.expect("Points of contact", "4")
	b.scrub(0.05)
	b.expect("Awake", "1")
	b.expect("Points of contact", "0")
	b.scrub(0.4)
	b.expect("Points of contact", "4")

	hole := b.at(2, 1, 0)
	b.keys("3")
	b.click(hole)
	for _, c := range []struct {
		time  float64
		whole bool
	}{{0.1, true}, {0.4, false}} {
		if b.scrub(c.time); b.sees(reddish, hole) != c.whole {
			b.t.Errorf("at %v s, that the wall is whole is not %v", c.time, c.whole)
		}
	}
}

func testGround(b browser) {
	notBackdrop := func(red, green, blue int) bool { return !colorful(red, green, blue) && max(red-0xef, 0xef-red) > 2 }
	b.show("floor.json", yard)
	with := b.share(notBackdrop)
	b.show("void.json", cubeScene("alone"))
	if without := b.share(notBackdrop); with < 0.2 || without > 0.02 || b.text("#scale") != "" {
		b.t.Errorf("ground is %.2f of the picture with a floor, and %.2f with none", with, without)
	}
}

// inView is a script for whether a point is in the picture.
func inView(x, y, z any) string {
	return fmt.Sprintf(`((at) => Boolean(at) && at[0] > 0 && at[0] < page.camera.width && at[1] > 0 && at[1] < page.camera.height)(page.camera.project([%v, %v, %v]))`, x, y, z)
}

func testFraming(b browser) {
	b.show("leaving.json", strings.Replace(cubeScene("a"), `"locked"`, `"velocity": [60, 0, 0], "locked"`, 1))
	b.keys("......")
	b.settle()
	b.waitFor("!" + inView(6, 0, 0))
	b.keys("f")
	b.waitFor(inView(6, 0, 0) + " && " + inView(0, 0, 0))

	b.show("apart.obj", twoBoxes)
	b.keys("+")
	b.set("Pull apart", 100)
	b.keys("f")
	b.waitFor(inView(-4, 1.5, 0) + " && " + inView(14, 4.5, 4))
}

// twoBoxes is boxOBJ, and a copy that is 8 further along X.
var twoBoxes = "o left\n" + boxOBJ + "o right\n" + strings.NewReplacer("v 0", "v 8", "v 2", "v 10").Replace(strings.Split(boxOBJ, "f")[0]) +
	"f 9 12 11 10\nf 13 14 15 16\nf 9 10 14 13\nf 10 11 15 14\nf 11 12 16 15\nf 12 9 13 16\n"

func (b browser) says(banner, words string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf(`((box) => !box.hidden && box.textContent.includes(%q))(document.getElementById(%q))`, words, banner))
}

func (b browser) isQuiet() {
	b.t.Helper()
	b.waitFor(`document.getElementById("error").hidden && notice.hidden`)
}

func testErrors(b browser) {
	b.show("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
	b.set("Show", "Hull")
	b.says("error", "flat.obj")
	b.set("Wireframe", true)
	b.says("error", "flat.obj")
	b.set("Show", "Model")
	b.isQuiet()

	// Binary STL cannot hold a small thing so far away.
	b.show("far.obj", strings.NewReplacer("v 0", "v 1e9", "v 2", "v 1000000002").Replace(boxOBJ))
	b.set("Format", "STL")
	b.run(`download.click()`)
	if b.says("error", "STL cannot hold"); !strings.HasPrefix(b.text("#error-text"), "far.stl: ") {
		b.t.Errorf("the page says %q", b.text("#error-text"))
	}
	b.download("OBJ", "far.obj")
	b.isQuiet()
}

// triangleGLTF has its one triangle in a file beside it.
const triangleGLTF = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
	"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
	"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "data/triangle.bin", "byteLength": 36}]}`

// triangleBuffer is a right triangle, whose sides are 2, or with the mark 0x41 are 8.
func triangleBuffer(mark byte) string {
	data := make([]byte, 36)
	data[15], data[31] = mark, mark
	return string(data)
}

func testMissingFiles(b browser) {
	b.drop("triangle.gltf", triangleGLTF)
	b.says("error", "triangle.gltf needs triangle.bin")
	b.waitFor(`document.getElementById("error-choose").checkVisibility()`)
	b.drop("triangle.bin", triangleBuffer(0x40))
	b.await(droppedID + "triangle.gltf")
	b.expect("Area", "2 m²")
	b.isQuiet()
}

func testSeveralFiles(b browser) {
	b.show("a b.obj", boxOBJ, "b.obj", twoBoxes, "c.obj", "v 0 0 0\n")
	b.waitFor(`note.textContent.includes("1 of the 3") && entries.firstChild.textContent.endsWith("a b.objb.objc.obj")`)
	b.keys("]")
	b.expect("Volume", "48 m³")
	b.keys("]")
	b.expect("Points", "1")
}

func testRepair(b browser) {
	// One box lacks a face, has another flipped, and passes through the second.
	damaged := strings.NewReplacer("f 5 6 7 8\n", "", "f 1 2 6 5", "f 5 6 2 1", "v 8 0", "v 1 1", "v 8 3", "v 1 4", "v 10 0", "v 3 1", "v 10 3", "v 3 4").Replace(twoBoxes)
	b.show("damaged.obj", damaged)
	b.expect("Hole", "1")
	b.keys("-----")
	b.settle()
	b.waitFor(`((boxes) => boxes.length > 2 && boxes.every((a, i) => boxes.slice(0, i).every(
		(c) => a.right <= c.left || c.right <= a.left || a.bottom <= c.top || c.bottom <= a.top)))([...labels.children].map((label) => label.getBoundingClientRect()))`)

	b.set("Show", "Repair")
	b.expect("Hole", "1, now 0")
	b.expect("Closed", "yes")
	b.expect("Volume", "40 m³")
	b.waitFor(`labels.childElementCount === 0`)
	b.set("Leave overlaps", true)
	b.expect("Volume", "about 48 m³")
	b.waitFor(`labels.textContent.includes("Self intersection") && !labels.textContent.includes("Hole")`)
}

// faintText lists the text that has less contrast than WCAG's 4.5 with what is behind it.
const faintText = `{
	const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
	const luminance = (colors) => {
		for (const color of colors) (pen.fillStyle = color), pen.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((c) => (c <= 10 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4));
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const behind = (element) => (element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : []);
	[...document.body.querySelectorAll(":not(option, noscript)")].filter((element) => {
		if (![...element.childNodes].some((node) => node instanceof Text && node.data.trim())) return false;
		const [ground, text] = [luminance(behind(element)), luminance([getComputedStyle(element).color])];
		return Math.max(ground / text, text / ground) < 4.5;
	}).map((element) => element.textContent).join();
}`

func testLegibility(b browser) {
	b.show("legible.obj", twoBoxes)
	b.set("Show", "Parts")
	b.resize(1280, 800, 8)
	defer b.resize(windowWidth, windowHeight, coarseness)
	b.waitFor(`innerWidth === 1280 && ((box) => document.elementFromPoint(box.right - 4, box.bottom - 4) === download)(download.getBoundingClientRect())`)
	for range 2 {
		if faint := evaluate[string](b, faintText); faint != "" {
			b.t.Errorf("in the %s theme, this is too faint: %s", evaluate[string](b, "document.documentElement.dataset.theme"), faint)
		}
		b.run(`theme.click()`)
	}
}

// save replaces a file by a rename, so that it is never seen half written.
func (b browser) save(folder, name, content string) {
	check(b.t, os.Rename(writeFile(b.t, folder, "next", content), filepath.Join(folder, name)))
}

func testWatching(b browser) {
	folder := b.t.TempDir()
	host, _ := serve(b.t, writeFile(b.t, folder, "scene.json", cubeScene("a", "b")))
	b.visit(host, fileID)
	b.save(folder, "scene.json", `{"shapes": {"s": {"type": "mesh", "file": "triangle.gltf"}}, "bodies": [{"shape": "s", "motion": "static"}]}`)
	b.says("error", "triangle.gltf")
	b.save(folder, "triangle.gltf", triangleGLTF)
	b.says("error", "triangle.bin")
	check(b.t, os.Mkdir(filepath.Join(folder, "data"), 0o700))
	b.save(folder, "data/triangle.bin", triangleBuffer(0x40))
	b.expect("Bodies", "1")
	b.isQuiet()
	b.waitFor(`page.camera.size < 5`)
	b.save(folder, "data/triangle.bin", triangleBuffer(0x41))
	b.waitFor(`page.camera.size > 10`)
}

func testPersistence(b browser) {
	folder := b.t.TempDir()
	path := writeFile(b.t, folder, "box.obj", boxOBJ)
	host, stop := serve(b.t, path)
	b.visit(host, fileID)
	b.set("Show", "Hull")
	b.set("At most", 5)
	b.set("Show", "Model")
	b.save(folder, "box.obj", twoBoxes)
	b.expect("Volume", "48 m³")
	b.set("Show", "Hull")
	b.expect("Vertices", "5")

	b.show("dropped.obj", boxOBJ)
	b.set("Unit", "cm")
	b.keys("++")
	const stance = `JSON.stringify(page.camera.stance)`
	before := evaluate[string](b, stance)
	same := func() {
		b.t.Helper()
		b.await(droppedID + "dropped.obj")
		b.expect("Volume", "2.4e-05 m³")
		if after := evaluate[string](b, stance); after != before || evaluate[string](b, control("Unit")+".value") != "cm" {
			b.t.Errorf("the camera went from %s to %s", before, after)
		}
	}
	b.do(chromedp.Reload())
	same()

	stop()
	b.says("error", "has stopped")
	address, err := net.ResolveTCPAddr("tcp", host)
	check(b.t, err)
	serveOn(b.t, address.Port, path)
	b.isQuiet()
	same()
	b.open(fileID)
	b.expect("Vertices", "5")
}
