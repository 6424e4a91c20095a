// Command kernels generates the vector kernel of package broad.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// Box is an axis-aligned box.
type Box struct{ Min, Max gen.Vec3 }

// boxes holds the boxes of a node's eight slots.
type boxes struct{ min, max gen.Vec3 }

func main() {
	p := gen.NewPackage("broad")
	p.Kernel("overlapping", "has a bit for each slot that touches box.", func(k *gen.Kernel) {
		slots, box := gen.One[boxes](k, "slots"), gen.Scalars[Box](k, "box")
		below := func(a, b gen.Vec3) gen.Mask { return a.X.LessEq(b.X).And(a.Y.LessEq(b.Y)).And(a.Z.LessEq(b.Z)) }
		k.Return(below(slots.min, box.Max).And(below(box.Min, slots.max)))
	})
	p.Write("kernels")
}
