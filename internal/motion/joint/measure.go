package joint

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/newton"
)

// A Coordinate is one number that a joint's bodies' poses give. Its rate is Jacobians[0] times the
// first body's velocities, plus Jacobians[1] times the second's.
type Coordinate struct {
	Value     float64
	Jacobians [2]newton.Vec6
}

// Measurement is a joint at one pose of its bodies. Where it has a position, that is the first coordinate.
type Measurement struct {
	Coordinates [MostCoordinates]Coordinate
	// Arms lead from each centre of mass to where the joint's force acts.
	Arms [2]geom.Vec3
	// Angle is the twist, with its whole turns.
	Angle float64
	count int
}

const wholeTurn = 2 * math.Pi

// wholeTurns returns the multiple of a turn that is nearest to angle.
func wholeTurns(angle float64) float64 {
	return float64(wholeTurn * math.Floor(float64(angle/wholeTurn)+0.5))
}

// Measure finds the coordinates of any kind but a Coupling. Of the twists that fit, it takes the one nearest to angle.
func (j *Joint) Measure(m *Measurement, a, b *body.Body, angle float64) {
	m.Arms[0], m.Arms[1] = a.Frame.Rotate(j.Anchors[0].Sub(a.Mass.Center)), b.Frame.Rotate(j.Anchors[1].Sub(b.Mass.Center))
	m.count, m.Angle = 0, angle
	gap := b.Center.Sub(a.Center).Add(m.Arms[1]).Sub(m.Arms[0])
	switch {
	case j.Kind == Ball && !j.driven(), j.pinned():
		m.addOffset(gap)
		return
	case j.Kind == Distance:
		m.addMove(gap.Unit(), gap.Len())
		return
	case j.Kind == Pulley:
		m.addRope(a.Center.Add(m.Arms[0]), b.Center.Add(m.Arms[1]), j.Mechanism)
		return
	}
	f := frames{a: a.Rotation.Mul(j.Frames[0]), b: b.Rotation.Mul(j.Frames[1])}
	f.axes = f.a.Mat3().Transpose()
	switch j.Kind {
	case Hinge:
		m.addTwist(&f)
		m.addOffset(gap)
		m.addSwing(&f)
		j.measureBearing(m)
	case Slider:
		m.addOffsetAlong(gap, &f.axes)
		m.addTurn(&f.axes, f.between(geom.Quat{W: 1}))
		j.measureBearing(m)
	case Fixed:
		m.addOffset(gap)
		m.addTurn(&f.axes, f.between(geom.Quat{W: 1}))
	case Grab:
		m.addOffset(gap)
		m.addTurn(&f.axes, geom.Vec3{})
	case SixAxis:
		m.addOffsetAlong(gap, &f.axes)
		for range j.twistAxis() {
			f.cycle()
		}
		m.addTwist(&f)
		m.addSwing(&f)
	default:
		j.measureSocket(m, &f, gap)
	}
}

// measureBearing repeats the position for each of the rules that a bearing may add.
func (j *Joint) measureBearing(m *Measurement) {
	if j.hasBearing() {
		m.Coordinates[m.count], m.Coordinates[m.count+1] = m.Coordinates[0], m.Coordinates[0]
	}
}

func (j *Joint) measureSocket(m *Measurement, f *frames, gap geom.Vec3) {
	if j.Kind == SwingTwist {
		if m.addTwist(f); j.Limited { // near a half turn of swing, the twist can wind up unseen
			m.Angle -= wholeTurns(m.Angle - fmath.Clamp(m.Angle, j.Low, j.High))
			m.Coordinates[0].Value = m.Angle
		}
	}
	switch m.addOffset(gap); {
	case j.Kind == Ball:
	case j.Swing < leastSwing:
		m.addSwing(f)
	default:
		axis := f.axisB()
		about := f.axes.X.Cross(axis)
		m.addAngle(about.Unit(), fmath.Atan2(about.Len(), f.axes.X.Dot(axis)))
	}
	if j.Motor.Stiffness > 0 {
		m.addTurn(&f.axes, f.between(j.Basis.Inverse().Mul(j.Motor.Rotation.Unit()).Mul(j.Basis)))
	} else if j.driven() {
		m.addTurn(&f.axes, geom.Vec3{})
	}
}

// frames is a joint's two frames in the world. The rows of axes are those of the first.
type frames struct {
	a, b geom.Quat
	axes geom.Mat3
}

func (f *frames) axisB() geom.Vec3 { return f.b.Rotate(geom.Vec3{X: 1}) }

