package physics

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/scree3d/scree/internal/motion/world"
)

// An Extension is state of your own that steps, saves and hashes with a world. Characters, vehicles,
// soft bodies and breaking are each one. It should refer to bodies by id, and cope with one that is gone.
//
// If it also has a method CheckStep(dt float64) error, that can refuse a step before anything has changed.
// A method Forget(BodyID) is called when a body has been added with a chosen id, which may have been a removed body's.
//
// It takes part in a [Prediction] if it has Take(from ExtensionState, of func(BodyID) bool), which replaces what it holds
// of some bodies with what a saved state, or nil, does. Reach(BodyID) float64 then says how far outside its bounds a body feels.
// A method VelocitySet(Body) is called when a kinematic body has been given a velocity, or a state with another one.
type Extension interface {
	// BeforeStep runs before collision. It may apply forces, move kinematic bodies, and call [Body.Drive] and [Body.Watch].
	BeforeStep(dt float64) error
	// AfterStep runs when the events are ready. It may add, remove and reshape bodies.
	AfterStep(dt float64) error
	// Save returns a copy that later steps do not change, or nil if there is nothing to keep.
	Save() ExtensionState
	// Restore takes what Save or Decode returned, and must not change it. Nil empties the extension.
	Restore(ExtensionState)
	// Hash adds whatever can affect a later step. An empty extension adds nothing.
	Hash(*Hash)
}

// ExtensionState is a saved [Extension].
type ExtensionState interface{ Encode(*Encoder) }

// ExtensionKind describes an [Extension], of which a world has at most one.
type ExtensionKind struct {
	_ [0]func()
	// Name is stored in snapshots. Use your package's import path.
	Name string
	// Rank orders the extensions within a step, and then Name does. Characters have 10, vehicles 20,
	// soft bodies 40 and breaking 1000.
	Rank int
	New  func(*World) Extension
	// Decode reads and checks what Encode wrote, and reports a fault by [Decoder.Fail].
	Decode func(*Decoder) ExtensionState
}

// extensionKinds is by name.
var extensionKinds sync.Map

// RegisterExtension lets snapshots in bytes hold a kind of extension, and returns it. Call it while
// initialising a package. It panics if the name is taken.
func RegisterExtension(kind *ExtensionKind) *ExtensionKind {
	if other, taken := extensionKinds.LoadOrStore(kind.Name, kind); taken && other != kind {
		panic("physics: two kinds of extension are named " + kind.Name)
	}
	return kind
}

type stepChecker interface{ CheckStep(dt float64) error }

type extension struct {
	kind *ExtensionKind
	Extension
	// checker is the extension, if it checks steps. An assertion in the step would now and then allocate a cache.
	checker stepChecker
}

// FindExtension returns the world's extension of a kind, or nil.
func (w *World) FindExtension(kind *ExtensionKind) Extension {
	for _, e := range w.extensions {
		if e.kind == kind {
			return e.Extension
		}
	}
	return nil
}

// Extend returns the world's extension of a kind, which it makes if need be.
func (w *World) Extend(kind *ExtensionKind) Extension {
	if found := w.FindExtension(kind); found != nil {
		return found
	}
	made := kind.New(w)
	checker, _ := made.(stepChecker)
	// A new list, since a step may be going through the old one.
	w.extensions = append(slices.Clone(w.extensions), extension{kind, made, checker})
	slices.SortFunc(w.extensions, func(a, b extension) int {
		return cmp.Or(cmp.Compare(a.kind.Rank, b.kind.Rank), cmp.Compare(a.kind.Name, b.kind.Name))
	})
	return made
}

// Extensions yields the world's extensions in the order in which they step.
func (w *World) Extensions() iter.Seq[Extension] {
	return func(yield func(Extension) bool) {
		for _, e := range w.extensions {
			if !yield(e.Extension) {
				return
			}
		}
	}
}

// host is a World as its step sees it.
type host World

func (h *host) Busy() bool {
	return len(h.extensions) > 1 || len(h.extensions) == 1 && h.extensions[0].kind != gameKind
}

func (h *host) CheckStep(dt float64) error {
	for _, e := range h.extensions {
		if e.checker != nil {
			if err := e.checker.CheckStep(dt); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *host) BeforeStep(dt float64, hooks *world.Hooks) error {
	err := h.each(Extension.BeforeStep, dt)
	*hooks = h.hooks.forStep()
	return err
}

func (h *host) AfterStep(dt float64) error {
	err := h.hooks.fault()
	h.hooks.clear()
	(*World)(h).collectEvents()
	return cmp.Or(err, h.each(Extension.AfterStep, dt))
}

// each runs every extension, even after one has failed, and returns the first error.
func (h *host) each(phase func(Extension, float64) error, dt float64) (err error) {
	for _, e := range h.extensions {
		err = cmp.Or(err, phase(e.Extension, dt))
	}
	return err
}
