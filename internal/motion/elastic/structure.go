package elastic

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/base/wire"
)

// Limits on a structure. Within them no product in the float32 kernels overflows.
const (
	MaxPoints   = 1 << 22
	MaxElements = 1 << 25

	leastMass     = 1e-12
	mostConstant  = 1e15
	leastLength   = 1e-6
	mostLength    = 1e5
	MaxCoordinate = 1e12
)

// A Spring joins two vertices, with a dashpot beside it.
type Spring struct {
	A, B                       int32
	Length, Stiffness, Damping float64
	// A Brace spans two other springs that meet, and tears when no such pair is left.
	Brace bool
}

// A Cell is a tetrahedron that keeps its signed volume.
type Cell struct {
	Corners     [4]int32
	BulkModulus float64
}

// Structure is what never changes about a body. Fill in the exported fields and
// call Finish; after that it may be shared.
type Structure struct {
	Rest      []geom.Vec3
	Masses    []float64
	Springs   []Spring
	Cells     []Cell
	Triangles [][3]int32

	determinants []float64 // of each cell at rest
	faces        []face
	clusters     []cluster
	springsAt    adjacency
	springColors coloring
	stack        stack
	cellColors   coloring
	stiffnessAt  []float64 // a bound on the stiffness that each vertex feels
	dampingAt    []float64
	damped       bool
	thin         bool // it suits the direct solver
	meanEdge     float64
	size         float64
	// digest is zero until it is asked for.
	digest atomic.Uint64
}

// Digest hashes the description.
func (s *Structure) Digest() uint64 {
	if s.digest.Load() == 0 {
		var h wire.Hash
		wire.HashRows(&h, s.Rest)
		wire.HashRows(&h, s.Masses)
		wire.HashRows(&h, s.Springs)
		wire.HashRows(&h, s.Cells)
		wire.HashRows(&h, s.Triangles)
		s.digest.Store(h.Sum())
	}
	return s.digest.Load()
}

// A face is a triangle that collides, or a spring that does, with its last
// corner repeated. Each vertex and each edge is owned by one face.
type face struct {
	corners [3]int32
	owned   uint8 // bit k: corner k; bit 3+k: the edge that leaves it
}

func (f *face) isSegment() bool       { return f.corners[1] == f.corners[2] }
func (f *face) ownsCorner(k int) bool { return f.owned>>k&1 != 0 }
func (f *face) ownsEdge(k int) bool   { return f.owned>>(3+k)&1 != 0 }

func (f *face) edge(k int) [3]int32 {
	end := f.corners[(k+1)%3]
	return [3]int32{f.corners[k], end, end}
}

// adjacency holds a list for each vertex.
type adjacency struct{ first, items []int32 }

func (a *adjacency) at(vertex int32) []int32 { return a.items[a.first[vertex]:a.first[vertex+1]] }

func (s *Spring) other(vertex int32) int32 { return s.A + s.B - vertex }

// Finish checks the structure and works out what the solvers need.
func (s *Structure) Finish() error {
	if err := s.Check(); err != nil {
		return err
	}
	s.size = geom.BoxOf(s.Rest...).Size().Len()
	s.linkSprings()
	s.sumStiffness()
	s.thin = s.suitsDirect()
	s.findFaces()
	s.buildClusters()
	s.colorSprings()
	s.cellColors = color(len(s.Rest), len(s.Cells), kernel.Lanes, func(i int) ([4]int32, int) { return s.Cells[i].Corners, 4 })
	return nil
}

// MeanEdge returns the mean length of the springs that are not braces, or failing those a like measure.
func (s *Structure) MeanEdge() float64 { return s.meanEdge }

// Placed reports whether p is a position that a vertex may have.
func Placed(p geom.Vec3) bool { return p.IsFinite() && p.Abs().MaxComponent() <= MaxCoordinate }

func within(x, low, high float64) bool { return x >= low && x <= high }

