package level_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func run(w *physics.World, steps int) {
	for range steps {
		must(0, w.Step(1.0/60))
	}
}

// yard has scaled ground, a rock, a door on a hinge, and a stool whose leg goes through the ground and which carries a sensor.
func yard() *level.Level {
	var cloud []geom.Vec3
	for i := range 30 {
		cloud = append(cloud, vec(float64(i%5-2), float64(i*i%7-3), float64(i*7%11-5)).Unit())
	}
	patch, box := must(shape.HeightField(geom.Vec2{X: 2, Y: 2}, 5, 5, make([]float64, 25), nil)), must(shape.Box(vec(0.5, 0.1, 0.5)))
	stool := must(shape.Compound([]shape.Child{{Shape: box}, {Shape: box, Pose: geom.Pose{Position: vec(0, -1, 0)}}}))
	return &level.Level{
		Systems: []string{"ground", "ghost"},
		Bodies: []level.Body{
			{Shape: must(patch.Scaled(vec(9, 1, -9))), Options: physics.BodyOptions{Name: "ground", Motion: physics.Static, Layers: 2, Mask: new(^uint32(4))}},
			{Shape: must(must(shape.Hull(cloud)).Scaled(vec(0.3, 0.2, -0.4))), Options: physics.BodyOptions{Name: "rock", Position: vec(3, 1, 0), Friction: new(0.0)}},
			{Shape: box, Options: physics.BodyOptions{Name: "door", Position: vec(-3, 3, 0), FrictionCombine: physics.CombineYielding}},
			{Shape: stool, Options: physics.BodyOptions{Name: "stool", Position: vec(0, 1.5, 0), Layers: 5}, Filters: []level.Filter{{Layers: 1, Mask: math.MaxUint32}, {Layers: 4, Mask: math.MaxUint32}}},
			{Shape: box, Options: physics.BodyOptions{Name: "seat", Position: vec(0, 2, 0), Motion: physics.Kinematic, Sensor: true}, Carrier: new(3)},
		},
		Joints: []level.Joint{{Kind: physics.Hinge, A: -1, B: 2, Options: physics.JointOptions{Anchor: vec(-3.5, 3, 0), Axis: vec(0, 0, 1), Limits: &physics.Range{Low: -0.5, High: math.Inf(1)}}}},
	}
}

// checkYard runs a yard that stands at a pose.
func checkYard(t *testing.T, w *physics.World, added *level.Added, pose geom.Pose) {
	t.Helper()
	run(w, 90)
	for body, want := range map[int]geom.Vec3{2: vec(-3.5+0.5*math.Cos(0.5), 3-0.5*math.Sin(0.5), 0), 3: vec(0, 0.1, 0), 4: vec(0, 0.6, 0)} {
		if got := pose.ApplyInverse(added.Bodies[body].Pose().Position); got.Dist(want) > 0.003 {
			t.Errorf("the %s ends at %v, want %v", added.Bodies[body].Name(), got, want)
		}
	}
}

func TestALevelIsPlacedWithTheWorldsLayersAndIDs(t *testing.T) {
	w, pose := physics.NewWorld(nil), geom.Pose{Position: vec(100, 5, 0), Rotation: geom.QuatFromAxisAngle(vec(0, 1, 0), 2)}
	added := must(yard().AddTo(w, &level.Options{Position: pose.Position, Rotation: pose.Rotation, FirstID: 70, Systems: []string{"ghost", "other", "ground"}}))
	if ground := added.Bodies[0].Options(); added.Bodies[4].ID() != 74 || added.Joints[0].ID() != 70 || ground.Layers != 8 || *ground.Mask != ^uint32(2) {
		t.Errorf("the last id is %d, and the ground has the layers %b and the mask %b", added.Bodies[4].ID(), ground.Layers, *ground.Mask)
	}
	checkYard(t, w, added, pose)
}

func TestASnapshotKeepsFiltersAndRiders(t *testing.T) {
	first, second := physics.NewWorld(nil), physics.NewWorld(nil)
	must(yard().AddTo(first, nil))
	run(first, 5)
	must(0, second.Restore(must(physics.UnmarshalSnapshot(must(first.Save(nil).MarshalBinary()), nil))))
	run(first, 60)
	if run(second, 60); first.Hash() != second.Hash() {
		t.Error("the restored world goes on otherwise")
	}
	if allocations := testing.AllocsPerRun(10, func() { run(first, 1) }); allocations > 0 {
		t.Errorf("a step allocates %v times", allocations)
	}
}

func TestAPredictionNearARiderLeavesItOnItsCarrier(t *testing.T) {
	w, l := physics.NewWorld(nil), yard()
	l.Bodies[4].Options.Position = vec(0, 9, 0)
	added := must(l.AddTo(w, nil))
	ball := must(w.Add(must(shape.Sphere(0.2)), &physics.BodyOptions{Position: vec(0, 9, 0)}))
	history := physics.NewHistory(w, 8)
	for range 6 {
		run(w, 1)
		history.Record()
	}
	p := must(history.Rewind(w.Steps()-4, ball, added.Bodies[4]))
	for !p.Done() {
		must(0, p.Step(1.0/60))
	}
	must(0, p.Commit())
	run(w, 90)
	if seat := added.Bodies[4]; !seat.Valid() || seat.Pose().RelativeTo(added.Bodies[3].Pose()).Position.Dist(vec(0, 7.5, 0)) > 1e-9 {
		t.Error("the rider has left its carrier")
	}
}

