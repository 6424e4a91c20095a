package world

import (
	"iter"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/solver"
)

// mayHaveSeams reports whether B may rest on more static bodies than one. The
// narrow phase hides the seams within a body.
func (w *World) mayHaveSeams(head *pairHead) bool {
	return w.bodies[head.a].Motion == Static && w.links[head.b].staticPairs > 1
}

// smoothSeams keeps a body from tripping where static pieces abut. If a piece is
// flush with the plane that the body touches on another, its edge and its hidden
// side are no obstacle, so its patch is turned to face along that plane.
func (w *World) smoothSeams(pair int32) {
	head := &w.pairHeads[pair]
	if !w.mayHaveSeams(head) {
		return
	}
	for at := range w.patchesOf(pair) {
		// The lowest slot wins, so that the order of the body's list does not matter.
		floor := int32(math.MaxInt32)
		for other := range w.floorsOf(at) {
			if other < floor && !w.onSeam(other) {
				floor = other
			}
		}
		if floor != math.MaxInt32 {
			w.faceAlong(at, floor)
		}
	}
}

// floorsOf yields the patches on other static bodies with which a patch's piece is flush.
func (w *World) floorsOf(patch int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		link := &w.patchLinks[patch]
		for e := range w.pairEnds(link.b) {
			if e.slot() == link.pair || w.bodies[w.pairHeads[e.slot()].a].Motion != Static {
				continue
			}
			for other := range w.patchesOf(e.slot()) {
				if w.flush(patch, other) && !yield(other) {
					return
				}
			}
		}
	}
}

// onSeam reports whether a patch is itself about to be turned, as is the hidden side
// of a tile, with which the next tile in its row is also flush.
func (w *World) onSeam(patch int32) bool {
	for floor := range w.floorsOf(patch) {
		if !w.flush(floor, patch) {
			return true
		}
	}
	return false
}

// surfaceOf returns the plane of a patch on a static body, relative to the other's centre of mass.
func surfaceOf(p *solver.Patch) geom.Plane {
	normal := vec64(p.Normal)
	return geom.Plane{Normal: normal, Offset: normal.Dot(vec64(p.Arms[0].To)) - float64(p.Gaps[0])}
}

// flush reports whether the static piece of a patch comes up to the plane of
// floor and no further, while the patch faces another way.
func (w *World) flush(patch, floor int32) bool {
	link, plane := &w.patchLinks[patch], surfaceOf(&w.patches[floor])
	a := &w.bodies[link.a]
	const sameWay = 1e-4
	if vec64(w.patches[patch].Normal).Dist(plane.Normal) < sameWay {
		return false
	}
	top, ok := highestPoint(a.Form, link.partA, a.Frame.Unrotate(plane.Normal))
	height := plane.SignedDistance(a.Frame.Apply(top).Sub(w.bodies[link.b].Center))
	return ok && math.Abs(height) < float64(w.patches[patch].Arms[0].Slack)/4
}

// highestPoint returns the farthest point along a direction of one convex part of a form.
func highestPoint(f *form.Form, part int32, direction geom.Vec3) (geom.Vec3, bool) {
	switch {
	case f.Convex():
		return f.Support(direction), true
	case f.Parts != nil:
		child := f.Parts.Find(part)
		if child == nil || !child.Form.Convex() {
			return geom.Vec3{}, false
		}
		return child.Frame.Apply(child.Form.Support(child.Frame.Unrotate(direction))), true
	case part < 0 || int(part) >= len(f.Surface.Triangles):
		return geom.Vec3{}, false
	}
	corners := f.Surface.Triangles[part]
	top := f.Surface.Vertices[corners[0]]
	for _, corner := range corners[1:] {
		if v := f.Surface.Vertices[corner]; v.Dot(direction) > top.Dot(direction) {
			top = v
		}
	}
	return top, true
}

func (w *World) faceAlong(patch, floor int32) {
	p, plane := &w.patches[patch], surfaceOf(&w.patches[floor])
	// The lowest point of a rounded body moves round with the normal.
	rounding := vec64(p.Normal).Sub(plane.Normal).Scale(w.bodies[w.patchLinks[patch].b].Form.Radius)
	for i := 0; i < len(p.Gaps) && p.Gaps[i] < solver.NoGap; i++ {
		arm := vec64(p.Arms[i].To).Add(rounding)
		p.Arms[i].To, p.Gaps[i] = vec32(arm), float32(plane.SignedDistance(arm))
	}
	p.Normal = w.patches[floor].Normal
}
