package demos

import (
	"context"
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/vehicle"
)

func lorry(context.Context) (stage.Stage, error) {
	tonnes := stage.Slider("Lorry", 26, 2, 40, 1, "t")
	hull := must(shape.Compound([]shape.Child{
		{Shape: box(1.1, 0.2, 3.2)},
		{Shape: box(1.15, 0.9, 0.8), Pose: geom.Pose{Position: vec(0, 1.1, 2.4)}},
		{Shape: box(1.2, 1.1, 2.25), Pose: geom.Pose{Position: vec(0, 1.3, -0.95)}},
	}))
	tyre := must(stage.OfShape(must(must(shape.Cylinder(0.5, 0.2)).Moved(geom.Pose{Rotation: turn(zAxis, math.Pi/2)}))))
	// The spans only lie on their piers.
	pier, span := destruct.Options{Strength: destruct.Concrete()}, destruct.Options{Strength: destruct.Concrete(), Bond: &destruct.Strength{Tension: new(0.0), Shear: new(0.0)}}
	return simulation(func(s *set) {
		s.View = stage.View{Bounds: region(vec(-14, 0, -3), vec(14, 9, 3)), From: vec(0.15, 0.25, 1), Tools: dragAndThrow}
		s.Looks["bank"], s.Looks["bridge"], s.Looks["lorry"] = plain(stage.Sand), plain(stage.Chalk), plain(stage.Clay)
		s.build("bridge", box(4.2, 0.25, 2), vec(0, 5.75, 0), 2400, &span)
		for _, side := range []float64{-1, 1} {
			s.fix("bank", box(20, 2.75, 2.5), vec(29.5*side, 2.75, 0))
			s.fix("bank", box(19.8, 0.25, 2.5), vec(29.7*side, 5.75, 0))
			s.build("bridge", box(0.4, 2.75, 1.6), vec(4.2*side, 2.75, 0), 2400, &pier)
			s.build("bridge", box(2.84, 0.25, 2), vec(7.05*side, 5.75, 0), 2400, &span)
		}

		mass := 1000 * tonnes.Value
		body := s.add(hull, &physics.BodyOptions{Name: "lorry", Position: vec(-15, 7, 0), Rotation: turn(yAxis, math.Pi/2), Mass: mass, CenterOfMass: new(vec(0, 0.3, 0))})
		var wheels []vehicle.WheelOptions
		for _, z := range []float64{2.3, -1.1, -2.3} {
			for _, x := range []float64{-1.1, 1.1} {
				wheels = append(wheels, vehicle.WheelOptions{Position: vec(x, -0.3, z), Radius: 0.5, DriveTorque: mass / 4, BrakeTorque: mass / 2})
			}
		}
		driven := must(vehicle.Add(body, &vehicle.Options{Wheels: wheels, TopSpeed: 6}))
		s.BeforeStep = func(*stage.Steering) error {
			if at := body.Pose().Position; at.X > 12 || at.Y < 6 {
				return driven.Drive(vehicle.Controls{Brake: 1})
			}
			return driven.Drive(vehicle.Controls{Throttle: 1})
		}
		s.Decorate = func(p *stage.Picture, pose live.Poser) {
			for i := range driven.WheelCount() {
				p.Add(tyre, pose(body).Mul(driven.Wheel(i).Pose.RelativeTo(body.Pose())), plain(stage.Coal))
			}
			s.reportStress(p, pose)
		}
	}, tonnes)
}
