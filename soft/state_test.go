package soft_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

// menagerie has every solver and every kind of contact, a joint, a tie, wind and a tear.
func menagerie(threads int) *physics.World {
	w := physics.NewWorld(&physics.WorldOptions{Threads: threads})
	addFloor(w)
	must(soft.Add(w, sheet(1, 9), &soft.Options{Position: v(0, 0.6, 0), Pins: corners(9), SelfCollision: true, Damping: 1}))
	addBall(w, 0.1, 0.5, v(0.1, 0.9, 0))
	must(w.Add(must(shape.Cylinder(0.08, 0.05)), &physics.BodyOptions{Position: v(-0.2, 0.8, 0.1), Mass: 0.2}))
	must(soft.Add(w, sheet(0.3, 3), &soft.Options{Position: v(0, 0.7, -0.3)}))
	must(soft.Add(w, jelly(0.2, 0.1), &soft.Options{Position: v(2, 0.1, 0), AngularVelocity: v(1, 0, 2), Solver: soft.Implicit}))
	must(soft.Add(w, sheet(1, 8), &soft.Options{Position: v(4, 2, 0), Pins: []int32{0, 7}, Wind: v(2, 0, 9), TearStrain: 0.01}))
	must(soft.Add(w, must(soft.Cloth(geom.Vec2{X: 1, Y: 1}, 8, 8, &soft.Material{Mass: 2, Stretch: 20, Prestretch: 0.2, SpringDamping: 0.01})),
		&soft.Options{Position: v(6, 2, 0), Pins: corners(8), Solver: soft.Explicit, Substeps: 2}))
	rope := must(soft.Add(w, must(soft.Rope(v(8, 2, 0), v(9, 2, 0), 6, &soft.Material{Mass: 0.1, Stretch: 3000})), &soft.Options{Pins: []int32{0}}))
	load, second := addBall(w, 0.1, 1, v(9.1, 2, 0)), addBall(w, 0.1, 1, v(9.4, 2, 0))
	must(w.Join(physics.Ball, load, second, &physics.JointOptions{Anchor: v(9.25, 2, 0)}))
	if err := rope.Attach(5, load); err != nil {
		panic(err)
	}
	return w
}

func hashes(t *testing.T, w *physics.World, steps int) (list []uint64) {
	t.Helper()
	for range steps {
		check(t, w.Step(frame))
		list = append(list, w.Hash())
	}
	return list
}

// This world has no dynamic rigid body, so the hash changes only with the soft solvers.
func TestSoftBodiesAloneSameBits(t *testing.T) {
	w := menagerie(1)
	for b := range w.Bodies() {
		if b.Motion() == physics.Dynamic {
			check(t, w.Remove(b))
		}
	}
	fixed(w, must(shape.Cone(0.3, 0.28)), v(0, 0.28, 0))
	const want uint64 = 0x79f08b61026ffa58
	if got := hashes(t, w, 40)[39]; got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}

func TestClothWithJointsAndCurvedShapesSameBits(t *testing.T) {
	const want uint64 = 0xa74ac932fc70528
	if got := hashes(t, menagerie(0), 40)[39]; got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	var want []uint64
	for _, threads := range []int{1, 2, 7} {
		w := menagerie(threads)
		if !testing.Short() {
			// These are large enough to share out their own work.
			fixed(w, must(shape.Sphere(0.5)), v(-4, 0.5, 0))
			must(soft.Add(w, sheet(2, 130), &soft.Options{Position: v(-4, 1.01, 0), Substeps: 2, Pins: []int32{0}}))
			must(soft.Add(w, must(soft.Cloth(geom.Vec2{X: 2, Y: 2}, 130, 130, &soft.Material{Mass: 100, Stretch: 2})), &soft.Options{Position: v(-8, 1, 0), Solver: soft.Explicit, Pins: []int32{0}}))
		}
		if got := hashes(t, w, 20); want == nil {
			want = got
		} else if !slices.Equal(got, want) {
			t.Errorf("%d threads give another result", threads)
		}
	}
}

