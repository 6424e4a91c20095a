package world

import (
	"iter"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/motion/solver"
)

// An island is the dynamic bodies that patches and joints connect. Its bodies are
// all awake or all asleep, and share a level.
const (
	// reviewPeriod is the number of steps between looks at whole islands.
	reviewPeriod = 4
	sleepSpeed   = 0.03
	sleepTime    = 0.5
	// Under settlingSpeed, a spin may decay at settlingDrag; see settling.
	settlingSpeed = 8 * sleepSpeed
	settlingDrag  = 6
)

// partners yields the body at the far end of each of a body's joints and touching pairs.
func (s *state) partners(slot int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for e := range s.pairEnds(slot) {
			if s.pairs[e.slot()].firstPatch != 0 && !yield(s.pairRings[e.slot()][e.side()].other) {
				return
			}
		}
		for e := range s.jointEnds(slot) {
			if !yield(s.joints[e.slot()].Bodies[1-e.side()]) {
				return
			}
		}
	}
}

// setAwake moves one body, with its pairs, patches and joints, into or out of the step.
func (w *World) setAwake(slot int32, awake bool) {
	if w.awake.has(slot) == awake {
		return
	}
	w.awake.put(slot, awake)
	w.links[slot].row, w.layout.staleRows = 0, true
	for e := range w.pairEnds(slot) {
		pair := e.slot()
		if head := &w.pairHeads[pair]; !w.sensorPairs.has(pair) {
			w.activePairs.put(pair, w.awake.has(head.a) || w.awake.has(head.b) || head.due < 0)
			for at := range w.patchesOf(pair) {
				w.activePatches.put(at, w.awake.has(head.b))
			}
		}
	}
	for e := range w.jointEnds(slot) {
		w.activateJoint(e.slot())
	}
}

// Wake wakes a body's island and restarts its wait for sleep. A kinematic body
// wakes only if it moves, and then wakes what it touches.
func (w *World) Wake(slot int32) {
	switch b := &w.bodies[slot]; {
	case b.Motion == Dynamic:
		w.wakeDynamic(slot)
		b.idle = 0
	case !b.moves():
		return
	case !w.awake.has(slot):
		w.setAwake(slot, true)
		w.wakePartners(slot)
	}
	w.stirred.add(slot)
}

// settling reports whether a jointed body lies on something and hardly moves. Rolling
// costs nothing, so without a drag a fallen figure's round limbs would rock for ever. Wheels are spared.
func (w *World) settling(slot int32) bool {
	b, link := &w.bodies[slot], &w.links[slot]
	return link.firstJoint != 0 && link.patchColors != 0 && !w.NoSleep && !b.NoSleep &&
		b.Velocity.Len()+float64(b.Spin.Len()*b.outerRadius) < settlingSpeed && !w.isWheel(slot)
}

func (w *World) isWheel(slot int32) bool {
	for e := range w.jointEnds(slot) {
		if j := &w.joints[e.slot()]; j.Kind == Hinge && !j.Limited && j.Stiffness == 0 && j.Motor.Stiffness == 0 {
			return true
		}
	}
	return false
}

// driven reports whether a motor is moving a body, however slowly. It serves only once the step is solved.
func (w *World) driven(slot int32) bool {
	const mechanism = 12 // constraints
	b, creep := &w.bodies[slot], sleepSpeed/100
	if b.island.constraints > mechanism { // a standing figure sways for long
		creep = sleepSpeed / 3
	}
	for e := range w.jointEnds(slot) {
		j := &w.joints[e.slot()]
		m := &j.Motor
		if !m.On {
			continue
		}
		if m.Speed != 0 || m.Spin != (geom.Vec3{}) {
			return true
		}
		// The solver's rows are read, as another thread may be moving the other body.
		own, other := &w.solver.Velocities[w.links[slot].row], &w.solver.Velocities[w.links[j.Bodies[1-e.side()]].row]
		speed := float64(vec64(own.Angular).Dist(vec64(other.Angular)) * b.outerRadius)
		if j.Kind == Slider || j.Kind == Distance {
			speed = vec64(own.Linear).Dist(vec64(other.Linear))
		}
		if m.Stiffness > 0 && speed > creep {
			return true
		}
	}
	return false
}

