package scene

import (
	"cmp"
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/vehicle"
)

// A Vehicle puts wheels on the Body with a name. Its fields mean what they do in vehicle.Options.
type Vehicle struct {
	_        [0]func()
	Body     string  `need:"*"`
	Wheels   []Wheel `need:"*" called:"wheel"`
	TopSpeed float64 `is:"positive"`
	Cues     []VehicleCue
}

// A Wheel describes a wheel. Its fields mean what they do in vehicle.WheelOptions.
type Wheel struct {
	_               [0]func()
	Position        geom.Vec3 `need:"*"`
	Radius          float64   `is:"positive"`
	Width           float64   `is:"positive"`
	Travel          float64   `is:"positive"`
	Mass            float64   `is:"positive"`
	Stiffness       float64   `is:"positive"`
	Damping         *float64
	Friction        *float64
	Cornering       float64 `is:"positive"`
	MaxSteer        float64 `called:"steering angle, in radians,"`
	DriveTorque     float64
	BrakeTorque     float64
	HandbrakeTorque float64
}

// A VehicleCue sets a vehicle's controls from a Time on, in seconds. What it leaves out stays as it was.
type VehicleCue struct {
	_         [0]func()
	Time      float64 `is:"nonnegative"`
	Throttle  *float64
	Steer     *float64
	Brake     *float64 `is:"fraction"`
	Handbrake *float64 `is:"fraction"`
}

func (b *worldBuilder) addVehicles() error {
	for i := range b.description.Vehicles {
		if err := b.addVehicle(&b.description.Vehicles[i]); err != nil {
			return at(err, "vehicles", i)
		}
	}
	return nil
}

func (b *worldBuilder) addVehicle(d *Vehicle) error {
	body, err := b.bodyNamed(d.Body)
	if _, taken := vehicle.Of(body); taken {
		err = fmt.Errorf("%q has wheels already", d.Body)
	}
	if err != nil {
		return at(err, "body")
	}
	options := vehicle.Options{TopSpeed: d.TopSpeed}
	for _, w := range d.Wheels {
		options.Wheels = append(options.Wheels, vehicle.WheelOptions{
			Position: w.Position, Radius: w.Radius, Width: w.Width, Travel: w.Travel, Mass: w.Mass,
			Stiffness: w.Stiffness, Damping: w.Damping, Friction: w.Friction, Cornering: w.Cornering,
			MaxSteer: w.MaxSteer, DriveTorque: w.DriveTorque, BrakeTorque: w.BrakeTorque, HandbrakeTorque: w.HandbrakeTorque,
		})
	}
	if _, err := vehicle.Add(body, &options); err != nil {
		return atOption[Vehicle](err)
	}
	for i := range d.Cues {
		cue := &d.Cues[i]
		if err := cmp.Or(cue.check(), b.addCue(body, cue.Time, d.Cues[max(i-1, 0)].Time, cue.act)); err != nil {
			return at(err, "cues", i)
		}
	}
	return nil
}

// check refuses now what the vehicle would refuse when the time came.
func (cue *VehicleCue) check() error {
	return cmp.Or(
		at(limits.CheckNumber("the throttle", optional.Or(cue.Throttle, 0), -1, 1), "throttle"),
		at(limits.CheckNumber("the share of full lock", optional.Or(cue.Steer, 0), -1, 1), "steer"),
	)
}

func (cue *VehicleCue) act(body physics.Body) error {
	v, ok := vehicle.Of(body)
	if !ok {
		return nil
	}
	was := v.Controls()
	return v.Drive(vehicle.Controls{
		Throttle: optional.Or(cue.Throttle, was.Throttle), Steer: optional.Or(cue.Steer, was.Steer),
		Brake: optional.Or(cue.Brake, was.Brake), Handbrake: optional.Or(cue.Handbrake, was.Handbrake),
	})
}
