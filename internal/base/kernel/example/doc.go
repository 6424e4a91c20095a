// Package example holds small kernels that show the generator's features, and
// random ones that strain its register allocator. Only its tests use it.
package example

//go:generate go run ./kernels
