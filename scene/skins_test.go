package scene_test

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/scene"
)

func withPerson(t *testing.T) *scene.Options {
	var file bytes.Buffer
	check(t, puppets.Write(&file, puppets.Person()))
	return &scene.Options{FS: fstest.MapFS{"man.glb": {Data: file.Bytes()}}}
}

func TestARagdollInASceneMovesAsOneAddedDirectly(t *testing.T) {
	doll, err := rig.NewRagdoll(t.Context(), puppets.Person(), &rig.RagdollOptions{MaxVertices: 8, MinShare: new(0.02)})
	check(t, err)
	at, turn := geom.Vec3{X: 2}, geom.Quat{X: 0.6, W: 0.8}
	var d scene.Description
	check(t, d.AddRagdoll(doll, &scene.AddRagdollOptions{File: "man.glb", Position: at, Rotation: turn}))
	if err := d.AddRagdoll(doll, nil); err == nil || len(d.Bodies) != len(doll.Parts) {
		t.Errorf("adding it again under the same names gives %v", err)
	}
	s, err := scene.New(t.Context(), &d, withPerson(t))
	check(t, err)
	described, err := s.NewWorld()
	check(t, err)
	direct := physics.NewWorld(nil)
	figure, err := doll.Add(direct, &rig.AddOptions{Position: at, Rotation: turn})
	check(t, err)
	for _, w := range []*physics.World{described, direct} {
		head, _ := w.FindBody("head")
		check(t, head.SetVelocity(geom.Vec3{X: 9}))
		for range 10 {
			check(t, w.Step(1.0/60))
		}
	}
	skin := s.Skins(described)[0]
	got := skin.AppendMatrices(nil)
	for bone, want := range figure.Skin().AppendMatrices(nil) {
		i, err := skin.Model().FindBone(doll.Model.Bones[bone].Name)
		check(t, err)
		if point := (geom.Vec3{X: 1, Y: 1, Z: 1}); got[i].Apply(point).Dist(want.Apply(point)) > 1e-4 {
			t.Errorf("bone %d is at %v, not %v", i, got[i].Offset, want.Offset)
		}
	}
}

func skinScene(skin string) []byte {
	return []byte(`{"shapes": {"ball": {"type": "sphere", "radius": 1}},
		"bodies": [{"name": "ball", "shape": "ball", "position": [5, 5, 5], "rotation": [0, 0, 1, 0], "velocity": [0, 0, 60], "gravityScale": 0}],
		"skins": [{` + skin + `}]}`)
}

func TestASkinIsPlacedAndThenFollowsItsBodies(t *testing.T) {
	text := skinScene(`"file": "man.glb", "scale": 2, "position": [1, 0, 0], "rotation": [0, 1, 0, 0], "bones": {"thigh.L": "ball"}`)
	s, err := scene.Parse(t.Context(), text, withPerson(t))
	check(t, err)
	w, err := s.NewWorld()
	check(t, err)
	check(t, w.Step(1.0/60))
	skin := s.Skins(w)[0]
	bones := skin.AppendMatrices(nil)
	for name, want := range map[string]geom.Vec3{"hips": {X: 1, Y: 1.9}, "shin.L": {X: 0.76, Y: 1, Z: 0.98}} {
		if bone, _ := skin.Model().FindBone(name); bones[bone].Offset.Dist(want) > 1e-6 {
			t.Errorf("%s is at %v, not %v", name, bones[bone].Offset, want)
		}
	}
	check(t, w.Remove(skin.Bodies()[0]))
	if left := s.Skins(w); len(left) > 0 {
		t.Errorf("%d skins have no body", len(left))
	}
}

func TestBadSkinsAreRefused(t *testing.T) {
	options := withPerson(t)
	for skin, want := range map[string]string{
		`"file": "absent.glb", "bones": {"hips": "ball"}`:                                      "skins[0].file",
		`"file": "man.glb", "bones": {"hipps": "ball"}`:                                        `"hips"`,
		`"file": "man.glb", "bones": {"hips": "bal"}`:                                          `"ball"`,
		`"file": "man.glb", "bones": {}`:                                                       "no bone is tied",
		`"file": "man.glb", "bones": {"hips": "ball"}, "scale": 1.7e308`:                       "not finite",
		`"file": "man.glb", "bones": {"hips": "ball"}, "aligned": true, "position": [1, 0, 0]`: "no position",
	} {
		_, err := scene.Parse(t.Context(), skinScene(skin), options)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "line 3") {
			t.Errorf("%s: the error is %v, and should say %s", skin, err, want)
		}
	}
}
