package stream

import (
	"math/bits"
	"slices"
)

// bitCoder writes values as runs of bits, or reads them. One function for both ways keeps the two from differing:
// each method takes the value to write, and returns the value that was written or read.
type bitCoder struct {
	data []byte
	// at counts the bits so far.
	at      int
	reading bool
	// failed says that what was read made no sense, or ran out. Zeros are read from then on.
	failed bool
}

func (c *bitCoder) reset() { c.data, c.at = c.data[:0], 0 }

// fixed codes the low bits of a value, of which there are up to 64.
func (c *bitCoder) fixed(value uint64, width int) (coded uint64) {
	if c.failed = c.failed || c.reading && c.at+width > 8*len(c.data); c.failed {
		return 0
	}
	for done := 0; done < width; {
		used := c.at & 7
		count := min(8-used, width-done)
		mask := byte(1<<count - 1)
		if !c.reading {
			if used == 0 {
				c.data = append(c.data, 0)
			}
			c.data[c.at>>3] |= byte(value>>done) & mask << used
		}
		coded |= uint64(c.data[c.at>>3]>>used&mask) << done
		c.at, done = c.at+count, done+count
	}
	return coded
}

func (c *bitCoder) flag(set bool) bool {
	if set {
		return c.fixed(1, 1) != 0
	}
	return c.fixed(0, 1) != 0
}

// unary codes a count up to most as that many ones and a zero.
func (c *bitCoder) unary(count, most int) (coded int) {
	for c.flag(coded < count) {
		if coded++; coded > most {
			c.failed = true
			return 0
		}
	}
	return coded
}

// count codes a number that is mostly small, by the exponential Golomb code.
func (c *bitCoder) count(value uint64) uint64 {
	width := c.unary(bits.Len64(value+1)-1, 62)
	return 1<<width | c.fixed(value+1, width) - 1
}

// change codes a number that is mostly as expected, and otherwise may be anything.
func (c *bitCoder) change(value, expected int64) int64 {
	if !c.flag(value != expected) {
		return expected
	}
	difference := zigzag(value - expected)
	width := int(c.fixed(uint64(bits.Len64(difference)-1), 6))
	return expected + unzigzag(1<<width|c.fixed(difference, width))
}

// vector codes how three numbers differ from what was expected, all in the width that the largest needs.
// That width is coded against a guess, by a Rice code, and returned.
func (c *bitCoder) vector(v *vector, expected vector, guess int) (width int) {
	var differences [3]uint64
	for i := range v {
		differences[i] = zigzag(v[i] - expected[i])
	}
	surprise := zigzag(int64(bits.Len64(differences[0]|differences[1]|differences[2]) - guess))
	surprise = uint64(c.unary(int(surprise>>1), 66))<<1 | c.fixed(surprise, 1)
	if width = guess + int(unzigzag(surprise)); width < 0 || width > 64 {
		c.failed, width = true, 0
	}
	if width == 0 {
		*v = expected
		return 0
	}
	top := width - 1
	tops := c.someOfThree(differences[0]>>top | differences[1]>>top<<1 | differences[2]>>top<<2)
	for i := range v {
		v[i] = expected[i] + unzigzag(tops>>i&1<<top|c.fixed(differences[i], top))
	}
	return width
}

// someOfThree codes three bits that are not all zero, and of which mostly just one is set.
func (c *bitCoder) someOfThree(set uint64) uint64 {
	patterns := [...]uint64{0b001, 0b010, 0b100, 0b011, 0b101, 0b110, 0b111}
	place := uint64(max(slices.Index(patterns[:], set), 0))
	coded := c.fixed(min(place, 3), 2)
	if coded == 3 {
		coded += c.fixed(place-3, 2)
	}
	return patterns[coded]
}

// splice writes bits that another coder wrote, from a whole byte on.
func (c *bitCoder) splice(data []byte, count int) {
	for i := 0; count > 0; i, count = i+1, count-8 {
		c.fixed(uint64(data[i]), min(count, 8))
	}
}

func zigzag(v int64) uint64   { return uint64(v<<1) ^ uint64(v>>63) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }
