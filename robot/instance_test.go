package robot_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testrobots"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/robot"
)

// flywheel has a moment of 1 about an upright axis, an effort limit of 10 and a velocity limit of 3.
func flywheel(kind, dynamics string, servo robot.Servo) (*physics.World, robot.InstanceJoint) {
	m := must(testrobots.Parse(joint(kind, `<axis xyz="0 0 1"/><limit lower="-99" upper="99" effort="10" velocity="3"/>`+dynamics), false))
	w := physics.NewWorld(&physics.WorldOptions{Gravity: &geom.Vec3{}})
	return w, must(must(robot.Add(w, m, &robot.AddOptions{Servo: servo})).Joint("j"))
}

func TestControlKeepsToTheLimits(t *testing.T) {
	type joint = robot.InstanceJoint
	for name, c := range map[string]struct {
		dynamics        string
		servo           robot.Servo
		command         func(joint) error
		velocity, force float64 // after a second
	}{
		"force":           {command: func(j joint) error { return j.SetForce(2) }, velocity: 2, force: 2},
		"too much force":  {command: func(j joint) error { return j.SetForce(-50) }, velocity: -10, force: -10},
		"armature":        {servo: robot.Servo{Armature: 3}, command: func(j joint) error { return j.SetForce(2) }, velocity: 0.5, force: 2},
		"velocity":        {command: func(j joint) error { return j.SetVelocity(2) }, velocity: 2},
		"too fast":        {command: func(j joint) error { return j.SetVelocity(20) }, velocity: 3},
		"far target":      {servo: robot.Servo{Stiffness: 1000, Damping: 1}, command: func(j joint) error { return j.SetTarget(50, 0) }, velocity: 10, force: 10},
		"friction":        {dynamics: `<dynamics friction="4"/>`, command: func(j joint) error { return j.SetForce(50) }, velocity: 6, force: 6},
		"stuck":           {dynamics: `<dynamics friction="4"/>`, command: func(j joint) error { return j.SetForce(3) }},
		"damping":         {dynamics: `<dynamics damping="2"/>`, command: func(j joint) error { return j.SetForce(50) }, velocity: 5 * (1 - math.Exp(-2)), force: 10 * math.Exp(-2+1.0/120)},
		"spring and push": {command: func(j joint) error { return j.Drive(robot.Command{Stiffness: 1, Force: 2}) }, velocity: 2 * math.Sin(1), force: 2 * math.Cos(1-1.0/240)},
	} {
		for _, kind := range []string{"revolute", "prismatic"} {
			w, j := flywheel(kind, c.dynamics, c.servo)
			ok(t, c.command(j))
			run(t, w, 1, 120)
			near(t, name+": the velocity", j.Velocity(), c.velocity, 2e-3)
			near(t, name+": the force", j.Force(), c.force, 2e-3)
		}
	}
}

func TestStateReadsBackAsItWasSet(t *testing.T) {
	random := seeded(3)
	for _, m := range []*robot.Model{oddity(), must(testrobots.Parse(testrobots.Oddity, true))} {
		w := physics.NewWorld(nil)
		r := must(robot.Add(w, m, &robot.AddOptions{Position: geom.Vec3{X: 5}, Rotation: geom.QuatFromAxisAngle(geom.Vec3{X: 1, Y: 2}, 1)}))
		q, v := testrobots.Random(m, random), testrobots.Random(m, random)
		q[must(m.Coordinate("tilt"))], q[must(m.Coordinate("pan"))], q[must(m.Coordinate("floor.angle"))] = 3.9, -20, 7
		ok(t, r.Reset(r.Base(), q, v))
		positions, velocities := r.AppendPositions(nil), r.AppendVelocities(nil)
		for i, c := range m.Coordinates() {
			near(t, c.Name, positions[i], q[i], 1e-9)
			near(t, "the velocity of "+c.Name, velocities[i], v[i], 1e-9)
		}
		for link, want := range walk(m, q) {
			samePose(t, m.Links()[link].Name, must(r.Link(m.Links()[link].Name)).Pose(), r.Base().Mul(want), 1e-12)
		}
	}
}

