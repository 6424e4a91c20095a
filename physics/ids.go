package physics

import (
	"fmt"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/table"
)

// MaxID is the highest id of a body or a joint. A float64 holds every one exactly.
const MaxID = table.MaxID

// ErrIDTaken is the error for a chosen id that another body, or another joint, has.
var ErrIDTaken = table.ErrIDTaken

// BodyID names a body across machines and snapshots, and is never zero.
//
// Automatic ids count up from 1 and pass over those in use, so worlds that are given the same calls give out
// the same ones. A body with a chosen [BodyOptions.ID], or a [BodyOptions.Local] one, does not advance that count.
// Choose ids below 1<<51: [BodyID.Child] and local bodies have those above.
type BodyID uint64

// Local reports whether the id is that of a [BodyOptions.Local] body, or a child of one.
func (id BodyID) Local() bool { return id&table.Local != 0 }

// Child returns the id for a piece of a body, as of a fragment from one of its cuts. It depends on nothing but
// its arguments, so machines agree on it whatever else each has added. It is a hash of 51 bits: should
// a body have it already, take the Child(0, 0) of that.
func (id BodyID) Child(cut, piece uint64) BodyID {
	var h wire.Hash
	h.Uint(uint64(id))
	h.Uint(cut)
	h.Uint(piece)
	return id&table.Local | table.Derived | BodyID(h.Sum()%table.Derived)
}

// JointID names a joint as a [BodyID] does a body. Joints and bodies are counted apart.
type JointID uint64

// Local reports whether the id is that of a [JointOptions.Local] joint.
func (id JointID) Local() bool { return id&table.Local != 0 }

// idRequest turns the options ID and Local into what the tables take.
func idRequest[ID ~uint64](id ID, local bool) (uint64, error) {
	switch {
	case id == 0 && local:
		return table.Local, nil
	case id == table.Local:
		return 0, fmt.Errorf("id %d is reserved", id)
	case local && id&table.Local == 0:
		return 0, fmt.Errorf("it is local, and its id %d is not", id)
	}
	return uint64(id), nil
}

// A forgetter is an extension that keeps something by body id.
type forgetter interface{ Forget(BodyID) }

// forgetID tells the extensions that a chosen id, which may have been a removed body's, now names a new one.
func (w *World) forgetID(id BodyID) {
	for _, e := range w.extensions {
		if f, ok := e.Extension.(forgetter); ok {
			f.Forget(id)
		}
	}
}