func TestRestoredWorldGoesOnTheSame(t *testing.T) {
	for _, at := range []int{17, 0, 50} {
		if testing.Short() && at != 17 {
			break
		}
		w := menagerie(1)
		hashes(t, w, at)
		saved, hash := w.Save(nil), w.Hash()
		read := must(physics.UnmarshalSnapshot(must(saved.MarshalBinary()), nil))
		want := hashes(t, w, 25)
		for name, c := range map[string]struct {
			world    *physics.World
			snapshot *physics.Snapshot
		}{"the same world": {w, saved}, "a fresh world": {newWorld(), saved}, "a fresh world from bytes": {newWorld(), read}, "a twin from bytes": {menagerie(1), read}} {
			check(t, c.world.Restore(c.snapshot))
			if c.world.Hash() != hash || !slices.Equal(hashes(t, c.world, 25), want) {
				t.Errorf("saved at step %d and restored into %s, it goes another way", at, name)
			}
		}
	}
}

func TestRestoreRewindsIDsAndHandles(t *testing.T) {
	w := newWorld()
	empty := w.Save(nil)
	early := must(soft.Add(w, jelly(0.2, 0.1), &soft.Options{Name: "early", UserData: 7}))
	saved := w.Save(nil)
	check(t, early.Remove())
	late := must(soft.Add(w, sheet(1, 3), nil))
	check(t, w.Restore(saved))
	found, ok := soft.ByID(w, early.ID())
	if !ok || found != early || found.Name() != "early" || found.UserData() != 7 || len(found.AppendVertices(nil)) != 8 {
		t.Fatalf("the restored body is %+v", found)
	}
	if next := must(soft.Add(w, sheet(1, 3), nil)); next.ID() != late.ID() || !errors.Is(late.Wake(), physics.ErrStale) {
		t.Errorf("the next id is %d, want %d, and the later handle is valid: %v", next.ID(), late.ID(), late.Valid())
	}
	check(t, w.Restore(empty))
	if len(slices.Collect(soft.All(w))) > 0 || w.Hash() != newWorld().Hash() {
		t.Error("a snapshot with no soft body leaves some")
	}
}

func TestHashSeesEveryChange(t *testing.T) {
	w := newWorld()
	b := must(soft.Add(w, sheet(1, 3), nil))
	seen := map[uint64]bool{w.Hash(): true}
	for i, change := range []func() error{
		func() error { return b.SetPosition(4, v(0, 1e-12, 0)) }, func() error { return b.ApplyImpulse(8, v(1e-9, 0, 0)) },
		func() error { return b.Pin(0, v(1, 0, 0)) }, b.Remove,
	} {
		if check(t, change()); seen[w.Hash()] {
			t.Errorf("change %d leaves the hash as it was", i)
		}
		seen[w.Hash()] = true
	}
}

// hammock returns a sleeping world: a ball in a pinned sheet, and a rag on a shelf.
func hammock(t *testing.T) (w *physics.World, net, rag *soft.Body, ball, shelf physics.Body) {
	w = newWorld()
	net = must(soft.Add(w, sheet(1, 7), &soft.Options{Pins: corners(7), Damping: 8}))
	ball = must(w.Add(must(shape.Sphere(0.15)), &physics.BodyOptions{Position: v(0, 0.16, 0), Mass: 0.5, LinearDamping: 6, AngularDamping: 6}))
	shelf = fixed(w, must(shape.Box(v(1, 0.1, 1))), v(5, -0.1, 0))
	rag = must(soft.Add(w, sheet(1, 4), &soft.Options{Position: v(5, 0.01, 0)}))
	if run(t, w, 6, frame); net.Awake() || rag.Awake() || ball.Awake() {
		t.Fatalf("awake: the net %v, the rag %v, the ball %v", net.Awake(), rag.Awake(), ball.Awake())
	}
	return w, net, rag, ball, shelf
}

