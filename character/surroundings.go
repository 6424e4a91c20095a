package character

import (
	"math"

	touch "github.com/scree3d/scree/internal/motion/contact"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/world"
)

// mover is one character during a phase of a step, with memory that all share.
type mover struct {
	*record
	crowd *crowd
	world *world.World
	body  *body.Body
	up    geom.Vec3
	dt    float64
	// strayed is the farthest that a character has gone from its body in this step.
	strayed float64
	// blocked is what will be Blocked once the move is over.
	blocked geom.Vec3

	slots     []int32
	obstacles []obstacle
	narrow    narrow.Workspace
	patches   []narrow.Patch
	contacts  []contact
	normals   []geom.Vec3
	walls     []contact // that the last level move met
	passed    []contact // the same, of a move that is being compared with another

	ball    form.Form // see partThatLands
	met     obstacle
	coming  []int32
	island  island
	loads   []touch.Point
	presses []press
}

func (m *mover) take(c *crowd, r *record, body *body.Body, dt float64) {
	m.record, m.crowd, m.world, m.body, m.dt = r, c, c.world, body, dt
	m.up = body.Frame.Rotate(geom.Vec3{Y: 1})
}

// obstacle is a body near the character.
type obstacle struct {
	body  *body.Body
	form  *form.Form
	frame form.Frame
	class class
	// travel is how far it has yet to go in the step. It is set only while the character flies.
	travel geom.Vec3
}

// class is a kind of obstacle, or a set of kinds.
type class uint8

const (
	still class = 1 << iota
	moving
	person
	anything = still | moving | person
)

// gather lists the obstacles within reach of the standing capsule.
func (m *mover) gather(reach float64) {
	frame := m.frameAt(m.feet)
	box := m.capsules[standing].Bounds(&frame).Grown(reach + float64(2*m.skin()))
	m.slots = m.world.Bodies.AppendNear(m.slots[:0], box.Grown(m.strayed))
	m.obstacles = m.obstacles[:0]
	for _, slot := range m.slots {
		body := m.world.Body(slot)
		if body == m.body || !m.collides(m.body, body) {
			continue
		}
		o := obstacle{body: body, form: body.Form, frame: body.Frame, class: still}
		if m.world.Awake(slot) {
			o.class = moving
		}
		if body.IsKinematic() {
			if other := m.crowd.find(body.ID); other != nil {
				o.form, o.frame.Position, o.class = other.capsules[other.stance()], other.feet, person
			}
		}
		bounds := o.form.Bounds(&o.frame)
		if o.class == moving && m.Ground == 0 {
			bounds = bounds.Grown(float64(body.VelocityAt(m.feet).Len() * m.dt))
		}
		if bounds.Overlaps(box) {
			m.obstacles = append(m.obstacles, o)
		}
	}
}

func (m *mover) collides(own, other *body.Body) bool {
	return !other.Sensor && !other.LevelOnly && other.Layers&own.Mask != 0 && other.Mask&own.Layers != 0 && !m.world.Ignored.Has(other.Slot(), own.Slot())
}

func (m *mover) gravity() geom.Vec3 { return m.world.Gravity.Scale(m.GravityScale) }

func (m *mover) frameAt(feet geom.Vec3) form.Frame {
	return form.Frame{Rotation: m.body.Frame.Rotation, Position: feet}
}

func (m *mover) capsule() *form.Form { return m.capsules[m.stance()] }

// level returns the part of v that is square to up.
func (m *mover) level(v geom.Vec3) geom.Vec3 { return v.AddScaled(m.up, -v.Dot(m.up)) }

func (m *mover) walkable(normal geom.Vec3) bool { return normal.Dot(m.up) >= m.leastRise }

// sweep returns the share of a move that a form can make, and if that is stopped,
// the normal out of the obstacle.
func (m *mover) sweep(f *form.Form, from, move geom.Vec3, among class) (share float64, normal geom.Vec3, stopped bool) {
	share, c, stopped := m.sweepTo(f, from, move, among)
	return share, c.normal, stopped
}

// sweepTo is sweep with the whole of the contact.
func (m *mover) sweepTo(f *form.Form, from, move geom.Vec3, among class) (share float64, c contact, stopped bool) {
	own := query.Motion{Pose: geom.Pose{Position: from, Rotation: m.body.Rotation}, Displacement: move}
	options := query.SweepOptions{Tolerance: m.graze()}
	share = 1
	for i := range m.obstacles {
		o := &m.obstacles[i]
		theirs := query.Motion{Pose: geom.Pose{Position: o.frame.Position, Rotation: o.body.Rotation}, Displacement: o.travel}
		var impact query.Impact
		if o.class&among != 0 && query.Sweep(m.partThatLands(f, o), o.form, &own, &theirs, &options, &impact) &&
			m.isStopped(o, impact.Normal.Neg(), impact.Distance) && (!stopped || impact.Time < share) {
			share, c, stopped = impact.Time, contact{obstacle: o, point: impact.PointB, normal: impact.Normal.Neg(), part: impact.PartB}, true
		}
	}
	return share, c, stopped
}

// contact is where the capsule is near an obstacle. The point is on the obstacle,
// and the normal points out of it.
type contact struct {
	*obstacle
	point, normal geom.Vec3
	gap           float64
	part          int32
}

// contactsAt returns the contacts of a capsule that are within a margin. They
// last until the next call.
func (m *mover) contactsAt(capsule *form.Form, feet geom.Vec3, margin float64, among class) []contact {
	frame := m.frameAt(feet)
	m.contacts = m.contacts[:0]
	for i := range m.obstacles {
		o := &m.obstacles[i]
		if o.class&among == 0 {
			continue
		}
		relative := o.frame.RelativeTo(&frame)
		m.patches = m.narrow.AppendPatches(m.patches[:0], capsule, o.form, &relative, margin, nil)
		for k := range m.patches {
			patch := &m.patches[k]
			nearest := patch.Points[0]
			for _, p := range patch.Points[1:patch.Count] {
				if p.Separation < nearest.Separation {
					nearest = p
				}
			}
			point := frame.Apply(nearest.Position.AddScaled(patch.Normal, nearest.Separation))
			if normal := frame.Rotate(patch.Normal).Neg(); m.isStopped(o, normal, nearest.Separation) {
				m.contacts = append(m.contacts, contact{o, point, normal, nearest.Separation, patch.PartB})
			}
		}
	}
	return m.contacts
}

// nearestAllowed returns the vector nearest to v that goes against none of some unit normals.
func nearestAllowed(v geom.Vec3, normals []geom.Vec3) geom.Vec3 {
	var best geom.Vec3
	slack := -1e-9 * v.Len()
	// Each candidate is a projection of v, so the longest is the nearest.
	try := func(candidate geom.Vec3) {
		for _, normal := range normals {
			if candidate.Dot(normal) < slack {
				return
			}
		}
		if candidate.LenSq() > best.LenSq() {
			best = candidate
		}
	}
	try(v)
	for i, normal := range normals {
		try(v.AddScaled(normal, -math.Min(v.Dot(normal), 0)))
		for _, other := range normals[:i] {
			if crease := normal.Cross(other); crease.LenSq() > 1e-12 {
				try(crease.Scale(v.Dot(crease) / crease.LenSq()))
			}
		}
	}
	return best
}
