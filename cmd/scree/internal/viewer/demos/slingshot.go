package demos

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

func slingshot(context.Context) (stage.Stage, error) {
	const radius = 0.15
	wall := func(half, at geom.Vec3) shape.Child {
		return shape.Child{Shape: must(shape.Box(half)), Pose: geom.Pose{Position: at}}
	}
	// The pouch is open towards +X, and holds a ball at its origin.
	cup := must(shape.Compound([]shape.Child{
		wall(vec(0.02, 0.17, 0.19), vec(-0.17, 0, 0)), wall(vec(0.14, 0.02, 0.19), vec(-0.03, -0.17, 0)),
		wall(vec(0.1, 0.08, 0.015), vec(-0.06, -0.07, 0.175)), wall(vec(0.1, 0.08, 0.015), vec(-0.06, -0.07, -0.175)),
	}))
	fork := profile(0.06, -0.07, 0, 0.07, 0, 0.07, 0.3, 0.74, 0.62, 0.74, 1.3, 0.62, 1.3, 0.62, 0.7, 0, 0.42, -0.62, 0.7, -0.62, 1.3, -0.74, 1.3, -0.74, 0.62, -0.07, 0.3)
	return simulation(func(s *set) {
		s.View.Bounds, s.View.From = region(vec(-1.6, 0, -0.9), vec(4.4, 1.9, 0.9)), vec(-0.55, 0.4, 1)
		s.Repeat, s.View.Tools = 7, dragAndThrow
		s.Looks["fork"], s.Looks["band"], s.Looks["pouch"], s.Looks["ball"] = plain(stage.Sand), plain(stage.Clay), plain(stage.Ochre), plain(stage.Blue)
		s.add(fork, &physics.BodyOptions{Name: "fork", Motion: physics.Static, Rotation: turn(yAxis, math.Pi/2)})
		s.stack(vec(4, 0, 0), 6, 0.28)

		rest := geom.Pose{Position: vec(0, 1.2, 0), Rotation: turn(zAxis, 0.16)}
		pouch := s.add(cup, &physics.BodyOptions{Name: "pouch", Position: rest.Position, Rotation: rest.Rotation, Mass: 0.25, LinearDamping: 2})
		rail := must(s.World.Join(physics.Slider, physics.Body{}, pouch, &physics.JointOptions{
			Anchor: rest.Position, Axis: rest.Rotation.Rotate(xAxis), Limits: &physics.Range{Low: -1.5, High: 1},
			Motor: &physics.Motor{Target: -1.2, Stiffness: 3000, Damping: 1200},
		}))
		shot := s.add(ball(radius), &physics.BodyOptions{Name: "ball", Position: rest.Position, Mass: 3, RollingResistance: 0.1})

		var bands []*soft.Body
		for _, side := range []float64{-1, 1} {
			const points = 8
			model := must(soft.Rope(vec(0, 1.2, 0.6*side), rest.Apply(vec(-0.06, 0, 0.2*side)), points, &soft.Material{Mass: 0.04, Stretch: 2000, SpringDamping: 0.5}))
			band := must(soft.Add(s.World, model, &soft.Options{Name: "band", Pins: []int32{0}, Mask: new(uint32(0))}))
			check(band.Attach(points-1, pouch))
			bands = append(bands, band)
		}

		// The pouch is small, so its bands and a ball that lies in it will do as well. It takes a firm hand to stretch them.
		s.Handle = func(name string) (physics.Body, *physics.GrabOptions) {
			if name == "pouch" || name == "band" || name == "ball" && shot.Pose().Position.Dist(pouch.Pose().Position) < radius {
				return pouch, &physics.GrabOptions{Frequency: 25, MaxForce: 1500}
			}
			return physics.Body{}, nil
		}
		s.BeforeStep = func(*stage.Steering) error {
			held := s.isHeld(pouch)
			if held || s.reached(2.2) { // The first shot draws itself.
				check(rail.SetMotor(nil))
			}
			if held || rail.Options().Motor != nil { // While it is drawn, it has the ball.
				return errors.Join(shot.SetPose(geom.Pose{Position: pouch.Pose().Position}), shot.SetVelocity(pouch.Velocity()), shot.SetAngularVelocity(geom.Vec3{}))
			}
			return nil
		}
		s.Decorate = func(p *stage.Picture, _ live.Poser) {
			p.ReportKeyed("Energy", "Stored in the bands", fmt.Sprintf("%.1f J", bands[0].ElasticEnergy()+bands[1].ElasticEnergy()), stage.Clay)
			p.ReportKeyed("Energy", "In the ball", fmt.Sprintf("%.1f J", shot.KineticEnergy()), stage.Blue)
		}
	})
}

func (s *set) isHeld(body physics.Body) bool {
	for joint := range s.World.Joints() {
		if _, held := joint.Bodies(); joint.Kind() == physics.Grab && held == body {
			return true
		}
	}
	return false
}
