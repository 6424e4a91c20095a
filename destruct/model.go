package destruct

import (
	"cmp"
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
	drawn
}

// sources are the convex parts that a shape is cut as.
type sources struct {
	parts []*piece
	// innerRadius is the least of theirs.
	innerRadius float64
	// objects divide the parts by what draws them.
	objects []object
}

// An object is a form that is drawn as one mesh, with the place after the last of its parts.
type object struct {
	form  *form.Form
	frame form.Frame
	end   int
}

func newModel(shape *form.Form) (*model, error) {
	s, err := sourcesOf(shape)
	return &model{shape: shape, sources: s}, err
}

func sourcesOf(shape *form.Form) (sources, error) {
	s := sources{innerRadius: math.Inf(1)}
	err := s.addObjects(shape, form.IdentityFrame(), nil)
	if err == nil && len(s.parts) == 0 {
		err = errors.New("its shape has no volume")
	}
	return s, err
}

func isDrawnByChildren(f *form.Form) bool {
	return f.Kind == form.Compound && f.Display == nil && f.Drawer == nil
}

type adder func(f *form.Form, frame form.Frame, material *form.Material) error

func (add adder) children(f *form.Form, frame form.Frame, material *form.Material) error {
	for _, child := range f.Parts.Children {
		if err := add(child.Form, frame.Mul(&child.Frame), cmp.Or(child.Material, material)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sources) addObjects(f *form.Form, frame form.Frame, material *form.Material) error {
	if isDrawnByChildren(f) {
		return adder(s.addObjects).children(f, frame, material)
	}
	err := s.add(f, frame, material)
	s.objects = append(s.objects, object{f, frame, len(s.parts)})
	return err
}

// curveTolerance, relative to a form's size, is how closely a polyhedron stands in for it.
const curveTolerance = 0.02

// add adds the convex parts of a form that is placed by frame.
func (s *sources) add(f *form.Form, frame form.Frame, material *form.Material) error {
	switch {
	case f.Kind == form.Compound:
		return adder(s.add).children(f, frame, material)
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
	if f.Kind == form.HeightField {
		return errors.New("its heightfield is not closed, and so has no volume")
	}
	result, err := decompose.Mesh(context.Background(), surface, nil)
	if err == nil && f.Mass.Volume == 0 {
		err = checkFit(result)
	}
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

// checkFit refuses the parts of an open surface, such as terrain, if things would then stand well clear of what is drawn.
func checkFit(parts *decompose.Result) error {
	const farthest = 2 * thickestWall
	if parts.Error > farthest {
		return fmt.Errorf("as convex parts its open mesh would be %.2g m out of true, and the limit is %v m: split it into smaller meshes", parts.Error, farthest)
	}
	return nil
}

func placed(p geom.Plane, frame *form.Frame) geom.Plane {
	normal := frame.Rotate(p.Normal)
	return geom.Plane{Normal: normal, Offset: p.Offset + normal.Dot(frame.Position)}
}

func encodeModels(e *stored.Encoder, families []*family) {
	for _, f := range families {
		shape, err := f.model.stored()
		if err != nil {
			e.Fail(err)
		}
		e.Form(shape)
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
		if r != nil {
			r.giveDrawer()
		}
	}
}
