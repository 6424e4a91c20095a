package fracture_test

import (
	"math"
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

// noisyLattice returns the points of a turned cube, 4 to a side, each moved by about the noise.
func noisyLattice(random *rand.Rand, noise float64) (points []geom.Vec3) {
	normal := func() geom.Vec3 { return vec(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	turn := geom.QuatFromRotationVector(normal().Scale(float64(random.IntN(2))))
	for i := range 64 {
		points = append(points, turn.Rotate(vec(float64(i%4), float64(i/4%4), float64(i/16))).AddScaled(normal(), noise))
	}
	return points
}

func TestPiecesAreClosedWhateverTheNoiseInTheirFaces(t *testing.T) {
	for _, noise := range []float64{1e-14, 1e-13, 1e-12} {
		random, open := rand.New(rand.NewPCG(3, 4)), 0
		for seed := range uint64(100) {
			h := must(hull.New(noisyLattice(random, noise), nil))
			solid := must(fracture.FromHull(h))
			volume, closed := 0.0, solid.Mesh().Closed()
			for _, cell := range must(fracture.Shatter([]*fracture.Solid{solid}, &fracture.Options{Seed: seed})) {
				m := cell[0].Mesh()
				volume, closed = volume+m.Volume(), closed && m.Closed() && m.Welded(0).Closed()
			}
			if !closed || math.Abs(volume-h.Volume()) > 1e-9 {
				open++
			}
		}
		if open > 0 {
			t.Errorf("with a noise of %g, %d of 100 have an open piece or the wrong volume", noise, open)
		}
	}
}
