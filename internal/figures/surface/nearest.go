package surface

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Point is the point of a surface that is nearest to some other point.
type Point struct {
	Position geom.Vec3
	Distance float64
	U, V     float64 // the weights of the triangle's second and third corners
	Triangle int32
}

// Nearest returns the point of the surface nearest to p, if one is within reach.
func (s *Index) Nearest(p geom.Vec3, reach float64) (nearest Point, found bool) {
	s.Tree.Nearest(geom.Box{Min: p, Max: p}, reach, func(triangle int32) float64 {
		a, b, c := s.Corners(triangle)
		position, u, v := NearestOnTriangle(p, a, b, c)
		offset := position.Sub(p)
		distance := math.Sqrt(offset.Dot(offset))
		if distance < reach || distance == reach && (!found || triangle < nearest.Triangle) {
			nearest = Point{Position: position, Distance: distance, U: u, V: v, Triangle: triangle}
			found, reach = true, distance
		}
		return reach
	})
	return nearest, found
}

// SignedDistance returns the distance from p to the surface, negative where
// [Index.Contains] holds. With no triangles it is infinite.
func (s *Index) SignedDistance(p geom.Vec3) float64 {
	nearest, found := s.Nearest(p, math.Inf(1))
	switch {
	case !found:
		return math.Inf(1)
	case nearest.Distance > 0 && s.Contains(p):
		return -nearest.Distance
	}
	return nearest.Distance
}

// NearestOnTriangle returns the point of a triangle nearest to p, with the
// weights of b and c in it. The triangle may be a sliver, a segment or a point.
func NearestOnTriangle(p, a, b, c geom.Vec3) (nearest geom.Vec3, u, v float64) {
	ab, ac, ap := b.Sub(a), c.Sub(a), p.Sub(a)
	normal := ab.Cross(ac)
	area, side := normal.Dot(normal), normal.Cross(ap)
	wc, wb := -side.Dot(ab), side.Dot(ac)
	// The weights of a sliver are noise, and its edges are all there is to it.
	sliver := !(area > 0x1p-70*ab.Dot(ab)*ac.Dot(ac))
	if !sliver && wb >= 0 && wc >= 0 && wb+wc <= area {
		u, v = wb/area, wc/area
		return a.Add(ab.Scale(u)).Add(ac.Scale(v)), u, v
	}

	best := math.Inf(1)
	nearest = a
	if sliver || wc < 0 {
		nearest, u, best = nearestOnSegment(p, a, b)
	}
	if sliver || wb < 0 {
		if q, t, squared := nearestOnSegment(p, a, c); squared < best {
			nearest, u, v, best = q, 0, t, squared
		}
	}
	if sliver || wb+wc > area {
		if q, t, squared := nearestOnSegment(p, b, c); squared < best {
			nearest, u, v = q, 1-t, t
		}
	}
	return nearest, u, v
}

func nearestOnSegment(p, a, b geom.Vec3) (nearest geom.Vec3, t, squared float64) {
	ab := b.Sub(a)
	switch along, length := p.Sub(a).Dot(ab), ab.Dot(ab); {
	case along <= 0:
		nearest = a
	case along >= length:
		nearest, t = b, 1
	default:
		t = along / length
		nearest = a.Add(ab.Scale(t))
	}
	offset := p.Sub(nearest)
	return nearest, t, offset.Dot(offset)
}
