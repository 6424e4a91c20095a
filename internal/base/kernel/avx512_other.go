//go:build purego || !amd64

package kernel

// AVX512 reports whether kernels may take two batches at once. It never changes a result.
var AVX512 = false
