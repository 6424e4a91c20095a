package vehicle

import (
	"cmp"
	"fmt"

	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// State is all of a vehicle that its controls and the steps change. Its settings are in [Options].
type State struct {
	_        [0]func()
	Body     physics.BodyState
	Controls Controls
	// Wheels is in the order of [Options.Wheels].
	Wheels []WheelState
}

// WheelState is what a wheel remembers. Its steering and compression follow from the controls and the ground.
type WheelState struct {
	_ [0]func()
	// Spin is its rate of rolling forward, in rad/s, and Angle how far it has rolled.
	Spin, Angle float64
	// These are the forces of the last step, from which the next one starts: out of the ground, along the wheel's
	// heading, and to its left.
	Load, Traction, Side float64
	// Skid is the speed at which the tyre slid then.
	Skid float64
}

func (s *WheelState) check() error {
	const most = 1e30
	return cmp.Or(
		limits.CheckNumber("spin", s.Spin, -most, most), limits.CheckNumber("angle", s.Angle, -most, most),
		limits.CheckNumber("load", s.Load, -most, most), limits.CheckNumber("traction", s.Traction, -most, most),
		limits.CheckNumber("side force", s.Side, -most, most), limits.CheckNumber("skid", s.Skid, -most, most),
	)
}

func (w *wheel) state() WheelState {
	return WheelState{Spin: w.Spin, Angle: w.Angle, Load: w.Load, Traction: w.Traction, Side: w.Side, Skid: w.Skid}
}

// State returns where the vehicle is, how it and its wheels move, and its controls.
func (v Vehicle) State() State {
	r := v.read()
	s := State{Body: v.body.State(), Controls: v.Controls(), Wheels: make([]WheelState, len(r.wheels))}
	for i := range r.wheels {
		s.Wheels[i] = r.wheels[i].state()
	}
	return s
}

// SetState gives the vehicle a state, as from the same vehicle in another world. On the same ground it then
// goes on as that one does.
func (v Vehicle) SetState(s State) error {
	r, wanted := v.find(), s.Controls.stored()
	if r == nil {
		return physics.ErrStale
	}
	if len(s.Wheels) != len(r.wheels) {
		return v.named(fmt.Errorf("the state has %d wheels, not %d", len(s.Wheels), len(r.wheels)))
	}
	for i := range s.Wheels {
		if err := s.Wheels[i].check(); err != nil {
			return v.named(&limits.PartFault{Name: "wheel", Number: i, Err: err})
		}
	}
	if err := wanted.check(); err != nil {
		return v.named(err)
	}
	if err := v.body.SetState(s.Body); err != nil {
		return err
	}
	for i, from := range s.Wheels {
		w := &r.wheels[i]
		w.Spin, w.Angle, w.Load, w.Traction, w.Side, w.Skid = from.Spin, from.Angle, from.Load, from.Traction, from.Side, from.Skid
	}
	r.controls = wanted
	r.steer()
	fleetOf(v.body.World()).findGround(r)
	return nil
}

// Options returns the vehicle's settings, with the defaults filled in.
func (v Vehicle) Options() Options {
	r := v.read()
	o := Options{TopSpeed: r.TopSpeed, Wheels: make([]WheelOptions, len(r.wheels))}
	for i := range r.wheels {
		f := r.wheels[i].fitting
		o.Wheels[i] = WheelOptions{
			Position: f.Position, Radius: f.Radius, Travel: f.Travel, Width: f.Width, Mass: f.Mass,
			Stiffness: f.Stiffness, Damping: &f.Damping, Friction: &f.Friction, Cornering: f.Cornering,
			MaxSteer: f.MaxSteer, DriveTorque: f.DriveTorque, BrakeTorque: f.BrakeTorque, HandbrakeTorque: f.HandbrakeTorque,
		}
	}
	return o
}
