package character_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

const gravity = 9.81

// onGround returns a world whose floor and character have the given friction between them.
func onGround(friction float64, options *character.Options) (*physics.World, character.Character) {
	w := physics.NewWorld(nil)
	c := must(character.Add(w, options))
	own := *c.Body().Options().Friction
	box(w, vec(500, 1, 500), physics.BodyOptions{Motion: physics.Static, Position: vec(0, -1, 0), Friction: new(friction * friction / own)})
	return w, c
}

// glider is a body that hovers at the character's waist, and comes at it along X.
func glider(w *physics.World, s *shape.Shape, mass, x, speed float64) physics.Body {
	return must(w.Add(s, &physics.BodyOptions{Mass: mass, Position: vec(x, 0.9, 0), Velocity: vec(speed, 0, 0), GravityScale: new(0.0)}))
}

func hitsIn(w *physics.World, steps int) (hits []physics.Hit) {
	for range steps {
		run(w, 1)
		hits = append(hits, w.Events().Hits...)
	}
	return hits
}

func TestABodyPushesItByTheirMasses(t *testing.T) {
	cube := must(shape.Box(vec(0.5, 0.5, 0.5)))
	shapes := map[string]*shape.Shape{
		"box": cube, "ball": must(shape.Sphere(0.5)), "drum": must(shape.Cylinder(0.5, 0.4)),
		"compound": must(shape.Compound([]shape.Child{{Shape: cube}, {Shape: cube, Pose: geom.Pose{Position: vec(-1, 0, 0)}}})),
	}
	for name, s := range shapes {
		for _, mass := range []float64{5, 60, 80, 1200, 40000} {
			for _, speed := range []float64{0.5, 4, 20, 60} {
				for _, step := range []float64{1.0 / 30, 1.0 / 60, 1.0 / 240} {
					w, c := onGround(0, nil)
					body := glider(w, s, mass, -0.83-0.11*speed, speed)
					for range int(0.5 / step) {
						check(w.Step(step))
					}
					what, want := fmt.Sprintf("%s of %g kg at %g m/s, step %.3f: ", name, mass, speed, step), speed*mass/(mass+70)
					tolerance := 0.002 * speed
					if mass < 70 { // the solver stops it, and may let it recoil
						tolerance = 0.07 * speed
					}
					near(t, what+"its speed", body.Velocity().X, want, tolerance)
					near(t, what+"the character's speed", c.Velocity().X, want, tolerance)
				}
			}
		}
	}
}

func TestACarDoesNotFalterAndReportsOneHit(t *testing.T) {
	for _, walk := range []float64{0, -3, 3} {
		w, c := onGround(0.6, nil)
		check(c.Walk(vec(walk, 0, 0)))
		car := glider(w, must(shape.Box(vec(2, 0.5, 0.9))), 1200, -5, 20)
		var hits []physics.Hit
		for range 30 {
			x := car.Pose().Position.X
			if hits = append(hits, hitsIn(w, 1)...); car.Pose().Position.X-x < 18*dt || c.Position().X-car.Pose().Position.X < 2.28 {
				t.Fatalf("walking at %g: the car went from %g to %v, with the character at %v", walk, x, car.Pose().Position, c.Position())
			}
		}
		if len(hits) != 1 || hits[0].B != car {
			t.Fatalf("walking at %g: the hits are %+v", walk, hits)
		}
		near(t, "the impulse", hits[0].Impulse, (20-max(walk, 0))*1200*70/1270, 15)
	}
}

func TestItSkidsAsFarAsFrictionLets(t *testing.T) {
	for _, friction := range []float64{0.3, 0.9} {
		w, c := onGround(friction, nil)
		glider(w, must(shape.Box(vec(0.5, 0.5, 0.5))), 140, -1, 6)
		run(w, 400)
		want := 4 * 4 / (2 * friction * gravity * 70 / 210)
		near(t, "the skid", c.Position().X, want, 0.04*want)
		near(t, "its speed", c.Velocity().Len(), 0, 1e-3)
	}
}

func TestASteadyForceMovesItOnlyPastFriction(t *testing.T) {
	const friction, mass = 0.5, 500
	for _, force := range []float64{100, 300, 600, 5000} {
		w, c := onGround(friction, nil)
		body := glider(w, must(shape.Box(vec(0.5, 0.5, 0.5))), mass, -0.795, 0)
		for range 180 {
			check(body.ApplyForce(vec(force, 0, 0)))
			run(w, 1)
		}
		want := max(force-friction*70*gravity, 0) / (mass + 70) * 3
		near(t, fmt.Sprint("its speed under ", force, " N"), c.Velocity().X, want, 0.05*want+1e-3)
	}
}

