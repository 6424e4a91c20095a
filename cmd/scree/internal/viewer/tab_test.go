package viewer

import (
	"archive/zip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/physics"
)

func TestATabThatTakesNoFramesDoesNotStallItsWorld(t *testing.T) {
	var steps atomic.Int64
	sim, err := live.New(func() (*live.Setup, error) {
		return &live.Setup{World: physics.NewWorld(nil), BeforeStep: func(*stage.Steering) error {
			steps.Add(1)
			return nil
		}}, nil
	})
	check(t, err)
	frames, commands := make(chan []byte, framesInFlight), make(chan command)
	slow := newTab(t.Context(), nil, frames)
	slow.show(opening{showing: showing{stage: sim}})
	go slow.run(commands)

	// Even if it claims to have drawn what it has not read.
	eventually(t, "the world run on", func() bool {
		commands <- command{Do: "drawn"}
		return steps.Load() > 10*framesInFlight
	})
	if len(frames) != framesInFlight {
		t.Errorf("%d frames wait", len(frames))
	}
}

func goroutinesIn(function string) int {
	stacks := make([]byte, 1<<22)
	count := 0
	for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if strings.Contains(stack, function) {
			count++
		}
	}
	return count
}

func TestTabsLeaveNoGoroutine(t *testing.T) {
	left := func() int {
		return goroutinesIn("viewer.runTab") + goroutinesIn("viewer/stage.") + goroutinesIn("coder/websocket")
	}
	host, stop := serve(t, "")
	for _, id := range []string{"momentum", "parts"} {
		tab := connect(t, host)
		tab.open(id)
		if goroutinesIn("viewer.runTab") == 0 {
			t.Fatal("an open tab's goroutines are not counted")
		}
		tab.hangUp()
	}
	eventually(t, "closed tabs end", func() bool { return left() == 0 })

	silent := connect(t, host)
	silent.open("momentum")
	stop()
	if err := silent.closing(); silent.ctx.Err() != nil {
		t.Fatalf("the socket stayed open: %v", err)
	}
	silent.hangUp()
	eventually(t, "everything end with the server", func() bool { return left() == 0 })
}

func TestReloadsAFileThatChanges(t *testing.T) {
	folder := t.TempDir()
	path := writeFile(t, folder, "scene.json", cubeScene("a"))
	host, _ := serve(t, path)
	tab := connect(t, host)
	tab.open(fileID)
	tab.send(`{"do":"set","name":"Contacts","value":1}`)
	tab.send(`{"do":"toggle"}`)
	tab.until(func(f *seenFrame) bool { return f.Clock.Paused })
	tab.drop("../a drop that is refused does not end the watch.stl", "")
	tab.send(`{"do":"set","name":"Bounds","value":0}`)
	tab.outcome()
	// A rename, so that the file is never seen half written.
	replace := func(name, content string) *seenFrame {
		check(t, os.Rename(writeFile(t, folder, "next", content), filepath.Join(folder, name)))
		// An error stands in each frame until the file is mended.
		return tab.until(func(f *seenFrame) bool { return f.Busy == "" && (f.Status.Opened != nil || f.Status.Error != "") })
	}

	frame := replace("scene.json", cubeScene("a", "b"))
	if frame.figure("Bodies") != "2" || !frame.Status.Reloaded || !frame.Clock.Paused {
		t.Errorf("after a change: %+v, %s bodies", frame.Status, frame.figure("Bodies"))
	}
	for _, control := range frame.Controls {
		if control.On() != (control.Label == "Contacts") {
			t.Errorf("the overlay %s is %v", control.Label, control.On())
		}
	}

	frame = replace("scene.json", `{"bodys": []}`)
	if !strings.Contains(frame.Status.Error, "scene.json") || !strings.Contains(frame.Status.Error, "bodies") || frame.figure("Bodies") != "2" {
		t.Errorf("after a mistake: %q, %s bodies", frame.Status.Error, frame.figure("Bodies"))
	}

	writeFile(t, folder, "box.obj", boxOBJ)
	frame = replace("scene.json", `{"shapes": {"s": {"type": "hull", "file": "box.obj"}}, "bodies": [{"shape": "s"}]}`)
	if frame.figure("Bodies") != "1" {
		t.Errorf("after mending: %+v", frame.Status)
	}
	if frame = replace("box.obj", "v 1 nan 0\n"); !strings.Contains(frame.Status.Error, "box.obj") {
		t.Errorf("after spoiling a mesh that it names: %+v", frame.Status)
	}
	if frame = replace("box.obj", boxOBJ); frame.Status.Opened == nil {
		t.Errorf("after mending the mesh: %+v", frame.Status)
	}
}

