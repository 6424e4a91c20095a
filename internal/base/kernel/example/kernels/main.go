// Command kernels generates the kernels of package example.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

func main() {
	p := gen.NewPackage("example")
	p.Kernel("solveRods", "restores the length of each rod.", solveRods)
	p.Kernel("turnBodies", "turns each body, and adds its energy to a total.", turnBodies)
	p.Kernel("hitBoxes", "returns the boxes that a ray meets, and where it enters them.", hitBoxes)
	p.Kernel("tangle", "computes nonsense, with many live values and nested blocks.", tangle(1))
	p.Write("kernels")
}

type particle struct {
	position    gen.Vec3
	inverseMass gen.Value
}

type rodBatch struct {
	a, b   gen.Index
	length gen.Value `doc:"at rest"`
	error  gen.Value
}

type rodSettings struct {
	firstFree gen.Int
	slack     gen.Value
}

func solveRods(k *gen.Kernel) {
	rod := gen.Batches[rodBatch](k, "rods")
	particles := gen.Table[particle](k, "particles")
	settings := gen.Scalars[rodSettings](k, "settings")

	a, b := particles.Gather(rod.a), particles.Gather(rod.b)
	along := b.position.Sub(a.position)
	length := along.Length()
	gen.Store(&rod.error, length.Sub(rod.length))
	taut := rod.error.Greater(settings.slack)
	k.If(taut, func() {
		pull := rod.error.Div(length.Mul(a.inverseMass.Add(b.inverseMass))).Where(taut)
		a.position = a.position.AddScaled(along, pull.Mul(a.inverseMass))
		b.position = b.position.SubScaled(along, pull.Mul(b.inverseMass))
	}, &a, &b)
	particles.ScatterFrom(settings.firstFree, rod.a, a)
	particles.ScatterFrom(settings.firstFree, rod.b, b)
}

type body struct {
	rotation gen.Quat
	momentum gen.Vec3
	_        gen.Value
	spin     gen.Vec3
	_        gen.Value
}

type bodyBatch struct {
	inertia gen.Sym3 `doc:"in the body's axes"`
	turn    gen.Quat
}

type totals struct{ energy gen.Value }

func turnBodies(k *gen.Kernel) {
	bodies := gen.Consecutive[body](k, "bodies")
	batch := gen.Batches[bodyBatch](k, "batches")
	sum := gen.One[totals](k, "sum")

	b := bodies.Load()
	b.rotation = batch.turn.Mul(b.rotation).Normalized()
	b.spin = batch.inertia.Inverse().Rotated(b.rotation).Apply(b.momentum).Flush(1e-20)
	bodies.Store(b)
	gen.Store(&sum.energy, sum.energy.Add(b.spin.Dot(b.momentum).Mul(gen.Const(0.5))))
}

type boxBatch struct{ low, high gen.Vec3 }

type ray struct{ origin, inverseDirection gen.Vec3 }

type entries struct{ distance gen.Value }

func hitBoxes(k *gen.Kernel) {
	boxes := gen.One[boxBatch](k, "boxes")
	r := gen.Scalars[ray](k, "r")
	out := gen.One[entries](k, "out")

	a, b := boxes.low.Sub(r.origin).Mul(r.inverseDirection), boxes.high.Sub(r.origin).Mul(r.inverseDirection)
	near, far := a.Min(b), a.Max(b)
	enter := near.X.Max(near.Y).Max(near.Z).Max(gen.Const(0))
	gen.Store(&out.distance, enter)
	k.Return(enter.LessEq(far.X.Min(far.Y).Min(far.Z)))
}
