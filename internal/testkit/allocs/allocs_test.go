package allocs

import "testing"

var kept *[64]byte

func TestWarmCountsWhatRepeats(t *testing.T) {
	if n := Warm(func() { kept = new([64]byte); kept = new([64]byte) }); n != 2 {
		t.Errorf("two allocations in every call count as %d", n)
	}
	calls := 0
	if n := Warm(func() {
		if calls++; calls == 2 {
			kept = new([64]byte)
		}
	}); n != 0 || kept == nil {
		t.Errorf("a stray allocation counts as %d", n)
	}
}
