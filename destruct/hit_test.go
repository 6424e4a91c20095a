package destruct_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func throw(w *physics.World, from, velocity geom.Vec3) physics.Body {
	return must(w.Add(ball(0.1), &physics.BodyOptions{Name: "rock", Mass: 20, Position: from, Velocity: velocity}))
}

func TestTheRockGoesOnLessTheImpulseThatBrokeThePane(t *testing.T) {
	for _, velocity := range []geom.Vec3{vec(0, 0, 10), vec(4, 0, 10), vec(0, 0, 200)} {
		w := weightless()
		pane := breakable(t, w, box(2, 2, 0.005), physics.BodyOptions{Name: "pane", Motion: physics.Static}, destruct.Options{Impulse: 40, Pieces: 20})
		rock := throw(w, velocity.Scale(-0.11), velocity)
		var events []destruct.Event
		for step := 0; step < 30 && events == nil; step++ {
			events = run(t, w, 1)
		}
		if len(events) != 1 || events[0].Parent != pane || events[0].By != rock || events[0].Point.Len() > 0.1 {
			t.Fatalf("at %v the events are %+v", velocity, events)
		}
		e := events[0]
		if velocity.Z < 100 {
			wantNear(t, "the rock's speed", rock.Velocity().Z, velocity.Z-2, 0.01)
		} else { // The shards in its way take more than that.
			wantNear(t, "the momentum of the rock and the shards", totalsOf(w).momentum.Z, 20*velocity.Z, 0.1)
		}
		speed := rock.Velocity().Z
		if len(e.Fragments) < 18 || len(e.Fragments) > 22 || volumeOf(pane) < 0.15 {
			t.Errorf("%d fragments, and %g m³ of the pane is left", len(e.Fragments), volumeOf(pane))
		}
		wantNear(t, "the volume", volumeOf(pane)+volumeOf(e.Fragments...)+e.Chips.Volume, 0.16, 1e-10)
		if run(t, w, 30); rock.CenterOfMass().Z < 2 || rock.Velocity().Z < 0.95*speed {
			t.Errorf("at %v the rock ends at %v", velocity, rock.CenterOfMass())
		}
	}
}

func TestGentleHitsAndRestingWeightBreakNothing(t *testing.T) {
	w := physics.NewWorld(nil)
	breakable(t, w, box(3, 0.05, 3), fixed, destruct.Options{Impulse: 100})
	must(w.Add(box(0.5, 0.5, 0.5), &physics.BodyOptions{Mass: 1e5, Position: vec(1, 0.55, 0)}))
	rock := throw(w, vec(-1, 0.3, 0), vec(0, -3, 0))
	if events := run(t, w, 90); len(events) > 0 || rock.CenterOfMass().Y < 0 {
		t.Errorf("the events are %+v, and the rock is at %v", events, rock.CenterOfMass())
	}
}

func TestAHitOnAFreeBodyKeepsMomentumAndAddsNoEnergy(t *testing.T) {
	energy := func(w *physics.World) (sum float64) {
		for b := range w.Bodies() {
			sum += b.KineticEnergy()
		}
		return sum
	}
	for _, backed := range []bool{false, true} {
		w := weightless()
		crate := breakable(t, w, box(0.3, 0.3, 0.3), physics.BodyOptions{Name: "crate", Mass: 30}, destruct.Options{Impulse: 50, Pieces: 12})
		if backed {
			must(w.Add(box(0.3, 0.3, 0.3), &physics.BodyOptions{Mass: 30, Position: vec(0, 0, 0.6)}))
		}
		throw(w, vec(0.1, 0.05, -0.5), vec(0, 0, 15))
		before, start := totalsOf(w), energy(w)
		var events []destruct.Event
		for step := 0; step < 30 && events == nil; step++ {
			events = run(t, w, 1)
		}
		if crate.Valid() || len(events[0].Fragments) != 12 {
			t.Fatalf("the event is %+v", events[0])
		}
		after := totalsOf(w, events...)
		wantNear(t, "the mass", after.mass, before.mass, 1e-9)
		wantNear(t, "the change in momentum", after.momentum.Dist(before.momentum), 0, 1e-6*before.momentum.Len())
		if energy(w) > start {
			t.Errorf("the energy rose from %g to %g", start, energy(w))
		}
	}
}

