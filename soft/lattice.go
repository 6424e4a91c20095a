package soft

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/mesh"
)

// maxLatticeCells bounds the grid over a mesh's box, filled or not.
const maxLatticeCells = 1 << 19

// Lattice returns a solid that fills a closed mesh and carries its surface along.
//
// A grid with cells no wider than spacing covers the mesh. Each cell that holds
// some of it is cut into five tetrahedra, and the outer points are then drawn in
// towards the surface. Stretch springs run along the tetrahedra's edges, shear
// springs along the remaining diagonals of the cells' faces, and bend springs
// between points two apart. It is the lattice that collides, not the mesh.
// The mesh bends only at its vertices.
func Lattice(m *mesh.Mesh, spacing float64, material *Material) (*Model, error) {
	m, err := welded(m)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(positive("spacing", spacing), material.check(), checkClosed(m)); err != nil {
		return nil, err
	}
	g, err := newGrid(m.Bounds(), spacing)
	if err != nil {
		return nil, err
	}
	index := surface.New(m.Vertices, m.Triangles)
	g.cut(g.occupied(index, m.Volume() < 0))
	g.drawIn(index)

	b, err := newBuilder(g.points, material)
	if err != nil {
		return nil, err
	}
	b.fill(g.tetrahedra)
	g.brace(b)
	b.skin = &skin{triangles: m.Triangles, vertices: make([]embedding, len(m.Vertices))}
	for i, p := range m.Vertices {
		b.skin.vertices[i] = g.embed(p)
	}
	return b.finish()
}

func checkClosed(m *mesh.Mesh) error {
	const seam, flat = 1e-9, 1e-12
	size := m.Bounds().Size().Len()
	m = m.Welded(seam * size)
	balance := map[[2]int32]int{}
	for _, t := range m.Triangles {
		for k, from := range t {
			to := t[(k+1)%3]
			balance[[2]int32{from, to}]++
			balance[[2]int32{to, from}]--
		}
	}
	for _, t := range m.Triangles {
		for k, from := range t {
			if balance[[2]int32{from, t[(k+1)%3]}] != 0 {
				return fmt.Errorf("the mesh is not closed: it has a hole or a flipped face at %v", m.Vertices[from])
			}
		}
	}
	if math.Abs(m.Volume()) <= flat*size*size*size {
		return errors.New("the mesh has no volume")
	}
	return nil
}

// A place is a cell of the grid, or the node at its low corner.
type place [3]int

func (p place) plus(q place) place { return place{p[0] + q[0], p[1] + q[1], p[2] + q[2]} }

// corner returns the node at corner i of a cell: bit 0 is X, 1 is Y and 2 is Z.
func (p place) corner(i int) place { return p.plus(place{i & 1, i >> 1 & 1, i >> 2}) }

const tetrahedraPerCell = 5

type grid struct {
	origin, step geom.Vec3
	counts       place

	points     []geom.Vec3
	nodes      []place // of each point
	pointAt    map[place]int32
	cells      []place
	cellAt     map[place]int
	tetrahedra [][4]int32 // five to a cell, with positive volume
}

func newGrid(bounds geom.Box, spacing float64) (*grid, error) {
	g := &grid{origin: bounds.Min, pointAt: map[place]int32{}, cellAt: map[place]int{}}
	total := 1.0
	for axis := range g.counts {
		const rounding = 1e-6
		size := bounds.Size().At(axis)
		count := max(1, math.Ceil(size/spacing-rounding))
		if total *= count; total > maxLatticeCells {
			return nil, fmt.Errorf("a spacing of %v is too fine for a mesh of size %v: the limit is %d cells", spacing, bounds.Size(), maxLatticeCells)
		}
		g.counts[axis], g.step = int(count), g.step.With(axis, size/count)
	}
	return g, nil
}

func (g *grid) position(node place) geom.Vec3 {
	return g.origin.Add(g.step.Mul(geom.Vec3{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}))
}

