package destruct_test

import (
	"bytes"
	"encoding/hex"
	"os"
	"strings"
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/physics"
)

// quarry is a beam that is about to fail, on which every kind of cut can be made.
func quarry(t testing.TB) (*physics.World, physics.Body) {
	w := earth()
	ground(w, vec(-9, -1, -9), vec(0, 0, 9))
	o := tension(3e5)
	o.Radius, o.Pieces, o.MaxFragments, o.Debris = 0.3, 3, 4, destruct.Debris{Lifetime: 1, Freeze: true}
	return w, built(t, w, vec(-2, 0, 0), vec(3, 0.3, 0.3), o)
}

// storedCuts are of version 2, one a line in hexadecimal, in the order in which a quarry had them.
func storedCuts() (cuts [][]byte) {
	for line := range strings.FieldsSeq(string(must(os.ReadFile("testdata/cuts2.txt")))) {
		cuts = append(cuts, must(hex.DecodeString(line)))
	}
	return cuts
}

func TestStoredCutsAreRead(t *testing.T) {
	for i, data := range storedCuts() {
		var cut destruct.Cut
		if err := cut.UnmarshalBinary(data); err != nil || cut.Body() == 0 {
			t.Errorf("cut %d: %v", i, err)
		}
		if cut.UnmarshalBinary(append(data, 0)) == nil || cut.UnmarshalBinary(data[:len(data)-1]) == nil {
			t.Errorf("cut %d is read with a byte more or less", i)
		}
	}
	if err := new(destruct.Cut).UnmarshalBinary(make([]byte, destruct.MaxCutSize+1)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("too many bytes give %v", err)
	}
}

// FuzzCut checks that whatever is read is written back the same, and that replaying it either changes nothing or loses no matter.
func FuzzCut(f *testing.F) {
	for _, data := range storedCuts() {
		f.Add(data)
	}
	for _, first := range []func(physics.Body) (destruct.Event, error){
		func(b physics.Body) (destruct.Event, error) { return destruct.Shatter(b, vec(-1, 0, 0)) },
		func(b physics.Body) (destruct.Event, error) { return destruct.Carve(b, ball(0.2), at(0, 0, 0), nil) },
		func(b physics.Body) (destruct.Event, error) { return run(f, b.World(), 1)[0], nil },
	} {
		_, beam := quarry(f)
		f.Add(must(must(first(beam)).Cut.MarshalBinary()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var cut destruct.Cut
		if cut.UnmarshalBinary(data) != nil {
			return
		}
		if !bytes.Equal(must(cut.MarshalBinary()), data) {
			t.Fatal("it is written differently")
		}
		w, beam := quarry(t)
		destruct.SetReplica(w, true)
		hash := w.Hash()
		e, err := destruct.Replay(w, cut)
		if err != nil && w.Hash() != hash {
			t.Fatalf("%v, and yet the world has changed", err)
		}
		wantNear(t, "the volume", volumeOf(beam)+volumeOf(e.Fragments...)+e.Chips.Volume, 0.45, 1e-8)
	})
}
