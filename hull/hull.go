package hull

import (
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/solids/quickhull"
	"github.com/scree3d/scree/mesh"
)

// A Hull is a closed convex polyhedron with volume.
type Hull struct {
	_ [0]func()

	// Vertices are the corners. Those taken from the input keep their order.
	Vertices []geom.Vec3
	Faces    []Face
	// Error is the greatest distance between this hull and the full one, if a budget made them
	// differ.
	Error float64
}

// A Face is a convex polygon of a hull.
type Face struct {
	_ [0]func()

	// Plane faces outwards, and has no vertex of the hull above it.
	Plane geom.Plane
	// Vertices are indices into the hull's, counter-clockwise from outside.
	Vertices []int32
}

// Options limit the size of a hull. A nil or zero value asks for the full hull.
type Options struct {
	_ [0]func()

	// MaxVertices is the most vertices that the hull may have: 4 or more, or 0 for no limit.
	// Starting from a large tetrahedron, the point that adds most volume is taken each time.
	MaxVertices int
	// MaxPlanes is the most faces that the hull may have: 4 or more, or 0 for no limit. Such a
	// hull always encloses the points. It cannot be given with MaxVertices.
	MaxPlanes int
	// Tolerance stops the hull from gaining vertices or planes once its Error is no more than this.
	Tolerance float64
	// Enclose makes a hull limited by MaxVertices or Tolerance hold every point. Its vertices are
	// then no longer points of the input.
	Enclose bool
	// Flatness joins neighbouring faces whose corners lie within this share of the bounding
	// diagonal below one plane, where together they make a convex polygon. About 1e-4 suits a body
	// that must rest on its faces. Faces that are coplanar but for rounding are always joined.
	Flatness float64
}

// Limits on the input, between which no volume or moment of inertia overflows or underflows.
const (
	maxCoordinate = 1e50
	minSize       = 1e-50
	maxPoints     = 1 << 28
)

// New returns the convex hull of points. If they enclose no volume the error is a [*FlatError].
func New(points []geom.Vec3, options *Options) (*Hull, error) {
	var o Options
	if options != nil {
		o = *options
	}
	if err := o.validate(); err != nil {
		return nil, err
	}
	var builder quickhull.Builder
	if err := build(&builder, points); err != nil {
		return nil, err
	}
	if o.MaxVertices == 0 && o.MaxPlanes == 0 && o.Tolerance == 0 {
		return polyhedron(&builder, points, o.Flatness), nil
	}
	full := polyhedron(&builder, points, 0)
	var limited *Hull
	switch {
	case o.MaxPlanes > 0:
		limited = full.withPlanes(o.MaxPlanes, o.Tolerance)
	case o.Enclose:
		limited = full.aroundVertices(o.MaxVertices, o.Tolerance)
	default:
		limited = full.withVertices(o.MaxVertices, o.Tolerance)
	}
	if o.Flatness == 0 || builder.Build(limited.Vertices) < 3 {
		return limited, nil
	}
	flattened := polyhedron(&builder, limited.Vertices, o.Flatness)
	if len(flattened.Faces) > len(limited.Faces) {
		return limited, nil
	}
	flattened.Error = limited.Error
	return flattened, nil
}

func (o *Options) validate() error {
	switch {
	case o.MaxVertices != 0 && o.MaxVertices < 4:
		return fmt.Errorf("a hull needs at least 4 vertices, and the limit is %d", o.MaxVertices)
	case o.MaxPlanes != 0 && o.MaxPlanes < 4:
		return fmt.Errorf("a hull needs at least 4 planes, and the limit is %d", o.MaxPlanes)
	case o.MaxVertices != 0 && o.MaxPlanes != 0:
		return errors.New("a hull takes a limit on vertices or on planes, not both")
	case o.Tolerance < 0 || math.IsNaN(o.Tolerance):
		return fmt.Errorf("the tolerance is %v: it must be 0 or more", o.Tolerance)
	case o.Flatness < 0 || o.Flatness > 0.1 || math.IsNaN(o.Flatness):
		return fmt.Errorf("the flatness is %v: it must be from 0 to 0.1", o.Flatness)
	}
	return nil
}

// build checks the points and leaves their triangulated hull in builder.
func build(builder *quickhull.Builder, points []geom.Vec3) error {
	if len(points) > maxPoints {
		return fmt.Errorf("%d points are more than the limit of %d", len(points), maxPoints)
	}
	for i, p := range points {
		if usable := math.Abs(p.X)+math.Abs(p.Y)+math.Abs(p.Z) <= maxCoordinate; !usable {
			return fmt.Errorf("point %d is (%v, %v, %v): coordinates must be finite and below %g", i, p.X, p.Y, p.Z, maxCoordinate)
		}
	}
	dimension := builder.Build(points)
	if dimension > 0 && builder.Bounds().Size().MaxComponent() < minSize {
		dimension = 0
	}
	if dimension < 3 {
		return newFlatError(points, dimension, builder.Span())
	}
	return nil
}

// Mesh returns the surface as triangles, each face a fan. It shares no memory with the hull.
func (h *Hull) Mesh() *mesh.Mesh {
	m := &mesh.Mesh{
		Vertices:  append([]geom.Vec3(nil), h.Vertices...),
		Triangles: make([][3]int32, 0, max(2*len(h.Vertices)-4, 0)),
	}
	for i := range h.Faces {
		corners := h.Faces[i].Vertices
		for k := 2; k < len(corners); k++ {
			m.Triangles = append(m.Triangles, [3]int32{corners[0], corners[k-1], corners[k]})
		}
	}
	return m
}

// Bounds returns the smallest axis-aligned box that holds the hull.
func (h *Hull) Bounds() geom.Box { return geom.BoxOf(h.Vertices...) }

// Volume returns the volume that the hull encloses.
func (h *Hull) Volume() float64 { return h.Mesh().Volume() }

// MassProperties returns the mass, centre of mass and inertia of the hull as a uniform solid.
func (h *Hull) MassProperties(density float64) geom.MassProperties {
	return h.Mesh().MassProperties(density)
}

// Contains reports whether point is inside the hull, or above no face by more than margin.
func (h *Hull) Contains(point geom.Vec3, margin float64) bool {
	for i := range h.Faces {
		if under := h.Faces[i].Plane.SignedDistance(point) <= margin; !under {
			return false
		}
	}
	return true
}

// Support returns the first of the vertices that lie farthest along direction.
func (h *Hull) Support(direction geom.Vec3) geom.Vec3 {
	best, farthest := 0, math.Inf(-1)
	for i, v := range h.Vertices {
		if d := v.Dot(direction); d > farthest {
			best, farthest = i, d
		}
	}
	return h.Vertices[best]
}

// withVertices returns a hull of some of h's vertices.
func (h *Hull) withVertices(limit int, tolerance float64) *Hull {
	if limit == 0 || limit >= len(h.Vertices) {
		if tolerance == 0 {
			return h
		}
		limit = len(h.Vertices)
	}
	var builder quickhull.Builder
	distance, dimension := builder.BuildGreedy(h.Vertices, limit, tolerance)
	if dimension < 3 {
		return h
	}
	inner := polyhedron(&builder, h.Vertices, 0)
	inner.Error = distance
	return inner
}
