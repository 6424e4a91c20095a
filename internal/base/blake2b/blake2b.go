// Package blake2b is the hash of RFC 7693. The standard library's hashes would bring its whole
// cryptographic module into the browser package, about 150 kB compressed.
package blake2b

import (
	"encoding/binary"
	"math/bits"
)

const blockSize = 128

var initial = [8]uint64{
	0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
	0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
}

// schedule gives, for each round, the order of the block's words from the highest hexadecimal digit down.
var schedule = [10]uint64{
	0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
	0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
}

// Sum128 returns the 16-byte BLAKE2b digest of data, with no key.
func Sum128(data []byte) (sum [16]byte) {
	state, count := initial, uint64(0)
	state[0] ^= 0x0101_0000 | uint64(len(sum))
	for ; len(data) > blockSize; data = data[blockSize:] {
		count += blockSize
		compress(&state, (*[blockSize]byte)(data), count, 0)
	}
	var last [blockSize]byte
	count += uint64(copy(last[:], data))
	compress(&state, &last, count, ^uint64(0))
	binary.LittleEndian.PutUint64(sum[:], state[0])
	binary.LittleEndian.PutUint64(sum[8:], state[1])
	return sum
}

func compress(state *[8]uint64, block *[blockSize]byte, count, final uint64) {
	var words, v [16]uint64
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(block[8*i:])
	}
	copy(v[:], state[:])
	copy(v[8:], initial[:])
	v[12] ^= count
	v[14] ^= final
	for round := range 12 {
		order := schedule[round%len(schedule)]
		for step := range 8 { // the four columns, and then the four diagonals
			slant := step >> 2
			i, j, k, l := step&3, 4+(step+slant)&3, 8+(step+2*slant)&3, 12+(step+3*slant)&3
			a, b, c, d := v[i], v[j], v[k], v[l]
			a += b + words[order>>60]
			d = bits.RotateLeft64(d^a, -32)
			c += d
			b = bits.RotateLeft64(b^c, -24)
			a += b + words[order>>56&15]
			d = bits.RotateLeft64(d^a, -16)
			c += d
			v[i], v[j], v[k], v[l], order = a, bits.RotateLeft64(b^c, -63), c, d, order<<8
		}
	}
	for i := range state {
		state[i] ^= v[i] ^ v[i+8]
	}
}
