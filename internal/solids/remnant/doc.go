// Package remnant draws what is left of a model whose convex parts have been cut.
//
// A part stands for some cells of space: itself, and where the model sticks out of its
// collider, whatever is nearest to the part. The surface of a list of parts is that of
// the model within their cells. It has two kinds of face: the model's own triangles,
// clipped to the cells, and caps, which are the cells' faces where they are inside the
// model and face no other cell.
//
// Both are found as convex polygons, which cannot fail however untidy the model is. Those
// that make one flat face are then joined and triangulated again, so the count of triangles
// follows the shape of what is left, and not the way that it was divided.
//
// Unlike package convex it works to a tolerance: that of a model which was stored in 32-bit
// numbers. With the same tools, [Walls] finds convex parts for a model that has only faces.
package remnant
