package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

type queries interface {
	Raycast(geom.Ray, float64, *physics.Filter) (physics.RayHit, bool)
	AppendRayHits([]physics.RayHit, geom.Ray, float64, *physics.Filter) []physics.RayHit
	Sweep(*shape.Shape, geom.Pose, geom.Vec3, *physics.Filter) (physics.ShapeHit, bool)
	Nearest(*shape.Shape, geom.Pose, float64, *physics.Filter) (physics.ShapeHit, bool)
	AppendOverlaps([]physics.Body, *shape.Shape, geom.Pose, *physics.Filter) []physics.Body
	AppendInBox([]physics.Body, geom.Box, *physics.Filter) []physics.Body
}

// answers makes every kind of query about a point.
func answers(in queries, at geom.Vec3) (numbers []float64) {
	ray, above := geom.Ray{Origin: at.Add(vec(1, 9, 0)), Direction: vec(-1, -9, 0)}, geom.Pose{Position: at.Add(vec(0, 3, 0))}
	first, _ := in.Raycast(ray, math.Inf(1), nil)
	for _, hit := range in.AppendRayHits([]physics.RayHit{first}, ray, 2, nil) {
		numbers = append(numbers, float64(hit.Body.ID()), hit.T)
	}
	swept, _ := in.Sweep(ball(0.2), above, vec(0, -9, 0), nil)
	nearest, _ := in.Nearest(ball(0.2), above, 9, nil)
	for _, b := range in.AppendInBox(in.AppendOverlaps(nil, ball(2), geom.Pose{Position: at}, nil), geom.BoxOf(at).Grown(3), &physics.Filter{Sensors: true}) {
		numbers = append(numbers, float64(b.ID()))
	}
	return append(numbers, float64(swept.Body.ID()), swept.T, float64(nearest.Body.ID()), nearest.Distance)
}

func TestThePastAnswersAsTheWorldDid(t *testing.T) {
	const kept = 20
	type question struct {
		body    physics.Body
		pose    geom.Pose
		answers []float64
	}
	s, random, asked := village(t), rand.New(rand.NewPCG(3, 3)), map[uint64]question{}
	history := physics.NewHistory(s.World, kept)
	for range 100 {
		s.run(dt)
		disturb(s, random)
		bodies := slices.Collect(s.Bodies())
		b := bodies[random.IntN(20)]
		if random.IntN(9) == 0 {
			s.ok(b.SetPose(geom.Pose{Position: vec(0, 9, 0)}))
		}
		history.Record()
		asked[s.Steps()] = question{b, b.Pose(), answers(s.World, b.Pose().Position)}
		if random.IntN(9) == 0 && b.Motion() == physics.Dynamic {
			s.ok(s.Remove(b))
		}
		for range 3 {
			tick := s.Steps() - random.Uint64N(kept+2)
			q, recorded := asked[tick]
			past, ok := history.At(tick)
			if ok != (recorded && tick+kept >= s.Steps()) {
				t.Fatalf("at tick %d, tick %d is there: %v", s.Steps(), tick, ok)
			} else if !ok {
				continue
			}
			if pose, _ := past.Pose(q.body); pose != q.pose || !slices.Equal(answers(past, pose.Position), q.answers) {
				t.Fatalf("tick %d gives %v at %v, want %v at %v", tick, answers(past, pose.Position), pose, q.answers, q.pose)
			}
		}
	}
}
