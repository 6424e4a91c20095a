// Package gen turns a formula, stated once in Go, into a vector kernel: AVX2,
// NEON and SIMD128 assembly, a pure Go twin, the function that picks between them, and
// a test that they give the same bits.
//
// A package keeps a generator in a directory of its own, and runs it with
// "//go:generate go run ./kernels". The generator declares the data as structs
// of this package's types. The same structs, with numbers in their place, are
// written to the package.
//
//	type particle struct { // a row: four float32
//		position    gen.Vec3
//		inverseMass gen.Value
//	}
//
//	type rodBatch struct { // a batch: eight rods
//		a, b   gen.Index
//		length gen.Value `doc:"at rest"`
//		error  gen.Value
//	}
//
//	type rodSettings struct { // scalars
//		firstFree gen.Int
//		slack     gen.Value
//	}
//
//	func main() {
//		p := gen.NewPackage("example")
//		p.Kernel("solveRods", "restores the length of each rod.", func(k *gen.Kernel) {
//			rod := gen.Batches[rodBatch](k, "rods")
//			particles := gen.Table[particle](k, "particles")
//			settings := gen.Scalars[rodSettings](k, "settings")
//
//			a, b := particles.Gather(rod.a), particles.Gather(rod.b)
//			along := b.position.Sub(a.position)
//			length := along.Length()
//			gen.Store(&rod.error, length.Sub(rod.length))
//			taut := rod.error.Greater(settings.slack)
//			k.If(taut, func() {
//				pull := rod.error.Div(length.Mul(a.inverseMass.Add(b.inverseMass))).Where(taut)
//				a.position = a.position.AddScaled(along, pull.Mul(a.inverseMass))
//				b.position = b.position.SubScaled(along, pull.Mul(b.inverseMass))
//			}, &a, &b)
//			particles.ScatterFrom(settings.firstFree, rod.a, a)
//			particles.ScatterFrom(settings.firstFree, rod.b, b)
//		})
//		p.Write("kernels")
//	}
//
// This gives the package
//
//	func solveRods(rods []rodBatch, particles []particle, settings *rodSettings)
//
// The example package beside this one holds it in full, with others.
//
// # Data
//
//	field      in a batch       in a row or among scalars
//	Value      [8]float32       float32
//	Vec3       kernel.Vec3s     kernel.Vec3 (Quat and Sym3 likewise)
//	Index      [8]int32         not allowed
//	Offset     kernel.Offsets   not allowed
//	Int        int32            int32
//
// Structs and arrays nest. Fields of plain types (float64, [8]int32, geom.Vec3)
// are passed through for the package's own use. Keep a batch's size a multiple
// of 32 bytes, with its Ints last, and allocate with kernel.Grow. Rows move in
// quads of four floats, so put what changes together in one quad.
//
// A package from [NewDoublePackage] has four lanes of float64 instead, and a Value is a kernel.Doubles.
//
// # Walking a tree
//
// A kernel may append numbers to a [List], and loop over it with [List.Each] to pick a batch
// for each and append more. So one call takes a whole tree, with no branch on what it meets.
//
// # AVX-512
//
// After [Kernel.PairAll] or [Kernel.PairIf], a loop on amd64 has a second body that takes two turns in one
// register. It is chosen at run time. A gather gains nothing by it, so pair only where a benchmark says so.
//
// # Order and registers
//
// Operations run in the order in which they are stated, less those that are
// repeated or unused. Fields, constants and scalars are read where they are
// used and take no register meanwhile. Other values are spilled by furthest next
// use. So gather late, store early, and state independent chains side by side
// when the kernel waits on latency. Go's loops and functions unroll and inline.
//
// # The same bits
//
// Every operation is a correctly rounded IEEE one: nothing is fused or
// approximated. Only the sign and payload of a NaN differ between targets, and
// no operation can turn those into a number. A mistake in a generator panics.
package gen
