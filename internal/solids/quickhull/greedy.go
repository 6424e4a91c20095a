package quickhull

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
)

// gainBlock is how many candidates share one remembered best, so that a step which changes few
// gains need not look at them all.
const gainBlock = 64

// greedy grows a hull by the point that adds most volume. That volume is the sum of the tetrahedra
// between the point and every face that it is above, so each face lists all such points.
type greedy struct {
	*Builder
	tolerance  float64
	candidates []candidate // one for each node
	watchers   [][]int32   // for each face, the nodes above it
	// tall marks the faces that have a node above them by more than the tolerance.
	tall      []bool
	tallCount int
	blockBest []int32 // the best candidate of each block, none, or stale
	// witness is a node known to be beyond the tolerance, or none.
	witness int32
}

const stale = -2

type candidate struct {
	gain   float64 // six times the volume that it would add
	faces  int32   // how many faces it is above
	seen   int32   // one of them
	tested int32   // the newest face that it was tested against, by serial number
}

// BuildGreedy makes a hull of some of the points. From a large tetrahedron on, it adds the point
// that adds most volume, until maxVertices are used or no point is farther from the hull than
// tolerance. It returns the distance of the farthest point, and the dimension as Build does.
//
// Every point outside the hull costs time at each step, so give it the corners of the full hull.
func (b *Builder) BuildGreedy(points []geom.Vec3, maxVertices int, tolerance float64) (distance float64, dimension int) {
	if dimension = b.findSimplex(points); dimension < 3 {
		return 0, dimension
	}
	b.enlargeSimplex()
	b.makeTetrahedron()
	all := make([]int32, len(points))
	for i, p := range points {
		all[i] = int32(len(b.nodes))
		b.nodes = append(b.nodes, node{position: p.Sub(b.center), point: int32(i)})
	}
	g := greedy{
		Builder:    b,
		tolerance:  tolerance,
		candidates: make([]candidate, len(b.nodes)),
		blockBest:  slices.Repeat([]int32{stale}, len(b.nodes)/gainBlock+1),
		witness:    none,
	}
	serial := int32(0)
	for i := range b.cone {
		serial++
		g.watch(b.cone[i].face, serial, all, nil)
	}
	for b.vertexCount() < maxVertices && !g.closeEnough() {
		apex := g.best()
		if apex == none {
			break
		}
		b.raiseCone(apex, g.candidates[apex].seen)
		for i := range b.cone {
			// Whatever is above a new face was above one of the two that met at its base.
			c := &b.cone[i]
			serial++
			g.watch(c.face, serial, g.watchers[c.replaced], g.watchers[b.faces[c.face].neighbors[0]])
		}
		for _, old := range b.visible {
			g.forget(old)
		}
		b.releaseVisible()
	}
	_, distance = g.farthest()
	return distance, 3
}

// vertexCount follows from Euler's formula.
func (b *Builder) vertexCount() int { return (len(b.faces)-len(b.free))/2 + 2 }

// watch finds which of the nodes in two lists are above a new face.
func (g *greedy) watch(index, serial int32, first, second []int32) {
	for int(index) >= len(g.watchers) {
		g.watchers, g.tall = append(g.watchers, nil), append(g.tall, false)
	}
	f := &g.faces[index]
	watchers, highest := g.watchers[index][:0], 0.0
	for _, list := range [2][]int32{first, second} {
		for _, n := range list {
			c := &g.candidates[n]
			if c.tested == serial {
				continue
			}
			c.tested = serial
			height := f.height(g.nodes[n].position)
			if height < -g.doubt || height <= g.doubt && !g.exactlyAbove(f, n) {
				continue
			}
			watchers = append(watchers, n)
			c.gain += height
			c.faces++
			c.seen = index
			g.touch(n)
			if height > highest {
				highest = height
			}
		}
	}
	g.watchers[index] = watchers
	if g.tall[index] = highest > g.tolerance*f.normal.Len(); g.tall[index] {
		g.tallCount++
	}
}

// forget takes back what a face added to the gains.
func (g *greedy) forget(index int32) {
	f := &g.faces[index]
	for _, n := range g.watchers[index] {
		c := &g.candidates[n]
		c.gain -= f.height(g.nodes[n].position)
		c.faces--
		g.touch(n)
	}
	g.watchers[index] = g.watchers[index][:0]
	if g.tall[index] {
		g.tallCount--
	}
}

func (g *greedy) touch(n int32) {
	g.blockBest[n/gainBlock] = stale
	if n == g.witness {
		g.witness = none
	}
}

// best returns the first of the nodes that add most volume, or none if all are inside.
func (g *greedy) best() int32 {
	better := func(n, best int32) bool {
		return best == none || g.candidates[n].gain > g.candidates[best].gain
	}
	best := int32(none)
	for block := range g.blockBest {
		local := &g.blockBest[block]
		if *local == stale {
			*local = none
			for n := block * gainBlock; n < min((block+1)*gainBlock, len(g.candidates)); n++ {
				if g.candidates[n].faces > 0 && better(int32(n), *local) {
					*local = int32(n)
				}
			}
		}
		if *local != none && better(*local, best) {
			best = *local
		}
	}
	return best
}

// closeEnough reports whether every point is within the tolerance. A height above a plane only
// bounds a distance from below, so the distances are measured once the heights allow it.
func (g *greedy) closeEnough() bool {
	if g.tallCount > 0 || g.witness != none || g.tolerance == 0 {
		return false
	}
	var distance float64
	g.witness, distance = g.farthest()
	return distance <= g.tolerance
}

// farthest returns the node farthest from the hull. The point of the hull nearest to a node lies
// on a face that the node is above.
func (g *greedy) farthest() (index int32, distance float64) {
	squares := slices.Repeat([]float64{math.Inf(1)}, len(g.nodes))
	for i, watchers := range g.watchers {
		corners := g.faces[i].nodes
		a, b, c := g.nodes[corners[0]].position, g.nodes[corners[1]].position, g.nodes[corners[2]].position
		for _, n := range watchers {
			p := g.nodes[n].position
			nearest, _, _ := surface.NearestOnTriangle(p, a, b, c)
			squares[n] = min(squares[n], nearest.DistSq(p))
		}
	}
	index = none
	for n, square := range squares {
		if g.candidates[n].faces > 0 && square > distance {
			index, distance = int32(n), square
		}
	}
	return index, math.Sqrt(distance)
}
