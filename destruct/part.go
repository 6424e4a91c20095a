package destruct

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/physics"
)

// Breaking comes after every other part, so that it sees the velocities that they leave.
var kind = physics.RegisterExtension(&physics.ExtensionKind{
	Name: "destruct", Rank: 1000, Decode: decode,
	New: func(w *physics.World) physics.Extension { return &part{world: world.Of(w), face: w} },
})

// part is all the breakable bodies of one world.
type part struct {
	world *world.World
	face  *physics.World
	state
	events []Event

	// existed is the bodies that there were as the step began, and before those that were awake, in order of slot.
	existed table.Set
	before  []motion
	// unpruned is the number of records that pruneSome has yet to reach on this round.
	unpruned int
	tools    tools
}

// state is what a snapshot holds.
type state struct {
	// records is by slot, unless it was decoded. One whose body is gone counts as nil.
	records []*record
	births  uint64
	// passing has the slot of every shard that still passes through something, and perhaps others.
	passing table.Set
}

// tools is memory that cuts reuse.
type tools struct {
	clipper  convex.Clipper
	boundary convex.Boundary
	children []*form.Child
}

func partOf(w *physics.World) *part { return w.Extend(kind).(*part) }

// recordOf returns the record of a breakable body.
func recordOf(body physics.Body) (*part, *record, error) {
	if !body.Valid() {
		return nil, nil, physics.ErrStale
	}
	if p, ok := body.World().FindExtension(kind).(*part); ok {
		if r := p.find(uint64(body.ID())); r != nil {
			return p, r, nil
		}
	}
	return nil, nil, ErrNotBreakable
}

// at returns the record in a slot, if its body exists.
func (p *part) at(slot int32) *record {
	if int(slot) < len(p.records) {
		if r := p.records[slot]; r != nil && p.exists(r) {
			return r
		}
	}
	return nil
}

func (p *part) find(id uint64) *record {
	if r := p.at(p.world.Bodies.SlotOf(id)); r != nil && r.ID == id {
		return r
	}
	return nil
}

// slotOf returns the slot of a record's body, or 0 if that is gone.
func (p *part) slotOf(r *record) int32 { return p.world.Bodies.SlotOf(r.ID) }

// exists reports whether the body of one of the records does, and not merely another with its id.
func (p *part) exists(r *record) bool {
	slot := p.slotOf(r)
	return int(slot) < len(p.records) && p.records[slot] == r
}

// Forget drops the record of a removed body whose id a new one has taken.
func (p *part) Forget(id physics.BodyID) {
	if slot := p.world.Bodies.SlotOf(uint64(id)); int(slot) < len(p.records) {
		p.records[slot] = nil
	}
}

func (p *part) put(r *record) {
	if slot := p.slotOf(r); slot != 0 {
		table.Extend(&p.records, slot)
		r.dress()
		p.records[slot] = r
		p.passing.Put(slot, r.Until != 0)
	}
}

// current returns r, or a fresh start if the user has given the body another shape.
func (p *part) current(r *record) (*record, error) {
	b := p.world.Body(p.slotOf(r))
	if b.Form == r.form {
		return r, nil
	}
	var anchors []geom.Box
	if r.Born == 0 {
		anchors = r.family.anchors
	}
	fresh, err := found(b, r.family.settings, anchors)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be cut with its new shape: %w", b.Label(), err)
	}
	fresh.family.Founder, fresh.history = r.family.Founder, r.history
	fresh.Origin, fresh.Mirrored = geom.Vec3{}, false
	return fresh, nil
}

// prune forgets the bodies that are gone from a range of slots.
func (p *part) prune(first, end int) {
	for slot := first; slot < end; slot++ {
		if r := p.records[slot]; r != nil && !p.exists(r) {
			p.records[slot] = nil
		}
	}
	for len(p.records) > 0 && p.records[len(p.records)-1] == nil {
		p.records = p.records[:len(p.records)-1]
	}
}

// pruneSome frees the memory of removed bodies a few at a step, so that a step does not pay for every record.
func (p *part) pruneSome() {
	const perStep = 16
	end := min(cmp.Or(p.unpruned, len(p.records)), len(p.records))
	p.unpruned = max(end-perStep, 0)
	p.prune(p.unpruned, end)
}

func (p *part) handle(id uint64) physics.Body {
	body, _ := p.face.Body(physics.BodyID(id))
	return body
}

func (p *part) Save() physics.ExtensionState {
	if p.prune(0, len(p.records)); len(p.records) == 0 {
		return nil
	}
	return &state{slices.Clone(p.records), p.births, nil}
}

func (p *part) Restore(saved physics.ExtensionState) {
	clear(p.records)
	p.records, p.births, p.passing, p.events = p.records[:0], 0, p.passing[:0], nil
	if s, ok := saved.(*state); ok {
		p.births = s.births
		for _, r := range s.records {
			if r != nil {
				p.put(r)
			}
		}
	}
}

func (p *part) Hash(into *physics.Hash) {
	h := (*wire.Hash)(into)
	for _, r := range p.records {
		if r != nil && p.exists(r) {
			h.Uint(r.ID)
			h.Uint(r.Cuts)
			h.Uint(uint64(len(r.parts)))
			h.Float(r.form.Mass.Volume)
		}
	}
}
