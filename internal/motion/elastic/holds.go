package elastic

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// A Hold is a joint or a contact between rigid bodies, which goes on acting while they are pushed off
// their paths. The paths keep it already, so its grips act only on what is added to them.
type Hold struct {
	// Proxies has nil for a side that cannot be moved. The grips' forces are on the second.
	Proxies [2]*Proxy
	// Points are where it is on each side as the rigid step ends.
	Points [2]geom.Vec3
	// Axes has a direction in each row. Moves act along them, and Turns about them.
	Axes         geom.Mat3
	Moves, Turns [3]Grip
}

// A rigid grip is this many times as stiff as the heaviest body that is held.
const holdStiffness = 1e5

type directHold struct {
	moves, turns bond
	proxies      [2]*Proxy // in the order of the bonds' nodes
	*Hold
	// A pivot holds two points together, which are at these places of their proxies. It began the step this far apart.
	pivot   bool
	local   [2]geom.Vec3
	opening geom.Vec3
	arms    [2]geom.Vec3
}

func (d *direct) addHolds(holds []*Hold, h float64) {
	var mass, inertia float64
	for _, hold := range holds {
		for _, p := range hold.Proxies {
			if p != nil {
				mass, inertia = max(mass, p.Mass), max(inertia, p.Mass*p.Form.OuterRadius*p.Form.OuterRadius)
			}
		}
	}
	for _, hold := range holds {
		j := directHold{Hold: hold, pivot: !slices.Contains(hold.Proxies[:], nil) && !slices.ContainsFunc(hold.Moves[:], func(g Grip) bool { return !math.IsInf(g.Stiffness, 1) })}
		for side, p := range hold.Proxies {
			if p != nil {
				node, axes := d.nodeOf(p), hold.Axes.Scale(float64(2*side-1))
				j.proxies[j.turns.count], j.local[side] = p, p.End.ApplyInverse(hold.Points[side])
				j.moves.add(node, axes)
				j.moves.add(node+1, axes.Mul(leverOf(hold.Points[side].Sub(p.center.Add(p.shift)))))
				j.turns.add(node+1, axes)
			}
		}
		for i := range j.moves.grips {
			j.moves.grips[i], j.turns.grips[i] = hold.Moves[i].forSubstep(h, holdStiffness*mass), hold.Turns[i].forSubstep(h, holdStiffness*inertia)
		}
		if j.pivot {
			j.opening = hold.Proxies[1].Start.Apply(j.local[1]).Sub(hold.Proxies[0].Start.Apply(j.local[0]))
		}
		d.declare(&j.moves)
		d.declare(&j.turns)
		d.holds = append(d.holds, j)
	}
}

func (g Grip) forSubstep(h, stiffest float64) Grip {
	return Grip{math.Min(g.Stiffness*h*h, stiffest), math.Min(g.Damping*h, stiffest), g.Least * h * h, g.Most * h * h, g.Gap}
}

// linearizePivot measures a pivot as it truly is. The rigid solver lets one give under a light body, and
// to keep that would drag a heavy one after it. What it began the step with is closed smoothly.
func (d *direct) linearizePivot(j *directHold, share float64) {
	a, b := j.Proxies[0], j.Proxies[1]
	apart := b.center.Sub(a.center).Add(b.linear.offset).Sub(a.linear.offset).AddScaled(j.opening, -(1-share)*(1-share)*(1+float64(2*share)))
	for side, p := range j.Proxies {
		sign, turn := float64(2*side-1), j.turns.nodes[side]
		j.arms[side] = p.armAt(j.local[side], share, p.angular.offset.Add(d.moves[turn]))
		j.moves.gradients[2*side+1] = j.Axes.Mul(leverOf(j.arms[side].Scale(sign)))
		apart = apart.AddScaled(j.arms[side].Sub(d.moves[turn].Cross(j.arms[side])), sign)
		d.resistTurning(turn, j.arms[side], &j.moves)
	}
	j.moves.gap = components(j.Axes.MulVec(apart))
}

// start measures how far the proxies have left their paths, and do in this substep.
func (j *directHold) start() {
	var gap, slip, angle, spin geom.Vec3
	for i, p := range j.proxies[:j.turns.count] {
		move, stride := p.linear.deviation()
		turn, turning := p.angular.deviation()
		axes, lever := &j.turns.gradients[i], &j.moves.gradients[2*i+1]
		gap, slip = gap.Add(axes.MulVec(move)).Add(lever.MulVec(turn)), slip.Add(axes.MulVec(stride)).Add(lever.MulVec(turning))
		angle, spin = angle.Add(axes.MulVec(turn)), spin.Add(axes.MulVec(turning))
	}
	j.moves.gap, j.moves.slip, j.turns.gap, j.turns.slip = components(gap), components(slip), components(angle), components(spin)
}
