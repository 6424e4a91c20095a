package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEncodingsReadAlike(t *testing.T) {
	for name, data := range map[string]string{
		"plain":     "v é\n",
		"marked":    "\xef\xbb\xbfv é\n",
		"UTF-16 LE": "\xff\xfev\x00 \x00\xe9\x00\n\x00",
		"UTF-16 BE": "\xfe\xff\x00v\x00 \x00\xe9\x00\n",
		"padded":    "v é\n\x1a\x00\x00",
	} {
		if got, err := Decode([]byte(data)); err != nil || string(got) != "v é\n" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestErrorsNameTheFileAndCause(t *testing.T) {
	folder := t.TempDir()
	binary, missing := filepath.Join(folder, "binary"), filepath.Join(folder, "missing")
	if err := os.WriteFile(binary, []byte("a\nb\x00c"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{binary: ": line 2: a zero byte", folder: ": is a folder"} {
		if _, err := Read(path); err == nil || !strings.HasPrefix(err.Error(), path+want) {
			t.Errorf("got %v, want %s", err, path+want)
		}
	}
	if _, err := Read(missing); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), missing) {
		t.Errorf("got %v", err)
	}
}
