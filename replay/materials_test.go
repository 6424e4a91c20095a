package replay_test

import (
	"bytes"
	"testing"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/scene"
)

// paintedScene has a rigid body, a cloth and a jelly made from one tetrahedron, whose texture coordinates are its x and y.
func paintedScene(t *testing.T) *scene.Scene {
	s, err := scene.ReadFile(t.Context(), "scene.json", &scene.Options{FS: fstest.MapFS{
		"a.png": {Data: []byte("\x89PNG\r\n\x1a\n")},
		"a.mtl": {Data: []byte("newmtl paint\nKd 1 0 0\nmap_Kd a.png\n")},
		"a.obj": {Data: []byte("mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 0 1\n" +
			"f 1/1 3/3 2/2\nf 1/1 2/2 4/1\nf 1/1 4/1 3/3\nf 2/2 3/3 4/1\n")},
		"scene.json": {Data: []byte(`{"shapes": {"a": {"type": "hull", "file": "a.obj"}}, "bodies": [{"name": "rigid", "shape": "a"}], "soft": [
			{"type": "cloth", "name": "cloth", "file": "a.obj", "mass": 1, "stretch": 10},
			{"type": "lattice", "name": "jelly", "shape": "a", "spacing": 0.4, "mass": 1, "stretch": 10}]}`)},
	}})
	check(t, err)
	return s
}

func TestEveryKindOfBodyKeepsItsTextureEvenAfterAStoredSnapshot(t *testing.T) {
	s := paintedScene(t)
	world, err := s.NewWorld()
	check(t, err)
	stored, err := world.Save(nil).MarshalBinary()
	check(t, err)
	snapshot, err := physics.UnmarshalSnapshot(stored, nil)
	check(t, err)
	check(t, world.Restore(snapshot))
	file, err := meshio.Decode(bytes.NewReader(play(t, replay.NewRecorder(world, &replay.Options{Scene: s})).data))
	check(t, err)
	for _, name := range []string{"rigid", "cloth", "jelly"} {
		m, err := file.Mesh(name)
		if check(t, err); m.Materials[0].ColorMap == nil {
			t.Fatalf("%s has the material %+v", name, m.Materials[0])
		}
		for corner, uv := range m.TexCoords {
			if p := m.Vertices[m.Triangles[corner/3][corner%3]]; uv.Dist(geom.Vec2{X: p.X, Y: p.Y}) > 1e-5 {
				t.Fatalf("%s has %v at %v", name, uv, p)
			}
		}
	}
}
