package direct

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// Step is what the steppers of one world share.
type Step struct {
	Bodies       *body.Store
	Contacts     *contact.Store
	Joints       *joint.Store
	Surroundings *body.Surroundings
	// Driven is the bodies on which the surroundings' Field acts.
	Driven table.Set

	Length, PushSpeed float64
	Substeps          int
	// Attempt numbers the rounds of stepping, in all steps together.
	Attempt uint64
	// Outcomes is by slot.
	Outcomes []Outcome
}

// Outcome is what an attempt did to a body.
type Outcome struct {
	body.Advance
	Attempt uint64
	// Path holds the body from where it may have left its box, and is empty if it never did.
	Path     geom.Box
	spinRate geom.Vec3
	effort   float32
}

// A Stepper is memory for one goroutine.
type Stepper struct {
	*Step
	Collider *contact.Collider

	// members has the island's bodies, and after them the immovable ones that it meets.
	members []member
	dynamic int
	// places gives, by slot, one more than a body's place in members.
	places []int32
	pairs  []pair
	links  []link
	slots  []int32

	problem newton.Problem
	tree    tree
	// points and linkRows say what the problem's rows are. The first contactRows are those of points.
	points      []point
	linkRows    []linkRow
	contactRows int
	// spared is the points that were left out of it, as they are while sparing.
	spared  []sparedPoint
	sparing bool
	// sweeps says that the island has too many loops to factor.
	sweeps bool
	// mayYield says that the batch solver could take the island, and yielded that it will have to.
	mayYield, yielded bool
	// alike says that its masses are near enough to each other for one row at a time.
	alike bool
	// mass is that of the island, and extent how far it reaches.
	mass, extent float64
	// fastestClosing is the greatest speed of any point in the problem.
	fastestClosing float64
	// time is how much of the step has passed, and solvedUntil how much the problem's impulses reach to.
	time, solvedUntil float64
	substeps          int
	// poses changes whenever a member moves.
	poses int

	// looks counts the times that manifolds were found, and seamed says that some on static bodies are not yet smoothed.
	looks    int
	seamed   bool
	spare    []contact.Found
	footings []contact.Footing
	results
}

// member is a body while it is being stepped.
type member struct {
	body.Body
	// ahead is where its mean velocity takes it. Only its pose is kept up.
	ahead body.Body
	// mean is its velocity through the substep, or the best guess at that.
	mean newton.Vec6
	// kicked is its velocity after half a substep of its surroundings alone.
	kicked    newton.Vec6
	influence body.Influence
	// plain is its masses, without the stiffness that its joints add.
	plain     newton.Body
	stiffness geom.Mat3
	turn      geom.Quat
	spinRate  geom.Vec3
	travel    float64
	path      geom.Box

	jointed, driven, floats, supported bool
}

// Method says how an island is to be solved.
type Method uint8

const (
	// Exactly is the usual way.
	Exactly Method = iota
	// UnlessChurning gives up on a pile that tumbles and proves costly. Its bodies are then left with no outcome.
	UnlessChurning
	// BySweeps is for an island that is too tangled to factor.
	BySweeps
)

// Run steps an island, whose slots are in rising order.
func (s *Stepper) Run(island []int32, method Method) {
	if len(island) == 1 && s.fly(island[0]) {
		return
	}
	s.sweeps, s.mayYield, s.yielded = method == BySweeps, method == UnlessChurning, false
	if s.load(island); s.isRobot() && s.plant() {
		if s.integrateTree() {
			return
		}
		s.load(island)
	}
	s.integrate()
}

func (s *Stepper) load(island []int32) {
	s.loadBodies(island)
	s.loadLinks()
	s.loadPairs()
}

// Rerun steps a body alone among the immovable ones, after another solver has moved it too far into
// one of them. It starts with the velocities that would take it, in free flight, to those it was given.
func (s *Stepper) Rerun(slot int32, given *body.Advance) {
	s.sweeps, s.mayYield, s.yielded, s.links = false, false, false, s.links[:0]
	s.loadBodies([]int32{slot})
	m := &s.members[0]
	m.SetVelocities(given.Velocity.AddScaled(m.influence.Acceleration, -s.Length), given.Spin)
	s.loadPairs()
	for i := range s.pairs {
		s.pairs[i].Margin = 0
	}
	s.integrate()
}

// fly moves a body that nothing can touch in this step, and reports whether it is one.
func (s *Stepper) fly(slot int32) bool {
	b, out, contacts := &s.Bodies.All[slot], &s.Outcomes[slot], s.Contacts
	if s.Joints.Edges.Degree(slot) > 0 || b.Locked&body.LockedTurns != 0 || s.Driven.Has(slot) || s.Surroundings.BobbingRate(b, 2*b.Move.Len()) > 0 {
		return false
	}
	for e := range contacts.Edges.Of(slot) {
		if contacts.Engaged(e.Slot()) && !contacts.Sensors.Has(e.Slot()) {
			return false
		}
	}
	s.Surroundings.Fly(&out.Advance, b, s.Length)
	for e := range contacts.Edges.Of(slot) {
		other := contacts.Edges.Other(e)
		if !s.Bodies.Nodes[other].Dynamic && !contacts.Sensors.Has(e.Slot()) && b.Travel+out.Travel+s.Bodies.Reaches[other] > contacts.Heads[e.Slot()].Due {
			return false
		}
	}
	out.Attempt, out.Path, out.spinRate, out.effort = s.Attempt, geom.EmptyBox(), geom.Vec3{}, 0
	return true
}

