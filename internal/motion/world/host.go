package world

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/table"
)

// A Host is what a step calls out to: the world's public face, with its extensions.
type Host interface {
	// CheckStep may refuse a timestep before anything has changed.
	CheckStep(dt float64) error
	// BeforeStep runs before collision, and sets the hooks of the step.
	BeforeStep(dt float64, hooks *Hooks) error
	// AfterStep runs when the events are ready.
	AfterStep(dt float64) error
	// Busy reports whether the host has work of its own that threads would help with.
	Busy() bool
}

// Hooks is how a host takes part in the middle of a step. The functions are called from any thread,
// and are nil if their sets are empty.
type Hooks struct {
	// Field gives the force and torque on each body in Driven, as it is at a time within the step.
	Field  func(b *body.Body, time float64) (force, torque geom.Vec3)
	Driven table.Set
	// Editor has a say on each manifold of the bodies in Watched.
	Editor  contact.Editor
	Watched table.Set
}

// installHooks hands the solvers what the host asked for.
func (w *World) installHooks() {
	w.surroundings = body.Surroundings{Gravity: w.Gravity, Water: w.Water, Field: w.hooks.Field}
	for _, worker := range w.workers {
		worker.contacts.Editor, worker.contacts.Watched = w.hooks.Editor, w.hooks.Watched
		worker.contacts.Yielder = w.Yielder
	}
	for slot := range w.hooks.Watched.All() {
		for e := range w.Contacts.Edges.Of(slot) {
			if w.Contacts.Active.Has(e.Slot()) {
				w.Contacts.Outdate(e.Slot())
			}
		}
	}
}
