package surface

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/base/pages"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// floodTable is a tree and its triangles laid out for a flood, in float32 and in the tree's cells.
// The first node and the first leaf are empty.
type floodTable struct {
	// There is a top for each district: a part of the tree that is flooded at once. A single object is one.
	// A level has several if it is so dense that it pays to stop at the first hit, and then districts is a tree over them.
	tops      [][topNodes]floodNode
	districts *bvh.Tree
	nodes     []floodNode
	leaves    []floodLeaf

	origin        geom.Vec3
	cell, perCell float64
	cold          int32
	// exact says that the leaves give the corners back, as they do for files in float32.
	exact bool
}

const (
	topNodes = 4
	// mostFlooded triangles take a table of about 60 MB.
	mostFlooded = 1 << 20
	// warmLeaves take about a megabyte. With fewer, asking for memory ahead costs more than it saves.
	warmLeaves = 3000
)

// at takes a number from siftDistrict.
func (t *floodTable) at(place int32) (leaf *floodLeaf, lane uint32) {
	return &t.leaves[uint32(place)/kernel.Lanes], uint32(place) % kernel.Lanes
}

func (l *floodLeaf) triangle(lane uint32) int32 {
	return int32(l.triangleHigh[lane])<<16 | int32(l.triangleLow[lane])
}

type tableMaker struct {
	*floodTable
	*Index
	groups groups
	points []kernel.Vec3 // the vertices, as the leaves have them
	shift  kernel.Vec3   // from the tree's cells to the table's
}

func narrow(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

func (t *floodTable) build(s *Index) {
	// From the whole cell nearest to zero, a coordinate needs no more digits than it had.
	origin, perCell := s.Tree.Grid()
	nearest := geom.Vec3{}.Max(s.Tree.Bounds().Min).Min(s.Tree.Bounds().Max).Scale(perCell)
	t.cell, t.perCell, t.exact = 1/perCell, perCell, true
	t.origin = geom.Vec3{X: math.Trunc(nearest.X), Y: math.Trunc(nearest.Y), Z: math.Trunc(nearest.Z)}.Scale(t.cell)
	m := tableMaker{floodTable: t, Index: s, points: make([]kernel.Vec3, len(s.vertices)), shift: narrow(origin.Sub(t.origin).Scale(perCell))}
	for i, v := range s.vertices {
		p := narrow(v.Sub(t.origin).Scale(perCell))
		m.points[i], t.exact = p, t.exact && t.origin.AddScaled(geom.Vec3{X: float64(p.X), Y: float64(p.Y), Z: float64(p.Z)}, t.cell) == v
	}

	m.groups = make(groups, 0, 2*s.Tree.Nodes())
	whole := m.groups.add(s.Tree, 0)
	districts, leaves := m.groups.appendDistricts(nil, whole), int(m.groups[whole].leaves)
	if leaves > warmLeaves {
		t.cold = 1
	}
	t.tops, t.nodes, t.leaves = kernel.Grow(t.tops, len(districts)), pages.Make[floodNode](1, 1+leaves/4), pages.Make[floodLeaf](1, 1+leaves)
	m.setNodes(t.nodes[:1], nil)
	m.setLeaf(0, nil)
	boxes := make([]geom.Box, len(districts))
	for i, district := range districts {
		m.setNodes(t.tops[i][:], m.groups.cut(nil, district, topNodes*bvh.Width))
		at := func(cells [3]int32, pad float64) geom.Vec3 {
			return origin.AddScaled(geom.Vec3{X: float64(cells[0]) + pad, Y: float64(cells[1]) + pad, Z: float64(cells[2]) + pad}, t.cell)
		}
		boxes[i] = geom.Box{Min: at(m.groups[district].low, -1), Max: at(m.groups[district].high, 1)}
	}
	if len(districts) > 1 {
		t.districts = bvh.Build(boxes)
	}
}

// setNodes puts groups in the slots of some nodes, and adds all that is below them.
func (m *tableMaker) setNodes(nodes []floodNode, parts []int32) {
	// This covers seven roundings in a test, of numbers up to nearCells plus the table's own size.
	const pad = 48
	first, below := len(m.nodes), 0
	for i := range nodes {
		n, empty := &nodes[i], kernel.Splat(float32(math.Inf(-1)))
		n.half = kernel.Vec3s{X: empty, Y: empty, Z: empty}
		for slot, part := range parts[min(i*bvh.Width, len(parts)):min((i+1)*bvh.Width, len(parts))] {
			g := &m.groups[part]
			middle := func(axis int) float32 { return float32(float32(g.low[axis]+g.high[axis]) / 2) }
			half := func(axis int) float32 { return float32((g.high[axis]-g.low[axis])/2 + pad) }
			n.center.Set(slot, kernel.Vec3{X: middle(0) + m.shift.X, Y: middle(1) + m.shift.Y, Z: middle(2) + m.shift.Z})
			n.half.Set(slot, kernel.Vec3{X: half(0), Y: half(1), Z: half(2)})
			if g.leaves > 1 {
				n.nodes, below = int32(first+below-slot), below+1
				continue
			}
			n.leafy[slot], n.leaves, m.leaves = 1, int32(len(m.leaves)-slot), m.leaves[:len(m.leaves)+1]
			m.setLeaf(len(m.leaves)-1, m.Tree.Children(bvh.Ref(g.left)))
		}
	}
	m.nodes = slices.Grow(m.nodes, below)[:first+below]
	var slots [bvh.Width]int32
	for i, part := range parts[:below] {
		m.setNodes(m.nodes[first+i:][:1], m.groups.cut(slots[:0], part, bvh.Width))
	}
}

// setLeaf takes the triangles among some slots. The other lanes have an X that is NaN, which no line meets.
func (m *tableMaker) setLeaf(number int, slots []bvh.Ref) {
	l, lane, none := &m.leaves[number], 0, kernel.Splat(float32(math.NaN()))
	l.first, l.corners[0][0], l.corners[0][1], l.corners[0][2] = int32(number*kernel.Lanes), none, none, none
	for _, slot := range slots {
		if triangle, ok := slot.Item(); ok {
			l.triangleLow[lane], l.triangleHigh[lane] = uint16(triangle), uint8(triangle>>16)
			for corner, vertex := range &m.Triangles[triangle] {
				p := &m.points[vertex]
				l.corners[0][corner][lane], l.corners[1][corner][lane], l.corners[2][corner][lane] = p.X, p.Y, p.Z
			}
			lane++
		}
	}
}
