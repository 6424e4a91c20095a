package query

import (
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
)

// Overlap reports whether two forms touch or overlap. What is wholly inside a
// closed mesh overlaps it.
func Overlap(a, b *form.Form, bInA *form.Frame) (overlap bool) {
	if a.Convex() && b.Convex() {
		return gjk.Overlap(a, b, bInA)
	}
	if opensSecond(a, b) {
		aInB := bInA.Inverse()
		return Overlap(b, a, &aInB)
	}
	switch {
	case a.Kind == form.Compound:
		var inChild form.Frame
		a.Parts.Nearest(b.QuickBounds(bInA), 0, func(child *form.Child) float64 {
			inChild = bInA.RelativeTo(&child.Frame)
			overlap = Overlap(child.Form, b, &inChild)
			return stopIf(overlap)
		})
		return overlap
	case b.Convex():
		var triangle form.Form
		a.Surface.Tree.Nearest(b.Bounds(bInA), 0, func(item int32) float64 {
			triangle.SetTriangle(a.Surface.Corners(item))
			overlap = gjk.Overlap(&triangle, b, bInA)
			return stopIf(overlap)
		})
		return overlap || encloses(a.Surface, bInA.Apply(b.Middle))
	}
	return meshesOverlap(a.Surface, b.Surface, bInA)
}

// stopIf returns the reach that ends a search of a tree, or keeps it to boxes that touch.
func stopIf(done bool) float64 {
	if done {
		return -1
	}
	return 0
}
