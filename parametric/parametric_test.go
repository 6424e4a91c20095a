package parametric_test

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/parametric"
)

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func upTo(u, v float64) geom.Box2 { return geom.Box2{Max: geom.Vec2{X: u, Y: v}} }

// turned returns the point at this distance from the Y axis and this height, turned about it by u.
func turned(u, distance, y float64) geom.Vec3 {
	return xyz(distance*fmath.Cos(u), y, distance*fmath.Sin(u))
}

func sphere(u, v float64) geom.Vec3   { return turned(u, fmath.Sin(v), fmath.Cos(v)) }
func torus(u, v float64) geom.Vec3    { return turned(u, 2+fmath.Cos(v), -fmath.Sin(v)) }
func cylinder(u, v float64) geom.Vec3 { return turned(u, 1, v) }

func TestCurvesStayWithinTolerance(t *testing.T) {
	const tolerance = 1e-3
	for name, c := range map[string]struct {
		curve func(float64) geom.Vec3
		most  int
	}{
		"line":           {func(t float64) geom.Vec3 { return xyz(1, 2, 3).Scale(t * t) }, 9},
		"helix":          {func(t float64) geom.Vec3 { return turned(20*t, 1, t) }, 520},
		"corner":         {func(t float64) geom.Vec3 { return xyz(t, math.Abs(t-0.337), 0) }, 20},
		"root":           {func(t float64) geom.Vec3 { return xyz(t, math.Sqrt(t), 0) }, 40},
		"wave in step":   {func(t float64) geom.Vec3 { return xyz(t, fmath.Sin(32*math.Pi*t)/50, 0) }, 300},
		"there and back": {func(t float64) geom.Vec3 { return xyz(fmath.Sin(5*t), 0, 0) }, 30},
	} {
		points, err := parametric.Curve(c.curve, 0, 1, tolerance, nil)
		if err != nil || len(points) > c.most || points[0] != c.curve(0) || points[len(points)-1] != c.curve(1) {
			t.Fatalf("%s: %d points, %v", name, len(points), err)
		}
		for i := range 1000 {
			p, distance := c.curve(float64(i)/1000), math.Inf(1)
			for j := range len(points) - 1 {
				distance = min(distance, geom.Segment{A: points[j], B: points[j+1]}.ClosestPoint(p).Dist(p))
			}
			if distance > tolerance {
				t.Fatalf("%s: %v is %v from the polyline", name, p, distance)
			}
		}
	}
}

func TestSurfacesStayWithinToleranceWithoutCracks(t *testing.T) {
	const tolerance = 0.004
	graph := func(height func(u, v float64) float64) func(u, v float64) geom.Vec3 {
		return func(u, v float64) geom.Vec3 { return xyz(u, v, height(u, v)) }
	}
	for name, c := range map[string]struct {
		surface     func(u, v float64) geom.Vec3
		domain      geom.Box2
		euler, most int
		volume      float64
	}{
		"sphere":   {sphere, upTo(2*math.Pi, math.Pi), 2, 5000, 4 * math.Pi / 3},
		"torus":    {torus, upTo(2*math.Pi, 2*math.Pi), 0, 20000, 4 * math.Pi * math.Pi},
		"cylinder": {cylinder, upTo(2*math.Pi, 50), 0, 1024, 0},
		"cone":     {func(u, v float64) geom.Vec3 { return turned(u, v, v) }, upTo(2*math.Pi, 1), 1, 1100, 0},
		"saddle":   {graph(func(u, v float64) float64 { return 3 * u * v }), upTo(1, 1), 1, 600, 0},
		"bump":     {graph(func(u, v float64) float64 { return fmath.Exp(-20 * xyz(u, v, 0).DistSq(xyz(1.1, 2.3, 0))) }), upTo(4, 4), 1, 3000, 0},
		"crease":   {graph(func(u, v float64) float64 { return math.Abs(u + 0.4*v - 0.77) }), upTo(1, 1), 1, 4000, 0},
	} {
		m, err := parametric.Surface(t.Context(), c.surface, c.domain, tolerance, nil)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		index, err := mesh.NewIndex(m)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		// A crack would be a hole, and lower the Euler characteristic.
		edges := map[[2]int32]bool{}
		for _, v := range m.Triangles {
			for k := range 3 {
				edges[[2]int32{min(v[k], v[(k+1)%3]), max(v[k], v[(k+1)%3])}] = true
			}
		}
		if euler := len(m.Vertices) - len(edges) + len(m.Triangles); euler != c.euler || len(m.Triangles) > c.most {
			t.Errorf("%s: Euler characteristic %d, %d triangles", name, euler, len(m.Triangles))
		}
		if c.volume != 0 && (!m.Closed() || math.Abs(m.Volume()-c.volume) > tolerance*m.Area()) {
			t.Errorf("%s: closed %v, volume %v", name, m.Closed(), m.Volume())
		}
		random, worst := rand.New(rand.NewPCG(1, 2)), 0.0
		for range 10000 {
			p := c.surface(random.Float64()*c.domain.Max.X, random.Float64()*c.domain.Max.Y)
			worst = max(worst, math.Abs(index.SignedDistance(p)))
		}
		if worst > tolerance {
			t.Errorf("%s: a point is %v from the mesh", name, worst)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	curve := func(f func(float64) float64, to, tolerance float64, options *parametric.Options) error {
		_, err := parametric.Curve2(func(t float64) geom.Vec2 { return geom.Vec2{X: t, Y: f(t)} }, 0, to, tolerance, options)
		return err
	}
	surface := func(ctx context.Context, f func(u, v float64) geom.Vec3, domain geom.Box2, tolerance float64) error {
		_, err := parametric.Surface(ctx, f, domain, tolerance, &parametric.Options{MaxVertices: 1000})
		return err
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	random := rand.New(rand.NewPCG(1, 2))
	for want, err := range map[string]error{
		"tolerance must be positive": curve(fmath.Sin, 1, math.NaN(), nil),
		"t must run":                 curve(fmath.Sin, 0, 1, nil),
		"MinSegments":                curve(fmath.Sin, 1, 1, &parametric.Options{MinSegments: -1}),
		"not finite at t = 0":        curve(fmath.Log, 1, 1, nil),
		"more than 50 vertices":      curve(fmath.Sin, 1, 1e-9, &parametric.Options{MaxVertices: 50}),
		"cannot be followed":         curve(func(float64) float64 { return random.Float64() }, 1, 1e-9, nil),
		"v must run":                 surface(t.Context(), sphere, upTo(1, math.Inf(1)), 1),
		"more than 1000 vertices":    surface(t.Context(), sphere, upTo(1, 1), 1e-9),
		"not finite at u = 0":        surface(t.Context(), func(u, v float64) geom.Vec3 { return xyz(1/u, v, 0) }, upTo(1, 1), 1),
		"canceled":                   surface(cancelled, sphere, upTo(1, 1), 1),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSamplingSameBits(t *testing.T) {
	m, _ := parametric.Surface(t.Context(), torus, upTo(2*math.Pi, 2*math.Pi), 0.05, nil)
	points, _ := parametric.Curve(func(t float64) geom.Vec3 { return torus(2*t, 3*t) }, 0.1, 7, 0.01, nil)
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%b %v %b", m.Vertices, m.Triangles, points)
	if got, want := hash.Sum64(), uint64(0x80a6f33a0f3446d); got != want {
		t.Errorf("hash = %#x, want %#x", got, want)
	}
}
