//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Vector reports whether kernels run as assembly. It never changes a result.
var Vector = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// AVX512 reports whether kernels may take two batches at once. It never changes a result.
var AVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ
