package stream

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/vehicle"
)

// A knownBody is a body as the clients have been told of it.
type knownBody struct {
	// handle is the zero Body if they know none in this slot.
	handle physics.Body
	ref    table.Ref
	traits *body.Traits
	name   string
	// pose and userData are as of the last Record.
	pose     geom.Pose
	userData uint64
	// track is nil for a static body.
	track *track
	// breaking is how it breaks, if they can make its cuts. If not, they are sent the shapes that come of one.
	breaking string
	// lineage is that of [Server.lineageOf], for the body as they have it.
	lineage uint64
	// outdated makes the next Record describe it.
	outdated bool
}

// A track is a body that can move.
type track struct {
	handle physics.Body
	slot   int32
	number uint64
	state  *state
	bounds geom.Sphere
	// wheels is the settings of its vehicle as they were sent.
	wheels []byte
	gone   bool
}

func (s *Server) known(slot int32) *knownBody {
	table.Extend(&s.bodies, slot)
	return &s.bodies[slot]
}

func (s *Server) noteLostBodies() {
	for slot := range s.bodies {
		if s.bodies[slot].traits != nil && s.lost(int32(slot)) {
			s.lose(&s.bodies[slot])
		}
	}
}

// lost reports whether the body that is known in a slot has left it.
func (s *Server) lost(slot int32) bool {
	known := &s.bodies[slot]
	return !s.core.Bodies.Exists(slot) || s.core.Body(slot).Ref != known.ref
}

func (s *Server) lose(known *knownBody) {
	if h := s.heirs[known.handle.ID()]; h == nil || h.handle != known.handle { // noteHeirs tells of those
		s.announce(&bodyGoneEntry{known.handle.ID()})
	}
	if known.track != nil {
		known.track.gone = true
	}
	delete(s.slots, known.handle.ID())
	*known = knownBody{}
}

func (s *Server) noteBodies() (err error) {
	// Those that cease to be dynamic go last, so that no joint is left for a moment with none that is.
	var halted []int32
	for slot := range s.core.Bodies.Slots.All() {
		switch own := s.core.Body(slot); {
		case physics.BodyID(own.ID).Local():
		case !own.IsDynamic() && s.known(slot).traits != nil && s.known(slot).traits.IsDynamic():
			halted = append(halted, slot)
		default:
			err = cmp.Or(err, s.noteBody(slot))
		}
	}
	for _, slot := range halted {
		err = cmp.Or(err, s.noteBody(slot))
	}
	return err
}

func (s *Server) noteBody(slot int32) error {
	own, known := s.core.Body(slot), s.known(slot)
	touched := known.traits != own.Traits || known.outdated || known.name != own.Name || known.userData != own.UserData || known.pose != own.Pose()
	if !touched && known.rests(s.core.Awake(slot)) {
		return nil
	}
	if known.differs(own) {
		if err := s.describe(known, own); err != nil {
			return fmt.Errorf("stream: %s cannot be sent: %w", own.Label(), err)
		}
	}
	known.traits, known.name, known.userData, known.pose, known.outdated = own.Traits, own.Name, own.UserData, own.Pose(), false
	if known.track != nil {
		s.recapture(known.track, own)
	}
	return nil
}

// rests reports whether a body that has not been touched still has the state that it had. A character or a vehicle can change while still.
func (known *knownBody) rests(awake bool) bool {
	t := known.track
	return t == nil || !awake && t.state.asleep && t.state.extras[extraKind] == plainKind
}

// differs reports whether a body has changed in a way that no state can tell.
func (known *knownBody) differs(own *body.Body) bool {
	switch {
	case known.traits == nil || known.outdated || known.name != own.Name || known.traits.Settings != own.Settings:
		return true
	case known.traits.Form != own.Form:
		_, crouches := character.Of(known.handle)
		return !crouches || !own.IsKinematic()
	case known.track == nil:
		return known.pose != own.Pose() || known.userData != own.UserData
	}
	return !bytes.Equal(known.track.wheels, wheelsOf(known.handle))
}

func wheelsOf(b physics.Body) []byte {
	car, ok := vehicle.Of(b)
	if !ok {
		return nil
	}
	var c fieldCoder
	c.vehicle(new(car.Options()))
	return c.Data
}

func (s *Server) recapture(t *track, own *body.Body) {
	last := t.state
	t.state, t.bounds = s.capture(t.handle, own, false, last), geom.Sphere{Center: own.Center, Radius: own.OuterRadius}
	if t.state != last {
		for _, p := range s.peers {
			p.watch(t)
		}
	}
}

// describe tells the clients of a body that is new or has changed.
func (s *Server) describe(known *knownBody, own *body.Body) error {
	handle, _ := s.world.Body(physics.BodyID(own.ID))
	e := bodyEntry{id: handle.ID(), name: own.Name, settings: own.Settings, pose: own.Pose(), userData: own.UserData}
	for _, slot := range s.core.Ignored.By(own.Slot()) {
		if other := physics.BodyID(s.core.Body(slot).ID); !other.Local() {
			e.ignores = append(e.ignores, other)
		}
	}
	if car, ok := vehicle.Of(handle); ok {
		e.vehicle = new(car.Options())
	}
	var shape *form.Form
	if walker, ok := character.Of(handle); ok {
		if e.character = new(walker.Options()); !own.IsKinematic() { // it no longer walks, and may have any shape
			shape = own.Form
		}
	} else if known.traits == nil || known.traits.Form != own.Form {
		shape = own.Form
	}
	breaking := known.breaking
	if options, uncut := destruct.OptionsOf(handle); uncut && known.traits == nil {
		e.breaking, breaking, known.lineage = &options, breakingOf(handle), s.lineageOf(handle)
	} else if shape != nil {
		breaking = ""
	}
	if err := s.announceBody(&e, shape); err != nil {
		return err
	}
	known.breaking = breaking
	s.retrack(known, handle, own)
	return nil
}

// announceBody sends a shape, unless it is nil, only to the peers that have not had it lately.
func (s *Server) announceBody(e *bodyEntry, shape *form.Form) (err error) {
	if shape == nil {
		s.announce(e)
		return nil
	}
	var data []byte
	for _, p := range s.peers {
		place, held := p.shapes.find(shape.Digest())
		if !held {
			if data == nil {
				if data, err = libraryOf(s.options.Snapshot).AppendForms(nil, []*form.Form{shape}); err != nil {
					return err
				}
			}
			place = p.shapes.add(shape.Digest())
			p.log.append(encodeEntry(&shapeEntry{place, data}))
		}
		e.shape = &place
		p.log.append(encodeEntry(e))
	}
	return nil
}

// retrack follows an entry about a body. It numbers the body if that can now move, as the clients will, and holds
// back its states until they have the entry.
func (s *Server) retrack(known *knownBody, handle physics.Body, own *body.Body) {
	known.handle, known.ref, known.traits, known.name, s.slots[handle.ID()] = handle, own.Ref, own.Traits, own.Name, own.Slot()
	t := known.track
	switch {
	case own.IsStatic():
		if known.track = nil; t != nil {
			t.gone = true
		}
		return
	case t == nil:
		s.numbered++
		t = &track{handle: handle, slot: own.Slot(), number: s.numbered}
		for _, p := range s.peers {
			table.Extend(&p.links, t.slot)
			p.links[t.slot] = link{}
		}
	}
	known.track, t.wheels = t, wheelsOf(handle)
	for _, p := range s.peers {
		p.links[t.slot].needsLog = p.log.end()
	}
	s.recapture(t, own)
}
