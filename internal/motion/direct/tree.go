package direct

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/articulated"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// tree is an island in its joints' own coordinates. It suits a robot: driven hinges and sliders that form no loop,
// on the ground, with perhaps a few loose bodies. Its substeps are the same two solves, with a tenth of the work.
// A step in which anything is out of the ordinary, such as a blow, a bounce or an overlap, is taken again by bodies.
type tree struct {
	articulated.Forest
	// active says that rows go through the forest.
	active bool
	origin geom.Vec3
	// linkOf gives each dynamic member's place in the forest.
	linkOf []int32

	// These are by coordinate. Rates are as the substep starts, and means as it goes.
	rates, means []float64
	// added is what springs, dampers and rotors add to the masses.
	forces, added, free, scratch []float64
	opening, closing             articulated.Metric
	rowState
}

// treeJoint is what a tree knows of a joint.
type treeJoint struct {
	// branch is its link in the forest. A coupling has none.
	branch int32
	// springs are its rules with a drive that yields, and governors those with one that holds a speed.
	springs, governors []int
	// saturation is the sign of its motor's force, if that is a spring at its limit.
	saturation float64
	// lateness is how much of its dampers' work is moved to the end of a substep.
	lateness float64
}

const unplaced = -1

// sortDrives readies a joint for a tree.
func (l *link) sortDrives() {
	l.branch, l.saturation, l.springs, l.governors = unplaced, 0, l.springs[:0], l.governors[:0]
	for k := range l.rules {
		switch rule := &l.rules[k]; {
		case rule.Width == 0:
		case rule.Exact():
			l.governors = append(l.governors, k)
		default:
			l.springs = append(l.springs, k)
		}
	}
	if force := float64(l.Driving[0]); l.Motor.MaxForce > 0 && math.Abs(force) > (1-1e-6)*l.Motor.MaxForce {
		l.saturation = math.Copysign(1, force)
	}
}

// isRobot reports whether the island's joints and surroundings are of the kinds that a tree knows.
func (s *Stepper) isRobot() bool {
	if len(s.links) < tuning.LeastTree || s.sweeps || s.Surroundings.Water.Density > 0 {
		return false
	}
	for i := range s.links {
		switch l := &s.links[i]; {
		case l.Kind == joint.Coupling:
		case l.Kind != joint.Hinge && l.Kind != joint.Slider, l.rules[0].Locked(), l.Motor.On && l.rules[0].Exact() && l.Motor.MaxForce == 0:
			return false
		case !l.Motor.On && l.BearingDamping == 0 && !s.isCoupled(i): // only bodies keep a free joint's energy exactly
			return false
		}
	}
	return true
}

// isCoupled reports whether a coupling ties the joint at a place among the links.
func (s *Stepper) isCoupled(place int) bool {
	for i := range s.links {
		if l := &s.links[i]; l.Kind == joint.Coupling && slices.Contains(l.tied[:], place) {
			return true
		}
	}
	return false
}

// plant makes the forest, and reports whether the island is one, with its joints closed.
func (s *Stepper) plant() bool {
	t := &s.tree
	t.Reset()
	t.origin, t.rates = s.members[0].Center, t.rates[:0]
	table.Resize(&t.linkOf, s.dynamic)
	for i := range s.dynamic {
		m := &s.members[i]
		if t.linkOf[i] = unplaced; m.Locked != 0 || m.driven || m.LinearDamping != 0 || m.AngularDamping != 0 {
			return false
		}
	}
	for i := range s.links {
		s.links[i].sortDrives()
	}
	for i := range s.links {
		l := &s.links[i]
		for side, place := range l.bodies {
			if int(place) >= s.dynamic && l.Kind != joint.Coupling && (s.members[place].Moves() || !s.graft(l, side, articulated.Ground)) {
				return false
			}
		}
	}
	for place := range int32(s.dynamic) {
		if t.linkOf[place] != unplaced {
			continue
		}
		m := &s.members[place]
		t.Add(articulated.Ground, articulated.Floating).Start = geom.Pose{Position: m.Center.Sub(t.origin), Rotation: m.Rotation}
		if t.rates = append(t.rates, m.mean[:]...); !s.branchOut(place) {
			return false
		}
	}
	return t.Size() <= tuning.MostTree
}

// branchOut makes a member the forest's last link, and adds all that it carries.
func (s *Stepper) branchOut(place int32) bool {
	t, m := &s.tree, &s.members[place]
	own := int32(len(t.Links) - 1)
	t.linkOf[place], t.Links[own].Mass, t.Links[own].Acceleration, t.Links[own].Torque = own, &m.Mass, m.influence.Acceleration, m.influence.Torque
	for i := range s.links {
		l := &s.links[i]
		if side := slices.Index(l.bodies[:], place); side >= 0 && l.branch == unplaced && l.Kind != joint.Coupling && !s.graft(l, side, own) {
			return false
		}
	}
	return true
}

