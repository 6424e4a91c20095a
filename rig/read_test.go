package rig_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/rig"
)

func textOf(b *gltf.Builder) []byte {
	var file bytes.Buffer
	check(b.WriteJSON(&file))
	return file.Bytes()
}

func TestBonesGetNamesOfTheirOwn(t *testing.T) {
	b := puppets.Build(column(0, 1, 2, 3, 4, 5))
	for i, name := range []string{"arm#2", "", "arm", "arm", "arm"} {
		b.Nodes[i].Name = name
	}
	var names []string
	for _, bone := range must(rig.Read(bytes.NewReader(textOf(b)))).Bones {
		names = append(names, bone.Name)
	}
	if !slices.Equal(names, []string{"arm#2", "node1", "arm", "arm#3", "arm#4"}) {
		t.Errorf("the names are %q", names)
	}
}

func TestAMeshOnABoneComesAlongAndSceneryDoesNot(t *testing.T) {
	b := puppets.Build(column(0, 1, 2))
	corner := b.AddMesh("", &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 1}, {Z: 1}}, Triangles: [][3]int32{{0, 1, 2}}}, nil)
	b.AddNode(gltf.Node{Name: "ground", Mesh: corner})
	hat := b.AddNode(gltf.Node{Name: "hat", Mesh: corner, Translation: []float64{0, 5, 0}})
	b.Nodes[1].Children = append(b.Nodes[1].Children, hat)
	m := must(rig.ReadFS(fstest.MapFS{"a/b.gltf": {Data: textOf(b)}}, "a/b.gltf"))
	at := slices.Index(m.Mesh.Vertices, geom.Vec3{Y: 6})
	if len(m.Mesh.Vertices) != 12+3 || at < 0 || m.Influences[at].Bones[0] != 1 || len(m.Bones) != 2 {
		t.Errorf("%d vertices and %d bones, with the hat at %d", len(m.Mesh.Vertices), len(m.Bones), at)
	}
}

func TestAModelWithNoSkinIsRefused(t *testing.T) {
	b := puppets.Build(column(0, 1, 2))
	b.Nodes[2].Skin = nil
	files := fstest.MapFS{"plain.gltf": {Data: textOf(b)}, "box.obj": {Data: []byte("v 0 0 0\n")}}
	for name := range files {
		if _, err := rig.ReadFS(files, name); !errors.Is(err, rig.ErrNoSkin) || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}

func TestRealFilesWithNoSolidSkinAreRefused(t *testing.T) {
	_, err := rig.ReadFile(testfiles.Path(t, "gltf/CesiumMilkTruck.glb"))
	checkRefusal(t, err, "no skin")
	_, err = rig.NewRagdoll(t.Context(), must(rig.ReadFile(testfiles.Path(t, "gltf/SimpleSkin.gltf"))), nil)
	checkRefusal(t, err, "flat")
}

// Whatever reads makes a ragdoll that steps, or is refused.
func FuzzRead(f *testing.F) {
	b := puppets.Build(column(0, 1, 3, 6))
	var binary bytes.Buffer
	check(b.WriteGLB(&binary))
	f.Add(textOf(b))
	f.Add(binary.Bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := rig.Read(bytes.NewReader(file))
		if err != nil {
			return
		}
		r, err := rig.NewRagdoll(t.Context(), m, &rig.RagdollOptions{Threads: 1})
		if err != nil {
			return
		}
		w := weightless()
		figure, err := r.Add(w, nil)
		if err != nil || w.Step(1.0/60) != nil {
			return
		}
		for _, p := range figure.Skin().AppendVertices(nil) {
			if !p.IsFinite() {
				t.Fatalf("a vertex is at %v", p)
			}
		}
	})
}
