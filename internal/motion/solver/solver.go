package solver

import (
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/tuning"
)

const (
	// NoGap is the gap of a contact point that is not in use.
	NoGap = 1e9
	// Unlimited stands for a limit or a greatest impulse that is never reached.
	Unlimited = 1e24
)

// Solver holds the tables that the kernels work on. The world fills them before
// Run and reads them after.
type Solver struct {
	// The tables of bodies have a row for each that can move, and a length that is
	// a multiple of eight. Row 0 stands for everything static. Rows before
	// FirstDynamic are kinematic.
	Velocities   []Velocity
	Shifts       []Shift
	Responses    []Response
	Pushes       []Push
	FirstDynamic int32
	// PushSpeed is the fastest that an overlap is undone.
	PushSpeed float64
	// BeforeSubstep, if not nil, runs alone before each substep but the first, and may change Pushes.
	BeforeSubstep func(group *Group, substep int)

	// Item 0 of each table is blank, and pads batches.
	Manifolds []Manifold
	Joints    []Joint

	// Outcomes gains the manifolds that were hit or changed, in no fixed order.
	Outcomes []Outcome

	unconstrained []Velocity
	contacts      []contactBatch
	frictions     []frictionBatch
	extras        []extraBatch
	joints        []jointBatch
	// settings holds those of the first substep, and those of the rest.
	settings [2]settings
	group    *Group
	substep  int

	stages []stage
	weave  jobs.Weave
	found  []strandOutcomes
}

type strandOutcomes struct {
	list []Outcome
	_    [104]byte // so that two strands share no cache line
}

// Resize makes room for the rows of bodies, which the caller then fills.
func (s *Solver) Resize(rows int) {
	s.Velocities, s.unconstrained = kernel.Grow(s.Velocities, rows), kernel.Grow(s.unconstrained, rows)
	s.Shifts, s.Responses, s.Pushes = kernel.Grow(s.Shifts, rows), kernel.Grow(s.Responses, rows), kernel.Grow(s.Pushes, rows)
}

// SetRow starts a body's step.
func (s *Solver) SetRow(row int, linear, angular kernel.Vec3) {
	velocity, unconstrained := &s.Velocities[row], &s.unconstrained[row]
	velocity.Linear, velocity.Angular, unconstrained.Linear, unconstrained.Angular = linear, angular, linear, angular
	s.Shifts[row] = Shift{Rotation: kernel.Quat{W: 1}}
}

// softnessOf returns a spring that goes through a fixed phase in a substep.
//
// The slow swaying of a stack or a chain is damped by the leak and fed by the rate.
// They cancel at a phase of the root of 2, and large piles flutter well before that.
func softnessOf(dampingRatio, h float64) softness {
	const phase = 0.9
	drag := float64(2*dampingRatio) + phase
	hold := float64(phase * drag)
	return softness{rate: float32(phase / drag / h), scale: float32(hold / (1 + hold)), leak: float32(1 / (1 + hold))}
}

const (
	contactDamping = 3
	jointDamping   = 4
)

// Rigid returns the spring that holds a joint together, for substeps of length h.
func Rigid(h float64) Spring {
	soft := softnessOf(jointDamping, h)
	return Spring{Rate: soft.rate, Scale: soft.scale, Leak: soft.leak, MaxImpulse: Unlimited}
}

// Run takes a group's bodies through a step of length dt, with a share of the stiffness that its substeps allow.
func (s *Solver) Run(group *Group, dt, stiffness float64, team *jobs.Team) {
	if group.threads != team.Size() || group.strands.moved {
		group.Arrange(team.Size())
	}
	h := dt / float64(group.Substeps)
	s.settings[1] = settings{
		h: float32(h), perH: float32(1 / h),
		contact: softnessOf(contactDamping, h), joint: softnessOf(jointDamping, h),
		substepShare: 1 / float32(group.Substeps), maxPush: float32(s.PushSpeed), bounceSpeed: tuning.BounceSpeed, hitSpeed: tuning.HitSpeed,
		firstDynamic: s.FirstDynamic, firstItem: 1,
	}
	s.settings[1].contact.rate *= float32(stiffness)
	s.settings[1].joint.rate *= float32(stiffness)
	s.settings[0] = s.settings[1]
	s.settings[0].firstSubstep = 1
	s.group, s.substep = group, 0
	batches := len(group.Contacts.lanes)
	s.contacts, s.frictions, s.extras = kernel.Renew(s.contacts, batches), kernel.Renew(s.frictions, batches), kernel.Renew(s.extras, batches)
	s.joints = kernel.Renew(s.joints, len(group.Joints.lanes))
	count := group.strands.count()
	for len(s.found) < count {
		s.found = append(s.found, strandOutcomes{})
	}

	s.plan()
	if count == 1 {
		for _, stage := range s.stages {
			s.doAll(stage)
		}
	} else {
		s.weave.Run(team, count, len(s.stages), woven{s})
		group.strands.balance(&s.weave)
	}
	for i := range s.found {
		found := &s.found[i]
		s.Outcomes, found.list = append(s.Outcomes, found.list...), found.list[:0]
	}
}
