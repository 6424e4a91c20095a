package elastic

import "github.com/scree3d/scree/geom"

// Ties and contacts are this many times as stiff as what they hold.
const bondStiffness = 1e3

// A tie is a tether within a direct solve. Its nodes are the vertex, the proxy's centre and its turn.
type tie struct {
	bond
	*tether
	base geom.Vec3 // from the centre to the vertex at the start of the step
	arm  geom.Vec3
}

func (d *direct) addTie(b *Body, held *tether, h float64) {
	p, vertex := held.link.Proxy, held.pin.Vertex
	mobility := b.inverseMass[vertex] + p.mostMobility(held.pin.Point.Sub(p.Center))
	grip := rigidGrip(min(bondStiffness*(b.loadAt(vertex, h)+b.Masses[vertex]), 10*mostLoad/mobility))
	t := tie{bond: bond{grips: [3]Grip{grip, grip, grip}}, tether: held, base: b.Positions[vertex].Sub(p.center)}
	t.add(b.firstRow+vertex, scalarMat3(-1))
	t.add(d.nodeOf(p), geom.IdentityMat3())
	t.add(d.nodeOf(p)+1, geom.Mat3{})
	d.declare(&t.bond)
	d.ties = append(d.ties, t)
}

// mostMobility bounds how far a unit push, any way, moves the end of an arm.
func (p *Proxy) mostMobility(arm geom.Vec3) float64 {
	return p.InverseMass.MaxComponent() + float64(p.InverseInertia.Trace()*arm.LenSq())
}

func (d *direct) linearizeTie(t *tie, share float64) {
	p, turn := t.link.Proxy, t.nodes[2]
	t.arm = p.armAt(t.pin.Point, share, p.angular.offset.Add(d.moves[turn]))
	t.gradients[2] = leverOf(t.arm)
	// The arm has the turn so far in it already.
	t.gap = components(t.arm.Sub(t.base).Add(p.linear.offset.Sub(d.goal[t.nodes[0]])).Sub(d.moves[turn].Cross(t.arm)))
	d.linearizeBond(&t.bond)
	d.resistTurning(turn, t.arm, &t.bond)
}

// resistTurning adds that a bond's pull, like a spring's, resists the turning of its arm.
func (d *direct) resistTurning(node int32, arm geom.Vec3, b *bond) {
	resistance := float64(vector(b.force).Len() * arm.Len())
	addOuter(&d.system.diagonal[node], arm.Unit(), -resistance, resistance)
}

// note adds a push, which has moved the proxy already, to the link's load.
func (l *Link) note(arm, moment geom.Vec3) {
	l.moment, l.angularMoment = l.moment.Add(moment), l.angularMoment.Add(arm.Cross(moment))
}
