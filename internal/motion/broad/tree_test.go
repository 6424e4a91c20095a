package broad

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
)

func randomBox(random *rand.Rand) geom.Box {
	// Whole coordinates give many equal centres.
	at := geom.Vec3{X: float64(random.IntN(20)), Y: float64(random.IntN(3)), Z: 20 * random.Float64()}
	return geom.BoxOf(at).Grown(0.25 * float64(1+random.IntN(4)))
}

func TestFindsWhatTryingEveryBoxFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var tree Tree
	held := map[int32]Box{}
	for turn := range 6000 {
		item, box := random.Int32N(700), Enclosing(randomBox(random))
		if random.IntN(4) == 0 {
			tree.Remove(item)
			delete(held, item)
		} else {
			tree.Set(item, &box)
			held[item] = box
		}
		if turn > 500 && random.IntN(9) == 0 {
			tree.Tidy()
		}
		if turn%20 != 0 {
			continue
		}
		probe := Probe{Box: randomBox(random), Direction: geom.Vec3{X: random.NormFloat64(), Z: float64(random.IntN(3) - 1)}, Limit: 4}
		var overlaps, passes, found []int32
		for item, other := range held {
			if other.Overlaps(&box) {
				overlaps = append(overlaps, item)
			}
			if new(probe.course()).reach(other.Min, other.Max) <= probe.Limit {
				passes = append(passes, item)
			}
		}
		tree.Search(&probe, func(item int32) { found = append(found, item) })
		for _, lists := range [][2][]int32{{tree.AppendOverlaps(nil, &box), overlaps}, {found, passes}} {
			slices.Sort(lists[0])
			if slices.Sort(lists[1]); !slices.Equal(lists[0], lists[1]) {
				t.Fatalf("turn %d: found %v, want %v", turn, lists[0], lists[1])
			}
		}
	}
}

func TestProbeReach(t *testing.T) {
	box := Enclosing(geom.BoxOf(geom.Vec3{X: 3, Y: 4}, geom.Vec3{X: 5, Y: 6}))
	for direction, want := range map[geom.Vec3]float64{{}: 5, {X: 2, Y: 2}: 2, {X: 1}: math.NaN(), {X: -1, Y: -1}: math.NaN(), {X: 9, Y: 1}: math.NaN()} {
		if got := new((&Probe{Direction: direction}).course()).reach(box.Min, box.Max); math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-5 {
			t.Errorf("along %v: %v, want %v", direction, got, want)
		}
	}
}
