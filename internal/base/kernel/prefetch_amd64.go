//go:build !purego

package kernel

import "unsafe"

//go:noescape
func prefetch(start unsafe.Pointer, size uintptr)
