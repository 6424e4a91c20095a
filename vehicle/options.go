package vehicle

import (
	"cmp"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Options are the settings of a vehicle.
type Options struct {
	_ [0]func()
	// Wheels has from 1 to 64 entries.
	Wheels []WheelOptions
	// TopSpeed is the speed of a wheel's rim beyond which it gets no drive. It is 50 m/s if zero.
	TopSpeed float64
}

// WheelOptions are the settings of one wheel.
type WheelOptions struct {
	_ [0]func()
	// Position is the wheel's centre when its suspension is fully compressed, in
	// the frame of the body's shape. The wheel hangs below it by up to Travel.
	Position geom.Vec3
	// Radius and Travel are 0.35 m and 0.3 m if zero.
	Radius, Travel float64
	// Width is only for show. It is two thirds of Radius if zero.
	Width float64
	// Mass gives the wheel the inertia of a disc, and adds no weight. If zero, it
	// is 6% of the wheel's share of the body's mass.
	Mass float64

	// Stiffness is in N/m. If zero, the wheel's share of the body's mass bounces
	// on it at 1.5 Hz, and sinks it by 0.11 m under Earth's gravity. It acts as
	// at most that share over the square of the timestep.
	Stiffness float64
	// Damping is in N s/m. If nil, it is half of what is critical for that share.
	Damping *float64

	// Friction is 1.5 if nil. As between bodies, the tyre grips with the geometric
	// mean of this and the ground's: 0.95 on ground of the default 0.6.
	Friction *float64
	// Cornering is the sideways force, over the load, for each radian that the
	// tyre runs off its heading. It is 20 if zero.
	Cornering float64

	// MaxSteer is the angle at full lock, up to 1.5 radians, that the wheel would
	// have on the vehicle's centre line. An inner wheel turns further and an outer
	// one less, so that they share a centre. It is negative for a rear wheel that steers.
	MaxSteer float64
	// These are the torques, in N m, at full throttle, brake and handbrake.
	DriveTorque, BrakeTorque, HandbrakeTorque float64
}

const maxWheels = 64

// fitting is WheelOptions with the defaults filled in. It is stored in snapshots.
type fitting struct {
	Position                                  geom.Vec3
	Radius, Travel, Width, Mass               float64
	Stiffness, Damping, Friction, Cornering   float64
	MaxSteer                                  float64
	DriveTorque, BrakeTorque, HandbrakeTorque float64
}

// fitted fills in the defaults for a wheel that bears a share of the mass.
func (o *WheelOptions) fitted(share float64) fitting {
	const bounce = 2 * math.Pi * 1.5
	radius, stiffness := cmp.Or(o.Radius, 0.35), cmp.Or(o.Stiffness, share*(bounce*bounce))
	return fitting{
		Position: o.Position, Radius: radius, Travel: cmp.Or(o.Travel, 0.3), Width: cmp.Or(o.Width, radius/1.5), Mass: cmp.Or(o.Mass, 0.06*share),
		Stiffness: stiffness, Damping: *cmp.Or(o.Damping, new(math.Sqrt(stiffness*share))),
		Friction: *cmp.Or(o.Friction, new(1.5)), Cornering: cmp.Or(o.Cornering, 20),
		MaxSteer: o.MaxSteer, DriveTorque: o.DriveTorque, BrakeTorque: o.BrakeTorque, HandbrakeTorque: o.HandbrakeTorque,
	}
}

func (f *fitting) check() error {
	const shortest, longest = 1e-4, 1e3
	return cmp.Or(
		limits.CheckPoint("position", f.Position),
		limits.CheckNumber("radius", f.Radius, shortest, longest),
		limits.CheckNumber("travel", f.Travel, shortest, longest),
		limits.CheckNumber("width", f.Width, shortest/2, longest),
		limits.CheckNumber("mass", f.Mass, limits.MinMass/1e4, limits.MaxMass),
		limits.CheckNumber("stiffness", f.Stiffness, 0, limits.MaxForce),
		limits.CheckNumber("damping", f.Damping, 0, limits.MaxForce),
		limits.CheckNumber("friction", f.Friction, 0, 1e6),
		limits.CheckNumber("cornering", f.Cornering, 1e-3, 1e9),
		limits.CheckNumber("the steering angle, in radians,", f.MaxSteer, -1.5, 1.5),
		limits.CheckNumber("drive torque", f.DriveTorque, 0, limits.MaxForce),
		limits.CheckNumber("brake torque", f.BrakeTorque, 0, limits.MaxForce),
		limits.CheckNumber("handbrake torque", f.HandbrakeTorque, 0, limits.MaxForce),
	)
}

func (r *record) check() error {
	if len(r.wheels) < 1 || len(r.wheels) > maxWheels {
		return fmt.Errorf("it has %d wheels, not from 1 to %d", len(r.wheels), maxWheels)
	}
	for i := range r.wheels {
		if err := r.wheels[i].check(); err != nil {
			return &limits.PartFault{Name: "wheel", Number: i, Err: err}
		}
	}
	return cmp.Or(limits.CheckNumber("top speed", r.TopSpeed, 0, 1e4), r.controls.check())
}

// Controls are what the driver does.
type Controls struct {
	_ [0]func()
	// Throttle runs from -1, in reverse, to 1.
	Throttle float64
	// Steer runs from -1, to the right, to 1.
	Steer float64
	// Brake and Handbrake run from 0 to 1.
	Brake, Handbrake float64
}

// controls is Controls as snapshots store it.
type controls struct{ Throttle, Steer, Brake, Handbrake float64 }

func (c *Controls) stored() controls { return controls{c.Throttle, c.Steer, c.Brake, c.Handbrake} }

func (c *controls) check() error {
	return cmp.Or(
		limits.CheckNumber("throttle", c.Throttle, -1, 1),
		limits.CheckNumber("steer", c.Steer, -1, 1),
		limits.CheckNumber("brake", c.Brake, 0, 1),
		limits.CheckNumber("handbrake", c.Handbrake, 0, 1),
	)
}
