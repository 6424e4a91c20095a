package form

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
)

// A polytope with more vertices than this finds the farthest through a table.
const scanLimit, fragmentScanLimit = 8, 48

// directionTable maps directions by where they cross an octahedron, whose faces
// are cut into square cells. Each cell lists every vertex that is farthest along
// some direction in it, so a look-up costs four dot products and no unpredictable
// branch, whatever the number of vertices.
type directionTable struct {
	// A small polytope has smallCells in place of cells, so that the tables of many fit the cache.
	cells      []directionCell
	smallCells []smallCell
	perFace    int
	scale      float64 // a hair under the number of cells along an edge, so that no index reaches it
}

// directionCell holds four vertices of 16 bits each, padded with repeats. Where
// those are not enough it is negative, and the complement of a vertex to climb from.
type directionCell int64

// smallCell is a directionCell with eight bits for a vertex.
type smallCell int32

func (t *directionTable) exists() bool { return t.perFace > 0 }

// Farthest returns the index of a vertex that is farthest along dir.
func (p *Polytope) Farthest(dir geom.Vec3) int32 {
	table, vertices := &p.table, p.Vertices
	if !table.exists() {
		if in := &p.instance; in.of != nil {
			return in.of.Polytope.Farthest(dir.Mul(in.scale))
		}
		best, height := 0, vertices[0].Dot(dir)
		for i := 1; i < len(vertices); i++ {
			h := vertices[i].Dot(dir)
			best += (i - best) * bit(h > height)
			height = max(height, h)
		}
		return int32(best)
	}

	x, y, z := math.Abs(dir.X), math.Abs(dir.Y), math.Abs(dir.Z)
	sum := x + y + z
	if !(sum > 1e-290 && sum < 1e290) {
		return 0
	}
	face := int(math.Float64bits(dir.X)>>63 + math.Float64bits(dir.Y)>>63*2 + math.Float64bits(dir.Z)>>63*4)
	column, row := int(x*table.scale/sum), int(y*table.scale/sum)
	diagonal := column + row
	var a, b, c, d int32
	if at := face*table.perFace + column + diagonal*(diagonal+1)>>1; at < len(table.smallCells) {
		cell := table.smallCells[at]
		if cell < 0 {
			return p.Climb(int32(^cell), dir)
		}
		a, b, c, d = int32(uint8(cell)), int32(uint8(cell>>8)), int32(uint8(cell>>16)), int32(cell>>24)
	} else {
		cell := table.cells[at]
		if cell < 0 {
			return p.Climb(int32(^cell), dir)
		}
		a, b, c, d = int32(uint16(cell)), int32(uint16(cell>>16)), int32(uint16(cell>>32)), int32(cell>>48)
	}

	// Depths in place of heights, as min is quicker than max.
	down := dir.Neg()
	depthA, depthB, depthC, depthD := vertices[a].Dot(down), vertices[b].Dot(down), vertices[c].Dot(down), vertices[d].Dot(down)
	if depthB < depthA {
		a = b
	}
	if depthD < depthC {
		c = d
	}
	if min(depthC, depthD) < min(depthA, depthB) {
		a = c
	}
	return a
}

// Climb walks uphill along edges from a vertex to the farthest along dir.
func (p *Polytope) Climb(from int32, dir geom.Vec3) int32 {
	height := p.Vertices[from].Dot(dir)
	for {
		at := from
		for _, next := range p.uphill.at(at) {
			if h := p.Vertices[next].Dot(dir); h > height {
				from, height = next, h
			}
		}
		if from == at {
			return at
		}
	}
}

