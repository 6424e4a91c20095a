package demos

import (
	"context"
	"math"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/physics"
)

func tunnelling(context.Context) (stage.Stage, error) {
	speed := stage.Slider("Speed", 72, 30, 300, 1, "m/s")
	return simulation(func(s *set) {
		s.View.Bounds, s.View.From = region(vec(-4.5, 0, -2), vec(3.5, 2, 2)), vec(-0.35, 0.6, 1)
		s.Speed, s.Repeat, s.View.Tools = 0.1, 0.3, dragAndThrow
		s.Looks["wall"] = stage.Look{Color: stage.Sky, Style: stage.Glass}
		s.fix("wall", box(0.02, 0.9, 2), vec(0, 0.9, 0))

		// The wall stands half way between two steps. One that happened to end in it would find it by luck.
		stride := speed.Value / 60
		start := -stride * (math.Floor(4.4/stride-0.5) + 0.5)
		lanes := []struct {
			name  string
			color stage.Color
			body  physics.Body
			path  trail
		}{{name: "Continuous", color: stage.Teal}, {name: "Step by step", color: stage.Clay}}
		for i := range lanes {
			lane := &lanes[i]
			s.Looks[lane.name] = plain(lane.color)
			lane.body = s.add(ball(0.12), &physics.BodyOptions{
				Name: lane.name, Position: vec(start, 1, along(1.2, -2, i)), Velocity: vec(speed.Value, 0, speed.Value/-40),
				Restitution: 0.15, NoContinuous: i == 1,
			})
		}
		s.BeforeStep = func(*stage.Steering) error {
			for i := range lanes {
				lanes[i].path.note(s.World, lanes[i].body.Pose().Position)
			}
			return nil
		}
		s.Decorate = func(p *stage.Picture, pose live.Poser) {
			for i, lane := range lanes {
				// Each dot is where the shot was at one step.
				steps := lane.path.last(s.World, 60)
				p.Path(append(slices.Clone(steps), pose(lane.body).Position), 1.5, lane.color)
				for _, point := range steps {
					p.Dot(point, 8, lane.color)
				}
				p.Label(vec(start, 1.1, along(1.2, -2, i)), lane.name)
				side := "before the wall"
				if lane.body.Pose().Position.X > 0 {
					side = "through the wall"
				}
				p.ReportKeyed("Shots", lane.name, side, lane.color)
			}
			p.Report("Shots", "Travel in a step", stage.Number(stride, "m"))
			p.Report("Shots", "Wall", "0.04 m")
		}
	}, speed)
}
