// Package inputs keeps a command from replacing a file that it read.
//
// Every reader opens its files through [Open], and package atomicfile asks [Check] before it writes
// one. Until [Guard] is called neither does anything more, so a program that uses the library is free to overwrite.
package inputs

import (
	"fmt"
	"os"
	"slices"
	"sync"
)

var ledger struct {
	sync.Mutex
	guarding bool
	read     []string
	isRead   map[string]bool
	released []string
	watchers map[*func(string)]bool
}

// Guard protects every file that the process reads from now until stop is called.
func Guard() (stop func()) {
	reset := func(guarding bool) {
		ledger.Lock()
		defer ledger.Unlock()
		ledger.guarding, ledger.read, ledger.isRead, ledger.released = guarding, nil, map[string]bool{}, nil
	}
	reset(true)
	return func() { reset(false) }
}

// Open opens a file for reading, and protects it.
func Open(path string) (*os.File, error) {
	Protect(path)
	return os.Open(path)
}

// Protect counts files as read before they are.
func Protect(paths ...string) {
	ledger.Lock()
	defer ledger.Unlock()
	for _, path := range paths {
		for watcher := range ledger.watchers {
			(*watcher)(path)
		}
		if ledger.guarding && !ledger.isRead[path] {
			ledger.read, ledger.isRead[path] = append(ledger.read, path), true
		}
	}
}

// Watch tells a function of every file that the process is about to read, or looks for in vain, until stop is called.
// The calls come one at a time, and must read nothing through this package.
func Watch(note func(path string)) (stop func()) {
	ledger.Lock()
	defer ledger.Unlock()
	if ledger.watchers == nil {
		ledger.watchers = map[*func(string)]bool{}
	}
	ledger.watchers[&note] = true
	return func() {
		ledger.Lock()
		defer ledger.Unlock()
		delete(ledger.watchers, &note)
	}
}

// Release lets one file be replaced although it is read, for a command that works in place.
func Release(path string) {
	ledger.Lock()
	defer ledger.Unlock()
	ledger.released = append(ledger.released, path)
}

// An OverwriteError is an output that is also an input, under the same name or another.
type OverwriteError struct{ Output, Input string }

func (e *OverwriteError) Error() string {
	return fmt.Sprintf("%s would be written over %s, which this command reads: give the output a name of its own", e.Output, e.Input)
}

// Check returns an [OverwriteError] if writing to path would replace a protected file.
func Check(path string) error {
	output, err := os.Stat(path)
	if err != nil || !output.Mode().IsRegular() {
		return nil
	}
	isOutput := func(other string) bool {
		info, err := os.Stat(other)
		return err == nil && os.SameFile(info, output)
	}
	ledger.Lock()
	defer ledger.Unlock()
	if i := slices.IndexFunc(ledger.read, isOutput); i >= 0 && !slices.ContainsFunc(ledger.released, isOutput) {
		return &OverwriteError{path, ledger.read[i]}
	}
	return nil
}
