package joint

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/solver"
)

// Color returns the joint's colour in the batch solver.
func (j *Joint) Color() uint8 { return j.color }

// Needs returns the parts of the batch solver's kernels that the joint uses.
func (j *Joint) Needs() solver.Needs {
	var needs solver.Needs
	switch j.Kind {
	case Ball, SwingTwist:
		if j.driven() {
			needs = solver.Angular
		}
		if j.Kind == SwingTwist {
			needs |= solver.Swing
		}
	case Distance:
		return solver.Axial
	default:
		if needs = solver.Angular; j.driven() {
			needs |= solver.Axial
		}
	}
	if j.Limited {
		needs |= solver.Axial
	}
	return needs
}

// ClosingSpeed returns how fast a joint that was torn open closes, in substeps of length h. A small
// body gets less, or it would be spun too fast for a substep to follow.
func ClosingSpeed(a, b *body.Body, h float64) float64 {
	const slowest, fastest = 1, 10
	return fmath.Clamp(min(a.Size, b.Size)/h/8, slowest, fastest)
}

// LoadRow writes a joint in the batch solver's form, for substeps of length h and a share of the stiffness that they allow.
func (s *Store) LoadRow(slot int32, h, stiffness float64) {
	j, row := &s.All[slot], &s.Rows[slot]
	a, b := &s.Bodies.All[j.Bodies[0]], &s.Bodies.All[j.Bodies[1]]
	armA, armB := a.Frame.Rotate(j.Anchors[0].Sub(a.Mass.Center)), b.Frame.Rotate(j.Anchors[1].Sub(b.Mass.Center))
	gap := b.Center.Sub(a.Center).Add(armB).Sub(armA)
	if a.IsStatic() {
		armA = geom.Vec3{} // it may be too long for float32, and nothing turns it
	}
	if b.IsStatic() {
		armB = geom.Vec3{}
	}
	setup := &row.Setup
	*setup = solver.JointSetup{}
	setup.ArmA, setup.ArmB, setup.Gap = body.Single(armA), body.Single(armB), body.Single(gap)
	setup.Low, setup.High, setup.Swing = -solver.Unlimited, solver.Unlimited, solver.Unlimited
	setup.Reel = float32(ClosingSpeed(a, b, h))
	row.Linear = solver.Rigid(h)
	row.Linear.Rate *= (1 - max(a.Softening, b.Softening)) * float32(stiffness)
	if j.Needs() == 0 {
		row.Angular, row.Drive, row.Forces.Position = solver.Spring{}, solver.Spring{}, 0
		return
	}
	frameA := a.Rotation.Mul(j.Frames[0])
	setup.FrameA, setup.FrameB, setup.Goal = body.SingleQuat(frameA), body.SingleQuat(b.Rotation.Mul(j.Frames[1])), body.SingleQuat(frameA)
	j.loadAxis(row, h)
	j.loadBlocks(row, frameA, b, h)
	if j.Kind == Distance && j.Stiffness > 0 {
		row.Drive = freeSpring(j.Stiffness, j.Damping, a.InverseMass+b.InverseMass, h)
	}
}

// turnsOf returns the whole turns that are kept out of the solver's float32 angle.
func (j *Joint) turnsOf() float64 {
	if j.Kind == Hinge {
		return wholeTurns(j.Angle)
	}
	return 0
}

func (j *Joint) loadAxis(row *solver.Joint, h float64) {
	setup, turns, rule := &row.Setup, j.turnsOf(), j.limit(free)
	switch j.Kind {
	case Distance:
		rule = j.lengthRule()
	case Hinge, Slider:
		rule.Drive = j.drive()
	}
	row.Forces.Position = float32(j.Angle - turns)
	setup.Low, setup.High = float32(max(rule.Low-turns, -solver.Unlimited)), float32(min(rule.High-turns, solver.Unlimited))
	row.Drive, setup.Target, setup.Speed = rule.spring(h), float32(rule.Target-turns), float32(rule.Speed)
}

