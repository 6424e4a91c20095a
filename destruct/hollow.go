package destruct

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/internal/solids/remnant"
	"github.com/scree3d/scree/mesh"
)

const (
	// A wall of no given thickness has wallShare of the model's length, up to thickestWall.
	wallShare, thickestWall = 0.02, 0.25
	// roomSize is the least height, width and depth of a model that may be a house.
	roomSize = 2
	// mostSlabs and mostFittings bound the convex parts of the walls, and of what stands clear of them.
	mostSlabs, mostFittings = 4096, 128
)

// newHollowRecord is newRecord, and gives a hollow body the shape of its walls. On an error the body is unchanged.
func (p *part) newHollowRecord(b *body.Body, o *Options) (*record, error) {
	thickness := cmp.Or(o, &Options{}).Thickness
	if err := limits.CheckNumber("the thickness", thickness, 0, limits.MaxDistance); err != nil {
		return nil, err
	}
	if old := p.find(b.ID); old != nil && old.form == b.Form {
		return newRecord(b, o)
	}
	walls, err := hollowed(b.Form, thickness)
	if err != nil {
		return nil, err
	}
	if walls == b.Form {
		return newRecord(b, o)
	}
	hollow := *b
	if hollow.Traits, err = body.NewTraits(walls, b.Settings); err != nil {
		return nil, err
	}
	r, err := newRecord(&hollow, o)
	if err != nil {
		return nil, err
	}
	return r, p.world.SetTraits(b.Slot(), hollow.Traits)
}

// hollowed returns a form with walls in place of whatever in it is hollow, or else the same form.
func hollowed(f *form.Form, thickness float64) (*form.Form, error) {
	if !isDrawnByChildren(f) {
		return wallsOf(f, thickness)
	}
	made, changed := map[*form.Form]*form.Form{}, false
	children := make([]form.Child, len(f.Parts.Children))
	for i, child := range f.Parts.Children {
		if made[child.Form] == nil {
			walls, err := hollowed(child.Form, thickness)
			if err != nil {
				return nil, fmt.Errorf("child %d: %w", child.ID, err)
			}
			made[child.Form], changed = walls, changed || walls != child.Form
		}
		children[i] = *child
		children[i].Form = made[child.Form]
	}
	if !changed {
		return f, nil
	}
	return form.NewCompound(children, f.Parts.NextID)
}

// claimedVolume is what a form that was made from a model fills, or weighs as if it did. It is zero for any other form.
func claimedVolume(f *form.Form) (volume float64) {
	switch {
	case f.Kind == form.Mesh:
		return f.Box.Volume()
	case f.Display == nil || f.Radius > 0:
		return 0
	case f.Kind == form.Hull:
		faces, _ := f.Tessellate(0) // Only a curve can fail.
		return max(f.Mass.Volume, faces.Volume())
	case f.Kind != form.Compound || slices.ContainsFunc(f.Parts.Children, func(c *form.Child) bool { return c.Form.Kind != form.Hull }):
		return 0
	}
	for _, child := range f.Parts.Children {
		volume += child.Form.Mass.Volume
	}
	return max(volume, f.Mass.Volume)
}

// wallsOf returns the walls of one model if a thickness is given, if it is an open mesh, or if it is a house.
func wallsOf(f *form.Form, thickness float64) (*form.Form, error) {
	given, roomy := thickness > 0, f.Box.Size().MinComponent() >= roomSize
	if f.Kind == form.HeightField || !given && f.Kind != form.Mesh && (!roomy || claimedVolume(f) == 0) {
		return f, nil
	}
	m, err := f.Drawing()
	if err != nil {
		return nil, err
	}
	closed := (&mesh.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}).Welded(0).Closed()
	wanted := given || f.Kind == form.Mesh && !closed && f.Mass.Volume == 0
	enclosed := math.Abs(m.Volume())
	if len(m.Triangles) == 0 || !wanted && (!roomy || closed && claimedVolume(f) < 2*enclosed) {
		return f, nil
	}

	thickness = cmp.Or(thickness, min(wallShare*m.Bounds().Size().MaxComponent(), thickestWall))
	o := remnant.WallOptions{Thickness: thickness, Thickest: 4 * thickness, LeastArea: thickness * thickness, MostSlabs: mostSlabs}
	if given {
		o.Thickest = 2 * thickness
	}
	slabs, loose := remnant.Walls(m, o)
	if slabs == nil && given { // It is curved.
		o.LeastArea = 0
		if slabs, loose = remnant.Walls(m, o); slabs == nil {
			return nil, fmt.Errorf("its model makes no walls, or needs over %d flat ones: simplify it, or give no thickness", mostSlabs)
		}
	}
	var volume float64
	for _, slab := range slabs {
		volume += slab.Volume()
	}
	// A closed model says itself where its matter is, and walls that differ from that are wrong.
	if slabs == nil || !wanted && (claimedVolume(f) < 2*volume || closed && math.Abs(volume-enclosed) > enclosed/5) {
		return f, nil
	}
	return assemble(m, slabs, loose, thickness)
}

// assemble returns the form of a model's slabs and loose detail. It is drawn as the model, with the backs and edges that it lacked.
func assemble(m *mesh.Mesh, slabs []*convex.Solid, loose []int32, thickness float64) (*form.Form, error) {
	var corners [][]geom.Vec3
	for _, slab := range slabs {
		var b convex.Boundary
		b.Set(slab)
		corners = append(corners, b.Vertices)
	}
	if loose != nil {
		fittings, err := decompose.Mesh(context.Background(), m.Subset(loose), &decompose.Options{Tolerance: &thickness, MaxParts: mostFittings, MaxVertices: 16})
		if err == nil && thickness <= thickestWall {
			err = checkFit(fittings)
		}
		if err != nil {
			return nil, err
		}
		for _, h := range fittings.Parts {
			corners = append(corners, h.Vertices)
		}
	}
	children := make([]form.Child, len(corners))
	for i, points := range corners {
		var err error
		if children[i].Form, err = form.HullOf(points, 0); err != nil {
			return nil, err
		}
	}
	walls, err := form.NewCompound(children, 0)
	if err != nil {
		return nil, err
	}
	s, err := sourcesOf(walls)
	if err != nil {
		return nil, err
	}
	whole := remnant.Object{Mesh: shaded(m), Parts: solidsOf(s.parts), Slabs: len(slabs)}
	walls.Display = remnant.NewModel([]remnant.Object{whole}).Draw(remnantsOf(s.parts), geom.Vec3{})
	return walls, nil
}
