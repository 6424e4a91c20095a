package character

import (
	"cmp"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
)

const (
	// maxPaces is the most parts into which a step's walk is cut, to take stairs one at a time.
	maxPaces = 16
	// grip, in m/s², is the most that a dynamic body can drag a character, so that
	// one that shoots out from underfoot does not throw it.
	grip = 20
	// A body is given at first only so much weight, in m/s², for its own mass: far more would fire a loose
	// thing away. For each step that it stays firm it is given so much more, up to a most.
	firstWeight, addedWeight, mostWeight = 200, 10, 10000
)

// takeUpWalk brings the stride as near to the wanted one as its acceleration allows.
func (m *mover) takeUpWalk() {
	rate := m.AirAcceleration
	if m.Ground != 0 {
		rate = m.Acceleration
	}
	if wanted := m.level(m.Walk); rate == 0 {
		m.Stride = wanted
	} else {
		m.Stride = toward(m.level(m.Stride), wanted, rate*m.dt)
	}
}

// board gives a new character the velocity of the platform that it was put on.
func (m *mover) board() {
	m.Fresh = false
	m.gather(m.Radius)
	if ground, ok := m.footing(m.feet, m.feet); ok && ground.class == moving {
		m.Drift = ground.body.VelocityAt(m.feet)
	}
}

// advance makes the character's own move.
func (m *mover) advance() error {
	gravity := m.gravity()
	move := m.Stride.AddScaled(m.pushedBy, -min(m.Stride.Dot(m.pushedBy), 0)).Add(m.Skid).Scale(m.dt)
	if m.Ground != 0 {
		move, m.lag = move.Sub(m.level(m.lag)), geom.Vec3{}
	}
	flight := float64((m.Drift.Len() + m.Carry.Len() + float64(gravity.Len()*m.dt)) * m.dt)
	reach := float64(move.Len()*(1+m.steepest)) + flight + m.StepHeight + m.Radius
	if m.gather(reach); m.separate(anything) {
		m.gather(reach)
	}
	err := m.changeStance()
	m.blocked = geom.Vec3{}

	stoodOn := m.Ground
	var ground contact
	grounded := m.Ground != 0 && gravity.Dot(m.up) <= 0
	paces := max(1, int(math.Ceil(min(2*move.Len()/m.Radius, maxPaces))))
	pace := move.Scale(1 / float64(paces))
	for ; grounded && paces > 0; paces-- {
		ground, grounded = m.walk(pace)
	}
	if !grounded {
		// The skid becomes flight, which lasts the whole step.
		rest := pace.Scale(float64(paces)).AddScaled(m.Skid, -m.dt)
		m.leaveGround()
		ground, grounded = m.fly(rest, gravity)
	}
	m.Blocked = m.blocked
	var spin geom.Vec3
	if grounded {
		m.Ground, m.GroundOffset, m.GroundNormal = ground.body.ID, ground.point.Sub(m.feet), ground.normal
		m.anchor, spin = ground.body.Frame.ApplyInverse(m.feet), m.up.Scale(ground.body.Spin.Dot(m.up))
		if m.Ground != stoodOn {
			m.Borne = 0
		}
		m.weighOn(&ground, gravity, m.Stride.Add(m.Skid) != geom.Vec3{} || m.Ground != stoodOn)
	}
	m.push()

	travel := m.feet.Sub(m.body.Frame.Position)
	m.strayed = max(m.strayed, travel.Len())
	velocity := toward(geom.Vec3{}, travel.Scale(1/m.dt).Add(m.Carry), limits.MaxSpeed/2)
	if grounded && m.Stride.Add(m.Skid) == (geom.Vec3{}) && ground.body.Idle() > 0 && ground.body.IsDynamic() {
		velocity, spin = geom.Vec3{}, geom.Vec3{} // a body that moves at all would keep the ground awake
	}
	return cmp.Or(err, m.world.SetVelocities(m.body.Slot(), velocity, spin))
}

// toward returns the point nearest to a target that is within a distance of from.
func toward(from, target geom.Vec3, distance float64) geom.Vec3 {
	if whole := from.Dist(target); whole > distance {
		return from.Lerp(target, distance/whole)
	}
	return target
}

// conveyed returns the velocity of a conveyor's surface.
func (m *mover) conveyed(ground *body.Body, normal geom.Vec3) geom.Vec3 {
	velocity := ground.Frame.Rotate(ground.SurfaceVelocity)
	return velocity.AddScaled(normal, -velocity.Dot(normal))
}

// changeStance crouches, or stands up if there is room.
func (m *mover) changeStance() error {
	if m.WantsCrouch == m.Crouching {
		return nil
	}
	if m.Crouching {
		for _, c := range m.contactsAt(m.capsules[standing], m.feet, 0, anything) {
			// What is beside the crouching capsule is no reason to stay down.
			if c.gap < -m.touch() && c.point.Sub(m.feet).Dot(m.up) > m.CrouchHeight-m.Radius && (c.normal.Dot(m.up) < -1e-3 || c.gap < -3*m.skin()) {
				return nil
			}
		}
	}
	m.Crouching = m.WantsCrouch
	return m.takeStance(m.world, m.body)
}

// takeStance gives the character's body the shape of its stance.
func (r *record) takeStance(w *world.World, own *body.Body) error {
	traits, f := r.spare, r.bodyForms[r.stance()]
	if traits == nil || traits.Form != f || traits.Settings != own.Settings {
		var err error
		if traits, err = body.NewTraits(f, own.Settings); err != nil {
			return err
		}
	}
	r.spare = own.Traits
	return w.SetTraits(own.Slot(), traits)
}

