package stream_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/stream"
)

func badNetwork(seed uint64) wire {
	return wire{dice: rand.New(rand.NewPCG(seed, 0)), delay: 2, jitter: 5, loss: 0.2}
}

func addBreakable(w *physics.World, s *shape.Shape, options physics.BodyOptions) physics.Body {
	b := must(w.Add(s, &options))
	check(destruct.Add(b, &destruct.Options{Impulse: 60, Pieces: 6, MinSize: 0.08, MaxFragments: 20}))
	return b
}

// Two walk and throw stones at a wall and at crates, and one drives. Two of them join late, one with a narrow view.
func TestThreeClientsConvergeThroughLossReorderingAndLateJoins(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w, dice := floored(), rand.New(rand.NewPCG(seed, 1))
			wall := addBreakable(w, must(shape.Box(vec(8, 1.5, 0.15))), physics.BodyOptions{Name: "wall", Motion: physics.Static, Position: vec(0, 1.5, -9)})
			for i := range 4 {
				addBreakable(w, crate, physics.BodyOptions{Name: "crate", Position: vec(float64(i%2*2-1), 0.4+0.8*float64(i/2), -4), Density: 100})
			}
			s := serve(w, nil, badNetwork(seed))
			walker := func(x float64) physics.Body {
				return must(character.Add(w, &character.Options{Name: "walker", Position: vec(x, 0, 0)})).Body()
			}
			s.join(walker(-1))
			var told []string
			for round := range 24 {
				switch round {
				case 5:
					s.join(addCar(w, vec(5, 0.8, -4)).Body())
				case 9:
					addBreakable(w, crate, physics.BodyOptions{Name: "late crate", Position: vec(3, 6, -6), Density: 100})
				case 12:
					s.join(walker(1)).view.Radius = 6
				case 15:
					must(destruct.Carve(wall, crate, geom.Pose{Position: vec(6, 1, -9)}, &destruct.CarveOptions{Pieces: 3, Velocity: vec(0, 0, -3)}))
				}
				for _, p := range s.players {
					p.input = input(int8(dice.IntN(5)-2), int8(dice.IntN(5)-2), dice.IntN(4) == 0, p.body.Name() == "walker" && round%3 == 0)
					if len(p.view.Own) > 3 {
						check(w.Remove(p.view.Own[1]))
						p.view.Own = slices.Delete(p.view.Own, 1, 2)
					}
				}
				s.run(1)
				for _, p := range s.players {
					p.input = []byte{p.input[0], p.input[1], 0, 0}
				}
				told = append(told, fmt.Sprint("round ", round))
				check(s.players[0].peer.Send([]byte(told[round])))
				s.run(14)
			}
			for _, p := range s.players {
				p.input = input(0, 0, p.body.Name() == "car", false)
			}
			// The network stays as bad while all comes to rest.
			for still := 0; still < 90; still++ {
				if s.run(1); slices.ContainsFunc(w.Events().Moved, func(b physics.Body) bool { return b.Velocity().Len()+b.AngularVelocity().Len() > 1e-4 }) {
					still = 0
				}
				for b := range w.Bodies() {
					if b.Pose().Position.Y < -5 { // it has rolled off the floor
						check(w.Remove(b))
					}
				}
				if w.Steps() > 3000 {
					t.Fatal("the world does not come to rest")
				}
			}

			for i, p := range s.players {
				agree(t, w, p)
				for _, d := range p.client.AppendDrawn(nil, 1) {
					if b, ok := w.Body(d.Body.ID()); !ok || gap(b, b.Pose(), d.Pose) > 0.005 {
						t.Errorf("client %d draws %q at %v, where it is not", i, d.Body.Name(), d.Pose)
					}
				}
				if p.cuts == 0 || p.longest > 1200 {
					t.Errorf("client %d replayed %d cuts, and its longest packet had %d bytes", i, p.cuts, p.longest)
				}
				t.Logf("client %d: %d cuts, %d bytes, %d bodies after %d steps", i, p.cuts, p.bytes, w.BodyCount(), w.Steps())
			}
			if !slices.Equal(s.players[0].messages, told) {
				t.Errorf("the messages came as %q", s.players[0].messages)
			}
		})
	}
}

