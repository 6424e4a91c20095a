package direct

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// link is a joint while it is being stepped.
type link struct {
	*joint.Joint
	bodies [2]int32
	// tied is the places among the links of a coupling's joints.
	tied  [2]int
	rules []joint.Rule
	// measurements holds the joint now and next, in turn, and then midway.
	measurements [3]joint.Measurement
	present      int
	coordinates  [joint.MostCoordinates]coordinate
	treeJoint
	// load adds up impulses in Force and Torque, until the step is over.
	load joint.Load
}

// coordinate is what a substep's first solve leaves for its second.
type coordinate struct {
	// holding and driving are half the impulses of the substep, and wanted is driving before its bound.
	holding, driving, wanted float64
	// startRate and meanRate are those of the coordinate.
	startRate, meanRate float64
}

// stage is when within a substep a joint is measured.
type stage int

const (
	now stage = iota
	next
	midway
)

func (l *link) at(when stage) *joint.Measurement {
	if when == midway {
		return &l.measurements[midway]
	}
	return &l.measurements[l.present^int(when)]
}

// linkRow says what a row of the problem is to a joint.
type linkRow struct {
	link       *link
	coordinate int
	row        int
	role       role
}

type role uint8

const (
	holds     role = iota // a lock, or a lower limit
	holdsBack             // an upper limit, whose impulse is negative
	drives
	weighs // an armature
)

// measure measures every joint where the bodies are, or are about to be.
func (s *Stepper) measure(when stage, ahead bool) {
	for i := range s.links {
		if l := &s.links[i]; l.Kind != joint.Coupling {
			a, b := &s.members[l.bodies[0]], &s.members[l.bodies[1]]
			if ahead {
				l.Measure(l.at(when), &a.ahead, &b.ahead, l.at(now).Angle)
			} else {
				l.Measure(l.at(when), &a.Body, &b.Body, l.at(now).Angle)
			}
		}
	}
}

// valueOf returns a coordinate.
func (s *Stepper) valueOf(l *link, i int, when stage) float64 {
	if l.Kind == joint.Coupling {
		return s.valueOf(&s.links[l.tied[1]], 0, when) - float64(l.Mechanism.Ratio*s.valueOf(&s.links[l.tied[0]], 0, when))
	}
	return l.at(when).Coordinates[i].Value
}

// rateOf returns a coordinate's rate at the members' mean velocities.
func (s *Stepper) rateOf(l *link, i int, when stage) float64 {
	if l.Kind == joint.Coupling {
		return s.rateOf(&s.links[l.tied[1]], 0, when) - float64(l.Mechanism.Ratio*s.rateOf(&s.links[l.tied[0]], 0, when))
	}
	jacobians := &l.at(when).Coordinates[i].Jacobians
	return jacobians[0].Dot(&s.members[l.bodies[0]].mean) + jacobians[1].Dot(&s.members[l.bodies[1]].mean)
}

// lengthOf returns the length that turns a coordinate's rate into a speed.
func (s *Stepper) lengthOf(l *link, i int) float64 {
	if l.Kind == joint.Coupling {
		return s.lengthOf(&s.links[l.tied[1]], 0)
	}
	if l.rules[i].Angular {
		return s.extent
	}
	return 1
}

// addRow adds a row for a coordinate, with a target of zero. A stiffness of zero asks for a rigid one.
func (s *Stepper) addRow(l *link, i int, when stage, role role, stiffness float64) *newton.Row {
	given, armature := 0.0, l.rules[i].Armature
	if l.Kind == joint.Coupling {
		for side, scale := range [2]float64{-l.Mechanism.Ratio, 1} {
			tied := &s.links[l.tied[side]]
			armature += tied.Armature
			for end, place := range tied.bodies {
				var jacobian newton.Vec6
				jacobian.AddScaled(&tied.at(when).Coordinates[0].Jacobians[end], scale)
				given += s.addTerm(place, &jacobian)
			}
		}
	} else {
		jacobians := &l.at(when).Coordinates[i].Jacobians
		given = s.addTerm(l.bodies[0], &jacobians[0]) + s.addTerm(l.bodies[1], &jacobians[1])
	}
	length := s.lengthOf(l, i)
	if stiffness == 0 {
		stiffness = float64(s.stiffness(length)) + float64(tuning.Rigidity*armature)
	}
	s.linkRows = append(s.linkRows, linkRow{l, i, len(s.problem.Rows), role})
	r := s.problem.Add(stiffness, length)
	r.Target = -given
	return r
}

// addLoad counts an impulse along a coordinate towards what the joint did to its second body.
func (s *Stepper) addLoad(l *link, k int, when stage, impulse float64) {
	if impulse == 0 {
		return
	}
	from := l
	if l.Kind == joint.Coupling {
		from = &s.links[l.tied[1]]
	}
	if when != midway {
		l.load.Force, l.load.Torque = from.addWrench(l.load.Force, l.load.Torque, k, when, impulse)
		return
	}
	for _, when := range [2]stage{now, next} {
		l.load.Force, l.load.Torque = from.addWrench(l.load.Force, l.load.Torque, k, when, impulse/2)
	}
}

func (l *link) addWrench(force, torque geom.Vec3, k int, when stage, impulse float64) (geom.Vec3, geom.Vec3) {
	m := l.at(when)
	jacobian := &m.Coordinates[k].Jacobians[1]
	along := newton.Linear(jacobian)
	if along == (geom.Vec3{}) {
		return force, torque.AddScaled(newton.Angular(jacobian), impulse)
	}
	return force.AddScaled(along, impulse), torque
}

// noteStartRates keeps the rates that the coordinates have as a substep starts.
func (s *Stepper) noteStartRates() {
	for i := range s.links {
		l := &s.links[i]
		for k := range l.rules {
			if rule := &l.rules[k]; rule.Armature > 0 || rule.Width > 0 {
				l.coordinates[k].startRate = s.rateOf(l, k, now)
			}
		}
	}
}

// linksAreStrained reports whether the velocities do not suit the joints, as after a blow from outside.
func (s *Stepper) linksAreStrained() bool {
	for i := range s.links {
		l := &s.links[i]
		for k := range l.rules {
			if l.rules[k].Locked() && math.Abs(s.rateOf(l, k, now))*s.lengthOf(l, k) > tuning.LoadedSpeed {
				return true
			}
		}
	}
	return false
}

// springRate returns the angular frequency of a joint's stiffest spring that is not overdamped, were it
// alone, and whether it has any spring or damper.
func (s *Stepper) springRate(l *link) (rate float64, sprung bool) {
	for k := range l.rules {
		rule := &l.rules[k]
		if rule.Width == 0 || rule.Exact() {
			continue
		}
		mass := s.addRow(l, k, now, drives, 0).Mass + rule.Armature
		if sprung = true; rule.Damping*rule.Damping < 4*rule.Stiffness*mass {
			rate = max(rate, math.Sqrt(rule.Stiffness/mass))
		}
	}
	return rate, sprung
}
