package physics_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

var (
	lockedAxis  = physics.Freedom{Locked: true}
	threeLocked = [3]physics.Freedom{lockedAxis, lockedAxis, lockedAxis}
	unitAxes    = [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
	askew       = geom.QuatFromRotationVector(vec(0.3, -0.7, 0.5))
)

// lockedBut returns a SixAxis joint that allows something on one axis alone, counted from MoveX.
func lockedBut(axis int, freedom physics.Freedom) jointOptions {
	o := jointOptions{Moves: threeLocked, Turns: threeLocked}
	if axis < 3 {
		o.Moves[axis] = freedom
	} else {
		o.Turns[axis-3] = freedom
	}
	return o
}

func eachOfSixAxes(t *testing.T, test func(t *testing.T, number int, axis physics.Axes)) {
	for number, name := range []string{"moveX", "moveY", "moveZ", "turnX", "turnY", "turnZ"} {
		t.Run(name, func(t *testing.T) { test(t, number, physics.MoveX<<number) })
	}
}

// unitBall has a mass and an inertia of 1.
func (s *stage) unitBall(o options) physics.Body {
	s.t.Helper()
	o.Mass, o.Inertia = 1, new(geom.IdentityMat3())
	return s.add(ball(0.1), o)
}

func TestSixLockedAxesAreAWeld(t *testing.T) {
	nearAndFar(t, "cantilever", func(t *testing.T, s *stage) {
		b := s.add(cube(0.5), options{Position: vec(2, 0, 0), Mass: 10})
		j := s.join(physics.SixAxis, ground, b, jointOptions{Frame: askew, Moves: threeLocked, Turns: threeLocked})
		s.run(1)
		nearVec(t, "the place", s.at(b), vec(2, 0, 0), 1e-4)
		nearVec(t, "the force", j.Force(), vec(0, 10*gravity, 0), 0.1)
		nearVec(t, "the torque", j.Torque(), vec(0, 0, 20*gravity), 0.2)
	})
}

func TestSixFreeAxesHoldNothing(t *testing.T) {
	s := newStage(t, nil)
	b := s.unitBall(options{Velocity: vec(1, 0, 2), AngularVelocity: vec(0, 0, 1)})
	j := s.join(physics.SixAxis, ground, b, jointOptions{})
	s.run(1)
	nearVec(t, "the offset", vec(j.AxisPosition(physics.MoveX), j.AxisPosition(physics.MoveY), j.AxisPosition(physics.MoveZ)), vec(1, -gravity/2, 2), 1e-4)
	near(t, "the turn", j.AxisPosition(physics.TurnZ), 1, 1e-4)
}

func TestOneFreeTurnIsAHinge(t *testing.T) {
	for number, local := range unitAxes {
		s, axis := weightless(t), askew.Rotate(local)
		arm, _ := axis.Basis()
		b := s.unitBall(options{Position: arm, Velocity: axis.Cross(arm).Scale(4), AngularVelocity: axis.Scale(4)})
		o := lockedBut(3+number, physics.Freedom{})
		o.Frame = askew
		j := s.join(physics.SixAxis, ground, b, o)
		s.run(2)
		near(t, "the angle", j.AxisPosition(physics.TurnX<<number), 8, 0.01)
		nearVec(t, "the place", s.at(b), geom.QuatFromAxisAngle(axis, 8).Rotate(arm), 0.01)
		nearVec(t, "the spin", b.AngularVelocity(), axis.Scale(4), 0.01)
		near(t, "the turn about X", j.Position(), 8*local.X, 0.01)
	}
}

func TestEachOfSixAxesStopsAMotorAtItsLimits(t *testing.T) {
	eachOfSixAxes(t, func(t *testing.T, number int, axis physics.Axes) {
		for speed, want := range map[float64]float64{6: 4, -6: -0.5} {
			s := weightless(t)
			j := s.join(physics.SixAxis, ground, s.unitBall(options{}), lockedBut(number, physics.Freedom{Limits: limits(-0.5, 4), Motor: &physics.Motor{Speed: speed}}))
			s.run(1)
			near(t, "the position", j.AxisPosition(axis), want, 1e-3)
		}
	})
}

func TestALimitedSwingOfSixAxesDoesNotBounce(t *testing.T) {
	s := weightless(t)
	b := s.unitBall(options{AngularVelocity: vec(0, 0, 2)})
	j := s.join(physics.SixAxis, ground, b, jointOptions{Moves: threeLocked, Turns: [3]physics.Freedom{{}, {Limits: limits(-1, 1)}, {Limits: limits(-0.2, 0.4)}}})
	s.run(1)
	near(t, "the swing", j.AxisPosition(physics.TurnZ), 0.4, 1e-3)
	nearVec(t, "the spin", b.AngularVelocity(), geom.Vec3{}, 1e-3)
}

func TestMotorsAndFrictionOnEachOfSixAxes(t *testing.T) {
	eachOfSixAxes(t, func(t *testing.T, number int, axis physics.Axes) {
		for name, c := range map[string]struct {
			freedom    physics.Freedom
			load, want float64
		}{
			"a weak motor": {physics.Freedom{Motor: &physics.Motor{Speed: 100, MaxForce: new(0.5)}}, 0, 0.5 * 2 * 2 / 2},
			"a servo":      {physics.Freedom{Motor: &physics.Motor{Target: 1, Stiffness: 100, Damping: 20}}, 10, 1 + 10.0/100},
			"slipping":     {physics.Freedom{Friction: 2}, 3, (3 - 2) * 2 * 2 / 2},
			"sticking":     {physics.Freedom{Friction: 2}, 1, 0},
		} {
			s := weightless(t)
			b, load := s.unitBall(options{}), unitAxes[number%3].Scale(c.load)
			j := s.join(physics.SixAxis, ground, b, lockedBut(number, c.freedom))
			apply := []func(geom.Vec3) error{b.ApplyForce, b.ApplyTorque}[number/3]
			s.ok(apply(load))
			s.run(2, func() { s.ok(apply(load)) })
			near(t, "the position with "+name, j.AxisPosition(axis), c.want, 0.01*c.want+1e-4)
		}
	})
}

func TestSetFreedomFreesASleeperAndASnapshotUndoesIt(t *testing.T) {
	s := newStage(t, nil)
	b := s.unitBall(options{})
	j := s.join(physics.SixAxis, ground, b, lockedBut(0, lockedAxis))
	if s.run(2); b.Awake() {
		t.Error("a welded body is awake")
	}
	saved := s.Save(nil)
	s.ok(j.SetFreedom(physics.MoveY, physics.Freedom{Limits: limits(-1, 0)}))
	s.run(1)
	near(t, "the drop", s.at(b).Y, -1, 1e-3)
	s.ok(s.Restore(saved))
	s.ok(b.Wake())
	s.run(1)
	near(t, "the drop after the restore", s.at(b).Y, 0, 1e-4)
}

func TestWholeTurnsOfOneAxisDoNotPassToAnother(t *testing.T) {
	s := weightless(t)
	b := s.unitBall(options{AngularVelocity: vec(4*math.Pi, 0, 0)})
	j := s.join(physics.SixAxis, ground, b, lockedBut(3, physics.Freedom{}))
	s.run(1)
	s.ok(b.SetAngularVelocity(geom.Vec3{}))
	s.ok(j.SetFreedom(physics.TurnX, physics.Freedom{Limits: limits(-1, 1)}))
	s.ok(j.SetFreedom(physics.TurnY, physics.Freedom{Limits: limits(-2, 2)}))
	s.run(0.5)
	near(t, "the turn about Y", j.AxisPosition(physics.TurnY), 0, 1e-3)
	nearVec(t, "the body's X", b.Pose().Rotation.Rotate(unitAxes[0]), unitAxes[0], 1e-3)
}

func TestFrameBStartsAJointOffZero(t *testing.T) {
	s := weightless(t)
	b := s.unitBall(options{})
	servo := physics.Freedom{Motor: &physics.Motor{Stiffness: 100, Damping: 20}}
	o := lockedBut(2, servo)
	o.Turns[2], o.FrameB = servo, &geom.Pose{Position: vec(0, 0, 0.5), Rotation: aboutZ(0.3)}
	j := s.join(physics.SixAxis, ground, b, o)
	near(t, "the first offset", j.AxisPosition(physics.MoveZ), 0.5, 1e-12)
	near(t, "the first angle", j.AxisPosition(physics.TurnZ), 0.3, 1e-12)
	s.run(2)
	nearVec(t, "the place", s.at(b), vec(0, 0, -0.5), 1e-3)
	nearVec(t, "the turn", b.Pose().Rotation.RotationVector(), vec(0, 0, -0.3), 1e-3)
}