func TestFragmentsBreakAgainWithinTheirLimits(t *testing.T) {
	drop := func(o destruct.Options) (bodies, depth int) {
		w := physics.NewWorld(nil)
		testworlds.Floor(w)
		o.Impulse, o.Pieces = 1, 8
		breakable(t, w, box(0.5, 0.5, 0.5), physics.BodyOptions{Name: "crate", Position: vec(0, 0.6, 0), Velocity: vec(0, -10, 0)}, o)
		for _, e := range run(t, w, 30) {
			if len(e.Removed) > 0 {
				t.Error("a fragment that broke pushed out another")
			}
		}
		for b := range w.Bodies() {
			if depth = max(depth, strings.Count(b.Name(), "/")); b.CenterOfMass().Y < 0 && b.Motion() == physics.Dynamic {
				t.Errorf("%s is under the floor", b.Name())
			}
		}
		return w.BodyCount() - 1, depth
	}
	if bodies, depth := drop(destruct.Options{MaxFragments: 30}); bodies > 30 || bodies < 20 || depth < 2 {
		t.Errorf("on a budget of 30 there are %d fragments, of %d generations", bodies, depth)
	}
	if _, depth := drop(destruct.Options{MinSize: 0.3}); depth != 1 {
		t.Errorf("fragments under four times the least size broke into %d generations", depth)
	}
}

// window has a pane that rocks are about to hit, one after another, and a crate about to land.
func window(t testing.TB, threads int, impulse float64) (*physics.World, physics.Body) {
	w := physics.NewWorld(&physics.WorldOptions{Threads: threads})
	testworlds.Floor(w)
	pane := breakable(t, w, box(1, 1, 0.01), physics.BodyOptions{Name: "pane", Motion: physics.Static, Position: vec(0, 1, 0)},
		destruct.Options{Impulse: impulse, Pieces: 8, MaxFragments: 24, Anchors: []geom.Box{{Min: vec(-1, -1, -1), Max: vec(1, -1, 1)}}})
	breakable(t, w, box(0.2, 0.2, 0.2), physics.BodyOptions{Name: "crate", Position: vec(3, 1, 0), Velocity: vec(0, -4, 0)}, destruct.Options{Impulse: 3 * impulse, Pieces: 6})
	for i, target := range []geom.Vec3{vec(-0.5, 1.5, 0), vec(0.5, 1.4, 0), vec(0, 1, 0), vec(0.6, 1, 0)} {
		throw(w, target.With(2, -1-float64(1.5*float64(i))), vec(0, 0, 20))
	}
	return w, pane
}

func TestThreadsDoNotChangeWhatBreaks(t *testing.T) {
	one, _ := window(t, 1, 30)
	three, _ := window(t, 3, 30)
	if cuts := len(run(t, one, 30)); cuts < 5 || cuts != len(run(t, three, 30)) || one.Hash() != three.Hash() {
		t.Errorf("after %d cuts the hashes are %#x and %#x", cuts, one.Hash(), three.Hash())
	}
}

func TestCutsGiveTheSameBits(t *testing.T) {
	w, r := weightless(), rand.New(rand.NewPCG(4, 4))
	for _, half := range []geom.Vec3{vec(2, 2, 0.02), vec(1, 1, 1)} {
		body := breakable(t, w, box(half.X, half.Y, half.Z), physics.BodyOptions{Velocity: half, AngularVelocity: half}, destruct.Options{Radius: 0.4})
		for range 8 {
			must(destruct.Shatter(body, within(r, half)))
			must(destruct.Carve(body, ball(0.2), geom.Pose{Position: within(r, half), Rotation: anyTurn(r)}, &destruct.CarveOptions{Pieces: 4}))
		}
	}
	if got, want := w.Hash(), uint64(0x8704ece0c888df08); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}

