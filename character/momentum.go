package character

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/world"
)

// To the solver a character's body is immovable. Its mass comes in twice, by one rule:
// before the step for the collisions that can be foreseen, so that the solver meets bodies
// that no longer close, and after the step for whatever the solver still had to stop.

// mobilityAt returns the speed along a direction that a unit impulse that way gives a point of a body.
func mobilityAt(body *body.Body, point, direction geom.Vec3) float64 {
	lever := point.Sub(body.Center).Cross(direction)
	return direction.Mul(body.InverseMasses()).Dot(direction) + body.InverseInertia().MulVec(lever).Dot(lever)
}

// centered moves a contact with an upright face, which is a whole line, to the height at which it does not tip the body.
func (m *mover) centered(c *contact) geom.Vec3 {
	const uprightFace = 0.05 // a sine
	if math.Abs(c.normal.Dot(m.up)) >= uprightFace {
		return c.point
	}
	corners := &m.capsule().Corners
	height := min(max(c.body.Center.Sub(m.feet).Dot(m.up), corners[0].Y), corners[1].Y)
	return c.point.AddScaled(m.up, height-c.point.Sub(m.feet).Dot(m.up))
}

// knock adds to the character's momentum. It leaves the ground if it rises faster than leastLift.
func (s *state) knock(change, up geom.Vec3, leastLift float64) {
	lift := change.Dot(up)
	if s.Ground != 0 && lift <= leastLift {
		s.Skid = s.Skid.Add(change.AddScaled(up, -lift))
		return
	}
	s.leaveGround()
	s.Drift = s.Drift.Add(change)
	s.Knocked = s.Knocked || s.Drift.Dot(change.AddScaled(up, -lift)) > 0
}

// footFriction returns the coefficient of friction with the ground, which is zero in the air.
func (m *mover) footFriction() float64 {
	if ground, ok := m.world.Bodies.ByID(m.Ground); ok {
		return body.FrictionBetween(ground, m.body)
	}
	return 0
}

// brake slows a skid, and leaves in traction what the feet can resist besides in this step.
func (m *mover) brake() {
	m.traction = 0
	if m.Ground == 0 {
		return
	}
	most := float64(m.footFriction() * math.Abs(m.gravity().Dot(m.up)))
	if m.Walk != (geom.Vec3{}) && m.Mass > 0 { // it can walk on ice, so it can stop there too
		most = max(most, m.PushForce/m.Mass)
	}
	m.traction = max(float64(most*m.dt)-m.Skid.Len(), 0)
	m.Skid = toward(m.level(m.Skid), geom.Vec3{}, most*m.dt)
}

// give returns the part of a unit push that the ground and the walls behind the character do not bear.
func (m *mover) give(push geom.Vec3) geom.Vec3 {
	if down := -push.Dot(m.up); m.Ground != 0 && down > 0 {
		push = toward(m.level(push), geom.Vec3{}, down*m.footFriction())
	}
	m.normals = m.normals[:0]
	for _, c := range m.contactsAt(m.capsule(), m.feet, m.touch(), anything) {
		switch {
		case c.body.IsDynamic():
		case m.Ground == 0:
			m.normals = append(m.normals, c.normal)
		case !m.walkable(c.normal):
			m.normals = append(m.normals, m.level(c.normal).Unit())
		}
	}
	return nearestAllowed(push, m.normals)
}

// yield takes the character's side of a collision. It returns the impulse along the normal that ends a
// speed of closing with something of the given mobility, and the velocity that the character got from it.
func (m *mover) yield(normal geom.Vec3, closing, mobility float64) (impulse float64, change geom.Vec3) {
	give := m.give(normal)
	share, way := give.Len(), give.Unit()
	traction := m.traction
	if m.Ground == 0 {
		traction = 0
	}
	if held := float64(closing / mobility * share / m.Mass); held <= traction {
		m.traction -= held
		return closing / mobility, geom.Vec3{}
	}
	along := way.Dot(normal)
	impulse = (closing + float64(traction*along)) / (mobility + share*along/m.Mass)
	change, m.traction = way.Scale(impulse*share/m.Mass-traction), 0
	m.knock(change, m.up, float64(m.gravity().Len()*m.dt))
	return impulse, change
}

// island is the dynamic bodies that contacts and joints hold together, taken as one that does not turn.
type island struct {
	slots    []int32
	mass     float64
	velocity geom.Vec3
	seen     map[int32]bool
}

func (i *island) find(w *world.World, body *body.Body) {
	clear(i.seen)
	i.slots, i.mass, i.velocity = w.AppendIsland(i.slots[:0], body.Slot(), i.seen), 0, geom.Vec3{}
	slices.Sort(i.slots)
	for _, slot := range i.slots {
		b := w.Body(slot)
		i.mass, i.velocity = i.mass+b.Mass.Mass, i.velocity.AddScaled(b.Velocity, b.Mass.Mass)
	}
	i.velocity = i.velocity.Scale(1 / i.mass)
}

func (i *island) applyImpulse(w *world.World, impulse geom.Vec3) (err error) {
	for _, slot := range i.slots {
		err = cmp.Or(err, w.ApplyImpulse(slot, impulse.Scale(w.Body(slot).Mass.Mass/i.mass), geom.Vec3{}))
	}
	return err
}
