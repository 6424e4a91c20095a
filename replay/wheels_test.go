package replay_test

import (
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/vehicle"
)

func TestWheelsTurnWithTheirVehicleUntilTakenOff(t *testing.T) {
	f := newFilm(t)
	body := f.add(shape.Must(shape.Sphere(1)), physics.BodyOptions{Name: "cart"})
	cart, err := vehicle.Add(body, &vehicle.Options{Wheels: []vehicle.WheelOptions{{Position: geom.Vec3{X: 1}, MaxSteer: 0.5, DriveTorque: 500}}})
	check(t, err)
	check(t, cart.Drive(vehicle.Controls{Throttle: 1, Steer: 1}))
	f.recorder = replay.NewRecorder(f.World, nil)
	time, valve := f.roll(20), geom.Vec3{Y: 0.3}
	want := cart.Wheel(0).Pose.Apply(valve)
	check(t, cart.Remove())
	end := f.roll(5)

	p := play(t, f.recorder)
	if got := p.place(p.only("cart wheel 0", time), valve, time); got.Dist(want) > 1e-5 || p.shown("cart wheel 0", end) != nil {
		t.Errorf("a point of the wheel is at %v, want %v; shown at the end: %v", got, want, p.shown("cart wheel 0", end))
	}
	if m := look.Wheel(1, 0.5); !m.Closed() || m.Volume() < 1.2 {
		t.Errorf("the wheel's mesh has the volume %v, and closed is %v", m.Volume(), m.Closed())
	}
}
