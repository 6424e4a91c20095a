package physics

import (
	"errors"
	"slices"

	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/shape"
)

// Snapshot is a whole world at one moment. Restoring does not change it, so it can
// be restored many times, and into many worlds at once.
type Snapshot struct {
	saved      *world.Snapshot
	extensions []savedExtension
}

type savedExtension struct {
	kind  *ExtensionKind
	state ExtensionState
}

var errEmptySnapshot = errors.New("the snapshot is empty")

// Save returns a snapshot of the world. It overwrites reuse if that is not nil,
// which saves allocating.
func (w *World) Save(reuse *Snapshot) *Snapshot {
	if reuse == nil {
		reuse = &Snapshot{}
	}
	if reuse.saved == nil {
		reuse.saved = &world.Snapshot{}
	}
	w.core.Save(reuse.saved)
	reuse.extensions = reuse.extensions[:0]
	for _, e := range w.extensions {
		if state := e.Save(); state != nil {
			reuse.extensions = append(reuse.extensions, savedExtension{e.kind, state})
		}
	}
	return reuse
}

// Restore makes the world what a snapshot holds, so that the same calls from here on
// give the same bits, and the same ids. The snapshot may be of another world with
// the same [WorldOptions.Tag]. On an error the world is unchanged.
//
// Handles from before the snapshot was saved are good again, and those from after
// it are stale. A snapshot from bytes or from another world knows only ids: a handle that is
// good stays so if its id exists there, and a stale one stays stale. Find those again by [World.Body].
func (w *World) Restore(s *Snapshot) error {
	if s == nil || s.saved == nil {
		return errEmptySnapshot
	}
	if err := w.core.Restore(s.saved); err != nil {
		return err
	}
	w.hooks.clear()
	w.collectEvents()
	for _, saved := range s.extensions {
		w.Extend(saved.kind)
	}
	for _, e := range w.extensions {
		var state ExtensionState
		if at := slices.IndexFunc(s.extensions, func(saved savedExtension) bool { return saved.kind == e.kind }); at >= 0 {
			state = s.extensions[at].state
		}
		e.Restore(state)
	}
	return nil
}

// Steps returns how many steps the world had taken.
func (s *Snapshot) Steps() uint64 {
	if s.saved == nil {
		return 0
	}
	return s.saved.Steps()
}

// MarshalBinary returns the snapshot, with its shapes, as bytes that every later
// version of this module reads on any machine. A shape from [shape.Custom] is stored
// as its key, and is an error if it has none.
func (s *Snapshot) MarshalBinary() ([]byte, error) {
	if s.saved == nil {
		return nil, errEmptySnapshot
	}
	sections := make([]world.Section, len(s.extensions))
	for i, saved := range s.extensions {
		sections[i] = world.Section{Name: saved.kind.Name, Encode: func(e *stored.Encoder) { saved.state.Encode(new(Encoder(stored.SealEncoder(e)))) }}
	}
	return s.saved.Encode(sections)
}

// SnapshotOptions help to read a snapshot.
type SnapshotOptions struct {
	_ [0]func()
	// Shapes gives the support function of each [shape.Custom], by its key.
	Shapes map[string]shape.Supporter
}

// UnmarshalSnapshot reads what [Snapshot.MarshalBinary] wrote, and refuses anything else.
// The program must import the packages whose things are in it, such as soft.
func UnmarshalSnapshot(data []byte, options *SnapshotOptions) (*Snapshot, error) {
	shapes := optional.Or(options, SnapshotOptions{}).Shapes
	s := &Snapshot{}
	custom := func(key string) (form.Supporter, bool) { return shapes[key], shapes[key] != nil }
	var err error
	s.saved, err = world.Decode(data, custom, func(name string, d *stored.Decoder) bool {
		registered, _ := extensionKinds.Load(name)
		kind, known := registered.(*ExtensionKind)
		if known = known && kind.Decode != nil; known {
			s.extensions = append(s.extensions, savedExtension{kind, kind.Decode(new(Decoder(stored.SealDecoder(d))))})
		}
		return known
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}
