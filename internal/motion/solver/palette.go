package solver

import (
	"math/bits"

	"github.com/scree3d/scree/internal/motion/table"
)

// Palette has, for each dynamic body, a bit for each colour that one of its constraints has.
type Palette []uint32

// groundColors are the last colours, kept for contacts with bodies that cannot give
// way. Solved last, they are the ones that hold best.
const groundColors = 2

func (p Palette) of(body int32) uint32 {
	if int(body) < len(p) {
		return p[body]
	}
	return 0
}

// Free returns a colour that neither body has, or Colors.
func (p Palette) Free(a, b int32, ground bool) uint8 {
	const firstGround = Colors - groundColors
	used := p.of(a) | p.of(b)
	if free := ^used >> firstGround; ground && free != 0 {
		return firstGround + uint8(bits.TrailingZeros32(free))
	}
	return uint8(bits.TrailingZeros32(^used))
}

// Fits reports whether a constraint between two bodies may have a colour.
func (p Palette) Fits(a, b int32, color uint8) bool {
	return color <= Colors && (p.of(a)|p.of(b))&(1<<color) == 0
}

// Toggle claims a colour for a body, or frees it.
func (p *Palette) Toggle(body int32, color uint8) {
	table.Extend((*[]uint32)(p), body)
	(*p)[body] ^= 1 << color
}
