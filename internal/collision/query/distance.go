package query

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
)

// Result is how two forms stand to each other, in the first one's frame.
type Result struct {
	gjk.Result
	PartA, PartB int32
}

// Distance finds the signed distance between two forms and reports true, or
// false if it is over cutoff.
//
// Between forms that are not convex it is the least over all pairs of pieces.
// A piece whose middle is inside a closed mesh may also leave through the wall
// nearest to that middle, and counts as that deep if it is deeper.
func Distance(a, b *form.Form, bInA *form.Frame, cutoff float64, out *Result) bool {
	return DistanceFrom(a, b, bInA, cutoff, geom.Vec3{}, out)
}

// DistanceFrom is Distance with a guess at the normal: a unit vector, or zero.
// Beyond the cutoff it leaves a better guess in out.Normal.
func DistanceFrom(a, b *form.Form, bInA *form.Frame, cutoff float64, guess geom.Vec3, out *Result) bool {
	if a.Convex() && b.Convex() {
		out.PartA, out.PartB = 0, 0
		return gjk.Distance(a, b, bInA, cutoff, guess, &out.Result)
	}
	if opensSecond(a, b) {
		aInB := bInA.Inverse()
		within := DistanceFrom(b, a, &aInB, cutoff, aInB.Rotate(guess.Neg()), out)
		out.swap()
		out.move(bInA)
		return within
	}

	s := nearestSearch{best: Result{Result: gjk.Result{Normal: guess}}, limit: max(cutoff, 0), slack: float64(1e-9*(a.Size+b.Size)) + float64(1e-13*bInA.Position.Len())}
	switch {
	case a.Kind == form.Compound:
		s.amongChildren(a.Parts, b, bInA)
	case b.Convex():
		s.amongTriangles(a.Surface, b, bInA)
		s.outOf(a.Surface, b, bInA)
	default:
		s.betweenMeshes(a.Surface, b.Surface, bInA)
	}
	*out = s.best
	return s.found && s.best.Distance <= cutoff
}

// opensSecond reports whether b, rather than a, is to be taken apart first.
// Compounds go before meshes, and the larger compound before the smaller.
func opensSecond(a, b *form.Form) bool {
	return a.Convex() || b.Kind == form.Compound && (a.Kind != form.Compound || b.Size > a.Size)
}

func (r *Result) swap() {
	r.Normal, r.PointA, r.PointB, r.PartA, r.PartB = r.Normal.Neg(), r.PointB, r.PointA, r.PartB, r.PartA
}

func (r *Result) move(frame *form.Frame) {
	r.Normal, r.PointA, r.PointB = frame.Rotate(r.Normal), frame.Apply(r.PointA), frame.Apply(r.PointB)
}

// nearestSearch keeps the least of the distances that it is offered.
type nearestSearch struct {
	best  Result // until one is found, its normal is a guess
	found bool
	limit float64
	// slack keeps rounding from cutting off a tie, which would let the order of
	// visits choose the answer.
	slack float64
}

func (s *nearestSearch) cutoff() float64 { return s.limit + s.slack }

// reach is how far apart the boxes of a better pair can be.
func (s *nearestSearch) reach() float64 { return max(s.cutoff(), 0) }

func (s *nearestSearch) offer(r *Result) {
	if r.Distance < s.limit || r.Distance == s.limit && (!s.found || lowerParts(r.PartA, r.PartB, s.best.PartA, s.best.PartB)) {
		s.best, s.found, s.limit = *r, true, r.Distance
	}
}

func lowerParts(a, b, otherA, otherB int32) bool { return a < otherA || a == otherA && b < otherB }

func (s *nearestSearch) amongChildren(parts *form.Parts, b *form.Form, bInA *form.Frame) {
	var r Result
	var inChild form.Frame // declared in the closure, these would go to the heap
	parts.Nearest(b.QuickBounds(bInA), s.reach(), func(child *form.Child) float64 {
		if inChild = bInA.RelativeTo(&child.Frame); Distance(child.Form, b, &inChild, s.cutoff(), &r) {
			r.PartA = child.ID
			r.move(&child.Frame)
			s.offer(&r)
		}
		return s.reach()
	})
}

func (s *nearestSearch) amongTriangles(mesh *form.Surface, b *form.Form, bInA *form.Frame) {
	var triangle form.Form
	var r Result
	lowest := func() float64 { // of b along the best direction so far, which rules out most triangles
		return bInA.Apply(b.Support(bInA.Unrotate(s.best.Normal.Neg()))).Dot(s.best.Normal)
	}
	low := lowest()
	mesh.Tree.Nearest(b.Bounds(bInA), s.reach(), func(item int32) float64 {
		if low-mesh.Height(item, s.best.Normal) > s.reach() {
			return s.reach()
		}
		triangle.SetTriangle(mesh.Corners(item))
		if r.PartA = item; gjk.Distance(&triangle, b, bInA, s.cutoff(), geom.Vec3{}, &r.Result) {
			s.offer(&r)
			low = lowest()
		}
		return s.reach()
	})
}

// outOf offers the way out for a convex form whose middle is inside a mesh.
func (s *nearestSearch) outOf(mesh *form.Surface, b *form.Form, bInA *form.Frame) {
	if r, inside := wayOut(mesh, bInA.Apply(b.Middle)); inside {
		deepest := bInA.Apply(b.Support(bInA.Unrotate(r.Normal.Neg())))
		r.Distance = deepest.Sub(r.PointA).Dot(r.Normal)
		r.PointA, r.PointB = deepest.AddScaled(r.Normal, -r.Distance), deepest
		s.offer(&r)
	}
}

// wayOut returns the distance from a closed mesh to a point that is inside it.
func wayOut(mesh *form.Surface, point geom.Vec3) (r Result, inside bool) {
	if !encloses(mesh, point) {
		return r, false
	}
	wall, _ := mesh.Nearest(point, math.Inf(1))
	r.Distance, r.Normal, r.PointA, r.PointB, r.PartA = -wall.Distance, wall.Position.Sub(point).Unit(), wall.Position, point, wall.Triangle
	// On the surface itself the direction is noise.
	return r, wall.Distance > 1e-12*(point.Len()+mesh.Tree.Bounds().Size().Len())
}

func encloses(mesh *form.Surface, point geom.Vec3) bool { return mesh.Closed && mesh.Contains(point) }
