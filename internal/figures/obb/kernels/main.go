// Kernels writes the vector kernel of package obb.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// boxLanes is the slots of a node.
type boxLanes struct {
	center gen.Vec3
	axes   [3]gen.Vec3
	half   [3]gen.Value
}

// probe is one box of the other tree, in this one's frame.
type probe struct {
	center gen.Vec3
	axes   [3]gen.Vec3
	half   [3]gen.Value
	hint   gen.Vec3 `doc:"of length one, or zero"`
	reach  gen.Value
}

type gapLanes struct{ gap gen.Value }

func main() {
	p := gen.NewPackage("obb")
	p.Kernel("measureGaps", "bounds from below the distance from each box to a probe, and returns which may be within its reach.", func(k *gen.Kernel) {
		box, probe, out := gen.One[boxLanes](k, "boxes"), gen.Scalars[probe](k, "probe"), gen.One[gapLanes](k, "out")
		between, zero := probe.center.Sub(box.center), gen.Const(0)

		// Each box against the other's bounds in its own axes.
		var own, other [3]gen.Value
		var toOwn, toOther [3]gen.Value
		for i := range 3 {
			toOwn[i], toOther[i] = between.Dot(box.axes[i]).Abs(), between.Dot(probe.axes[i]).Abs()
			own[i], other[i] = toOwn[i].Sub(box.half[i]), toOther[i].Sub(probe.half[i])
		}
		// Along the line between their centres, which is all but exact for boxes that are far apart.
		square := between.Dot(between)
		central := square
		for i := range 3 {
			central = central.Sub(toOwn[i].Mul(box.half[i])).Sub(toOther[i].Mul(probe.half[i]))
		}
		gap := central.Div(square.Sqrt()).Max(zero)
		for i := range 3 {
			for j := range 3 {
				cosine := box.axes[i].Dot(probe.axes[j]).Abs()
				own[i], other[j] = own[i].Sub(cosine.Mul(probe.half[j])), other[j].Sub(cosine.Mul(box.half[i]))
			}
		}
		squareOf := func(gaps [3]gen.Value) gen.Value {
			v := gen.Vec3{X: gaps[0].Max(zero), Y: gaps[1].Max(zero), Z: gaps[2].Max(zero)}
			return v.Dot(v)
		}
		gap = squareOf(own).Max(squareOf(other)).Sqrt().Max(gap)

		// Along the hint, which is what tells the nearest places from those beside them.
		hinted := between.Dot(probe.hint).Abs()
		for i := range 3 {
			hinted = hinted.Sub(box.axes[i].Dot(probe.hint).Abs().Mul(box.half[i])).Sub(probe.axes[i].Dot(probe.hint).Abs().Mul(probe.half[i]))
		}
		gen.Store(&out.gap, hinted.Max(gap))
		k.Return(out.gap.LessEq(probe.reach))
	})
	p.Write("kernels")
}
