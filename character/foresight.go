package character

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// collide shares momentum with the dynamic bodies that the character is about to meet.
func (m *mover) collide() error {
	m.lag, m.pushedBy = geom.Vec3{}, geom.Vec3{}
	if m.Fresh {
		m.board()
	}
	m.takeUpWalk()
	m.brake()
	if m.Mass == 0 {
		return nil
	}
	// A collision can bring on another, with a body behind the character.
	const mostRounds = 4
	var err error
	for range mostRounds {
		frame := m.frameAt(m.feet)
		box := m.capsule().Bounds(&frame).Grown(float64(m.velocity().Len()*m.dt) + m.skin())
		m.coming = slices.DeleteFunc(m.world.AppendApproaching(m.coming[:0], box), func(slot int32) bool {
			body := m.world.Body(slot)
			return !body.IsDynamic() || !m.collides(m.body, body)
		})
		struck := false
		for _, slot := range m.coming {
			met, fault := m.collideWith(m.world.Body(slot))
			struck, err = struck || met, cmp.Or(err, fault)
		}
		if !struck {
			break
		}
	}
	m.boundKnocks()
	return err
}

// boundKnocks notes what an elastic collision with each body nearby would do. The solver's force on something that is
// wedged against the character has no bound, and no momentum behind it, so it is believed only that far.
func (m *mover) boundKnocks() {
	own := m.velocity()
	m.reachable = geom.BoxOf(own)
	if len(m.coming) == 0 {
		return
	}
	frame := m.frameAt(m.feet)
	box := m.capsule().Bounds(&frame)
	for _, slot := range m.coming {
		body := m.world.Body(slot)
		bounds := body.Form.Bounds(&body.Frame)
		box = box.Include(bounds.Min).Include(bounds.Max)
	}
	m.coming = m.world.AppendApproaching(m.coming[:0], box.Grown(float64(2*m.Height)))
	for _, slot := range m.coming {
		if body := m.world.Body(slot); !body.IsStatic() && body != m.body {
			share := 2 / (1 + float64(m.Mass*body.InverseMass))
			velocity := own.Lerp(body.Velocity.AddScaled(body.Force, body.InverseMass*m.dt), share)
			swing := geom.BoxOf(velocity).Grown(float64(share * body.Spin.Len() * body.Form.OuterRadius))
			m.reachable = m.reachable.Include(swing.Min).Include(swing.Max)
		}
	}
	m.reachable = m.reachable.Grown(float64(grip * m.dt)) // for gravity, and for forces that are yet to be added
}

// foresee returns when in the step the character meets a dynamic body, and the contact as the two now stand.
func (m *mover) foresee(body *body.Body) (c contact, when float64, ok bool) {
	own := query.Motion{Pose: geom.Pose{Position: m.feet, Rotation: m.body.Rotation}, Displacement: m.velocity().Scale(m.dt).Sub(m.lag)}
	theirs := query.Motion{Pose: body.Pose(), Center: body.Mass.Center, Displacement: body.Velocity.Scale(m.dt), Rotation: body.Spin.Scale(m.dt)}
	var impact query.Impact
	if !query.Sweep(m.capsule(), body.Form, &own, &theirs, &query.SweepOptions{Tolerance: m.graze()}, &impact) ||
		!body.Stops(impact.Normal.Neg(), impact.Distance, m.Radius, 0) {
		return c, 0, false
	}
	m.met = obstacle{body: body}
	c = contact{obstacle: &m.met, point: impact.PointB.AddScaled(theirs.Displacement, -impact.Time), normal: impact.Normal.Neg(), part: impact.PartB}
	c.point = m.centered(&c)
	return c, impact.Time, true
}

// shielded reports whether a static or kinematic body stops a dynamic one before its contact with the character.
func (m *mover) shielded(c *contact, when float64) bool {
	body, time := c.body, float64(when*m.dt)
	if body.VelocityAt(c.point).Len()*time <= m.skin() {
		return false
	}
	path := query.Motion{Pose: body.Pose(), Center: body.Mass.Center, Displacement: body.Velocity.Scale(time), Rotation: body.Spin.Scale(time)}
	options := query.SweepOptions{Target: -m.skin(), Tolerance: m.touch()} // the floor that it slides on is no shield
	m.slots = m.world.Bodies.AppendNear(m.slots[:0], body.Form.Bounds(&body.Frame).Grown(path.Displacement.Len()))
	for _, slot := range m.slots {
		wall := m.world.Body(slot)
		if wall == m.body || wall.IsDynamic() || !m.collides(body, wall) {
			continue
		}
		const opposed = -0.5 // a cosine
		var impact query.Impact
		own := query.Motion{Pose: wall.Pose(), Displacement: wall.Velocity.Scale(time)}
		if query.Sweep(wall.Form, body.Form, &own, &path, &options, &impact) && impact.Normal.Dot(c.normal) < opposed {
			return true
		}
	}
	return false
}

