package replay_test

import (
	"bytes"
	"hash/crc32"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/scene"
	"github.com/scree3d/scree/shape"
)

const dt = 1.0 / 64

var cube = shape.Must(shape.Box(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}))

// A film is a world and its recorder.
type film struct {
	*testing.T
	*physics.World
	recorder *replay.Recorder
	frames   int
}

func newFilm(t *testing.T) *film { return &film{T: t, World: physics.NewWorld(nil)} }

func (f *film) add(s *shape.Shape, options physics.BodyOptions) physics.Body {
	body, err := f.Add(s, &options)
	check(f, err)
	return body
}

// roll steps and records, and returns the time that it has reached.
func (f *film) roll(steps int) float64 {
	if f.recorder == nil {
		f.recorder = replay.NewRecorder(f.World, nil)
	}
	for range steps {
		check(f, f.Step(dt))
		f.frames++
		check(f, f.recorder.Capture(float64(f.frames)*dt))
	}
	return float64(f.frames) * dt
}

func TestAViewerSeesEveryPoseEvenFarAway(t *testing.T) {
	for _, x := range []float64{0, 1e5} {
		f := newFilm(t)
		f.add(cube, physics.BodyOptions{Motion: physics.Static, Position: geom.Vec3{X: x}})
		body := f.add(cube, physics.BodyOptions{Name: "a<b>\"é", Position: geom.Vec3{X: x + 0.1, Y: 1.5}, AngularVelocity: geom.Vec3{Y: 20}})
		corner := geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}
		want, slept := []geom.Vec3{body.Pose().Apply(corner)}, false
		for step := range 400 {
			if step == 350 {
				slept = !body.Awake()
				check(t, body.SetVelocity(geom.Vec3{Y: 3}))
			}
			f.roll(1)
			want = append(want, body.Pose().Apply(corner))
		}
		p := play(t, f.recorder)
		node := p.only(body.Name(), 0)
		for frame, at := range want {
			if got := p.place(node, corner, float64(frame)*dt); got.Dist(at) > 1e-5 || !slept {
				t.Fatalf("x = %v, slept %v: in frame %d the corner is at %v, want %v", x, slept, frame, got, at)
			}
		}
	}
}

