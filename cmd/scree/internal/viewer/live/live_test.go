package live

import (
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
	"github.com/scree3d/scree/soft"
)

// yard has a cube that falls on a floor, a wall at x = 4, and a sheet that hangs at x = -4.
const yard = `{
	"shapes": {
		"floor": {"type": "box", "halfExtents": [30, 1, 30]},
		"cube": {"type": "box", "halfExtents": [0.5, 0.5, 0.5]},
		"wall": {"type": "box", "halfExtents": [1, 1, 0.1]}
	},
	"bodies": [
		{"name": "floor", "shape": "floor", "motion": "static", "position": [0, -1, 0]},
		{"name": "cube", "shape": "cube", "position": [0, 0.7, 0], "angularVelocity": [0, 1, 0], "density": 100},
		{"name": "wall", "shape": "wall", "motion": "static", "position": [4, 1, 0]}
	],
	"soft": [{"type": "cloth", "name": "sheet", "position": [-4, 2, 0], "size": [1, 1], "resolution": [4, 4],
		"mass": 1, "stretch": 500, "damping": 3, "pins": [0, 3]}]
}`

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func openYard(t *testing.T) *Sim {
	return must(FromScene("scene", must(scene.Parse(t.Context(), []byte(yard), nil))))
}

func run(s *Sim, steps int) {
	for range steps {
		check(s.StepOnce())
	}
}

func bodyNamed(s *Sim, name string) physics.Body {
	body, _ := s.World.FindBody(name)
	return body
}

// facing is the ray towards -Z through a place.
func facing(x, y float64) geom.Ray {
	return geom.Ray{Origin: geom.Vec3{X: x, Y: y, Z: 10}, Direction: geom.Vec3{Z: -1}}
}

func TestScrubbingBackAndPlayingGivesTheSameBits(t *testing.T) {
	s := openYard(t)
	hashes := []uint64{s.World.Hash()}
	for range 61 {
		run(s, 1)
		hashes = append(hashes, s.World.Hash())
	}
	for _, c := range []struct {
		seconds float64
		step    uint64
	}{{0.5, 30}, {-1, 0}, {99, 61}, {0.24, 12}} {
		check(s.Seek(c.seconds))
		if clock := s.Clock(); clock.Step != c.step || !clock.Paused || s.World.Hash() != hashes[c.step] || math.Round(clock.End*60) != 61 {
			t.Errorf("seeking %v: %+v", c.seconds, clock)
		}
	}
	run(s, 20)
	if clock := s.Clock(); s.World.Hash() != hashes[32] || clock.End != clock.Time {
		t.Errorf("playing on: %+v", clock)
	}
	if check(s.Reset()); s.World.Hash() != hashes[0] {
		t.Error("a reset is not the start")
	}
}

func TestALongTimelineThinsOutItsPast(t *testing.T) {
	s := must(New(func() (*Setup, error) { return &Setup{World: physics.NewWorld(nil)}, nil }))
	const steps = 12000
	run(s, steps)
	if len(s.timeline.snapshots) != maxSnapshots {
		t.Errorf("%d snapshots", len(s.timeline.snapshots))
	}
	for step := uint64(0); step <= steps; step += 7 {
		if missed := step - s.timeline.upTo(step).Steps(); missed > 3+(steps-step)/20 {
			t.Fatalf("step %d is %d after its snapshot", step, missed)
		}
	}
}

func TestTheClockFollowsItsSpeed(t *testing.T) {
	for speed, want := range map[float64]uint64{1: 40, 0.25: 10} {
		s := must(New(func() (*Setup, error) { return &Setup{World: physics.NewWorld(nil), Timestep: 1.0 / 64}, nil }))
		s.SetSpeed(speed)
		for range 40 {
			must(s.Advance(1.0 / 64))
		}
		s.SetPaused(true)
		if must(s.Advance(1)) || s.World.Steps() != want {
			t.Errorf("at speed %v: %d steps", speed, s.World.Steps())
		}
	}
}

func TestSlowMotionDrawsBetweenSteps(t *testing.T) {
	s := openYard(t)
	s.SetSpeed(0.25)
	cube := bodyNamed(s, "cube")
	for last, tick := cube.Pose().Position.Y, 0; tick < 12; tick++ {
		must(s.Advance(1.0 / 60))
		y := s.poseOf(cube).Position.Y
		if y >= last {
			t.Fatalf("tick %d: the cube is drawn at %v after %v", tick, y, last)
		}
		last = y
	}
}

func TestAFailedStepPauses(t *testing.T) {
	s := openYard(t)
	s.BeforeStep = func(*stage.Steering) error { return errors.New("no") }
	if _, err := s.Advance(1); err == nil || !s.paused {
		t.Errorf("error %v, paused %v", err, s.paused)
	}
}

func TestDraggingLeavesNothingHeld(t *testing.T) {
	s := openYard(t)
	run(s, 90)
	if must(s.Press(stage.Drag, facing(4, 1))) || must(s.Press(stage.Drag, facing(0, 50))) {
		t.Error("a static body or the sky is held")
	}
	must(s.Press(stage.Drag, facing(0, 0.5)))
	check(s.Move(facing(1, 3)))
	run(s, 60)
	if at := bodyNamed(s, "cube").Pose().Position; math.Abs(at.X-1) > 0.6 || at.Y < 2 {
		t.Errorf("the cube is at %v", at)
	}

	var sheet *soft.Body
	for body := range soft.All(s.World) {
		sheet = body
	}
	if !must(s.Press(stage.Drag, facing(-4.1, 1.1))) || s.hand.soft != sheet {
		t.Fatal("the sheet is not held")
	}
	point := s.hand.point
	check(s.Move(facing(-3.6, 1.5)))
	run(s, 20)
	if at := sheet.Position(point); math.Abs(at.X+3.6)+math.Abs(at.Y-1.5) > 1e-6 {
		t.Errorf("the point is at %v", at)
	}

	for seconds := s.Time(); seconds > 0; seconds -= 0.1 {
		check(s.Seek(seconds))
		if _, pinned := sheet.PinForce(point); pinned {
			t.Fatalf("at %v s the point is still pinned", seconds)
		}
		for range s.World.Joints() {
			t.Fatalf("at %v s a grab is left", seconds)
		}
	}
}

