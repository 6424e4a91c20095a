// Package wasm links generated SIMD128 kernels into a Go program's WebAssembly, and rewrites that
// to run faster and to be smaller. The program computes what it did.
//
// The Go compiler makes each function one loop round a jump table, so that a goroutine can resume
// after any call; every branch goes through that table, and the stack pointer is a global. A
// WebAssembly compiler can keep next to nothing in registers across such code. So:
//
//	convention.go  passes the stack pointer as a parameter and a result
//	flow.go        finds a function's true branches, and the places where it resumes
//	places.go      numbers those places afresh
//	structure.go   prints those as nested loops and blocks
//	simplify.go    folds addresses, and turns small copies into vector moves
//	slots.go       keeps values from the frame in variables
//	variables.go   drops the variables that nothing reads
//	tables.go      drops the names, files and lines that only a stack trace uses
//	unused.go      drops the tracer, and other code that never runs
//
// Goroutines, growing stacks, the collector, panics and recovery all work as before.
package wasm
