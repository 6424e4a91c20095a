package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/model"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// onPage returns the sandbox's stage of a file, and its picture once it has done its work.
func onPage(t *testing.T, path string, settings stage.Settings) (*model.Stage, *stage.Picture) {
	t.Helper()
	m, err := workshop.Open(path, workshop.Reading{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := model.Open(t.Context(), m, model.Options{Settings: settings})
	for ; err == nil; time.Sleep(time.Millisecond) {
		var p stage.Picture
		if _, err = s.Advance(0); err == nil {
			err = s.Draw(&p)
		}
		if err == nil && p.Busy == "" && p.Fault == "" {
			return s, &p
		} else if p.Fault != "" {
			t.Fatal(p.Fault)
		}
	}
	t.Fatal(err)
	return nil, nil
}

// writeModels writes an L, two that overlap, and one whose every face is there from both sides.
func writeModels(t *testing.T) {
	t.Chdir(t.TempDir())
	ell, err := mesh.Extrude([]geom.Vec2{{}, {X: 3}, {X: 3, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 3}, {Y: 3}}, nil, 0.5)
	if err != nil {
		t.Fatal(err)
	}
	pair := []meshio.Part{{Name: "a", Mesh: ell}, {Name: "b", Mesh: ell.Transformed(geom.Pose{Position: geom.Vec3{X: 0.3, Y: 0.2, Z: 0.1}}.Affine())}}
	for name, parts := range map[string][]meshio.Part{"ell.obj": pair[:1], "pair.obj": pair, "pair.glb": pair, "twice.obj": {{Mesh: mesh.Join(ell, ell.Flipped())}}} {
		if err := meshio.WriteParts(name, parts); err != nil {
			t.Fatal(err)
		}
	}
}

func TestThePageWeighsAsInspectDoes(t *testing.T) {
	writeModels(t)
	for _, path := range []string{"ell.obj", "pair.glb", "twice.obj"} {
		var out bytes.Buffer
		var found struct{ Mass float64 }
		run(t.Context(), []string{"inspect", path, "--unit", "in", "--material", "aluminium", "--json"}, &out, io.Discard)
		if err := json.Unmarshal(out.Bytes(), &found); err != nil || found.Mass == 0 {
			t.Fatalf("%s: %v in %s", path, err, &out)
		}
		_, p := onPage(t, path, stage.Settings{"Unit": "in", "Material": "aluminium"})
		if got, want := strings.TrimPrefix(p.Figure("Model", "Mass"), "about "), stage.Number(found.Mass, "kg"); got != want {
			t.Errorf("%s weighs %s on the page, and %s by inspect", path, got, want)
		}
	}
}

func TestEachDownloadIsWhatItsCommandWrites(t *testing.T) {
	writeModels(t)
	for _, c := range []struct {
		path     string
		settings stage.Settings
	}{
		{"ell.obj", stage.Settings{"Show": "Hull", "At most": "7", "Enclose every point": "1", "Unit": "mm"}},
		{"ell.obj", stage.Settings{"Show": "Parts", "Up axis": "y", "Material": "steel", "Tolerance": "3"}},
		{"pair.glb", stage.Settings{"Show": "Parts", "Nodes and parts": "b", "Made of": "box", "Material": "other", "Density": "12"}},
		{"pair.obj", stage.Settings{"Show": "Repair", "Up axis": "z"}},
		{"pair.glb", stage.Settings{"Show": "Repair", "Up axis": "x", "Unit": "ft"}},
		{"pair.glb", stage.Settings{"Show": "Repair", "One solid of all the nodes": "1"}},
		{"ell.obj", stage.Settings{"Show": "Pieces", "Cells": "3", "Seed": "2", "Pattern": "radial"}},
	} {
		s, _ := onPage(t, c.path, c.settings)
		for _, format := range s.View().Formats {
			fromPage, fromCommand := t.TempDir(), t.TempDir()
			export, err := s.Export(format.Name)
			if err == nil {
				_, err = export.Write(t.Context(), filepath.Join(fromPage, export.Name))
			}
			args := strings.Fields(format.Command)[1:]
			args[len(args)-1] = filepath.Join(fromCommand, args[len(args)-1])
			var stderr strings.Builder
			if code := run(t.Context(), args, io.Discard, &stderr); err != nil || code != exitDone {
				t.Fatalf("%s: %v, %s", format.Command, err, &stderr)
			}
			if contentsOf(t, fromPage) != contentsOf(t, fromCommand) {
				t.Errorf("%s writes something else than the page", format.Command)
			}
		}
	}
}

func contentsOf(t *testing.T, folder string) (all string) {
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(folder, name))
			all += name + "\n" + string(data)
		}
		return err
	})
	if err != nil || all == "" {
		t.Fatalf("nothing was written: %v", err)
	}
	return all
}