// zipOf takes names and contents in turn.
func zipOf(t *testing.T, files ...string) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for i := 0; i < len(files); i += 2 {
		member, err := archive.Create(files[i])
		check(t, err)
		_, err = member.Write([]byte(files[i+1]))
		check(t, err)
	}
	check(t, archive.Close())
	return data.String()
}

func TestAZipFileIsHeldToTheLimit(t *testing.T) {
	room := int64(len(boxOBJ))
	if err := (drop{}).unpack([]byte(zipOf(t, "a.obj", boxOBJ, "b.obj", "v")), &room); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsNameNoTemporaryFolder(t *testing.T) {
	_, err := pack(t.Context(), stage.Export{Name: "a.stl", Write: func(_ context.Context, path string) ([]string, error) {
		return nil, fmt.Errorf("%s: no room", path)
	}})
	if err == nil || err.Error() != "a.stl: no room" {
		t.Errorf("got %v", err)
	}
}

func TestDroppedFiles(t *testing.T) {
	host, _ := serve(t, "")
	tab := connect(t, host)
	sceneOf := func(file string) string {
		return fmt.Sprintf(`{"shapes": {"s": {"type": "hull", "file": %q}}, "bodies": [{"shape": "s"}]}`, file)
	}
	onDisk := writeFile(t, t.TempDir(), "box.obj", boxOBJ)
	for _, c := range []struct {
		files                []string
		figure, value, fault string
	}{
		{files: []string{"notes.txt", "hello", "box.obj", boxOBJ}, figure: "Volume", value: "24 m³"},
		{files: []string{"no extension", boxOBJ}, figure: "Volume", value: "24 m³"},
		{files: []string{"points.obj", "v 0 0 0\nv 1 0 0\n"}, figure: "Points", value: "2"},
		{files: []string{"box.obj", boxOBJ, "Scene.JSON", sceneOf("box.obj")}, figure: "Bodies", value: "1"},
		{files: []string{"nothing.json", "{}"}, figure: "Bodies", value: "0"},
		{files: []string{"scene.json", sceneOf(onDisk)}, fault: "scene.json"},
		{files: []string{"../box.obj", boxOBJ}, fault: "not the name of a file"},
		{files: []string{"scene.json", sceneOf("meshes/Box.obj"), "box.obj", boxOBJ}, figure: "Bodies", value: "1"},
		{files: []string{"all.zip", zipOf(t, "a/scene.json", sceneOf("../b/box.obj"), "b/box.obj", boxOBJ)}, figure: "Bodies", value: "1"},
		{files: []string{"up.zip", zipOf(t, "../box.obj", boxOBJ)}, fault: "up.zip"},
		{files: []string{"empty.zip", zipOf(t)}, fault: "no file"},
		{files: []string{"bad.zip", "PK"}, fault: "bad.zip"},
		// Its physics is wrong, but it is still a model.
		{files: []string{"level.gltf", strings.Replace(triangleGLTF, `{"mesh": 0}`, `{"mesh": 0, "extensions": {"KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 5}}}}}`, 1),
			"triangle.bin", triangleBuffer(0x40)}, figure: "Area", value: "2 m²"},
		{files: []string{"empty.stl", ""}, fault: "empty.stl"},
		{files: []string{"bad.obj", boxOBJ + "f 1 2 9\n"}, fault: "bad.obj"},
	} {
		frame := tab.drop(c.files...)
		if !strings.Contains(frame.Status.Error, c.fault) || c.fault == "" && frame.figure(c.figure) != c.value {
			t.Errorf("%s: error %q, %s is %q", c.files[0], frame.Status.Error, c.figure, frame.figure(c.figure))
		}
	}
}

func TestWildCommandsLeaveTheTabAlive(t *testing.T) {
	host, _ := serve(t, "")
	tab := connect(t, host)
	for _, id := range []string{"nothing yet", "momentum", "distance", "faults"} {
		tab.send(`{"do":"open","name":%q}`, id)
		tab.outcome()
		for _, do := range []string{"press", "move", "seek", "speed", "steer", "set", "download", "step", "release", "upload", "dance"} {
			for _, n := range []float64{0, -1e308, 1e308} {
				for _, name := range []string{"drag", "throw", "carve", "Show", "First shape"} {
					tab.send(`{"do":%q,"name":%q,"value":%[3]g,"origin":[%[3]g,1,0],"direction":[0,%[3]g,%[3]g],"keys":[%[3]g,0]}`, do, name, n)
				}
			}
		}
		tab.send(`{"do":"open","name":"phone"}`)
		tab.until(func(f *seenFrame) bool {
			if strings.Contains(f.Status.Error, "a fault in scree") {
				t.Errorf("%s: %s", id, f.Status.Error)
			}
			return f.Status.Opened != nil && f.Status.Opened.ID == "phone"
		})
	}
}
