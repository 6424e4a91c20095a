package character_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/physics"
)

func TestACharacterGivenAnothersStateGoesOnAsThatDoes(t *testing.T) {
	course := func() (*physics.World, character.Character) {
		w, c := onFloor(&character.Options{Acceleration: 12, AirAcceleration: 3})
		block(w, vec(1, 0, -2), vec(3, 0.2, 2))
		block(w, vec(4, 0, -2), vec(5, 3, 2))
		return w, c
	}
	for handover := 0; handover < 120; handover += 7 {
		w, c := course()
		play := func(w *physics.World, c character.Character, from, to int) {
			for step := from; step < to; step++ {
				switch step {
				case 0:
					check(c.Walk(vec(3, 0, 0.3)))
				case 20, 80:
					check(c.Crouch(step == 20))
				case 40:
					check(c.Jump(4))
				case 100:
					check(c.Body().SetVelocity(vec(-4, 0, 0)))
				}
				run(w, 1)
			}
		}
		play(w, c, 0, handover)
		other, twin := course()
		check(twin.SetState(c.State()))
		if twin.Body().Bounds() != c.Body().Bounds() {
			t.Errorf("at step %d the twin fills %v, not %v", handover, twin.Body().Bounds(), c.Body().Bounds())
		}
		play(w, c, handover, 130)
		play(other, twin, handover, 130)
		near(t, "the distance to the twin", twin.Position().Dist(c.Position()), 0, 1e-9)
	}
}

func TestACharacterTakesTheVelocityOfItsBody(t *testing.T) {
	const g, friction = 9.81, 0.6
	for _, mass := range []float64{70, 0} {
		w, c := onFloor(&character.Options{Mass: &mass})
		check(c.Body().SetVelocity(vec(3, 0, 0)))
		run(w, 60)
		near(t, "the length of a skid", c.Position().X, 3*3/(2*friction*g), 0.03)
		check(c.Body().SetVelocity(vec(0, 5, 0)))
		run(w, 30)
		near(t, "the height of a throw", c.Position().Y, 5*0.5-g*0.5*0.5/2, 1e-3)
	}

	w, c := onFloor(nil)
	check(c.Walk(vec(2, 0, 0)))
	check(c.Body().SetVelocity(vec(2, 0, 0)))
	run(w, 1)
	near(t, "the speed of one that is set to its own walk", c.Velocity().X, 2, 1e-9)
	check(c.Body().SetVelocity(vec(0, 0, 0)))
	check(c.Walk(vec(0, 0, 0)))
	run(w, 1)
	near(t, "the speed of one that is stopped", c.Velocity().Len(), 0, 1e-9)
}

func TestABadStateChangesNothing(t *testing.T) {
	w, c := onFloor(nil)
	before, badSkid, badBody := w.Hash(), c.State(), c.State()
	badSkid.Body.Pose.Position.X, badSkid.Skid.X = 1, math.Inf(1)
	badBody.Crouching, badBody.Body.Velocity.X = true, math.NaN()
	if c.SetState(badSkid) == nil || c.SetState(badBody) == nil || w.Hash() != before {
		t.Error("a state that is not finite was taken, or changed the world")
	}
}
