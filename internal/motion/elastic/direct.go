package elastic

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// One pass over the springs hands a load on by no more than each vertex's own inertia, so a light,
// stiff rope would stretch under a heavy weight. Where it is cheap, a substep is instead solved
// whole, as backward Euler by Newton's method: all the springs, with their ties and contacts, and
// the joints and contacts of what those hold. Forces are kept as a mass times a distance, and stiffnesses as masses.
const (
	// directWork is the most products of blocks, for each vertex, that a body may need.
	directWork = 40
	// onePassLoad is the stiffness over the mass, at a vertex, up to which one pass errs by under 1%.
	onePassLoad = 0.02
	// Beyond this stiffness over the mass, rounding would swallow the mass.
	mostLoad = 1e11
)

// suitsDirect reports whether the structure is of springs alone, and thin enough: a rope, a tree or a small net.
func (s *Structure) suitsDirect() bool {
	if len(s.Cells)+len(s.Triangles) > 0 || len(s.Springs) > directWork*len(s.Rest) {
		return false
	}
	pairs := make([][2]int32, len(s.Springs))
	for i, spring := range s.Springs {
		pairs[i] = [2]int32{spring.A, spring.B}
	}
	return new(sparse).plan(len(s.Rest), pairs, directWork*len(s.Rest))
}

// Thin reports whether the body may be solved whole.
func (s *Structure) Thin() bool { return s.thin }

func (b *Body) needsDirect(dt float64) bool {
	if !b.thin || b.Method != Projected {
		return false
	}
	h := dt / float64(b.substeps(dt, false))
	for v := range b.Rest {
		if b.loadAt(int32(v), h)*b.inverseMass[v] > onePassLoad {
			return true
		}
	}
	return false
}

func (b *Body) loadAt(vertex int32, h float64) float64 {
	return float64(b.stiffnessAt[vertex]*h*h) + float64(b.dampingAt[vertex]*h)
}

// direct is the part of a group that is solved whole. It has a node for each
// vertex, and then for each proxy one for its centre and one for its turn.
type direct struct {
	bodies   []*Body
	proxies  []*Proxy
	masses   []float64   // of the vertices; 0 if pinned
	inertia  []geom.Mat3 // of the other nodes
	springs  []directSpring
	ties     []tie
	holds    []directHold
	bearings []bearing

	pairs   [][2]int32 // the springs' come first
	system  sparse
	bonds   []*bond // all that take part in the substep
	careful bool    // see iterate
	// goal and before are the vertices' offsets if nothing holds them, and a substep ago.
	goal, before []geom.Vec3
	// moves lead from the goal to the solution so far.
	moves, change []geom.Vec3
}

type directSpring struct {
	a, b                     int32
	index                    int32
	base                     geom.Vec3 // from a to b at the start of the step
	rest, stiffness, damping float64
	mobility                 float64 // of its lighter end

	lengthBefore float64
	// pull is what the last linear solve left it with. Found from the length, it would hold that solve's error times the stiffness.
	pull     float64
	lastPull float64 // in the last substep
	// These are from the present iteration.
	direction               geom.Vec3
	length, force, nextPull float64
}

// start readies the system for a step.
func (d *direct) start(g *group, h float64) {
	d.bodies, d.proxies, d.masses, d.inertia = d.bodies[:0], d.proxies[:0], d.masses[:0], d.inertia[:0]
	d.springs, d.ties, d.holds, d.bearings, d.pairs = d.springs[:0], d.ties[:0], d.holds[:0], d.bearings[:0], d.pairs[:0]
	for _, b := range g.bodies {
		if b.solvedWhole {
			d.addBody(b, h)
		}
	}
	for _, p := range g.proxies {
		p.firstRow = -1
	}
	for _, b := range d.bodies {
		for i := range b.tethers {
			d.addTie(b, &b.tethers[i], h)
		}
	}
	d.addHolds(g.holds, h)
	for i := range g.contacts[:g.rigidContacts] {
		if c := &g.contacts[i]; c.a.body.solvedWhole {
			d.addBearing(c, h)
		}
	}
	nodes := len(d.masses) + len(d.inertia)
	d.goal, d.before = resized(d.goal, len(d.masses)), resized(d.before, len(d.masses))
	d.moves, d.change = resized(d.moves, nodes), resized(d.change, nodes)
	d.system.plan(nodes, d.pairs, math.MaxInt)
}

func (d *direct) addBody(b *Body, h float64) {
	d.bodies, b.firstRow = append(d.bodies, b), int32(len(d.masses))
	for v, mass := range b.Masses {
		if b.inverseMass[v] == 0 {
			mass = 0
		}
		d.masses = append(d.masses, mass)
	}
	b.firstSpring = len(d.springs)
	for i := range b.Springs {
		spring := &b.Springs[i]
		s := directSpring{
			a: b.firstRow + spring.A, b: b.firstRow + spring.B, index: int32(i), base: b.Positions[spring.B].Sub(b.Positions[spring.A]),
			rest: spring.Length, mobility: max(b.inverseMass[spring.A], b.inverseMass[spring.B]),
		}
		if !b.damage.spring(i) {
			s.stiffness, s.damping = min(spring.Stiffness*h*h, mostLoad/s.mobility), min(spring.Damping*h, mostLoad/s.mobility)
		}
		d.springs, d.pairs = append(d.springs, s), append(d.pairs, [2]int32{s.a, s.b})
	}
}

