package viewer

import (
	"fmt"
	"regexp"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/demos"
)

var asksForAGesture = regexp.MustCompile(`(?i)\b(drag|click|pull|pluck|take over|move|choose|pick|throw|carve|turn on)\b`)

func testDemo(b browser, demo demos.Demo) {
	b.open(demo.ID)
	b.keys(".")
	b.settle()
	if share := b.share(colorful); share < 0.001 {
		b.t.Errorf("only %.3f%% of the picture has colour", 100*share)
	}
	if gesture := gestures[demo.ID]; gesture != nil {
		gesture(b)
	} else if asksForAGesture.MatchString(demo.Note) {
		b.t.Errorf("nothing tries what it asks for: %s", demo.Note)
	}
	if text := b.text("#error-text"); text != "" {
		b.t.Errorf("the page says: %s", text)
	}
}

// changes returns a script for whether a readout has moved by more than some amount from what it is now.
func (b browser) changes(name string, by float64) string {
	return fmt.Sprintf("Math.abs(%s - %v) > %v", number(name), evaluate[float64](b, number(name)), by)
}

// pickedAt is a script for one coordinate of the body that was last pressed.
func pickedAt(axis int) string {
	return fmt.Sprintf(`parseFloat(%s?.split(",")[%d])`, figure("Position"), axis)
}

func (b browser) throwsAt(at spot) {
	b.t.Helper()
	more := b.changes("Bodies", 0)
	b.keys("2")
	b.click(at)
	b.waitFor(more)
}

// gestures do what the note of each demo asks for, a step after it has opened.
var gestures = map[string]func(b browser){
	"rockslide": func(b browser) {
		b.drag(b.at(-0.4, 5.3, -2), b.at(5, 7, -2), pickedAt(0)+" > 2")
		b.scrub(0)
		b.expect("Bodies", "42")
	},
	"tunnelling": func(b browser) {
		b.set("Speed", 50)
		b.keys("........")
		b.expect("Step by step", "through the wall")
		b.expect("Continuous", "before the wall")
	},
	"ragdoll": func(b browser) {
		b.set("Colliders", true)
		b.drag(b.at(-2.7, 4.1, 1.1), b.at(-2.7, 5.5, 1.1), pickedAt(1)+" > 4.6")
	},
	"character": func(b browser) {
		b.keys(" ")
		b.hold("KeyA", `page.camera.target[0] < -7.5`) // That is past the edge of the first picture.
		b.keys(" +++++f")
		b.waitFor(`page.camera.target[0] < -7.5`)
		if b.settle(); b.share(reddish) == 0 {
			b.t.Error("it is not in the picture")
		}
	},
	"car": func(b browser) {
		b.keys(" ")
		b.hold("KeyS", number("Speed")+" < -5")
	},
	"arm": func(b browser) {
		hand := evaluate[[3]float64](b, figure("Hand at")+`.split(",").map(parseFloat)`)
		x, y, z := hand[0], hand[2]+0.09, -hand[1] // That is the palm, with Y up.
		b.drag(b.at(x, y, z), b.at(x, y+0.2, z), fmt.Sprintf(`parseFloat(%s.split(",")[2]) > %v`, figure("Hand at"), hand[2]+0.1))
		b.waitFor(figure("Path") + `?.startsWith("clear")`)
	},
	"glass": func(b browser) {
		b.set("Slow motion", "1")
		b.click(b.at(1, 0.8, 0))
		b.waitFor(number("Bodies") + " > 12")
	},
	"carving": func(b browser) {
		at := b.at(-1.5, 2.4, 0.22)
		if b.click(at); b.sees(func(red, _, blue int) bool { return red > 190 && red-blue > 60 }, at) {
			b.t.Error("the face of the arch is still there")
		}
	},
	"house": func(b browser) {
		b.set("Loads", true)
		b.waitFor(number("Most strength used") + " > 0")
	},
	"lorry": func(b browser) {
		b.set("Loads", true)
		b.waitFor(number("Most strength used") + " > 0")
	},
	"cloth": func(b browser) {
		b.drag(b.at(-0.95, 2, 0.5), b.at(-0.95, 0.2, 0.9), number("Position-based")+" > 10")
	},
	"slingshot": func(b browser) {
		b.drag(b.at(-0.05, 1.2, 0), b.at(-1, 1.05, 0), number("Stored in the bands")+" > 30 && "+number("In the ball")+" < 1")
		b.waitFor(number("In the ball") + " > 15")
	},
	"jelly": func(b browser) {
		b.drag(b.at(-1.25, 1.1, 0), b.at(-1.25, 1.6, 0), seconds+" > 0.1")
		b.throwsAt(b.at(0, 0.2, 0))
	},
	"pond": func(b browser) {
		b.drag(b.at(1, 0.6, 1.2), b.at(1, 1.3, 1.2), seconds+" > 0.1")
		b.throwsAt(b.at(0, 0.6, 0))
	},
	"distance": func(b browser) {
		b.drag(b.at(1.15, 1, 0), b.at(-0.6, 1, 0), number("Signed distance")+" < -0.3")
	},
	"hull": func(b browser) {
		worse := b.changes("Error", 0.05)
		b.set("At most", 9)
		b.expect("Vertices", "9")
		b.waitFor(worse)
	},
	"parts": func(b browser) {
		b.set("Most parts", 4)
		b.expect("Parts", "4")
		size := evaluate[float64](b, "page.camera.size")
		b.set("Pull apart", 100)
		b.waitFor(fmt.Sprint("page.camera.size > ", 1.1*size))
	},
	"faults": func(b browser) {
		b.set("Show", "Repair")
		b.expect("Closed", "yes")
	},
	"triangulation": func(b browser) { b.drag(b.at(2, 0.12, 1.7), b.at(2.8, 0.12, 2), b.changes("Area", 0.2)) },
	"booleans":      func(b browser) { b.drag(b.at(-0.3, 0.4, 0.6), b.at(-0.9, 0.4, 0.6), b.changes("Volume", 0.03)) },
}