// Its parts come loose, fall joined together, break, expire and freeze, and a blast thaws them.
func TestClientsFollowACollapse(t *testing.T) {
	w := floored()
	s := serve(w, nil, badNetwork(4))
	near, far := s.join(physics.Body{}), s.join(physics.Body{})
	far.view = stream.View{Center: vec(6, 0, 0), Radius: 4}
	part := func(half, at geom.Vec3) physics.Body {
		b := must(w.Add(must(shape.Box(half)), &physics.BodyOptions{Name: "part", Motion: physics.Static, Position: at, Density: 1900}))
		check(destruct.Add(b, &destruct.Options{
			Strength: destruct.Brick(), Pieces: 4, MinSize: 0.3, MaxFragments: 10, Debris: destruct.Debris{Size: 0.7, Lifetime: 1, Freeze: true},
		}))
		return b
	}
	leg := part(vec(0.3, 1, 0.3), vec(-1, 1, 0))
	part(vec(0.3, 1, 0.3), vec(1, 1, 0))
	part(vec(1.3, 0.3, 0.3), vec(0, 2.3, 0))
	part(vec(0.3, 1, 0.3), vec(-1, 3.6, 0))
	causes := map[destruct.Cause]int{}
	destruct.Listen(w, func(e destruct.Event) { causes[e.Cause]++ })
	settle := func() {
		for s.run(30); len(w.Events().Moved) > 0 && w.Steps() < 4000; {
			s.run(30)
		}
		s.run(90)
	}
	s.run(10)
	must(destruct.Shatter(leg, vec(-1, 1, 0)))
	s.run(50)
	late := s.join(physics.Body{})
	settle()
	must(destruct.Explode(w, vec(0, 2, 2), &destruct.Blast{Radius: 6, Impulse: 2000}))
	settle()
	for _, p := range []*player{near, far, late} {
		agree(t, w, p)
	}
	if causes[destruct.ByLoad] == 0 || causes[destruct.Frozen] == 0 || causes[destruct.Thawed] == 0 || near.cuts == 0 {
		t.Errorf("the cuts were %v, and %d were replayed", causes, near.cuts)
	}
}