func (s *Stepper) loadBodies(island []int32) {
	for i := range s.members {
		s.places[s.members[i].Slot()] = 0
	}
	s.members, s.dynamic, s.mass, s.extent, s.time, s.substeps = s.members[:0], len(island), 0, 0, 0, 0
	s.problem.Effort = 0
	lightest, heaviest := math.Inf(1), 0.0
	for _, slot := range island {
		m := &s.members[s.place(slot)]
		m.driven, m.spinRate, m.supported = s.Driven.Has(slot), body.Double(m.SpinRate), m.Held()
		s.mass, s.extent = s.mass+m.Mass.Mass, max(s.extent, m.Center.Dist(s.members[0].Center)+m.OuterRadius)
		s.Surroundings.FindInfluence(&m.influence, &m.Body, m.driven, 0)
		lightest, heaviest = min(lightest, m.Mass.Mass), max(heaviest, m.Mass.Mass)
	}
	s.alike = heaviest <= tuning.AlikeRatio*lightest
}

// place returns a body's place among the members, adding it if need be.
func (s *Stepper) place(slot int32) int32 {
	if table.Extend(&s.places, slot); s.places[slot] == 0 {
		s.members = slices.Grow(s.members, 1)[:len(s.members)+1]
		m := &s.members[len(s.members)-1]
		m.Body, m.travel, m.path, m.jointed, m.floats = s.Bodies.All[slot], 0, geom.EmptyBox(), false, false
		m.mean, m.ahead.Traits, m.turn = newton.Join(m.Velocity, m.Spin), m.Traits, geom.Quat{W: 1}
		s.places[slot] = int32(len(s.members))
	}
	return s.places[slot] - 1
}

func (s *Stepper) isMember(slot int32) bool { return int(slot) < len(s.places) && s.places[slot] != 0 }

// weigh finds a body's masses as it is now turned.
func (s *Stepper) weigh(m *member) {
	plain := &m.plain
	plain.Mass, plain.InverseMass = m.Mass.Mass, m.InverseMass
	m.FindInertia(&plain.Inertia)
	if m.FindInverseInertia(&plain.InverseInertia); m.Locked&body.LockedTurns != 0 {
		plain.Inertia = m.FreeInertia(plain.Inertia)
	}
}

func (s *Stepper) loadPairs() {
	contacts := s.Contacts
	s.slots = s.slots[:0]
	for i := range s.dynamic {
		for e := range contacts.Edges.Of(s.members[i].Slot()) {
			if other := contacts.Edges.Other(e); e.Side() == 1 && !contacts.Sensors.Has(e.Slot()) && (!s.Bodies.Nodes[other].Dynamic || s.isMember(other)) {
				s.slots = append(s.slots, e.Slot())
			}
		}
	}
	// By their bodies, so that the slots that pairs happened to get do not show in a result.
	slices.SortFunc(s.slots, func(one, other int32) int {
		a, b := &contacts.Heads[one], &contacts.Heads[other]
		return cmp.Compare(uint64(a.B)<<32|uint64(a.A), uint64(b.B)<<32|uint64(b.A))
	})
	table.Resize(&s.pairs, len(s.slots))
	s.poses++
	for i, slot := range s.slots {
		p, head, stored := &s.pairs[i], &contacts.Heads[slot], &contacts.Pairs[slot]
		*p = pair{slot: slot, a: s.place(head.A), b: s.place(head.B), Look: stored.Look, found: contacts.AppendFound(p.found[:0], slot), crushed: stored.Crushed}
		p.size(&s.members[p.a], &s.members[p.b])
	}
}

func (s *Stepper) loadLinks() {
	joints := s.Joints
	s.slots = s.slots[:0]
	for i := range s.dynamic {
		for e := range joints.Edges.Of(s.members[i].Slot()) {
			if s.members[i].jointed = true; e.Side() == 1 || !s.Bodies.Nodes[joints.Edges.Other(e)].Dynamic {
				s.slots = append(s.slots, e.Slot())
			}
		}
	}
	slices.Sort(s.slots)
	table.Resize(&s.links, len(s.slots))
	for i, slot := range s.slots {
		l, j := &s.links[i], &joints.All[slot]
		l.Joint, l.bodies, l.load = j, [2]int32{s.place(j.Bodies[0]), s.place(j.Bodies[1])}, j.Load
		l.rules, l.present = j.AppendRules(l.rules[:0], &s.members[l.bodies[1]].Body), 0
		l.load.Force, l.load.Torque = geom.Vec3{}, geom.Vec3{}
		if j.Kind == joint.Coupling {
			for side := range l.tied {
				l.tied[side], _ = slices.BinarySearch(s.slots, j.Tied(side))
			}
		}
		l.at(now).Angle, l.at(next).Angle = j.Angle, j.Angle // nothing measures a coupling, so both must be set
	}
}

