package table

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func checkEdges(t *testing.T, g *Edges, want map[int32][2]int32, bodies int32) {
	t.Helper()
	for body := range bodies {
		var got, expected []End
		var shared []int32
		other := (body + 1) % bodies
		for e := range g.Of(body) {
			if got = append(got, e); g.Other(e) != want[e.Slot()][1-e.Side()] {
				t.Fatalf("edge %d leads to %d, want %v", e.Slot(), g.Other(e), want[e.Slot()])
			}
		}
		for _, slot := range slices.Sorted(maps.Keys(want)) {
			ends := want[slot]
			if side := slices.Index(ends[:], body); side >= 0 {
				if expected = append(expected, End(2*slot)+End(side)); ends[1-side] == other {
					shared = append(shared, slot)
				}
			}
		}
		if slices.Sort(got); !slices.Equal(got, expected) || g.Degree(body) != len(expected) {
			t.Fatalf("body %d has the ends %v and degree %d, want %v", body, got, g.Degree(body), expected)
		}
		if between := slices.Sorted(g.Between(body, other)); !slices.Equal(between, shared) {
			t.Fatalf("between %d and %d are %v, want %v", body, other, between, shared)
		}
	}
}

func TestEdgesAgreeWithAMap(t *testing.T) {
	const bodies = 9
	r, want := rand.New(rand.NewPCG(1, 1)), map[int32][2]int32{}
	var g Edges
	for range 30 {
		for range 40 {
			slot, a := 1+r.Int32N(60), r.Int32N(bodies)
			if _, linked := want[slot]; linked {
				g.Unlink(slot)
				delete(want, slot)
			} else {
				want[slot] = [2]int32{a, (a + 1 + r.Int32N(bodies-1)) % bodies}
				g.Link(slot, a, want[slot][1])
			}
			checkEdges(t, &g, want, bodies)
		}
	}
	for e := range g.Of(0) {
		g.Unlink(e.Slot())
	}
	maps.DeleteFunc(want, func(_ int32, ends [2]int32) bool { return ends[0] == 0 || ends[1] == 0 })
	checkEdges(t, &g, want, bodies)
}

func TestASetAgreesWithAMap(t *testing.T) {
	r, members := rand.New(rand.NewPCG(2, 2)), map[int32]bool{}
	var s Set
	for range 5000 {
		i, member := r.Int32N(3000), r.IntN(3) > 0
		if s.Has(i) != members[i] {
			t.Fatalf("%d is a member: %v", i, s.Has(i))
		}
		s.Put(i, member)
		members[i] = member
	}
	maps.DeleteFunc(members, func(_ int32, member bool) bool { return !member })
	var inBlocks []int32
	for block := range s.Blocks() {
		inBlocks = slices.AppendSeq(inBlocks, s.Block(block))
	}
	if want := slices.Sorted(maps.Keys(members)); !slices.Equal(s.AppendTo(nil), want) || !slices.Equal(inBlocks, want) || s.Has(-1) {
		t.Error("the set has other members")
	}
}

func TestSlotsGiveTheLowestThatIsFree(t *testing.T) {
	r, used := rand.New(rand.NewPCG(3, 3)), map[int32]bool{}
	var s Slots
	for range 3000 {
		if slot := 1 + r.Int32N(400); used[slot] {
			s.Release(slot)
			delete(used, slot)
			continue
		}
		want := int32(1)
		for used[want] {
			want++
		}
		if used[want] = true; s.Take() != want {
			t.Fatalf("slot %d was passed over", want)
		}
	}
	if got := slices.Collect(s.All()); !slices.Equal(got, slices.Sorted(maps.Keys(used))) || s.Count != len(used) {
		t.Errorf("the %d slots in use are %v", s.Count, got)
	}
}

func TestAutomaticIDsPassOverChosenOnesAndIgnoreLocalOnes(t *testing.T) {
	var ids IDs
	var got []uint64
	for i, request := range []uint64{0, 3, Local, 0, 0, Local, 900} {
		got = append(got, ids.Grant(request, int32(i+1)))
	}
	if want := []uint64{1, 3, Local + 1, 2, 4, Local + 2, 900}; !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	for i, id := range got {
		if ids.Slot(id) != int32(i+1) || ids.Check(id) == nil {
			t.Errorf("id %d is in slot %d", id, ids.Slot(id))
		}
		if ids.Remove(id, int32(i+1)); ids.Slot(id) != 0 {
			t.Errorf("id %d is left", id)
		}
	}
}

func TestListsKeepTheOrderOfAdding(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	var l Lists[int]
	for range 5 {
		var want [70][]int
		for value := range 100 {
			slot := r.Int32N(70)
			if r.IntN(8) == 0 {
				l.Slots.Remove(slot)
				want[slot] = nil
			}
			l.Add(slot, value)
			want[slot] = append(want[slot], value)
		}
		for slot, values := range want {
			if got := slices.Collect(l.Of(int32(slot))); !slices.Equal(got, values) {
				t.Fatalf("slot %d has %v, want %v", slot, got, values)
			}
		}
		if l.Clear(); !l.Empty() || l.Slots.AppendTo(nil) != nil {
			t.Fatal("something outlasts Clear")
		}
	}
}

func TestKeySorterAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var sorter KeySorter
	for _, count := range []int{0, 5, 64, 3000, 200} {
		for _, bodies := range []int32{2, 100, 1 << 30} {
			keys := make([]uint64, count)
			for i := range keys {
				keys[i] = Key(random.Int32N(bodies), random.Int32N(bodies))
			}
			want := slices.Sorted(slices.Values(keys))
			if got := sorter.Sort(keys); !slices.Equal(got, want) {
				t.Errorf("%d keys of %d bodies are out of order", count, bodies)
			}
		}
	}
}
