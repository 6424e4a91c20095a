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

func prefetchRows(table unsafe.Pointer, stride, bytes uintptr, rows []int32) {
	var sum byte
	for offset := uintptr(0); offset < bytes+cacheLine-1; offset += cacheLine {
		column := unsafe.Add(table, min(offset, bytes-1))
		for _, row := range rows {
			sum |= *(*byte)(unsafe.Add(column, uintptr(row)*stride))
		}
	}
	fetched = sum
}
