// Package bvh is the project's static bounding volume hierarchy: an 8-wide
// tree over boxes, built once and then read from any number of goroutines.
//
// An item is the position of a box in the slice given to [Build]. Every item
// has a slot of its own in some node, so a query reports an item only if the
// item's own box passes, and callers need no second box test.
//
// Boxes are stored as whole numbers of cells on a grid of 2^24 cells across the
// tree, rounded outwards. Such numbers are exact in float32, so the tree works
// alike at any size and distance from the origin. Queries are conservative:
// they never miss an item, and may report one that is a few cells away.
//
// No query allocates. The tree, and the order in which a query reports items,
// depend on the input alone.
package bvh
