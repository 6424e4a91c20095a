package cli

import (
	"os"
	"path/filepath"

	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/base/inputs"
)

// checkOutput refuses a path that cannot be written, or that is one of the operands or of the files read so far.
// Writing would refuse the same, but only after the work. No path is no fault.
func checkOutput(path string, operands ...string) error {
	inputs.Protect(operands...)
	if path == "" {
		return nil
	}
	return atomicfile.Check(path)
}

func isSamePath(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
