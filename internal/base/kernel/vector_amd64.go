//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Vector reports whether kernels run as assembly. It never changes a result.
var Vector = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT
