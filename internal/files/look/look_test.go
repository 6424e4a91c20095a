package look

import (
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/shape"
)

func TestACylinderIsSmoothRoundItsSideAndSharpAtItsRims(t *testing.T) {
	m, err := shape.Must(shape.Cylinder(1, 2)).Tessellate(0.01)
	if err != nil {
		t.Fatal(err)
	}
	for corner, normal := range Normals(m) {
		triangle := m.Triangles[corner/3]
		at := m.Vertices[triangle[corner%3]]
		want := geom.Vec3{X: at.X, Z: at.Z}
		if a, b, c := m.Vertices[triangle[0]], m.Vertices[triangle[1]], m.Vertices[triangle[2]]; a.Y == b.Y && b.Y == c.Y {
			want = geom.Vec3{Y: at.Y}
		}
		if angle := normal.Angle(want); !(angle < 0.06) {
			t.Fatalf("at %v the normal is %v, %v rad from the true one", at, normal, angle)
		}
	}
}
