package viewer

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/demos"
)

// TestInBrowser has all that needs a browser, since starting one costs more than most of its tests. Each can run alone.
func TestInBrowser(t *testing.T) {
	ctx := launch(t, findChromium(t))
	host, _ := serve(t, writeFile(t, t.TempDir(), "cube.json", cubeScene(markup)))
	run := func(name string, test func(browser)) {
		passed := t.Run(name, func(t *testing.T) {
			b := browser{t, ctx}
			if evaluate[string](b, "location.host") != host {
				b.visit(host, fileID)
			}
			test(b)
		})
		// A failure may leave a button down, and each that followed would use up all its patience.
		if !passed {
			t.FailNow()
		}
	}

	run("dragging moves a body", testDragging)
	run("touch drags and pinches", testTouch)
	run("keys pause, step, rewind and throw", testKeys)
	run("space pauses whatever was clicked", testSpace)
	run("a slip of the mouse is a click", testSlip)
	run("scrubbing keeps edits and shows its own moment", testScrubbing)
	run("only ground that is there is drawn", testGround)
	run("F frames what has moved", testFraming)
	run("a bad file shows its error, and a good one its volume", testDropping)
	run("errors end with their cause", testErrors)
	run("missing files are asked for", testMissingFiles)
	run("several files are all listed", testSeveralFiles)
	run("repair agrees with the list of faults", testRepair)
	run("the page is legible", testLegibility)

	run("a part in inches and aluminium is weighed", testWeighing)
	run("a collider is made, downloaded and reopened", testCollider)
	run("a textured model is drawn and downloaded", testTextures)
	run("a textured wall is carved", testCarving)
	run("a level is played, walked in and baked", testLevel)
	run("loads are shown", testLoads)
	run("a robot is posed, given a path and let go", testRobot)

	for _, demo := range demos.All() {
		run("demo "+demo.ID, func(b browser) { testDemo(b, demo) })
	}

	// These have servers of their own.
	run("all that a file names is watched", testWatching)
	run("settings outlast a save, a reload and a restart", testPersistence)
}

// markup is a name that would make an element if it were ever parsed.
const markup = `<img src=x id=made>&amp;`

func testDragging(b browser) {
	b.open(fileID)
	x, y := b.middle()
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft))
	b.waitFor(figure("Position") + ` === "0, 0, 0 m"`)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x+160, y, chromedp.ButtonLeft))
	b.waitFor(`parseFloat(` + figure("Position") + `) > 0.2`)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x+160, y, chromedp.ButtonLeft))
	b.waitFor(figure("Name") + ` === ` + strconv.Quote(markup) + ` && !document.getElementById("made")`)
}

func testTouch(b browser) {
	b.open(fileID)
	b.do(chromedp.Tap(chromedp.ID("reset")))
	b.waitFor(figure("Position") + ` === undefined`)
	touch := func(kind input.DispatchTouchEventType, places ...[2]float64) {
		points := []*input.TouchPoint{}
		for i, place := range places {
			points = append(points, &input.TouchPoint{X: place[0], Y: place[1], ID: new(float64(i + 1))})
		}
		_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
		check(b.t, err)
	}
	x, y := b.middle()
	touch(input.DispatchTouchEventTypeTouchStart, [2]float64{x, y})
	touch(input.DispatchTouchEventTypeTouchMove, [2]float64{x - 160, y})
	b.waitFor(`parseFloat(` + figure("Position") + `) < -0.2`)
	touch(input.DispatchTouchEventTypeTouchEnd)

	distance := evaluate[float64](b, "page.camera.distance")
	touch(input.DispatchTouchEventTypeTouchStart, [2]float64{x - 160, y}, [2]float64{x + 160, y})
	touch(input.DispatchTouchEventTypeTouchMove, [2]float64{x - 12, y}, [2]float64{x + 12, y})
	touch(input.DispatchTouchEventTypeTouchEnd)
	b.waitFor(fmt.Sprint("page.camera.distance > ", 2*distance))
}

func testKeys(b browser) {
	time := func(text string) { b.waitFor(`document.getElementById("time").textContent === "` + text + ` s"`) }
	b.open(fileID)
	b.do(chromedp.Focus(chromedp.ID("canvas")), chromedp.KeyEvent(".rf...."))
	time("0.07")
	b.do(chromedp.KeyEvent(","))
	time("0.05")
	b.do(chromedp.KeyEvent("2" + kb.Enter))
	b.waitFor(figure("Bodies") + ` === "2"`)
}

func testDropping(b browser) {
	b.drop(markup+".obj", boxOBJ+"f 1 2 9\n")
	b.waitFor(`!document.getElementById("error").hidden`)
	if text := b.text("#error-text"); !strings.Contains(text, markup+".obj") || !strings.Contains(text, "15") {
		b.t.Errorf("the error %q lacks the file or the line", text)
	}
	b.drop(markup+".obj", boxOBJ)
	b.waitFor(figure("Volume") + ` === "24 m³" && document.getElementById("error").hidden && !document.getElementById("made")`)
	if title := b.text("#title"); title != markup+".obj" {
		b.t.Errorf("the title is %q", title)
	}
}
