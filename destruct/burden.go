package destruct

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/statics"
)

// impactTime is how long a hit is taken to last, so that its force does not grow as steps get shorter.
const impactTime = 1.0 / 60

// loader puts the forces on one member onto its cells.
type loader struct {
	*part
	structure *structure
	member    *member
	body      *body.Body
	// view leads from the world to the member's frame.
	view form.Frame
}

// load sets a structure's loads from the world as the last step left it.
func (p *part) load(s *structure) {
	clear(s.Loads)
	for _, m := range s.members {
		b := p.world.Body(m.slot)
		density := b.Density
		if b.GivenMass > 0 {
			density = b.GivenMass / cmp.Or(b.Form.Mass.Mass, m.family.Volume, 1)
		}
		weight, spin := p.world.Gravity.Scale(b.GravityScale*density), geom.Vec3{}
		if !b.IsStatic() {
			weight, spin = b.Frame.Unrotate(weight), b.Frame.Unrotate(b.Spin)
		}
		for i := m.firstCell; i < m.endCell; i++ {
			c, force := &s.Cells[i], weight
			if spin != (geom.Vec3{}) {
				arm := c.At.Add(s.Origin).Sub(b.Mass.Center.Add(m.record.Origin))
				force = force.AddScaled(spin.Cross(spin.Cross(arm)), -density)
			}
			s.Loads[i] = statics.ForceAt(force.Scale(c.Weight), c.At)
		}
		if p.world.Contacts.Edges.Degree(m.slot)+p.world.Joints.Edges.Degree(m.slot) > 0 {
			l := p.loaderOf(m)
			l.addContacts()
			l.addJoints()
		}
	}
	for _, burden := range p.burdens {
		if m := p.cached(p.world.Bodies.SlotOf(burden.On)); m != nil && m.structure == s {
			l := p.loaderOf(m)
			l.addForce(burden.Point, burden.Force, geom.Vec3{}, false)
		}
	}
	if s.Free {
		s.Balance()
	}
}

func (p *part) loaderOf(m *member) loader {
	l := loader{p, m.structure, m, p.world.Body(m.slot), form.IdentityFrame()}
	if !l.body.IsStatic() {
		frame := familyFrame(m.record, l.body)
		l.view = frame.Inverse()
	}
	return l
}

// nearest returns the cell that a point of the member's frame is nearest to, or 0 if it is not by any and must be. A force
// from before a cut may be on what has gone.
func (l *loader) nearest(point geom.Vec3, anywhere bool) (nearest int32) {
	least, local := math.Inf(1), l.member.frame.ApplyInverse(point)
	for _, b := range l.member.blocks {
		if b.box().ClosestPoint(point).Dist(point) > max(least, 0) {
			continue
		}
		at := int32(0)
		for f := &b.forks[0]; f.outer != 0; f = &b.forks[at] {
			if at++; f.plane.Normal.Dot(local) > f.plane.Offset {
				at = f.outer
			}
		}
		c := &b.cells[b.forks[at].first]
		if height := c.height(point); height < least && (anywhere || height < 0 || height*height < c.gyration) {
			nearest, least = b.first+b.forks[at].first, height
		}
	}
	return nearest
}

// screw returns a force at a point of the world, with a torque, as a load on the structure.
func (l *loader) screw(point, force, torque geom.Vec3) statics.Screw {
	load := statics.ForceAt(l.view.Rotate(force), l.view.Apply(point).Sub(l.structure.Origin))
	load.Angular = load.Angular.Add(l.view.Rotate(torque))
	return load
}

func (l *loader) addForce(point, force, torque geom.Vec3, anywhere bool) {
	if cell := l.nearest(l.view.Apply(point), anywhere); cell != 0 {
		load := l.screw(point, force, torque)
		l.structure.Loads[cell].Add(&load)
	}
}

func (l *loader) addJoints() {
	joints, slots := &l.world.Joints, l.scratch.slots[:0]
	for e := range joints.Edges.Of(l.member.slot) {
		slots = append(slots, e.Slot())
	}
	slices.Sort(slots)
	l.scratch.slots = slots
	for _, slot := range slots {
		switch j := &joints.All[slot]; {
		case j.Kind == joint.Coupling:
		case j.Bodies[1] == l.member.slot:
			l.addForce(joints.Frame(j, 1).Position, j.Force, j.Torque, true)
		case j.Kind == joint.Pulley: // its rope pulls each end to its own wheel
			own := joints.Frame(j, 0).Position
			l.addForce(own, j.Mechanism.Wheels[0].Sub(own).Unit().Scale(j.Force.Len()), geom.Vec3{}, true)
		default:
			own, other := joints.Frame(j, 0).Position, joints.Frame(j, 1).Position
			l.addForce(own, j.Force.Neg(), j.Torque.Add(other.Sub(own).Cross(j.Force)).Neg(), true)
		}
	}
}

func (l *loader) addContacts() {
	contacts, pairs := &l.world.Contacts, l.scratch.slots[:0]
	for e := range contacts.Edges.Of(l.member.slot) {
		if !contacts.Sensors.Has(e.Slot()) {
			pairs = append(pairs, e.Slot())
		}
	}
	slices.Sort(pairs)
	l.scratch.slots = pairs
	for _, pair := range pairs {
		l.addPair(pair)
	}
}

