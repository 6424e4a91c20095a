package elastic

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/base/jobs"
)

// The position-based solver takes substeps in which its stiffest vertex swings
// through phasePerSubstep radians, at a rate within these bounds. The rate does
// not depend on the step, so neither does the stiffness.
const (
	MaxRate         = 1440
	minRate         = 240
	phasePerSubstep = 0.1
	// MaxSubsteps bounds the work of one step.
	MaxSubsteps = 10000
)

// A step that is shorter than those before changes the loads on rigid bodies only in proportion: what it
// finds is mostly a jolt, which the next would apply for far longer. The pace follows steps that stay
// short at this rate, for each second, and forgets one that was very long.
const paceFall, longestPace = 6, 1.0 / 30

// A step is run again, up to this many times in all, while soft bodies turn out to have passed into each other.
const maxPasses = 4

// Stepper holds the working memory for stepping bodies. Its zero value is ready.
type Stepper struct {
	// Holds are between dynamic proxies that are linked, and are set before each step.
	Holds []Hold

	groups  []*group
	used    int
	small   []*group
	parents disjoint.Sets
	reaches []geom.Box
	dt      float64
	doSmall func(worker, block int)
}

// A group is the bodies that take a step together. If one of them is implicit, that solver
// moves them all: only within one solve can they push each other both ways.
type group struct {
	bodies        []*Body
	implicit      bool
	contacts      []contact
	rigidContacts int // how many of the contacts, which come first, are with rigid bodies
	scratch       scratch
	hard          []*contact
	mutual        mutualFinder
	system        system
	alone         jobs.Team
	proxies       []*Proxy // the dynamic ones
	saved         []Proxy
	canSleep      bool
	holds         []*Hold
	direct        direct
}

// Step moves the bodies that are awake, and wakes those that they reach. Each
// body's Links must be set, with every proxy prepared.
func (s *Stepper) Step(team *jobs.Team, bodies []*Body, gravity geom.Vec3, dt float64, canSleep bool) {
	s.dt = dt
	s.formGroups(bodies, gravity)
	if s.doSmall == nil {
		s.doSmall = func(_, block int) { s.small[block].step(&s.small[block].alone, s.dt) }
	}
	// A large group shares out its own work. Small ones are shared out whole.
	const largeGroup = 2048
	s.small = s.small[:0]
	for _, g := range s.groups[:s.used] {
		vertices, awake := 0, false
		for _, b := range g.bodies {
			vertices, awake = vertices+len(b.Rest), awake || !b.Asleep
		}
		switch g.canSleep = canSleep; {
		case !awake:
		case vertices >= largeGroup:
			g.step(team, dt)
		default:
			s.small = append(s.small, g)
		}
	}
	team.Do(len(s.small), s.doSmall)
}

func (s *Stepper) formGroups(bodies []*Body, gravity geom.Vec3) {
	s.parents, s.reaches = s.parents.Reset(len(bodies)), resized(s.reaches, len(bodies))
	for i, b := range bodies {
		s.reaches[i], b.Stepped = b.Reach(gravity, s.dt), false
		for _, link := range b.Links {
			link.Proxy.group = -1
		}
	}
	for i, b := range bodies {
		for _, link := range b.Links {
			if p := link.Proxy; p.Dynamic && p.group < 0 {
				p.group = i
			} else if p.Dynamic {
				s.parents.Unite(int32(i), int32(p.group))
			}
		}
		for j := 0; j < len(bodies) && (b.SelfCollision || b.SoftCollision); j++ {
			if overlap(&s.reaches[i], &s.reaches[j]) && b.meets(bodies[j]) {
				s.parents.Unite(int32(i), int32(j))
			}
		}
	}
	for i := range s.Holds {
		if a, b := s.Holds[i].Proxies[0], s.Holds[i].Proxies[1]; a != nil && b != nil {
			s.parents.Unite(int32(a.group), int32(b.group))
		}
	}
	s.used = 0
	for i, b := range bodies {
		if first := int(s.parents.Root(int32(i))); first != i {
			b.group = bodies[first].group
		} else {
			if b.group, s.used = s.used, s.used+1; s.used > len(s.groups) {
				s.groups = append(s.groups, new(group))
			}
			g := s.groups[b.group]
			g.bodies, g.holds = g.bodies[:0], g.holds[:0]
		}
		s.groups[b.group].bodies = append(s.groups[b.group].bodies, b)
	}
	for i := range s.Holds {
		hold := &s.Holds[i]
		g := s.groups[bodies[cmp.Or(hold.Proxies[0], hold.Proxies[1]).group].group]
		g.holds = append(g.holds, hold)
	}
}

