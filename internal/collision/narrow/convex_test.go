package narrow

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

var tilt = geom.QuatFromAxisAngle(vec(1, 2, 3), 0.7)

// checkPatches compares the patches of a convex pair with its true distance.
func checkPatches(t *testing.T, name string, patches []Patch, a, b *form.Form, bInA *form.Frame, margin float64) {
	t.Helper()
	const tolerance = 6e-4
	want := distance(a, b, bInA).Distance
	if len(patches) == 0 {
		if want < margin-1e-6 {
			t.Errorf("%s: no patch at distance %g", name, want)
		}
		return
	}
	patch := patches[0]
	// An overlap may be given a neighbouring way out, if that is not much longer.
	got, longest := deepestOf(patches), min(want, 2*want)
	if len(patches) != 1 || got > want+tolerance || got < longest-tolerance || math.Abs(patch.Normal.Len()-1) > 1e-9 {
		t.Errorf("%s: deepest at %g, want %g: %+v", name, got, want, patches)
	}
	if along := gapAlong(a, b, bInA, patch.Normal) - a.Radius - b.Radius; math.Abs(along-got) > tolerance {
		t.Errorf("%s: the gap along the normal is %g, not %g", name, along, got)
	}
	for _, p := range patch.Points[:patch.Count] {
		offA := distance(a, &point, frameAt(p.Position, geom.Quat{})).Distance
		offB := distance(b, &point, frameAt(bInA.ApplyInverse(p.Position.AddScaled(patch.Normal, p.Separation)), geom.Quat{})).Distance
		// Along a rounded edge, points are offset by the normal and not square to the edge.
		// Edges that count as parallel may also stray sideways.
		limit := 1e-5 + 0.14*max(a.Radius, b.Radius) + 0.02*float64(bit(patch.Count == 2))
		if p.Separation > margin || math.Abs(offA) > limit || math.Abs(offB) > limit {
			t.Errorf("%s: point %+v is %g off A and %g off B", name, p, offA, offB)
		}
	}
}

func TestPatchesAgreeWithDistances(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var w Workspace
	for _, kindA := range kinds {
		for _, kindB := range kinds {
			for round := range 24 {
				a, b := kindA.make(rng), kindB.make(rng)
				frame := placed(rng, a, b, []float64{-0.2, -0.01, 0, 0.01, 0.03, 0.2}[round%6])
				margin := []float64{0.02, 0.3}[round/6%2]
				var cache Cache
				for range 4 { // from cold, and then while drifting
					checkPatches(t, kindA.name+" and "+kindB.name, w.AppendPatches(nil, a, b, frame, margin, &cache), a, b, frame, margin)
					*frame = frame.Mul(frameAt(randomVec(rng, -0.005, 0.005), geom.QuatFromRotationVector(randomVec(rng, -0.03, 0.03))))
				}
			}
		}
	}
}

func TestAnyCacheIsSafe(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var w Workspace
	for range 400 {
		a, b := rock(rng), kinds[rng.IntN(4)].make(rng)
		frame := placed(rng, a, b, between(rng, -0.01, 0.03))
		cache := Cache{Count: rng.Uint32N(6)}
		cache.setNormal([]geom.Vec3{randomDirection(rng), {X: math.NaN()}, {Y: 7}}[rng.IntN(3)])
		for i := range 3 {
			cache.A[i], cache.B[i] = uint16(rng.IntN(30)), uint16(rng.IntN(9))
		}
		checkPatches(t, "stale cache", w.AppendPatches(nil, a, b, frame, 0.02, &cache), a, b, frame, 0.02)
	}
}

func TestAlignedAndTouchingBoxes(t *testing.T) {
	half := vec(1, 2, 3)
	for _, box := range []*form.Form{form.NewBox(half, 0), boxAsHull(half)} {
		for _, turn := range []geom.Quat{{}, tilt} { // tilting both only adds rounding
			for _, c := range []struct {
				at, normal geom.Vec3
				separation float64
				count      int32
			}{
				{vec(0, 3.75, 0), vec(0, 1, 0), -0.25, 4},
				{vec(0, 4, 0), vec(0, 1, 0), 0, 4},
				{vec(2, 4, 6), geom.Vec3{}, 0, 1},
				{geom.Vec3{}, vec(1, 0, 0), -2, 4},
			} {
				frame := frameAt(turn.Rotate(c.at), turn).RelativeTo(frameAt(geom.Vec3{}, turn))
				patches := patchesOf(box, box, &frame, 1e-9)
				if len(patches) != 1 || patches[0].Count != c.count || math.Abs(deepestOf(patches)-c.separation) > 1e-9 ||
					math.Abs(patches[0].Normal.Len()-1) > 1e-9 || c.normal != (geom.Vec3{}) && patches[0].Normal.Abs().Dist(c.normal) > 1e-9 {
					t.Errorf("%v at %v: got %+v", box.Kind, c.at, patches)
				}
			}
		}
	}
}

