package hull

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/exact"
	"github.com/scree3d/scree/internal/solids/quickhull"
)

// A FlatError says that points enclose no volume, and gives the figure that they do span. Points
// count as flat when they stray from it by no more than the rounding of their coordinates.
type FlatError struct {
	_ [0]func()

	// Dimension is 2 for a plane, 1 for a line, 0 for a single place and -1 for no points at all.
	Dimension int
	// Outline is the hull within that dimension: a convex polygon, the ends of a segment, or a point.
	Outline []geom.Vec3
	// Normal is the unit normal about which a polygon runs counter-clockwise, or else zero.
	Normal geom.Vec3
}

func (e *FlatError) Error() string {
	if e.Dimension < 0 || e.Dimension > 2 {
		return "there are no points, so there is no volume"
	}
	where := [...]string{"are all in one place", "all lie on one line", "all lie in one plane"}
	return fmt.Sprintf("the points %s (dimension %d), so they enclose no volume", where[e.Dimension], e.Dimension)
}

func newFlatError(points []geom.Vec3, dimension int, span [4]int32) *FlatError {
	e := &FlatError{Dimension: dimension}
	if dimension < 2 {
		for _, i := range span[:dimension+1] {
			e.Outline = append(e.Outline, points[i])
		}
		return e
	}
	e.Normal = quickhull.Normal(points[span[0]], points[span[1]], points[span[2]])
	// Dropping a coordinate, unlike projecting, keeps collinear points exactly in line.
	axis := e.Normal.Abs().MaxAxis()
	if e.Normal.At(axis) < 0 {
		e.Normal = e.Normal.Neg()
	}
	shadows := make([]geom.Vec2, len(points))
	for i, p := range points {
		shadows[i] = geom.Vec2{X: p.At((axis + 1) % 3), Y: p.At((axis + 2) % 3)}
	}
	for _, i := range Outline(shadows) {
		e.Outline = append(e.Outline, points[i])
	}
	return e
}

// Outline returns the convex hull of points in a plane, as the indices of its corners. They run
// counter-clockwise from the point of least X, and of those least Y. Points on a line give its two
// ends, and points that are not finite are left out.
func Outline(points []geom.Vec2) []int32 {
	order := make([]int32, 0, len(points))
	for i, p := range points {
		if p.IsFinite() {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(i, j int32) int {
		if p, q := points[i], points[j]; p.X != q.X {
			return cmp.Compare(p.X, q.X)
		} else if p.Y != q.Y {
			return cmp.Compare(p.Y, q.Y)
		}
		return cmp.Compare(i, j)
	})
	order = slices.CompactFunc(order, func(i, j int32) bool { return points[i] == points[j] })
	if len(order) < 3 {
		return order
	}
	// Andrew's monotone chain: the lower half from left to right, then the upper half back.
	var outline []int32
	for range 2 {
		start := len(outline)
		for _, i := range order {
			for n := len(outline); n >= start+2; n-- {
				a, b, c := points[outline[n-2]], points[outline[n-1]], points[i]
				if exact.Orient2D(a.X, a.Y, b.X, b.Y, c.X, c.Y) > 0 {
					break
				}
				outline = outline[:n-1]
			}
			outline = append(outline, i)
		}
		outline = outline[:len(outline)-1]
		slices.Reverse(order)
	}
	return outline
}
