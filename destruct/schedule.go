package destruct

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/world"
)

// ticket says that a body's structure is to be looked at. One that nothing disturbs has none, and costs nothing. It is stored in snapshots.
type ticket struct {
	ID uint64
	// Due is the step after which its turn comes.
	Due uint64
	// Rounds counts the reviews in a row that found its cracks shifting.
	Rounds uint32
	// Changed says that more than its loads have, which costs more.
	Changed bool
}

const (
	// loadPeriod is how many steps pass between looks at a structure on which things only rest or roll.
	loadPeriod = 4
	// stepWork is how much a step does, in bonds solved for new loads, before it leaves the other structures to the next. It is counted
	// and not timed, so that every machine agrees.
	stepWork = 5000
	// changeWork is how many times more a bond costs after a change.
	changeWork = 8
	// mostSteps bounds the steps of one solve of a large structure, apart from the last blow of a free one.
	mostSteps = 8
)

func (p *part) ticketAt(slot int32) *ticket {
	if int(slot) < len(p.ticketOf) && p.ticketOf[slot] != 0 {
		return &p.waiting[p.ticketOf[slot]-1]
	}
	return nil
}

// book gives a breakable body a ticket, or brings forward the one that it has.
func (p *part) book(slot int32, wait uint64, changed bool) *ticket {
	t := p.ticketAt(slot)
	if t == nil {
		table.Extend(&p.ticketOf, slot)
		p.waiting = append(p.waiting, ticket{ID: p.world.Body(slot).ID, Due: p.world.Steps + wait})
		p.ticketOf[slot], t = int32(len(p.waiting)), &p.waiting[len(p.waiting)-1]
	}
	t.Due, t.Changed = min(t.Due, p.world.Steps+wait), t.Changed || changed
	return t
}

// unbook blanks a body's ticket, for tidyTickets to remove.
func (p *part) unbook(slot int32) (was ticket) {
	if t := p.ticketAt(slot); t != nil {
		was, *t, p.ticketOf[slot] = *t, ticket{}, 0
	}
	return was
}

func (p *part) tidyTickets() {
	p.waiting = slices.DeleteFunc(p.waiting, func(t ticket) bool { return t.ID == 0 })
	for i, t := range p.waiting {
		slot := p.world.Bodies.SlotOf(t.ID)
		table.Extend(&p.ticketOf, slot)
		p.ticketOf[slot] = int32(i + 1)
	}
}

// bears reports whether loads on the body can break anything.
func (r *record) bears() bool { return (r.family.stressed() || r.Bears) && !r.Frozen && !r.Rubble }

// analysable reports whether a body has stresses that can be found: a kinematic one has nothing but its anchors to hold it.
func (p *part) analysable(r *record) bool {
	b := p.world.Body(p.slotOf(r))
	return r.form == b.Form && (!b.IsKinematic() || len(r.family.anchors) > 0)
}

func (p *part) gatherBurdens() {
	p.burdens = p.burdens[:0]
	for extension := range p.face.Extensions() {
		if burdener, ok := extension.(world.Burdener); ok {
			p.burdens = burdener.AppendBurdens(p.burdens)
		}
	}
}

// bookLoaded books the bodies on which something awake has borne in this step.
func (p *part) bookLoaded() {
	w := p.world
	touch := func(slot int32) {
		if p.bearing.Has(slot) {
			p.book(slot, loadPeriod-1, false)
		}
	}
	for pair := range w.Contacts.Active.All() {
		if head := &w.Contacts.Heads[pair]; (p.bearing.Has(head.A) || p.bearing.Has(head.B)) && w.Contacts.Pairs[pair].Touching {
			touch(head.A)
			touch(head.B)
		}
	}
	for slot := range w.Joints.Active.All() {
		touch(w.Joints.All[slot].Bodies[0])
		touch(w.Joints.All[slot].Bodies[1])
	}
	p.gatherBurdens()
	for _, burden := range p.burdens {
		if !burden.Resting {
			touch(w.Bodies.SlotOf(burden.On))
		}
	}
	if p.gravity != w.Gravity {
		p.gravity = w.Gravity
		for slot := range p.bearing.All() {
			touch(slot)
		}
	}
}

