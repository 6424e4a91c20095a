package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// These kernels pick, from triangles that have been surveyed, those that a feature of the form may meet.
// They work in the ground's axes, and err on the side of picking.

// groundFeature is a vertex, an edge or a face.
type groundFeature struct {
	from, to gen.Vec3  `doc:"for a face, the corners of a box round it"`
	normal   gen.Vec3  `doc:"of a face, upwards"`
	offset   gen.Value `doc:"of its plane"`
	reach    gen.Value `doc:"the greatest gap that counts"`
	leeway   gen.Value `doc:"for a vertex the distance, and for a face the slope, by which it may be off"`
}

func turn(a, b gen.Vec3) gen.Value { return a.X.Mul(b.Y).Sub(a.Y.Mul(b.X)) }

func span(v gen.Vec3) gen.Value { return v.X.Abs().Add(v.Y.Abs()) }

func pickUnderVertex(k *gen.Kernel) {
	batch, f := gen.Batches[triangleBatch](k, "triangles"), gen.Scalars[groundFeature](k, "vertex")
	c, zero := batch.seen, gen.Const(0)
	least, most := gen.Const(1), gen.Const(-1)
	for i, from := range c {
		edge := c[(i+1)%3].Sub(from)
		inset, slack := turn(edge, f.from.Sub(from)), f.leeway.Add(batch.rounding).Mul(span(edge))
		least, most = least.Min(inset.Add(slack)), most.Max(inset.Sub(slack))
	}
	k.StoreBits(batch.picked[0], gen.Select(turn(c[1].Sub(c[0]), c[2].Sub(c[0])).Less(zero), most.Neg(), least).GreaterEq(zero))
}

// pickAcrossEdge has a mask for each of the triangles' edges.
func pickAcrossEdge(k *gen.Kernel) {
	batch, f := gen.Batches[triangleBatch](k, "triangles"), gen.Scalars[groundFeature](k, "edge")
	c, edge := batch.seen, f.to.Sub(f.from)
	var sides [3]gen.Value
	for i, corner := range c {
		sides[i] = turn(edge, corner.Sub(f.from))
	}
	straddles := func(a, b, slack gen.Value) gen.Mask {
		return a.Min(b).LessEq(slack).And(a.Max(b).GreaterEq(slack.Neg()))
	}
	for i, from := range c {
		ridge := c[(i+1)%3].Sub(from)
		before, after := turn(ridge, f.from.Sub(from)), turn(ridge, f.to.Sub(from))
		crosses := straddles(sides[i], sides[(i+1)%3], batch.rounding.Mul(span(edge))).And(straddles(before, after, batch.rounding.Mul(span(ridge))))
		// The gap there, times the area that the two edges span.
		area := before.Sub(after)
		gap := f.from.Z.Sub(from.Z).Mul(area).Add(edge.Z.Mul(before)).Add(ridge.Z.Mul(sides[i]))
		beyond := gen.Select(area.Less(gen.Const(0)), gap.Neg(), gap).Greater(f.reach.Mul(area.Abs()).Add(batch.rounding.Mul(span(edge)).Mul(span(ridge))))
		k.StoreBits(batch.picked[i], crosses.AndNot(beyond))
	}
}

// pickUnderFace has a mask for each of the triangles' corners, and another for those from which the gap falls steeply.
func pickUnderFace(k *gen.Kernel) {
	batch, f := gen.Batches[triangleBatch](k, "triangles"), gen.Scalars[groundFeature](k, "face")
	c := batch.seen
	var gaps [3]gen.Value
	for i, corner := range c {
		gaps[i] = f.offset.Sub(corner.Dot(f.normal))
	}
	for i, corner := range c {
		outside := f.from.X.Sub(corner.X).Max(corner.X.Sub(f.to.X)).Max(f.from.Y.Sub(corner.Y).Max(corner.Y.Sub(f.to.Y)))
		near := outside.Max(gaps[i].Sub(f.reach)).LessEq(batch.rounding)
		falls := func(j int) gen.Mask {
			return gaps[i].Sub(gaps[j%3]).Greater(f.leeway.Mul(span(c[j%3].Sub(corner))).Add(batch.rounding))
		}
		k.StoreBits(batch.picked[i], near)
		k.StoreBits(batch.steep[i], near.And(falls(i+1).Or(falls(i+2))))
	}
}
