// Package stored writes and reads the sections of a snapshot, which share one list of shapes.
package stored

import (
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
)

// Encoder writes a section of a snapshot.
type Encoder struct {
	wire.Writer
	// Forms lists the shapes that were referred to.
	Forms   []*form.Form
	numbers map[*form.Form]int
}

// Form writes a reference to a shape, which may be nil. Each is stored once.
func (e *Encoder) Form(f *form.Form) {
	if f != nil && e.numbers[f] == 0 {
		if e.Forms = append(e.Forms, f); e.numbers == nil {
			e.numbers = map[*form.Form]int{}
		}
		e.numbers[f] = len(e.Forms)
	}
	e.Uint(uint64(e.numbers[f]))
}

// Section writes what fill writes, after its length.
func (e *Encoder) Section(fill func(*Encoder)) {
	before := e.Data
	e.Data = nil
	fill(e)
	inside := e.Data
	e.Data = before
	e.Bytes(inside)
}

// Decoder reads a section of a snapshot.
type Decoder struct {
	wire.Reader
	Forms []*form.Form
}

// Form reads what Encoder.Form wrote. After a failure it returns nil.
func (d *Decoder) Form() *form.Form {
	number := d.Uint()
	if number > uint64(len(d.Forms)) {
		d.Fail("it refers to shape %d of %d", number, len(d.Forms))
		return nil
	}
	if number == 0 {
		return nil
	}
	return d.Forms[number-1]
}

// Section reads what Encoder.Section wrote.
func (d *Decoder) Section() *Decoder { return &Decoder{wire.Reader{Data: d.Bytes()}, d.Forms} }

// SealedEncoder underlies the public type of package physics, whose field so stays hidden.
type SealedEncoder = struct{ encoder *Encoder }

// SealedDecoder does likewise.
type SealedDecoder = struct{ decoder *Decoder }

// SealEncoder hides an encoder.
func SealEncoder(e *Encoder) SealedEncoder { return SealedEncoder{e} }

// SealDecoder hides a decoder.
func SealDecoder(d *Decoder) SealedDecoder { return SealedDecoder{d} }

// Writing returns the encoder inside a *physics.Encoder.
func Writing[E ~SealedEncoder](e *E) *Encoder { return SealedEncoder(*e).encoder }

// Reading returns the decoder inside a *physics.Decoder.
func Reading[D ~SealedDecoder](d *D) *Decoder { return SealedDecoder(*d).decoder }