func TestThrowingHitsWhatWasPressed(t *testing.T) {
	s := openYard(t)
	must(s.Press(stage.Throw, facing(4, 1.5)))
	var hits []physics.Hit
	for step := 0; step < 30 && len(hits) == 0; step++ {
		run(s, 1)
		for _, hit := range s.World.Events().Hits {
			if hit.A.Name() == "wall" {
				hits = append(hits, hit)
			}
		}
	}
	if len(hits) == 0 || hits[0].Point.Dist(geom.Vec3{X: 4, Y: 1.5, Z: 0.1}) > 0.1 {
		t.Errorf("hits: %+v", hits)
	}
	for i := range 2 * maxBalls {
		must(s.Press(stage.Throw, facing(float64(i), 9)))
	}
	if got := s.World.BodyCount(); got != 3+maxBalls {
		t.Errorf("%d bodies", got)
	}
}

func TestCarvingOpensAHoleThatRewinds(t *testing.T) {
	s := openYard(t)
	run(s, 6)
	blocked := func() bool {
		_, hit := s.World.Raycast(facing(4, 1), 20, nil)
		return hit
	}
	if must(s.Press(stage.Carve, facing(4, 1))); blocked() {
		t.Error("there is no hole")
	}
	if check(s.Seek(0.05)); !blocked() {
		t.Error("the hole was there before it was carved")
	}
}

func TestAConcaveBodyIsCarvedInTheBackground(t *testing.T) {
	text := strings.Replace(yard, `"wall": {`, `"wall": {"type": "compound", "children": [{"shape": "slab"}, {"shape": "cube", "position": [0, 2, 0]}]}, "slab": {`, 1)
	for _, cancelled := range []bool{false, true} {
		s := must(FromScene("scene", must(scene.Parse(t.Context(), []byte(text), nil))))
		run(s, 6)
		cube, before := bodyNamed(s, "cube"), s.World.Hash()
		must(s.Press(stage.Carve, facing(4, 1)))
		var picture stage.Picture
		if check(s.Draw(&picture)); picture.Busy == "" || s.World.Hash() != before {
			t.Fatal("the press did the work itself")
		}
		if cancelled {
			run(s, 1)
		}
		for s.carving.Busy() {
			must(s.Advance(0))
			time.Sleep(time.Millisecond)
		}
		if _, blocked := s.World.Raycast(facing(4, 1), 20, nil); blocked != cancelled || !cube.Valid() {
			t.Errorf("cancelled %v: the wall blocks %v, and the cube is there %v", cancelled, blocked, cube.Valid())
		}
		check(s.Draw(&picture))
	}
}

func TestTheFloorIsNotFramed(t *testing.T) {
	s := openYard(t)
	if view := s.View(); s.layout.floor != bodyNamed(s, "floor").ID() || view.Bounds.Size().X > 15 || !view.Bounds.Contains(geom.Vec3{X: 5}) {
		t.Errorf("floor %v, view %+v", s.layout.floor, view)
	}
}

func TestNorIsWideGroundWithAColour(t *testing.T) {
	s := must(FromScene("house", must(scene.ReadFile(t.Context(), "../../../../../examples/scenes/house.json", nil))))
	if size := s.View().Bounds.Size(); s.layout.floor != 0 || size.X < 8 || size.X > 15 {
		t.Errorf("floor %v, and a view of %v", s.layout.floor, size)
	}
}

func TestEveryExampleDrawsWithEveryOverlay(t *testing.T) {
	paths := must(filepath.Glob("../../../../../examples/scenes/*.json"))
	if len(paths) == 0 {
		t.Fatal("there are no examples")
	}
	if testing.Short() {
		paths = paths[:2]
	}
	for _, path := range paths {
		s := must(FromScene("scene", must(scene.ReadFile(t.Context(), path, nil))))
		run(s, 3)
		size := func() int {
			var p stage.Picture
			check(s.Draw(&p))
			return len(must(new(stage.Encoder).Encode(stage.Frame{View: new(s.View()), Picture: &p})))
		}
		plain := size()
		for _, control := range s.Controls() {
			control.Set(1)
		}
		if overlaid := size(); overlaid <= plain {
			t.Errorf("%s: %d bytes, and %d with overlays", path, plain, overlaid)
		}
	}
}

// BenchmarkRubble sets what the server spends on a frame beside what it spends on a step.
func BenchmarkRubble(b *testing.B) {
	s := must(New(func() (*Setup, error) {
		w := physics.NewWorld(&physics.WorldOptions{NoSleep: true})
		testworlds.Rubble(w, 2000, 1)
		return &Setup{World: w}, nil
	}))
	run(s, 150)
	b.Run("step", func(b *testing.B) {
		for b.Loop() {
			run(s, 1)
		}
	})
	b.Run("frame", func(b *testing.B) {
		var p stage.Picture
		var e stage.Encoder
		frame := func() []byte {
			p.Clear()
			check(s.Draw(&p))
			return must(e.Encode(stage.Frame{Picture: &p}))
		}
		frame()
		for b.Loop() {
			frame()
		}
		b.ReportMetric(float64(len(frame())), "bytes/frame")
	})
}
