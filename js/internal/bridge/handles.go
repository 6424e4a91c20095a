//go:build wasip1

package bridge

import (
	"reflect"

	"github.com/scree3d/scree/physics"
)

// An entry is a value that JavaScript holds by number. Number zero is none.
type entry struct {
	value any
	// world is what the value is part of, or nil. Freeing a world frees its parts.
	world *physics.World
}

var (
	entries = make([]entry, 1)
	numbers = map[any]int32{}
	vacant  []int32
)

// ReadHandle returns the value that JavaScript names, or nil.
//
//go:noinline
func ReadHandle() any { return entries[ReadCount()].value }

// WriteHandle writes the number of a value, which is the same for equal values until it is
// released, and then that of its world.
//
//go:noinline
func WriteHandle(value any, zero bool) {
	if zero {
		WriteNumber(0)
		WriteNumber(0)
		return
	}
	n := number(value)
	WriteNumber(float64(n))
	if world := entries[n].world; world != nil {
		WriteNumber(float64(number(world)))
	} else {
		WriteNumber(0)
	}
}

// Adopt makes a pointer into a world one of its parts.
func Adopt(world *physics.World, part any) {
	n := number(part)
	entries[n].world = world
}

func number(value any) int32 {
	n, known := numbers[value]
	if known {
		return n
	}
	if last := len(vacant) - 1; last >= 0 {
		n, vacant = vacant[last], vacant[:last]
	} else {
		n, entries = int32(len(entries)), append(entries, entry{})
	}
	entries[n], numbers[value] = entry{value: value}, n
	if v := reflect.ValueOf(value); v.Kind() == reflect.Struct {
		entries[n].world = worldIn(v)
	}
	return n
}

// worldIn finds the world that a handle such as a Body, a Joint or a Character points to.
func worldIn(v reflect.Value) *physics.World {
	switch {
	case v.Type() == reflect.TypeFor[*physics.World]():
		return (*physics.World)(v.UnsafePointer())
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if world := worldIn(v.Field(i)); world != nil {
				return world
			}
		}
	}
	return nil
}

func drop(n int32) {
	delete(numbers, entries[n].value)
	entries[n] = entry{}
	vacant = append(vacant, n)
}
