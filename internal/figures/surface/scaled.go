package surface

import "github.com/scree3d/scree/geom"

// Scaled returns the triangles stretched along each axis, sharing the vertices, the tree and every table
// of s, which must not be scaled itself. No factor may be zero. Mirrored triangles keep their numbers and
// their fronts: their last two corners change places.
func (s *Index) Scaled(factors geom.Vec3) *Index {
	scaled := &Index{vertices: s.vertices, Triangles: s.Triangles, Tree: s.Tree.Scaled(factors), scale: factors, original: s}
	if scaled.mirrored = Mirrors(factors); scaled.mirrored {
		s.rewoundOnce.Do(func() {
			s.rewound = make([][3]int32, len(s.Triangles))
			for i, t := range s.Triangles {
				s.rewound[i] = [3]int32{t[0], t[2], t[1]}
			}
		})
		scaled.Triangles = s.rewound
	}
	return scaled
}

// Mirrors reports whether scaling turns a right hand into a left.
func Mirrors(factors geom.Vec3) bool { return factors.X < 0 != (factors.Y < 0) != (factors.Z < 0) }

// raycastScaled casts the ray's image at the original, where a hit has the same T.
func (s *Index) raycastScaled(hit *Hit, origin, direction geom.Vec3, limit float64) bool {
	found := s.original.RaycastInto(hit, s.Tree.Unscale(origin), s.Tree.Unscale(direction), limit)
	if s.mirrored {
		hit.U, hit.V = hit.V, hit.U
	}
	return found
}
