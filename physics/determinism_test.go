package physics_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc64"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// pile is mixed bodies, a ragdoll, a compound, a sensor and a paddle, falling into a bowl.
func pile(t testing.TB, count, threads int) *stage {
	s := newStage(t, &physics.WorldOptions{Threads: threads})
	testworlds.Rubble(s.World, count, 7)
	testworlds.Ragdoll(s.World, geom.Pose{Position: vec(0, 16, 0)})
	cone, egg := shape.Must(shape.Cone(0.3, 0.4)), shape.Must(shape.Ellipsoid(vec(0.5, 0.2, 0.3)))
	s.add(cone, options{Position: vec(1, 18, 0), Restitution: 0.5, Velocity: vec(0, -40, 0)})
	s.add(shape.Must(shape.Cylinder(0.3, 0.2)), options{Position: vec(-1, 18, 0), RollingResistance: 0.05})
	s.add(shape.Must(shape.Compound([]shape.Child{{Shape: cone}, {Shape: egg, Pose: geom.Pose{Position: vec(0.5, 0, 0)}}})), options{Position: vec(0, 20, 1)})
	s.fix(cube(2), options{Position: vec(0, 2, 0), Sensor: true})
	s.add(box(1, 0.2, 0.1), options{Motion: physics.Kinematic, Position: vec(7, 3, 0), AngularVelocity: yAxis})
	return s
}

func hashes(s *stage, steps int) (all []uint64) {
	s.run(float64(steps)*dt, func() { all = append(all, s.Hash()) })
	return all
}

func TestSameBitsOnEveryMachine(t *testing.T) {
	s := pile(t, 60, 0)
	s.add(cube(0.5), options{Position: vec(0, 9, 0), Density: 100000})
	s.run(3)
	if got, want := s.Hash(), uint64(0x5648592c595bdaa3); got != want {
		t.Errorf("hash %#x, want %#x", got, want)
	}
}

func TestThreadsNeverChangeAResult(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	steps, rounds := 600, 5
	if testing.Short() {
		steps, rounds = 60, 1
	}
	want := hashes(pile(t, 300, 1), steps)
	for round := range rounds {
		for _, threads := range []int{2, 7} {
			// On few cores seven threads wait on each other, so only their first run is whole.
			length := steps
			if threads > 2*runtime.NumCPU() && round > 0 {
				length = 100
			}
			if !slices.Equal(hashes(pile(t, 300, threads), length), want[:length]) {
				t.Fatalf("%d threads give other bits", threads)
			}
		}
	}
	together([]*stage{pile(t, 300, 0), pile(t, 300, 0)}, func(s *stage) {
		if !slices.Equal(hashes(s, steps), want) {
			t.Error("a world stepped beside another gives other bits")
		}
	})
}

// A tray has more contacts than there are colours, and they reach into every thread's rows.
func TestThreadsAgreeWhereOneBodyTouchesEverything(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	run := func(threads int) []uint64 {
		s := newStage(t, &physics.WorldOptions{Threads: threads})
		s.add(box(20, 0.5, 20), options{Motion: physics.Kinematic, Position: vec(0, -0.5, 0), Velocity: vec(0.1, 0.2, 0)})
		tray := s.add(box(9, 0.1, 9), options{Position: vec(0, 0.1, 0)})
		for i := range 640 {
			at := vec(float64(i/10%8)*2-7, 0.7+float64(i%10), float64(i/80)*2-7)
			block := s.add(cube(1), options{Position: at, Restitution: 0.2, Velocity: vec(0, -1, 0)})
			if i%10 == 0 {
				s.join(physics.Ball, tray, block, physics.JointOptions{Anchor: at, Collide: true})
			}
		}
		return hashes(s, 12)
	}
	want := run(1)
	for _, threads := range []int{2, 5} {
		if !slices.Equal(run(threads), want) {
			t.Errorf("%d threads give other bits", threads)
		}
	}
}