// weighOn presses on the ground. Standing still lets it sleep.
func (m *mover) weighOn(ground *contact, gravity geom.Vec3, stirs bool) {
	body := ground.body
	if !body.IsDynamic() || m.Mass == 0 {
		return
	}
	whole, first := gravity.Scale(m.Mass), float64(firstWeight*body.Mass.Mass)
	borne := min(m.Borne+float64(addedWeight*body.Mass.Mass), max(min(whole.Len(), mostWeight*body.Mass.Mass)-first, 0))
	if stirs || borne > m.Borne {
		m.world.Islands.Rouse(body.Slot())
	}
	m.Borne = borne
	weight := toward(geom.Vec3{}, whole, first+borne)
	m.world.AddForce(body.Slot(), weight, ground.point.Sub(body.Center).Cross(weight))
}

// push presses on the dynamic bodies in the character's way, just hard enough to
// bring them to its own speed.
func (m *mover) push() {
	near := false
	for i := range m.obstacles {
		near = near || m.obstacles[i].body.IsDynamic()
	}
	if !near || m.Stride == (geom.Vec3{}) {
		return
	}
	left, last := m.PushForce, (*body.Body)(nil)
	for _, c := range m.contactsAt(m.capsule(), m.feet, m.skin(), still|moving) {
		way := m.level(c.normal).Unit().Neg()
		if !c.body.IsDynamic() || c.body == last || c.body.ID == m.Ground || m.walkable(c.normal) || way.Dot(m.Stride) <= 0 {
			continue
		}
		point := m.centered(&c)
		lever, ease := point.Sub(c.body.Center).Cross(way), mobilityAt(c.body, point, way)
		lag := m.velocity().Sub(c.body.VelocityAt(point)).Dot(way)
		// An impact's friction does not last, so no more than the body's weight is made up for.
		drag := min(max(-m.world.Contacts.FrictionOn(c.body.Slot()).Dot(way), 0), c.body.Mass.Mass*m.world.Gravity.Len())
		if force := min(lag/(ease*m.dt)+drag, left); force > 0 {
			m.world.Islands.Rouse(c.body.Slot())
			m.world.AddForce(c.body.Slot(), way.Scale(force), lever.Scale(force))
			left, last = left-force, c.body
		}
	}
}

// follow carries the character with its ground, takes it out of what has
// moved into it, and lets it give way to what pressed on it.
func (m *mover) follow() (err error) {
	var carried geom.Vec3
	if ground, ok := m.world.Bodies.ByID(m.Ground); ok {
		velocity := m.conveyed(ground, m.GroundNormal)
		if !ground.IsStatic() {
			if moved := ground.Frame.Apply(m.anchor).Sub(m.feet); moved.Len() > m.rounding() {
				velocity = velocity.AddScaled(moved, 1/m.dt)
			}
		}
		if ground.IsDynamic() {
			velocity, err = m.ride(ground, velocity)
		}
		m.Carry, carried = velocity, velocity.Scale(m.dt)
	}
	m.gather(carried.Len() + m.Radius)
	from := m.feet
	m.feet = m.slide(m.feet, carried, still)
	for i := range m.obstacles {
		if m.obstacles[i].class == moving {
			m.separate(still | moving)
			break
		}
	}
	if sinking := m.Carry.Dot(m.up); sinking < 0 { // other things may have borne it while its ground gave way
		if borne := m.feet.Sub(from).Sub(carried).Dot(m.up); borne > m.touch() {
			m.Carry = m.Carry.AddScaled(m.up, min(borne/m.dt, -sinking))
		}
	}
	if m.stopAtStuckBodies(); m.Mass > 0 {
		err = cmp.Or(err, m.giveWay())
	}
	if b := m.body; m.feet.Dist(b.Frame.Position) > m.rounding() {
		m.world.Correct(b.Slot(), m.feet.Add(b.Frame.Rotate(b.Mass.Center)), b.Rotation, b.Velocity, b.Spin)
	}
	return err
}

// ride returns the velocity at which a dynamic ground carries the character. A loose one pays
// for that with its own momentum, so what the character kicks along does not carry it ever faster.
func (m *mover) ride(ground *body.Body, velocity geom.Vec3) (geom.Vec3, error) {
	slip := velocity.Sub(m.Carry)
	if slip.Len() > grip*m.dt { // it is giving way
		m.Borne /= 2
	}
	lift := m.up.Scale(max(slip.Dot(m.up), 0))
	if m.Mass == 0 || m.world.Jointed(ground.Slot()) || slip.Len()*m.dt <= m.touch() {
		return toward(m.Carry.Add(lift), velocity, grip*m.dt), nil
	}
	share := ground.Mass.Mass / (ground.Mass.Mass + m.Mass)
	wanted := velocity.AddScaled(m.level(slip).Add(lift), share-1)
	next := toward(m.Carry.AddScaled(lift, share), wanted, grip*m.dt)
	return next, m.world.ApplyImpulse(ground.Slot(), m.level(next.Sub(m.Carry)).Scale(-m.Mass), geom.Vec3{})
}

// rounding returns the distance that rounding alone can put between two ways to a position.
func (m *mover) rounding() float64 { return 1e-14 * (m.Height + m.feet.Len()) }