// addPair scales the forces of a pair's manifolds, which are those of the last substep, to their mean through the step.
func (l *loader) addPair(pair int32) {
	contacts := &l.world.Contacts
	a, b := l.world.Body(contacts.Heads[pair].A), l.world.Body(contacts.Heads[pair].B)
	manifolds, sum := l.scratch.manifolds[:0], 0.0
	for at := range contacts.ManifoldsOf(pair) {
		forces := &contacts.Manifolds[at].Forces
		manifolds, sum = append(manifolds, at), sum+float64(forces[0]+forces[1]+forces[2]+forces[3])
	}
	l.scratch.manifolds = manifolds
	mean, sign, other := sum, 1.0, a
	if !l.world.Bodies.Nodes[contacts.Heads[pair].B].Batched {
		mean = float64(contacts.Pairs[pair].Load)
	}
	if a == l.body {
		sign, other = -1, b
	}
	switch e := l.meetings[[2]uint64{a.ID, b.ID}]; {
	case e == nil:
	case e.Kind != event.Hit: // a gentle landing counts from its next step, and a hit that broke something is spent
		return
	default:
		if mean = e.Impulse / max(l.world.LastTimestep(), impactTime); sum == 0 {
			l.addForce(e.Point, e.Normal.Scale(sign*mean), geom.Vec3{}, false)
		}
	}
	for sum > 0 && mean > 0 && len(manifolds) > 0 {
		normal := body.Double(contacts.Manifolds[manifolds[0]].Normal)
		patch := pressure{box: geom.EmptyBox(), points: l.scratch.points[:0]}
		rest := manifolds[:0]
		for _, at := range manifolds {
			if body.Double(contacts.Manifolds[at].Normal).Dot(normal) < 0.99 {
				rest = append(rest, at)
			} else {
				l.addManifold(&patch, at, b.Center, sign*mean/sum)
			}
		}
		if manifolds, l.scratch.points = rest, patch.points; patch.load != (statics.Screw{}) {
			l.press(&patch, l.view.Rotate(normal), other)
		}
	}
}

// pressure is the contacts of one pair that face one way, in the member's frame.
type pressure struct {
	load   statics.Screw
	points []geom.Vec3
	box    geom.Box
	// depth is how far from the surfaces the points may be.
	depth float64
}

func (l *loader) addManifold(patch *pressure, at int32, center geom.Vec3, scale float64) {
	m := &l.world.Contacts.Manifolds[at]
	normal, sum := body.Double(m.Normal), float64(m.Forces[0]+m.Forces[1]+m.Forces[2]+m.Forces[3])
	for k := range m.Count() {
		if m.Forces[k] == 0 && m.Gaps[k] > m.Slack() {
			continue
		}
		point := center.Add(body.Double(m.Arms[k].To))
		local := l.view.Apply(point)
		patch.points, patch.box = append(patch.points, local), patch.box.Include(local)
		patch.depth = max(patch.depth, math.Abs(float64(m.Gaps[k]))+float64(4*m.Slack()))
		if force := float64(m.Forces[k]); force > 0 {
			share := force / sum * scale
			load := l.screw(point, normal.Scale(force*scale).AddScaled(body.Double(m.Grip), share), normal.Scale(float64(m.Twist)*share))
			patch.load.Add(&load)
		}
	}
}

// press spreads a pressure over the cells that it lies on. The solver has it at the corners, and a slab that stood on those would break.
func (l *loader) press(patch *pressure, normal geom.Vec3, other *body.Body) {
	s, sites := l.structure, l.scratch.sites[:0]
	add := func(number int32, point geom.Vec3, share float64) {
		c := &s.Cells[number]
		sites = append(sites, statics.Site{Cell: number, At: point.Sub(s.Origin), Weight: c.Weight * share, Gyration: c.Gyration / 100})
	}
	for _, point := range patch.points {
		if number := l.nearest(point, false); number != 0 {
			add(number, point, 0.25)
		}
	}
	if corners := len(sites); slices.ContainsFunc(sites, func(site statics.Site) bool { return site.Cell != sites[0].Cell }) {
		plane, near := geom.PlaneThrough(patch.points[0], normal), patch.box.Grown(patch.depth)
		for _, b := range l.member.blocks {
			for i := 0; i < len(b.cells) && b.box().Overlaps(near); i++ {
				c := &b.cells[i]
				if !c.box.Overlaps(near) {
					continue
				}
				point := patch.box.ClosestPoint(plane.Project(c.center))
				if c.height(point) > patch.depth {
					continue
				}
				if _, touches := other.DistanceTo(l.view.ApplyInverse(point), 2*patch.depth); touches {
					add(b.first+int32(i), point, 1)
				}
			}
		}
		for i := range sites[:corners] {
			if slices.ContainsFunc(sites[corners:], func(site statics.Site) bool { return site.Cell == sites[i].Cell }) {
				sites[i].Weight /= 1000
			}
		}
	}
	if l.scratch.sites = sites; len(sites) > 0 {
		s.Spread(patch.load, sites)
	}
}
