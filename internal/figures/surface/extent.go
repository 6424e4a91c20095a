package surface

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// slab is a box round the triangles below a node, turned to fit them. On a smooth
// surface its thickness falls as the square of its width, unlike that of the tree's own box.
type slab struct {
	center geom.Vec3
	axes   geom.Mat3 // each row reaches from the centre to a face
}

// Extents bounds how far parts of the tree reach along a direction.
type Extents struct {
	index *Index
	slabs []slab
}

// Extents builds its table on first use.
func (s *Index) Extents() Extents {
	if s.original != nil {
		return Extents{s, s.original.Extents().slabs}
	}
	s.slabsOnce.Do(func() {
		s.slabs = make([]slab, s.Tree.Nodes())
		if len(s.slabs) > 0 {
			s.fitSlabs(0, make([]geom.Vec3, 0, 3*len(s.Triangles)))
		}
	})
	return Extents{s, s.slabs}
}

// Along returns a height along dir that nothing in a slot of the tree exceeds, but for rounding.
func (e Extents) Along(ref bvh.Ref, dir geom.Vec3) float64 {
	if triangle, ok := ref.Item(); ok {
		return e.index.Height(triangle, dir)
	}
	box, dir := &e.slabs[ref], dir.Mul(e.index.scale)
	return box.center.Dot(dir) + math.Abs(box.axes.X.Dot(dir)) + math.Abs(box.axes.Y.Dot(dir)) + math.Abs(box.axes.Z.Dot(dir))
}

// Height returns how far a triangle reaches along dir.
func (s *Index) Height(triangle int32, dir geom.Vec3) float64 {
	a, b, c := s.Corners(triangle)
	return max(a.Dot(dir), b.Dot(dir), c.Dot(dir))
}

// fitSlabs appends the corners below a node, and fits its slab to their principal axes.
func (s *Index) fitSlabs(node bvh.Ref, corners []geom.Vec3) []geom.Vec3 {
	first := len(corners)
	for _, child := range s.Tree.Children(node) {
		if triangle, ok := child.Item(); ok {
			a, b, c := s.Corners(triangle)
			corners = append(corners, a, b, c)
		} else {
			corners = s.fitSlabs(child, corners)
		}
	}
	own, origin := corners[first:], corners[first]
	var sum geom.Vec3
	var spread geom.Mat3
	for _, corner := range own {
		v := corner.Sub(origin)
		sum, spread.X, spread.Y, spread.Z = sum.Add(v), spread.X.AddScaled(v, v.X), spread.Y.AddScaled(v, v.Y), spread.Z.AddScaled(v, v.Z)
	}
	_, columns := spread.Sub(sum.Outer(sum).Scale(1 / float64(len(own)))).SymmetricEigen()
	axes := columns.Transpose()
	var box geom.Box
	for _, corner := range own {
		box = box.Include(axes.MulVec(corner.Sub(origin)))
	}
	s.slabs[node] = slab{origin.Add(columns.MulVec(box.Center())), geom.DiagonalMat3(box.Size().Scale(0.5)).Mul(axes)}
	return corners
}
