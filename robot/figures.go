package robot

import (
	"context"
	"fmt"
	"slices"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

// figures are the geometry of some elements, in their link's frame.
type figures struct {
	meshes     []*mesh.Mesh
	primitives []decompose.Primitive
}

func (f figures) empty() bool { return len(f.meshes)+len(f.primitives) == 0 }

// joined returns all the figures as one mesh, which holds the round ones.
func (f figures) joined() (*mesh.Mesh, error) {
	meshes := slices.Clone(f.meshes)
	for _, p := range f.primitives {
		h, err := p.Hull()
		if err != nil {
			return nil, err
		}
		meshes = append(meshes, h.Mesh())
	}
	return mesh.Join(meshes...), nil
}

// massProperties returns those of the figures' union at a density of 1, and whether the meshes
// were sound. A primitive that is clear of the rest counts by its closed form.
func (f figures) massProperties(ctx context.Context) (total geom.MassProperties, exact bool, err error) {
	var bounds []geom.Box
	var shapes []*shape.Shape
	for _, p := range f.primitives {
		s, err := shapeOf(p)
		if err != nil {
			return total, false, err
		}
		shapes, bounds = append(shapes, s), append(bounds, s.Bounds(geom.Pose{}))
	}
	for _, m := range f.meshes {
		bounds = append(bounds, m.Bounds())
	}
	meshes := slices.Clone(f.meshes)
	for i, s := range shapes {
		if !slices.ContainsFunc(bounds[:i], bounds[i].Overlaps) && !slices.ContainsFunc(bounds[i+1:], bounds[i].Overlaps) {
			total = total.Add(s.MassProperties(1))
			continue
		}
		m, err := s.Tessellate(5e-4 * max(f.primitives[i].Radius, f.primitives[i].HalfExtents.X))
		if err != nil {
			return total, false, err
		}
		meshes = append(meshes, m)
	}
	if len(meshes) == 0 {
		return total, true, nil
	}
	rest, exact, err := decompose.MassProperties(ctx, mesh.Join(meshes...), 1)
	return total.Add(rest), exact, err
}

func shapeOf(p decompose.Primitive) (s *shape.Shape, err error) {
	switch p.Kind {
	case decompose.Box:
		s, err = shape.Box(p.HalfExtents)
	case decompose.Sphere:
		s, err = shape.Sphere(p.Radius)
	case decompose.Capsule:
		s, err = shape.Capsule(p.Radius, p.HalfHeight)
	case decompose.Cylinder:
		s, err = shape.Cylinder(p.Radius, p.HalfHeight)
	default:
		err = fmt.Errorf("there is no primitive called %q", p.Kind)
	}
	if err != nil {
		return nil, err
	}
	return s.Moved(p.Pose)
}
