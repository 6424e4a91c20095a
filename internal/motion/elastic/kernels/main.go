// Command kernels generates the vector kernels of package elastic.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

type point struct {
	offset      gen.Vec3 `doc:"from the position at the start of the step"`
	inverseMass gen.Value
}

type pointBatch struct {
	offset      gen.Vec3
	inverseMass gen.Value
}

type anchorBatch struct{ high, low gen.Vec3 }

type rowPair struct{ a, b gen.Int }

// One spring is a long chain of steps that each wait for the last. Taking this many batches side by side hides that.
const abreast, looseAbreast = 4, 2

type anchor struct {
	high        gen.Vec3 `doc:"the position at the start of the step is high + low"`
	inverseMass gen.Value
	low         gen.Vec3
	_           gen.Value
}

type springEnds struct{ a, b gen.Offset }

type springBatch struct {
	base   gen.Vec3  `doc:"from a to b at the start of the step"`
	length gen.Value `doc:"at rest, or at the start if only rounding tells them apart"`
	share  gen.Value `doc:"the pull for each metre of stretch"`
}

type springRest struct{ length gen.Value }

type springDetail struct {
	stiffness, damping gen.Value
	dampingShare       gen.Value `doc:"the pull for each metre that it lengthens in a substep"`
	pull               gen.Value `doc:"the last tension, times the square of the substep"`
}

type cellBatch struct {
	corners     [4]gen.Offset
	edges       [3]gen.Vec3 `doc:"from the first corner at the start of the step"`
	determinant gen.Value   `doc:"six times the signed volume at rest"`
	stiffness   gen.Value   `doc:"of the determinant"`
	pull        gen.Value
}

type planeBatch struct {
	normal   gen.Vec3
	gap      gen.Value
	rise     gen.Value `doc:"how far the plane advances in a substep"`
	slide    gen.Vec3  `doc:"how far its surface moves in a substep"`
	friction gen.Value
	row      gen.Int
	_        [7]int32
}

type substep struct {
	duration gen.Value
	number   gen.Value `doc:"from 1"`
	keep     gen.Value `doc:"the share of the velocity that drag leaves"`
	yielding gen.Value `doc:"1 for the position-based solver, and 0 for the explicit"`
}

const (
	// A strain this small is rounding. Ignoring it leaves a body at rest exactly still.
	lengthNoise = 3e-7
	volumeNoise = 2e-6
	// Smaller offsets and squares count as zero, so that nothing becomes subnormal.
	tinyOffset = 1e-15
	tinySquare = 1e-30
)

func main() {
	p := gen.NewPackage("elastic")
	p.Kernel("coast", "moves now on by its last stride and a kick, and sets before to where it was.", coast)
	p.Kernel("restack", "copies the points to rows of eight.", restack)
	p.Kernel("stackAnchors", "copies anchors to rows of eight.", stackAnchors)
	p.Kernel("shareSprings", "finds how hard springs pull, for the masses at their ends and the length of a substep.", shareSprings)
	p.Kernel("prepareSprings", "measures springs at the start of a step.", prepareSprings)
	p.Kernel("prepareStackedSprings", "is prepareSprings for batches that each join two rows.", prepareStackedSprings)
	p.Kernel("projectSprings", "solves each spring, without its dashpot.", projectSprings)
	p.Kernel("projectDampedSprings", "solves each spring with its dashpot, and records its pull.", projectDampedSprings)
	p.Kernel("unstack", "copies rows of eight to the points.", unstack)
	p.Kernel("projectStackedSprings", "is projectSprings for batches that each join two rows.", projectStackedSprings)
	p.Kernel("projectStackedDampedSprings", "is projectDampedSprings for such batches.", projectStackedDampedSprings)
	p.Kernel("pullSprings", "applies the force that each spring had when the substep began.", pullSprings)
	p.Kernel("pullStackedSprings", "is pullSprings for batches that each join two rows.", pullStackedSprings)
	p.Kernel("prepareCells", "readies tetrahedra for a step.", prepareCells)
	p.Kernel("projectCells", "solves each tetrahedron's volume.", solveCells(true))
	p.Kernel("pullCells", "applies the force that each tetrahedron had when the substep began.", solveCells(false))
	p.Kernel("projectPlanes", "keeps rows in front of planes, with friction.", projectPlanes)
	p.Write("kernels")
}

func coast(k *gen.Kernel) {
	now, before := gen.Batches[pointBatch](k, "now"), gen.Batches[gen.Vec3](k, "before")
	kick, s := gen.Batches[gen.Vec3](k, "kicks"), gen.Scalars[substep](k, "s")
	was := now.offset
	gen.Store(&now.offset, was.Add(was.Sub(*before).Scale(s.keep).Add(*kick).Flush(tinyOffset)))
	gen.Store(before, was)
}

