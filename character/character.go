package character

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// Character is a handle to a character. Handles to one character are equal, and
// the zero Character is none.
type Character struct{ body physics.Body }

// Add puts a character in a world. It falls until it finds the ground. Put on
// a moving platform, it starts with the velocity of that.
func Add(w *physics.World, options *Options) (Character, error) {
	o := cmp.Or(options, &Options{})
	r := record{state: state{settings: o.settings(), Fresh: true}}
	if err := r.check(); err != nil {
		return Character{}, named(o.Name, err)
	}
	r.makeForms()
	body, err := w.Add((*shape.Shape)(form.Seal(r.bodyForms[standing])), &physics.BodyOptions{
		Name: o.Name, Motion: physics.Kinematic, Position: o.Position, Rotation: o.Rotation,
		ID: o.ID, Local: o.Local, Layers: o.Layers, Mask: o.Mask, UserData: o.UserData,
	})
	if err != nil {
		return Character{}, err
	}
	r.Body = uint64(body.ID())
	w.Extend(kind).(*crowd).insert(r)
	return Character{body}, nil
}

func named(name string, err error) error {
	switch {
	case err == nil:
		return nil
	case name == "":
		return fmt.Errorf("character: %w", err)
	}
	return fmt.Errorf("character %q: %w", name, err)
}

// Of returns the character whose body this is, if there is one.
func Of(body physics.Body) (Character, bool) {
	if c := (Character{body}); c.Valid() {
		return c, true
	}
	return Character{}, false
}

// All yields a world's characters in the order of their ids. They may be removed meanwhile.
func All(w *physics.World) iter.Seq[Character] {
	return func(yield func(Character) bool) {
		c, _ := w.FindExtension(kind).(*crowd)
		for at := 0; c != nil && at < len(c.records); {
			id := c.records[at].Body
			if body, ok := w.Body(physics.BodyID(id)); ok && !yield(Character{body}) {
				return
			}
			at, _ = c.search(id + 1)
		}
	}
}

func (c Character) find() *record {
	if c.body.Valid() {
		if crowd, ok := c.body.World().FindExtension(kind).(*crowd); ok {
			return crowd.find(uint64(c.body.ID()))
		}
	}
	return nil
}

func (c Character) read() *record {
	r := c.find()
	if r == nil {
		panic("character: " + physics.ErrStale.Error())
	}
	return r
}

// change runs an edit unless the handle is stale or fault is an error.
func (c Character) change(fault error, edit func(*record)) error {
	r := c.find()
	if r == nil {
		return physics.ErrStale
	}
	if fault == nil {
		edit(r)
	}
	return named(c.body.Name(), fault)
}

// Valid reports whether the character exists.
func (c Character) Valid() bool { return c.find() != nil }

// Body returns the body that stands for the character in the world. It is
// thinner than the character by 1/32 of the radius on every side.
func (c Character) Body() physics.Body { return c.body }

// Position returns where its feet are.
func (c Character) Position() geom.Vec3 { return c.body.Pose().Position }

// Velocity returns its mean velocity over the last step, with that of what it rides.
func (c Character) Velocity() geom.Vec3 { return c.body.Velocity() }

// Crouching reports whether it is at its crouching height.
func (c Character) Crouching() bool { return c.read().Crouching }

// Ground is what a character stands on.
type Ground struct {
	_ [0]func()
	// Body is stale if it has been removed since the last step.
	Body physics.Body
	// Point is where they touch. Normal points out of the ground: on the edge of
	// a step, out of its top.
	Point, Normal geom.Vec3
}

// Ground returns what the character stands on, and false if it is in the air or
// sliding down what is too steep.
func (c Character) Ground() (Ground, bool) {
	r := c.read()
	if r.Ground == 0 {
		return Ground{}, false
	}
	body, _ := c.body.World().Body(physics.BodyID(r.Ground))
	return Ground{Body: body, Point: c.Position().Add(r.GroundOffset), Normal: r.GroundNormal}, true
}

// Walk sets the velocity at which the character tries to move until it is given
// another, relative to what it stands on. Only the level part counts, and it is
// kept on slopes. The speed is at most 1000 m/s.
func (c Character) Walk(velocity geom.Vec3) error {
	return c.change(checkSpeed(velocity), func(r *record) { r.Walk = velocity })
}

// Jump makes the character leave the ground with an upward speed, added to the
// ground's own. It rises by speed²/2g. In the air it does nothing.
func (c Character) Jump(speed float64) error {
	return c.change(limits.CheckNumber("the speed of a jump", speed, 0, maxSpeed), func(r *record) {
		if r.Ground != 0 && speed > 0 {
			r.leaveGround()
			r.Drift = r.Drift.AddScaled(c.body.Pose().Rotation.Rotate(geom.Vec3{Y: 1}), speed)
		}
	})
}

// Launch throws the character, on the ground or off it, as a second jump or a
// blast does. The velocity replaces all that it had but its walking.
func (c Character) Launch(velocity geom.Vec3) error {
	return c.change(checkSpeed(velocity), func(r *record) {
		r.leaveGround()
		r.Drift, r.Knocked, r.Fresh = velocity, false, false
	})
}

// Crouch makes the character crouch in the next step, or with false stand up in
// the first step that finds room.
func (c Character) Crouch(crouch bool) error {
	return c.change(nil, func(r *record) { r.WantsCrouch = crouch })
}

func checkSpeed(velocity geom.Vec3) error {
	if !velocity.IsFinite() {
		return errors.New("the velocity is not finite")
	}
	return limits.CheckNumber("the speed", velocity.Len(), 0, maxSpeed)
}
