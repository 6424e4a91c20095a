package destruct

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/mesh"
)

// family is what a body shares with all its fragments. Their solids stay in the frame
// of its shape and are cut on one grid, so that no error builds up down the generations.
type family struct {
	lineage
	anchors []geom.Box
}

// lineage is the stored part of a family.
type lineage struct {
	settings
	// Founder is the id of the body that was given to Add.
	Founder uint64
	Bounds  geom.Box
	// Sliver is the inner radius under which a part is culled.
	Sliver float64
}

func (f *family) grid() convex.Grid { return convex.NewGrid(f.Bounds) }

// gap is the widest across which two parts of the first shape hold together.
func (f *family) gap() float64 { return float64(1e-4 * f.Bounds.Size().MaxComponent()) }

// record is one breakable body. Snapshots share it, so a change makes a new one.
type record struct {
	history
	family *family
	// form is the shape that parts describe. The user may have given the body another since.
	form  *form.Form
	parts []*piece
}

// history is the stored part of a record.
type history struct {
	ID uint64
	// Origin is that of the body's frame, in the family's.
	Origin geom.Vec3
	// Cuts counts the cuts of the body, and Named the fragments that they made.
	Cuts, Named uint64
	// Born is zero for the founder, and rises from each fragment to the next.
	Born uint64
	// Passing has the ids of bodies that this shard passes through, up to the step Until.
	Passing [2]uint64
	Until   uint64
	// Mirrored says that form is a compound whose children are the parts, in order.
	Mirrored bool
}

// piece is a convex part of a body, in its family's frame.
type piece struct {
	solid *convex.Solid
	// source numbers the convex part of the first shape that it was cut from.
	source   int32
	material *form.Material
}

func (p *piece) cutTo(solid *convex.Solid) *piece { return &piece{solid, p.source, p.material} }

func newRecord(b *body.Body, o *Options) (*record, error) {
	if o == nil {
		o = &Options{}
	}
	s, err := o.settings(b.Form.Box.Size().MaxComponent())
	if err != nil {
		return nil, err
	}
	if err := checkAnchors(o.Anchors); err != nil {
		return nil, err
	}
	return found(b, s, slices.Clone(o.Anchors))
}

// found starts a family with a body as it is now.
func found(b *body.Body, s settings, anchors []geom.Box) (*record, error) {
	if b.Sensor {
		return nil, errors.New("it is a sensor")
	}
	f := &family{lineage{settings: s, Founder: b.ID, Bounds: b.Form.Box, Sliver: s.MinSize / 40}, anchors}
	r := &record{history: history{ID: b.ID}, family: f, form: b.Form}
	if err := r.addParts(b.Form, form.IdentityFrame(), nil); err != nil {
		return nil, err
	}
	if len(r.parts) == 0 {
		return nil, errors.New("its shape has no volume")
	}
	var c convex.Clipper
	if len(anchors) > 0 && !slices.ContainsFunc(r.parts, func(p *piece) bool { return f.anchored(&c, p) }) {
		return nil, errors.New("it touches none of its anchors, which are in the frame of its shape")
	}
	return r, nil
}

// curveTolerance, relative to a form's size, is how closely a polyhedron stands in for it.
const curveTolerance = 0.02

// addParts adds the convex parts of a form that is placed by frame.
func (r *record) addParts(f *form.Form, frame form.Frame, material *form.Material) error {
	switch {
	case f.Kind == form.Compound:
		for _, child := range f.Parts.Children {
			inherited := material
			if child.Material != nil {
				inherited = child.Material
			}
			if err := r.addParts(child.Form, frame.Mul(&child.Frame), inherited); err != nil {
				return err
			}
		}
		return nil
	case f.Surface != nil:
		return r.addSurface(f, frame, material)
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
		r.parts = append(r.parts, &piece{solid, int32(len(r.parts)), material})
		r.family.Sliver = min(r.family.Sliver, f.InnerRadius/10)
	}
	return nil
}

func (r *record) addSurface(f *form.Form, frame form.Frame, material *form.Material) error {
	surface := &mesh.Mesh{Vertices: f.Surface.Vertices, Triangles: f.Surface.Triangles}
	if f.Kind == form.HeightField || !surface.Welded(0).Closed() {
		return fmt.Errorf("its %v is not closed, and so has no volume", f.Kind)
	}
	result, err := decompose.Mesh(context.Background(), surface, nil)
	if err != nil {
		return err
	}
	return r.addHulls(result.Parts, frame, material)
}

func (r *record) addHulls(hulls []*hull.Hull, frame form.Frame, material *form.Material) error {
	for _, h := range hulls {
		f, err := form.FromHull(h, 0)
		if err == nil {
			err = r.addParts(f, frame, material)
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

// anchored reports whether a part touches an anchor.
func (f *family) anchored(c *convex.Clipper, p *piece) bool {
	return slices.ContainsFunc(f.anchors, func(anchor geom.Box) bool {
		if anchor = anchor.Grown(f.gap()); !anchor.Overlaps(p.solid.Bounds()) {
			return false
		}
		c.Load(p.solid)
		return c.CropAll(convex.NewBox(anchor, 0).Planes())
	})
}

// attached reports whether two parts hold together.
func (f *family) attached(c *convex.Clipper, a, b *piece) bool {
	gap := f.gap()
	if !a.solid.Bounds().Grown(gap).Overlaps(b.solid.Bounds()) {
		return false
	}
	if a.source == b.source {
		return convex.SharesFace(a.solid, b.solid, gap/1000)
	}
	// Either order alone is slightly one-sided, and the answer must not depend on which is asked.
	if a.source > b.source {
		a, b = b, a
	}
	return c.Abuts(a.solid, b.solid, gap)
}

// height returns about how far a point is from the nearest of the parts.
func height(parts []*piece, point geom.Vec3) float64 {
	least := math.Inf(1)
	for _, p := range parts {
		least = min(least, max(p.solid.Height(point), p.solid.Bounds().ClosestPoint(point).Dist(point)))
	}
	return least
}

func solidsOf(parts []*piece) []*convex.Solid {
	solids := make([]*convex.Solid, len(parts))
	for i, p := range parts {
		solids[i] = p.solid
	}
	return solids
}

func boundsOf(parts []*piece) geom.Box {
	bounds := geom.EmptyBox()
	for _, p := range parts {
		bounds = bounds.Union(p.solid.Bounds())
	}
	return bounds
}

func shifted(box geom.Box, by geom.Vec3) geom.Box {
	return geom.Box{Min: box.Min.Add(by), Max: box.Max.Add(by)}
}
