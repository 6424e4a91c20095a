package robot_test

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testrobots"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/robot"
)

// oddities has trees with and without a mimic, whose forward dynamics differ in method.
func oddities() []*robot.Model {
	free := strings.Replace(testrobots.Oddity, `<mimic joint="tilt" multiplier="-0.5" offset="0.1"/>`, "", 1)
	grounded, _, _ := strings.Cut(free, `<link name="drone">`)
	return []*robot.Model{oddity(), must(testrobots.Parse(free, false)), must(testrobots.Parse(grounded, false)), testrobots.Arm()}
}

func randomStates(m *robot.Model, seed uint64, count int) (states []float64) {
	random := seeded(seed)
	for range count {
		states = append(states, testrobots.Random(m, random)...)
	}
	return states
}

// lagrangian is the kinetic less the potential energy, from the links' poses and Jacobians alone.
func lagrangian(m *robot.Model, q, v []float64) (energy float64) {
	rows := make([]float64, 6*len(q))
	for link, l := range m.Links() {
		var twist [6]float64
		_ = m.Jacobian(rows, link, q)
		for i, x := range rows {
			twist[i/len(q)] += x * v[i%len(q)]
		}
		pose := must(m.Pose(link, q))
		mass, spin := l.Mass.Moved(pose), geom.Vec3{X: twist[3], Y: twist[4], Z: twist[5]}
		velocity := geom.Vec3{X: twist[0], Y: twist[1], Z: twist[2]}.Add(spin.Cross(mass.Center.Sub(pose.Position)))
		energy += (mass.Mass*velocity.LenSq()+spin.Dot(mass.Inertia.MulVec(spin)))/2 - mass.Mass*9.81*mass.Center.Z
	}
	return energy
}

func plus(a, b []float64, scale float64) []float64 {
	sum := slices.Clone(a)
	for i := range sum {
		sum[i] += scale * b[i]
	}
	return sum
}

func TestDynamicsFollowLagrange(t *testing.T) {
	const step = 1e-5
	for _, m := range oddities() {
		q, v, a := randomStates(m, 1, 1), randomStates(m, 2, 1), randomStates(m, 3, 1)
		n := len(q)
		forces, resting, back, matrix := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n*n)
		ok(t, errors.Join(m.InverseDynamics(forces, q, v, a), m.InverseDynamics(resting, q, v, make([]float64, n)), m.ForwardDynamics(back, q, v, forces), m.MassMatrix(matrix, q)))
		for i, c := range m.Coordinates() {
			unit := make([]float64, n)
			unit[i] = 1
			momentum := func(time float64) float64 {
				q, v := plus(q, v, time), plus(v, a, time)
				return (lagrangian(m, q, plus(v, unit, 1)) - lagrangian(m, q, plus(v, unit, -1))) / 2
			}
			want := (momentum(step) - momentum(-step) - lagrangian(m, plus(q, unit, step), v) + lagrangian(m, plus(q, unit, -step), v)) / (2 * step)
			near(t, "the force of "+c.Name, forces[i], want, 1e-6)
			near(t, "the acceleration of "+c.Name, back[i], a[i], 1e-10)
			for k := range n {
				resting[i] += matrix[i*n+k] * a[k]
			}
			near(t, "the force by the mass matrix", resting[i], forces[i], 1e-11)
		}
	}
}

func TestBatchesSameBits(t *testing.T) {
	const count = 7
	digest := fnv.New64()
	for _, m := range oddities() {
		q, v, a, link := randomStates(m, 1, count), randomStates(m, 2, count), randomStates(m, 3, count), len(m.Links())-2
		q[2] = 1000.25
		n := len(q) / count
		forces, accelerations, poses := make([]float64, len(q)), make([]float64, len(q)), make([]geom.Pose, count)
		batch := func() {
			_, _, _ = m.InverseDynamics(forces, q, v, a), m.ForwardDynamics(accelerations, q, v, a), m.LinkPoses(poses, link, q)
		}
		if n := allocs.Warm(batch); n > 0 {
			t.Errorf("batches allocate %d times", n)
		}
		var all sync.WaitGroup
		for i := range count {
			all.Go(func() {
				of := func(states []float64) []float64 { return states[i*n:][:n] }
				force, acceleration := make([]float64, n), make([]float64, n)
				_, _ = m.InverseDynamics(force, of(q), of(v), of(a)), m.ForwardDynamics(acceleration, of(q), of(v), of(a))
				if samePose(t, "a pose in a batch", poses[i], must(m.Pose(link, of(q))), 1e-12); !slices.Equal(force, of(forces)) || !slices.Equal(acceleration, of(accelerations)) {
					t.Errorf("state %d differs from its batch", i)
				}
			})
		}
		all.Wait()
		fmt.Fprint(digest, forces, accelerations, poses)
	}
	if got, want := digest.Sum64(), uint64(0x55489c6a89636be1); got != want {
		t.Errorf("hash %#x, want %#x", got, want)
	}
}

func TestWorldAndJointSpaceAgree(t *testing.T) {
	m, w := oddity(), physics.NewWorld(nil)
	q, v, forces := m.Neutral(), randomStates(m, 2, 1), randomStates(m, 3, 1)
	clear(forces[must(m.Coordinate("loose.x")):])
	r := must(robot.Add(w, m, &robot.AddOptions{NoSelfCollision: true}))
	v[must(m.Coordinate("reach"))] = 0
	ok(t, errors.Join(r.Reset(r.Base(), q, v), r.SetForces(forces)))
	run(t, w, 0.2, 500)
	a := m.Neutral()
	for range 20000 {
		ok(t, m.ForwardDynamics(a, q, v, forces))
		v = plus(v, a, 1e-5)
		q = plus(q, v, 1e-5)
	}
	for i, got := range r.AppendPositions(nil) {
		near(t, m.Coordinates()[i].Name, got, q[i], 1e-3)
	}
}

func TestBadStatesAreRefused(t *testing.T) {
	m := testrobots.Arm()
	q, bad := m.Neutral(), m.Neutral()
	bad[2] = math.NaN()
	massless := must(testrobots.Parse(`<link name="a"/><link name="b"/><joint name="j" type="continuous">`+aToB+`</joint>`, false))
	for want, err := range map[string]error{
		`the velocities have NaN for joint "elbow"`:  m.InverseDynamics(m.Neutral(), q, bad, q),
		"there are 3 positions, and there must be 7": m.ForwardDynamics(m.Neutral(), q[:3], q, q),
		"there is no link 99":                        m.LinkPoses(nil, 99, nil),
		"state 0 is singular":                        massless.ForwardDynamics([]float64{0}, q[:1], q[:1], q[:1]),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkJointSpace(b *testing.B) {
	m := testrobots.Real(b, "kuka_iiwa/model.urdf")
	for _, count := range []int{1, 256} {
		q, out, poses := randomStates(m, 1, count), make([]float64, 49*count), make([]geom.Pose, count)
		for _, c := range []struct {
			name string
			call func() error
		}{
			{"poses", func() error { return m.LinkPoses(poses, 7, q) }},
			{"inverse", func() error { return m.InverseDynamics(out[:len(q)], q, q, q) }},
			{"forward", func() error { return m.ForwardDynamics(out[:len(q)], q, q, q) }},
			{"jacobian", func() error { return m.Jacobian(out[:42], 7, q) }},
			{"matrix", func() error { return m.MassMatrix(out[:49], q) }},
		} {
			if c.call() != nil { // It takes no batch.
				continue
			}
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) {
				for b.Loop() {
					_ = c.call()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/state")
			})
		}
	}
}
