package plan_test

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testrobots"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/shape"
)

func must[T any](value T, err error) T { return testrobots.Must(value, err) }

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func box(x, y, z float64) *shape.Shape { return must(shape.Box(geom.Vec3{X: x, Y: y, Z: z})) }

func at(x, y, z float64) geom.Pose { return geom.Pose{Position: geom.Vec3{X: x, Y: y, Z: z}} }

var can = must(shape.Cylinder(0.03, 0.07))

func between(from, to []float64, share float64) []float64 {
	q := slices.Clone(from)
	for i := range q {
		q[i] += float64(share * (to[i] - from[i]))
	}
	return q
}

func lengthOf(path plan.Path) (length float64) {
	for i := 1; i < len(path); i++ {
		square := 0.0
		for k := range path[i] {
			square += (path[i][k] - path[i-1][k]) * (path[i][k] - path[i-1][k])
		}
		length += math.Sqrt(square)
	}
	return length
}

// bruteClearance tries every pair of shapes, with none of the checker's bounds. It looks no farther than a limit.
func bruteClearance(m *robot.Model, o *plan.Options, q []float64, limit float64) float64 {
	poses := make([]geom.Pose, len(m.Links()))
	_ = m.Poses(poses, q)
	measure := func(a *shape.Shape, poseA geom.Pose, b *shape.Shape, poseB geom.Pose) {
		if !a.Bounds(poseA).Grown(max(limit, 0)).Overlaps(b.Bounds(poseB)) {
			return
		}
		if s, within, _ := collide.DistanceWithin(a, poseA, b, poseB, limit); within {
			limit = s.Distance
		}
	}
	for link := range poses {
		for _, s := range must(m.CollisionShapes(link)) {
			for i := 0; i < len(o.Obstacles) && link > 0; i++ {
				measure(s, o.Base.Mul(poses[link]), o.Obstacles[i].Shape, o.Obstacles[i].Pose)
			}
			for other := range link {
				for _, another := range must(m.CollisionShapes(other)) {
					if m.MayCollide(link, other) && !o.NoSelfCollision {
						measure(s, poses[link], another, poses[other])
					}
				}
			}
		}
	}
	return limit
}

// checkPath samples every 2 mrad with the checker, and every 0.1 rad without it.
func checkPath(t *testing.T, m *robot.Model, o *plan.Options, path plan.Path, start, goal []float64) {
	t.Helper()
	if !slices.Equal(path[0], start) || goal != nil && !slices.Equal(path[len(path)-1], goal) {
		t.Fatalf("the path runs from %v to %v", path[0], path[len(path)-1])
	}
	c := must(plan.NewChecker(m, o))
	for i := 1; i < len(path); i++ {
		if contact, collides, _ := c.CheckMotion(path[i-1], path[i]); collides || m.CheckLimits(path[i]) != nil {
			t.Fatalf("line %d is not clear: %v", i, contact)
		}
		samples := math.Ceil(lengthOf(path[i-1:i+1]) / 0.002)
		for k := 0; k <= int(samples); k++ {
			q := between(path[i-1], path[i], float64(k)/samples)
			if must(c.Collides(q)) || k%50 == 0 && bruteClearance(m, o, q, 1e-9) <= 0 {
				t.Fatalf("line %d collides at %v", i, q)
			}
		}
	}
}

// clutter is some thin and some round things, and a hollow mesh, about a robot that stands somewhere odd.
func clutter(random *rand.Rand, spread float64) *plan.Options {
	o := &plan.Options{Base: geom.Pose{Position: geom.Vec3{X: 100}, Rotation: robot.Upright}}
	ring := must(mesh.Extrude([]geom.Vec2{{X: -0.3, Y: -0.3}, {X: 0.3, Y: -0.3}, {X: 0.3, Y: 0.3}, {X: -0.3, Y: 0.3}},
		[][]geom.Vec2{{{X: -0.28, Y: -0.28}, {X: 0.28, Y: -0.28}, {X: 0.28, Y: 0.28}, {X: -0.28, Y: 0.28}}}, 0.01))
	pair := must(shape.Compound([]shape.Child{{Shape: can}, {Shape: must(shape.Sphere(0.04)), Pose: at(0.2, 0, 0)}}))
	for i, s := range []*shape.Shape{box(0.2, 0.2, 0.0005), must(shape.Capsule(0.001, 0.3)), pair, must(shape.Mesh(ring, nil))} {
		direction := func() geom.Vec3 {
			return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
		}
		pose := geom.Pose{Position: direction().Unit().Scale(spread).Add(geom.Vec3{Z: 0.2}), Rotation: geom.QuatFromRotationVector(direction())}
		o.Obstacles = append(o.Obstacles, plan.Obstacle{Name: fmt.Sprint("thing", i), Shape: s, Pose: o.Base.Mul(pose)})
	}
	return o
}

