//go:build wasip1

package bridge

import (
	"runtime"
	"unsafe"
)

// What JavaScript provides, as src/channel.js describes it.

//go:wasmimport scree moved
func moved(words unsafe.Pointer, count int32)

//go:wasmimport scree invoke
func invoke(callback, start int32) bool

//go:wasmimport scree forget
func forget(callback int32)

// What JavaScript calls.

//go:wasmexport call
func call(index, start, end int32) bool { return run(int(index), int(start), int(end)) }

//go:wasmexport reserve
func reserve(count int32) { grow(int(count)) }

//go:wasmexport release
func release(handle int32) { drop(handle) }

//go:wasmexport used
func used() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
