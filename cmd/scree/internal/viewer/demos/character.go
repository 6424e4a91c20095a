package demos

import (
	"context"
	"fmt"
	"math"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

func walker(context.Context) (stage.Stage, error) {
	visor := must(stage.OfShape(roundedBox(0.2, 0.08, 0.12, 0.07)))
	return simulation(func(s *set) {
		s.View = stage.View{Bounds: region(vec(-6, 0, -3), vec(6, 2, 3)), From: vec(0.3, 0.65, 1), Action: "jump", Tools: dragAndThrow}
		s.Looks["course"], s.Looks["walker"], s.Looks["lift"] = plain(stage.Sand), plain(stage.Clay), plain(stage.Teal)
		s.fix("course", profile(0.9, -3.6, 0, 3.8, 0, 0.8, 1, -1.8, 1, -1.8, 0.75, -2.4, 0.75, -2.4, 0.5, -3, 0.5, -3, 0.25, -3.6, 0.25), vec(0, 0, 2.5))
		s.stack(vec(0, 0, -2.5), 3, 0.5)
		lift := s.add(box(0.9, 0.1, 0.8), &physics.BodyOptions{Name: "lift", Motion: physics.Kinematic, Position: vec(-0.5, 0.9, 0.75)})
		hero := must(character.Add(s.World, &character.Options{Name: "walker", Position: vec(-4.6, 0, 2.4), Acceleration: 20, AirAcceleration: 6}))
		s.fence()

		s.BeforeStep = func(keys *stage.Steering) error {
			check(lift.MoveTo(geom.Pose{Position: vec(-0.5, 0.9+wave(0.8, s.Time()), 0.75)}, 1.0/60))
			if keys == nil {
				return hero.Walk(lapDirection(hero.Position(), 3.8, 2.5, 1).Scale(2.2))
			}
			if keys.Action {
				check(hero.Jump(5))
			}
			return hero.Walk(keys.Direction().Scale(3.5))
		}
		facing := xAxis
		s.Decorate = func(p *stage.Picture, pose live.Poser) {
			if level := hero.Velocity().With(1, 0); level.Len() > 0.3 {
				facing = level.Unit()
			}
			eyes := pose(hero.Body()).Position.Add(vec(0, 1.45, 0)).AddScaled(facing, 0.21)
			p.Add(visor, geom.Pose{Position: eyes, Rotation: turn(yAxis, math.Copysign(zAxis.Angle(facing), facing.X))}, plain(stage.Coal))
			p.Follow = new(pose(hero.Body()).Position.With(1, 1))
			standing := "in the air"
			if ground, ok := hero.Ground(); ok && ground.Body.Valid() {
				standing = ground.Body.Name()
				p.Arrow(ground.Point, ground.Normal.Scale(0.7), stage.Green)
			}
			p.Report("Character", "Standing on", standing)
			p.Report("Character", "Speed", fmt.Sprintf("%.2f m/s", hero.Velocity().Len()))
		}
	})
}
