package decompose_test

import (
	"os"
	"testing"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

func realModel(t testing.TB, name string) *mesh.Mesh {
	t.Helper()
	m, err := meshio.ReadFile(testfiles.Path(t, "meshes/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRealModelsAreCovered(t *testing.T) {
	files, err := os.ReadDir(testfiles.Path(t, "meshes"))
	if err != nil || testing.Short() {
		t.Skip("it takes seconds, and the models")
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			t.Parallel()
			m := realModel(t, file.Name())
			if r := mustDecompose(t, m, decompose.Options{MaxParts: 8}); r.Error > 0.15*m.Bounds().Size().Len() {
				t.Errorf("the error is %v", r.Error)
			}
		})
	}
}

func TestClosedModelsMeetTheToleranceOrUseEveryPart(t *testing.T) {
	for _, name := range []string{"fandisk.off", "blub.obj", "xarm-link3.stl", "fuze.ply"} {
		if r := mustDecompose(t, realModel(t, name), decompose.Options{MaxParts: 48}); !r.Reached && len(r.Parts) < 48 {
			t.Errorf("%s: stopped at %d parts, with an error of %v", name, len(r.Parts), r.Error)
		}
	}
}

func BenchmarkRealModels(b *testing.B) {
	for _, c := range []struct {
		name            string
		parts, vertices int
	}{
		{"spot.obj", 33, 92}, {"blub.obj", 11, 90}, {"fertility.off", 30, 138}, {"fandisk.off", 29, 64}, {"xarm-link3.stl", 9, 210},
		{"iiwa-link1.stl", 12, 955}, {"mug.obj", 23, 210}, {"panda-hand.obj", 22, 223}, {"teapot.obj", 10, 1012}, {"igea.ply", 32, 64},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := realModel(b, c.name)
			for b.Loop() {
				r, err := decompose.Mesh(b.Context(), m, &decompose.Options{Tolerance: new(0.0), MaxParts: c.parts, MaxVertices: c.vertices})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(100*r.Error/m.Bounds().Size().Len(), "%error")
			}
		})
	}
}
