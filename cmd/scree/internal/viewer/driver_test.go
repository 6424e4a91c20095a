package viewer

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// The window is a phone's, with each pixel drawn four wide, which keeps drawing without a graphics card quick.
const windowWidth, windowHeight, coarseness = 360, 560, 4

func findChromium(t *testing.T) string {
	if testing.Short() {
		t.Skip("the tests in a browser do not run with -short")
	}
	for _, name := range []string{os.Getenv("SCREE_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("there is no Chromium: put it on PATH, or name it in SCREE_CHROMIUM")
	return ""
}

// A browser is a tab of headless Chromium on the sandbox.
type browser struct {
	t   *testing.T
	ctx context.Context
}

// launch fails the test if the page ever writes a warning or an error to the console.
func launch(t *testing.T, program string) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root otherwise.
	}
	allocator, release := chromedp.NewExecAllocator(t.Context(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range messages {
			if err != nil {
				return
			}
			// Chromium remarks on the tests' own screenshots, and on a server that they have stopped.
			if !strings.Contains(message.Text, "GPU stall") && !strings.Contains(message.Text, "WebSocket connection") {
				t.Errorf("the console says: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		release()
		<-read
	})
	// With less motion asked for, worlds start paused, and nothing is drawn that a test does not look at.
	_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}, {Name: "prefers-color-scheme", Value: "light"}},
	})
	check(t, err)
	browser{t, ctx}.resize(windowWidth, windowHeight, coarseness)
	return ctx
}

// figure is a script for the value of a readout.
func figure(name string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("#readouts dt")].find((dt) => dt.textContent === %q)?.nextSibling.textContent`, name)
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, actions...))
}

func (b browser) run(script string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](script))
}

func evaluate[T any](b browser, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	check(b.t, err)
	return value
}

// waitFor polls from here, since the page's policy forbids it to compile a string.
func (b browser) waitFor(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); !evaluate[bool](b, "Boolean("+condition+")"); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never saw %s\nThe page says %q and %q", condition, evaluate[string](b, "caption.innerText"), b.text("#readouts"))
		}
	}
}

func (b browser) text(selector string) string {
	return evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).textContent`, selector))
}

func (b browser) resize(width, height int64, coarseness float64) {
	b.do(chromedp.EmulateViewport(width, height, chromedp.EmulateTouch, chromedp.EmulateScale(1/coarseness)))
}

// visit loads the page from a server, and waits for it to show something.
func (b browser) visit(host, id string) {
	b.t.Helper()
	b.do(chromedp.Navigate("http://" + host + "/#" + id))
	b.await(id)
}

// await waits until the page shows something, and has answered all that was done.
func (b browser) await(id string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf(`document.body?.dataset.showing === %q`, id))
	b.run(`void import("./main.js").then((main) => (window.page = main.page))`)
	b.settle()
}

func (b browser) settle() {
	b.t.Helper()
	b.waitFor(`window.page?.settled`)
}

// open starts something afresh, even if it is open already.
func (b browser) open(id string) {
	b.t.Helper()
	b.run(fmt.Sprintf(`location.hash === "#" + %[1]q ? reset.click() : (location.hash = %[1]q)`, id))
	b.await(id)
}

// drop takes names and contents in turn.
func (b browser) drop(files ...string) {
	b.t.Helper()
	script := `{ const dataTransfer = new DataTransfer();`
	for i := 0; i < len(files); i += 2 {
		script += fmt.Sprintf(`dataTransfer.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], %q));`,
			base64.StdEncoding.EncodeToString([]byte(files[i+1])), files[i])
	}
	b.run(script + `canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true })); }`)
}

// show drops files, and waits for the first, whose name must be new to the page.
func (b browser) show(files ...string) {
	b.t.Helper()
	b.drop(files...)
	b.await(droppedID + files[0])
}

// control is a script for the element with a label.
func control(label string) string {
	return fmt.Sprintf(`document.querySelector('[aria-label=%[1]q], [name=%[1]q]:checked')`, label)
}

// set gives a control a value as a user would, although the phone's window hides it.
func (b browser) set(label string, value any) {
	b.t.Helper()
	text, err := json.Marshal(value)
	check(b.t, err)
	b.waitFor(control(label))
	b.run(fmt.Sprintf(`{
		const [input, value] = [%s, %s];
		if (input.type === "radio") [...document.getElementsByName(input.name)].find((other) => other.value === value).click();
		else {
			input[input.type === "checkbox" ? "checked" : "value"] = value;
			for (const type of ["input", "change"]) input.dispatchEvent(new Event(type));
		}
	}`, control(label), text))
	b.settle()
}

func (b browser) expect(name, value string) {
	b.t.Helper()
	b.waitFor(figure(name) + " === " + strconv.Quote(value))
}

// number is a script for the number that a readout starts with.
func number(name string) string { return "parseFloat(" + figure(name) + ")" }

// keys sends each one's text with its going down, as a keyboard does, so that the page can refuse both.
func (b browser) keys(keys string) {
	b.t.Helper()
	for _, key := range keys {
		known := kb.Keys[key]
		for _, kind := range []input.DispatchKeyEventType{input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp} {
			_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
				Type: kind, Code: known.Code, Key: known.Key, Text: known.Text, WindowsVirtualKeyCode: int64(known.Windows),
			})
			check(b.t, err)
		}
	}
}

