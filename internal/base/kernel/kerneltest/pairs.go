package kerneltest

import (
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/scree3d/scree/internal/base/kernel"
)

// SameBitsInPairs is SameBits for a kernel that pairs by a flag, at some bytes into the batches of its first parameter.
func SameBitsInPairs(t *testing.T, flagOffset int, vector, twin any, roles ...Role) {
	t.Helper()
	compare(t, vector, twin, roles, &pairing{flagOffset: flagOffset})
}

// pairing makes one pair of a round's batches. Nil makes none.
type pairing struct {
	flagOffset int
	first      int // or -1
}

// choose gives two batches the same counts, and clears all other flags.
func (p *pairing) choose(round int, sets ...[]reflect.Value) {
	if p == nil {
		return
	}
	if p.first = round / (maxTurns + 1) % maxTurns; p.first+1 >= sets[0][0].Len() || !kernel.AVX512 {
		p.first = -1
	}
	for _, args := range sets {
		batches := args[0]
		for i := range batches.Len() {
			batch := batches.Index(i)
			for j := range batch.NumField() {
				if field := batch.Field(j); field.Kind() == reflect.Int32 && i > 0 && i-1 == p.first {
					*(*int32)(field.Addr().UnsafePointer()) = int32(batches.Index(p.first).Field(j).Int())
				}
			}
			flag := (*int32)(unsafe.Add(batch.Addr().UnsafePointer(), p.flagOffset))
			if *flag = 0; i == p.first {
				*flag = 1
			}
		}
	}
}

// interleave lays the pair's streamed elements out as one batch of sixteen lanes, or back.
func (p *pairing) interleave(args []reflect.Value, roles []Role, back bool) {
	for i, role := range roles {
		if role != Streamed || p.first < 0 {
			continue
		}
		element := args[i].Index(p.first)
		count := int(element.Type().Size() / unsafe.Sizeof(kernel.Floats{}))
		values := unsafe.Slice((*kernel.Floats)(element.Addr().UnsafePointer()), 2*count)
		before := slices.Clone(values)
		for apart := range values {
			if together := apart%count*2 + apart/count; back {
				values[apart] = before[together]
			} else {
				values[together] = before[apart]
			}
		}
	}
}
