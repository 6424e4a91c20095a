package test_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/vehicle"
)

const half = 75

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// build makes the scene of yard.js: a chain, a pile for the batch solver, a walker, and a car that drives through two walls.
func build() *physics.World {
	w := physics.NewWorld(nil)
	box := func(x, y, z float64, options physics.BodyOptions) physics.Body {
		return must(w.Add(must(shape.Box(vec(x, y, z))), &options))
	}
	box(50, 1, 50, physics.BodyOptions{Motion: physics.Static, Position: vec(0, -1, 0)})
	var last physics.Body
	for i := range 4 {
		link := box(0.4, 0.1, 0.1, physics.BodyOptions{Position: vec(float64(i)+10.5, 5, 0)})
		must(w.Join([]physics.JointKind{physics.Hinge, physics.Ball}[i%2], last, link, &physics.JointOptions{Anchor: vec(float64(i)+10, 5, 0), Axis: vec(0, 0, 1)}))
		last = link
	}
	stone := must(shape.Hull([]geom.Vec3{vec(0.3, 0.3, 0.3), vec(-0.3, 0.3, -0.3), vec(0.3, -0.3, -0.3), vec(-0.3, -0.3, 0.3), vec(0, 0, 0.4)}))
	for i := range 200 {
		must(w.Add(stone, &physics.BodyOptions{Position: vec(float64(i%4-20)/2, float64(1+i>>4), float64(i>>2%4)/2)}))
	}
	must(character.Add(w, &character.Options{Position: vec(-6, 0, 1)}))
	var wheels []vehicle.WheelOptions
	for i := range 4 {
		wheels = append(wheels, vehicle.WheelOptions{Position: vec([]float64{-0.8, 0.8}[i&1], 0, []float64{-1.4, 1.4}[i>>1]), MaxSteer: float64(i>>1) / 2, DriveTorque: 600})
	}
	must(vehicle.Add(box(0.9, 0.3, 2, physics.BodyOptions{Position: vec(0, 0.75, -6), Mass: 1200, Velocity: vec(0, 0, 10)}), &vehicle.Options{Wheels: wheels}))
	for _, z := range []float64{0, 9} {
		check(destruct.Add(box(3, 1, 0.1, physics.BodyOptions{Position: vec(0, 1, z), Density: 300}), &destruct.Options{Impulse: 300, Pieces: 8, Seed: 7}))
	}
	return w
}

func play(t *testing.T, w *physics.World) uint64 {
	t.Helper()
	cuts := 0
	for range half {
		for walker := range character.All(w) {
			check(walker.Walk(vec(-3, 0, float64(w.Steps()%8)/8)))
		}
		for car := range vehicle.All(w) {
			check(car.Drive(vehicle.Controls{Throttle: 1, Steer: float64(w.Steps()%16) / 256}))
		}
		check(w.Step(1.0 / 60))
		cuts += len(destruct.Events(w))
	}
	if cuts == 0 {
		t.Fatalf("nothing broke in the half that ends at step %d", w.Steps())
	}
	return w.Hash()
}

func inNode(t *testing.T, snapshot []byte) []byte {
	t.Helper()
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "--eval",
		`import { readFileSync } from "node:fs"; import { report } from "./yard.js"; console.log(await report(readFileSync(0)));`)
	node.Stdin, node.Stderr = bytes.NewReader(snapshot), os.Stderr
	return must(node.Output())
}

const reporter = `
const { report } = await import("/test/yard.js");
const body = await report(await (await fetch("/snapshot")).arrayBuffer()).catch((error) => error.stack);
await fetch("/report", { method: "POST", body });`

// inChromium returns what a page, given as its script, posts.
func inChromium(script string) func(*testing.T, []byte) []byte {
	return func(t *testing.T, snapshot []byte) []byte {
		t.Helper()
		reports, routes := make(chan []byte, 1), http.NewServeMux()
		serve := func(path, kind, content string) {
			routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", kind)
				_, _ = io.WriteString(w, content)
			})
		}
		routes.Handle("/", http.FileServer(http.Dir("..")))
		serve("/page", "text/html", `<script type="module">`+script+`</script>`)
		serve("/reporter.js", "text/javascript", reporter)
		serve("/snapshot", "application/octet-stream", string(snapshot))
		routes.HandleFunc("/report", func(_ http.ResponseWriter, r *http.Request) { reports <- must(io.ReadAll(r.Body)) })
		server := httptest.NewServer(routes)
		defer server.Close()

		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("disable-component-update", true))
		if os.Geteuid() == 0 {
			options = append(options, chromedp.NoSandbox) // Chromium will not start as root otherwise.
		}
		allocator, release := chromedp.NewExecAllocator(t.Context(), options...)
		defer release()
		tab, closeTab := chromedp.NewContext(allocator)
		defer closeTab()
		check(chromedp.Do(tab, chromedp.Navigate(server.URL+"/page")))
		select {
		case report := <-reports:
			return report
		case <-time.After(3 * time.Minute):
			t.Fatal("the page reported nothing")
			return nil
		}
	}
}

func TestGoNodeAndChromiumAgree(t *testing.T) {
	if os.Getenv("SCREE_JS") == "" {
		t.Skip("build js/dist, and set SCREE_JS=1")
	}
	w := build()
	first := play(t, w)
	snapshot := must(w.Save(nil).MarshalBinary())
	second := play(t, w)
	for name, run := range map[string]func(*testing.T, []byte) []byte{
		"Node": inNode, "page": inChromium(reporter), "worker": inChromium(`new Worker("/reporter.js", { type: "module" });`),
	} {
		t.Run(name, func(t *testing.T) {
			var got struct {
				First, Second, Resumed json.Number
				Snapshot               []byte
			}
			if report := run(t, snapshot); json.Unmarshal(report, &got) != nil {
				t.Fatalf("%s", report)
			}
			theirs := must(physics.UnmarshalSnapshot(got.Snapshot, nil))
			back := physics.NewWorld(nil)
			check(back.Restore(theirs))
			if have, want := fmt.Sprint(got.First, " ", got.Second, " ", got.Resumed, " ", play(t, back)), fmt.Sprint(first, second, second, second); have != want {
				difference, _ := physics.Diff(theirs, must(physics.UnmarshalSnapshot(snapshot, nil)))
				t.Errorf("the hashes half way, at the end, from Go's snapshot, and in Go from its snapshot are\n%s, and not\n%s\nhalf way: %v",
					have, want, difference)
			}
		})
	}
}