func TestMomentumComesThroughOtherBodies(t *testing.T) {
	cube := must(shape.Box(vec(0.5, 0.5, 0.5)))
	for _, scene := range []string{"crate between", "crate behind", "light bumper"} {
		w, c := onGround(0, nil)
		car := glider(w, cube, 1200, -4, 10)
		var crate physics.Body
		switch scene {
		case "crate between":
			crate = glider(w, cube, 30, -0.8, 0)
		case "crate behind":
			crate = glider(w, cube, 30, 0.8, 0)
		default:
			crate = glider(w, cube, 30, -2.9, 10)
			must(w.Join(physics.Fixed, car, crate, &physics.JointOptions{Anchor: vec(-3.4, 0.9, 0)}))
		}
		before := 1200*10 + 30*crate.Velocity().X
		run(w, 60)
		near(t, scene+": the momentum", 1200*car.Velocity().X+30*crate.Velocity().X+70*c.Velocity().X, before, 0.1*before)
		near(t, scene+": the car's speed", car.Velocity().X, before/1300, 1.2)
	}
}

func TestAgainstAWallItStopsTheCar(t *testing.T) {
	for _, crates := range []int{0, 1} {
		w, c := onGround(0.6, nil)
		block(w, vec(3.3, 0, -9), vec(3.4, 5, 9))
		for range crates {
			box(w, vec(0.5, 0.5, 0.5), physics.BodyOptions{Position: vec(2.8, 0.5, 0), Mass: 100})
		}
		car := glider(w, must(shape.Box(vec(2, 0.5, 0.9))), 1200, -3, 8)
		run(w, 120)
		near(t, "where it is pinned", c.Position().X, float64(3-crates), 0.05)
		if car.Velocity().X > 0.05 || car.Pose().Position.X > c.Position().X-2.25 {
			t.Errorf("the car is at %v, moving at %v", car.Pose().Position, car.Velocity())
		}
	}
}

func TestAThinWallShieldsIt(t *testing.T) {
	for _, mass := range []float64{10, 1200} {
		w, c := onGround(0, nil)
		block(w, vec(-0.35, 0, -9), vec(-0.31, 5, 9))
		glider(w, must(shape.Box(vec(2, 0.5, 0.9))), mass, -5.1, 30)
		run(w, 30)
		near(t, "how far it moved", c.Position().Len(), 0, 1e-3)
	}
}

func TestLitterOfAnyKindDoesNotThrowIt(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		w, c := onFloor(nil)
		for i := range 40 {
			size := 0.04 + 0.08*random.Float64()
			s := []*shape.Shape{must(shape.Sphere(size)), must(shape.Box(vec(size, size/2, size)))}[random.IntN(2)]
			must(w.Add(s, &physics.BodyOptions{Position: vec(1+0.25*float64(i/4), size, 0.25*float64(i%4)-0.4), Mass: 0.1 + 5*random.Float64()}))
		}
		speed := 1 + 4*random.Float64()
		check(c.Walk(vec(speed, 0, 0)))
		for step := range 180 {
			if step == 30 && seed%2 == 0 {
				check(c.Jump(2))
			}
			if run(w, 1); c.Position().Y > 0.8 || c.Velocity().With(1, 0).Len() > speed+4 {
				t.Errorf("seed %d: it is at %v, moving at %v", seed, c.Position(), c.Velocity())
				break
			}
		}
	}
}

func TestALooseRaftCarriesItAndPaysForIt(t *testing.T) {
	for _, mass := range []float64{5, 70, 2000} {
		w, c := onGround(0, &character.Options{Position: vec(0, 0.2, 0)})
		raft := box(w, vec(2, 0.1, 2), physics.BodyOptions{Position: vec(0, 0.1, 0), Mass: mass})
		run(w, 5)
		check(raft.ApplyImpulse(vec(2*mass, 0, 0)))
		run(w, 60)
		want := 2 * mass / (mass + 70)
		near(t, "the raft's speed", raft.Velocity().X, want, 0.02)
		near(t, "the character's speed", c.Velocity().X, want, 0.02)
	}
}

