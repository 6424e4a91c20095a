package world

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/internal/base/wire"
)

// Part holds all of another package's things in one world, such as its characters,
// and steps, saves and hashes with it. It refers to bodies by id, and copes with
// one that is gone.
type Part interface {
	// BeforeStep runs before collision. It may apply forces and move kinematic bodies.
	BeforeStep(dt float64) error
	// AfterStep runs when the events are ready. It may add, remove and reshape bodies.
	AfterStep(dt float64) error
	// Save returns a copy that later steps do not change, or nil if the part is empty.
	Save() PartState
	// Restore takes what Save or Decode returned, and must not change it. Nil empties the part.
	Restore(PartState)
	// Hash adds the part's state. An empty part adds nothing.
	Hash(*wire.Hash)
}

// StepChecker is a Part that can refuse a timestep before anything has changed.
type StepChecker interface {
	CheckStep(dt float64) error
}

// PartState is a saved Part.
type PartState interface{ Encode(*Encoder) }

// PartKind describes one package's Part.
type PartKind struct {
	// Name is stored in snapshots.
	Name string
	// Rank orders the parts within a step.
	Rank int
	New  func(*World) Part
	// Decode reads and checks what Encode wrote, and reports a fault by Decoder.Fail.
	Decode func(*Decoder) PartState
}

var partKinds = map[string]*PartKind{}

// Register lets snapshots hold a kind of part. Call it while initialising a package.
func Register(kind *PartKind) *PartKind {
	partKinds[kind.Name] = kind
	return kind
}

type registeredPart struct {
	kind *PartKind
	Part
	// checker is the part, if it checks steps. An assertion in the step would now and then allocate a cache.
	checker StepChecker
}

// PartIfAny returns the world's part of a kind, or nil.
func (w *World) PartIfAny(kind *PartKind) Part {
	for _, p := range w.parts {
		if p.kind == kind {
			return p.Part
		}
	}
	return nil
}

// Part returns the world's part of a kind, making it if need be.
func (w *World) Part(kind *PartKind) Part {
	if part := w.PartIfAny(kind); part != nil {
		return part
	}
	part := kind.New(w)
	checker, _ := part.(StepChecker)
	// A new list, since a step may be going through the old one.
	w.parts = append(slices.Clone(w.parts), registeredPart{kind, part, checker})
	slices.SortFunc(w.parts, func(a, b registeredPart) int { return cmp.Compare(a.kind.Rank, b.kind.Rank) })
	return part
}

func (w *World) checkParts(dt float64) error {
	for _, p := range w.parts {
		if p.checker != nil {
			if err := p.checker.CheckStep(dt); err != nil {
				return err
			}
		}
	}
	return nil
}

// eachPart runs every part, even after one has failed, and returns the first error.
func (w *World) eachPart(phase func(Part, float64) error, dt float64) error {
	var err error
	for _, p := range w.parts {
		err = first(err, phase(p.Part, dt))
	}
	return err
}
