package destruct

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/motion/world"
)

// observe keeps up with what the user does to bodies.
func (p *part) observe(b *body.Body, edit world.Edit) {
	if p.count == 0 {
		return
	}
	slot := b.Slot()
	if !p.cutting {
		if edit == world.Removing || edit == world.Changing {
			p.unload(b)
		}
		if b.IsStatic() && !b.Sensor {
			p.moveGround(b)
		}
		if r := p.at(slot); r != nil && (edit == world.Altered || edit == world.Moved && b.IsStatic()) {
			p.renew(r, b, edit)
		}
	}
	if edit == world.Removing {
		p.set(slot, nil)
	}
}

// unload notes what a body holds up or bears on, before it goes.
func (p *part) unload(b *body.Body) {
	if b.IsStatic() {
		p.survey()
	}
	if p.bearers == 0 || p.replica {
		return
	}
	w, loaded := p.world, p.scratch.slots[:0]
	for e := range w.Contacts.Edges.Of(b.Slot()) {
		loaded = append(loaded, w.Contacts.Edges.Other(e))
	}
	for e := range w.Joints.Edges.Of(b.Slot()) {
		loaded = append(loaded, w.Joints.Edges.Other(e))
	}
	slices.Sort(loaded)
	for _, slot := range loaded {
		if p.bearing.Has(slot) {
			p.book(slot, loadPeriod-1, false)
		}
	}
	p.scratch.slots = loaded
}

// renew starts afresh with a breakable body that has been moved or altered.
func (p *part) renew(r *record, b *body.Body, edit world.Edit) {
	p.dropMember(b.Slot())
	if current, err := p.current(r); err == nil { // if not, the next cut says why
		r = current
	}
	p.edit(r, func(r *record) {
		r.Surveyed, r.Grounded, r.Frozen = false, r.Grounded && edit == world.Altered, r.Frozen && b.IsStatic()
	})
}

// margin is how far from a static body its loss is felt.
const margin = 0.02

// moveGround deals with a static body that comes, goes, or changes in any way but by a cut.
func (p *part) moveGround(b *body.Body) {
	box := b.Form.Bounds(&b.Frame).Grown(margin)
	for _, slot := range p.staticsIn(box) {
		p.dropMember(slot)
		p.ground = new(byte)
	}
	p.disturb(box, b.Slot(), false)
}

// staticsIn returns the static bodies in a box that are breakable.
func (p *part) staticsIn(box geom.Box) []int32 {
	return slices.DeleteFunc(p.world.Bodies.AppendNear(nil, box), func(slot int32) bool {
		b, r := p.world.Body(slot), p.at(slot)
		return r == nil || !b.IsStatic() || !p.reachOf(r, b).Overlaps(box)
	})
}

// disturb books the static bodies in a box, apart from one, and reports whether any of them may be bonded. Of frozen
// rubble it books only what lies higher than that one, if it is rubble too.
func (p *part) disturb(box geom.Box, source int32, rubble bool) (bonded bool) {
	if p.replica {
		return false
	}
	for _, slot := range p.staticsIn(box) {
		frozen := p.at(slot).Frozen
		above := p.world.Body(slot).Center.Sub(p.world.Body(source).Center).Dot(p.world.Gravity) < 0
		if slot != source && (!rubble || frozen && above) {
			p.book(slot, 0, true)
			bonded = bonded || !frozen
		}
	}
	return bonded
}

// survey gets to know the bodies that are new or have been moved: what they lie against, and whether they stand on anything.
// It waits for a step, a cut or a removal, so that the order in which a level is built does not matter.
func (p *part) survey() {
	if !p.surveyDue || p.replica {
		return
	}
	slots := p.unsurveyed.AppendTo(nil)
	for _, slot := range slots {
		b := p.world.Body(slot)
		r := p.edit(p.at(slot), func(r *record) {
			if r.Surveyed = true; p.bonded(slot) != nil {
				r.family = p.aligned(r)
			}
		})
		if !b.IsDynamic() && r.bears() {
			p.book(slot, 0, true)
		}
	}
	p.surveyDue = false
	done := map[*member]bool{}
	for _, slot := range slots {
		r := p.bonded(slot)
		if r == nil || done[p.cached(slot)] {
			continue
		}
		if b := p.world.Body(slot); len(p.fixedIn(p.reachOf(r, b), b)) == 0 && len(r.family.anchors) == 0 {
			continue
		}
		s := p.structureOf(slot)
		grounded := !slices.ContainsFunc(s.Cells[1:], func(c statics.Site) bool { return s.Islands().Root(c.Cell) != 0 })
		for _, m := range s.members {
			if r := p.at(m.slot); !m.family.stressed() && (r.Bears != s.stressed || grounded && !r.Grounded) {
				m.record = p.edit(r, func(r *record) { r.Bears, r.Grounded = s.stressed, r.Grounded || grounded })
			}
			done[m] = true
		}
		if s.stressed {
			p.book(slot, 0, true)
		}
		p.dropIfPlain(s)
	}
}

// dropIfPlain forgets the cells of a lone body with no strength, whose own cuts find what falls off it.
func (p *part) dropIfPlain(s *structure) {
	if len(s.members) == 1 && !s.stressed {
		p.dropMember(s.members[0].slot)
	}
}
