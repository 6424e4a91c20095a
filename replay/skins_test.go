package replay_test

import (
	"bytes"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/scene"
)

func TestAViewerSeesTheSkinInPlaceOfItsBodies(t *testing.T) {
	var file bytes.Buffer
	check(t, puppets.Write(&file, puppets.Person()))
	doll, err := rig.NewRagdoll(t.Context(), puppets.Person(), &rig.RagdollOptions{MaxVertices: 8, MinShare: new(0.02)})
	check(t, err)
	var d scene.Description
	for i, name := range []string{"a/", "b/"} {
		options := &scene.AddRagdollOptions{Prefix: name, File: "man.glb", Position: geom.Vec3{X: 1e5 * float64(i)}, Rotation: geom.Quat{X: 0.6, W: 0.8}}
		check(t, d.AddRagdoll(doll, options))
	}
	s, err := scene.New(t.Context(), &d, &scene.Options{FS: fstest.MapFS{"man.glb": {Data: file.Bytes()}}})
	check(t, err)
	f := newFilm(t)
	f.World, err = s.NewWorld()
	check(t, err)
	skins := s.Skins(f.World)
	for _, skin := range skins {
		check(t, skin.Bodies()[3].SetVelocity(geom.Vec3{X: 9}))
	}
	f.recorder = replay.NewRecorder(f.World, &replay.Options{Scene: s})
	end := f.roll(20)
	want := [][]geom.Vec3{skins[0].AppendVertices(nil), skins[1].AppendVertices(nil)}
	for _, body := range skins[0].Bodies() {
		check(t, f.Remove(body))
	}
	after := f.roll(1)

	p := play(t, f.recorder)
	if len(p.Meshes) != 1 || len(p.Skins) != 2 || len(p.Materials) != 4 || p.Materials[1].Name != "shirt" {
		t.Fatalf("%d meshes, %d skins and the materials %v", len(p.Meshes), len(p.Skins), p.Materials)
	}
	model := skins[0].Model()
	for i, skin := range p.Skins {
		for v := 0; v < len(model.Mesh.Vertices); v += 97 {
			var got geom.Vec3
			in := model.Influences[v]
			for k, bone := range in.Bones {
				at := p.place(skin.Joints[bone], model.Mesh.Vertices[v].Sub(model.Bones[bone].Rest.Offset), end)
				got = got.AddScaled(at.Sub(want[i][v]), float64(in.Weights[k]))
			}
			if got.Len() > 1e-5 {
				t.Fatalf("skin %d: vertex %d is off by %v", i, v, got)
			}
		}
		hips := skin.Joints[0]
		if hidden := p.place(hips, geom.Vec3{X: 1}, after) == p.place(hips, geom.Vec3{}, after); hidden != (i == 0) {
			t.Errorf("skin %d is hidden: %v", i, hidden)
		}
	}
}

// The file's own bind matrices must put the mesh where the first frame has it.
func TestAReplayReadsBackAsThePosedModel(t *testing.T) {
	f, model := newFilm(t), puppets.Person()
	body := f.add(cube, physics.BodyOptions{Position: geom.Vec3{X: 3}, Rotation: geom.Quat{Y: 0.6, W: 0.8}})
	skin, err := rig.NewSkin(model, map[string]rig.Binding{"chest": {Body: body, Rest: geom.Pose{Position: geom.Vec3{Y: 1}}}})
	check(t, err)
	var file bytes.Buffer
	check(t, replay.NewRecorder(f.World, &replay.Options{Skins: []*rig.Skin{skin}}).Write(&file))
	read, err := rig.Read(&file)
	check(t, err)
	want := skin.AppendVertices(nil)
	for v := 0; v < len(want); v += 97 {
		if !slices.ContainsFunc(read.Mesh.Vertices, func(p geom.Vec3) bool { return p.Dist(want[v]) < 1e-5 }) {
			t.Fatalf("no vertex is at %v", want[v])
		}
	}
	if len(read.Mesh.Triangles) != len(model.Mesh.Triangles) || read.Bones[3].Name != "neck" || read.Bones[3].Parent != 2 {
		t.Errorf("%d triangles, and the fourth bone is %+v", len(read.Mesh.Triangles), read.Bones[3])
	}
}
