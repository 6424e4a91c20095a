package destruct

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/physics"
)

// Encode writes the families, then the records with their parts.
func (s *state) Encode(to *physics.Encoder) {
	e := stored.Writing(to)
	var (
		families  []*family
		lineages  []lineage
		records   []*record
		histories []history
	)
	numbers := map[*family]int{}
	for r := range s.records() {
		if _, known := numbers[r.family]; !known {
			numbers[r.family] = len(families)
			families, lineages = append(families, r.family), append(lineages, r.family.lineage)
		}
		records, histories = append(records, r), append(histories, r.history)
	}
	e.Uint(s.births)
	wire.WriteTable(&e.Writer, lineages)
	for _, f := range families {
		wire.WriteTable(&e.Writer, f.anchors)
	}
	wire.WriteTable(&e.Writer, histories)
	for _, r := range records {
		e.Uint(uint64(numbers[r.family]))
		e.Form(r.form)
		if r.partsFollow() {
			e.Uint(0)
			continue
		}
		e.Uint(uint64(len(r.parts)))
		for _, p := range r.parts {
			p.encode(&e.Writer)
		}
	}
	encodeModels(e, families)
	s.encodeStructures(&e.Writer, families, records)
}

// partsFollow reports whether a body's parts are those of its shape, and quick to find again.
func (r *record) partsFollow() bool {
	return r.Born == 0 && !r.Mirrored && r.form == r.family.model.shape && r.family.Volume != 0 && !hasSurface(r.form)
}

func hasSurface(f *form.Form) bool {
	return f.Surface != nil || f.Parts != nil && slices.ContainsFunc(f.Parts.Children, func(c *form.Child) bool { return hasSurface(c.Form) })
}

func (p *piece) encode(w *wire.Writer) {
	p.solid.Encode(w)
	w.Int(int64(p.source))
	if p.material == nil {
		w.Uint(0)
		return
	}
	w.Uint(1)
	w.Float(p.material.Friction)
	w.Float(p.material.Restitution)
}

func decodePiece(r *wire.Reader) *piece {
	p := &piece{solid: convex.DecodeSolid(r), source: int32(r.Int())}
	if r.Uint() != 0 {
		p.material = &form.Material{Friction: r.Float(), Restitution: r.Float()}
		if err := p.material.Validate(); err != nil {
			r.Fail("%w", err)
		}
	}
	return p
}

func decode(from *physics.Decoder) physics.ExtensionState {
	d := stored.Reading(from)
	s := &state{births: d.Uint()}
	var families []*family
	for _, l := range wire.ReadTable[lineage](&d.Reader) {
		f := &family{lineage: l, anchors: wire.ReadTable[geom.Box](&d.Reader)}
		if err := cmp.Or(f.check(), checkAnchors(f.anchors), limits.CheckNumber("the least thickness", f.Sliver, 0, math.MaxFloat64),
			limits.CheckNumber("the volume", f.Volume, 0, math.MaxFloat64), limits.CheckNumber("the thickness", f.Thinnest, 0, math.MaxFloat64)); err != nil {
			d.Fail("%w", err)
		}
		if f.Bounds.IsEmpty() || !form.InRange(f.Bounds.Min) || !form.InRange(f.Bounds.Max) {
			d.Fail("a breakable body has no bounds")
		}
		families = append(families, f)
	}
	models := map[*form.Form]*model{}
	for _, h := range wire.ReadTable[history](&d.Reader) {
		number := d.Uint()
		r := &record{history: h, form: d.Form(), parts: make([]*piece, d.Count(100))}
		for i := range r.parts {
			r.parts[i] = decodePiece(&d.Reader)
		}
		if len(r.parts) == 0 && r.form != nil && !hasSurface(r.form) && d.Err() == nil {
			if models[r.form] == nil {
				models[r.form], _ = newModel(r.form) // one with no volume is refused below
			}
			if m := models[r.form]; m != nil {
				r.parts = m.parts
			}
		}
		if number >= uint64(len(families)) || r.form == nil || len(r.parts) == 0 || !form.InRange(r.Origin) ||
			r.Mirrored && (r.form.Parts == nil || len(r.form.Parts.Children) != len(r.parts)) {
			d.Fail("breakable body %d does not match its shape", r.ID)
		}
		if d.Err() != nil {
			break
		}
		r.family = families[number]
		s.decoded = append(s.decoded, r)
	}
	decodeModels(d, families, s.decoded)
	if len(d.Data) > 0 { // an old snapshot ends here
		s.decodeStructures(&d.Reader, families)
	}
	for _, f := range families {
		f.seal()
	}
	return s
}
