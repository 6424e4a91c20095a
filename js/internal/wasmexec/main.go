// Wasmexec runs a Go test in Node, linked and rewritten as the npm package's engine is:
//
//	go build -o /tmp/wasmexec ./js/internal/wasmexec
//	GOOS=wasip1 GOARCH=wasm go test -tags simd128 -exec /tmp/wasmexec ./physics
package main

import (
	"bytes"
	"log"
	"os"
	"os/exec"

	"github.com/scree3d/scree/js/internal/wasm"
)

const script = `
const { WASI } = require("node:wasi");
const wasi = new WASI({ version: "preview1", args: process.argv.slice(1), env: { PWD: process.cwd() }, preopens: { "/": "/" } });
const program = new WebAssembly.Module(require("node:fs").readFileSync(0));
process.exitCode = wasi.start(new WebAssembly.Instance(program, wasi.getImportObject()));
`

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: wasmexec PROGRAM [ARGUMENT...]")
	}
	program, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	kernels, err := wasm.KernelsOf(".")
	if err != nil {
		log.Fatal(err)
	}
	if program, err = wasm.Link(program, wasm.Options{Kernels: kernels}); err != nil {
		log.Fatal(err)
	}
	node := exec.Command("node", append([]string{"--no-warnings", "--eval", script, "--"}, os.Args[1:]...)...)
	node.Stdin, node.Stdout, node.Stderr = bytes.NewReader(program), os.Stdout, os.Stderr
	if err := node.Run(); err != nil {
		log.Fatal(err)
	}
}
