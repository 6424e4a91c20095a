package character_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// stroll walks a character, which must never leave the ground, and returns where it ends.
func (s site) stroll(t *testing.T, c character.Character, velocity geom.Vec3, steps int) geom.Vec3 {
	t.Helper()
	check(c.Walk(s.Rotation.Rotate(velocity)))
	for step := range steps {
		if run(s.World, 1); !grounded(c) {
			t.Fatalf("in the air at step %d, at %v", step, s.ApplyInverse(c.Position()))
		}
	}
	return s.ApplyInverse(c.Position())
}

func TestSlidesAlongAWallAtTheSpeedLeftToIt(t *testing.T) {
	onEveryGround(t, ledge(5), func(t *testing.T, s site) {
		c, velocity := s.character(vec(-0.5, 0, -3)), vec(1, 0, math.Sqrt(3))
		last := s.stroll(t, c, velocity, 30)
		for range 120 {
			at := s.stroll(t, c, velocity, 1)
			near(t, "the error of the velocity", at.Sub(last).Scale(1/dt).Dist(vec(0, 0, math.Sqrt(3))), 0, 2e-3)
			last = at
		}
	})
}

func TestClimbsWhatIsLowOrGentleAndComesDownOnTheGround(t *testing.T) {
	stairs := profile{{X: -4}}
	for i := range 6 {
		x, y := 0.25*float64(i), 0.2*float64(i)
		stairs = append(stairs, geom.Vec2{X: x, Y: y}, geom.Vec2{X: x, Y: y + 0.2})
	}
	for name, p := range map[string]profile{
		"step": ledge(0.25), "highest step": ledge(0.3), "ramp": ramp(40 * degree), "steepest ramp": ramp(45 * degree),
		"bevel": {{X: -4}, {}, {X: 0.2, Y: 0.25}, {X: 4, Y: 0.25}}, "stairs": append(stairs, geom.Vec2{X: 4, Y: 1.2}),
	} {
		t.Run(name, func(t *testing.T) {
			onEveryGround(t, p, func(t *testing.T, s site) {
				c := s.character(vec(-1, 0, -1))
				for _, way := range []struct {
					velocity geom.Vec3
					steps    int
				}{{vec(2, 0, 0), 120}, {vec(2, 0, 1.5), 120}, {vec(12, 0, 1), 20}} {
					start := s.ApplyInverse(c.Position())
					top := start.AddScaled(way.velocity, float64(way.steps)*dt).With(1, p.height(4))
					near(t, fmt.Sprint("the miss going up at ", way.velocity), s.stroll(t, c, way.velocity, way.steps).Dist(top), 0, 2e-3)
					near(t, "the miss coming down", s.stroll(t, c, way.velocity.Neg(), way.steps).Dist(start), 0, 2e-3)
				}
			})
		})
	}
}

func TestIsStoppedByWhatIsHighOrSteep(t *testing.T) {
	for name, p := range map[string]profile{"step": ledge(0.35), "ramp": ramp(50 * degree), "barely": ramp(46 * degree)} {
		t.Run(name, func(t *testing.T) {
			onEveryGround(t, p, func(t *testing.T, s site) {
				c := s.character(vec(-1, 0, -3))
				for _, velocity := range []geom.Vec3{vec(2, 0, 0), vec(2, 0, 1), vec(20, 0, 2)} {
					for range 45 {
						if at := s.stroll(t, c, velocity, 1); at.X > 0 || math.Abs(at.Y) > 1e-4 {
							t.Fatalf("walking at %v, it got to %v", velocity, at)
						}
					}
				}
				near(t, "the way made along it", s.ApplyInverse(c.Position()).Z, -0.75, 2e-3)
			})
		})
	}
}

func TestJumpingDoesNotScaleASteepSlope(t *testing.T) {
	onEveryGround(t, ramp(50*degree), func(t *testing.T, s site) {
		c := s.character(vec(-1, 0, 0.1))
		check(c.Walk(s.Rotation.Rotate(vec(3, 0, 0))))
		for range 240 {
			check(c.Jump(3))
			if run(s.World, 1); s.ApplyInverse(c.Position()).Y > 9/(2*9.81)+0.01 {
				t.Fatalf("it got to %v", s.ApplyInverse(c.Position()))
			}
		}
	})
}

