package event

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/internal/motion/table"
)

func TestDrainIsAStableSortByBody(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var log Log
	for _, count := range []int{500, 0, 1, 30} {
		for i := range count {
			log.Add(Event{A: table.Ref{ID: r.Uint64N(2)<<32 | r.Uint64N(9)}, B: table.Ref{ID: r.Uint64N(4)}, UserData: uint64(i)})
		}
		earlier := Event{Kind: Broke, A: table.Ref{ID: 99}}
		want := append([]Event{earlier}, log.Pending...)
		slices.SortStableFunc(want[1:], func(a, b Event) int {
			return cmp.Or(cmp.Compare(uint32(a.A.ID), uint32(b.A.ID)), cmp.Compare(a.A.ID, b.A.ID), cmp.Compare(a.B.ID, b.B.ID))
		})
		if got := log.Drain([]Event{earlier}); !slices.Equal(got, want) || len(log.Pending) != 0 {
			t.Errorf("%d events drain out of order, and %d are left", count, len(log.Pending))
		}
	}
}
