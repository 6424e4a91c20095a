package physics_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/vehicle"
)

// A match is a server and a client that differ in one input, which the client hears of late.
type match struct {
	t *testing.T
	// build makes the world, and returns the player's body. Play applies the inputs of a tick.
	build func(s *stage) physics.Body
	play  func(w *physics.World, player physics.Body, corrected bool)
}

// run steps both for some ticks, and has the client predict from the start with the right inputs.
func (m match) run(ticks int) (server, client *stage, history *physics.History) {
	server, client = newStage(m.t, nil), newStage(m.t, nil)
	theirs, ours := m.build(server), m.build(client)
	history = physics.NewHistory(client.World, ticks)
	start := client.Steps()
	history.Record()
	for range ticks {
		m.play(server.World, theirs, true)
		m.play(client.World, ours, false)
		server.run(dt)
		client.run(dt, history.Record)
	}
	hash, p := client.Hash(), must(history.Rewind(start, ours))
	for player, _ := p.World().Body(ours.ID()); !p.Done(); {
		m.play(p.World(), player, true)
		client.ok(p.Step(dt))
	}
	if client.Hash() != hash {
		m.t.Error("the world changed before the commit")
	}
	client.ok(p.Commit())
	return server, client, history
}

func (m match) agree(server, client *stage, tolerance float64) {
	m.t.Helper()
	if server.BodyCount() != client.BodyCount() {
		m.t.Fatalf("the server has %d bodies, and the client %d", server.BodyCount(), client.BodyCount())
	}
	for theirs := range server.Bodies() {
		ours, _ := client.Body(theirs.ID())
		nearVec(m.t, theirs.Name(), ours.Pose().Position, theirs.Pose().Position, tolerance)
		nearVec(m.t, theirs.Name()+"'s velocity", ours.Velocity(), theirs.Velocity(), 10*tolerance)
	}
}

func TestAPredictedCharacterRidesAndPushesAsOnTheServer(t *testing.T) {
	m := match{t: t, build: func(s *stage) physics.Body {
		s.floor()
		s.add(box(4, 0.1, 4), options{Name: "deck", Motion: physics.Kinematic, Position: vec(0, 0.2, 0), Velocity: vec(0, 0.2, 0), AngularVelocity: vec(0, 0.1, 0)})
		for i := range 2 {
			s.add(cube(0.6), options{Name: "crate", Position: vec(1+0.7*float64(i), 0.6, 0), Mass: 5})
		}
		s.add(ball(0.3), options{Name: "far", Position: vec(30, 9, 0)})
		player := must(character.Add(s.World, &character.Options{Name: "player", Position: vec(0, 0.3, 0)}))
		s.run(0.2)
		return player.Body()
	}, play: func(w *physics.World, player physics.Body, corrected bool) {
		if c, _ := character.Of(player); corrected {
			must(0, errors.Join(c.Walk(vec(2, 0, 0)), c.Crouch(w.Steps() > 40)))
		}
	}}
	server, client, _ := m.run(40)
	if player, _ := client.FindBody("player"); player.Pose().Position.X < 1 {
		t.Errorf("the player is at %v", player.Pose().Position)
	}
	m.agree(server, client, 0.005)
	server.run(0.2)
	client.run(0.2)
	m.agree(server, client, 0.01)
}

func TestAPredictedCarTowsItsTrailerAsOnTheServer(t *testing.T) {
	m := match{t: t, build: func(s *stage) physics.Body {
		s.floor()
		car := s.add(box(0.9, 0.25, 2), options{Name: "car", Position: vec(0, 0.55, 0), Mass: 1200})
		trailer := s.add(box(0.9, 0.25, 1), options{Name: "trailer", Position: vec(0, 0.55, -3.5), Mass: 300})
		s.join(physics.Ball, car, trailer, jointOptions{Anchor: vec(0, 0.5, -2.2)})
		must(vehicle.Add(car, &vehicle.Options{Wheels: []vehicle.WheelOptions{
			{Position: vec(0.8, 0, 1.4), MaxSteer: 0.5}, {Position: vec(-0.8, 0, 1.4), MaxSteer: 0.5},
			{Position: vec(0.8, 0, -1.4), DriveTorque: 900}, {Position: vec(-0.8, 0, -1.4), DriveTorque: 900},
		}}))
		must(vehicle.Add(trailer, &vehicle.Options{Wheels: []vehicle.WheelOptions{{Position: vec(0.8, 0, -0.3)}, {Position: vec(-0.8, 0, -0.3)}}}))
		s.run(0.3)
		return car
	}, play: func(_ *physics.World, player physics.Body, corrected bool) {
		if car, _ := vehicle.Of(player); corrected {
			must(0, car.Drive(vehicle.Controls{Throttle: 1, Steer: 0.5}))
		}
	}}
	server, client, _ := m.run(60)
	m.agree(server, client, 1e-4)
	server.run(0.3)
	client.run(0.3)
	m.agree(server, client, 1e-3)
}

