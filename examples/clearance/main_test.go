package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/shape"
)

// check follows a path past a box that is given in millimetres.
func check(t *testing.T, low, high geom.Vec3, rows string) (string, error) {
	t.Helper()
	corners, cell, path := geom.BoxOf(low, high).Corners(), filepath.Join(t.TempDir(), "box.stl"), filepath.Join(t.TempDir(), "path.csv")
	m, err := shape.Must(shape.Hull(corners[:])).Tessellate(0)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(meshio.WriteFile(cell, m), os.WriteFile(path, []byte("waist, shoulder\n"+rows), 0o666)); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = run(&out, "../robots/arm.urdf", cell, path, 0.001, 0.02)
	return out.String(), err
}

const sweep = "-1, 1.5707963\n1, 1.5707963\n"

// Held level, the arm reaches 0.74 m.
func TestTheLeastClearanceIsFoundBetweenWaypoints(t *testing.T) {
	out, err := check(t, geom.Vec3{X: 840, Y: -2000, Z: -2000}, geom.Vec3{X: 900, Y: 2000, Z: 2000}, sweep)
	if err != nil || !strings.HasPrefix(out, "move 1: 0.100 m between ") || !strings.Contains(out, "_finger") {
		t.Errorf("got %q and %v", out, err)
	}
}

func TestAWireIsHitUnlessTheArmRises(t *testing.T) {
	for rows, want := range map[string]error{sweep: errTooClose, "-1, 1.57\n-1, 0.5\n1, 0.5\n1, 1.57\n": nil} {
		if out, err := check(t, geom.Vec3{X: 600, Z: -2000}, geom.Vec3{X: 601, Y: 1, Z: 2000}, rows); !errors.Is(err, want) {
			t.Errorf("path %q: got %v after %q, want %v", rows, err, out, want)
		}
	}
}
