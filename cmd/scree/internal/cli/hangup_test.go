//go:build unix

package cli

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The replay is staged, and then the command waits for ever to open the pipe that is to take the state.
func TestAHangUpLeavesNoTemporaryFile(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("hang-ups are ignored, as under nohup")
	}
	folder := t.TempDir()
	if err := errors.Join(syscall.Mkfifo(filepath.Join(folder, "pipe"), 0o600), os.WriteFile(filepath.Join(folder, "scene.json"), []byte("{}"), 0o600)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "scree", "simulate", "scene.json", "--steps", "1", "-o", "out.glb", "--save", "pipe")
	cmd.Dir = folder
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	isStaged := func(entry os.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && strings.HasPrefix(entry.Name(), ".") && info.Size() > 0
	}
	for entries := []os.DirEntry(nil); !slices.ContainsFunc(entries, isStaged); entries, _ = os.ReadDir(folder) {
		select {
		case err := <-ended:
			t.Fatalf("it ended by itself: %v", err)
		case <-time.After(time.Millisecond):
		}
	}
	if err := cmd.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	<-ended
	if entries, _ := os.ReadDir(folder); len(entries) != 2 || cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("it ended with %v, and left %v", cmd.ProcessState, entries)
	}
}
