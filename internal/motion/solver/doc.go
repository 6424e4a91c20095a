// Package solver finds the impulses that satisfy contacts and joints, and moves
// bodies through a step, eight constraints at a time in float32.
//
// A step is cut into substeps. Each applies forces and the impulses of the one
// before, solves every constraint once as a stiff damped spring, moves the
// bodies, and solves once more without the springs, so that closing an error
// leaves no speed behind. The springs' frequency rises with the number of
// substeps, which is how a heavily loaded island is made stiffer.
//
// Constraints of one colour share no dynamic body, so they can go in any lane
// and on any thread. A result depends on the colours, and on nothing else about
// the order of bodies or constraints, apart from the sign of a zero.
//
// The solver sees only offsets and velocities, never a position, so it is as
// accurate far from the origin as near it.
package solver

//go:generate go run ./kernels
