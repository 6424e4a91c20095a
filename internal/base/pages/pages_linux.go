package pages

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// useLargePages drops what the memory held, which then reads as zeros. It is only a hint, so a refusal does not matter.
func useLargePages(start unsafe.Pointer, size uintptr) {
	const page = 2 << 20
	if skip := -uintptr(start) % page; size >= skip+page {
		whole := unsafe.Slice((*byte)(unsafe.Add(start, skip)), (size-skip)&^(page-1))
		_ = unix.Madvise(whole, unix.MADV_HUGEPAGE)
		_ = unix.Madvise(whole, unix.MADV_DONTNEED) // small pages that the heap has used before would stay
	}
}