func (j *Joint) loadBlocks(row *solver.Joint, frameA geom.Quat, b *body.Body, h float64) {
	setup := &row.Setup
	row.Angular = row.Linear
	switch j.Kind {
	case Hinge:
		setup.Hinged = 1
	case Slider:
		setup.Slides = 1
	case Distance:
		setup.Rod, row.Linear, row.Angular = 1, solver.Spring{}, solver.Spring{}
	case Grab:
		row.Linear, setup.Reel = implicitSpring(j.Stiffness, j.Damping, j.MaxForce, h), solver.Unlimited
		row.Angular = implicitSpring(0, grabSteadying*b.Mass.Inertia.Trace()/3, 0, h)
	case Ball, SwingTwist:
		if j.Kind == SwingTwist {
			setup.Swing = float32(j.Swing)
		}
		drive := j.drive()
		if row.Angular = drive.spring(h); j.Motor.On {
			sinceJoining := frameA.Mul(j.Basis.Inverse())
			setup.Goal = body.SingleQuat(sinceJoining.Mul(j.Motor.Rotation.Unit()).Mul(j.Basis))
			setup.Spin = body.Single(sinceJoining.Rotate(j.Motor.Spin))
		}
	}
}

func (d *Drive) spring(h float64) solver.Spring {
	if d.Width == 0 {
		return solver.Spring{}
	}
	s := implicitSpring(d.Stiffness, d.Damping, d.MaxForce, h)
	if s.Give > 0 {
		// A spring is not relaxed, so without a joint's leak, warm starts pump energy
		// into a light body between heavy ones. The rate makes up for it in a soft spring.
		rigid := solver.Rigid(h)
		s.Scale, s.Leak, s.Rate = rigid.Scale, rigid.Leak, s.Rate/rigid.Scale
	}
	return s
}

// implicitSpring returns a spring and damper by backward Euler. With neither, it holds a speed exactly.
func implicitSpring(stiffness, damping, maxForce, h float64) solver.Spring {
	s := solver.Spring{Scale: 1, MaxImpulse: solver.Unlimited}
	if maxForce > 0 {
		s.MaxImpulse = float32(maxForce * h)
	}
	if drag := damping + float64(h*stiffness); drag > 0 {
		s.Rate, s.Give = float32(stiffness/drag), float32(min(1/(h*drag), solver.Unlimited))
	}
	return s
}

// freeSpring is only as implicit as it must be to stay stable, so that a soft
// spring with no damper goes on bouncing.
func freeSpring(stiffness, damping, inverseMass, h float64) solver.Spring {
	const turningToo = 4 // an anchor off the centre gives way more readily
	phase := float64(turningToo * stiffness * inverseMass * h * h)
	return implicitSpring(stiffness, damping-float64(h*stiffness/(1+max(phase, 1e-3))), 0, h)
}

// UnloadRow takes a joint's angle and load back from the batch solver.
func (s *Store) UnloadRow(slot int32) {
	j, forces := &s.All[slot], &s.Rows[slot].Forces
	position := float64(forces.Position + 0)
	switch {
	case j.Kind == Hinge:
		j.Angle = j.turnsOf() + position
	case j.Kind == SwingTwist && j.Limited: // near a half turn of swing, the twist can wind up unseen
		j.Angle = position - wholeTurns(position-fmath.Clamp(position, j.Low, j.High))
	case j.Kind == SwingTwist:
		j.Angle = position
	}
	j.Force, j.Torque = body.Double(forces.Force), body.Double(forces.Torque)
}

// Put gives a joint the angle and load that the direct solver has left it with, and the batch solver a start from them.
func (s *Store) Put(slot int32, angle float64, load *Load) {
	j, rows := &s.All[slot], &s.Rows[slot].Forces.Rows
	if j.Angle, j.Load, *rows = angle, *load, (solver.JointRows{}); j.Kind != Distance && j.Kind != Grab {
		rows.Linear = body.Single(load.Force)
	}
}

// Overloaded reports whether the joint bore enough to break.
func (j *Joint) Overloaded() bool {
	return j.BreakForce > 0 && j.Force.Len() > j.BreakForce || j.BreakTorque > 0 && j.Torque.Len() > j.BreakTorque
}
