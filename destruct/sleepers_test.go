package destruct_test

import (
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

func TestASleeperBreaksAsOneThatIsAwakeAtRest(t *testing.T) {
	var speeds [2]float64
	for i, asleep := range []bool{false, true} {
		w := weightless()
		breakable(t, w, box(0.5, 0.5, 0.5), physics.BodyOptions{Mass: 10, Asleep: asleep}, destruct.Options{Impulse: 5})
		rock := must(w.Add(ball(0.2), &physics.BodyOptions{Mass: 10, Position: vec(-0.8, 0, 0), Velocity: vec(10, 0, 0)}))
		events := run(t, w, 1)
		if len(events) != 1 {
			t.Fatalf("asleep %v: there are %d cuts", asleep, len(events))
		}
		wantNear(t, "the momentum", totalsOf(w, events...).momentum.X, 100, 1e-4)
		speeds[i] = rock.Velocity().X
	}
	wantNear(t, "the rock's speed past a waking body", speeds[0], 10-5.0/10, 1e-3)
	wantNear(t, "the rock's speed past a sleeper", speeds[1], 10-5.0/10, 1e-3)
}

func TestACouplingFollowsItsJointToAFragment(t *testing.T) {
	w := weightless()
	gear := breakable(t, w, box(0.5, 0.5, 0.1), physics.BodyOptions{}, destruct.Options{})
	other := must(w.Add(ball(0.2), &physics.BodyOptions{Position: vec(5, 0, 0)}))
	axle := func(b physics.Body) physics.Joint {
		return must(w.Join(physics.Hinge, physics.Body{}, b, &physics.JointOptions{Anchor: b.CenterOfMass(), Axis: vec(0, 0, 1)}))
	}
	leader, follower := axle(gear), axle(other)
	gears := must(w.Couple(leader, follower, 2, nil))
	must(destruct.Shatter(gear, geom.Vec3{}))
	if !gears.Valid() {
		t.Fatal("the coupling is gone")
	}
	if err := leader.SetMotor(&physics.Motor{Speed: 0.5}); err != nil {
		t.Fatal(err)
	}
	run(t, w, 3)
	wantNear(t, "the follower's speed", other.AngularVelocity().Z, 1, 0.01)
}

// BenchmarkSleepers steps 10,000 sleeping cubes, of which none, one or all are breakable.
func BenchmarkSleepers(b *testing.B) {
	for _, test := range []struct {
		name      string
		breakable int
	}{{"none", 0}, {"one", 1}, {"all", 10000}} {
		b.Run(test.name, func(b *testing.B) {
			w, cube := physics.NewWorld(nil), box(0.5, 0.5, 0.5)
			for i := range 10000 {
				o := physics.BodyOptions{Position: vec(float64(2*(i%100)), 0, float64(2*(i/100))), Asleep: true}
				if i >= 10000-test.breakable {
					breakable(b, w, cube, o, destruct.Options{Impulse: 100})
				} else {
					must(w.Add(cube, &o))
				}
			}
			run(b, w, 2)
			for b.Loop() {
				if err := w.Step(dt); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