func (g *grid) cellOf(point geom.Vec3) (cell place) {
	for axis := range cell {
		cell[axis] = int(min(max(0, point.Sub(g.origin).At(axis)/g.step.At(axis)), float64(g.counts[axis]-1)))
	}
	return cell
}

// occupied returns the cells whose centre is inside the surface, and those that it passes through.
func (g *grid) occupied(index *surface.Index, insideOut bool) (cells []place) {
	const samplesPerCell = 3
	// Samples lie just under the surface, so that a face in a plane of the grid claims only the inner cell.
	depth, pitch := g.step.MinComponent()/1000, g.step.MaxComponent()/samplesPerCell
	if insideOut {
		depth = -depth
	}
	crossed := map[place]bool{}
	for t := range int32(len(index.Triangles)) {
		a, b, c := index.Corners(t)
		for a.DistSq(b) > min(b.DistSq(c), c.DistSq(a)) {
			a, b, c = b, c, a
		}
		under := geom.Triangle{A: a, B: b, C: c}.Normal().Scale(-depth)
		across, along := 1+math.Floor(a.Dist(b)/pitch), 1+math.Floor(max(a.Dist(c), b.Dist(c))/pitch)
		for i := 0.5; i < across && under != (geom.Vec3{}); i++ {
			for k := 0.5; k < along; k++ {
				crossed[g.cellOf(a.Lerp(b, i/across).Lerp(c, k/along).Add(under))] = true
			}
		}
	}
	for z := range g.counts[2] {
		for y := range g.counts[1] {
			for x := range g.counts[0] {
				if cell := (place{x, y, z}); crossed[cell] || index.Contains(g.position(cell).AddScaled(g.step, 0.5)) {
					cells = append(cells, cell)
				}
			}
		}
	}
	return cells
}

// cut makes the points and tetrahedra. Neighbouring cells are mirror images, so that their faces match.
func (g *grid) cut(cells []place) {
	g.cells = cells
	for number, cell := range cells {
		g.cellAt[cell] = number
		var corners [8]int32
		for i := range corners {
			node := cell.corner(i)
			point, ok := g.pointAt[node]
			if !ok {
				point = int32(len(g.points))
				g.pointAt[node], g.points, g.nodes = point, append(g.points, g.position(node)), append(g.nodes, node)
			}
			corners[i^(cell[0]+cell[1]+cell[2])&1] = point
		}
		for _, pattern := range [tetrahedraPerCell][4]int{{0, 3, 5, 6}, {1, 0, 3, 5}, {2, 0, 3, 6}, {4, 0, 5, 6}, {7, 3, 5, 6}} {
			t := [4]int32{corners[pattern[0]], corners[pattern[1]], corners[pattern[2]], corners[pattern[3]]}
			if tetrahedronOf(g.points, t).SignedVolume() < 0 {
				t[0], t[1] = t[1], t[0]
			}
			g.tetrahedra = append(g.tetrahedra, t)
		}
	}
}

// drawIn moves the outer points towards the surface, and the inner ones to the
// middle of their neighbours, as far as every tetrahedron keeps a fair volume.
func (g *grid) drawIn(index *surface.Index) {
	const passes, leastShare = 12, 0.12
	least := leastShare * g.step.X * g.step.Y * g.step.Z / 6
	around := make([][]int32, len(g.points))
	for i, t := range g.tetrahedra {
		for _, v := range t {
			around[v] = append(around[v], int32(i))
		}
	}
	outer := make([]bool, len(g.points))
	for _, t := range boundary(g.points, g.tetrahedra) {
		outer[t[0]], outer[t[1]], outer[t[2]] = true, true, true
	}
	sound := func(v int) bool {
		for _, i := range around[v] {
			if tetrahedronOf(g.points, g.tetrahedra[i]).SignedVolume() < least {
				return false
			}
		}
		return true
	}
	for pass := range passes {
		for v, from := range g.points {
			var move geom.Vec3
			if outer[v] {
				// Small moves at first share the room out evenly.
				nearest, _ := index.Nearest(from, math.Inf(1))
				move = nearest.Position.Sub(from).Scale(1 / float64(max(1, passes/2-pass)))
			} else {
				for _, step := range [6]place{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}} {
					move = move.AddScaled(g.points[g.pointAt[g.nodes[v].plus(step)]].Sub(from), 1.0/6)
				}
			}
			for _, share := range [...]float64{1, 0.5, 0.25, 0} {
				if g.points[v] = from.AddScaled(move, share); sound(v) {
					break
				}
			}
		}
	}
}