func TestAPredictionFollowsTheRecordAndKeepsWhatItAdds(t *testing.T) {
	m := match{t: t, build: func(s *stage) physics.Body {
		s.floor()
		s.fix(box(0.1, 1, 1), options{Name: "door", Position: vec(1, 1, 0), ID: 50})
		s.ok(s.Ignore(s.fix(box(0.1, 1, 1), options{Name: "curtain", Position: vec(2, 1, 0)}), s.add(cube(0.5), options{Name: "puck", ID: 60, Position: vec(0, 0.25, 0), Friction: new(0.0)}), true))
		s.add(cube(0.4), options{Name: "token", ID: 70, Position: vec(2.7, 0.3, 0), Sensor: true, GravityScale: new(0.0)})
		puck, _ := s.Body(60)
		return puck
	}, play: func(w *physics.World, player physics.Body, corrected bool) {
		// The door's removal is not an input, so only the record has it.
		if door, ok := w.Body(50); ok && w.Steps() == 3 && w.BodyCount() == 5 {
			must(0, w.Remove(door))
		}
		if w.Steps() == 5 {
			must(w.Add(ball(0.1), &options{Name: "grenade", Local: true, Position: player.Pose().Position.Add(vec(0, 5, 0))}))
		}
		if !corrected {
			return
		}
		must(0, player.SetVelocity(vec(6, 0, 0)))
		for _, entry := range w.Events().Entered {
			must(0, w.Remove(entry.A))
		}
		if w.Steps() == 20 {
			lantern := must(w.Add(ball(0.1), &options{Name: "lantern", Local: true, Position: vec(0, 7, 9)}))
			must(w.Join(physics.Ball, physics.Body{}, lantern, &jointOptions{Anchor: vec(1, 7, 9)}))
		}
	}}
	server, client, history := m.run(40)
	if _, there := client.Body(70); there {
		t.Error("the token was not picked up")
	}
	m.agree(server, client, 1e-6)

	// The history now has the corrected steps.
	puck, _ := client.Body(60)
	past, _ := history.At(30)
	hit, _ := past.Raycast(geom.Ray{Origin: vec(3, 2, 0), Direction: vec(0, -1, 0)}, 9, nil)
	p := must(history.Rewind(30, puck))
	for !p.Done() {
		client.ok(p.Step(dt))
	}
	if again, _ := p.World().Body(60); hit.Body != puck || again.Pose().Position.Dist(puck.Pose().Position) > 1e-6 {
		t.Errorf("the ray meets body %d, and a second prediction ends at %v", hit.Body.ID(), again.Pose().Position)
	}
	server.run(0.2)
	client.run(0.2)
	m.agree(server, client, 1e-4)
}

func TestPastThePresentTheRestGlide(t *testing.T) {
	s := weightless(t)
	target := s.add(ball(0.5), options{})
	s.add(ball(0.5), options{Position: vec(-10, 0, 0), Velocity: vec(20, 0, 0)})
	s.add(ball(0.5), options{Position: vec(0, 50, 0), ID: 9})
	history := physics.NewHistory(s.World, 0)
	for range 2 {
		p := must(history.Rewind(s.Steps(), target))
		for range 60 {
			s.ok(p.Step(dt))
		}
		struck, _ := p.World().Body(target.ID())
		nearVec(t, "the velocity after an inelastic blow", struck.Velocity(), vec(10, 0, 0), 1e-3)
		if _, copied := p.World().Body(9); copied || target.Velocity() != (geom.Vec3{}) {
			t.Error("a far body was copied, or the world has changed")
		}
	}
}

func TestAPredictionReportsOnlyNewTouches(t *testing.T) {
	s := newStage(t, &physics.WorldOptions{NoSleep: true})
	s.floor()
	s.fix(cube(3), options{Sensor: true})
	crate, history := s.add(cube(1), options{Position: vec(0, 0.5, 0)}), physics.NewHistory(s.World, 9)
	s.run(0.5, history.Record)
	p := must(history.Rewind(s.Steps()-5, crate))
	for !p.Done() {
		s.ok(p.Step(dt))
		if e := p.World().Events(); len(e.Began)+len(e.Ended)+len(e.Entered)+len(e.Left)+len(e.Woke) > 0 {
			t.Fatalf("%+v", e)
		}
	}
}

func TestImpossiblePredictionsAreRefused(t *testing.T) {
	s := weightless(t)
	b, gone, history := s.add(ball(1), options{}), s.add(ball(1), options{Position: vec(9, 0, 0)}), physics.NewHistory(s.World, 4)
	s.run(5 * dt)
	s.run(2*dt, history.Record)
	s.ok(s.Remove(gone))
	old := must(history.Rewind(6, b))
	clashing := must(history.Rewind(7))
	must(clashing.World().Add(cube(1), &options{ID: b.ID(), Position: vec(0, 9, 0)}))
	hash := s.Hash()
	for _, c := range []struct {
		want string
		err  error
	}{
		{"is over", old.Step(dt)}, {"is over", old.Commit()}, {"another body with id 1", clashing.Commit()}, {"timestep", clashing.Step(0)},
		{"not tick 8", second(history.Rewind(8, b))}, {"not tick 2", second(history.Rewind(2, b))},
		{"tick 4 was not recorded", second(history.Rewind(4, b))}, {"stale", second(history.Rewind(6, gone))},
		{"is at tick 6", must(history.Rewind(6, b)).Commit()},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", c.err, c.want)
		}
	}
	if s.Hash() != hash {
		t.Error("the world has changed")
	}
}
