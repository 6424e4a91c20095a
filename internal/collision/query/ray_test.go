package query

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
)

func distanceTo(f *form.Form, point geom.Vec3) float64 {
	return distanceAt(f, pointForm, geom.Pose{}, geom.Pose{Position: point}).Distance
}

// Both ends of a span must be on the surface, under a plane that supports the
// form. A line that misses must be outside throughout.
func TestClippingAgreesWithDistances(t *testing.T) {
	r := rand.New(rand.NewPCG(10, 10))
	snap := func(v geom.Vec3) geom.Vec3 {
		return ft.Vec(math.Round(v.X), math.Round(v.Y), math.Round(v.Z))
	}
	for _, s := range ft.Convex {
		for trial := range ft.Trials(1200) {
			through, dir := ft.RandomVec(r).Scale(0.4), ft.RandomVec(r)
			if trial%3 == 0 { // along axes, through apexes, and in the planes of faces
				through, dir = snap(through.Scale(5)).Scale(0.1), snap(dir)
			}
			if dir == (geom.Vec3{}) {
				continue
			}
			lead := []float64{0, 2, 1e5}[r.IntN(3)]
			origin := through.AddScaled(dir, -lead)
			span, ok := Clip(s.Form, origin, dir, math.Inf(1))
			for step := range 20 {
				along := max(lead+float64(step-10)*0.1, 0)
				inside := ok && along >= span.Enter && along <= span.Exit
				if d := distanceTo(s.Form, origin.AddScaled(dir, along)); inside && d > 1e-6 || !inside && d < -1e-6 {
					t.Fatalf("%s, from %v along %v: %+v (%v), but the distance at %v is %v", s.Name, origin, dir, span, ok, along, d)
				}
			}
			if !ok {
				continue
			}
			for _, end := range []Hit{span.entry(), span.exit()} {
				point, outward := origin.AddScaled(dir, end.T), end.Normal
				if end.Back {
					outward = outward.Neg()
				}
				if d := distanceTo(s.Form, point); math.Abs(d) > 1e-6 || math.Abs(outward.Len()-1) > 1e-9 || s.Support(outward).Sub(point).Dot(outward) > 1e-6 {
					t.Fatalf("%s, from %v along %v: %+v is %v from the surface, or its normal is wrong", s.Name, origin, dir, end, d)
				}
			}
		}
	}
}

func TestNearestAnyAndEachHitAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 11))
	for _, s := range ft.All {
		for range ft.Trials(400) {
			origin, limit := ft.RandomVec(r), 2*r.Float64()
			dir := ft.RandomVec(r).Scale(0.3).Sub(origin)
			want := Hit{T: math.Inf(1)}
			EachHit(s.Form, origin, dir, limit, func(hit Hit) {
				if hit.T < 0 || hit.T > limit || hit.Normal.Dot(dir) > 0 {
					t.Errorf("%s: %+v is out of range or faces away", s.Name, hit)
				}
				if hit.T < want.T {
					want = hit
				}
			})
			got, found := Ray(s.Form, origin, dir, limit)
			if found != (want.T <= limit) || found != AnyHit(s.Form, origin, dir, limit) ||
				found && (got.T != want.T || got.Part != want.Part || got.Back != want.Back || got.Normal.Dist(want.Normal) > 1e-12) {
				t.Errorf("%s: %+v (%v), want %+v", s.Name, got, found, want)
			}
		}
	}
}

func TestNoRayEscapesAClosedMesh(t *testing.T) {
	r := rand.New(rand.NewPCG(12, 12))
	for _, s := range ft.Convex[3:] {
		m := ft.MeshOf(ft.Must(s.Mapped(ft.RandomPose(r, 3).Affine())), 0.02)
		origin := m.Mass.Center.AddScaled(ft.RandomVec(r), 0.02)
		for i := range int32(len(m.Surface.Triangles)) {
			a, b, _ := m.Surface.Corners(i)
			for _, target := range []geom.Vec3{a, a.Lerp(b, 0.5), a.Lerp(b, r.Float64())} {
				if hit, found := Ray(m, origin, target.Sub(origin), 2); !found || !hit.Back || math.Abs(hit.T-1) > 1e-9 {
					t.Fatalf("a ray from inside the mesh of a %s to %v gives %+v (%v)", s.Name, target, hit, found)
				}
			}
		}
	}
}