// Check returns the first fault in the exported fields.
func (s *Structure) Check() error {
	switch {
	case len(s.Rest) == 0:
		return errors.New("there are no points")
	case len(s.Rest) > MaxPoints:
		return fmt.Errorf("there are %d points, and the limit is %d", len(s.Rest), MaxPoints)
	case max(len(s.Springs), len(s.Cells), len(s.Triangles)) > MaxElements:
		return fmt.Errorf("there are over %d springs, tetrahedra or triangles", MaxElements)
	case len(s.Masses) != len(s.Rest):
		return fmt.Errorf("there are %d points but %d masses", len(s.Rest), len(s.Masses))
	}
	for i, p := range s.Rest {
		if !Placed(p) {
			return fmt.Errorf("point %d, %v, is not finite or is beyond %g m", i, p, MaxCoordinate)
		}
		if !within(s.Masses[i], leastMass, mostConstant) {
			return fmt.Errorf("point %d has a mass of %v kg; it must be from %g to %g", i, s.Masses[i], leastMass, mostConstant)
		}
	}
	for i := range s.Springs {
		if err := s.checkSpring(&s.Springs[i]); err != nil {
			return fmt.Errorf("spring %d %w", i, err)
		}
	}
	s.determinants = make([]float64, len(s.Cells))
	for i := range s.Cells {
		if err := s.checkCell(i); err != nil {
			return fmt.Errorf("tetrahedron %d %w", i, err)
		}
	}
	for i := range s.Triangles {
		if err := s.checkCorners(s.Triangles[i][:]); err != nil {
			return fmt.Errorf("triangle %d %w", i, err)
		}
	}
	return nil
}

func (s *Structure) checkCorners(corners []int32) error {
	for k, v := range corners {
		if v < 0 || int(v) >= len(s.Rest) {
			return fmt.Errorf("uses point %d, but the points run from 0 to %d", v, len(s.Rest)-1)
		}
		if slices.Contains(corners[:k], v) {
			return fmt.Errorf("uses point %d twice", v)
		}
		if span := s.Rest[v].Dist(s.Rest[corners[0]]); span > mostLength {
			return fmt.Errorf("is %g m long, and the limit is %g", span, mostLength)
		}
	}
	return nil
}

func (s *Structure) checkSpring(spring *Spring) error {
	if err := s.checkCorners([]int32{spring.A, spring.B}); err != nil {
		return err
	}
	switch {
	case s.Rest[spring.A].Dist(s.Rest[spring.B]) < leastLength:
		return fmt.Errorf("has no length: points %d and %d are under %g m apart", spring.A, spring.B, leastLength)
	case !within(spring.Length, leastLength, mostLength):
		return fmt.Errorf("has a rest length of %v m; it must be from %g to %g", spring.Length, leastLength, mostLength)
	case !within(spring.Stiffness, 0, mostConstant):
		return fmt.Errorf("has a stiffness of %v N/m; it must be from 0 to %g", spring.Stiffness, mostConstant)
	case !within(spring.Damping, 0, mostConstant):
		return fmt.Errorf("has a damping of %v N s/m; it must be from 0 to %g", spring.Damping, mostConstant)
	}
	return nil
}

func (s *Structure) checkCell(i int) error {
	cell := &s.Cells[i]
	if err := s.checkCorners(cell.Corners[:]); err != nil {
		return err
	}
	if !within(cell.BulkModulus, 0, mostConstant) {
		return fmt.Errorf("has a bulk modulus of %v Pa; it must be from 0 to %g", cell.BulkModulus, mostConstant)
	}
	const flatness = 1e-6
	edges := cell.edges(s.Rest)
	s.determinants[i], _ = cellGradients(&edges)
	longest := max(edges[0].Len(), edges[1].Len(), edges[2].Len())
	if longest < leastLength || math.Abs(s.determinants[i]) <= flatness*longest*longest*longest {
		return errors.New("has no volume")
	}
	return nil
}

