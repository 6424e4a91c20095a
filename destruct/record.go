package destruct

import (
	"errors"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/solids/convex"
)

// family is what a body shares with all its fragments. Their solids stay in the frame
// of its shape and are cut on one grid, so that no error builds up down the generations.
type family struct {
	lineage
	anchors []geom.Box
	model   *model
	// lattices is by source, and empty if the body has no strength.
	lattices []*lattice
	// digest is that of all but the model.
	digest uint64
}

// lineage is the stored part of a family.
type lineage struct {
	settings
	// Founder is the id of the body that was given to Add.
	Founder uint64
	Bounds  geom.Box
	// Sliver is the inner radius under which a part is culled.
	Sliver float64
	// Volume is that of the first shape, and Thinnest the thickness of its thinnest part. An old snapshot has neither.
	Volume, Thinnest float64
}

// seal sets the digest of a family that is not yet shared.
func (f *family) seal() {
	var h wire.Hash
	wire.HashRow(&h, &f.lineage)
	wire.HashRows(&h, f.anchors)
	for _, l := range f.lattices {
		for i := 0; l != nil && i < len(l.lines); i++ {
			for _, line := range l.lines[i] {
				h.Float(line)
			}
		}
	}
	f.digest = h.Sum()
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
	// wounds are in order of key.
	wounds []wound
	dents  []dent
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
	// Chain digests all that its shape follows from: the first one, and every cut since.
	Chain uint64
	// Unbreakable says that it was given to Remove. The record stays, since it says how the body looks.
	Unbreakable bool

	// Surveyed says that the two flags after it are up to date. They are for a static body with no strength of its own.
	Surveyed bool
	// Bears says that it is bonded to one that has, and Grounded that it has stood on something, and so falls without.
	Bears, Grounded bool

	// Fallen says that it is a founder which has come loose whole, and Rubble that it was ground up by a failure.
	Fallen, Rubble, Frozen bool
	// Expires is the step after which it is removed, or zero.
	Expires uint64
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
	m, err := newModel(b.Form)
	if err != nil {
		return nil, err
	}
	f := &family{anchors: anchors, model: m, lineage: lineage{
		settings: s, Founder: b.ID, Bounds: b.Form.Box, Sliver: min(s.MinSize/40, m.innerRadius/10), Thinnest: 2 * m.innerRadius,
	}}
	r := &record{history: history{ID: b.ID, Surveyed: b.IsDynamic()}, family: f, form: b.Form, parts: slices.Clone(m.parts)}
	var t tools
	if len(anchors) > 0 && !slices.ContainsFunc(r.parts, func(p *piece) bool { return f.anchored(&t.clipper, p) }) {
		return nil, errors.New("it touches none of its anchors, which are in the frame of its shape")
	}
	var h wire.Hash
	for _, p := range r.parts {
		center, volume := p.solid.Centroid()
		h.Vec3(center)
		h.Float(volume)
		f.Volume += volume
	}
	wire.HashRows(&h, anchors)
	r.Chain = wire.Mix(h.Sum(), math.Float64bits(s.MinSize), uint64(s.MaxParts))
	err = t.layLattices(f, r.parts)
	f.seal()
	return r, err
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

// placedBox returns a box round one that is placed by a frame.
func placedBox(box geom.Box, frame *form.Frame) geom.Box {
	placed := geom.EmptyBox()
	for _, corner := range box.Corners() {
		placed = placed.Include(frame.Apply(corner))
	}
	return placed
}
