package destruct_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
	"github.com/scree3d/scree/shape"
)

// houseParts returns the bodies of the example house, in a world that is never stepped.
func houseParts(t testing.TB) []physics.Body {
	w := must(must(scene.ReadFile(t.Context(), "../examples/scenes/house.json", nil)).NewWorld())
	return slices.DeleteFunc(slices.Collect(w.Bodies()), func(b physics.Body) bool { return !destruct.Breakable(b) })
}

// addHouse builds a copy of its many bodies, or one body of concrete.
func addHouse(t testing.TB, w *physics.World, parts []physics.Body, site geom.Vec3, oneBody bool) {
	var children []shape.Child
	for _, part := range parts {
		if children = append(children, shape.Child{Shape: part.Shape(), Pose: part.Pose()}); !oneBody {
			body := part.Options()
			body.ID, body.Position = 0, body.Position.Add(site)
			o, _ := destruct.OptionsOf(part)
			breakable(t, w, part.Shape(), body, o)
		}
	}
	if oneBody {
		body := physics.BodyOptions{Name: "house", Motion: physics.Static, Position: site, Density: 2000}
		breakable(t, w, shape.Must(shape.Compound(children)), body, destruct.Options{Strength: destruct.Concrete()})
	}
}

func withHouse(t testing.TB, parts []physics.Body, oneBody bool) *physics.World {
	w := earth()
	ground(w, vec(-50, -1, -50), vec(50, 0, 50))
	addHouse(t, w, parts, geom.Vec3{}, oneBody)
	return w
}

// cutColumns takes out the columns of the front row that stand at some places.
func cutColumns(w *physics.World, places ...float64) {
	for _, x := range places {
		for _, b := range w.AppendInBox(nil, geom.BoxOf(vec(x, 1, 2.8)), nil) {
			must(destruct.Carve(b, box(0.3, 1.3, 0.3), at(x, 1.4, 2.8), discard))
		}
	}
}

// account adds up the mass and the energy of the breakable bodies, static or not.
func account(w *physics.World) (mass, energy, top float64) {
	for b := range w.Bodies() {
		if destruct.Breakable(b) {
			own := b.Shape().MassProperties(b.Options().Density)
			mass, top = mass+own.Mass, max(top, b.Bounds().Max.Y)
			energy += b.KineticEnergy() + own.Mass*gravity*b.Pose().Apply(own.Center).Y
		}
	}
	return mass, energy, top
}

func bothHouses(t *testing.T, test func(t *testing.T, build func() *physics.World)) {
	parts := houseParts(t)
	for name, oneBody := range map[string]bool{"many bodies": false, "one body": true} {
		t.Run(name, func(t *testing.T) { test(t, func() *physics.World { return withHouse(t, parts, oneBody) }) })
	}
}

func TestAHouseStandsWithoutOneColumnAndFallsWithoutThree(t *testing.T) {
	bothHouses(t, func(t *testing.T, build func() *physics.World) {
		w := build()
		whole, _, height := account(w)
		var lost float64
		destruct.Listen(w, func(e destruct.Event) { lost += e.Chips.Mass + e.RemovedMass })
		if events := run(t, w, 3600); len(events) > 0 {
			t.Fatalf("as it stands, it fails at %v", events[0].Point)
		}
		if allocations := allocs.Warm(func() { _ = w.Step(dt) }); allocations > 0 {
			t.Errorf("a step allocates %d times", allocations)
		}
		if cutColumns(w, 0); len(run(t, w, 600)) > 0 {
			t.Fatal("it fails without one column")
		}
		cutColumns(w, -3.8, 3.8)
		_, start, _ := account(w)
		carved := lost
		least, gained := start, 0.0
		for range 180 {
			run(t, w, 1)
			mass, energy, _ := account(w)
			wantNear(t, "the mass", mass+lost, whole, 1e-9*whole)
			least = min(least, energy)
			gained = max(gained, energy-least)
			for b := range w.Bodies() {
				if b.Velocity().LenSq() > 2*2*gravity*height {
					t.Fatalf("at step %d, %s of %.3g kg has the speed %g", w.Steps(), b.Name(), b.Mass(), b.Velocity().Len())
				}
			}
		}
		// What lands sinks in a little, and is lifted out again.
		if t.Logf("it gained at most %.2g of its energy, and %.2g of its mass became chips", gained/start, (lost-carved)/whole); gained > 0.01*start {
			t.Error("that is too much energy")
		}
		if _, energy, top := account(w); top > height-1 || energy > 0.7*start || lost-carved > 0.02*whole {
			t.Errorf("it has %.2f of its energy, has lost %.3f of its mass, and is still %g m high", energy/start, lost/whole, top)
		}
	})
}

func TestAHouseDoesNotStandOnASliver(t *testing.T) {
	w := earth()
	ground(w, vec(-50, -1, -50), vec(50, 0, 50))
	block := built(t, w, vec(-2, 0, -2), vec(2, 3, 2), destruct.Options{Strength: destruct.Concrete()})
	for _, side := range []geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		must(destruct.Carve(block, box(2.5, 0.25, 2.5), geom.Pose{Position: side.Scale(2.51).With(1, 0.5)}, discard))
	}
	if run(t, w, 40); fallenMass(w, 1.5) < 0.9*density*16*2.25 {
		t.Errorf("86 t stand on 2 x 2 cm: only %g kg fell", fallenMass(w, 1.5))
	}
}

func TestARollbackAcrossACollapseIsExact(t *testing.T) {
	const steps = 60
	bothHouses(t, func(t *testing.T, build func() *physics.World) {
		w := build()
		run(t, w, 3)
		cutColumns(w, -3.8, 0, 3.8)
		var hashes []uint64
		var saved []*physics.Snapshot
		cuts := 0
		for range steps {
			saved = append(saved, w.Save(nil))
			cuts += len(run(t, w, 1))
			hashes = append(hashes, w.Hash())
		}
		if cuts < 3 {
			t.Fatalf("there are only %d cuts", cuts)
		}
		for _, from := range []int{0, 3, 40} {
			snapshot, into := saved[from], w
			if from != 0 {
				snapshot, into = must(physics.UnmarshalSnapshot(must(snapshot.MarshalBinary()), nil)), earth()
			}
			if err := into.Restore(snapshot); err != nil {
				t.Fatal(err)
			}
			for step := from; step < steps; step++ {
				for b := range into.Bodies() { // which must change nothing
					if step%7 == 0 {
						destruct.AppendLoads(nil, b)
					}
				}
				if run(t, into, 1); into.Hash() != hashes[step] {
					t.Fatalf("restored to step %d, it differs at step %d", from, step)
				}
			}
		}
	})
}

func wantTwins(t *testing.T, server, client *physics.World) {
	t.Helper()
	if server.BodyCount() != client.BodyCount() {
		t.Errorf("the server has %d bodies, and the client %d", server.BodyCount(), client.BodyCount())
	}
	for b := range server.Bodies() {
		if twin, ok := client.Body(b.ID()); !ok || twin.Name() != b.Name() || twin.Motion() != b.Motion() || !reflect.DeepEqual(twin.MassProperties(), b.MassProperties()) {
			t.Fatalf("%s has no twin", b.Name())
		}
	}
}

// follow has a replica replay every cut of a server, from its bytes.
func follow(t *testing.T, server, client *physics.World) {
	destruct.SetReplica(client, true)
	destruct.Listen(server, func(e destruct.Event) {
		cut, _ := sent(e.Cut)
		if twin, err := destruct.Replay(client, cut); err != nil || twin.Cause != e.Cause {
			t.Fatalf("a cut by %v gives one by %v, and the error %v", e.Cause, twin.Cause, err)
		}
	})
}

func TestAClientFollowsACollapseFromTheCutsAlone(t *testing.T) {
	bothHouses(t, func(t *testing.T, build func() *physics.World) {
		server, client := build(), build()
		follow(t, server, client)
		if run(t, client, 5); client.BodyCount() != server.BodyCount() {
			t.Fatal("the client broke by itself")
		}
		must(destruct.Explode(server, vec(0, 4, 0), &destruct.Blast{Radius: 5, Impulse: 2000}))
		cutColumns(server, -3.8, 0, 3.8)
		if run(t, server, 90); server.BodyCount() < 30 {
			t.Errorf("there are only %d bodies", server.BodyCount())
		}
		wantTwins(t, server, client)
	})
}

func TestACutForTheWrongBodyIsRefused(t *testing.T) {
	build := func() (*physics.World, physics.Body, physics.Body) {
		w := weightless()
		return w, breakable(t, w, box(1, 1, 1), physics.BodyOptions{}, destruct.Options{Pieces: 12}),
			breakable(t, w, box(1, 1, 1), physics.BodyOptions{Position: vec(5, 0, 0)}, destruct.Options{Radius: 0.5})
	}
	server, crate, wall := build()
	client, _, ownWall := build()
	// The client has predicted a grenade that the server never had.
	must(destruct.Shatter(ownWall, vec(4, 0, 0)))
	e := must(destruct.Shatter(crate, vec(1, 0, 0)))
	must(destruct.Replay(client, e.Cut))
	for _, fragment := range e.Fragments {
		twin, _ := client.Body(fragment.ID())
		if !reflect.DeepEqual(twin.MassProperties(), fragment.MassProperties()) {
			t.Fatal("a fragment's id names another on the client")
		}
		must(destruct.Replay(client, must(destruct.Shatter(fragment, geom.Vec3{})).Cut))
	}

	first := must(destruct.Shatter(wall, vec(6, 0, 0)))
	wrong := []destruct.Event{first, must(destruct.Shatter(wall, vec(5, 1, 0))), must(destruct.Shatter(first.Fragments[0], geom.Vec3{}))}
	other := breakable(t, server, box(1, 1, 1), physics.BodyOptions{ID: 99}, destruct.Options{})
	breakable(t, client, box(1, 1, 2), physics.BodyOptions{ID: 99}, destruct.Options{})
	hash := client.Hash()
	for i, e := range append(wrong, must(destruct.Shatter(other, geom.Vec3{}))) {
		if _, err := destruct.Replay(client, e.Cut); !errors.Is(err, destruct.ErrWrongBody) || client.Hash() != hash {
			t.Errorf("cut %d gives the error %v", i, err)
		}
	}
}

// addBrickWall lays a wall of bricks in running bond, as many bodies or one.
func addBrickWall(t testing.TB, w *physics.World, columns, rows int, oneBody bool) {
	ground(w, vec(-50, -1, -50), vec(50, 0, 50))
	brick, o := box(0.2, 0.1, 0.1), destruct.Options{Strength: destruct.Brick()}
	var children []shape.Child
	for i := range columns * rows {
		row := i / columns
		pose := at(0.4*float64(i%columns-columns/2)+0.2*float64(row%2), 0.1+0.2*float64(row), 0)
		if children = append(children, shape.Child{Shape: brick, Pose: pose}); !oneBody {
			breakable(t, w, brick, physics.BodyOptions{Motion: physics.Static, Position: pose.Position, Density: 1900}, o)
		}
	}
	if oneBody {
		breakable(t, w, shape.Must(shape.Compound(children)), physics.BodyOptions{Motion: physics.Static, Density: 1900}, o)
	}
}

func carveAll(w *physics.World, half, center geom.Vec3) {
	for _, b := range w.AppendInBox(nil, geom.Box{Min: center.Sub(half), Max: center.Add(half)}, &physics.Filter{Accept: destruct.Breakable}) {
		must(destruct.Carve(b, box(half.X, half.Y, half.Z), geom.Pose{Position: center}, discard))
	}
}

func TestALargeStructureBearsItsWeightAndRollsBack(t *testing.T) {
	for _, oneBody := range []bool{false, true} {
		w := earth()
		addBrickWall(t, w, 30, 24, oneBody)
		run(t, w, 3)
		carveAll(w, vec(0.5, 0.5, 1), vec(0.05, 0.45, 0))
		saved := must(w.Save(nil).MarshalBinary())
		if len(run(t, w, 3)) > 0 {
			t.Fatal("a small door brings it down")
		}
		var borne float64
		for b := range w.Bodies() {
			for _, load := range destruct.AppendLoads(nil, b) {
				if !load.Other.Valid() {
					borne += load.Force.Y
				}
			}
		}
		mass, _, _ := account(w)
		wantNear(t, "the share of its weight that the ground bears", borne/(mass*gravity), 1, 0.01)
		twin := earth()
		if err := twin.Restore(must(physics.UnmarshalSnapshot(saved, nil))); err != nil {
			t.Fatal(err)
		}
		if run(t, twin, 3); twin.Hash() != w.Hash() {
			t.Error("it differs after a rollback")
		}
		// All but one end is undercut, so that it must tip.
		if carveAll(w, vec(6, 0.15, 1), vec(1.5, 0.1, 0)); !slices.ContainsFunc(slices.Repeat([]int{1}, 90), func(steps int) bool {
			run(t, w, steps)
			return totalsOf(w).mass > mass/2
		}) {
			t.Errorf("one body %v: only %g kg of %g came loose", oneBody, totalsOf(w).mass, mass)
		}
	}
}