// noteMeetings keeps the hits and the new touches of the bodies that bear loads, and returns those that were hit.
func (p *part) noteMeetings() (struck []int32) {
	struck = p.scratch.struck[:0]
	for i := range p.world.Events {
		e := &p.world.Events[i]
		if e.Kind != event.Hit && e.Kind != event.Began {
			continue
		}
		pair := [2]uint64{e.A.ID, e.B.ID}
		for _, id := range pair {
			slot := p.world.Bodies.SlotOf(id)
			if earlier := p.meetings[pair]; !p.bearing.Has(slot) || earlier != nil && earlier != e && earlier.Kind != event.Began {
				continue
			}
			if p.meetings[pair] = e; e.Kind == event.Hit {
				struck = append(struck, slot)
			}
		}
	}
	p.scratch.struck = struck
	return struck
}

// spent stands for a hit that has already broken something.
var spent = event.Event{Kind: event.Broke}

// bearLoads looks at the structures that were hit, which cannot wait, and then at those whose turn it is.
func (p *part) bearLoads(dt float64) (err error) {
	if p.bearers > 0 {
		p.bookLoaded()
		struck := p.noteMeetings()
		for _, slot := range struck {
			p.book(slot, 0, false)
		}
		p.work = 0
		for _, slot := range struck {
			if t := p.ticketAt(slot); t != nil && t.Due <= p.world.Steps {
				err = cmp.Or(err, p.attend(slot, dt))
			}
		}
	}
	// Even under a rain of hits, the one that has waited longest has its turn.
	p.work = min(p.work, stepWork-1)
	for i, end := 0, len(p.waiting); i < end && p.work < stepWork; i++ {
		if t := p.waiting[i]; t.ID != 0 && t.Due <= p.world.Steps {
			err = cmp.Or(err, p.attend(p.world.Bodies.SlotOf(t.ID), dt))
		}
	}
	p.work = 0
	p.tidyTickets()
	return err
}

// attend takes the tickets of a body's structure, and does what they call for.
func (p *part) attend(slot int32, dt float64) error {
	const leastWork = 10
	r, own := p.at(slot), p.unbook(slot)
	switch p.work += leastWork; {
	case r.Frozen:
		return p.change(r, Thawed)
	case !p.analysable(r) || !r.bears() && (!r.Grounded || !p.world.Body(slot).IsStatic()):
		return nil
	}
	s := p.structureOf(slot)
	for _, m := range s.members {
		t := p.unbook(m.slot)
		own.Rounds, own.Changed = max(own.Rounds, t.Rounds), own.Changed || t.Changed
	}
	if fell, err := p.collapse(s); fell || !s.stressed || len(s.Bonds) == 0 {
		p.work += len(s.Bonds)
		p.dropIfPlain(s)
		return err
	}
	p.load(s)
	for first := true; first || p.work < stepWork; first = false {
		verdict, solved := p.round(s, &own)
		if !solved {
			break
		}
		if verdict == statics.Stands {
			if !s.Wear(dt) {
				return nil
			}
			own.Changed = false
			break
		}
		if verdict == statics.Broke {
			p.keepWounds(s)
			if fell, err := p.collapse(s); fell {
				return err
			}
		}
	}
	p.keepWounds(s)
	p.book(slot, 1, own.Changed).Rounds = own.Rounds
	return nil
}

// round solves a structure, and if there was time for that, reviews it.
func (p *part) round(s *structure, t *ticket) (verdict statics.Verdict, solved bool) {
	most := mostSteps
	if s.Free {
		most *= 4
	}
	steps, solved := p.solve(s, most)
	if p.work += steps * len(s.Bonds); t.Changed {
		p.work += changeWork * len(s.Bonds)
	}
	if s.Large() {
		p.keepSag(s)
	}
	if !solved && !s.Free {
		return statics.Stands, false
	}
	p.read(s)
	verdict = s.Review(&t.Rounds)
	t.Changed = true
	return verdict, true
}

func (p *part) solve(s *structure, most int) (steps int, solved bool) {
	if p.keepWarm(s); s.Large() {
		p.recallSag(s)
	}
	return s.Solve(most)
}

func (p *part) read(s *structure) {
	s.Read()
	s.readAt = p.restores + 1
}
