package destruct

import (
	"iter"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/physics"
)

// state is what a snapshot holds.
type state struct {
	// pages has the records by slot. Snapshots share them, and a change copies one page.
	pages []*page
	// decoded has them instead in a state from bytes, which knows no slots.
	decoded []*record
	births  uint64
	waiting []ticket
	sags    []*sag
	// gravity is that under which the structures were last looked at.
	gravity geom.Vec3
	// ground is new after each change to a static body by a breakable one. It tells a restore whether the meshes still hold.
	ground *byte
}

const pageSize = 256

type page [pageSize]*record

// indices follow from the records. The sets are of slots.
type indices struct {
	count, bearers int
	// fragmentCounts is by founder.
	fragmentCounts                                  map[uint64]int
	fragments, passing, mortal, bearing, unsurveyed table.Set
	// ticketOf is one more than a place among those waiting.
	ticketOf []int32
	// ownPages has the pages that no snapshot shares, and ownList says so of their list.
	ownPages table.Set
	ownList  bool
}

func (s *state) pageAt(number int) *page {
	if number < len(s.pages) {
		return s.pages[number]
	}
	return nil
}

func (p *page) at(slot int32) *record {
	if p == nil {
		return nil
	}
	return p[slot%pageSize]
}

func (s *state) stored(slot int32) *record { return s.pageAt(int(slot / pageSize)).at(slot) }

func (s *state) records() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for _, r := range s.decoded {
			if !yield(r) {
				return
			}
		}
		for _, page := range s.pages {
			for i := 0; page != nil && i < pageSize; i++ {
				if page[i] != nil && !yield(page[i]) {
					return
				}
			}
		}
	}
}

// at returns the record of the breakable body in a slot, or nil.
func (p *part) at(slot int32) *record {
	if r := p.stored(slot); r != nil && !r.Unbreakable && r.ID == p.world.Body(slot).ID {
		return r
	}
	return nil
}

func (p *part) find(id uint64) *record { return p.at(p.world.Bodies.SlotOf(id)) }

// slotOf returns the slot of a record's body, or 0 if that is gone.
func (p *part) slotOf(r *record) int32 { return p.world.Bodies.SlotOf(r.ID) }

func (p *part) put(r *record) {
	if slot := p.slotOf(r); slot != 0 {
		r.dress()
		p.set(slot, r)
	}
}

// edit replaces a record with a changed copy.
func (p *part) edit(r *record, change func(*record)) *record {
	changed := *r
	change(&changed)
	p.put(&changed)
	return &changed
}

func (p *part) set(slot int32, r *record) {
	old, number := p.stored(slot), slot/pageSize
	if old == r {
		return
	}
	if !p.ownPages.Has(number) {
		if !p.ownList {
			p.pages, p.ownList = slices.Clone(p.pages), true
		}
		table.Extend(&p.pages, number)
		own := new(page)
		if shared := p.pages[number]; shared != nil {
			*own = *shared
		}
		p.pages[number] = own
		p.ownPages.Add(number)
	}
	p.pages[number][slot%pageSize] = r
	if p.index(slot, old, r); r == nil || r.Unbreakable {
		p.unbook(slot)
	}
	if p.count == 0 { // a snapshot then holds nothing
		p.births, p.sags, p.gravity = 0, nil, geom.Vec3{}
	}
}

// index notes that a slot has another record. Either may be nil.
func (p *part) index(slot int32, old, r *record) {
	p.tally(old, -1)
	p.tally(r, 1)
	live := r != nil && !r.Unbreakable
	p.fragments.Put(slot, live && r.Born != 0)
	p.passing.Put(slot, live && r.Until != 0)
	p.mortal.Put(slot, live && r.Expires != 0)
	p.bearing.Put(slot, live && r.bears())
	p.unsurveyed.Put(slot, live && !r.Surveyed)
	p.yielder.Bodies.Put(slot, live && r.yields())
	p.stale.Add(slot)
	p.surveyDue = p.surveyDue || live && !r.Surveyed
	if m := p.cached(slot); m != nil && !live {
		p.dropMember(slot)
	}
}

func (p *part) tally(r *record, change int) {
	if r == nil {
		return
	}
	if p.count += change; r.Unbreakable {
		return
	}
	if r.bears() {
		p.bearers += change
	}
	if founder := r.family.Founder; r.Born != 0 {
		if p.fragmentCounts[founder] += change; p.fragmentCounts[founder] == 0 {
			delete(p.fragmentCounts, founder)
		}
	}
}

func (p *part) Save() physics.ExtensionState {
	if p.count == 0 {
		return nil
	}
	clear(p.ownPages)
	p.ownList = false
	for _, g := range p.sags {
		if !g.shared {
			g.shared = true
		}
	}
	p.tidyTickets()
	saved := p.state
	saved.waiting, saved.sags = slices.Clone(p.waiting), slices.Clone(p.sags)
	return &saved
}

func (p *part) Restore(saved physics.ExtensionState) {
	s, _ := saved.(*state)
	if s == nil {
		s = &state{}
	}
	if s.ground == nil || s.ground != p.ground {
		p.meshes = meshes{}
	}
	for number := range max(len(s.pages), len(p.pages)) {
		from, to := p.pageAt(number), s.pageAt(number)
		for slot := int32(number * pageSize); from != to && slot < int32(number+1)*pageSize; slot++ {
			if from.at(slot) != to.at(slot) {
				p.index(slot, from.at(slot), to.at(slot))
			}
		}
	}
	clear(p.ownPages)
	clear(p.ticketOf)
	clear(p.meetings)
	p.pages, p.ownList, p.events, p.ground = s.pages, false, nil, s.ground
	if p.ground == nil {
		p.ground = new(byte)
	}
	for _, r := range s.decoded {
		p.put(r)
	}
	p.births, p.gravity, p.sags = s.births, s.gravity, append(p.sags[:0], s.sags...)
	p.waiting = slices.DeleteFunc(append(p.waiting[:0], s.waiting...), func(t ticket) bool { return p.find(t.ID) == nil })
	p.tidyTickets()
	p.restores++
}

func (p *part) Hash(into *physics.Hash) {
	if p.count == 0 {
		return
	}
	h := (*wire.Hash)(into)
	for r := range p.records() {
		wire.HashRow(h, &r.history)
		h.Uint(r.family.digest)
		h.Uint(uint64(len(r.parts)))
		h.Float(r.form.Mass.Volume)
		wire.HashRows(h, r.wounds)
		wire.HashRows(h, r.dents)
	}
	for i := range p.waiting {
		if p.waiting[i].ID != 0 {
			wire.HashRow(h, &p.waiting[i])
		}
	}
	for _, g := range p.sags {
		wire.HashRow(h, &g.sagHead)
		wire.HashRows(h, g.cells)
	}
	h.Uint(p.births)
	h.Vec3(p.gravity)
}
