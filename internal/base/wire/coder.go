package wire

import "math/bits"

// odds is how likely a kind of bit has lately been to be 1. The zero value knows nothing.
type odds struct {
	// lean is the chance, in 65536ths, less a half.
	lean int16
	seen uint8
}

// learningRates follow the mean of the first bits seen, and then fade the old ones.
var learningRates = func() (rates [48]int32) {
	for seen := range rates {
		rates[seen] = int32(1 << 16 / (2*seen + 3))
	}
	return rates
}()

func (o *odds) learn(bit uint64) {
	const surest = 1<<15 - 64
	target := int32(bit)*2*surest - surest
	if o.lean += int16((target - int32(o.lean)) * learningRates[o.seen] >> 15); int(o.seen) < len(learningRates)-1 {
		o.seen++
	}
}

// A coder is a binary arithmetic coder, beside a plain stream for the bits that nothing predicts. Each method
// writes its value, or reads one and ignores it, and returns it, so that one function describes a format both ways.
type coder struct {
	reading bool
	// The code lies from low to high. Reading, window has its next 32 bits.
	low, high, window uint32
	coded, raw        []byte
	pending           uint64
	pendingBits       int
	// short says that a reader ran out of data.
	short bool
}

func newEncoder() *coder { return &coder{high: 1<<32 - 1} }

func (c *coder) finish(w *Writer) {
	if c.pendingBits > 0 {
		c.raw = append(c.raw, byte(c.pending))
	}
	w.Bytes(append(c.coded, byte(c.low>>24), byte(c.low>>16), byte(c.low>>8), byte(c.low)))
	w.Bytes(c.raw)
}

func newDecoder(r *Reader) *coder {
	c := &coder{reading: true, high: 1<<32 - 1, coded: r.Bytes(), raw: r.Bytes()}
	for range 4 {
		c.window = c.window<<8 | uint32(c.next(&c.coded))
	}
	return c
}

func (c *coder) next(data *[]byte) (b byte) {
	if len(*data) == 0 {
		c.short = true
		return 0
	}
	b, *data = (*data)[0], (*data)[1:]
	return b
}

func (c *coder) bit(o *odds, bit uint64) uint64 {
	middle := c.low + uint32(uint64(c.high-c.low)*uint64(int32(o.lean)+1<<15)>>16)
	if c.reading {
		bit = oneIf(c.window <= middle)
	}
	if bit != 0 {
		c.high = middle
	} else {
		c.low = middle + 1
	}
	for o.learn(bit); (c.low^c.high)>>24 == 0; c.low, c.high = c.low<<8, c.high<<8|0xff {
		if c.reading {
			c.window = c.window<<8 | uint32(c.next(&c.coded))
		} else {
			c.coded = append(c.coded, byte(c.high>>24))
		}
	}
	return bit
}

func oneIf(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// symbol codes a number below len(tree), which is a power of two.
func (c *coder) symbol(tree []odds, value uint64) uint64 {
	node := uint64(1)
	for place := bits.TrailingZeros(uint(len(tree))) - 1; place >= 0; place-- {
		node = node<<1 | c.bit(&tree[node], value>>place&1)
	}
	return node - uint64(len(tree))
}

// plain passes the lowest bits of a value through the plain stream.
func (c *coder) plain(count int, value uint64) uint64 {
	if count > 32 {
		return c.plain(32, value) | c.plain(count-32, value>>32)<<32
	}
	mask := uint64(1)<<count - 1
	if !c.reading {
		c.pending |= value & mask << c.pendingBits
		for c.pendingBits += count; c.pendingBits >= 8; c.pendingBits -= 8 {
			c.raw, c.pending = append(c.raw, byte(c.pending)), c.pending>>8
		}
		return value & mask
	}
	for ; c.pendingBits < count; c.pendingBits += 8 {
		c.pending |= uint64(c.next(&c.raw)) << c.pendingBits
	}
	value, c.pending, c.pendingBits = c.pending&mask, c.pending>>count, c.pendingBits-count
	return value
}

// magnitudes is the odds of a number's length in bits.
type magnitudes [64]odds

// positive codes a number above zero as its length and then its lower bits.
func (c *coder) positive(m *magnitudes, value uint64) uint64 {
	lower := c.symbol(m[:], uint64(bits.Len64(value|1)-1))
	return 1<<lower | c.plain(int(lower), value)
}

func zigzag(v int64) uint64   { return uint64(v<<1 ^ v>>63) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }
