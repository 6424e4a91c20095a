package destruct

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// apply cuts a body, which by has hit unless it is nil. On an error nothing is cut.
func (p *part) apply(r *record, cut Cut, by *body.Body) (Event, error) {
	parent := *p.world.Body(p.slotOf(r))
	event := Event{Parent: p.handle(r.ID), Point: parent.Frame.Apply(cut.point.Sub(r.Origin))}
	d := division{tools: &p.tools, record: r, cut: cut, held: !parent.IsDynamic()}
	hit, err := d.divide()
	var e estate
	if hit && err == nil {
		e.parent, e.origin = &parent, d.Origin
		if e.weigh(&d); by != nil && cut.path > 0 {
			e.by, err = by.ID, p.punchThrough(&d, &e, by)
		}
		err = cmp.Or(err, e.share(&d))
	}
	if err != nil {
		return Event{}, fmt.Errorf("%s cannot be cut: %w", parent.Label(), err)
	}
	if !hit {
		return event, nil
	}
	event.Cut, event.Chips = d.cut, e.chips
	event.Removed = p.makeRoom(&d)
	event.Fragments, err = p.settle(&d, &e)
	return event, err
}

// estate is a parent's mass and motion, shared out among what a cut makes of it.
type estate struct {
	parent *body.Body
	// by is the id of what punches through it, or zero.
	by uint64
	// origin is that of the parent's frame, in the family's.
	origin  geom.Vec3
	density float64
	// center moves at the parent's velocity, and all turns about it at spin.
	center, spin geom.Vec3

	remainder heir
	fragments []heir
	chips     Chips
}

type heir struct {
	name   string
	traits *body.Traits
	at     world.Placement
}

// inWorld places a point of the family's frame.
func (e *estate) inWorld(point geom.Vec3) geom.Vec3 { return e.parent.Frame.Apply(point.Sub(e.origin)) }

func (e *estate) velocityAt(point geom.Vec3) geom.Vec3 {
	return e.parent.Velocity.Add(e.spin.Cross(point.Sub(e.center)))
}

func massAt(f *form.Form, origin geom.Vec3) geom.MassProperties {
	mass := f.Mass
	mass.Center = mass.Center.Add(origin)
	return mass
}

// weigh sets the density and the motion. The parts may not add up to the parent: they
// can overlap, stand in for a curve, or lack a mass or an inertia that was given. So the
// density is scaled to keep its mass, and the spin is what keeps its angular momentum.
func (e *estate) weigh(d *division) {
	// These are moments about the parent's centre, near which the whole's will be.
	parent, about := e.parent, e.parent.Mass.Center.Add(e.origin)
	var volume float64
	var moment geom.Vec3
	var inertia geom.Mat3
	count := func(m geom.MassProperties) {
		volume, moment, inertia = volume+m.Mass, moment.AddScaled(m.Center.Sub(about), m.Mass), inertia.Add(m.InertiaAbout(about))
	}
	if d.remainder != nil {
		count(massAt(d.remainder.form, e.origin))
	}
	for i := range d.fragments {
		count(massAt(d.fragments[i].form, d.fragments[i].origin))
	}
	for _, chip := range d.chips {
		count(chip)
	}
	mass := cmp.Or(parent.GivenMass, parent.Density*cmp.Or(parent.Form.Mass.Mass, volume))
	e.density, e.center, e.spin = mass/volume, parent.Center, parent.Spin
	if !parent.IsDynamic() {
		return
	}
	shift := moment.Scale(1 / volume)
	e.center = e.inWorld(about.Add(shift))
	inertia = inertia.Sub(geom.MassProperties{Mass: volume, Center: shift}.InertiaAbout(geom.Vec3{}))
	if inverse, ok := inertia.Scale(e.density).Inverse(); ok && parent.Locked == 0 {
		momentum := parent.Frame.Unrotate(parent.Momentum).Sub(shift.Cross(parent.Frame.Unrotate(parent.Velocity)).Scale(mass))
		e.spin = parent.Frame.Rotate(inverse.MulVec(momentum))
	}
}

func (e *estate) share(d *division) (err error) {
	parent := e.parent
	d.cullExcess(e.density)

	s := parent.Settings
	s.Density, s.GivenMass = e.density, 0
	if parent.IsDynamic() {
		s.HasCenter, s.HasInertia = false, false
	} else if !s.HasCenter {
		// A kinematic body turns about its centre, which must not wander.
		s.HasCenter, s.GivenCenter = parent.IsKinematic(), parent.Mass.Center
	}
	if d.remainder != nil {
		if e.remainder, err = e.heir(d.remainder.form, e.origin, parent.Name, s, geom.Vec3{}); err != nil {
			return err
		}
	}
	s.Motion, s.HasCenter, s.HasInertia, s.SurfaceVelocity = body.Dynamic, false, false, geom.Vec3{}
	e.fragments = make([]heir, len(d.fragments))
	for i, f := range d.fragments {
		name := ""
		if parent.Name != "" {
			name = parent.Name + "/" + strconv.FormatUint(d.Named+uint64(i), 10)
		}
		if e.fragments[i], err = e.heir(f.form, f.origin, name, s, d.pushOn(&f)); err != nil {
			return err
		}
	}
	for _, chip := range d.chips {
		e.addChip(chip)
	}
	return nil
}