func TestZStandsUp(t *testing.T) {
	w := physics.NewWorld(nil)
	r := must(robot.Add(w, testrobots.Arm(), &robot.AddOptions{Name: "left"}))
	hand, found := w.FindBody("left/hand")
	if tool := must(r.Link("tool")); !found || tool.Body() != hand || tool.Pose().Position.Dist(geom.Vec3{Y: 0.88}) > 1e-12 {
		t.Errorf("the tool is at %v", tool.Pose().Position)
	}
}

func TestSnapshotsHoldCommands(t *testing.T) {
	m, w := testrobots.Arm(), physics.NewWorld(nil)
	options := &robot.AddOptions{Servo: robot.Servo{Stiffness: 300, Damping: 20}}
	r := must(robot.Add(w, m, options))
	ok(t, r.SetTargets(must(m.State("ready")), nil))
	ok(t, must(r.Joint("waist")).SetForce(0.5))
	run(t, w, 0.2, 60)
	other := physics.NewWorld(nil)
	ok(t, other.Restore(must(physics.UnmarshalSnapshot(must(w.Save(nil).MarshalBinary()), nil))))
	twin := must(robot.Find(other, m, options))
	for _, each := range []*robot.Instance{r, twin} {
		ok(t, must(each.Joint("elbow")).SetTarget(1, 0))
		run(t, each.Bodies()[0].World(), 0.5, 60)
	}
	if w.Hash() != other.Hash() || !slices.Equal(r.AppendPositions(nil), twin.AppendPositions(nil)) {
		t.Errorf("the twin is at %v, and not %v", twin.AppendPositions(nil), r.AppendPositions(nil))
	}
	q, v := m.Neutral(), m.Neutral()
	if n := allocs.Warm(func() { q, v = r.AppendPositions(q[:0]), r.AppendVelocities(v[:0]); _ = r.SetTargets(q, v) }); n > 0 {
		t.Errorf("reading and commanding allocate %d times", n)
	}
}

func TestLinksStopEachOther(t *testing.T) {
	m := testrobots.Arm()
	for _, passes := range []bool{false, true} {
		w := physics.NewWorld(nil)
		r := must(robot.Add(w, m, &robot.AddOptions{Pose: must(m.State("ready")), NoSelfCollision: passes, Servo: robot.Servo{Stiffness: 300, Damping: 60}}))
		ok(t, r.SetTargets([]float64{0, 0.6, 2.6, 0, 1.6, 0, 0}, nil))
		run(t, w, 2, 60)
		if touches := len(w.AppendContacts(nil)) > 0; touches == passes {
			t.Errorf("with NoSelfCollision %v, the arm ends at %v", passes, r.AppendPositions(nil))
		}
	}
}

func TestBadInstancesAreRefusedWhole(t *testing.T) {
	m, w := testrobots.Arm(), physics.NewWorld(nil)
	for want, options := range map[string]*robot.AddOptions{
		`joint "elbow" is at 3, outside`: {Pose: []float64{0, 0, 3, 0, 0, 0, 0}},
		"there are 1 positions":          {Pose: []float64{0}},
		`mimics "grip"`:                  {Servos: map[string]robot.Servo{"grip_mirror": {}}},
		"the stiffness is -1":            {Servo: robot.Servo{Stiffness: -1}},
		"armature is NaN":                {Servo: robot.Servo{Armature: math.NaN()}},
	} {
		if _, err := robot.Add(w, m, options); err == nil || !strings.Contains(err.Error(), want) || w.BodyCount() > 0 {
			t.Errorf("got %v and %d bodies, want %q and none", err, w.BodyCount(), want)
		}
	}
	r := must(robot.Add(w, m, nil))
	if r.Remove(); r.Valid() || !errors.Is(r.SetForces(m.Neutral()), physics.ErrStale) {
		t.Error("a robot that was removed still takes commands")
	}
}
