package stream

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// A vector counts steps of some size along each axis.
type vector [3]int64

// A state is a body as whole numbers, on which both ends agree exactly. Once made it is shared, and never changed.
type state struct {
	flags
	motion
	// extras is what seldom changes, or only some bodies have.
	extras []int64
}

type flags struct {
	// A hidden body is out of view, and the rest of its state is empty.
	hidden, asleep, kinematic bool
	// own says that the client predicts it, and so gets it more finely.
	own bool
}

type motion struct {
	// position is that of the pivot.
	position, velocity, spin vector
	// rotation is a quaternion but for its largest part, which is positive.
	rotation vector
	largest  uint8
}

// The places in extras that all bodies have. What a character or a vehicle adds follows them.
const (
	extraTurns = iota // how many steps make a radian
	extraUserData
	extraKind
	commonExtras
)

var outOfView = &state{flags: flags{hidden: true}}

func (s *state) equal(other *state) bool {
	return other != nil && s.flags == other.flags && s.motion == other.motion && slices.Equal(s.extras, other.extras)
}

func (s *state) moves() bool { return s.velocity != vector{} || s.spin != vector{} }

// A grid is what server and client must agree on to turn bodies into states and back.
type grid struct {
	precision, timestep float64
	// gravity only guides the guess at a velocity, so it stays as it was when the stream began.
	gravity geom.Vec3
}

const (
	// A velocity's step moves a body by a position's step in 1/speedRatio s, which is finer than any curve between two
	// packets shows. A kinematic body is ridden far into a prediction, and is steady enough to cost little more.
	speedRatio, kinematicRatio = 64, 8
	// ownRatio is how much finer a body is sent to the client that predicts it. A character stands within a third
	// of a millimetre of the ground, and would find itself in the air.
	ownRatio = 1024
	// leastTurns keeps a pebble's rotation within a fifth of a degree.
	leastTurns = 256
)

// steps is the sizes of the steps in one state.
type steps struct{ length, speed, angle, spin, share float64 }

func (g *grid) steps(s *state) steps {
	unit, ratio := 1.0, float64(speedRatio)
	if s.kinematic {
		ratio = kinematicRatio
	}
	if s.own {
		unit /= ownRatio
	}
	length, angle := g.precision*unit, unit/float64(max(s.extras[extraTurns], 1))
	return steps{length: length, speed: length * ratio, angle: angle, spin: angle * ratio, share: unit / 1024}
}

// round gives the same number on every machine, as a bare conversion that overflows does not.
func round(x float64) int64 {
	const most = 1 << 62
	if math.IsNaN(x) {
		return 0
	}
	return int64(math.Round(min(max(x, -most), most)))
}

func toVector(v geom.Vec3, step float64) vector {
	return vector{round(v.X / step), round(v.Y / step), round(v.Z / step)}
}

// scaled keeps within a limit, so that no state that can be read is one that a world refuses.
func (v vector) scaled(step, limit float64) geom.Vec3 {
	at := func(i int) float64 { return min(max(float64(v[i])*step, -limit), limit) }
	return geom.Vec3{X: at(0), Y: at(1), Z: at(2)}
}

func partsOf(q geom.Quat) [4]float64 { return [4]float64{q.X, q.Y, q.Z, q.W} }

func largestPart(q geom.Quat) (largest uint8) {
	parts := partsOf(q)
	for i := range parts {
		if math.Abs(parts[i]) > math.Abs(parts[largest]) {
			largest = uint8(i)
		}
	}
	return largest
}

// toRotation leaves out one part of a quaternion. The others change by half the angle of a small turn.
func toRotation(q geom.Quat, without uint8, angle float64) vector {
	p := partsOf(q)
	return toVector(geom.Vec3{X: p[(without+1)&3], Y: p[(without+2)&3], Z: p[(without+3)&3]}, math.Copysign(angle/2, p[without]))
}

func (m *motion) quat(angle float64) geom.Quat {
	var p [4]float64
	rest := m.rotation.scaled(angle/2, 1)
	p[m.largest], p[(m.largest+1)&3], p[(m.largest+2)&3], p[(m.largest+3)&3] = math.Sqrt(max(1-rest.LenSq(), 0)), rest.X, rest.Y, rest.Z
	return geom.Quat{X: p[0], Y: p[1], Z: p[2], W: p[3]}.Unit()
}

// pivotOf returns the point of a body, in its own frame, whose position is sent. A centre of mass flies in a way that
// can be guessed. A character's moves as it crouches, so a kinematic body has its origin.
func pivotOf(b *body.Body) geom.Vec3 {
	if b.IsDynamic() {
		return b.Mass.Center
	}
	return geom.Vec3{}
}

// capture returns a body's state. That is last, which may be nil, if nothing has changed by a step.
func (g *grid) capture(handle physics.Body, b *body.Body, own bool, last *state) *state {
	var buffer [32]int64
	s := state{flags: flags{asleep: b.IsDynamic() && !handle.Awake(), kinematic: b.IsKinematic(), own: own}}
	reach := b.OuterRadius + b.Mass.Center.Dist(pivotOf(b))
	s.extras = append(buffer[:0], max(round(math.Ceil(reach/g.precision)), leastTurns), int64(b.UserData), plainKind)
	step := g.steps(&s)
	s.position, s.velocity, s.spin = toVector(b.Frame.Apply(pivotOf(b)), step.length), toVector(b.Velocity, step.speed), toVector(b.Spin, step.spin)
	s.largest = largestPart(b.Rotation)
	s.rotation = toRotation(b.Rotation, s.largest, step.angle)
	s.extras = appendSteered(s.extras, handle, step, own)
	if s.equal(last) {
		return last
	}
	kept := &state{flags: s.flags, motion: s.motion}
	if last != nil && slices.Equal(s.extras, last.extras) {
		kept.extras = last.extras
	} else {
		kept.extras = append(kept.extras, s.extras...)
	}
	return kept
}

// restore gives a body a state that is not hidden.
func (g *grid) restore(handle physics.Body, b *body.Body, s *state) error {
	step := g.steps(s)
	rotation := s.quat(step.angle)
	origin := s.position.scaled(step.length, limits.MaxDistance).Sub(rotation.Rotate(pivotOf(b)))
	if err := handle.SetUserData(uint64(s.extras[extraUserData])); err != nil {
		return err
	}
	return restoreSteered(handle, s.extras, step, physics.BodyState{
		Pose:     geom.Pose{Position: geom.BoxOf(geom.Vec3{}).Grown(limits.MaxDistance).ClosestPoint(origin), Rotation: rotation},
		Velocity: s.velocity.scaled(step.speed, limits.MaxSpeed), AngularVelocity: s.spin.scaled(step.spin, limits.MaxSpin),
		Asleep: s.asleep,
	})
}
