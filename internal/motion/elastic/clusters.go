package elastic

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// leafVertices is the most vertices that a leaf owns.
const leafVertices = 16

// A cluster is a node of a tree over the vertices, split once by their rest
// positions. Only its box changes as the body moves. A node's first child
// follows it.
type cluster struct {
	second int32 // the other child, or 0 in a leaf

	vertices []int32
	faces    []int32    // those whose first corner is one of vertices
	edges    [][2]int32 // of the faces
	covered  []int32    // the vertices, and the faces' other corners
}

func (c *cluster) leaf() bool { return c.second == 0 }

func (s *Structure) buildClusters() {
	const recentEdges = 64 // An edge listed twice does no harm.
	order := make([]int32, len(s.Rest))
	for i := range order {
		order[i] = int32(i)
	}
	home := make([]int32, len(s.Rest))
	s.splitCluster(order, home)
	for i, f := range s.faces {
		at := home[f.corners[0]]
		c := &s.clusters[at]
		c.faces = append(c.faces, int32(i))
		c.covered = append(c.covered, f.corners[:]...)
		for k, v := range f.corners {
			next := f.corners[(k+1)%3]
			if edge := [2]int32{min(v, next), max(v, next)}; !slices.Contains(c.edges[max(0, len(c.edges)-recentEdges):], edge) {
				c.edges = append(c.edges, edge)
			}
		}
	}
	for i := range s.clusters {
		c := &s.clusters[i]
		c.covered = append(c.covered, c.vertices...)
		slices.Sort(c.covered)
		c.covered = slices.Clone(slices.Compact(c.covered))
	}
}

func (s *Structure) splitCluster(vertices, home []int32) {
	at := len(s.clusters)
	s.clusters = append(s.clusters, cluster{})
	if len(vertices) <= leafVertices {
		slices.Sort(vertices)
		s.clusters[at].vertices = vertices
		for _, v := range vertices {
			home[v] = int32(at)
		}
		return
	}
	box := geom.EmptyBox()
	for _, v := range vertices {
		box = box.Include(s.Rest[v])
	}
	axis := box.Size().MaxAxis()
	slices.SortFunc(vertices, func(a, b int32) int {
		return cmp.Or(cmp.Compare(s.Rest[a].At(axis), s.Rest[b].At(axis)), cmp.Compare(a, b))
	})
	s.splitCluster(vertices[:len(vertices)/2], home)
	s.clusters[at].second = int32(len(s.clusters))
	s.splitCluster(vertices[len(vertices)/2:], home)
}

// An extent is where a cluster is now, and how fast its fastest vertex goes.
type extent struct {
	box   geom.Box
	speed float64
}

// boundsOf returns the corners of the box round some of the positions.
func boundsOf(positions []geom.Vec3, which []int32) (low, high geom.Vec3) {
	low = positions[which[0]]
	x, y, z, highX, highY, highZ := low.X, low.Y, low.Z, low.X, low.Y, low.Z
	for _, v := range which {
		p := &positions[v]
		x, y, z = min(x, p.X), min(y, p.Y), min(z, p.Z)
		highX, highY, highZ = max(highX, p.X), max(highY, p.Y), max(highZ, p.Z)
	}
	return geom.Vec3{X: x, Y: y, Z: z}, geom.Vec3{X: highX, Y: highY, Z: highZ}
}

// Refit brings the boxes up to date after positions or velocities were changed from outside.
func (b *Body) Refit() {
	b.stale = false
	for i := len(b.clusters) - 1; i >= 0; i-- {
		c, e := &b.clusters[i], &b.extents[i]
		if !c.leaf() {
			first, second := &b.extents[i+1], &b.extents[c.second]
			e.box.Min, e.box.Max, e.speed = first.box.Min.Min(second.box.Min), first.box.Max.Max(second.box.Max), max(first.speed, second.speed)
			continue
		}
		// The bits of floats that are not negative have their order, and integers need no branch.
		var fastest uint64
		for _, v := range c.vertices {
			fastest = max(fastest, math.Float64bits(b.Velocities[v].LenSq()))
		}
		e.box.Min, e.box.Max = boundsOf(b.Positions, c.covered)
		e.speed = sqrt(math.Float64frombits(fastest))
	}
}

// Include is a cheap Refit for a change to one vertex. The next step finishes it.
func (b *Body) Include(vertex int32) {
	b.stale, b.extents[0].box = true, b.extents[0].box.Include(b.Positions[vertex])
}

// Bounds returns a box that holds the vertices.
func (b *Body) Bounds() geom.Box { return b.extents[0].box }

// TightBounds returns the least such box.
func (b *Body) TightBounds() geom.Box {
	if b.stale {
		return geom.BoxOf(b.Positions...)
	}
	return b.Bounds()
}

// eachLeaf visits, in order, the leaves for which enter is true of them and of every node above.
func (b *Body) eachLeaf(node int32, enter func(node int32) bool, visit func(leaf int32)) {
	for enter(node) {
		if b.clusters[node].leaf() {
			visit(node)
			return
		}
		b.eachLeaf(node+1, enter, visit)
		node = b.clusters[node].second
	}
}
