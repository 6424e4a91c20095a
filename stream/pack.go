package stream

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/physics"
)

// A View is what one client is to be told of. Nil is everything.
//
// It bounds news of motion. Every client hears of every body that comes or goes, though not where, and of every cut.
type View struct {
	_ [0]func()
	// Center is where the player is. If a packet cannot hold all that moves, what is near it is sent more often.
	Center geom.Vec3
	// Radius, if not zero, hides the bodies that are farther off. One that is in view stays so up to a tenth farther.
	Radius float64
	// Sees, if not nil, hides the bodies for which it is false. It is asked only of those that have changed.
	Sees func(physics.Body) bool
	// Own lists the bodies that the client predicts, such as its character, its car and its grenades. They are
	// sent first and 1,024 times as finely, wherever they are.
	Own []physics.Body
}

const (
	// lingering is how much farther than the radius a body must go to leave a view, so that none flickers at the edge.
	lingering = 1.1
	// At halfRate metres from the centre a body is half as urgent as at it.
	halfRate = 10
)

func (v *View) distanceTo(t *track) float64 {
	return max(t.bounds.Center.Dist(v.Center)-t.bounds.Radius, 0)
}

func (v *View) shows(t *track, shown bool) bool {
	radius := v.Radius
	if shown {
		radius *= lingering
	}
	return (radius == 0 || v.distanceTo(t) <= radius) && (v.Sees == nil || v.Sees(t.handle))
}

// packer is a peer's memory for making a packet.
type packer struct {
	due []candidate
	// drafts has the candidates' states, and states those that were picked, in order.
	drafts, states bitCoder
	spare          [][]trackState
	underWay       spans
	widths         widths
}

// A candidate is a state that the client lacks. Once drafted it is so many bits from a byte of the drafts.
type candidate struct {
	trackState
	urgency     float64
	start, bits int
}

// AppendPacket appends the next packet for the client. Call it just after [Server.Record], whether or not anything has
// moved, since a packet also answers inputs.
func (p *Peer) AppendPacket(dst []byte, view *View) ([]byte, error) {
	if err := p.fault(); err != nil {
		return dst, err
	}
	p.sequence++
	h := header{sequence: p.sequence, step: p.server.step, baseline: p.acknowledged, received: p.inputs.received, played: p.inputs.played(), widths: p.packer.widths.next()}

	// The log is sure of half the room, and gets what the states leave.
	room := p.server.options.PacketSize - mostHeader
	piece := p.log.next(room/2, p.logUnderWay())
	sure := piece.first(room / 2)
	arriving := p.arrived()
	arriving.add(sure)
	p.packer.underWay = arriving

	p.listDue(new(optional.Or(view, View{})), arriving.whole())
	picked := p.pick(&h, 8*(room-int(sure.to-sure.from)))
	states := p.packer.join(picked)
	h.states, piece = uint64(len(picked)), piece.first(room-len(states))
	p.packer.widths = h.widths
	p.launch(&h, picked, piece)

	w := wire.Writer{Data: dst}
	h.write(&w)
	if w.Bytes(states); piece.to > piece.from {
		w.Uint(piece.from)
		w.Data = append(w.Data, p.log.bytes(piece)...)
	}
	return seal(w.Data, len(dst), p.key), nil
}

// arrived returns a copy of what the client has of the log, in the packer's memory.
func (p *Peer) arrived() spans { return append(p.packer.underWay[:0], p.log.arrived...) }

// logUnderWay returns the bytes that have arrived or may yet. A client takes no packet that is older than one it has.
func (p *Peer) logUnderWay() spans {
	set := p.arrived()
	for i := range p.flights {
		if f := &p.flights[i]; f.sequence > p.acknowledged {
			set.add(f.log)
		}
	}
	p.packer.underWay = set
	return set
}

// listDue lists the states that the client lacks, and can use with so much of the log.
func (p *Peer) listDue(view *View, log uint64) {
	s := p.server
	for _, b := range view.Own {
		if slot, known := s.slots[b.ID()]; known && s.bodies[slot].handle == b && s.bodies[slot].track != nil {
			p.links[slot].ownedAt = p.sequence
			p.watch(s.bodies[slot].track)
		}
	}
	due := p.packer.due[:0]
	p.watched = slices.DeleteFunc(p.watched, func(t *track) bool {
		if t.gone {
			return true
		}
		l, wanted := &p.links[t.slot], t.state
		switch {
		case !t.handle.Valid():
			return false // the next Record will find it gone
		case l.ownedAt == p.sequence:
			wanted = s.capture(t.handle, s.core.Body(t.slot), true, l.sent)
		case l.has(wanted):
			l.watched = false
			return true
		case !view.shows(t, l.sent != nil && !l.sent.hidden):
			wanted = outOfView
		}
		if !l.has(wanted) && l.needsLog <= log {
			l.urgency += halfRate / (halfRate + view.distanceTo(t))
			due = append(due, candidate{trackState: trackState{t, wanted}, urgency: l.urgency})
		}
		return false
	})
	p.packer.due = due
}

// pick drafts the most urgent states that fit in so many bits, and returns them.
func (p *Peer) pick(h *header, room int) []candidate {
	due, drafts := p.packer.due, &p.packer.drafts
	slices.SortFunc(due, func(a, b candidate) int {
		switch {
		case a.state.own == b.state.own:
			return cmp.Or(cmp.Compare(b.urgency, a.urgency), cmp.Compare(a.track.number, b.track.number))
		case a.state.own:
			return -1
		}
		return 1
	})
	const mostMisfits = 8
	picked, misfits := due[:0], 0
	drafts.reset()
	for i := 0; i < len(due) && misfits < mostMisfits; i++ {
		c, base := due[i], p.links[due[i].track.slot].baseline
		c.start, drafts.at = len(drafts.data), 8*len(drafts.data)
		h.codeBaseline(drafts, base.sequence)
		p.server.code(drafts, *c.state, cmp.Or(base.state, outOfView), h.step-base.step, &h.widths)
		if c.bits = drafts.at - 8*c.start; c.bits+mostGapBits(len(picked)+1, p.server.numbered) > room {
			misfits++
			continue
		}
		picked, room = append(picked, c), room-c.bits
	}
	return picked
}

// mostGapBits bounds the bits that it takes to name count numbers up to last by their gaps, which is most if those are equal.
func mostGapBits(count int, last uint64) int { return count * (2*bits.Len64(last/uint64(count)) + 1) }

// join returns drafted states in the order of their numbers, each after the gap from the last.
func (k *packer) join(picked []candidate) []byte {
	slices.SortFunc(picked, func(a, b candidate) int { return cmp.Compare(a.track.number, b.track.number) })
	k.states.reset()
	last := uint64(0)
	for _, c := range picked {
		k.states.count(c.track.number - last - 1)
		k.states.splice(k.drafts.data[c.start:], c.bits)
		last = c.track.number
	}
	return k.states.data
}

// launch notes what a packet carries.
func (p *Peer) launch(h *header, picked []candidate, piece span) {
	f := &p.flights[h.sequence%mostInFlight]
	cargo := f.cargo[:0]
	if spare := p.packer.spare; cargo == nil && len(spare) > 0 {
		cargo, p.packer.spare = spare[len(spare)-1], spare[:len(spare)-1]
	}
	for _, c := range picked {
		l := &p.links[c.track.slot]
		if l.urgency = 0; l.sent != c.state {
			l.sent, l.sentSince = c.state, h.sequence
		}
		cargo = append(cargo, c.trackState)
	}
	*f = flight{h.sequence, h.step, cargo, piece}
}