func TestStandsStillOnSlopesAndStairsButSlidesOffTheSteep(t *testing.T) {
	for _, p := range []profile{ramp(40 * degree), ledge(0.25)} {
		onEveryGround(t, p, func(t *testing.T, s site) {
			c := s.character(vec(-1, 0, 0.1))
			s.stroll(t, c, vec(1, 0, 0), 55-int(8/p.height(4))/4)
			if at := s.stroll(t, c, geom.Vec3{}, 1); at.Y < 0.005 || s.stroll(t, c, geom.Vec3{}, 60) != at || c.Body().Awake() {
				t.Errorf("stopped at %v, it is now at %v", at, s.ApplyInverse(c.Position()))
			}
		})
	}
	onEveryGround(t, ramp(60*degree), func(t *testing.T, s site) {
		c := s.character(vec(1.5, 1.5*math.Sqrt(3)+0.3, 0.1))
		run(s.World, 20)
		before := c.Velocity().Len()
		run(s.World, 15)
		near(t, "the acceleration", (c.Velocity().Len()-before)/(15*dt), 9.81*math.Sin(60*degree), 0.01)
		if run(s.World, 60); !grounded(c) {
			t.Error("it has not landed")
		}
	})
}

func TestRestsInCorners(t *testing.T) {
	for _, angle := range []float64{20, 60, 90, 150} {
		w, c := onFloor(nil)
		for _, side := range []float64{-1, 1} {
			turn := geom.QuatFromAxisAngle(vec(0, 1, 0), side*angle*degree/2)
			box(w, vec(5, 2, 0.5), physics.BodyOptions{Motion: physics.Static, Position: vec(3, 2, 0).Add(turn.Rotate(vec(0, 0, side/2))), Rotation: turn})
		}
		check(c.Walk(vec(2, 0, 0.2)))
		run(w, 150)
		for range 60 {
			run(w, 1)
			near(t, fmt.Sprint("the distance from the nook of ", angle), c.Position().Dist(vec(3-0.3/math.Sin(angle*degree/2), 0, 0)), 0, 1e-4)
		}
	}
}

func TestWalksAlongAGrooveBetweenSteepSides(t *testing.T) {
	onEveryGround(t, profile{{X: -4, Y: 8}, {}, {X: 4, Y: 8}}, func(t *testing.T, s site) {
		c := s.character(vec(0.2, 1.2, -1))
		run(s.World, 60)
		near(t, "the miss", s.stroll(t, c, vec(0.5, 0, 2), 60).Dist(vec(0, 0.3*(math.Sqrt(5)-1), 1)), 0, 1e-3)
	})
}

func TestStopsWhereACeilingMeetsARamp(t *testing.T) {
	s := site{World: physics.NewWorld(nil)}
	builders[0].build(s, ramp(30*degree))
	block(s.World, vec(-4, 2.3, -4), vec(4, 3, 4))
	at := s.stroll(t, s.character(vec(-1, 0, -2)), vec(2, 0, 1), 120)
	near(t, "the height", at.Y, 0.5, 1e-4)
	near(t, "the way made along the crease", at.Z, 0, 1e-4)
}

func TestTakesAStepAlongALeaningWall(t *testing.T) {
	s := site{World: physics.NewWorld(nil)}
	builders[0].build(s, ledge(0.25))
	box(s.World, vec(5, 3, 0.5), physics.BodyOptions{Motion: physics.Static, Position: vec(0, 0, 1), Rotation: geom.QuatFromAxisAngle(vec(1, 0, 0), 0.1)})
	c := s.character(vec(1, 0.25, 0))
	near(t, "the miss going down", s.stroll(t, c, vec(-2, 0, 1), 60).With(2, 0).Dist(vec(-1, 0, 0)), 0, 1e-3)
	near(t, "the miss going up", s.stroll(t, c, vec(2, 0, 1), 60).With(2, 0).Dist(vec(1, 0.25, 0)), 0, 0.01)
}

func TestRunsOffACliffWithoutBeingPulledDown(t *testing.T) {
	onEveryGround(t, ledge(3), func(t *testing.T, s site) {
		c := s.character(vec(1, 3, 0.1))
		check(c.Walk(s.Rotation.Rotate(vec(-6, 0, 0))))
		run(s.World, 16)
		if at := s.ApplyInverse(c.Position()); grounded(c) || at.Y < 2.8 {
			t.Errorf("0.1 s past the edge it is at %v, grounded: %v", at, grounded(c))
		}
	})
}

