package geom

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/internal/testkit/allocs"
)

// someFigure returns a figure of the given kind made from the given points, and its own way of finding a closest point.
func someFigure(kind int, point func() Vec3) (any, func(Vec3) Vec3) {
	a, b, c, d := point(), point(), point(), point()
	plane, turned := PlaneThrough(a, b.Add(Vec3{Z: 0.5})), OrientedBox{a, b.Abs(), QuatFromRotationVector(c)}
	kinds := []interface{ ClosestPoint(Vec3) Vec3 }{
		Line{a, b}, Ray{a, b}, Segment{a, b}, Triangle{a, b, c}, Tetrahedron{a, b, c, d}, Sphere{a, math.Abs(b.X)}, BoxOf(a, b), turned,
	}
	switch kind {
	case len(kinds):
		return a, func(Vec3) Vec3 { return a }
	case len(kinds) + 1:
		return plane, plane.Project
	}
	return kinds[kind], kinds[kind].ClosestPoint
}

// Two points of convex sets are nearest each other exactly when each is the nearest of its set to the other.
func TestClosestPointsOfEveryPairOfFigures(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	loose := func() Vec3 { return scattered(random) }
	lattice := func() Vec3 {
		return Vec3{float64(random.IntN(3) - 1), float64(random.IntN(3) - 1), float64(random.IntN(3) - 1)}
	}
	for trial := range 30000 {
		point := []func() Vec3{loose, lattice, lattice}[trial/100%3]
		a, ontoA := someFigure(trial%10, point)
		b, ontoB := someFigure(trial/10%10, point)
		first, second := newFigure(a), newFigure(b)
		onA, onB, ok := closestPoints(&first, &second)
		tolerance := 1e-11 * (1 + onA.Len())
		if !ok || !(ontoA(onB).Dist(onA) < tolerance && ontoB(onA).Dist(onB) < tolerance) {
			t.Fatalf("%T%v and %T%v: got %v and %v", a, a, b, b, onA, onB)
		}
		if onA != onB && onA.Dist(onB) < 1e-12 {
			t.Fatalf("%T%v and %T%v touch, but are %v apart", a, a, b, b, onA.Dist(onB))
		}
	}
}

// The point of a convex hull nearest to p has no corner on the side that faces p.
func TestClosestPointHasEveryCornerBehindIt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		corners, p := []Vec3{scattered(random), scattered(random), scattered(random), scattered(random)}, scattered(random).Scale(2)
		solid := Tetrahedron{corners[0], corners[1], corners[2], corners[3]}
		for count, nearest := range []Vec3{Segment{solid.A, solid.B}.ClosestPoint(p), Triangle{solid.A, solid.B, solid.C}.ClosestPoint(p), solid.ClosestPoint(p)} {
			weights, _ := solid.Barycentric(nearest)
			holds(t, "in the figure", min(weights[0], weights[1], weights[2], weights[3]) > -1e-9)
			for _, corner := range corners[:count+2] {
				holds(t, "behind", corner.Sub(nearest).Dot(p.Sub(nearest)) < 1e-12)
			}
		}
	}
}

func TestNearlyParallelSegments(t *testing.T) {
	turn := QuatFromAxisAngle(Vec3{1, 2, 3}, 0.7)
	for slope := 0.1; slope > 1e-20; slope /= 10 {
		a := Segment{turn.Rotate(Vec3{X: -1}), turn.Rotate(Vec3{X: 1})}
		p, q := a.ClosestPoints(Segment{turn.Rotate(Vec3{-0.5, -slope, 0}), turn.Rotate(Vec3{1.5, slope, 0})})
		digits(t, "crossing", 2e-14, p.Dist(q), 0)
	}
}

