package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func TestQueriesAndFilters(t *testing.T) {
	nearAndFar(t, "row", func(t *testing.T, s *stage) {
		sensor := s.fix(cube(1), options{Position: vec(2, 0, 0), Sensor: true})
		first := s.add(ball(1), options{Position: vec(5, 0, 0), Layers: 2})
		second := s.fix(cube(2), options{Position: vec(10, 0, 0), Rotation: aboutZ(math.Pi / 2)})
		ray, here := geom.Ray{Origin: s.origin, Direction: vec(2, 0, 0)}, geom.Pose{Position: s.origin}
		for _, c := range []struct {
			filter *physics.Filter
			body   physics.Body
			x      float64
		}{
			{nil, first, 4}, {&physics.Filter{Sensors: true}, sensor, 1.5}, {&physics.Filter{Mask: new(uint32(1))}, second, 9},
			{&physics.Filter{Ignore: []physics.Body{first}}, second, 9},
			{&physics.Filter{Accept: func(b physics.Body) bool { return b.Motion() == physics.Static }}, second, 9},
		} {
			hit, _ := s.Raycast(ray, math.Inf(1), c.filter)
			swept, _ := s.Sweep(ball(0.25), here, vec(20, 0, 0), c.filter)
			nearest, _ := s.Nearest(ball(0.25), here, 50, c.filter)
			if hit.Body != c.body || swept.Body != c.body || nearest.Body != c.body {
				t.Errorf("found %v, %v and %v, want %v", hit.Body.ID(), swept.Body.ID(), nearest.Body.ID(), c.body.ID())
			}
			near(t, "the ray's t", hit.T, c.x/2, 1e-9)
			near(t, "the sweep's", swept.T, (c.x-0.25)/20, 1e-7)
			near(t, "the distance", nearest.Distance, c.x-0.25, 1e-9)
			for _, point := range []geom.Vec3{hit.Point, swept.Point, nearest.Point} {
				nearVec(t, "point", point.Sub(s.origin), vec(c.x, 0, 0), 1e-6)
			}
			for _, normal := range []geom.Vec3{hit.Normal, swept.Normal, nearest.Normal} {
				nearVec(t, "normal", normal, xAxis.Neg(), 1e-6)
			}
		}

		hits := s.AppendRayHits(nil, ray, 5, nil)
		if len(hits) != 3 || hits[0].Back || !hits[1].Back || hits[2].Body != second {
			t.Errorf("all hits: %+v", hits)
		}
		corner := geom.Pose{Position: s.origin.Add(vec(5.9, 0.9, 0))}
		if got := s.AppendOverlaps(nil, ball(0.2), corner, nil); len(got) != 0 {
			t.Errorf("%d overlaps off the ball", len(got))
		}
		if got := s.AppendInBox(nil, geom.BoxOf(corner.Position), nil); !slices.Equal(got, []physics.Body{first}) {
			t.Errorf("%d bodies in the box", len(got))
		}
		if got := s.AppendOverlaps(nil, box(3.2, 0.3, 0.3), corner, nil); !slices.Equal(got, []physics.Body{first, second}) {
			t.Errorf("%d overlaps with the bar", len(got))
		}
	})
}

func TestSenselessQueriesMeetNothing(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	nan, above := vec(0, math.NaN(), 0), geom.Pose{Position: yAxis}
	for _, ray := range []geom.Ray{{Origin: nan, Direction: yAxis}, {Direction: nan}, {}} {
		if _, ok := s.Raycast(ray, 10, nil); ok || len(s.AppendRayHits(nil, ray, 10, nil)) != 0 {
			t.Errorf("ray %v hits", ray)
		}
	}
	_, noShape := s.Sweep(nil, above, vec(0, -5, 0), nil)
	_, noWay := s.Sweep(ball(0.1), above, nan, nil)
	_, nowhere := s.Nearest(ball(0.1), geom.Pose{Position: nan}, 10, nil)
	_, tooFar := s.Nearest(ball(0.1), above, 0.5, nil)
	if noShape || noWay || nowhere || tooFar || len(s.AppendInBox(nil, geom.Box{Min: nan, Max: nan}, nil)) != 0 {
		t.Error(noShape, noWay, nowhere, tooFar)
	}
}

// The tree must find what trying each body alone finds, from many goroutines at once.
func TestQueriesFromManyGoroutinesAgreeWithTryingEveryBody(t *testing.T) {
	s := newStage(t, nil)
	testworlds.Rubble(s.World, 60, 1)
	s.run(1)
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 20 {
				from := vec(random.NormFloat64(), 1+random.Float64(), random.NormFloat64()).Scale(2)
				ray := geom.Ray{Origin: from, Direction: vec(random.NormFloat64(), -1, random.NormFloat64())}
				first, least := math.Inf(1), math.Inf(1)
				for b := range s.Bodies() {
					only := &physics.Filter{Accept: func(other physics.Body) bool { return other == b }}
					if hit, ok := s.Raycast(ray, 100, only); ok {
						first = min(first, hit.T)
					}
					if hit, ok := s.Nearest(shape.Point(), geom.Pose{Position: from}, 100, only); ok {
						least = min(least, hit.Distance)
					}
				}
				if hit, ok := s.Raycast(ray, 100, nil); ok != (first < 100) || ok && hit.T != first {
					t.Errorf("ray %v hits at %v, want %v", ray, hit.T, first)
				}
				nearest, _ := s.Nearest(shape.Point(), geom.Pose{Position: from}, 100, nil)
				near(t, "distance", nearest.Distance, least, 1e-9)
			}
		})
	}
	group.Wait()
}
