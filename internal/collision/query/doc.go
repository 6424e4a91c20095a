// Package query answers questions about any form or pair of forms: distance,
// overlap, rays and sweeps. It takes compounds, meshes and height fields apart
// into convex pieces through their trees, and hands the pieces to package gjk.
//
// A part is the id of a compound's own child, the number of a triangle of a mesh
// or a height field, or 0 for a convex form. Ties go to the lowest part.
//
// Nothing here keeps state, so any goroutine may call at any time. Nothing
// allocates, but for the tables that a mesh builds on first use. Arguments are
// trusted to be finite.
package query
