package stream_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/stream"
)

// Alone with the level, the client must be just where the server will be when it has played the same inputs.
func TestAPredictionIsWhatTheServerWillDo(t *testing.T) {
	for name, add := range map[string]func(*physics.World) physics.Body{
		"character": func(w *physics.World) physics.Body {
			return must(character.Add(w, &character.Options{Acceleration: 20})).Body()
		},
		"car": func(w *physics.World) physics.Body { return addCar(w, vec(0, 0.8, 20)).Body() },
	} {
		w := floored()
		must(w.Add(must(shape.Box(vec(5, 0.1, 1))), &physics.BodyOptions{Motion: physics.Static, Position: vec(0, 0.1, 3)}))
		s := serve(w, nil, wire{delay: 6})
		p := s.join(add(w))
		const lag = 5 // from when an input is made to when it is played
		s.run(60)
		var drawn, truth []geom.Vec3
		for tick := range 240 {
			p.input = input(int8(tick/40%3-1), 3, tick%70 == 10, false)
			s.run(1)
			d, _ := p.drawn(p.body)
			drawn, truth = append(drawn, d.Pose.Position), append(truth, p.body.Pose().Position)
		}
		worst := 0.0
		for tick := range len(drawn) - lag {
			worst = max(worst, drawn[tick].Dist(truth[tick+lag]))
		}
		if worst > 1e-4 || truth[0].Dist(truth[239]) < 5 {
			t.Errorf("over %.1f m the %s was drawn up to %v m from where it came to be", truth[0].Dist(truth[239]), name, worst)
		}
	}
}

func TestACorrectionFadesInWithoutAJump(t *testing.T) {
	w := floored()
	s := serve(w, nil, wire{delay: 6})
	p := s.join(must(character.Add(w, nil)).Body())
	s.run(30)
	check(p.body.SetPose(geom.Pose{Position: vec(1, 0, 0)}))
	last := 0.0
	for range 70 {
		s.run(1)
		d, _ := p.drawn(p.body)
		if move := d.Pose.Position.X - last; move < -1e-6 || move > 0.15 {
			t.Fatalf("it is drawn moving %v m in a tick", move)
		}
		last = d.Pose.Position.X
	}
	if math.Abs(last-1) > 1e-3 {
		t.Errorf("it ends at %v", last)
	}
}

func TestAThrownStoneIsDrawnOnceFromTheFirstTick(t *testing.T) {
	w := floored()
	s := serve(w, nil, wire{delay: 6})
	p := s.join(must(character.Add(w, nil)).Body())
	s.run(30)
	p.input = input(0, 0, false, true)
	for tick := range 25 {
		s.run(1)
		p.input = nil
		stones := slices.DeleteFunc(p.client.AppendDrawn(nil, 1), func(d stream.Drawn) bool { return d.Body.Name() != "stone" })
		if len(stones) != 1 || math.Abs(stones[0].Pose.Position.Z+0.6+20*dt*float64(tick+1)) > 1e-3 {
			t.Fatalf("at tick %d the stones are %+v", tick, stones)
		}
		if tick == 24 && stones[0].Body.ID() != p.view.Own[1].ID() {
			t.Error("the server's stone has not taken over")
		}
	}
}

func TestAPushedCrateIsDrawnInThePresent(t *testing.T) {
	w := floored()
	box := must(w.Add(crate, &physics.BodyOptions{Position: vec(1.5, 0.4, 0), Mass: 20}))
	s := serve(w, nil, wire{delay: 6})
	p := s.join(must(character.Add(w, nil)).Body())
	s.run(30)
	p.input = input(2, 0, false, false)
	s.run(120)
	walker, _ := p.drawn(p.body)
	pushed, _ := p.drawn(box)
	if apart := pushed.Pose.Position.X - walker.Pose.Position.X; math.Abs(apart-0.7) > 0.05 || walker.Pose.Position.X < 3 {
		t.Errorf("the walker is drawn at %v and the crate at %v", walker.Pose.Position, pushed.Pose.Position)
	}
}

