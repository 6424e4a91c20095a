package joint

import (
	"math"

	"github.com/scree3d/scree/internal/motion/body"
)

// MostCoordinates is that of a driven SwingTwist with no swing.
const MostCoordinates = 9

// A Rule says what one coordinate may do.
type Rule struct {
	Angular bool
	// Low and High are infinite where there is no limit, and equal for a lock.
	Low, High float64
	Drive
	// Armature is inertia that goes with the coordinate.
	Armature float64
}

// A Drive pushes a coordinate towards a target and a speed.
type Drive struct {
	// Width is 0 for no drive. It is 3 on each of three that are bounded together.
	Width int
	// With neither Stiffness nor Damping, it holds the speed exactly.
	Stiffness, Damping, Speed, Target float64
	// MaxForce is zero for no limit.
	MaxForce float64
}

// Locked reports whether the coordinate has one value.
func (r *Rule) Locked() bool { return r.Low == r.High }

// Exact reports whether the drive holds a speed, where a spring would yield.
func (d *Drive) Exact() bool { return d.Stiffness == 0 && d.Damping == 0 }

var (
	free    = Rule{Low: math.Inf(-1), High: math.Inf(1)}
	turning = Rule{Low: math.Inf(-1), High: math.Inf(1), Angular: true}
	aligned = Rule{Angular: true}
)

const (
	// shortestWinch, in metres, keeps a rope's ends from meeting, where it would have no direction to stop in.
	shortestWinch = 1e-3
	// A cone narrower than leastSwing is a hinge, and a rope shorter than leastLength a ball joint.
	leastSwing, leastLength = 1e-3, 1e-6
	// grabSteadying, in 1/s, is the rate at which a grabbed body's spin decays.
	grabSteadying = 4
)

func (f *Freedom) limit(r Rule) Rule {
	if f.Limited {
		r.Low, r.High = f.Low, f.High
	}
	return r
}

// drive returns the motor, or friction as a motor that wants no speed.
func (f *Freedom) drive() Drive {
	switch m := &f.Motor; {
	case m.On:
		return Drive{1, m.Stiffness, m.Damping, m.Speed, m.Target, m.MaxForce}
	case f.Friction > 0:
		return Drive{Width: 1, MaxForce: f.Friction}
	}
	return Drive{}
}

func (f *Freedom) rule(r Rule) Rule {
	r.Drive = f.drive()
	return f.limit(r)
}

// AppendRules appends a rule for each coordinate that Measure gives. B is the second body.
func (j *Joint) AppendRules(dst []Rule, b *body.Body) []Rule {
	switch j.Kind {
	case Hinge:
		twist := j.rule(turning)
		twist.Armature = j.Armature
		return j.appendBearing(append(dst, twist, Rule{}, Rule{}, Rule{}, aligned, aligned), turning)
	case Slider:
		offset := j.rule(free)
		offset.Armature = j.Armature
		return j.appendBearing(append(dst, offset, Rule{}, Rule{}, aligned, aligned, aligned), free)
	case Fixed:
		return append(dst, Rule{}, Rule{}, Rule{}, aligned, aligned, aligned)
	case Ball:
		return j.appendTurnDrive(append(dst, Rule{}, Rule{}, Rule{}))
	case SwingTwist:
		dst = append(dst, j.limit(turning), Rule{}, Rule{}, Rule{})
		if j.Swing < leastSwing {
			return j.appendTurnDrive(append(dst, aligned, aligned))
		}
		return j.appendTurnDrive(append(dst, Rule{Angular: true, Low: math.Inf(-1), High: j.Swing}))
	case Distance, Pulley:
		if j.pinned() {
			return append(dst, Rule{}, Rule{}, Rule{})
		}
		return append(dst, j.lengthRule())
	case Grab:
		pull, steady := free, turning
		pull.Drive = Drive{Width: 3, Stiffness: j.Stiffness, Damping: j.Damping, MaxForce: j.MaxForce}
		steady.Drive = Drive{Width: 1, Damping: grabSteadying * b.Mass.Inertia.Trace() / 3}
		return append(dst, pull, pull, pull, steady, steady, steady)
	case SixAxis:
		axes, twist := &j.Mechanism.Axes, j.twistAxis()
		dst = append(dst, axes[0].rule(free), axes[1].rule(free), axes[2].rule(free))
		return append(dst, axes[3+twist].rule(turning), axes[3+(twist+1)%3].rule(turning), axes[3+(twist+2)%3].rule(turning))
	}
	return append(dst, Rule{Low: j.Rest, High: j.Rest})
}

// appendBearing gives a bearing's damping and its friction a coordinate each, since the first is the motor's.
func (j *Joint) appendBearing(dst []Rule, r Rule) []Rule {
	if j.BearingDamping > 0 {
		r.Drive = Drive{Width: 1, Damping: j.BearingDamping}
		dst = append(dst, r)
	}
	if j.BearingFriction > 0 {
		r.Drive = Drive{Width: 1, MaxForce: j.BearingFriction}
		dst = append(dst, r)
	}
	return dst
}

// pinned reports whether a Distance keeps its ends together.
func (j *Joint) pinned() bool { return j.Kind == Distance && j.lengthRule().High < leastLength }

func (j *Joint) lengthRule() Rule {
	r := j.rule(free)
	switch {
	case j.sprung():
		r.Drive = Drive{Width: 1, Stiffness: j.Stiffness, Damping: j.Damping, Target: j.Rest}
	case j.Limited || j.driven():
	case j.Kind == Pulley:
		r.High = j.Rest
	default:
		r.Low, r.High = j.Rest, j.Rest
	}
	if j.Limited && j.Motor.On {
		r.Low = max(r.Low, min(shortestWinch, r.High))
	} else if r.Low <= 0 && r.High > 0 {
		r.Low = math.Inf(-1)
	}
	return r
}

func (j *Joint) appendTurnDrive(dst []Rule) []Rule {
	if !j.driven() {
		return dst
	}
	r, spin := turning, j.Basis.Inverse().Rotate(j.Motor.Spin)
	r.Drive = j.drive()
	for axis := range 3 {
		r.Width, r.Speed = 3, spin.At(axis)
		dst = append(dst, r)
	}
	return dst
}

// twistAxis returns the axis of a SixAxis that has the widest range of turning. Its angle
// can pass half a turn, while the other two are the parts of a swing.
func (j *Joint) twistAxis() (widest int) {
	most := -1.0
	for axis := range 3 {
		if r := j.Mechanism.Axes[3+axis].limit(turning); r.High-r.Low > most {
			widest, most = axis, r.High-r.Low
		}
	}
	return widest
}

// CoordinateOf returns the place among a SixAxis's coordinates of one of its axes.
func (j *Joint) CoordinateOf(axis int) int {
	if axis < 3 {
		return axis
	}
	return 3 + (axis-j.twistAxis())%3
}