func TestChecksAgreeWithBruteForce(t *testing.T) {
	for _, m := range []*robot.Model{testrobots.Arm(), must(testrobots.Parse(testrobots.Oddity, false))} {
		agreeWithBruteForce(t, m, 150)
	}
	t.Run("meshes", func(t *testing.T) { agreeWithBruteForce(t, testrobots.Panda(t), 30) })
}

func agreeWithBruteForce(t *testing.T, m *robot.Model, rounds int) {
	random, free, blocked := seeded(4), 0, 0
	for round := range rounds {
		o := clutter(random, 0.6)
		o.Margin = 0.01 * float64(round%2)
		o.SelfMargin = o.Margin
		c, from, to := must(plan.NewChecker(m, o)), testrobots.Random(m, random), testrobots.Random(m, random)
		want := bruteClearance(m, o, from, math.Inf(1))
		if got := must(c.Clearance(from)); want > 0 && math.Abs(got.Distance-want) > 1e-6 || got.PointA.AddScaled(got.Normal, got.Distance).Dist(got.PointB) > 1e-9 {
			t.Fatalf("the clearance is %+v, want %v", got, want)
		}
		if must(c.Collides(from)) != (want <= o.Margin) {
			t.Fatalf("Collides is wrong at a clearance of %v", want)
		}
		first, collides, _ := c.CheckMotion(from, to)
		end := 1.0
		if collides {
			end = first.Time
			if gap := bruteClearance(m, o, between(from, to, end), 1); gap > o.Margin+1.01*plan.Tolerance || end > 0 && gap < o.Margin-1e-7 {
				t.Fatalf("at the first contact, %v, the clearance is %v", first, gap)
			}
			blocked++
		} else {
			free++
		}
		least := math.Inf(1)
		for k := 0; k < 300 && end > 0; k++ {
			least = min(least, must(c.Clearance(between(from, to, end*float64(k)/300))).Distance)
		}
		if least <= o.Margin {
			t.Fatalf("round %d: a clearance of %v comes before %v", round, least, end)
		}
		if got := must(c.LeastClearance(from, to, 1e-3)); !collides && (got.Distance > least+1e-3 || got.Distance <= o.Margin) || collides && got.Distance > o.Margin+1.1e-3 {
			t.Fatalf("round %d: the least clearance is %v, and samples give %v", round, got.Distance, least)
		}
	}
	if min(free, blocked) < rounds/15 {
		t.Errorf("%d motions were clear and %d were not, which tests too little", free, blocked)
	}
}

// A ball on a boom of 1 m sweeps past a point. Samples would have to be microns apart to see the graze.
func TestAGrazeIsToldFromAMiss(t *testing.T) {
	m := must(testrobots.Parse(`<link name="a"/><link name="boom"><collision><origin xyz="1 0 0"/><geometry><sphere radius="0.001"/></geometry></collision></link>
		<joint name="j" type="continuous"><parent link="a"/><child link="boom"/><axis xyz="0 0 1"/></joint>`, false))
	for _, gap := range []float64{-1e-7, 2 * plan.Tolerance} {
		c := must(plan.NewChecker(m, &plan.Options{Obstacles: []plan.Obstacle{{Name: "pin", Shape: shape.Point(), Pose: at(0, 1.001+gap, 0)}}}))
		first, collides, err := c.CheckMotion([]float64{0}, []float64{30})
		if err != nil || collides != (gap < 0) || collides && (math.Abs(30*first.Time-math.Pi/2) > 2e-4 || first.A != "boom" || first.B != "pin") {
			t.Errorf("a gap of %v gives %+v, %v, %v", gap, first, collides, err)
		}
	}
}