func (c *Cell) edges(positions []geom.Vec3) [3]geom.Vec3 {
	first := positions[c.Corners[0]]
	return [3]geom.Vec3{positions[c.Corners[1]].Sub(first), positions[c.Corners[2]].Sub(first), positions[c.Corners[3]].Sub(first)}
}

// cellGradients returns six times a cell's signed volume, and its gradient at each corner.
func cellGradients(edges *[3]geom.Vec3) (float64, [4]geom.Vec3) {
	b, c, d := edges[1].Cross(edges[2]), edges[2].Cross(edges[0]), edges[0].Cross(edges[1])
	return edges[0].Dot(b), [4]geom.Vec3{b.Add(c).Add(d).Neg(), b, c, d}
}

// cellStiffness returns k in a cell's energy, k (determinant - rest)² / 2.
func (s *Structure) cellStiffness(i int) float64 {
	return s.Cells[i].BulkModulus / (6 * math.Abs(s.determinants[i]))
}

func (s *Structure) linkSprings() {
	first := make([]int32, len(s.Rest)+2)
	for _, spring := range s.Springs {
		first[spring.A+2]++
		first[spring.B+2]++
	}
	for i := 2; i < len(first); i++ {
		first[i] += first[i-1]
	}
	items := make([]int32, 2*len(s.Springs))
	for i, spring := range s.Springs {
		for _, v := range [2]int32{spring.A, spring.B} {
			items[first[v+1]] = int32(i)
			first[v+1]++
		}
	}
	s.springsAt = adjacency{first[:len(first)-1], items}
}

func (s *Structure) sumStiffness() {
	s.stiffnessAt, s.dampingAt = make([]float64, len(s.Rest)), make([]float64, len(s.Rest))
	var length, count float64
	for _, spring := range s.Springs {
		for _, v := range [2]int32{spring.A, spring.B} {
			s.stiffnessAt[v] += spring.Stiffness
			s.dampingAt[v] += spring.Damping
		}
		s.damped = s.damped || spring.Damping > 0
		if !spring.Brace {
			length, count = length+spring.Length, count+1
		}
	}
	for i := range s.Cells {
		edges := s.Cells[i].edges(s.Rest)
		_, gradients := cellGradients(&edges)
		for k, v := range s.Cells[i].Corners {
			// Four corners share the force where a spring has two ends, hence the factor.
			s.stiffnessAt[v] += float64(2 * s.cellStiffness(i) * gradients[k].LenSq())
		}
		length, count = length+edges[0].Len(), count+1
	}
	for _, t := range s.Triangles {
		if len(s.Springs) == 0 {
			length, count = length+s.Rest[t[0]].Dist(s.Rest[t[1]]), count+1
		}
	}
	if s.meanEdge = 1; length > 0 {
		s.meanEdge = length / count
	}
}

// findFaces lists the triangles, and then as segments the springs that hang outside every triangle and cell.
func (s *Structure) findFaces() {
	covered, owned := make([]bool, len(s.Rest)), make([]bool, len(s.Rest))
	edges := make(map[[2]int32]bool, 3*len(s.Triangles)/2)
	add := func(corners [3]int32) {
		f := face{corners: corners}
		for k, v := range corners {
			if !owned[v] {
				owned[v], f.owned = true, f.owned|1<<k
			}
			next := corners[(k+1)%3]
			if key := [2]int32{min(v, next), max(v, next)}; v != next && !edges[key] {
				edges[key], f.owned = true, f.owned|8<<k
			}
		}
		s.faces = append(s.faces, f)
	}
	for _, t := range s.Triangles {
		add(t)
	}
	copy(covered, owned)
	for _, cell := range s.Cells {
		for _, v := range cell.Corners {
			covered[v] = true
		}
	}
	for _, spring := range s.Springs {
		if !spring.Brace && (!covered[spring.A] || !covered[spring.B]) {
			add([3]int32{spring.A, spring.B, spring.B})
		}
	}
}
