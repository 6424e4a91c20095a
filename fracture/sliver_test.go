package fracture_test

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
)

func TestFacesThatRoundingPartsLeaveNoSlivers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		turn := geom.QuatFromRotationVector(vec(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()))
		cube := func(x float64) []*fracture.Solid {
			var corners []geom.Vec3
			for i := range 8 {
				corners = append(corners, turn.Rotate(vec(x+float64(i&1*2), float64(i&2), float64(i&4/2))))
			}
			return []*fracture.Solid{must(fracture.FromHull(must(hull.New(corners, nil))))}
		}
		volume := 0.0
		for _, piece := range fracture.Subtract(cube(0), cube(1)) {
			if volume += piece.Volume(); !piece.Mesh().Closed() || piece.Volume() <= 0 {
				t.Fatalf("a piece has the volume %g and %d triangles", piece.Volume(), len(piece.Mesh().Triangles))
			}
		}
		wantNear(t, "the volume", volume, 4)
	}
}

func TestAWireFarAwayIsNoSliver(t *testing.T) {
	wire := must(fracture.FromBox(geom.Box{Min: vec(1e6, 0, 0), Max: vec(1e6+1, 0.001, 0.001)}))
	if _, ok := wire.Intersect(wire); !ok {
		t.Error("it shares nothing with itself")
	}
}
