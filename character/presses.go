package character

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/tuning"
	"github.com/scree3d/scree/physics"
)

// press is what the solver did to stop a dynamic body at a character's. The impulse is on the character.
type press struct {
	character, other uint64
	point, impulse   geom.Vec3
	// If it was foreseen, taken is the speed that it cost the body.
	foreseen *meeting
	taken    float64
}

// limitPush keeps the solver from leaning on a character that has just been knocked into the open air. Immovable,
// it would jam a wedge against the floor.
func (m *mover) limitPush() error {
	if m.Ground != 0 || m.pushedBy == (geom.Vec3{}) {
		return nil
	}
	m.gather(m.Radius)
	for _, c := range m.contactsAt(m.capsule(), m.feet, m.skin(), anything) {
		if !c.body.IsDynamic() && !m.walkable(c.normal) {
			return nil
		}
	}
	own, _ := m.crowd.public.Body(physics.BodyID(m.body.ID))
	return own.Watch(m.crowd)
}

// EditContact lets a character give no more than an elastic collision with its mass would.
func (c *crowd) EditContact(contact physics.ContactEdit) physics.ContactEdit {
	if r := c.find(uint64(contact.A.ID())); r != nil {
		contact.MaxImpulse = 2 * r.Mass * (max(contact.Speed, 0) + tuning.HitSpeed)
	}
	return contact
}

// listPresses lists the impacts that the solver had with characters.
func (c *crowd) listPresses(dt float64) {
	c.presses = c.presses[:0]
	for i := range c.meetings {
		m := &c.meetings[i]
		if body, ok := c.world.Bodies.ByID(m.other); ok && m.deferred {
			point, free := body.Center.Add(m.arm), m.velocity.AddScaled(c.world.Gravity, body.GravityScale*dt).Add(m.spin.Cross(m.arm))
			taken := min(max(free.Sub(body.VelocityAt(point)).Dot(m.normal), 0), 2*m.closing)
			c.presses = append(c.presses, press{m.character, m.other, point, m.normal.Scale(taken / mobilityAt(body, point, m.normal)), m, taken})
		}
	}
	for i := range c.world.Events {
		e := &c.world.Events[i]
		if e.Kind != event.Hit {
			continue
		}
		p := press{character: e.A.ID, other: e.B.ID, point: e.Point, impulse: e.Normal.Scale(-e.Impulse)}
		if c.find(p.character) == nil {
			p.character, p.other, p.impulse = p.other, p.character, p.impulse.Neg()
		}
		own := func(h reportedHit) bool {
			return h.character == p.character && h.other == p.other && h.impulse == e.Impulse
		}
		if c.find(p.character) == nil || slices.ContainsFunc(c.reported, own) {
			continue
		}
		// A body that something else holds, as a floor does a wedge, takes more to stop than its own mass says.
		if at := slices.IndexFunc(c.presses, func(q press) bool { return q.character == p.character && q.other == p.other }); at < 0 {
			c.presses = append(c.presses, p)
		} else if q := &c.presses[at]; e.Impulse > q.impulse.Len() {
			q.impulse = p.impulse
		}
	}
}

// findPresses returns the solver's hits on the character, and its steady loads from the other bodies.
func (m *mover) findPresses() []press {
	presses := m.presses[:0]
	for _, p := range m.crowd.presses {
		if p.character == m.body.ID {
			presses = append(presses, p)
		}
	}
	hits := len(presses)
	m.loads = m.world.Contacts.AppendLoaded(m.loads[:0], m.body.Slot())
	for _, load := range m.loads {
		other, impulse := load.A.ID, load.Normal.Scale(load.Force*m.dt)
		if other == m.body.ID {
			other, impulse = load.B.ID, impulse.Neg()
		}
		switch at := slices.IndexFunc(presses, func(p press) bool { return p.other == other }); {
		case at < 0:
			presses = append(presses, press{character: m.body.ID, other: other, point: load.Position, impulse: impulse})
		case at >= hits:
			p := &presses[at]
			p.point, p.impulse = p.point.Lerp(load.Position, impulse.Len()/(impulse.Len()+p.impulse.Len())), p.impulse.Add(impulse)
		}
	}
	m.presses = presses
	return presses
}

// giveWay moves off under what the solver stopped against the character, and hands
// back the impulse that it was wrong to take.
func (m *mover) giveWay() (err error) {
	for _, p := range m.findPresses() {
		body, ok := m.world.Bodies.ByID(p.other)
		whole, normal := p.impulse.Len(), p.impulse.Unit()
		if !ok || !body.IsDynamic() || !m.world.Awake(body.Slot()) || !(whole > 0) {
			continue
		}
		// What the body touches or is joined to was stopped with it, so they all go on together.
		m.island.find(m.world, body)
		alone, mobility := len(m.island.slots) == 1, 1/m.island.mass
		rewinds := alone && p.taken > 0
		if rewinds {
			mobility = p.taken / whole
		} else if alone {
			mobility = mobilityAt(body, p.point, normal)
		}
		if !(mobility > 0) {
			continue
		}
		// A character that was held up in this step has more speed than the solver saw.
		lead := max(m.Carry.Add(m.Skid).Add(m.Drift).Sub(m.body.Velocity).Dot(normal), 0)
		most := m.reachable.Center().Sub(m.velocity()).Dot(normal) + float64(m.reachable.Size().Dot(normal.Abs())/2)
		whole = min(whole, lead/mobility+float64(max(most, 0)*(1/mobility+m.Mass)))
		impulse, _ := m.yield(normal, max(float64(whole*mobility)-lead, 0), mobility)
		const rounding = 1e-9
		if whole-impulse <= rounding*whole {
			continue
		}
		switch back := normal.Scale(whole - impulse); {
		case rewinds: // which also undoes that share of what the floor did in answer
			share := (whole - impulse) / p.impulse.Len()
			err = cmp.Or(err, m.world.SetVelocities(body.Slot(), body.Velocity.Lerp(p.foreseen.velocity, share), body.Spin.Lerp(p.foreseen.spin, share)))
		case alone:
			err = cmp.Or(err, m.world.ApplyImpulse(body.Slot(), back, p.point.Sub(body.Center).Cross(back)))
		default:
			err = cmp.Or(err, m.island.applyImpulse(m.world, back))
		}
	}
	return err
}

// stopAtStuckBodies ends the momentum that goes into a dynamic body which, with its share
// of it, has still not moved off. That body is held, and is a wall.
func (m *mover) stopAtStuckBodies() {
	if m.Skid.Add(m.Drift) == (geom.Vec3{}) {
		return
	}
	for _, c := range m.contactsAt(m.capsule(), m.feet, m.touch(), still|moving) {
		if c.body.ID == m.Ground || m.crowd.meeting(m.body.ID, c.body.ID) < 0 {
			continue
		}
		own := -m.Skid.Add(m.Drift).Dot(c.normal)
		if excess := own + min(c.body.VelocityAt(c.point).Sub(m.Carry).Dot(c.normal), 0); excess > 0 {
			m.knock(c.normal.Scale(excess), m.up, math.Inf(1))
		}
	}
}
