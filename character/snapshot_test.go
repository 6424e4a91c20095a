package character_test

import (
	"slices"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// plaza returns characters on rough ground, with a turntable and crates in the middle.
func plaza(count int) *physics.World {
	w := physics.NewWorld(&physics.WorldOptions{Threads: 1})
	ground := testworlds.Grid(80, 160, func(x, z float64) float64 { return float64(0.3*fmath.Sin(x)*fmath.Cos(2*z)) - 0.3 })
	must(w.Add(must(shape.Mesh(ground, nil)), &physics.BodyOptions{Motion: physics.Static}))
	box(w, vec(1.5, 0.1, 1.5), physics.BodyOptions{Motion: physics.Kinematic, AngularVelocity: vec(0, 1, 0)})
	for i := range 4 {
		box(w, vec(0.3, 0.3, 0.3), physics.BodyOptions{Position: vec(float64(i)-1.5, 0.5, 2), Mass: 20})
	}
	for i := range count {
		sin, cos := fmath.SinCos(float64(i) * 2.4)
		must(character.Add(w, &character.Options{Position: vec(cos, 0, sin).Scale(float64(24+i)/8).With(1, 0.2), Acceleration: 20}))
	}
	return w
}

// play steps with inputs that follow from the world alone, and only now and then.
func play(w *physics.World, steps int) {
	for range steps {
		for c := range character.All(w) {
			if turn := w.Steps() + 7*uint64(c.Body().ID()); turn%40 == 0 {
				check(c.Walk(c.Position().Unit().Scale(-3)))
				check(c.Crouch(turn%80 == 0))
				check(c.Jump(float64(turn % 3 * 2)))
			}
		}
		check(w.Step(dt))
	}
}

func TestSnapshotsContinueWithEveryBit(t *testing.T) {
	w := plaza(8)
	play(w, 100)
	saved, everyone := w.Save(nil), slices.Collect(character.All(w))
	play(w, 100)
	want := w.Hash()

	check(w.Remove(everyone[0].Body()))
	late := must(character.Add(w, nil))
	play(w, 3)
	check(w.Restore(saved))
	if play(w, 100); w.Hash() != want || late.Valid() || !everyone[0].Valid() {
		t.Errorf("rolled back: the hash is %x, want %x; late is valid: %v", w.Hash(), want, late.Valid())
	}

	fresh := physics.NewWorld(&physics.WorldOptions{Threads: 3})
	check(fresh.Restore(must(physics.UnmarshalSnapshot(must(saved.MarshalBinary()), nil))))
	play(fresh, 100)
	body, _ := fresh.Body(everyone[3].Body().ID())
	if twin, ok := character.Of(body); !ok || fresh.Hash() != want || twin.Position() != everyone[3].Position() {
		t.Errorf("in a fresh world: the hash is %x, want %x; found: %v", fresh.Hash(), want, ok)
	}
}

// The scene has no dynamic body, so the hash does not hang on the solver.
func TestSameBits(t *testing.T) {
	w := plaza(6)
	for body := range w.Bodies() {
		if body.Motion() == physics.Dynamic {
			check(w.Remove(body))
		}
	}
	if play(w, 200); w.Hash() != 0x7315166e565b90be {
		t.Errorf("the hash is %#x", w.Hash())
	}
}

func TestWarmStepDoesNotAllocate(t *testing.T) {
	w := plaza(8)
	play(w, 100)
	saved := w.Save(nil)
	if n := allocs.Warm(func() {
		check(w.Restore(saved))
		play(w, 100)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkHundredOnTerrain(b *testing.B) {
	w := plaza(100)
	play(w, 60)
	saved := w.Save(nil)
	for b.Loop() {
		if play(w, 1); w.Steps() == 120 {
			check(w.Restore(saved))
		}
	}
}