func TestSleepersStayPutAndWake(t *testing.T) {
	w, net, rag, ball, shelf := hammock(t)
	saved, hash := w.Save(nil), w.Hash()
	rest, height := net.AppendPositions(nil), ball.Pose().Position.Y
	check(t, w.Restore(must(physics.UnmarshalSnapshot(must(saved.MarshalBinary()), nil))))
	if run(t, w, 1, frame); net.Awake() || rag.Awake() || furthestFrom(net, rest) > 0 {
		t.Fatal("a restored sleeper woke")
	}
	ragFell := func() float64 { return -rag.CenterOfMass().Y }
	ballFell := func() float64 { return height - ball.Pose().Position.Y }
	for name, c := range map[string]struct {
		change func() error
		moved  func() float64
		least  float64
	}{
		"removing the shelf": {func() error { return w.Remove(shelf) }, ragFell, 1.15},
		"moving the shelf":   {func() error { return shelf.SetPose(geom.Pose{Position: v(5, -9, 0)}) }, ragFell, 1.15},
		"shrinking it": {func() error {
			return shelf.SetShape(must(must(shape.Sphere(0.01)).Moved(geom.Pose{Position: v(0.9, 0, 0)})))
		}, ragFell, 1.15},
		"turning gravity":   {func() error { return w.SetGravity(v(0, g, 0)) }, func() float64 { return -ragFell() }, 1.15},
		"a wind":            {func() error { return rag.SetWind(v(0, 10, 0)) }, func() float64 { return -ragFell() }, 0.5},
		"removing the net":  {net.Remove, ballFell, 0.5},
		"removing the ball": {func() error { return w.Remove(ball) }, func() float64 { return furthestFrom(net, rest) }, 0.01},
		"pushing the ball":  {func() error { return ball.ApplyImpulse(v(0, 2, 0)) }, func() float64 { return -ballFell() }, 0.02},
		"a falling body": {func() error {
			_, err := w.Add(must(shape.Sphere(0.1)), &physics.BodyOptions{Position: v(0, 0.5, 0), Mass: 20})
			return err
		}, ballFell, 0.005},
	} {
		if check(t, w.Restore(saved)); w.Hash() != hash {
			t.Fatal("the restore is not exact")
		}
		check(t, c.change())
		if run(t, w, 0.5, frame); !(c.moved() > c.least) {
			t.Errorf("%s moves it by %g m", name, c.moved())
		}
	}
}

func TestSlowPushDoesNotDozeOff(t *testing.T) {
	w := physics.NewWorld(&physics.WorldOptions{Gravity: new(v(0.002, 0, 0))})
	b := must(soft.Add(w, sheet(1, 3), nil))
	run(t, w, 10, frame)
	near(t, "the distance", b.CenterOfMass().X, 0.1, 0.001)
}

// A fresh world has worked nothing out beforehand, so it shows whatever a running one fails to work out again.
func TestChangesBetweenStepsActAsInAFreshWorld(t *testing.T) {
	w := newWorld()
	b := must(soft.Add(w, sheet(1, 9), &soft.Options{Pins: []int32{0, 8}, Substeps: 40}))
	dt := frame
	for i, change := range []func(){
		func() { check(t, b.Pin(40, b.Position(40))) },
		func() { check(t, b.Release(0)) },
		func() { dt /= 50 },
		func() {
			options := b.Options()
			options.Solver = soft.Explicit
			check(t, b.Update(&options))
		},
	} {
		run(t, w, 5*dt, dt)
		change()
		fresh := newWorld()
		check(t, fresh.Restore(must(physics.UnmarshalSnapshot(must(w.Save(nil).MarshalBinary()), nil))))
		run(t, w, dt, dt)
		if run(t, fresh, dt, dt); fresh.Hash() != w.Hash() {
			t.Errorf("after change %d the two worlds differ", i)
		}
	}
}

func TestWarmStepAllocatesNothing(t *testing.T) {
	w := menagerie(1)
	saved := w.Save(nil)
	run(t, w, 1, frame)
	check(t, w.Restore(saved))
	run(t, w, 0.75, frame) // The first tear allocates.
	torn := w.Save(nil)
	restore := func() { check(t, w.Restore(torn)) }
	if count := allocs.Warm(func() { restore(); run(t, w, 0.1, frame) }) - allocs.Warm(restore); count != 0 {
		t.Errorf("six steps allocate %v times", count)
	}
}

func TestDamagedSnapshotIsRefusedOrSafe(t *testing.T) {
	w := newWorld()
	b := must(soft.Add(w, jelly(0.1, 0.1), &soft.Options{Pins: []int32{0}}))
	check(t, b.Attach(7, addBall(w, 0.05, 1, v(0.2, 0.1, 0.1))))
	run(t, w, 0.1, frame)
	data, random := must(w.Save(nil).MarshalBinary()), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		if _, err := physics.UnmarshalSnapshot(data[:random.IntN(len(data))], nil); err == nil {
			t.Fatal("a snapshot that was cut short is accepted")
		}
		damaged := slices.Clone(data)
		damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		if snapshot, err := physics.UnmarshalSnapshot(damaged, nil); err == nil && w.Restore(snapshot) == nil {
			_ = w.Step(frame)
		}
	}
}
