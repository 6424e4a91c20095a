package destruct_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/physics"
)

// forcesOf lists where every load of a world is, and what it bears.
func forcesOf(w *physics.World) (forces []any) {
	for b := range w.Bodies() {
		for _, load := range destruct.AppendLoads(nil, b) {
			forces = append(forces, load.Point, load.Force, load.Moment, load.Cracked)
		}
	}
	return forces
}

func TestAStructureThatWasMendedHasTheLoadsOfOneMadeAfresh(t *testing.T) {
	for _, oneBody := range []bool{false, true} {
		w, r := earth(), rand.New(rand.NewPCG(3, 3))
		addBrickWall(t, w, 24, 16, oneBody)
		run(t, w, 3)
		earlier := w.Save(nil)
		for round := range 12 {
			half, center := vec(0.25, 0.25, 1), within(r, vec(4.5, 1.4, 0)).Add(vec(0, 1.5, 0))
			switch round {
			case 2: // the first brick, which gives the origin
				center = vec(-4.8, 0.1, 0)
			case 4, 8: // the wall becomes two structures
				half = vec(0.1, 10, 1)
			case 6, 10:
				if err := w.Restore(earlier); err != nil {
					t.Fatal(err)
				}
			case 3:
				earlier = w.Save(nil)
			}
			carveAll(w, half, center)
			twin := earth()
			if err := twin.Restore(must(physics.UnmarshalSnapshot(must(w.Save(nil).MarshalBinary()), nil))); err != nil {
				t.Fatal(err)
			}
			run(t, w, 3)
			run(t, twin, 3)
			if forces := forcesOf(w); len(forces) == 0 || twin.Hash() != w.Hash() || !slices.Equal(forces, forcesOf(twin)) {
				t.Fatalf("one body %v: they differ after cut %d", oneBody, round)
			}
		}
	}
}
