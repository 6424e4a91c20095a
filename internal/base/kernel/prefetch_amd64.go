//go:build !purego

package kernel

import "unsafe"

//go:noescape
func prefetch(start unsafe.Pointer, size uintptr)

//go:noescape
func prefetchRows(table unsafe.Pointer, stride, size uintptr, rows []int32)
