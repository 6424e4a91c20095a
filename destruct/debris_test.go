package destruct_test

import (
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

func crateOnATable(t *testing.T, debris destruct.Debris) (w *physics.World, table, crate physics.Body) {
	w = earth()
	table = ground(w, vec(-9, -1, -9), vec(9, 0, 9))
	return w, table, breakable(t, w, box(0.4, 0.1, 0.4), physics.BodyOptions{Position: vec(0, 0.1, 0)}, destruct.Options{Pieces: 4, Debris: debris})
}

func TestDebrisExpiresAndIsAccountedFor(t *testing.T) {
	for size, expires := range map[float64]bool{0: true, 0.05: false} {
		w, _, crate := crateOnATable(t, destruct.Debris{Lifetime: 0.5, Size: size})
		client, _, _ := crateOnATable(t, destruct.Debris{})
		follow(t, w, client)
		mass := crate.Mass()
		must(destruct.Shatter(crate, geom.Vec3{}))
		early, due := run(t, w, 29), run(t, w, 1)
		if len(early) > 0 || w.BodyCount() == 1 != expires {
			t.Errorf("size %g: %d went early, and %d bodies are left", size, len(early), w.BodyCount())
		}
		wantNear(t, "the mass", totalsOf(w, due...).mass, mass, 1e-9)
		wantTwins(t, w, client)
	}
}

func TestDebrisFreezesAndThawsWhenItsGroundGoes(t *testing.T) {
	w, table, crate := crateOnATable(t, destruct.Debris{Freeze: true})
	client, ownTable, _ := crateOnATable(t, destruct.Debris{})
	follow(t, w, client)
	fragments := must(destruct.Shatter(crate, geom.Vec3{})).Fragments
	if events := run(t, w, 180); len(events) != len(fragments) {
		t.Errorf("there are %d events for %d fragments", len(events), len(fragments))
	}
	for _, b := range fragments {
		if twin, _ := client.Body(b.ID()); b.Motion() != physics.Static || twin.Pose().Position != b.Pose().Position {
			t.Errorf("a fragment is %v at %v, and its twin at %v", b.Motion(), b.Pose().Position, twin.Pose().Position)
		}
	}
	if w.Remove(table) != nil || client.Remove(ownTable) != nil {
		t.Fatal("the table stays")
	}
	run(t, w, 30)
	wantNear(t, "the mass that fell", fallenMass(w, -0.5), 128, 1e-6)
	wantTwins(t, w, client)
}

func TestLevelOnlyDebrisIsInNothingsWay(t *testing.T) {
	w, _, crate := crateOnATable(t, destruct.Debris{LevelOnly: true})
	fragments := must(destruct.Shatter(crate, geom.Vec3{})).Fragments
	lid := must(w.Add(box(1, 0.05, 1), &physics.BodyOptions{Position: vec(0, 0.3, 0)}))
	run(t, w, 40)
	wantNear(t, "the lid's height", lid.CenterOfMass().Y, 0.05, 1e-3)
	wantNear(t, "the height of a fragment", fragments[0].Bounds().Min.Y, 0, 1e-3)
}

func TestAStoreyThatBreaksAsItLandsDoesNotBounce(t *testing.T) {
	w := earth()
	ground(w, vec(-20, -1, -20), vec(20, 0, 20))
	body := physics.BodyOptions{Density: density, Position: vec(0, 1.6, 0), Velocity: vec(0, -7.7, 0), Rotation: geom.QuatFromRotationVector(vec(0.01, 0, 0.005))}
	storey := breakable(t, w, box(4, 1.5, 3), body, destruct.Options{Impulse: 2e4, Radius: 0.8})
	cuts := 0
	for range 40 {
		if cuts += len(run(t, w, 1)); storey.Bounds().Min.Y > 0.15 || storey.Bounds().Min.Y < -0.03 {
			t.Fatalf("at step %d its underside is at %g", w.Steps(), storey.Bounds().Min.Y)
		}
	}
	if cuts == 0 {
		t.Error("it did not break")
	}
}