// A ball's height is a closed form of how far it has gone, and so is its turn, whichever moment is drawn.
func TestAFlightIsDrawnOnItsParabolaThroughLoss(t *testing.T) {
	const speed, rise, spin = 5, 20, 70 // it turns more than half way round from one packet to the next
	w := physics.NewWorld(nil)
	s := serve(w, nil, badNetwork(3))
	s.period = 3
	ball := must(w.Add(stone, &physics.BodyOptions{Velocity: vec(speed, rise, 0), AngularVelocity: vec(0, 0, spin)}))
	p := s.join(physics.Body{})
	s.run(30)
	var offs []float64
	last := 0.0
	for tick := range 200 {
		s.run(1)
		for _, share := range []float64{0.5, 1} {
			pose := p.client.AppendDrawn(nil, share)[0].Pose
			time := pose.Position.X / speed
			want := geom.Pose{Position: vec(speed*time, rise*time-9.81/2*time*time, 0), Rotation: geom.QuatFromAxisAngle(vec(0, 0, 1), spin*time)}
			offs = append(offs, gap(ball, pose, want))
			if pace := (time - last) / (dt / 2); tick > 0 && math.Abs(pace-1) > 0.3 {
				t.Fatalf("at tick %d time runs at %v", tick, pace)
			}
			last = time
		}
	}
	// Now and then so many packets are lost in a row that it must guess.
	if slices.Sort(offs); offs[len(offs)/2] > 0.003 || offs[len(offs)-1] > 0.2 {
		t.Errorf("it is drawn off by %v m as a rule, and %v at worst", offs[len(offs)/2], offs[len(offs)-1])
	}
}

func TestTheDrawnStepIsTheOneThatIsDrawnEvenAfterARestore(t *testing.T) {
	w := physics.NewWorld(nil)
	must(w.Add(crate, &physics.BodyOptions{Motion: physics.Kinematic, Velocity: vec(60, 0, 0)}))
	s, start := serve(w, nil, wire{delay: 3}), w.Save(nil)
	p := s.join(physics.Body{})
	s.run(200)
	if x, step := p.client.AppendDrawn(nil, 1)[0].Pose.Position.X, p.client.DrawnStep(); math.Abs(x-float64(step)) > 0.51 || step > 194 || step < 188 {
		t.Errorf("at step %d it is drawn at %v", step, x)
	}
	check(w.Restore(start))
	s.run(100)
	if x := p.client.AppendDrawn(nil, 1)[0].Pose.Position.X; x > 94 || x < 88 {
		t.Errorf("100 steps after a restore it is drawn at %v", x)
	}
}

func TestATeleportIsNotDrawnOnTheWay(t *testing.T) {
	w := floored()
	box := must(w.Add(crate, &physics.BodyOptions{Position: vec(0, 0.4, 0), Asleep: true}))
	s := serve(w, nil, wire{delay: 2})
	p := s.join(physics.Body{})
	s.run(30)
	check(box.SetPose(geom.Pose{Position: vec(5, 0.4, 0)}))
	var x float64
	for range 20 {
		s.run(1)
		if x = p.client.AppendDrawn(nil, 0.5)[0].Pose.Position.X; x > 0.01 && x < 4.99 {
			t.Fatalf("it is drawn at %v", x)
		}
	}
	if x < 4.99 {
		t.Error("it never arrives")
	}
}

func TestWhatIsOutOfViewCostsNothingAndTouchesNothing(t *testing.T) {
	w := floored()
	shuttle := must(w.Add(crate, &physics.BodyOptions{Motion: physics.Kinematic, Position: vec(8, 1, 0), Velocity: vec(3, 0, 0)}))
	s := serve(w, nil, wire{delay: 2})
	p, blind := s.join(physics.Body{}), s.join(physics.Body{})
	p.view.Radius, blind.view.Sees = 10, func(physics.Body) bool { return false }
	s.run(120)
	p.bytes, blind.bytes = 0, 0
	s.run(60)
	_, drawn := p.drawn(shuttle)
	_, struck := p.client.World().Raycast(geom.Ray{Origin: vec(0, 1, 0), Direction: vec(1, 0, 0)}, 100, nil)
	if drawn || struck || !p.client.Hidden(p.mirrored(shuttle)) || p.bytes != blind.bytes || p.bytes > 30*15 {
		t.Errorf("drawn: %v, struck: %v, and %d bytes against %d", drawn, struck, p.bytes, blind.bytes)
	}
	check(shuttle.SetVelocity(geom.Vec3{}))
	s.run(10)
	p.view.Radius = 30
	s.run(20)
	if agree(t, w, p); p.client.Hidden(p.mirrored(shuttle)) || !blind.client.Hidden(blind.mirrored(shuttle)) {
		t.Error("the wrong client sees it")
	}
}

func TestAFullPacketFavoursTheNearAndStarvesNone(t *testing.T) {
	w, dice := physics.NewWorld(&physics.WorldOptions{Gravity: &geom.Vec3{}}), rand.New(rand.NewPCG(1, 1))
	var all []physics.Body
	for i := range 200 {
		all = append(all, must(w.Add(stone, &physics.BodyOptions{Position: vec(float64(i), 0, 0), Mask: new(uint32(0))})))
	}
	s := serve(w, &stream.ServerOptions{PacketSize: 400}, wire{})
	p, news := s.join(physics.Body{}), make([]int, len(all))
	for range 100 {
		for _, b := range all {
			check(b.SetVelocity(vec(0, dice.Float64(), dice.Float64())))
		}
		before := p.client.World().Save(nil)
		s.run(2)
		old := physics.NewWorld(nil)
		check(old.Restore(before))
		for i, b := range all {
			if was, _ := old.Body(b.ID()); was.Pose() != p.mirrored(b).Pose() {
				news[i]++
			}
		}
	}
	if p.longest > 400 || p.longest < 300 || news[0] < 5*news[199] || slices.Min(news) < 3 {
		t.Errorf("packets had up to %d bytes, and the bodies were sent %v times", p.longest, news)
	}
}

