package world

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/solver"
)

const (
	wholeTurn = 2 * math.Pi
	// fastestReel is in metres a second. A small body gets less, or it would be spun
	// too fast for a substep to follow.
	fastestReel   = 10
	shortestWinch = 1e-3
)

func (j *Joint) driven() bool { return j.Motor.On || j.Friction > 0 }

func (j *Joint) needs() solver.Needs {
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

func (w *World) levelOf(j *Joint) uint8 {
	return max(w.links[j.Bodies[0]].level, w.links[j.Bodies[1]].level)
}

// wholeTurns returns the multiple of a turn that is nearest to angle.
func wholeTurns(angle float64) float64 {
	return float64(wholeTurn * math.Floor(float64(angle/wholeTurn)+0.5))
}

// braceJoints keeps up the level of a weight on a chain while the chain is slack.
func (w *World) braceJoints() {
	if w.Steps%reviewPeriod != 0 {
		return
	}
	for slot := range w.activeJoints.all() {
		w.brace(w.joints[slot].Bodies[0], w.joints[slot].Bodies[1])
	}
}

// loadJoints writes a block of joints in the solver's form.
func (w *World) loadJoints(_, block int) {
	for _, slot := range blockOf(w.layout.joints, block) {
		j, row := &w.joints[slot], &w.jointRows[slot]
		a, b := &w.bodies[j.Bodies[0]], &w.bodies[j.Bodies[1]]
		armA, armB := a.Frame.Rotate(j.Anchors[0].Sub(a.Mass.Center)), b.Frame.Rotate(j.Anchors[1].Sub(b.Mass.Center))
		gap := b.Center.Sub(a.Center).Add(armB).Sub(armA)
		if a.Motion == Static {
			armA = geom.Vec3{} // it may be too long for float32, and nothing turns it
		}
		if b.Motion == Static {
			armB = geom.Vec3{}
		}
		frameA := a.Rotation.Mul(j.Frames[0])
		setup := &row.Setup
		*setup = solver.JointSetup{}
		setup.ArmA, setup.ArmB, setup.Gap = vec32(armA), vec32(armB), vec32(gap)
		setup.FrameA, setup.FrameB, setup.Goal = quat32(frameA), quat32(b.Rotation.Mul(j.Frames[1])), quat32(frameA)
		setup.Low, setup.High, setup.Swing = -solver.Unlimited, solver.Unlimited, solver.Unlimited
		h := w.dt / float64(w.Substeps<<w.levelOf(j))
		setup.Reel = float32(clamp(min(a.size, b.size)/h/8, 1, fastestReel))
		j.loadAxis(row, h)
		j.loadBlocks(row, frameA, b, (1-max(a.ease, b.ease))*float32(w.stiffness()), h)
		if j.Kind == Distance && j.Stiffness > 0 {
			row.Drive = freeSpring(j.Stiffness, j.Damping, a.InverseMass+b.InverseMass, h)
		}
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
	setup, turns := &row.Setup, j.turnsOf()
	row.Forces.Position = float32(j.Angle - turns)
	sprung := j.Stiffness > 0 || j.Damping > 0
	switch {
	case j.Limited:
		setup.Low, setup.High = float32(max(j.Low-turns, -solver.Unlimited)), float32(min(j.High-turns, solver.Unlimited))
		if j.Kind == Distance && j.Motor.On { // a winch that reached the anchor would have no direction to stop in
			setup.Low = max(setup.Low, min(shortestWinch, setup.High))
		}
	case j.Kind == Distance && !sprung && !j.driven():
		setup.Low, setup.High = float32(j.Rest), float32(j.Rest)
	}
	row.Drive = solver.Spring{}
	switch {
	case j.Kind != Hinge && j.Kind != Slider && j.Kind != Distance:
	case sprung:
		row.Drive, setup.Target = spring(j.Stiffness, j.Damping, 0, h), float32(j.Rest)
	case j.driven():
		row.Drive, setup.Target, setup.Speed = j.drive(h), float32(j.Motor.Target-turns), float32(j.Motor.Speed)
	}
}

func (j *Joint) loadBlocks(row *solver.Joint, frameA geom.Quat, b *Body, stiffness float32, h float64) {
	setup, rigid := &row.Setup, solver.Rigid(h)
	rigid.Rate *= stiffness
	row.Linear, row.Angular = rigid, rigid
	switch j.Kind {
	case Hinge:
		setup.Hinged = 1
	case Slider:
		setup.Slides = 1
	case Distance:
		setup.Rod, row.Linear, row.Angular = 1, solver.Spring{}, solver.Spring{}
	case Grab:
		const steadying = 4 // the rate at which a held body's spin decays
		row.Linear, setup.Reel = spring(j.Stiffness, j.Damping, j.MaxForce, h), solver.Unlimited
		row.Angular = spring(0, steadying*b.Mass.Inertia.Trace()/3, 0, h)
	case Ball, SwingTwist:
		if j.Kind == SwingTwist {
			setup.Swing = float32(j.Swing)
		}
		row.Angular = j.drive(h)
		if j.Motor.On {
			sinceJoining := frameA.Mul(j.Basis.Inverse())
			setup.Goal = quat32(sinceJoining.Mul(j.Motor.Rotation.Unit()).Mul(j.Basis))
			setup.Spin = vec32(sinceJoining.Rotate(j.Motor.Spin))
		}
	}
}

// drive returns the motor, or friction as a motor that wants no speed.
func (j *Joint) drive(h float64) solver.Spring {
	if !j.Motor.On {
		return solver.Spring{Scale: 1, MaxImpulse: float32(j.Friction * h)}
	}
	s := spring(j.Motor.Stiffness, j.Motor.Damping, j.Motor.MaxForce, h)
	if s.Give > 0 {
		// A spring is not relaxed, so without a joint's leak, warm starts pump energy
		// into a light body between heavy ones. The rate makes up for it in a soft spring.
		rigid := solver.Rigid(h)
		s.Scale, s.Leak, s.Rate = rigid.Scale, rigid.Leak, s.Rate/rigid.Scale
	}
	return s
}

// spring returns a spring and damper by backward Euler. With neither, it holds a speed exactly.
func spring(stiffness, damping, maxForce, h float64) solver.Spring {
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
	return spring(stiffness, damping-float64(h*stiffness/(1+max(phase, 1e-3))), 0, h)
}

// breakJoints also takes the angles back from the solver.
func (w *World) breakJoints() {
	for _, slot := range w.layout.joints {
		j := &w.joints[slot]
		position := float64(w.jointRows[slot].Forces.Position + 0)
		switch {
		case j.Kind == Hinge:
			j.Angle = j.turnsOf() + position
		case j.Kind == SwingTwist && j.Limited: // near a half turn of swing, the twist can wind up unseen
			j.Angle = position - wholeTurns(position-clamp(position, j.Low, j.High))
		case j.Kind == SwingTwist:
			j.Angle = position
		}
		if j.BreakForce == 0 && j.BreakTorque == 0 {
			continue
		}
		if force, torque := w.JointForces(j); j.BreakForce > 0 && force.Len() > j.BreakForce || j.BreakTorque > 0 && torque.Len() > j.BreakTorque {
			w.report(Event{
				Kind: Broke, A: w.bodies[j.Bodies[0]].Ref, B: w.bodies[j.Bodies[1]].Ref,
				Joint: j.ID, UserData: j.UserData, Force: force, Torque: torque,
			})
			w.RemoveJoint(slot)
		}
	}
}

// JointForces returns what a joint did to its second body at the end of the last step.
func (w *World) JointForces(j *Joint) (force, torque geom.Vec3) {
	forces := &w.jointRows[j.Slot()].Forces
	return vec64(forces.Force), vec64(forces.Torque)
}

// JointFrame returns one side's anchor and frame in the world.
func (w *World) JointFrame(j *Joint, side int) geom.Pose {
	return w.bodies[j.Bodies[side]].Pose().Mul(geom.Pose{Position: j.Anchors[side], Rotation: j.Frames[side]})
}

// JointPosition returns a joint's offset, length or twist.
func (w *World) JointPosition(j *Joint) float64 {
	relative := w.JointFrame(j, 1).RelativeTo(w.JointFrame(j, 0))
	switch j.Kind {
	case Slider:
		return relative.Position.X
	case Distance, Grab:
		return relative.Position.Len()
	}
	twist := float64(2 * fmath.Atan2(relative.Rotation.X, relative.Rotation.W))
	return twist + wholeTurns(j.Angle-twist)
}
