package decompose

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/mesh"
)

// A model is a mesh that can be searched, and walked over. A walk from a triangle nearby gives a
// bound on distance for a tenth of the cost of a search.
type model struct {
	*surface.Index
	adjacent []int32
}

func newModel(m *mesh.Mesh, threads int) *model {
	var s model
	together(threads,
		func() { s.Index = surface.New(m.Vertices, m.Triangles) },
		func() { s.adjacent = adjacency(m) })
	return &s
}

func (m *model) distanceTo(triangle int32, p geom.Vec3) float64 {
	a, b, c := m.Corners(triangle)
	closest, _, _ := surface.NearestOnTriangle(p, a, b, c)
	return math.Sqrt(closest.DistSq(p))
}

// walk steps over the mesh from a triangle towards the one under p.
func (m *model) walk(triangle int32, p geom.Vec3) int32 {
	const mostSteps = 16
	previous := int32(-1)
	for range mostSteps {
		a, b, c := m.Corners(triangle)
		ab, ac := b.Sub(a), c.Sub(a)
		normal := ab.Cross(ac)
		side := normal.Cross(p.Sub(a))
		// Each edge is judged by the weight of the corner across from it.
		edge, least := 0, -side.Dot(ab)
		second := side.Dot(ac)
		if first := normal.LenSq() - least - second; first < least {
			edge, least = 1, first
		}
		if second < least {
			edge, least = 2, second
		}
		next := m.adjacent[3*triangle+int32(edge)]
		if least >= 0 || next < 0 || next == previous {
			break
		}
		previous, triangle = triangle, next
	}
	return triangle
}

// adjacency returns, for each side of each triangle, another triangle on that edge, or -1.
func adjacency(m *mesh.Mesh) []int32 {
	adjacent := slices.Repeat([]int32{-1}, 3*len(m.Triangles))
	surface.EachEdge(m.Vertices, m.Triangles, func(sides []surface.Side) {
		for i := 0; i < len(sides) && len(sides) > 1; i++ {
			adjacent[sides[i]] = sides[(i+1)%len(sides)].Triangle()
		}
	})
	return adjacent
}
