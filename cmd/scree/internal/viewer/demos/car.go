package demos

import (
	"context"
	"fmt"
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/vehicle"
)

func car(context.Context) (stage.Stage, error) {
	// Its side view is drawn with the nose at +X, and a vehicle's nose is at +Z.
	facingZ := geom.Pose{Rotation: turn(yAxis, -math.Pi/2)}
	chassis := must(profile(0.72, -1.8, -0.2, 1.8, -0.2, 1.9, 0, 1.8, 0.2, 0.9, 0.34, -1.85, 0.36).Moved(facingZ))
	cabin := must(stage.OfShape(must(profile(0.64, -1.6, 0.3, 0.85, 0.3, 0.25, 0.85, -1.1, 0.85).Moved(facingZ))))
	onAxle := geom.Pose{Rotation: turn(zAxis, math.Pi/2)}
	tyre := must(stage.OfShape(must(must(shape.Cylinder(0.4, 0.15)).Moved(onAxle))))
	spoke := must(stage.OfShape(box(0.16, 0.26, 0.06)))
	return simulation(func(s *set) {
		s.View = stage.View{Bounds: region(vec(-6, 0, -5), vec(6, 3, 5)), From: vec(-0.55, 0.5, 1), Action: "brake", Tools: dragAndThrow}
		s.Looks["car"], s.Looks["ramp"] = plain(stage.Clay), plain(stage.Sand)
		s.fix("ramp", profile(2.5, -5, 0, 0, 0, 0, 0.9), vec(-1, 0, 10))
		s.stack(vec(9, 0, 10), 5, 0.7)
		for i := range 6 {
			s.fix("ramp", profile(3, -0.6, 0, 0.6, 0, 0.15, 0.14, -0.15, 0.14), vec(along(-6, 2.4, i), 0, -10))
		}

		body := s.add(chassis, &physics.BodyOptions{
			Name: "car", Position: vec(-13, 0.75, 10), Rotation: turn(yAxis, math.Pi/2), Mass: 900, CenterOfMass: new(vec(0, -0.2, 0)),
		})
		var wheels []vehicle.WheelOptions
		for _, x := range []float64{-0.9, 0.9} {
			wheels = append(wheels,
				vehicle.WheelOptions{Position: vec(x, -0.05, 1.2), Radius: 0.4, MaxSteer: 0.55, DriveTorque: 450, BrakeTorque: 900},
				vehicle.WheelOptions{Position: vec(x, -0.05, -1.2), Radius: 0.4, DriveTorque: 450, BrakeTorque: 600})
		}
		auto := must(vehicle.Add(body, &vehicle.Options{Wheels: wheels, TopSpeed: 22}))
		s.fence()

		s.BeforeStep = func(keys *stage.Steering) error {
			if keys != nil {
				controls := vehicle.Controls{Throttle: keys.Forward, Steer: -keys.Right}
				if keys.Action {
					controls.Brake = 1
				}
				return auto.Drive(controls)
			}
			pose := body.Pose()
			way := pose.Rotation.Inverse().Rotate(lapDirection(pose.Apply(vec(0, 0, 2.5)), 14, 10, 5))
			return auto.Drive(vehicle.Controls{Throttle: max(-1, min(8.5-auto.Speed(), 1)), Steer: max(-1, min(2*way.X, 1))})
		}
		s.Decorate = func(p *stage.Picture, pose live.Poser) {
			drawn := pose(body)
			p.Add(cabin, drawn, plain(stage.Sky))
			for i := range auto.WheelCount() {
				wheel := auto.Wheel(i)
				at := drawn.Mul(wheel.Pose.RelativeTo(body.Pose()))
				p.Add(tyre, at, plain(stage.Coal))
				p.Add(spoke, at, plain(stage.Chalk))
				p.Report("Load on each wheel", []string{"Front right", "Rear right", "Front left", "Rear left"}[i], fmt.Sprintf("%.0f N", wheel.Load))
			}
			p.Report("Car", "Speed", fmt.Sprintf("%.0f km/h", 3.6*auto.Speed()))
			p.Follow = new(drawn.Position.With(1, 1))
		}
	})
}
