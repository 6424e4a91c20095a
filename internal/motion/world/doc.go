// Package world is a simulation: its stores of bodies, contacts and joints, the edits that keep
// them in agreement, and a step that only puts the others' work in order. Package physics is its public face.
//
// State is flat arrays linked by index, so a snapshot is a few copies. Whatever a
// result depends on is visited in order of index: free slots are reused lowest
// first, and what threads find is sorted before it is applied. The trees, the lists
// round each body, the islands and the order of the batch solver's rows are only there
// for speed, and can be built again in any way.
package world
