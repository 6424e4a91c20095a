package physics_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

type driverFunc func(physics.State) (force, torque geom.Vec3)

func (f driverFunc) Drive(s physics.State) (force, torque geom.Vec3) { return f(s) }

type editorFunc func(*physics.ContactEdit)

func (f editorFunc) EditContact(c physics.ContactEdit) physics.ContactEdit {
	f(&c)
	return c
}

// aloneAndOnAPile runs a test on a level deck whose top is at y = 0. It is static, and then
// rests on 400 cubes, so that what touches it is in an island too large to solve directly.
func aloneAndOnAPile(t *testing.T, test func(t *testing.T, s *stage, deck physics.Body)) {
	slab, at := box(4, 0.05, 4), vec(0, -0.05, 0)
	t.Run("alone", func(t *testing.T) {
		s := newStage(t, &physics.WorldOptions{NoSleep: true})
		test(t, s, s.fix(slab, options{Position: at}))
	})
	t.Run("pile", func(t *testing.T) {
		s, brick := newStage(t, &physics.WorldOptions{NoSleep: true}), cube(0.3)
		s.fix(box(50, 1, 50), options{Position: vec(0, -1.4, 0)})
		for i := range 400 {
			s.add(brick, options{Position: vec(0.4*float64(i%20)-3.8, -0.25, 0.4*float64(i/20)-3.8), Mass: 10})
		}
		deck := s.add(slab, options{Position: at, Mass: 100})
		s.run(0.25)
		test(t, s, deck)
	})
}

// hooked runs with a hook that is renewed for every step.
func (s *stage) hooked(seconds float64, hook func() error) {
	s.t.Helper()
	for range int(math.Round(seconds / dt)) {
		s.ok(hook())
		s.run(dt)
	}
}

func TestADrivenSpringHasItsPeriodAndKeepsItsSwing(t *testing.T) {
	aloneAndOnAPile(t, func(t *testing.T, s *stage, _ physics.Body) {
		const mass, rate = 10, 2 * math.Pi * 2
		b := s.add(cube(0.4), options{Position: vec(0.1, 0.2, 0), Mass: mass, Friction: new(0.0)})
		spring := driverFunc(func(at physics.State) (force, torque geom.Vec3) {
			return vec(-mass*rate*rate*at.CenterOfMass.X, 0, 0), geom.Vec3{}
		})
		period := s.period(2, func() float64 {
			s.ok(b.Drive(spring))
			return s.at(b).X
		})
		near(t, "the period", period, 0.5, 0.002)
		near(t, "the swing", math.Hypot(s.at(b).X, b.Velocity().X/rate), 0.1, 0.002)
	})
}

func TestDriversAddUpKnowTheTimeAndLastOneStep(t *testing.T) {
	s := weightless(t)
	b := s.unitBall(options{})
	s.ok(b.Drive(driverFunc(func(at physics.State) (force, torque geom.Vec3) { return vec(2*at.Time/(dt*dt), 0, 0), geom.Vec3{} })))
	s.ok(b.Drive(driverFunc(func(physics.State) (force, torque geom.Vec3) { return vec(0, 2/dt, 0), vec(0, 0, 3/dt) })))
	s.run(0.1)
	nearVec(t, "the velocity", b.Velocity(), vec(1, 2, 0), 1e-6)
	nearVec(t, "the spin", b.AngularVelocity(), vec(0, 0, 3), 1e-6)
}

func TestHooksDoNotPassToTheNextBodyInASlot(t *testing.T) {
	s := weightless(t)
	old := s.unitBall(options{})
	push := driverFunc(func(physics.State) (force, torque geom.Vec3) { return vec(1, 0, 0), geom.Vec3{} })
	s.ok(old.Drive(push))
	s.ok(s.Remove(old))
	b := s.unitBall(options{})
	s.run(dt)
	nearVec(t, "the velocity", b.Velocity(), geom.Vec3{}, 0)
	refusal(t, old.Drive(push), "stale")
	refusal(t, old.Watch(editorFunc(func(*physics.ContactEdit) {})), "stale")
}

func TestNilHooksAreRefused(t *testing.T) {
	b := newStage(t, nil).unitBall(options{Name: "b"})
	refusal(t, b.Drive(nil), `body "b": the driver is nil`)
	refusal(t, b.Watch(nil), `body "b": the editor is nil`)
}

func TestADriverThatGivesNaNIsAnErrorAndSpoilsNothing(t *testing.T) {
	aloneAndOnAPile(t, func(t *testing.T, s *stage, _ physics.Body) {
		b := s.add(cube(0.4), options{Name: "driven", Position: vec(0, 0.2, 0), Mass: 10})
		s.run(0.1)
		s.ok(b.Drive(driverFunc(func(physics.State) (force, torque geom.Vec3) { return vec(math.NaN(), 0, 0), geom.Vec3{} })))
		refusal(t, s.Step(dt), `body "driven": its driver gave`)
		s.run(0.1)
		nearVec(t, "the place", s.at(b), vec(0, 0.2, 0), 0.01)
	})
}

