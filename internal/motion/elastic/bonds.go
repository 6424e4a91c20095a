package elastic

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// A Grip is a spring and a damper along one direction, whose force lies from Least to Most.
type Grip struct {
	Stiffness, Damping, Least, Most float64
	// Gap is how far past its rest the spring is already.
	Gap float64
}

// A bond has three grips in a direct solve. What they measure is linear in the moves of up to four nodes.
type bond struct {
	count     int
	nodes     [4]int32
	gradients [4]geom.Mat3 // with a row for each grip
	firstPair int

	grips [3]Grip
	// limits has -1 or 1 for a grip whose force is at its least or its most.
	limits [3]int8
	// gap and slip, its change in this substep, are what they measure if no node moves.
	gap, slip [3]float64
	// wanted is what their forces would be with no limits, and force what they are.
	wanted, force [3]float64
	lastForce     [3]float64 // in the last substep
	moved         [3]float64 // by the change in hand
}

func rigidGrip(stiffness float64) Grip {
	return Grip{Stiffness: stiffness, Least: math.Inf(-1), Most: math.Inf(1)}
}

func components(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
func vector(v [3]float64) geom.Vec3     { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }

func (b *bond) add(node int32, gradient geom.Mat3) {
	b.nodes[b.count], b.gradients[b.count] = node, gradient
	b.count++
}

// leverOf returns the matrix that takes a turn to how far it moves the end of an arm.
func leverOf(arm geom.Vec3) geom.Mat3 {
	return geom.Mat3{X: geom.Vec3{Y: arm.Z, Z: -arm.Y}, Y: geom.Vec3{X: -arm.Z, Z: arm.X}, Z: geom.Vec3{X: arm.Y, Y: -arm.X}}
}

// declare makes room for a bond in the system. A grip with a gap starts at the limit to which that drives it.
func (d *direct) declare(b *bond) {
	for i, g := range &b.grips {
		if g.Gap != 0 {
			b.limits[i] = -int8(math.Copysign(1, g.Gap))
		}
	}
	b.firstPair = len(d.pairs)
	for i, node := range b.nodes[:b.count] {
		for _, earlier := range b.nodes[:i] {
			d.pairs = append(d.pairs, [2]int32{earlier, node})
		}
	}
}

func (b *bond) measure(moves []geom.Vec3) [3]float64 {
	var sum geom.Vec3
	for i, node := range b.nodes[:b.count] {
		g, move := &b.gradients[i], moves[node]
		sum = sum.Add(geom.Vec3{X: g.X.Dot(move), Y: g.Y.Dot(move), Z: g.Z.Dot(move)})
	}
	return components(sum)
}

func (d *direct) linearizeBond(b *bond) {
	var stiffness, force [3]float64
	moved := b.measure(d.moves)
	for i, g := range &b.grips {
		b.wanted[i] = -float64(g.Stiffness*(g.Gap+b.gap[i]+moved[i])) - float64(g.Damping*(b.slip[i]+moved[i]))
		if d.careful {
			b.limits[i] = g.limitAt(b.wanted[i])
		}
		if force[i] = b.assumed(i, b.wanted[i]); b.limits[i] == 0 && g.Least != g.Most {
			stiffness[i] = g.Stiffness + g.Damping
		}
	}
	if stiffness == [3]float64{} && force == [3]float64{} {
		return
	}
	pair := b.firstPair
	for i, node := range b.nodes[:b.count] {
		g := &b.gradients[i]
		scaled := geom.Mat3{X: g.X.Scale(-stiffness[0]), Y: g.Y.Scale(-stiffness[1]), Z: g.Z.Scale(-stiffness[2])}
		d.change[node] = d.change[node].AddScaled(g.X, force[0]).AddScaled(g.Y, force[1]).AddScaled(g.Z, force[2])
		subtractProduct(&d.system.diagonal[node], g, &scaled)
		for k := range i {
			var block geom.Mat3
			subtractProduct(&block, &b.gradients[k], &scaled)
			d.system.add(pair, block)
			pair++
		}
	}
}

// aim notes how a change would alter the forces.
func (b *bond) aim(change []geom.Vec3) { b.moved = b.measure(change) }

func (b *bond) wantedAt(i int, share float64) float64 {
	return b.wanted[i] - float64((b.grips[i].Stiffness+b.grips[i].Damping)*b.moved[i]*share)
}

// assumed returns the force that the linear solve took a grip to have, if it wanted so much.
func (b *bond) assumed(i int, wanted float64) float64 {
	switch g := &b.grips[i]; {
	case b.limits[i] < 0 || g.Least == g.Most:
		return g.Least
	case b.limits[i] > 0:
		return g.Most
	}
	return wanted
}

// surprise returns how much steeper the energy is, a share of the way along the change, than the linear solve took it to be.
func (b *bond) surprise(share float64) (slope float64) {
	for i := range b.grips {
		wanted := b.wantedAt(i, share)
		slope += float64(b.moved[i] * (b.assumed(i, wanted) - min(max(wanted, b.grips[i].Least), b.grips[i].Most)))
	}
	return slope
}

func (g *Grip) limitAt(wanted float64) int8 {
	switch {
	case g.Least == g.Most:
		return 0
	case wanted < g.Least:
		return -1
	case wanted > g.Most:
		return 1
	}
	return 0
}

// update finds the forces after a share of the change, and reports whether every grip was right about being at
// a limit. One goes from limit to limit only by way of holding, or it could swing between them for ever.
func (b *bond) update(share float64) (settled bool) {
	settled = true
	for i := range b.grips {
		g, wanted := &b.grips[i], b.wantedAt(i, share)
		limit := g.limitAt(wanted)
		if limit*b.limits[i] < 0 {
			limit = 0
		}
		settled = settled && (limit == b.limits[i] || g.Least == g.Most)
		b.force[i], b.limits[i] = min(max(wanted, g.Least), g.Most), limit
	}
	return settled
}
