// Package stored writes and reads the sections of a snapshot, which share one list of shapes.
package stored

import (
	"slices"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
)

// Encoder writes a section of a snapshot.
type Encoder struct {
	wire.Writer
	// Delta says to write only what differs from a base.
	Delta bool
	// Forms lists the shapes that were referred to.
	Forms   []*form.Form
	numbers map[*form.Form]int
	named   map[form.Digest]int
}

// NewDeltaEncoder returns an encoder whose list of shapes starts with those that the base lists.
func NewDeltaEncoder(listed []*form.Form) *Encoder {
	e := &Encoder{Delta: true, Forms: slices.Clip(listed), numbers: map[*form.Form]int{}, named: map[form.Digest]int{}}
	for i, f := range listed {
		e.numbers[f], e.named[f.Digest()] = i+1, i+1
	}
	return e
}

// Form writes a reference to a shape, which may be nil. Each is stored once.
func (e *Encoder) Form(f *form.Form) {
	if f != nil && e.numbers[f] == 0 {
		if e.numbers == nil {
			e.numbers, e.named = map[*form.Form]int{}, map[form.Digest]int{}
		}
		e.numbers[f] = e.number(f)
	}
	e.Uint(uint64(e.numbers[f]))
}

// number lists a shape. Where two ends must agree, equal shapes count as one, since only one end may share them.
func (e *Encoder) number(f *form.Form) int {
	if e.Delta || e.Comparing {
		if number := e.named[f.Digest()]; number != 0 {
			return number
		}
		e.named[f.Digest()] = len(e.Forms) + 1
	}
	e.Forms = append(e.Forms, f)
	return len(e.Forms)
}

// Apart returns what fill writes.
func (e *Encoder) Apart(fill func(*Encoder)) (inside []byte) {
	before := e.Data
	e.Data = nil
	fill(e)
	inside, e.Data = e.Data, before
	return inside
}

// Section writes what fill writes, after its length.
func (e *Encoder) Section(fill func(*Encoder)) { e.Bytes(e.Apart(fill)) }

// Compare returns the first thing in which two sections differ, and the id of its body if that is known.
func Compare(a, b func(*Encoder)) (m wire.Mismatch, id uint64, differ bool) {
	x, y := &Encoder{Writer: wire.Writer{Comparing: true}}, &Encoder{Writer: wire.Writer{Comparing: true}}
	a(x)
	b(y)
	if m, id, differ = wire.Compare(&x.Writer, &y.Writer); differ {
		return m, id, true
	}
	for i := range min(len(x.Forms), len(y.Forms)) {
		if one, other := x.Forms[i].Digest(), y.Forms[i].Digest(); one != other {
			return wire.Mismatch{Field: "Shape", A: one.String(), B: other.String()}, 0, true
		}
	}
	return m, 0, false
}

// Decoder reads a section of a snapshot.
type Decoder struct {
	wire.Reader
	Forms []*form.Form
	// Delta says that it has only what differs from a base. It then has a Budget.
	Delta  bool
	Budget *Budget
	// Lengths has that of each whole Sheet that was read.
	Lengths []int
}

// A Budget bounds the memory that a delta unpacks to, as a few bytes can stand for a great many.
type Budget struct{ Most, spent uint64 }

// Afford spends from the budget, or fails.
func (d *Decoder) Afford(bytes uint64) bool {
	if bytes > d.Budget.Most-d.Budget.spent {
		d.Fail("it unpacks to more than the limit of %d bytes", d.Budget.Most)
		return false
	}
	d.Budget.spent += bytes
	return d.Err() == nil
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
func (d *Decoder) Section() *Decoder {
	return &Decoder{Reader: wire.Reader{Data: d.Bytes()}, Forms: d.Forms, Delta: d.Delta, Budget: d.Budget}
}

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