func (g *group) step(team *jobs.Team, dt float64) {
	g.contacts = g.contacts[:0]
	g.implicit = slices.ContainsFunc(g.bodies, func(b *Body) bool { return b.Method == Implicit })
	mutual := false
	for _, b := range g.bodies {
		b.Asleep, b.Stepped = false, true
		b.begin(dt)
		b.solvedWhole = !g.implicit && b.needsDirect(dt)
		b.finder.find(team, dt, g.implicit)
		g.contacts = b.finder.appendContacts(g.contacts)
		mutual = mutual || b.SelfCollision || b.SoftCollision && len(g.bodies) > 1
	}
	g.rigidContacts = len(g.contacts)
	g.listProxies()
	for _, hold := range g.holds {
		for _, p := range hold.Proxies {
			if p != nil && !g.implicit {
				p.held = true
			}
		}
	}
	if mutual {
		g.solveApart(team, dt)
	} else {
		g.solve(team, dt)
	}
	for _, b := range g.bodies {
		b.commit(dt)
		b.Pace = max(dt, min(b.Pace/(1+float64(paceFall*dt)), longestPace))
		for i := range b.Links {
			b.Links[i].settle(dt, dt/b.Pace)
		}
	}
	g.doze(dt)
}

func (g *group) listProxies() {
	g.proxies = g.proxies[:0]
	for _, b := range g.bodies {
		for _, link := range b.Links {
			if p := link.Proxy; p.Dynamic && !p.listed {
				p.listed, g.proxies = true, append(g.proxies, p)
			}
		}
	}
}

// solveApart solves with the contacts that steady motion would need, and again with any that the real motion shows were missed.
func (g *group) solveApart(team *jobs.Team, dt float64) {
	g.saved = g.saved[:0]
	for _, p := range g.proxies {
		g.saved = append(g.saved, *p)
	}
	for _, b := range g.bodies {
		b.sweeps.guess = resized(b.sweeps.guess, len(b.Rest))
		for v := range b.sweeps.guess {
			b.sweeps.guess[v] = b.expected(int32(v), dt)
		}
	}
	g.contacts = g.mutual.appendContacts(g.contacts, team, g.bodies, false)
	for pass := 1; ; pass++ {
		g.solve(team, dt)
		if pass == maxPasses || !g.updateGuess() {
			return
		}
		known := len(g.contacts)
		if g.contacts = g.mutual.appendContacts(g.contacts, team, g.bodies, true); len(g.contacts) == known {
			return
		}
		for i, p := range g.proxies {
			*p = g.saved[i]
		}
	}
}

// updateGuess takes the real motion as the guess, and reports whether it differs by enough to matter.
func (g *group) updateGuess() bool {
	surprised := false
	for _, b := range g.bodies {
		limit := b.Thickness * mutualSlack
		for v, move := range b.moved {
			if !Placed(move) {
				return false
			}
			surprised = surprised || move.DistSq(b.sweeps.guess[v]) > limit*limit
		}
		copy(b.sweeps.guess, b.moved)
	}
	return surprised
}

func (g *group) solve(team *jobs.Team, dt float64) {
	if g.implicit {
		g.start(dt, 1)
		g.system.step(g, dt)
	} else {
		substeps := 1
		for _, b := range g.bodies {
			substeps = max(substeps, b.substeps(dt, len(g.proxies) > 0))
		}
		g.start(dt, substeps)
		g.substep(team, dt, substeps)
	}
	for _, p := range g.proxies {
		if p.felt {
			p.finish()
		}
	}
}

func (g *group) start(dt float64, substeps int) {
	for _, p := range g.proxies {
		p.force, p.torque, p.felt = geom.Vec3{}, geom.Vec3{}, false
	}
	for _, b := range g.bodies {
		for i := range b.Links {
			link := &b.Links[i]
			link.moment, link.angularMoment, link.duration = geom.Vec3{}, geom.Vec3{}, dt/float64(substeps)
			if p := link.Proxy; p.Dynamic {
				p.force, p.torque = p.force.Add(link.Force), p.torque.Add(link.Torque)
				p.felt = p.felt || link.Loaded()
			}
		}
	}
	for _, p := range g.proxies {
		p.start(dt, substeps)
	}
}

// substeps returns how many the body needs. Holding or touching a rigid body takes the most, as it may be heavy.
func (b *Body) substeps(dt float64, loaded bool) int {
	if b.Substeps > 0 || b.Method == Explicit {
		return max(1, int(b.Substeps))
	}
	rate := float64(MaxRate)
	if !loaded {
		const enough = (MaxRate * phasePerSubstep) * (MaxRate * phasePerSubstep)
		var square float64
		for v := 0; v < len(b.Rest) && square < enough; v++ {
			damping := b.dampingAt[v] * b.inverseMass[v]
			square = max(square, b.stiffnessAt[v]*b.inverseMass[v], damping*damping)
		}
		rate = min(rate, max(minRate, sqrt(square)/phasePerSubstep))
	}
	const rounding = 1e-6
	return int(max(1, min(MaxSubsteps, math.Ceil(float64(rate*dt)-rounding))))
}