// conveyed reports whether a body touches a conveyor. That takes too long to ask in every step.
func (w *World) conveyed(slot int32) bool {
	for e := range w.pairEnds(slot) {
		for at := range w.patchesOf(e.slot()) {
			if p := &w.patches[at]; p.Touching != 0 && p.Surface != (solver.Patch{}).Surface {
				return true
			}
		}
	}
	return false
}

// Idle returns for how long an awake body has been still.
func (b *Body) Idle() float64 { return b.idle }

func (w *World) wakeDynamic(slot int32) { w.spread(slot, w.links[slot].level, true) }

func (w *World) wakePartners(slot int32) {
	for other := range w.partners(slot) {
		if w.links[other].dynamic {
			w.Wake(other)
		}
	}
}

// spread gives a body's island a level, and wakes it if asked.
func (w *World) spread(from int32, level uint8, wake bool) {
	stack := w.scratch.flood[:0]
	wanted := func(slot int32) bool {
		link := &w.links[slot]
		return link.dynamic && (link.level != level || wake && !w.awake.has(slot))
	}
	visit := func(slot int32) {
		if !wanted(slot) {
			return
		}
		w.setLevel(slot, level)
		if wake && !w.awake.has(slot) {
			w.setAwake(slot, true)
			w.bodies[slot].idle = 0
			w.report(Event{Kind: Woke, A: w.bodies[slot].Ref})
		}
		stack = append(stack, slot)
	}
	for visit(from); len(stack) > 0; {
		slot := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		// Unlike partners, this reads no pair that leads back to a body that is done, as most do.
		for e := range w.pairEnds(slot) {
			if other := w.pairRings[e.slot()][e.side()].other; wanted(other) && w.pairs[e.slot()].firstPatch != 0 {
				visit(other)
			}
		}
		for e := range w.jointEnds(slot) {
			visit(w.joints[e.slot()].Bodies[1-e.side()])
		}
	}
	w.scratch.flood = stack
}

// connect makes one island of those of two bodies that a constraint joins.
func (w *World) connect(a, b int32, wake bool) {
	level := max(w.links[a].level, w.links[b].level)
	if least := min(w.links[a].level, w.links[b].level); least < level && w.links[a].dynamic && w.links[b].dynamic {
		// Or every stone that was struck hard would raise the whole pile that it falls on.
		one, other := &w.bodies[a].island, &w.bodies[b].island
		level = min(level, max(least, w.levelFor(burden{max(one.load, other.load), one.constraints + other.constraints}, 0)))
	}
	wake = wake || w.awake.has(a) || w.awake.has(b)
	w.spread(a, level, wake)
	w.spread(b, level, wake)
}

// connectPair also wakes sleepers that something was put into.
func (w *World) connectPair(pair int32) {
	head, buried := w.pairHeads[pair], false
	if w.awake.has(head.b) && (!w.links[head.a].dynamic || w.awake.has(head.a) && w.links[head.a].level == w.links[head.b].level) {
		return
	}
	for at := range w.patchesOf(pair) {
		p := &w.patches[at]
		buried = buried || min(p.Gaps[0], p.Gaps[1], p.Gaps[2], p.Gaps[3]) < -2*p.Arms[0].Slack
	}
	w.connect(head.a, head.b, buried)
}

// islands is scratch memory for a review, by the solver's rows.
type islands struct {
	parents disjoint.Sets
	facts   []islandFacts
	// group is the one whose constraints are being joined.
	group        *solver.Group
	firstDynamic int32
}

type islandFacts struct {
	burden
	restless bool
}

