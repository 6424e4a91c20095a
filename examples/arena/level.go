package main

import (
	"errors"
	"math"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/vehicle"
)

const (
	fieldSize                    = 35 // from the middle to the fence
	storeys, storeyHeight, width = 3, 3.3, 6
)

func box(x, y, z float64) *shape.Shape {
	return shape.Must(shape.Box(geom.Vec3{X: x / 2, Y: y / 2, Z: z / 2}))
}

func entrance(place uint64) geom.Vec3 { return geom.Vec3{X: float64(2*place) - 4.5, Z: 21} }

func buildGrounds(w *physics.World) (err error) {
	add := func(s *shape.Shape, options physics.BodyOptions) physics.Body {
		body, fault := w.Add(s, &options)
		err = errors.Join(err, fault)
		return body
	}
	add(box(1000, 2, 1000), physics.BodyOptions{Name: "ground", Motion: physics.Static, Position: geom.Vec3{Y: -1}})
	for side := range 4 {
		turn := geom.QuatFromAxisAngle(geom.Vec3{Y: 1}, float64(side)*math.Pi/2)
		add(box(2*fieldSize+1, 2.5, 1), physics.BodyOptions{Name: "fence", Motion: physics.Static, Position: turn.Rotate(geom.Vec3{Y: 1.25, Z: fieldSize}), Rotation: turn})
	}
	add(box(5, 2, 10), physics.BodyOptions{
		Name: "ramp", Motion: physics.Static, Position: geom.Vec3{X: -12, Y: -0.1}, Rotation: geom.QuatFromAxisAngle(geom.Vec3{X: 1}, 0.2),
	})
	for i := range 6 {
		add(box(1, 1, 1), physics.BodyOptions{Name: "crate", Position: geom.Vec3{X: float64(9 + 2*(i%3)), Y: float64(i/3) + 0.5, Z: 6}, Mass: 25, Asleep: true})
	}
	chassis := shape.Must(shape.Compound([]shape.Child{
		{Shape: box(1.7, 0.6, 4)}, {Shape: box(1.4, 0.5, 1.8), Pose: geom.Pose{Position: geom.Vec3{Y: 0.55, Z: -0.4}}},
	}))
	for _, x := range []float64{-5, 1.2} {
		car := add(chassis, physics.BodyOptions{
			Name: "car", Position: geom.Vec3{X: x, Y: 0.8, Z: 18}, Rotation: geom.Quat{Y: 1}, Mass: 1000, CenterOfMass: &geom.Vec3{Y: -0.4},
		})
		err = errors.Join(err, addWheels(car))
	}
	return err
}

func addWheels(body physics.Body) error {
	options := vehicle.Options{TopSpeed: 20}
	for _, x := range []float64{-0.9, 0.9} {
		options.Wheels = append(options.Wheels,
			vehicle.WheelOptions{Position: geom.Vec3{X: x, Y: -0.2, Z: 1.3}, Radius: 0.4, DriveTorque: 500, BrakeTorque: 1200, MaxSteer: 0.45},
			vehicle.WheelOptions{Position: geom.Vec3{X: x, Y: -0.2, Z: -1.3}, Radius: 0.4, DriveTorque: 500, BrakeTorque: 800},
		)
	}
	car, err := vehicle.Add(body, &options)
	if err != nil {
		return err
	}
	return car.Drive(vehicle.Controls{Brake: 1})
}

// buildTower clears away the last one.
func buildTower(w *physics.World) (err error) {
	for body := range w.Bodies() {
		if destruct.Breakable(body) {
			err = errors.Join(err, w.Remove(body))
		}
	}
	add := func(name string, s *shape.Shape, at geom.Vec3) {
		body, fault := w.Add(s, &physics.BodyOptions{Name: name, Motion: physics.Static, Position: at, Density: 500})
		err = errors.Join(err, fault, destruct.Add(body, &destruct.Options{Strength: destruct.Brick(), Impulse: 3000, Radius: 1, Pieces: 6, MinSize: 0.25}))
	}
	pillar, floor := box(0.6, storeyHeight-0.3, 0.6), box(width, 0.3, width)
	for storey := range storeys {
		base := float64(float64(storey) * storeyHeight)
		for _, corner := range []geom.Vec3{{X: 1, Z: 1}, {X: 1, Z: -1}, {X: -1, Z: 1}, {X: -1, Z: -1}} {
			add("pillar", pillar, corner.Scale(width/2-0.5).Add(geom.Vec3{Y: base + (storeyHeight-0.3)/2}))
		}
		add("floor", floor, geom.Vec3{Y: base + storeyHeight - 0.15})
	}
	return err
}

// towerStands reports whether any of it is still up by its roof.
func towerStands(w *physics.World) bool {
	top := geom.BoxOf(geom.Vec3{X: -width, Y: storeys*storeyHeight - 1, Z: -width}, geom.Vec3{X: width, Y: storeys * storeyHeight, Z: width})
	return len(w.AppendInBox(nil, top, &physics.Filter{Accept: destruct.Breakable})) > 0
}