func TestNoSpeedPassesAThinWall(t *testing.T) {
	w, c := onFloor(nil)
	sheet := must(shape.Mesh(testworlds.Grid(40, 4, func(_, _ float64) float64 { return 0 }), nil))
	must(w.Add(sheet, &physics.BodyOptions{Motion: physics.Static, Position: vec(5, 0, 0), Rotation: geom.QuatBetween(vec(0, 1, 0), vec(1, 0, 0))}))
	check(c.Walk(vec(1000, 0, 0)))
	run(w, 2)
	check(c.Launch(vec(900, 2, 0)))
	run(w, 60)
	near(t, "the miss", c.Position().Dist(vec(4.7, 0, 0)), 0, 1e-4)
}

func TestUpIsTheBodysOwn(t *testing.T) {
	tilt := geom.QuatFromAxisAngle(vec(1, 2, 3), 0.7)
	s := site{physics.NewWorld(&physics.WorldOptions{Gravity: new(tilt.Rotate(vec(0, -9.81, 0)))}), geom.Pose{Rotation: tilt}}
	builders[2].build(s, ledge(0.25))
	c := must(character.Add(s.World, &character.Options{Position: s.Apply(vec(-1, 0.5, 0)), Rotation: tilt}))
	run(s.World, 30)
	near(t, "the miss", s.stroll(t, c, vec(2, 0, 0), 60).Dist(vec(1, 0.25, 0)), 0, 1e-3)
}

func TestAnyWalkThroughClutterStaysOutsideItAndIsNeverThrown(t *testing.T) {
	for seed := range uint64(4) {
		if testing.Short() && seed > 0 {
			break
		}
		rng := rand.New(rand.NewPCG(seed, 1))
		random := func(size float64) geom.Vec3 {
			return vec(rng.Float64()-0.5, rng.Float64()-0.5, rng.Float64()-0.5).Scale(2 * size)
		}
		w := physics.NewWorld(nil)
		ground := testworlds.Grid(30, 60, func(x, z float64) float64 { return 0.08*(x*x+z*z) + 0.3*rng.Float64() })
		must(w.Add(must(shape.Mesh(ground, nil)), &physics.BodyOptions{Motion: physics.Static}))
		for i := range 40 {
			size := random(0.5).Abs().Add(vec(0.05, 0.05, 0.05))
			sh := []*shape.Shape{must(shape.Box(size)), must(shape.Cylinder(size.X, size.Y)), must(shape.Ellipsoid(size)), must(shape.Cone(size.X, size.Y))}[i%4]
			at := random(4)
			must(w.Add(sh, &physics.BodyOptions{Motion: physics.Static, Position: at.With(1, 0.1*at.LenSq()*rng.Float64()), Rotation: geom.QuatFromRotationVector(random(2))}))
		}
		c := must(character.Add(w, &character.Options{Position: vec(0, 4, 0)}))
		capsule, covered := form.NewCapsule(vec(0, 0.3, 0), vec(0, 1.5, 0), 0.3), 0.0
		var walk geom.Vec3
		for step := range 1200 {
			if step%30 == 0 {
				walk = random(4).AddScaled(c.Position(), -0.7).With(1, 0)
				check(c.Walk(walk))
				check(c.Jump(float64(step/30%3) * 2))
			}
			from, stood := c.Position(), grounded(c)
			run(w, 1)
			moved := c.Position().Sub(from).With(1, 0).Len()
			if covered += moved; stood && grounded(c) && moved > walk.Len()*dt+0.02 {
				t.Fatalf("seed %d, step %d: it moved %g at a speed of %g", seed, step, moved, walk.Len())
			}
			for body := range w.Bodies() {
				frame := form.FrameOf(body.Pose().RelativeTo(c.Body().Pose()))
				var gap query.Result
				if body != c.Body() && query.Distance(capsule, form.Open((*form.Sealed)(body.Shape())), &frame, 0, &gap) && gap.Distance < -1e-4 {
					t.Fatalf("seed %d, step %d: it is %g into a %v", seed, step, -gap.Distance, body.Shape())
				}
			}
		}
		if covered < 30 {
			t.Errorf("seed %d: it was stuck, and covered only %g m", seed, covered)
		}
	}
}
