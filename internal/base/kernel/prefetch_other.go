//go:build purego || !(amd64 || wasm)

package kernel

import "unsafe"

func prefetch(unsafe.Pointer, uintptr) {}

func prefetchRows(unsafe.Pointer, uintptr, uintptr, []int32) {}
