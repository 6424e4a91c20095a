package world_test

import (
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
)

func TestASnapshotOpensWithoutItsCaches(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(w *physics.World, steps int) {
		for range steps {
			check(w.Step(1.0 / 60))
		}
	}
	for _, steps := range []int{10, 300} { // awake, and asleep
		old, fresh := physics.NewWorld(nil), physics.NewWorld(nil)
		testworlds.Pyramid(old, 4)
		testworlds.Ragdoll(old, geom.Pose{Position: geom.Vec3{X: 9, Y: 9}})
		run(old, steps)
		data, err := world.AsOfAnotherSolver(world.Of(old))
		check(err)
		saved, err := physics.UnmarshalSnapshot(data, nil)
		check(err)
		check(fresh.Restore(saved))
		if world.DurablyDiffer(world.Of(old), world.Of(fresh)) || len(fresh.AppendContacts(nil)) != 0 {
			t.Fatalf("after %d steps: the state differs, or the caches were kept", steps)
		}
		run(old, 20)
		run(fresh, 20)
		for b := range old.Bodies() {
			if twin, _ := fresh.Body(b.ID()); twin.CenterOfMass().Dist(b.CenterOfMass()) > 0.005 {
				t.Errorf("after %d steps: %v has gone to %v", steps, b.CenterOfMass(), twin.CenterOfMass())
			}
		}
	}
}
