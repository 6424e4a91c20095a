package replay_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/scene"
	"github.com/scree3d/scree/shape"
)

func TestACutHouseKeepsItsTexturesEvenAfterAStoredSnapshot(t *testing.T) {
	s, err := scene.ReadFile(t.Context(), "../examples/scenes/cottage.json", nil)
	check(t, err)
	world, err := s.NewWorld()
	check(t, err)
	for range 20 {
		check(t, world.Step(s.Timestep()))
	}
	stored, err := world.Save(nil).MarshalBinary()
	check(t, err)
	snapshot, err := physics.UnmarshalSnapshot(stored, nil)
	check(t, err)
	for range 2 {
		file, err := meshio.Decode(bytes.NewReader(play(t, replay.NewRecorder(world, &replay.Options{Scene: s})).data))
		check(t, err)
		for _, name := range []string{"cottage", "cottage/0"} {
			m, err := file.Mesh(name)
			check(t, err)
			for _, material := range []string{"bricks", destruct.Interior} {
				if !slices.ContainsFunc(m.Materials, func(m mesh.Material) bool { return m.Name == material && m.ColorMap != nil }) {
					t.Errorf("%s has no texture of %s", name, material)
				}
			}
		}
		check(t, world.Restore(snapshot))
	}
}

func TestAHoleStoresOnlyWhatItChanges(t *testing.T) {
	world := physics.NewWorld(nil)
	wall, err := world.Add(shape.Must(shape.Box(geom.Vec3{X: 8, Y: 4, Z: 0.1})), &physics.BodyOptions{Name: "wall", Motion: physics.Static})
	check(t, err)
	check(t, destruct.Add(wall, nil))
	drill := func(i int) {
		at := geom.Pose{Position: geom.Vec3{X: float64(i%15 - 7), Y: float64(i/15 - 3)}}
		_, err := destruct.Carve(wall, shape.Must(shape.Sphere(0.2)), at, &destruct.CarveOptions{Discard: true})
		check(t, err)
	}
	for i := range 60 {
		drill(i)
	}
	recorder := replay.NewRecorder(world, nil)
	drill(60)
	check(t, recorder.Capture(1))
	p := play(t, recorder)
	before, after := p.primitives(p.only("wall", 0)), p.primitives(p.only("wall", 1))
	fresh := slices.DeleteFunc(slices.Clone(after), func(a gltf.Primitive) bool {
		return slices.ContainsFunc(before, func(b gltf.Primitive) bool { return *a.Indices == *b.Indices })
	})
	if len(fresh) == 0 || len(fresh) > len(after)/3 {
		t.Errorf("%d of %d primitives are new", len(fresh), len(after))
	}
	if outer, inner := p.colorOf(after[0]), p.colorOf(after[1]); !(inner[0] < outer[0]) {
		t.Errorf("the wall is %v, and its holes are %v", outer, inner)
	}
}
