package physics_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
)

func dropRagdoll(t *testing.T, seed uint64) {
	s := newStage(t, nil)
	s.floor()
	testworlds.Ragdoll(s.World, geom.Pose{Position: vec(0, 3, 0), Rotation: randomTurn(rand.New(rand.NewPCG(seed, 3)))})
	gap := 0.0
	s.runPassive(60, 10, 0.005*s.energy(), func() { gap = max(gap, s.widestJoint()) })
	below(t, "the widest joint", gap, 0.01)
	s.wantAsleep()
}

func TestRagdollsDroppedAnyWayUpHoldTogetherAndSleep(t *testing.T) {
	for seed := range uint64(10) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { dropRagdoll(t, seed) })
	}
}
