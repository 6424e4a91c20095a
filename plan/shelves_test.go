package plan_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testrobots"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/robot"
)

type problem struct {
	options     plan.Options
	checker     *plan.Checker
	start, goal []float64
}

// shelfProblem stands a bookcase of three bays, with nine cans in it, at a random place before a Panda on a table. The hand
// goes from deep in one bay, pointing inwards, to deep in another.
func shelfProblem(m *robot.Model, seed uint64) (p problem) {
	random := seeded(seed)
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	turn := geom.Pose{Rotation: geom.QuatFromAxisAngle(geom.Vec3{Z: 1}, between(-1, 1))}
	bookcase := turn.Mul(geom.Pose{Position: geom.Vec3{X: between(0.65, 0.8), Y: between(-0.1, 0.1), Z: between(0.02, 0.12)}})
	p.options.Obstacles = []plan.Obstacle{{Name: "table", Shape: box(1.5, 1.5, 0.02), Pose: at(0, 0, -0.025)}}
	add := func(name string, o plan.Obstacle) {
		o.Name, o.Pose = name, bookcase.Mul(o.Pose)
		p.options.Obstacles = append(p.options.Obstacles, o)
	}
	add("back", plan.Obstacle{Shape: box(0.01, 0.45, 0.45), Pose: at(0.17, 0, 0.45)})
	for i := range 4 {
		add("shelf", plan.Obstacle{Shape: box(0.17, 0.45, 0.01), Pose: at(0, 0, 0.3*float64(i))})
	}
	for _, y := range []float64{-0.45, 0.45} {
		add("side", plan.Obstacle{Shape: box(0.17, 0.01, 0.45), Pose: at(0, y, 0.45)})
	}
	for i := range 9 {
		pose := at(between(-0.12, 0.12), between(-0.4, 0.4), 0.3*float64(i%3)+0.08)
		pose.Rotation = robot.Upright
		add("can", plan.Obstacle{Shape: can, Pose: pose})
	}
	p.checker = must(plan.NewChecker(m, &p.options))
	hand := must(m.Link("panda_hand_tcp"))
	reachInto := func(bay int) []float64 {
		for {
			target := at(between(-0.1, 0.05), between(-0.35, 0.35), 0.3*float64(bay)+between(0.08, 0.2))
			target.Rotation = geom.QuatFromAxisAngle(geom.Vec3{Y: 1}, math.Pi/2)
			q := must(m.State("default"))
			q[7] = 0.04
			if m.InverseKinematics(q, hand, bookcase.Mul(target), &robot.IKOptions{Seed: seed, Attempts: 20, Accept: func(q []float64) bool {
				return !must(p.checker.Collides(q)) && must(p.checker.Clearance(q)).Distance > 0.002
			}}) == nil {
				return q
			}
		}
	}
	first := random.IntN(3)
	p.start, p.goal = reachInto(first), reachInto((first+1+random.IntN(2))%3)
	return p
}

func TestPandaAmongShelves(t *testing.T) {
	m, solved := testrobots.Panda(t), 0
	for seed := range uint64(100) {
		p := shelfProblem(m, seed)
		path, err := p.checker.Plan(t.Context(), p.start, p.goal, &plan.SearchOptions{Seed: seed})
		if err != nil {
			t.Logf("problem %d: %v", seed, err)
			continue
		}
		solved++
		checkPath(t, m, &p.options, path, p.start, p.goal)
	}
	if t.Logf("%d of 100 were solved", solved); solved < 98 {
		t.Fail()
	}
}

// BenchmarkShelves plans and shortens each of the 100 problems, and reports on the best time for each.
func BenchmarkShelves(b *testing.B) {
	m, problems, times := testrobots.Panda(b), make([]problem, 100), slices.Repeat([]float64{math.Inf(1)}, 100)
	for seed := range problems {
		problems[seed] = shelfProblem(m, uint64(seed))
	}
	var length, waypoints float64
	for b.Loop() {
		length, waypoints = 0, 0
		for seed := range problems {
			p, start := &problems[seed], time.Now()
			path, _ := p.checker.Plan(b.Context(), p.start, p.goal, &plan.SearchOptions{Seed: uint64(seed)})
			times[seed] = min(times[seed], time.Since(start).Seconds())
			length, waypoints = length+lengthOf(path), waypoints+float64(len(path))
		}
	}
	slices.Sort(times)
	b.ReportMetric(1000*times[50], "ms-median")
	b.ReportMetric(1000*times[94], "ms-95th")
	b.ReportMetric(1000*times[99], "ms-most")
	b.ReportMetric(length/100, "rad/path")
	b.ReportMetric(waypoints/100, "waypoints")
}

func BenchmarkPandaCollides(b *testing.B) {
	m, random := testrobots.Panda(b), seeded(1)
	states := make([][]float64, 1024)
	for i := range states {
		states[i] = testrobots.Random(m, random)
	}
	for name, c := range map[string]*plan.Checker{"alone": must(plan.NewChecker(m, nil)), "shelves": shelfProblem(m, 1).checker} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				_, _ = c.Collides(states[i%len(states)])
			}
		})
	}
}
