package physics

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/event"
)

// Events is what happened in a step, and between it and the one before. Its lists
// are in an order that is the same on every machine. A body in them may have been
// removed since; its [Body.ID] still says which it was.
type Events struct {
	_ [0]func()
	// Began and Ended list the pairs that came to touch and ceased to. Falling asleep ends nothing.
	Began, Ended []Touch
	Hits         []Hit
	// Entered and Left have the sensor as A.
	Entered, Left []Touch
	Slept, Woke   []Body
	// Moved lists the bodies that were awake in the step.
	Moved  []Body
	Broken []Break
	// Crushed lists, in every step that it lasts, what a kinematic body presses against something that cannot give way.
	Crushed []Crush
}

// Touch is a pair of bodies. If only one is dynamic, it is B.
type Touch struct {
	_    [0]func()
	A, B Body
}

// Hit is an impact: a pair that began a step closing at over 1 m/s, and was stopped.
type Hit struct {
	_    [0]func()
	A, B Body
	// PartA and PartB are the id of a compound's child, or a triangle of a mesh.
	PartA, PartB int
	// Normal points from A to B.
	Point, Normal geom.Vec3
	// Impulse is along the normal, over the whole step. Speed is that of closing.
	Impulse, Speed float64
}

// Crush is a dynamic body, B, that cannot get out of the way of a kinematic one, A. They overlap until it can.
type Crush struct {
	_    [0]func()
	A, B Body
	// Normal points from A to B.
	Point, Normal geom.Vec3
	Depth         float64
}

// Break is a joint that was removed because it bore too much.
type Break struct {
	_             [0]func()
	Joint         JointID
	A, B          Body
	Force, Torque geom.Vec3
	UserData      uint64
}

// Events returns what happened in the last step. It is valid until the next step or restore.
func (w *World) Events() *Events { return &w.events }

func (w *World) collectEvents() {
	e := &w.events
	*e = Events{
		Began: e.Began[:0], Ended: e.Ended[:0], Hits: e.Hits[:0], Entered: e.Entered[:0], Left: e.Left[:0],
		Slept: e.Slept[:0], Woke: e.Woke[:0], Moved: e.Moved[:0], Broken: e.Broken[:0], Crushed: e.Crushed[:0],
	}
	for _, ref := range w.core.Moved {
		e.Moved = append(e.Moved, Body{w, ref})
	}
	for i := range w.core.Events {
		what := &w.core.Events[i]
		a, b := w.bodyOf(what.A), w.bodyOf(what.B)
		switch what.Kind {
		case event.Began:
			e.Began = append(e.Began, Touch{A: a, B: b})
		case event.Ended:
			e.Ended = append(e.Ended, Touch{A: a, B: b})
		case event.Entered:
			e.Entered = append(e.Entered, Touch{A: a, B: b})
		case event.Left:
			e.Left = append(e.Left, Touch{A: a, B: b})
		case event.Slept:
			e.Slept = append(e.Slept, a)
		case event.Woke:
			e.Woke = append(e.Woke, a)
		case event.Hit:
			e.Hits = append(e.Hits, Hit{
				A: a, B: b, PartA: int(what.PartA), PartB: int(what.PartB),
				Point: what.Point, Normal: what.Normal, Impulse: what.Impulse, Speed: what.Speed,
			})
		case event.Crushed:
			e.Crushed = append(e.Crushed, Crush{A: a, B: b, Point: what.Point, Normal: what.Normal, Depth: what.Depth})
		case event.Broke:
			e.Broken = append(e.Broken, Break{
				Joint: JointID(what.Joint), A: a, B: b, Force: what.Force, Torque: what.Torque, UserData: what.UserData,
			})
		}
	}
}

// Contact is a point at which two bodies touch.
type Contact struct {
	_    [0]func()
	A, B Body
	// Normal points from A to B.
	Point, Normal geom.Vec3
	// Distance is the gap, which is negative in overlap. Force is along the normal.
	Distance, Force float64
}

// AppendContacts appends every point of contact, those of sleeping bodies included.
func (w *World) AppendContacts(dst []Contact) []Contact {
	for c := range w.core.Contacts.Points() {
		dst = append(dst, Contact{A: w.bodyOf(c.A), B: w.bodyOf(c.B), Point: c.Position, Normal: c.Normal, Distance: c.Gap, Force: c.Force})
	}
	return dst
}
