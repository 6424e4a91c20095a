// Package wire writes and reads the binary form of snapshots, and hashes state.
//
// The form is the same on every machine: little-endian, with whole numbers as
// varints. A [Reader] never panics or allocates more than its input can justify;
// after its first failure it returns zeros, so callers check [Reader.Err] once.
package wire

import (
	"encoding/binary"
	"fmt"
	"math"
)

// Writer appends values to Data.
type Writer struct {
	Data []byte
	// Comparing makes the data the same on every machine, by dropping the sign of a zero, and readies it for Compare.
	Comparing bool
	tables    []tableNote
	err       error
}

// Fail records the first reason why the data is not whole.
func (w *Writer) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Err returns what Fail recorded.
func (w *Writer) Err() error { return w.err }

// Uint writes an unsigned number.
func (w *Writer) Uint(v uint64) { w.Data = binary.AppendUvarint(w.Data, v) }

// Int writes a signed number.
func (w *Writer) Int(v int64) { w.Data = binary.AppendVarint(w.Data, v) }

// Float writes every bit of v.
func (w *Writer) Float(v float64) {
	if w.Comparing && v == 0 {
		v = 0
	}
	w.Data = binary.LittleEndian.AppendUint64(w.Data, math.Float64bits(v))
}

// Bytes writes v after its length.
func (w *Writer) Bytes(v []byte) {
	w.Uint(uint64(len(v)))
	w.Data = append(w.Data, v...)
}

// Text writes v after its length.
func (w *Writer) Text(v string) {
	w.Uint(uint64(len(v)))
	w.Data = append(w.Data, v...)
}

// Reader takes values from the front of Data.
type Reader struct {
	Data []byte
	err  error
}

// Fail records the first reason why the data cannot be used, and drops the rest of it.
func (r *Reader) Fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
	r.Data = nil
}

// Err returns the first failure.
func (r *Reader) Err() error { return r.err }

func (r *Reader) take(size int) []byte {
	if size > len(r.Data) {
		r.Fail("it ends too early")
		return nil
	}
	taken := r.Data[:size:size]
	r.Data = r.Data[size:]
	return taken
}

// Uint reads an unsigned number.
func (r *Reader) Uint() uint64 {
	v, size := binary.Uvarint(r.Data)
	if size <= 0 {
		r.Fail("it ends too early")
		return 0
	}
	r.take(size)
	return v
}

// Int reads a signed number.
func (r *Reader) Int() int64 { return unzigzag(r.Uint()) }

// Float reads a number, which may be infinite but not NaN.
func (r *Reader) Float() float64 {
	data := r.take(8)
	if data == nil {
		return 0
	}
	v := math.Float64frombits(binary.LittleEndian.Uint64(data))
	if math.IsNaN(v) {
		r.Fail("it holds a NaN")
		return 0
	}
	return v
}

// Count reads the length of a list whose items take at least bytesEach, and
// refuses one that the rest of the data could not hold.
func (r *Reader) Count(bytesEach int) int {
	count := r.Uint()
	if count > uint64(len(r.Data)/max(bytesEach, 1)) {
		r.Fail("it claims %d items, more than it holds", count)
		return 0
	}
	return int(count)
}

// Bytes reads a run of bytes, which shares memory with Data.
func (r *Reader) Bytes() []byte { return r.take(r.Count(1)) }

// Text reads a string.
func (r *Reader) Text() string { return string(r.Bytes()) }
