package boxpair

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/internal/collision/query"
)

const margin = 0.02

// meeting is two bodies in a step. A's centre of mass is at the origin.
type meeting struct {
	forms              [2]*form.Form
	rotations          [2]geom.Quat
	offset, move, turn geom.Vec3
}

func single(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

func double(v kernel.Vec3) geom.Vec3 { return formtest.Vec(float64(v.X), float64(v.Y), float64(v.Z)) }

func (m *meeting) motion(side int) *query.Motion {
	center := m.forms[side].Mass.Center
	own := &query.Motion{Pose: geom.Pose{Position: m.rotations[side].Rotate(center).Neg(), Rotation: m.rotations[side]}, Center: center}
	if side == 1 {
		own.Pose.Position, own.Displacement, own.Rotation = own.Pose.Position.Add(m.offset), m.move, m.turn
	}
	return own
}

func (m *meeting) distance() (result query.Result) {
	relative := formtest.FrameOf(m.motion(1).Pose).RelativeTo(formtest.FrameOf(m.motion(0).Pose))
	query.Distance(m.forms[0], m.forms[1], &relative, math.Inf(1), &result)
	result.Normal = m.rotations[0].Rotate(result.Normal)
	return result
}

func (m *meeting) queue(q *Queue) {
	var places [2]Place
	for side, f := range m.forms {
		places[side] = q.Place(f, formtest.FrameOf(geom.Pose{Rotation: m.rotations[side]}), f.Mass.Center)
	}
	*q.Add(places[0], places[1]) = Encounter{Offset: single(m.offset), Move: single(m.move), TurnB: single(m.turn), Margin: margin, Reach: 0.03}
}

func (m *meeting) run() (found []Meeting, clearance float64) {
	var q Queue
	m.queue(&q)
	q.Run()
	return q.AppendMeetings(nil, 0), q.Clearance(0)
}

func randomBox(r *rand.Rand) *form.Form {
	return form.NewBox(formtest.Vec(0.03+0.4*r.Float64(), 0.03+0.4*r.Float64(), 0.03+0.4*r.Float64()), 0)
}

func randomCompound(r *rand.Rand, count int) *form.Form {
	children := make([]form.Child, count)
	for i := range children {
		children[i] = form.Child{Form: randomBox(r), Pose: formtest.RandomPose(r, 0.6)}
	}
	return formtest.Must(form.NewCompound(children, 0))
}

func randomMeeting(r *rand.Rand, a, b *form.Form, spread float64) *meeting {
	pose := formtest.RandomPose(r, spread)
	return &meeting{forms: [2]*form.Form{a, b}, rotations: [2]geom.Quat{formtest.RandomPose(r, 0).Rotation, pose.Rotation}, offset: pose.Position}
}

func nearest(found []Meeting) float64 {
	least := math.Inf(1)
	for _, m := range found {
		least = min(least, float64(slices.Min(m.Gaps[:])))
	}
	return least
}

func TestOverlapsHaveTheirTrueDepth(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range formtest.Trials(4000) {
		m := randomMeeting(r, randomBox(r), randomBox(r), 0.3)
		if trial%2 == 0 { // nearly face to face, as in a stack
			m.rotations[1] = m.rotations[0].Mul(geom.QuatFromRotationVector(formtest.RandomVec(r).Mul(formtest.Vec(0.01, r.Float64(), 0.01))))
		}
		apart := m.distance()
		m.offset = m.offset.AddScaled(apart.Normal, -0.005*r.Float64()-apart.Distance)
		want := m.distance().Distance
		found, _ := m.run()
		if got := nearest(found); want < -1e-5 && math.Abs(got-want) > 6e-4 {
			t.Fatalf("trial %d: the deepest gap is %g, want %g", trial, got, want)
		}
		for _, c := range found {
			for k := 0; k < len(c.Gaps) && c.Gaps[k] < NoGap; k++ {
				onA := double(c.Points[k].Arm).Add(m.offset)
				for side, at := range [2]geom.Vec3{onA, onA.AddScaled(double(c.Normal), float64(c.Gaps[k])).Sub(m.offset)} {
					if outside := m.rotations[side].Inverse().Rotate(at).Abs().Sub(m.forms[side].HalfExtents).MaxComponent(); math.Abs(outside) > 1e-3 {
						t.Fatalf("trial %d: point %d is %g off box %d", trial, k, outside, side)
					}
				}
			}
		}
	}
}

func TestAlignedCubesMeetAtFourCorners(t *testing.T) {
	r, cube := rand.New(rand.NewPCG(2, 2)), form.NewBox(formtest.Vec(0.5, 0.5, 0.5), 0)
	for trial := range 200 {
		turn, up := formtest.RandomPose(r, 0).Rotation, geom.Vec3{}.With(trial%3, 1)
		found, _ := (&meeting{forms: [2]*form.Form{cube, cube}, rotations: [2]geom.Quat{turn, turn}, offset: turn.Rotate(up.Scale(1.001))}).run()
		if len(found) != 1 || double(found[0].Normal).Dist(turn.Rotate(up)) > 1e-5 {
			t.Fatalf("trial %d: %d contacts", trial, len(found))
		}
		var sum geom.Vec3
		for k, gap := range found[0].Gaps {
			if sum = sum.Add(double(found[0].Points[k].Arm)); math.Abs(float64(gap)-0.001) > 1e-5 {
				t.Fatalf("trial %d: gaps %v", trial, found[0].Gaps)
			}
		}
		if sum.Scale(0.25).Dist(turn.Rotate(up.Scale(-0.501))) > 1e-3 {
			t.Fatalf("trial %d: points %v", trial, found[0].Points)
		}
	}
}

// closes returns the first time at which a solver would find a gap closed.
func (m *meeting) closes(found []Meeting) float64 {
	first := math.Inf(1)
	for _, c := range found {
		for k := 0; k < len(c.Gaps) && c.Gaps[k] < NoGap; k++ {
			if speed := -double(c.Normal).Dot(m.move.Add(m.turn.Cross(double(c.Points[k].Arm)))); speed > 0 {
				first = min(first, float64(c.Gaps[k])/speed)
			}
		}
	}
	return first
}

func TestFastBodiesMeetWhenASweepDoes(t *testing.T) {
	r, hits, misses := rand.New(rand.NewPCG(3, 3)), 0, 0
	for trial := range formtest.Trials(3000) {
		m := randomMeeting(r, []*form.Form{randomBox(r), randomCompound(r, 4), randomCompound(r, 20)}[trial%3], randomBox(r), 2)
		m.move = formtest.RandomVec(r).Scale(0.5).AddScaled(m.offset, -1.3*r.Float64())
		apart := m.distance().Distance
		if apart <= 0 {
			continue
		}
		found, clearance := m.run()
		if clearance > apart+1e-5 {
			t.Fatalf("trial %d: a clearance of %g between bodies %g apart", trial, clearance, apart)
		}
		var impact query.Impact
		switch got := m.closes(found); {
		case query.Sweep(m.forms[0], m.forms[1], m.motion(0), m.motion(1), &query.SweepOptions{Target: -0.004, Tolerance: 1e-4}, &impact):
			if hits++; got > impact.Time {
				t.Fatalf("trial %d: closes at %g, but is 4 mm in at %g", trial, got, impact.Time)
			}
		case !query.Sweep(m.forms[0], m.forms[1], m.motion(0), m.motion(1), &query.SweepOptions{Target: 0.006, Tolerance: 1e-4}, &impact):
			if misses++; got < 1 {
				t.Fatalf("trial %d: a miss closes at %g", trial, got)
			}
		}
	}
	if min(hits, misses) < formtest.Trials(300) {
		t.Errorf("%d hits and %d misses", hits, misses)
	}
}

func TestASwingingBodyIsNotMissed(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for trial := range formtest.Trials(1000) {
		m := randomMeeting(r, randomCompound(r, 1+trial%12), randomCompound(r, 3), 1.5)
		m.move, m.turn = formtest.RandomVec(r).Scale(0.1), formtest.RandomVec(r).Unit().Scale(0.4*r.Float64())
		var impact query.Impact
		if m.distance().Distance > 0 && query.Sweep(m.forms[0], m.forms[1], m.motion(0), m.motion(1), &query.SweepOptions{Tolerance: 1e-4}, &impact) {
			if found, _ := m.run(); len(found) == 0 {
				t.Fatalf("trial %d: no contact for an impact at %g", trial, impact.Time)
			}
		}
	}
}

func TestAResultDoesNotDependOnTheRestOfTheQueue(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	var q Queue
	meetings := make([]*meeting, 100)
	for i := range meetings {
		meetings[i] = randomMeeting(r, randomCompound(r, 1+i%14), randomBox(r), 0.8)
		meetings[i].move = formtest.RandomVec(r).Scale(0.1 * r.Float64())
		meetings[i].queue(&q)
	}
	q.Run()
	for i, m := range meetings {
		alone, clearance := m.run()
		same := func(a, b Meeting) bool { return *a.Contact == *b.Contact && a.A == b.A && a.B == b.B }
		if !slices.EqualFunc(q.AppendMeetings(nil, i), alone, same) || q.Clearance(i) != clearance {
			t.Errorf("meeting %d differs from itself alone", i)
		}
	}
}