func TestRollbackAcrossAShatterIsExact(t *testing.T) {
	const steps = 30
	w, _ := window(t, 1, 30)
	var hashes []uint64
	var saved []*physics.Snapshot
	for range steps {
		saved = append(saved, w.Save(nil))
		run(t, w, 1)
		hashes = append(hashes, w.Hash())
	}
	for from := 0; from < steps; from += steps / rounds(10) {
		stored := must(physics.UnmarshalSnapshot(must(saved[from].MarshalBinary()), nil))
		for name, test := range map[string]struct {
			world    *physics.World
			snapshot *physics.Snapshot
		}{"the same world": {w, saved[from]}, "a fresh world": {weightless(), saved[from]}, "bytes": {weightless(), stored}} {
			if err := test.world.Restore(test.snapshot); err != nil {
				t.Fatal(err)
			}
			for step := from; step < steps; step++ {
				if run(t, test.world, 1); test.world.Hash() != hashes[step] {
					t.Fatalf("restored to step %d in %s, it differs at step %d", from, name, step)
				}
			}
		}
	}
}

func sent(cut destruct.Cut) (received destruct.Cut, size int) {
	data := must(cut.MarshalBinary())
	if err := received.UnmarshalBinary(data); err != nil {
		panic(err)
	}
	return received, len(data)
}

func TestAnotherMachineReplaysCutsToTheSameBits(t *testing.T) {
	server, pane := window(t, 1, 30)
	client, _ := window(t, 1, 0)
	replay := func(e destruct.Event, mostBytes int) {
		cut, size := sent(e.Cut)
		if size > mostBytes+8*len(e.Removed) {
			t.Errorf("a cut takes %d bytes", size)
		}
		twins := must(destruct.Replay(client, cut)).Fragments
		if len(twins) != len(e.Fragments) {
			t.Fatalf("%d fragments, want %d", len(twins), len(e.Fragments))
		}
		for i, b := range e.Fragments {
			if twin := twins[i]; b.Valid() && (b.ID() != twin.ID() || b.Name() != twin.Name() || b.Mass() != twin.Mass() ||
				!reflect.DeepEqual(must(b.Shape().Tessellate(0)), must(twin.Shape().Tessellate(0)))) {
				t.Errorf("%s differs from its twin", b.Name())
			}
		}
	}
	var last destruct.Event
	for range 30 {
		for _, last = range run(t, server, 1) {
			replay(last, 90)
		}
	}
	last = must(destruct.Carve(pane, box(0.1, 0.1, 1), geom.Pose{Position: vec(-0.7, 0.3, 0), Rotation: geom.QuatFromRotationVector(vec(0.1, 0.2, 0.3))}, &destruct.CarveOptions{Pieces: 3}))
	replay(last, 170)
	if _, err := destruct.Replay(client, last.Cut); err == nil || !strings.Contains(err.Error(), "comes after") {
		t.Errorf("replaying a cut twice gives %v", err)
	}
}

func TestDamagedCutsAreRefusedOrHarmless(t *testing.T) {
	fresh := func() (*physics.World, physics.Body) {
		w := weightless()
		return w, breakable(t, w, box(1, 1, 1), fixed, destruct.Options{Radius: 0.5})
	}
	_, hit := fresh()
	_, carved := fresh()
	r := rand.New(rand.NewPCG(5, 5))
	for _, e := range []destruct.Event{must(destruct.Shatter(hit, vec(1, 0, 0))), must(destruct.Carve(carved, box(0.3, 0.3, 2), geom.Pose{Rotation: anyTurn(r)}, &destruct.CarveOptions{Pieces: 4}))} {
		data := must(e.Cut.MarshalBinary())
		for end := range data {
			if new(destruct.Cut).UnmarshalBinary(data[:end]) == nil {
				t.Errorf("%d of %d bytes were read as a cut", end, len(data))
			}
		}
		for range rounds(500) {
			damaged := slices.Clone(data)
			damaged[r.IntN(len(data))] = byte(r.Uint32())
			var cut destruct.Cut
			if cut.UnmarshalBinary(damaged) != nil {
				continue
			}
			w, body := fresh()
			e, _ := destruct.Replay(w, cut)
			wantNear(t, "the volume", volumeOf(body)+volumeOf(e.Fragments...)+e.Chips.Volume, 8, 1e-8)
		}
	}
}

