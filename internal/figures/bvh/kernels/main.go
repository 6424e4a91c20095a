// This program generates the tests of a node's eight slots.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// slotBoxes is how the kernels see node.planes.
type slotBoxes struct{ low, high [3]gen.Value }

// queryBox is a box, less its corners: only what is within a distance of a core counts.
type queryBox struct {
	low, high         [3]gen.Value
	coreLow, coreHigh [3]gen.Value
	perReach          [3]gen.Value `doc:"zero if all of the box counts"`
}

type probe struct {
	fromLow  [3]gen.Value `doc:"the origin, moved up by the padding, which is as if the low planes moved down"`
	fromHigh [3]gen.Value
	inverse  [3]gen.Value
	limit    gen.Value
}

type distances struct{ enter gen.Value }

func main() {
	p := gen.NewPackage("bvh")
	p.Kernel("overlapSlots", "has a bit for each slot that touches box.", func(k *gen.Kernel) {
		slots, box := gen.One[slotBoxes](k, "slots"), gen.Scalars[queryBox](k, "box")
		along := func(axis int) gen.Mask {
			return box.high[axis].GreaterEq(slots.low[axis]).And(box.low[axis].LessEq(slots.high[axis]))
		}
		squared := gen.Const(0)
		for axis := range 3 {
			outside := slots.low[axis].Sub(box.coreHigh[axis]).Max(box.coreLow[axis].Sub(slots.high[axis])).Max(gen.Const(0)).Mul(box.perReach[axis])
			squared = squared.Add(outside.Mul(outside))
		}
		k.Return(along(0).And(along(1)).And(along(2)).AndNot(squared.Greater(gen.Const(1))))
	})
	p.Kernel("crossSlots", "has a bit for each slot that a ray meets, and says where it enters them.", func(k *gen.Kernel) {
		slots, ray, out := gen.One[slotBoxes](k, "slots"), gen.Scalars[probe](k, "ray"), gen.One[distances](k, "out")
		var near, far [3]gen.Value
		for axis := range 3 {
			low := slots.low[axis].Sub(ray.fromLow[axis]).Mul(ray.inverse[axis])
			high := slots.high[axis].Sub(ray.fromHigh[axis]).Mul(ray.inverse[axis])
			near[axis], far[axis] = low.Min(high), low.Max(high)
		}
		enter, leave := near[0].Max(near[1]).Max(near[2].Max(gen.Const(0))), far[0].Min(far[1]).Min(far[2].Min(ray.limit))
		gen.Store(&out.enter, enter)
		// Put in order, an unused slot's planes would hold everything.
		k.Return(enter.LessEq(leave).And(slots.low[0].LessEq(slots.high[0])))
	})
	p.Write("kernels")
}
