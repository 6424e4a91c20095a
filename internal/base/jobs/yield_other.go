//go:build !linux

package jobs

func yieldCore() {}
