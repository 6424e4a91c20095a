//go:build purego || !amd64

package kernel

import "unsafe"

func prefetch(unsafe.Pointer, uintptr) {}