func restack(k *gen.Kernel) {
	now := gen.Batches[pointBatch](k, "now")
	gen.Store(&now.offset, gen.Consecutive[point](k, "points").Load().offset)
}

func unstack(k *gen.Kernel) {
	now := gen.Batches[pointBatch](k, "now")
	gen.Consecutive[point](k, "points").Store(point(*now))
}

func (a anchor) to(b anchor) gen.Vec3 { return b.high.Sub(a.high).Add(b.low.Sub(a.low)) }

func stackAnchors(k *gen.Kernel) {
	row, a := gen.Batches[anchorBatch](k, "rows"), gen.Consecutive[anchor](k, "anchors").Load()
	gen.Store(row, anchorBatch{a.high, a.low})
}

func (a *anchorBatch) anchor() anchor { return anchor{high: a.high, low: a.low} }

func shareSprings(k *gen.Kernel) {
	spring, detail, ends := gen.Batches[springBatch](k, "springs"), gen.Batches[springDetail](k, "details"), gen.Batches[springEnds](k, "ends")
	anchors, s := gen.Table[anchor](k, "anchors"), gen.Scalars[substep](k, "s")
	mobility := anchors.Gather(ends.a.Index()).inverseMass.Add(anchors.Gather(ends.b.Index()).inverseMass)
	elastic, viscous := detail.stiffness.Mul(s.duration.Mul(s.duration)), detail.damping.Mul(s.duration)
	one := gen.Const(1)
	yield := one.Div(one.Add(elastic.Add(viscous).Mul(mobility).Mul(s.yielding)))
	gen.Store(&spring.share, elastic.Mul(yield))
	gen.Store(&detail.dampingShare, viscous.Mul(yield))
}

func prepareSprings(k *gen.Kernel) {
	spring, rest, ends := gen.Batches[springBatch](k, "springs"), gen.Batches[springRest](k, "rests"), gen.Batches[springEnds](k, "ends")
	anchors := gen.Table[anchor](k, "anchors")
	spring.prepare(rest.length, anchors.Gather(ends.a.Index()), anchors.Gather(ends.b.Index()))
}

func prepareStackedSprings(k *gen.Kernel) {
	spring, rest, pair := gen.Batches[springBatch](k, "springs"), gen.Batches[springRest](k, "rests"), gen.Batches[rowPair](k, "pairs")
	anchors := gen.Picked[anchorBatch](k, "anchors")
	spring.prepare(rest.length, anchors.At(pair.a).anchor(), anchors.At(pair.b).anchor())
}

func (s *springBatch) prepare(restLength gen.Value, a, b anchor) {
	base := a.to(b)
	length := base.Dot(base).Max(gen.Const(tinySquare)).Sqrt()
	gen.Store(&s.base, base)
	atRest := length.Sub(restLength).Abs().Less(restLength.Mul(gen.Const(lengthNoise)))
	gen.Store(&s.length, gen.Select(atRest, length, restLength))
}

func beyondNoise(x, scale gen.Value, noise float32) gen.Value {
	return x.Unless(x.Abs().Less(scale.Mul(gen.Const(noise))))
}

// span returns the vector from a to b, and its length.
func (s *springBatch) span(a, b point) (along gen.Vec3, length gen.Value) {
	along = b.offset.Sub(a.offset).Add(s.base)
	return along, along.Dot(along).Max(gen.Const(tinySquare)).Sqrt()
}

func (s *springBatch) measure(a, b point) (along gen.Vec3, length, stretch gen.Value) {
	along, length = s.span(a, b)
	return along, length, length.Sub(s.length)
}

// dampedPull records the pull, and returns it for each metre of along. Earlier is b's last offset less a's.
func (s *springBatch) dampedPull(detail *springDetail, a, b point, earlier gen.Vec3) (along gen.Vec3, pull gen.Value) {
	along, length, stretch := s.measure(a, b)

	// The change of length, as a difference of squares: a spring that only turns is not damped.
	change := b.offset.Sub(a.offset).Sub(earlier)
	earlier = earlier.Add(s.base)
	growth := change.Dot(along.Add(earlier)).Div(length.Add(earlier.Length()))
	pull = stretch.Mul(s.share).Add(growth.Mul(detail.dampingShare))
	gen.Store(&detail.pull, pull)
	return along, pull.Div(length)
}

