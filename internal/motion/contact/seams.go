package contact

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/solver"
)

// A Footing is a manifold of a dynamic body on a static one.
type Footing struct {
	*solver.Manifold
	Ground *body.Body
	Part   int32
}

// mayHaveSeams reports whether B may rest on more static bodies than one. The
// narrow phase hides the seams within a body.
func (s *Store) mayHaveSeams(head *Head) bool {
	return s.Bodies.All[head.A].IsStatic() && s.staticPairs[head.B] > 1
}

// SmoothSeams is Smooth for the body of a pair whose manifolds are new.
func (s *Store) SmoothSeams(pair int32) {
	head, footings := &s.Heads[pair], s.scratch.footings[:0]
	if !s.mayHaveSeams(head) {
		return
	}
	for e := range s.Edges.Of(head.B) {
		if ground := &s.Bodies.All[s.Edges.Other(e)]; ground.IsStatic() {
			for at := range s.ManifoldsOf(e.Slot()) {
				footings = append(footings, Footing{&s.Manifolds[at], ground, s.Links[at].PartA})
			}
		}
	}
	slices.SortStableFunc(footings, func(a, b Footing) int { return cmp.Compare(a.Ground.ID, b.Ground.ID) })
	Smooth(&s.Bodies.All[head.B], footings, &s.Bodies.All[head.A])
	s.scratch.footings = footings
}

// Smooth keeps a body from tripping where static pieces abut. If a piece of ground is
// flush with the plane that the body touches on another, its edge and its hidden
// side are no obstacle, so its manifold is turned to face along that plane.
func Smooth(b *body.Body, footings []Footing, ground *body.Body) {
	// The hidden side of a tile is itself about to be turned, though the next tile in its row is flush with it.
	onSeam := func(f Footing) bool {
		return slices.ContainsFunc(footings, func(floor Footing) bool { return f.flush(floor, b) && !floor.flush(f, b) })
	}
	for _, f := range footings {
		if f.Ground != ground {
			continue
		}
		if at := slices.IndexFunc(footings, func(floor Footing) bool { return f.flush(floor, b) && !onSeam(floor) }); at >= 0 {
			f.faceAlong(footings[at], b)
		}
	}
}

// plane returns the ground's surface, relative to the body's centre of mass.
func (f Footing) plane() geom.Plane {
	normal := body.Double(f.Normal)
	return geom.Plane{Normal: normal, Offset: normal.Dot(body.Double(f.Arms[0].To)) - float64(f.Gaps[0])}
}

// flush reports whether f's piece comes up to the plane of another body's floor and no further, while f faces another way.
func (f Footing) flush(floor Footing, b *body.Body) bool {
	const sameWay = 1e-4
	plane := floor.plane()
	if f.Ground == floor.Ground || body.Double(f.Normal).Dist(plane.Normal) < sameWay {
		return false
	}
	top, ok := highestPoint(f.Ground.Form, f.Part, f.Ground.Frame.Unrotate(plane.Normal))
	return ok && math.Abs(plane.SignedDistance(f.Ground.Frame.Apply(top).Sub(b.Center))) < float64(f.Slack())/4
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
	top := f.Surface.Vertex(corners[0])
	for _, corner := range corners[1:] {
		if v := f.Surface.Vertex(corner); v.Dot(direction) > top.Dot(direction) {
			top = v
		}
	}
	return top, true
}

func (f Footing) faceAlong(floor Footing, b *body.Body) {
	plane := floor.plane()
	// The lowest point of a rounded body moves round with the normal.
	rounding := body.Double(f.Normal).Sub(plane.Normal).Scale(b.Form.Radius)
	for i := range f.Count() {
		arm := body.Double(f.Arms[i].To).Add(rounding)
		f.Arms[i].To, f.Gaps[i] = body.Single(arm), float32(plane.SignedDistance(arm))
	}
	f.Normal = floor.Normal
}
