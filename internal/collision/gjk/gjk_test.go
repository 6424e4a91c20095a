package gjk

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/collision/form"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
)

// gapAlong is the gap between two forms' supporting planes. Its greatest value
// over all directions is the signed distance.
func gapAlong(a, b *form.Form, bInA *form.Frame, dir geom.Vec3) float64 {
	return bInA.Apply(b.Support(bInA.Unrotate(dir.Neg()))).Sub(a.Support(dir)).Dot(dir)
}

// greatestGap searches for the best direction with nothing but support functions.
func greatestGap(a, b *form.Form, bInA *form.Frame, r *rand.Rand, samples int) float64 {
	best, bestDir := math.Inf(-1), geom.Vec3{}
	try := func(dir geom.Vec3) bool {
		gap := gapAlong(a, b, bInA, dir)
		if gap <= best {
			return false
		}
		best, bestDir = gap, dir
		return true
	}
	for range samples {
		try(ft.RandomVec(r).Unit())
	}
	for step := 0.2; step > 1e-5; {
		if !try(bestDir.AddScaled(ft.RandomVec(r), step).Unit()) {
			step *= 0.9
		}
	}
	return best
}

func distanceTo(f *form.Form, point geom.Vec3) float64 {
	var r Result
	Distance(f, ft.Convex[0].Form, ft.FrameOf(geom.Pose{Position: point}), math.Inf(1), geom.Vec3{}, &r)
	return r.Distance
}

// certify checks an answer by duality: the witnesses bound the distance from
// above, the normal's gap bounds it from below, and no other direction does better.
func certify(a, b *form.Form, bInA *form.Frame, r *rand.Rand) (Result, error) {
	var got Result
	Distance(a, b, bInA, math.Inf(1), geom.Vec3{}, &got)
	tolerance := 4*Tolerance(a, b, bInA) + 2e-9
	gap := gapAlong(a, b, bInA, got.Normal)
	switch {
	case !(math.Abs(got.Normal.Len()-1) < 1e-12):
		return got, fmt.Errorf("the normal is %v", got.Normal)
	case !(math.Abs(gap-got.Distance) <= tolerance):
		return got, fmt.Errorf("the distance is %v, but the gap along its normal %v", got.Distance, gap)
	case !(got.PointA.AddScaled(got.Normal, got.Distance).Dist(got.PointB) <= tolerance):
		return got, errors.New("the witnesses are not in line")
	}
	if outside := max(distanceTo(a, got.PointA), distanceTo(b, bInA.ApplyInverse(got.PointB))); !(outside <= tolerance+1e-6*min(a.Size, b.Size)) {
		return got, fmt.Errorf("a witness is %g outside its form", outside)
	}
	if got.Distance < 0 {
		if better := greatestGap(a, b, bInA, r, 100); better > got.Distance+tolerance {
			return got, fmt.Errorf("the distance is %v, but another direction has %v", got.Distance, better)
		}
	}
	if overlap := Overlap(a, b, bInA); math.Abs(got.Distance) > tolerance && overlap != (got.Distance < 0) {
		return got, fmt.Errorf("the distance is %v, but Overlap gives %v", got.Distance, overlap)
	}
	return got, nil
}

// facing places b so that its extreme point faces a's across a gap. If that is
// not negative, it is the distance.
func facing(a, b *form.Form, turn geom.Quat, normal geom.Vec3, gap float64) *form.Frame {
	frame := ft.FrameOf(geom.Pose{Rotation: turn})
	frame.Position = a.Support(normal).AddScaled(normal, gap).Sub(frame.Rotate(b.Support(frame.Unrotate(normal.Neg()))))
	return frame
}

func TestEveryPairOfKindsIsCertified(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, a := range ft.Convex {
		for _, b := range ft.Convex {
			for trial := range ft.Trials(60) {
				frame := ft.FrameOf(ft.RandomPose(r, 0.5))
				if trial%2 == 0 {
					frame = facing(a.Form, b.Form, ft.RandomPose(r, 0).Rotation, ft.RandomVec(r).Unit(), r.NormFloat64()*0.05)
				}
				if _, err := certify(a.Form, b.Form, frame, r); err != nil {
					t.Errorf("%s and %s, trial %d: %v", a.Name, b.Name, trial, err)
				}
			}
		}
	}
}

