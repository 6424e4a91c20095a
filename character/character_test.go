package character_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func TestJumpFollowsItsParabola(t *testing.T) {
	w, c := onFloor(nil)
	check(c.Walk(vec(2, 0, 0)))
	for step := 1; step <= 61; step++ {
		check(c.Jump(5)) // only the first is from the ground
		run(w, 1)
		time := float64(step) * dt
		near(t, "the miss", c.Position().Dist(vec(2*time, 5*time-9.81*time*time/2, 0)), 0, 1e-9)
	}
	if run(w, 1); !grounded(c) {
		t.Error("it has not landed")
	}
}

func TestCeilingEndsAJump(t *testing.T) {
	w, c := onFloor(nil)
	block(w, vec(-1, 2, -1), vec(1, 3, 1))
	check(c.Jump(10))
	run(w, 2)
	near(t, "the height", c.Position().Y, 0.2, 1e-5)
	if run(w, 13); !grounded(c) { // a fall of 0.2 m takes 0.202 s
		t.Errorf("it hangs at %v", c.Position())
	}
}

func TestFallsWhenItsGroundIsRemoved(t *testing.T) {
	w, c := onFloor(nil)
	ground, _ := c.Ground()
	check(w.Remove(ground.Body))
	run(w, 30)
	near(t, "the height", c.Position().Y, -9.81/8, 1e-9)
}

func TestAccelerationLimitsTheChangeOfSpeed(t *testing.T) {
	w, c := onFloor(&character.Options{Acceleration: 4, AirAcceleration: 1})
	check(c.Walk(vec(3, 0, 0)))
	run(w, 30)
	near(t, "the speed", c.Velocity().X, 2, 1e-9)
	check(c.Jump(5))
	run(w, 30)
	near(t, "the speed in the air", c.Velocity().X, 2.5, 1e-9)
}

func TestCrouchesUnderABeamAndStandsOnlyWhenClear(t *testing.T) {
	w, c := onFloor(nil)
	block(w, vec(1, 1.3, -5), vec(3, 2, 5))
	check(c.Walk(vec(2, 0, 0)))
	run(w, 60)
	near(t, "where it stops upright", c.Position().X, 0.7, 1e-5)
	check(c.Crouch(true))
	run(w, 30)
	near(t, "the top of its body", c.Body().Bounds().Max.Y, 1.2, 0.01)
	check(c.Crouch(false))
	for range 70 {
		x := c.Position().X
		if run(w, 1); c.Crouching() != (x < 3.3) && math.Abs(x-3.3) > 0.04 {
			t.Fatalf("at %g, crouching is %v", x, c.Crouching())
		}
	}
	near(t, "the top of its body", c.Body().Bounds().Max.Y, 1.8, 0.01)
}

func TestRidesPlatforms(t *testing.T) {
	for _, motion := range [][2]geom.Vec3{{vec(0, 1, 0)}, {vec(0, -1, 0)}, {vec(30, -8, 2)}, {vec(1, 1, 0), vec(0, 2, 0)}} {
		w := physics.NewWorld(nil)
		lift := box(w, vec(3, 0.1, 3), physics.BodyOptions{Motion: physics.Kinematic, Position: vec(0, -0.1, 0)})
		c := must(character.Add(w, &character.Options{Position: vec(2, 0, 0)}))
		run(w, 1)
		for step := range 240 {
			sign := float64(1 - step/60%2*2) // it reverses every second
			check(errors.Join(lift.SetVelocity(motion[0].Scale(sign)), lift.SetAngularVelocity(motion[1].Scale(sign))))
			run(w, 1)
			on := c.Body().Pose().RelativeTo(lift.Pose())
			if on.Position.Dist(vec(2, 0.1, 0)) > 1e-6 || on.Rotation.Angle() > 1e-6 || !grounded(c) {
				t.Fatalf("at %v, step %d: it is at %v on the platform", motion, step, on)
			}
		}
	}
}

func TestJumpKeepsThePlatformsVelocity(t *testing.T) {
	w := physics.NewWorld(nil)
	lift := box(w, vec(1, 0.1, 1), physics.BodyOptions{Motion: physics.Kinematic, Position: vec(0, -0.1, 0)})
	c := must(character.Add(w, nil))
	run(w, 1)
	check(lift.SetVelocity(vec(5, 1, 0)))
	run(w, 10)
	check(c.Jump(4))
	run(w, 24)
	near(t, "the height over the platform", c.Position().Y-lift.Pose().Position.Y-0.1, 4*0.4-9.81*0.08, 1e-6)
	run(w, 40)
	near(t, "the miss on landing", lift.Pose().ApplyInverse(c.Position()).Dist(vec(0, 0.1, 0)), 0, 1e-4)
}

