//go:build simd128 && !purego

package kernel

// Vector reports whether kernels run as assembly. It never changes a result.
const Vector = true

// Dump is where the lanes that a scatter skips are written, and a kernel's own lists. WebAssembly has no stack to point into, and one thread.
var Dump [DumpBytes]byte
