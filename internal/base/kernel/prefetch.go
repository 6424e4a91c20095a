package kernel

import "unsafe"

// Prefetch starts to bring a value into the cache, and does not wait for it.
func Prefetch[T any](value *T) { prefetch(unsafe.Pointer(value), unsafe.Sizeof(*value)) }

// PrefetchStart is Prefetch for the first bytes of a value.
func PrefetchStart[T any](value *T, bytes uintptr) { prefetch(unsafe.Pointer(value), bytes) }

// PrefetchRows is PrefetchStart for some rows of a table, which must have them. Its loop is tight, so that many reads overlap.
func PrefetchRows[T any](table []T, rows []int32, bytes uintptr) {
	prefetchRows(unsafe.Pointer(unsafe.SliceData(table)), unsafe.Sizeof(table[0]), bytes, rows)
}
