// Package world is the state of a simulation and the step that advances it.
// Package physics is its public face.
//
// A step finds new pairs of bodies whose enlarged boxes overlap, brings the contact
// patches of the pairs that have moved up to date, solves each group of islands,
// moves the bodies, and reports what happened.
//
// State is flat arrays linked by index, so a snapshot is a few copies. Whatever a
// result depends on is visited in order of index: free slots are reused lowest
// first, and what threads find is sorted before it is applied. The trees, the lists
// round each body and the order of the solver's rows are only there for speed, and
// can be built again in any way.
package world
