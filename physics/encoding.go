package physics

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/shape"
)

// A Hash digests the state of an [Extension].
type Hash wire.Hash

// Uint adds a whole number.
func (h *Hash) Uint(v uint64) { (*wire.Hash)(h).Uint(v) }

// Float adds a number.
func (h *Hash) Float(v float64) { (*wire.Hash)(h).Float(v) }

// Vec3 adds a vector.
func (h *Hash) Vec3(v geom.Vec3) { (*wire.Hash)(h).Vec3(v) }

// HashRow adds every field of a row that [EncodeRows] could write.
func HashRow[T any](h *Hash, row *T) { wire.HashRow((*wire.Hash)(h), row) }

// An Encoder writes an [ExtensionState] into a snapshot's bytes.
type Encoder stored.SealedEncoder

// Bytes writes data of any length.
func (e *Encoder) Bytes(data []byte) { stored.Writing(e).Bytes(data) }

// Shape writes a shape, which may be nil. One that is used many times in a snapshot is stored once.
func (e *Encoder) Shape(s *shape.Shape) { stored.Writing(e).Form(formOf(s)) }

// EncodeRows writes rows that are made of numbers of fixed size, bools, arrays and structs, after the
// names of their fields. A `wire` tag gives a field another name, or with "-" leaves it out.
func EncodeRows[T any](e *Encoder, rows []T) { wire.WriteTable(&stored.Writing(e).Writer, rows) }

// A Decoder reads what an [Encoder] wrote, in the same order. After a failure it gives zero values.
type Decoder stored.SealedDecoder

// Bytes reads data, which is part of the snapshot's own bytes.
func (d *Decoder) Bytes() []byte { return stored.Reading(d).Bytes() }

// Shape reads a shape, or nil.
func (d *Decoder) Shape() *shape.Shape { return (*shape.Shape)(form.Seal(stored.Reading(d).Form())) }

// Fail makes the snapshot be refused, with a message in the manner of fmt.Errorf.
func (d *Decoder) Fail(format string, args ...any) { stored.Reading(d).Fail(format, args...) }

// DecodeRows reads what [EncodeRows] wrote, matching fields by name. One that the data lacks is zero,
// so a row may gain fields from one version of your program to the next.
func DecodeRows[T any](d *Decoder) []T { return wire.ReadTable[T](&stored.Reading(d).Reader) }
