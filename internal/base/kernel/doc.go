// Package kernel holds what generated vector kernels need at run time: the
// check for a vector unit, and the types that their data is made of.
//
// A kernel works on eight lanes of float32 at once. A type with a plural name
// ([Floats], [Vec3s]) holds one value for each lane, component by component;
// its singular ([Vec3]) is the plain value that tables and settings hold.
//
// Kernels are written with the gen package. Each has AVX2, NEON and SIMD128
// assembly and a pure Go twin, and all four give the same bits. The build tag purego
// selects the twin. So does WebAssembly without the tag simd128: Go cannot assemble
// that, and with the tag a program imports its kernels, which js/internal/wasm links in.
// Where there is AVX-512, some take two batches at once, again with the same bits.
package kernel