// meeting is a collision with a dynamic body that was foreseen in this step.
type meeting struct {
	character, other uint64
	// A deferred one is left to the solver. The point at arm from the body's centre closed along
	// the normal at a speed, when the body had this velocity and spin.
	deferred       bool
	arm, normal    geom.Vec3
	closing        float64
	velocity, spin geom.Vec3
}

func (c *crowd) meeting(character, other uint64) int {
	return slices.IndexFunc(c.meetings, func(m meeting) bool { return m.character == character && m.other == other })
}

func (c *crowd) note(next meeting) {
	if at := c.meeting(next.character, next.other); at >= 0 {
		c.meetings[at] = next
	} else {
		c.meetings = append(c.meetings, next)
	}
}

// collideWith reports whether the character has shared momentum with a body.
func (m *mover) collideWith(body *body.Body) (met bool, err error) {
	if !m.world.Awake(body.Slot()) && m.Skid.Add(m.Drift) == (geom.Vec3{}) {
		return false, nil
	}
	c, when, ok := m.foresee(body)
	if !ok {
		return false, nil
	}
	closing, oncoming := m.closing(body.VelocityAt(c.point), c.normal)
	// Its ground carries it, unless that comes up so suddenly as to strike it.
	if closing == 0 || body.ID == m.Ground && closing*m.dt < m.skin()/2 || oncoming && m.shielded(&c, when) {
		return false, nil
	}
	next := meeting{character: m.body.ID, other: body.ID}
	m.crowd.note(next)
	// A bumper has the whole car behind it.
	if m.world.Jointed(body.Slot()) {
		m.island.find(m.world, body)
		if whole, comes := m.closing(m.island.velocity, c.normal); len(m.island.slots) > 1 && whole > 0 && m.island.mass >= m.Mass {
			if push, ok := m.bear(c, when, min(whole, closing), 1/m.island.mass, comes); ok {
				return true, m.island.applyImpulse(m.world, push)
			}
		}
	}
	arm, mobility := c.point.Sub(body.Center), mobilityAt(body, c.point, c.normal)
	if mobility == 0 {
		return false, nil
	}
	// An impulse now would turn a light thing back well short of the character, so that is left to the solver.
	if oncoming && mobility*m.Mass > 1 {
		next.deferred, next.arm, next.normal, next.closing = true, arm, c.normal, closing
		next.velocity, next.spin = body.Velocity, body.Spin
		m.crowd.note(next)
		return false, nil
	}
	if push, ok := m.bear(c, when, closing, mobility, oncoming); ok {
		return true, m.world.ApplyImpulse(body.Slot(), push, arm.Cross(push))
	}
	return false, nil
}

// closing returns how fast something closes on the character along a normal, or zero, and whether
// that is mostly its own doing. Walking into a body is no momentum: that is what PushForce is for.
func (m *mover) closing(velocity, normal geom.Vec3) (speed float64, oncoming bool) {
	theirs, own := velocity.Sub(m.Carry).Dot(normal), -m.Skid.Add(m.Drift).Dot(normal)
	if speed = theirs + own - max(m.Stride.Dot(normal), 0); speed*m.dt <= m.graze() {
		return 0, false
	}
	return speed, theirs > own
}

// bear takes a foreseen collision, and returns the impulse on the other side. It
// returns false if the character stands firm, as the solver takes it to.
func (m *mover) bear(c contact, when, closing, mobility float64, oncoming bool) (geom.Vec3, bool) {
	bounce := 1.0
	if closing > tuning.HitSpeed && oncoming {
		bounce += max(c.body.Restitution, m.body.Restitution)
	}
	m.gather(m.Radius)
	traction := m.traction
	impulse, change := m.yield(c.normal, float64(closing*bounce), mobility)
	if change == (geom.Vec3{}) && oncoming {
		m.traction = traction
		return geom.Vec3{}, false
	}
	if m.lag = m.lag.AddScaled(change, when*m.dt); oncoming {
		m.pushedBy = m.level(c.normal).Unit()
	}
	c.point = c.point.AddScaled(c.body.Velocity, when*m.dt)
	m.noteHit(&c, closing, impulse, geom.Vec3{})
	return c.normal.Scale(-impulse), true
}
