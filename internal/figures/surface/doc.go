// Package surface answers queries about a set of triangles: rays, nearest
// points, and what is inside. It is the machinery behind mesh.Index, and mesh
// shapes hold one.
//
// Triangles are met from both sides. Where several are equally good, the one
// with the lowest number is reported. An [Index] is safe for concurrent use, and
// its queries do not allocate, except that the first to need a winding number or
// an extent builds a table.
package surface