// wall stands across the arm's way from left to right.
func wall(m *robot.Model) (o *plan.Options, start, goal []float64) {
	start, goal = must(m.State("ready")), must(m.State("ready"))
	start[0], goal[0] = -1, 1
	return &plan.Options{Margin: 0.005, Obstacles: []plan.Obstacle{
		{Name: "floor", Shape: box(2, 2, 0.1), Pose: at(0, 0, -0.1)}, {Name: "wall", Shape: box(0.3, 0.001, 0.25), Pose: at(0.5, 0, 0.25)},
	}}, start, goal
}

func TestPlanSameBits(t *testing.T) {
	m := testrobots.Arm()
	o, start, goal := wall(m)
	c := must(plan.NewChecker(m, o))
	var paths [3]plan.Path
	var all sync.WaitGroup
	for i := range paths {
		all.Go(func() { paths[i] = must(c.Plan(t.Context(), start, goal, &plan.SearchOptions{Seed: 7})) })
	}
	all.Wait()
	checkPath(t, m, o, paths[0], start, goal)
	for _, path := range paths {
		digest := fnv.New64()
		fmt.Fprint(digest, path)
		if got, want := digest.Sum64(), uint64(0x563cf0af214dff08); got != want {
			t.Errorf("hash %#x, want %#x", got, want)
		}
	}
	if slices.ContainsFunc(paths[0], func(q []float64) bool { return q[6] != start[6] }) {
		t.Errorf("the gripper moves: %v", paths[0])
	}
}

func TestHeldThingsAreCarriedClear(t *testing.T) {
	m := testrobots.Arm()
	o, start, _ := wall(m)
	tool := must(m.Link("tool"))
	rod := plan.Held{Name: "rod", Shape: box(0.15, 0.046, 0.01), Link: tool}
	o.Held = []plan.Held{rod}
	c, target := must(plan.NewChecker(m, o)), at(0.3, 0.3, 0.05)
	target.Rotation = geom.Quat{Y: 1}
	path := must(c.PlanTo(t.Context(), start, tool, target, nil))
	checkPath(t, m, o, path, start, nil)
	if miss := must(m.Pose(tool, path[len(path)-1])).RelativeTo(target); miss.Position.Len() > 1e-6 || miss.Rotation.Angle() > 1e-6 {
		t.Errorf("it ends %v from the target", miss)
	}
	for i := 1; i < len(path); i++ {
		for k := range 100 {
			if s := must(collide.Distance(rod.Shape, must(m.Pose(tool, between(path[i-1], path[i], float64(k)/100))), o.Obstacles[1].Shape, o.Obstacles[1].Pose)); s.Distance < o.Margin {
				t.Fatalf("the rod passes %v from the wall", s.Distance)
			}
		}
	}
	target.Position.Y, target.Position.Z = 0.04, 0.4
	if _, err := c.PlanTo(t.Context(), start, tool, target, nil); err == nil || !strings.Contains(err.Error(), "the goal collides") {
		t.Errorf("a goal in the wall gives %v", err)
	}
}