// between returns the rotation vector, in the first frame, from a goal in that frame to the second.
func (f *frames) between(goal geom.Quat) geom.Vec3 {
	q := f.a.Inverse().Mul(f.b).Mul(goal.Inverse())
	if half := (geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}); half.LenSq() < 1e-8 {
		return half.Scale(math.Copysign(2, q.W))
	}
	return q.RotationVector()
}

// cycle renames the axes, so that Y becomes X.
func (f *frames) cycle() {
	third := geom.Quat{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5}
	f.a, f.b, f.axes = f.a.Mul(third), f.b.Mul(third), geom.Mat3{X: f.axes.Y, Y: f.axes.Z, Z: f.axes.X}
}

func (m *Measurement) add(value float64, linearA, angularA, linearB, angularB geom.Vec3) {
	c := &m.Coordinates[m.count]
	c.Value, c.Jacobians[0], c.Jacobians[1] = value, newton.Join(linearA, angularA), newton.Join(linearB, angularB)
	m.count++
}

func (m *Measurement) addMove(along geom.Vec3, value float64) {
	m.add(value, along.Neg(), along.Cross(m.Arms[0]), along, m.Arms[1].Cross(along))
}

func (m *Measurement) addAngle(about geom.Vec3, value float64) {
	m.add(value, geom.Vec3{}, about.Neg(), geom.Vec3{}, about)
}

// addOffset adds the gap between the anchors, in world axes.
func (m *Measurement) addOffset(gap geom.Vec3) {
	m.addMove(geom.Vec3{X: 1}, gap.X)
	m.addMove(geom.Vec3{Y: 1}, gap.Y)
	m.addMove(geom.Vec3{Z: 1}, gap.Z)
}

// addOffsetAlong adds it along axes that turn with the first body, which so feels the force at the second anchor.
func (m *Measurement) addOffsetAlong(gap geom.Vec3, axes *geom.Mat3) {
	m.Arms[0] = m.Arms[0].Add(gap)
	for _, axis := range [3]geom.Vec3{axes.X, axes.Y, axes.Z} {
		m.addMove(axis, gap.Dot(axis))
	}
}

func (m *Measurement) addRope(a, b geom.Vec3, pulley *Mechanism) {
	first, second := a.Sub(pulley.Wheels[0]), b.Sub(pulley.Wheels[1])
	alongA, alongB := first.Unit(), second.Unit().Scale(pulley.Ratio)
	m.add(first.Len()+float64(pulley.Ratio*second.Len()), alongA, m.Arms[0].Cross(alongA), alongB, m.Arms[1].Cross(alongB))
}

func (m *Measurement) addTurn(axes *geom.Mat3, turn geom.Vec3) {
	m.addAngle(axes.X, turn.X)
	m.addAngle(axes.Y, turn.Y)
	m.addAngle(axes.Z, turn.Z)
}

// Twist returns the angle about X of a rotation with those parts. Of the angles that fit, it takes the one nearest to another.
func Twist(x, w, near float64) float64 {
	twist := float64(2 * fmath.Atan2(x, w))
	return twist + wholeTurns(near-twist)
}

func (m *Measurement) addTwist(f *frames) {
	relative, axis := f.a.Inverse().Mul(f.b), f.axisB()
	m.Angle = Twist(relative.X, relative.W, m.Angle)
	// Twist has no direction at a half turn of swing; the floor keeps it finite there.
	m.addAngle(f.axes.X.Add(axis).Scale(1/max(1+f.axes.X.Dot(axis), 0.05)), m.Angle)
}

// addSwing adds Y and Z of the rotation vector that takes the first axis to the second.
func (m *Measurement) addSwing(f *frames) {
	x, axis := f.axes.X, f.axisB()
	about, cosine := x.Cross(axis), x.Dot(axis)
	sine := about.Len()
	if sine < 1e-5 && cosine > 0 {
		m.addAngle(f.axes.Y, about.Dot(f.axes.Y))
		m.addAngle(f.axes.Z, about.Dot(f.axes.Z))
		return
	}
	angle := fmath.Atan2(sine, cosine)
	if about = about.Unit(); sine < 1e-9 {
		about = f.axes.Y
	}
	across := x.Cross(about)
	circling := x.Scale(angle).AddScaled(across, angle*cosine/max(sine, 0.05*min(angle, 1)))
	for _, along := range [2]geom.Vec3{f.axes.Y, f.axes.Z} {
		m.addAngle(about.Scale(about.Dot(along)).AddScaled(circling, across.Dot(along)), angle*about.Dot(along))
	}
}
