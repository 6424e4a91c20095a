package wasm

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
)

// Go runs the go command for the target that [Link] takes, and returns its output.
func Go(verb string, args ...string) ([]byte, error) {
	command := exec.Command("go", append([]string{verb, "-trimpath", "-buildvcs=false", "-tags=simd128"}, args...)...)
	command.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	command.Stderr = os.Stderr
	return command.Output()
}

// KernelsOf reads the generated .wat files of all that a package or its tests import.
func KernelsOf(pkg string) (kernels []string, err error) {
	folders, err := Go("list", "-deps", "-test", "-f={{if not .Standard}}{{.Dir}}{{end}}", pkg)
	if err != nil {
		return nil, err
	}
	for folder := range strings.Lines(string(folders)) {
		files := os.DirFS(strings.TrimSpace(folder))
		names, _ := fs.Glob(files, "*_simd128.wat")
		for _, name := range names {
			text, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, err
			}
			kernels = append(kernels, string(text))
		}
	}
	return kernels, nil
}