// Faces, edges and axes that are parallel or nearly so, at gaps down to none.
func TestAlignedPairsAreCertified(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	lattice := func() geom.Vec3 {
		return ft.Vec(float64(r.IntN(3)-1), float64(r.IntN(3)-1), float64(r.IntN(3)-1))
	}
	for _, a := range ft.Convex {
		for _, b := range ft.Convex {
			for trial := range ft.Trials(40) {
				nudge := ft.RandomVec(r).Scale([]float64{0, 0, 1e-12, 1e-9, 1e-6, 1e-3}[r.IntN(6)])
				turn := geom.QuatFromRotationVector(geom.Vec3{}.With(r.IntN(3), float64(r.IntN(4))*math.Pi/2).Add(nudge))
				gap := []float64{0, 1e-9, 1e-4, 0.1, -1e-9, -1e-4, -0.1}[r.IntN(7)]
				frame, normal := ft.FrameOf(geom.Pose{Position: lattice().Scale(0.1), Rotation: turn}), lattice().Unit()
				if trial%3 == 0 || normal == (geom.Vec3{}) {
					gap = -1
				} else {
					frame = facing(a.Form, b.Form, turn, normal, gap)
				}
				got, err := certify(a.Form, b.Form, frame, r)
				if err == nil && gap >= 0 && math.Abs(got.Distance-gap) > 4*Tolerance(a.Form, b.Form, frame)+2e-9 {
					err = fmt.Errorf("the distance is %v, want %v", got.Distance, gap)
				}
				if err != nil {
					t.Errorf("%s and %s, trial %d: %v", a.Name, b.Name, trial, err)
				}
			}
		}
	}
}

// The depth of two polytopes is the distance to the nearest face of the hull of their differences.
func TestDepthOfPolytopesIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	random := func() *form.Form {
		if r.IntN(3) == 0 {
			return form.NewBox(ft.RandomVec(r).Abs().Add(ft.Vec(0.1, 0.1, 0.1)), 0)
		}
		points := make([]geom.Vec3, 4+r.IntN(30))
		for i := range points {
			points[i] = ft.RandomVec(r).Unit()
		}
		return ft.Must(form.HullOf(points, 0))
	}
	for trial := range ft.Trials(400) {
		a, b, frame := random(), random(), ft.FrameOf(ft.RandomPose(r, 0.6))
		var differences []geom.Vec3
		for _, p := range a.Polytope.Vertices {
			for _, q := range b.Polytope.Vertices {
				differences = append(differences, p.Sub(frame.Apply(q)))
			}
		}
		want := math.Inf(-1)
		for _, face := range ft.Must(hull.New(differences, nil)).Faces {
			want = max(want, -face.Plane.Offset)
		}
		var got Result
		if Distance(a, b, frame, math.Inf(1), geom.Vec3{}, &got); want < 0 && math.Abs(got.Distance-want) > 1e-9 || got.Distance < want-1e-9 {
			t.Errorf("trial %d: the distance is %v, want %v", trial, got.Distance, want)
		}
	}
}

func TestCutoffAndGuessDoNotChangeTheAnswer(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for _, a := range ft.Convex {
		for _, b := range ft.Convex {
			for range ft.Trials(24) {
				frame, cutoff := ft.FrameOf(ft.RandomPose(r, 0.8)), r.Float64()-0.2
				var want, got Result
				Distance(a.Form, b.Form, frame, math.Inf(1), geom.Vec3{}, &want)
				tolerance := 4 * Tolerance(a.Form, b.Form, frame)
				switch within := Distance(a.Form, b.Form, frame, cutoff, ft.RandomVec(r), &got); {
				case within != (want.Distance <= cutoff), within && math.Abs(got.Distance-want.Distance) > tolerance:
					t.Errorf("%s and %s: %v and %v within %v, but the distance is %v", a.Name, b.Name, got.Distance, within, cutoff, want.Distance)
				case !within && (got.Distance <= cutoff || got.Distance > gapAlong(a.Form, b.Form, frame, got.Normal)+tolerance):
					t.Errorf("%s and %s: the direction that ends the search does not have its gap of %v", a.Name, b.Name, got.Distance)
				}
			}
		}
	}
}