// nodeOf returns the node of a proxy's centre. That of its turn is the next.
func (d *direct) nodeOf(p *Proxy) int32 {
	if p.firstRow < 0 {
		p.firstRow, d.proxies = int32(len(d.masses)+len(d.inertia)), append(d.proxies, p)
		d.inertia = append(d.inertia, massOf(geom.DiagonalMat3(p.InverseMass)), massOf(p.InverseInertia))
	}
	return p.firstRow
}

// solve takes a substep from where the vertices and the proxies would coast to.
func (d *direct) solve(s *scratch, now *instant) {
	if len(d.moves) == 0 {
		return
	}
	for _, b := range d.bodies {
		for v, at := range b.stack.at[:len(b.Rest)] {
			d.goal[int(b.firstRow)+v], d.before[int(b.firstRow)+v] = wide(b.lanes.points[at].offset), wide(b.lanes.before[at].offset)
		}
	}
	for i := range d.springs {
		if s := &d.springs[i]; s.damping > 0 {
			s.lengthBefore = d.before[s.b].Sub(d.before[s.a]).Add(s.base).Len()
		}
	}
	d.bonds = d.bonds[:0]
	for i := range d.ties {
		d.bonds = append(d.bonds, &d.ties[i].bond)
	}
	for i := range d.holds {
		d.holds[i].start()
		d.bonds = append(d.bonds, &d.holds[i].moves, &d.holds[i].turns)
	}
	for i := range d.bearings {
		t := &d.bearings[i]
		if t.start(s, now); t.near {
			d.bonds = append(d.bonds, &t.bond)
		}
	}
	d.iterate(now.share)
	for _, b := range d.bodies {
		for v, at := range b.stack.at[:len(b.Rest)] {
			node := int(b.firstRow) + v
			b.lanes.points[at].offset = narrow(d.goal[node].Add(d.moves[node]))
		}
	}
	d.moveProxies()
}

// linearize fills in the system, and leaves the unbalanced forces in change.
func (d *direct) linearize(share float64) {
	diagonal := d.system.diagonal
	clear(d.system.blocks)
	for node, mass := range d.masses {
		if diagonal[node], d.change[node] = scalarMat3(mass), d.moves[node].Scale(-mass); mass == 0 {
			diagonal[node] = geom.IdentityMat3()
		}
	}
	for i, inertia := range d.inertia {
		node := len(d.masses) + i
		diagonal[node], d.change[node] = inertia, inertia.MulVec(d.moves[node]).Neg()
	}
	for i := range d.springs {
		s := &d.springs[i]
		along := d.goal[s.b].Sub(d.goal[s.a]).Add(d.moves[s.b].Sub(d.moves[s.a])).Add(s.base)
		s.length = max(along.Len(), s.rest*directTolerance)
		s.direction = along.Scale(1 / s.length)
		s.force = float64(s.stiffness*(s.length-s.rest)) + float64(s.damping*(s.length-s.lengthBefore))
		// A pull resists turning. A push would help it, but counting that against it too keeps the system definite, and the solution is the same.
		across := math.Abs(s.pull) / s.length
		var block geom.Mat3
		addOuter(&block, s.direction, across-s.stiffness-s.damping, -across)
		for k, node := range [2]int32{s.a, s.b} {
			if d.masses[node] > 0 {
				to := &diagonal[node]
				to.X, to.Y, to.Z = to.X.Sub(block.X), to.Y.Sub(block.Y), to.Z.Sub(block.Z)
				d.change[node] = d.change[node].AddScaled(s.direction, s.force*float64(1-2*k))
			}
		}
		if d.masses[s.a] > 0 && d.masses[s.b] > 0 {
			d.system.add(i, block)
		}
	}
	for i := range d.ties {
		d.linearizeTie(&d.ties[i], share)
	}
	for i := range d.holds {
		if d.holds[i].pivot {
			d.linearizePivot(&d.holds[i], share)
		}
		d.linearizeBond(&d.holds[i].moves)
		d.linearizeBond(&d.holds[i].turns)
	}
	for i := range d.bearings {
		if t := &d.bearings[i]; t.near {
			d.linearizeBond(&t.bond)
		}
	}
}

// moveProxies gives the proxies their part of the solution, and the links their loads.
func (d *direct) moveProxies() {
	for i, p := range d.proxies {
		// Going by way of the momentum leaves a locked axis exactly still.
		move, turn := d.inertia[2*i].MulVec(d.moves[p.firstRow]), d.inertia[2*i+1].MulVec(d.moves[p.firstRow+1])
		p.linear.move(move.Mul(p.InverseMass))
		p.angular.move(p.InverseInertia.MulVec(turn))
		p.felt = p.felt || move != geom.Vec3{} || turn != geom.Vec3{}
	}
	for i := range d.ties {
		t := &d.ties[i]
		t.pin.Force = t.pin.Force.Add(vector(t.force))
		t.link.note(t.arm, vector(t.force))
	}
	for i := range d.bearings {
		if t := &d.bearings[i]; t.contact.link.Proxy.Dynamic {
			t.contact.link.note(t.contact.arm, t.axes.TransposeMulVec(vector(t.force)).Neg())
		}
	}
}

// recordPulls leaves the last substep's pulls where the kernels would.
func (d *direct) recordPulls() {
	for _, b := range d.bodies {
		for _, s := range d.springs[b.firstSpring:][:len(b.Springs)] {
			at, lane := b.springColors.place(int(s.index))
			b.lanes.details[at].pull[lane] = float32(s.pull)
		}
	}
}