func TestEveryInputIsPlayedOnceAndInOrder(t *testing.T) {
	server := must(stream.NewServer(floored(), nil))
	peer, welcome, _ := server.Join()
	client := must(stream.Join(physics.NewWorld(nil), welcome, nil))
	up, down := badNetwork(1), badNetwork(2)
	var made, played []byte
	for tick := range 1500 {
		for range must(client.Predict([]byte{byte(tick)})) {
			check(client.Step())
		}
		made = append(made, byte(tick))
		up.send(client.AppendPacket(nil))
		if stalled := tick > 300 && tick < 325 || tick > 600 && tick < 680; !stalled {
			up.tick(func(data []byte) { check(peer.Receive(data)) })
		} else {
			up.now++
		}
		played = append(played, bytes.Join(peer.Inputs(), nil)...)
		down.send(must(peer.AppendPacket(nil, nil)))
		down.tick(func(data []byte) { check(client.Receive(data)) })
		if behind := len(made) - len(played); (tick == 599 || tick == 1499) && behind > 9 {
			t.Errorf("long after a stall the server is %d inputs behind", behind)
		}
	}
	if !bytes.HasPrefix(made, played) {
		t.Errorf("the server played %v", played)
	}
}

func TestALongMessageCrossesABadNetworkWithoutMuchWaste(t *testing.T) {
	s := serve(floored(), nil, badNetwork(5))
	p, message := s.join(physics.Body{}), make([]byte, 100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(message)
	check(p.peer.Send(message))
	for len(p.messages) == 0 && p.bytes < 2*len(message) {
		s.run(1)
	}
	if len(p.messages) != 1 || p.messages[0] != string(message) {
		t.Errorf("after %d bytes it has not come whole", p.bytes)
	}
}

func TestAClientThatNeverAnswersIsGivenUp(t *testing.T) {
	peer, _, _ := must(stream.NewServer(floored(), nil)).Join()
	message := make([]byte, stream.MaxBacklog/2)
	check(peer.Send(message))
	if _, err := peer.AppendPacket(nil, nil); err != nil || !errors.Is(peer.Send(message), stream.ErrBehind) {
		t.Errorf("it is not given up, or too soon (%v)", err)
	}
	peer.Leave()
	if _, err := peer.AppendPacket(nil, nil); err == nil || peer.Receive(nil) == nil || peer.Send(nil) == nil || len(peer.Inputs()) > 0 {
		t.Error("a peer that has left goes on")
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, o := range []stream.ServerOptions{{Timestep: -1}, {Precision: math.NaN()}, {Precision: 2}, {PacketSize: 100}, {PacketSize: stream.MaxPacket + 1}} {
		if _, err := stream.NewServer(floored(), &o); err == nil {
			t.Errorf("%+v is taken", o)
		}
	}
	_, welcome, _ := must(stream.NewServer(floored(), nil)).Join()
	if _, err := stream.Join(physics.NewWorld(nil), welcome, &stream.ClientOptions{Delay: new(-1.0)}); err == nil {
		t.Error("a delay below zero is taken")
	}
	client := must(stream.Join(physics.NewWorld(nil), welcome, nil))
	if _, err := client.Predict(make([]byte, stream.MaxInput+1)); err == nil || client.Step() == nil {
		t.Error("a long input, or a step with no input, is taken")
	}
}

func TestTheHeldEndOfAJointMayChangeWithinATick(t *testing.T) {
	w := floored()
	first := must(w.Add(crate, &physics.BodyOptions{Position: vec(0, 3, 0)}))
	second := must(w.Add(crate, &physics.BodyOptions{Position: vec(0, 5, 0), Motion: physics.Kinematic}))
	must(w.Join(physics.Ball, first, second, &physics.JointOptions{Anchor: vec(0, 4, 0)}))
	s := serve(w, nil, wire{delay: 2})
	p := s.join(physics.Body{})
	s.run(10)
	loose, held := second.Options(), first.Options()
	loose.Motion, held.Motion = physics.Dynamic, physics.Kinematic
	check(second.Update(&loose))
	check(first.Update(&held))
	s.run(20)
	if a, b := p.mirrored(first).Options().Motion, p.mirrored(second).Options().Motion; a != physics.Kinematic || b != physics.Dynamic {
		t.Errorf("the client has them as %v and %v", a, b)
	}
}
