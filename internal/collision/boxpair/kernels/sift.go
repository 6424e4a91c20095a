package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

type siftBatch struct {
	pairs pairLanes
	gap   gen.Value `doc:"they are at least this far apart"`
	near  gen.Int   `doc:"a bit for each pair that may meet"`
	_     [7]int32
}

// sift takes slow boxes to be near if their motion could close the gap in any direction, as they may yet be
// knocked. Fast ones are near if their shadows on all the axes overlap at one time.
func sift(k *gen.Kernel) {
	batch := gen.Batches[siftBatch](k, "batches")
	k.PairAll()
	p := declareTables(k).gather(&batch.pairs)
	between, gap := p.seen(p.between), far.Neg()
	measure := func(a axis) { gap = a.dot(between).Abs().Sub(a.radius).Max(gap) }
	p.facesOfA(measure)
	p.facesOfB(measure)

	reach, time := p.Margin.Add(p.motion), zero
	near := gap.LessEq(reach)
	k.If(near, func() {
		byFaces := gap
		p.edges(measure)
		gap = gen.Select(near, gap, byFaces)
		near = gap.LessEq(reach)
		swept := near.And(p.isFast())
		k.If(swept, func() {
			meets, entry := p.sweep(between)
			near, time = near.AndNot(swept.AndNot(meets)), entry.Where(swept)
		}, &near, &time)
	}, &gap, &near, &time)
	gen.Store(&batch.gap, gap.Max(zero))
	gen.Store(&batch.pairs.time, time)
	k.StoreBits(batch.near, near)
}

// sweep reports whether boxes come within the margin, with all that their swing could add. The time is the last in the
// step at which their move alone closes the gap on some axis: the impact, or where they pass if they miss.
func (p *pair) sweep(between local) (meets gen.Mask, time gen.Value) {
	move, enter, leave, touching := p.seen(p.move), zero, one, p.Margin.Mul(gen.Const(0.125))
	time = zero
	follow := func(a axis) {
		speed, at := a.dot(move), a.dot(between)
		at, speed = gen.Select(speed.Less(zero), at.Neg(), at), speed.Abs()
		gap := at.Neg().Sub(a.radius)
		enter = gap.Sub(p.Margin).Div(speed.Add(p.swing)).Max(enter)
		// On the far side the move draws them apart, unless the swing outruns it.
		beyond, parts := a.radius.Add(p.Margin).Sub(at).Div(speed.Sub(p.swing)), speed.GreaterEq(p.swing)
		enter, leave = beyond.Unless(parts).Max(enter), gen.Select(parts, beyond, one).Min(leave)
		closed := gap.Sub(touching).Div(speed)
		time = closed.Where(closed.LessEq(one)).Max(time)
	}
	p.facesOfA(follow)
	p.facesOfB(follow)
	p.edges(follow)
	return enter.LessEq(leave), time
}

// probe is where a box is, from the centre of mass of another body.
type probe struct {
	center gen.Vec3
	reach  gen.Value
}

type screenBatch struct {
	near gen.Int
	_    [7]int32
}

// clearances has, lane by lane, the least gap of those that were out of reach.
type clearances struct{ least gen.Value }

func screen(k *gen.Kernel) {
	out, child := gen.Batches[screenBatch](k, "batches"), gen.Consecutive[box](k, "children").Load()
	other, at, total := gen.Scalars[box](k, "other"), gen.Scalars[probe](k, "at"), gen.One[clearances](k, "total")
	between, gap := at.center.Sub(child.center), far.Neg()
	for _, own := range child.sides {
		radius := own.half
		for _, side := range other.sides {
			radius = radius.Add(own.along.Dot(side.along).Abs().Mul(side.half))
		}
		gap = own.along.Dot(between).Abs().Sub(radius).Max(gap)
	}
	near := gap.LessEq(at.reach)
	k.StoreBits(out.near, near)
	gen.Store(&total.least, gen.Select(near, far, gap).Min(total.least))
}
