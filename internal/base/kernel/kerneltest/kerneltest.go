// Package kerneltest checks a generated kernel's assembly against its twin.
package kerneltest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/scree3d/scree/internal/base/kernel"
)

// A Role says how a kernel uses a parameter.
type Role int

// The roles, named as the gen package names them. Scalars are a One.
const (
	Batches Role = iota
	Streamed
	One
	Table
	Consecutive
	Picked
	Found
)

const (
	rounds    = 48
	maxTurns  = 3
	shelfSize = 16
	maxCount  = 4 // of an int32 that a kernel branches on, or that bounds a scatter
)

// scales has the types that hold row numbers.
var scales = map[reflect.Type]int32{reflect.TypeFor[kernel.Indices](): 1, reflect.TypeFor[kernel.Offsets](): kernel.OffsetScale}

// SameBits calls both functions on equal seeded data and fails unless they leave
// equal bits. All NaNs count as equal.
func SameBits(t *testing.T, vector, twin any, roles ...Role) {
	t.Helper()
	compare(t, vector, twin, roles, nil)
}

func compare(t *testing.T, vector, twin any, roles []Role, pairs *pairing) {
	t.Helper()
	if !kernel.Vector {
		t.Skip("this build has no assembly")
	}
	signature := reflect.TypeOf(vector)
	for round := range rounds {
		// WebAssembly skips a paired kernel's blocks four lanes at a time. A block adds zero times
		// something to the lanes that it masks, which changes no number only while all are finite.
		if pairs != nil && runtime.GOARCH == "wasm" && round%styles == special {
			continue
		}
		got, want := arguments(signature, roles, round), arguments(signature, roles, round)
		pairs.choose(round, got, want)
		pairs.interleave(got, roles, false)
		got = append(got, reflect.ValueOf(vector).Call(got)...)
		pairs.interleave(got, roles, true)
		want = append(want, reflect.ValueOf(twin).Call(want)...)
		if found := slices.Index(roles, Found); found >= 0 {
			got[found], want[found] = listed(got[found], got[len(roles)]), listed(want[found], got[len(roles)])
		}
		for i := range got {
			if fault := difference(got[i], want[i]); fault != "" {
				t.Fatalf("round %d: argument %d%s", round, i, fault)
			}
		}
	}
}

// listed returns the part of a list that a kernel has filled.
func listed(list, count reflect.Value) reflect.Value {
	if count.Uint() == kernel.Overflow {
		return list.Elem().Slice(0, 0)
	}
	return list.Elem().Slice(0, int(count.Uint()))
}

// A filler makes one round's data.
type filler struct {
	*rand.Rand
	style   int
	indices []*kernel.Indices // each lane holds the scale of its number until it is given one
	// With picks set, each int32 follows on from the last, so that no turn picks a batch twice.
	picks bool
	last  int32
}

// The styles of data. Positive numbers keep roots finite, and equal lanes let a
// branch on a mask be skipped.
const (
	positive = iota
	signed
	positiveEqualLanes
	signedEqualLanes
	special
	styles
)

var specials = []float32{
	0, 0, float32(math.Copysign(0, -1)), 1, 1, -1, 1e-40, -1e-25, 1e30,
	float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN()),
}

func arguments(signature reflect.Type, roles []Role, round int) []reflect.Value {
	f := &filler{Rand: rand.New(rand.NewPCG(uint64(round), 1)), style: round % styles, picks: slices.Contains(roles, Picked)}
	turns := maxTurns - round%(maxTurns+1)
	args := make([]reflect.Value, len(roles))
	filled := func(i, length int) {
		args[i] = reflect.MakeSlice(signature.In(i), length, length)
		f.fill(args[i])
	}
	for i, role := range roles {
		switch role {
		case Batches, Streamed:
			filled(i, turns)
		case Consecutive:
			filled(i, turns*kernel.Lanes)
		case Picked:
			filled(i, shelfSize+kernel.Lanes) // a lane may be added to a number
		case Found:
			args[i] = reflect.New(signature.In(i).Elem())
		case One:
			args[i] = reflect.New(signature.In(i).Elem())
			f.fill(args[i].Elem())
		}
	}
	// No two lanes share a row.
	rows := f.Perm(len(f.indices) * kernel.Lanes)
	for i, row := range rows {
		f.indices[i/kernel.Lanes][i%kernel.Lanes] *= int32(row)
	}
	for i, role := range roles {
		if role == Table {
			filled(i, len(rows))
		}
	}
	return args
}

func (f *filler) float() float32 {
	size := float32(1+f.IntN(1<<23)) / (3 << 20)
	switch {
	case f.style == special && f.IntN(8) == 0:
		return specials[f.IntN(len(specials))]
	case f.style != positive && f.style != positiveEqualLanes && f.IntN(2) == 0:
		return -size
	}
	return size
}

func (f *filler) fill(v reflect.Value) {
	var at unsafe.Pointer
	if v.CanAddr() {
		at = v.Addr().UnsafePointer()
	}
	switch {
	case scales[v.Type()] != 0:
		f.indices = append(f.indices, (*kernel.Indices)(at))
		copy((*kernel.Indices)(at)[:], slices.Repeat([]int32{scales[v.Type()]}, kernel.Lanes))
	case v.Type() == reflect.TypeFor[kernel.Floats]() && (f.style == positiveEqualLanes || f.style == signedEqualLanes):
		*(*kernel.Floats)(at) = kernel.Splat(f.float())
	case v.Kind() == reflect.Float32:
		*(*float32)(at) = f.float()
	case v.Kind() == reflect.Float64:
		*(*float64)(at) = float64(f.float()) / 3
	case v.Kind() == reflect.Uint8: // a choice
		*(*uint8)(at) = uint8(f.IntN(2))
	case v.Kind() == reflect.Int32 && f.picks:
		f.last = (f.last + 1) % shelfSize
		*(*int32)(at) = f.last
	case v.Kind() == reflect.Int32:
		*(*int32)(at) = f.Int32N(maxCount + 1)
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		for i := range v.Len() {
			f.fill(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).Name != "_" {
				f.fill(v.Field(i))
			}
		}
	}
}

// difference describes the first place where the values differ, or returns "".
func difference(got, want reflect.Value) string {
	switch got.Kind() {
	case reflect.Pointer:
		return difference(got.Elem(), want.Elem())
	case reflect.Array, reflect.Slice:
		for i := range got.Len() {
			if fault := difference(got.Index(i), want.Index(i)); fault != "" {
				return fmt.Sprintf("[%d]%s", i, fault)
			}
		}
		return ""
	case reflect.Struct:
		for i := range got.NumField() {
			if fault := difference(got.Field(i), want.Field(i)); fault != "" {
				return "." + got.Type().Field(i).Name + fault
			}
		}
		return ""
	case reflect.Float32, reflect.Float64:
		a, b := got.Float(), want.Float()
		if math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b) {
			return ""
		}
	default:
		if got.Equal(want) {
			return ""
		}
	}
	return fmt.Sprintf(" is %v from the assembly and %v from the twin", got, want)
}
