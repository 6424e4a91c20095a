package wire

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
)

// Hash digests numbers in order, to tell whether two runs agree. It is fast and
// not cryptographic. The zero value is ready.
type Hash struct{ state uint64 }

// Uint adds a whole number.
func (h *Hash) Uint(v uint64) {
	// Each round is one-to-one in the state and in v, so a single difference never cancels.
	h.state = bits.RotateLeft64((h.state^v)*0x9E3779B97F4A7C15, 29) + 0x632BE59BD9B4E019
}

// Float adds a number. The two zeros count as one.
func (h *Hash) Float(v float64) { h.Uint(math.Float64bits(v + 0)) }

// Vec3 adds a vector.
func (h *Hash) Vec3(v geom.Vec3) {
	h.Float(v.X)
	h.Float(v.Y)
	h.Float(v.Z)
}

// Quat adds a rotation.
func (h *Hash) Quat(q geom.Quat) {
	h.Vec3(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z})
	h.Float(q.W)
}

// Text adds a string.
func (h *Hash) Text(v string) {
	h.Uint(uint64(len(v)))
	for ; v != ""; v = v[min(8, len(v)):] {
		var word [8]byte
		copy(word[:], v)
		h.Uint(binary.LittleEndian.Uint64(word[:]))
	}
}

// HashRow adds all that WriteTable would write of a row.
func HashRow[T any](h *Hash, row *T) { h.Uint(ColumnsOf[T]().Digest(row)) }

// HashRows is HashRow for a list.
func HashRows[T any](h *Hash, rows []T) {
	columns := ColumnsOf[T]()
	h.Uint(uint64(len(rows)))
	for i := range rows {
		h.Uint(columns.Digest(&rows[i]))
	}
}

// Mix returns the digest of a few numbers. Those of things that have no order can be summed.
func Mix(values ...uint64) uint64 {
	var h Hash
	for _, v := range values {
		h.Uint(v)
	}
	return h.Sum()
}

// Sum returns the digest so far.
func (h *Hash) Sum() uint64 {
	mixed := (h.state ^ h.state>>32) * 0xD6E8FEB86659FD93
	return mixed ^ mixed>>32
}
