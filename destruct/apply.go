package destruct

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// apply makes a cut, and reports it. The blow is nil unless a hit in this world made it. On an error nothing is cut.
func (p *part) apply(r *record, cut Cut, blow *blow) (Event, error) {
	parent := *p.world.Body(p.slotOf(r))
	event := Event{Cause: cut.cause, Parent: p.handle(r.ID), Shape: (*shape.Shape)(form.Seal(parent.Form)), Point: parent.Frame.Apply(cut.point.Sub(r.Origin))}
	if blow != nil {
		event.By = p.handle(blow.by)
	}
	past := body.Parent{Traits: parent.Traits, Lineage: r.lineage()}
	p.cutting = true
	defer func() { p.cutting = false }()
	var err error
	made := true
	if cut.whole() {
		err = p.applyWhole(r, &cut, &event)
	} else {
		made, err = p.applyDivision(r, &parent, &cut, blow, &event)
	}
	if err != nil {
		return Event{}, fmt.Errorf("%s cannot be cut: %w", parent.Label(), err)
	}
	if cut.decided = true; made {
		past.Left = append(past.Left, p.Lineage(parent.ID))
		for _, fragment := range event.Fragments {
			past.Left = append(past.Left, p.Lineage(uint64(fragment.ID())))
		}
		event.Cut, event.former = cut, body.FormerOf(past)
		p.report(event)
	}
	return event, nil
}

// Lineage lets package stream tell whether its clients have a body with the same cuts. It is zero for one that is not breakable.
func (p *part) Lineage(id uint64) uint64 {
	if r := p.find(id); r != nil {
		return r.lineage()
	}
	return 0
}

func (r *record) lineage() uint64 { return wire.Mix(r.Chain, r.Cuts) }

// applyDivision returns false if the cut misses.
func (p *part) applyDivision(r *record, parent *body.Body, cut *Cut, blow *blow, event *Event) (bool, error) {
	d := division{tools: &p.tools, record: r, cut: *cut, held: !parent.IsDynamic()}
	if d.standing = parent.IsStatic() && r.Born == 0 && !r.Frozen && len(r.family.anchors) == 0; d.standing && !cut.decided {
		if others := p.fixedIn(p.reachOf(r, parent), parent); len(others) > 0 {
			d.touches = func(piece *piece) bool { return p.touches(r, piece, others) }
		}
	}
	if hit, err := d.divide(); !hit || err != nil {
		return false, err
	}
	e := estate{parent: parent, origin: d.Origin}
	e.weigh(&d)
	if d.cullLight(e.density); !cut.decided {
		p.budget(&d)
	}
	d.cullSmallest()
	if blow != nil && cut.path > 0 {
		if err := p.punchThrough(&d, &e, blow); err != nil {
			return false, err
		}
	}
	if err := e.share(&d); err != nil {
		return false, err
	}
	*cut, event.Chips = d.cut, e.chips
	p.makeRoom(&d, event)
	beside := parent.IsStatic() && p.disturb(d.changed(parent), parent.Slot(), r.Frozen)
	var err error
	event.Fragments, err = p.settle(&d, &e)
	if left := p.find(r.ID); left != nil && !parent.IsDynamic() && !p.replica && (beside || left.bears() || left.Frozen) {
		p.book(parent.Slot(), 0, true)
	}
	return true, err
}

// changed returns a box of the world round all that the cut has taken from the body.
func (d *division) changed(parent *body.Body) geom.Box {
	if d.remainder == nil {
		return parent.Form.Bounds(&parent.Frame).Grown(margin)
	}
	taken := boundsOf(d.lost)
	for _, f := range d.fragments {
		taken = taken.Union(boundsOf(f.parts))
	}
	return placedBox(taken, new(familyFrame(d.record, parent))).Grown(margin)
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
	s.Debris = true
	e.fragments = make([]heir, len(d.fragments))
	for i, f := range d.fragments {
		name := ""
		if parent.Name != "" {
			name = parent.Name + "/" + strconv.FormatUint(d.Named+uint64(i), 10)
		}
		s.LevelOnly = parent.LevelOnly || f.rubble || d.family.Debris.LevelOnly && d.family.Debris.includes(f.form)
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

// settle adds the fragments, and reshapes or removes the parent. All that could go wrong was checked before.
func (p *part) settle(d *division, e *estate) ([]physics.Body, error) {
	w, slot := p.world, p.slotOf(d.record)
	// What the user told the parent to ignore is inherited, but not a passing.
	ignored := slices.DeleteFunc(w.Ignored.By(slot), func(other int32) bool {
		id := w.Body(other).ID
		return d.passes(id) || p.find(id).passes(d.ID)
	})
	slices.Sort(ignored)
	bodies, chain := make([]physics.Body, len(d.fragments)), wire.Mix(d.Chain, d.cut.digest())
	for i, f := range d.fragments {
		b, err := w.Add(freeID(d.ID, chain, uint64(i), w.Bodies.SlotOf), e.fragments[i].name, e.fragments[i].traits, e.fragments[i].at, false)
		if err != nil {
			return bodies[:i], err
		}
		p.births++
		b.UserData, bodies[i] = e.parent.UserData, p.handle(b.ID)
		r := &record{family: d.family, form: f.form, parts: f.parts, history: history{
			ID: b.ID, Origin: f.origin, Born: p.births, Chain: wire.Mix(chain, uint64(i)), Mirrored: f.form.Parts != nil, Surveyed: true, Rubble: f.rubble || d.Rubble,
		}}
		p.beginPassing(r, d, &f, e.by)
		p.startLife(r)
		p.put(r)
		for _, other := range ignored {
			w.Ignore(b.Slot(), other, true)
		}
	}
	p.handOverJoints(d, bodies)
	if d.remainder == nil {
		w.Remove(slot)
		return bodies, nil
	}
	d.remainder.Cuts, d.remainder.Chain = d.Cuts+1, chain
	d.remainder.dents = slices.DeleteFunc(slices.Clone(d.dents), func(own dent) bool { return own.At.Dist(d.cut.point) <= d.cut.radius })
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
			if h := height(f.parts, anchor); h < least && (!f.rubble || math.IsInf(least, 1)) {
				nearest, least = p.world.Bodies.SlotOf(uint64(bodies[i].ID())), h
			}
		}
		if nearest != slot {
			w.HandOverJoint(at, slot, nearest)
		}
	}
}
