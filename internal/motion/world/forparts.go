package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// HitSpeed is the speed of closing, in m/s, above which a collision is a Hit.
const HitSpeed = 1

// ReportHit adds a collision that a part has resolved by itself to the events of
// the step. Call it from BeforeStep.
func (w *World) ReportHit(hit Event) {
	hit.Kind = Hit
	w.report(hit)
}

// AppendLoadedContacts appends the points at which a body bore a force as the last
// step ended, in an order that is the same on every machine.
func (w *World) AppendLoadedContacts(dst []Contact, slot int32) []Contact {
	for _, at := range w.sortedPatches(slot) {
		p, link := &w.patches[at], &w.patchLinks[at]
		a, b := &w.bodies[link.a], &w.bodies[link.b]
		for i, force := range &p.Forces {
			if force > 0 {
				dst = append(dst, Contact{a.Ref, b.Ref, b.Center.Add(vec64(p.Arms[i].To)), vec64(p.Normal), float64(p.Gaps[i] + 0), float64(force)})
			}
		}
	}
	return dst
}

// HitSoftener is a Part that stops bodies of its own, and can take some of that back.
type HitSoftener interface {
	// SoftenHit keeps only a share of what a hit on target did, in this step, to the body by.
	SoftenHit(by, target uint64, share float64)
}

// SoftenHit tells the parts that a target broke under a share of a hit's impulse.
func (w *World) SoftenHit(by, target uint64, share float64) {
	for _, p := range w.parts {
		if softener, ok := p.Part.(HitSoftener); ok {
			softener.SoftenHit(by, target, share)
		}
	}
}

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
func (w *World) AppendJointHolds(dst []Hold, body int32) []Hold {
	joints := w.scratch.slots[:0]
	for e := range w.jointEnds(body) {
		joints = append(joints, e.slot())
	}
	slices.Sort(joints)
	for _, slot := range joints {
		if j := &w.joints[slot]; j.Kind != Grab {
			dst = append(dst, w.holdOf(j))
		}
	}
	w.scratch.slots = joints
	return dst
}

func (w *World) holdOf(j *Joint) Hold {
	a, b := w.JointFrame(j, 0), w.JointFrame(j, 1)
	axis := a.Rotation.Rotate(geom.Vec3{X: 1})
	if j.Kind == Distance {
		axis = b.Position.Sub(a.Position).Unit()
	}
	hold := Hold{Bodies: j.Bodies, Points: [2]geom.Vec3{a.Position, b.Position}, Axes: axesAlong(axis)}
	rigid := Grip{Stiffness: math.Inf(1), Least: math.Inf(-1), Most: math.Inf(1)}
	locked, drive := [3]Grip{rigid, rigid, rigid}, Grip{Damping: math.Inf(1), Least: -j.Friction, Most: j.Friction}
	if m := &j.Motor; m.On {
		drive.Most = cmp.Or(m.MaxForce, math.Inf(1))
		if drive.Least = -drive.Most; m.Stiffness > 0 || m.Damping > 0 {
			drive.Stiffness, drive.Damping = m.Stiffness, m.Damping
		}
	}
	force, torque := w.JointForces(j)
	switch j.Kind {
	case Ball, SwingTwist:
		hold.Moves, hold.Turns = locked, [3]Grip{drive, drive, drive}
	case Fixed:
		hold.Moves, hold.Turns = locked, locked
	case Hinge:
		hold.Moves, hold.Turns = locked, [3]Grip{w.gripAtStop(j, drive, torque.Dot(axis)), rigid, rigid}
	case Slider:
		hold.Moves, hold.Turns, hold.Points[0] = [3]Grip{w.gripAtStop(j, drive, force.Dot(axis)), rigid, rigid}, locked, b.Position
	case Distance:
		if j.Stiffness > 0 || j.Damping > 0 {
			drive = Grip{Stiffness: j.Stiffness, Damping: j.Damping, Least: rigid.Least, Most: rigid.Most}
		} else if !j.Limited && !j.driven() {
			drive = rigid
		}
		hold.Moves[0] = w.gripAtStop(j, drive, force.Dot(axis))
	}
	return hold
}

// gripAtStop returns the grip of a limit that bears a load, which it can let go of but not reverse.
// Failing that it returns drive, or if that is free the nearer limit.
func (w *World) gripAtStop(j *Joint, drive Grip, load float64) Grip {
	const slack = 1e-3 // in metres or radians
	switch position := w.JointPosition(j); {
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
func (w *World) AppendContactHolds(dst []Hold, body int32) []Hold {
	const stuck = 1e-3 // m/s
	for _, at := range w.sortedPatches(body) {
		p, link := &w.patches[at], &w.patchLinks[at]
		a, b := &w.bodies[link.a], &w.bodies[link.b]
		for i, force := range &p.Forces {
			if force <= 0 {
				continue
			}
			point := b.Center.Add(vec64(p.Arms[i].To))
			hold := Hold{Bodies: [2]int32{link.a, link.b}, Points: [2]geom.Vec3{point, point}, Axes: axesAlong(vec64(p.Normal))}
			hold.Moves[0] = Grip{Stiffness: math.Inf(1), Least: -float64(force), Most: math.Inf(1)}
			if b.VelocityAt(point).Sub(a.VelocityAt(point)).Cross(hold.Axes.X).Len() < stuck {
				most := math.Sqrt(a.Friction*b.Friction) * float64(force)
				hold.Moves[1] = Grip{Damping: math.Inf(1), Least: -most, Most: most}
				hold.Moves[2] = hold.Moves[1]
			}
			dst = append(dst, hold)
		}
	}
	return dst
}

// sortedPatches returns a body's patches, in scratch memory.
func (w *World) sortedPatches(body int32) []int32 {
	patches := w.scratch.slots[:0]
	for e := range w.pairEnds(body) {
		patches = slices.AppendSeq(patches, w.patchesOf(e.slot()))
	}
	slices.Sort(patches)
	w.scratch.slots = patches
	return patches
}