// explicitPull is dampedPull for the force that the spring had at a and b.
func (s *springBatch) explicitPull(detail *springDetail, a, b point, earlier gen.Vec3) (along gen.Vec3, pull gen.Value) {
	along, length, stretch := s.measure(a, b)
	growth := b.offset.Sub(a.offset).Sub(earlier).Dot(along).Div(length)
	pull = stretch.Mul(s.share).Add(growth.Mul(detail.dampingShare))
	gen.Store(&detail.pull, pull)
	return along, pull.Div(length)
}

// draw moves the ends together by their inverse masses times pull times along.
func (e *springEnds) draw(points *gen.Rows[point], a, b point, along gen.Vec3, pull gen.Value) {
	b.offset = b.offset.SubScaled(along, pull.Mul(b.inverseMass))
	points.Scatter(e.b.Index(), b)
	a.offset = a.offset.AddScaled(along, pull.Mul(a.inverseMass))
	points.Scatter(e.a.Index(), a)
}

func (e *springEnds) span(points *gen.Rows[point]) gen.Vec3 {
	return points.Gather(e.b.Index()).offset.Sub(points.Gather(e.a.Index()).offset)
}

func projectSprings(k *gen.Kernel) {
	springs, ends := gen.Batches[[looseAbreast]springBatch](k, "springs"), gen.Batches[[looseAbreast]springEnds](k, "ends")
	points := gen.Table[point](k, "points")
	var a, b [looseAbreast]point
	solveAbreast(springs[:], func(i int) (point, point) {
		a[i], b[i] = points.Gather(ends[i].a.Index()), points.Gather(ends[i].b.Index())
		return a[i], b[i]
	}, func(i int, along gen.Vec3, pull gen.Value) { ends[i].draw(points, a[i], b[i], along, pull) })
}

// solveAbreast staggers the batches, so that one waits for its root or its quotient while others are measured and drawn.
func solveAbreast(springs []springBatch, endsOf func(i int) (a, b point), draw func(i int, along gen.Vec3, pull gen.Value)) {
	along, length, pull := make([]gen.Vec3, len(springs)), make([]gen.Value, len(springs)), make([]gen.Value, len(springs))
	for i := range len(springs) + 3 {
		if i < len(springs) {
			along[i], length[i] = springs[i].span(endsOf(i))
		}
		if i := i - 1; i >= 0 && i < len(springs) {
			pull[i] = length[i].Sub(springs[i].length).Mul(springs[i].share.Div(length[i]))
		}
		if i := i - 3; i >= 0 {
			draw(i, along[i], pull[i])
		}
	}
}

func projectDampedSprings(k *gen.Kernel) {
	spring, detail, ends := gen.Batches[springBatch](k, "springs"), gen.Batches[springDetail](k, "details"), gen.Batches[springEnds](k, "ends")
	points, before := gen.Table[point](k, "points"), gen.Table[point](k, "before")
	earlier := ends.span(before)
	a, b := points.Gather(ends.a.Index()), points.Gather(ends.b.Index())
	along, pull := spring.dampedPull(detail, a, b, earlier)
	ends.draw(points, a, b, along, pull)
}

func pullSprings(k *gen.Kernel) {
	spring, detail, ends := gen.Batches[springBatch](k, "springs"), gen.Batches[springDetail](k, "details"), gen.Batches[springEnds](k, "ends")
	points, before, older := gen.Table[point](k, "points"), gen.Table[point](k, "before"), gen.Table[point](k, "older")
	earlier := ends.span(older)
	along, pull := spring.explicitPull(detail, before.Gather(ends.a.Index()), before.Gather(ends.b.Index()), earlier)
	ends.draw(points, points.Gather(ends.a.Index()), points.Gather(ends.b.Index()), along, pull)
}

func drawStacked(a, b *pointBatch, along gen.Vec3, pull gen.Value) {
	gen.Store(&b.offset, b.offset.SubScaled(along, pull.Mul(b.inverseMass)))
	gen.Store(&a.offset, a.offset.AddScaled(along, pull.Mul(a.inverseMass)))
}

func (p *rowPair) span(offsets *gen.Shelf[gen.Vec3]) gen.Vec3 {
	return offsets.At(p.b).Sub(*offsets.At(p.a))
}

func projectStackedSprings(k *gen.Kernel) {
	springs, pairs := gen.Batches[[abreast]springBatch](k, "springs"), gen.Batches[[abreast]rowPair](k, "pairs")
	points := gen.Picked[pointBatch](k, "points")
	var a, b [abreast]*pointBatch
	solveAbreast(springs[:], func(i int) (point, point) {
		a[i], b[i] = points.At(pairs[i].a), points.At(pairs[i].b)
		return point(*a[i]), point(*b[i])
	}, func(i int, along gen.Vec3, pull gen.Value) { drawStacked(a[i], b[i], along, pull) })
}

