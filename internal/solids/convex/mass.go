package convex

import "github.com/scree3d/scree/geom"

// eachTetrahedron visits tetrahedra that fill a solid, as three edges from its first corner.
// It joins each edge of each face to one corner of that face.
func eachTetrahedron(corners []corner, planes int, visit func(a, b, c geom.Vec3)) {
	var buffer [64]int32
	apex := append(buffer[:0], make([]int32, planes)...)
	for i := range corners {
		for _, plane := range corners[i].planes {
			apex[plane] = int32(i)
		}
	}
	origin := corners[0].position
	for _, plane := range corners[0].planes {
		apex[plane] = -1 // Its tetrahedra would be flat.
	}
	for i := range corners {
		c := &corners[i]
		for k, plane := range c.planes {
			if next, top := c.next[following[k]], apex[plane]; top >= 0 && top != int32(i) && top != next {
				visit(c.position.Sub(origin), corners[next].position.Sub(origin), corners[top].position.Sub(origin))
			}
		}
	}
}

func volumeOf(corners []corner, planes int) float64 {
	var sum float64
	eachTetrahedron(corners, planes, func(a, b, c geom.Vec3) { sum += a.Cross(b).Dot(c) })
	return float64(sum / 6)
}

// Volume returns the volume.
func (s *Solid) Volume() float64 { return volumeOf(s.corners, len(s.planes)) }

// Volume returns the volume of what is left.
func (c *Clipper) Volume() float64 { return volumeOf(c.corners, len(c.planes)) }

// Centroid returns the centre of mass and the volume, which rounding can make zero.
func (s *Solid) Centroid() (geom.Vec3, float64) {
	var sum float64
	var moment geom.Vec3
	eachTetrahedron(s.corners, len(s.planes), func(a, b, c geom.Vec3) {
		weight := a.Cross(b).Dot(c)
		sum, moment = sum+weight, moment.AddScaled(a.Add(b).Add(c), weight)
	})
	if !(sum > 0) {
		return s.bounds.Center(), 0
	}
	return s.bounds.ClosestPoint(s.corners[0].position.AddScaled(moment, 0.25/sum)), float64(sum / 6)
}

// MassProperties returns those at density 1.
func (s *Solid) MassProperties() geom.MassProperties {
	center, volume := s.Centroid()
	if volume == 0 {
		return geom.MassProperties{Center: center}
	}
	tip := s.corners[0].position.Sub(center)
	var spread geom.Mat3
	eachTetrahedron(s.corners, len(s.planes), func(a, b, c geom.Vec3) {
		weight := a.Cross(b).Dot(c) / 120
		a, b, c = a.Add(tip), b.Add(tip), c.Add(tip)
		for _, v := range [5]geom.Vec3{tip, a, b, c, tip.Add(a).Add(b).Add(c)} {
			w := v.Scale(weight)
			spread = geom.Mat3{X: spread.X.AddScaled(w, v.X), Y: spread.Y.AddScaled(w, v.Y), Z: spread.Z.AddScaled(w, v.Z)}
		}
	})
	return geom.MassProperties{Volume: volume, Mass: volume, Center: center, Inertia: geom.IdentityMat3().Scale(spread.Trace()).Sub(spread)}
}
