//go:build !purego

package kernel

import "unsafe"

// fetched keeps the reads from being dropped. WebAssembly has one thread.
var fetched byte

// prefetch has no instruction here, but the processor overlaps reads that nothing waits for.
func prefetch(at unsafe.Pointer, bytes uintptr) {
	sum := *(*byte)(unsafe.Add(at, bytes-1))
	for offset := uintptr(0); offset < bytes; offset += cacheLine {
		sum |= *(*byte)(unsafe.Add(at, offset))
	}
	fetched = sum
}