func TestPairsWithNoBestDirection(t *testing.T) {
	rod, across := capsule(0.25, 1), geom.QuatFromAxisAngle(vec(0, 0, 1), math.Pi/2)
	for _, c := range []struct {
		name       string
		a, b       *form.Form
		frame      *form.Frame
		separation float64
		count      int32
	}{
		{"concentric", form.NewSphere(geom.Vec3{}, 0.3), form.NewSphere(geom.Vec3{}, 0.7), &identity, -1, 1},
		{"parallel", rod, rod, frameAt(vec(2, 0.5, 0), geom.Quat{}), 1.5, 2},
		{"coincident", rod, rod, &identity, -0.5, 2},
		{"crossed", rod, rod, frameAt(geom.Vec3{}, across), -0.5, 1},
		{"end to end", rod, rod, frameAt(vec(0, 3, 0), geom.Quat{}), 0.5, 1},
		{"points", &point, &point, &identity, 0, 1},
		{"at the centre of a box", form.NewBox(vec(1, 2, 3), 0), rod, &identity, -1.25, 2},
	} {
		patches := patchesOf(c.a, c.b, c.frame, 2)
		if len(patches) != 1 || patches[0].Count != c.count || math.Abs(deepestOf(patches)-c.separation) > 1e-9 ||
			math.Abs(gapAlong(c.a, c.b, c.frame, patches[0].Normal)-c.a.Radius-c.b.Radius-c.separation) > 1e-9 {
			t.Errorf("%s: got %+v", c.name, patches)
		}
	}
}

func TestRestingFormsGetSteadySupport(t *testing.T) {
	onSide := geom.QuatFromAxisAngle(vec(0, 0, 1), math.Pi/2)
	disc, cone := form.NewCurved(form.Cylinder, vec(0.4, 0.05, 0.4)), form.NewCurved(form.Cone, vec(0.3, 0.2, 0.3))
	floors := []*form.Form{form.NewBox(vec(50, 1, 50), 0), boxAsHull(vec(5, 1, 5)), terrain(8, 0.3, func(_, _ float64) float64 { return 1 })}
	rng := rand.New(rand.NewPCG(3, 3))
	for _, c := range []struct {
		name  string
		body  *form.Form
		turn  geom.Quat
		count int32
	}{
		{"cube", form.NewBox(vec(0.5, 0.5, 0.5), 0), geom.Quat{}, 4},
		{"hull", boxAsHull(vec(0.01, 0.01, 0.01)), geom.Quat{}, 4},
		{"capsule", capsule(0.2, 0.5), onSide, 2},
		{"cylinder on its end", disc, geom.Quat{}, 4},
		{"cylinder on its side", disc, onSide, 2},
		{"cone on its base", cone, geom.Quat{}, 4},
		{"cone on its side", cone, geom.QuatFromAxisAngle(vec(0, 0, 1), math.Pi/2+math.Atan2(0.3, 0.4)), 2},
	} {
		for _, floor := range floors {
			var first Patch
			var cache Cache
			for step := range 10 {
				frame := frameAt(vec(0.11, 0, 0.07), geom.QuatFromRotationVector(randomVec(rng, -1e-6, 1e-6)).Mul(c.turn))
				frame.Position.Y = 1 - 1e-4*c.body.Size - c.body.Bounds(frame).Min.Y
				patches := new(Workspace).AppendPatches(nil, floor, c.body, frame, 0.02*c.body.Size, &cache)
				if len(patches) != 1 || patches[0].Count < c.count || patches[0].Normal.Dist(vec(0, 1, 0)) > 1e-12 {
					t.Fatalf("%s on a %v: got %+v", c.name, floor.Kind, patches)
				}
				if step == 0 {
					first = patches[0]
				}
				for _, p := range patches[0].Points[:patches[0].Count] {
					moved := math.Inf(1)
					for _, q := range first.Points[:first.Count] {
						moved = min(moved, p.Position.Dist(q.Position))
					}
					if moved > 1e-5 {
						t.Fatalf("%s on a %v: a point moved by %g", c.name, floor.Kind, moved)
					}
				}
			}
		}
	}
}

func TestOutlineIsTheWholeRegion(t *testing.T) {
	cube, ground := form.NewBox(vec(1, 1, 1), 0), terrain(12, 0.5, func(_, _ float64) float64 { return 1 })
	above := frameAt(vec(0, 1.99, 0), geom.QuatFromAxisAngle(vec(0, 1, 0), math.Pi/4))
	below := above.Inverse()
	var w Workspace
	for _, c := range []struct {
		a, b    *form.Form
		frame   *form.Frame
		corners int
		area    float64
	}{
		{cube, cube, above, 8, 8 * (math.Sqrt2 - 1)},
		{ground, cube, above, 4, 4},
		{cube, ground, &below, 4, 4},
		{ground, capsule(1, 1), frameAt(vec(0, 1.99, 0.1), geom.QuatFromAxisAngle(vec(0, 0, 1), math.Pi/2)), 2, 0},
		{ground, form.NewSphere(geom.Vec3{}, 1), above, 1, 0},
	} {
		patches, outlines := w.Outlines(c.a, c.b, c.frame, 0)
		if len(patches) != 1 || len(outlines) != 1 || len(outlines[0]) != c.corners {
			t.Fatalf("%v and %v: got %v", c.a.Kind, c.b.Kind, outlines)
		}
		area := 0.0
		for i, p := range outlines[0] {
			area += p.Position.Cross(outlines[0][(i+1)%c.corners].Position).Dot(patches[0].Normal) / 2
		}
		if math.Abs(area-c.area) > 1e-9 {
			t.Errorf("%v and %v: area %g, want %g", c.a.Kind, c.b.Kind, area, c.area)
		}
	}
}