// Rocks of every size, speed and heading, at walls from glass to brick.
func TestRocksGetThroughWhatTheyBreak(t *testing.T) {
	for seed := range rounds(40) {
		r, w := rand.New(rand.NewPCG(uint64(seed), 6)), physics.NewWorld(&physics.WorldOptions{Threads: 1})
		size, thickness, radius := 0.4+float64(2*r.Float64()), []float64{0.002, 0.01, 0.025, 0.05}[seed%4], 0.08+float64(0.2*r.Float64())
		frame := geom.Pose{Rotation: anyTurn(r)}
		pane := breakable(t, w, box(size, size, thickness), physics.BodyOptions{Motion: physics.Static, Rotation: frame.Rotation}, destruct.Options{Impulse: 20, Pieces: 4 + r.IntN(30)})
		velocity := within(r, vec(0.4, 0.4, 0)).With(2, 1).Scale(12 + float64(60*r.Float64()))
		s := []*shape.Shape{ball(radius), box(0.6*radius, 0.5*radius, 0.7*radius)}[r.IntN(2)]
		rock := must(w.Add(s, &physics.BodyOptions{
			Density: 7000, Rotation: anyTurn(r), Position: frame.Apply(within(r, vec(0.1, 0.1, 0)).AddScaled(velocity, -0.06)), Velocity: frame.Apply(velocity),
		}))
		events := run(t, w, 30)
		if len(events) == 0 || events[0].Parent != pane || frame.ApplyInverse(rock.CenterOfMass()).Z < 1 {
			t.Errorf("seed %d: after %d cuts the rock is at %v from the pane", seed, len(events), frame.ApplyInverse(rock.CenterOfMass()))
		}
		for _, e := range events {
			for _, shard := range e.Fragments {
				if shard.Valid() && world.Of(w).Ignored.Has(world.Of(w).Bodies.SlotOf(uint64(shard.ID())), world.Of(w).Bodies.SlotOf(uint64(rock.ID()))) {
					t.Fatalf("seed %d: a shard still lets the rock through", seed)
				}
			}
		}
	}
}

func TestShardsDoNotStayInTheirHole(t *testing.T) {
	for seed := range uint64(rounds(5)) {
		w := physics.NewWorld(nil)
		breakable(t, w, box(2, 2, 0.012), physics.BodyOptions{Motion: physics.Static, Density: 2500}, destruct.Options{Impulse: 10, Pieces: 36, Radius: 0.55, Seed: seed})
		must(w.Add(ball(0.08), &physics.BodyOptions{Density: 2700, Position: vec(0, 0, -1), Velocity: vec(0, 0, 15)}))
		for _, shard := range run(t, w, 90)[0].Fragments {
			if shard.Valid() && shard.CenterOfMass().Y > -2 {
				t.Errorf("seed %d: a shard of %.2f kg is still at %v", seed, shard.Mass(), shard.CenterOfMass())
			}
		}
	}
}

func TestARockOnlyCratersAThickBlock(t *testing.T) {
	for seed := range uint64(rounds(5)) {
		w := physics.NewWorld(nil)
		block := breakable(t, w, box(2, 2, 2), fixed, destruct.Options{Impulse: 50, Pieces: 12, Seed: seed})
		throw(w, vec(0, 0, -3), vec(0, 0, 40))
		if events := run(t, w, 40); len(events) == 0 || volumeOf(block) < 63 {
			t.Errorf("seed %d: after %d cuts %g m³ is left", seed, len(events), volumeOf(block))
		}
	}
}

func TestAStepWithoutHitsAllocatesNothing(t *testing.T) {
	w := weightless()
	breakable(t, w, box(1, 1, 1), physics.BodyOptions{Velocity: vec(1, 0, 0)}, destruct.Options{Impulse: 1})
	run(t, w, 10)
	if allocations := allocs.Warm(func() { _ = w.Step(dt) }); allocations > 0 {
		t.Errorf("a step allocates %d times", allocations)
	}
}