func TestAFaultAddsNothing(t *testing.T) {
	for want, spoil := range map[string]func(*level.Level){
		"its axis is zero":       func(l *level.Level) { l.Joints[0].Options.Axis = geom.Vec3{} },
		"joins bodies -1 and 9":  func(l *level.Level) { l.Joints[0].B = 9 },
		"body 2 has no shape":    func(l *level.Level) { l.Bodies[2].Shape = nil },
		"is carried itself":      func(l *level.Level) { l.Bodies[4].Carrier = new(4) },
		`body "stool": friction`: func(l *level.Level) { l.Bodies[3].Options.Friction = new(-1.0) },
	} {
		w, l := physics.NewWorld(nil), yard()
		spoil(l)
		if _, err := l.AddTo(w, nil); err == nil || !strings.Contains(err.Error(), want) || w.BodyCount() != 0 {
			t.Errorf("the error is %v, want %q, and %d bodies are left", err, want, w.BodyCount())
		}
	}
}

func TestABakedLevelGivesTheSameBits(t *testing.T) {
	l := yard()
	data := must(l.MarshalBinary())
	baked, first, second := must(level.Unmarshal(data)), physics.NewWorld(nil), physics.NewWorld(nil)
	checkYard(t, first, must(l.AddTo(first, nil)), geom.Pose{})
	checkYard(t, second, must(baked.AddTo(second, nil)), geom.Pose{})
	if first.Hash() != second.Hash() || !bytes.Equal(must(baked.MarshalBinary()), data) || baked.Shapes().Find(l.Bodies[1].Shape.Digest()) != baked.Bodies[1].Shape {
		t.Error("the baked level differs")
	}
	for at := range data {
		damaged := bytes.Clone(data)
		damaged[at] ^= 0x10
		_, errCut := level.Unmarshal(data[:at])
		if _, err := level.Unmarshal(damaged); err == nil || errCut == nil {
			t.Fatalf("damage at byte %d, or an end there, is accepted", at)
		}
	}
}

// The fixture is never written again.
func TestVersion1StillOpens(t *testing.T) {
	w := physics.NewWorld(nil)
	checkYard(t, w, must(must(level.Unmarshal(must(os.ReadFile("testdata/v1.level")))).AddTo(w, nil)), geom.Pose{})
	shapes := must(shape.Unbake(must(os.ReadFile("testdata/v1.shapes")), nil))
	for i, body := range yard().Bodies {
		if got, want := shapes[i].Bounds(geom.Pose{}), body.Shape.Bounds(geom.Pose{}); got.Min.Dist(want.Min)+got.Max.Dist(want.Max) > 1e-12 {
			t.Errorf("shape %d fills %v, want %v", i, got, want)
		}
	}
}

func TestABakedLevelLoadsWithoutTheReadersOfFiles(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Skip("there is no go command to list the imports")
	}
	for _, heavy := range []string{"encoding/json", "/gltf", "/meshio", "\ncrypto/"} {
		if bytes.Contains(imports, []byte(heavy)) {
			t.Errorf("the package imports %s", heavy)
		}
	}
}

// FuzzUnmarshal mends the checksum, and requires that whatever is accepted can be added, stepped and queried.
func FuzzUnmarshal(f *testing.F) {
	whole := must(yard().MarshalBinary())
	f.Add(whole[:len(whole)-crc32.Size])
	f.Fuzz(func(_ *testing.T, data []byte) {
		l, err := level.Unmarshal(binary.LittleEndian.AppendUint32(bytes.Clone(data), crc32.ChecksumIEEE(data)))
		if err != nil {
			return
		}
		w := physics.NewWorld(&physics.WorldOptions{Threads: 1})
		if _, err := l.AddTo(w, nil); err == nil {
			_ = w.Step(1.0 / 60)
			w.Raycast(geom.Ray{Origin: vec(3, 5, 0), Direction: vec(0, -1, 0)}, 9, nil)
		}
	})
}

func TestLockedAxesTurnWithTheLevel(t *testing.T) {
	const flat, upright = physics.MoveZ | physics.TurnX | physics.TurnY, physics.TurnX | physics.TurnZ
	for _, c := range []struct {
		locked, want physics.Axes
		angle        float64
	}{{flat, physics.MoveX | physics.TurnY | physics.TurnZ, math.Pi / 2}, {upright, upright, 0.3}, {flat, 0, 0.3}} {
		l := &level.Level{Bodies: []level.Body{{Shape: must(shape.Sphere(1)), Options: physics.BodyOptions{Name: "puck", Locked: c.locked}}}}
		added, err := l.AddTo(physics.NewWorld(nil), &level.Options{Rotation: geom.QuatFromAxisAngle(vec(0, 1, 0), c.angle)})
		if c.want == 0 && (err == nil || !strings.Contains(err.Error(), "puck")) || c.want != 0 && (err != nil || added.Bodies[0].Options().Locked != c.want) {
			t.Errorf("the axes %06b, turned by %v, do not become %06b: %v", c.locked, c.angle, c.want, err)
		}
	}
}
