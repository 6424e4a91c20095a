// Package listing holds tests to the files in api, which list what every release keeps.
package listing

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Check fails if an entry of the file is missing from the present ones, or the
// reverse. With SCREE_EXTEND_API set it adds new entries instead. It never removes one.
func Check(t *testing.T, file string, present []string) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, entry := range without(listed, present) {
		t.Errorf("gone or changed, which breaks programs that use it: %s", entry)
	}
	added := without(present, listed)
	if os.Getenv("SCREE_EXTEND_API") == "" {
		for _, entry := range added {
			t.Errorf("not in %s (set SCREE_EXTEND_API=1 to list it): %s", file, entry)
		}
		return
	}
	listed = append(listed, added...)
	slices.Sort(listed)
	if err := os.WriteFile(file, []byte(strings.Join(slices.Compact(listed), "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func without(entries, others []string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return slices.Contains(others, entry) })
}
