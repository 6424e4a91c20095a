package direct

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// results is what a stepper found for pairs and joints in all of a step's attempts. Each counts
// only if its attempt is the one that moved its body.
type results struct {
	pairResults  []pairResult
	jointResults []jointResult
	manifolds    []contact.Found
	hits         []hitResult
	// MostSubsteps is the most that an island took.
	MostSubsteps int
}

type origin struct {
	slot, body int32
	attempt    uint64
}

type pairResult struct {
	origin
	look              contact.Look
	first, end        int32
	load              float32
	touching, crushed bool
}

type hitResult struct {
	origin
	event.Event
}

type jointResult struct {
	origin
	angle float64
	load  joint.Load
}

func (s *Stepper) keepResults() {
	s.MostSubsteps = max(s.MostSubsteps, s.substeps)
	held, lies := len(s.links) > 0, false
	for i := range s.pairs {
		p := &s.pairs[i]
		touching := p.touched
		for j := range p.found {
			// A touch begins when the gap closes and ends when it passes the slack, so it does not flicker.
			f := &p.found[j]
			if f.Nearest() > f.Slack() {
				f.Touching = 0
			} else if f.Nearest() <= 0 {
				f.Touching = 1
			}
			held, touching = true, touching || f.Touching != 0
		}
		if lies = lies || touching; p.crushed { // the batch solver would press it through the level, so no effort is too much
			s.problem.Effort = 0
		}
		from, first := origin{p.slot, s.members[p.b].Slot(), s.Attempt}, int32(len(s.manifolds))
		if p.hit.Impulse = p.impulse; p.hit.Speed > 0 {
			s.hits = append(s.hits, hitResult{from, p.hit})
		}
		s.manifolds = append(s.manifolds, p.found...)
		s.pairResults = append(s.pairResults, pairResult{from, p.Look, first, int32(len(s.manifolds)), float32(p.impulse / s.Length), touching, p.crushed})
	}
	for i := range s.links {
		l := &s.links[i]
		l.load.Force, l.load.Torque = l.load.Force.Scale(1/s.Length), l.load.Torque.Scale(1/s.Length)
		s.jointResults = append(s.jointResults, jointResult{origin{l.Slot(), s.members[min(l.bodies[0], l.bodies[1])].Slot(), s.Attempt}, l.at(now).Angle, l.load})
	}
	radius, rocking := s.restRule(lies)
	for i := range s.dynamic {
		m := &s.members[i]
		out, from := &s.Outcomes[m.Slot()], &s.Bodies.All[m.Slot()]
		out.Advance = body.Advance{Move: m.Center.Sub(from.Center), Rotation: m.Rotation, Travel: m.travel, Velocity: m.Velocity, Spin: m.Spin, Held: m.supported}
		if held || m.floats && !m.influence.Carried || s.Surroundings.Becalmed(&m.influence, from, &out.Advance) {
			out.Rest, out.Rocking = radius, rocking
		}
		out.Attempt, out.Path, out.spinRate, out.effort = s.Attempt, m.path, m.spinRate, float32(s.problem.Effort)
	}
}

// yield leaves the island to the batch solver.
func (s *Stepper) yield() {
	for i := range s.dynamic {
		s.Outcomes[s.members[i].Slot()].Attempt = 0
	}
}

// restRule returns the Rest and the Rocking of the island's advances.
func (s *Stepper) restRule(lies bool) (radius float64, rocking *tuning.Rocking) {
	limp, figure := true, false
	for i := range s.links {
		l := &s.links[i]
		if l.Motor.On && l.Motor.Stiffness > 0 {
			return tuning.ServoRestRadius, nil
		}
		limp, figure = limp && s.Joints.Limp.Has(l.Slot()), figure || l.Kind == joint.SwingTwist
	}
	switch {
	case !lies:
		return tuning.RestRadius, nil
	case limp && figure:
		return tuning.RestRadius, &tuning.FigureRocking
	}
	return tuning.RestRadius, &tuning.AnyRocking
}

// Take moves a body by its outcome, and reports whether that was finite.
func (s *Step) Take(slot int32) bool {
	b, out := &s.Bodies.All[slot], &s.Outcomes[slot]
	if b.SpinRate = body.Single(out.spinRate); !body.Double(b.SpinRate).IsFinite() {
		b.SpinRate = body.Single(geom.Vec3{})
	}
	return b.Take(&out.Advance, s.Length)
}

// NoteEffort counts what a body's outcome cost, and reports whether that may change its island's solver.
func (s *Step) NoteEffort(slot int32) bool {
	node := &s.Bodies.Nodes[slot]
	before := node.Costly()
	if node.Effort += float32(tuning.EffortShare * (s.Outcomes[slot].effort - node.Effort)); node.Effort < 1 {
		node.Effort = 0
	}
	return node.Costly() != before
}

// Commit gives the stores the results that count, once the bodies have taken theirs. The worker is left with changes to apply.
func (s *Stepper) Commit(worker *contact.Worker) {
	contacts := s.Contacts
	for i := range s.pairResults {
		r := &s.pairResults[i]
		if s.Outcomes[r.body].Attempt != r.attempt {
			continue
		}
		found := s.manifolds[r.first:r.end]
		contacts.Pairs[r.slot].Load = r.load
		contacts.Put(worker, r.slot, &r.look, found)
		contacts.SetTouching(r.slot, r.touching)
		if contacts.Pairs[r.slot].Crushed = r.crushed; r.crushed && len(found) > 0 {
			contacts.ReportCrush(r.slot, found)
		}
	}
	for i := range s.hits {
		if r := &s.hits[i]; s.Outcomes[r.body].Attempt == r.attempt {
			contacts.Report(r.slot, r.Event)
		}
	}
	for i := range s.jointResults {
		if r := &s.jointResults[i]; s.Outcomes[r.body].Attempt == r.attempt {
			s.Joints.Put(r.slot, r.angle, &r.load)
		}
	}
	s.pairResults, s.jointResults, s.manifolds, s.hits = s.pairResults[:0], s.jointResults[:0], s.manifolds[:0], s.hits[:0]
}
