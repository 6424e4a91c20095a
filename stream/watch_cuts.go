package stream

import (
	"math"
	"slices"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/physics"
)

// An heir is a body that the clients have by making a cut, since the last Record: what is left of its parent, or a fragment.
type heir struct {
	handle physics.Body
	// These are as the cuts left them. Traits is nil if they left nothing.
	traits *body.Traits
	name   string
	// breaking is empty if it has since had a cut that the clients have not.
	breaking string
	lineage  uint64
	// loose says that it has not been static all along, so only a description says where it is if it is now.
	loose bool
}

// breakingOf returns how a body breaks, in a form that can be compared, or nothing.
func breakingOf(b physics.Body) string {
	if !destruct.Breakable(b) {
		return ""
	}
	var c fieldCoder
	options, _ := destruct.OptionsOf(b)
	c.breaking(&options)
	return string(c.Data)
}

// lineageOf returns a digest of a breakable body's first shape and its cuts.
func (s *Server) lineageOf(b physics.Body) uint64 {
	for extension := range s.world.Extensions() {
		if breaker, ok := extension.(interface{ Lineage(id uint64) uint64 }); ok {
			return breaker.Lineage(uint64(b.ID()))
		}
	}
	return 0
}

func (s *Server) traitsOf(b physics.Body) *body.Traits {
	if !b.Valid() {
		return nil
	}
	return s.core.Body(s.core.Bodies.SlotOf(uint64(b.ID()))).Traits
}

// hearCut passes a cut on, if the clients have its body just as it was before. If not, as when it was added or changed
// since the last Record, the next one finds what came of the cut as it does any other change, and sends the shapes.
//
// The cuts of a step are heard when all have been made, so the bodies may be further on than the event says.
func (s *Server) hearCut(event destruct.Event) {
	id, past := event.Parent.ID(), body.Before(event)
	before := past.Traits
	parent := s.heirs[id]
	var inStep bool
	var known *knownBody
	if slot, found := s.slots[id]; found && s.bodies[slot].handle == event.Parent {
		known = &s.bodies[slot]
	}
	switch {
	case parent != nil && parent.handle == event.Parent:
		inStep = alike(parent.traits, before) || parent.traits == s.traitsOf(event.Parent)
	case parent == nil && known != nil:
		parent, inStep = &heir{handle: event.Parent, breaking: known.breaking, lineage: known.lineage}, alike(known.traits, before) && known.name == nameOr(event.Parent, known.name)
	default:
		return
	}
	left := append([]physics.Body{event.Parent}, event.Fragments...)
	breaking := ""
	for i := 0; i < len(left) && breaking == ""; i++ {
		breaking = breakingOf(left[i])
	}
	data, err := event.Cut.MarshalBinary()
	if err != nil || !inStep || past.Lineage != parent.lineage || breaking == "" || breaking != parent.breaking {
		if parent.breaking = ""; known != nil {
			known.breaking = ""
		}
		return
	}
	if event.Cause == destruct.Frozen { // a joint that has gone here must not keep it from freezing there
		s.noteLostJoints()
	}
	s.announce(&cutEntry{data})
	lineages := slices.Concat(past.Left, make([]uint64, len(event.Removed)))
	for i, b := range append(left, event.Removed...) {
		h := s.heirs[b.ID()]
		if h == nil {
			h = &heir{}
			s.heirs[b.ID()], s.heirOrder = h, append(s.heirOrder, h)
		}
		*h = heir{b, s.traitsOf(b), nameOr(b, ""), parent.breaking, lineages[i], h.loose || b != event.Parent || !before.IsStatic()}
	}
	if known != nil && known.track != nil {
		for _, p := range s.peers {
			p.links[known.track.slot].needsLog = math.MaxUint64
		}
	}
}

// undone reports whether a body is no longer as the clients' cuts have left it, as after a Restore.
func (s *Server) undone(id physics.BodyID) bool {
	h := s.heirs[id]
	return h != nil && h.traits != s.traitsOf(h.handle)
}

func alike(a, b *body.Traits) bool { return a != nil && a.Form == b.Form && a.Settings == b.Settings }

func nameOr(b physics.Body, otherwise string) string {
	if b.Valid() {
		return b.Name()
	}
	return otherwise
}

// noteHeirs starts a Record's look at the bodies that cuts have left, from what the clients have made of each.
func (s *Server) noteHeirs() {
	for _, h := range s.heirOrder {
		if !h.handle.Valid() {
			s.announce(&bodyGoneEntry{h.handle.ID()})
		}
	}
	for _, h := range s.heirOrder {
		if !h.handle.Valid() {
			continue
		}
		own, _ := s.core.Bodies.ByID(uint64(h.handle.ID()))
		known := s.known(own.Slot())
		if h.traits == nil && known.track != nil { // a Restore has brought back what the clients have lost, with its number
			known.track.gone, known.track = true, nil
		}
		if h.breaking == "" || h.traits == nil || h.traits.Motion != own.Motion || own.IsStatic() && h.loose {
			known.outdated = true
		} else {
			s.announce(&numberEntry{h.handle.ID()})
			s.retrack(known, h.handle, own)
		}
		known.handle, known.ref, s.slots[h.handle.ID()] = h.handle, own.Ref, own.Slot()
		if known.traits, known.name, known.breaking, known.lineage = h.traits, h.name, h.breaking, h.lineage; h.breaking == "" || h.traits == nil {
			known.traits = &body.Traits{} // which no shape matches
		}
	}
	clear(s.heirs)
	clear(s.heirOrder)
	s.heirOrder = s.heirOrder[:0]
}
