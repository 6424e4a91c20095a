package physics

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/shape"
)

// WorldOptions are the settings of a world.
type WorldOptions struct {
	_ [0]func()
	// Gravity is 9.81 m/s² along -Y if nil.
	Gravity *geom.Vec3
	// NoSleep keeps every body awake.
	NoSleep bool
	// Substeps is the least number into which a step is cut where springs, drivers or a large pile need
	// it: 4 if zero, and at most 64. Other islands take at least a quarter as many, and any takes more as it must.
	Substeps int
	// PushSpeed is the fastest that overlapping bodies are moved apart, and 3 m/s if zero. That gives them no velocity.
	PushSpeed float64
	// Threads is the most that a step uses, and all cores if zero. It never changes a result.
	// On a machine so busy that waiting for the others costs more than they bring, a world steps on one.
	Threads int
	// Water, if not nil, floats and drags dynamic bodies.
	Water *Water
	// Tag tells worlds apart: a snapshot restores only into one with the same tag.
	Tag uint64
}

// Water fills the inner side of a plane.
type Water struct {
	_ [0]func()
	// Surface has its normal pointing out of the water. The zero value is y = 0.
	Surface geom.Plane
	// Density is 1000 if zero.
	Density float64
	// Drag and AngularDrag are the rates, in 1/s, at which a sunken body as dense as
	// the water loses its motion. Both are 1.5 if nil.
	Drag, AngularDrag *float64
	// Flow is the water's velocity.
	Flow geom.Vec3
}

func (water *Water) filled() body.Water {
	if water == nil {
		return body.Water{}
	}
	surface := cmp.Or(water.Surface, geom.Plane{Normal: geom.Vec3{Y: 1}})
	return body.Water{
		Surface: geom.Plane{Normal: surface.Normal.Unit(), Offset: surface.Offset / surface.Normal.Len()},
		Density: cmp.Or(water.Density, 1000),
		Drag:    optional.Or(water.Drag, 1.5), AngularDrag: optional.Or(water.AngularDrag, 1.5), Flow: water.Flow,
	}
}

// anchor is how the other packages of this module reach a world's inside.
type anchor = world.Anchor

// World is a simulation. Make one with [NewWorld]. It needs no closing.
type World struct {
	anchor
	core *world.World
	// fault is what was wrong with the options.
	fault      error
	events     Events
	extensions []extension
	hooks      hooks
}

// NewWorld returns an empty world. If an option is out of range, [World.Add] and
// [World.Step] return the error.
func NewWorld(options *WorldOptions) *World {
	o := optional.Or(options, WorldOptions{})
	config := world.Config{
		Gravity: optional.Or(o.Gravity, geom.Vec3{Y: -9.81}), NoSleep: o.NoSleep, Tag: o.Tag, Water: o.Water.filled(), PushSpeed: o.PushSpeed,
		Substeps: int32(max(-1<<31, min(cmp.Or(o.Substeps, 4), 1<<31-1))),
	}
	w := &World{}
	w.core = world.New(config, o.Threads, (*host)(w))
	w.anchor = world.Anchored(w.core)
	w.hooks.init(w)
	if err := config.Check(); err != nil {
		w.fault = fmt.Errorf("world: %w", err)
	}
	return w
}

// Step advances the world by dt seconds, from 1e-6 to 1. Keep dt the same from step
// to step; 1/60 suits most scenes. A warm step allocates nothing.
//
// If dt is refused, nothing has changed. After any other error the step has been
// taken, and every number in the world is finite.
func (w *World) Step(dt float64) error {
	if w.fault != nil {
		return w.fault
	}
	return w.core.Step(dt)
}

// Steps returns how many steps the world has taken.
func (w *World) Steps() uint64 { return w.core.Steps }

// Hash digests all that can affect a later step: all that a snapshot holds. Two runs of one version of this
// module with the same input have the same hash after every step. Where they do not, [Diff] says what differs.
func (w *World) Hash() uint64 {
	var h wire.Hash
	h.Uint(w.core.Hash())
	for _, e := range w.extensions {
		e.Hash((*Hash)(&h))
	}
	return h.Sum()
}

// Gravity returns the acceleration of a falling body.
func (w *World) Gravity() geom.Vec3 { return w.core.Gravity }

// SetGravity changes gravity, which wakes every body.
func (w *World) SetGravity(gravity geom.Vec3) error {
	config := w.core.Config
	config.Gravity = gravity
	return w.core.Configure(config)
}

// SetWater changes the water, or with nil drains it, which wakes every body.
func (w *World) SetWater(water *Water) error {
	config := w.core.Config
	config.Water = water.filled()
	return w.core.Configure(config)
}

func formOf(s *shape.Shape) *form.Form { return form.Open((*form.Sealed)(s)) }

