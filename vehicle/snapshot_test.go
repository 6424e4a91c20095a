package vehicle_test

import (
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/vehicle"
)

// rally returns cars on rolling ground, too far apart to meet.
func rally(count int) *physics.World {
	w := physics.NewWorld(&physics.WorldOptions{Threads: 1})
	ground := testworlds.Grid(240, 120, func(x, z float64) float64 { return float64(0.15*fmath.Sin(x/2)*fmath.Cos(z/3)) - 0.15 })
	must(w.Add(must(shape.Mesh(ground, nil)), &physics.BodyOptions{Motion: physics.Static}))
	for i := range count {
		addCar(w, geom.Pose{Position: vec(float64(i%10*20-90), 0, float64(i/10*20-90))}, nil)
	}
	return w
}

// play steps with controls that follow from the world alone, and change only now and then.
func play(w *physics.World, steps int) {
	for range steps {
		for car := range vehicle.All(w) {
			if turn := w.Steps() + uint64(car.Body().ID()); turn%30 == 10 {
				check(car.Drive(vehicle.Controls{Throttle: 1, Steer: float64(turn%7)/3 - 1, Handbrake: float64(turn % 4 / 2)}))
			}
		}
		check(w.Step(dt))
	}
}

func TestSnapshotsContinueWithEveryBit(t *testing.T) {
	w := rally(4)
	play(w, 100)
	saved, cars := w.Save(nil), slices.Collect(vehicle.All(w))
	play(w, 100)
	want := w.Hash()

	check(cars[0].Remove())
	late := addCar(w, geom.Pose{}, nil)
	play(w, 3)
	for range 2 {
		check(w.Restore(saved))
		if play(w, 100); w.Hash() != want || late.Valid() || !cars[0].Valid() {
			t.Errorf("rolled back: the hash is %x, want %x; late is valid: %v", w.Hash(), want, late.Valid())
		}
	}

	fresh := physics.NewWorld(nil)
	check(fresh.Restore(must(physics.UnmarshalSnapshot(must(saved.MarshalBinary()), nil))))
	play(fresh, 100)
	body, _ := fresh.Body(cars[2].Body().ID())
	if twin, ok := vehicle.Of(body); !ok || fresh.Hash() != want || twin.Wheel(1).Pose != cars[2].Wheel(1).Pose {
		t.Errorf("in a fresh world: the hash is %x, want %x; found: %v", fresh.Hash(), want, ok)
	}
}

func TestSameBits(t *testing.T) {
	w := rally(3)
	if play(w, 200); w.Hash() != 0xab5b502db581c75a {
		t.Errorf("the hash is %#x", w.Hash())
	}
}

func TestWarmStepDoesNotAllocate(t *testing.T) {
	w := rally(4)
	saved := w.Save(nil)
	if n := allocs.Warm(func() {
		check(w.Restore(saved))
		play(w, 100)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkHundredOnTerrain(b *testing.B) {
	w := rally(100)
	saved := w.Save(nil)
	for b.Loop() {
		if play(w, 1); w.Steps() == 120 {
			check(w.Restore(saved))
		}
	}
}
