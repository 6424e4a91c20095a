package cli

import (
	"runtime/debug"
	"runtime/metrics"

	"github.com/scree3d/scree/physics"
)

// collectEagerly keeps a large world's outgrown tables from doubling the memory that it takes. They hold few
// pointers and a warm step allocates nothing, so collecting often costs little. Call the result after each step.
func collectEagerly(world *physics.World) (tidy func()) {
	const manyBodies, sparePercent, mostOutgrown = 5000, 10, 16 << 20
	if world.BodyCount() < manyBodies {
		return func() {}
	}
	debug.SetGCPercent(sparePercent)
	world.Hash() // the first takes memory to digest the shapes, which is better spent before the tables have grown
	allocated, released := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}, uint64(0)
	return func() {
		if metrics.Read(allocated); allocated[0].Value.Uint64()-released > mostOutgrown {
			released = allocated[0].Value.Uint64()
			debug.FreeOSMemory()
		}
	}
}