// stiffness returns that of a rigid row whose rate is a speed when multiplied by length.
func (s *Stepper) stiffness(length float64) float64 {
	return tuning.Rigidity * s.mass * length * length
}

// addTerm gives the next row a member's term, and returns the rate that the member adds if it is immovable.
func (s *Stepper) addTerm(place int32, jacobian *newton.Vec6) (given float64) {
	switch m := &s.members[place]; {
	case m.IsStatic():
	case int(place) >= s.dynamic:
		return jacobian.Dot(&m.mean)
	case s.tree.active:
		return s.addTreePush(place, newton.Linear(jacobian), newton.Angular(jacobian))
	case m.Locked != 0:
		masked := newton.Join(newton.Linear(jacobian).Mul(body.FreeAxes(m.Locked)), newton.Angular(jacobian).Mul(body.FreeAxes(m.Locked>>3)))
		s.problem.AddTerm(place, &masked)
	default:
		s.problem.AddTerm(place, jacobian)
	}
	return 0
}

// addPush is addTerm for a force at an arm, in a row that does not have the member yet.
func (s *Stepper) addPush(place int32, arm, force geom.Vec3) (given float64) {
	torque := arm.Cross(force)
	if s.tree.active && int(place) < s.dynamic {
		return s.addTreePush(place, force, torque)
	}
	if int(place) >= s.dynamic || s.members[place].Locked != 0 {
		jacobian := newton.Join(force, torque)
		return s.addTerm(place, &jacobian)
	}
	j := s.problem.NewTerm(place)
	j[0], j[1], j[2], j[3], j[4], j[5] = force.X, force.Y, force.Z, torque.X, torque.Y, torque.Z
	return 0
}

// begin starts a problem in which the bodies keep their present velocities unless a row acts.
func (s *Stepper) begin() {
	s.problem.Truncate(0)
	s.points, s.spared, s.problem.HoldFriction = s.points[:0], s.spared[:0], false
	for i := range s.dynamic {
		m, b := &s.members[i], &s.problem.Bodies[i]
		*b = m.plain
		b.Free, b.Velocity = newton.Join(m.Velocity, m.Spin), m.mean
	}
}

func (s *Stepper) solve() {
	if s.sweeps {
		s.problem.Sweep(tuning.Sweeps)
		return
	}
	fastest, loose := s.fastestTurning(), s.isLoose()
	s.problem.MayRelax = !loose && s.alike && len(s.links) == 0
	if loose {
		// Relaxing uses up its leeway, where Newton's steps mostly land exactly. So a body that only slides or rides gets none.
		settled := s.problem.Relax(tuning.SpeedTolerance, tuning.SpeedShare*fastest)
		s.yielded = s.yielded || s.shouldYield(settled)
		if settled || s.yielded {
			return
		}
	}
	for i := range s.points {
		fastest = max(fastest, s.points[i].speed)
	}
	s.problem.Solve(tuning.SpeedTolerance, tuning.SpeedShare*fastest)
}

// shouldYield reports whether a loose pile has cost so much, or is about to, that the batch solver must take it.
func (s *Stepper) shouldYield(settled bool) bool {
	const likelySteps = 16
	effort := s.problem.Effort
	if !settled {
		effort += likelySteps * len(s.problem.Rows)
	}
	return s.mayYield && effort > tuning.MostEffort && !s.mayBeCrushed()
}

// fastestTurning returns the greatest speed of a body's outline about its centre.
func (s *Stepper) fastestTurning() (fastest float64) {
	for i := range s.dynamic {
		m := &s.members[i]
		fastest = max(fastest, newton.Angular(&m.mean).Len()*m.OuterRadius)
	}
	return fastest
}

// isLoose reports whether the island may be solved one row at a time. That is slow to carry a load through a stack, which
// would then sway more at each step. So it must be a few bodies, or ones that mostly tumble over each other.
func (s *Stepper) isLoose() bool {
	if len(s.links) > 0 || !s.alike || s.dynamic <= tuning.LooseIsland {
		return len(s.links) == 0 && s.alike
	}
	tumbling := 0
	for i := range s.points {
		a, b := &s.members[s.points[i].pair.a], &s.members[s.points[i].pair.b]
		if radius := min(a.OuterRadius, b.OuterRadius); a.Spin.DistSq(b.Spin)*radius*radius > tuning.TumblingSpeed*tuning.TumblingSpeed {
			tumbling++
		}
	}
	return 2*tumbling > len(s.points)
}

// keepVelocities gives the bodies the problem's answer.
func (s *Stepper) keepVelocities() {
	for i := range s.dynamic {
		m, v := &s.members[i], &s.problem.Bodies[i].Velocity
		m.Velocity, m.Spin, m.mean = newton.Linear(v), newton.Angular(v), *v
	}
}
