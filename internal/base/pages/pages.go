// Package pages makes big tables on large pages of memory. Code that jumps about one
// otherwise misses the address cache at nearly every step.
package pages

import "unsafe"

// Make is make([]T, length, capacity), on large pages where the system has them.
func Make[T any](length, capacity int) []T {
	table := make([]T, length, capacity)
	var element T
	useLargePages(unsafe.Pointer(unsafe.SliceData(table)), uintptr(capacity)*unsafe.Sizeof(element))
	return table
}

// Release gives the system back a big table that nothing will read again, without waiting for the garbage collector.
func Release[T any](table []T) {
	var element T
	useLargePages(unsafe.Pointer(unsafe.SliceData(table)), uintptr(cap(table))*unsafe.Sizeof(element))
}