func TestALightPlatformBearsItsWholeWeight(t *testing.T) {
	for _, mass := range []float64{0.5, 2} {
		w := physics.NewWorld(nil)
		pan := box(w, vec(1, 0.1, 1), physics.BodyOptions{Position: vec(0, -0.1, 0), Mass: mass})
		spring := &physics.Motor{Stiffness: 1e4, Damping: 300}
		slide := must(w.Join(physics.Slider, physics.Body{}, pan, &physics.JointOptions{Axis: vec(0, 1, 0), Motor: spring}))
		must(character.Add(w, nil))
		run(w, 400)
		near(t, "the load", slide.Force().Y, (70+mass)*gravity, 7)
	}
}

func TestALowBodyThatScoopsItUpGoesOn(t *testing.T) {
	for _, half := range []geom.Vec3{vec(2, 0.25, 1), vec(1, 0.15, 1), vec(2, 0.5, 1)} {
		for _, speed := range []float64{3, 12, 35} {
			w, c := onGround(0, nil)
			wedge := must(shape.Hull([]geom.Vec3{half.With(1, -half.Y), half.Mul(vec(1, -1, -1)), half.With(0, -half.X), half.Mul(vec(-1, 1, -1)), half.Mul(vec(-1, -1, 1)), half.Neg()}))
			body := must(w.Add(wedge, &physics.BodyOptions{Mass: 3000, Position: vec(-half.X-0.7, half.Y, 0), Velocity: vec(speed, 0, 0)}))
			run(w, 45)
			// It keeps at least what it would if it took the character along.
			if got := body.Velocity().X; got < 0.95*speed || c.Velocity().Len() > 1.5*speed {
				t.Errorf("a wedge %v at %g m/s goes on at %g, and the character at %v", half, speed, got, c.Velocity())
			}
		}
	}
}

func TestAFallingSlabDrivesItDownAndRestsOnIt(t *testing.T) {
	w, c := onGround(0.6, &character.Options{Position: vec(0, 30, 0)})
	slab := box(w, vec(1, 0.1, 1), physics.BodyOptions{Position: vec(0, 33, 0), Mass: 630, Velocity: vec(0, -10-gravity*dt, 0), Locked: physics.TurnX | physics.TurnZ})
	run(w, 30)
	want := -9 - gravity*31*dt
	near(t, "the slab's speed", slab.Velocity().Y, want, 0.1)
	near(t, "the character's speed", c.Velocity().Y, want, 0.2)
	run(w, 240)
	near(t, "the height of its feet", c.Position().Y, 0, 1e-3)
	near(t, "the height of the slab", slab.Pose().Position.Y, 1.9, 0.02)
}

func TestATopplingSlabPushesItAside(t *testing.T) {
	w, c := onGround(0.3, nil)
	slab := box(w, vec(0.1, 2, 1), physics.BodyOptions{Position: vec(-1, 2, 0), Mass: 2000, AngularVelocity: vec(0, 0, -0.5), Velocity: vec(1, 0, 0)})
	must(w.Join(physics.Hinge, physics.Body{}, slab, &physics.JointOptions{Anchor: vec(-0.9, 0, 0), Axis: vec(0, 0, 1)}))
	if run(w, 120); c.Position().X < 0.5 || c.Position().Y < -1e-3 {
		t.Errorf("it is at %v, and the slab at %v", c.Position(), slab.Pose())
	}
}

func TestThrownAtACrateItSharesItsMomentum(t *testing.T) {
	for _, mass := range []float64{1, 70, 700} {
		w := physics.NewWorld(&physics.WorldOptions{Gravity: &geom.Vec3{}})
		c := must(character.Add(w, nil))
		crate := glider(w, must(shape.Box(vec(0.5, 0.5, 0.5))), mass, 2, 0)
		check(c.Launch(vec(8, 0, 0)))
		run(w, 40)
		near(t, "its speed", c.Velocity().X, 8*70/(70+mass), 0.01)
		near(t, "the crate's speed", crate.Velocity().X, 8*70/(70+mass), 0.01)
	}
}

