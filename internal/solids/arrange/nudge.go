package arrange

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Two faces that were turned together are no longer in exactly one plane, and their
// exact boolean has a skin as thin as the rounding. So one of each such pair is moved
// clear, the way that leaves no skin. The arrangement takes its topology from the
// moved faces and its positions from the unmoved ones, which turns the steps between
// them into faces without area for tidy to remove. This is a heuristic on top of the
// exact method: whatever it does, the result is closed.

// push asks for a triangle to be moved along its normal.
type push struct {
	triangle int32
	// distance is in units of the nudge, and positive outwards.
	distance float64
	// vital is set where the other way leaves a skin.
	vital bool
	plane [4]int32
}

// planNudge returns the pushes, vital ones first, or nil if none is needed. An operand's
// faces are pushed for each other only if it is alone; else within says that it has such faces.
func (r *arrangement) planNudge(pairs [][2]int32, op Operation) (pushes []push, within [2]bool) {
	gap := coplanarShare * r.reach
	needed, alone := false, len(r.operands[0].triangles) == 0 || len(r.operands[1].triangles) == 0
	var optional []push
	settled := map[[4]int32]float64{}
	for _, pair := range pairs {
		p, q := r.positionsOf(pair[0]), r.positionsOf(pair[1])
		agreement, near := nearlyCoplanar(&p, &q, gap)
		if !near || r.shareVertex(pair) {
			continue
		}
		depth := min(overlapDepth(&p, &q), overlapDepth(&q, &p))
		if depth < -gap {
			continue
		}
		needed = needed || depth > gap && !coplanar(&p, q)
		wish := pushFor(op, agreement > 0)
		first, _ := r.locate(pair[0])
		if second, _ := r.locate(pair[1]); first == second {
			if !alone {
				within[first] = within[first] || depth > gap
				continue
			}
			wish = pushFor(Union, agreement > 0)
		}
		wish.triangle, wish.plane = pair[1], r.roughPlane(&q)
		if wish.vital && depth > gap {
			pushes, settled[wish.plane] = append(pushes, wish), wish.distance
		} else {
			optional = append(optional, wish)
		}
	}
	if !needed {
		return nil, [2]bool{}
	}
	for _, wish := range optional {
		// A flat face must move as one, or it would tilt through the other.
		wish.distance, wish.vital = cmp.Or(settled[wish.plane], wish.distance), false
		settled[wish.plane] = wish.distance
		pushes = append(pushes, wish)
	}
	return pushes, within
}

// pushFor says where the later of two faces goes. Where either way would do, it goes
// a shorter way, and so that the earlier face stays in the result.
func pushFor(op Operation, sameWay bool) push {
	switch {
	case op == Union && !sameWay, op == Difference && sameWay:
		return push{distance: 1, vital: true}
	case op == Intersection && !sameWay:
		return push{distance: -1, vital: true}
	case op == Intersection:
		return push{distance: 0.25}
	}
	return push{distance: -0.25}
}

// roughPlane is nearly always the same for triangles that are coplanar but for rounding.
func (r *arrangement) roughPlane(p *[3]geom.Vec3) [4]int32 {
	const steps = 9973.1
	normal := normalOf(p).Unit().Scale(steps)
	round := func(x float64) int32 { return int32(math.Round(x)) }
	return [4]int32{round(normal.X), round(normal.Y), round(normal.Z), round(normal.Dot(p[0]) / r.reach)}
}

func (r *arrangement) shareVertex(pair [2]int32) bool {
	side, t := r.locate(pair[0])
	other, u := r.locate(pair[1])
	triangles := r.operands[side].triangles
	return side == other && slices.ContainsFunc(triangles[t][:], func(v int32) bool { return slices.Contains(triangles[u][:], v) })
}

// nearlyCoplanar reports whether one triangle is within gap of the other's plane. The
// sign of the agreement says whether they face the same way.
func nearlyCoplanar(p, q *[3]geom.Vec3, gap float64) (agreement float64, near bool) {
	m, n := normalOf(p), normalOf(q)
	if agreement = m.Dot(n); agreement*agreement <= 0.999999*m.LenSq()*n.LenSq() {
		return 0, false
	}
	holds := func(p, q *[3]geom.Vec3) bool {
		plane := newPlaneFilter(p, gap)
		return plane.side(&q[0]) == 0 && plane.side(&q[1]) == 0 && plane.side(&q[2]) == 0
	}
	return agreement, holds(p, q) || holds(q, p)
}