func throughBytes(s *stage, saved *physics.Snapshot) *physics.Snapshot {
	s.t.Helper()
	data, err := saved.MarshalBinary()
	s.ok(err)
	read, err := physics.UnmarshalSnapshot(data, nil)
	s.ok(err)
	return read
}

func TestARestoredWorldNeverDrifts(t *testing.T) {
	end, saves := 900, []int{0, 45, 500}
	if testing.Short() {
		end, saves = 70, []int{45}
	}
	s := pile(t, 300, 1)
	var want []uint64
	var saved []*physics.Snapshot
	for _, step := range saves {
		want = append(want, hashes(s, step-len(want))...)
		saved = append(saved, s.Save(nil))
	}
	want = append(want, hashes(s, end-len(want))...)
	for i, step := range saves {
		for name, c := range map[string]struct {
			into *stage
			from *physics.Snapshot
		}{"the same world": {s, saved[i]}, "a fresh one": {newStage(t, nil), saved[i]}, "bytes": {newStage(t, nil), throughBytes(s, saved[i])}} {
			s.ok(c.into.Restore(c.from))
			if !slices.Equal(hashes(c.into, end-step), want[step:]) {
				t.Errorf("step %d, restored into %s, drifts", step, name)
			}
		}
	}
}

// meddle makes a random change that depends only on the seed and the world's state.
func meddle(s *stage, seed uint64) {
	random := rand.New(rand.NewPCG(seed, s.Steps()))
	bodies := slices.Collect(s.Bodies())[1:]
	a, b := bodies[random.IntN(len(bodies))], bodies[random.IntN(len(bodies))]
	spot := vec(random.NormFloat64(), 1+3*random.Float64(), random.NormFloat64())
	// Some of these are refused, which must change nothing either.
	switch o := a.Options(); random.IntN(40) {
	case 0, 1:
		s.add(cube(0.5), options{Position: spot, Asleep: random.IntN(3) == 0, Sensor: random.IntN(5) == 0})
	case 2:
		s.ok(s.Remove(a))
	case 3:
		s.ok(a.SetPose(geom.Pose{Position: spot}))
	case 4:
		s.ok(a.SetShape(ball(0.3)))
	case 5:
		s.ok(a.ApplyForce(spot.Scale(1000)))
	case 6:
		s.ok(s.Ignore(a, b, true))
	case 7:
		_, _ = s.Join(physics.JointKind(random.IntN(6)), a, b, &jointOptions{Anchor: a.CenterOfMass(), AnchorB: b.CenterOfMass(), Axis: spot, BreakForce: 2e4})
	case 8:
		o.Motion, o.Velocity, o.AngularVelocity = physics.Motion(random.IntN(3)), geom.Vec3{}, geom.Vec3{}
		_ = a.Update(&o)
	case 9:
		_ = a.SetVelocity(spot)
	case 10:
		s.ok(s.Explode(spot, 2, 100, nil))
	}
}

func TestRollbackThroughEveryKindOfChange(t *testing.T) {
	seeds := uint64(4)
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		s, late := pile(t, 30, 1), newStage(t, nil)
		for range 8 {
			play := func(s *stage) ([]string, uint64) {
				var told []string
				for range 40 {
					told = append(told, story(s, dt)...)
					meddle(s, seed)
				}
				return told, s.Hash()
			}
			saved := s.Save(nil)
			events, hash := play(s)
			s.ok(s.Restore(saved))
			s.ok(late.Restore(throughBytes(s, saved)))
			for name, again := range map[string]*stage{"rolled back": s, "joined late": late} {
				if gotEvents, got := play(again); got != hash || !slices.Equal(gotEvents, events) {
					t.Fatalf("seed %d, from step %d: a world that %s differs (hash the same: %v)", seed, saved.Steps(), name, got == hash)
				}
			}
		}
	}
}

