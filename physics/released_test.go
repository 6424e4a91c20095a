package physics_test

import (
	"os"
	"testing"

	"github.com/scree3d/scree/physics"
)

// The files in testdata were stored by a release. They are never written again.
func TestWhatAReleaseStoredStillOpens(t *testing.T) {
	read := func(base *physics.Snapshot, name string) *physics.Snapshot {
		return must(physics.UnmarshalDelta(base, must(os.ReadFile("testdata/"+name)), nil))
	}
	later, s := read(read(nil, "v3-start.snapshot"), "v1-later.delta"), newStage(t, nil)
	same(t, "the delta and the whole", later, read(nil, "v3-later.snapshot"))
	s.ok(s.Restore(later))
	crate, _ := s.Body(500)
	shard, _ := s.Body(physics.BodyID(500).Child(1, 2))
	gears, _ := s.Joint(70)
	if leader, _ := gears.Coupled(); s.Steps() != 30 || s.BodyCount() != 5 || crate.Name() != "crate" || shard.Name() != "shard" || leader.Name() != "axle" {
		t.Errorf("%d bodies at step %d", s.BodyCount(), s.Steps())
	}
	if next := s.add(ball(1), options{Position: vec(0, 50, 0), Local: true}); next.ID() != 1<<52+2 || string(s.AppendGameState(nil)) != "red 2, blue 1, and ten minutes to go" {
		t.Errorf("the next local id is %d, and the game's state %q", next.ID(), s.AppendGameState(nil))
	}
	s.run(1)
	near(t, "the crate's height", crate.Pose().Position.Y, 0.5, 1e-3)
}
