package query

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// A track is the way of one form as another sees it.
type track struct {
	start, end form.Frame
}

func (t *track) set(viewer, other *mover) {
	t.start.SetRelative(&other.start, &viewer.start)
	t.end.SetRelative(other.at(1, nil), viewer.at(1, nil))
}

func (m *mover) bounds(frame *form.Frame, tight bool) geom.Box {
	if tight {
		return m.form.Bounds(frame)
	}
	return m.form.QuickBounds(frame)
}

// corridor returns a box, and a straight move that keeps the form inside it.
func (t *track) corridor(viewer, other *mover, tight bool) (box geom.Box, move geom.Vec3) {
	if box = other.bounds(&t.start, tight); !viewer.turns() && !other.turns() {
		return box, viewer.start.Unrotate(other.displacement.Sub(viewer.displacement))
	}
	if lever := other.lever(); other.sag > lever/2 { // it spins so fast that a ball holds it better
		pivot := viewer.start.ApplyInverse(other.pivot)
		box = geom.Box{Min: pivot, Max: pivot}.Grown(float64(lever*(1+1e-9)) + other.form.Radius + float64(viewer.pivotBend(other)/8))
		return box, viewer.at(1, nil).ApplyInverse(other.pivot.Add(other.displacement)).Sub(pivot)
	}
	last := other.bounds(&t.end, tight)
	move = last.Center().Sub(box.Center())
	return box.Union(geom.Box{Min: last.Min.Sub(move), Max: last.Max.Sub(move)}).Grown(other.sag), move
}

// clears reports whether a convex form stays beyond reach of a triangle's plane.
func (t *track) clears(other *mover, a, b, c geom.Vec3, reach float64) bool {
	const leastSine = 1e-6 // rounding decides a sliver's plane
	f, ab, ac := other.form, b.Sub(a), c.Sub(a)
	up := ab.Cross(ac)
	if !f.Convex() || !(up.LenSq() > leastSine*leastSine*ab.LenSq()*ac.LenSq()) {
		return false
	}
	if up.Dot(t.start.Apply(f.Middle).Sub(a)) < 0 {
		up = up.Neg()
	}
	least := (reach + other.sag + f.Radius) * up.Len()
	above := func(frame *form.Frame) bool {
		return frame.Apply(f.CoreSupport(frame.Unrotate(up).Neg())).Sub(a).Dot(up) > least
	}
	return above(&t.end) && above(&t.start)
}