func TestFailuresSayWhy(t *testing.T) {
	m := testrobots.Arm()
	o, start, goal := wall(m)
	c, ready, ctx := must(plan.NewChecker(m, o)), must(m.State("ready")), t.Context()
	failure := func(_ plan.Path, err error) error { return err }
	stopped, stop := context.WithCancel(ctx)
	stop()
	for want, err := range map[string]error{
		`the start collides: "`:       failure(c.Plan(ctx, ready, goal, nil)),
		`" touches "wall" at`:         failure(c.Plan(ctx, start, ready, nil)),
		`the goal: joint "waist" is`:  failure(c.Plan(ctx, start, []float64{4, 0, 0, 0, 0, 0, 0}, nil)),
		"the start: there are 0":      failure(c.Plan(ctx, nil, goal, nil)),
		"no path was found in 300":    failure(c.Plan(ctx, start, goal, &plan.SearchOptions{Moving: []int{}, MaxSamples: 300})),
		`"tool" comes no nearer than`: failure(c.PlanTo(ctx, start, must(m.Link("tool")), at(3, 0, 0), nil)),
		"canceled":                    failure(c.Plan(stopped, start, goal, nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if collision, ok := errors.AsType[*plan.CollisionError](failure(c.Plan(ctx, start, ready, nil))); !ok || !collision.AtGoal {
		t.Errorf("a goal that collides gives %v", collision)
	}
	for _, link := range m.Links() {
		o.Ignore = append(o.Ignore, [2]string{"wall", link.Name})
	}
	if path := must(must(plan.NewChecker(m, o)).Plan(ctx, start, goal, nil)); len(path) != 2 {
		t.Errorf("a wall that is ignored is gone round: %v", path)
	}
	if n := allocs.Warm(func() { _, _, _ = c.CheckMotion(start, goal); _, _ = c.Clearance(start); _, _ = c.Collides(ready) }); n > 0 {
		t.Errorf("checks allocate %d times", n)
	}
}

func TestAChainOfMimicsMayNotCurlIntoItsBase(t *testing.T) {
	const ball = `<collision><origin xyz="1 0 0"/><geometry><sphere radius="0.2"/></geometry></collision>`
	m := must(testrobots.Parse(`<link name="base"><collision><geometry><sphere radius="0.2"/></geometry></collision></link>
		<link name="root">`+ball+`</link><link name="tip">`+ball+`</link>
		<joint name="curl" type="continuous"><parent link="base"/><child link="root"/><axis xyz="0 0 1"/></joint>
		<joint name="more" type="continuous"><parent link="root"/><child link="tip"/><origin xyz="1 0 0"/><axis xyz="0 0 1"/><mimic joint="curl"/></joint>`, false))
	_, err := must(plan.NewChecker(m, nil)).Plan(t.Context(), []float64{0}, []float64{math.Pi}, nil)
	if _, refused := errors.AsType[*plan.CollisionError](err); !refused {
		t.Errorf("with the tip in the base, the error is %v", err)
	}
}

func TestAccelerationsAreTheRatesOfTheVelocities(t *testing.T) {
	m, random := testrobots.Arm(), seeded(5)
	far := testrobots.Random(m, random)
	trajectory := must(plan.NewTrajectory(m, plan.Path{far, m.Neutral(), between(m.Neutral(), far, 0.01)}, nil))
	const dt = 1e-7
	before, now, got := m.Neutral(), m.Neutral(), m.Neutral()
	for time := -0.02; time < trajectory.Duration()+0.1; time += 0.0137 {
		trajectory.At(time-dt, nil, before)
		trajectory.At(time, nil, now)
		trajectory.Accelerations(time, got)
		for i := range got {
			if want := (now[i] - before[i]) / dt; math.Abs(got[i]-want) > 1e-5 {
				t.Fatalf("at %v s joint %d accelerates by %v, and not %v", time, i, got[i], want)
			}
		}
	}
}

func TestTrajectoriesKeepTheirLimits(t *testing.T) {
	m, random := testrobots.Arm(), seeded(5)
	first := testrobots.Random(m, random)
	path := plan.Path{first, first, testrobots.Random(m, random), m.Neutral(), between(m.Neutral(), first, 0.01)}
	trajectory := must(plan.NewTrajectory(m, path, &plan.TimingOptions{Speed: 0.5}))
	const dt = 1e-3
	last, lastSpeed, q, v, fastest := slices.Clone(first), m.Neutral(), m.Neutral(), m.Neutral(), 0.0
	for time := -dt; time < trajectory.Duration()+2*dt; time += dt {
		trajectory.At(time, q, v)
		for i, c := range m.Coordinates() {
			limit := c.Velocity / 2
			if math.Abs(v[i]-lastSpeed[i]) > 1.001*dt*limit/0.25 || math.Abs((q[i]-last[i])/dt-(v[i]+lastSpeed[i])/2) > 2*dt*limit/0.25 {
				t.Fatalf("at %v s, %s jumps from %v at %v to %v at %v", time, c.Name, last[i], lastSpeed[i], q[i], v[i])
			}
			fastest = max(fastest, math.Abs(v[i])/limit)
		}
		copy(last, q)
		copy(lastSpeed, v)
	}
	if math.Abs(fastest-1) > 1e-9 || !slices.Equal(q, path[4]) {
		t.Errorf("it uses %v of its speed, and ends at %v", fastest, q)
	}
}
