package convex

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// SharesFace reports whether two solids cut from one have some area of a face in
// common, wider than tolerance. Such solids hold the two sides of the very same plane.
func SharesFace(a, b *Solid, tolerance float64) bool {
	for i := range a.planes {
		p := &a.planes[i]
		for k := range b.planes {
			if q := &b.planes[k]; p.Offset == -q.Offset && p.Normal == q.Normal.Neg() {
				return !a.faceOutside(int32(i), b, k, tolerance) && !b.faceOutside(int32(k), a, i, tolerance)
			}
		}
	}
	return false
}

// faceOutside reports whether a face of s lies beyond a plane of other, apart from
// skip. Two convex polygons that do not overlap are parted by a side of one of them.
func (s *Solid) faceOutside(face int32, other *Solid, skip int, tolerance float64) bool {
	var buffer [16]geom.Vec3
	points := buffer[:0]
	for i := range s.corners {
		if c := &s.corners[i]; c.planes[0] == face || c.planes[1] == face || c.planes[2] == face {
			points = append(points, c.position)
		}
	}
	across := other.planes[skip].Normal
	tolerance /= norm1(across)
planes:
	for i := range other.planes {
		if i == skip {
			continue
		}
		p := &other.planes[i]
		limit := p.Offset - float64(tolerance*norm1(p.Normal.Cross(across)))
		for _, point := range points {
			if p.Normal.Dot(point) < limit {
				continue planes
			}
		}
		return true
	}
	return false
}

// Abuts reports whether any two solids overlap, or face each other across less than
// gap. Meeting along an edge is not enough.
func (c *Clipper) Abuts(a, b *Solid, gap float64) bool {
	c.Load(a)
	for _, p := range b.planes {
		p.Offset, p.Unit = p.Offset+float64(gap*p.Normal.Len()), 0
		if !c.Crop(p) {
			return false
		}
	}
	edge := min(a.bounds.Size().Len(), b.bounds.Size().Len())
	return c.Volume() > 2*gap*gap*edge
}

// Height returns how far point is outside the plane that it is farthest outside of.
// That is its distance near a face, a little less near an edge, and negative inside.
func (s *Solid) Height(point geom.Vec3) float64 {
	height := math.Inf(-1)
	for i := range s.planes {
		height = max(height, s.planes[i].Normalized().SignedDistance(point))
	}
	return height
}
