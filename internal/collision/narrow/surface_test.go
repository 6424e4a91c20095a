package narrow

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

func compoundOf(t testing.TB, children ...form.Child) *form.Form {
	f, err := form.NewCompound(children, 0)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestSeamsNeverCatchASlidingBody(t *testing.T) {
	var tiles, slabs []form.Child
	for i := range 36 {
		at := geom.Pose{Position: vec(float64(i%6)-2.5, -0.5, float64(i/6)-2.5)}
		tiles = append(tiles, form.Child{Form: form.NewBox(vec(0.5, 0.5, 0.5), 0), Pose: at})
		slabs = append(slabs, form.Child{Form: boxAsHull(vec(0.5, 0.5, 0.5)), Pose: at})
	}
	grounds := []*form.Form{terrain(12, 0.5, level), terrain(80, 0.05, level), compoundOf(t, tiles...), compoundOf(t, slabs...)}
	rng := rand.New(rand.NewPCG(4, 4))
	var w Workspace
	for g, ground := range grounds {
		for _, kind := range kinds {
			body := kind.make(rng)
			for round := range 60 {
				turn := []geom.Quat{{}, geom.QuatFromAxisAngle(vec(0, 0, 1), math.Pi/2), randomTurn(rng)}[round%3]
				frame := frameAt(randomVec(rng, -1, 1), turn)
				if round%2 == 0 { // just short of a seam, or just past it
					frame.Position.X += between(rng, -0.002, 0.001) - body.Bounds(frame).Max.X
				}
				gap := between(rng, -0.003, 0.003)
				if g >= 2 && (kind.name == "cone" || kind.name == "shard") {
					gap = math.Abs(gap) // a spike sunk between two solids leaves sideways
				}
				frame.Position.Y += gap - body.Bounds(frame).Min.Y
				patches := w.AppendPatches(nil, ground, body, frame, 0.02, nil)
				if got := deepestOf(patches); math.Abs(got-gap) > 6e-4 || g < 2 && len(patches) != 1 {
					t.Errorf("%s on ground %d: deepest at %g, want %g: %+v", kind.name, g, got, gap, patches)
				}
				for _, patch := range patches {
					if patch.Normal.Dist(vec(0, 1, 0)) > 1e-3 && (g < 2 || patch.Count == 1) {
						t.Errorf("%s on ground %d, round %d: %+v", kind.name, g, round, patches)
					}
				}
			}
		}
	}
}

func TestRoughGroundGivesTheTrueDepthInFewPatches(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	spiky := func(_, _ float64) float64 { return between(rng, -0.15, 0.15) }
	var w Workspace
	for g, ground := range []*form.Form{terrain(30, 0.33, bumpy), terrain(30, 0.33, spiky)} {
		for _, kind := range kinds {
			for range 12 {
				body := kind.make(rng)
				frame := lowered(rng, ground, body, between(rng, -0.005, 0.015))
				want, patches := meshDistance(ground, body, frame), w.AppendPatches(nil, ground, body, frame, 0.02, nil)
				if got := deepestOf(patches); want < 0.019 && (got > want+6e-4 || got < min(want, 2*want)-2e-3) || len(patches) > fewPatches {
					t.Errorf("%s on ground %d: deepest at %g, want %g: %+v", kind.name, g, got, want, patches)
				}
				inverse := frame.Inverse()
				for i, swapped := range w.AppendPatches(nil, body, ground, &inverse, 0.02, nil) {
					if frame.Rotate(swapped.Normal).Dist(patches[i].Normal.Neg()) > 1e-5 || swapped.PartB != patches[i].PartA && swapped.Count != patches[i].Count {
						t.Errorf("%s on ground %d: swapping gave %+v for %+v", kind.name, g, swapped, patches[i])
					}
				}
			}
		}
	}
}

func TestRidgesAndRimsHoldFromBothSides(t *testing.T) {
	roof := terrain(4, 1, func(x, _ float64) float64 { return -math.Abs(x) })
	sheet, cube, ball := terrain(2, 1, level), form.NewBox(vec(0.5, 0.5, 0.5), 0), form.NewSphere(geom.Vec3{}, 0.5)
	for _, c := range []struct {
		name         string
		ground, body *form.Form
		at, normal   geom.Vec3
	}{
		{"cube on a ridge", roof, cube, vec(0.1, 0.49, 0.2), vec(0, 1, 0)},
		{"ball on a ridge's vertex", roof, ball, vec(0, 0.49, 0), vec(0, 1, 0)},
		{"ball on a rim", sheet, ball, vec(1+0.6*0.49, 0.8*0.49, 0.3), vec(0.6, 0.8, 0)},
		{"cube against a rim", sheet, cube, vec(1.49, 0.2, 0), vec(1, 0, 0)},
		{"cube underneath", sheet, cube, vec(0, -0.49, 0), vec(0, -1, 0)},
	} {
		patches := patchesOf(c.ground, c.body, frameAt(c.at, geom.Quat{}), 0.02)
		if len(patches) != 1 || patches[0].Normal.Dist(c.normal) > 1e-9 || math.Abs(deepestOf(patches)+0.01) > 1e-9 {
			t.Errorf("%s: got %+v", c.name, patches)
		}
	}
}

func TestABoxAgainstAStepIsNotThrownOntoIt(t *testing.T) {
	step := terrain(8, 0.5, level)
	for i, v := range step.Surface.Vertices() { // fold half of the sheet down into a riser
		if v.X < 0 {
			step.Surface.Vertices()[i] = vec(0, v.X, v.Z)
		}
	}
	step = meshOf(step.Surface.Vertices(), step.Surface.Triangles)
	cube, rng := form.NewBox(vec(0.5, 0.5, 0.5), 0), rand.New(rand.NewPCG(6, 6))
	for range 300 {
		frame := frameAt(vec(0, between(rng, 0.1, 0.45), between(rng, -1, 1)), geom.QuatFromRotationVector(randomVec(rng, -0.02, 0.02)))
		frame.Position.X = 0.002 - cube.Bounds(frame).Max.X
		if patches := patchesOf(step, cube, frame, 0.02); len(patches) == 0 || deepestOf(patches) < -0.005 {
			t.Fatalf("at %v: got %+v", frame.Position, patches)
		}
	}
}

func TestPartsAndMaterialsAreNamed(t *testing.T) {
	ice, rubber := form.Material{Friction: 0.01}, form.Material{Friction: 1}
	ground := terrain(2, 1, level)
	ground.Surface.Materials, ground.Surface.TriangleMaterials = []form.Material{ice}, []int32{0, 0, -1, -1, 0, 0, -1, -1} // ice where x < 0
	foot := form.NewBox(vec(0.1, 0.1, 0.1), 0)
	inner := compoundOf(t, form.Child{Form: foot, Pose: geom.Pose{Position: vec(0, 5, 0)}}, form.Child{Form: foot, Material: &rubber})
	body := compoundOf(t,
		form.Child{Form: foot, Pose: geom.Pose{Position: vec(0, 3, 0)}},
		form.Child{Form: foot, Pose: geom.Pose{Position: vec(0, 0, -0.5)}},
		form.Child{Form: inner, Pose: geom.Pose{Position: vec(0.5, 0, 0.5)}})
	type seen struct {
		part         int32
		onIce, grips bool
	}
	frame := frameAt(vec(0, 0.1, 0), geom.Quat{})
	got := map[seen]int{}
	for _, p := range patchesOf(ground, body, frame, 0.01) {
		got[seen{p.PartB, p.MaterialA != nil, p.MaterialB == &rubber}]++
	}
	for _, p := range patchesOf(body, ground, new(frame.Inverse()), 0.01) {
		got[seen{p.PartA, p.MaterialB != nil, p.MaterialA == &rubber}]++
	}
	if len(got) != 3 || got[seen{1, true, false}] != 2 || got[seen{1, false, false}] != 2 || got[seen{2, false, true}] != 2 {
		t.Errorf("got %v", got)
	}
}

func TestTwoMeshesTouch(t *testing.T) {
	sheet := terrain(2, 1, level)
	patches := patchesOf(sheet, sheet, frameAt(vec(0.3, 0.01, 0.2), geom.Quat{}), 0.02)
	if len(patches) == 0 || math.Abs(deepestOf(patches)-0.01) > 1e-12 {
		t.Errorf("got %+v", patches)
	}
}

// blocks returns closed cubes of side 2 in a row along X, as one mesh with its top at y = 0.
func blocks(count int, crack float64) *form.Form {
	var vertices []geom.Vec3
	var triangles [][3]int32
	cube := form.NewBox(vec(1, 1, 1), 0).Polytope
	for i := range count {
		first := int32(len(vertices))
		for _, v := range cube.Vertices {
			vertices = append(vertices, v.Add(vec((2+crack)*float64(i), -1, 0)))
		}
		for face := range int32(len(cube.Faces)) {
			loop := cube.Loop(face)
			triangles = append(triangles, [3]int32{first + loop[0], first + loop[1], first + loop[2]}, [3]int32{first + loop[0], first + loop[2], first + loop[3]})
		}
	}
	return meshOf(vertices, triangles)
}

func TestWallsUnderTheGroundNeverCatchASlidingBody(t *testing.T) {
	rng, ground := rand.New(rand.NewPCG(11, 11)), blocks(2, 0)
	for _, kind := range kinds {
		for round := range 300 {
			body, turn := kind.make(rng), geom.QuatFromAxisAngle(vec(0, 1, 0), between(rng, 0, 6))
			if round%2 == 0 {
				turn = randomTurn(rng)
			}
			frame := frameAt(geom.Vec3{}, turn)
			// Its lowest point is sunk a little, near the inner walls or just short of an outer one.
			lowest := frame.Rotate(body.Support(frame.Unrotate(vec(0, -1, 0))))
			x := []float64{1 + between(rng, -0.03, 0.03), 1 + between(rng, -0.003, 0.003), 3 - between(rng, 0.003, 0.03)}[round%3]
			frame.Position = vec(x, between(rng, -0.002, 0), between(rng, -0.3, 0.3)).Sub(lowest)
			patches := patchesOf(ground, body, frame, 0.02)
			for _, patch := range patches {
				if patch.Normal.Y < 0.7 {
					t.Fatalf("%s at %v: got %+v", kind.name, frame.Position, patches)
				}
			}
			if deepestOf(patches) > 1e-3 {
				t.Fatalf("%s at %v is not held up: %+v", kind.name, frame.Position, patches)
			}
		}
	}
}

func TestTheFarSideOfACrackDoesNotCatchASlidingBody(t *testing.T) {
	ground := blocks(2, 0.002)
	for _, body := range []*form.Form{form.NewBox(vec(0.3, 0.3, 0.3), 0), form.NewSphere(geom.Vec3{}, 0.3)} {
		for x := 0.6; x < 1.4; x += 0.0007 {
			for _, patch := range patchesOf(ground, body, frameAt(vec(x, 0.2998, 0.1), geom.Quat{}), 0.02) {
				if patch.Normal.Y < 0.9999 {
					t.Fatalf("a %v at %v: got %+v", body.Kind, x, patch)
				}
			}
		}
	}
}

func TestAnEdgeThatEndsFlushWithTheSidesTouchesOnlyTheTop(t *testing.T) {
	frame := frameAt(vec(0, math.Sqrt2, 0), geom.QuatFromAxisAngle(vec(0, 0, 1), math.Pi/4))
	if patches := patchesOf(blocks(1, 0), form.NewBox(vec(1, 1, 1), 0), frame, 0.02); len(patches) != 1 || patches[0].Normal.Dist(vec(0, 1, 0)) > 1e-9 {
		t.Errorf("got %+v", patches)
	}
}
