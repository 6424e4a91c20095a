package destruct

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Debris says what becomes of fragments, and of a body that comes loose whole. By default they last, as any other body does.
type Debris struct {
	_ [0]func()
	// Size is the greatest length of those that expire or are LevelOnly, 1 m by default.
	Size float64
	// Lifetime, if not zero, is the seconds after which they are removed.
	Lifetime float64
	// LevelOnly makes them collide with static bodies alone.
	LevelOnly bool
	// Freeze makes those of any size static once their whole pile sleeps. They then weigh nothing and hold up
	// no structure, and move again when a blast reaches them or what is under them changes.
	Freeze bool
}

// debris is Debris as it is stored.
type debris struct {
	Size, Lifetime    float64
	LevelOnly, Freeze bool
}

func (d *debris) check() error {
	const longest = 1e9
	return cmp.Or(limits.CheckNumber("the size of debris", d.Size, 0, limits.MaxDistance), limits.CheckNumber("the lifetime", d.Lifetime, 0, longest))
}

func (d *debris) includes(f *form.Form) bool { return f.Box.Size().MaxComponent() <= cmp.Or(d.Size, 1) }

// stepAfter returns the number of the step that ends a time from now.
func (p *part) stepAfter(seconds float64) uint64 {
	return p.world.Steps + uint64(math.Ceil(seconds/cmp.Or(p.world.LastTimestep(), 1.0/60)*(1-1e-9)))
}

// startLife starts the clock of a body that has just come loose, if it is debris.
func (p *part) startLife(r *record) {
	if d := &r.family.Debris; d.Lifetime > 0 && r.Expires == 0 && d.includes(r.form) {
		r.Expires = p.stepAfter(d.Lifetime)
	}
}

// tendDebris removes what has had its time, and freezes what has fallen asleep.
func (p *part) tendDebris() (err error) {
	for slot := range p.mortal.All() {
		if r := p.at(slot); r.Expires <= p.world.Steps {
			err = cmp.Or(err, p.change(r, Expired))
		}
	}
	var seen map[int32]bool
	for i := range p.world.Events {
		if e := &p.world.Events[i]; e.Kind == event.Slept {
			if slot := p.world.Bodies.SlotOf(e.A.ID); p.mayFreeze(slot) {
				if seen == nil {
					seen = map[int32]bool{}
				}
				err = cmp.Or(err, p.freeze(p.world.AppendIsland(nil, slot, seen)))
			}
		}
	}
	return err
}

func (p *part) mayFreeze(slot int32) bool {
	w, r := p.world, p.at(slot)
	if r == nil || !r.family.Debris.Freeze || r.Born == 0 && !r.Fallen || !w.Body(slot).IsDynamic() || w.Awake(slot) || w.Jointed(slot) {
		return false
	}
	for e := range w.Contacts.Edges.Of(slot) {
		if w.Body(w.Contacts.Edges.Other(e)).IsKinematic() && w.Contacts.Pairs[e.Slot()].Touching && !w.Contacts.Sensors.Has(e.Slot()) {
			return false
		}
	}
	return true
}

// freeze makes a pile static, unless something in it may yet move and leave the rest in the air.
func (p *part) freeze(pile []int32) (err error) {
	if slices.ContainsFunc(pile, func(slot int32) bool { return !p.mayFreeze(slot) }) {
		return nil
	}
	slices.Sort(pile)
	for _, slot := range pile {
		err = cmp.Or(err, p.change(p.at(slot), Frozen))
	}
	return err
}

// change makes a cut that leaves a body whole.
func (p *part) change(r *record, cause Cause) error {
	b := p.world.Body(p.slotOf(r))
	cut := r.nextCut(cause, b.Mass.Center.Add(r.Origin))
	if cause == Frozen {
		cut.pose = b.Pose()
	}
	_, err := p.apply(r, cut, nil)
	return err
}

// loosened returns the traits of a static body once it is dynamic.
func loosened(b *body.Body, levelOnly bool) (*body.Traits, error) {
	s := b.Settings
	s.Motion, s.SurfaceVelocity, s.LevelOnly, s.Debris = body.Dynamic, geom.Vec3{}, s.LevelOnly || levelOnly, true
	return body.NewTraits(b.Form, s)
}

// applyWhole makes such a cut.
func (p *part) applyWhole(r *record, cut *Cut, event *Event) error {
	w, slot := p.world, p.slotOf(r)
	b, next := w.Body(slot), *r
	if cut.cause != ByLoad && r.Born == 0 && !r.Fallen {
		return errors.New("it is not debris")
	}
	if b.IsStatic() {
		p.disturb(b.Form.Bounds(&b.Frame).Grown(margin), slot, r.Frozen)
	}
	var traits *body.Traits
	var err error
	switch cut.cause {
	case Expired:
		e := estate{parent: b, origin: r.Origin, density: massOf(b) / b.Form.Mass.Mass, center: b.Center, spin: b.Spin}
		e.addChip(massAt(b.Form, r.Origin))
		event.Chips = e.chips
		w.Remove(slot)
		return nil
	case Frozen:
		s := b.Settings
		s.Motion, next.Frozen = body.Static, true
		p.unbook(slot) // a ticket would thaw it
		if traits, err = body.NewTraits(b.Form, s); err == nil {
			err = w.SetPose(slot, cut.pose)
		}
	default:
		traits, err = loosened(b, r.family.Debris.LevelOnly && r.family.Debris.includes(b.Form))
		next.Frozen, next.Fallen, next.Bears, next.Grounded, next.wounds = false, r.Born == 0, false, false, nil
		p.startLife(&next)
	}
	if err == nil {
		err = w.SetTraits(slot, traits)
	}
	if err == nil {
		next.Cuts, next.Chain = r.Cuts+1, wire.Mix(r.Chain, cut.digest())
		p.put(&next)
	}
	return err
}

// massOf returns what a body weighs, or would if it were dynamic.
func massOf(b *body.Body) float64 { return cmp.Or(b.GivenMass, float64(b.Density*b.Form.Mass.Mass)) }