func projectStackedDampedSprings(k *gen.Kernel) {
	spring, detail, pair := gen.Batches[springBatch](k, "springs"), gen.Batches[springDetail](k, "details"), gen.Batches[rowPair](k, "pairs")
	points, before := gen.Picked[pointBatch](k, "points"), gen.Picked[gen.Vec3](k, "before")
	a, b := points.At(pair.a), points.At(pair.b)
	along, pull := spring.dampedPull(detail, point(*a), point(*b), pair.span(before))
	drawStacked(a, b, along, pull)
}

func pullStackedSprings(k *gen.Kernel) {
	spring, detail, pair := gen.Batches[springBatch](k, "springs"), gen.Batches[springDetail](k, "details"), gen.Batches[rowPair](k, "pairs")
	points, before, older := gen.Picked[pointBatch](k, "points"), gen.Picked[gen.Vec3](k, "before"), gen.Picked[gen.Vec3](k, "older")
	along, pull := spring.explicitPull(detail, point{offset: *before.At(pair.a)}, point{offset: *before.At(pair.b)}, pair.span(older))
	drawStacked(points.At(pair.a), points.At(pair.b), along, pull)
}

func prepareCells(k *gen.Kernel) {
	cell, anchors := gen.Batches[cellBatch](k, "cells"), gen.Table[anchor](k, "anchors")
	first := anchors.Gather(cell.corners[0].Index())
	for i := range cell.edges {
		gen.Store(&cell.edges[i], first.to(anchors.Gather(cell.corners[i+1].Index())))
	}
}

func solveCells(projected bool) func(*gen.Kernel) {
	return func(k *gen.Kernel) {
		cell, points := gen.Batches[cellBatch](k, "cells"), gen.Table[point](k, "points")
		source := points
		if !projected {
			source = gen.Table[point](k, "before")
		}
		s := gen.Scalars[substep](k, "s")

		var corners [4]point
		var edges [3]gen.Vec3
		corners[0] = source.Gather(cell.corners[0].Index())
		for i := range edges {
			corners[i+1] = source.Gather(cell.corners[i+1].Index())
			edges[i] = corners[i+1].offset.Sub(corners[0].offset).Add(cell.edges[i])
		}
		gradients := [4]gen.Vec3{1: edges[1].Cross(edges[2]), 2: edges[2].Cross(edges[0]), 3: edges[0].Cross(edges[1])}
		gradients[0] = gradients[1].Add(gradients[2]).Add(gradients[3]).Neg()
		excess := beyondNoise(edges[0].Dot(gradients[1]).Sub(cell.determinant), cell.determinant.Abs(), volumeNoise)

		share := cell.stiffness.Mul(s.duration.Mul(s.duration))
		if projected {
			mobility := gen.Const(0)
			for i, g := range gradients {
				mobility = mobility.Add(g.Dot(g).Mul(corners[i].inverseMass))
			}
			share = share.Div(gen.Const(1).Add(share.Mul(mobility)))
		}
		pull := excess.Mul(share)
		gen.Store(&cell.pull, pull)
		for i := len(corners) - 1; i >= 0; i-- {
			corner := corners[i]
			if !projected {
				corner = points.Gather(cell.corners[i].Index())
			}
			corner.offset = corner.offset.SubScaled(gradients[i], pull.Mul(corner.inverseMass))
			points.Scatter(cell.corners[i].Index(), corner)
		}
	}
}

func projectPlanes(k *gen.Kernel) {
	plane, rows, before := gen.Batches[planeBatch](k, "planes"), gen.Picked[pointBatch](k, "rows"), gen.Picked[gen.Vec3](k, "before")
	s := gen.Scalars[substep](k, "s")
	p, zero := rows.At(plane.row), gen.Const(0)
	depth := plane.rise.Mul(s.number).Sub(plane.gap).Sub(p.offset.Dot(plane.normal)).Max(zero)
	k.If(depth.Greater(zero), func() {
		slip := p.offset.Sub(*before.At(plane.row)).Sub(plane.slide)
		slip = slip.SubScaled(plane.normal, slip.Dot(plane.normal))
		grip := plane.friction.Mul(depth).Div(slip.Dot(slip).Max(gen.Const(tinySquare)).Sqrt()).Min(gen.Const(1))
		gen.Store(&p.offset, p.offset.AddScaled(plane.normal, depth).SubScaled(slip, grip))
	})
}
