package physics_test

import (
	"testing"

	"github.com/scree3d/scree/physics"
)

// hubAndSpokes returns a body, and 50,000 sleepers that rest on it.
func hubAndSpokes(b *testing.B, motion physics.Motion) (s *stage, hub physics.Body, spokes []physics.Body) {
	s, pebble := weightless(b), ball(0.1)
	hub = s.add(box(125, 1, 100), options{Motion: motion, Position: vec(125, -1, 100), Asleep: true})
	for i := range 50000 {
		spokes = append(spokes, s.add(pebble, options{Position: vec(float64(i%250)+0.5, 0.1, float64(i/250)+0.5), Asleep: true}))
	}
	s.run(dt)
	return s, hub, spokes
}

// BenchmarkHub times what is done to all of 50,000 bodies that have one neighbour in common.
func BenchmarkHub(b *testing.B) {
	ignore := func(s *stage, hub, spoke physics.Body) { s.ok(s.Ignore(hub, spoke, true)) }
	join := func(s *stage, hub, spoke physics.Body) { s.join(physics.Ball, hub, spoke, jointOptions{}) }
	remove := func(s *stage, _, spoke physics.Body) { s.ok(s.Remove(spoke)) }
	nothing := func(*stage, physics.Body, physics.Body) {}
	for _, test := range []struct {
		name         string
		first, timed func(s *stage, hub, spoke physics.Body)
	}{{"remove", nothing, remove}, {"ignore", nothing, ignore}, {"removeIgnored", ignore, remove}, {"removeJoined", join, remove}} {
		for _, motion := range []physics.Motion{physics.Static, physics.Dynamic} {
			b.Run(test.name+"/"+motion.String(), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					s, hub, spokes := hubAndSpokes(b, motion)
					for _, spoke := range spokes {
						test.first(s, hub, spoke)
					}
					b.StartTimer()
					for _, spoke := range spokes {
						test.timed(s, hub, spoke)
					}
				}
			})
		}
	}
}
