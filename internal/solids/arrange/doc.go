// Package arrange is the machinery of booleans: it cuts two closed surfaces along
// every line where they meet each other or themselves, and keeps the faces that
// separate inside from outside.
//
// The steps, each in its own file:
//
//  1. operand: pair the edges, and refuse an open surface.
//  2. charts: grow patches that provably do not cross themselves, so that only
//     their borders need searching.
//  3. search, apart: find the pairs of triangles that may meet.
//  4. intersect, points: find where they do. A new point is held as its
//     construction from input vertices, every question about it is answered
//     exactly, and equal points get one number.
//  5. split: triangulate each cut triangle with its points and segments.
//  6. patches: join faces up to the cuts, and cast one ray from each patch to learn
//     both winding numbers on both its sides.
//  7. tidy, simplify: round, then remove what rounding made degenerate and the
//     vertices that flat faces do not need.
//  8. look, extract: carry attributes over and write the mesh.
//
// Steps 1 to 6 are exact, so what they keep is the boundary of a solid. Step 7
// only merges vertices, splits edges in all their faces, and drops pairs of
// opposite faces, none of which can open an edge.
//
// Faces that were meant to be coplanar and differ by rounding would leave skins.
// Where there are such faces, nudge moves them clear of each other before step 3,
// and back before step 7.
//
// The plan of steps 4 to 6 is that of Zhou, Grinspun, Zorin and Jacobson's mesh
// arrangements.
package arrange
