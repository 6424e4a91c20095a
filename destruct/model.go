package destruct

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/mesh"
)

// model is the shape that a family was founded on, which says how all its bodies look.
type model struct {
	// shape is nil if the family came from a snapshot that is too old to hold it.
	shape *form.Form
	// sources are empty if it came from any snapshot.
	sources
}

// sources are the convex parts that a shape is cut as.
type sources struct {
	parts []*piece
	// innerRadius is the least of theirs.
	innerRadius float64
}

func newModel(shape *form.Form) (*model, error) {
	m := &model{shape: shape, sources: sources{innerRadius: math.Inf(1)}}
	if err := m.add(shape, form.IdentityFrame(), nil); err != nil {
		return nil, err
	}
	if len(m.parts) == 0 {
		return nil, errors.New("its shape has no volume")
	}
	return m, nil
}

// curveTolerance, relative to a form's size, is how closely a polyhedron stands in for it.
const curveTolerance = 0.02

// add adds the convex parts of a form that is placed by frame.
func (s *sources) add(f *form.Form, frame form.Frame, material *form.Material) error {
	switch {
	case f.Kind == form.Compound:
		for _, child := range f.Parts.Children {
			inherited := material
			if child.Material != nil {
				inherited = child.Material
			}
			if err := s.add(child.Form, frame.Mul(&child.Frame), inherited); err != nil {
				return err
			}
		}
		return nil
	case f.Surface != nil:
		return s.addSurface(f, frame, material)
	case !(f.Mass.Volume > 0):
		return nil
	case f.Polytope == nil || f.Radius > 0:
		surface, err := f.Tessellate(min(curveTolerance*f.Size, max(f.InnerRadius/10, curveTolerance*f.Size/20)))
		if err != nil {
			return err
		}
		if f, err = form.HullOf(surface.Vertices, 0); err != nil || f.Polytope == nil {
			return err
		}
	}
	planes := make([]convex.Plane, len(f.Polytope.Exact.Faces))
	for i, face := range f.Polytope.Exact.Faces {
		planes[i] = convex.NewPlane(placed(face.Plane, &frame))
	}
	if solid, ok := convex.New(planes, f.Bounds(&frame)); ok {
		s.parts = append(s.parts, &piece{solid: solid, source: int32(len(s.parts)), material: material})
		s.innerRadius = min(s.innerRadius, f.InnerRadius)
	}
	return nil
}

func (s *sources) addSurface(f *form.Form, frame form.Frame, material *form.Material) error {
	surface := &mesh.Mesh{Vertices: f.Surface.Vertices(), Triangles: f.Surface.Triangles}
	if f.Kind == form.HeightField || !surface.Welded(0).Closed() {
		return fmt.Errorf("its %v is not closed, and so has no volume", f.Kind)
	}
	result, err := decompose.Mesh(context.Background(), surface, nil)
	if err != nil {
		return err
	}
	for _, h := range result.Parts {
		part, err := form.FromHull(h, 0)
		if err == nil {
			err = s.add(part, frame, material)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func placed(p geom.Plane, frame *form.Frame) geom.Plane {
	normal := frame.Rotate(p.Normal)
	return geom.Plane{Normal: normal, Offset: p.Offset + normal.Dot(frame.Position)}
}

func encodeModels(e *stored.Encoder, families []*family) {
	for _, f := range families {
		e.Form(f.model.shape)
	}
}

// decodeModels reads the end of the section, which older snapshots lack. In those, a body that was never cut is its own model.
func decodeModels(d *stored.Decoder, families []*family, records []*record) {
	stated := len(d.Data) > 0
	for _, f := range families {
		if f.model = new(model); stated {
			f.model.shape = d.Form()
		}
	}
	for _, r := range records {
		if r != nil && !stated && r.Born == 0 && !r.Mirrored {
			r.family.model.shape = r.form
		}
	}
}
