package physics

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/world"
)

// A Driver gives forces that depend on where a body is and how it moves, at every substep.
//
// Its method is called while the world steps: from any thread, in no fixed order, and again if a substep
// is taken again. So it must not change anything, and must not read bodies through their handles.
type Driver interface {
	// Drive returns a force on the centre of mass, and a torque. If one is not finite or is
	// out of range, neither acts, and the step returns an error.
	Drive(State) (force, torque geom.Vec3)
}

// State is a body at a moment within a step.
type State struct {
	_    [0]func()
	Body Body
	// Time is how much of the step has passed, in seconds.
	Time                                    float64
	Pose                                    geom.Pose
	CenterOfMass, Velocity, AngularVelocity geom.Vec3
}

// Drive has a driver act on a dynamic body through the next step. It does not wake the body, and a snapshot does not hold it.
func (b Body) Drive(driver Driver) error {
	return b.change(func(_ *world.World, slot int32) error {
		if driver == nil {
			return errors.New("the driver is nil")
		}
		b.world.hooks.drivers.Add(slot, driver)
		return nil
	})
}

// A ContactEditor has a say on contacts before they are solved. It is called as a [Driver] is, each time that one is found.
type ContactEditor interface {
	// EditContact returns the contact as it is to be.
	EditContact(ContactEdit) ContactEdit
}

// ContactEdit is an area in which two bodies touch, or may soon.
type ContactEdit struct {
	_ [0]func()
	// If only one body is dynamic, it is B.
	A, B Body
	// PartA and PartB are as in a [Hit].
	PartA, PartB int
	// Normal points from A to B. Distance is the least gap, and Speed how fast Point closes it.
	Point, Normal   geom.Vec3
	Distance, Speed float64

	// Only the fields from here on can be changed. A value that is out of range is passed over.
	Friction, Restitution float64
	// SurfaceVelocity is that of A's surface relative to B's, as on a conveyor.
	SurfaceVelocity geom.Vec3
	// MaxImpulse is the most that the contact pushes with in this step. It starts infinite.
	MaxImpulse float64
	// Disabled lets the bodies pass through each other here, as through a one-way platform.
	Disabled bool
}

// Watch gives an editor a say on the body's contacts in the next step. A snapshot does not hold it.
func (b Body) Watch(editor ContactEditor) error {
	return b.change(func(_ *world.World, slot int32) error {
		if editor == nil {
			return errors.New("the editor is nil")
		}
		b.world.hooks.editors.Add(slot, editor)
		return nil
	})
}

// hooks is the drivers and editors of the next step.
type hooks struct {
	world   *World
	drivers table.Lists[Driver]
	editors table.Lists[ContactEditor]
	// all has the methods below as values, which are costly to make at every step.
	all world.Hooks

	// refused is the lowest slot whose drivers gave what cannot act, so that every run names the same.
	refused  int32
	refusing sync.Mutex
}

func (h *hooks) init(w *World) { h.world, h.all.Field, h.all.Editor = w, h.drive, h.edit }

func (h *hooks) forStep() (step world.Hooks) {
	if !h.drivers.Empty() {
		step.Field, step.Driven = h.all.Field, h.drivers.Slots
	}
	if !h.editors.Empty() {
		step.Editor, step.Watched = h.all.Editor, h.editors.Slots
	}
	return step
}

func (h *hooks) clear() {
	h.drivers.Clear()
	h.editors.Clear()
	h.refused = 0
}

func (h *hooks) forget(slot int32) {
	h.drivers.Slots.Remove(slot)
	h.editors.Slots.Remove(slot)
}

func (h *hooks) drive(b *body.Body, time float64) (force, torque geom.Vec3) {
	state := State{Body: Body{h.world, b.Ref}, Time: time, Pose: b.Pose(), CenterOfMass: b.Center, Velocity: b.Velocity, AngularVelocity: b.Spin}
	for driver := range h.drivers.Of(b.Slot()) {
		f, t := driver.Drive(state)
		force, torque = force.Add(f), torque.Add(t)
	}
	if !(force.Len() <= limits.MaxForce && torque.Len() <= limits.MaxForce) {
		h.refusing.Lock()
		defer h.refusing.Unlock()
		if h.refused == 0 || b.Slot() < h.refused {
			h.refused = b.Slot()
		}
		return geom.Vec3{}, geom.Vec3{}
	}
	return force, torque
}

// fault reports a driver that was refused in this step.
func (h *hooks) fault() error {
	if h.refused == 0 {
		return nil
	}
	return fmt.Errorf("%s: its driver gave a force or torque that is not finite, or is over %v", h.world.core.Body(h.refused).Label(), limits.MaxForce)
}

func (h *hooks) edit(a, b *body.Body, found *contact.Found) bool {
	point, normal := b.Center.Add(contact.Middle(&found.Manifold)), body.Double(found.Normal)
	c := ContactEdit{
		A: Body{h.world, a.Ref}, B: Body{h.world, b.Ref}, PartA: int(found.PartA), PartB: int(found.PartB),
		Point: point, Normal: normal, Distance: float64(found.Nearest()), Speed: a.VelocityAt(point).Sub(b.VelocityAt(point)).Dot(normal),
		Friction: float64(found.Friction), Restitution: float64(found.Restitution), SurfaceVelocity: body.Double(found.Surface), MaxImpulse: math.Inf(1),
	}
	for _, slot := range [2]int32{a.Slot(), b.Slot()} {
		for editor := range h.editors.Of(slot) {
			c = editor.EditContact(c)
		}
	}
	const most = 1e6
	if c.Friction >= 0 && c.Friction <= most {
		found.Friction = float32(c.Friction)
	}
	if c.Restitution >= 0 && c.Restitution <= 1 {
		found.SetRestitution(c.Restitution)
	}
	if c.SurfaceVelocity.Len() <= most {
		found.Surface = body.Single(c.SurfaceVelocity)
	}
	if c.MaxImpulse >= 0 && c.MaxImpulse < solver.Unlimited {
		found.SetMaxImpulse(float32(c.MaxImpulse / float64(found.Count())))
	}
	return !c.Disabled
}
