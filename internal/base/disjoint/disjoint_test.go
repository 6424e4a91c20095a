package disjoint

import (
	"math/rand/v2"
	"testing"
)

func TestASetIsNamedByItsLowestElement(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var sets Sets
	for _, count := range []int{60, 1, 25} {
		sets = sets.Reset(count)
		lowest := New(count) // kept right by renaming every element
		for range count {
			a, b := random.Int32N(int32(count)), random.Int32N(int32(count))
			sets.Unite(a, b)
			from, to := max(lowest[a], lowest[b]), min(lowest[a], lowest[b])
			for i := range lowest {
				if lowest[i] == from {
					lowest[i] = to
				}
				if got := sets.Root(int32(i)); got != lowest[i] {
					t.Fatalf("the root of %d is %d, want %d", i, got, lowest[i])
				}
			}
		}
	}
}
