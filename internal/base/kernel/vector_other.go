//go:build purego || !(amd64 || arm64 || (wasm && simd128))

package kernel

// Vector reports whether kernels run as assembly. It never changes a result.
const Vector = false
