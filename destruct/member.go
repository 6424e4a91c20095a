package destruct

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/solids/convex"
)

// meshes is the bodies as cells. It is made from the records when asked for, and mended after each cut. No
// result depends on what it happens to hold, so a snapshot leaves it out.
type meshes struct {
	// members is by slot, and stale has those whose records have changed since.
	members []*member
	stale   table.Set
	// warm is the static structures that keep their solver's memory, with the last to be used at the end.
	warm []*structure
}

// member is a body as blocks. A static one is in the world's frame, and any other in its family's.
type member struct {
	id     uint64
	slot   int32
	motion uint8
	// explored says that every body which it may be bonded to is a member too.
	explored  bool
	record    *record
	structure *structure
	blocks    []*block
	// beside has the slot of the other member for each link that it has with one.
	beside []int32
	// Its cells in the structure are from firstCell to endCell, and likewise the bonds whose wounds it keeps.
	firstCell, endCell, firstBond, endBond int32
	family                                 *family
	// frame leads there from the family's.
	frame        form.Frame
	inner, outer *statics.Limits
}

// unlink forgets one link with another member.
func (m *member) unlink(other *member) {
	at := slices.Index(m.beside, other.slot)
	m.beside = slices.Delete(m.beside, at, at+1)
}

func (m *member) outdate() {
	if m.structure != nil {
		m.structure.outdated = true
	}
}

func (p *part) cached(slot int32) *member {
	if int(slot) < len(p.members) {
		return p.members[slot]
	}
	return nil
}

func (p *part) dropMember(slot int32) {
	m := p.cached(slot)
	if m == nil {
		return
	}
	for _, b := range m.blocks {
		b.disconnect()
	}
	m.outdate()
	p.members[slot] = nil
}

// bonded returns the record of a static body that can be part of a structure, or nil if it is ground or rubble.
func (p *part) bonded(slot int32) *record {
	if r, b := p.at(slot), p.world.Body(slot); r != nil && b.IsStatic() && !r.Frozen && r.form == b.Form {
		return r
	}
	return nil
}

func (p *part) reachOf(r *record, b *body.Body) geom.Box {
	return b.Form.Bounds(&b.Frame).Grown(r.family.seamGap())
}

// neighbours returns the static bodies near one: those that can break, and those that are ground.
func (p *part) neighbours(r *record, b *body.Body) (breakable, ground []int32) {
	for _, slot := range p.fixedIn(p.reachOf(r, b), b) {
		if p.bonded(slot) != nil {
			breakable = append(breakable, slot)
		} else {
			ground = append(ground, slot)
		}
	}
	return breakable, ground
}

// mend brings the members up to date with the records.
func (p *part) mend() {
	for slot := range p.stale.All() {
		if m, r := p.cached(slot), p.at(slot); m != nil && (r == nil || !p.fits(m, r)) {
			p.dropMember(slot)
		}
	}
	for slot := range p.stale.All() {
		if m := p.cached(slot); m != nil {
			p.update(m, p.at(slot))
		} else if p.at(slot) != nil && p.bonded(slot) != nil {
			breakable, _ := p.neighbours(p.at(slot), p.world.Body(slot))
			for _, other := range breakable {
				if m := p.cached(other); m != nil {
					m.explored = false
					m.outdate()
				}
			}
		}
	}
	clear(p.stale)
}

func (p *part) fits(m *member, r *record) bool {
	b := p.world.Body(m.slot)
	return m.id == r.ID && m.family == r.family && m.motion == b.Motion && r.form == b.Form && !r.Frozen
}

// memberAt returns the member for a record, making it if need be.
func (p *part) memberAt(slot int32) *member {
	r, b := p.at(slot), p.world.Body(slot)
	if m := p.cached(slot); m != nil && p.fits(m, r) {
		return m
	}
	p.dropMember(slot)
	m := &member{
		id: r.ID, slot: slot, motion: b.Motion, family: r.family, frame: form.IdentityFrame(),
		inner: p.tools.shareLimits(r.family.innerLimits(b.Friction)), outer: p.tools.shareLimits(r.family.outerLimits(b.Friction)),
	}
	if b.IsStatic() {
		m.frame = familyFrame(r, b)
	}
	table.Extend(&p.members, slot)
	p.members[slot] = m
	p.update(m, r)
	return m
}

// update keeps the blocks of the parts that a member still has, and makes the rest.
func (p *part) update(m *member, r *record) {
	old := m.record
	if old == r {
		return
	}
	if m.record = r; old == nil || old.form != r.form || !slices.Equal(old.wounds, r.wounds) {
		m.outdate()
	}
	if old != nil && old.form == r.form && slices.Equal(old.parts, r.parts) {
		return
	}
	m.outdate()
	m.explored = false // a restore can make it larger
	kept, fresh := m.blocks, []*block(nil)
	m.blocks = make([]*block, len(r.parts))
	// A cut keeps the order of the parts that stay.
	known := make(map[*piece]*block)
	next := 0
	for place, piece := range r.parts {
		b := known[piece]
		for ; b == nil && next < len(kept); next++ {
			if kept[next].piece == piece {
				b = kept[next]
			} else {
				known[kept[next].piece] = kept[next]
			}
		}
		if b == nil {
			b = p.tools.newBlock(m, piece, place)
			fresh = append(fresh, b)
		} else if len(known) > 0 {
			delete(known, piece)
		}
		b.place, m.blocks[place] = int32(place), b
	}
	for _, b := range kept {
		if int(b.place) >= len(m.blocks) || m.blocks[b.place] != b {
			b.disconnect()
		}
	}
	p.bond(m, fresh)
}

// bond joins new blocks to each other, to the rest of their body, to the ground, and to the members beside them.
func (p *part) bond(m *member, fresh []*block) {
	own, gap := p.world.Body(m.slot), m.family.seamGap()
	var breakable, ground []int32
	if own.IsStatic() {
		breakable, ground = p.neighbours(m.record, own)
	}
	var anchors footing
	if !own.IsDynamic() && m.record.Born == 0 {
		anchors = p.tools.anchorsOf(m)
	}
	isFresh := make([]bool, len(m.blocks))
	for _, b := range fresh {
		isFresh[b.place] = true
	}
	boxes := make([]geom.Box, len(m.blocks))
	for i, b := range m.blocks {
		boxes[i] = b.box()
	}
	for _, b := range fresh {
		box := b.box().Grown(gap)
		f := anchors
		if len(f.solids) == 0 {
			f = p.footingOf(ground, box)
		}
		if len(f.solids)+len(f.triangles) > 0 {
			p.tools.ground(b, &f)
		}
		for place, other := range m.blocks {
			if (!isFresh[place] || place < int(b.place)) && boxes[place].Overlaps(box) {
				p.tools.connect(b, other)
			}
		}
		for _, slot := range breakable {
			if beside := p.cached(slot); beside != nil {
				for _, other := range beside.blocks {
					if other.box().Overlaps(box) {
						p.tools.connect(b, other)
					}
				}
			}
		}
	}
}

// anchorsOf returns a member's anchors as ground.
func (t *tools) anchorsOf(m *member) (f footing) {
	gap := m.family.gap()
	for _, anchor := range m.family.anchors {
		sides := anchor.Size()
		line := sides.X+sides.Y+sides.Z-sides.MaxComponent()-sides.MinComponent() < 4*m.family.seamGap()
		f.solids = append(f.solids, foothold{t.facetsOf(convex.NewBox(anchor.Grown(float64(gap/2)), 0), &m.frame), m.outer.Friction, line})
	}
	return f
}
