package cli

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/internal/testkit/testfiles"
)

// measures are what inspect reports and other software can check.
type measures struct {
	Vertices, Triangles, Components int
	Closed, Exact                   bool
	Area, Volume, Mass              float64
	Bounds                          struct{ Min, Max [3]float64 }
	CenterOfMass                    [3]float64
	Inertia                         [3][3]float64
	Requires                        []string
}

func referenceMeasures(t *testing.T) map[string]measures {
	data, err := os.ReadFile(testfiles.Path(t, "reference.json"))
	var reference struct{ Files map[string]measures }
	if err == nil {
		err = json.Unmarshal(data, &reference)
	}
	if err != nil || len(reference.Files) == 0 {
		t.Fatalf("no reference values: %v", err)
	}
	return reference.Files
}

func measure(t *testing.T, args ...string) (m measures, message string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if run(t.Context(), append(args, "--json"), &stdout, &stderr) == exitDone {
		if err := json.Unmarshal(stdout.Bytes(), &m); err != nil {
			t.Fatal(err)
		}
	}
	return m, stderr.String()
}

func TestInspectAgreesWithOtherSoftware(t *testing.T) {
	for name, want := range referenceMeasures(t) {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && want.Triangles > 10_000 {
				t.Skip("the model is large")
			}
			got, message := measure(t, "inspect", testfiles.Path(t, name))
			if slices.Contains(want.Requires, "EXT_meshopt_compression") {
				return // Package meshio compares it with its plain twin.
			} else if len(want.Requires) > 0 {
				if !strings.Contains(message, want.Requires[0]) {
					t.Errorf("the message is %q", message)
				}
				return
			}
			if got.Vertices != want.Vertices || got.Triangles != want.Triangles || got.Components != want.Components || got.Closed != want.Closed {
				t.Fatalf("got %+v %s, want %+v", got, message, want)
			}
			tolerance := 1e-9
			if strings.HasPrefix(name, "gltf/") || name == "meshes/fuze.ply" {
				tolerance = 1e-6 // A reader may fairly round these to 32 bits or not.
			}
			check := func(what string, got, want, scale float64) {
				if !(math.Abs(got-want) <= tolerance*scale) {
					t.Errorf("%s is %v, want %v", what, got, want)
				}
			}
			check("area", got.Area, want.Area, want.Area)
			size := math.Sqrt(want.Area)
			for i := range 3 {
				check("least bound", got.Bounds.Min[i], want.Bounds.Min[i], size)
				check("greatest bound", got.Bounds.Max[i], want.Bounds.Max[i], size)
			}
			if !want.Closed {
				return
			}
			check("volume", got.Volume, want.Volume, want.Volume)
			check("mass", got.Mass, want.Mass, want.Mass)
			for i := range 3 {
				check("centre of mass", got.CenterOfMass[i], want.CenterOfMass[i], size)
				for k := range 3 {
					check("inertia", got.Inertia[i][k], want.Inertia[i][k], want.Inertia[i][i])
				}
			}
		})
	}
}

func TestRepairMakesASolidOfEveryOpenModel(t *testing.T) {
	for name, reference := range referenceMeasures(t) {
		if !strings.HasPrefix(name, "meshes/") || reference.Closed || reference.Triangles > 10_000 {
			continue
		}
		out := filepath.Join(t.TempDir(), "solid.obj")
		before, _ := measure(t, "inspect", testfiles.Path(t, name))
		_, message := measure(t, "repair", testfiles.Path(t, name), "-o", out)
		after, _ := measure(t, "inspect", out)
		tolerance := 0.03
		if before.Exact {
			tolerance = 1e-9
		}
		if !after.Exact || !(math.Abs(after.Volume-before.Volume) <= tolerance*after.Volume) {
			t.Errorf("%s: the volume went from %v to %v, exact %v %s", name, before.Volume, after.Volume, after.Exact, message)
		}
	}
}
