package surface

import (
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// Index is a set of triangles with a tree over them. Its fields are read-only.
type Index struct {
	Vertices  []geom.Vec3
	Triangles [][3]int32
	Tree      *bvh.Tree // its items are the numbers of triangles

	table floodTable

	clustersOnce sync.Once
	clusters     []cluster
	slabsOnce    sync.Once
	slabs        []slab
}

// New indexes triangles, keeping the slices. The vertices must be finite and
// the corners in range.
func New(vertices []geom.Vec3, triangles [][3]int32) *Index {
	return &Index{Vertices: vertices, Triangles: triangles, Tree: bvh.BuildTriangles(vertices, triangles)}
}

// PrepareRays makes rays faster, for 60 to 110 bytes a triangle, and returns s. It
// changes no answer. Call it before s is shared.
func (s *Index) PrepareRays() *Index {
	if canFlood && s.table.words == nil && s.Tree.Shallow() && len(s.Triangles) <= mostFlooded {
		s.table.build(s)
	}
	return s
}

// Corners returns the corners of a triangle.
func (s *Index) Corners(triangle int32) (a, b, c geom.Vec3) {
	t := &s.Triangles[triangle]
	return s.Vertices[t[0]], s.Vertices[t[1]], s.Vertices[t[2]]
}
