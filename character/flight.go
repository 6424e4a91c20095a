package character

import (
	"github.com/scree3d/scree/geom"
)

// fly moves the character through the air, and returns the ground if it lands. Obstacles
// move on meanwhile, so a jump is the same in a lift as on the ground.
func (m *mover) fly(move, gravity geom.Vec3) (contact, bool) {
	m.feet, _ = m.stepAcross(m.feet, move)
	m.meetWalls(m.walls)
	for i := range m.obstacles {
		o := &m.obstacles[i]
		// A light, loose body is no guide to where it will be, as the character may turn it back.
		if b := o.body; o.class == moving && (!b.IsDynamic() || b.Mass.Mass >= m.Mass || m.world.Jointed(b.Slot())) {
			o.travel = b.VelocityAt(m.feet).Scale(m.dt)
		}
	}
	landed := m.coast(gravity)

	ground, ok := m.footing(m.feet, m.feet)
	if !ok {
		return ground, false
	}
	velocity := ground.body.VelocityAt(m.feet).Add(m.conveyed(ground.body, ground.normal))
	if m.Drift.Sub(velocity).Dot(ground.normal) > 1e-6*m.Drift.Len() {
		return ground, false
	}
	if !landed { // it came within touch of the ground as the step ended
		m.stopAt(&ground, m.Drift)
	}
	if ground.body.IsDynamic() && (!m.Knocked || ground.body.Mass.Mass < m.Mass) {
		rise := velocity.Dot(m.up)
		if ground.body.Mass.Mass < m.Mass { // the spin of a light thing lifts nobody
			rise = min(rise, max(ground.body.Velocity.Dot(m.up), 0))
		}
		velocity = m.level(m.Drift).AddScaled(m.up, rise)
	}
	if slip := m.level(m.Drift.Sub(velocity)); m.Knocked {
		m.Skid = slip
	} else {
		m.Stride = m.Stride.Add(slip)
	}
	m.Carry, m.Drift, m.Knocked = velocity, geom.Vec3{}, false

	// The ground has yet to make its move, and will carry the character through it.
	back := ground.frame.Position.Sub(ground.body.Frame.Position)
	if ground.class != person {
		m.feet, ground.point = m.feet.Sub(back), ground.point.Sub(back)
	}
	return ground, true
}

// coast follows the step's piece of a parabola, along whatever it meets, until ground that can be
// walked ends it. It leaves the obstacles where the step will.
func (m *mover) coast(gravity geom.Vec3) (landed bool) {
	move := m.Drift.AddScaled(gravity, m.dt/2).Scale(m.dt).Sub(m.lag)
	m.Drift = toward(geom.Vec3{}, m.Drift.AddScaled(gravity, m.dt), maxFallSpeed)
	m.normals = m.normals[:0]
	left, path := 1.0, move
	pass := func(share float64) {
		m.feet, path, left = m.feet.AddScaled(path, share), path.Scale(1-share), float64(left*(1-share))
		for i := range m.obstacles {
			o := &m.obstacles[i]
			o.frame.Position, o.travel = o.frame.Position.AddScaled(o.travel, share), o.travel.Scale(1-share)
		}
	}
	for range maxTurns {
		share, c, stopped := m.sweepTo(m.capsule(), m.feet, path, anything)
		if pass(share); !stopped {
			return false
		}
		m.normals = append(m.normals, c.normal)
		m.stopAt(&c, m.Drift.AddScaled(gravity, -left*m.dt))
		if m.walkable(c.normal) {
			path = c.travel
			pass(1)
			return true
		}
		if !c.body.IsDynamic() || m.Mass == 0 {
			velocity := c.body.VelocityAt(c.point)
			m.Drift = nearestAllowed(m.Drift.Sub(velocity), m.normals).Add(velocity)
		}
		path = nearestAllowed(move.Scale(left).Sub(c.travel), m.normals).Add(c.travel)
	}
	path = geom.Vec3{}
	pass(1)
	return false
}

// stopAt reports that the character's flight met a surface at a velocity. With a dynamic body it has done so already.
func (m *mover) stopAt(c *contact, velocity geom.Vec3) {
	if c.body.IsDynamic() && m.Mass > 0 {
		return
	}
	speed := c.body.VelocityAt(c.point).Sub(velocity).Dot(c.normal)
	m.noteHit(c, speed, float64(speed*m.Mass), c.normal.Scale(-speed))
}
