// Package testfiles finds the real models that some tests read. They are other
// people's work, so they live outside the repository, in the folder that the
// environment variable SCREE_DATA names.
package testfiles

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns where the named file or folder is, and skips the test if
// SCREE_DATA is not set.
func Path(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("SCREE_DATA")
	if folder == "" {
		t.Skip("SCREE_DATA is not set")
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}