// hold presses one of the keys that steer, until a condition holds.
func (b browser) hold(code, condition string) {
	b.t.Helper()
	for _, kind := range []input.DispatchKeyEventType{input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp} {
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: strings.ToLower(code[3:])})
		if check(b.t, err); kind == input.DispatchKeyEventTypeKeyDown {
			b.waitFor(condition)
		}
	}
}

// seconds is a script for the time on the clock.
const seconds = `parseFloat(time.textContent)`

func (b browser) isPaused() {
	b.t.Helper()
	b.settle()
	if got := evaluate[string](b, `pause.ariaPressed`); got != "true" {
		b.t.Fatalf("paused is %s", got)
	}
}

// play runs a paused world until a condition holds.
func (b browser) play(condition string) {
	b.t.Helper()
	b.keys(" ")
	b.waitFor(condition)
	b.keys(" ")
	b.isPaused()
}

func (b browser) scrub(to float64) {
	b.t.Helper()
	b.settle()
	b.run(fmt.Sprintf(`timeline.value = %v; timeline.dispatchEvent(new Event("input"))`, to))
	b.settle()
}

// A spot is a place in the window.
type spot [2]float64

// at returns where a point of the world is drawn.
func (b browser) at(x, y, z float64) spot {
	b.t.Helper()
	return evaluate[spot](b, fmt.Sprintf(`{
		const [at, box] = [page.camera.project([%v, %v, %v].map((value, i) => value - page.camera.view.origin[i])), canvas.getBoundingClientRect()];
		[at[0] + box.left, at[1] + box.top];
	}`, x, y, z))
}

func (b browser) centerOf(selector string) spot {
	b.t.Helper()
	return evaluate[spot](b, fmt.Sprintf(`{
		const box = document.querySelector(%q).getBoundingClientRect();
		[box.left + box.width / 2, box.top + box.height / 2];
	}`, selector))
}

func (b browser) mouse(kind input.DispatchMouseEventType, at spot) {
	b.t.Helper()
	b.do(chromedp.MouseEvent(kind, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (b browser) click(at spot) {
	b.t.Helper()
	b.mouse(input.DispatchMouseEventTypeMousePressed, at)
	b.mouse(input.DispatchMouseEventTypeMouseReleased, at)
	b.settle()
}

// drag takes hold of something, and lets go of it elsewhere once a condition holds.
func (b browser) drag(from, to spot, condition string) {
	b.t.Helper()
	b.mouse(input.DispatchMouseEventTypeMousePressed, from)
	if b.settle(); evaluate[string](b, `page.hand.state`) != "holding" {
		b.t.Fatalf("nothing is held at %v", from)
	}
	b.mouse(input.DispatchMouseEventTypeMouseMoved, to)
	b.waitFor(condition)
	b.mouse(input.DispatchMouseEventTypeMouseReleased, to)
}

// download returns the content of the file that a format gives, which must have a name.
func (b browser) download(format, name string) []byte {
	b.t.Helper()
	folder := b.t.TempDir()
	_, err := chromedp.Call(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	check(b.t, err)
	b.set("Format", format)
	b.run(`download.click()`)
	var data []byte
	eventually(b.t, name, func() bool {
		data, err = os.ReadFile(filepath.Join(folder, name))
		return err == nil && len(data) > 0
	})
	return data
}

// clearRows returns the rows of the window that show only the picture.
func (b browser) clearRows() (top, bottom int) {
	rows := evaluate[[2]float64](b, `[caption.getBoundingClientRect().bottom, dock.getBoundingClientRect().top]`)
	return int(rows[0]), int(rows[1])
}

func (b browser) middle() (x, y float64) {
	top, bottom := b.clearRows()
	return windowWidth / 2, float64((top + bottom) / 2)
}

func (b browser) screenshot() image.Image {
	b.t.Helper()
	data, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	check(b.t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	check(b.t, err)
	return picture
}

// A tint tells whether a colour, from 0 to 255, is of some sort.
type tint func(red, green, blue int) bool

// The backdrop, the ground and the grid are all grey.
func colorful(red, green, blue int) bool { return max(red, green, blue)-min(red, green, blue) > 34 }

func reddish(red, green, blue int) bool { return red > 2*max(green, blue) }

func bluish(red, green, blue int) bool { return blue > 2*max(red, green) }

func (is tint) holdsAt(picture image.Image, x, y int) bool {
	red, green, blue, _ := picture.At(x, y).RGBA()
	return is(int(red>>8), int(green>>8), int(blue>>8))
}

func (b browser) sees(is tint, at spot) bool {
	return is.holdsAt(b.screenshot(), int(at[0]/coarseness), int(at[1]/coarseness))
}

// share returns how much of the picture has a tint.
func (b browser) share(is tint) float64 {
	picture := b.screenshot()
	top, bottom := b.clearRows()
	area, count := image.Rect(0, top/coarseness, windowWidth/coarseness, bottom/coarseness), 0
	if !area.In(picture.Bounds()) || picture.Bounds().Dx() != area.Dx() {
		b.t.Fatalf("the screenshot is %v", picture.Bounds())
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := range area.Dx() {
			if is.holdsAt(picture, x, y) {
				count++
			}
		}
	}
	return float64(count) / float64(area.Dx()*area.Dy())
}
