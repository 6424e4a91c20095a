package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
)

// Hold is how a joint, or a point of contact, would answer a small move that is added to those of the last step.
type Hold struct {
	Bodies [2]int32
	Points [2]geom.Vec3
	// Axes has a direction in each row. Moves are the grips along them, and Turns about them.
	Axes         geom.Mat3
	Moves, Turns [3]Grip
}

// Grip is a spring and a damper, either of which may be infinite. What it adds to the force
// on the second body lies from Least to Most. The zero Grip is free.
type Grip struct {
	Stiffness, Damping, Least, Most float64
	// Gap is how far past its rest the spring is already.
	Gap float64
}

func axesAlong(first geom.Vec3) geom.Mat3 {
	second, third := first.Basis()
	return geom.Mat3{X: second.Cross(third), Y: second, Z: third}
}

// AppendJointHolds appends those of a body's joints, in an order that is the same on every machine.
func (w *World) AppendJointHolds(dst []Hold, of int32) []Hold {
	joints := w.scratch.slots[:0]
	for e := range w.Joints.Edges.Of(of) {
		joints = append(joints, e.Slot())
	}
	slices.Sort(joints)
	for _, slot := range joints {
		if j := &w.Joints.All[slot]; j.Kind != joint.Grab && j.Kind != joint.Pulley && j.Kind != joint.Coupling {
			dst = append(dst, w.holdOf(j))
		}
	}
	w.scratch.slots = joints
	return dst
}

func (w *World) holdOf(j *joint.Joint) Hold {
	a, b := w.Joints.Frame(j, 0), w.Joints.Frame(j, 1)
	axis := a.Rotation.Rotate(geom.Vec3{X: 1})
	if j.Kind == joint.Distance {
		axis = b.Position.Sub(a.Position).Unit()
	}
	hold := Hold{Bodies: j.Bodies, Points: [2]geom.Vec3{a.Position, b.Position}, Axes: axesAlong(axis)}
	rigid := Grip{Stiffness: math.Inf(1), Least: math.Inf(-1), Most: math.Inf(1)}
	locked, drive := [3]Grip{rigid, rigid, rigid}, driveGrip(&j.Freedom)
	force, torque := j.Force, j.Torque
	switch j.Kind {
	case joint.Ball, joint.SwingTwist:
		hold.Moves, hold.Turns = locked, [3]Grip{drive, drive, drive}
	case joint.Fixed:
		hold.Moves, hold.Turns = locked, locked
	case joint.Hinge:
		hold.Moves, hold.Turns = locked, [3]Grip{gripAtStop(&j.Freedom, w.Joints.Position(j), drive, torque.Dot(axis)), rigid, rigid}
	case joint.Slider:
		hold.Moves, hold.Turns, hold.Points[0] = [3]Grip{gripAtStop(&j.Freedom, w.Joints.Position(j), drive, force.Dot(axis)), rigid, rigid}, locked, b.Position
	case joint.SixAxis:
		hold.Axes, hold.Points[0] = a.Rotation.Mat3().Transpose(), b.Position
		for i, along := range [3]geom.Vec3{hold.Axes.X, hold.Axes.Y, hold.Axes.Z} {
			move, turn := &j.Mechanism.Axes[i], &j.Mechanism.Axes[3+i]
			hold.Moves[i] = gripAtStop(move, w.Joints.Coordinate(j, i), driveGrip(move), force.Dot(along))
			hold.Turns[i] = gripAtStop(turn, w.Joints.Coordinate(j, j.CoordinateOf(3+i)), driveGrip(turn), torque.Dot(along))
		}
	case joint.Distance:
		if j.Stiffness > 0 || j.Damping > 0 {
			drive = Grip{Stiffness: j.Stiffness, Damping: j.Damping, Least: rigid.Least, Most: rigid.Most}
		} else if !j.Limited && !j.Motor.On && j.Friction == 0 {
			drive = rigid
		}
		hold.Moves[0] = gripAtStop(&j.Freedom, w.Joints.Position(j), drive, force.Dot(axis))
	}
	return hold
}

func driveGrip(f *joint.Freedom) Grip {
	drive := Grip{Damping: math.Inf(1), Least: -f.Friction, Most: f.Friction}
	if m := &f.Motor; m.On {
		drive.Most = cmp.Or(m.MaxForce, math.Inf(1))
		if drive.Least = -drive.Most; m.Stiffness > 0 || m.Damping > 0 {
			drive.Stiffness, drive.Damping = m.Stiffness, m.Damping
		}
	}
	return drive
}

// gripAtStop returns the grip of a limit that bears a load, which it can let go of but not reverse.
// Failing that it returns drive, or if that is free the nearer limit.
func gripAtStop(j *joint.Freedom, position float64, drive Grip, load float64) Grip {
	const slack = 1e-3 // in metres or radians
	switch {
	case !j.Limited:
	case j.High-j.Low < slack:
		return Grip{Stiffness: math.Inf(1), Least: math.Inf(-1), Most: math.Inf(1)}
	case position < j.Low+slack && load > 0:
		return Grip{Stiffness: math.Inf(1), Least: -load, Most: math.Inf(1)}
	case position > j.High-slack && load < 0:
		return Grip{Stiffness: math.Inf(1), Least: math.Inf(-1), Most: -load}
	case drive.Least != drive.Most:
	case position-j.Low < j.High-position:
		return Grip{Stiffness: math.Inf(1), Most: math.Inf(1), Gap: max(position-j.Low, 0)}
	default:
		return Grip{Stiffness: math.Inf(1), Least: math.Inf(-1), Gap: min(position-j.High, 0)}
	}
	return drive
}

// AppendContactHolds appends those of the points at which a body bears a force, in an order that is the same on every machine.
func (w *World) AppendContactHolds(dst []Hold, of int32) []Hold {
	const stuck = 1e-3 // m/s
	for _, at := range w.Contacts.SortedManifolds(of) {
		p, link := &w.Contacts.Manifolds[at], &w.Contacts.Links[at]
		a, b := &w.Bodies.All[link.A], &w.Bodies.All[link.B]
		for i, force := range &p.Forces {
			if force <= 0 {
				continue
			}
			point := b.Center.Add(body.Double(p.Arms[i].To))
			hold := Hold{Bodies: [2]int32{link.A, link.B}, Points: [2]geom.Vec3{point, point}, Axes: axesAlong(body.Double(p.Normal))}
			hold.Moves[0] = Grip{Stiffness: math.Inf(1), Least: -float64(force), Most: math.Inf(1)}
			if b.VelocityAt(point).Sub(a.VelocityAt(point)).Cross(hold.Axes.X).Len() < stuck {
				most := body.FrictionBetween(a, b) * float64(force)
				hold.Moves[1] = Grip{Damping: math.Inf(1), Least: -most, Most: most}
				hold.Moves[2] = hold.Moves[1]
			}
			dst = append(dst, hold)
		}
	}
	return dst
}
