package replay_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
)

// The file has half a second of a cube of 7 kg that falls from 5 m, with its physics. It is never written again.
func TestAStoredReplayPlaysAndLoadsAsALevel(t *testing.T) {
	const name, end = "testdata/fall.glb", 5 - 9.81/8
	file, err := meshio.Open(name)
	check(t, err)
	tree, err := file.Tree()
	check(t, err)
	pose := tree.Rest()
	tree.Clips[0].Sample(pose, 0.5)
	if y := tree.World(pose)[tree.Find("cube")[0]].Offset.Y; math.Abs(y-end) > 1e-5 {
		t.Errorf("it is played to a height of %v", y)
	}
	w := physics.NewWorld(nil)
	_, err = levelio.Load(t.Context(), w, name)
	for range 30 {
		check(t, err)
		err = w.Step(1.0 / 60)
	}
	if cube, _ := w.FindBody("cube"); cube.Mass() != 7 || math.Abs(cube.Pose().Position.Y-end) > 1e-5 {
		t.Errorf("it is simulated to %v, with %v kg", cube.Pose().Position, cube.Mass())
	}
}
