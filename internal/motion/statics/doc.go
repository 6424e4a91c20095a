// Package statics finds the stress in a structure, and where it fails.
//
// A structure is rigid cells, joined by springs that are spread over the faces that they share:
// Kawai's rigid-body-spring model. The forces balance on every cell, so a cantilever or a span has the
// stress of beam theory at each bond, and a redundant frame shares its load by stiffness.
//
// A bond that cracks goes on bearing compression and friction. That makes the problem nonlinear, so it
// is taken in rounds: [Frame.Solve] with the cracks as they stand, then [Frame.Review] to open, close
// or break them. An open crack keeps a trace of its stiffness. Equilibrium that leans on that trace is
// a mechanism, and the cracks on which it leans come apart.
//
// Every result is a function of the cells, the bonds with their wounds, the loads and the first guess.
// What a Frame keeps between calls only saves time.
package statics
