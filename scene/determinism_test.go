package scene_test

import (
	"bytes"
	"testing"

	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
)

// readYard reads a scene with every kind of joint, curved shapes, water and cloth.
func readYard(t *testing.T, threads int) *scene.Scene {
	t.Helper()
	s, err := scene.ReadFile(t.Context(), "testdata/yard.json", &scene.Options{Threads: threads})
	check(t, err)
	return s
}

func TestJointsCurvesAndClothGiveTheSameBits(t *testing.T) {
	const want uint64 = 0x210b64ef399a90e5
	s := readYard(t, 0)
	if got := advance(t, s, startWorld(t, s), 120).Hash(); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}

func TestThreadsDoNotChangeAScene(t *testing.T) {
	var hashes [3]uint64
	for i, threads := range []int{1, 2, 7} {
		s := readYard(t, threads)
		hashes[i] = advance(t, s, startWorld(t, s), 90).Hash()
	}
	if hashes[0] != hashes[1] || hashes[0] != hashes[2] {
		t.Errorf("1, 2 and 7 threads give %x", hashes)
	}
}

func TestAStoredStateResumesAsAnUnbrokenRun(t *testing.T) {
	const steps = 90
	s := readYard(t, 1)
	want := advance(t, s, startWorld(t, s), steps).Hash()
	var text bytes.Buffer
	check(t, s.Description().Write(&text))
	relaid := parse(t, text.String())
	for _, first := range []int{0, 1, 25, 61} {
		data, err := advance(t, s, startWorld(t, s), first).Save(nil).MarshalBinary()
		check(t, err)
		snapshot, err := physics.UnmarshalSnapshot(data, nil)
		check(t, err)
		world := startWorld(t, relaid)
		check(t, world.Restore(snapshot))
		if got := advance(t, relaid, world, steps-first).Hash(); got != want {
			t.Errorf("resumed at step %d, the hash is %x, want %x", first, got, want)
		}
	}
}

func TestAStateOfAnotherSceneIsRefused(t *testing.T) {
	one, other := parse(t, withCube(`"bodies": [{"shape": "cube"}]`)), parse(t, withCube(`"bodies": [{"shape": "cube", "friction": 0.5}]`))
	world := startWorld(t, other)
	before := world.Hash()
	if err := world.Restore(advance(t, one, startWorld(t, one), 3).Save(nil)); err == nil || world.Hash() != before {
		t.Errorf("the error is %v, and the hash went from %x to %x", err, before, world.Hash())
	}
}