func TestAnswersScaleWithTheForms(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for _, scale := range []float64{1e-12, 1e-5, 1e9} {
		scaled := make([]*form.Form, len(ft.Convex))
		for i, s := range ft.Convex {
			scaled[i] = ft.Must(s.Mapped(geom.Affine{Linear: geom.IdentityMat3().Scale(scale)}))
		}
		for range ft.Trials(2000) {
			i, j, pose := r.IntN(len(ft.Convex)), r.IntN(len(ft.Convex)), ft.RandomPose(r, 0.5)
			var want, got Result
			Distance(ft.Convex[i].Form, ft.Convex[j].Form, ft.FrameOf(pose), math.Inf(1), geom.Vec3{}, &want)
			pose.Position = pose.Position.Scale(scale)
			if Distance(scaled[i], scaled[j], ft.FrameOf(pose), math.Inf(1), geom.Vec3{}, &got); !(math.Abs(got.Distance/scale-want.Distance) < 1e-6) {
				t.Errorf("%s and %s scaled by %g: %v, want %v", ft.Convex[i].Name, ft.Convex[j].Name, scale, got.Distance/scale, want.Distance)
			}
		}
	}
}

// BenchmarkDistance times cold queries on forms about a metre across, a few centimetres apart or overlapping.
func BenchmarkDistance(b *testing.B) {
	r := rand.New(rand.NewPCG(8, 8))
	size := func() geom.Vec3 {
		return ft.Vec(r.Float64(), r.Float64(), r.Float64()).Scale(0.35).Add(ft.Vec(0.25, 0.25, 0.25))
	}
	column := func(kind form.Kind) *form.Form { half := size(); return form.NewCurved(kind, half.With(2, half.X)) }
	hullOf := func(count int) *form.Form {
		points, radii := make([]geom.Vec3, count), size()
		for i := range points {
			points[i] = ft.RandomVec(r).Unit().Mul(radii)
		}
		return ft.Must(form.HullOf(points, 0))
	}
	for _, family := range []struct {
		name string
		make func() *form.Form
	}{
		{"box", func() *form.Form { return form.NewBox(size(), 0) }},
		{"cylinder", func() *form.Form { return column(form.Cylinder) }},
		{"cone", func() *form.Form { return column(form.Cone) }},
		{"ellipsoid", func() *form.Form { return form.NewCurved(form.Ellipsoid, size()) }},
		{"hull32", func() *form.Form { return hullOf(32) }},
		{"hull256", func() *form.Form { return hullOf(256) }},
	} {
		var forms [20]*form.Form
		for i := range forms {
			forms[i] = family.make()
		}
		for _, state := range []struct {
			name string
			gap  float64
		}{{"apart", 0.1}, {"overlap", -0.05}} {
			type query struct {
				a, b  *form.Form
				frame form.Frame
			}
			queries := make([]query, 4096)
			for i := range queries {
				first, second := forms[r.IntN(len(forms))], forms[r.IntN(len(forms))]
				queries[i] = query{first, second, approached(first, second, r, state.gap*(0.1+0.9*r.Float64()))}
			}
			b.Run(family.name+"/"+state.name, func(b *testing.B) {
				var out Result
				for i := 0; b.Loop(); i++ {
					q := &queries[i%len(queries)]
					Distance(q.a, q.b, &q.frame, math.Inf(1), geom.Vec3{}, &out)
				}
			})
		}
	}
}

// approached brings b in along a random line, which meets faces as often as bodies do.
func approached(a, b *form.Form, r *rand.Rand, gap float64) form.Frame {
	line := ft.RandomVec(r).Unit()
	frame := form.FrameOf(geom.Pose{Position: line.Scale(3), Rotation: ft.RandomPose(r, 0).Rotation})
	for range 6 {
		var out Result
		Distance(a, b, &frame, math.Inf(1), geom.Vec3{}, &out)
		frame.Position = frame.Position.AddScaled(line, (gap-out.Distance)/out.Normal.Dot(line))
	}
	return frame
}