// graft adds the far body of a joint to the link on one side of it.
func (s *Stepper) graft(l *link, side int, parent int32) bool {
	t, place := &s.tree, l.bodies[1-side]
	if int(place) >= s.dynamic || t.linkOf[place] != unplaced {
		return false
	}
	from, to, kind := &s.members[l.bodies[side]], &s.members[place], articulated.Hinge
	if l.Kind == joint.Slider {
		kind = articulated.Slider
	}
	l.branch = int32(len(t.Links))
	branch := t.Add(parent, kind)
	near, far := &branch.Mounts[0], &branch.Mounts[1]
	near.Anchor, near.Frame, far.Anchor, far.Frame = l.Anchors[side].Sub(from.Mass.Center), l.Frames[side], l.Anchors[1-side].Sub(to.Mass.Center), l.Frames[1-side]
	branch.Sign = float64(1 - 2*side)

	frame, nearArm, farArm := from.Rotation.Mul(near.Frame), from.Frame.Rotate(near.Anchor), to.Frame.Rotate(far.Anchor)
	if parent == articulated.Ground {
		near.Anchor, near.Frame = from.Center.Sub(t.origin).Add(nearArm), frame
	}
	axis, turn := articulated.AxisOf(frame).Scale(branch.Sign), frame.Inverse().Mul(to.Rotation.Mul(far.Frame))
	gap := to.Center.Sub(from.Center).Add(farArm).Sub(nearArm)
	slip, spin := to.Velocity.Add(to.Spin.Cross(farArm)).Sub(from.Velocity).Sub(from.Spin.Cross(nearArm.Add(gap))), to.Spin.Sub(from.Spin)
	var rate float64
	if kind == articulated.Slider {
		branch.Position, rate = gap.Dot(axis), slip.Dot(axis)
		gap, slip = gap.AddScaled(axis, -branch.Position), slip.AddScaled(axis, -rate)
	} else {
		branch.Position, rate = joint.Twist(branch.Sign*turn.X, turn.W, l.Angle), spin.Dot(axis)
		turn.X, spin = 0, spin.AddScaled(axis, -rate)
	}
	t.rates = append(t.rates, rate)
	within := func(move, turn geom.Vec3, most float64) bool {
		return move.LenSq()+float64(turn.LenSq()*s.extent*s.extent) <= most*most
	}
	closed := within(gap, geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}.Scale(2), tuning.TreeGap*s.extent)
	return closed && within(slip, spin, tuning.LoadedSpeed) && s.branchOut(place)
}

// integrateTree is integrate by the joints' coordinates. If it returns false, the island must be loaded again.
func (s *Stepper) integrateTree() bool {
	t := &s.tree
	s.Collider.SetDetailed(true)
	s.sizeTree()
	t.active = true
	defer func() {
		s.Collider.SetDetailed(false)
		t.active = false
	}()
	longest := s.Length / math.Ceil(float64(s.Substeps)/4)
	for s.time < s.Length {
		h := s.fit(s.evenly(min(longest, s.treeAllows())))
		if s.cover(h); !s.isOrdinary(h) {
			return false
		}
		s.foresee(h)
		copy(t.means, t.rates)
		if !s.weighTree(h) {
			return false
		}
		if allowed := s.springsAllow(); allowed < longest && s.evenly(allowed) < h && s.substeps == 0 {
			longest = allowed
			continue
		}
		if !s.findTreeMeans(h) || !s.moveTree(h) || !s.findTreeRates(h) || s.overlap() > 0 {
			return false
		}
	}
	s.keepResults()
	return true
}

// treeAllows returns the longest substep for the bodies' turning.
func (s *Stepper) treeAllows() float64 {
	fastest := 0.0
	for i := range s.dynamic {
		if squared := s.members[i].Spin.LenSq(); !(squared <= fastest) {
			fastest = squared
		}
	}
	return tuning.TreeTurn / math.Sqrt(fastest)
}

// isOrdinary reports whether the island stands on something, and a substep has no bounce, no crush and no great hurry in it.
func (s *Stepper) isOrdinary(h float64) bool {
	stands := false
	for i := range s.links {
		l := &s.links[i]
		stands = stands || int(max(l.bodies[0], l.bodies[1])) >= s.dynamic
	}
	for i := range s.pairs {
		if p := &s.pairs[i]; len(p.found) > 0 && int(p.a) >= s.dynamic {
			if stands = true; s.pushes(p) || p.crushed {
				return false
			}
		}
	}
	return stands && h*tuning.MostTreeSubsteps >= s.Length && !s.anyStrikes() && s.untilBounce(h) == h
}
