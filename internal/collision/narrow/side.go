package narrow

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/surface"
)

// history is where B has come from, in the caller's A.
type history struct {
	known         bool
	earlier, bInA form.Frame
	// reach bounds how far any point of B has moved since.
	reach float64
}

// AppendFrom is AppendPatches for a B that has come from an earlier frame, in which it was clear of A. A
// convex part of it whose middle has passed through A's triangles since is pushed back to the side that it came from.
func (w *Workspace) AppendFrom(dst []Patch, a, b *form.Form, earlier, bInA *form.Frame, margin float64) []Patch {
	h, centre := &w.history, b.Mass.Center
	turn := earlier.Rotation.Sub(bInA.Rotation)
	h.reach = earlier.Apply(centre).Dist(bInA.Apply(centre)) + float64(b.OuterRadius*geom.Vec3{X: turn.X.Len(), Y: turn.Y.Len(), Z: turn.Z.Len()}.Len())
	if h.known = h.reach > b.InnerRadius/2; h.known {
		h.earlier, h.bInA = *earlier, *bInA
	} else {
		h.reach = 0
	}
	dst = w.AppendPatches(dst, a, b, bInA, margin, nil)
	h.known, h.reach = false, 0
	return dst
}

// sideOf returns a point, in a's frame, that is on the side of a surface where a belongs: its middle, unless that
// has passed through. A is a part of the caller's B, and aInB its frame in the surface's.
func (w *Workspace) sideOf(a *form.Form, s *form.Surface, aInB *form.Frame) (side geom.Vec3, passed bool) {
	h, v := &w.history, &w.view
	if !h.known || !v.swapped {
		return a.Middle, false
	}
	from := v.frame.ApplyInverse(h.earlier.Apply(h.bInA.ApplyInverse(v.frame.Apply(a.Middle))))
	path := aInB.Rotate(a.Middle.Sub(from))
	if path.Len() <= a.InnerRadius/2 {
		return a.Middle, false
	}
	crossings, last := 0, -1.0
	s.EachHit(aInB.Apply(from), path, 1, func(hit surface.Hit) {
		if hit.T != last { // a path through an edge meets both triangles there
			crossings, last = crossings+1, hit.T
		}
	})
	if crossings%2 == 0 {
		return a.Middle, false
	}
	return from, true
}
