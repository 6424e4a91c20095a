package form

import "github.com/scree3d/scree/geom"

// Meets reports whether a box may overlap that of any triangle.
func (s *Surface) Meets(box geom.Box) bool { return s.Tree.Overlaps(box) }

// MeetsOnPath is Meets for a box that makes a straight move.
func (s *Surface) MeetsOnPath(box geom.Box, move geom.Vec3) (met bool) {
	s.Tree.Sweep(box.Center(), box.Size().Scale(0.5), move, 1, func(int32) float64 {
		met = true
		return -1
	})
	return met
}