func TestAOneWayPlatform(t *testing.T) {
	aloneAndOnAPile(t, func(t *testing.T, s *stage, deck physics.Body) {
		// The shelf is welded to the deck, to be in its island.
		shelf := s.add(box(1, 0.05, 1), options{Position: vec(0, 1, 0), Mass: 20})
		s.join(physics.Fixed, deck, shelf, jointOptions{Anchor: vec(0, 1, 0)})
		b := s.add(ball(0.1), options{Position: vec(0, 0.1, 0), Velocity: vec(0, 6, 0), Mass: 10})
		fromAbove := editorFunc(func(c *physics.ContactEdit) {
			up := c.Normal.Y
			if c.B == shelf {
				up = -up
			}
			c.Disabled = up < 0.5 || c.Distance < -0.02
		})
		top := 0.0
		s.hooked(1.5, func() error {
			top = max(top, s.at(b).Y)
			return shelf.Watch(fromAbove)
		})
		near(t, "the peak", top, 0.1+6*6/(2*gravity), 0.01)
		near(t, "the height of rest", s.at(b).Y, 1.15, 0.01)
	})
}

func TestAnEditorChangesFrictionWhileItWatches(t *testing.T) {
	aloneAndOnAPile(t, func(t *testing.T, s *stage, _ physics.Body) {
		b := s.add(box(0.3, 0.1, 0.3), options{Position: vec(-2, 0.1, 0), Mass: 10})
		s.run(0.1)
		s.ok(b.SetVelocity(vec(3, 0, 0)))
		s.hooked(0.5, func() error { return b.Watch(editorFunc(func(c *physics.ContactEdit) { c.Friction = 0.1 })) })
		near(t, "the speed on ice", b.Velocity().X, 3-0.1*gravity*0.5, 0.02)
		s.run(0.25)
		near(t, "the speed afterwards", b.Velocity().X, 3-0.1*gravity*0.5-0.6*gravity*0.25, 0.05)
	})
}

func TestAnEditorMakesARestingContactAConveyor(t *testing.T) {
	aloneAndOnAPile(t, func(t *testing.T, s *stage, _ physics.Body) {
		b := s.add(box(0.3, 0.1, 0.3), options{Position: vec(0, 0.1, 0), Mass: 10})
		s.run(0.25)
		belt := editorFunc(func(c *physics.ContactEdit) {
			if c.SurfaceVelocity = vec(1, 0, 0); c.A == b {
				c.SurfaceVelocity = vec(-1, 0, 0)
			}
		})
		s.hooked(0.5, func() error { return b.Watch(belt) })
		near(t, "the speed", b.Velocity().X, 1, 0.02)
	})
}

func TestMaxImpulseLetsAWeightSink(t *testing.T) {
	aloneAndOnAPile(t, func(t *testing.T, s *stage, _ physics.Body) {
		const mass, borne, seconds = 10, 0.9, 0.2
		b := s.add(cube(0.4), options{Position: vec(0, 0.2, 0), Mass: mass})
		s.run(0.25)
		s.hooked(seconds, func() error {
			return b.Watch(editorFunc(func(c *physics.ContactEdit) { c.MaxImpulse = borne * mass * gravity * dt }))
		})
		near(t, "the speed", b.Velocity().Y, -(1-borne)*gravity*seconds, 0.01)
		near(t, "the depth", 0.2-s.at(b).Y, (1-borne)*gravity*seconds*seconds/2, 0.003)
	})
}

func TestMaxImpulseBoundsAnImpact(t *testing.T) {
	aloneAndOnAPile(t, func(t *testing.T, s *stage, _ physics.Body) {
		b := s.add(ball(0.3), options{Position: vec(0, 0.3, 0), Velocity: vec(0, -5, 0), Mass: 10, GravityScale: new(0.0)})
		s.hooked(dt, func() error { return b.Watch(editorFunc(func(c *physics.ContactEdit) { c.MaxImpulse = 10 })) })
		near(t, "the speed", b.Velocity().Y, -4, 0.02)
	})
}

func TestEditsOutOfRangeArePassedOver(t *testing.T) {
	for _, bad := range []float64{math.NaN(), -1e9, math.Inf(1)} {
		s := newStage(t, nil)
		s.floor()
		b := s.add(box(0.3, 0.1, 0.3), options{Position: vec(0, 0.1, 0), Velocity: vec(3, 0, 0)})
		s.hooked(0.25, func() error {
			return b.Watch(editorFunc(func(c *physics.ContactEdit) {
				c.Friction, c.Restitution, c.MaxImpulse, c.SurfaceVelocity = bad, bad, bad, vec(bad, 0, 0)
			}))
		})
		nearVec(t, "the velocity", b.Velocity(), vec(3-0.6*gravity*0.25, 0, 0), 0.02)
	}
}