func (e *estate) heir(f *form.Form, origin geom.Vec3, name string, s body.Settings, push geom.Vec3) (heir, error) {
	traits, err := body.NewTraits(f, s)
	if err != nil {
		return heir{}, err
	}
	h := heir{name, traits, world.Placement{
		Pose:     geom.Pose{Position: e.inWorld(origin), Rotation: e.parent.Rotation},
		Velocity: e.velocityAt(e.inWorld(origin.Add(traits.Mass.Center))).Add(e.parent.Frame.Rotate(push)), Spin: e.spin,
	}}
	return h, h.at.Check()
}

func (e *estate) addChip(chip geom.MassProperties) {
	c, frame, center := &e.chips, &e.parent.Frame, e.inWorld(chip.Center)
	mass := float64(chip.Mass * e.density)
	momentum := e.velocityAt(center).Scale(mass)
	own := frame.Rotate(chip.Inertia.MulVec(frame.Unrotate(e.spin)))
	c.Count, c.Volume, c.Mass = c.Count+1, c.Volume+chip.Volume, c.Mass+mass
	c.Momentum, c.AngularMomentum = c.Momentum.Add(momentum), c.AngularMomentum.Add(center.Cross(momentum)).AddScaled(own, e.density)
}

// cullExcess makes chips of the fragments that are too light for the world, and of the
// smallest if this cut alone makes more than the budget.
func (d *division) cullExcess(density float64) {
	room := int(d.family.MaxFragments)
	if d.remainder != nil && d.Born != 0 {
		room--
	}
	least := 2 * limits.MinMass / density
	if len(d.fragments) > room {
		volumes := make([]float64, len(d.fragments))
		for i, f := range d.fragments {
			volumes[i] = f.form.Mass.Volume
		}
		slices.Sort(volumes)
		least = max(least, volumes[len(volumes)-room-1])
	}
	d.fragments = slices.DeleteFunc(d.fragments, func(f fragment) bool {
		culled := f.form.Mass.Volume <= least
		if culled {
			d.chips = append(d.chips, massAt(f.form, f.origin))
		}
		return culled
	})
}

// makeRoom removes the oldest fragments of the family, as far as the budget demands.
func (p *part) makeRoom(d *division) (removed []physics.Body) {
	if len(d.fragments) == 0 {
		return nil
	}
	excess := len(d.fragments) - int(d.family.MaxFragments)
	if d.remainder != nil && d.Born != 0 {
		excess++
	}
	others := slices.DeleteFunc(p.fragmentsOf(d.family), func(r *record) bool { return r.ID == d.ID })
	for excess += len(others); excess > 0; excess-- {
		r := slices.MinFunc(others, func(a, b *record) int { return cmp.Compare(a.Born, b.Born) })
		others = slices.DeleteFunc(others, func(other *record) bool { return other == r })
		removed = append(removed, p.handle(r.ID))
		slot := p.slotOf(r)
		p.world.Remove(slot)
		p.records[slot] = nil
	}
	return removed
}

// settle adds the fragments, and reshapes or removes the parent. All that could go wrong was checked before.
func (p *part) settle(d *division, e *estate) ([]physics.Body, error) {
	w, slot := p.world, p.slotOf(d.record)
	// What the user told the parent to ignore is inherited, but not a passing.
	ignored := slices.DeleteFunc(w.Ignored.By(slot), func(other int32) bool {
		id := w.Body(other).ID
		return d.passes(id) || p.find(id).passes(d.ID)
	})
	bodies := make([]physics.Body, len(d.fragments))
	for i, f := range d.fragments {
		b, err := w.Add(0, e.fragments[i].name, e.fragments[i].traits, e.fragments[i].at, false)
		if err != nil {
			return bodies[:i], err
		}
		p.births++
		b.UserData, bodies[i] = e.parent.UserData, p.handle(b.ID)
		r := &record{history{ID: b.ID, Origin: f.origin, Born: p.births, Mirrored: f.form.Parts != nil}, d.family, f.form, f.parts}
		p.beginPassing(r, d, &f, e.by)
		p.put(r)
		for _, other := range ignored {
			w.Ignore(b.Slot(), other, true)
		}
	}
	p.handOverJoints(d, bodies)
	if d.remainder == nil {
		w.Remove(slot)
		p.records[slot] = nil
		return bodies, nil
	}
	d.remainder.Cuts++
	d.remainder.Named += uint64(len(bodies))
	p.put(d.remainder)
	err := w.SetTraits(slot, e.remainder.traits)
	if err == nil && !d.held {
		err = w.SetVelocities(slot, e.remainder.at.Velocity, e.remainder.at.Spin)
	}
	return bodies, err
}

// handOverJoints gives each joint of the parent to whatever is now nearest to its anchor.
func (p *part) handOverJoints(d *division, bodies []physics.Body) {
	w, slot := p.world, p.slotOf(d.record)
	for _, at := range w.Joints.Of(slot) {
		j := &w.Joints.All[at]
		if j.Kind == joint.Coupling { // it follows the joints that it ties, and may have left already
			continue
		}
		anchor := j.Anchors[slices.Index(j.Bodies[:], slot)].Add(d.Origin)
		var stays []*piece
		if d.remainder != nil {
			stays = d.remainder.parts
		}
		nearest, least := slot, height(stays, anchor)
		for i, f := range d.fragments {
			if h := height(f.parts, anchor); h < least {
				nearest, least = p.world.Bodies.SlotOf(uint64(bodies[i].ID())), h
			}
		}
		if nearest != slot {
			w.HandOverJoint(at, slot, nearest)
		}
	}
}
