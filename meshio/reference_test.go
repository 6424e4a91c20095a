package meshio_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/meshio"
)

func TestFilesFromOtherProgramsAreRead(t *testing.T) {
	folder := testfiles.Path(t, "formats")
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		m, err := meshio.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			t.Error(err)
			continue
		}
		isBox := strings.HasPrefix(name, "cube") || strings.HasPrefix(name, "box") && name != "box_longline.obj" || name == "testmixed.obj"
		if isBox && (len(m.Triangles) != 12 || len(m.Vertices) != 8) || strings.HasPrefix(name, "point") != (len(m.Triangles) == 0) {
			t.Errorf("%s has %d vertices and %d triangles", name, len(m.Vertices), len(m.Triangles))
		}
		if err := m.Validate(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