func TestLandingsAndWallsAreHitOnce(t *testing.T) {
	onEveryGround(t, ledge(2), func(t *testing.T, s site) {
		c := must(character.Add(s.World, &character.Options{Position: s.Apply(vec(-2, 1.5, 0))}))
		hits := hitsIn(s.World, 60)
		if len(hits) != 1 || hits[0].B != c.Body() {
			t.Fatalf("the landing gave %+v", hits)
		}
		speed := math.Sqrt(2 * gravity * 1.5)
		near(t, "the speed of the landing", hits[0].Speed, speed, 0.03)
		near(t, "its impulse", hits[0].Impulse, 70*speed, 2)
		near(t, "the miss of its point", hits[0].Point.Dist(c.Position()), 0, 1e-3)
		near(t, "its normal", hits[0].Normal.Y, 1, 1e-6)
	})
	for _, speed := range []float64{0.5, 2, 2.3, 40} {
		w, c := onFloor(nil)
		block(w, vec(1, 0, -500), vec(2, 3, 500))
		check(c.Walk(vec(speed, 0, speed)))
		hits := hitsIn(w, 120)
		if want := min(int(speed), 1); len(hits) != want {
			t.Fatalf("at %g m/s the wall gave %+v", speed, hits)
		}
		for _, hit := range hits {
			near(t, "the impulse on the wall", hit.Impulse, 70*speed, 1e-3)
		}
	}
}

func TestStairsAndSlopesAreNoHits(t *testing.T) {
	for _, p := range []profile{ledge(0.25), ramp(40 * degree)} {
		onEveryGround(t, p, func(t *testing.T, s site) {
			c := s.character(vec(-1, 0, 0))
			for _, speed := range []float64{4, -4} {
				check(c.Walk(s.Rotation.Rotate(vec(speed, 0, 0))))
				if hits := hitsIn(s.World, 55); len(hits) > 0 {
					t.Errorf("at %g m/s the hits are %+v", speed, hits)
				}
			}
		})
	}
}

func TestItBreaksGlassIfItIsFastEnough(t *testing.T) {
	glass := func(w *physics.World, half, at geom.Vec3) {
		check(destruct.Add(box(w, half, physics.BodyOptions{Motion: physics.Static, Position: at}), &destruct.Options{Impulse: 200}))
	}
	for speed, breaks := range map[float64]bool{2: false, 6: true} {
		w, c := onFloor(nil)
		glass(w, vec(0.005, 1.25, 1.5), vec(1, 1.25, 0))
		check(c.Walk(vec(speed, 0, 0)))
		if run(w, 90); c.Position().X > 3 != breaks {
			t.Errorf("running at %g m/s, it got to %v", speed, c.Position())
		}
	}
	for height, breaks := range map[float64]bool{0.2: false, 3: true} {
		w := physics.NewWorld(nil)
		glass(w, vec(1.5, 0.005, 1.5), vec(0, -0.005, 0))
		c := must(character.Add(w, &character.Options{Position: vec(0, height, 0)}))
		if run(w, 60); c.Position().Y < -0.5 != breaks {
			t.Errorf("dropped from %g m, it got to %v", height, c.Position())
		}
	}
}

func TestAJumpIsTheSameInAnyLift(t *testing.T) {
	for _, velocity := range []geom.Vec3{vec(0, -8, 0), vec(0, 8, 0), vec(0, -40, 0), vec(0, 40, 0), vec(25, -15, 5)} {
		for _, step := range []float64{1.0 / 30, 1.0 / 60, 1.0 / 240} {
			for _, motion := range []physics.Motion{physics.Kinematic, physics.Dynamic} {
				w := physics.NewWorld(nil)
				slab := must(shape.Box(vec(2, 0.1, 2)))
				cabin := must(shape.Compound([]shape.Child{{Shape: slab, Pose: geom.Pose{Position: vec(0, -0.1, 0)}}, {Shape: slab, Pose: geom.Pose{Position: vec(0, 2.4, 0)}}}))
				lift := must(w.Add(cabin, &physics.BodyOptions{Motion: motion, Velocity: velocity, Mass: 1e8, GravityScale: new(0.0)}))
				c := must(character.Add(w, nil))
				for range 5 {
					check(w.Step(step))
				}
				check(c.Jump(3))
				what, hits := fmt.Sprintf("%v at %v, step %.3f: the miss", motion, velocity, step), 0
				for time := step; time < 1; time += step {
					check(w.Step(step))
					hits += len(w.Events().Hits)
					want := vec(0, max(3*time-gravity*time*time/2, 0), 0)
					if miss := lift.Pose().ApplyInverse(c.Position()).Dist(want); miss > 2e-3 {
						t.Fatalf("%s is %g at %g s", what, miss, time)
					}
				}
				if hits != 1 || !grounded(c) {
					t.Errorf("%s: %d hits, grounded: %v", what, hits, grounded(c))
				}
			}
		}
	}
}
