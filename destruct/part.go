package destruct

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/physics"
)

// Breaking comes after every other part, so that it sees the velocities that they leave.
var kind = world.Register(&world.PartKind{
	Name: "destruct", Rank: 1000, Decode: decode,
	New: func(w *world.World) world.Part { return &part{world: w, face: w.Face.(*physics.World)} },
})

// part is all the breakable bodies of one world.
type part struct {
	world *world.World
	face  *physics.World
	state
	events []Event

	// before holds how each body moved as the step began, by slot.
	before []motion
	tools  tools
}

// state is what a snapshot holds.
type state struct {
	// records is by slot. One whose body is gone counts as nil.
	records []*record
	births  uint64
}

// tools is memory that cuts reuse.
type tools struct {
	clipper  convex.Clipper
	boundary convex.Boundary
	children []*form.Child
}

func partOf(w *physics.World) *part { return world.Of(w).Part(kind).(*part) }

// recordOf returns the record of a breakable body.
func recordOf(body physics.Body) (*part, *record, error) {
	if !body.Valid() {
		return nil, nil, physics.ErrStale
	}
	if p, ok := world.Of(body.World()).PartIfAny(kind).(*part); ok {
		if r := p.find(uint64(body.ID())); r != nil {
			return p, r, nil
		}
	}
	return nil, nil, ErrNotBreakable
}

func (p *part) find(id uint64) *record {
	if slot := int((world.Ref{ID: id}).Slot()); slot < len(p.records) {
		if r := p.records[slot]; r != nil && r.ID == id && p.exists(r) {
			return r
		}
	}
	return nil
}

func (p *part) exists(r *record) bool {
	_, ok := p.world.BodyByID(r.ID)
	return ok
}

func (s *state) put(r *record) {
	if missing := int(r.slot()) + 1 - len(s.records); missing > 0 {
		s.records = append(s.records, make([]*record, missing)...)
	}
	s.records[r.slot()] = r
}

// current returns r, or a fresh start if the user has given the body another shape.
func (p *part) current(r *record) (*record, error) {
	b := p.world.Body(r.slot())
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

// prune forgets the bodies that are gone, and returns how many are left.
func (p *part) prune() (left int) {
	for slot, r := range p.records {
		switch {
		case r == nil:
		case p.exists(r):
			left++
		default:
			p.records[slot] = nil
		}
	}
	return left
}

func (p *part) handle(id uint64) physics.Body {
	body, _ := p.face.Body(physics.BodyID(id))
	return body
}

func (p *part) Save() world.PartState {
	if p.prune() == 0 {
		return nil
	}
	return &state{slices.Clone(p.records), p.births}
}

func (p *part) Restore(saved world.PartState) {
	clear(p.records)
	p.records, p.births, p.events = p.records[:0], 0, nil
	if s, ok := saved.(*state); ok {
		p.records, p.births = append(p.records, s.records...), s.births
	}
}

func (p *part) Hash(h *wire.Hash) {
	for _, r := range p.records {
		if r != nil && p.exists(r) {
			h.Uint(r.ID)
			h.Uint(r.Cuts)
			h.Uint(uint64(len(r.parts)))
			h.Float(r.form.Mass.Volume)
		}
	}
}
