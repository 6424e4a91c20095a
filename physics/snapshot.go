package physics

import (
	"cmp"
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

// Save returns a snapshot of the world. It overwrites reuse if that is not nil, which saves allocating.
// It costs what has changed since the last Save or Restore, and shares the rest with earlier snapshots.
func (w *World) Save(reuse *Snapshot) *Snapshot {
	if reuse == nil {
		reuse = &Snapshot{}
	}
	if reuse.saved == nil {
		reuse.saved = &world.Snapshot{}
	}
	w.core.Save(reuse.saved)
	reuse.extensions = w.appendSavedExtensions(reuse.extensions[:0], nil)
	return reuse
}

// appendSavedExtensions saves those that hold anything and that pass a test, if there is one.
func (w *World) appendSavedExtensions(dst []savedExtension, test func(Extension) bool) []savedExtension {
	for _, e := range w.extensions {
		if test != nil && !test(e.Extension) {
			continue
		}
		if state := e.Save(); state != nil {
			dst = append(dst, savedExtension{e.kind, state})
		}
	}
	return dst
}

// stateOf returns the state of one kind, or nil.
func stateOf(saved []savedExtension, kind *ExtensionKind) ExtensionState {
	if at := slices.IndexFunc(saved, func(e savedExtension) bool { return e.kind == kind }); at >= 0 {
		return saved[at].state
	}
	return nil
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
		e.Restore(stateOf(s.extensions, e.kind))
	}
	return nil
}

// core takes nil and the zero Snapshot for one with nothing in it.
func (s *Snapshot) core() *world.Snapshot {
	if s == nil || s.saved == nil {
		return &world.Snapshot{}
	}
	return s.saved
}

// Steps returns how many steps the world had taken.
func (s *Snapshot) Steps() uint64 { return s.core().Steps() }

// MarshalBinary returns the snapshot, with its shapes, as bytes that every later
// version of this module reads on any machine. A shape from [shape.Custom] is stored
// as its key, and is an error if it has none.
func (s *Snapshot) MarshalBinary() ([]byte, error) {
	if s.saved == nil {
		return nil, errEmptySnapshot
	}
	return s.saved.Encode(s.sections())
}

func (s *Snapshot) sections() (sections []world.Section) {
	if s == nil {
		return nil
	}
	for _, saved := range s.extensions {
		sections = append(sections, world.Section{Name: saved.kind.Name, Encode: func(e *stored.Encoder) { saved.state.Encode(new(Encoder(stored.SealEncoder(e)))) }})
	}
	return sections
}

// SnapshotOptions help to write and read a snapshot's bytes.
type SnapshotOptions struct {
	_ [0]func()
	// Shapes gives the support function of each [shape.Custom], by its key.
	Shapes map[string]shape.Supporter
	// Library has shapes that both ends of a delta have, such as baked ones. The delta holds only their digests.
	Library *shape.Library
	// MaxBytes is the most memory that a delta's rows and bytes may unpack to, and 256 MiB if zero.
	MaxBytes int64
}

// sources makes a decoder put the extensions that it reads in s.
func (s *Snapshot) sources(o *SnapshotOptions) world.Sources {
	return world.Sources{
		Custom: func(key string) (form.Supporter, bool) { return o.Shapes[key], o.Shapes[key] != nil },
		Extension: func(name string, d *stored.Decoder) bool {
			registered, _ := extensionKinds.Load(name)
			kind, known := registered.(*ExtensionKind)
			if known = known && kind.Decode != nil; !known {
				return false
			}
			if state := kind.Decode(new(Decoder(stored.SealDecoder(d)))); state != nil {
				s.extensions = append(s.extensions, savedExtension{kind, state})
			}
			return true
		},
	}
}

// UnmarshalSnapshot reads what [Snapshot.MarshalBinary] wrote, and refuses anything else.
// The program must import the packages whose things are in it, such as soft.
func UnmarshalSnapshot(data []byte, options *SnapshotOptions) (*Snapshot, error) {
	s, o := &Snapshot{}, optional.Or(options, SnapshotOptions{})
	var err error
	if s.saved, err = world.Decode(data, s.sources(&o)); err != nil {
		return nil, err
	}
	return s, nil
}

// ErrOtherBase is the error for a delta that is read with another base than it was made from.
var ErrOtherBase = world.ErrOtherBase

// MarshalDelta returns the bytes that turn a base into exactly this snapshot. They leave out the bodies, joints,
// contacts and shapes that the base has, and pack the rest.
//
// The base may be any snapshot that the reader has too, of this world or of its own. The level as it was loaded
// makes a lean save or a late join, and the last tick that a client acknowledged makes an update. Nil is an empty one.
func (s *Snapshot) MarshalDelta(base *Snapshot, options *SnapshotOptions) ([]byte, error) {
	if s.saved == nil {
		return nil, errEmptySnapshot
	}
	return s.saved.EncodeDelta(s.sections(), base.asBase(optional.Or(options, SnapshotOptions{}).Library))
}

func (s *Snapshot) asBase(library *shape.Library) world.Base {
	return world.Base{Snapshot: s.core(), Extensions: s.sections(), Library: (*form.Library)(library)}
}

// UnmarshalDelta reads what [Snapshot.MarshalDelta] wrote, given an equal base, which it does not change.
// It reads a whole snapshot too.
func UnmarshalDelta(base *Snapshot, data []byte, options *SnapshotOptions) (*Snapshot, error) {
	if !world.IsDelta(data) {
		return UnmarshalSnapshot(data, options)
	}
	const defaultMaxBytes = 256 << 20
	s, o := &Snapshot{}, optional.Or(options, SnapshotOptions{})
	var err error
	if s.saved, err = world.DecodeDelta(data, base.asBase(o.Library), s.sources(&o), uint64(cmp.Or(max(o.MaxBytes, 0), defaultMaxBytes))); err != nil {
		return nil, err
	}
	return s, nil
}
