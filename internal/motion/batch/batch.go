// Package batch steps the islands that are too large to solve directly, with the vector kernels of
// package solver. It lays their bodies out in rows, and reads back what became of them.
package batch

import (
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/island"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// groups is the number of different substep counts.
const groups = tuning.MostDoublings + 1

// Step is what the batch solver is told of one step.
type Step struct {
	Surroundings *body.Surroundings
	// Driven is the bodies on which the surroundings' Field acts.
	Driven table.Set
	// Pace is the length of recent steps; see NextPace. LastPace is what it was before this one.
	Length, Pace, LastPace float64
	PushSpeed              float64
	Substeps               int32
	// Number counts the steps before it.
	Number uint64
}

// Solver is the batch solver of one world. It holds nothing that a result depends on.
type Solver struct {
	Bodies   *body.Store
	Contacts *contact.Store
	Joints   *joint.Store
	Islands  *island.Store
	Team     *jobs.Team

	// Rows gives the body in each row, and 0 for padding. Those that are dynamic start at FirstDynamic.
	Rows []int32
	// RowOf is the inverse, by slot. For a body that has no row it is 0.
	RowOf []int32
	// MostSubsteps is that of the last step.
	MostSubsteps int
	// Relinked must be set when manifolds or joints come, go or change their needs.
	Relinked bool

	step    Step
	kernels solver.Solver
	groups  [groups]solver.Group
	// bodies and joints list the slots in the step, in rising order.
	bodies, joints []int32
	links          [][groups][]solver.Link // by worker
	paced          paced
	loads          []float32 // by row
	group          *solver.Group
	// hitOf gives, by manifold, one more than the place of a hit that is yet to be reported.
	hitOf []int32
	// varying lists the rows whose surroundings act differently in each substep.
	varying []int32
	moved   body.Body

	stages struct {
		listLinks, loadRows, loadJoints, readLoads, weighBodies func(worker, block int)
		renewPushes                                             func(*solver.Group, int)
	}
}

// Init readies a solver whose stores are set. The stages are values, which are costly to make at every call.
func (s *Solver) Init() {
	st := &s.stages
	st.listLinks, st.loadRows, st.loadJoints, st.readLoads, st.weighBodies, st.renewPushes = s.listLinks, s.loadRows, s.loadJoints, s.readLoads, s.weighBodies, s.renewPushes
}

// FirstDynamic returns the first row that is not kinematic.
func (s *Solver) FirstDynamic() int { return int(s.kernels.FirstDynamic) }

// Run solves the batched islands.
func (s *Solver) Run(step Step) {
	s.step, s.MostSubsteps, s.kernels.Outcomes = step, 0, s.kernels.Outcomes[:0]
	s.anticipate()
	if s.arrange(); len(s.bodies) == 0 {
		return
	}
	k := &s.kernels
	k.Manifolds, k.Joints, k.PushSpeed = s.Contacts.Manifolds, s.Joints.Rows, step.PushSpeed
	s.findVarying()
	s.keepPace()
	s.Team.Do(table.Blocks(s.joints), s.stages.loadJoints)
	for i := range s.groups {
		if group := &s.groups[i]; group.EndRow > group.FirstRow {
			k.Run(group, step.Length, s.stiffness(), s.Team)
			s.MostSubsteps = group.Substeps
		}
	}
	s.blendForces()
	for _, slot := range s.joints {
		s.Joints.UnloadRow(slot)
	}
}

func (s *Solver) substepOf(slot int32) float64 {
	return s.step.Length / float64(s.step.Substeps<<s.Bodies.Nodes[slot].Doublings)
}

// dynamicOf returns a dynamic body of a joint.
func (s *Solver) dynamicOf(slot int32) int32 {
	a, b := s.Joints.Edges.Bodies(slot)
	if s.Bodies.Nodes[b].Dynamic {
		return b
	}
	return a
}

func (s *Solver) loadJoints(_, block int) {
	for _, slot := range table.Block(s.joints, block) {
		s.Joints.LoadRow(slot, s.substepOf(s.dynamicOf(slot)), s.stiffness())
	}
}

// Report logs the pairs that began or ceased to touch, and the hits, once the bodies have moved.
func (s *Solver) Report() {
	contacts := s.Contacts
	hits := s.kernels.Outcomes[:0]
	for _, outcome := range s.kernels.Outcomes {
		if outcome.Changed {
			contacts.UpdateTouching(contacts.Links[outcome.Item].Pair)
		}
		if outcome.Hit {
			hits = append(hits, outcome)
		}
	}
	// A pair is reported when its first hit comes up, with those of all its manifolds.
	for i, hit := range hits {
		table.Extend(&s.hitOf, hit.Item)
		s.hitOf[hit.Item] = int32(i + 1)
	}
	for _, hardest := range hits {
		if s.hitOf[hardest.Item] == 0 {
			continue
		}
		impulse, pair := 0.0, contacts.Links[hardest.Item].Pair
		hardest.Impulse = -1
		for at := range contacts.ManifoldsOf(pair) {
			if table.Extend(&s.hitOf, at); s.hitOf[at] == 0 {
				continue
			}
			hit := hits[s.hitOf[at]-1]
			if s.hitOf[at], impulse = 0, impulse+float64(hit.Impulse); hit.Impulse > hardest.Impulse {
				hardest = hit
			}
		}
		m, link := &contacts.Manifolds[hardest.Item], &contacts.Links[hardest.Item]
		contacts.Report(pair, event.Event{
			Kind: event.Hit, PartA: link.PartA, PartB: link.PartB, Impulse: impulse, Speed: float64(hardest.Speed),
			Point: s.Bodies.All[link.B].Center.Add(contact.Middle(m)), Normal: body.Double(m.Normal),
		})
	}
}