func TestBodiesComeGoAndChangeShape(t *testing.T) {
	f := newFilm(t)
	leaves := f.add(cube, physics.BodyOptions{Name: "leaves"})
	changes := f.add(cube, physics.BodyOptions{Name: "changes", Position: geom.Vec3{X: 5}})
	before := f.roll(10)
	snapshot := f.Save(nil)
	check(t, f.Remove(leaves))
	check(t, changes.SetShape(shape.Must(shape.Sphere(1))))
	f.add(cube, physics.BodyOptions{Name: "comes", Position: geom.Vec3{X: 9}})
	during := f.roll(1)
	f.roll(9)
	check(t, f.Restore(snapshot))
	rewound := f.roll(1)

	p := play(t, f.recorder)
	for name, want := range map[string][]int{"leaves": {1, 1, 1, 0, 1}, "changes": {1, 1, 1, 1, 1}, "comes": {0, 0, 0, 1, 0}} {
		var got []int
		for _, time := range []float64{0, before, during - dt/2, during, rewound} {
			got = append(got, len(p.shown(name, time)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s is shown %v times, want %v", name, got, want)
		}
	}
	for time, want := range map[float64]float64{before: 0.5, during: 1, rewound: 0.5} {
		primitive := p.primitives(p.only("changes", time))[0]
		if size := p.Accessors[primitive.Attributes["POSITION"]].Max[1]; math.Abs(size-want) > 0.01 {
			t.Errorf("at %v s the shape reaches %v, want %v", time, size, want)
		}
		if got, first := p.colorOf(primitive), p.colorOf(p.primitives(p.only("changes", 0))[0]); got != first {
			t.Errorf("at %v s the colour is %v, and was %v", time, got, first)
		}
	}
}

func TestRestCostsNothingAndTheAnimationRunsToTheEnd(t *testing.T) {
	f := newFilm(t)
	f.add(cube, physics.BodyOptions{Motion: physics.Static})
	f.add(cube, physics.BodyOptions{Position: geom.Vec3{Y: 1.1}})
	f.roll(128)
	early := play(t, f.recorder)
	end := f.roll(1280)
	if late := play(t, f.recorder); len(late.data) > len(early.data)+8 || late.duration() != end {
		t.Errorf("the file grew from %d to %d bytes, and lasts %v s of %v", len(early.data), len(late.data), late.duration(), end)
	}
	if again := play(t, f.recorder); !bytes.Equal(again.data, play(t, f.recorder).data) {
		t.Error("writing twice gives different files")
	}
}

func TestColors(t *testing.T) {
	const faces = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl paint\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
	s, err := scene.Parse(t.Context(), []byte(`{
		"shapes": {"red": {"type": "solid", "file": "red.obj"}, "bare": {"type": "hull", "file": "bare.obj"}},
		"bodies": [
			{"name": "covered", "shape": "red", "color": [0, 0, 1]}, {"name": "own", "shape": "red"},
			{"name": "one", "shape": "bare"}, {"name": "two", "shape": "bare"}, {"name": "one/0", "shape": "bare"},
			{"name": "given", "shape": "bare", "color": [0, 1, 0], "sensor": true}]}`), &scene.Options{FS: fstest.MapFS{
		"red.obj": {Data: []byte("mtllib red.mtl\n" + faces)}, "red.mtl": {Data: []byte("newmtl paint\nKd 1 0 0\n")},
		"bare.obj": {Data: []byte("mtllib absent.mtl\n" + faces)},
	}})
	check(t, err)
	world, err := s.NewWorld()
	check(t, err)
	p := play(t, replay.NewRecorder(world, &replay.Options{Scene: s}))
	color := func(name string) [4]float32 { return p.colorOf(p.primitives(p.only(name, 0))[0]) }
	for name, want := range map[string][4]float32{"covered": {0, 0, 1, 1}, "own": {1, 0, 0, 1}, "given": {0, 1, 0, 0.25}, "one/0": color("one")} {
		if color(name) != want {
			t.Errorf("%s has the colour %v, want %v", name, color(name), want)
		}
	}
	one, two := p.primitives(p.only("one", 0))[0], p.primitives(p.only("two", 0))[0]
	if p.colorOf(one) == p.colorOf(two) || one.Attributes["POSITION"] != two.Attributes["POSITION"] {
		t.Errorf("two bodies of one shape are %+v and %+v, want the same vertices in other colours", one, two)
	}
}

func TestACordSpansItsAnchorsUntilItIsCut(t *testing.T) {
	f := newFilm(t)
	bob := f.add(cube, physics.BodyOptions{Position: geom.Vec3{X: 2}})
	rope, err := f.Join(physics.Distance, physics.Body{}, bob, &physics.JointOptions{Name: "rope", AnchorB: geom.Vec3{X: 1.5}, Limits: &physics.Range{High: 2}})
	check(t, err)
	tied := f.roll(70)
	a, b := rope.Anchors()
	check(t, f.RemoveJoint(rope))
	cut := f.roll(1)
	p := play(t, f.recorder)
	cord := p.Nodes[p.only("rope", tied)].Children[0]
	if from, to := p.place(cord, geom.Vec3{Y: -0.5}, tied), p.place(cord, geom.Vec3{Y: 0.5}, tied); from.Dist(a) > 1e-5 || to.Dist(b) > 1e-5 {
		t.Errorf("the cord runs from %v to %v, want %v to %v", from, to, a, b)
	}
	if p.shown("rope", cut) != nil {
		t.Error("the cord outlasts its joint")
	}
}

func TestAPulleysCordRunsOverItsWheels(t *testing.T) {
	f := newFilm(t)
	heavy, light := f.add(cube, physics.BodyOptions{Mass: 2}), f.add(cube, physics.BodyOptions{Mass: 1, Position: geom.Vec3{X: 3}})
	wheels := [2]geom.Vec3{{Y: 5}, {X: 3, Y: 5}}
	rope, err := f.Join(physics.Pulley, heavy, light, &physics.JointOptions{Name: "rope", AnchorB: geom.Vec3{X: 3}, Wheels: wheels})
	check(t, err)
	end := f.roll(30)
	a, b := rope.Anchors()
	p, points := play(t, f.recorder), []geom.Vec3{a, wheels[0], wheels[1], b}
	spans := p.shown("rope", end)
	if len(spans) != 3 {
		t.Fatalf("the rope has %d spans", len(spans))
	}
	for i, node := range spans {
		cord := p.Nodes[node].Children[0]
		if from, to := p.place(cord, geom.Vec3{Y: -0.5}, end), p.place(cord, geom.Vec3{Y: 0.5}, end); from.Dist(points[i]) > 1e-5 || to.Dist(points[i+1]) > 1e-5 {
			t.Errorf("span %d runs from %v to %v, want %v", i, from, to, points[i:i+2])
		}
	}
}

func TestAFileHasTheSameBits(t *testing.T) {
	const want uint32 = 0x29727906
	world := physics.NewWorld(nil)
	body, err := world.Add(shape.Must(shape.Capsule(0.3, 0.7)), nil)
	check(t, err)
	_, err = world.Join(physics.Distance, physics.Body{}, body, &physics.JointOptions{Anchor: geom.Vec3{Y: 2}})
	check(t, err)
	r := replay.NewRecorder(world, nil)
	for frame := 1; frame < 20; frame++ {
		way := geom.Vec3{X: 0.1, Y: 0.2, Z: 0.3}.Scale(float64(frame))
		check(t, body.SetPose(geom.Pose{Position: way, Rotation: geom.QuatFromRotationVector(way)}))
		check(t, r.Capture(float64(frame)/60))
	}
	if got := crc32.ChecksumIEEE(play(t, r).data); got != want {
		t.Errorf("the checksum is %#x, want %#x", got, want)
	}
}

func TestTimesMustRise(t *testing.T) {
	r := replay.NewRecorder(physics.NewWorld(nil), nil)
	check(t, r.Capture(1))
	for _, time := range []float64{1, 1 + 1e-9, 0.5, math.NaN(), math.Inf(1), 1e39} {
		if r.Capture(time) == nil {
			t.Errorf("a frame at %v s was accepted after one at 1 s", time)
		}
	}
	if got := play(t, r).duration(); got != 1 {
		t.Errorf("the replay lasts %v s", got)
	}
}