// bridgeClusters lets a climb see past edges so short that rounding hides which end is higher.
func (p *Polytope) bridgeClusters() {
	const shortShare, mostSteps = 1e-7, 1 << 16
	p.uphill = p.neighbors
	var reach float64
	for _, v := range p.Vertices {
		reach = max(reach, v.LenSq())
	}
	var clusters disjoint.Sets
	for _, edge := range p.Exact.Edges {
		if p.Vertices[edge.From].DistSq(p.Vertices[edge.To]) < shortShare*shortShare*reach {
			if clusters == nil {
				clusters = disjoint.New(len(p.Vertices))
			}
			clusters.Unite(edge.From, edge.To)
		}
	}
	if clusters == nil {
		return
	}
	members := group(len(clusters), len(clusters), func(v int) (int32, int32) { return clusters.Root(int32(v)), int32(v) })
	p.uphill = lists{starts: []int32{0}}
	for v := range int32(len(clusters)) {
		cluster, steps := members.at(clusters.Root(v)), slices.Clone(p.Neighbors(v))
		// A cluster so large is a shape of its own, whose edges are long enough for it.
		for i := 0; i < len(cluster) && len(cluster)*len(cluster) < mostSteps; i++ {
			steps = append(steps, p.Neighbors(cluster[i])...)
		}
		slices.Sort(steps)
		p.uphill.items = append(p.uphill.items, slices.DeleteFunc(slices.Compact(steps), func(other int32) bool { return other == v })...)
		p.uphill.starts = append(p.uphill.starts, int32(len(p.uphill.items)))
	}
}

// emptyTable returns the table for a number of vertices, without its cells, and how many go along an edge.
func emptyTable(vertices int) (t directionTable, side int) {
	side = min(int(math.Sqrt(3*float64(vertices)))+1, 96)
	return directionTable{perFace: side * (side + 1) / 2, scale: float64(side) - 1e-6}, side
}

func (p *Polytope) buildTable() {
	table, side := emptyTable(len(p.Vertices))
	scale, cells := table.scale, make([]directionCell, 0, 8*table.perFace)
	for face := range 8 {
		signs := geom.Vec3{X: float64(1 - face&1*2), Y: float64(1 - face&2), Z: float64(1 - face&4/2)}
		across, up := geom.Vec3{X: 1, Z: -1}.Mul(signs), geom.Vec3{Y: 1, Z: -1}.Mul(signs)
		for diagonal := range side {
			var best int32
			for column := range diagonal + 1 {
				center := geom.Vec3{Z: float64(signs.Z * scale)}.AddScaled(across, float64(column)+0.5).AddScaled(up, float64(diagonal-column)+0.5)
				if column == 0 { // after a jump, a climb could stall on a level face at the bottom
					best = farthestOf(p.Vertices, center)
				}
				best = p.Climb(best, center)
				cells = append(cells, p.rivals(best, center, across.Scale(0.50001), up.Scale(0.50001)))
			}
		}
	}
	p.table = table
	p.table.cells = cells
	if len(p.Vertices) <= math.MaxInt8+1 {
		p.table.cells, p.table.smallCells = nil, make([]smallCell, len(cells))
		for i, cell := range cells {
			p.table.smallCells[i] = cell.shrunk()
		}
	}
}

func (c directionCell) shrunk() smallCell {
	if c < 0 {
		return smallCell(c)
	}
	return smallCell(c&0xff | c>>8&0xff00 | c>>16&0xff_0000 | c>>24&0xff00_0000)
}

// rivals spreads from the vertex that wins at a cell's centre to all that no
// neighbour beats throughout the cell.
func (p *Polytope) rivals(best int32, center, across, up geom.Vec3) directionCell {
	beats := func(a, b int32) bool {
		edge := p.Vertices[a].Sub(p.Vertices[b])
		return edge.Dot(center) > math.Abs(edge.Dot(across))+math.Abs(edge.Dot(up))
	}
	crowded, found := directionCell(^best), [4]int32{best, best, best, best}
	for i, count := 0, 1; i < count; i++ {
		for _, next := range p.uphill.at(found[i]) {
			if beats(found[i], next) || slices.Contains(found[:count], next) ||
				slices.ContainsFunc(p.uphill.at(next), func(other int32) bool { return beats(other, next) }) {
				continue
			}
			if count == len(found) {
				return crowded
			}
			found[count] = next
			count++
		}
	}
	if slices.Max(found[:]) > math.MaxInt16 {
		return crowded
	}
	return directionCell(found[0]) | directionCell(found[1])<<16 | directionCell(found[2])<<32 | directionCell(found[3])<<48
}

func farthestOf(points []geom.Vec3, dir geom.Vec3) int32 {
	best, height := 0, math.Inf(-1)
	for i, point := range points {
		if h := point.Dot(dir); h > height {
			best, height = i, h
		}
	}
	return int32(best)
}