// Each change is made on the server between steps, and the client must end with the same world.
func TestAClientFollowsEveryKindOfChange(t *testing.T) {
	w := floored()
	s := serve(w, &stream.ServerOptions{PacketSize: 400}, badNetwork(7))
	p := s.join(physics.Body{})
	var post, box, door physics.Body
	var hinge physics.Joint
	var saved *physics.Snapshot
	update := func(b physics.Body, edit func(*physics.BodyOptions)) {
		o := b.Options()
		edit(&o)
		check(b.Update(&o))
	}
	for _, change := range []struct {
		name string
		make func()
	}{
		{"adding", func() {
			post = must(w.Add(crate, &physics.BodyOptions{Name: "post", Motion: physics.Static, Position: vec(5, 2, 0), UserData: 7}))
			box = must(w.Add(crate, &physics.BodyOptions{Name: "box", Position: vec(0, 0.4, 0), ID: 1 << 40}))
			door = must(w.Add(crate, &physics.BodyOptions{Name: "door", Position: vec(5, 1, 0)}))
			hinge = must(w.Join(physics.Hinge, post, door, &physics.JointOptions{Anchor: vec(5, 1.5, 0), Axis: vec(0, 1, 0)}))
		}},
		{"moving a static body", func() { check(w.RemoveJoint(hinge)); check(post.SetPose(geom.Pose{Position: vec(9, 2, 0)})) }},
		{"user data of a sleeper", func() { check(box.SetUserData(1<<64 - 1)) }},
		{"another shape", func() { check(box.SetShape(must(shape.Box(vec(1, 0.4, 0.2))))) }},
		{"freezing", func() { update(box, func(o *physics.BodyOptions) { o.Motion, o.Name = physics.Static, "ice" }) }},
		{"thawing", func() { update(box, func(o *physics.BodyOptions) { o.Motion, o.Mass = physics.Dynamic, 3 }) }},
		{"an id that comes back", func() {
			check(w.Remove(box))
			box = must(w.Add(crate, &physics.BodyOptions{Name: "second", Position: vec(0, 0.4, 3), ID: 1 << 40}))
			must(w.Join(physics.Ball, physics.Body{}, box, &physics.JointOptions{Anchor: vec(0, 0.8, 3)}))
		}},
		{"a cut before the clients know the body", func() {
			must(destruct.Shatter(addBreakable(w, crate, physics.BodyOptions{Name: "unknown", Position: vec(-4, 0.4, 0)}), vec(-4, 0.4, 0)))
		}},
		{"a body made breakable later", func() {
			check(destruct.Add(post, nil))
			must(destruct.Carve(post, crate, geom.Pose{Position: vec(9.5, 2.5, 0)}, &destruct.CarveOptions{Discard: true}))
		}},
		{"a breakable body", func() {
			post = addBreakable(w, crate, physics.BodyOptions{Name: "block", Motion: physics.Static, Position: vec(0, 2, 8)})
		}},
		{"another shape and a cut at once", func() {
			check(post.SetShape(must(shape.Box(vec(0.6, 0.6, 0.6)))))
			must(destruct.Carve(post, crate, geom.Pose{Position: vec(0.5, 2.5, 8)}, &destruct.CarveOptions{Discard: true}))
		}},
		{"a crouching character", func() {
			check(must(character.Add(w, &character.Options{Position: vec(0, 0, -5), Radius: 0.4})).Crouch(true))
		}},
		{"a cut after a save", func() {
			saved = w.Save(nil)
			must(destruct.Carve(post, crate, geom.Pose{Position: vec(-0.5, 2.5, 8)}, &destruct.CarveOptions{Discard: true}))
			check(w.Remove(door))
		}},
		{"a rollback", func() { check(w.Restore(saved)) }},
		{"a cut after the rollback", func() {
			must(destruct.Carve(post, crate, geom.Pose{Position: vec(-0.5, 1.5, 8)}, &destruct.CarveOptions{Discard: true}))
		}},
		{"geared bodies that can break", func() {
			var axles [2]physics.Joint
			for i := range axles {
				at := vec(float64(4*i), 0.4, -9)
				box, door = door, addBreakable(w, crate, physics.BodyOptions{Name: "gear", Position: at})
				axles[i] = must(w.Join(physics.Hinge, physics.Body{}, door, &physics.JointOptions{Anchor: at, Axis: vec(0, 1, 0)}))
			}
			must(w.Couple(axles[0], axles[1], 2, nil))
		}},
		{"a shatter that is rolled back at once", func() {
			saved = w.Save(nil)
			must(destruct.Shatter(box, box.CenterOfMass()))
			check(w.Restore(saved))
		}},
		{"a removal by a cut that is rolled back and made again", func() {
			saved = w.Save(nil)
			must(destruct.Carve(door, must(shape.Box(vec(1, 1, 1))), door.Pose(), &destruct.CarveOptions{Discard: true}))
			check(w.Restore(saved))
			must(destruct.Carve(door, must(shape.Box(vec(1, 1, 1))), door.Pose(), &destruct.CarveOptions{Discard: true}))
		}},
		{"a body that has been cut", func() {
			post = addBreakable(w, crate, physics.BodyOptions{Motion: physics.Static, Position: vec(9, 2, 8)})
			s.run(60)
			must(destruct.Carve(post, crate, geom.Pose{Position: vec(9.5, 2.5, 8)}, &destruct.CarveOptions{Discard: true}))
		}},
		{"the same options again, and a cut", func() {
			options, _ := destruct.OptionsOf(post)
			check(destruct.Add(post, &options))
			must(destruct.Carve(post, crate, geom.Pose{Position: vec(8.5, 2.5, 8)}, &destruct.CarveOptions{Discard: true}))
		}},
		{"a breakable body that is made a sensor before it is sent", func() {
			update(addBreakable(w, crate, physics.BodyOptions{Motion: physics.Static, Position: vec(9, 9, 9)}), func(o *physics.BodyOptions) { o.Sensor = true })
		}},
		{"a character that becomes a crate", func() {
			walker := must(character.Add(w, &character.Options{Position: vec(-9, 0, -9)})).Body()
			s.run(60)
			update(walker, func(o *physics.BodyOptions) { o.Motion, o.Position.Y = physics.Dynamic, 0.4 })
			check(walker.SetShape(crate))
		}},
		{"more shapes than are kept", func() {
			for i := range 300 {
				must(w.Add(must(shape.Sphere(0.1+float64(i%280)/1e3)), &physics.BodyOptions{Motion: physics.Static, Position: vec(float64(i), 9, 0)}))
			}
			s.run(2000)
		}},
		{"gravity", func() { check(w.SetGravity(vec(0, -5, 0))) }},
	} {
		change.make()
		s.run(240)
		if agree(t, w, p); t.Failed() || p.client.World().Gravity() != w.Gravity() {
			t.Fatalf("after %s", change.name)
		}
	}
}
