package destruct

import (
	"fmt"
	"slices"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/solids/remnant"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

// Interior names the material of the faces that cuts make. A model that has one of this name gets its own.
const Interior = "interior"

// A Surface is what a renderer holds of one body: the Appearance of its shape, in patches, so that
// a cut changes only those near it. The zero value is empty and ready.
//
// It reads nothing but shapes, so one goroutine may use it while another steps the world.
type Surface struct {
	_ [0]func()
	// Originals, if not nil, has the shapes that bodies started as. A stored snapshot keeps only the
	// names and colours of materials, and a cut body that came from one gets the rest from here.
	Originals *shape.Library

	shape   *shape.Shape
	patches []*mesh.Mesh
	cut     remnant.Patches
}

// Update makes s the surface of a shape, and returns the patches that this adds and removes. It
// costs nothing if the shape is that of the last call. Any shape may follow any other, as after
// a rollback, and nil empties it. On an error s is unchanged.
func (s *Surface) Update(of *shape.Shape) (added, removed []*mesh.Mesh, err error) {
	if of == s.shape {
		return nil, nil, nil
	}
	var patches []*mesh.Mesh
	if r := remainsOf(of); r != nil {
		m, err := r.model.prepared((*form.Library)(s.Originals))
		if err != nil {
			return nil, nil, err
		}
		patches = s.cut.Update(m, remnantsOf(r.parts), r.origin)
	} else {
		if of != nil {
			whole, err := of.Appearance()
			if err != nil {
				return nil, nil, err
			}
			if len(whole.Triangles) > 0 {
				patches = append(patches, shaded(whole))
			}
		}
		s.cut = remnant.Patches{}
	}
	added, removed = without(patches, s.patches), without(s.patches, patches)
	s.shape, s.patches = of, patches
	return added, removed, nil
}

// Patches returns meshes with normals, in the body's frame, that together are the surface. They must not be changed.
func (s *Surface) Patches() []*mesh.Mesh { return slices.Clip(s.patches) }

func without(all, others []*mesh.Mesh) []*mesh.Mesh {
	return slices.DeleteFunc(slices.Clone(all), func(m *mesh.Mesh) bool { return slices.Contains(others, m) })
}

// remains draws the shape of a body that was cut.
type remains struct {
	model  *model
	parts  []*piece
	origin geom.Vec3
}

func remainsOf(s *shape.Shape) *remains {
	if f := form.Open((*form.Sealed)(s)); f != nil && f.Display == nil {
		r, _ := f.Drawer.(*remains)
		return r
	}
	return nil
}

// dress tells a form that a cut has made, and nobody else has yet, how it looks.
func (r *record) dress() {
	if r.giveDrawer() {
		var h wire.Hash
		h.Uint(r.family.Founder)
		wire.HashRow(&h, &r.Origin)
		r.form.Look = h.Sum() | 1
	}
}

// giveDrawer is all that a form from a snapshot needs. It reports whether it lacked one.
func (r *record) giveDrawer() bool {
	m := r.family.model
	lacks := m.shape != nil && r.form != m.shape && r.form.Drawer == nil
	if lacks {
		r.form.Drawer = &remains{m, r.parts, r.Origin}
	}
	return lacks
}

func (r *remains) Draw() (*mesh.Mesh, error) {
	m, err := r.model.prepared(nil)
	if err != nil {
		return nil, err
	}
	return m.Draw(remnantsOf(r.parts), r.origin), nil
}

func remnantsOf(parts []*piece) []remnant.Part {
	remnants := make([]remnant.Part, len(parts))
	for i, p := range parts {
		remnants[i] = remnant.Part{Solid: p.solid, Source: p.source}
	}
	return remnants
}

// drawn is what a model works out when it is first drawn, which on a server is never.
type drawn struct {
	lock sync.Mutex
	// ready is by the model's shape, or an original of it.
	ready map[*form.Form]*remnant.Model
	baked *form.Form
}

func (m *model) prepared(originals *form.Library) (*remnant.Model, error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	shape, s := m.shape, m.sources
	if s.parts == nil && originals != nil {
		if original := originals.Find(shape.Digest()); original != nil {
			shape = original
		}
	}
	if m.ready[shape] != nil {
		return m.ready[shape], nil
	}
	var err error
	if s.parts == nil {
		if s, err = sourcesOf(shape); err != nil {
			return nil, fmt.Errorf("the shape that the body started as: %w", err)
		}
	}
	objects, meshes, first := make([]remnant.Object, len(s.objects)), map[*form.Form]*mesh.Mesh{}, 0
	for i, o := range s.objects {
		if meshes[o.form] == nil {
			drawing, err := o.form.Drawing()
			if err != nil {
				return nil, err
			}
			meshes[o.form] = shaded(drawing)
		}
		place := geom.Affine{Linear: o.frame.Rotation, Offset: o.frame.Position}
		objects[i], first = remnant.Object{Mesh: meshes[o.form].Transformed(place), Parts: solidsOf(s.parts[first:o.end])}, o.end
	}
	if m.ready == nil {
		m.ready = map[*form.Form]*remnant.Model{}
	}
	m.ready[shape] = remnant.NewModel(objects)
	return m.ready[shape], nil
}

// stored returns the shape for a snapshot. One that was itself cut from another must take its surface along.
func (m *model) stored() (*form.Form, error) {
	if m.shape == nil || m.shape.Drawer == nil {
		return m.shape, nil
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.baked == nil {
		drawing, err := m.shape.Drawing()
		if err != nil {
			return nil, err
		}
		baked := *m.shape
		baked.Display, baked.Drawer, m.baked = drawing, nil, &baked
	}
	return m.baked, nil
}

// shaded returns m, or a shallow copy that has normals.
func shaded(m *mesh.Mesh) *mesh.Mesh {
	if m.Normals != nil {
		return m
	}
	copied := *m
	copied.Normals = surface.CornerNormals(m.Vertices, m.Triangles)
	return &copied
}