// brace adds the shear and bend springs.
func (g *grid) brace(b *builder) {
	for _, cell := range g.cells {
		for i := range 8 {
			for _, diagonal := range [3]int{3, 5, 6} {
				if node := cell.corner(i); (node[0]+node[1]+node[2])&1 == 1 || b.material.Stretch == 0 {
					b.joinOnce(g.pointAt[node], g.pointAt[cell.corner(i^diagonal)], b.material.Shear, true)
				}
			}
		}
	}
	for v, node := range g.nodes {
		for _, step := range [3]place{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
			middle := node.plus(step)
			if far, ok := g.pointAt[middle.plus(step)]; ok && g.hasEdge(node, step) && g.hasEdge(middle, step) {
				b.join(int32(v), far, b.material.Bend, true)
			}
		}
	}
}

// hasEdge reports whether a filled cell has the edge that leaves node along step.
func (g *grid) hasEdge(node, step place) bool {
	for i := range 8 {
		back := place{}.corner(i)
		cell := node.plus(place{(step[0] - 1) * back[0], (step[1] - 1) * back[1], (step[2] - 1) * back[2]})
		if _, ok := g.cellAt[cell]; ok {
			return true
		}
	}
	return false
}

// embed ties a point to the tetrahedron that it is deepest in, or least far out of.
func (g *grid) embed(point geom.Vec3) (best embedding) {
	home, deepest := g.cellOf(point), math.Inf(-1)
	for reach := 1; math.IsInf(deepest, -1); reach *= 2 {
		side := 2*reach + 1
		for i := range side * side * side {
			cell, ok := g.cellAt[home.plus(place{i%side - reach, i/side%side - reach, i/side/side - reach})]
			for k := 0; ok && k < tetrahedraPerCell; k++ {
				corners := g.tetrahedra[tetrahedraPerCell*cell+k]
				weights, _ := tetrahedronOf(g.points, corners).Barycentric(point)
				if depth := min(weights[0], weights[1], weights[2], weights[3]); !(depth <= deepest) {
					best, deepest = embedding{corners, [3]float64(weights[1:])}, depth
				}
			}
		}
	}
	return best
}

// A skin is a surface that a lattice carries.
type skin struct {
	vertices  []embedding
	triangles [][3]int32
}

// An embedding is a point in a tetrahedron, by the weights of its last three corners.
type embedding struct {
	Corners [4]int32
	Weights [3]float64
}

func (e *embedding) position(points []geom.Vec3) geom.Vec3 {
	first := points[e.Corners[0]]
	sum := first
	for k, weight := range e.Weights {
		sum = sum.AddScaled(points[e.Corners[k+1]].Sub(first), weight)
	}
	return sum
}

func (s *skin) check(points int) error {
	for _, e := range s.vertices {
		for k, v := range e.Corners {
			if v < 0 || int(v) >= points || k > 0 && math.IsInf(e.Weights[k-1], 0) {
				return errors.New("the surface is tied to points that the lattice does not have")
			}
		}
	}
	for _, t := range s.triangles {
		if min(t[0], t[1], t[2]) < 0 || int(max(t[0], t[1], t[2])) >= len(s.vertices) {
			return errors.New("the surface has a triangle with a vertex out of range")
		}
	}
	return nil
}
