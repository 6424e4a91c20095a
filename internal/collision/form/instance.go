package form

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
)

// An instance is what a scaled mesh or hull keeps of its original, whose trees and tables it uses.
type instance struct {
	// of is nil for an original, and never an instance itself.
	of    *Form
	scale geom.Vec3
}

const (
	// Flatness is judged in the original. Where one factor is over mostStretch times another, what
	// was flat there may not be here.
	mostStretch = 16
	// Factors beyond these would overflow a query that is taken to the original.
	leastFactor, mostFactor = 1e-12, 1e12
)

func (f *Form) instance() instance {
	switch {
	case f.Surface != nil:
		return f.Surface.instance
	case f.Polytope != nil:
		return f.Polytope.instance
	}
	return instance{}
}

// Original returns the mesh or hull that f shares at another scale, or else f and a scale of one.
func (f *Form) Original() (*Form, geom.Vec3) {
	if in := f.instance(); in.of != nil {
		return in.of, in.scale
	}
	return f, geom.Vec3{X: 1, Y: 1, Z: 1}
}

// scaledFurther returns the instance that is f at a scale.
func (f *Form) scaledFurther(factors geom.Vec3) instance {
	of, scale := f.Original()
	if of.Display != nil { // it would be kept, and stored, for nothing
		of = new(*of)
		of.Display = nil
	}
	return instance{of, scale.Mul(factors)}
}

func (in instance) stretched() bool {
	return in.scale.Abs().MaxComponent() > mostStretch*in.scale.Abs().MinComponent()
}

// possible reports whether the original can be shared at this scale.
func (in instance) possible() bool {
	size := in.scale.Abs()
	return in.of.instance().of == nil && size.MinComponent() >= leastFactor && size.MaxComponent() <= mostFactor &&
		(in.of.Surface != nil || in.of.Kind == Hull && !in.stretched())
}

// cost is about the number of hull vertices that take as long to make as the instance.
func (in instance) cost() int {
	switch {
	case in.of.Surface == nil:
		return len(in.of.Polytope.Vertices)
	case in.stretched():
		return len(in.of.Surface.Triangles) / 8
	}
	return 0
}

// form makes the instance, with a radius if it is a hull.
func (in instance) form(radius float64) (f *Form, err error) {
	if in.of.Surface == nil {
		f = NewHull(in.polytope(), radius)
	} else {
		f = &Form{Kind: Mesh, Surface: in.surface(), Mass: mapMass(in.of.Mass, geom.Affine{Linear: geom.DiagonalMat3(in.scale)})}
		f.measureSurface()
	}
	return f, f.adopt(in.of)
}

func (in instance) surface() *Surface {
	from := in.of.Surface
	s := &Surface{
		Index: from.Scaled(in.scale), Ridges: from.Ridges, Closed: from.Closed, Seeds: from.Seeds,
		TriangleMaterials: from.TriangleMaterials, Materials: from.Materials, instance: in,
	}
	switch {
	case in.stretched():
		s.link()
	case surface.Mirrors(in.scale):
		s.Ridges = from.mirroredRidges()
	}
	return s
}

// mirroredRidges returns Ridges for triangles whose last two corners have changed places, and so their first and last edges.
func (s *Surface) mirroredRidges() []uint8 {
	s.mirrorOnce.Do(func() {
		s.mirrored = make([]uint8, len(s.Ridges))
		for i, ridges := range s.Ridges {
			s.mirrored[i] = ridges&0b010_010 | ridges&0b001_001<<2 | ridges&0b100_100>>2
		}
	})
	return s.mirrored
}

// polytope has its own coordinates, since contacts read those directly.
func (in instance) polytope() *Polytope {
	from := in.of.Polytope
	p := &Polytope{Vertices: make([]geom.Vec3, len(from.Vertices)), neighbors: from.neighbors, uphill: from.uphill, instance: in}
	for i, vertex := range from.Vertices {
		p.Vertices[i] = vertex.Mul(in.scale)
	}
	p.Exact = from.Exact.scaled(in.scale)
	if p.Topology = p.Exact; &from.Faces[0] != &from.Exact.Faces[0] {
		p.Topology = from.scaled(in.scale)
	}
	p.spokes = slices.Clone(from.spokes)
	for vertex, end := range p.Vertices {
		for spokes := p.Spokes(int32(vertex)); len(spokes) > 0; spokes = spokes[1:] {
			spokes[0].aim(end.Sub(p.Vertices[spokes[0].Far]))
		}
	}
	if s := in.scale; s.X > 0 && s.X == s.Y && s.Y == s.Z {
		p.table = from.table
	}
	return p
}

func (t *Topology) scaled(factors geom.Vec3) Topology {
	image := *t
	image.Faces = slices.Clone(t.Faces)
	for i := range image.Faces {
		plane := &image.Faces[i].Plane
		normal := geom.Vec3{X: plane.Normal.X / factors.X, Y: plane.Normal.Y / factors.Y, Z: plane.Normal.Z / factors.Z}
		shrink := 1 / normal.Len()
		plane.Normal, plane.Offset = normal.Scale(shrink), float64(plane.Offset*shrink)
	}
	if !surface.Mirrors(factors) {
		return image
	}
	image.Loops, image.LoopEdges, image.Edges = slices.Clone(t.Loops), slices.Clone(t.LoopEdges), slices.Clone(t.Edges)
	for _, face := range image.Faces {
		slices.Reverse(image.Loops[face.First : face.First+face.Count])
		slices.Reverse(image.LoopEdges[face.First : face.First+face.Count-1]) // the closing edge stays last
	}
	for i := range image.Edges {
		edge := &image.Edges[i]
		edge.Left, edge.Right = edge.Right, edge.Left
	}
	return image
}
