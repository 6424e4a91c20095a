//go:build !purego

package kernel

// Vector reports whether kernels run as assembly. It never changes a result.
const Vector = true
