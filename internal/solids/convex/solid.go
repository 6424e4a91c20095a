package convex

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Solid is a bounded convex solid with volume. It never changes once made.
type Solid struct {
	planes  []Plane
	corners []corner
	bounds  geom.Box
}

// corner is where three planes meet. They run counter-clockwise seen from outside,
// and next[k] is the corner at the far end of the edge that leaves planes[k].
type corner struct {
	position geom.Vec3
	planes   [3]int32
	next     [3]int32
}

// following[k] is (k+1)%3, for k up to 3.
var following = [4]int{1, 2, 0, 1}

func (c *corner) slot(plane int32) int {
	switch plane {
	case c.planes[0]:
		return 0
	case c.planes[1]:
		return 1
	}
	return 2
}

// NewBox returns the solid box, which must have volume. Its faces carry tag.
func NewBox(box geom.Box, tag int32) *Solid {
	s := &Solid{planes: make([]Plane, 6), corners: make([]corner, 8), bounds: box}
	for axis := range 3 {
		s.planes[2*axis] = Plane{Normal: geom.Vec3{}.With(axis, -1), Offset: flush(-box.Min.At(axis)), Tag: tag}
		s.planes[2*axis+1] = Plane{Normal: geom.Vec3{}.With(axis, 1), Offset: flush(box.Max.At(axis)), Tag: tag}
	}
	for i, position := range box.Corners() {
		n := int32(i)
		x, y, z := n&1, n>>1&1, n>>2
		c := corner{position: position, planes: [3]int32{x, 2 + y, 4 + z}, next: [3]int32{n ^ 1, n ^ 2, n ^ 4}}
		if (x+y+z)%2 == 0 { // an odd number of mirrors away from the corner at Max
			c.planes[0], c.planes[1] = c.planes[1], c.planes[0]
			c.next[0], c.next[1] = c.next[1], c.next[0]
		}
		s.corners[i] = c
	}
	return s
}

// New returns what lies inside all the planes and near bounds, and false if
// nothing does. Bounds should hold the result: it is cut off a little beyond them.
func New(planes []Plane, bounds geom.Box) (*Solid, bool) {
	margin := bounds.Size().MaxComponent()
	if bounds.IsEmpty() || margin == 0 {
		return nil, false
	}
	var c Clipper
	c.Load(NewBox(bounds.Grown(margin), 0))
	if !c.CropAll(planes) {
		return nil, false
	}
	return c.Solid(), true
}

// Planes returns the plane of each face. The caller must not change them.
func (s *Solid) Planes() []Plane { return s.planes }

// Bounds returns the box round the corners.
func (s *Solid) Bounds() geom.Box { return s.bounds }

// Extent returns the least and the greatest of direction·p over the solid.
func (s *Solid) Extent(direction geom.Vec3) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i := range s.corners {
		along := direction.Dot(s.corners[i].position)
		if along < low {
			low = along
		}
		if along > high {
			high = along
		}
	}
	return low, high
}

// Contains reports whether point is inside every plane, to rounding.
func (s *Solid) Contains(point geom.Vec3) bool {
	for i := range s.planes {
		if s.planes[i].Normal.Dot(point) > s.planes[i].Offset {
			return false
		}
	}
	return true
}

// resize returns a slice of length n with any content, reusing s if it can.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, 2*n)
	}
	return s[:n]
}