// overlapDepth is the least that q reaches inside an edge of p.
func overlapDepth(p, q *[3]geom.Vec3) float64 {
	normal, depth := normalOf(p), math.Inf(1)
	for k, from := range p {
		inward := normal.Cross(p[following[k]].Sub(from)).Unit()
		depth = min(depth, max(inward.Dot(q[0].Sub(from)), inward.Dot(q[1].Sub(from)), inward.Dot(q[2].Sub(from))))
	}
	return depth
}

// demand asks a vertex to move at least some way along a direction.
type demand struct {
	direction geom.Vec3
	distance  float64
	vital     bool
}

// leastMove returns a short move that meets the demands, or the vital ones at least.
func leastMove(demands []demand) (move geom.Vec3) {
	const (
		leastFreedom = 0.02 // a direction this near to the settled ones would need a long move
		mostPasses   = 200
	)
	// Up to three are met exactly, which keeps flat faces flat.
	var buffer [3]geom.Vec3
	settled := buffer[:0]
	for _, d := range demands {
		free := d.direction
		for _, direction := range settled {
			free = free.AddScaled(direction, -direction.Dot(free))
		}
		if length := free.Len(); length > leastFreedom && len(settled) < 3 {
			settled = append(settled, free.Unit())
			move = move.AddScaled(free.Unit(), (d.distance-d.direction.Dot(move))/length)
		}
	}
	for pass, met := 0, false; !met && pass < mostPasses; pass++ {
		met = true
		for _, d := range demands {
			if along := d.direction.Dot(move); along < d.distance/4 && (d.vital || pass < mostPasses/2) {
				move, met = move.AddScaled(d.direction, 1.5*(d.distance-along)), false
			}
		}
	}
	return move
}

func (r *arrangement) applyPushes(side int, pushes []push) *Operand {
	o := r.operands[side]
	demands := map[int32][]demand{}
	for _, wish := range pushes {
		owner, t := r.locate(wish.triangle)
		if owner != side {
			continue
		}
		p := o.corners(t)
		normal := normalOf(&p).Unit()
		d := demand{normal.Scale(math.Copysign(1, wish.distance)), math.Abs(wish.distance), wish.vital}
		for _, v := range o.triangles[t] {
			if !slices.ContainsFunc(demands[v], func(other demand) bool { return math.Abs(other.direction.Dot(normal)) > 1-1e-9 }) {
				demands[v] = append(demands[v], d)
			}
		}
	}
	if len(demands) == 0 {
		return o
	}
	vertices, shells := slices.Clone(o.vertices), o.shells()
	for v, list := range demands {
		// Each shell goes its own distance, so that three in one plane all part.
		own := float64(uint16((2*shells[v]+int32(side))*40503)) / (1 << 16)
		vertices[v] = vertices[v].AddScaled(leastMove(list), nudgeShare*r.reach*(1+float64(own)))
	}
	return o.moved(r.ctx, vertices)
}

// restore puts every point where the unmoved operands have it.
func (r *arrangement) restore(a, b *Operand) {
	r.operands = [2]*Operand{a, b}
	copy(r.positions[copy(r.positions, a.vertices):], b.vertices)
	// A point that would go farther than this is on lines that no longer cross.
	limit := 0x1p12 * nudgeShare * r.reach
	for i := range r.recipes {
		recipe, position := &r.recipes[i], &r.positions[int(r.inputs)+i]
		p, q := r.positions[recipe.from[0]], r.positions[recipe.from[1]]
		var again geom.Vec3
		if recipe.kind == piercing {
			again, _ = pierce(r.positions, &recipe.from)
		} else {
			v := recipe.view
			origin := v.project(&r.positions[recipe.from[2]])
			line := v.project(&r.positions[recipe.from[3]]).Sub(origin)
			first, second := line.Cross(v.project(&p).Sub(origin)), line.Cross(v.project(&q).Sub(origin))
			again = p.Lerp(q, first/(first-second))
		}
		switch along := q.Sub(p); {
		case again.Dist(*position) <= limit:
			*position = again
		case along.LenSq() > 0:
			*position = p.AddScaled(along, min(1, max(0, position.Sub(p).Dot(along)/along.LenSq())))
		default:
			*position = p
		}
	}
}