func TestKnownDistances(t *testing.T) {
	cube := Box{Max: Vec3{2, 2, 2}}
	digits(t, "distances", 1e-14,
		Distance(Line{Vec3{}, Vec3{X: 1}}, Line{Vec3{9, 9, 3}, Vec3{Y: 5}}), 3,
		Distance(Ray{Vec3{}, Vec3{X: -1}}, Line{Vec3{4, 9, 3}, Vec3{Y: 5}}), 5,
		Distance(cube, Sphere{Vec3{5, 6, 1}, 1}), 4,
		Distance(Plane{Vec3{Y: 1}, 1}, Plane{Vec3{Y: -1}, 2}), 3,
		Distance(OrientedBox{Vec3{5, 1, 1}, Vec3{1, 1, 1}, QuatFromAxisAngle(Vec3{Z: 1}, math.Pi/4)}, cube), 3-math.Sqrt2)
	holds(t, "intersections", Intersects(cube, cube.Grown(-0.5)), !Intersects(cube, Vec3{2, 2, 2 + 1e-12}),
		!Intersects(cube, EmptyBox()), math.IsInf(Distance(cube, Vec3{X: math.NaN()}), 1))
	if n := allocs.Warm(func() { Distance(cube, Triangle{B: Vec3{X: 9}}); Clip(Ray{}, cube) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestASegmentCrossesATetrahedronThatIsFlatButForRounding(t *testing.T) {
	flat := Tetrahedron{Vec3{0.1, 0.2, 0.1}, Vec3{0, 0.3, -0.1}, Vec3{0.2, -0.1, -0.2}, Vec3{0.1, 0, -0.4}}
	if distance := Distance(flat, Segment{Vec3{0.2, 0.2, 0.2}, Vec3{-0.1, 0.2, -0.3}}); distance > 1e-15 {
		t.Errorf("they are %g apart", distance)
	}
}

func TestClip(t *testing.T) {
	interval := func(enter, exit float64, ok bool) string { return fmt.Sprintf("%.9g %.9g %v", enter, exit, ok) }
	cube, corner := Box{Max: Vec3{2, 2, 2}}, Tetrahedron{Vec3{}, Vec3{Y: 4}, Vec3{X: 4}, Vec3{Z: 4}}
	face, down := Triangle{Vec3{}, Vec3{X: 4}, Vec3{Y: 4}}, Ray{Vec3{1, 1, 5}, Vec3{Z: -2}}
	for i, c := range [][2]string{
		{interval(Clip(down, cube)), "1.5 2.5 true"},
		{interval(Clip(Ray{Vec3{0, 1, 5}, Vec3{Z: -1}}, cube)), "3 5 true"},
		{interval(Clip(Ray{Vec3{1, 1, 1}, Vec3{X: 1}}, cube)), "0 1 true"},
		{interval(Clip(Ray{Vec3{3, 1, 1}, Vec3{X: 1}}, cube)), "0 0 false"},
		{interval(Clip(Line{Vec3{3, 1, 1}, Vec3{X: 1}}, cube)), "-3 -1 true"},
		{interval(Clip(Line{Direction: Vec3{1, 1, 1}}, EmptyBox())), "0 0 false"},
		{interval(Clip(down, corner)), "1.5 2.5 true"},
		{interval(Clip(down, face)), "2.5 2.5 true"},
		{interval(Clip(Segment{Vec3{-2, 1, 0}, Vec3{6, 1, 0}}, face)), "0.25 0.625 true"},
		{interval(Clip(Line2FromSlope(0, 1).Lifted(), Triangle2{B: Vec2{X: 4}, C: Vec2{Y: 4}}.Lifted())), "-3 0 true"},
		{interval(Clip(Ray2{Vec2{-9, 3}, Vec2{X: 1}}.Lifted(), Circle{Radius: 5}.Lifted())), "5 13 true"},
		{interval(Clip(Segment2{B: Vec2{4, 4}}.Lifted(), Box2{Vec2{1, 0}, Vec2{3, 2}}.Lifted())), "0.25 0.5 true"},
		{interval(Clip(down, Triangle{})), "0 0 false"},
		{interval(Clip(down, Plane{Vec3{Z: 1}, 1})), "2 2 true"},
		{interval(Clip(down, Plane{Vec3{X: 1}, 1})), "0 +Inf true"},
		{interval(Clip(Line{Vec3{3, 0, 1e8}, Vec3{Z: -1}}, Sphere{Radius: 5})), "99999996 100000004 true"},
		{interval(Clip(down, OrientedBox{Vec3{}, Vec3{2, 3, 2}, QuatFromAxisAngle(Vec3{X: 1}, math.Pi/2)})), "1 4 true"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %s, want %s", i, c[0], c[1])
		}
	}
}

func TestTriangleSections(t *testing.T) {
	face := Triangle{Vec3{}, Vec3{X: 4}, Vec3{Y: 4}}
	cut, _ := face.Section(Plane{Vec3{X: 1}, 1})
	tip, _ := face.Section(Plane{Vec3{X: 1}, 4})
	crossing, _ := face.Crossing(Triangle{Vec3{1, 1, -1}, Vec3{1, 1, 1}, Vec3{1, 9, 0}})
	holds(t, "sections", cut == Segment{Vec3{X: 1}, Vec3{1, 3, 0}}, tip == Segment{face.B, face.B}, !succeeded(face.Section(Plane{Vec3{Z: 1}, 0})),
		crossing.A.Dist(Vec3{1, 1, 0}) < 1e-14, crossing.B == Vec3{1, 3, 0}, !succeeded(face.Crossing(face)))
}

func TestFiguresSameBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() Vec3 {
		return Vec3{float64(random.Float64()), float64(random.Float64()), float64(random.Float64())}.Scale(3)
	}
	hash := fnv.New64a()
	for trial := range 200 {
		a, _ := someFigure(trial%10, point)
		b, _ := someFigure(trial/10%10, point)
		first, second := newFigure(a), newFigure(b)
		onA, onB, _ := closestPoints(&first, &second)
		cloud := []Vec3{point(), point(), point(), point(), point(), point()}
		plane, _ := PlaneOfCloud(cloud)
		fmt.Fprintf(hash, "%b %b %b %b", onA, onB, EnclosingSphere(cloud), plane)
	}
	if got, want := hash.Sum64(), uint64(0xa861183d32f9be7d); got != want {
		t.Errorf("hash = %#x, want %#x", got, want)
	}
}
