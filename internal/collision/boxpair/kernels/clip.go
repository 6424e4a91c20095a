package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// Contact is up to four points that share a normal, in world axes.
type Contact struct {
	Points [4]Point
	Gaps   [4]gen.Value `doc:"now; NoGap for the points, at the end, that are not in use"`
	Normal gen.Vec3     `doc:"from A to B"`
	Closed gen.Value    `doc:"how much of the gaps has closed by the time that the points are for"`
	Offset gen.Vec3     `doc:"from A's centre of mass to B's, at that time"`
	_      gen.Value
}

// Point is a place of contact.
type Point struct {
	Arm gen.Vec3 `doc:"from B's centre of mass"`
	_   gen.Value
}

// Tolerances, relative to the radius of the smaller box.
const (
	// level is the difference of gap that counts as none.
	level = 3e-4
	// merge is the distance under which two points are one.
	merge = 1.2e-3
)

// steepest is the slope from the nearest point beyond which another is not worth its row.
const steepest = 0.5

// clip looks along the axis of greatest separation at the face that each box turns to the other. The points are corners of the
// region where the two overlap, which serves for a face, an edge or a corner of either box alike.
func clip(k *gen.Kernel) {
	l, out := gen.Batches[pairLanes](k, "pairs"), gen.Consecutive[Contact](k, "contacts")
	k.PairAll()
	p := declareTables(k).gather(l)
	moved, size := p.move.Scale(l.time), p.a.radius.Min(p.b.radius)
	between := p.between.Add(moved)
	normal, gap := p.findNormal(between, size.Mul(gen.Const(level)))
	window := faceOf(&p.a, normal)
	subject := window.see(faceOf(&p.b, normal.Neg()), between, normal)

	corners := subject.overlap(window.half, size.Mul(gen.Const(level)))
	chosen := choose(corners, p.Margin.Add(p.motion), size.Mul(gen.Const(merge)))
	// Boxes that are apart and slow, with no overlap to be seen, pass each other. Any others need a point.
	stray := chosen[0].gap.GreaterEq(far).And(gap.LessEq(zero).Or(p.isFast()))
	k.If(stray, func() { chosen[0] = gen.Select(stray, corner{subject.nearestTo(window.half), gap}, chosen[0]) }, &chosen[0])
	// What will strike first may not be over the window yet.
	chosen[0].gap = gen.Select(p.isFast().And(chosen[0].gap.Greater(gap.Add(size.Mul(gen.Const(2*level))))), gap, chosen[0].gap)

	c := Contact{Normal: normal, Closed: normal.Dot(moved).Neg(), Offset: p.Offset.Add(moved)}
	origin := p.a.center.Sub(c.Offset).Add(window.middle)
	for i, point := range chosen {
		used := point.gap.Less(far)
		onA := origin.AddScaled(window.along[0], point.at[0]).AddScaled(window.along[1], point.at[1])
		c.Points[i].Arm, c.Gaps[i] = onA.AddScaled(normal, point.gap.Mul(p.TowardsB)).Where(used), gen.Select(used, point.gap.Add(c.Closed), far)
	}
	out.Store(c)
}

// findNormal prefers a face of A to one of B, and either to an edge, so that rounding does not choose.
func (p *pair) findNormal(between gen.Vec3, tolerance gen.Value) (normal gen.Vec3, gap gen.Value) {
	seen, best := p.seen(between), local{one, zero, zero}
	gap = far.Neg()
	try := func(handicap gen.Value) func(axis) {
		return func(a axis) {
			own := a.dot(seen).Abs().Sub(a.radius).Sub(handicap)
			best, gap = gen.Select(own.Greater(gap), a.along, best), own.Max(gap)
		}
	}
	p.facesOfA(try(zero))
	p.facesOfB(try(tolerance.Mul(gen.Const(0.1))))
	p.edges(try(tolerance))
	normal = p.a.sides[0].along.Scale(best[0]).AddScaled(p.a.sides[1].along, best[1]).AddScaled(p.a.sides[2].along, best[2])
	return gen.Select(normal.Dot(between).Less(zero), normal.Neg(), normal), gap
}

// face is one of a box's, about the box's middle.
type face struct {
	outward, middle gen.Vec3
	along           [2]gen.Vec3
	half            flat
}

// flat is a vector in the plane of a face.
type flat [2]gen.Value

func (a flat) sub(b flat) flat        { return flat{a[0].Sub(b[0]), a[1].Sub(b[1])} }
func (a flat) scale(s gen.Value) flat { return flat{a[0].Mul(s), a[1].Mul(s)} }
func (a flat) add(b flat) flat        { return flat{a[0].Add(b[0]), a[1].Add(b[1])} }
func (a flat) dot(b flat) gen.Value   { return a[0].Mul(b[0]).Add(a[1].Mul(b[1])) }
func (a flat) cross(b flat) gen.Value { return a[0].Mul(b[1]).Sub(a[1].Mul(b[0])) }
func (a flat) within(half flat) flat {
	return flat{a[0].Clamp(half[0].Neg(), half[0]), a[1].Clamp(half[1].Neg(), half[1])}
}

func faceOf(b *box, towards gen.Vec3) face {
	var facing [3]gen.Value
	for i, s := range b.sides {
		facing[i] = s.along.Dot(towards).Abs()
	}
	first, second := facing[0].GreaterEq(facing[1].Max(facing[2])), facing[1].GreaterEq(facing[2])
	pick := func(i int) side {
		return gen.Select(first, b.sides[i], gen.Select(second, b.sides[(i+1)%3], b.sides[(i+2)%3]))
	}
	up, u, v := pick(0), pick(1), pick(2)
	outward := gen.Select(up.along.Dot(towards).Less(zero), up.along.Neg(), up.along)
	return face{outward, outward.Scale(up.half), [2]gen.Vec3{u.along, v.along}, flat{u.half, v.half}}
}