func TestIdsRewindButHandlesDoNot(t *testing.T) {
	s := newStage(t, nil)
	kept := s.add(cube(1), options{})
	s.ok(s.Remove(s.add(cube(1), options{})))
	saved := s.Save(nil)
	undone := s.add(cube(1), options{})
	s.ok(s.Remove(kept))
	s.ok(s.Restore(saved))
	redone, fresh := s.add(ball(1), options{}), newStage(t, nil)
	s.ok(fresh.Restore(throughBytes(s, saved)))
	if redone.ID() != undone.ID() || fresh.add(ball(1), options{}).ID() != undone.ID() {
		t.Errorf("the next id is %v, want %v", redone.ID(), undone.ID())
	}
	if undone.Valid() || !kept.Valid() {
		t.Errorf("valid: the undone body %v, the revived one %v", undone.Valid(), kept.Valid())
	}
}

type egg struct{}

func (egg) Support(dir geom.Vec3) geom.Vec3 { return dir.Scale(0.5) }

func TestUnusableSnapshotsAreRefused(t *testing.T) {
	s := newStage(t, &physics.WorldOptions{Tag: 1})
	s.floor()
	s.add(shape.Must(shape.Custom(egg{}, "egg")), options{Position: yAxis})
	s.run(1)
	data, err := s.Save(nil).MarshalBinary()
	s.ok(err)
	known := &physics.SnapshotOptions{Shapes: map[string]shape.Supporter{"egg": egg{}}}
	saved, err := physics.UnmarshalSnapshot(data, known)
	s.ok(err)
	damaged := bytes.Clone(data)
	damaged[len(data)/2] ^= 1

	other := newStage(t, nil)
	other.floor()
	before := other.Hash()
	for want, err := range map[string]error{
		"egg":                  second(physics.UnmarshalSnapshot(data, nil)),
		"damaged":              second(physics.UnmarshalSnapshot(damaged, known)),
		"cut short":            second(physics.UnmarshalSnapshot(data[:len(data)-1], known)),
		"not a scree snapshot": second(physics.UnmarshalSnapshot(nil, known)),
		"another world":        other.Restore(saved),
		"empty":                other.Restore(&physics.Snapshot{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if other.Hash() != before {
		t.Error("a refused snapshot changed the world")
	}
}

// The checksum is mended, so that the changes reach the decoder.
func FuzzUnmarshalSnapshot(f *testing.F) {
	s := newStage(f, nil)
	s.floor()
	a, b := s.add(cube(1), options{Position: vec(0, 0.5, 0)}), s.add(ball(0.5), options{Position: vec(0, 1.5, 0)})
	s.join(physics.Hinge, a, b, jointOptions{Axis: xAxis, Collide: true})
	s.fix(cube(1), options{Sensor: true})
	s.run(0.1)
	data, err := s.Save(nil).MarshalBinary()
	s.ok(err)
	f.Add(data[:len(data)-8])
	f.Fuzz(func(t *testing.T, data []byte) {
		saved, err := physics.UnmarshalSnapshot(binary.LittleEndian.AppendUint64(bytes.Clone(data), crc64.Checksum(data, crc64.MakeTable(crc64.ECMA))), nil)
		w := physics.NewWorld(nil)
		if err != nil || w.Restore(saved) != nil {
			return
		}
		for range 5 {
			_ = w.Step(dt) // an overflow is reported, and is no fault
		}
		for b := range w.Bodies() {
			if !b.CenterOfMass().Add(b.Velocity()).IsFinite() || w.Remove(b) != nil {
				t.Fatalf("%+v", b.Options())
			}
		}
	})
}

func TestAWarmStepAllocatesNothing(t *testing.T) {
	for _, threads := range []int{1, 2} {
		s := pile(t, 150, threads)
		s.run(0.5)
		// Once these steps have been taken, every buffer is as large as they need.
		saved := s.Save(nil)
		allocations := allocs.Warm(func() {
			s.ok(s.Restore(saved))
			for range 150 {
				if s.Step(dt) != nil {
					t.Fail()
				}
			}
		})
		if allocations != 0 {
			t.Errorf("%v allocations on %d threads", allocations, threads)
		}
	}
}
