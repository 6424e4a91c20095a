package surface

import (
	"math"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// Index is a set of triangles with a tree over them. Its fields are read-only.
type Index struct {
	Triangles [][3]int32
	Tree      *bvh.Tree // its items are the numbers of triangles

	// vertices are yet to be multiplied by scale, which is one unless there is an original.
	vertices []geom.Vec3
	scale    geom.Vec3
	original *Index
	mirrored bool

	table floodTable
	// tableOnce is nil unless the first ray is to build the table.
	tableOnce *sync.Once

	clustersOnce sync.Once
	clusters     []cluster
	rewoundOnce  sync.Once
	rewound      [][3]int32
}

var unscaled = geom.Vec3{X: 1, Y: 1, Z: 1}

// New indexes triangles, keeping the slices. The vertices must be finite and
// the corners in range.
func New(vertices []geom.Vec3, triangles [][3]int32) *Index {
	return &Index{vertices: vertices, scale: unscaled, Triangles: triangles, Tree: bvh.BuildTriangles(vertices, triangles)}
}

// Restore is New with the layout of the tree given. The first ray does the work of [Index.PrepareRays].
func Restore(vertices []geom.Vec3, triangles [][3]int32, layout bvh.Layout) (*Index, error) {
	tree, err := bvh.RestoreTriangles(vertices, triangles, layout)
	return &Index{vertices: vertices, scale: unscaled, Triangles: triangles, Tree: tree, tableOnce: new(sync.Once)}, err
}

// PrepareRays makes rays faster, for 60 to 80 bytes a triangle, and returns s. It
// changes no answer. Call it before s is shared.
func (s *Index) PrepareRays() *Index {
	if canFlood() && s.table.nodes == nil && len(s.Triangles) > 0 && len(s.Triangles) <= mostFlooded {
		s.table.build(s)
	}
	return s
}

// Vertex returns where a vertex is.
func (s *Index) Vertex(vertex int32) geom.Vec3 { return s.vertices[vertex].Mul(s.scale) }

// Fetch brings the corners of some triangles into the cache. The loop is so short that all its reads from
// memory overlap. The result has no meaning, and only keeps them from being dropped.
func (s *Index) Fetch(corners [][3]int32) (all uint64) {
	for i := range corners {
		c := &corners[i]
		all |= math.Float64bits(s.vertices[c[0]].X) | math.Float64bits(s.vertices[c[1]].Z) | math.Float64bits(s.vertices[c[2]].Y)
	}
	return all
}

// Vertices returns them all, which for a scaled index takes a copy. The caller must not change them.
func (s *Index) Vertices() []geom.Vec3 {
	if s.original == nil {
		return s.vertices
	}
	vertices := make([]geom.Vec3, len(s.vertices))
	for i := range vertices {
		vertices[i] = s.Vertex(int32(i))
	}
	return vertices
}

// Height returns how far a triangle reaches along dir.
func (s *Index) Height(triangle int32, dir geom.Vec3) float64 {
	a, b, c := s.Corners(triangle)
	return max(a.Dot(dir), b.Dot(dir), c.Dot(dir))
}

// Corners returns the corners of a triangle.
func (s *Index) Corners(triangle int32) (a, b, c geom.Vec3) {
	t := &s.Triangles[triangle]
	return s.Vertex(t[0]), s.Vertex(t[1]), s.Vertex(t[2])
}
