package wire

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// patchModel is what has been learnt of a run of bytes.
type patchModel struct {
	// copies is by whether the last token was a copy.
	copies             [2]odds
	sameDistance       [2]odds
	distances, lengths magnitudes
	// literals is by the top of the byte before.
	literals [8][256]odds

	distance   int
	afterCopy  uint64
	lastOfText byte
}

// A token is one literal byte, or a copy of some bytes from a distance before.
type token struct {
	literal          byte
	distance, length int
}

func (m *patchModel) code(c *coder, t token) token {
	after := m.afterCopy
	if m.afterCopy = c.bit(&m.copies[after], oneIf(t.length > 0)); m.afterCopy == 0 {
		return token{literal: byte(c.symbol(m.literals[m.lastOfText>>5][:], uint64(t.literal)))}
	}
	const most = 1<<31 - 1
	if c.bit(&m.sameDistance[after], oneIf(t.distance == m.distance)) == 0 {
		m.distance = int(min(c.positive(&m.distances, uint64(t.distance)), most))
	}
	return token{distance: m.distance, length: int(min(c.positive(&m.lengths, uint64(t.length)), most))}
}

// Patch writes data in few bytes, as copies from itself and from a base that the reader has too, and the bytes between them.
func (w *Writer) Patch(base, data []byte) {
	if w.Uint(uint64(len(data))); len(data) == 0 {
		return
	}
	const gram, shortest = 8, 4
	text, c, m := slices.Concat(base, data), newEncoder(), &patchModel{distance: len(base)}
	order := min(bits.Len(uint(len(text))), 22)
	latest := make([]int32, 1<<order) // one more than the last place of each hash
	entry := func(at int) *int32 {
		return &latest[binary.LittleEndian.Uint64(text[at:])*0x9E3779B97F4A7C15>>(64-order)]
	}
	for at, indexed := len(base), 0; at < len(text); {
		t := token{literal: text[at], distance: m.distance}
		if t.distance > 0 {
			t.length = commonPrefix(text[at-t.distance:], text[at:])
		}
		if t.length < 4*gram && at+gram <= len(text) {
			for ; indexed < at; indexed++ {
				*entry(indexed) = int32(indexed + 1)
			}
			if from := int(*entry(at)) - 1; from >= 0 {
				if length := commonPrefix(text[from:], text[at:]); length >= gram && length > t.length+shortest {
					t.distance, t.length = at-from, length
				}
			}
		}
		if t.length < shortest {
			t.length = 0
		}
		m.code(c, t)
		at += max(t.length, 1)
		m.lastOfText = text[at-1]
	}
	c.finish(w)
}

// Patch reads what Writer.Patch wrote. It asks afford before it allocates.
func (r *Reader) Patch(base []byte, afford func(bytes uint64) bool) []byte {
	size := r.Uint()
	if size == 0 || !afford(size) {
		return nil
	}
	c, m, end := newDecoder(r), &patchModel{distance: len(base)}, len(base)+int(size)
	text := slices.Clone(base)
	for len(text) < end {
		t := m.code(c, token{})
		if c.short || t.length > 0 && (t.distance == 0 || t.distance > len(text) || t.length > end-len(text)) {
			r.Fail("a packed run of bytes ends too early, or copies what is not there")
			return nil
		}
		if t.length == 0 {
			text = append(text, t.literal)
		}
		for from, left := len(text)-t.distance, t.length; left > 0; {
			run := min(left, len(text)-from)
			text, left = append(text, text[from:from+run]...), left-run
		}
		m.lastOfText = text[len(text)-1]
	}
	return text[len(base):]
}
