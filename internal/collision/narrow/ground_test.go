package narrow

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
)

func rippled(x, z float64) float64 { return 0.3*x + 0.04*fmath.Sin(3*x)*fmath.Cos(2.5*z) }

func TestGroundGivesTheTrueGapWithNormalsOfItsOwn(t *testing.T) {
	rng, ground := rand.New(rand.NewPCG(7, 7)), terrain(50, 0.2, rippled)
	w, onGround := Workspace{Detailed: true}, 0
	for _, kind := range kinds[:6] {
		for round := range 60 {
			body, turn := kind.make(rng), randomTurn(rng)
			if round%2 == 0 { // nearly flat on the slope
				turn = geom.QuatFromRotationVector(randomVec(rng, -0.05, 0.05).Add(vec(0, 0, 0.29)))
			}
			frame, gap := frameAt(randomVec(rng, -3, 3), turn), between(rng, 0.0002, 0.015)
			frame.Position.Y = rippled(frame.Position.X, frame.Position.Z) + 0.8
			for range 8 {
				frame.Position.Y -= min(meshDistance(ground, body, frame), 0.3) - gap
			}
			patches := w.AppendPatches(nil, ground, body, frame, 0.02, nil)
			if !w.OnGround() {
				continue
			}
			onGround++
			if got, want := deepestOf(patches), meshDistance(ground, body, frame); math.Abs(got-want) > 0.02*want+5e-4*body.Size {
				t.Errorf("%s, round %d: the least gap is %g, want %g", kind.name, round, got, want)
			}
			for _, patch := range patches {
				if slope := patch.Normal.Scale(-1 / patch.Normal.Y); math.Abs(slope.X-0.3) > 0.121 || math.Abs(slope.Z) > 0.101 {
					t.Errorf("%s, round %d: the ground nowhere faces %v", kind.name, round, patch.Normal)
				}
			}
		}
	}
	if onGround < 300 {
		t.Errorf("only %d of 360 were on gentle ground", onGround)
	}
}

func TestAVertexInACreaseMeetsBothSides(t *testing.T) {
	valley := terrain(8, 1, func(x, _ float64) float64 { return 0.1 * math.Abs(x) })
	spike := hullOf([]geom.Vec3{{}, vec(0.3, 1, 0), vec(-0.2, 1, 0.3), vec(-0.2, 1, -0.3)})
	patches := (&Workspace{Detailed: true}).AppendPatches(nil, valley, spike, frameAt(vec(1e-3, 1e-4, 0.3), geom.Quat{}), 0.02, nil)
	if len(patches) != 2 || patches[0].Normal.Add(patches[1].Normal).Unit().Dist(vec(0, 1, 0)) > 1e-12 {
		t.Errorf("got %+v", patches)
	}
}

func TestGroundIsNotExpectedOfAWallAhead(t *testing.T) {
	ground := terrain(40, 0.25, func(x, _ float64) float64 { return max(0, 4*(x-1)) })
	cube, frame := form.NewBox(vec(0.2, 0.2, 0.2), 0), frameAt(vec(0.5, 0.24, 0), geom.Quat{})
	for _, c := range []struct {
		move     geom.Vec3
		onGround bool
		patches  int
	}{{vec(0.4, -0.04, 0), false, 0}, {vec(-0.4, 0, 0), true, 0}, {vec(-0.4, -0.04, 0), true, 1}} {
		var w Workspace
		w.ExpectGround(c.move)
		if patches := w.AppendPatches(nil, ground, cube, frame, 0.02, nil); w.OnGround() != c.onGround || len(patches) != c.patches {
			t.Errorf("moving by %v: on the ground %v, with %+v", c.move, w.OnGround(), patches)
		}
	}
}
