package surface

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// floods cuts a tree into the largest districts that a flood suits: a single object is one. A level has
// several if it is too wide for one grid of 16 bits, or so dense that it pays to stop at the first hit.
type floods struct {
	tables []floodTable
	// districts is nil if one table holds all. Otherwise its items are the tables, and then the loose triangles that hang above them.
	districts *bvh.Tree
	loose     []int32
}

// A stepGrid spreads the steps of 16-bit planes over a district. Both fields are in the tree's cells.
type stepGrid struct {
	center  [3]float32
	perCell float32
}

const (
	// mostSteps keeps a plane within 16 bits, with room to round it outwards.
	mostSteps = 1<<15 - 8
	// leastSteps is the size of a triangle that the grid can just tell from its neighbours.
	leastSteps = 4
	// leastReach, in cells, lets a ray start a few times the tree's own size from its smallest district, and not be refused.
	leastReach = 1 << 19
)

// extent returns the box round a node's slots, in cells.
func extent(tree *bvh.Tree, node bvh.Ref) geom.Box {
	p, box := tree.Planes(node), geom.EmptyBox()
	for slot := range tree.Children(node) {
		box = box.Union(geom.Box{
			Min: geom.Vec3{X: float64(p[0][slot]), Y: float64(p[1][slot]), Z: float64(p[2][slot])},
			Max: geom.Vec3{X: float64(p[3][slot]), Y: float64(p[4][slot]), Z: float64(p[5][slot])},
		})
	}
	return box
}

// appendBelow appends a node and all below it, each before its children.
func appendBelow(nodes []bvh.Ref, tree *bvh.Tree, node bvh.Ref) []bvh.Ref {
	nodes = append(nodes, node)
	for _, child := range tree.Children(node) {
		if child > 0 {
			nodes = appendBelow(nodes, tree, child)
		}
	}
	return nodes
}

// fitSteps reports false if a flood does not suit the district, judging by a sample of its nodes.
func fitSteps(tree *bvh.Tree, nodes []bvh.Ref) (stepGrid, bool) {
	box := extent(tree, nodes[0])
	center, reach := box.Center(), max(float64(box.Size().MaxComponent()/2)+1, leastReach)
	steps := stepGrid{[3]float32{float32(math.Floor(center.X)), float32(math.Floor(center.Y)), float32(math.Floor(center.Z))}, float32(mostSteps / reach)}

	// A ray through the district meets a node with a chance in proportion to its area.
	const samples = 256
	stride, area, fine, triangles := len(nodes)/samples+1, 0.0, 0, 0
	for i := stride / 2; i < len(nodes); i += stride {
		area += float64(extent(tree, nodes[i]).Area() * float64(stride))
		p := tree.Planes(nodes[i])
		for slot, child := range tree.Children(nodes[i]) {
			if child < 0 {
				triangles++
				if size := max(p[3][slot]-p[0][slot], p[4][slot]-p[1][slot], p[5][slot]-p[2][slot]); size*steps.perCell < leastSteps {
					fine++
				}
			}
		}
	}
	shallow := nodes[0] == 0 && tree.Shallow() || nodes[0] != 0 && area <= bvh.ShallowNodes*box.Area()
	return steps, shallow && (2*fine <= triangles || reach == leastReach)
}

func (f *floods) build(s *Index) {
	single := true
	for _, v := range s.vertices {
		single = single && float64(float32(v.X)) == v.X && float64(float32(v.Y)) == v.Y && float64(float32(v.Z)) == v.Z
	}
	origin, perCell := s.Tree.Grid()
	places, rows := make([]int32, s.Tree.Nodes()), make([]floodRow, len(s.Triangles))
	nodes := make([]bvh.Ref, 0, s.Tree.Nodes())
	var boxes []geom.Box
	for pending := []bvh.Ref{0}; len(pending) > 0; pending = pending[1:] {
		nodes = appendBelow(nodes[:0], s.Tree, pending[0])
		if steps, ok := fitSteps(s.Tree, nodes); ok {
			f.tables = append(f.tables, floodTable{single: single})
			f.tables[len(f.tables)-1].build(s, nodes, steps, int32(len(f.tables)-1), places, rows)
			box := extent(s.Tree, nodes[0]).Grown(1)
			boxes = append(boxes, geom.Box{Min: origin.AddScaled(box.Min, 1/perCell), Max: origin.AddScaled(box.Max, 1/perCell)})
			continue
		}
		for _, child := range s.Tree.Children(pending[0]) {
			if triangle, ok := child.Item(); ok {
				f.loose = append(f.loose, triangle)
			} else {
				pending = append(pending, child)
			}
		}
	}
	for triangle, row := range rows { // in this order only the stores are scattered, and nothing waits for those
		if row.at != 0 {
			f.tables[row.table].setRow(row.at, s, int32(triangle))
		}
	}
	for _, triangle := range f.loose {
		boxes = append(boxes, geom.BoxOf(s.Corners(triangle)))
	}
	if len(boxes) > 1 {
		f.districts = bvh.Build(boxes)
	}
}

// floodDistricts is flood for each district along the ray, nearest first, until none is nearer than a hit.
func (s *Index) floodDistricts(nearest *Hit, origin, direction geom.Vec3, limit float64) (outcome int) {
	f := &s.floods
	f.districts.Ray(origin, direction, limit, func(item int32) float64 {
		var hit Hit
		if int(item) < len(f.tables) {
			switch flood(&hit, &f.tables[item], origin, direction, limit) {
			case floodGaveUp:
				outcome = floodGaveUp
				return -1
			case floodMissed:
				return limit
			}
		} else {
			triangle, ray := f.loose[int(item)-len(f.tables)], NewRay(origin, direction)
			var ok bool
			a, b, c := s.Corners(triangle)
			if hit, ok = ray.Intersect(a, b, c, limit); !ok {
				return limit
			}
			hit.Triangle = triangle
		}
		if outcome == floodMissed || hit.T < limit || hit.Triangle < nearest.Triangle {
			*nearest, outcome, limit = hit, floodHit, hit.T
		}
		return limit
	})
	return outcome
}
