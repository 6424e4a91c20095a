package mesh

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
	"github.com/scree3d/scree/polygon"
)

// A gap is a loop of vertices, wound as the patch that fills it will be.
type gap struct {
	vertices []int32
	points   []geom.Vec3
	area     geom.Vec3
	bounds   geom.Box
	filled   bool
}

// fillHoles adds triangles, in place, until every edge is run equally often both ways.
func (m *Mesh) fillHoles(fixed *problemList) {
	edges := newEdgeTable(m)
	gaps := m.gaps(edges.rim())
	if len(gaps) == 0 {
		return
	}
	f := holeFiller{mesh: m, cornerOf: make([]int32, len(m.Vertices)), taken: map[[2]int32]bool{}}
	onRim := make([]bool, len(m.Vertices))
	boxes := make([]geom.Box, len(gaps))
	for i, g := range gaps {
		boxes[i] = g.bounds.Grown(g.flatness())
		for _, v := range g.vertices {
			onRim[v] = true
		}
	}
	for _, s := range edges.sides {
		if key := edges.key(s); onRim[key[0]] && onRim[key[1]] {
			f.taken[key], f.cornerOf[edges.from(s)], f.cornerOf[edges.to(s)] = true, int32(s), int32(s.next())
		}
	}
	tree := bvh.Build(boxes)
	for i := range gaps {
		if g := &gaps[i]; !g.filled {
			fixed.add(Hole, 1, m.midpoint([2]int32(g.vertices)))
			near := tree.AppendOverlaps(nil, boxes[i])
			slices.Sort(near)
			f.fill(g, g.islands(gaps, near))
		}
	}
}

// gaps splits a rim into loops that pass no vertex twice, the largest first.
func (m *Mesh) gaps(rim [][2]int32) []gap {
	next := map[int32][]int32{}
	for _, edge := range rim {
		next[edge[1]] = append(next[edge[1]], edge[0])
	}
	var gaps []gap
	place := map[int32]int{} // in the path
	for _, edge := range rim {
		path := []int32{edge[1]}
		place[edge[1]] = 0
		for v := edge[1]; len(next[v]) > 0; {
			v, next[v] = next[v][0], next[v][1:]
			start, seen := place[v]
			if !seen {
				place[v], path = len(path), append(path, v)
				continue
			}
			gaps = append(gaps, m.newGap(slices.Clone(path[start:])))
			for _, left := range path[start+1:] {
				delete(place, left)
			}
			path = path[:start+1]
		}
		delete(place, edge[1])
	}
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(b.area.LenSq(), a.area.LenSq()) })
	return gaps
}

func (m *Mesh) newGap(vertices []int32) gap {
	g := gap{vertices: vertices, points: gatherRuns(m.Vertices, vertices, 1)}
	g.bounds = geom.BoxOf(g.points...)
	for i := 2; i < len(vertices); i++ {
		g.area = g.area.Add(m.areaVector([3]int32{vertices[0], vertices[i-1], vertices[i]}))
	}
	return g
}

// flatness is how far a point may be from g's plane and still count as in it.
func (g *gap) flatness() float64 { return 1e-5 * g.bounds.Size().Len() }

// islands returns the nearby gaps that lie within g's plane and bounds and run the other way,
// as the inner rim does at the open end of a pipe with thick walls.
func (g *gap) islands(gaps []gap, near []int32) []*gap {
	plane := geom.Plane{Normal: g.area.Unit()}
	var islands []*gap
	for _, i := range near {
		other := &gaps[i]
		if !other.filled && other.area.Dot(g.area) < 0 && g.bounds.Grown(g.flatness()).ContainsBox(other.bounds) &&
			!slices.ContainsFunc(other.points, func(p geom.Vec3) bool { return math.Abs(plane.SignedDistance(p.Sub(g.points[0]))) > g.flatness() }) {
			islands = append(islands, other)
		}
	}
	return islands
}

type holeFiller struct {
	mesh *Mesh
	// cornerOf gives each vertex on a rim a corner to take attributes from.
	cornerOf []int32
	// taken has the edges between vertices on rims. A patch that used one again would give it four triangles.
	taken map[[2]int32]bool
}

// fill uses only the rim's own vertices if it can, and else a cone to its middle.
func (f *holeFiller) fill(g *gap, islands []*gap) {
	if len(islands) > 0 && f.span(append([]*gap{g}, islands...)) || f.span([]*gap{g}) {
		return
	}
	rim := make([][2]int32, len(g.vertices))
	for i, v := range g.vertices {
		rim[i] = [2]int32{v, g.vertices[(i+1)%len(rim)]}
	}
	apex := int32(len(f.mesh.Vertices))
	f.mesh.Vertices = append(f.mesh.Vertices, f.mesh.middleOfEdges(rim))
	f.cornerOf = append(f.cornerOf, f.cornerOf[g.vertices[0]])
	for _, edge := range rim {
		f.add([3]int32{edge[0], edge[1], apex})
	}
	g.filled = true
}

// span fills the first gap, less the others, unless that would leave a crack or reuse an edge.
func (f *holeFiller) span(gaps []*gap) bool {
	var vertices []int32
	var holes [][]geom.Vec3
	rim := map[[2]int32]bool{}
	for _, g := range gaps {
		vertices, holes = append(vertices, g.vertices...), append(holes, g.points)
		for i, v := range g.vertices {
			rim[[2]int32{v, g.vertices[(i+1)%len(g.vertices)]}] = true
		}
	}
	triangles, err := polygon.Triangulate3(holes[0], holes[1:]...)
	if errors.Is(err, polygon.ErrNoArea) && len(gaps) == 1 {
		// This is the slit left where one face has a vertex on another's edge. Triangles of no area close it.
		for i := int32(2); int(i) < len(vertices); i++ {
			triangles = append(triangles, [3]int32{0, i - 1, i})
		}
	}
	if len(triangles) != len(vertices)+2*len(gaps)-4 {
		return false
	}
	var diagonals [][2]int32
	for i, t := range triangles {
		t = [3]int32{vertices[t[0]], vertices[t[1]], vertices[t[2]]}
		triangles[i] = t
		for k, a := range t {
			if b := t[(k+1)%3]; !rim[[2]int32{a, b}] {
				diagonals = append(diagonals, [2]int32{min(a, b), max(a, b)})
			}
		}
	}
	if len(diagonals) != 3*len(triangles)-len(vertices) || slices.ContainsFunc(diagonals, func(edge [2]int32) bool { return f.taken[edge] }) {
		return false
	}
	for _, edge := range diagonals {
		f.taken[edge] = true
	}
	for _, t := range triangles {
		f.add(t)
	}
	for _, g := range gaps {
		g.filled = true
	}
	return true
}

func (f *holeFiller) add(t [3]int32) {
	m := f.mesh
	corners := []int32{f.cornerOf[t[0]], f.cornerOf[t[1]], f.cornerOf[t[2]]}
	m.Triangles = append(m.Triangles, t)
	m.TexCoords = append(m.TexCoords, gatherRuns(m.TexCoords, corners, 1)...)
	m.Colors = append(m.Colors, gatherRuns(m.Colors, corners, 1)...)
	for i := range m.Channels {
		c := &m.Channels[i]
		c.Values = append(c.Values, gatherRuns(c.Values, corners, c.Width)...)
	}
	m.TriangleMaterials = append(m.TriangleMaterials, gatherRuns(m.TriangleMaterials, []int32{corners[0] / 3}, 1)...)
	m.padAttributes()
}