// CheckStep refuses a step that the explicit solver may not survive.
func (b *Body) CheckStep(dt float64) error {
	if b.Method != Explicit {
		return nil
	}
	// By Gershgorin's theorem, no mode has a squared frequency or a rate of damping above these.
	var square, damping float64
	for v, mass := range b.Masses {
		square, damping = max(square, 2*b.stiffnessAt[v]/mass), max(damping, 2*b.dampingAt[v]/mass)
	}
	// Symplectic Euler is stable while square*h² + 2*damping*h < 4.
	longest := 4 / (damping + sqrt(float64(damping*damping)+float64(4*square)))
	if substeps := float64(max(1, b.Substeps)); dt/substeps > longest {
		return fmt.Errorf("a step of %.4g s is too long for the explicit solver to be stable: take at most %.4g s, or %.0f substeps, or weaker springs",
			dt, longest*substeps, math.Ceil(dt/longest))
	}
	return nil
}

func (g *group) substep(team *jobs.Team, dt float64, substeps int) {
	for _, b := range g.bodies {
		b.lanes.load(team, dt, substeps, len(g.contacts) > 0)
		for _, t := range b.tethers {
			t.pin.Force = geom.Vec3{}
		}
	}
	g.direct.start(g, dt/float64(substeps))
	for i := range g.contacts {
		c := &g.contacts[i]
		c.stuck, c.hard, c.idle = false, false, 0
	}
	stride := 1 / float64(substeps)
	for number := 1; number <= substeps; number++ {
		share := float64(number) / float64(substeps)
		for _, p := range g.proxies {
			p.advance()
		}
		for _, b := range g.bodies {
			b.lanes.advance(team, number == substeps)
		}
		now := instant{share, stride, dt}
		g.direct.solve(&g.scratch, &now)
		for i := g.rigidContacts; i < len(g.contacts); i++ {
			g.contacts[i].project(&now)
		}
		for _, b := range g.bodies {
			for i := 0; i < len(b.tethers) && !b.solvedWhole; i++ {
				b.tethers[i].project(b, share)
			}
		}
		g.projectRigid(&now)
		for _, b := range g.bodies {
			b.lanes.finish(team)
		}
	}
	g.direct.recordPulls()
	for _, b := range g.bodies {
		b.lanes.unload(dt, substeps)
		for _, t := range b.tethers {
			t.pin.Force = t.pin.Force.Scale(1 / (stride * dt * dt))
		}
	}
}

// projectRigid solves the contacts with rigid bodies. One pass suits sites that are light beside the body. Where they
// are not, each contact would turn the body too far, and the overshoot would be a bounce: those are solved to convergence.
func (g *group) projectRigid(now *instant) {
	const mostPasses, converged = 16, 1e-5
	contacts := g.contacts[:g.rigidContacts]
	g.hard = g.hard[:0]
	for i := range contacts {
		c := &contacts[i]
		switch {
		case c.a.body.solvedWhole || !c.follow(&g.scratch, now):
			continue
		case c.hard:
			c.apply(c.push, geom.Vec3{}) // The last substep's push is the first guess.
		default:
			c.project(now)
		}
		if c.hard {
			g.hard = append(g.hard, c)
		}
	}
	for range mostPasses {
		var changes, sizes float64
		for _, c := range g.hard {
			change, size := c.reproject(now)
			changes, sizes = changes+change, sizes+size
		}
		if changes <= converged*sizes {
			return
		}
	}
}

// doze puts the group to sleep once it, and the rigid bodies that it bears on, have been still for a while.
func (g *group) doze(dt float64) {
	sleepy := g.canSleep
	// With nothing to hold it, a drifting body drifts on, however slowly.
	const adrift = 1e-7
	held := slices.ContainsFunc(g.bodies, func(b *Body) bool { return len(b.Pins) > 0 || len(b.finder.near) > 0 })
	for _, b := range g.bodies {
		if !held && b.extents[0].speed > adrift {
			b.StillTime = 0
		}
		for i := range b.Links {
			if p := b.Links[i].Proxy; p.travel > b.stillSpeed()*dt && !p.Pushed || p.Pushed && (p.NoSleep || p.speed() > b.stillSpeed()) {
				b.StillTime = 0
			}
		}
		sleepy = sleepy && b.StillTime >= sleepDelay
	}
	for i := 0; sleepy && i < len(g.bodies); i++ {
		b := g.bodies[i]
		b.Asleep = true
		clear(b.Velocities)
		b.Refit()
	}
}
