// Package soft simulates cloth, ropes and soft solids in a physics.World.
//
// Every soft body is one thing: a network of point masses, joined by springs with
// dashpots and by tetrahedra that keep their volume. A builder ([Cloth],
// [ClothFromMesh], [Rope], [Network], [Solid], [Lattice]) returns a [Model], and
// [Add] puts it in a world. From then on the world's Step moves it, and the
// world's snapshots and hash include it.
//
// # Solvers
//
// A spring constant is in N/m, and means the same to all three.
//
//   - [XPBD], the default, is fast and never explodes. It takes up to 1,440
//     substeps a second whatever the step, so its stiffness does not depend on the
//     step. Ropes, trees and small nets have their true stretch under any load. Cloth
//     and solids do within 5% up to m × 100,000 N/m, for points of m kg, and beyond that act softer.
//   - [Implicit] is backward Euler. It is force-correct at any stiffness and
//     settles to true equilibrium, but costs far more and damps fast motion.
//   - [Explicit] is the cheapest and damps nothing, so it suits waves and wobbles.
//     It is only stable for weak springs, and Step refuses a step that is too long.
//
// # Contact
//
// A body's points keep [Options.Thickness] from every rigid shape, and its edges
// and triangles half of that, with friction and without bounce. They push dynamic bodies
// back. Contact with itself and with other soft bodies is optional.
//
// Like the world, a [Body] may be read from many goroutines between steps, and
// changed from one.
package soft
