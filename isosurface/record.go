package isosurface

import (
	"errors"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/mesh"
)

// A layer is what the surface cuts from one slice up to the next, in order of samples.
// It takes under half the room of its part of the mesh, which can then be allocated once, at its exact size.
type layer struct {
	edges     []int32   // 3*sample + axis, for each edge that is cut
	crossings []float64 // where along that axis
	cells     []int32   // the first corner of each cell that is cut
	cases     []uint16

	centers, triangles         int // how many its cells have
	firstVertex, firstTriangle int // in the mesh; its centre vertices follow those on its edges
}

func (l *layer) emptied() layer {
	return layer{edges: l.edges[:0], crossings: l.crossings[:0], cells: l.cells[:0], cases: l.cases[:0]}
}

func (l *layer) addCrossing(sample, axis int, coordinate float64) {
	l.edges, l.crossings = append(l.edges, int32(3*sample+axis)), append(l.crossings, coordinate)
}

func (l *layer) addCell(sample int, chosen uint16) {
	l.cells, l.cases = append(l.cells, int32(sample)), append(l.cases, chosen)
	l.triangles += len(cellCases[chosen]) / 3
	if cellCases[chosen].hasCenter() {
		l.centers++
	}
}

// A surfaceRecord is the layers that have been swept so far.
type surfaceRecord struct {
	layers              []layer
	vertices, triangles int
}

// add joins the bands into the next layer.
func (r *surfaceRecord) add(bands []layer) error {
	joined := layer{firstVertex: r.vertices, firstTriangle: r.triangles}
	var edges, cells int
	for i := range bands {
		edges, cells = edges+len(bands[i].edges), cells+len(bands[i].cells)
		joined.centers, joined.triangles = joined.centers+bands[i].centers, joined.triangles+bands[i].triangles
	}
	if edges+joined.centers > math.MaxInt32-r.vertices || joined.triangles > math.MaxInt32/3-r.triangles {
		return errors.New("the isosurface has more triangles than a mesh can hold: use a coarser grid")
	}
	joined.edges, joined.crossings = make([]int32, 0, edges), make([]float64, 0, edges)
	joined.cells, joined.cases = make([]int32, 0, cells), make([]uint16, 0, cells)
	for i := range bands {
		band := &bands[i]
		joined.edges, joined.crossings = append(joined.edges, band.edges...), append(joined.crossings, band.crossings...)
		joined.cells, joined.cases = append(joined.cells, band.cells...), append(joined.cases, band.cases...)
	}
	r.layers = append(r.layers, joined)
	r.vertices, r.triangles = r.vertices+edges+joined.centers, r.triangles+joined.triangles
	return nil
}

func (r *surfaceRecord) mesh(team *jobs.Team, rulers [3]ruler) *mesh.Mesh {
	m := &mesh.Mesh{Vertices: make([]geom.Vec3, r.vertices), Triangles: make([][3]int32, r.triangles)}
	team.Do(len(r.layers), func(_, k int) { r.layers[k].placeVertices(m, &rulers, k) })
	team.Do(len(r.layers)-1, func(_, k int) { r.layers[k].joinVertices(m, &r.layers[k+1], int32(rulers[0].count)) })
	return m
}

func (l *layer) placeVertices(m *mesh.Mesh, rulers *[3]ruler, k int) {
	width, z := uint32(rulers[0].count), rulers[2].across(k)
	for n, edge := range l.edges {
		sample, axis := uint32(edge)/3, uint32(edge)%3
		p := [3]float64{rulers[0].across(int(sample % width)), rulers[1].across(int(sample / width)), z}
		p[axis] = l.crossings[n]
		m.Vertices[l.firstVertex+n] = geom.Vec3{X: p[0], Y: p[1], Z: p[2]}
	}
}

// edgeStarts gives the first corner of each edge of a cell.
var edgeStarts = [12]int32{0, 2, 4, 6, 0, 1, 4, 5, 0, 1, 2, 3}

// A cursor finds the vertex on one of the twelve edges, for each cell in turn. Both lists are in order, so it only moves forwards.
type cursor struct {
	edges  []int32
	offset int32 // of that edge from the cell's first
	at     int
	first  int
}

func (c *cursor) vertex(cell int32) int32 {
	for c.edges[c.at] != 3*cell+c.offset {
		c.at++
	}
	return int32(c.first + c.at)
}

// joinVertices writes the layer's triangles, and its centre vertices.
func (l *layer) joinVertices(m *mesh.Mesh, above *layer, width int32) {
	var cursors [12]cursor
	for edge, corner := range edgeStarts {
		owner := l
		if corner&4 != 0 {
			owner = above
		}
		cursors[edge] = cursor{edges: owner.edges, offset: 3*(corner&1+corner>>1&1*width) + int32(edge/4), first: owner.firstVertex}
	}
	triangles, center := m.Triangles[l.firstTriangle:l.firstTriangle], int32(l.firstVertex+len(l.edges))
	for n, cell := range l.cells {
		corners := cellCases[l.cases[n]]
		if corners.hasCenter() {
			fan := len(triangles)
			for ; len(corners) > 0 && corners.hasCenter(); corners = corners[3:] {
				triangles = append(triangles, [3]int32{center, cursors[corners[1]-'a'].vertex(cell), cursors[corners[2]-'a'].vertex(cell)})
			}
			m.Vertices[center] = middleOfFan(m.Vertices, triangles[fan:])
			center++
		}
		for ; len(corners) > 0; corners = corners[3:] {
			triangles = append(triangles, [3]int32{
				cursors[corners[0]-'a'].vertex(cell), cursors[corners[1]-'a'].vertex(cell), cursors[corners[2]-'a'].vertex(cell),
			})
		}
	}
}

func middleOfFan(vertices []geom.Vec3, fan [][3]int32) geom.Vec3 {
	origin := vertices[fan[0][1]]
	var sum geom.Vec3
	for _, t := range fan {
		sum = sum.Add(vertices[t[1]].Sub(origin))
	}
	return origin.AddScaled(sum, 1/float64(len(fan)))
}
