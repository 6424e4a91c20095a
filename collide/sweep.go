package collide

import (
	"cmp"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/shape"
)

// maxTurn, in radians, keeps the work of a sweep bounded. It is 16 turns.
const maxTurn = 32 * math.Pi

// Motion is a steady move and turn of a shape, from time 0 to time 1.
type Motion struct {
	_ [0]func()
	// Pose is where the shape starts.
	Pose geom.Pose
	// Displacement is how far Center moves, in a straight line.
	Displacement geom.Vec3
	// Turn is the axis times the angle of the turn, in world axes. It may be up to 16 whole turns.
	Turn geom.Vec3
	// Center is the point that the shape turns about, in its own frame.
	Center geom.Vec3
}

// MotionBetween returns the motion from one pose to another by the shorter turn.
func MotionBetween(from, to geom.Pose) Motion {
	turn := to.Rotation.Unit().Mul(from.Rotation.Unit().Inverse())
	return Motion{Pose: from, Displacement: to.Position.Sub(from.Position), Turn: turn.RotationVector()}
}

// At returns the pose at time t.
func (m Motion) At(t float64) geom.Pose {
	m.Pose.Rotation = m.Pose.Rotation.Unit()
	motion := m.open()
	return motion.At(t)
}

func (m *Motion) open() query.Motion {
	return query.Motion{Pose: m.Pose, Center: m.Center, Displacement: m.Displacement, Rotation: m.Turn}
}

func (m *Motion) tidy(name string, s *shape.Shape) error {
	if angle := m.Turn.Len(); !(angle <= maxTurn) {
		return fmt.Errorf("%s turns by %v radians, and the limit for one sweep is 16 whole turns", name, angle)
	}
	return cmp.Or(tidy(name, s, &m.Pose), checkVector("displacement", name, m.Displacement), checkVector("centre", name, m.Center))
}

// SweepOptions say what counts as an impact. Nil or zero means the default.
type SweepOptions struct {
	_ [0]func()
	// Margin is the gap at which the shapes count as touching.
	Margin float64
	// Tolerance is how far from Margin the gap at an impact may be, and how far
	// past it a shape may graze without one. The default is the error of a distance.
	Tolerance float64
}

// Impact is the first touch of two moving shapes.
type Impact struct {
	_ [0]func()
	// T is the time, from 0 to 1.
	T float64
	// Distance is the gap then: the margin, unless the shapes began nearer.
	Distance       float64
	Normal         geom.Vec3
	PointA, PointB geom.Vec3
	PartA, PartB   int
}

// Sweep returns the first time at which two moving shapes touch and go on in, or
// false if they never do. However thin or fast they are, neither passes through
// the other; while one turns, a graze under 1e-5 of its reach may be missed.
//
// Shapes that start touching or overlapping hit at time 0 if they are going
// deeper, and are free to slide or leave, even across level seams. Only the
// surface of a mesh is met, from either side.
func Sweep(a *shape.Shape, motionA Motion, b *shape.Shape, motionB Motion, options *SweepOptions) (Impact, bool, error) {
	if err := cmp.Or(motionA.tidy("shape A", a), motionB.tidy("shape B", b)); err != nil {
		return Impact{}, false, err
	}
	var settings query.SweepOptions
	if options != nil {
		settings = query.SweepOptions{Target: options.Margin, Tolerance: options.Tolerance}
		if !(min(options.Margin, options.Tolerance) >= 0 && max(options.Margin, options.Tolerance) <= form.MaxCoordinate) {
			return Impact{}, false, fmt.Errorf("the margin is %v and the tolerance %v: both must be from 0 to %g", options.Margin, options.Tolerance, form.MaxCoordinate)
		}
	}
	first, second := motionA.open(), motionB.open()
	var hit query.Impact
	if !query.Sweep(open(a), open(b), &first, &second, &settings, &hit) {
		return Impact{}, false, nil
	}
	return Impact{
		T: hit.Time, Distance: hit.Distance, Normal: hit.Normal, PointA: hit.PointA, PointB: hit.PointB,
		PartA: int(hit.PartA), PartB: int(hit.PartB),
	}, true, nil
}
