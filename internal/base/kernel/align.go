package kernel

import (
	"unsafe"

	"github.com/scree3d/scree/internal/base/pages"
)

const cacheLine = 64

// Grow returns s with length n and its elements kept. When it has to allocate
// it leaves room to spare and starts the slice on a cache line, so that no
// vector load straddles two. T must hold no pointers.
//
// Elements past the old length are zero only if they have never been used.
func Grow[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	var element T
	capacity := max(n, cap(s)+cap(s)/2)
	bytes := pages.Make[byte](1, capacity*int(unsafe.Sizeof(element))+cacheLine)
	bytes = bytes[:cap(bytes)]
	skip := -uintptr(unsafe.Pointer(&bytes[0])) % cacheLine
	grown := unsafe.Slice((*T)(unsafe.Pointer(&bytes[skip])), capacity)[:n]
	copy(grown, s)
	return grown
}

// Renew is Grow for a table whose contents no longer matter, and that nothing else refers to. The old and the new never both take memory.
func Renew[T any](s []T, n int) []T {
	if n > cap(s) {
		pages.Release(s)
	}
	return Grow(s[:0], n)
}
