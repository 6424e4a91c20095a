package mesh

import (
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/polygon"
)

// Extrude returns the closed prism that stands on a polygon with holes, from
// y = -halfHeight to y = halfHeight. The X and Y of each point are x and z in the
// result. Outline and holes may be wound either way, and are refused as by
// [polygon.Triangulate].
//
// Where holes touch at a point, each sector of solid round it gets vertices of
// its own, so that every edge still has exactly two faces.
func Extrude(outline []geom.Vec2, holes [][]geom.Vec2, halfHeight float64) (*Mesh, error) {
	if !(halfHeight > 0) || math.IsInf(halfHeight, 0) {
		return nil, fmt.Errorf("the half height of an extrusion must be positive and finite, not %g", halfHeight)
	}
	triangles, err := polygon.Triangulate(outline, holes...)
	if err != nil {
		return nil, err
	}
	floor := &Mesh{Triangles: triangles}
	for _, ring := range append([][]geom.Vec2{outline}, holes...) {
		for _, p := range ring {
			floor.Vertices = append(floor.Vertices, geom.Vec3{X: p.X, Y: -halfHeight, Z: p.Y})
		}
	}
	if polygon.Winding(outline) < 0 { // counter-clockwise in x and z faces down
		floor = floor.Flipped()
	}
	floor = floor.withSectorsApart()
	rim := newEdgeTable(floor).rim()

	n := int32(len(floor.Vertices))
	prism := &Mesh{
		Vertices:  append(make([]geom.Vec3, 0, 2*n), floor.Vertices...),
		Triangles: append(make([][3]int32, 0, 2*(len(triangles)+len(rim))), floor.Triangles...),
	}
	for _, p := range floor.Vertices {
		prism.Vertices = append(prism.Vertices, geom.Vec3{X: p.X, Y: halfHeight, Z: p.Z})
	}
	for _, t := range floor.Triangles {
		prism.Triangles = append(prism.Triangles, [3]int32{t[0] + n, t[2] + n, t[1] + n})
	}
	for _, edge := range rim {
		a, b := edge[0], edge[1]
		prism.Triangles = append(prism.Triangles, [3]int32{b, a, a + n}, [3]int32{b, a + n, b + n})
	}
	return prism, nil
}

// withSectorsApart returns the triangles of m with one vertex for each fan of them that is joined by edges round a point.
func (m *Mesh) withSectorsApart() *Mesh {
	// A side stands for the corner that it starts from.
	sectors := disjoint.New(3 * len(m.Triangles))
	for uses := range newEdgeTable(m).all() {
		if len(uses) == 2 {
			sectors.Unite(int32(uses[0]), int32(uses[1].next()))
			sectors.Unite(int32(uses[1]), int32(uses[0].next()))
		}
	}
	apart := &Mesh{Triangles: make([][3]int32, len(m.Triangles))}
	numbers := make([]int32, 3*len(m.Triangles)) // one more than the vertex of each sector
	for t, corners := range m.Triangles {
		for k, v := range corners {
			sector := sectors.Root(int32(3*t + k))
			if numbers[sector] == 0 {
				apart.Vertices = append(apart.Vertices, m.Vertices[v])
				numbers[sector] = int32(len(apart.Vertices))
			}
			apart.Triangles[t][k] = numbers[sector] - 1
		}
	}
	return apart
}
