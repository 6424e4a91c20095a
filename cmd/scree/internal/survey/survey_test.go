package survey

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

var tetrahedron = &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 1}, {Y: 2}, {Z: 3}}, Triangles: [][3]int32{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}}

func TestCopiesAddUpToWhatTheyWouldMake(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	vector := func() geom.Vec3 {
		return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
	}
	open := tetrahedron.Subset([]int32{0, 1, 2})
	for _, surface := range []*mesh.Mesh{tetrahedron, open} {
		var instances []model.Instance
		for i := range 40 {
			a := geom.Affine{Linear: geom.Mat3{X: vector(), Y: vector(), Z: vector()}, Offset: geom.Vec3{X: 100 * float64(max(i, 3))}}
			if i%2 == 0 || surface == open { // The cap over a hole is the same only under a similarity.
				a.Linear = geom.QuatFromRotationVector(vector()).Mat3().Scale(2)
			}
			if i < 4 { // These cross each other.
				a.Offset = a.Offset.Sub(a.Linear.MulVec(geom.Vec3{X: 0.2, Y: 0.5, Z: 0.7}))
			}
			instances = append(instances, model.Instance{Surface: surface, Transform: a})
		}
		got, err := Instances(instances, 7)
		meshes, _ := model.Expand(instances)
		whole := mesh.Join(meshes...)
		want := Mesh(whole, whole.Diagnose(), 7)
		counts := func(r Result) (byKind map[mesh.ProblemKind]int) {
			byKind = map[mesh.ProblemKind]int{"vertices": r.Vertices, "triangles": r.Triangles, "components": r.Components}
			for _, p := range r.Problems {
				byKind[p.Kind] = p.Count
			}
			return byKind
		}
		if err != nil || !maps.Equal(counts(got), counts(want)) || got.Closed != want.Closed || got.Exact != want.Exact || got.Bounds != want.Bounds {
			t.Errorf("got %v (%v), want %v", counts(got), err, counts(want))
		}
		for i, pair := range [][2]float64{
			{got.Area, want.Area}, {got.Mass.Mass, want.Mass.Mass}, {got.Mass.Center.X, want.Mass.Center.X},
			{got.Mass.Inertia.X.X, want.Mass.Inertia.X.X}, {got.Mass.Inertia.Y.Z, want.Mass.Inertia.Y.Z},
			{geom.EnclosingSphere(got.Points).Radius, geom.EnclosingSphere(want.Points).Radius},
		} {
			if math.Abs(pair[0]/pair[1]-1) > 1e-7 {
				t.Errorf("measure %d is %v, want %v", i, pair[0], pair[1])
			}
		}
	}
}

func TestTooManyCopiesToCheckAreNotCalledExact(t *testing.T) {
	instances := slices.Repeat([]model.Instance{{Surface: tetrahedron, Transform: geom.IdentityAffine()}}, 70_000)
	got, err := Instances(instances, 1)
	if err != nil || !IsWorthSharing(instances) || got.Exact || got.Problems[0].Kind != Unchecked || math.Abs(got.Mass.Volume-70_000) > 1e-6 {
		t.Errorf("got %+v (%v)", got, err)
	}
}
