package table

import (
	"slices"

	"github.com/scree3d/scree/internal/base/pages"
)

// Copy makes dst equal to src, in its own memory.
func Copy[S ~[]T, T any](dst *S, src S) { *dst = append((*dst)[:0], src...) }

// Reserve gives a table room for a number of rows, so that a burst of them moves it only once.
func Reserve[T any](table *[]T, rows int) {
	if rows > cap(*table) {
		*table = append(pages.Make[T](0, max(rows+rows/8, cap(*table)+cap(*table)/2)+4), *table...)
	}
}

// Extend lengthens a table with zero rows until it has the slot.
func Extend[T any](table *[]T, slot int32) {
	if int(slot) >= len(*table) {
		lengthen(table, int(slot)+1)
	}
}

func lengthen[T any](table *[]T, rows int) {
	Reserve(table, rows)
	old := len(*table)
	*table = (*table)[:rows]
	clear((*table)[old:])
}

// Resize gives scratch memory a length. What it then holds is left over from earlier use.
func Resize[S ~[]T, T any](scratch *S, length int) {
	*scratch = slices.Grow((*scratch)[:0], length)[:length]
}

// Zero is Resize, with every row zero.
func Zero[S ~[]T, T any](scratch *S, length int) {
	Resize(scratch, length)
	clear(*scratch)
}

// PerBlock is the length of the runs into which a parallel stage cuts a list.
const PerBlock = 64

// Blocks returns the number of runs in a list.
func Blocks(list []int32) int { return (len(list) + PerBlock - 1) / PerBlock }

// Block returns one run of a list.
func Block(list []int32, block int) []int32 {
	return list[block*PerBlock : min((block+1)*PerBlock, len(list))]
}
