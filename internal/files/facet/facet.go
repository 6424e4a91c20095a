// Package facet cuts the faces of a mesh file into triangles, and never loses a corner or an edge.
package facet

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/polygon"
)

// A Cutter reuses its memory from face to face. The zero value is ready.
type Cutter struct {
	triangulator polygon.Triangulator
	triangles    [][3]int32
}

// Cut returns the triangles of a face, as places in its outline followed by its holes. They last until the next call.
// A face of under three corners has none. Holes that cannot be cut out are ignored.
func (c *Cutter) Cut(outline []geom.Vec3, holes ...[]geom.Vec3) [][3]int32 {
	c.triangles = c.triangles[:0]
	if len(holes) > 0 {
		if c.triangles, _ = c.triangulator.Append3(c.triangles, outline, holes...); len(c.triangles) > 0 {
			return c.triangles
		}
	}
	if len(outline) > 3 && !fanIsSound(outline) {
		// The triangulator sees the face from one side, where one that is not flat may touch or cross itself.
		if c.triangles, _ = c.triangulator.Append3(c.triangles, outline); len(c.triangles) > 0 && spans(c.triangles, outline) {
			return c.triangles
		}
		if c.triangles = c.triangles[:0]; len(outline) > 4 && len(outline) <= mostForLeastArea {
			c.triangles = appendLeastArea(c.triangles, outline)
			return c.triangles
		}
	}
	for i := int32(2); int(i) < len(outline); i++ {
		c.triangles = append(c.triangles, [3]int32{0, i - 1, i})
	}
	return c.triangles
}

// fanIsSound reports whether every triangle of the fan from the first corner has area and faces as the whole does.
// The fan is what other programs make of a face, and so how its author saw one that is not flat.
func fanIsSound(outline []geom.Vec3) bool {
	const sliver = 1e-9
	blade := func(i int) geom.Vec3 { return outline[i-1].Sub(outline[0]).Cross(outline[i].Sub(outline[0])) }
	var normal geom.Vec3
	for i := 2; i < len(outline); i++ {
		normal = normal.Add(blade(i))
	}
	least := sliver * normal.LenSq()
	for i := 2; i < len(outline); i++ {
		if !(blade(i).Dot(normal) > least) {
			return false
		}
	}
	return true
}

// spans reports whether the rim of the triangles is the outline, edge for edge, so that they meet the face's neighbours.
func spans(triangles [][3]int32, outline []geom.Vec3) bool {
	balance := map[[2]geom.Vec3]int{}
	run := func(from, to geom.Vec3) {
		balance[[2]geom.Vec3{from, to}]++
		balance[[2]geom.Vec3{to, from}]--
	}
	for i, p := range outline {
		run(outline[(i+1)%len(outline)], p)
	}
	for _, t := range triangles {
		for k, v := range t {
			run(outline[v], outline[t[(k+1)%3]])
		}
	}
	for _, count := range balance {
		if count != 0 {
			return false
		}
	}
	return true
}

// mostForLeastArea bounds a search whose time grows with the cube of the corners.
const mostForLeastArea = 100

// appendLeastArea appends the triangles of least area that span an outline, by dynamic programming over its chords.
func appendLeastArea(triangles [][3]int32, outline []geom.Vec3) [][3]int32 {
	n := len(outline)
	area, apex := make([]float64, n*n), make([]int, n*n) // of the part behind each chord
	for from := range slices.Backward(outline) {
		for to := from + 2; to < n; to++ {
			chord := from*n + to
			area[chord], apex[chord] = math.Inf(1), to-1
			for k := to - 1; k > from; k-- {
				own := outline[k].Sub(outline[from]).Cross(outline[to].Sub(outline[from])).Len()
				if sum := area[from*n+k] + area[k*n+to] + own; sum < area[chord] {
					area[chord], apex[chord] = sum, k
				}
			}
		}
	}
	var fill func(from, to int)
	fill = func(from, to int) {
		if to > from+1 {
			k := apex[from*n+to]
			fill(from, k)
			triangles = append(triangles, [3]int32{int32(from), int32(k), int32(to)})
			fill(k, to)
		}
	}
	fill(0, n-1)
	return triangles
}