// A corner is a place on the window's face, with the gap there, which is far if it does not count.
type corner struct {
	at  flat
	gap gen.Value
}

// shadow is a face as it falls on the plane of another.
type shadow struct {
	middle corner
	along  [2]corner // of a unit along each side
	half   flat
	// across gives, by a dot product, the distance along each side that leads to a place.
	across [2]flat
}

func (f *face) see(other face, between, normal gen.Vec3) *shadow {
	perFacing := one.Div(normal.Dot(f.outward))
	cast := func(v gen.Vec3) corner {
		gap := v.Dot(f.outward).Mul(perFacing)
		v = v.SubScaled(normal, gap)
		return corner{flat{v.Dot(f.along[0]), v.Dot(f.along[1])}, gap}
	}
	s := &shadow{middle: cast(between.Add(other.middle).Sub(f.middle)), along: [2]corner{cast(other.along[0]), cast(other.along[1])}, half: other.half}
	u, v := s.along[0].at, s.along[1].at
	perArea := one.Div(u.cross(v))
	s.across = [2]flat{flat{v[1], v[0].Neg()}.scale(perArea), flat{u[1].Neg(), u[0]}.scale(perArea)}
	return s
}

func (c corner) moved(along corner, by gen.Value) corner {
	return corner{c.at.add(along.at.scale(by)), c.gap.Add(along.gap.Mul(by))}
}

func (c corner) where(counts gen.Mask) corner { return corner{c.at, gen.Select(counts, c.gap, far)} }

// overlap returns every corner that the shadow may have in common with a rectangle: where each of its
// sides enters and leaves that, and the rectangle's own.
func (s *shadow) overlap(window flat, tolerance gen.Value) (corners []corner) {
	for i, along := range s.along {
		var perStep flat
		for axis, step := range along.at {
			perStep[axis] = one.Div(gen.Select(step.Abs().Less(gen.Const(1e-12)), gen.Const(1e-12), step))
		}
		for _, aside := range [2]gen.Value{s.half[1-i], s.half[1-i].Neg()} {
			middle, low, high := s.middle.moved(s.along[1-i], aside), s.half[i].Neg(), s.half[i]
			for axis, at := range middle.at {
				centre, spread := at.Neg().Mul(perStep[axis]), window[axis].Add(tolerance).Mul(perStep[axis].Abs())
				low, high = centre.Sub(spread).Max(low), centre.Add(spread).Min(high)
			}
			middle = middle.where(low.LessEq(high))
			low, high = low.Min(s.half[i]), high.Max(s.half[i].Neg())
			corners = append(corners, middle.moved(along, low), middle.moved(along, high))
		}
	}
	for _, x := range [2]gen.Value{window[0], window[0].Neg()} {
		for _, y := range [2]gen.Value{window[1], window[1].Neg()} {
			own := s.locate(flat{x, y})
			inside := own[0].Abs().LessEq(s.half[0]).And(own[1].Abs().LessEq(s.half[1]))
			corners = append(corners, corner{flat{x, y}, s.gapAt(own)}.where(inside))
		}
	}
	return corners
}

// locate returns a place in the terms of the shadow's own sides.
func (s *shadow) locate(at flat) flat {
	from := at.sub(s.middle.at)
	return flat{s.across[0].dot(from), s.across[1].dot(from)}
}

func (s *shadow) gapAt(own flat) gen.Value {
	return s.middle.gap.Add(own.dot(flat{s.along[0].gap, s.along[1].gap}))
}

// nearestTo returns about the place in a rectangle that is nearest to the shadow.
func (s *shadow) nearestTo(window flat) flat {
	own := s.locate(s.middle.at.within(window)).within(s.half)
	return s.middle.moved(s.along[0], own[0]).moved(s.along[1], own[1]).at.within(window)
}

// choose keeps the deepest corner, the one farthest from that, and on each side of their line the one farthest from it.
func choose(corners []corner, margin, near gen.Value) [4]corner {
	// A slight lean breaks ties, so that rounding does not pick other corners at each step.
	lean := flat{gen.Const(0.8763 * level), gen.Const(0.4818 * level)}
	none := corner{flat{zero, zero}, far}
	keep := func(best *corner, score *gen.Value, c corner, own gen.Value) {
		*best, *score = gen.Select(own.Greater(*score), c, *best), own.Max(*score)
	}
	first, score := none, far.Neg()
	for _, c := range corners {
		keep(&first, &score, c, c.at.dot(lean).Sub(c.gap))
	}
	first = first.where(first.gap.LessEq(margin))

	second, counts := none, make([]gen.Mask, len(corners))
	score = near.Mul(near)
	for i, c := range corners {
		from, rise := c.at.sub(first.at), c.gap.Sub(first.gap)
		squared := from.dot(from)
		counts[i] = c.gap.LessEq(margin).And(rise.Mul(rise).LessEq(squared.Mul(gen.Const(steepest * steepest))))
		keep(&second, &score, c, squared.Where(counts[i]))
	}

	line, left, right := second.at.sub(first.at), none, none
	leftScore := gen.Select(second.gap.Less(far), score.Sqrt().Mul(near), far)
	rightScore := leftScore
	for i, c := range corners {
		area := line.cross(c.at.sub(first.at)).Where(counts[i])
		keep(&left, &leftScore, c, area)
		keep(&right, &rightScore, c, area.Neg())
	}
	hasLeft := left.gap.Less(far)
	return [4]corner{first, second, gen.Select(hasLeft, left, right), right.where(hasLeft)}
}
