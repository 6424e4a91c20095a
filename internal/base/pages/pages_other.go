//go:build !linux

package pages

import "unsafe"

func useLargePages(unsafe.Pointer, uintptr) {}