func TestConveyorCarriesItUpToAWall(t *testing.T) {
	w := physics.NewWorld(nil)
	box(w, vec(9, 1, 9), physics.BodyOptions{Motion: physics.Static, Position: vec(0, -1, 0), SurfaceVelocity: vec(1, 0, 1)})
	block(w, vec(1.3, 0, -9), vec(2, 2, 9))
	c := must(character.Add(w, nil))
	run(w, 120)
	near(t, "the miss", c.Position().Dist(vec(1, 0, 2)), 0, 0.02)
}

func TestPistonShovesItButNotThroughAWall(t *testing.T) {
	w, c := onFloor(nil)
	box(w, vec(0.5, 1, 2), physics.BodyOptions{Motion: physics.Kinematic, Position: vec(-1.8, 1, 0), Velocity: vec(1, 0, 0)})
	block(w, vec(2, 0, -9), vec(2.01, 3, 9))
	run(w, 120)
	near(t, "where it is shoved to", c.Position().X, 1, 1e-4)
	for range 180 {
		if run(w, 1); c.Position().X > 1.7001 || c.Position().Y < -1e-4 {
			t.Fatalf("it was squeezed to %v", c.Position())
		}
	}
}

func TestPushesWhatItsForceCanMove(t *testing.T) {
	for mass, want := range map[float64][2]float64{1: {5, 6}, 20: {5, 6}, 75: {2.5, 3.6}, 100: {-1e-3, 1e-3}} {
		w, c := onFloor(nil)
		crate := box(w, vec(0.5, 0.5, 0.5), physics.BodyOptions{Position: vec(0.9, 0.5, 0), Mass: mass, Asleep: true})
		check(c.Walk(vec(2, 0, 0)))
		run(w, 180)
		// At 75 kg, 500 N less friction leave 0.78 m/s².
		if moved := crate.Pose().Position.X - 0.9; moved < want[0] || moved > want[1] || crate.Pose().Rotation.Angle() > 0.05 {
			t.Errorf("a crate of %g kg moved %g m, to %v; want from %g to %g", mass, moved, crate.Pose(), want[0], want[1])
		}
	}
}

func TestPushingACrateDoesNotSlowIt(t *testing.T) {
	w, c := onFloor(nil)
	crate := box(w, vec(0.5, 0.5, 0.5), physics.BodyOptions{Position: vec(0.9, 0.5, 0), Mass: 30})
	check(c.Walk(vec(1, 0, 0)))
	run(w, 120)
	near(t, "the crate's speed", crate.Velocity().X, 1, 0.005)
}

func TestItsWeightBearsOnWhatItStandsOn(t *testing.T) {
	w := physics.NewWorld(nil)
	scales := box(w, vec(1, 0.1, 1), physics.BodyOptions{Position: vec(0, -0.1, 0), Mass: 30, Locked: physics.TurnX | physics.TurnY | physics.TurnZ})
	must(w.Join(physics.Distance, physics.Body{}, scales, &physics.JointOptions{Anchor: vec(0, 5, 0), AnchorB: vec(0, -0.1, 0), Stiffness: 9810, Damping: 1000}))
	c := must(character.Add(w, nil))
	run(w, 300)
	near(t, "the height", c.Position().Y, -0.1, 2e-3)
	if !grounded(c) || scales.Awake() {
		t.Errorf("grounded: %v, the scales awake: %v", grounded(c), scales.Awake())
	}
}

func TestLooseThingsDoNotThrowIt(t *testing.T) {
	w, c := onFloor(nil)
	for i := range 60 {
		sh := []*shape.Shape{must(shape.Sphere(0.1)), must(shape.Box(vec(0.1, 0.05, 0.1)))}[i%2]
		must(w.Add(sh, &physics.BodyOptions{Position: vec(1+0.25*float64(i/4), 0.1, 0.23*float64(i%4)-0.4), Mass: 0.5}))
	}
	crate := box(w, vec(0.2, 0.2, 0.2), physics.BodyOptions{Position: vec(0.3, 2.5, 0)})
	run(w, 120)
	near(t, "how far a falling box moved it", c.Position().Len(), 0, 0.02)
	check(w.Remove(crate)) // it could step up onto that, which is no throw
	check(c.Walk(vec(2, 0, 0)))
	for range 300 {
		if run(w, 1); c.Position().Y > 0.5 || c.Velocity().With(1, 0).Len() > 5 {
			t.Fatalf("it is at %v, moving at %v", c.Position(), c.Velocity())
		}
	}
	if c.Position().X < 7 {
		t.Errorf("it got only to %v", c.Position())
	}
}