// join records a constraint.
func (s *islands) join(load solver.Load) {
	a, b := min(load.A, load.B), max(load.A, load.B)
	facts := &s.facts[b]
	facts.constraints++
	if load.Acceleration > facts.load {
		facts.load = load.Acceleration
	}
	if a < s.firstDynamic {
		facts.restless = facts.restless || a != 0 // a kinematic body has a row only while it moves
		return
	}
	if load.Acceleration > s.facts[a].load {
		s.facts[a].load = load.Acceleration
	}
	s.parents.Unite(a, b)
}

// joinStrand touches only the strand's own rows, since none has yet been joined to another's.
func (w *World) joinStrand(_, strand int) {
	for load := range w.islands.group.InnerLoads(strand) {
		w.islands.join(load)
	}
}

// review puts still islands to sleep, and gives the others the substeps that their loads need.
func (w *World) review() {
	s, rows := &w.islands, w.layout.rows
	s.parents, s.facts = s.parents.Reset(len(rows)), slices.Grow(s.facts[:0], len(rows))[:len(rows)]
	clear(s.facts)
	firstDynamic := w.solver.FirstDynamic
	for level := range w.layout.groups {
		s.group, s.firstDynamic = &w.layout.groups[level], firstDynamic
		w.Team.Do(s.group.Strands(), w.stages.joinStrand)
		for load := range s.group.EdgeLoads() {
			s.join(load)
		}
	}

	w.Team.Do(blocksOf(rows), w.stages.weighBodies)

	// A root is the lowest row of its island, so it is met first.
	for row := firstDynamic; int(row) < len(rows); row++ {
		if root := s.parents.Root(row); root != row {
			own, sum := &s.facts[row], &s.facts[root]
			*sum = islandFacts{burden{max(own.load, sum.load), own.constraints + sum.constraints}, own.restless || sum.restless}
			s.parents[row] = root
		}
	}
	w.Team.Do(blocksOf(rows), w.stages.noteIslands)

	for row := firstDynamic; int(row) < len(rows); row++ {
		if facts := &s.facts[s.parents[row]]; !facts.restless && rows[row] != 0 {
			facts.restless = w.conveyed(rows[row])
		}
	}
	island, level := int32(0), uint8(0)
	for row := firstDynamic; int(row) < len(rows); row++ {
		slot, root := rows[row], s.parents[row]
		if slot == 0 {
			continue
		}
		if root != island {
			island, level = root, w.levelFor(s.facts[root].burden, w.links[slot].level)
		}
		if !s.facts[root].restless {
			w.sleep(slot)
		} else if level != w.links[slot].level {
			w.setLevel(slot, level)
		}
	}
}

// weighBodies adds what a block of bodies remembers to the facts of their rows.
func (w *World) weighBodies(_, block int) {
	for i, slot := range blockOf(w.layout.rows, block) {
		if !w.links[slot].dynamic {
			continue
		}
		b, own := &w.bodies[slot], &w.islands.facts[block*bodiesPerBlock+i]
		own.load *= float32(w.dt / w.pace) // a short step makes a large force of a small impulse
		// A load counts once it has lasted from one review to the next, so an impact does not.
		b.strain, b.load = max(min(own.load, b.load), b.strain*strainKept), own.load
		if b.strain < 1 {
			b.strain = 0 // or it would fade into subnormal numbers
		}
		own.load, own.restless = b.weighed(b.strain), own.restless || b.idle < sleepTime
	}
}

func (w *World) noteIslands(_, block int) {
	for i, slot := range blockOf(w.layout.rows, block) {
		if w.links[slot].dynamic {
			w.bodies[slot].island = w.islands.facts[w.islands.parents[block*bodiesPerBlock+i]].burden
		}
	}
}

func (w *World) sleep(slot int32) {
	b := &w.bodies[slot]
	b.setVelocities(geom.Vec3{}, geom.Vec3{})
	b.move, b.swing, w.reaches[slot] = geom.Vec3{}, 0, b.travel
	w.setAwake(slot, false)
	w.report(Event{Kind: Slept, A: b.Ref})
}
