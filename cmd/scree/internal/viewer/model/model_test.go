package model

import (
	"cmp"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// ell is an L of volume 5, whose hull has 7.
func ell(t *testing.T) *mesh.Mesh {
	m, err := mesh.Extrude([]geom.Vec2{{}, {X: 3}, {X: 3, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 3}, {Y: 3}}, nil, 0.5)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// settle returns the picture once the work in the background has ended.
func settle(s *Stage) (*stage.Picture, error) {
	for {
		var p stage.Picture
		_, err := s.Advance(0)
		if err = cmp.Or(err, s.Draw(&p), s.failure); err != nil || p.Busy == "" {
			return &p, err
		}
		time.Sleep(time.Millisecond)
	}
}

func open(t *testing.T, name string, m *mesh.Mesh, show Show) *Stage {
	t.Helper()
	s, err := OfMesh(t.Context(), name, m, show)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func expect(t *testing.T, s *Stage, group, name, want string) {
	t.Helper()
	p, err := settle(s)
	if err != nil {
		t.Fatal(err)
	}
	if got := p.Figure(group, name); got != want {
		t.Errorf("%s, %s: got %q, want %q", group, name, got, want)
	}
}

func TestMeasuresAndResults(t *testing.T) {
	s := open(t, "ell.stl", ell(t), ShowAlone)
	expect(t, s, "Model", "Volume", "5 m³")
	expect(t, s, "Model", "Faults", "none")
	expect(t, s, "At 1000 kg/m³", "Centre", "1.1, 0, 1.1 m")
	if upright := s.subject.arrows[2].Unit(); upright.Dist(geom.Vec3{Y: 1}) > 1e-9 {
		t.Errorf("the axis of the greatest moment is %v", upright)
	}

	for _, c := range []struct {
		show   Show
		name   string
		volume float64
	}{{ShowHull, "ell-hull", 7}, {ShowParts, "ell-parts", 5}, {ShowRepaired, "ell-repair", 5}, {ShowPieces, "ell-pieces", 5}, {ShowAlone, "ell", 5}} {
		s.show.Set(float64(c.show))
		if _, err := settle(s); err != nil {
			t.Fatal(err)
		}
		for _, format := range s.View().Formats {
			file, err := s.Export(format.Name)
			path := filepath.Join(t.TempDir(), file.Name)
			if err == nil {
				_, err = file.Write(t.Context(), path)
			}
			if err != nil {
				t.Fatal(err)
			}
			if _, err := meshio.FormatOf(path); err != nil || strings.HasPrefix(format.Name, "GLB ") {
				continue // Package cli compares these with the command's.
			}
			m, err := meshio.ReadFile(path)
			if err != nil || file.Name != c.name+"."+strings.ToLower(format.Name) || math.Abs(m.Volume()-c.volume) > 0.05 {
				t.Errorf("%s as %s: %s, %v", c.name, format.Name, file.Name, err)
			}
		}
	}
	if _, err := s.Export("obj/../x"); err == nil {
		t.Error("an unknown format was written")
	}
}

func TestBudgetsBind(t *testing.T) {
	s := open(t, "ell", ell(t), ShowHull)
	expect(t, s, "Hull", "Error", "0 m (0.00%)")
	stage.Settings{"At most": "5"}.Apply(s.Controls())
	expect(t, s, "Hull", "Vertices", "5")
	stage.Settings{"Limit": "Planes"}.Apply(s.Controls())
	expect(t, s, "Hull", "Planes", "5")

	s.show.Set(float64(ShowParts))
	expect(t, s, "Collider", "Parts", "2")
	stage.Settings{"Most parts": "1"}.Apply(s.Controls())
	expect(t, s, "Collider", "Tolerance", "not reached")
}

func TestMarksEveryBadEdge(t *testing.T) {
	m := ell(t)
	if edges := badEdges(m); len(edges) != 0 {
		t.Errorf("a closed mesh has %v", edges)
	}
	last := &m.Triangles[len(m.Triangles)-1]
	last[0], last[1] = last[1], last[0]
	if edges := badEdges(m); len(edges) != 3 {
		t.Errorf("a flipped face has %v", edges)
	}
	m.Triangles = m.Triangles[:len(m.Triangles)-1]
	if edges := badEdges(m); len(edges) != 3 {
		t.Errorf("a hole has %v", edges)
	}
	s := open(t, "open", m, ShowAlone)
	expect(t, s, "Faults", "Hole", "1")
	expect(t, s, "Model", "Volume", "about 5 m³")
}

func TestAModelWithNoVolumeSaysSoAndLivesOn(t *testing.T) {
	s := open(t, "flat.obj", &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 1}, {Y: 1}}}, ShowAlone)
	for _, show := range []Show{ShowHull, ShowParts, ShowRepaired, ShowPieces} {
		s.show.Set(float64(show))
		if _, err := settle(s); err == nil || !strings.HasPrefix(err.Error(), "flat.obj: ") {
			t.Errorf("show %d: %v", show, err)
		}
	}
	s.show.Set(float64(ShowAlone))
	expect(t, s, "Model", "Points", "3")
}
