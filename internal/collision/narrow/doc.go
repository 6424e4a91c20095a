// Package narrow finds where two forms touch, as patches of up to four points
// that share a normal.
//
// Everything is in the frame of A, the first form. A normal points from A to B,
// a point lies on A's surface, and its separation is negative in overlap. Points
// are reported out to a margin, so that a solver can stop bodies as they arrive.
//
// A convex pair is settled in two steps. First comes the direction of greatest
// separation: by a closed form, by a walk over the faces of the Minkowski
// difference that resumes where the last one ended, or by the gjk package for
// curved or deeply overlapping forms. Then the vertex, edge or face that each
// form presents along that direction is clipped against the other's.
//
// Triangles that are gentle ground take a shorter way; see ground.go and overlay.go.
// Against any others, a contact on an edge or a vertex counts only if no other
// triangle there stands further out along its normal. Flat and hollow seams
// therefore never catch a sliding body, while ridges and rims hold. Triangles
// push a form towards the side that its middle is on, unless they lie under the
// face that it rests on. The children of a compound hide their seams in the same
// way; see [Workspace.Hides].
package narrow
