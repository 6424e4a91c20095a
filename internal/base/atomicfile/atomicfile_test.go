package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// expectFolder checks that the folder holds exactly these files.
func expectFolder(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != len(want) {
		t.Fatalf("folder holds %v (%v), want %v", entries, err, want)
	}
	for name, content := range want {
		if got, err := os.ReadFile(filepath.Join(folder, name)); err != nil || string(got) != content {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, content)
		}
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "pièce 1.obj")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return full
	})
	if !errors.Is(err, full) || !strings.HasPrefix(err.Error(), path) {
		t.Errorf("error is %v", err)
	}
	expectFolder(t, folder, map[string]string{"pièce 1.obj": "old"})
}

func TestSetAppearsTogether(t *testing.T) {
	folder := t.TempDir()
	var set Set
	defer set.Discard()
	for _, name := range []string{"a", "b"} {
		if err := set.Add(filepath.Join(folder, name), text(name)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := os.Stat(filepath.Join(folder, "a")); err == nil {
		t.Error("a file appeared before Commit")
	}
	if err := set.Commit(); err != nil {
		t.Fatal(err)
	}
	expectFolder(t, folder, map[string]string{"a": "a", "b": "b"})
}

func TestCheckLeavesNothingAndNamesTheCause(t *testing.T) {
	folder := t.TempDir()
	if err := Check(filepath.Join(folder, "out.obj")); err != nil {
		t.Error(err)
	}
	for path, want := range map[string]string{folder: "is a folder", filepath.Join(folder, "no", "out.obj"): "does not exist"} {
		if err := Check(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Check(%s) = %v, want %q", path, err, want)
		}
	}
	expectFolder(t, folder, nil)
}

func TestWritesThroughALink(t *testing.T) {
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	if err := Write(link, text("new")); err != nil {
		t.Fatal(err)
	}
	expectFolder(t, folder, map[string]string{"target": "new", "link": "new"})
}

func TestAbandonRemovesAFileBeingWritten(t *testing.T) {
	t.Cleanup(func() { pending.abandoned = false })
	folder := t.TempDir()
	err := Write(filepath.Join(folder, "out"), func(io.Writer) error {
		Abandon()
		expectFolder(t, folder, nil)
		return nil
	})
	if err == nil {
		t.Error("the write succeeded")
	}
	expectFolder(t, folder, nil)
}
