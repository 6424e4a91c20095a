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
	// corners has the numbers of each leaf's vertices. It is nil if the leaves hold them exactly, as they do for files in float32.
	corners []leafCorners

	origin        geom.Vec3
	cell, perCell float64
	cold          int32
}

const (
	topNodes = 4
	// mostFlooded triangles take a table of up to 80 MB.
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
	groups  groups
	sources []bvh.Ref   // the node that holds each leaf's triangles
	shift   kernel.Vec3 // from the tree's cells to the table's
}

func narrow(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

func (t *floodTable) build(s *Index) {
	// From the whole cell nearest to zero, a coordinate needs no more digits than it had.
	origin, perCell := s.Tree.Grid()
	nearest := geom.Vec3{}.Max(s.Tree.Bounds().Min).Min(s.Tree.Bounds().Max).Scale(perCell)
	t.cell, t.perCell = 1/perCell, perCell
	t.origin = geom.Vec3{X: math.Trunc(nearest.X), Y: math.Trunc(nearest.Y), Z: math.Trunc(nearest.Z)}.Scale(t.cell)
	m := tableMaker{floodTable: t, Index: s, shift: narrow(origin.Sub(t.origin).Scale(perCell))}
	m.groups = make(groups, 0, 2*s.Tree.Nodes())
	whole := m.groups.add(s.Tree, 0)
	districts, leaves := m.groups.appendDistricts(nil, whole), int(m.groups[whole].leaves)
	if leaves > warmLeaves {
		t.cold = 1
	}
	t.tops, t.nodes, t.leaves = kernel.Grow(t.tops, len(districts)), pages.Make[floodNode](1, 1+leaves/4), pages.Make[floodLeaf](1+leaves, 1+leaves)
	m.sources = make([]bvh.Ref, 1, 1+leaves)
	m.setNodes(t.nodes[:1], nil)
	boxes := make([]geom.Box, len(districts))
	for i, district := range districts {
		m.setNodes(t.tops[i][:], m.groups.cut(nil, district, topNodes*bvh.Width))
		at := func(cells [3]int32, pad float64) geom.Vec3 {
			return origin.AddScaled(geom.Vec3{X: float64(cells[0]) + pad, Y: float64(cells[1]) + pad, Z: float64(cells[2]) + pad}, t.cell)
		}
		boxes[i] = geom.Box{Min: at(m.groups[district].low, -1), Max: at(m.groups[district].high, 1)}
	}
	m.setLeaves()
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
			n.leafy[slot], n.leaves, m.sources = 1, int32(len(m.sources)-slot), append(m.sources, bvh.Ref(g.left))
		}
	}
	m.nodes = slices.Grow(m.nodes, below)[:first+below]
	var slots [bvh.Width]int32
	for i, part := range parts[:below] {
		m.setNodes(m.nodes[first+i:][:1], m.groups.cut(slots[:0], part, bvh.Width))
	}
}

func (m *tableMaker) setLeaves() {
	// A lane with no triangle has corners at one more point, whose X is NaN, so that no line meets it.
	points, none := make([]leafPoint, len(m.vertices)+1), int32(len(m.vertices))
	points[none].position.X = float32(math.NaN())
	exact := true
	for i, v := range m.vertices {
		p := narrow(v.Sub(m.origin).Scale(m.perCell))
		points[i].position, exact = p, exact && m.origin.AddScaled(geom.Vec3{X: float64(p.X), Y: float64(p.Y), Z: float64(p.Z)}, m.cell) == v
	}
	if !exact {
		m.corners = kernel.Grow(m.corners, len(m.leaves))
	}
	// Each look needs the last and may miss the cache. In short loops many wait at once.
	const runLeaves = 32
	var corners [runLeaves]leafCorners
	var slots [runLeaves * kernel.Lanes]bvh.Ref
	for first := 0; first < len(m.leaves); first += runLeaves {
		leaves := m.leaves[first:min(first+runLeaves, len(m.leaves))]
		clear(slots[:])
		for i := max(0, 1-first); i < len(leaves); i++ {
			copy(slots[i*kernel.Lanes:], m.Tree.Children(m.sources[first+i]))
		}
		for i, slot := range slots[:len(leaves)*kernel.Lanes] {
			held := int32(slot) >> 31
			triangle, leaf, lanes, lane := ^int32(slot)&held, &leaves[uint(i)/kernel.Lanes], &corners[uint(i)/kernel.Lanes].points, uint(i)%kernel.Lanes
			t := &m.Triangles[triangle]
			lanes[0][lane], lanes[1][lane], lanes[2][lane] = none^(t[0]^none)&held, none^(t[1]^none)&held, none^(t[2]^none)&held
			leaf.triangleLow[lane], leaf.triangleHigh[lane], leaf.first = uint16(triangle), uint8(triangle>>16), int32(first*kernel.Lanes+i-int(lane))
		}
		if fillLeaves(leaves, corners[:], points); !exact {
			copy(m.corners[first:], corners[:])
		}
	}
}
