package kernel

import (
	"math"
	"math/bits"
)

// Overflow is what a kernel returns in place of a count when one of its lists has no more room.
const Overflow = math.MaxUint32

// AppendLanes appends first+i for each bit i of mask, in rising order.
func AppendLanes(list []int32, mask uint32, first int32) []int32 {
	for ; mask != 0; mask &= mask - 1 {
		list = append(list, first+int32(bits.TrailingZeros32(mask)))
	}
	return list
}
