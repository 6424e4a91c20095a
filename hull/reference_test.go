package hull_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/meshio"
)

func TestRealModelsMatchIndependentVolumes(t *testing.T) {
	text, err := os.ReadFile(testfiles.Path(t, "reference.json"))
	if err != nil {
		t.Fatal(err)
	}
	var reference struct {
		Files map[string]struct {
			Triangles int
			Hull      *struct{ Volume float64 }
		}
	}
	if err := json.Unmarshal(text, &reference); err != nil {
		t.Fatal(err)
	}
	for name, want := range reference.Files {
		if want.Triangles == 0 {
			continue
		}
		m, err := meshio.ReadFile(testfiles.Path(t, name))
		if err != nil {
			t.Error(err)
			continue
		}
		tolerance := 1e-9
		if strings.HasPrefix(name, "gltf") || strings.HasSuffix(name, ".ply") {
			tolerance = 1e-6 // a reader may round these to 32 bits or not
		}
		h, err := hull.New(m.Vertices, nil)
		if (err != nil) != (want.Hull == nil) {
			t.Errorf("%s: error %v, want hull %v", name, err, want.Hull)
		} else if err == nil && !near(h.Volume(), want.Hull.Volume, tolerance) {
			t.Errorf("%s: volume %v, want %v", name, h.Volume(), want.Hull.Volume)
		}
		if err == nil && len(h.Vertices) < 2000 {
			mustHull(t, h.Vertices, &hull.Options{Flatness: 1e-4})
		}
	}
}
