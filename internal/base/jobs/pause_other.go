//go:build purego || !amd64

package jobs

import "sync/atomic"

var idle atomic.Int32

// pause takes some tens of nanoseconds.
func pause() {
	for range 32 {
		idle.Load()
	}
}
