//go:build purego || !(amd64 || wasm)

package kernel

import "unsafe"

func prefetch(unsafe.Pointer, uintptr) {}