func TestCharactersBlockEachOtherUnlessFiltered(t *testing.T) {
	w, a := onFloor(nil)
	b := must(character.Add(w, &character.Options{Position: vec(3, 0, 0)}))
	check(errors.Join(a.Walk(vec(20, 0, 0)), b.Walk(vec(-20, 0, 0))))
	for range 30 {
		if run(w, 1); b.Position().X-a.Position().X < 0.5999 {
			t.Fatalf("they are at %v and %v", a.Position(), b.Position())
		}
	}
	near(t, "the distance between them", a.Position().Dist(b.Position()), 0.6, 1e-4)
	check(w.Ignore(a.Body(), b.Body(), true))
	box(w, vec(1, 1, 1), physics.BodyOptions{Motion: physics.Static, Position: vec(4, 1, 0), Mask: new(uint32(2))})
	start := a.Position().X
	run(w, 30)
	near(t, "the way made", a.Position().X-start, 10, 1e-9)
}

func TestComesOutOfWhatItStartsIn(t *testing.T) {
	w, a := onFloor(&character.Options{Position: vec(0, -0.2, 0)})
	b := must(character.Add(w, nil))
	run(w, 2)
	near(t, "the height", a.Position().Y, 0, 1e-4)
	near(t, "the distance between them", a.Position().Dist(b.Position()), 0.6, 1e-4)
}

func TestRaysAndSensorsSeeIt(t *testing.T) {
	w, c := onFloor(nil)
	gate := box(w, vec(0.5, 1, 1), physics.BodyOptions{Motion: physics.Static, Sensor: true, Position: vec(2, 1.5, 0)})
	check(c.Walk(vec(2, 0, 0)))
	var entered, left []float64
	for range 120 {
		run(w, 1)
		for _, e := range w.Events().Entered {
			if e.A == gate && e.B == c.Body() {
				entered = append(entered, c.Position().X)
			}
		}
		for range w.Events().Left {
			left = append(left, c.Position().X)
		}
	}
	if len(entered) != 1 || len(left) != 1 || math.Abs(entered[0]-1.2) > 0.05 || math.Abs(left[0]-2.8) > 0.05 {
		t.Errorf("it entered at %v and left at %v, want 1.2 and 2.8", entered, left)
	}
	hit, _ := w.Raycast(geom.Ray{Origin: vec(4, 1, 5), Direction: vec(0, 0, -1)}, 10, nil)
	if found, ok := character.Of(hit.Body); !ok || found != c {
		t.Errorf("the ray hit %+v", hit)
	}
}

func TestRestsWhileItsBodyIsDynamic(t *testing.T) {
	w, c := onFloor(&character.Options{Position: vec(0, 50, 0)})
	check(c.Walk(vec(2, 0, 0)))
	options := c.Body().Options()
	options.Motion = physics.Dynamic
	check(c.Body().Update(&options))
	run(w, 30)
	near(t, "x", c.Position().X, 0, 0)
}

func TestBadInputIsRefusedByName(t *testing.T) {
	w, c := onFloor(&character.Options{Name: "ada"})
	add := func(o character.Options) error {
		_, err := character.Add(w, &o)
		return err
	}
	for want, err := range map[string]error{
		"radius is -1":                     add(character.Options{Radius: -1}),
		"height is 0.5":                    add(character.Options{Height: 0.5}),
		"crouch height is 2":               add(character.Options{CrouchHeight: 2}),
		"slope limit, in radians, is 45":   add(character.Options{SlopeLimit: 45}),
		"step height is NaN":               add(character.Options{StepHeight: new(math.NaN())}),
		"position":                         add(character.Options{Position: vec(math.Inf(1), 0, 0)}),
		`"ada": the velocity is not finit`: c.Walk(vec(math.NaN(), 0, 0)),
		"the speed is 2000":                c.Launch(vec(0, 2000, 0)),
		"jump is -1":                       c.Jump(-1),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if run(w, 2); w.BodyCount() != 2 || c.Position() != (geom.Vec3{}) {
		t.Errorf("the refused calls left %d bodies, and the character at %v", w.BodyCount(), c.Position())
	}

	check(w.Remove(c.Body()))
	other, ok := character.Of(box(w, vec(1, 1, 1), physics.BodyOptions{}))
	if ok || c.Valid() || !errors.Is(c.Jump(1), physics.ErrStale) || !errors.Is(other.Crouch(true), physics.ErrStale) || slices.Collect(character.All(w)) != nil {
		t.Error("a removed character is still there")
	}
	run(w, 1)
}

func TestAnySizeAndTimestepEndsAgainstTheWall(t *testing.T) {
	for _, radius := range []float64{1e-3, 0.3, 4} {
		for _, step := range []float64{1e-3, 0.1, 1} {
			w, c := onFloor(&character.Options{Radius: radius, Height: 2 * radius})
			block(w, vec(radius, 0, -50), vec(50, 0.8*radius, 50))
			block(w, vec(5*radius, 0, -50), vec(50, 50, 50))
			check(c.Walk(vec(radius/step/3, 0, 0).Min(vec(1000, 0, 0))))
			for range 40 {
				check(w.Step(step))
			}
			near(t, "the miss, in radii,", c.Position().Scale(1/radius).Dist(vec(4, 0.8, 0)), 0, 1e-3)
		}
	}
}