// Add makes a body of a shape.
func (w *World) Add(s *shape.Shape, options *BodyOptions) (Body, error) {
	if w.fault != nil {
		return Body{}, w.fault
	}
	o := optional.Or(options, BodyOptions{})
	traits, err := o.traits(formOf(s))
	id, errID := idRequest(o.ID, o.Local)
	var added *body.Body
	if err = cmp.Or(err, errID); err == nil {
		added, err = w.core.Add(id, o.Name, traits, o.placement(), o.Asleep)
	}
	if err != nil {
		return Body{}, named("body", o.Name, err)
	}
	if added.UserData = o.UserData; o.ID != 0 {
		w.forgetID(o.ID)
	}
	return Body{w, added.Ref}, nil
}

func named(kind, name string, err error) error {
	if err == nil {
		return nil
	}
	if name == "" {
		return fmt.Errorf("%s: %w", kind, err)
	}
	return fmt.Errorf("%s %q: %w", kind, name, err)
}

var errForeign = errors.New("the handle belongs to another world")

// slotOf checks that a body is one of this world's.
func (w *World) slotOf(b Body) (int32, error) {
	switch {
	case !b.Valid():
		return 0, ErrStale
	case b.world != w:
		return 0, errForeign
	}
	return b.read().Slot(), nil
}

// Remove deletes a body with its joints, and wakes what it held up.
func (w *World) Remove(b Body) error {
	slot, err := w.slotOf(b)
	if err == nil {
		w.core.Remove(slot)
		w.hooks.forget(slot)
	}
	return err
}

// Body returns the body that has an id.
func (w *World) Body(id BodyID) (Body, bool) {
	own, ok := w.core.Bodies.ByID(uint64(id))
	if !ok {
		return Body{}, false
	}
	return Body{w, own.Ref}, true
}

func (w *World) bodyAt(slot int32) Body { return w.bodyOf(w.core.Body(slot).Ref) }

// bodyOf returns the zero Body for the world itself.
func (w *World) bodyOf(ref table.Ref) Body {
	if ref.ID == 0 {
		return Body{}
	}
	return Body{w, ref}
}

// Bodies yields every body: in the order of adding, except that a new body takes
// the place of a removed one. Bodies may be removed meanwhile.
func (w *World) Bodies() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for slot := range w.core.Bodies.Slots.All() {
			if !yield(w.bodyAt(slot)) {
				return
			}
		}
	}
}

// FindBody returns the first body that has a name. It looks at every body, so keep the handle.
func (w *World) FindBody(name string) (Body, bool) {
	for own := range w.Bodies() {
		if own.Name() == name {
			return own, true
		}
	}
	return Body{}, false
}

// BodyCount returns the number of bodies.
func (w *World) BodyCount() int { return w.core.Bodies.Slots.Count }

// Ignore sets whether two bodies pass through each other, as a rocket and its shooter do.
func (w *World) Ignore(a, b Body, ignore bool) error {
	slotA, errA := w.slotOf(a)
	slotB, errB := w.slotOf(b)
	if errA != nil || errB != nil {
		return cmp.Or(errA, errB)
	}
	w.core.Ignore(slotA, slotB, ignore)
	return nil
}

// Explode pushes dynamic bodies away from a point. Each square metre that faces the
// point gets impulsePerArea newton-seconds, fading to nothing at radius. Bodies do
// not shield each other, and a negative impulse pulls. For a blast that cuts and is shielded, see destruct.Explode.
func (w *World) Explode(center geom.Vec3, radius, impulsePerArea float64, filter *Filter) error {
	err := errors.Join(
		limits.CheckPoint("the explosion's centre", center),
		limits.CheckNumber("the explosion's radius", radius, 1e-9, limits.MaxDistance),
		limits.CheckNumber("the explosion's impulse", impulsePerArea, -limits.MaxForce, limits.MaxForce),
	)
	if err != nil {
		return err
	}
	for _, b := range w.AppendInBox(nil, geom.BoxOf(center).Grown(radius), filter) {
		if b.Motion() != Dynamic {
			continue
		}
		if velocity, spin, struck := b.read().Blasted(&body.Wave{Center: center, Radius: radius, ImpulsePerArea: impulsePerArea}); struck {
			err = errors.Join(err, w.core.SetVelocities(b.read().Slot(), velocity, spin))
		}
	}
	return err
}

// Profile is what a step cost.
type Profile struct {
	_ [0]func()
	// Broad finds pairs of bodies, Narrow their contacts, and Solve the impulses, with the contacts that small
	// islands find again as they move. Integrate moves the bodies and reports events. Parts is the extensions.
	Broad, Narrow, Solve, Integrate, Parts, Total time.Duration
	// Pairs counts the bodies that are near each other, and Patches the areas of contact solved.
	AwakeBodies, Pairs, Patches int
	// Substeps is the most that any island took.
	Substeps int
}

// Profile returns what the last step cost.
func (w *World) Profile() Profile {
	p := &w.core.Profile
	return Profile{
		Broad: p.Broad, Narrow: p.Narrow, Solve: p.Solve, Integrate: p.Integrate, Parts: p.Parts, Total: p.Total,
		AwakeBodies: p.AwakeBodies, Pairs: p.Pairs, Patches: p.Manifolds, Substeps: p.Substeps,
	}
}
