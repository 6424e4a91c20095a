// Package convex crops convex solids by planes, any number of times, without
// building up error.
//
// A [Solid] is its planes. A corner is the three planes that meet there, and its
// position is always computed from those, never from an earlier corner. Which
// side of a new plane a corner lies on is decided exactly, so neighbouring faces
// cannot disagree and every cut closes into one loop.
//
// Every corner has exactly three edges. Where more faces meet in a point, the
// point is several corners joined by edges of no length, and [Boundary] makes
// them one again.
//
// Planes are of two kinds. [NewPlane] keeps a face just as it is given. A [Grid]
// snaps a cutting plane to small integers, so that coincidences between cuts are
// exact, and cheap to recognise.
package convex
