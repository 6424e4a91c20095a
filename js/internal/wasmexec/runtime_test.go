package main

import (
	"fmt"
	"iter"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
)

// These pass anywhere. Run through this command, they show that the rewriting keeps what Go's runtime needs.

type link struct {
	next  *link
	value int
}

// descend grows the stack, with pointers into it and to the heap in every frame, and collects at the bottom.
func descend(depth int, above *link) int {
	here := link{&link{above, depth}, depth}
	if depth == 0 {
		runtime.GC()
		return 0
	}
	return descend(depth-1, here.next) + here.next.value
}

func TestStacksGrowAndAreScanned(t *testing.T) {
	if got := descend(2000, nil); got != 2000*2001/2 {
		t.Error(got)
	}
}

func TestGoroutinesResumeInsideNestedLoops(t *testing.T) {
	var group sync.WaitGroup
	totals := make([]int, 4)
	for g := range totals {
		group.Go(func() {
			var chain *link
			for i := range 20 {
				for j := range 20 {
					if chain = (&link{chain, i * j}); (i+j+g)%3 == 0 {
						runtime.Gosched()
					}
				}
				if i%7 == g {
					runtime.GC()
				}
			}
			for ; chain != nil; chain = chain.next {
				totals[g] += chain.value
			}
		})
	}
	group.Wait()
	next, stop := iter.Pull(slices.Values(totals))
	defer stop()
	for total, ok := next(); ok; total, ok = next() {
		if total != 190*190 {
			t.Error(total)
		}
	}
}

func TestPanicsAreRecoveredAfterACollection(t *testing.T) {
	var none *link
	for want, fault := range map[string]func(i int) int{
		"runtime error: index out of range [3] with length 3":              func(i int) int { return []int{1, 2, 3}[i] },
		"runtime error: integer divide by zero":                            func(i int) int { return 1 / (3 - i) },
		"runtime error: invalid memory address or nil pointer dereference": func(i int) int { return []*link{{}, {}, {}, none}[i].value },
	} {
		got, kept := func() (message string, kept *link) {
			defer func() {
				descend(100, kept)
				message = fmt.Sprint(recover())
			}()
			for i := 0; ; i++ {
				kept = &link{kept, i}
				fault(i)
			}
		}()
		if got != want || kept.value != 3 || kept.next.value != 2 {
			t.Errorf("%s, with %v", got, kept)
		}
	}
}

func TestMinAndMaxKeepZerosAndNaN(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), 1, -1, math.MaxFloat32, math.NaN()}
	same := func(a, b float64) bool {
		return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
	}
	for _, a := range values {
		for _, b := range values {
			low, high := math.Min(a, b), math.Max(a, b)
			if !same(min(a, b), low) || !same(max(a, b), high) || !same(float64(min(float32(a), float32(b))), low) || !same(float64(max(float32(a), float32(b))), high) {
				t.Error(a, b)
			}
		}
	}
}

//go:noinline
func copies[T comparable](t *testing.T, bytes func(*T) []byte) {
	var zero T
	values := make([]T, 3)
	for i := range values {
		for j := range bytes(&values[i]) {
			bytes(&values[i])[j] = byte(1 + (i*31+j)%255)
		}
	}
	before := slices.Clone(values)
	if values[1] = values[0]; values[1] != before[0] {
		t.Errorf("a copy of %T", zero)
	}
	if values[1] = zero; !slices.Equal(values, []T{before[0], zero, before[2]}) {
		t.Errorf("clearing %T", zero)
	}
}

func TestCopiesOfOddSizesTouchNothingElse(t *testing.T) {
	copies(t, func(v *[25]byte) []byte { return v[:] })
	copies(t, func(v *[63]byte) []byte { return v[:] })
	copies(t, func(v *[201]byte) []byte { return v[:] })
	copies(t, func(v *[1025]byte) []byte { return v[:] })
}
