package vehicle

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

// Vehicle is a handle to a vehicle. Handles to one vehicle are equal, and the
// zero Vehicle is none.
type Vehicle struct{ body physics.Body }

// Add gives wheels to a dynamic body, in place of any that it has. They rest
// while the body is not dynamic.
func Add(body physics.Body, options *Options) (Vehicle, error) {
	if !body.Valid() {
		return Vehicle{}, physics.ErrStale
	}
	v, o := Vehicle{body}, cmp.Or(options, &Options{})
	if body.Motion() != physics.Dynamic {
		return Vehicle{}, v.named(errors.New("its body is " + body.Motion().String() + ", not dynamic"))
	}
	r := record{state: state{Body: uint64(body.ID()), TopSpeed: cmp.Or(o.TopSpeed, 50)}}
	for i := range o.Wheels {
		fitted := o.Wheels[i].fitted(body.Mass() / float64(len(o.Wheels)))
		r.wheels = append(r.wheels, wheel{fitting: fitted, Length: fitted.Travel})
	}
	if err := r.check(); err != nil {
		return Vehicle{}, v.named(err)
	}
	f := body.World().Extend(kind).(*fleet)
	f.findGround(&r)
	f.put(r)
	return v, body.Wake()
}

// Remove takes the wheels off, and leaves the body.
func (v Vehicle) Remove() error {
	if !v.Valid() {
		return physics.ErrStale
	}
	fleetOf(v.body.World()).Forget(v.body.ID())
	return v.body.Wake()
}

func (v Vehicle) named(err error) error {
	if name := v.body.Name(); name != "" {
		return fmt.Errorf("vehicle %q: %w", name, err)
	}
	return fmt.Errorf("vehicle: %w", err)
}

// Of returns the vehicle whose body this is, if there is one.
func Of(body physics.Body) (Vehicle, bool) {
	if v := (Vehicle{body}); v.Valid() {
		return v, true
	}
	return Vehicle{}, false
}

// All yields a world's vehicles in the order of their ids. They may be removed meanwhile.
func All(w *physics.World) iter.Seq[Vehicle] {
	return func(yield func(Vehicle) bool) {
		f := fleetOf(w)
		for at := 0; f != nil && at < len(f.records); {
			id := f.records[at].Body
			if body, ok := w.Body(physics.BodyID(id)); ok && !yield(Vehicle{body}) {
				return
			}
			at, _ = f.search(id + 1)
		}
	}
}

func fleetOf(w *physics.World) *fleet {
	f, _ := w.FindExtension(kind).(*fleet)
	return f
}

func (v Vehicle) find() *record {
	if !v.body.Valid() {
		return nil
	}
	if f := fleetOf(v.body.World()); f != nil {
		if at, found := f.search(uint64(v.body.ID())); found {
			return &f.records[at]
		}
	}
	return nil
}

func (v Vehicle) read() *record {
	r := v.find()
	if r == nil {
		panic("vehicle: " + physics.ErrStale.Error())
	}
	return r
}

// Valid reports whether the vehicle exists.
func (v Vehicle) Valid() bool { return v.find() != nil }

// Body returns the body that the wheels are on.
func (v Vehicle) Body() physics.Body { return v.body }

// Speed returns how fast the body moves forward, which is negative in reverse.
func (v Vehicle) Speed() float64 {
	return v.body.Velocity().Dot(v.body.Pose().Rotation.Rotate(geom.Vec3{Z: 1}))
}

// Drive sets the controls, which hold until it is called again. A change wakes the body.
func (v Vehicle) Drive(c Controls) error {
	r, wanted := v.find(), c.stored()
	if r == nil {
		return physics.ErrStale
	}
	if err := wanted.check(); err != nil {
		return v.named(err)
	}
	if r.controls == wanted {
		return nil
	}
	r.controls = wanted
	r.steer()
	return v.body.Wake()
}

// Controls returns what [Vehicle.Drive] was last given.
func (v Vehicle) Controls() Controls {
	c := v.read().controls
	return Controls{Throttle: c.Throttle, Steer: c.Steer, Brake: c.Brake, Handbrake: c.Handbrake}
}

// Wheel is how a wheel stands after a step.
type Wheel struct {
	_ [0]func()
	// Pose places a model of the wheel, centred on its origin with its axle along X.
	Pose          geom.Pose
	Radius, Width float64
	// Compression runs from 0, when the wheel hangs free, to its Travel.
	Compression float64
	// Steer is its angle to the left, and Spin its rate of rolling forward, in rad/s.
	Steer, Spin float64

	// Ground is what it touches, at Point, or the zero Body. Normal points out of that.
	Ground        physics.Body
	Point, Normal geom.Vec3
	// Load is the force with which it pressed on the ground in the last step.
	Load float64
	// Skid is the speed at which the tyre slid then. It is zero while it grips.
	Skid float64
}

// WheelCount returns the number of wheels.
func (v Vehicle) WheelCount() int { return len(v.read().wheels) }

// Wheel returns a wheel by its place in [Options.Wheels].
func (v Vehicle) Wheel(i int) Wheel {
	w, pose := &v.read().wheels[i], v.body.Pose()
	turn := geom.QuatFromAxisAngle(geom.Vec3{Y: 1}, w.Steer).Mul(geom.QuatFromAxisAngle(geom.Vec3{X: 1}, w.Angle))
	out := Wheel{
		Pose:   pose.Mul(geom.Pose{Position: w.Position.Sub(geom.Vec3{Y: w.Length}), Rotation: turn}),
		Radius: w.Radius, Width: w.Width, Compression: w.Travel - w.Length, Steer: w.Steer, Spin: w.Spin, Load: w.Load, Skid: w.Skid,
	}
	if ground, ok := v.body.World().Body(physics.BodyID(w.Ground)); ok {
		out.Ground, out.Point, out.Normal = ground, w.Point, w.Normal
	}
	return out
}
