// Package quickhull builds the convex hull of points as a closed surface of triangles.
//
// Every question of which side of a face a point lies on is answered exactly, so the surface is
// convex and closed whatever the input, with no tolerance to tune. Points that tie with a face are
// left out, but one that was a corner when it was added may end up within a flat face or a straight
// edge. Package hull merges those faces.
//
// [Builder.BuildRough] gives up that exactness for speed, for searches that try thousands of hulls.
//
// A [Builder] keeps its storage, so that code which builds many small hulls allocates
// nothing. Coordinates must be finite and below 1e50 in magnitude.
package quickhull
