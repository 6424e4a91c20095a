package fracture

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/solids/arrange"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/mesh"
)

// Solid is a convex solid with volume. It never changes, and is safe for concurrent use.
type Solid struct {
	solid *convex.Solid
	grid  convex.Grid // that of the uncut solid, so that all its pieces snap alike
}

// cutTag marks the planes of cut faces.
const cutTag = 1

var clippers = sync.Pool{New: func() any { return new(convex.Clipper) }}

// FromBox returns the solid box.
func FromBox(box geom.Box) (*Solid, error) {
	if !box.Min.IsFinite() || !box.Max.IsFinite() || box.Size().MinComponent() <= 0 {
		return nil, fmt.Errorf("the box from %v to %v has no finite volume", box.Min, box.Max)
	}
	return &Solid{convex.NewBox(box, 0), convex.NewGrid(box)}, nil
}

// FromHull returns the solid inside the faces of a hull.
func FromHull(h *hull.Hull) (*Solid, error) {
	if h == nil {
		h = &hull.Hull{}
	}
	planes := make([]convex.Plane, len(h.Faces))
	for i, face := range h.Faces {
		if !usable(face.Plane) {
			return nil, fmt.Errorf("face %d of the hull has no plane: %v", i, face.Plane)
		}
		planes[i] = convex.NewPlane(face.Plane)
	}
	bounds := geom.BoxOf(h.Vertices...)
	if len(planes) >= 4 && bounds.Min.IsFinite() && bounds.Max.IsFinite() {
		if solid, ok := convex.New(planes, bounds); ok {
			return &Solid{solid, convex.NewGrid(bounds)}, nil
		}
	}
	return nil, errors.New("the hull has no finite volume")
}

func usable(p geom.Plane) bool {
	return p.Normal.IsFinite() && p.Normal != geom.Vec3{} && !math.IsNaN(p.Offset) && !math.IsInf(p.Offset, 0)
}

// Volume returns the volume.
func (s *Solid) Volume() float64 { return s.solid.Volume() }

// Bounds returns the box round the solid.
func (s *Solid) Bounds() geom.Box { return s.solid.Bounds() }

// MassProperties returns those of the solid at a uniform density.
func (s *Solid) MassProperties(density float64) geom.MassProperties {
	mass := s.solid.MassProperties()
	return mass.WithMass(mass.Mass * density)
}

// Mesh returns the closed surface. Cut faces have the material "interior", and every
// face has texture coordinates projected flat on it.
func (s *Solid) Mesh() *mesh.Mesh {
	var b convex.Boundary
	b.Set(s.solid)
	m := b.Mesh()
	m.Materials = []mesh.Material{arrange.Interior}
	for _, face := range b.Faces {
		right, up := arrange.Projection(face.Plane.Normal.Unit())
		for range len(face.Vertices) - 2 {
			for _, v := range m.Triangles[len(m.TriangleMaterials)] {
				m.TexCoords = append(m.TexCoords, geom.Vec2{X: right.Dot(m.Vertices[v]), Y: up.Dot(m.Vertices[v])})
			}
			m.TriangleMaterials = append(m.TriangleMaterials, face.Plane.Tag-cutTag)
		}
	}
	return m
}

// Crop returns the part of s on the inner side of the plane, and false if nothing is left.
// A plane and its opposite snap alike, so their two parts make up s exactly.
// It panics if the plane is not finite or has no normal.
func (s *Solid) Crop(plane geom.Plane) (*Solid, bool) {
	if !usable(plane) {
		panic(fmt.Sprintf("fracture: Crop by %v, which is no plane", plane))
	}
	pivot := convex.NewPlane(plane).Normalized().Project(s.Bounds().Center())
	snapped := s.grid.Snap(pivot, plane.Normal)
	snapped.Tag = cutTag
	return s.within([]convex.Plane{snapped})
}

// Intersect returns the part of s inside other, and false if that has no volume.
func (s *Solid) Intersect(other *Solid) (*Solid, bool) { return s.within(other.asCuts()) }

func (s *Solid) within(planes []convex.Plane) (*Solid, bool) {
	c := clippers.Get().(*convex.Clipper)
	defer clippers.Put(c)
	if solid, ok := c.Intersect(s.solid, planes); ok && !solid.Sliver() {
		return &Solid{solid, s.grid}, true
	}
	return nil, false
}

func (s *Solid) asCuts() []convex.Plane {
	planes := append([]convex.Plane(nil), s.solid.Planes()...)
	for i := range planes {
		planes[i].Tag = cutTag
	}
	return planes
}

// Intersect returns what two concave solids share.
func Intersect(a, b []*Solid) (shared []*Solid) {
	for _, tool := range b {
		planes := tool.asCuts()
		for _, s := range a {
			if part, ok := s.within(planes); ok {
				shared = append(shared, part)
			}
		}
	}
	return shared
}

// Subtract returns convex pieces that fill the solids less the holes. A solid that no
// hole reaches is returned as it is. Here, as in every cut, a sliver as thin as rounding is left out.
func Subtract(solids, holes []*Solid) []*Solid {
	c := clippers.Get().(*convex.Clipper)
	defer clippers.Put(c)
	solids = append([]*Solid(nil), solids...)
	for _, hole := range holes {
		planes := hole.asCuts()
		var left []*Solid
		for _, s := range solids {
			pieces, inside := c.AppendOutside(nil, s.solid, planes)
			if inside == nil {
				left = append(left, s)
			}
			for _, piece := range pieces {
				if !piece.Sliver() {
					left = append(left, &Solid{piece, s.grid})
				}
			}
		}
		solids = left
	}
	return solids
}
