package jobs

import "golang.org/x/sys/unix"

// yieldCore lets another thread run on this core, as the one that is awaited may have been put there.
func yieldCore() { _, _ = unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) }
