package wasm

import (
	"encoding/binary"
	"fmt"
)

// A malformed is raised by panic where the input is not what the Go linker writes.
type malformed struct{ error }

func fail(format string, args ...any) { panic(malformed{fmt.Errorf(format, args...)}) }

type reader []byte

func (r *reader) take(n int) []byte {
	if n > len(*r) {
		fail("it is cut short")
	}
	taken := (*r)[:n:n]
	*r = (*r)[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) count() int {
	n, size := binary.Uvarint(*r)
	if size <= 0 {
		fail("it is cut short")
	}
	r.take(size)
	return int(n)
}

func (r *reader) signed() int64 {
	var n int64
	for shift := 7; ; shift += 7 {
		b := r.byte()
		n |= int64(b&0x7f) << (shift - 7)
		if b < 0x80 {
			if b >= 0x40 && shift < 64 {
				n |= -1 << shift
			}
			return n
		}
	}
}

func (r *reader) sized() []byte { return r.take(r.count()) }

type writer []byte

func (w *writer) bytes(b ...byte) { *w = append(*w, b...) }

func (w *writer) count(n int) { *w = binary.AppendUvarint(*w, uint64(n)) }

func (w *writer) signed(n int64) {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		w.bytes(byte(n) | 0x80)
	}
	w.bytes(byte(n) & 0x7f)
}

func (w *writer) sized(b []byte) {
	w.count(len(b))
	w.bytes(b...)
}
