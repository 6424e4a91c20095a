package levelio_test

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

const (
	dt      = 1.0 / 60
	gravity = 9.81
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.6g, want %.6g within %.3g", what, got, want, tolerance)
	}
}

func nearVec(t *testing.T, what string, got, want geom.Vec3, tolerance float64) {
	t.Helper()
	if !(got.Dist(want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %.3g", what, got, want, tolerance)
	}
}

// A stage is a level in a world.
type stage struct {
	*physics.World
	*level.Added
	level *level.Level
}

func staged(l *level.Level) stage {
	w := physics.NewWorld(nil)
	return stage{w, must(l.AddTo(w, nil)), l}
}

func (s stage) body(name string) physics.Body {
	body, ok := s.FindBody(name)
	if !ok {
		panic("there is no body " + name)
	}
	return body
}

func (s stage) at(name string) geom.Vec3 { return s.body(name).Pose().Position }

func (s stage) run(seconds float64, each ...func()) {
	for range int(math.Round(seconds / dt)) {
		must(0, s.Step(dt))
		for _, f := range each {
			f()
		}
	}
}

// document returns glTF with the members in text, and two meshes: a cube of side 1, and a tetrahedron on the unit axes.
func document(text string) []byte { return must(documentOf(text)) }

func documentOf(text string) ([]byte, error) {
	var b gltf.Builder
	b.AddMesh("cube", must(must(shape.Box(vec(0.5, 0.5, 0.5))).Tessellate(0)), nil)
	b.AddMesh("corner", &mesh.Mesh{
		Vertices: []geom.Vec3{{}, vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)}, Triangles: [][3]int32{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}},
	}, nil)
	var file bytes.Buffer
	must(0, b.WriteJSON(&file))
	members := map[string]json.RawMessage{}
	must(0, json.Unmarshal(file.Bytes(), &members))
	delete(members, "scenes")
	if err := json.Unmarshal([]byte("{"+text+"}"), &members); err != nil {
		return nil, err
	}
	return json.Marshal(members)
}

func parsed(text string) stage {
	return staged(must(levelio.Parse(context.Background(), document(text), &levelio.Options{Looks: true})))
}
