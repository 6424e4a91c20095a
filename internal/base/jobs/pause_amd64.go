//go:build !purego

package jobs

// pause takes some tens of nanoseconds. It tells the processor that this is a wait, so that a
// thread on the same core gets its time, and a hypervisor can run the core that is awaited.
func pause()
