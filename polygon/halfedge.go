package polygon

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/exact"
)

// A halfEdge is one side of an edge. The other side of half-edge e is e^1.
// Edges keep their numbers through flips, so what is known of them stays put.
type halfEdge struct {
	origin int32 // the point it leaves
	next   int32 // the next half-edge counter-clockwise round the face on its left
}

// Owners of an edge, other than the input edge of that number.
const (
	free  = -1 // a diagonal, which may be flipped
	frame = -2 // part of the outer boundary of the subdivision
)

// A subdivision is a triangulation in the making.
//
// Which side of an edge a point lies on is always decided on points. Which of
// two diagonals is better is decided on metric, if there is one: a polygon in
// 3D is projected along an axis, which is exact but distorts its angles.
type subdivision struct {
	points []geom.Vec2
	metric []geom.Vec2
	halves []halfEdge
	owner  []int32 // for each edge: free, frame, or an input edge that runs along it
	out    []int32 // for each point, a half-edge that leaves it
	stack  []int32
}

func (s *subdivision) clearEdges(capacity int) {
	s.halves = slices.Grow(s.halves[:0], 2*capacity)
	s.owner = slices.Grow(s.owner[:0], capacity)
	s.out = resized(s.out, len(s.points))
	s.stack = s.stack[:0]
}

// addEdge returns the half-edge from a to b of a new edge, not yet linked to any other.
func (s *subdivision) addEdge(a, b, owner int32) int32 {
	e := int32(len(s.halves))
	s.halves = append(s.halves, halfEdge{origin: a}, halfEdge{origin: b})
	s.owner = append(s.owner, owner)
	return e
}

func (s *subdivision) origin(e int32) int32 { return s.halves[e].origin }
func (s *subdivision) target(e int32) int32 { return s.halves[e^1].origin }
func (s *subdivision) next(e int32) int32   { return s.halves[e].next }

// previous returns the half-edge before e in its triangle.
func (s *subdivision) previous(e int32) int32 { return s.next(s.next(e)) }

// turnLeft returns the next half-edge counter-clockwise round the origin of e.
func (s *subdivision) turnLeft(e int32) int32 { return s.previous(e) ^ 1 }

// link makes a triangle of three half-edges.
func (s *subdivision) link(a, b, c int32) {
	s.halves[a].next, s.halves[b].next, s.halves[c].next = b, c, a
}

func (s *subdivision) orient(a, b, c int32) int {
	p, q, r := &s.points[a], &s.points[b], &s.points[c]
	return exact.Orient2D(p.X, p.Y, q.X, q.Y, r.X, r.Y)
}

// prefersFlip reports whether the quadrilateral a, d, b, c, now cut from a to b, is better cut from c to d.
//
// A flip that passes the circle test lowers the triangulation as lifted onto
// a paraboloid, so flipping always ends. Under a separate metric the test no
// longer implies that the quadrilateral is convex, and that is checked too.
func (s *subdivision) prefersFlip(a, b, c, d int32) bool {
	if len(s.metric) == 0 {
		return inCircle(s.points, a, b, c, d)
	}
	return inCircle(s.metric, a, b, c, d) && s.orient(c, a, d) > 0 && s.orient(d, b, c) > 0
}

// inCircle reports whether d is inside the circle through a, b, c beyond doubt.
// Where rounding hides the answer, either diagonal is as good as the other; and
// since the points of circles and grids all come to that, not settling it saves much.
func inCircle(points []geom.Vec2, a, b, c, d int32) bool {
	p, q, r, x := points[a], points[b], points[c], points[d]
	// The determinant is, times four lengths, the sine of the sum of the angles at c and d.
	sinC, cosC, sinSizeC, cosSizeC := angleTerms(p.Sub(r), q.Sub(r))
	sinD, cosD, sinSizeD, cosSizeD := angleTerms(q.Sub(x), p.Sub(x))
	size := float64(sinSizeC*cosSizeD) + float64(cosSizeC*sinSizeD)
	if !(size > 0x1p-900 && size < 0x1p900) {
		return exact.InCircle(p.X, p.Y, q.X, q.Y, r.X, r.Y, x.X, x.Y) > 0
	}
	const roundingError = 12 * 0x1p-53 // each term has been rounded at most ten times
	return float64(sinC*cosD)+float64(cosC*sinD) < -roundingError*size
}

// angleTerms returns the cross and dot products of u and v, and for each the sum of the magnitudes of its terms.
func angleTerms(u, v geom.Vec2) (cross, dot, crossSize, dotSize float64) {
	xy, yx, xx, yy := float64(u.X*v.Y), float64(u.Y*v.X), float64(u.X*v.X), float64(u.Y*v.Y)
	return xy - yx, xx + yy, math.Abs(xy) + math.Abs(yx), math.Abs(xx) + math.Abs(yy)
}

// improvable reports whether e is a diagonal that is not locally Delaunay.
func (s *subdivision) improvable(e int32) bool {
	return s.owner[e>>1] == free &&
		s.prefersFlip(s.origin(e), s.target(e), s.target(s.next(e)), s.target(s.next(e^1)))
}

// flip turns e into the other diagonal of its quadrilateral. It returns the two sides that were on the right of e.
func (s *subdivision) flip(e int32) (ad, db int32) {
	bc := s.next(e)
	ca := s.next(bc)
	ad = s.next(e ^ 1)
	db = s.next(ad)
	s.out[s.origin(e)], s.out[s.origin(bc)] = ad, bc
	s.halves[e].origin, s.halves[e^1].origin = s.origin(db), s.origin(ca)
	s.link(e, ca, ad)
	s.link(e^1, db, bc)
	return ad, db
}

// improve flips the edges on the stack, and those that each flip exposes, until all are locally Delaunay.
func (s *subdivision) improve() {
	for len(s.stack) > 0 {
		e := s.pop()
		if s.improvable(e) {
			ad, db := s.flip(e)
			s.stack = append(s.stack, ad, db, s.next(e), s.next(db))
		}
	}
}

func (s *subdivision) pop() int32 {
	e := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	return e
}

// resized returns a slice of length n with any contents, in the storage of s if it fits.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
