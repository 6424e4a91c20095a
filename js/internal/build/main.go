// Build makes the npm package's dist folder from the Go packages as they are now. Run it anywhere in the module.
package main

import (
	"bytes"
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/scree3d/scree/js/internal/bind"
	"github.com/scree3d/scree/js/internal/wasm"
)

var debug = flag.Bool("debug", false, "keep the names of functions, for profiles and stack traces")

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := build(); err != nil {
		log.Fatal(err)
	}
}

func build() error {
	module, err := wasm.Go("list", "-m", "-f={{.Dir}}")
	if err != nil {
		return err
	}
	if err := os.Chdir(filepath.Join(string(bytes.TrimSpace(module)), "js")); err != nil {
		return err
	}
	binding, err := bind.Generate(wasm.Go)
	if err != nil {
		return err
	}
	if err := writeFiles("_engine", map[string][]byte{"main.go": binding.Go}); err != nil {
		return err
	}
	for _, omission := range binding.Omitted {
		log.Print("not bound: ", omission)
	}
	license, err := os.ReadFile("../LICENSE")
	if err != nil {
		return err
	}
	engine, err := compile()
	if err != nil {
		return err
	}
	if err := writeFiles("dist", map[string][]byte{"index.js": binding.JavaScript, "index.d.ts": binding.TypeScript, "scree.wasm": engine, "LICENSE": license}); err != nil {
		return err
	}

	return os.CopyFS("dist", os.DirFS("src"))
}

// compile builds the generated program, and links its kernels into it.
func compile() ([]byte, error) {
	if _, err := wasm.Go("build", "-buildmode=c-shared", "-o=_engine/go.wasm", "./_engine"); err != nil {
		return nil, err
	}
	program, err := os.ReadFile("_engine/go.wasm")
	if err != nil {
		return nil, err
	}
	kernels, err := wasm.KernelsOf("./_engine")
	if err != nil {
		return nil, err
	}
	return wasm.Link(program, wasm.Options{Kernels: kernels, Debug: *debug})
}

// writeFiles makes a folder that holds just these files.
func writeFiles(folder string, files map[string][]byte) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
